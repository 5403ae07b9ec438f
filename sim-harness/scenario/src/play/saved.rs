//! A simulation's state as it is saved, the checks that let one be believed, and fitting it to an edited scenario.

use std::sync::Arc;
use std::time::Duration;

use affect_character::Character;
use affect_core::{ActorId, Format, Name, Place, Tag};
use affect_runtime::{
    Aim, ById, CHUNK, Class, EntityId, Error, Id, Loss, Misfit, Names, OneByOne, PopulationState,
    SavedMember, Stored, ZoneId, absolute_leaf, ensure, relative_leaf,
};
use behavior_tree::{Status, Value};
use pathfind::{Cell, Sightings};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

use super::activity::{Activity, Order, Task};
use super::agenda::Agenda;
use super::attributes::Attributes;
use super::simulation::Simulation;
use crate::definition::ids::{ActionId, StatId, TeamId};
use crate::definition::kind::Stat;
use crate::definition::scope;
use crate::expectation::Verdict;
use crate::load::Scenario;

/// A [`Simulation`]'s state without its scenario, for any serde format, binary ones included.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedSimulation(pub(super) SavedState);

/// All that can change in a run. Two simulations of one scenario with equal states go on alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedState<Members = Vec<SavedMember>, Parts = Vec<SavedPart>> {
    format: Format<1>,
    pub(super) population: PopulationState<Members>,
    /// One for each of its members.
    pub(super) parts: Parts,
    /// What the ids in here stood for.
    stats: ById<StatId, Name>,
    actions: ById<ActionId, Name>,
    zones: ById<ZoneId, Name>,
    pub(super) teams: ById<TeamId, (Name, Sightings)>,
    pub(super) emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
    pub(super) gates: Vec<(ZoneId, bool)>,
    pub(super) verdicts: Vec<Verdict>,
    pub(super) ending: Option<usize>,
    /// That of the ending, if it has one.
    ending_name: Option<Name>,
    /// Those who stand where the map is solid. Anyone else who does so on loading has been walled in by an edit.
    in_walls: Vec<EntityId>,
    spawned: u64,
    removed: Vec<ActorId>,
}

/// What the scenario adds to a member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedPart {
    pub(super) stats: Option<ById<StatId, f64>>,
    pub(super) doing: Vec<ActionId>,
    pub(super) did: Vec<(ActionId, u32)>,
    pub(super) attacker: Option<EntityId>,
    ties: Vec<(Tag, Value)>,
    published: Vec<f64>,
    /// Their leaves are [relative](relative_leaf).
    pub(super) tasks: Vec<SavedTask>,
    is_controlled: bool,
    order: Option<SavedOrder>,
    is_stuck: bool,
    pub(super) answers: SmallVec<[[affect_core::wide::Wide; 2]; 1]>,
    pub(super) sightings: Option<Box<Sightings>>,
}

affect_runtime::stored! {
    pub(super) struct SavedTask for Task {
        leaf: Option<usize>,
        order => SavedOrder,
        goal: Option<Aim>,
        ready: Duration,
        arrived: Option<Place>,
        working_since: Option<Duration>,
        result: Option<Status>,
    }

    pub(super) struct SavedOrder for Order {
        action: ActionId,
        aim: Option<Aim>,
        range: Option<f32>,
        duration: Option<Duration>,
        text: Option<Arc<str>>,
    }
}

impl Simulation {
    /// All that can change. What the game has taken over is not in it, nor cues that no step has given yet.
    pub fn save(&self) -> SavedSimulation {
        let slots = self.roster.entities.ids();
        let members = slots.clone().map(|who| self.save_member(who)).collect();
        SavedSimulation(self.save_with(members, slots.map(|who| self.save_part(who)).collect()))
    }

    /// What serializes as [`save`](Self::save) does, without a copy of everyone.
    #[doc(hidden)]
    pub fn save_lazily(&self) -> impl Serialize {
        let slots = self.roster.entities.ids();
        let members = OneByOne(slots.clone().map(|who| self.save_member(who)));
        self.save_with(members, OneByOne(slots.map(|who| self.save_part(who))))
    }

