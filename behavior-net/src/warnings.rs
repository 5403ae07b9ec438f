//! Finds what is allowed in a network but probably not meant.

use std::collections::{BTreeMap, BTreeSet};

use affect_core::{KeyPath, Problems, nearest_spelling};

use crate::model::{Behavior, Literal, Mention, Model};
use crate::run::{Situation, Spreading};
use crate::state::NetworkState;
use crate::wiring::Wiring;

pub(crate) fn find(model: &Model, wiring: &Wiring, fresh: NetworkState) -> Problems {
    let mut producers = vec![Vec::new(); 2 * model.states.len()];
    for behavior in &model.behaviors {
        for literal in likely_outcomes(model, behavior) {
            producers[literal.index()].push(behavior);
        }
    }
    let mut checks = Checks {
        model,
        producers,
        warnings: Problems::new(),
    };
    checks.unserved_goals();
    let reached = checks.unreached_behaviors();
    checks.impossible_needs();
    checks.contradictory_effects();
    checks.thresholds(&ceilings(model, wiring, fresh), &reached);
    checks.idle_settings();
    checks.warnings
}

struct Checks<'a> {
    model: &'a Model,
    /// By literal, the behaviors that may bring it about.
    producers: Vec<Vec<&'a Behavior>>,
    warnings: Problems,
}

