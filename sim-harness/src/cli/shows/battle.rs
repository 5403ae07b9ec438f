//! Playing a battle.

use std::path::Path;

use super::{Show, Staging};
use crate::cli::battle::scenario::BattleScenario;
use crate::cli::failure::{Ending, Failure};
use crate::cli::output::Output;
use crate::cli::saves::{self, Recipe};
use crate::cli::telling::{sign, verdicts};
use crate::load::Diagnostic;
use crate::report::battle::{Story, epilogue, lines};
use crate::report::tracers::{Audience, BattleTracer, Stranger};
use crate::trace::line::{Header, Line};
use crate::worlds::battle::{Battle, Log};

pub(super) struct BattleShow<'a> {
    scenario: &'a BattleScenario,
    seed: u64,
    ticks: Option<u64>,
    battle: Battle<'a>,
    log: Log,
    /// `None` when only the end is told.
    story: Option<Story>,
    tracer: Option<BattleTracer>,
}

impl<'a> BattleShow<'a> {
    pub(super) fn new(
        scenario: &'a BattleScenario,
        Staging {
            seed,
            saved,
            ticks,
            length,
        }: Staging,
    ) -> Result<Self, Diagnostic> {
        let mut battle = Battle::new(&scenario.plan, seed);
        if let Some(saved) = saved {
            battle = saved.restore(|state| battle.restore(state))?;
        }
        battle.extend_to(ticks.unwrap_or(0));
        let story = length.map(|length| Story::new(length, &battle));
        let log = if story.is_some() {
            Log::listening()
        } else {
            Log::default()
        };
        Ok(Self {
            scenario,
            seed,
            ticks,
            battle,
            log,
            story,
            tracer: None,
        })
    }
}

impl Show for BattleShow<'_> {
    fn header(&self) -> Header {
        Header {
            title: self.scenario.title.clone(),
            seed: Some(self.seed),
            characters: Some(self.battle.state.board.fighters.len()),
            ..Header::default()
        }
    }

    fn progress(&self) -> [u64; 2] {
        [
            self.battle.state.ticks,
            self.ticks.unwrap_or(self.scenario.plan.ticks),
        ]
    }

    fn goes_on(&self) -> bool {
        self.battle.goes_on(self.ticks)
    }

    fn follow(&mut self, audience: Audience<'_>) -> Result<(), Stranger> {
        self.tracer = Some(BattleTracer::new(&self.battle, audience, &mut self.log)?);
        Ok(())
    }

    fn tick(&mut self) -> Vec<Line> {
        self.log.drain().for_each(drop);
        self.battle.tick(&mut self.log);
        let tracer = self.tracer.as_mut();
        tracer
            .map(|tracer| tracer.lines(&self.battle, &self.log).collect())
            .unwrap_or_default()
    }

    fn tell(&mut self, output: &mut Output) -> Result<(), Failure> {
        let (battle, records) = (&self.battle, self.log.drain());
        match &mut self.story {
            Some(_) if output.is_json() => records
                .filter_map(|(at, record)| lines::line(at, &record, battle))
                .try_for_each(|line| output.emit(|| line)),
            Some(story) => story
                .tell(records, battle)
                .iter()
                .try_for_each(|line| output.say(line)),
            None => Ok(()),
        }
    }

    fn end(&mut self) -> Vec<Line> {
        self.tracer
            .iter_mut()
            .flat_map(|tracer| tracer.end(&self.battle))
            .collect()
    }

    fn close(&self, output: &mut Output) -> Result<Ending, Failure> {
        let battle = &self.battle;
        let mut told = battle
            .state
            .board
            .fighters
            .ids()
            .filter(|_| self.story.is_some());
        told.try_for_each(|who| output.emit(|| lines::standing(who, battle)))?;
        epilogue(battle)
            .iter()
            .try_for_each(|line| output.say(line))?;
        output.emit(|| lines::result(battle))?;
        verdicts(&self.scenario.document, &battle.state.verdicts, output)
    }

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure> {
        saves::write(path, recipe, &self.battle.save())
    }

    fn sign(&self, output: &mut Output) -> Result<(), Failure> {
        let battle = &self.battle;
        sign(
            &battle.save(),
            self.seed,
            battle.state.ticks,
            lines::ending(battle),
            output,
        )
    }
}
