//! Playing the grid world.

use std::path::Path;

use super::{Show, Staging};
use crate::cli::failure::{Ending, Failure};
use crate::cli::output::Output;
use crate::cli::saves::{self, Recipe};
use crate::cli::scenario::Scenario;
use crate::cli::telling::{Teller, verdicts};
use crate::load::Diagnostic;
use crate::report::story::Length;
use crate::report::tracers::{Audience, GridTracer, Stranger};
use crate::trace::line::{Header, Line};
use crate::worlds::grid::World;

pub(super) struct GridShow<'a> {
    scenario: &'a Scenario,
    seed: u64,
    ticks: Option<u64>,
    world: World<'a>,
    teller: Teller,
    tracer: Option<GridTracer>,
}

impl<'a> GridShow<'a> {
    pub(super) fn new(
        scenario: &'a Scenario,
        Staging {
            seed,
            saved,
            ticks,
            length,
        }: Staging,
    ) -> Result<Self, Diagnostic> {
        let mut world = World::new(&scenario.scene, seed);
        if let Some(saved) = saved {
            world = saved.restore(|state| world.restore(state))?;
        }
        world.extend_to(ticks.unwrap_or(0));
        let spotlight = scenario
            .scene
            .spotlight
            .filter(|_| length != Some(Length::Whole));
        Ok(Self {
            scenario,
            seed,
            ticks,
            world,
            teller: Teller::new(length).with_spotlight(spotlight),
            tracer: None,
        })
    }
}

impl Show for GridShow<'_> {
    fn header(&self) -> Header {
        Header {
            title: self.scenario.title.clone(),
            seed: Some(self.seed),
            characters: Some(self.scenario.scene.characters),
            ..Header::default()
        }
    }

    fn progress(&self) -> [u64; 2] {
        [
            self.world.ticks,
            self.ticks.unwrap_or(self.scenario.scene.ticks),
        ]
    }

    fn goes_on(&self) -> bool {
        self.world.goes_on(self.ticks)
    }

    fn follow(&mut self, audience: Audience<'_>) -> Result<(), Stranger> {
        self.tracer = Some(GridTracer::new(
            &self.world,
            audience,
            &mut self.teller.log,
        )?);
        Ok(())
    }

    fn tick(&mut self) -> Vec<Line> {
        self.teller.log.drain().for_each(drop);
        self.world.tick(&mut self.teller.log);
        let tracer = self.tracer.as_mut();
        tracer
            .map(|tracer| tracer.lines(&self.world, &mut self.teller.log).collect())
            .unwrap_or_default()
    }

    fn tell(&mut self, output: &mut Output) -> Result<(), Failure> {
        self.teller.tell(&self.world, output)
    }

    fn end(&mut self) -> Vec<Line> {
        self.tracer
            .iter_mut()
            .flat_map(|tracer| tracer.end(&self.world))
            .collect()
    }

    fn close(&self, output: &mut Output) -> Result<Ending, Failure> {
        self.teller.close(&self.world, output)?;
        verdicts(&self.scenario.document, &self.world.verdicts, output)
    }

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure> {
        saves::write(path, recipe, &self.world.state())
    }

    fn sign(&self, output: &mut Output) -> Result<(), Failure> {
        Teller::sign(&self.world, self.seed, output)
    }

    fn grid(&self) -> Option<&World<'_>> {
        Some(&self.world)
    }
}
