//! What a character expects of an effect, feeling as it does.

use std::time::Duration;

use affect_core::{Intensity, Valence};

use crate::delay::Delay;
use crate::model::{Condition, Effect, EffectId, Model, Origin};
use crate::parameters::{Parameters, Tuning};

/// One outcome that a character expects of a behavior, for appraisal to hope for or fear.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExpectedEffect {
    /// What to give [`Network::learn_delay`](crate::Network::learn_delay) when it comes true.
    pub id: EffectId,
    /// What comes true.
    pub condition: Condition,
    /// That state's position in [`Network::states`](crate::Network::states); `None` for an emotion.
    pub state_index: Option<usize>,
    /// How likely it seems (prob_emo).
    pub probability: Intensity,
    /// How good it seems.
    pub benevolence: Valence,
    /// When it should come true, as written or as learned.
    pub delay: Delay,
    /// The point in that interval that the character counts on (t_emo).
    pub expected_delay: Duration,
}

impl ExpectedEffect {
    pub(crate) fn new(model: &Model, index: usize, delay: Delay, outlook: Outlook) -> Self {
        let effect = &model.effects[index];
        let prospect = Prospect::new(effect, delay);
        Self {
            id: EffectId(index as u32),
            condition: model.condition(effect.literal),
            state_index: match model.states[effect.literal.state()].origin {
                Origin::Input(index) => Some(index),
                Origin::Emotion(_) => None,
            },
            probability: Intensity::clamped(outlook.probability(prospect)),
            benevolence: effect.benevolence,
            delay,
            expected_delay: delay.at(-f64::from(prospect.sign * outlook.haste)),
        }
    }
}

/// The numbers of an effect that a cycle reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prospect {
    pub(crate) probability: f32,
    /// Of its benevolence: −1, 0 or 1.
    pub(crate) sign: f32,
    pub(crate) middle: f32,
    pub(crate) reach: f32,
}

impl Prospect {
    pub(crate) fn new(effect: &Effect, delay: Delay) -> Self {
        let benevolence = effect.benevolence.get();
        Self {
            probability: effect.probability,
            sign: f32::from(i8::from(benevolence > 0.0) - i8::from(benevolence < 0.0)),
            middle: delay.middle as f32,
            reach: delay.reach as f32,
        }
    }
}

/// How a character sees every effect now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    /// E_I·K
    confidence: f32,
    /// E_I·c
    haste: f32,
    discount_rate: f32,
}

impl Outlook {
    pub(crate) fn new(tuning: &Tuning, parameters: &Parameters) -> Self {
        Self {
            confidence: parameters.optimism * tuning.on_probabilities,
            haste: parameters.optimism * tuning.on_delays,
            discount_rate: parameters.discount_rate,
        }
    }

    /// prob_emo·T_f
    #[inline]
    pub(crate) fn weight(self, prospect: Prospect) -> f32 {
        self.probability(prospect) * self.discount(prospect)
    }

    #[inline]
    pub(crate) fn probability(self, prospect: Prospect) -> f32 {
        let bent = prospect.probability * (1.0 + prospect.sign * self.confidence);
        if bent < 1.0 { bent } else { 1.0 }
    }

    #[inline]
    pub(crate) fn seconds(self, prospect: Prospect) -> f32 {
        let bent = prospect.middle - prospect.reach * prospect.sign * self.haste;
        if bent > 0.0 { bent } else { 0.0 }
    }

    #[inline]
    pub(crate) fn discount(self, prospect: Prospect) -> f32 {
        1.0 / (1.0 + self.discount_rate * self.seconds(prospect))
    }
}
