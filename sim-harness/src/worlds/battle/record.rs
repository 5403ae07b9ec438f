//! What happened in a tick, as data for whoever tells of it.

use std::sync::Arc;

use affect_core::Pad;
use appraisal::Appraised;
use behavior_tree::Tree;
use learn_werewolf::Action;
use pathfind::Cell;

use super::choice::{Defence, Intent, Level};
use super::faction::Order;
use super::ids::{AttackId, FactionId, FighterId, FlagId, PropId};
use super::morale::Happening;
use super::state::Task;
use super::time::Steps;
use super::victory::Outcome;

#[derive(Clone, Debug)]
pub(crate) enum Record {
    /// It comes before whatever is done about it.
    Decided {
        who: FighterId,
        level: Level,
        action: Action,
        why: Box<Why>,
    },
    /// His steps have another purpose than the last had.
    Headed {
        who: FighterId,
        intent: Intent,
    },
    Moved {
        who: FighterId,
        to: Cell,
        is_running: bool,
    },
    Pushed {
        who: FighterId,
        prop: PropId,
        to: Cell,
    },
    Declared {
        who: FighterId,
        task: Task,
        due: Steps,
    },
    /// Nobody was in reach when the attack fell due.
    Wasted {
        who: FighterId,
        attack: AttackId,
    },
    Struck(Box<Blow>),
    Fled {
        who: FighterId,
    },
    /// He takes it if `roll`, `strength` and his discipline come to more than 25.
    Ordered {
        who: FighterId,
        order: Order,
        commander: Option<FighterId>,
        roll: i32,
        strength: f64,
        is_taken: bool,
    },
    /// His order is fulfilled, or can no longer be.
    Discharged {
        who: FighterId,
        order: Order,
    },
    Appointed {
        who: FighterId,
    },
    /// A commander has died or fled.
    Bereft {
        faction: FactionId,
    },
    FlagTaken {
        who: FighterId,
        flag: FlagId,
    },
    FlagDropped {
        who: FighterId,
        flag: FlagId,
        at: Cell,
    },
    FlagSafe {
        who: FighterId,
        flag: FlagId,
    },
    /// The holders have manned every key place, or left one empty.
    Held {
        faction: FactionId,
        are_held: bool,
    },
    /// What he feels about it follows.
    Perceived {
        who: FighterId,
        happening: Happening,
        source: Option<FighterId>,
        target: Option<FighterId>,
    },
    /// One part of what he perceived, as his appraisal met it. It is noted only for a trace.
    Noticed {
        who: FighterId,
        event: Box<appraisal::Event>,
    },
    Felt {
        who: FighterId,
        emotion: Appraised,
    },
    /// The moods are positions among the profile's. An imposed one has no `pad`.
    Turned {
        who: FighterId,
        from: usize,
        to: usize,
        pad: Option<Pad>,
    },
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub(crate) attacker: FighterId,
    pub(crate) defender: FighterId,
    pub(crate) attack: AttackId,
    pub(crate) defence: Defence,
    /// The open-ended dice, and what is added to them. The defender's bonus includes `cover`.
    pub(crate) attack_roll: i32,
    pub(crate) attack_bonus: i32,
    pub(crate) defence_roll: i32,
    pub(crate) defence_bonus: i32,
    pub(crate) cover: i32,
    pub(crate) hit: Option<Hit>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) category: u32,
    pub(crate) damage: u32,
    /// The damage less armour.
    pub(crate) wounds: u32,
    pub(crate) stun: Steps,
    /// What is left. At 0 he is dead.
    pub(crate) health: u32,
}

/// A mind's reasons for one choice.
#[derive(Clone, Debug, Default)]
pub(crate) enum Why {
    #[default]
    Chance,
    Strategy {
        goal: Arc<str>,
        /// The state in words, and the readings that it was made from.
        state: String,
        readings: Vec<(&'static str, f64)>,
        /// The probability of each allowed action.
        odds: Vec<(Action, f64)>,
    },
    /// The last tick chose. Any before it ended the previous action.
    Tree {
        tree: Arc<Tree>,
        records: Vec<behavior_tree::Record>,
    },
}

/// Collects records with their times, or is deaf and costs nothing. Keeping one never changes what happens.
#[derive(Debug, Default)]
pub(crate) struct Log {
    records: Option<Vec<(Steps, Record)>>,
    is_tracing: bool,
}

impl Log {
    pub(crate) fn listening() -> Self {
        Self {
            records: Some(Vec::new()),
            is_tracing: false,
        }
    }

    pub(crate) fn tracing() -> Self {
        Self {
            is_tracing: true,
            ..Self::listening()
        }
    }

    pub(crate) fn records(&self) -> &[(Steps, Record)] {
        self.records.as_deref().unwrap_or_default()
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (Steps, Record)> {
        self.records
            .iter_mut()
            .flat_map(|records| records.drain(..))
    }

    pub(super) fn note(&mut self, now: Steps, record: impl FnOnce() -> Record) {
        if let Some(records) = &mut self.records {
            records.push((now, record()));
        }
    }

    pub(super) fn is_listening(&self) -> bool {
        self.records.is_some()
    }
}

/// Hears what one fighter feels.
pub(super) struct Witness<'a> {
    pub(super) who: FighterId,
    pub(super) now: Steps,
    pub(super) log: &'a mut Log,
}

impl appraisal::Observer for Witness<'_> {
    fn noticed(&mut self, event: &appraisal::Event) {
        if self.log.is_tracing {
            self.log.note(self.now, || Record::Noticed {
                who: self.who,
                event: Box::new(event.clone()),
            });
        }
    }

    fn felt(&mut self, emotion: &Appraised) {
        self.log.note(self.now, || Record::Felt {
            who: self.who,
            emotion: *emotion,
        });
    }
}
