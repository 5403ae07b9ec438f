//! One character's stress: its state, and the calls that change it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Stress;
use super::pool::{Dose, Exposure, Pool};
use super::reservoirs::{Drain, HEAVIEST};
use super::tally::Tally;
use crate::{GameTime, Intensity, Tag};

/// Everything in it is known by name, so it fits an edited definition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StressState {
    pub(super) doses: Vec<Dose>,
    pub(super) drains: Vec<Drain>,
    pub(super) is_resting: bool,
    pub(super) setbacks: Tally,
    pub(super) successes: Tally,
    /// How long the task takes, and when it must be done.
    pub(super) deadline: Option<(GameTime, GameTime)>,
}

impl StressState {
    pub(crate) fn is_sound(&self) -> bool {
        self.doses.iter().all(Dose::is_sound) && self.drains.iter().all(Drain::is_sound)
    }
}

/// Changes what strains one character, from one moment on.
/// For a character without [`Stress`], and for names that it does not declare, nothing happens.
#[derive(Debug)]
pub struct Strain<'a> {
    stress: Option<&'a Stress>,
    state: &'a mut Option<Box<StressState>>,
    now: GameTime,
}

impl<'a> Strain<'a> {
    pub(crate) fn new(
        stress: Option<&'a Stress>,
        state: &'a mut Option<Box<StressState>>,
        now: GameTime,
    ) -> Self {
        Self { stress, state, now }
    }

    /// Puts `stressor` into the pool, at this share of its intensity. `None` if nothing came of it.
    pub fn expose(&mut self, stressor: impl Into<Tag>, strength: Intensity) -> Option<Exposure> {
        let (stress, state, now) = self.parts()?;
        stress
            .pool
            .expose(&mut state.doses, stressor.into(), strength, now)
    }

    /// Lets a lasting stressor start to fade.
    pub fn relieve(&mut self, stressor: impl Into<Tag>) {
        if let Some((_, state, now)) = self.parts() {
            Pool::relieve(&mut state.doses, stressor.into(), now);
        }
    }

    /// Counts an adverse event, which raises event stress for a while.
    pub fn count_setback(&mut self) {
        if let Some((stress, state, now)) = self.parts() {
            state.setbacks.add(stress.window, now);
        }
    }

    /// Counts a favourable event, which lowers it.
    pub fn count_success(&mut self) {
        if let Some((stress, state, now)) = self.parts() {
            state.successes.add(stress.window, now);
        }
    }

    /// Sets a task that `takes` so long to do well and is `due` at that game time, in place of any other.
    pub fn set_deadline(&mut self, takes: Duration, due: Duration) {
        if let Some((_, state, _)) = self.parts() {
            state.deadline = Some((takes.into(), due.into()));
        }
    }

    /// Ends the time pressure.
    pub fn clear_deadline(&mut self) {
        if let Some(state) = self.state {
            state.deadline = None;
        }
    }

    /// Sets the load on a reservoir (PMF) until it is set again. Anything but a positive number is no load.
    pub fn set_load(&mut self, reservoir: impl Into<Tag>, load: f32) {
        let load = if load > 0.0 { load.min(HEAVIEST) } else { 0.0 };
        self.change(
            reservoir.into(),
            |drain| drain.load != load,
            |drain| drain.load = load,
        );
    }

    /// Takes this share of a reservoir's fatigue away at once, as a meal or a bandage does.
    pub fn refill(&mut self, reservoir: impl Into<Tag>, share: Intensity) {
        self.change(
            reservoir.into(),
            |_| true,
            |drain| drain.spent *= 1.0 - f64::from(share.get()),
        );
    }

    /// Says whether the character rests, for the reservoirs that recover only then.
    pub fn set_resting(&mut self, is_resting: bool) {
        let Some((stress, state, _)) = self.parts() else {
            return;
        };
        if state.is_resting != is_resting {
            for reservoir in &stress.reservoirs {
                self.change(reservoir.name.tag(), |_| true, |_| {});
            }
            self.state
                .iter_mut()
                .for_each(|state| state.is_resting = is_resting);
        }
    }

    /// Drops the stressors and reservoirs that an edited definition no longer has, and says whether there were any.
    pub fn adapt(&mut self) -> bool {
        let (Some(stress), Some(state)) = (self.stress, self.state.as_mut()) else {
            return self.state.take().is_some();
        };
        let before = state.doses.len() + state.drains.len();
        state
            .doses
            .retain(|dose| stress.pool.find(dose.stressor).is_some());
        state
            .drains
            .retain(|drain| stress.reservoir(drain.reservoir).is_some());
        state.doses.len() + state.drains.len() < before
    }

    fn parts(&mut self) -> Option<(&'a Stress, &mut StressState, GameTime)> {
        Some((self.stress?, self.state.get_or_insert_default(), self.now))
    }

    /// A change that is no news leaves the state alone, so that saying it every tick adds no rounding error.
    fn change(
        &mut self,
        tag: Tag,
        is_news: impl FnOnce(&Drain) -> bool,
        change: impl FnOnce(&mut Drain),
    ) -> Option<()> {
        let (stress, state, now) = self.parts()?;
        let reservoir = stress.reservoir(tag)?;
        let position = state.drains.iter().position(|drain| drain.reservoir == tag);
        let fresh = Drain {
            reservoir: tag,
            load: 0.0,
            spent: 0.0,
            at: now,
        };
        let mut drain =
            Some(position.map_or(fresh, |known| state.drains[known])).filter(is_news)?;
        (drain.spent, drain.at) = (
            reservoir.spent(&drain, state.is_resting, now),
            now.max(drain.at),
        );
        change(&mut drain);
        match position {
            Some(known) => state.drains[known] = drain,
            None => {
                state
                    .drains
                    .reserve_exact(stress.reservoirs.len().saturating_sub(state.drains.len()));
                state.drains.push(drain);
            }
        }
        Some(())
    }
}
