//! The three strongest emotions of a moment.

use affect_core::{Emotion, Intensity};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

type Felt = (Emotion, Intensity);

/// Strongest first. Those at 0 only fill the room, which spares each memory a length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SmallVec<[Felt; 3]>", into = "SmallVec<[Felt; 3]>")]
pub(crate) struct Strongest([Felt; 3]);

const NOTHING: Felt = (Emotion::JOY, Intensity::ZERO);

impl Strongest {
    /// The intensities of one emotion add up, while it is among the three.
    pub(crate) fn of(emotions: impl IntoIterator<Item = Felt>) -> Self {
        let mut three = [NOTHING; 3];
        for (emotion, intensity) in emotions {
            let known = three
                .iter()
                .position(|&(known, so_far)| known == emotion && so_far > Intensity::ZERO);
            let sum =
                Intensity::clamped(known.map_or(0.0, |at| three[at].1.get()) + intensity.get());
            let mut at = known.unwrap_or(2);
            if sum > three[at].1 {
                three[at] = (emotion, sum);
                while at > 0 && three[at - 1].1 < sum {
                    three.swap(at - 1, at);
                    at -= 1;
                }
            }
        }
        Self(three)
    }

    pub(crate) fn as_slice(&self) -> &[Felt] {
        &self.0[..self.0.partition_point(|felt| felt.1 > Intensity::ZERO)]
    }
}

impl From<SmallVec<[Felt; 3]>> for Strongest {
    fn from(saved: SmallVec<[Felt; 3]>) -> Self {
        Self::of(saved)
    }
}

impl From<Strongest> for SmallVec<[Felt; 3]> {
    fn from(strongest: Strongest) -> Self {
        strongest.as_slice().into()
    }
}
