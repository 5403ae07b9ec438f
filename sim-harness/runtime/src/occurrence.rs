//! An event as the game tells of it.

use affect_core::{ActorId, Intensity, Place};

use crate::ids::EntityId;

/// Something that happens in the game, by its name in the table of events.
///
/// It is perceived by its source and its target, by all who see either or its place, and by all who hear it.
/// With none of the three, everyone perceives it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Occurrence<'a> {
    pub(crate) kind: &'a str,
    pub(crate) source: Option<ActorId>,
    pub(crate) target: Option<ActorId>,
    pub(crate) place: Option<Place>,
    pub(crate) strength: Intensity,
    pub(crate) is_covert: bool,
    pub(crate) witnesses: Option<&'a [ActorId]>,
    pub(crate) concerned: Option<ActorId>,
    pub(crate) evidence: Option<ActorId>,
}

impl<'a> Occurrence<'a> {
    /// One of this `kind`, at full strength.
    pub fn new(kind: &'a str) -> Self {
        Self {
            kind,
            source: None,
            target: None,
            place: None,
            strength: Intensity::FULL,
            is_covert: false,
            witnesses: None,
            concerned: None,
            evidence: None,
        }
    }

    /// Who does it.
    pub fn by(self, source: ActorId) -> Self {
        Self {
            source: Some(source),
            ..self
        }
    }

    /// Whom it befalls.
    pub fn to(self, target: ActorId) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// Where it is seen, heard and remembered, if not where its parties are.
    pub fn at(self, place: Place) -> Self {
        Self {
            place: Some(place),
            ..self
        }
    }

    /// A factor on the emotions that it raises.
    pub fn with_strength(self, strength: Intensity) -> Self {
        Self { strength, ..self }
    }

    /// The target, and whoever does not see the source, does not learn who did it.
    pub fn covert(self) -> Self {
        Self {
            is_covert: true,
            ..self
        }
    }

    /// Whom it is judged to befall in place of its target, as the owner of a chest that is robbed. If they do not
    /// perceive it, they feel it only once they are told of it or see its [evidence](Self::leaving).
    pub fn concerning(self, absent: ActorId) -> Self {
        Self {
            concerned: Some(absent),
            ..self
        }
    }

    /// Whoever sees `evidence` from now on learns of it, but not who did it. A thing shows only the last such event.
    pub fn leaving(self, evidence: ActorId) -> Self {
        Self {
            evidence: Some(evidence),
            ..self
        }
    }

    /// These see all of it, and nobody else but its source and its target perceives it.
    pub fn witnessed_by(self, witnesses: &'a [ActorId]) -> Self {
        Self {
            witnesses: Some(witnesses),
            ..self
        }
    }
}

/// An occurrence whose names have been found.
#[derive(Clone, Copy, Debug)]
pub struct Announcement<'a> {
    /// Its position in the table of events.
    pub kind: usize,
    pub source: Option<EntityId>,
    pub target: Option<EntityId>,
    pub place: Option<Place>,
    pub strength: Intensity,
    pub is_covert: bool,
    pub witnesses: Option<&'a [ActorId]>,
    pub concerned: Option<EntityId>,
    pub evidence: Option<EntityId>,
}

impl Announcement<'_> {
    /// In the open, and at full strength.
    pub fn between(kind: usize, source: Option<EntityId>, target: Option<EntityId>) -> Self {
        Self {
            kind,
            source,
            target,
            place: None,
            strength: Intensity::FULL,
            is_covert: false,
            witnesses: None,
            concerned: None,
            evidence: None,
        }
    }
}
