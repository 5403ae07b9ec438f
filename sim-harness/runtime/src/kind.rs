//! What all characters, actors or things of one kind share.

use std::sync::Arc;

use affect_character::Archetype;
use affect_core::{ActorId, Mood, Name, OutOfRange, Tag};
use appraisal::Actor;

use crate::senses::Senses;

/// The definition of a kind of character, actor or thing. Profiles know its members by its name and its groups.
#[derive(Clone, Debug)]
pub struct Kind {
    pub(crate) name: Name,
    pub(crate) archetype: Option<Archetype>,
    pub(crate) groups: Vec<Name>,
    pub(crate) sight: f32,
    pub(crate) senses: Option<Senses>,
    pub(crate) speed: f32,
    /// Which part of the spatial index holds its members.
    pub(crate) layer: usize,
    /// Its appraisals cannot be put off.
    pub(crate) has_instincts: bool,
    /// Even the first member has a number after its name.
    pub(crate) is_numbered: bool,
    /// How many have been spawned.
    pub(crate) spawned: u32,
    /// What its members are called, in turn from the one at `first_name`.
    pub(crate) names: Arc<[Name]>,
    pub(crate) first_name: u32,
    /// The first member, once there is one.
    pub(crate) typical: Option<Actor>,
}

/// The layer of all things.
pub(crate) const THINGS: usize = 0;

impl Kind {
    /// Those who feel and decide. They see 10 units all round, and the game moves them.
    pub fn character(archetype: &Archetype) -> Self {
        Self {
            archetype: Some(archetype.clone()),
            groups: archetype.profile().groups().to_vec(),
            sight: 10.0,
            ..Self::actor()
        }
    }

    /// Those without a mind, such as the player.
    pub fn actor() -> Self {
        Self::thing().in_layer(THINGS + 1)
    }

    /// What can be seen, remembered and missed.
    pub fn thing() -> Self {
        Self {
            name: Name::default(),
            archetype: None,
            groups: Vec::new(),
            sight: 0.0,
            senses: None,
            speed: 0.0,
            layer: THINGS,
            has_instincts: false,
            is_numbered: false,
            spawned: 0,
            names: Arc::default(),
            first_name: 0,
            typical: None,
        }
    }

    /// Adds a group to those of its profile.
    #[must_use]
    pub fn in_group(mut self, group: impl Into<Name>) -> Self {
        let group = group.into();
        if !self.groups.contains(&group) {
            self.groups.push(group);
        }
        self
    }

    /// What its members are called. The seed decides who gets which, and once all are taken they come again with a number.
    #[must_use]
    pub fn with_names(self, names: impl IntoIterator<Item = impl Into<Name>>) -> Self {
        Self {
            names: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// How far it sees, up to 100,000 units.
    pub fn with_sight(self, sight: f32) -> Result<Self, OutOfRange> {
        OutOfRange::check(sight, 0.0..=100_000.0).map(|sight| Self { sight, ..self })
    }

    /// Gives it a facing, and awareness of others.
    #[must_use]
    pub fn with_senses(self, senses: Senses) -> Self {
        Self {
            senses: Some(senses),
            ..self
        }
    }

    /// Cells a second, up to 10,000. Above 0, and in a space with a grid or a navigator, it walks by itself when its brain says `go_to`.
    pub fn with_speed(self, speed: f32) -> Result<Self, OutOfRange> {
        OutOfRange::check(speed, 0.0..=10_000.0).map(|speed| Self { speed, ..self })
    }

    /// Those who are mostly sought apart from each other, as armies are, do best in layers of their own, from 1 on.
    #[doc(hidden)]
    pub fn in_layer(self, layer: usize) -> Self {
        Self { layer, ..self }
    }

    #[doc(hidden)]
    pub fn as_declared(self, sight: f32, count: usize, has_instincts: bool) -> Self {
        Self {
            sight,
            is_numbered: count > 1,
            has_instincts,
            ..self
        }
    }

    /// Its members share one copy of the name and the groups.
    pub(crate) fn actor_for(&mut self, id: ActorId) -> Actor {
        let named = || Actor::new(id).named(&self.name);
        let typical = || self.groups.iter().fold(named(), Actor::in_group);
        self.typical.get_or_insert_with(typical).namesake(id)
    }

    /// That of its nth member, from 1.
    pub(crate) fn member_name(&self, number: u32) -> String {
        let (before, count) = (number.saturating_sub(1) as usize, self.names.len());
        let own = || &self.names[(before + self.first_name as usize) % count];
        match before.checked_div(count) {
            Some(0) => own().to_string(),
            Some(round) => format!("{} {}", own(), round + 1),
            None if number > 1 || self.is_numbered => format!("{} {number}", self.name),
            None => self.name.to_string(),
        }
    }

    pub(crate) fn is_thing(&self) -> bool {
        self.layer == THINGS
    }

    pub(crate) fn moods(&self) -> &[Mood] {
        let profile = self.archetype.as_ref().map(Archetype::profile);
        profile.map_or(&[], |profile| profile.temperament().moods())
    }

    #[inline]
    pub(crate) fn is_in(&self, class: Class) -> bool {
        match class {
            Class::Anyone => !self.is_thing(),
            Class::Named(name) => self.name.tag() == name,
            Class::Group(group) => self.groups.iter().any(|own| own.tag() == group),
        }
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = Class> {
        let groups = self.groups.iter().map(|group| Class::Group(group.tag()));
        let anyone = (!self.is_thing()).then_some(Class::Anyone);
        groups.chain(anyone).chain([Class::Named(self.name.tag())])
    }
}

/// Those whom a name stands for, whoever is looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// All but things.
    Anyone,
    Named(Tag),
    Group(Tag),
}

impl Class {
    pub fn called(name: &str) -> Self {
        match name.trim_start().strip_prefix('@') {
            Some(group) => Self::Group(Tag::new(group)),
            None if Tag::new(name) == Tag::new("anyone") => Self::Anyone,
            None => Self::Named(Tag::new(name)),
        }
    }
}
