//! What training leaves: a table of odds that a game plays from.

use std::fmt;

use affect_core::{Format, Grown};
use rand::Rng;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::action::{Action, Actions};
use crate::chance;
use crate::environment::{Agent, Environment, Payoff, Seat, Tally};
use crate::error::Error;
use crate::knowledge::Knowledge;
use crate::space::{Space, State};

/// What a state's odds add up to, but for rounding.
const CERTAIN: f64 = 10_000.0;

/// The odds of each action in each state, in three bytes an entry. It needs no trainer, never
/// changes, and can be shared by any number of characters. Save it through any serde format.
///
/// Where all the actions that it favours are masked, it takes the allowed one that it valued most.
/// In a state that training never met, it takes any.
#[derive(Clone, PartialEq)]
pub struct Strategy {
    space: Space,
    actions: Actions,
    width: usize,
    odds: Vec<u16>,
    /// How many actions of the state were valued more.
    ranks: Vec<u8>,
    /// Q(s, a) of the actions that were ever allowed. Empty unless a learner is to go on from it.
    values: Vec<Option<f32>>,
}

/// A training's checkpoint holds a hash of this text, so it must not change.
impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strategy")
            .field("space", &self.space)
            .field("actions", &self.actions)
            .field("width", &self.width)
            .field("odds", &self.odds)
            .field("ranks", &self.ranks)
            .finish()
    }
}

impl Strategy {
    /// The strategy that takes any allowed action: a baseline, or a stand-in until one is trained.
    pub fn random(space: &Space) -> Self {
        let (states, width) = (space.states().len(), space.actions().len());
        Self {
            space: space.clone(),
            actions: Actions::first(width),
            width,
            odds: vec![0; states * width],
            ranks: vec![0; states * width],
            values: Vec::new(),
        }
    }

    /// Refuses a game whose states or actions are not the ones learned. Call it once after loading.
    pub fn check(&self, game: &Space) -> Result<(), Error> {
        self.space.check_fit(game)
    }

    /// Draws one of the `allowed` actions; the first action if none is.
    #[inline]
    pub fn choose(&self, state: State, allowed: Actions, rng: &mut (impl Rng + ?Sized)) -> Action {
        let allowed = allowed.among(self.actions);
        let favoured = (self.row(&self.odds, state))
            .and_then(|odds| chance::weighted(allowed, |action| odds[action].into(), rng));
        favoured.unwrap_or_else(|| chance::any(self.best_ranked(state, allowed), rng))
    }

    /// The probability that [`choose`](Self::choose) gives `action`.
    pub fn probability(&self, state: State, allowed: Actions, action: Action) -> f64 {
        let allowed = allowed.among(self.actions);
        let odds = |action: usize| {
            self.row(&self.odds, state)
                .map_or(0.0, |odds| odds[action].into())
        };
        let total: f64 = allowed.indices().map(odds).sum();
        let fallbacks = self.best_ranked(state, allowed);
        if total > 0.0 && allowed.contains(action) {
            odds(action.index()) / total
        } else if total == 0.0 && fallbacks.contains(action) {
            1.0 / fallbacks.len() as f64
        } else {
            0.0
        }
    }

    /// Plays `episodes` of a game that it fits, and returns their mean fitness.
    pub fn score(
        &self,
        game: &mut impl Environment,
        episodes: u64,
        rng: &mut impl Rng,
    ) -> Result<f64, Error> {
        self.check(game.space())?;
        let mut examinee = Examinee {
            strategy: self,
            tally: Tally::default(),
        };
        let mut total = 0.0;
        for _ in 0..episodes {
            game.play(&mut examinee, rng);
            total += examinee.tally.close()?;
        }
        Ok(total / episodes.max(1) as f64)
    }

    /// The states and actions that it was learned for.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The states that training met, in order.
    pub fn known_states(&self) -> impl Iterator<Item = State> {
        let is_known = |odds: &[u16]| odds.iter().any(|&odds| odds > 0);
        (self.space.states())
            .filter(move |&state| self.row(&self.odds, state).is_some_and(is_known))
    }

    /// A learner's policy if it has one, and otherwise its best actions.
    pub(crate) fn distil(space: &Space, knowledge: &Knowledge) -> Self {
        let mut strategy = Self::random(space);
        let rows = (strategy.odds.chunks_mut(strategy.width))
            .zip(strategy.ranks.chunks_mut(strategy.width));
        for (state, (odds, ranks)) in rows.enumerate() {
            // An action that was never allowed still has its first value, which may look the best.
            let offered = knowledge.offered[state];
            let values = knowledge.values.row(state);
            ranks.fill(offered.len() as u8);
            for action in offered.indices() {
                ranks[action] = offered
                    .indices()
                    .filter(|&other| values[other] > values[action])
                    .count() as u8;
            }
            let policy = knowledge.has_policy().then(|| knowledge.policy.row(state));
            let policy =
                policy.filter(|policy| offered.indices().any(|action| policy[action] > 0.0));
            let weight = |action: usize| {
                policy.map_or(f64::from(ranks[action] == 0), |policy| policy[action])
            };
            let total: f64 = offered.indices().map(weight).sum();
            for action in offered.indices() {
                odds[action] = (weight(action) / total * CERTAIN).round() as u16;
            }
        }
        strategy
    }

