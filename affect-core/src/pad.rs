//! Points of the pleasure, arousal and dominance space, and their algebra.

use std::ops::Neg;

use serde::{Deserialize, Serialize};

use crate::lanes::Lanes;
use crate::tangent::Tangent;
use crate::{Emotion, Intensity, OutOfRange, Valence};

/// A mood, or the push that an emotion gives to one: pleasure, arousal and dominance, each from −1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f32; 3]", into = "[f32; 3]")]
pub struct Pad([f32; 3]);

impl Pad {
    /// The centre of the space, which changes nothing that it is composed with.
    pub const NEUTRAL: Self = Self([0.0; 3]);

    /// The point with these coordinates, if each is in range.
    pub fn new(pleasure: f32, arousal: f32, dominance: f32) -> Result<Self, OutOfRange> {
        let check = |coordinate| Valence::new(coordinate).map(Valence::get);
        Ok(Self([check(pleasure)?, check(arousal)?, check(dominance)?]))
    }

    /// The push of `emotion` at full intensity; neutral for `stress`, `fatigue` and declared emotions.
    ///
    /// Sixteen are from Peña's Table 4.10, and the other eight from Gebhard's ALMA.
    #[inline]
    pub fn of(emotion: Emotion) -> Self {
        const PUSHES: [[f32; 3]; 24] = [
            [0.4, 0.2, 0.1],     // joy
            [-0.4, -0.2, -0.5],  // distress
            [0.4, 0.2, 0.2],     // happy_for
            [-0.4, -0.2, -0.5],  // pity
            [0.3, -0.3, -0.1],   // gloating
            [-0.2, -0.3, -0.2],  // resentment
            [0.2, 0.2, -0.1],    // hope
            [-0.64, 0.6, -0.43], // fear
            [0.3, -0.2, 0.4],    // satisfaction
            [-0.5, -0.3, -0.7],  // fears_confirmed
            [0.2, -0.3, 0.4],    // relief
            [-0.3, 0.1, -0.4],   // disappointment
            [0.4, 0.3, 0.3],     // pride
            [-0.3, 0.1, -0.6],   // shame
            [0.5, 0.3, -0.2],    // admiration
            [-0.3, -0.1, 0.4],   // reproach
            [0.6, 0.5, 0.4],     // gratification
            [-0.3, 0.1, -0.6],   // remorse
            [0.4, 0.2, -0.3],    // gratitude
            [-0.51, 0.59, 0.25], // anger
            [0.3, 0.1, 0.2],     // love
            [-0.6, 0.6, 0.3],    // hate
            [0.4, 0.16, -0.24],  // liking
            [-0.4, 0.2, 0.1],    // disliking
        ];
        emotion
            .slot()
            .and_then(|slot| PUSHES.get(slot))
            .map_or(Self::NEUTRAL, |&push| Self(push))
    }

    /// How pleasant it is.
    #[inline]
    pub fn pleasure(self) -> f32 {
        self.0[0]
    }

    /// How alert and active it is.
    pub fn arousal(self) -> f32 {
        self.0[1]
    }

    /// How much in control it feels.
    pub fn dominance(self) -> f32 {
        self.0[2]
    }

    /// The two together (⊕): their tangents add, so the result nears the edge of the space but stays within ±0.99.
    #[must_use]
    pub fn compose(self, other: Self) -> Self {
        Self::from_tangent(self.tangent() + other.tangent())
    }

    /// Each coordinate times `intensity`.
    #[inline]
    #[must_use]
    pub fn scaled(self, intensity: Intensity) -> Self {
        Self::from_lanes(self.lanes() * intensity.get())
    }

    /// The length in tangent space (Peña's B.20).
    #[inline]
    pub fn norm(self) -> f32 {
        self.tangent().length()
    }

    /// The Euclidean distance to `other`, by which moods get their tags.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self.lanes() - other.lanes()).squared_length().sqrt()
    }

    pub(crate) fn clamped(coordinates: [f32; 3]) -> Self {
        Self(coordinates.map(|coordinate| Valence::clamped(coordinate).get()))
    }

    #[inline]
    pub(crate) fn tangent(self) -> Tangent {
        Tangent::of(self.lanes())
    }

    #[inline]
    pub(crate) fn from_tangent(tangent: Tangent) -> Self {
        Self::from_lanes(tangent.point())
    }

    #[inline]
    pub(crate) fn lanes(self) -> Lanes {
        Lanes::new(self.0)
    }

    #[inline]
    pub(crate) fn from_lanes(lanes: Lanes) -> Self {
        Self(lanes.axes())
    }
}

impl Neg for Pad {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

impl TryFrom<[f32; 3]> for Pad {
    type Error = OutOfRange;

    fn try_from([pleasure, arousal, dominance]: [f32; 3]) -> Result<Self, OutOfRange> {
        Self::new(pleasure, arousal, dominance)
    }
}

impl From<Pad> for [f32; 3] {
    fn from(pad: Pad) -> Self {
        pad.0
    }
}
