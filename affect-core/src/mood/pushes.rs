//! The push that each emotion gives the mood.

use crate::emotion::BUILT_IN;
use crate::lanes::Lanes;
use crate::{Emotion, KeyPath, Pad, Problems, Table, Vocabulary};

#[derive(Clone, Debug)]
pub(crate) struct Pushes {
    built_in: Box<[Lanes; BUILT_IN]>,
    written: Vec<(Emotion, Pad)>,
}

impl Pushes {
    pub(crate) fn compile(
        spec: &Table<[f32; 3]>,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let mut written = Vec::new();
        for (name, &push, path) in
            spec.checked(&KeyPath::root().key("mood").key("pushes"), problems)
        {
            written.extend(
                vocabulary
                    .resolve(name, &path, problems)
                    .zip(problems.check(&path, Pad::try_from(push))),
            );
        }
        let mut built_in = Box::new([Lanes::ZERO; BUILT_IN]);
        let usual = vocabulary
            .iter()
            .map(|(_, emotion)| (emotion, Pad::of(emotion)));
        for (emotion, push) in usual.chain(written.iter().copied()) {
            emotion
                .slot()
                .into_iter()
                .for_each(|slot| built_in[slot] = push.lanes());
        }
        Self { built_in, written }
    }

    #[inline]
    pub(crate) fn of(&self, emotion: Emotion) -> Lanes {
        let declared = || {
            self.written
                .iter()
                .find(|(known, _)| *known == emotion)
                .map_or(Lanes::ZERO, |(_, push)| push.lanes())
        };
        emotion
            .slot()
            .map_or_else(declared, |slot| self.built_in[slot])
    }

    pub(crate) fn pleasure(&self, emotion: Emotion) -> f32 {
        self.of(emotion).axes()[0]
    }

    pub(crate) fn length(&self, emotion: Emotion) -> f32 {
        self.of(emotion).squared_length().sqrt()
    }
}
