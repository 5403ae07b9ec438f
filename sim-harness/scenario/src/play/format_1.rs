//! The grid world's state in a harness save of format 1, and what it is today.

use std::time::Duration;

use affect_character::{Character, SavedCharacter};
use affect_runtime::{
    ById, EntityId, KindId, LARGEST_COUNT, Misfit, Presence, SavedAgent, SavedPathFollower,
    SavedStressState, ZoneId, ensure, relative_leaf,
};
use pathfind::{Cell, Sightings};
use rand::rngs::Xoshiro256PlusPlus;
use serde::Deserialize;
use smallvec::SmallVec;

use super::saved::{SavedSimulation, SavedTask};
use super::simulation::Simulation;
use crate::definition::ids::{ActionId, StatId};
use crate::expectation::Verdict;
use crate::load::Scenario;

#[derive(Debug, Deserialize)]
pub struct SavedWorld {
    ticks: u64,
    pieces: Vec<Piece>,
    /// One for each team, and for each who watches alone.
    sightings: Vec<Sightings>,
    agents: Vec<Option<Agent>>,
    fate: Fate,
    verdicts: Vec<Verdict>,
    ending: Option<usize>,
}

#[derive(Debug, Deserialize)]
struct Piece {
    kind: KindId,
    cell: Cell,
    is_present: bool,
    mood: usize,
    stats: ById<StatId, f64>,
    doing: Vec<ActionId>,
    did: ById<ActionId, u32>,
    attacker: Option<EntityId>,
    team: Option<usize>,
}

#[derive(Debug, Deserialize)]
struct Agent {
    character: SavedCharacter,
    work: Work,
    rng: Xoshiro256PlusPlus,
}

#[derive(Debug, Deserialize)]
struct Work {
    /// Their leaves are counted among all of the archetype's.
    tasks: Vec<SavedTask>,
    legs: SavedPathFollower,
    bearing: SavedStressState,
    answers: SmallVec<[[affect_core::wide::Wide; 2]; 1]>,
}

#[derive(Debug, Deserialize)]
struct Fate {
    rng: Xoshiro256PlusPlus,
    events: u64,
    emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
    gates: Vec<(ZoneId, bool)>,
}

impl SavedWorld {
    /// `scenario` is the one that the save holds. What format 1 lacks is as at the start.
    pub fn migrate(self, scenario: &Scenario) -> Result<SavedSimulation, Misfit> {
        let (scene, SavedSimulation(mut new)) =
            (&*scenario.scene, Simulation::new(scenario, 0).save());
        ensure(
            [self.pieces.len(), self.agents.len()] == [new.parts.len(); 2],
            "a list",
        )?;
        let nanos = u64::try_from(
            scene.tick.as_nanos() * u128::from(self.ticks.min(LARGEST_COUNT).saturating_sub(1)),
        );
        (new.population.ticks, new.population.now) = (
            self.ticks,
            Duration::from_nanos(nanos.map_err(|_| Misfit("the clock"))?),
        );
        (new.population.rng, new.population.events) = (self.fate.rng, self.fate.events);
        (new.emptied, new.gates, new.verdicts, new.ending) = (
            self.fate.emptied,
            self.fate.gates,
            self.verdicts,
            self.ending,
        );
        let slots = new.population.members.iter_mut().zip(&mut new.parts);
        for ((member, part), (piece, agent)) in slots.zip(self.pieces.into_iter().zip(self.agents))
        {
            let (kind, sightings) = (
                &scene.kinds[member.kind],
                piece.team.map(|team| self.sightings.get(team)),
            );
            let fits = piece.kind == member.kind
                && agent.is_some() == member.agent.is_some()
                && !matches!(sightings, Some(None));
            ensure(fits && scene.grid.contains(piece.cell), "a character")?;
            member.place = piece.cell.place(scene.grid.area());
            member.presence = if piece.is_present {
                Presence::Present
            } else {
                Presence::Absent
            };
            member.mood = kind.moods().get(piece.mood).map(|mood| mood.name().tag());
            (part.stats, part.doing, part.attacker) =
                (Some(piece.stats), piece.doing, piece.attacker);
            part.did = piece
                .did
                .iter()
                .map(|(action, &count)| (action, count))
                .filter(|&(_, count)| count > 0)
                .collect();
            match (kind.team, sightings.flatten().cloned()) {
                (Some(team), Some(sightings)) => new.teams[team].1 = sightings,
                (_, sightings) => part.sightings = sightings.map(Box::new),
            }
            if let Some((
                Agent {
                    character,
                    work,
                    rng,
                },
                archetype,
            )) = agent.zip(kind.archetype.as_ref())
            {
                let (thinker, _) = Character::restore(archetype, character.clone());
                (part.tasks, part.answers) = (work.tasks, work.answers);
                part.tasks
                    .iter_mut()
                    .for_each(|task| task.leaf = relative_leaf(task.leaf, &thinker));
                let (path, stress) = (work.legs, work.bearing);
                member.agent = Some(SavedAgent {
                    character,
                    rng,
                    path,
                    way: None,
                    turns: None,
                    stress,
                    perception: Default::default(),
                    commands: Vec::new(),
                });
            }
        }
        Ok(SavedSimulation(new))
    }
}
