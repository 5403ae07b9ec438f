//! Playing and sweeping the grid world.

use std::path::Path;

use affect_core::ActorId;
use affect_load::Diagnostic;
use affect_report::length::Length;
use affect_runtime::{EntityId, Workload};
use affect_scenario::{GridScenario, GridWorld, ScenarioInfo, Verdict};
use affect_trace::prose::rounded;
use affect_trace::{Log, Record, World};

use super::epilogue::{epilogue, standing};
use crate::io::failure::Failure;
use crate::io::output::Output;
use crate::io::saves::{self, Recipe};
use crate::world::kind::{Run, RunOptions, Scenario};
use crate::world::narrator::Narrator;
use crate::world::summary;
use crate::world::tally::{Count, KindTally, Tally};

struct GridRun<'a> {
    world: GridWorld<'a>,
    ticks: Option<u64>,
    /// `None` when only the end is told.
    narrator: Option<Narrator>,
}

impl Scenario for GridScenario {
    fn info(&self) -> &ScenarioInfo {
        &self.info
    }

    fn start(&self, options: RunOptions) -> Result<Box<dyn Run + '_>, Diagnostic> {
        let (ticks, length) = (options.ticks, options.length);
        let mut world = GridWorld::new(&self.scene, options.seed);
        if let Some(saved) = options.saved {
            world = saved.restore(|state| world.restore(state))?;
        }
        world.extend_to(ticks.unwrap_or(0));
        let star = self
            .scene
            .spotlight
            .filter(|_| length != Some(Length::Whole));
        let narrator = length.map(|length| Narrator::new(length, star.map(Into::into), &world));
        Ok(Box::new(GridRun {
            world,
            ticks,
            narrator,
        }))
    }

    fn blank_tally(&self) -> Tally {
        let scene = &self.scene;
        let characters = scene
            .kinds
            .iter()
            .filter(|(_, kind)| kind.archetype.is_some());
        let kinds = characters.map(|(_, kind)| KindTally {
            name: kind.name.to_string(),
            members: kind.entities().len() as u64,
            moods: kind
                .moods()
                .iter()
                .map(|mood| Count::none(mood.name()))
                .collect(),
            behaviors: kind
                .repertoire()
                .into_iter()
                .map(|action| Count::none(&scene.scope.actions[action]))
                .collect(),
        });
        let endings = scene.ending_names().map(Count::none).collect();
        Tally::blank(scene.tick, kinds.collect(), &self.info.document, endings)
    }
}

impl Run for GridRun<'_> {
    fn world(&self) -> &dyn World {
        &self.world
    }

    fn progress(&self) -> [u64; 2] {
        [
            self.world.ticks,
            self.ticks.unwrap_or(self.world.state.scene.ticks),
        ]
    }

    fn goes_on(&self) -> bool {
        self.world.goes_on(self.ticks)
    }

    fn tick(&mut self, log: &mut Log) {
        self.world.tick(log);
    }

    fn spotlight(&self) -> Option<ActorId> {
        self.narrator.as_ref()?.star()
    }

    fn tell(&mut self, records: &[Record], output: &mut Output) -> Result<(), Failure> {
        self.narrator.as_mut().map_or(Ok(()), |narrator| {
            narrator.tell(records, &self.world, output)
        })
    }

    fn ending(&self) -> Option<(usize, String)> {
        self.world.ending.zip(self.world.ending_name())
    }

    fn verdicts(&self) -> &[Verdict] {
        &self.world.verdicts
    }

    fn close(&self, output: &mut Output) -> Result<(), Failure> {
        close(&self.world, self.narrator.as_ref(), output)
    }

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure> {
        saves::write(path, recipe, &self.world.save())
    }

    fn digest(&self) -> Result<u128, Failure> {
        digest(&self.world)
    }

    fn can_use_threads(&self) -> bool {
        self.world.can_use_threads()
    }

    fn workload(&self) -> Workload {
        self.world.workload()
    }
}

/// Tells how everyone stands, and in JSON each whom the `narrator` has followed.
pub(crate) fn close(
    world: &GridWorld<'_>,
    narrator: Option<&Narrator>,
    output: &mut Output,
) -> Result<(), Failure> {
    let seconds = rounded(world.ticks as f64 * world.state.scene.tick.as_secs_f64());
    let ending = world.ending_name().map(|name| format!(" ({name})"));
    output.say(format_args!(
        "After {seconds} s{}:",
        ending.unwrap_or_default()
    ))?;
    output.say_all(epilogue(world))?;
    let is_followed = |&who: &EntityId| {
        narrator.is_some_and(|narrator| narrator.star().is_none_or(|star| star == who.into()))
    };
    world
        .state
        .entities
        .ids()
        .filter(is_followed)
        .try_for_each(|who| output.emit(|| standing(who, world)))
}

pub(crate) fn digest(world: &GridWorld<'_>) -> Result<u128, Failure> {
    summary::digest(&world.save_in_short().map_err(Failure::new)?)
}
