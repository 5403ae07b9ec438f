//! One mood of a temperament.

use crate::{Emotion, Intensity, Name, Pad, Tag};

/// A mood tag of a [`Temperament`](crate::Temperament), such as `afraid`.
#[derive(Clone, Debug)]
pub struct Mood {
    pub(super) index: usize,
    /// Its own name first.
    pub(super) lineage: Vec<Name>,
    /// For an everyday mood, where each of its emotions alone brings it on.
    pub(super) points: Vec<Pad>,
    pub(super) sustains: Vec<(Emotion, Intensity)>,
    pub(super) emotions: Vec<Emotion>,
    /// The [bits](Emotion::bit) of those.
    pub(super) bits: u32,
    pub(super) depth: f32,
    /// Where an everyday mood begins, for this personality.
    pub(super) distance_from_rest: f32,
}

impl Mood {
    /// The tag as it was declared.
    pub fn name(&self) -> &Name {
        &self.lineage[0]
    }

    /// Its position among [`Temperament::moods`](crate::Temperament::moods).
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its name and ever more general ones: `afraid`, `anxious`, `unpleasant`, `aroused`, `submissive`, `any`.
    pub fn lineage(&self) -> &[Name] {
        &self.lineage
    }

    /// Whether `tag` is this mood or a more general name for it.
    pub fn is_a(&self, tag: impl Into<Tag>) -> bool {
        let tag = tag.into();
        self.lineage.iter().any(|name| name.tag() == tag)
    }

    /// The distance from `point` to the nearest of this mood's reference points.
    #[inline]
    pub fn distance(&self, point: Pad) -> f32 {
        self.points.iter().fold(f32::INFINITY, |least, reference| {
            least.min(reference.distance(point))
        })
    }

    /// The emotions that lead to it, if it is an everyday mood. The mood of rest has none, and nor has one that is placed by points.
    pub fn emotions(&self) -> &[Emotion] {
        &self.emotions
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.depth > 0.0
            && self.depth == other.depth
            && self.is_within(other)
            && other.is_within(self)
    }

    /// Whether all that leads to this mood leads to `other` too.
    pub(super) fn is_within(&self, other: &Self) -> bool {
        self.emotions
            .iter()
            .all(|&emotion| other.comes_from(emotion))
    }

    #[inline]
    pub(super) fn comes_from(&self, emotion: Emotion) -> bool {
        self.bits & emotion.bit() != 0
            && (emotion.slot().is_some() || self.emotions.contains(&emotion))
    }

    pub(crate) fn sustained_emotions(&self) -> impl Iterator<Item = Emotion> {
        self.sustains.iter().map(|&(emotion, _)| emotion)
    }

    /// The level that this mood keeps `emotion` at or above.
    #[inline]
    pub fn sustained(&self, emotion: Emotion) -> Intensity {
        self.sustains
            .iter()
            .find(|(known, _)| *known == emotion)
            .map_or(Intensity::ZERO, |&(_, level)| level)
    }
}
