//! The small ids that a battle's names resolve to.

use affect_core::ActorId;
use affect_runtime::{EntityId, Id};

affect_runtime::ids! {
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

impl From<FighterId> for ActorId {
    fn from(who: FighterId) -> Self {
        Self(who.position() as u64)
    }
}

/// A fighter has the slot of its own position in the population.
impl From<FighterId> for EntityId {
    fn from(who: FighterId) -> Self {
        Self::at(who.position())
    }
}

impl From<EntityId> for FighterId {
    fn from(who: EntityId) -> Self {
        Self::at(who.position())
    }
}
