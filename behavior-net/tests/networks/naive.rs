//! The formulas as the paper gives them, one behavior, goal and link at a time.
//!
//! It shares no arithmetic with the crate. It is also the benchmark's baseline, so it is fair: names
//! and links are resolved beforehand, each effect is weighed once a cycle, and buffers are reused.

use behavior_net::affect_core::{
    Emotion, EmotionView, Intensity, Name, NameOr, OneOrMany, Vocabulary,
};
use behavior_net::{EffectSpec, NetworkSpec, SigmoidShape};

/// A state's index, and whether it is meant as true.
type Literal = (usize, bool);

pub(crate) struct Naive {
    spec: NetworkSpec,
    /// The host's states, and then these.
    emotions: Vec<Emotion>,
    hunger: Emotion,
    implications: Vec<(Literal, Literal)>,
    goals: Vec<Goal>,
    behaviors: Vec<Behavior>,
    capacities: Vec<f64>,
    sigmoid_ends: [f32; 2],
}

struct Goal {
    importance: f32,
    wants: Vec<Literal>,
    relevance: Vec<Literal>,
}

struct Behavior {
    name: String,
    needs: Vec<Literal>,
    effects: Vec<Effect>,
    influences: Vec<(Emotion, f32)>,
    resources: Vec<(usize, f64)>,
}

struct Effect {
    spec: EffectSpec,
    /// Its own literal, and those that it implies.
    outcomes: Vec<Literal>,
    /// A goal, and whether the effect is what it wants or the opposite.
    goals: Vec<(usize, bool)>,
    /// Another behavior, its precondition, and whether the effect is that or the opposite.
    others: Vec<(usize, Literal, bool)>,
}

#[derive(Clone)]
pub(crate) struct Mind {
    /// a_kg, behavior by behavior.
    pub(crate) shares: Vec<f32>,
    pub(crate) totals: Vec<f32>,
    thresholds: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct Buffers {
    truths: Vec<f32>,
    importances: Vec<f32>,
    earlier: Vec<f32>,
    values: Vec<(f32, usize)>,
    booked: Vec<f64>,
    pub(crate) selected: Vec<usize>,
}

impl Naive {
    /// `inputs` names the truths that `cycle` will get. The spec keeps the paper's emotion lists,
    /// and writes an implication after those that lead to its premise.
    pub(crate) fn new(spec: &NetworkSpec, inputs: &[Name]) -> Self {
        let mut emotions = Vec::new();
        let mut literal = |written: &Name| {
            let name = written.as_str().trim_start_matches('!');
            let input = inputs.iter().position(|known| known == name);
            let state = input.unwrap_or_else(|| {
                let emotion = Vocabulary::default().find(name).unwrap();
                if !emotions.contains(&emotion) {
                    emotions.push(emotion);
                }
                inputs.len() + emotions.iter().position(|&it| it == emotion).unwrap()
            });
            (state, !written.as_str().starts_with('!'))
        };
        let mut list = |written: &OneOrMany<Name>| -> Vec<Literal> {
            written.as_slice().iter().map(&mut literal).collect()
        };
        let one = |name: &Name| OneOrMany::One(name.clone());

        let mut implications = Vec::new();
        for (premise, conclusions) in spec.implications.iter() {
            let premise = list(&one(premise))[0];
            implications.extend(list(conclusions).into_iter().map(|it| (premise, it)));
        }
        let goals = spec.goals.iter().map(|(_, goal)| Goal {
            importance: goal.importance,
            wants: list(&goal.wants),
            relevance: list(&goal.relevance),
        });
        let goals: Vec<Goal> = goals.collect();

        let mut resources = vec![Name::default()];
        let mut behaviors = Vec::new();
        for (name, behavior) in spec.behaviors.iter() {
            let mut claims = Vec::new();
            for (resource, &amount) in behavior.resources.iter() {
                if !resources.contains(resource) {
                    resources.push(resource.clone());
                }
                claims.push((
                    resources.iter().position(|it| it == resource).unwrap(),
                    amount,
                ));
            }
            if claims.is_empty() {
                claims.push((0, 1.0));
            }
            let effects = behavior.effects.as_slice().iter().map(|effect| {
                let spec = match effect {
                    NameOr::Name(state) => EffectSpec::new(state.clone()),
                    NameOr::Table(spec) => spec.clone(),
                };
                let mut outcomes = list(&one(&spec.state));
                for (premise, conclusion) in &implications {
                    if outcomes.contains(premise) {
                        outcomes.push(*conclusion);
                    }
                }
                Effect {
                    spec,
                    outcomes,
                    goals: Vec::new(),
                    others: Vec::new(),
                }
            });
            let influences = behavior.influences.iter();
            behaviors.push(Behavior {
                name: name.to_string(),
                effects: effects.collect(),
                needs: list(&behavior.needs),
                influences: influences
                    .map(|(name, &strength)| (Emotion::named(name.as_str()), strength))
                    .collect(),
                resources: claims,
            });
        }
        link(&goals, &mut behaviors);
        Self {
            spec: spec.clone(),
            emotions,
            hunger: Emotion::named("hunger"),
            implications,
            goals,
            behaviors,
            capacities: (resources.iter())
                .map(|name| *spec.resources.get(name).unwrap_or(&1.0))
                .collect(),
            sigmoid_ends: [0.0, 1.0].map(|x| printed_sigmoid(spec, x)),
        }
    }

