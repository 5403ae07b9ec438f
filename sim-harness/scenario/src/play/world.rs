//! A scene being played: all its state.

use std::time::Duration;

use affect_character::Character;
use affect_core::{GameTime, Name};
use affect_runtime::{ById, EntityId, Id, PathFollower, PerThread, SearchRequest, Workload};
use affect_trace::Log;
use pathfind::Sightings;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::agent::{Activity, Agent};
use super::chunks::{Chunks, ThreadScratch};
use super::event_queue::EventQueue;
use super::resolve::OutcomeResolver;
use super::state::{Entity, SharedState, WorldState};
use crate::definition::ids::TeamId;
use crate::definition::scene::Scene;
use crate::expectation::Verdict;

#[derive(Debug)]
pub struct GridWorld<'s> {
    pub state: WorldState<'s>,
    pub(crate) agents: ById<EntityId, Option<Agent>>,
    /// The character that takes orders instead of thinking.
    pub(crate) player: Option<EntityId>,
    pub(crate) teams: ById<TeamId, Vec<EntityId>>,
    pub(crate) shared: SharedState,
    /// How many ticks have been played.
    pub ticks: u64,
    /// How many ticks make the whole run. Expectations fall due then at the latest.
    pub length: u64,
    /// One for each expectation.
    pub verdicts: Vec<Verdict>,
    /// Which of the scenario's endings stopped it.
    pub ending: Option<usize>,
    pub(crate) scratch: Scratch,
}

/// Nothing in it that bears on the run outlives a tick.
#[derive(Debug)]
pub(crate) struct Scratch {
    pub(crate) chunks: Chunks,
    pub(crate) threads: PerThread<ThreadScratch>,
    pub(crate) requests: Vec<SearchRequest>,
    queue: EventQueue,
}

impl<'s> GridWorld<'s> {
    pub fn new(scene: &'s Scene, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut entities, mut agents) = (Vec::new(), Vec::new());
        let mut teams: Vec<(Option<&Name>, Vec<EntityId>)> = Vec::new();
        for (kind_id, kind) in scene.kinds.iter() {
            let mut shared = (kind.team.as_ref())
                .and_then(|team| teams.iter().position(|&(name, _)| name == Some(team)));
            for (number, id) in kind.entities().enumerate() {
                let cell = kind
                    .start
                    .pick_in(number / kind.in_a_block, &mut rng, |cell| {
                        scene.grid.is_open(cell)
                    })
                    .unwrap_or_default();
                let agent = kind.archetype.as_ref().map(|archetype| {
                    let activity = Activity {
                        path: PathFollower::at(cell),
                        ..Activity::default()
                    };
                    Agent {
                        character: Character::new(archetype, kind.actor(id)),
                        activity,
                        rng: Xoshiro256PlusPlus::from_rng(&mut rng),
                    }
                });
                let team = (kind.watches.is_some() || kind.team.is_some()).then(|| {
                    let position = shared.unwrap_or_else(|| {
                        teams.push((kind.team.as_ref(), Vec::new()));
                        teams.len() - 1
                    });
                    shared = kind.team.as_ref().map(|_| position);
                    teams[position].1.push(id);
                    TeamId::at(position)
                });
                entities.push(Entity {
                    kind: kind_id,
                    actor: kind.actor(id),
                    cell,
                    is_present: true,
                    mood: agent.as_ref().map_or(0, |agent| {
                        agent.character.felt(GameTime::START.into()).mood().index()
                    }),
                    stats: kind.stats.clone(),
                    doing: Default::default(),
                    did: scene.actions.ids().map(|_| 0).collect(),
                    attacker: None,
                    team,
                });
                agents.push(agent);
            }
        }
        let scratch = Scratch {
            chunks: Chunks::new(entities.len()),
            threads: PerThread::default(),
            requests: Vec::new(),
            queue: EventQueue::default(),
        };
        Self {
            state: WorldState::new(
                scene,
                entities.into_iter().collect(),
                teams.iter().map(|_| Sightings::new()).collect(),
            ),
            agents: agents.into_iter().collect(),
            teams: teams.into_iter().map(|(_, members)| members).collect(),
            shared: SharedState {
                rng,
                events: 0,
                emptied: Vec::new(),
                gates: Vec::new(),
            },
            player: None,
            ticks: 0,
            length: scene.ticks,
            verdicts: vec![Verdict::Open; scene.expectations.len()],
            ending: None,
            scratch,
        }
    }

    /// When the tick after so many begins.
    pub(crate) fn time_of(&self, ticks: u64) -> Duration {
        let nanos = self.state.scene.tick.as_nanos() * u128::from(ticks);
        GameTime::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX)).into()
    }

    /// Whether a run of so many `ticks`, or else of the scenario's own, has more to play.
    pub fn goes_on(&self, ticks: Option<u64>) -> bool {
        self.ticks < ticks.unwrap_or(self.state.scene.ticks) && self.ending.is_none()
    }

    /// What the ending that stopped it is called; by default its number, from 1.
    pub fn ending_name(&self) -> Option<String> {
        self.state.scene.ending_names().nth(self.ending?)
    }

    /// A thing has none.
    pub fn character(&self, entity: EntityId) -> Option<&Character> {
        self.agents[entity].as_ref().map(|agent| &agent.character)
    }

    /// The work done since this world was made. Whoever still waits for a route counts as unanswered.
    pub fn workload(&self) -> Workload {
        let mut all = Workload::default();
        self.scratch
            .chunks
            .0
            .iter()
            .for_each(|chunk| all.add(&chunk.workload));
        let waiting = self
            .agents
            .iter()
            .filter_map(|(_, agent)| agent.as_ref()?.activity.path.waiting);
        waiting.for_each(|since| all.note_unanswered(self.ticks.saturating_sub(since)));
        all
    }

    /// Whether there are enough entities for threads to share.
    pub fn can_use_threads(&self) -> bool {
        self.scratch.chunks.0.len() > 1
    }

    pub(crate) fn resolver<'a>(&'a mut self, log: &'a mut Log) -> OutcomeResolver<'a, 's> {
        OutcomeResolver {
            state: &mut self.state,
            agents: &mut self.agents,
            shared: &mut self.shared,
            chunks: &mut self.scratch.chunks,
            queue: &mut self.scratch.queue,
            log,
        }
    }
}
