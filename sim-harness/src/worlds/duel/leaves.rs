//! A behavior tree as a fighter: its actions are his moves, and its conditions read the duel.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{Problems, Vocabulary};
use behavior_tree::{
    Argument, Blackboard, Call, Leaf, LeafKind, Record, Status, Tree, TreeSpec, TreeState,
};
use learn_werewolf::Action;
use rand::Rng;

use super::combatant::{Combatant, Kind};
use super::view::View;
use crate::trace::Notes;

/// A tree whose leaves are bound to one combatant.
#[derive(Debug)]
pub(crate) struct FightingTree {
    tree: Arc<Tree>,
    bindings: Vec<Binding>,
    opening: Progress,
}

/// What a tree remembers within one duel.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    state: TreeState,
    blackboard: Blackboard,
}

#[derive(Clone, Copy, Debug)]
enum Binding {
    Move(Action),
    /// Holds from `least` to `most`, both included.
    Test {
        gauge: Gauge,
        least: f64,
        most: f64,
    },
}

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
    pub(crate) fn compile(spec: &TreeSpec, combatant: &Combatant) -> Result<Self, Problems> {
        let tree = Tree::compile(spec, &Vocabulary::default())?;
        let mut problems = Problems::new();
        let bindings = tree
            .leaves()
            .iter()
            .filter_map(|leaf| bind(leaf, combatant, &mut problems))
            .collect();
        let opening = Progress {
            state: tree.new_state(),
            blackboard: tree.new_blackboard(),
        };
        problems.finish(Self {
            tree: Arc::new(tree),
            bindings,
            opening,
        })
    }

    pub(super) fn begin(&self, progress: &mut Progress) {
        progress.state.clone_from(&self.opening.state);
        progress.blackboard.clone_from(&self.opening.blackboard);
    }

    /// Ticks until the tree declares a move. If it has none to offer, he rests.
    ///
    /// A move runs from its declaration until he is free again, and then succeeds.
    pub(super) fn choose(
        &self,
        progress: &mut Progress,
        own: View<'_>,
        rng: &mut impl Rng,
        mut notes: Option<&mut Notes>,
    ) -> Action {
        // One tick may go on ending the last move, and others on loops that end a tick with each round.
        const MOST_TICKS: usize = 4;
        let now = Duration::from_secs(own.now().into());
        for _ in 0..MOST_TICKS {
            let mut declared = None;
            let mut host = |call: Call<'_>| match self.bindings[call.index()] {
                Binding::Test { gauge, least, most } => (least..=most).contains(&gauge(own)).into(),
                Binding::Move(_) if !call.is_starting() => Status::Success,
                Binding::Move(action) if declared.is_none() && own.can_pay(action) => {
                    declared = Some(action);
                    Status::Running
                }
                Binding::Move(_) => Status::Failure,
            };
            let was_running = progress.state.is_running();
            let Progress { state, blackboard } = progress;
            let status = if let Some(notes) = &mut notes {
                let mut record = Record::new();
                let status =
                    self.tree
                        .tick_observed(state, blackboard, now, &mut host, rng, &mut record);
                notes.ticked_at(None, &self.tree, record);
                status
            } else {
                self.tree.tick(state, blackboard, now, &mut host, rng)
            };
            match declared {
                Some(action) => return action,
                None if was_running || status == Status::Running => {}
                None => break,
            }
        }
        own.combatant().rest()
    }
}

fn bind(leaf: &Leaf, combatant: &Combatant, problems: &mut Problems) -> Option<Binding> {
    let name = leaf.name();
    let moves = combatant
        .move_names()
        .filter(|_| leaf.kind() != LeafKind::Condition);
    let gauges = GAUGES.iter().filter(|_| leaf.kind() != LeafKind::Action);
    if let Some(place) = moves.clone().position(|known| *name == *known) {
        if !leaf.args().is_empty() {
            problems.add(
                &leaf.path().key("args"),
                format_args!("the move `{name}` takes no arguments"),
            );
        }
        return Some(Binding::Move(Action::new(place)));
    }
    let Some(&(_, gauge)) = gauges.clone().find(|(known, _)| *name == **known) else {
        let kind = if leaf.kind() == LeafKind::Condition {
            "condition"
        } else {
            "move"
        };
        problems.unknown(
            &leaf.path(),
            kind,
            name.as_str(),
            moves.chain(gauges.map(|&(known, _)| known)),
        );
        return None;
    };
    let (least, most) = limits(leaf, problems);
    Some(Binding::Test { gauge, least, most })
}

/// Without arguments, a condition holds above 0.
fn limits(leaf: &Leaf, problems: &mut Problems) -> (f64, f64) {
    const LIMITS: [&str; 4] = ["above", "below", "at_least", "at_most"];
    let mut least = if leaf.args().is_empty() {
        0_f64.next_up()
    } else {
        f64::NEG_INFINITY
    };
    let mut most = f64::INFINITY;
    for (key, argument) in leaf.args().iter() {
        let path = leaf.path().key("args").key(key);
        let number = match argument {
            Argument::Fixed(value) => value.as_number(),
            Argument::Key(_) => None,
        };
        match (LIMITS.into_iter().find(|&limit| *key == *limit), number) {
            (Some("above"), Some(number)) => least = least.max(number.next_up()),
            (Some("at_least"), Some(number)) => least = least.max(number),
            (Some("below"), Some(number)) => most = most.min(number.next_down()),
            (Some(_), Some(number)) => most = most.min(number),
            (Some(_), None) => problems.add(&path, "must be a number"),
            (None, _) => problems.unknown(&path, "argument", key.as_str(), LIMITS),
        }
    }
    (least, most)
}