    /// A hash of all that a save holds: the one that `sim-harness run` prints. It may differ between releases.
    pub fn digest(&self) -> u128 {
        // No part of a save can fail to serialize.
        fn hash(state: &impl Serialize) -> u128 {
            xxh3_128(&postcard::to_stdvec(state).unwrap_or_default())
        }
        let slots = self.roster.entities.len();
        let mut hashes = vec![0; slots.div_ceil(CHUNK)];
        self.workers
            .for_each(hashes.iter_mut().enumerate(), |(position, digest), _| {
                let slots = (position * CHUNK..slots.min((position + 1) * CHUNK)).map(EntityId::at);
                *digest = hash(&OneByOne(
                    slots.map(|who| (self.save_member(who), self.save_part(who))),
                ));
            });
        hash(&self.save_with(hashes, ()))
    }

    /// Goes on from `saved` exactly as if it had never been saved, and drops the present state without a halt.
    /// If the scenario has been edited since, it is as after a [`reload`](Self::reload).
    ///
    /// What the game has taken over stays so, as do its space, its executor and the watched levels. A trace ends here.
    pub fn restore(&mut self, SavedSimulation(saved): SavedSimulation) -> Result<Vec<Loss>, Error> {
        saved.check()?;
        self.state.population.abandon();
        Ok(self.load(saved))
    }

    /// Goes on under an edited `scenario`, and returns what had no place in it.
    ///
    /// Feelings, memories, stats and actions carry over by name, and a brain restarts only if more than its numbers
    /// changed. The same characters stay where they are: a new `count` or `start` spawns and moves nobody.
    pub fn reload(&mut self, scenario: &Scenario) -> Vec<Loss> {
        self.record();
        self.state.population.catch_up();
        let SavedSimulation(saved) = self.save();
        (self.scene, self.state.length) = (scenario.scene.clone(), scenario.scene.ticks);
        self.reloads += 1;
        self.load(saved)
    }

    fn in_walls(&self) -> Vec<EntityId> {
        let (roster, grid) = (&self.roster, &self.state.grid);
        let is_in_wall = |place: Place| {
            place.area() == grid.area()
                && grid.contains(Cell::at(place))
                && !grid.is_open(Cell::at(place))
        };
        roster
            .members(Class::Anyone)
            .filter(|&who| is_in_wall(roster.entities[who].place))
            .collect()
    }

    fn save_with<Members, Parts>(
        &self,
        members: Members,
        parts: Parts,
    ) -> SavedState<Members, Parts> {
        let (scope, state) = (&self.scene.scope, &self.state);
        SavedState {
            format: Format,
            population: state.population.save_with(members),
            parts,
            stats: scope.stats.as_slice().iter().cloned().collect(),
            actions: scope.actions.as_slice().iter().cloned().collect(),
            zones: scope.zones.as_slice().iter().cloned().collect(),
            teams: state
                .teams
                .iter()
                .map(|(team, sightings)| (scope.teams[team].clone(), sightings.clone()))
                .collect(),
            emptied: state.emptied.clone(),
            gates: state.gates.clone(),
            verdicts: state.verdicts.clone(),
            ending: state.ending,
            ending_name: state
                .ending
                .and_then(|ending| self.scene.endings[ending].name.clone()),
            in_walls: self.in_walls(),
            spawned: state.spawned,
            removed: state.removed.clone(),
        }
    }

    fn save_part(&self, who: EntityId) -> SavedPart {
        let (attributes, activity) = (&self.state.attributes[who], &self.state.activities[who]);
        let task = |task: &Task| SavedTask {
            leaf: self.agents[who]
                .as_ref()
                .and_then(|agent| relative_leaf(task.leaf, &agent.character)),
            ..Stored::save(task)
        };
        SavedPart {
            stats: attributes.stats.clone(),
            doing: attributes.doing.to_vec(),
            did: attributes.did.to_vec(),
            attacker: attributes.attacker,
            ties: attributes.ties.clone(),
            published: attributes.published.clone(),
            tasks: activity.tasks.iter().map(task).collect(),
            is_controlled: activity.is_controlled,
            order: activity.order.as_deref().map(Stored::save),
            is_stuck: activity.is_stuck,
            answers: activity.answers.clone(),
            sightings: activity.sightings.clone(),
        }
    }

