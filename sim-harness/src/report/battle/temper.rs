//! Why a fighter's mood changed, in a few words.

use affect_core::{Emotion, Pad, Temperament};
use appraisal::Appraised;

use crate::report::listed;

/// A fighter's mood at its last change, and how much of each emotion he has felt since.
#[derive(Debug)]
pub(super) struct Temper {
    pad: Pad,
    felt: Vec<(Emotion, f32)>,
}

impl Temper {
    pub(super) fn new(pad: Pad) -> Self {
        Self {
            pad,
            felt: Vec::new(),
        }
    }

    pub(super) fn feel(&mut self, felt: &Appraised) {
        match self
            .felt
            .iter_mut()
            .find(|(emotion, _)| *emotion == felt.emotion)
        {
            Some((_, sum)) => *sum += felt.intensity.get(),
            None => self.felt.push((felt.emotion, felt.intensity.get())),
        }
    }

    /// Names the one or two emotions that did most to push the mood the way that it went.
    pub(super) fn turn(&mut self, to: Pad, temperament: &Temperament) -> String {
        let [from, to] = [std::mem::replace(&mut self.pad, to), to].map(<[f32; 3]>::from);
        let along = |emotion| {
            let push = <[f32; 3]>::from(temperament.push_of(emotion));
            (0..3)
                .map(|axis| push[axis] * (to[axis] - from[axis]))
                .sum::<f32>()
        };
        let mut causes: Vec<_> = self
            .felt
            .drain(..)
            .map(|(emotion, sum)| (along(emotion) * sum, emotion))
            .collect();
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = causes.first().map_or(0.0, |cause| cause.0 / 3.0).max(0.0);
        let mut names: Vec<String> = (causes.iter().take(2).filter(|cause| cause.0 > least))
            .filter_map(|&(_, emotion)| {
                Some(temperament.vocabulary().name(emotion)?.replace('_', "-"))
            })
            .collect();
        // So that those who turn together can share a line.
        names.sort_unstable();
        if names.is_empty() {
            "as the mood fades".to_owned()
        } else {
            format!("from {}", listed(&names))
        }
    }
}
