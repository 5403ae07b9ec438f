//! How feelings weigh the options of an emotional selector (Johansson 2012, §4.2.4).

use affect_core::{EmotionView, Impact};

use crate::estimate::Estimate;
use crate::observer::Factors;

/// The checked form of an `EmotionalSpec`, which documents each field.
#[derive(Clone, Debug)]
pub(crate) struct Temperament {
    pub(crate) risk: Impact,
    pub(crate) time: Impact,
    pub(crate) plan: Impact,
    pub(crate) optimism: Impact,
    pub(crate) risk_sway: f32,
    pub(crate) time_sway: f32,
    pub(crate) plan_sway: f32,
    pub(crate) optimism_sway: f32,
    pub(crate) time_discount: f32,
    pub(crate) plan_discount: f32,
    pub(crate) risk_weight: f32,
    pub(crate) time_weight: f32,
    pub(crate) plan_weight: f32,
    pub(crate) decisiveness: f32,
}

impl Temperament {
    /// What an option weighs for a character who feels so.
    pub(crate) fn scales(
        &self,
        feelings: &dyn EmotionView,
    ) -> impl Fn(Estimate) -> Factors + use<> {
        let swayed =
            |sway: f32, impact: &Impact| (1.0 - sway + sway * impact.of(feelings).get()).max(0.0);
        let risk = self.risk_weight * (1.0 - self.risk.of(feelings).get() * self.risk_sway);
        let time = self.time_weight * swayed(self.time_sway, &self.time);
        let plan = self.plan_weight * swayed(self.plan_sway, &self.plan);
        let pessimism = 1.0 - self.optimism_sway * self.optimism.of(feelings).get();
        let (time_discount, plan_discount) = (self.time_discount, self.plan_discount);
        move |option| {
            let [least, most] = option.time;
            let delay = least + (most - least) / 2.0 * pessimism;
            Factors {
                risk: risk * option.risk,
                time: time * hyperbolic(time_discount * delay),
                plan: plan * hyperbolic(plan_discount * option.plan),
            }
        }
    }

    /// The chance that the option at `rank` (from 0, lightest first) of `count` is drawn first.
    pub(crate) fn odds(&self, rank: usize, count: usize) -> f32 {
        let reached = libm::powf(1.0 - self.decisiveness, rank as f32);
        if rank + 1 == count {
            reached
        } else {
            reached * self.decisiveness
        }
    }
}

fn hyperbolic(amount: f32) -> f32 {
    1.0 - 1.0 / (1.0 + amount)
}
