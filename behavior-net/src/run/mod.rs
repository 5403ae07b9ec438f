//! One cycle: read the situation, spread activation, select behaviors.

mod report;
mod select;
mod situation;
mod spread;

use affect_core::{EmotionView, Intensity};

use crate::model::{BehaviorId, Model};
use crate::observer::Observer;
use crate::state::NetworkState;
use crate::wiring::Wiring;
use select::Selection;

pub(crate) use situation::Situation;
pub(crate) use spread::Spreading;

/// Working memory for cycles. It holds nothing that a later cycle reads, so keep one for each
/// thread, for any characters and networks. It allocates only to grow.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub(crate) situation: Situation,
    spreading: Spreading,
    selection: Selection,
    /// Last cycle's activations, kept only for an observer.
    earlier: Vec<f32>,
}

impl Scratch {
    /// Scratch that has yet to grow.
    pub fn new() -> Self {
        Self::default()
    }
}

/// How the last cycle ended. Activations are in the [`NetworkState`].
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    scratch: &'a Scratch,
    cycles: u32,
}

impl<'a> Decision<'a> {
    /// The behaviors chosen, strongest first. They fit the resources together. Often there are none.
    pub fn selected(&self) -> &'a [BehaviorId] {
        &self.scratch.selection.selected
    }

    /// How many cycles ran.
    pub fn cycles(&self) -> u32 {
        self.cycles
    }

    /// How far a behavior's preconditions hold (e). One at 0 cannot run.
    pub fn executability(&self, behavior: BehaviorId) -> Intensity {
        let all = &self.scratch.situation.executabilities;
        Intensity::clamped(all.get(behavior.index()).copied().unwrap_or(0.0))
    }

    /// What a behavior brought against its thresholds and its rivals (h).
    pub fn execution_value(&self, behavior: BehaviorId) -> f32 {
        let all = &self.scratch.selection.values;
        all.get(behavior.index()).copied().unwrap_or(0.0)
    }
}

/// A state that fits its network, about to be cycled.
pub(crate) struct Run<'a> {
    pub(crate) model: &'a Model,
    pub(crate) wiring: &'a Wiring,
    pub(crate) state: &'a mut NetworkState,
}

impl Run<'_> {
    /// Cycles once, and again while nothing is chosen, up to `most` in all.
    pub(crate) fn until_choice<'s>(
        self,
        scratch: &'s mut Scratch,
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
        most: u32,
        observer: &mut (impl Observer + ?Sized),
    ) -> Decision<'s> {
        let Self {
            model,
            wiring,
            state,
        } = self;
        let Scratch {
            situation,
            spreading,
            selection,
            earlier,
        } = scratch;
        situation.read(model, wiring, &state.learned, truths, feelings);
        let mut cycles = 0;
        loop {
            let is_heard = observer.is_listening();
            if is_heard {
                earlier.clone_from(&state.shares);
            }
            spreading.spread(model, wiring, situation, state);
            selection.select(model, wiring, situation, state);
            if is_heard {
                let report = report::Report {
                    model,
                    wiring,
                    situation,
                    selection,
                    state,
                    earlier,
                };
                report.tell(observer);
            }
            selection.move_thresholds(model, situation, state);
            cycles += 1;
            if cycles >= most || !selection.selected.is_empty() {
                return Decision { scratch, cycles };
            }
        }
    }
}

/// Makes `list` hold `value`, `length` times.
#[inline]
fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
