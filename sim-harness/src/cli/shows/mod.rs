//! A scenario of any world, as `run`, `explain` and `report` play it.

mod battle;
mod grid;

use std::path::Path;

use super::battle::scenario::{BattleScenario, Strategies, WorldKind};
use super::failure::{Ending, Failure};
use super::output::Output;
use super::saves::{Recipe, SavedState};
use super::scenario::{Changes, Scenario};
use crate::load::{Diagnostic, Diagnostics};
use crate::report::story::Length;
use crate::report::tracers::{Audience, Stranger};
use crate::trace::line::{Header, Line};
use crate::worlds::grid::World;
use battle::BattleShow;
use grid::GridShow;

#[derive(Debug)]
pub(super) enum Script {
    Grid(Box<Scenario>),
    Battle(Box<BattleScenario>),
}

/// How a script is to be played.
pub(super) struct Staging {
    pub(super) seed: u64,
    /// Where to go on from, if not from the start.
    pub(super) saved: Option<SavedState>,
    /// Where to stop, counted from the start, if not where the scenario does.
    pub(super) ticks: Option<u64>,
    /// `None` when only the end is told.
    pub(super) length: Option<Length>,
}

/// A world being played, with whoever tells of it and traces it.
pub(super) trait Show {
    fn header(&self) -> Header;

    /// How many ticks have been played, and how many will have been at most.
    fn progress(&self) -> [u64; 2];

    fn goes_on(&self) -> bool;

    /// From now on each tick gives the lines of a trace.
    fn follow(&mut self, audience: Audience<'_>) -> Result<(), Stranger>;

    /// Plays a tick.
    fn tick(&mut self) -> Vec<Line>;

    /// Tells of the tick that was just played. What is not told is dropped at the next.
    fn tell(&mut self, output: &mut Output) -> Result<(), Failure>;

    /// The last lines of a trace.
    fn end(&mut self) -> Vec<Line>;

    /// Tells how everyone stands.
    fn close(&self, output: &mut Output) -> Result<Ending, Failure>;

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure>;

    /// Prints the last line, with the digest.
    fn sign(&self, output: &mut Output) -> Result<(), Failure>;

    /// Only the grid world has crowds.
    fn grid(&self) -> Option<&World<'_>> {
        None
    }
}

impl Script {
    pub(super) fn load(path: &Path, changes: Changes<'_>) -> Result<Self, Diagnostics> {
        Ok(match WorldKind::at(path, changes.files) {
            WorldKind::Grid => Self::Grid(Box::new(Scenario::load(path, changes)?)),
            WorldKind::Battle => Self::Battle(Box::new(BattleScenario::load(
                path,
                changes,
                Strategies::All,
            )?)),
        })
    }

    pub(super) fn warnings(&self) -> &Diagnostics {
        match self {
            Self::Grid(scenario) => &scenario.warnings,
            Self::Battle(scenario) => &scenario.warnings,
        }
    }

    pub(super) fn seed(&self) -> u64 {
        match self {
            Self::Grid(scenario) => scenario.scene.seed,
            Self::Battle(scenario) => scenario.plan.seed,
        }
    }

    /// Its title, and what it is about.
    pub(super) fn headings(&self) -> [&Option<String>; 2] {
        match self {
            Self::Grid(scenario) => [&scenario.title, &scenario.about],
            Self::Battle(scenario) => [&scenario.title, &scenario.about],
        }
    }

    pub(super) fn stage(&self, staging: Staging) -> Result<Box<dyn Show + '_>, Diagnostic> {
        Ok(match self {
            Self::Grid(scenario) => Box::new(GridShow::new(scenario, staging)?),
            Self::Battle(scenario) => Box::new(BattleShow::new(scenario, staging)?),
        })
    }
}
