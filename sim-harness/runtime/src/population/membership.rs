//! Who is in a population: its kinds, and spawning and despawning their members.

use affect_character::Character;
use affect_core::{ActorId, Name, OutOfRange, Place, Tag};
use appraisal::Actor;
use pathfind::Cell;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{MemberMut, Population, handover};
use crate::agent::{Agent, AgentState};
use crate::chunk::{CHUNK, Chunk};
use crate::command::{self, Issued, SLOT_BITS};
use crate::error::{Error, Loss};
use crate::facing::Facing;
use crate::ids::{EntityId, Id, KindId};
use crate::kind::Kind;
use crate::roster::{Entity, Presence};

impl Population {
    /// Adds a kind under `name`, or replaces the one of that name, as after an edit. Its members then keep all that
    /// [`Character::restore`] does, and the rest is returned. Actions whose brain restarts are halted.
    pub fn define(&mut self, name: &str, kind: Kind) -> Vec<Loss> {
        let Some(old) = self.roster.find_kind(Tag::new(name)) else {
            self.add_kind(name.into(), kind);
            return Vec::new();
        };
        self.catch_up();
        let is_member = |(_, entity): &(_, &Entity)| entity.kind == old && entity.exists();
        let members: Vec<_> = self
            .roster
            .entities
            .iter()
            .filter(is_member)
            .map(|(who, _)| who)
            .collect();
        let saved: Vec<_> = members.iter().map(|&who| self.save_member(who)).collect();
        members
            .iter()
            .for_each(|&who| self.roster.set_presence(who, Presence::Absent));
        let groups = self.roster.kinds[old].groups.clone();
        self.add_kind(name.into(), kind);
        let mut losses = Vec::new();
        for (who, saved) in members.into_iter().zip(saved) {
            self.restore_member(who, old, &groups, saved, &mut losses);
        }
        losses
    }

    #[doc(hidden)]
    pub fn add_kind(&mut self, name: Name, kind: Kind) -> KindId {
        self.roster.define(Kind { name, ..kind })
    }

