//! A network's constants, and what feelings make of them.

use std::ops::RangeInclusive;

use affect_core::{
    Emotion, EmotionView, HalfLife, Impact, ImpactSpec, KeyPath, Problems, Vocabulary,
};
use serde::{Deserialize, Serialize};

use crate::sigmoid::Sigmoid;
use crate::spec::NetworkSpec;

/// Feelings raise γ, δ and β no further than this.
const CAP: f32 = 0.95;
pub(crate) const HIGHEST_THRESHOLD: f32 = 1e6;

/// A network's parameters for a character who feels as it does now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameters {
    /// Share of activation that a helpful link passes on (γ).
    pub gamma: f32,
    /// Share that a harmful link passes on, as inhibition (δ).
    pub delta: f32,
    /// Share of last cycle's activation that a behavior keeps (β).
    pub beta: f32,
    /// How far a threshold falls in a cycle without a choice (Δθ).
    pub delta_theta: f32,
    /// Impatience, per second: r·(1 + E_k).
    pub discount_rate: f32,
    /// From −1 to 1 (E_I).
    pub optimism: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    pub(crate) calm: Parameters,
    pub(crate) theta: f32,
    pub(crate) theta_floor: f32,
    pub(crate) sigmoid: Sigmoid,
    pub(crate) on_probabilities: f32,
    pub(crate) on_delays: f32,
    pub(crate) after_failure: f32,
    pub(crate) recovery: HalfLife,
    on_params: f32,
    impacts: Impacts,
}

impl Tuning {
    pub(crate) fn compile(
        spec: &NetworkSpec,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let (params, emotional) = (&spec.params, &spec.emotional);
        let mut check = |table: &str, key: &str, value: f32, range: RangeInclusive<f32>| {
            problems.within(&KeyPath::root().key(table).key(key), value, range)
        };
        let mut param = |key, value, range| check("params", key, value, range);
        let calm = Parameters {
            gamma: param("gamma", params.gamma, 0.0..=0.999),
            delta: param("delta", params.delta, 0.0..=0.999),
            beta: param("beta", params.beta, 0.0..=0.999),
            delta_theta: param("delta_theta", params.delta_theta, 0.0..=HIGHEST_THRESHOLD),
            discount_rate: param("discount_rate", params.discount_rate, 0.0..=1e6),
            optimism: 0.0,
        };
        let theta = param("theta", params.theta, 0.0..=HIGHEST_THRESHOLD);
        let theta_floor = param("theta_floor", params.theta_floor, 0.0..=theta);
        let gain = param("sigmoid_gain", params.sigmoid_gain, 0.1..=50.0);
        let midpoint = param("sigmoid_midpoint", params.sigmoid_midpoint, 0.0..=1.0);
        let after_failure = param("after_failure", params.after_failure, 0.0..=1.0);
        let mut share = |key, value| check("emotional", key, value, 0.0..=1.0);
        Self {
            calm,
            theta,
            theta_floor,
            sigmoid: Sigmoid::new(params.sigmoid, gain, midpoint),
            on_params: share("on_params", emotional.on_params),
            on_probabilities: share("on_probabilities", emotional.on_probabilities),
            on_delays: share("on_delays", emotional.on_delays),
            after_failure,
            recovery: problems
                .check(
                    &KeyPath::root().key("params").key("recovery"),
                    HalfLife::from_seconds(params.recovery),
                )
                .unwrap_or(HalfLife::ENDLESS),
            impacts: Impacts::compile(spec, vocabulary, problems),
        }
    }

    #[inline]
    pub(crate) fn feeling(&self, feelings: &(impl EmotionView + ?Sized)) -> Parameters {
        let (calm, impacts) = (&self.calm, &self.impacts);
        let bent =
            |base: f32, impact: &Impact| base * (1.0 + self.on_params * impact.of(feelings).get());
        let capped = |base: f32, impact| bent(base, impact).min(CAP.max(base));
        Parameters {
            gamma: capped(calm.gamma, &impacts.gamma),
            delta: capped(calm.delta, &impacts.delta),
            beta: capped(calm.beta, &impacts.beta),
            delta_theta: bent(calm.delta_theta, &impacts.delta_theta),
            discount_rate: calm.discount_rate * (1.0 + impacts.discount_rate.of(feelings).get()),
            optimism: impacts.optimism.of(feelings).get(),
        }
    }

    /// What undoes the swelling of activation by emotional inertia, which would hasten decisions.
    pub(crate) fn deflation(&self, parameters: &Parameters) -> f32 {
        (1.0 - parameters.beta) / (1.0 - self.calm.beta)
    }
}

#[derive(Clone, Debug)]
struct Impacts {
    gamma: Impact,
    delta: Impact,
    beta: Impact,
    delta_theta: Impact,
    discount_rate: Impact,
    optimism: Impact,
}

impl Impacts {
    fn compile(spec: &NetworkSpec, vocabulary: &Vocabulary, problems: &mut Problems) -> Self {
        const JOY: Emotion = Emotion::JOY;
        const FEAR: Emotion = Emotion::FEAR;
        const ANGER: Emotion = Emotion::ANGER;
        const DISTRESS: Emotion = Emotion::DISTRESS;
        const UPSET: [Emotion; 3] = [ANGER, DISTRESS, FEAR];

        // These lists stand in for discounting, so with it they would count twice.
        let foresight = if spec.params.discount_rate > 0.0 {
            Impact::default()
        } else {
            let hunger = Emotion::named("hunger");
            Impact::new(&[DISTRESS, Emotion::FATIGUE], &[FEAR, hunger, ANGER])
        };
        let mut impact = |key: &str, written: &Option<ImpactSpec>, usual: Impact| {
            let path = KeyPath::root().key("emotional").key(key);
            let compiled = written.as_ref().map(|it| Impact::compile(it, vocabulary));
            compiled
                .and_then(|compiled| problems.nested(&path, compiled))
                .unwrap_or(usual)
        };
        let lists = &spec.emotional;
        let (upset, cheerful) = (Impact::new(&UPSET, &[JOY]), Impact::new(&[JOY], &UPSET));
        let bold = Impact::new(&[JOY, ANGER], &[FEAR]);
        Self {
            gamma: impact("gamma", &lists.gamma, foresight.clone()),
            delta: impact("delta", &lists.delta, foresight),
            beta: impact("beta", &lists.beta, upset.clone()),
            delta_theta: impact("delta_theta", &lists.delta_theta, cheerful),
            discount_rate: impact("discount_rate", &lists.discount_rate, upset),
            optimism: impact("optimism", &lists.optimism, bold),
        }
    }
}
