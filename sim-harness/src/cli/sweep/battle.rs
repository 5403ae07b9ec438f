//! Counting what happens in a battle. A kind is a faction's fighters of one troop, and a behavior any decision.

use super::tally::{Count, KindTally, Subject, Tally};
use crate::cli::battle::scenario::BattleScenario;
use crate::worlds::battle::{Battle, FighterId, Id, Level, Log, Record};

impl Subject for BattleScenario {
    fn blank(&self) -> Tally {
        let (battle, mut kinds) = (Battle::new(&self.plan, 0), Vec::<KindTally>::new());
        for (who, row) in rows(&battle) {
            if row == kinds.len() {
                kinds.push(KindTally {
                    name: battle.kind_name(who),
                    members: 0,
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
            kinds[row].members += 1;
        }
        let wins = self
            .plan
            .factions
            .iter()
            .map(|(_, faction)| format!("{} wins", faction.name));
        let endings = wins.chain(["draw".to_owned()]).map(Count::none).collect();
        Tally::blank(self.plan.tick.into(), kinds, &self.document, endings)
    }

    fn play(&self, seed: u64, ticks: Option<u64>, tally: &mut Tally) {
        let (mut battle, mut log) = (Battle::new(&self.plan, seed), Log::listening());
        battle.extend_to(ticks.unwrap_or(0));
        let rows = rows(&battle);
        while battle.goes_on(ticks) {
            battle.tick(&mut log);
            for (_, record) in log.drain() {
                if let Record::Decided {
                    who, level, action, ..
                } = record
                {
                    let before: usize = Level::ALL[..level as usize]
                        .iter()
                        .map(|level| level.options().len())
                        .sum();
                    tally.kinds[rows[who.position()].1].behaviors[before + action.index()].count +=
                        1;
                }
            }
            for &(who, row) in &rows {
                let fighter = &battle.state.board.fighters[who];
                tally.kinds[row].moods[fighter.mood].count += u64::from(fighter.is_present());
            }
        }
        let outcome = battle.state.board.outcome;
        let ending = outcome.map(|outcome| {
            outcome
                .winner
                .map_or(self.plan.factions.len(), Id::position)
        });
        tally.close_run(&battle.state.verdicts, ending);
    }
}

/// Each fighter with the position of his kind, in the order in which the kinds first appear.
fn rows(battle: &Battle<'_>) -> Vec<(FighterId, usize)> {
    let mut kinds = Vec::new();
    let fighters = battle.state.board.fighters.iter().map(|(who, fighter)| {
        let kind = (fighter.faction, fighter.troop);
        let row = kinds
            .iter()
            .position(|&known| known == kind)
            .unwrap_or(kinds.len());
        kinds.extend((row == kinds.len()).then_some(kind));
        (who, row)
    });
    fighters.collect()
}