    pub(crate) fn new_mind(&self) -> Mind {
        Mind {
            shares: vec![0.0; self.behaviors.len() * self.goals.len()],
            totals: vec![0.0; self.behaviors.len()],
            thresholds: vec![self.spec.params.theta; self.capacities.len()],
        }
    }

    /// With `HOISTED`, σ is taken once for each behavior and goal, and not on each link as written.
    pub(crate) fn cycle<const HOISTED: bool>(
        &self,
        mind: &mut Mind,
        buffers: &mut Buffers,
        given: &[Intensity],
        feelings: &impl EmotionView,
    ) {
        let (params, emotional) = (&self.spec.params, &self.spec.emotional);
        let level = |emotion| feelings.level(emotion).get();
        let [joy, distress] = [Emotion::JOY, Emotion::DISTRESS].map(level);
        let [fear, anger] = [Emotion::FEAR, Emotion::ANGER].map(level);
        let upset = (anger + distress + fear) / 3.0 - joy;
        let optimism = (joy + anger) / 2.0 - fear;
        let foresight = if params.discount_rate > 0.0 {
            0.0
        } else {
            (distress + level(Emotion::FATIGUE)) / 2.0 - (fear + level(self.hunger) + anger) / 3.0
        };
        let bent = |base: f32, impact: f32| base * (1.0 + emotional.on_params * impact);
        let gamma = bent(params.gamma, foresight).min(0.95);
        let delta = bent(params.delta, foresight).min(0.95);
        let beta = bent(params.beta, upset).min(0.95);

        let truths = &mut buffers.truths;
        truths.clear();
        truths.extend(given.iter().map(|truth| truth.get()));
        truths.extend(self.emotions.iter().map(|&emotion| level(emotion)));
        for &(premise, (state, is_true)) in &self.implications {
            let least = truth(truths, premise);
            truths[state] = match is_true {
                true => truths[state].max(least),
                false => truths[state].min(1.0 - least),
            };
        }
        let importance = |goal: &Goal| goal.importance * conjunction(truths, &goal.relevance);
        buffers.importances.clear();
        (buffers.importances).extend(self.goals.iter().map(importance));

        buffers.earlier.clone_from(&mind.shares);
        if HOISTED {
            (buffers.earlier.iter_mut()).for_each(|share| *share = self.sigmoid(*share));
        }
        let goals = self.goals.len();
        for (k, behavior) in self.behaviors.iter().enumerate() {
            let shares = &mut mind.shares[k * goals..][..goals];
            shares.fill(0.0);
            for effect in &behavior.effects {
                let spec = &effect.spec;
                let sign = match spec.benevolence {
                    0.0 => 0.0,
                    other => other.signum(),
                };
                let bias = 1.0 + sign * optimism * emotional.on_probabilities;
                let probability = (spec.probability * bias).clamp(0.0, 1.0);
                let (lower, upper) = (spec.delay.0 as f32, spec.delay.1 as f32);
                let time =
                    lower + (upper - lower) / 2.0 * (1.0 - optimism * sign * emotional.on_delays);
                let discount = 1.0 / (1.0 + params.discount_rate * (1.0 + upset) * time);

                for &(g, helps) in &effect.goals {
                    let share = if helps { gamma } else { -delta };
                    let offer = share * buffers.importances[g] * probability * discount;
                    shares[g] = absmax(shares[g], offer);
                }
                for &(j, need, helps) in &effect.others {
                    let tau = truth(truths, need);
                    for (g, share) in shares.iter_mut().enumerate() {
                        let earlier = buffers.earlier[j * goals + g];
                        let sigma = if HOISTED {
                            earlier
                        } else {
                            self.sigmoid(earlier)
                        };
                        let offer = if helps {
                            gamma * sigma * probability * (1.0 - tau) * discount
                        } else {
                            -delta * sigma * probability * tau * discount
                        };
                        *share = absmax(*share, offer);
                    }
                }
            }
            mind.totals[k] = beta * mind.totals[k] + shares.iter().sum::<f32>();
        }

        buffers.values.clear();
        for (k, behavior) in self.behaviors.iter().enumerate() {
            let influences = behavior.influences.iter();
            let psi: f32 = influences
                .map(|&(emotion, strength)| level(emotion) * strength)
                .sum();
            let h = mind.totals[k] * conjunction(truths, &behavior.needs) * (1.0 + psi).max(0.0);
            let h = h * (1.0 - beta) / (1.0 - params.beta);
            if (behavior.resources.iter()).all(|&(resource, _)| h > mind.thresholds[resource]) {
                buffers.values.push((h, k));
            }
        }
        self.book(buffers);
        for (threshold, &booked) in mind.thresholds.iter_mut().zip(&buffers.booked) {
            *threshold = if booked > 0.0 {
                params.theta
            } else {
                (*threshold - bent(params.delta_theta, -upset)).max(params.theta_floor)
            };
        }
    }

