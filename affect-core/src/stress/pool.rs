//! The stressor pool. Easing is linear, so each stressor is eased by itself, in closed form.

use std::f64::consts::LN_2;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Pooling, StressSpec};
use crate::{GameTime, Intensity, KeyPath, Name, NumberOr, Problems, Tag, Valence, seconds};

/// How high repeats pile up, which bounds the time to recover from them.
const TALLEST: f64 = 4.0;
/// Below this a stressor has left the pool, and no longer counts towards a mean.
const FAINT: f64 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Pool {
    pub(super) stressors: Vec<Stressor>,
    pooling: Pooling,
    /// Per second, as is a stressor's `decay`.
    easing: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Stressor {
    pub(super) name: Name,
    intensity: f64,
    decay: f64,
    lasts: Option<Duration>,
}

/// What one kind of stressor has done to a character, as of `at`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Dose {
    pub(super) stressor: Tag,
    target: f64,
    eased: f64,
    /// How far it counts as a member of the pool, eased likewise.
    presence: f64,
    at: GameTime,
    holds_until: GameTime,
}

/// What meeting a stressor did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exposure {
    /// It brought new distress.
    Distress,
    /// It renewed a lasting distress that was still holding.
    Renewed,
    /// It brought eustress.
    Eustress,
}

impl Dose {
    pub(super) fn is_sound(&self) -> bool {
        // Easing may overshoot by a rounding error.
        self.target.abs() <= TALLEST
            && self.eased.abs() <= TALLEST + 1.0
            && (0.0..=1.0).contains(&self.presence)
    }
}

impl Pool {
    pub(super) fn compile(spec: &StressSpec, path: &KeyPath, problems: &mut Problems) -> Self {
        let rate = |half_life: f64, path: KeyPath, problems: &mut Problems| {
            LN_2 / problems.within(&path, half_life, 0.001..=1e9)
        };
        let mut stressors = Vec::new();
        for (name, written, path) in spec.stressors.checked(&path.key("stressors"), problems) {
            let (intensity, at, half_life, lasts) = match *written {
                NumberOr::Number(intensity) => (intensity, path.clone(), None, None),
                NumberOr::Table(full) => (
                    full.intensity,
                    path.key("intensity"),
                    full.half_life,
                    full.lasts,
                ),
            };
            let intensity = problems.check(&at, Valence::new(intensity));
            stressors.push(Stressor {
                name: name.clone(),
                intensity: intensity.unwrap_or_default().get().into(),
                decay: rate(half_life.unwrap_or(10.0), path.key("half_life"), problems),
                lasts: lasts.and_then(|lasts| problems.check(&path.key("lasts"), seconds(lasts))),
            });
        }
        Self {
            stressors,
            pooling: spec.pool,
            easing: rate(spec.easing.unwrap_or(0.3), path.key("easing"), problems),
        }
    }

    pub(super) fn find(&self, stressor: Tag) -> Option<&Stressor> {
        self.stressors
            .iter()
            .find(|known| known.name.tag() == stressor)
    }

    pub(super) fn expose(
        &self,
        doses: &mut Vec<Dose>,
        tag: Tag,
        strength: Intensity,
        now: GameTime,
    ) -> Option<Exposure> {
        let stressor = self.find(tag)?;
        let amount = stressor.intensity * f64::from(strength.get());
        if amount == 0.0 {
            return None;
        }
        let position = doses
            .iter()
            .position(|dose| dose.stressor == tag)
            .unwrap_or_else(|| {
                doses.reserve_exact(self.stressors.len().saturating_sub(doses.len()));
                doses.push(Dose {
                    stressor: tag,
                    target: 0.0,
                    eased: 0.0,
                    presence: 0.0,
                    at: now,
                    holds_until: GameTime::START,
                });
                doses.len() - 1
            });
        let dose = &mut doses[position];
        let was_holding = dose.target != 0.0 && dose.holds_until >= now;
        *dose = self.advanced(dose, stressor, now);
        match stressor.lasts {
            None => dose.target = (dose.target + amount).clamp(-TALLEST, TALLEST),
            Some(lasts) => {
                dose.target = if amount > 0.0 {
                    dose.target.max(amount)
                } else {
                    dose.target.min(amount)
                };
                dose.holds_until = dose.holds_until.max(now + lasts);
            }
        }
        Some(match stressor.lasts {
            _ if amount < 0.0 => Exposure::Eustress,
            Some(_) if was_holding => Exposure::Renewed,
            _ => Exposure::Distress,
        })
    }

    pub(super) fn relieve(doses: &mut [Dose], tag: Tag, now: GameTime) {
        for dose in doses.iter_mut().filter(|dose| dose.stressor == tag) {
            dose.holds_until = dose.holds_until.min(now);
        }
    }

    /// The level, and the target that it is easing towards.
    pub(super) fn read(&self, doses: &[Dose], now: GameTime) -> [Intensity; 2] {
        let (mut level, mut target, mut presence, mut count) = (0.0, 0.0, 0.0_f64, 0.0_f64);
        for dose in doses {
            if let Some(stressor) = self.find(dose.stressor) {
                let dose = self.advanced(dose, stressor, now);
                level += dose.eased;
                target += dose.target;
                presence += dose.presence;
                count += f64::from(dose.target.abs() >= FAINT);
            }
        }
        let pooled = match self.pooling {
            Pooling::Sum => [level, target],
            Pooling::Mean => [level / presence.max(1.0), target / count.max(1.0)],
        };
        pooled.map(|value| Intensity::clamped(value as f32))
    }

    fn advanced(&self, dose: &Dose, stressor: &Stressor, now: GameTime) -> Dose {
        let (easing, decay) = (self.easing, stressor.decay);
        let ease = |from: f64, to: f64, time: f64| to + (from - to) * libm::exp(-easing * time);
        let elapsed = now.since(dose.at).as_secs_f64();
        let held = dose.holds_until.since(dose.at).as_secs_f64().min(elapsed);
        let fading = elapsed - held;

        // ∫ easing · e^(−easing (t − s)) · e^(−decay s) ds, in a form that holds as the two rates meet.
        let gap = (easing - decay).abs();
        let spread = if gap == 0.0 {
            fading
        } else {
            -libm::expm1(-gap * fading) / gap
        };
        let followed = easing * spread * libm::exp(-easing.min(decay) * fading);

        let present = match dose.target.abs() {
            height if height < FAINT => 0.0,
            height => elapsed.min(held + libm::log(height / FAINT) / decay),
        };
        Dose {
            target: dose.target * libm::exp(-decay * fading),
            eased: ease(ease(dose.eased, dose.target, held), 0.0, fading) + dose.target * followed,
            presence: ease(ease(dose.presence, 1.0, present), 0.0, elapsed - present)
                .clamp(0.0, 1.0),
            at: now.max(dose.at),
            ..*dose
        }
    }
}