    /// Adds one of a `kind` at `place`, under an `id` that nobody has.
    pub fn spawn(&mut self, id: ActorId, kind: &str, place: Place) -> Result<MemberMut<'_>, Error> {
        let known = || {
            self.roster
                .kinds
                .as_slice()
                .iter()
                .map(|kind| kind.name.as_str())
        };
        let kind = self
            .roster
            .find_kind(Tag::new(kind))
            .ok_or_else(|| Error::unknown("kind", kind, known()))?;
        self.check_vacancy(id)?;
        let who = self.enter(id, kind, place, None);
        Ok(MemberMut {
            population: self,
            who,
        })
    }

    /// Whether someone can be spawned under `id`.
    #[doc(hidden)]
    pub fn check_vacancy(&self, id: ActorId) -> Result<(), Error> {
        if id == Actor::NAME_ONLY || self.roster.find(id).is_some() {
            return Err(Error::IdTaken(id));
        }
        let count = self.roster.entities.len() - self.vacant.len() + 1;
        OutOfRange::check(count, 1..=1 << SLOT_BITS)
            .map(drop)
            .map_err(Error::of("the population"))
    }

    /// Spawns with no checks. Without a `character`, one of a kind with a mind gets a new one.
    #[doc(hidden)]
    pub fn enter(
        &mut self,
        id: ActorId,
        kind: KindId,
        place: Place,
        character: Option<Character>,
    ) -> EntityId {
        let who = self
            .vacant
            .pop_first()
            .unwrap_or(EntityId::at(self.roster.entities.len()));
        let definition = &mut self.roster.kinds[kind];
        if definition.spawned == 0 && !definition.names.is_empty() {
            definition.first_name = self.rng.random_range(0..definition.names.len() as u32);
        }
        definition.spawned = definition.spawned.saturating_add(1);
        let entity = Entity {
            actor: character.as_ref().map_or_else(
                || definition.actor_for(id),
                |character| character.actor().clone(),
            ),
            kind,
            place,
            facing: definition
                .senses
                .as_ref()
                .map_or(Facing::default(), |senses| senses.facing),
            presence: Presence::Present,
            mood: 0,
            shown: None,
            number: definition.spawned,
            conditions: Vec::new(),
        };
        let agent = self.new_agent(&entity, character);
        self.install(who, entity, agent, None);
        self.trace_newcomer(who);
        who
    }

    pub(super) fn new_agent(
        &mut self,
        entity: &Entity,
        character: Option<Character>,
    ) -> Option<Agent> {
        let archetype = self.roster.kinds[entity.kind].archetype.as_ref()?;
        Some(Agent {
            character: character.unwrap_or_else(|| {
                let mut character = Character::new(archetype, entity.actor.clone());
                character.draw_personality(&mut self.rng);
                character
            }),
            rng: Xoshiro256PlusPlus::from_rng(&mut self.rng),
            state: AgentState::default(),
        })
    }

    /// Fills a slot. A character shows the `mood` of that name if it has one, and else the one that it is in.
    pub(super) fn install(
        &mut self,
        who: EntityId,
        mut entity: Entity,
        mut agent: Option<Agent>,
        mood: Option<Tag>,
    ) {
        if let Some(Agent {
            character, state, ..
        }) = &mut agent
        {
            let (felt, moods) = (
                character.felt(self.roster.clock.now),
                self.roster.kinds[entity.kind].moods(),
            );
            let shown = moods
                .iter()
                .position(|known| Some(known.name().tag()) == mood);
            entity.mood = shown.unwrap_or(felt.mood().index());
            state.cued = handover::cued(entity.mood, &felt, &self.watches);
            state.path.relocate(Cell::at(entity.place));
        }
        self.roster.insert(who, entity);
        self.chunks
            .resize_with(self.roster.entities.len().div_ceil(CHUNK), Chunk::default);
        match self.schedule.is_kept() {
            true => self.schedule.newcomers.push(who),
            false => self.busy.extend(self.busy.len()..self.chunks.len()),
        }
        self.minds += usize::from(agent.is_some());
        self.minds -= usize::from(self.agents.has(who) && self.agents[who].is_some());
        self.agents.put(who, agent);
    }

    /// Removes someone for good, and halts what they were doing. Others go on remembering them until told to
    /// [`forget`](Self::forget), and would take a newcomer with that id for the same one.
    pub fn despawn(&mut self, id: ActorId) -> Result<(), Error> {
        let who = self.roster.require(id)?;
        self.halt_commands(who, |_| true);
        self.trace_departure(id);
        self.roster.set_presence(who, Presence::Despawned);
        self.roster.names.remove(&id);
        self.evidence.remove(&id);
        self.roster.entities[who].conditions = Vec::new();
        self.minds -= usize::from(self.agents[who].take().is_some());
        self.despawned.push(who);
        Ok(())
    }

    /// Takes someone out of the scene, and keeps their state.
    #[doc(hidden)]
    pub fn withdraw(&mut self, who: EntityId) {
        self.halt_commands(who, |_| true);
        self.roster.set_presence(who, Presence::Absent);
    }

    #[doc(hidden)]
    pub fn halt_commands(&mut self, who: EntityId, is_unwanted: impl Fn(&Issued) -> bool) {
        if let Some(agent) = &mut self.agents[who] {
            command::halt(&mut agent.state.commands, &mut self.halts, |issued| {
                is_unwanted(issued)
            });
        }
    }

    /// Whether so many have been despawned that it is worth going through everyone to [free](Self::free_slots) their slots.
    #[doc(hidden)]
    pub fn has_slots_to_free(&self) -> bool {
        self.despawned.len() * 16 > self.roster.entities.len()
    }

    /// Lets newcomers have the slots of the despawned. Nobody may aim at those any more.
    #[doc(hidden)]
    pub fn free_slots(&mut self) {
        for who in self.despawned.drain(..) {
            self.roster.entities[who].presence = Presence::Vacant;
            self.vacant.insert(who);
        }
    }

    /// Everyone drops all that they keep about `id`. It goes through the whole population.
    pub fn forget(&mut self, id: ActorId) {
        let agents = self.agents.as_mut_slice().iter_mut().flatten();
        agents.for_each(|agent| agent.forget(id));
        self.trace_forgetting(id);
    }
}
