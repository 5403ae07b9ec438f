//! A behavior tree as a fighter: its actions are his moves, and its conditions read the duel.

use std::time::Duration;

use affect_core::Problems;
use affect_trace::{Fact, Log};
use behavior_tree::TreeSpec;
use learn_werewolf::Action;
use rand::Rng;

use super::combatant::{Combatant, Kind};
use super::view::View;
use crate::choosing::{ChoosingTree, Progress, Situation};

/// A tree whose leaves are bound to one combatant.
#[derive(Debug)]
pub struct FightingTree(ChoosingTree);

type Gauge = fn(View<'_>) -> f64;

const GAUGES: [(&str, Gauge); 12] = [
    ("health", |own| own.health_percent()),
    ("enemy_health", |own| own.enemy().health_percent()),
    ("lead", |own| {
        own.health_percent() - own.enemy().health_percent()
    }),
    ("energy", |own| own.fighter().energy),
    ("enemy_energy", |own| own.enemy().fighter().energy),
    ("enemy_time", |own| own.enemy().time_left().into()),
    ("clock", |own| own.now().into()),
    ("threat", |own| match own.enemy().declared() {
        Some(Kind::Attack(attack)) => attack.damage,
        _ => 0.0,
    }),
    ("enemy_attacking", |own| {
        matches!(own.enemy().declared(), Some(Kind::Attack(_))).into()
    }),
    ("enemy_defending", |own| {
        matches!(own.enemy().declared(), Some(Kind::Defence(_))).into()
    }),
    ("enemy_resting", |own| {
        matches!(own.enemy().declared(), Some(Kind::Rest)).into()
    }),
    ("enemy_stunned", |own| own.enemy().is_stunned().into()),
];

impl FightingTree {
    pub fn compile(spec: &TreeSpec, combatant: &Combatant) -> Result<Self, Problems> {
        let moves: Vec<&str> = combatant.move_names().collect();
        ChoosingTree::compile(spec, "move", &moves, &GAUGES.map(|(name, _)| name)).map(Self)
    }

    pub(crate) fn begin(&self, progress: &mut Progress) {
        self.0.begin(progress);
    }

    /// If the tree has no move to offer, he rests.
    pub(crate) fn choose(
        &self,
        progress: &mut Progress,
        own: View<'_>,
        rng: &mut impl Rng,
        log: Option<&mut Log>,
    ) -> Action {
        let mut note = log.map(|log| {
            |record| {
                log.note(own.side, || Fact::Ticked {
                    level: None,
                    tree: self.0.tree.clone(),
                    record,
                })
            }
        });
        let action = self.0.choose(progress, &own, rng, note.as_mut());
        action.unwrap_or_else(|| own.combatant().rest())
    }
}

impl Situation for View<'_> {
    fn time(&self) -> Duration {
        Duration::from_secs(self.now().into())
    }

    fn allows(&self, action: Action) -> bool {
        self.can_pay(action)
    }

    fn read(&self, gauge: usize) -> f64 {
        GAUGES[gauge].1(*self)
    }
}
