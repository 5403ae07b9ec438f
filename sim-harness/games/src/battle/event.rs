//! What only a battle knows of, as it notes it in the stream.

use learn_werewolf::Action;
use pathfind::Cell;

use super::choice::{Defence, Intent, Level};
use super::event_kind::EventKind;
use super::ids::{AttackId, FactionId, FighterId, FlagId, PropId};
use super::mind::Why;
use super::order::Order;
use super::state::{BattleResult, Task};
use super::time::Steps;

#[derive(Clone, Debug)]
pub enum BattleEvent {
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
        kind: EventKind,
        source: Option<FighterId>,
        target: Option<FighterId>,
    },

    Ended(BattleResult),
}

#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub attacker: FighterId,
    pub defender: FighterId,
    pub attack: AttackId,
    pub defence: Defence,
    /// The open-ended dice, and what is added to them. The defender's bonus includes `cover`.
    pub attack_roll: i32,
    pub attack_bonus: i32,
    pub defence_roll: i32,
    pub defence_bonus: i32,
    pub cover: i32,
    pub hit: Option<Hit>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub category: u32,
    pub damage: u32,
    /// The damage less armour.
    pub wounds: u32,
    pub stun: Steps,
    /// What is left. At 0 he is dead.
    pub health: u32,
}
