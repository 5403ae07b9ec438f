//! Catching an emotion from someone near.

use std::time::Duration;

use affect_core::{Emotion, GameTime};

use super::Profile;
use crate::cause::Verdict;
use crate::{Actor, Cause, Mind, Observer, Via};

/// The share of what it lacks that one catch gives. Mood and temper can at most quadruple it, so it never overshoots.
const STEP: f32 = 0.25;
const FAINTEST: f32 = 0.02;

impl Profile {
    /// The emotions that its characters catch from others.
    pub fn contagious_emotions(&self) -> impl Iterator<Item = Emotion> + Clone {
        self.contagion.catches.iter().map(|&(emotion, _)| emotion)
    }

    /// From how far they catch those, and how often.
    pub fn contagion(&self) -> (f32, Duration) {
        (self.contagion.within, self.contagion.every)
    }

    /// How much of `emotion` a character shows for others to [catch](Self::catch). Above 0.5 it is usually in a mood over it.
    pub fn shown(&self, mind: &Mind, emotion: Emotion, now: Duration) -> f32 {
        self.temperament.depth(&mind.feelings, emotion, now.into())
    }

    /// Has a character come a step nearer to its share of an emotion that `other` has [`shown`](Self::shown).
    /// It never comes to feel as much as they do, so contagion dies out.
    pub fn catch(
        &self,
        mind: &mut Mind,
        other: &Actor,
        (emotion, shown): (Emotion, f32),
        now: Duration,
        observer: &mut impl Observer,
    ) {
        let Some(&(_, share)) = self
            .contagion
            .catches
            .iter()
            .find(|(known, _)| *known == emotion)
        else {
            return;
        };
        self.update(mind, now, observer);
        let (step, now) = (
            STEP * (share * shown - self.shown(mind, emotion, now)),
            GameTime::from(now),
        );
        if step >= FAINTEST {
            let verdict = Verdict {
                emotion,
                cause: Cause::Contagion,
                about: Some(other.id()),
                value: share,
                weight: step / share,
            };
            let circumstances =
                self.circumstances(mind, None, Via::Contagion(other.id()), 1.0, now);
            self.feel(
                mind,
                self.felt(verdict, &circumstances).as_slice(),
                now,
                observer,
            );
        }
    }
}
