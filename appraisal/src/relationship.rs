//! How one character stands towards another, and whom a relation is with.

use affect_core::{ActorId, Intensity, KeyPath, Name, NumberOr, Problems, Tag, Valence};
use serde::{Deserialize, Serialize};

use crate::{Actor, Dictionaries, Dictionary};

/// Silverman's six relationship parameters. The default is a stranger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Relationship {
    /// How much it likes them (r_L).
    pub liking: Intensity,
    /// How much it dislikes them (r_D). It may do both.
    pub disliking: Intensity,
    /// How far it counts them as part of itself, and so is proud or ashamed of their deeds (r_C).
    pub unit: Intensity,
    /// How well it knows them (r_F).
    pub familiarity: Intensity,
    /// How far it sees them as a person, to whom standards apply (r_A).
    pub agent: Intensity,
    /// How far it sees them as a thing, to which preferences apply (r_O).
    pub object: Intensity,
}

/// A [`Relationship`] as written. Each number runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RelationshipSpec {
    /// The default is 0.
    pub liking: f32,
    /// The default is 0.
    pub disliking: f32,
    /// The default is 0.
    pub unit: f32,
    /// The default is 0.
    pub familiarity: f32,
    /// The default is 1.
    pub agent: Option<f32>,
    /// The default is 1.
    pub object: Option<f32>,
}

impl Relationship {
    /// Liking less disliking: above 0 a friend, below 0 a foe.
    #[inline]
    pub fn relation(&self) -> Valence {
        Valence::clamped(self.liking.get() - self.disliking.get())
    }

    pub(crate) fn compile(
        spec: &NumberOr<RelationshipSpec>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let spec = match spec {
            NumberOr::Number(relation) => {
                return problems
                    .check(path, Valence::new(*relation))
                    .unwrap_or_default()
                    .into();
            }
            NumberOr::Table(spec) => spec,
        };
        let mut check = |key: &str, written| {
            problems
                .check(&path.key(key), Intensity::new(written))
                .unwrap_or_default()
        };
        Self {
            liking: check("liking", spec.liking),
            disliking: check("disliking", spec.disliking),
            unit: check("unit", spec.unit),
            familiarity: check("familiarity", spec.familiarity),
            agent: check("agent", spec.agent.unwrap_or(1.0)),
            object: check("object", spec.object.unwrap_or(1.0)),
        }
    }

    /// That of a stranger if there are none.
    #[inline]
    pub(crate) fn mean(all: impl Iterator<Item = Self>) -> Self {
        let parts = |of: Self| {
            [
                of.liking,
                of.disliking,
                of.unit,
                of.familiarity,
                of.agent,
                of.object,
            ]
            .map(Intensity::get)
        };
        let (sum, count) = all.map(parts).fold(([0.0; 6], 0.0), |(sum, count), each| {
            (
                std::array::from_fn(|part| sum[part] + each[part]),
                count + 1.0,
            )
        });
        if count == 0.0 {
            return Self::default();
        }
        let [liking, disliking, unit, familiarity, agent, object] =
            sum.map(|sum: f32| Intensity::clamped(sum / count));
        Self {
            liking,
            disliking,
            unit,
            familiarity,
            agent,
            object,
        }
    }

    /// With the relation moved by `shift`, which first wears down the opposite feeling.
    #[inline]
    pub(crate) fn shifted(mut self, shift: f32) -> Self {
        let (rising, falling) = if shift > 0.0 {
            (&mut self.liking, &mut self.disliking)
        } else {
            (&mut self.disliking, &mut self.liking)
        };
        *rising = Intensity::clamped(rising.get() + (shift.abs() - falling.get()).max(0.0));
        *falling = Intensity::clamped(falling.get() - shift.abs());
        self
    }
}

impl Default for Relationship {
    #[inline]
    fn default() -> Self {
        Valence::ZERO.into()
    }
}

/// Plain liking or disliking.
impl From<Valence> for Relationship {
    #[inline]
    fn from(relation: Valence) -> Self {
        let (liking, disliking) = (
            Intensity::clamped(relation.get().max(0.0)),
            Intensity::clamped((-relation.get()).max(0.0)),
        );
        Self {
            liking,
            disliking,
            unit: Intensity::ZERO,
            familiarity: Intensity::ZERO,
            agent: Intensity::FULL,
            object: Intensity::FULL,
        }
    }
}

/// Whom a relation is with, or a memory about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Whom {
    /// One actor.
    Actor(ActorId),
    /// Every actor of this name.
    Name(Tag),
    /// Every member of this group.
    Group(Tag),
}

impl Whom {
    /// The group that `@orcs` names, or else everyone of this name.
    pub fn named(name: &str) -> Self {
        group_in(name).map_or_else(
            || Self::Name(name.into()),
            |group| Self::Group(group.into()),
        )
    }

    /// Whether `actor` is one of these.
    #[inline]
    pub fn includes(self, actor: &Actor) -> bool {
        match self {
            Self::Actor(id) => actor.id() == id,
            Self::Name(name) => actor.name() == Some(name),
            Self::Group(group) => actor.groups().contains(&group),
        }
    }

    /// Like [`named`](Self::named), and notes the spelling.
    pub(crate) fn written(name: &Name, dictionaries: &mut Dictionaries) -> Self {
        match group_in(name.as_str()) {
            Some(group) => dictionaries.add(Dictionary::Groups, &group.into()),
            None => dictionaries.add(Dictionary::Characters, name),
        }
        Self::named(name.as_str())
    }
}

impl From<ActorId> for Whom {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

pub(crate) fn group_in(name: &str) -> Option<&str> {
    name.trim_start().strip_prefix('@')
}
