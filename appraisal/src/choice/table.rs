//! The payoff table, and the criteria that pick a row of it.

use std::ops::Range;

use affect_core::Name;
use serde::{Deserialize, Serialize};

/// How an option is picked from a [`PayoffTable`] (Φ).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Criterion {
    /// The best expected payoff for oneself.
    #[default]
    Greedy,
    /// The best for oneself and friends together.
    Collaborative,
    /// The best for everyone, opponents included.
    Altruistic,
    /// The worst for opponents.
    Vengeful,
    /// The best best case, whatever the odds.
    Optimistic,
    /// The best worst case, whatever the odds.
    Pessimistic,
    /// The least that another option could turn out to have been better by.
    MinimumRegret,
}

impl Criterion {
    /// How files spell it.
    pub fn name(self) -> &'static str {
        [
            "greedy",
            "collaborative",
            "altruistic",
            "vengeful",
            "optimistic",
            "pessimistic",
            "minimum_regret",
        ][self as usize]
    }
}

/// The utility of one outcome to each side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Payoff {
    /// To the one who chooses.
    pub own: f32,
    /// To its friends together.
    pub friends: f32,
    /// To all others together.
    pub opponents: f32,
}

impl Payoff {
    /// These utilities to the one who chooses, to its friends and to all others.
    pub fn new(own: f32, friends: f32, opponents: f32) -> Self {
        Self {
            own,
            friends,
            opponents,
        }
    }

    pub(crate) fn plus(self, factor: f32, other: Self) -> Self {
        Self {
            own: self.own + factor * other.own,
            friends: self.friends + factor * other.friends,
            opponents: self.opponents + factor * other.opponents,
        }
    }
}

/// Options, what may come of each, and what that is worth.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PayoffTable {
    pub(crate) rows: Vec<PayoffRow>,
    pub(crate) cells: Vec<PayoffCell>,
}

/// One option.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PayoffRow {
    /// What it is called.
    pub name: Name,
    /// Whether it was in the running. Coping and mood may leave an option out.
    pub is_considered: bool,
    /// The mean of its payoffs by their odds.
    pub expected: Payoff,
    /// What the criterion makes of it. The highest wins.
    pub score: f32,
    cells: Range<usize>,
}

/// One outcome of an option.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PayoffCell {
    /// The state of the world. Minimum regret compares options where this is the same.
    pub name: Name,
    /// Its odds as the character sees them. At 0 no criterion counts it.
    pub probability: f32,
    /// Its utility, less the option's cost, plus the discounted worth of what follows.
    pub payoff: Payoff,
}

impl PayoffCell {
    /// An outcome with these odds and this payoff.
    pub fn new(name: impl Into<Name>, probability: f32, payoff: Payoff) -> Self {
        Self {
            name: name.into(),
            probability,
            payoff,
        }
    }
}

impl PayoffTable {
    /// Adds an option with its outcomes, whose odds should add up to 1.
    pub fn add(&mut self, name: impl Into<Name>, outcomes: impl IntoIterator<Item = PayoffCell>) {
        let first = self.cells.len();
        self.cells.extend(outcomes);
        self.close_row(name.into(), first, true);
    }

    /// Scores every option by `criterion`, and gives the position of the best. The earlier of two equals wins.
    pub fn choose(&mut self, criterion: Criterion) -> Option<usize> {
        for position in 0..self.rows.len() {
            self.rows[position].score = self.score(&self.rows[position], criterion);
        }
        let considered = self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.is_considered);
        let best = considered.reduce(|best, other| {
            if other.1.score > best.1.score {
                other
            } else {
                best
            }
        });
        best.map(|(position, _)| position)
    }

    /// The options in order.
    pub fn rows(&self) -> &[PayoffRow] {
        &self.rows
    }

    /// The outcomes of one of its [`rows`](Self::rows).
    pub fn outcomes(&self, row: &PayoffRow) -> &[PayoffCell] {
        self.cells.get(row.cells.clone()).unwrap_or_default()
    }

    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.cells.clear();
    }

    /// Makes a row of the cells from `first` on.
    pub(crate) fn close_row(&mut self, name: Name, first: usize, is_considered: bool) {
        let expected = self.cells[first..]
            .iter()
            .fold(Payoff::default(), |sum, cell| {
                sum.plus(cell.probability, cell.payoff)
            });
        self.rows.push(PayoffRow {
            name,
            is_considered,
            expected,
            score: 0.0,
            cells: first..self.cells.len(),
        });
    }

    /// What a row is worth to one who looks ahead by `criterion`.
    pub(crate) fn worth(&self, row: &PayoffRow, criterion: Criterion) -> Payoff {
        let by_own = |a: &Payoff, b: &Payoff| a.own.total_cmp(&b.own);
        let payoffs = self.possible(row).map(|cell| cell.payoff);
        let extreme = match criterion {
            Criterion::Optimistic => payoffs.max_by(by_own),
            Criterion::Pessimistic => payoffs.min_by(by_own),
            _ => None,
        };
        extreme.unwrap_or(row.expected)
    }

    fn possible(&self, row: &PayoffRow) -> impl Iterator<Item = &PayoffCell> {
        self.outcomes(row)
            .iter()
            .filter(|cell| cell.probability > 0.0)
    }

    fn score(&self, row: &PayoffRow, criterion: Criterion) -> f32 {
        let Payoff {
            own,
            friends,
            opponents,
        } = self.worth(row, criterion);
        match criterion {
            Criterion::Greedy | Criterion::Optimistic | Criterion::Pessimistic => own,
            Criterion::Collaborative => own + friends,
            Criterion::Altruistic => own + friends + opponents,
            Criterion::Vengeful => 0.0 - opponents,
            Criterion::MinimumRegret => 0.0 - self.regret(row),
        }
    }

    /// In a state of the world that an option does not name, it is worth what is expected of it.
    fn regret(&self, row: &PayoffRow) -> f32 {
        let named = |row, state: &Name| {
            self.possible(row)
                .find(|cell| cell.name == *state)
                .map(|cell| cell.payoff.own)
        };
        let mut worst: f32 = 0.0;
        for rival in self.rows.iter().filter(|rival| rival.is_considered) {
            for cell in self.possible(rival) {
                worst =
                    worst.max(cell.payoff.own - named(row, &cell.name).unwrap_or(row.expected.own));
            }
            for cell in self.possible(row) {
                worst = worst
                    .max(named(rival, &cell.name).unwrap_or(rival.expected.own) - cell.payoff.own);
            }
        }
        worst
    }
}
