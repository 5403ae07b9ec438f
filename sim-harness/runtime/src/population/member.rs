//! One member of a population, to ask about or to change.

use affect_character::{Character, Leaf, Outlook};
use affect_core::{ActorId, Emotion, EmotionView, Intensity, Name, Place, Valence};
use affect_trace::Fact;
use pathfind::Cell;

use super::Population;
use crate::agent::Agent;
use crate::error::Error;
use crate::facing::Facing;
use crate::ids::EntityId;
use crate::kind::Class;
use crate::perception::Contact;
use crate::roster::Entity;
use crate::walk::on_cell;

/// A character, actor or thing as it stands after the latest tick and all that the game has told since.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub(super) population: &'a Population,
    pub(super) who: EntityId,
}

/// A character, actor or thing to move or change.
pub struct MemberMut<'a> {
    pub(super) population: &'a mut Population,
    pub(super) who: EntityId,
}

impl<'a> Member<'a> {
    /// The game's id for it.
    pub fn id(self) -> ActorId {
        self.entity().actor.id()
    }

    /// What the game has named it, or else its kind and number, such as `guard 2`.
    pub fn name(self) -> String {
        self.population.roster.name(self.who)
    }

    /// The name of its kind.
    pub fn kind(self) -> &'a Name {
        &self.population.roster.kind(self.who).name
    }

    /// Where it is.
    pub fn place(self) -> Place {
        self.entity().place
    }

    /// Which way it looks. Only one with senses turns by itself.
    pub fn facing(self) -> Facing {
        self.entity().facing
    }

    /// False once a scenario has taken it out of the scene.
    pub fn is_present(self) -> bool {
        self.entity().is_present()
    }

    /// Whether it is within the [focus](Population::set_focus), as that lay in the latest tick.
    pub fn is_in_focus(self) -> bool {
        self.population.roster.is_in_focus(self.place())
    }

    /// Its character, if it has a mind.
    pub fn character(self) -> Option<&'a Character> {
        self.agent().map(|agent| &agent.character)
    }

    /// How it sees things: its feelings, memories, stress and relations.
    pub fn outlook(self) -> Option<Outlook<'a>> {
        Some(self.character()?.outlook(self.population.now()))
    }

    /// The name of its mood.
    pub fn mood(self) -> Option<&'a Name> {
        Some(self.character()?.felt(self.population.now()).mood().name())
    }

    /// The level of one of its emotions.
    pub fn level(self, emotion: Emotion) -> Intensity {
        self.character().map_or(Intensity::ZERO, |character| {
            character.felt(self.population.now()).level(emotion)
        })
    }

    /// How much it likes `other`, less how much it dislikes them.
    pub fn relation(self, other: ActorId) -> Result<Valence, Error> {
        let other = &self.population.member(other)?.entity().actor;
        Ok(self
            .outlook()
            .ok_or(Error::NoMind(self.id()))?
            .relation(other))
    }

    /// The actions that its brain has running.
    pub fn doing(self) -> impl Iterator<Item = &'a Name> {
        let character = self.character().filter(|_| self.is_present());
        character
            .into_iter()
            .flat_map(Character::doing)
            .map(Leaf::name)
    }

    /// The rest of the route that it walks by itself. A game can draw it part of the way to the first of these.
    pub fn ahead(self) -> impl Iterator<Item = Place> {
        let cells = self
            .agent()
            .into_iter()
            .flat_map(|agent| agent.state.path.ahead());
        let way = self.agent().and_then(|agent| agent.state.way.as_ref());
        cells
            .map(move |cell| on_cell(self.place(), cell))
            .chain(way.into_iter().flat_map(|way| way.ahead()))
    }

    /// Whether `place` is within its sight and its cone, with nothing in between.
    pub fn sees(self, place: Place) -> bool {
        let roster = &self.population.roster;
        roster.sees(&roster.marker(self.who), place)
    }

    /// How aware of `other` it is. That takes [senses](crate::Senses).
    pub fn awareness(self, other: ActorId) -> Intensity {
        self.contact(other)
            .map_or(Intensity::ZERO, |contact| contact.awareness)
    }

    /// Where it last saw or heard `other`.
    pub fn last_known(self, other: ActorId) -> Option<Place> {
        self.contact(other).map(|contact| contact.place)
    }

    /// Whether it has seen that `thing` is not where it was, and has not found it since.
    pub fn misses(self, thing: ActorId) -> bool {
        self.contact(thing)
            .is_some_and(|contact| contact.is_missing)
    }

    fn contact(self, other: ActorId) -> Option<&'a Contact> {
        // An id may have been used again, for one of another kind.
        let contacts = self.agent()?.state.perception.contacts().iter();
        contacts
            .filter(|contact| contact.actor == other)
            .max_by_key(|contact| contact.at)
    }

    fn entity(self) -> &'a Entity {
        &self.population.roster.entities[self.who]
    }

    fn agent(self) -> Option<&'a Agent> {
        self.population.agents[self.who].as_ref()
    }
}