    /// Takes the place of the present state. `saved` has been checked.
    fn load(&mut self, saved: SavedState) -> Vec<Loss> {
        let (scene, state) = (&*self.scene, &mut self.state);
        let renamed = Renamed {
            stats: renaming(&saved.stats, &scene.scope.stats),
            actions: renaming(&saved.actions, &scene.scope.actions),
            zones: renaming(&saved.zones, &scene.scope.zones),
        };
        // Before anyone is there, since a gate ends every route.
        state.clear(scene);
        let mut losses = Vec::new();
        for (zone, is_solid) in saved.gates {
            match renamed.zones[zone] {
                Some(zone) => state.set_gate(scene, zone, is_solid),
                None => losses.push(Loss::Gate(saved.zones[zone].clone())),
            }
        }
        losses.extend(state.population.load(saved.population));
        let gone = saved
            .stats
            .iter()
            .filter(|&(stat, _)| renamed.stats[stat].is_none());
        losses.extend(gone.map(|(_, name)| Loss::Stat(name.clone())));
        for (who, part) in (0..).map(EntityId::at).zip(saved.parts) {
            let (entity, agent) = (
                &state.population.roster.entities[who],
                state.population.agents[who].as_ref(),
            );
            let mut attributes = Attributes::default();
            if entity.exists() {
                attributes =
                    renamed.attributes(&part, &scene.kinds[entity.kind].stats, &scene.stats);
            }
            let activity = agent
                .map(|agent| renamed.activity(part, &agent.character))
                .unwrap_or_default();
            state.population.halt_commands(who, |issued| {
                activity.tasks.iter().all(|task| task.leaf != issued.leaf)
            });
            state.fill(who, attributes, activity);
        }
        for (name, sightings) in saved.teams.as_slice() {
            if let Some(team) = scene.scope.teams.find(name) {
                state.teams[team] = sightings.clone();
            }
        }
        state.emptied.extend(
            saved
                .emptied
                .into_iter()
                .filter_map(|(stat, owner, cause)| Some((renamed.stats[stat]?, owner, cause))),
        );
        if saved.verdicts.len() == state.verdicts.len() {
            state.verdicts = saved.verdicts;
        }
        state.ending = match &saved.ending_name {
            None => saved.ending.filter(|&ending| ending < scene.endings.len()),
            name => {
                let is_it = |&ending: &usize| {
                    scene
                        .endings
                        .get(ending)
                        .is_some_and(|ending| ending.name == *name)
                };
                saved
                    .ending
                    .into_iter()
                    .chain(0..scene.endings.len())
                    .find(is_it)
            }
        };
        losses.extend(
            saved
                .ending_name
                .filter(|_| state.ending.is_none())
                .map(Loss::Ending),
        );
        (state.spawned, state.removed) = (saved.spawned, saved.removed);
        state.length = state.length.max(state.population.ticks());
        state.agenda = Agenda::new(scene, state.population.next_tick());
        let mut caught = self.in_walls();
        caught.retain(|who| saved.in_walls.binary_search(who).is_err());
        self.play(|play| caught.into_iter().for_each(|who| play.step_aside(who)));
        losses
    }
}

/// What each id of a save is in the present scenario, if anything.
struct Renamed {
    stats: ById<StatId, Option<StatId>>,
    actions: ById<ActionId, Option<ActionId>>,
    zones: ById<ZoneId, Option<ZoneId>>,
}

fn renaming<I: Id>(old: &ById<I, Name>, new: &Names<I>) -> ById<I, Option<I>> {
    old.as_slice().iter().map(|name| new.find(name)).collect()
}

