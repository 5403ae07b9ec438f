//! A tournament of battles: which minds meet on which maps, and how they fare over many seeds.

use affect_core::{Format, KeyPath, Name, NameOr, OneOrMany, Problems};
use affect_runtime::Id;
use affect_scenario::AmountSpec;
use serde::Deserialize;

use super::definition::BattleDefinition;
use super::ids::{FactionId, MindId};
use super::play::battle::Battle;
use super::play::context::Side;
use super::scope::Imposed;
use super::tally::{Measure, Tally};
use crate::limits::MOST_OF_A_KIND;

/// Battles in which each contender meets each opponent on each map.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TournamentSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// What the tables are headed.
    pub title: Option<String>,
    /// A path, or the name of a built-in scenario.
    pub scenario: Option<String>,
    /// Paths, or `own`.
    pub maps: OneOrMany<String>,
    /// The minds whose results are told.
    contenders: Vec<NameOr<EntrantSpec>>,
    /// The minds that they meet.
    opponents: Vec<NameOr<EntrantSpec>>,
    /// How many in each meeting. The default is 1,000.
    pub battles: Option<u32>,
    /// That of each meeting's first battle. The default is 1.
    pub seed: Option<u64>,
    /// Whether a contender leads each faction in turn, as by default, or always the first.
    swap: Option<bool>,
}

/// A mind, perhaps with a mood imposed.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct EntrantSpec {
    /// One of the scenario's minds, or `random`.
    mind: Name,
    /// A mood that all its fighters are put in and kept in.
    mood: Option<Name>,
    /// When they are put in that mood: seconds, or two numbers to draw between.
    mood_from: Option<AmountSpec>,
}

#[derive(Debug)]
pub struct Tournament {
    pub title: String,
    /// The scenario on each map.
    pub maps: Vec<(Name, BattleDefinition)>,
    pub contenders: Vec<Entrant>,
    pub opponents: Vec<Entrant>,
    pub battles: u32,
    /// That of each meeting's first battle. The others count on from it.
    pub seed: u64,
    /// Whether a contender leads each faction in turn, or always the first.
    swaps: bool,
}

#[derive(Debug)]
pub struct Entrant {
    pub name: String,
    mind: MindId,
    imposed: Option<Imposed>,
}

/// By places in the tournament's lists.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub map: usize,
    pub contender: usize,
    pub opponent: usize,
}

/// How a contender fared in some battles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Results {
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    /// How many of its fighters were counted, and their sum. With an imposed mood, those who lived to take it on.
    pub fighters: u64,
    pub tally: Tally,
    /// The sum of the times of those who escaped.
    seconds_to_escape: f64,
    pub events: u64,
}

impl Tournament {
    /// `maps` are of one scenario, and not empty.
    pub fn compile(
        spec: &TournamentSpec,
        title: &str,
        maps: Vec<(Name, BattleDefinition)>,
    ) -> Result<Self, Problems> {
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let [contenders, opponents] = [
            ("contenders", &spec.contenders),
            ("opponents", &spec.opponents),
        ]
        .map(|(key, list)| {
            let path = root.key(key);
            if !(1..=MOST_OF_A_KIND).contains(&list.len()) {
                problems.add(
                    &path,
                    format_args!(
                        "`{key}` must list from 1 to {MOST_OF_A_KIND} minds, not {}",
                        list.len()
                    ),
                );
            }
            let compile = |(index, entrant)| {
                Entrant::compile(entrant, &maps.first()?.1, &path.index(index), &mut problems)
            };
            list.iter().enumerate().filter_map(compile).collect()
        });
        let battles = problems.within(
            &root.key("battles"),
            spec.battles.unwrap_or(1_000),
            1..=1_000_000,
        );
        problems.finish(Self {
            title: spec.title.as_deref().unwrap_or(title).to_owned(),
            seed: spec.seed.unwrap_or(1),
            swaps: spec.swap.unwrap_or(true),
            maps,
            contenders,
            opponents,
            battles,
        })
    }

    pub fn meetings(&self) -> Vec<Meeting> {
        let (contenders, opponents) = (self.contenders.len(), self.opponents.len());
        let meeting = |number: usize| Meeting {
            map: number / opponents / contenders,
            contender: number / opponents % contenders,
            opponent: number % opponents,
        };
        (0..self.maps.len() * contenders * opponents)
            .map(meeting)
            .collect()
    }