impl MemberMut<'_> {
    /// Says where it is. One with senses turns the way that it has moved, unless its facing is set afterwards.
    pub fn set_place(&mut self, to: Place) -> &mut Self {
        let (roster, who) = (&mut self.population.roster, self.who);
        let from = roster.entities[who].place;
        if let Some(agent) = &mut self.population.agents[who] {
            agent.state.perception.travelled += from.distance(to).unwrap_or(0.0);
        }
        if let Some(facing) = roster
            .kind(who)
            .senses
            .as_ref()
            .and_then(|_| roster.bearing(from, to))
        {
            roster.entities[who].facing = facing;
        }
        self.population.put(who, to);
        self
    }

    /// Says which way it looks.
    pub fn set_facing(&mut self, facing: Facing) -> &mut Self {
        self.population.roster.entities[self.who].facing = facing;
        self
    }

    /// Says what sentences call it. A trace keeps the name that it first recorded.
    pub fn set_name(&mut self, name: &str) -> &mut Self {
        let id = self.population.roster.id(self.who);
        self.population.roster.names.insert(id, name.into());
        self.population.trace_name(self.who);
        self
    }

    /// Raises or lowers an emotion with no event behind it, as [`Character::feel`] does.
    pub fn feel(&mut self, emotion: Emotion, amount: Valence) -> Result<(), Error> {
        let (id, now) = (self.population.roster.id(self.who), self.population.now());
        self.population.log.note(id, || Fact::Stirred {
            emotion,
            amount,
            cause: None,
        });
        self.edit(|character| character.feel(emotion, amount, now))
    }

    /// Changes its character: its groups, relations, memories, strain or blackboard. Leave thinking and halting to the population.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Character) -> T) -> Result<T, Error> {
        let (population, who) = (&mut *self.population, self.who);
        let id = population.roster.id(who);
        let character = &mut population.agents[who]
            .as_mut()
            .ok_or(Error::NoMind(id))?
            .character;
        let result = change(character);
        if character.actor().id() == id {
            population.roster.entities[who].actor = character.actor().clone();
        }
        population.with_log(|population, log| population.show_mood(who, log));
        Ok(result)
    }
}

impl Population {
    /// One who is there, to ask about.
    pub fn member(&self, id: ActorId) -> Result<Member<'_>, Error> {
        Ok(Member {
            population: self,
            who: self.roster.require(id)?,
        })
    }

    /// The same, to move or change.
    pub fn member_mut(&mut self, id: ActorId) -> Result<MemberMut<'_>, Error> {
        let who = self.roster.require(id)?;
        Ok(MemberMut {
            population: self,
            who,
        })
    }

    /// All who have not been despawned.
    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        let slots = self
            .roster
            .entities
            .iter()
            .filter(|(_, entity)| entity.exists());
        slots.map(|(who, _)| Member {
            population: self,
            who,
        })
    }

    /// Those who are present of a kind, of a `@group`, or of `anyone`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Member<'_>> {
        self.roster.members(Class::called(name)).map(|who| Member {
            population: self,
            who,
        })
    }

    /// All who are present within `range` of `place`, walls or not, the nearest first.
    pub fn near(&self, place: Place, range: f32) -> Vec<Member<'_>> {
        let mut found = Vec::new();
        self.roster
            .each_near(None, place, range.max(0.0), |other, distance| {
                found.push((distance.to_bits(), other.entity))
            });
        found.sort_unstable();
        found
            .into_iter()
            .map(|(_, who)| Member {
                population: self,
                who,
            })
            .collect()
    }

    /// Puts someone elsewhere, without turning them.
    #[doc(hidden)]
    pub fn put(&mut self, who: EntityId, to: Place) {
        if let Some(agent) = &mut self.agents[who] {
            agent.state.path.relocate(Cell::at(to));
        }
        self.roster.put(who, to);
    }
}

impl std::fmt::Debug for Member<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Member").field(&self.id()).finish()
    }
}

impl std::fmt::Debug for MemberMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("MemberMut")
            .field(&self.population.roster.id(self.who))
            .finish()
    }
}
