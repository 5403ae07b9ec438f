//! The push that each emotion gives the mood.

use crate::emotion::BUILT_IN;
use crate::lanes::Lanes;
use crate::{Emotion, KeyPath, Pad, Problems, Table, Vocabulary};

#[derive(Clone, Debug)]
pub(crate) struct Pushes {
    built_in: Box<[Lanes; BUILT_IN]>,
    written: Vec<(Emotion, Lanes)>,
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
                    .zip(problems.check(&path, Pad::try_from(push).map(Pad::lanes))),
            );
        }
        let mut built_in = Box::new([Lanes::ZERO; BUILT_IN]);
        let usual = vocabulary
            .iter()
            .map(|(_, emotion)| (emotion, Pad::of(emotion).lanes()));
        for (emotion, push) in usual.chain(written.iter().copied()) {
            emotion
                .slot()
                .into_iter()
                .for_each(|slot| built_in[slot] = push);
        }
        Self { built_in, written }
    }

    #[inline]
    pub(crate) fn of(&self, emotion: Emotion) -> Lanes {
        *self.get(emotion)
    }

    #[inline]
    pub(crate) fn get(&self, emotion: Emotion) -> &Lanes {
        let declared = || {
            self.written
                .iter()
                .find(|(known, _)| *known == emotion)
                .map_or(&Lanes::ZERO, |(_, push)| push)
        };
        emotion
            .slot()
            .map_or_else(declared, |slot| &self.built_in[slot])
    }

    #[inline]
    pub(crate) fn pleasure(&self, emotion: Emotion) -> f32 {
        self.of(emotion).axes()[0]
    }

    #[inline]
    pub(crate) fn length(&self, emotion: Emotion) -> f32 {
        self.of(emotion).squared_length().sqrt()
    }
}
