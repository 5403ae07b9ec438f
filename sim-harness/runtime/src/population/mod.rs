//! Many characters in one space: setting it up, and who is in it.

mod delivery;
mod evidence;
mod gossip;
mod handover;
mod member;
mod routes;
mod saved;
mod scheduling;
mod tick;
mod tracing;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use affect_character::Character;
use affect_core::{ActorId, Calendar, Emotion, Intensity, Name, OutOfRange, Place, Tag};
use affect_trace::Log;
use appraisal::{Actor, EventBuilder};
use behavior_tree::LeafKind;
use pathfind::{Cell, Change};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use self::evidence::Evidence;
pub use self::member::{Member, MemberMut};
pub use self::saved::{PopulationState, SavedMember, SavedPopulation};
use self::tracing::Recorder;
use crate::agent::{Agent, AgentState};
use crate::chunk::{CHUNK, Chunk};
use crate::clock::Clock;
use crate::command::{self, Command, Issued, SLOT_BITS};
use crate::error::{Error, Loss};
use crate::event_queue::EventQueue;
use crate::executor::{Executor, Workers};
use crate::facing::Facing;
use crate::ids::{ById, EntityId, Id, KindId};
use crate::kind::{Class, Kind};
use crate::output::Cue;
use crate::roster::{Entity, Presence, Roster};
use crate::schedule::Schedule;
use crate::search_budget::SearchRequest;
use crate::space::Space;
use crate::truth::Truth;

/// Characters, actors without a mind and things, in a [`Space`] and under the game's own ids.
///
/// The game says where they are and what happens. A [`step`](Self::step) lets those think whose turn it is, and gives
/// back what they want done. Every action of a brain becomes a [`Command`], and the game
/// [answers](Self::set_condition) its conditions. Beside the [hours](Self::set_calendar), two leaves need nothing of the game:
///
/// - The action `go_to`, of a kind with a [speed](Kind::with_speed) in a space with a grid or a navigator. Its `target` is a place, an
///   actor, or the nearest in sight of a kind or `@group`, and `range` says how near to come.
/// - The condition `aware_of`, of a kind with [senses](Kind::with_senses). It holds if awareness of its `target`
///   (`anyone`) is `at_least` so much (1), and writes to the keys that `who` and `place` name.
///
/// The same calls give the same results on any platform and any number of threads.
#[derive(Debug)]
pub struct Population {
    #[doc(hidden)]
    pub roster: Roster,
    /// Only characters have one.
    #[doc(hidden)]
    pub agents: ById<EntityId, Option<Agent>>,
    #[doc(hidden)]
    pub workers: Workers,
    /// For the chances that are nobody's own.
    #[doc(hidden)]
    pub rng: Xoshiro256PlusPlus,
    /// What the next step gives the game.
    #[doc(hidden)]
    pub cues: Vec<Cue>,
    /// Route searches in a tick, for each character.
    #[doc(hidden)]
    pub searches: f64,
    /// What happens outside a tick is noted here, while a trace is kept.
    #[doc(hidden)]
    pub log: Log,
    halts: Vec<Command>,
    events: Arc<EventBuilder>,
    /// How many events there have been, and how many commands.
    event_count: u64,
    command_count: u64,
    minds: usize,
    despawned: Vec<EntityId>,
    vacant: BTreeSet<EntityId>,
    watches: Vec<(Emotion, Intensity)>,
    /// By the thing that gives it.
    evidence: BTreeMap<ActorId, Evidence>,
    /// It differs whenever the space may have changed.
    space_version: u64,
    recorder: Option<Box<Recorder>>,
    schedule: Schedule,
    /// Those whom it has chosen for the latest tick, in order.
    due: Vec<EntityId>,
    chunks: Vec<Chunk>,
    /// The chunks that have turns to take, that have events to appraise, and that have commands or cues for the game.
    /// A tick looks at no other, so that its cost follows what happens.
    busy: Vec<usize>,
    addressed: Vec<usize>,
    with_news: Vec<usize>,
    queue: EventQueue,
    requests: Vec<SearchRequest>,
    /// Working memory for a change to the grid.
    spoiled: Vec<EntityId>,
    /// Those whose mood and stress have yet to show.
    unshown: VecDeque<EntityId>,
}

impl Population {
    /// Nobody yet, in `space`. `events` says what each [`Occurrence`](crate::Occurrence) stands for, and `seed` is the
    /// source of all chance. A tick is 50 ms, and each character takes its turn in one tick of four.
    pub fn new(space: impl Space, events: impl Into<Arc<EventBuilder>>, seed: u64) -> Self {
        Self::in_space(Box::new(space), events.into(), seed)
    }