    fn book(&self, buffers: &mut Buffers) {
        let name = |k: usize| &self.behaviors[k].name;
        (buffers.values)
            .sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| name(a.1).cmp(name(b.1))));
        let booked = &mut buffers.booked;
        booked.clear();
        booked.resize(self.capacities.len(), 0.0);
        buffers.selected.clear();
        for &(_, k) in &buffers.values {
            let claims = &self.behaviors[k].resources;
            if claims
                .iter()
                .all(|&(r, amount)| booked[r] + amount <= self.capacities[r])
            {
                claims.iter().for_each(|&(r, amount)| booked[r] += amount);
                buffers.selected.push(k);
            }
        }
    }

    fn sigmoid(&self, x: f32) -> f32 {
        let [low, high] = self.sigmoid_ends;
        match self.spec.params.sigmoid {
            SigmoidShape::Printed => printed_sigmoid(&self.spec, x),
            _ if x > 0.0 => (printed_sigmoid(&self.spec, x) - low) / (high - low),
            _ => 0.0,
        }
    }

    /// Of all four kinds.
    pub(crate) fn links(&self) -> usize {
        let effects = self.behaviors.iter().flat_map(|behavior| &behavior.effects);
        effects.map(|it| it.goals.len() + it.others.len()).sum()
    }
}

fn link(goals: &[Goal], behaviors: &mut [Behavior]) {
    let needs: Vec<Vec<Literal>> = behaviors.iter().map(|it| it.needs.clone()).collect();
    for (k, behavior) in behaviors.iter_mut().enumerate() {
        for effect in &mut behavior.effects {
            for &(state, is_true) in &effect.outcomes {
                for (g, goal) in goals.iter().enumerate() {
                    let wants = goal.wants.iter().filter(|want| want.0 == state);
                    effect.goals.extend(wants.map(|it| (g, it.1 == is_true)));
                }
                for (j, needs) in needs.iter().enumerate().filter(|&(j, _)| j != k) {
                    let needs = needs.iter().filter(|need| need.0 == state);
                    (effect.others).extend(needs.map(|&it| (j, it, it.1 == is_true)));
                }
            }
        }
    }
}

fn printed_sigmoid(spec: &NetworkSpec, x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(spec.params.sigmoid_gain * (spec.params.sigmoid_midpoint - x)))
}

fn truth(truths: &[f32], (state, is_true): Literal) -> f32 {
    if is_true {
        truths[state]
    } else {
        1.0 - truths[state]
    }
}

fn conjunction(truths: &[f32], all: &[Literal]) -> f32 {
    all.iter().map(|&literal| truth(truths, literal)).product()
}

fn absmax(a: f32, b: f32) -> f32 {
    if b.abs() > a.abs() { b } else { a }
}
