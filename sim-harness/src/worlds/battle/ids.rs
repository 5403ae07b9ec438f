//! The small ids that a battle's names resolve to.

use serde::{Deserialize, Serialize};

use crate::worlds::grid::ids::ids;
pub(super) use crate::worlds::grid::ids::{ById, Id, Names};

ids! {
    FighterId "fighter",
    FactionId "faction",
    /// One kind of fighter.
    TroopId "troop",
    /// One of a troop's attacks.
    AttackId "attack",
    PlaceId "place",
    /// One kind of object.
    ObjectId "object",
    /// One mobile object on the field.
    PropId "mobile object",
    FlagId "flag",
    MindId "mind",
    /// One entry in a leader's orders.
    DirectiveId "order",
}
