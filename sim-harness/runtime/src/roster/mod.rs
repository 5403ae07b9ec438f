//! Who is there and where: the picture of the world that every character decides from.

mod nearby;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use affect_core::{ActorId, Emotion, Intensity, Mood, Name, Place, Tag};
use appraisal::Actor;
use hashbrown::HashMap;
use pathfind::{Grid, Topology};
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::error::Error;
use crate::facing::Facing;
use crate::focus::Discs;
use crate::ids::{ById, EntityId, Id, KindId};
use crate::index::{Marker, SpatialIndex};
use crate::kind::{Class, Kind};
use crate::space::Space;

/// A character, actor or thing, as far as others can tell.
#[derive(Clone, Debug)]
pub struct Entity {
    pub actor: Actor,
    pub kind: KindId,
    pub place: Place,
    pub facing: Facing,
    pub presence: Presence,
    /// The position among the profile's moods of the one that it shows.
    pub(crate) mood: usize,
    /// It is the nth of its kind, from 1.
    pub(crate) number: u32,
    /// The contagious emotion that it has most of, and how much, as of its last turn.
    pub(crate) shown: Option<(Emotion, f32)>,
    /// The game's answers to conditions.
    pub(crate) conditions: Vec<(Tag, Intensity)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    Present,
    /// It has left the scene, and can still be asked about.
    Absent,
    /// Its id is free. Its slot is not, since others may still aim at it.
    Despawned,
    Vacant,
}

impl Entity {
    #[inline]
    pub fn is_present(&self) -> bool {
        self.presence == Presence::Present
    }

    pub fn exists(&self) -> bool {
        matches!(self.presence, Presence::Present | Presence::Absent)
    }

    /// What the game last said of this condition.
    #[inline]
    pub fn answer(&self, condition: Tag) -> Option<Intensity> {
        let found = self
            .conditions
            .iter()
            .find(|&&(known, _)| known == condition);
        found.map(|&(_, truth)| truth)
    }
}

#[derive(Debug)]
pub struct Roster {
    pub entities: ById<EntityId, Entity>,
    pub clock: Clock,
    pub(crate) space: Box<dyn Space>,
    pub(crate) kinds: ById<KindId, Kind>,
    /// What the game calls some.
    pub(crate) names: BTreeMap<ActorId, Name>,
    pub(crate) longest_sight: f32,
    pub(crate) has_senses: bool,
    /// The emotions that anyone catches.
    pub(crate) contagious: Vec<Emotion>,
    /// Distances are then counted in steps.
    hex: Option<Topology>,
    pub(crate) has_heights: bool,
    pub(crate) focus: Option<Discs>,
    kinds_by_name: HashMap<Tag, KindId>,
    /// The sum of the sights of all kinds of character, and how many those are.
    sights: (f32, f32),
    /// Of those whose id is not the position of their slot.
    slots: HashMap<ActorId, EntityId>,
    classes: HashMap<Class, Members>,
    index: SpatialIndex,
}

/// Those of a class who are present.
#[derive(Debug)]
struct Members {
    slots: BTreeSet<EntityId>,
    /// Where in the index they may be.
    layers: Range<usize>,
}

impl Roster {
    pub(crate) fn new(space: Box<dyn Space>, clock: Clock) -> Self {
        let mut roster = Self {
            entities: ById::default(),
            clock,
            space,
            kinds: ById::default(),
            names: BTreeMap::new(),
            longest_sight: 0.0,
            has_senses: false,
            contagious: Vec::new(),
            hex: None,
            has_heights: false,
            focus: None,
            kinds_by_name: HashMap::new(),
            sights: (0.0, 0.0),
            slots: HashMap::new(),
            classes: HashMap::new(),
            index: SpatialIndex::default(),
        };
        roster.measure_space();
        roster
    }

    pub(crate) fn measure_space(&mut self) {
        self.hex = self
            .grid()
            .map(Grid::topology)
            .filter(|shape| shape.is_hex());
        self.has_heights = self.space.has_heights();
    }

