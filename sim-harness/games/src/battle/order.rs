//! The five orders.

use serde::{Deserialize, Serialize};

use super::ids::{FighterId, FlagId, PlaceId, TroopId};
use super::troop::Troop;

/// One of the five orders, about a `Site` or a `Foe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order<Site = Spot, Foe = FighterId> {
    AreaFire(Site),
    FireAt(Foe),
    DefendPosition(Site),
    TakePosition(Site),
    AttackTo(Foe),
}

/// Where an order leads. In a plan it is any flag of a kind, and in a battle one flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spot<Flag = FlagId> {
    Place(PlaceId),
    Flag(Flag),
}

/// Which enemy an order is about: the nearest of these.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mark {
    Anyone,
    Commander,
    Troop(TroopId),
}

impl<Site, Foe> Order<Site, Foe> {
    /// Whether the troop has the weapons for it.
    pub(crate) fn suits(&self, troop: &Troop) -> bool {
        match self {
            Self::AreaFire(_) | Self::FireAt(_) => !troop.projectiles.is_empty(),
            Self::AttackTo(_) => !troop.melee.is_empty(),
            Self::DefendPosition(_) | Self::TakePosition(_) => true,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::AreaFire(_) => "area_fire",
            Self::FireAt(_) => "fire_at",
            Self::DefendPosition(_) => "defend_position",
            Self::TakePosition(_) => "take_position",
            Self::AttackTo(_) => "attack_to",
        }
    }
}
