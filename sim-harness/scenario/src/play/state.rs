//! All that changes as a scene is played.

use std::sync::Arc;

use affect_core::{ActorId, Name, Place};
use affect_runtime::{ById, CHUNK, EntityId, Error, KindId, Population, ZoneId};
use affect_trace::Log;
use pathfind::{Cell, Grid, Ground, Sightings};

use super::activity::{Activity, Participants, PendingOutcome};
use super::agenda::Agenda;
use super::attributes::Attributes;
use super::checker::ConditionChecker;
use super::hosted::Hosted;
use super::level::Level;
use super::publishing::{Counts, Earned};
use super::view::View;
use crate::definition::ids::{StatId, TeamId};
use crate::definition::scene::Scene;
use crate::expectation::Verdict;

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) population: Population,
    /// The map, with its gates as they are. The population's level has it too.
    pub(crate) grid: Arc<Grid>,
    pub(crate) attributes: ById<EntityId, Attributes>,
    pub(crate) activities: ById<EntityId, Activity>,
    pub(crate) teams: ById<TeamId, Sightings>,
    /// Stats that have run out and whose outcome is still to come, each with its owner and the cause.
    pub(crate) emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
    /// Zones in the order in which they were last blocked or opened, and whether they are solid.
    pub(crate) gates: Vec<(ZoneId, bool)>,
    /// One for each expectation.
    pub(crate) verdicts: Vec<Verdict>,
    /// Which of the scenario's endings stopped it.
    pub(crate) ending: Option<usize>,
    /// How many ticks make the whole run. Expectations fall due then at the latest.
    pub(crate) length: u64,
    /// How many it has spawned itself, and those of them whom it has removed and has yet to despawn.
    pub(crate) spawned: u64,
    pub(crate) removed: Vec<ActorId>,
    pub(crate) counts: Counts,
    pub(crate) hosted: Hosted,
    pub(crate) agenda: Agenda,
    /// One for each of the population's, and at least one.
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) earned: Earned,
    changed_cells: Vec<(Cell, Ground)>,
}

/// What the work on a chunk of slots leaves behind, to be taken up in order afterwards.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub(crate) deeds: Vec<PendingOutcome>,
    pub(crate) parties: Vec<Participants>,
    pub(crate) emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
    /// Those who are at other actions than others think.
    pub(crate) busied: Vec<EntityId>,
    pub(crate) sighted: Vec<EntityId>,
    /// Published measures that have changed, by their positions.
    pub(crate) published: Vec<(EntityId, usize, f64)>,
}

/// A scene's parts, as its rules work on them.
pub(crate) struct Play<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) state: &'a mut State,
    pub(crate) log: &'a mut Log,
}

impl State {
    /// With nobody in it.
    pub(crate) fn new(scene: &Scene, seed: u64) -> Self {
        let level = Level {
            grid: scene.grid.clone(),
            own: None,
        };
        let mut state = Self {
            population: Population::new(level, scene.events.clone(), seed),
            grid: scene.grid.clone(),
            attributes: ById::default(),
            activities: ById::default(),
            teams: ById::default(),
            emptied: Vec::new(),
            gates: Vec::new(),
            verdicts: Vec::new(),
            ending: None,
            length: scene.ticks,
            spawned: 0,
            removed: Vec::new(),
            counts: Counts::default(),
            hosted: Hosted::default(),
            agenda: Agenda::default(),
            chunks: vec![Chunk::default()],
            earned: Earned::new(),
            changed_cells: Vec::new(),
        };
        state.clear(scene);
        state
    }

