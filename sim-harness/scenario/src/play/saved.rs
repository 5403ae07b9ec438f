//! A world's state as it is saved, and the checks that let one be believed.

use std::sync::Arc;
use std::time::Duration;

use affect_character::{Character, SavedCharacter};
use affect_runtime::{
    Aim, ById, CHUNK, EntityId, KindId, Misfit, SavedPathFollower, Stored, ZoneId, ensure, threads,
};
use appraisal::{Actor, CopingMode, Response, Stimulus};
use behavior_tree::Status;
use pathfind::{Cell, Sightings};
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

use super::agent::{Activity, Agent, Order, StressState, Task};
use super::state::{Entity, SharedState, WorldState};
use super::world::GridWorld;
use crate::definition::ids::{ActionId, StatId, TeamId};
use crate::definition::scope;
use crate::expectation::Verdict;

/// All that can change in a run. Two worlds of one scene with equal states go on alike.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedWorld<
    Entities = Vec<SavedEntity>,
    Agents = Vec<Option<SavedAgent>>,
    Teams = ById<TeamId, Sightings>,
> {
    ticks: u64,
    #[serde(rename = "pieces")]
    entities: Entities,
    sightings: Teams,
    agents: Agents,
    #[serde(rename = "fate")]
    shared: SavedSharedState,
    verdicts: Vec<Verdict>,
    ending: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedAgent {
    character: SavedCharacter,
    #[serde(rename = "work")]
    activity: SavedActivity,
    rng: Xoshiro256PlusPlus,
}

affect_runtime::stored! {
    pub struct SavedEntity for Entity {
        kind: KindId,
        actor: Actor,
        cell: Cell,
        is_present: bool,
        mood: usize,
        stats: ById<StatId, f64>,
        doing: SmallVec<[ActionId; 2]>,
        did: ById<ActionId, u32>,
        attacker: Option<EntityId>,
        team: Option<TeamId>,
    }

    struct SavedSharedState for SharedState {
        rng: Xoshiro256PlusPlus,
        events: u64,
        emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
        gates: Vec<(ZoneId, bool)>,
    }

    struct SavedActivity for Activity {
        tasks => Vec<SavedTask>,
        #[serde(rename = "legs")]
        path => SavedPathFollower,
        order => Option<SavedOrder>,
        is_stuck: bool,
        #[serde(rename = "bearing")]
        stress => SavedStressState,
        answers: SmallVec<[[u64; 2]; 1]>,
    }

    struct SavedTask for Task {
        leaf: usize,
        order => SavedOrder,
        goal: Option<Aim>,
        ready: Duration,
        working_since: Option<Duration>,
        result: Option<Status>,
    }

    struct SavedOrder for Order {
        action: ActionId,
        aim: Option<Aim>,
        range: Option<f32>,
        duration: Option<Duration>,
        text: Option<Arc<str>>,
    }

    struct SavedStressState for StressState {
        mode: Option<CopingMode>,
        response: Response,
        stimulus: Option<Stimulus>,
    }
}

/// Saves a list one item at a time, so that a crowd is never held twice.
struct OneByOne<'a, Live, Saved>(&'a [Live], fn(&Live) -> Saved);

impl<Live, Saved: Serialize> Serialize for OneByOne<'_, Live, Saved> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(self.1))
    }
}

fn saving(agents: &[Option<Agent>]) -> impl Serialize {
    OneByOne(agents, |agent| {
        agent.as_ref().map(|agent| SavedAgent {
            character: agent.character.save(),
            activity: Stored::save(&agent.activity),
            rng: agent.rng.clone(),
        })
    })
}

/// Far from overflowing, and from what any run reaches.
const LARGEST_COUNT: u64 = 1 << 60;

