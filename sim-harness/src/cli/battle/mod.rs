//! Battles on the command line: loading one, and playing it for `run`.

pub(super) mod scenario;
pub(super) mod sorts;
pub(super) mod tournament;

use std::path::Path;

use super::failure::{Ending, Failure};
use super::output::{self, Output};
use super::run::verdicts;
use super::scenario::Changes;
use super::telling::{headings, sign};
use crate::report::battle::{Story, epilogue, lines};
use crate::report::story::Length;
use crate::worlds::battle::{Battle, Log};
use scenario::{BattleScenario, Strategies};

/// What `run` was asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Telling {
    pub(super) seed: Option<u64>,
    pub(super) ticks: Option<u64>,
    /// `None` when only the end is told.
    pub(super) length: Option<Length>,
}

pub(super) fn run(
    path: &Path,
    changes: Changes<'_>,
    telling: Telling,
    output: &mut Output,
) -> Result<Ending, Failure> {
    let scenario = BattleScenario::load(path, changes, Strategies::All)?;
    output::warn(&scenario.warnings);
    let seed = telling.seed.unwrap_or(scenario.plan.seed);
    let mut battle = Battle::new(&scenario.plan, seed);
    battle.extend_to(telling.ticks.unwrap_or(0));
    let mut story = telling.length.map(|length| Story::new(length, &battle));
    let mut log = Log::default();
    if story.is_some() {
        log = Log::listening();
        headings([&scenario.title, &scenario.about], output)?;
    }
    let progress = output.progress(
        telling.ticks.unwrap_or(scenario.plan.ticks),
        story.is_none(),
    );
    while battle.goes_on(telling.ticks) {
        battle.tick(&mut log);
        match &mut story {
            Some(_) if output.is_json() => log
                .drain()
                .try_for_each(|(at, record)| output.emit(|| lines::line(at, &record, &battle)))?,
            Some(story) => story
                .tell(log.drain(), &battle)
                .iter()
                .try_for_each(|line| output.say(line))?,
            None => {}
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    if story.is_some() {
        output.say("")?;
        (battle.state.board.fighters.ids())
            .try_for_each(|who| output.emit(|| lines::standing(who, &battle)))?;
    }
    epilogue(&battle)
        .iter()
        .try_for_each(|line| output.say(line))?;
    output.emit(|| lines::result(&battle))?;
    let ending = verdicts(&scenario.document, &battle.state.verdicts, output)?;
    sign(
        &battle.save(),
        seed,
        battle.state.ticks,
        lines::ending(&battle),
        output,
    )
    .map(|()| ending)
}