    /// Leaves nobody, and the definitions of `scene`.
    pub(crate) fn clear(&mut self, scene: &Scene) {
        let kinds = scene
            .kinds
            .iter()
            .map(|(_, kind)| (Name::clone(&kind.name), kind.for_population()));
        self.population.clear(kinds.collect(), scene.events.clone());
        let clock = &mut self.population.roster.clock;
        (clock.tick, clock.stagger, self.population.searches) =
            (scene.tick, scene.stagger, scene.searches);
        self.population.roster.clock.calendar = scene.scope.calendar;
        if !self.hosted.has_focus {
            self.population.set_focus(scene.focus.clone());
        }
        if !self.hosted.has_budget {
            // It has been checked.
            let _ = self.population.set_budget(scene.budget);
        }
        self.counts = Counts::new(scene);
        self.grid = scene.grid.clone();
        self.population
            .change_cells([], |level: &mut Level| level.grid = scene.grid.clone());
        (self.attributes, self.activities, self.emptied, self.gates) = Default::default();
        self.teams = scene
            .scope
            .teams
            .as_slice()
            .iter()
            .map(|_| Sightings::new())
            .collect();
        (self.verdicts, self.ending) = (vec![Verdict::Open; scene.expectations.len()], None);
        self.agenda = Agenda::new(scene, self.population.next_tick());
    }

    /// It draws its stats, but has no ties yet.
    pub(crate) fn spawn(
        &mut self,
        scene: &Scene,
        id: ActorId,
        kind: KindId,
        place: Place,
    ) -> EntityId {
        let (who, kind, mut attributes) = (
            self.population.enter(id, kind, place, None),
            &scene.kinds[kind],
            Attributes::default(),
        );
        for &(stat, range) in &kind.drawn {
            attributes.set_stat(
                stat,
                range.draw(&mut self.population.rng),
                kind,
                scene,
                None,
            );
        }
        self.fill(who, attributes, Activity::default());
        who
    }

    pub(crate) fn despawn(&mut self, id: ActorId) -> Result<(), Error> {
        self.fill(
            self.population.roster.require(id)?,
            Attributes::default(),
            Activity::default(),
        );
        self.population.despawn(id)
    }

    /// Gives a slot of the population what the scenario adds to it.
    pub(crate) fn fill(&mut self, who: EntityId, attributes: Attributes, activity: Activity) {
        self.attributes.put(who, attributes);
        self.activities.put(who, activity);
        self.chunks
            .resize_with(self.attributes.len().div_ceil(CHUNK), Chunk::default);
    }

    #[inline]
    pub(crate) fn view<'a>(&'a self, scene: &'a Scene) -> View<'a> {
        View {
            scene,
            roster: &self.population.roster,
            grid: &self.grid,
            attributes: &self.attributes,
            teams: &self.teams,
            counts: &self.counts,
        }
    }

    pub(crate) fn checker<'a>(&'a self, scene: &'a Scene) -> ConditionChecker<'a> {
        self.counts.forget();
        ConditionChecker {
            view: self.view(scene),
            population: &self.population,
        }
    }

    /// Blocks or opens a zone, which ends the routes that this spoils. A cell that is then as the map has it gets its own ground back.
    pub(crate) fn set_gate(&mut self, scene: &Scene, zone: ZoneId, is_solid: bool) {
        let other = if is_solid {
            Ground::SOLID
        } else {
            Ground::OPEN
        };
        let ground = |cell| {
            Some(scene.grid.ground(cell))
                .filter(|own| own.is_solid() == is_solid)
                .unwrap_or(other)
        };
        let cells = scene.zones[zone]
            .area
            .cells()
            .map(|cell| (cell, ground(cell)));
        self.changed_cells.clear();
        self.changed_cells
            .extend(cells.filter(|&(cell, ground)| self.grid.ground(cell) != ground));
        // The level lets go of the grid, so that it is changed in place.
        self.population
            .change_cells([], |level: &mut Level| level.grid = scene.grid.clone());
        // A zone lies on the grid, so this cannot fail.
        let _ = Arc::make_mut(&mut self.grid).set_all(&self.changed_cells);
        let cells = self.changed_cells.iter().map(|&(cell, _)| cell);
        self.population
            .change_cells(cells, |level: &mut Level| level.grid = self.grid.clone());
        self.gates.retain(|&(known, _)| known != zone);
        self.gates.push((zone, is_solid));
    }
}