    fn in_space(space: Box<dyn Space>, events: Arc<EventBuilder>, seed: u64) -> Self {
        let clock = Clock {
            tick: Duration::from_millis(50),
            stagger: 4,
            ticks: 0,
            now: Duration::ZERO,
            calendar: None,
        };
        Self {
            roster: Roster::new(space, clock),
            agents: ById::default(),
            workers: Workers::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            cues: Vec::new(),
            searches: 0.125,
            log: Log::default(),
            halts: Vec::new(),
            events,
            event_count: 0,
            command_count: 0,
            minds: 0,
            despawned: Vec::new(),
            vacant: BTreeSet::new(),
            watches: Vec::new(),
            evidence: BTreeMap::new(),
            space_version: 0,
            recorder: None,
            schedule: Schedule::default(),
            due: Vec::new(),
            chunks: Vec::new(),
            busy: Vec::new(),
            addressed: Vec::new(),
            with_news: Vec::new(),
            queue: EventQueue::default(),
            requests: Vec::new(),
            spoiled: Vec::new(),
            unshown: VecDeque::new(),
        }
    }

    /// Sets the length of a tick, from 1 ms, and lets each character take its turn in one of every `stagger` ticks, up to
    /// 1,000. With a tick of a frame's length, that spreads the work evenly over the frames.
    pub fn set_tick(&mut self, tick: Duration, stagger: u32) -> Result<(), Error> {
        OutOfRange::check(tick.as_secs_f64(), 0.001..=1e6).map_err(Error::of("the tick"))?;
        OutOfRange::check(stagger, 1..=1000).map_err(Error::of("the stagger"))?;
        (self.roster.clock.tick, self.roster.clock.stagger) = (tick, stagger);
        Ok(())
    }

    /// Gives it days and hours. A condition such as `18:00-23:00` then needs nothing of the game, and traces give dates.
    pub fn set_calendar(&mut self, calendar: Calendar) {
        self.roster.clock.calendar = Some(calendar);
    }

    /// Its calendar, if it has one.
    pub fn calendar(&self) -> Option<Calendar> {
        self.roster.clock.calendar
    }

    /// Shares out each tick's work from now on. It pays from a few hundred characters.
    pub fn set_executor(&mut self, executor: impl Executor) {
        self.workers.executor = Some(Box::new(executor));
    }

    /// Replaces the table of events, as after an edit.
    pub fn set_events(&mut self, events: impl Into<Arc<EventBuilder>>) {
        self.events = events.into();
    }

    /// Its space, if that is an `S`.
    pub fn space<S: Space>(&self) -> Option<&S> {
        (self.roster.space() as &dyn Any).downcast_ref()
    }

    /// The same to change. Everyone plans their route again.
    pub fn space_mut<S: Space>(&mut self) -> Option<&mut S> {
        self.space_version += 1;
        self.roster
            .entities
            .ids()
            .for_each(|who| self.spoil_route(who));
        (&mut *self.roster.space as &mut dyn Any).downcast_mut()
    }

    /// Lets `change` alter these `cells` of its space's grid, as when a door shuts, if that space is an `S`.
    /// Only those plan again whose route is [spoiled](pathfind::Change::spoils).
    pub fn change_cells<S: Space, T>(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        change: impl FnOnce(&mut S) -> T,
    ) -> Option<T> {
        let result = change((&mut *self.roster.space as &mut dyn Any).downcast_mut()?);
        self.space_version += 1;
        let mut cells = cells.into_iter().peekable();
        if let Some(grid) = self.roster.grid().filter(|_| cells.peek().is_some()) {
            let change = Change::new(grid, cells);
            let is_spoiled = |agent: &Agent| agent.state.path.is_spoiled_by(&change);
            self.spoiled.extend(
                self.agents
                    .iter()
                    .filter(|(_, agent)| agent.as_ref().is_some_and(is_spoiled))
                    .map(|(who, _)| who),
            );
        }
        while let Some(who) = self.spoiled.pop() {
            self.spoil_route(who);
        }
        Some(result)
    }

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

    fn new_agent(&mut self, entity: &Entity, character: Option<Character>) -> Option<Agent> {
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
    fn install(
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

    /// Says how far one of the conditions of `who` holds, from now on. Until then it does not hold.
    pub fn set_condition(
        &mut self,
        who: ActorId,
        condition: &str,
        truth: impl Into<Truth>,
    ) -> Result<(), Error> {
        let slot = self.roster.require(who)?;
        let archetype = self
            .roster
            .kind(slot)
            .archetype
            .as_ref()
            .ok_or(Error::NoMind(who))?;
        let asked = archetype
            .leaves()
            .iter()
            .filter(|leaf| leaf.kind() != LeafKind::Action && !leaf.is_built_in());
        let (names, tag) = (asked.map(|leaf| leaf.name()), Tag::new(condition));
        if names.clone().all(|name| name.tag() != tag) {
            return Err(Error::unknown(
                "condition",
                condition,
                names.map(Name::as_str),
            ));
        }
        self.answer(slot, tag, truth.into());
        Ok(())
    }

    #[doc(hidden)]
    pub fn answer(&mut self, who: EntityId, condition: Tag, Truth(truth): Truth) {
        let conditions = &mut self.roster.entities[who].conditions;
        let old = conditions
            .extract_if(.., |(known, _)| *known == condition)
            .last();
        let position = conditions.partition_point(|&(known, _)| known < condition);
        if let Some(truth) = truth {
            conditions.insert(position, (condition, truth));
        }
        if old.map(|(_, old)| old) != truth {
            self.wake(who);
        }
    }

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
}
