//! Everything that follows from truths and feelings alone, worked out once for any number of cycles.

use affect_core::{Calm, EmotionView, Intensity};

use super::refill;
use crate::delay::Samples;
use crate::effect::{Outlook, Prospect};
use crate::model::{Literal, Mention, Model, Origin};
use crate::parameters::Parameters;
use crate::wiring::Wiring;

#[derive(Clone, Debug)]
pub(crate) struct Situation {
    pub(super) parameters: Parameters,
    /// τ by literal, and then one that is always true.
    pub(super) truths: Vec<f32>,
    /// I_g by goal.
    pub(super) importances: Vec<f32>,
    /// prob_emo·T_f by effect.
    pub(super) weights: Vec<f32>,
    /// e by behavior.
    pub(super) executabilities: Vec<f32>,
    /// 1 + Ψ by behavior, which may be negative.
    pub(super) leanings: Vec<f32>,
}

impl Default for Situation {
    fn default() -> Self {
        Self {
            parameters: Parameters {
                gamma: 0.0,
                delta: 0.0,
                beta: 0.0,
                delta_theta: 0.0,
                discount_rate: 0.0,
                optimism: 0.0,
            },
            truths: Vec::new(),
            importances: Vec::new(),
            weights: Vec::new(),
            executabilities: Vec::new(),
            leanings: Vec::new(),
        }
    }
}

impl Situation {
    pub(super) fn read(
        &mut self,
        model: &Model,
        wiring: &Wiring,
        learned: &[Samples],
        truths: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
    ) {
        self.parameters = model.tuning.feeling(feelings);
        self.read_truths(model, truths, feelings);
        self.weigh_goals(model);
        self.weigh_effects(model, wiring, learned);

        refill(&mut self.executabilities, model.behaviors.len(), 1.0);
        let (executabilities, truths) = (&mut self.executabilities[..], &self.truths[..]);
        for &(behavior, need) in &wiring.needs {
            executabilities[behavior as usize] *= truths[need.index()];
        }
        refill(&mut self.leanings, model.behaviors.len(), 1.0);
        let leanings = &mut self.leanings[..];
        for (emotion, influenced) in &wiring.influences {
            let level = feelings.level(*emotion).get();
            for &(behavior, strength) in influenced {
                leanings[behavior as usize] += level * strength;
            }
        }
    }

    /// The best that a calm character could meet: every goal relevant, every link open, nothing
    /// inhibited. It has no inertia, so totals are what one cycle gives.
    pub(crate) fn ideal(model: &Model, wiring: &Wiring) -> Self {
        let mut ideal = Self::default();
        ideal.read(model, wiring, &[], &[], &Calm);
        ideal.truths.fill(1.0);
        ideal.weigh_goals(model);
        (ideal.parameters.delta, ideal.parameters.beta) = (0.0, 0.0);
        ideal
    }

    pub(crate) fn read_truths(
        &mut self,
        model: &Model,
        given: &[Intensity],
        feelings: &(impl EmotionView + ?Sized),
    ) {
        refill(&mut self.truths, 2 * model.states.len() + 1, 1.0);
        let (pairs, _) = self.truths.as_chunks_mut();
        for (pair, state) in pairs.iter_mut().zip(&model.states) {
            let truth = match state.origin {
                Origin::Input(index) => given.get(index).copied().unwrap_or_default(),
                Origin::Emotion(emotion) => feelings.level(emotion),
            };
            *pair = [truth.get(), 1.0 - truth.get()];
        }
        for implication in &model.implications {
            let (least, conclusion) = (
                self.truth(implication.premise),
                implication.conclusion.literal,
            );
            if self.truth(conclusion) < least {
                self.truths[conclusion.index()] = least;
                self.truths[(!conclusion).index()] = 1.0 - least;
            }
        }
    }

    #[inline]
    pub(super) fn truth(&self, literal: Literal) -> f32 {
        self.truths[literal.index()]
    }

    #[inline]
    pub(crate) fn conjunction(&self, all: &[Mention]) -> f32 {
        all.iter().map(|it| self.truth(it.literal)).product()
    }

    fn weigh_goals(&mut self, model: &Model) {
        self.importances.resize(model.goals.len(), 0.0);
        for (index, goal) in model.goals.iter().enumerate() {
            self.importances[index] = goal.importance * self.conjunction(&goal.relevance);
        }
    }

    fn weigh_effects(&mut self, model: &Model, wiring: &Wiring, learned: &[Samples]) {
        let outlook = Outlook::new(&model.tuning, &self.parameters);
        self.weights.clear();
        self.weights
            .extend(wiring.prospects.iter().map(|it| outlook.weight(it)));
        for samples in learned {
            if let Some(delay) = samples.interval() {
                let effect = samples.effect as usize;
                self.weights[effect] = outlook.weight(Prospect::new(&model.effects[effect], delay));
            }
        }
    }
}
