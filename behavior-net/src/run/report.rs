//! Works out the reasons for a finished cycle, which the cycle itself is too hurried to keep.

use super::select::Selection;
use super::situation::Situation;
use crate::effect::{Outlook, Prospect};
use crate::model::{Behavior, Goal, Model};
use crate::observer::{Link, Observer, Source, Verdict, Weighing};
use crate::state::NetworkState;
use crate::wiring::{Wire, Wiring};

pub(super) struct Report<'a> {
    pub(super) model: &'a Model,
    pub(super) wiring: &'a Wiring,
    pub(super) situation: &'a Situation,
    pub(super) selection: &'a Selection,
    /// With the new activations and the old thresholds.
    pub(super) state: &'a NetworkState,
    pub(super) earlier: &'a [f32],
}

impl Report<'_> {
    pub(super) fn tell(&self, observer: &mut (impl Observer + ?Sized)) {
        observer.began(self.situation.parameters);
        let mut passed = vec![0.0; self.earlier.len()];
        self.model.tuning.sigmoid.apply(self.earlier, &mut passed);
        for behavior in &self.model.behaviors {
            for goal in &self.model.goals {
                if let Some(link) = self.strongest_link(behavior, goal, &passed) {
                    observer.linked(link);
                }
            }
            observer.weighed(self.weighing(behavior));
        }
    }

    fn strongest_link(&self, behavior: &Behavior, goal: &Goal, passed: &[f32]) -> Option<Link> {
        let (model, situation) = (self.model, self.situation);
        let activation = self.state.activation_from(behavior.id, goal.id);
        if activation == 0.0 {
            return None;
        }
        let is_harmful = activation < 0.0;
        let wires = (self.wiring.wires).get(2 * behavior.id.index() + usize::from(is_harmful));
        let offers = wires.iter().filter_map(|wire| {
            let source = self.source(wire, goal, passed)?;
            let strength = situation.weights[wire.effect as usize] * source.strength();
            Some((strength, (wire, source)))
        });
        let (wire, source) = first_highest(offers)?;

        let effect = &model.effects[wire.effect as usize];
        let prospect = Prospect::new(effect, self.state.delay(model, wire.effect as usize));
        let parameters = &situation.parameters;
        let outlook = Outlook::new(&model.tuning, parameters);
        Some(Link {
            behavior: behavior.id,
            goal: goal.id,
            goal_name: goal.name.clone(),
            activation,
            effect: model.condition(effect.literal),
            implied: (wire.outcome != effect.literal).then(|| model.condition(wire.outcome)),
            share: if is_harmful {
                -parameters.delta
            } else {
                parameters.gamma
            },
            probability: outlook.probability(prospect),
            delay: outlook.seconds(prospect),
            discount: outlook.discount(prospect),
            source,
        })
    }

    /// Who offers most on a wire, on behalf of `goal`.
    fn source(&self, wire: &Wire, goal: &Goal, passed: &[f32]) -> Option<Source> {
        let wiring = self.wiring;
        if (wiring.wanted_rows.get(goal.id.index())).contains(&wire.row) {
            return Some(Source::Goal {
                importance: goal.importance,
                relevance: self.situation.conjunction(&goal.relevance),
            });
        }
        let others = wiring.behaviors_behind(&wire.row).iter().map(|&other| {
            let position = wiring.layout.position(other as usize, goal.id.index());
            (passed[position], (other, position))
        });
        let (other, position) = first_highest(others)?;
        let other = &self.model.behaviors[other as usize];
        Some(Source::Behavior {
            id: other.id,
            name: other.name.clone(),
            activation: self.earlier[position],
            passed_on: passed[position],
            openness: self.situation.truth(wire.gate),
        })
    }

    fn weighing(&self, behavior: &Behavior) -> Weighing {
        let (index, situation) = (behavior.id.index(), self.situation);
        let needs = behavior.needs.iter().map(|need| {
            let truth = situation.truth(need.literal);
            (-truth, (need.literal, truth))
        });
        let mut weighing = Weighing {
            behavior: behavior.id,
            name: behavior.name.clone(),
            activation: self.state.totals[index],
            executability: situation.executabilities[index],
            weakest_need: first_highest(needs)
                .filter(|&(_, truth)| truth < 1.0)
                .map(|(literal, truth)| (self.model.condition(literal), truth)),
            influence: situation.leanings[index].max(0.0),
            deflation: self.model.tuning.deflation(&situation.parameters),

            execution_value: self.selection.values[index],
            threshold: self.selection.bars[index],
            verdict: Verdict::Selected,
        };
        if !self.selection.selected.contains(&behavior.id) {
            weighing.verdict = self.obstacle(behavior, &weighing);
        }
        weighing
    }

    fn obstacle(&self, behavior: &Behavior, weighing: &Weighing) -> Verdict {
        if weighing.executability == 0.0 {
            Verdict::Inexecutable
        } else if weighing.activation < 0.0 {
            Verdict::Inhibited
        } else if weighing.activation == 0.0 {
            Verdict::Unwanted
        } else if weighing.influence == 0.0 {
            Verdict::Averse
        } else if weighing.execution_value > weighing.threshold
            && let Some(outbid) = self.outbid(behavior)
        {
            outbid
        } else {
            let claimed = behavior.claims.iter().map(|claim| claim.resource);
            let highest = first_highest(claimed.map(|it| (self.state.thresholds[it], it)));
            Verdict::BelowThreshold {
                resource: highest.and_then(|it| self.model.resources[it].name.clone()),
            }
        }
    }

    /// Replays the bookings up to the one that left too little for `behavior`.
    fn outbid(&self, behavior: &Behavior) -> Option<Verdict> {
        let mut asked = behavior.claims.clone();
        for id in &self.selection.selected {
            let rival = &self.model.behaviors[id.index()];
            for claim in &rival.claims {
                let Some(own) = asked.iter_mut().find(|it| it.resource == claim.resource) else {
                    continue;
                };
                own.amount += claim.amount;
                let resource = &self.model.resources[claim.resource];
                if own.amount > resource.capacity {
                    return Some(Verdict::Outbid {
                        resource: resource.name.clone(),
                        rival: rival.name.clone(),
                        rival_value: self.selection.values[id.index()],
                    });
                }
            }
        }
        None
    }
}

fn first_highest<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.map(|(_, item)| item)
}