impl Renamed {
    /// `start` has the values for stats that are new.
    fn attributes(
        &self,
        part: &SavedPart,
        start: &ById<StatId, f64>,
        stats: &ById<StatId, Stat>,
    ) -> Attributes {
        let values = part.stats.as_ref().map(|old| {
            let mut values = start.clone();
            for (id, value) in old
                .iter()
                .filter_map(|(id, value)| Some((self.stats[id]?, value)))
            {
                values[id] = value.clamp(stats[id].min, stats[id].max);
            }
            values
        });
        let mut did: SmallVec<_> = part
            .did
            .iter()
            .filter_map(|&(action, count)| Some((self.actions[action]?, count)))
            .collect();
        did.sort_unstable();
        Attributes {
            stats: values,
            doing: part
                .doing
                .iter()
                .filter_map(|&action| self.actions[action])
                .collect(),
            did,
            attacker: part.attacker,
            ties: part.ties.clone(),
            published: part.published.clone(),
        }
    }

    fn activity(&self, part: SavedPart, character: &Character) -> Activity {
        let task = |saved: SavedTask| {
            let mut task = Task {
                goal: self.aim(saved.goal)?,
                order: self.order(saved.order.clone())?,
                ..saved.restore()
            };
            absolute_leaf(&mut task.leaf, character).then_some(task)
        };
        Activity {
            tasks: part.tasks.into_iter().filter_map(task).collect(),
            is_controlled: part.is_controlled,
            order: part.order.and_then(|order| self.order(order)).map(Box::new),
            is_stuck: part.is_stuck,
            answers: part.answers,
            sightings: part.sightings,
        }
    }

    fn order(&self, saved: SavedOrder) -> Option<Order> {
        Some(Order {
            action: self.actions[saved.action]?,
            aim: self.aim(saved.aim)?,
            ..saved.restore()
        })
    }

    /// `None` if it is at a zone that is gone.
    fn aim(&self, aim: Option<Aim>) -> Option<Option<Aim>> {
        match aim {
            Some(Aim::Zone(zone)) => self.zones[zone].map(|zone| Some(Aim::Zone(zone))),
            other => Some(other),
        }
    }
}

impl SavedState {
    pub(super) fn check(&self) -> Result<(), Misfit> {
        self.population.check()?;
        ensure(
            self.parts.len() == self.population.members.len() && self.spawned < 1 << 50,
            "a list",
        )?;
        let is_known = |&(stat, owner, cause): &(_, _, Option<_>)| {
            self.stats.has(stat) && cause.into_iter().chain([owner]).all(|who| self.has(who))
        };
        ensure(
            self.emptied.iter().all(is_known)
                && self.gates.iter().all(|&(zone, _)| self.zones.has(zone)),
            "the world",
        )?;
        ensure(
            self.parts.iter().all(|part| self.holds(part)),
            "a character",
        )
    }

    fn has(&self, who: EntityId) -> bool {
        who.position() < self.parts.len()
    }

    fn holds(&self, part: &SavedPart) -> bool {
        let is_time =
            |time: Option<Duration>| time.is_none_or(|time| u64::try_from(time.as_nanos()).is_ok());
        let is_aim = |aim: Option<Aim>| match aim {
            Some(Aim::Entity(who)) => self.has(who),
            Some(Aim::Zone(zone)) => self.zones.has(zone),
            Some(Aim::Place(_)) | None => true,
        };
        let is_order = |order: &SavedOrder| {
            self.actions.has(order.action)
                && is_aim(order.aim)
                && is_time(order.duration)
                && order
                    .range
                    .is_none_or(|range| scope::distance(range).is_ok())
        };
        let are_stats = |stats: &ById<_, f64>| {
            stats.len() == self.stats.len()
                && stats.as_slice().iter().all(|value| value.is_finite())
        };
        part.stats.as_ref().is_none_or(are_stats)
            && part
                .doing
                .iter()
                .chain(part.did.iter().map(|(action, _)| action))
                .all(|&action| self.actions.has(action))
            && part.attacker.is_none_or(|attacker| self.has(attacker))
            && part.order.iter().all(is_order)
            && part.tasks.iter().all(|task| {
                is_order(&task.order) && is_aim(task.goal) && is_time(task.working_since)
            })
    }
}
