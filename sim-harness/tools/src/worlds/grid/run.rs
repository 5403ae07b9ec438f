//! Playing and sweeping the grid world.

use std::path::Path;

use affect_core::{ActorId, Name};
use affect_load::Diagnostic;
use affect_report::length::Length;
use affect_report::spotlight::Spotlight;
use affect_runtime::{CHUNK, Error, Misfit, Workload};
use affect_scenario::{
    SavedSimulation, SavedWorld, Scenario as GridScenario, ScenarioInfo, Simulation, Verdict,
};
use affect_trace::prose::rounded;
use affect_trace::{Log, Record, World};

use super::epilogue::{epilogue, standing};
use crate::io::failure::Failure;
use crate::io::output::Output;
use crate::io::saves::{self, Recipe, SavedState};
use crate::io::threads;
use crate::world::kind::{Run, RunOptions, Scenario};
use crate::world::narrator::Narrator;
use crate::world::tally::{Count, KindTally, Tally};

struct GridRun {
    world: Simulation,
    /// Nothing is taken over, and the story tells more than the cues.
    unheeded: affect_runtime::Output,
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
        let mut world = match options.saved {
            Some(saved) => resume(self, saved)?,
            None => Simulation::new(self, options.seed),
        };
        world.set_executor(threads::in_own_pool);
        world.extend_to(ticks.unwrap_or(0));
        let star = self
            .scene
            .spotlight
            .filter(|_| length != Some(Length::Whole))
            .map(|star| Spotlight::on(star, self.scene.stagger));
        let narrator = length.map(|length| match length {
            Length::Short if self.scene.is_told_as_digest => Narrator::of_digest(star, &world),
            _ => Narrator::new(length, star, &world),
        });
        Ok(Box::new(GridRun {
            world,
            unheeded: Default::default(),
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
            lives: 0,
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

impl Run for GridRun {
    fn world(&self) -> &dyn World {
        &self.world
    }

    fn progress(&self) -> [u64; 2] {
        [
            self.world.ticks(),
            self.ticks.unwrap_or(self.world.scene().ticks),
        ]
    }

    fn goes_on(&self) -> bool {
        goes_on(&self.world, self.ticks)
    }

    fn tick(&mut self, log: &mut Log) {
        self.world.step_aloud(log, &mut self.unheeded);
    }

    fn spotlight(&self) -> Option<ActorId> {
        self.narrator.as_ref()?.star()
    }

    fn tell(&mut self, records: &[Record], output: &mut Output) -> Result<(), Failure> {
        let goes_on = self.goes_on();
        let Some(narrator) = &mut self.narrator else {
            return Ok(());
        };
        narrator.tell(records, &self.world, output)?;
        if goes_on {
            Ok(())
        } else {
            narrator.flush(&self.world, output)
        }
    }

    fn is_doing(&self, who: ActorId, behavior: &Name) -> bool {
        let member = self.world.member(who);
        member.is_ok_and(|member| member.doing().any(|action| action == behavior))
    }

    fn ending(&self) -> Option<(usize, String)> {
        self.world.ending_position().zip(self.world.ending())
    }

    fn verdicts(&self) -> &[Verdict] {
        self.world.verdicts()
    }

    fn close(&self, output: &mut Output) -> Result<(), Failure> {
        close(&self.world, self.narrator.as_ref(), output)
    }

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure> {
        saves::write(path, 2, recipe, &self.world.save_lazily())
    }

    fn digest(&self) -> Result<u128, Failure> {
        Ok(self.world.digest())
    }

    fn can_use_threads(&self) -> bool {
        self.world.members().nth(CHUNK).is_some()
    }

    fn workload(&self) -> Workload {
        self.world.workload()
    }
}

fn resume(scenario: &GridScenario, saved: SavedState) -> Result<Simulation, Diagnostic> {
    let mut world = Simulation::empty(scenario, 0);
    let mut restore = |state: SavedSimulation| match world.restore(state) {
        Err(Error::Damaged(part)) => Err(Misfit(part)),
        _ => Ok(()),
    };
    match saved.format {
        1 => saved.restore(|state: SavedWorld| restore(state.migrate(scenario)?))?,
        _ => saved.restore(restore)?,
    }
    Ok(world)
}

/// Whether a run of so many `ticks`, or else of the scenario's own, has more to play.
pub(crate) fn goes_on(world: &Simulation, ticks: Option<u64>) -> bool {
    world.ticks() < ticks.unwrap_or(world.scene().ticks) && world.ending_position().is_none()
}

/// Tells how everyone stands, and in JSON each whom the `narrator` has followed.
pub(crate) fn close(
    world: &Simulation,
    narrator: Option<&Narrator>,
    output: &mut Output,
) -> Result<(), Failure> {
    let seconds = rounded(world.ticks() as f64 * world.scene().tick.as_secs_f64());
    let ending = world.ending().map(|name| format!(" ({name})"));
    let regards = narrator
        .map(|narrator| narrator.regards(world))
        .unwrap_or_default();
    if !regards.is_empty() {
        output.say_all(regards)?;
        output.say("")?;
    }
    let when = world.calendar().map_or_else(
        || format!("After {seconds} s"),
        |calendar| format!("At {}", calendar.date(world.next_tick())),
    );
    output.say(format_args!("{when}{}:", ending.unwrap_or_default()))?;
    output.say_all(epilogue(world))?;
    let is_followed = |&who: &ActorId| {
        narrator.is_some_and(|narrator| narrator.star().is_none_or(|star| star == who))
    };
    world
        .actors()
        .filter(is_followed)
        .try_for_each(|who| output.emit(|| standing(who, world)))
}