impl Checks<'_> {
    /// A want that effects only harm is fine: it restrains them.
    fn unserved_goals(&mut self) {
        for goal in &self.model.goals {
            self.opposites(&goal.wants, "wanted");
            for &Mention { literal, ref path } in &goal.wants {
                if !self.is_affected(literal) {
                    let (want, advice) = (self.model.condition(literal), self.advice(literal));
                    let message = format!(
                        "nothing serves goal `{}` here: no behavior has an effect on `{want}`{advice}",
                        goal.name
                    );
                    self.warnings.add(path, message);
                }
            }
        }
    }

    /// Returns whether each behavior is reached.
    fn unreached_behaviors(&mut self) -> Vec<bool> {
        let model = self.model;
        let goals = model.goals.iter().filter(|goal| goal.importance > 0.0);
        let mut open: Vec<&Mention> = goals.flat_map(|goal| &goal.wants).collect();
        let (mut seen, mut reached) = (BTreeSet::new(), vec![false; model.behaviors.len()]);
        while let Some(wanted) = open.pop() {
            if seen.insert(wanted.literal) {
                for producer in &self.producers[wanted.literal.index()] {
                    if !std::mem::replace(&mut reached[producer.id.index()], true) {
                        open.extend(&producer.needs);
                    }
                }
            }
        }
        for behavior in model.behaviors.iter().filter(|it| !reached[it.id.index()]) {
            self.warnings.add(&behavior.path, format_args!(
                "no goal reaches `{}`: give it an effect that a goal wants, or that a useful behavior needs",
                behavior.name
            ));
        }
        reached
    }

    fn impossible_needs(&mut self) {
        let (model, possible) = (self.model, self.possible());
        for behavior in &model.behaviors {
            self.opposites(&behavior.needs, "needed");
            for need in (behavior.needs.iter()).filter(|it| !possible[it.literal.index()]) {
                self.warnings.add(&need.path, format_args!(
                    "`{}` can never hold: it is `internal`, and no behavior that can run brings it about",
                    model.condition(need.literal)
                ));
            }
        }
    }

    /// Whether each literal can ever be true.
    fn possible(&self) -> Vec<bool> {
        let model = self.model;
        let mut waiting = vec![Vec::new(); self.producers.len()];
        let mut unmet = Vec::new();
        let is_given = |it: &Literal| it.is_negated() || !model.states[it.state()].is_internal;
        let given = Literal::all(model.states.len()).filter(is_given);
        let mut open: Vec<Literal> = given
            .flat_map(|literal| model.consequences[literal.index()].iter().copied())
            .collect();
        for behavior in &model.behaviors {
            unmet.push(behavior.needs.len());
            for need in &behavior.needs {
                waiting[need.literal.index()].push(behavior);
            }
            if behavior.needs.is_empty() {
                open.extend(likely_outcomes(model, behavior));
            }
        }
        let mut possible = vec![false; waiting.len()];
        while let Some(literal) = open.pop() {
            possible[literal.index()] = true;
            for behavior in std::mem::take(&mut waiting[literal.index()]) {
                unmet[behavior.id.index()] -= 1;
                if unmet[behavior.id.index()] == 0 {
                    open.extend(likely_outcomes(model, behavior));
                }
            }
        }
        possible
    }

    /// Notes the members of a conjunction that rule out one another.
    fn opposites(&mut self, all: &[Mention], verb: &str) {
        let model = self.model;
        let listed: BTreeMap<_, _> = all.iter().map(|it| (it.literal, &it.path)).collect();
        let mut seen = BTreeSet::new();
        for member in all {
            seen.insert(member.literal);
            for &implied in &model.consequences[member.literal.index()] {
                // A plain pair is noted once, at its second half.
                let is_due = implied != member.literal || seen.contains(&!implied);
                if let Some(path) = listed.get(&!implied).filter(|_| is_due) {
                    let [one, other] = [!implied, member.literal].map(|it| model.condition(it));
                    let message = format!(
                        "`{one}` can never hold together with `{other}`, which is also {verb}"
                    );
                    return self.warnings.add(path, message);
                }
            }
        }
    }

    /// Opposite effects are fine as alternatives, whose probabilities add up to 1 at most.
    fn contradictory_effects(&mut self) {
        const ROUNDING: f32 = 1e-6;
        let model = self.model;
        for behavior in &model.behaviors {
            let mut odds = BTreeMap::<Literal, f32>::new();
            for (effect, outcome) in model.outcomes(behavior) {
                let effect = &model.effects[effect];
                let best = odds.entry(outcome).or_default();
                *best = best.max(effect.probability);
                let both = effect.probability + odds.get(&!outcome).unwrap_or(&0.0);
                if both > 1.0 + ROUNDING {
                    let [one, other] = [!outcome, outcome].map(|it| model.condition(it));
                    self.warnings.add(&effect.path, format_args!(
                        "contradictory effects: the probabilities of `{one}` and `{other}` add up to {both:.2}"
                    ));
                    break;
                }
            }
        }
    }

    fn thresholds(&mut self, ceilings: &[f32], reached: &[bool]) {
        let (model, tuning) = (self.model, &self.model.tuning);
        let (theta, fall) = (tuning.theta, tuning.calm.delta_theta);
        let lowest = if fall > 0.0 {
            tuning.theta_floor
        } else {
            theta
        };
        let best = ceilings.iter().copied().fold(0.0, f32::max);
        if lowest < best && best <= theta {
            let wait = ((theta - best) / fall).floor() + 1.0;
            self.warnings.add(&KeyPath::root().key("params").key("theta"), format_args!(
                "the threshold {theta} is out of reach: a calm character's behaviors get to {best:.3} at best, so it idles for {wait} or more cycles before each choice"
            ));
        }
        for ((behavior, &ceiling), &reached) in model.behaviors.iter().zip(ceilings).zip(reached) {
            // A behavior further from the goals than `ceilings` looks has 0, which proves nothing.
            if reached && 0.0 < ceiling && ceiling <= lowest {
                self.warnings.add(&behavior.path, format_args!(
                    "the threshold is out of reach: it never falls below {lowest}, and for a calm character `{}` gets to {ceiling:.3} at best",
                    behavior.name
                ));
            }
        }
    }

    fn idle_settings(&mut self) {
        let (model, calm) = (self.model, &self.model.tuning.calm);
        if calm.gamma == 0.0 {
            let path = KeyPath::root().key("params").key("gamma");
            let message = "at 0 no activation spreads, so nothing is ever chosen";
            self.warnings.add(&path, message);
        }
        let delayed = model.effects.iter().find(|it| it.delay.middle > 0.0);
        if let Some(effect) = delayed.filter(|_| calm.discount_rate == 0.0) {
            let message = "delays sway no choice until `discount_rate` is set in `params`";
            self.warnings.add(&effect.path.key("delay"), message);
        }
        let claims = model.behaviors.iter().flat_map(|it| &it.claims);
        let claimed: BTreeSet<usize> = claims.map(|claim| claim.resource).collect();
        for (index, resource) in model.resources.iter().enumerate() {
            if let Some(name) = resource.name.as_ref().filter(|_| !claimed.contains(&index)) {
                let path = KeyPath::root().key("resources").key(name);
                let message = format!("no behavior takes any of `{name}`");
                self.warnings.add(&path, message);
            }
        }
    }

    fn is_affected(&self, literal: Literal) -> bool {
        [literal, !literal]
            .iter()
            .any(|it| !self.producers[it.index()].is_empty())
    }

    fn advice(&self, literal: Literal) -> String {
        // Suggestions cost warnings × states, and nobody reads this far.
        const WORTH_ADVISING: usize = 20;
        if self.warnings.iter().len() >= WORTH_ADVISING {
            return String::new();
        }
        let states = &self.model.states;
        let affected = (0..states.len()).filter(|&it| self.is_affected(Literal::new(it, false)));
        let names = affected.map(|state| states[state].name.as_str());
        nearest_spelling(states[literal.state()].name.as_str(), names)
            .map(|nearest| format!("; did you mean `{nearest}`?"))
            .unwrap_or_default()
    }
}

fn likely_outcomes(model: &Model, behavior: &Behavior) -> impl Iterator<Item = Literal> {
    let outcomes = model.outcomes(behavior);
    outcomes.filter_map(|(effect, it)| (model.effects[effect].probability > 0.0).then_some(it))
}

/// The highest execution value that each behavior could settle at, with its influences at their best.
fn ceilings(model: &Model, wiring: &Wiring, mut state: NetworkState) -> Vec<f32> {
    const LONGEST_CHAIN: usize = 32;
    let (ideal, mut spreading) = (Situation::ideal(model, wiring), Spreading::default());
    for _ in 0..LONGEST_CHAIN {
        spreading.spread(model, wiring, &ideal, &mut state);
    }
    let ceiling = |behavior: &Behavior| {
        let boost: f32 = behavior.influences.iter().map(|it| it.1.max(0.0)).sum();
        state.activation(behavior.id) * (1.0 + boost) / (1.0 - model.tuning.calm.beta)
    };
    model.behaviors.iter().map(ceiling).collect()
}
