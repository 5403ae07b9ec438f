//! Who or where a name points to.

use affect_core::{Place, Tag};
use affect_runtime::{KindId, ZoneId};

/// Who or where a name points to, for whoever is looking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Me,
    Foe,
    Friend,
    Anyone,
    Attacker,
    /// Whoever caused the stressor that it is responding to.
    Startler,
    /// The target of the action whose needs are being checked.
    Aimed,
    Group(Tag),
    Kind(KindId),
    Zone(ZoneId),
    Place(Place),
    /// Where it last saw or heard the one of these that it is most aware of.
    LastKnown(Quarry),
    /// The nearest of those to whom it has the tie of this name.
    Tied(Tag),
    /// The same for a tie to a place.
    OwnPlace(Tag),
}

pub(crate) const KEYWORDS: [(&str, Target); 7] = [
    ("self", Target::Me),
    ("foe", Target::Foe),
    ("friend", Target::Friend),
    ("anyone", Target::Anyone),
    ("attacker", Target::Attacker),
    ("startler", Target::Startler),
    ("target", Target::Aimed),
];

/// What stands before a name to make it a [`Target::LastKnown`], with a colon.
pub(crate) const LAST_KNOWN: &str = "last_known";

/// The targets that it can keep track of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quarry {
    Foe,
    Friend,
    Anyone,
    Group(Tag),
    Kind(KindId),
}

impl Target {
    /// Whether it is somewhere, and not someone.
    pub(crate) fn is_place(self) -> bool {
        matches!(
            self,
            Self::Zone(_) | Self::Place(_) | Self::LastKnown(_) | Self::OwnPlace(_)
        )
    }

    /// Whether only a character itself knows whom or where it means.
    pub(crate) fn is_private(self) -> bool {
        matches!(
            self,
            Self::Foe | Self::Friend | Self::Startler | Self::LastKnown(_)
        )
    }

    pub(crate) fn quarry(self) -> Option<Quarry> {
        Some(match self {
            Self::Foe => Quarry::Foe,
            Self::Friend => Quarry::Friend,
            Self::Anyone => Quarry::Anyone,
            Self::Group(group) => Quarry::Group(group),
            Self::Kind(kind) => Quarry::Kind(kind),
            _ => return None,
        })
    }
}

impl From<Quarry> for Target {
    fn from(quarry: Quarry) -> Self {
        match quarry {
            Quarry::Foe => Self::Foe,
            Quarry::Friend => Self::Friend,
            Quarry::Anyone => Self::Anyone,
            Quarry::Group(group) => Self::Group(group),
            Quarry::Kind(kind) => Self::Kind(kind),
        }
    }
}