impl GridWorld<'_> {
    pub fn save(&self) -> impl Serialize {
        self.save_with(saving(self.agents.as_slice()))
    }

    /// The state with a hash in place of each chunk's characters. Threads can share the making of its digest.
    pub fn save_in_short(&self) -> postcard::Result<impl Serialize> {
        let hash = |chunk| postcard::to_stdvec(&saving(chunk)).map(|bytes| xxh3_128(&bytes));
        let agents = self.agents.as_slice();
        let hashes: postcard::Result<Vec<u128>> = if threads() > 1 {
            agents.par_chunks(CHUNK).map(hash).collect()
        } else {
            agents.chunks(CHUNK).map(hash).collect()
        };
        Ok(self.save_with(hashes?))
    }

    fn save_with(&self, agents: impl Serialize) -> impl Serialize {
        SavedWorld {
            ticks: self.ticks,
            entities: OneByOne(self.state.entities.as_slice(), SavedEntity::save),
            sightings: &self.state.sightings,
            agents,
            shared: Stored::save(&self.shared),
            verdicts: self.verdicts.clone(),
            ending: self.ending,
        }
    }

    /// This world, which has not begun, as it was `saved`.
    pub fn restore(mut self, saved: SavedWorld) -> Result<Self, Misfit> {
        let (fresh, scene) = (&self.state, self.state.scene);
        let (entities, shared): (ById<_, Entity>, SharedState) =
            (saved.entities.restore(), saved.shared.restore());
        let sizes = [
            entities.len(),
            saved.agents.len(),
            saved.sightings.len(),
            saved.verdicts.len(),
        ];
        ensure(
            sizes
                == [
                    fresh.entities.len(),
                    fresh.entities.len(),
                    fresh.sightings.len(),
                    self.verdicts.len(),
                ],
            "a list",
        )?;
        ensure(saved.ticks.max(shared.events) < LARGEST_COUNT, "the clock")?;
        ensure(
            saved
                .ending
                .is_none_or(|ending| ending < scene.endings.len()),
            "the ending",
        )?;
        ensure(shared.fits(fresh), "the world")?;
        ensure(
            entities.iter().all(|(id, entity)| entity.fits(id, fresh)),
            "a character",
        )?;

        for ((who, agent), kept) in self.agents.iter_mut().zip(saved.agents) {
            ensure(agent.is_some() == kept.is_some(), "a character")?;
            if let Some((
                agent,
                SavedAgent {
                    character,
                    activity,
                    rng,
                },
            )) = agent.as_mut().zip(kept)
            {
                let (character, _) = Character::restore(agent.character.archetype(), character);
                let activity: Activity = activity.restore();
                ensure(
                    character.actor().id() == who.into() && activity.fits(fresh),
                    "a character",
                )?;
                *agent = Agent {
                    character,
                    activity,
                    rng,
                };
            }
        }
        self.state = WorldState::new(scene, entities, saved.sightings);
        shared
            .gates
            .iter()
            .for_each(|&(zone, is_solid)| self.state.set_gate(zone, is_solid));
        self.state.now = self.time_of(saved.ticks.saturating_sub(1));
        (self.ticks, self.length, self.ending) =
            (saved.ticks, self.length.max(saved.ticks), saved.ending);
        (self.shared, self.verdicts) = (shared, saved.verdicts);
        Ok(self)
    }
}

impl WorldState<'_> {
    fn has_aim(&self, aim: Aim) -> bool {
        match aim {
            Aim::Entity(entity) => self.entities.has(entity),
            Aim::Zone(zone) => self.scene.zones.has(zone),
            // A remembered place may lie off the map, but no further than a place can.
            Aim::Cell(cell) => cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= 1_000_000_000,
        }
    }
}

impl Entity {
    /// `fresh` is the state as it was at the start.
    fn fits(&self, id: EntityId, fresh: &WorldState<'_>) -> bool {
        let (first, scene) = (&fresh.entities[id], fresh.scene);
        (self.kind, &self.actor, self.team) == (first.kind, &first.actor, first.team)
            && (self.stats.len(), self.did.len()) == (first.stats.len(), first.did.len())
            && self.stats.iter().all(|(_, value)| value.is_finite())
            && fresh.grid.contains(self.cell)
            && self.mood < fresh.kind(id).moods().len().max(1)
            && self.doing.iter().all(|&action| scene.actions.has(action))
            && self
                .attacker
                .is_none_or(|attacker| fresh.entities.has(attacker))
    }
}

impl SharedState {
    fn fits(&self, state: &WorldState<'_>) -> bool {
        let is_known = |&(stat, owner, cause): &(_, _, Option<_>)| {
            state.scene.stats.has(stat)
                && cause
                    .into_iter()
                    .chain([owner])
                    .all(|entity| state.entities.has(entity))
        };
        self.emptied.iter().all(is_known)
            && self
                .gates
                .iter()
                .all(|&(zone, _)| state.scene.zones.has(zone))
    }
}

impl Activity {
    fn fits(&self, state: &WorldState<'_>) -> bool {
        let is_time =
            |time: Option<Duration>| time.is_none_or(|time| u64::try_from(time.as_nanos()).is_ok());
        let task_fits = |Task {
                             order,
                             goal,
                             working_since,
                             ..
                         }: &Task| {
            state.scene.actions.has(order.action)
                && [order.aim, *goal]
                    .into_iter()
                    .flatten()
                    .all(|aim| state.has_aim(aim))
                && order
                    .range
                    .is_none_or(|range| scope::distance(range).is_ok())
                && is_time(order.duration)
                && is_time(*working_since)
        };
        self.order.is_none()
            && self.tasks.iter().all(task_fits)
            && self.path.fits(&state.grid, |aim| state.has_aim(aim))
    }
}
