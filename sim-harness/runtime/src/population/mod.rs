//! Many characters in one space: what it holds, and its settings.

mod delivery;
mod evidence;
mod gossip;
mod handover;
mod level;
mod member;
mod membership;
mod routes;
mod saved;
mod scheduling;
mod tick;
mod tracing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use affect_core::{ActorId, Calendar, Emotion, Intensity, OutOfRange};
use affect_trace::Log;
use appraisal::EventBuilder;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::evidence::Evidence;
pub use self::member::{Member, MemberMut};
pub use self::saved::{PopulationState, SavedMember, SavedPopulation};
use self::tracing::Recorder;
use crate::agent::Agent;
use crate::chunk::Chunk;
use crate::clock::Clock;
use crate::command::Command;
use crate::error::Error;
use crate::event_queue::EventQueue;
use crate::executor::{Executor, Workers};
use crate::ids::{ById, EntityId};
use crate::output::Cue;
use crate::roster::Roster;
use crate::schedule::Schedule;
use crate::search_budget::SearchRequest;
use crate::space::Space;

/// Characters, actors without a mind and things, in a [`Space`] and under the game's own ids.
///
/// The game says where they are and what happens. A [`step`](Self::step) lets those think whose turn it is, and gives
/// back what they want done. Every action of a brain becomes a [`Command`], and the game
/// [answers](Self::set_condition) its conditions. Beside the [hours](Self::set_calendar), two leaves need nothing of the game:
///
/// - The action `go_to`, of a kind with a [speed](crate::Kind::with_speed) in a space with a grid or a navigator. Its `target` is a place, an
///   actor, or the nearest in sight of a kind or `@group`, and `range` says how near to come.
/// - The condition `aware_of`, of a kind with [senses](crate::Kind::with_senses). It holds if awareness of its `target`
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
            is_in_tick: false,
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
}