    /// The meeting's battle of this `number`, from 0.
    pub fn fight(&self, meeting: Meeting, number: u32) -> Results {
        let definition = &self.maps[meeting.map].1;
        let sides = [
            &self.contenders[meeting.contender],
            &self.opponents[meeting.opponent],
        ]
        .map(|entrant| Side {
            mind: &*definition.minds[entrant.mind],
            imposed: entrant.imposed.as_ref(),
        });
        Results::of(
            definition,
            sides,
            if self.swaps { number } else { 0 },
            self.seed.wrapping_add(number.into()),
        )
    }
}

impl Entrant {
    fn compile(
        spec: &NameOr<EntrantSpec>,
        definition: &BattleDefinition,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let (mind, mood, from) = match spec {
            NameOr::Name(mind) => (mind, None, None),
            NameOr::Table(spec) => (&spec.mind, spec.mood.as_ref(), spec.mood_from),
        };
        if mood.is_none() && from.is_some() {
            problems.add(&path.key("mood_from"), "`mood_from` needs a `mood`");
        }
        Some(Self {
            name: mood.map_or_else(|| mind.to_string(), |mood| format!("{mind}, {mood}")),
            imposed: mood.map(|mood| definition.impose(mood, from, path, problems)),
            mind: definition
                .mind_names
                .resolve(mind, &path.key("mind"), problems)?,
        })
    }
}

impl Results {
    /// One battle, in which the contender leads the faction whose `turn` it is, and the opponent all others.
    pub fn of(
        definition: &BattleDefinition,
        [contender, opponent]: [Side<'_>; 2],
        turn: u32,
        seed: u64,
    ) -> Self {
        let own = FactionId::at(turn as usize % definition.factions.len());
        let mut battle = Battle::between(
            definition,
            |faction| if faction == own { contender } else { opponent },
            seed,
        );
        battle.fight();
        let (board, mut results) = (
            &battle.state.board,
            Self {
                events: battle.events(),
                ..Self::default()
            },
        );
        match board.result.and_then(|result| result.winner) {
            Some(winner) if winner == own => results.won = 1,
            Some(_) => results.lost = 1,
            None => results.drawn = 1,
        }
        for (_, fighter) in board.fighters.iter().filter(|(_, fighter)| {
            fighter.faction == own && fighter.is_held == contender.imposed.is_some()
        }) {
            let tally = fighter.tally(board.now);
            results.fighters += 1;
            results.tally += tally;
            results.seconds_to_escape += tally[Measure::Escaped] * tally[Measure::Seconds];
        }
        results
    }

    pub fn battles(&self) -> u32 {
        self.won + self.drawn + self.lost
    }

    pub fn win_ratio(&self) -> f64 {
        f64::from(self.won) / f64::from(self.battles().max(1))
    }

    /// Wilson's 95% interval of the win ratio, which stays sound near 0 and 1.
    pub fn interval(&self) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let (ratio, count) = (self.win_ratio(), f64::from(self.battles().max(1)));
        let margin = Z * (ratio * (1.0 - ratio) / count + Z * Z / (4.0 * count * count)).sqrt();
        [-margin, margin].map(|margin| {
            ((ratio + Z * Z / (2.0 * count) + margin) / (1.0 + Z * Z / count)).clamp(0.0, 1.0)
        })
    }

    /// How much of `measure` there was for each minute of `time`, if any passed.
    pub fn per_minute(&self, measure: Measure, time: Measure) -> Option<f64> {
        (self.tally[time] > 0.0).then(|| 60.0 * self.tally[measure] / self.tally[time])
    }

    pub fn per_fighter(&self, measure: Measure) -> Option<f64> {
        (self.fighters > 0).then(|| self.tally[measure] / self.fighters as f64)
    }

    pub fn mean_seconds_to_escape(&self) -> Option<f64> {
        (self.tally[Measure::Escaped] > 0.0)
            .then(|| self.seconds_to_escape / self.tally[Measure::Escaped])
    }
}

impl std::iter::Sum for Results {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |mut sum, one| {
            (sum.won, sum.drawn, sum.lost) = (
                sum.won + one.won,
                sum.drawn + one.drawn,
                sum.lost + one.lost,
            );
            sum.fighters += one.fighters;
            sum.tally += one.tally;
            sum.seconds_to_escape += one.seconds_to_escape;
            sum.events += one.events;
            sum
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds are the roots p of (ratio − p)² = z²p(1 − p)/n, to four places.
    #[test]
    fn intervals_are_wilsons() {
        for (won, battles, expected) in [(81, 263, [0.2553, 0.3662]), (15, 148, [0.0624, 0.1605])] {
            let found = Results {
                won,
                lost: battles - won,
                ..Results::default()
            }
            .interval();
            assert!(
                found
                    .iter()
                    .zip(expected)
                    .all(|(found, expected)| (found - expected).abs() < 5e-5),
                "{found:?}"
            );
        }
    }
}