    pub(crate) fn with_values(mut self, knowledge: &Knowledge) -> Self {
        let rows = knowledge.offered.iter().enumerate();
        let entries = rows.flat_map(|(state, offered)| {
            let row = knowledge.values.row(state).iter().enumerate();
            row.map(|(action, &value)| {
                let value = (value as f32).clamp(f32::MIN, f32::MAX);
                offered.contains(Action::new(action)).then_some(value)
            })
        });
        self.values = entries.collect();
        self
    }

    /// Writes what it knows into blank tables of its space. `None` if it was kept without its values.
    pub(crate) fn teach(&self, knowledge: &mut Knowledge) -> Option<()> {
        for state in self.known_states() {
            let (odds, values) = (self.row(&self.odds, state)?, self.row(&self.values, state)?);
            let (state, total) = (
                state.index(),
                odds.iter().copied().map(f64::from).sum::<f64>(),
            );
            for (action, (&odds, value)) in odds.iter().zip(values).enumerate() {
                if let &Some(value) = value {
                    *knowledge.values.entry_mut(state, action) = value.into();
                    knowledge.offered[state] = knowledge.offered[state].with(Action::new(action));
                }
                for table in [&mut knowledge.policy, &mut knowledge.average] {
                    if table.states() > 0 {
                        *table.entry_mut(state, action) = f64::from(odds) / total;
                    }
                }
            }
        }
        Some(())
    }

    #[inline]
    fn row<'a, T>(&self, table: &'a [T], state: State) -> Option<&'a [T]> {
        table
            .get(state.index().checked_mul(self.width)?..)?
            .get(..self.width)
    }

    fn best_ranked(&self, state: State, allowed: Actions) -> Actions {
        let rank = |action: usize| self.row(&self.ranks, state).map(|ranks| ranks[action]);
        let best = allowed.indices().map(rank).min();
        allowed
            .indices()
            .filter(|&action| Some(rank(action)) == best)
            .map(Action::new)
            .collect()
    }
}

impl Agent for &Strategy {
    #[inline]
    fn choose(
        &mut self,
        _: &mut Seat,
        state: State,
        allowed: Actions,
        rng: &mut (impl Rng + ?Sized),
    ) -> Action {
        Strategy::choose(self, state, allowed, rng)
    }
}

/// A strategy whose payoffs are counted, and whose game's faults are noticed.
struct Examinee<'a> {
    strategy: &'a Strategy,
    tally: Tally,
}

impl Agent for Examinee<'_> {
    fn choose(
        &mut self,
        _: &mut Seat,
        state: State,
        allowed: Actions,
        rng: &mut (impl Rng + ?Sized),
    ) -> Action {
        let Strategy { space, actions, .. } = self.strategy;
        self.tally
            .note(state.admit(allowed.among(*actions), space.states().len()));
        Strategy::choose(self.strategy, state, allowed, rng)
    }

    fn reward(&mut self, _: &mut Seat, payoff: impl Into<Payoff>) {
        self.tally.count(payoff.into());
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    space: Space,
    /// Only for the states that training met, in order.
    rows: Vec<SavedRow>,
    /// Format 2 added these: for each row, the positions of the actions that were tried, with their values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<Vec<(u8, f32)>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRow {
    state: State,
    odds: Vec<u16>,
    ranks: Vec<u8>,
}

impl Serialize for Strategy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.known_states().filter_map(|state| {
            let odds = self.row(&self.odds, state)?.to_vec();
            let ranks = self.row(&self.ranks, state)?.to_vec();
            Some(SavedRow { state, odds, ranks })
        });
        let values = self.known_states();
        let values = values.filter_map(|state| {
            let row = self.row(&self.values, state)?.iter().zip(0..);
            Some(
                row.filter_map(|(&value, action)| Some((action, value?)))
                    .collect(),
            )
        });
        let values: Vec<_> = values.collect();
        Saved {
            format: if values.is_empty() { 1 } else { 2 },
            values,
            space: self.space.clone(),
            rows: rows.collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Strategy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(Grown::new(deserializer, &[3]))?;
        let mut strategy = Self::random(&saved.space);
        let (states, width) = (saved.space.states().len(), strategy.width);
        let mut previous = None;
        if !saved.values.is_empty() {
            strategy.values = vec![None; states * width];
        }
        for (place, SavedRow { state, odds, ranks }) in saved.rows.into_iter().enumerate() {
            let values = saved.values.get(place).filter(|values| {
                values
                    .iter()
                    .all(|&(action, value)| usize::from(action) < width && value.is_finite())
            });
            let fault = if state.index() >= states {
                "is not in the strategy's space"
            } else if previous.replace(state) >= Some(state) {
                "is out of order, or there twice"
            } else if odds.len() != width || ranks.len() != width {
                "needs odds and a rank for each action"
            } else if odds.iter().all(|&odds| odds == 0) {
                "gives no action any odds"
            } else if values.is_none() && !saved.values.is_empty() {
                "needs a list of its actions with finite values"
            } else {
                for &(action, value) in values.into_iter().flatten() {
                    strategy.values[state.index() * width + usize::from(action)] = Some(value);
                }
                strategy.odds[state.index() * width..][..width].copy_from_slice(&odds);
                strategy.ranks[state.index() * width..][..width].copy_from_slice(&ranks);
                continue;
            };
            return Err(D::Error::custom(format_args!(
                "state {} {fault}",
                state.index()
            )));
        }
        Ok(strategy)
    }
}
