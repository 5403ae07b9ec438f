//! What a scene's conditions can ever answer, and which of its actions can fail.
//!
//! It holds for all characters alike, so that a tree which several share is faulted only for what none of them can do.

use affect_core::Intensity;
use affect_runtime::ById;
use behavior_tree::{Leaf, LeafKind, Status};

use crate::definition::action::Action;
use crate::definition::condition::{Condition, Measure, Test};
use crate::definition::effect::Effect;
use crate::definition::ids::StatId;
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::spec::Verb;

/// The least and the most that a number can be.
type Span = [f64; 2];

pub(crate) struct Bounds<'a> {
    scene: &'a Scene,
    stats: ById<StatId, Span>,
    /// Whether a way can close while someone is on it.
    has_upheavals: bool,
}

impl<'a> Bounds<'a> {
    pub(crate) fn of(scene: &'a Scene) -> Self {
        let mut stats: ById<StatId, Span> = scene
            .stats
            .ids()
            .map(|_| [f64::INFINITY, f64::NEG_INFINITY])
            .collect();
        let mut widen = |stat: StatId, [low, high]: Span| {
            let (limits, [least, most]) = (&scene.stats[stat], stats[stat]);
            let [low, high] = [low, high].map(|end| end.clamp(limits.min, limits.max));
            stats[stat] = [least.min(low), most.max(high)];
        };
        let mut changes: Vec<(StatId, f64)> = scene
            .stats
            .iter()
            .map(|(id, stat)| (id, stat.per_second))
            .collect();
        for (stat, &start) in scene.kinds.iter().flat_map(|(_, kind)| kind.stats.iter()) {
            widen(stat, [start; 2]);
        }
        for &(stat, range) in scene.kinds.iter().flat_map(|(_, kind)| &kind.drawn) {
            widen(stat, [range.low, range.high]);
        }
        for effect in scene.effects() {
            match *effect {
                Effect::Set(_, stat, amount) => widen(stat, [amount.low, amount.high]),
                Effect::Add(_, stat, amount) => {
                    changes.extend([(stat, amount.low), (stat, amount.high)])
                }
                Effect::Take(_, stat, _) => changes.extend([(stat, -1.0), (stat, 1.0)]),
                _ => {}
            }
        }
        // Repeated, any change reaches the limit.
        for (stat, change) in changes.into_iter().filter(|&(_, change)| change != 0.0) {
            widen(stat, [f64::INFINITY.copysign(change); 2]);
        }
        Self {
            scene,
            stats,
            has_upheavals: scene
                .effects()
                .any(|effect| matches!(effect, Effect::Block(_) | Effect::MoveTo(..))),
        }
    }

    /// Whether `leaf`, in a tree of this `kind` of character, can ever succeed, or fail.
    pub(crate) fn can_give(&self, kind: &Kind, leaf: &Leaf, status: Status) -> bool {
        let scope = &self.scene.scope;
        let is_built_in = affect_character::Leaf::BUILT_IN
            .iter()
            .any(|&name| leaf.name() == name);
        match scope
            .actions
            .find(leaf.name())
            .filter(|_| leaf.kind() != LeafKind::Condition)
        {
            _ if is_built_in => true,
            Some(action) if status == Status::Success => {
                self.can_succeed(&self.scene.actions[action], leaf)
            }
            Some(action) => self.can_fail(&self.scene.actions[action], kind, leaf),
            None => Condition::called(leaf.name(), scope)
                .is_none_or(|condition| self.can_be(&condition, status == Status::Success)),
        }
    }

    pub(crate) fn can_be(&self, condition: &Condition, answer: bool) -> bool {
        let [least, most] = self.truth(condition);
        if answer { most >= 0.5 } else { least < 0.5 }
    }

    fn can_succeed(&self, action: &Action, leaf: &Leaf) -> bool {
        let is_endless = action.verb == Verb::Follow
            && action.duration.is_none()
            && leaf.args().get("duration").is_none();
        !is_endless
            && action
                .during
                .iter()
                .chain([&action.needs])
                .all(|needs| self.can_be(needs, true))
    }

    fn can_fail(&self, action: &Action, kind: &Kind, leaf: &Leaf) -> bool {
        let is_stressed = kind
            .archetype
            .as_ref()
            .is_some_and(|archetype| archetype.profile().temperament().stress().is_some());
        let can_be_stuck = action.target.is_some()
            || leaf.args().get("target").is_some()
            || action.verb == Verb::Wander && self.has_upheavals;
        can_be_stuck
            || action.chance < Intensity::FULL
            || is_stressed && !action.is_bare()
            || action
                .during
                .iter()
                .chain([&action.needs])
                .any(|needs| self.can_be(needs, false))
    }

    /// Compiling has refused conditions that are circular or huge.
    fn truth(&self, condition: &Condition) -> Span {
        let opposite = |[least, most]: Span| [1.0 - most, 1.0 - least];
        let product = |[a, b]: Span, [c, d]: Span| [a * c, b * d];
        match condition {
            Condition::Named(id) => self.truth(&self.scene.conditions[*id]),
            Condition::Not(inner) => opposite(self.truth(inner)),
            Condition::All(parts) => parts
                .iter()
                .map(|part| self.truth(part))
                .fold([1.0; 2], product),
            Condition::Any(parts) => opposite(
                parts
                    .iter()
                    .map(|part| opposite(self.truth(part)))
                    .fold([1.0; 2], product),
            ),
            // There may be nobody to ask.
            Condition::Of(_, inner) => [0.0, self.truth(inner)[1]],
            Condition::Measured(Measure::Stat(stat), test, _) if self.stats[*stat].is_sorted() => {
                tested(self.stats[*stat], *test)
            }
            Condition::Measured(measure, test, _) => tested(measure.span(), *test),
            Condition::Compared(..) => [0.0, 1.0],
        }
    }
}

/// How true `test` can be of a number in this span.
fn tested([least, most]: Span, test: Test) -> Span {
    let [first, last] = [least, most].map(|end| f64::from(test.truth(end)));
    let inner = match test {
        // If any number passes, the least one that passes the lower bounds does.
        Test::Bounds {
            above, at_least, ..
        } => {
            let lowest = above
                .map(f64::next_up)
                .into_iter()
                .chain(at_least)
                .fold(least, f64::max);
            test.truth(lowest.min(most)).into()
        }
        Test::Ramp { .. } | Test::Positive | Test::OwnValue => first,
    };
    [first.min(last), first.max(last).max(inner)]
}
