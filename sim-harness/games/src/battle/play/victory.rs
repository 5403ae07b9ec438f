//! Flags, key places, and the end of a battle.

use affect_runtime::ById;

use super::context::Play;
use crate::battle::event::BattleEvent;
use crate::battle::ids::{FactionId, FighterId};
use crate::battle::state::{BattleResult, FactionState, Flag, Reason, Scheduled};
use crate::battle::tally::Measure;
use crate::battle::victory::Victory;

impl Play<'_, '_> {
    /// A fighter has come to a cell: he takes up a flag that lies there, and makes safe one that he brings home.
    pub(crate) fn see_to_flags(&mut self, who: FighterId) {
        let (cell, faction) = (
            self.board.fighters[who].cell,
            self.board.fighters[who].faction,
        );
        let Some(home) = self.definition.factions[faction].home else {
            return;
        };
        let lying = self
            .board
            .flags
            .ids()
            .find(|&flag| self.board.flags[flag] == Flag::Lying(cell));
        if let (None, Some(flag)) = (self.board.fighters[who].flag, lying) {
            (self.board.flags[flag], self.board.fighters[who].flag) =
                (Flag::Carried(who), Some(flag));
            self.note(|| BattleEvent::FlagTaken { who, flag });
        }
        let is_home = self.definition.field.places[home].contains(cell);
        if let Some(flag) = self.board.fighters[who].flag.take_if(|_| is_home) {
            self.board.flags[flag] = Flag::Safe;
            self.board.factions[faction].flags += 1;
            self.board.fighters[who].tally.add(Measure::Flags, 1);
            self.note(|| BattleEvent::FlagSafe { who, flag });
            let are_all_safe = self.board.flags.iter().all(|(_, flag)| *flag == Flag::Safe);
            if are_all_safe && matches!(self.definition.victory, Victory::Flags) {
                self.end(
                    leader(&self.board.factions, |faction_state| faction_state.flags),
                    Reason::Flags,
                );
            }
        }
    }

    /// Counts a fighter into the key places at his cell, or out of them.
    pub(crate) fn garrison(&mut self, who: FighterId, change: i32) {
        let fighter = &self.board.fighters[who];
        if let Victory::Holding {
            faction, places, ..
        } = &self.definition.victory
            && *faction == fighter.faction
        {
            let places = self.board.garrisons.iter_mut().zip(places);
            for (count, _) in places
                .filter(|&(_, &place)| self.definition.field.places[place].contains(fighter.cell))
            {
                *count += change;
            }
        }
    }

    /// Starts or stops the holders' clock.
    pub(crate) fn watch_key_places(&mut self) {
        let Victory::Holding { faction, time, .. } = self.definition.victory else {
            return;
        };
        let are_held = self.board.garrisons.iter().all(|&count| count > 0);
        if are_held != self.board.held_since.is_some() {
            self.board.held_since = are_held.then_some(self.board.now);
            self.note(|| BattleEvent::Held { faction, are_held });
            if are_held {
                self.schedule(self.board.now + time, Scheduled::Reckoning);
            }
        }
    }

    /// A time that the victory turns on may have come.
    pub(crate) fn reckon(&mut self) {
        match self.definition.victory {
            Victory::Kills(_) => self.end(
                leader(&self.board.factions, |faction_state| faction_state.kills),
                Reason::Kills,
            ),
            Victory::Holding { faction, time, .. }
                if self
                    .board
                    .held_since
                    .is_some_and(|since| since + time <= self.board.now) =>
            {
                self.end(Some(faction), Reason::Holding);
            }
            _ => {}
        }
    }

    /// Someone has died or fled.
    pub(crate) fn count_survivors(&mut self) {
        let factions = &self.board.factions;
        if factions
            .iter()
            .filter(|(_, faction_state)| faction_state.present > 0)
            .count()
            <= 1
        {
            match self.definition.victory {
                Victory::Kills(_) => self.reckon(),
                _ => self.end(
                    leader(factions, |faction_state| faction_state.present),
                    Reason::Rout,
                ),
            }
        }
    }

    /// The last tick is over. Holders who have not won have lost, and all else is a draw.
    pub(crate) fn call_time(&mut self) {
        let winner = match self.definition.victory {
            Victory::Holding { faction, .. } => {
                let mut others = self
                    .board
                    .factions
                    .iter()
                    .filter(|&(other, faction_state)| {
                        other != faction && faction_state.present > 0
                    });
                others
                    .next()
                    .filter(|_| others.next().is_none())
                    .map(|(other, _)| other)
            }
            Victory::Kills(time) if time <= self.board.now => return self.reckon(),
            _ => None,
        };
        self.end(winner, Reason::Time);
    }

    fn end(&mut self, winner: Option<FactionId>, reason: Reason) {
        if self.board.result.is_some() {
            return;
        }
        let result = BattleResult {
            winner,
            reason,
            at: self.board.now,
        };
        self.board.result = Some(result);
        for (_, fighter) in self.board.fighters.iter_mut() {
            fighter
                .tally
                .add(Measure::Won, u32::from(winner == Some(fighter.faction)));
        }
        self.note(|| BattleEvent::Ended(result));
    }
}

/// The faction that has more than any other.
fn leader(
    factions: &ById<FactionId, FactionState>,
    score: fn(&FactionState) -> u32,
) -> Option<FactionId> {
    let (best, faction_state) = factions
        .iter()
        .max_by_key(|(_, faction_state)| score(faction_state))?;
    factions
        .iter()
        .all(|(other, rival)| other == best || score(rival) < score(faction_state))
        .then_some(best)
}
