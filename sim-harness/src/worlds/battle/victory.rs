//! The four ways to win, and the flags and key places that two of them turn on.

use affect_core::{KeyPath, Problems};
use serde::{Deserialize, Serialize};

use super::ids::{ById, FactionId, FighterId, PlaceId};
use super::plan::Scope;
use super::record::Record;
use super::spec::{BattleSpec, Contest};
use super::state::{Camp, Event, Flag};
use super::tally::Measure;
use super::time::Steps;
use super::world::Play;

/// Under each, the last faction on the field wins too, except that kills are always counted.
#[derive(Debug)]
pub(super) enum Victory {
    /// The thesis's "kill'em all".
    Rout,
    /// "Being the best killer", at this time.
    Kills(Steps),
    /// "Take that flag!"
    Flags,
    /// "Hold on!": a fighter in each place for so long, without a break.
    Holding {
        faction: FactionId,
        places: Vec<PlaceId>,
        time: Steps,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// `None` in a draw.
    pub(crate) winner: Option<FactionId>,
    pub(crate) reason: Reason,
    pub(crate) at: Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Rout,
    Kills,
    Flags,
    Holding,
    Time,
}

impl Victory {
    pub(super) fn compile(battle: &BattleSpec, scope: &Scope<'_>, problems: &mut Problems) -> Self {
        let (spec, path) = (&battle.victory, &KeyPath::root().key("victory"));
        let is_holding = spec.by == Contest::Holding;
        let keys = [
            (
                "time",
                spec.time.is_some(),
                is_holding || spec.by == Contest::Kills,
            ),
            ("faction", spec.faction.is_some(), is_holding),
            ("places", !spec.places.as_slice().is_empty(), is_holding),
        ];
        for (key, is_given, _) in keys
            .into_iter()
            .filter(|(_, is_given, is_needed)| is_given != is_needed)
        {
            let fault = if is_given { "has no use for" } else { "needs" };
            problems.add(
                &path.key(key),
                format_args!("this kind of victory {fault} `{key}`"),
            );
        }
        let time = Steps::period(spec.time.unwrap_or(1.0), &path.key("time"), problems);
        match spec.by {
            Contest::Rout => Self::Rout,
            Contest::Kills => Self::Kills(time),
            Contest::Flags => {
                if !battle
                    .objects
                    .iter()
                    .any(|(_, object)| object.kind == super::spec::ObjectKind::Flag)
                {
                    problems.add(
                        &path.key("by"),
                        "there is no flag; add an object with `kind = \"flag\"`",
                    );
                }
                if battle
                    .factions
                    .iter()
                    .all(|(_, faction)| faction.home.is_none())
                {
                    problems.add(
                        &path.key("by"),
                        "no faction has a `home` to bring a flag to",
                    );
                }
                Self::Flags
            }
            Contest::Holding => {
                let places = (spec.places.located(&path.key("places")))
                    .filter_map(|(name, path)| {
                        scope.field.place_names.resolve(name, &path, problems)
                    })
                    .collect();
                (spec.faction.as_ref())
                    .and_then(|name| {
                        scope
                            .faction_names
                            .resolve(name, &path.key("faction"), problems)
                    })
                    .map_or(Self::Rout, |faction| Self::Holding {
                        faction,
                        places,
                        time,
                    })
            }
        }
    }
}

impl Play<'_, '_> {
    /// A fighter has come to a cell: he takes up a flag that lies there, and makes safe one that he brings home.
    pub(super) fn see_to_flags(&mut self, who: FighterId) {
        let (cell, faction) = (
            self.board.fighters[who].cell,
            self.board.fighters[who].faction,
        );
        let Some(home) = self.plan.factions[faction].home else {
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
            self.note(|| Record::FlagTaken { who, flag });
        }
        let is_home = self.plan.field.places[home].contains(cell);
        if let Some(flag) = self.board.fighters[who].flag.take_if(|_| is_home) {
            self.board.flags[flag] = Flag::Safe;
            self.board.camps[faction].flags += 1;
            self.board.fighters[who].tally.add(Measure::Flags, 1);
            self.note(|| Record::FlagSafe { who, flag });
            let are_all_safe = self.board.flags.iter().all(|(_, flag)| *flag == Flag::Safe);
            if are_all_safe && matches!(self.plan.victory, Victory::Flags) {
                self.end(leader(&self.board.camps, |camp| camp.flags), Reason::Flags);
            }
        }
    }

    /// Counts a fighter into the key places at his cell, or out of them.
    pub(super) fn garrison(&mut self, who: FighterId, change: i32) {
        let fighter = &self.board.fighters[who];
        if let Victory::Holding {
            faction, places, ..
        } = &self.plan.victory
            && *faction == fighter.faction
        {
            let places = self.board.garrisons.iter_mut().zip(places);
            for (count, _) in
                places.filter(|&(_, &place)| self.plan.field.places[place].contains(fighter.cell))
            {
                *count += change;
            }
        }
    }

    /// Starts or stops the holders' clock.
    pub(super) fn watch_key_places(&mut self) {
        let Victory::Holding { faction, time, .. } = self.plan.victory else {
            return;
        };
        let are_held = self.board.garrisons.iter().all(|&count| count > 0);
        if are_held != self.board.held_since.is_some() {
            self.board.held_since = are_held.then_some(self.board.now);
            self.note(|| Record::Held { faction, are_held });
            if are_held {
                self.schedule(self.board.now + time, Event::Reckoning);
            }
        }
    }

    /// A time that the victory turns on may have come.
    pub(super) fn reckon(&mut self) {
        match self.plan.victory {
            Victory::Kills(_) => {
                self.end(leader(&self.board.camps, |camp| camp.kills), Reason::Kills)
            }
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
    pub(super) fn count_survivors(&mut self) {
        let camps = &self.board.camps;
        if camps.iter().filter(|(_, camp)| camp.present > 0).count() <= 1 {
            match self.plan.victory {
                Victory::Kills(_) => self.reckon(),
                _ => self.end(leader(camps, |camp| camp.present), Reason::Rout),
            }
        }
    }

    /// The last tick is over. Holders who have not won have lost, and all else is a draw.
    pub(super) fn call_time(&mut self) {
        let winner = match self.plan.victory {
            Victory::Holding { faction, .. } => {
                let mut others = self
                    .board
                    .camps
                    .iter()
                    .filter(|&(other, camp)| other != faction && camp.present > 0);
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
        if self.board.outcome.is_some() {
            return;
        }
        let outcome = Outcome {
            winner,
            reason,
            at: self.board.now,
        };
        self.board.outcome = Some(outcome);
        for (_, fighter) in self.board.fighters.iter_mut() {
            fighter
                .tally
                .add(Measure::Won, u32::from(winner == Some(fighter.faction)));
        }
        self.note(|| Record::Ended(outcome));
    }
}

/// The faction that has more than any other.
fn leader(camps: &ById<FactionId, Camp>, score: fn(&Camp) -> u32) -> Option<FactionId> {
    let (best, camp) = camps.iter().max_by_key(|(_, camp)| score(camp))?;
    camps
        .iter()
        .all(|(other, rival)| other == best || score(rival) < score(camp))
        .then_some(best)
}
