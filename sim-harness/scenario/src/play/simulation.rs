//! A scenario being played: making one, stepping it, and who is in it.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use affect_core::{ActorId, Emotion, Intensity, Place};
use affect_runtime::{Error, Executor, MemberMut, Output, Population};
use affect_trace::{Log, Trace};

use super::state::{Play, State};
use crate::definition::scene::Scene;
use crate::expectation::Verdict;
use crate::load::Scenario;

/// A scenario being played, in a game as in the harness.
///
/// The game may [move](MemberMut::set_place) anyone, take over [walking](Self::take_over_walking), a
/// [verb](Self::take_over_verb), an [action](Self::take_over_action) or a [condition](Self::set_condition), and
/// [emit](Self::emit) the scenario's events. What it does not take over runs as in `sim-harness run`, to the same
/// [digest](Self::digest).
///
/// It dereferences to its [`Population`], which answers questions about the members.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) scene: Arc<Scene>,
    pub(crate) state: State,
    /// How often its scenario has been replaced.
    pub(crate) reloads: u64,
}

impl Deref for Simulation {
    type Target = Population;

    fn deref(&self) -> &Population {
        &self.state.population
    }
}

impl Simulation {
    /// With the characters and then the things that `scenario` declares, under ids that count from 0.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let (mut simulation, scene) = (Self::empty(scenario, seed), &*scenario.scene);
        for (position, kind) in scene.kinds.iter() {
            for (number, id) in kind.ids().enumerate() {
                let rng = &mut simulation.state.population.rng;
                let cell = kind.start.pick_in(number / kind.in_a_block, rng, |cell| {
                    scene.grid.is_open(cell)
                });
                simulation.state.spawn(
                    scene,
                    id,
                    position,
                    cell.unwrap_or_default().place(scene.grid.area()),
                );
            }
        }
        simulation.state.deal_ties(scene);
        simulation
    }

    /// With nobody, for a game that [spawns](Self::spawn) everyone itself or is about to [restore](Self::restore).
    pub fn empty(scenario: &Scenario, seed: u64) -> Self {
        Self {
            scene: scenario.scene.clone(),
            state: State::new(&scenario.scene, seed),
            reloads: 0,
        }
    }

    /// Plays every tick that begins by `now`, the game time since the game began, and replaces `output` with all that
    /// has come about since the last step. It goes on past the scenario's `ticks`, but not past an [ending](Self::ending).
    pub fn step(&mut self, now: Duration, output: &mut Output) {
        while self.next_tick() <= now && self.state.ending.is_none() {
            self.play(|play| play.tick());
            self.record();
        }
        self.state.population.hand_over(output);
    }

    /// Whether `run` would stop here: at an ending, or after the scenario's `ticks`.
    pub fn is_over(&self) -> bool {
        self.state.ending.is_some() || self.ticks() >= self.scene.ticks
    }

    /// The name of the ending that has stopped it, such as `won` or `ending 2`.
    pub fn ending(&self) -> Option<String> {
        self.scene.ending_names().nth(self.state.ending?)
    }

    /// Adds a character or thing that the scenario declares as `kind`, under an `id` that nobody has.
    pub fn spawn(&mut self, id: ActorId, kind: &str, place: Place) -> Result<MemberMut<'_>, Error> {
        let kind = self.scene.scope.kinds.require(kind)?;
        self.check_vacancy(id)?;
        let who = self.state.spawn(&self.scene, id, kind, place);
        self.state.tie_newcomer(&self.scene, who);
        self.member_mut(id)
    }

    /// As [`Population::despawn`]. Actions that are aimed at them fail.
    pub fn despawn(&mut self, id: ActorId) -> Result<(), Error> {
        self.state.despawn(id)
    }

    /// As [`Population::forget`].
    pub fn forget(&mut self, id: ActorId) {
        self.state.population.forget(id);
    }

    /// One who is there, to move or change.
    pub fn member_mut(&mut self, id: ActorId) -> Result<MemberMut<'_>, Error> {
        self.state.population.member_mut(id)
    }

    /// As [`Population::set_executor`].
    pub fn set_executor(&mut self, executor: impl Executor) {
        self.state.population.set_executor(executor);
    }

    /// As [`Population::watch`].
    pub fn watch(&mut self, emotion: Emotion, level: Intensity) -> Result<(), Error> {
        self.state.population.watch(emotion, level)
    }

    /// As [`Population::trace_all`].
    pub fn trace_all(&mut self, trace: Trace) {
        self.state.population.trace_all(trace);
    }

    /// As [`Population::trace_only`].
    pub fn trace_only(&mut self, trace: Trace, actors: &[ActorId]) -> Result<(), Error> {
        self.state.population.trace_only(trace, actors)
    }

    /// As [`Population::trace_mut`].
    pub fn trace_mut(&mut self) -> Option<&mut Trace> {
        self.state.population.trace_mut()
    }

    /// As [`Population::end_trace`].
    pub fn end_trace(&mut self) {
        self.state.population.end_trace();
    }

    /// Lets the rules work, and note what happens for the trace.
    pub(crate) fn play<T>(&mut self, work: impl FnOnce(&mut Play<'_>) -> T) -> T {
        let mut log = std::mem::take(&mut self.state.population.log);
        let result = work(&mut Play {
            scene: &self.scene,
            state: &mut self.state,
            log: &mut log,
        });
        self.state.population.log = log;
        result
    }

    pub(crate) fn record(&mut self) {
        if let Some((mut recorder, records)) = self.state.population.take_recorder() {
            recorder.record(self, records);
            self.state.population.put_recorder(recorder);
        }
    }
}

/// For the command line, which tells a story and judges the expectations.
#[doc(hidden)]
impl Simulation {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// A step of one tick, which notes what happens in `log`.
    pub fn step_aloud(&mut self, log: &mut Log, output: &mut Output) {
        std::mem::swap(log, &mut self.state.population.log);
        self.step(self.next_tick(), output);
        std::mem::swap(log, &mut self.state.population.log);
    }

    pub fn verdicts(&self) -> &[Verdict] {
        &self.state.verdicts
    }

    pub fn ending_position(&self) -> Option<usize> {
        self.state.ending
    }

    /// Makes the whole run this long, if that is longer than the scenario. A shorter one is only cut short.
    pub fn extend_to(&mut self, ticks: u64) {
        let (played, now, state) = (self.ticks(), self.now(), &mut self.state);
        let was_over = played > 0 && played == state.length && state.ending.is_none();
        state.length = state.length.max(ticks);
        if was_over && played < state.length {
            // What was settled only because the run was over is open again.
            let last = state
                .verdicts
                .iter_mut()
                .filter(|verdict| [Verdict::Met(now), Verdict::Unmet(now)].contains(verdict));
            last.for_each(|verdict| *verdict = Verdict::Open);
            self.play(|play| play.judge());
        }
    }
}
