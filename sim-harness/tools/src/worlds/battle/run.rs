//! Playing and sweeping a battle.

use std::path::Path;

use affect_core::{ActorId, Name};
use affect_games::battle::load::BattleScenario;
use affect_games::battle::{Battle, BattleEvent, Level};
use affect_load::Diagnostic;
use affect_report::length::Length;
use affect_report::moods::Moods;
use affect_runtime::Id;
use affect_scenario::{ScenarioInfo, Verdict};
use affect_trace::{Log, Record, World};

use super::epilogue::epilogue;
use super::story::Story;
use super::{lines, trace};
use crate::io::failure::Failure;
use crate::io::output::Output;
use crate::io::saves::{self, Recipe};
use crate::world::kind::{Run, RunOptions, Scenario};
use crate::world::summary;
use crate::world::tally::{Count, KindTally, Tally};

struct BattleRun<'a> {
    battle: Battle<'a>,
    ticks: Option<u64>,
    /// `None` when only the end is told.
    story: Option<(Story, Moods)>,
    /// For the sentences of a trace.
    traced_story: Story,
}

impl Scenario for BattleScenario {
    fn info(&self) -> &ScenarioInfo {
        &self.info
    }

    fn start(&self, options: RunOptions) -> Result<Box<dyn Run + '_>, Diagnostic> {
        let (ticks, length) = (options.ticks, options.length);
        let mut battle = Battle::new(&self.definition, options.seed);
        if let Some(saved) = options.saved {
            battle = saved.restore(|state| battle.restore(state))?;
        }
        battle.extend_to(ticks.unwrap_or(0));
        Ok(Box::new(BattleRun {
            story: length.map(|length| (Story::new(length), Moods::new(&battle, None))),
            traced_story: Story::new(Length::Live),
            battle,
            ticks,
        }))
    }

    fn can_time(&self, behavior: &str) -> bool {
        Level::Movement.options().contains(&behavior)
    }

    /// A kind is a faction's fighters of one troop, and a behavior any decision.
    fn blank_tally(&self) -> Tally {
        let (battle, mut kinds) = (Battle::new(&self.definition, 0), Vec::<KindTally>::new());
        for who in battle.state.board.fighters.ids() {
            let name = battle.kind_name(who);
            if kinds.last().is_none_or(|kind| kind.name != name) {
                kinds.push(KindTally {
                    name,
                    lives: 0,
                    moods: battle
                        .troop(who)
                        .moods()
                        .iter()
                        .map(|mood| Count::none(mood.name()))
                        .collect(),
                    behaviors: Level::ALL
                        .iter()
                        .flat_map(|level| level.options())
                        .map(Count::none)
                        .collect(),
                });
            }
        }
        let wins = self
            .definition
            .factions
            .iter()
            .map(|(_, faction)| format!("{} wins", faction.name));
        let endings = wins.chain(["draw".to_owned()]).map(Count::none).collect();
        Tally::blank(
            self.definition.tick.into(),
            kinds,
            &self.info.document,
            endings,
        )
    }
}

impl Run for BattleRun<'_> {
    fn world(&self) -> &dyn World {
        &self.battle
    }

    fn progress(&self) -> [u64; 2] {
        [
            self.battle.state.ticks,
            self.ticks.unwrap_or(self.battle.definition.ticks),
        ]
    }

    fn goes_on(&self) -> bool {
        self.battle.goes_on(self.ticks)
    }

    fn tick(&mut self, log: &mut Log) {
        self.battle.tick(log);
    }

    fn tell(&mut self, records: &[Record], output: &mut Output) -> Result<(), Failure> {
        let battle = &self.battle;
        match &mut self.story {
            Some(_) if output.is_json() => records
                .iter()
                .filter_map(|record| lines::line(record, battle))
                .try_for_each(|line| output.emit(|| line)),
            Some((story, moods)) => output.say_all(story.tell(records, moods, battle)),
            None => Ok(()),
        }
    }

    fn for_trace(&mut self, records: Vec<Record>) -> Vec<Record> {
        let mut traced = Vec::new();
        for record in records {
            let (at, Some(event)) = (record.at, record.own()) else {
                traced.push(record);
                continue;
            };
            let facts = trace::facts(event, at.into(), &mut self.traced_story, &self.battle);
            traced.extend(facts.into_iter().map(|(who, fact)| Record {
                at,
                who: who.map(Into::into),
                fact,
            }));
        }
        traced
    }

    fn behavior<'a>(&self, record: &'a Record) -> Option<(ActorId, &'a str)> {
        match *record.own()? {
            BattleEvent::Decided {
                who, level, action, ..
            } => Some((who.into(), level.options()[action.index()])),
            _ => None,
        }
    }

    fn is_doing(&self, who: ActorId, behavior: &Name) -> bool {
        let intent = |who| self.battle.state.board.fighters[who].intent;
        (self.battle.fighter(who)).is_some_and(|who| behavior == intent(who).name())
    }

    fn ending(&self) -> Option<(usize, String)> {
        let winner = self.battle.state.board.result?.winner;
        let position = winner.map_or(self.battle.definition.factions.len(), Id::position);
        Some((position, lines::ending(&self.battle)?))
    }

    fn verdicts(&self) -> &[Verdict] {
        &self.battle.state.verdicts
    }

    fn close(&self, output: &mut Output) -> Result<(), Failure> {
        let battle = &self.battle;
        let mut told = battle
            .state
            .board
            .fighters
            .ids()
            .filter(|_| self.story.is_some());
        told.try_for_each(|who| output.emit(|| lines::standing(who, battle)))?;
        output.say_all(epilogue(battle))?;
        output.emit(|| lines::result(battle))
    }

    fn save(&self, path: &Path, recipe: &Recipe) -> Result<(), Failure> {
        saves::write(path, 1, recipe, &self.battle.save())
    }

    fn digest(&self) -> Result<u128, Failure> {
        summary::digest(&self.battle.save())
    }
}
