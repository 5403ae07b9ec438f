//! The plain view of emotion levels that trees, networks and maps read.

use smallvec::SmallVec;

use crate::emotion::BUILT_IN;
use crate::{Emotion, Intensity};

/// How strongly a character feels each emotion now.
///
/// Deciders read nothing else of a character's feelings, so a game with its own emotion model
/// implements this, or fills a [`Levels`].
pub trait EmotionView {
    /// The level of `emotion`; zero for one that the character knows nothing of.
    fn level(&self, emotion: Emotion) -> Intensity;
}

/// The view of a character who feels nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calm;

impl EmotionView for Calm {
    #[inline]
    fn level(&self, _: Emotion) -> Intensity {
        Intensity::ZERO
    }
}

impl<V: EmotionView + ?Sized> EmotionView for &V {
    #[inline]
    fn level(&self, emotion: Emotion) -> Intensity {
        (**self).level(emotion)
    }
}

/// Emotion levels that stay as they are set. All start at zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Levels {
    built_in: [Intensity; BUILT_IN],
    declared: SmallVec<[(Emotion, Intensity); 4]>,
}

impl Levels {
    /// These levels with `emotion` at `level`, which is clamped to 0..1.
    #[must_use]
    pub fn with(mut self, emotion: Emotion, level: f32) -> Self {
        self.set(emotion, Intensity::clamped(level));
        self
    }

    /// Sets the level of one emotion.
    pub fn set(&mut self, emotion: Emotion, level: Intensity) {
        if let Some(slot) = emotion.slot() {
            self.built_in[slot] = level;
        } else if let Some((_, old)) = self
            .declared
            .iter_mut()
            .find(|(known, _)| *known == emotion)
        {
            *old = level;
        } else {
            self.declared.push((emotion, level));
        }
    }
}

impl EmotionView for Levels {
    #[inline]
    fn level(&self, emotion: Emotion) -> Intensity {
        match emotion.slot() {
            Some(slot) => self.built_in[slot],
            None => self
                .declared
                .iter()
                .find(|(known, _)| *known == emotion)
                .map_or(Intensity::ZERO, |&(_, level)| level),
        }
    }
}