    #[inline]
    pub fn space(&self) -> &dyn Space {
        &*self.space
    }

    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        self.space.grid()
    }

    /// The grid, if that alone says how `place` feels.
    pub fn flat_grid(&self, place: Place) -> Option<&Grid> {
        self.grid()
            .filter(|grid| grid.area() == place.area() && !self.space.has_heights())
    }

    /// Adds a kind, or replaces the one of that name, whose members must then be absent.
    pub(crate) fn define(&mut self, mut kind: Kind) -> KindId {
        let id = *self
            .kinds_by_name
            .entry(kind.name.tag())
            .or_insert(KindId::at(self.kinds.len()));
        if self.kinds.has(id) {
            (kind.spawned, kind.first_name) = (self.kinds[id].spawned, self.kinds[id].first_name);
        }
        // These only bound and guide searches, so a kind that was replaced may go on counting.
        self.longest_sight = self.longest_sight.max(kind.sight);
        self.has_senses |= kind.senses.is_some();
        if let Some(archetype) = &kind.archetype {
            let mut fresh = Vec::from_iter(archetype.profile().contagious_emotions());
            fresh.retain(|emotion| !self.contagious.contains(emotion));
            self.contagious.append(&mut fresh);
            self.sights = (self.sights.0 + kind.sight, self.sights.1 + 1.0);
        }
        self.index.suit(self.sights.0 / self.sights.1.max(1.0));
        self.kinds.put(id, kind);
        id
    }

    pub(crate) fn find_kind(&self, name: Tag) -> Option<KindId> {
        self.kinds_by_name.get(&name).copied()
    }

    /// Puts `entity` in a slot that is vacant, or the next new one.
    pub(crate) fn insert(&mut self, who: EntityId, entity: Entity) {
        let (id, presence) = (entity.actor.id(), entity.presence);
        if entity.exists() && id.0 != who.position() as u64 {
            self.slots.insert(id, who);
        }
        self.entities.put(
            who,
            Entity {
                presence: Presence::Absent,
                ..entity
            },
        );
        self.set_presence(who, presence);
    }

    pub(crate) fn set_presence(&mut self, who: EntityId, presence: Presence) {
        let before = std::mem::replace(&mut self.entities[who].presence, presence);
        let (marker, id) = (self.marker(who), self.id(who));
        if !self.entities[who].exists() && self.slots.get(&id) == Some(&who) {
            self.slots.remove(&id);
        }
        if (before == Presence::Present) == (presence == Presence::Present) {
            return;
        }
        let (kind, is_entering) = (&self.kinds[marker.kind], presence == Presence::Present);
        for class in kind.classes() {
            let Members { slots, layers } = self.classes.entry(class).or_insert_with(|| Members {
                slots: BTreeSet::new(),
                layers: kind.layer..kind.layer + 1,
            });
            *layers = layers.start.min(kind.layer)..layers.end.max(kind.layer + 1);
            if is_entering {
                slots.insert(who);
            } else {
                slots.remove(&who);
            }
        }
        if is_entering {
            self.index.insert(marker, kind.layer);
        } else {
            self.index.remove(who);
        }
    }

    #[inline]
    pub(crate) fn put(&mut self, who: EntityId, to: Place) {
        self.entities[who].place = to;
        if self.entities[who].is_present() {
            self.index.put(who, to);
        }
    }

    #[inline]
    pub fn id(&self, who: EntityId) -> ActorId {
        self.entities[who].actor.id()
    }

    /// The slot of one who is present or absent.
    #[inline]
    pub fn find(&self, id: ActorId) -> Option<EntityId> {
        let own = usize::try_from(id.0)
            .ok()
            .filter(|&position| position < self.entities.len());
        let own = own
            .map(EntityId::at)
            .filter(|&who| self.id(who) == id && self.entities[who].exists());
        own.or_else(|| self.slots.get(&id).copied())
    }

    pub fn require(&self, id: ActorId) -> Result<EntityId, Error> {
        self.find(id).ok_or(Error::UnknownActor(id))
    }

    #[inline]
    pub fn marker(&self, entity: EntityId) -> Marker {
        let Entity { kind, place, .. } = self.entities[entity];
        Marker {
            entity,
            kind,
            place,
        }
    }

    #[inline]
    pub(crate) fn kind(&self, who: EntityId) -> &Kind {
        &self.kinds[self.entities[who].kind]
    }

    /// The mood that it shows. Only a character has one.
    #[inline]
    pub fn mood(&self, who: EntityId) -> Option<&Mood> {
        self.kind(who).moods().get(self.entities[who].mood)
    }

    /// What the game calls it, or else `orc 2`, or just `orc` if there is only one.
    pub fn name(&self, who: EntityId) -> String {
        let entity = &self.entities[who];
        match self.names.get(&entity.actor.id()) {
            _ if !entity.exists() => "someone".to_owned(),
            Some(name) => name.to_string(),
            None => self.kind(who).member_name(entity.number),
        }
    }

    #[inline]
    pub fn includes(&self, class: Class, kind: KindId) -> bool {
        self.kinds[kind].is_in(class)
    }

    /// Those of `class` who are present, in the order of their slots.
    pub fn members(&self, class: Class) -> impl Iterator<Item = EntityId> {
        self.classes
            .get(&class)
            .into_iter()
            .flat_map(|members| &members.slots)
            .copied()
    }

    pub fn count(&self, class: Class) -> usize {
        self.classes
            .get(&class)
            .map_or(0, |members| members.slots.len())
    }
}
