//! Characters of one profile with personalities of their own.

use affect_core::{BigFive, KeyPath, Pad, Problems, Table};

use super::Profile;
use crate::Mind;

pub(super) fn ranges(written: &Table<[f32; 2]>, problems: &mut Problems) -> [Option<[f32; 2]>; 5] {
    let mut ranges = [None; 5];
    for (name, range, path) in written.checked(&KeyPath::root().key("personalities"), problems) {
        match BigFive::TRAITS.iter().position(|&known| name == known) {
            Some(position) => {
                ranges[position] = Some(range.map(|end| problems.within(&path, end, -1.0..=1.0)))
            }
            None => problems.unknown(&path, "trait", name.as_str(), BigFive::TRAITS),
        }
    }
    ranges
}

impl Profile {
    /// A character's own personality, or else the profile's.
    pub fn personality(&self, mind: &Mind) -> BigFive {
        self.temperament.personality(&mind.feelings)
    }

    /// The mood that a character returns to.
    pub fn resting_mood(&self, mind: &Mind) -> Pad {
        self.temperament.resting_mood_of(&mind.feelings)
    }

    /// Gives a character its own personality. It then feels as it would under a profile that had this one.
    pub fn set_personality(&self, mind: &mut Mind, personality: BigFive) -> Result<(), Problems> {
        self.temperament
            .set_personality(&mut mind.feelings, personality)
    }

    /// Draws each trait for which the profile's `personalities` give a range. `uniform` gives numbers from 0 to 1.
    pub fn draw_personality(&self, mind: &mut Mind, mut uniform: impl FnMut() -> f32) {
        let mut personality = self.personality(mind);
        for (level, range) in personality.traits_mut().into_iter().zip(self.personalities) {
            if let Some([from, to]) = range {
                *level = (from + (to - from) * uniform()).clamp(-1.0, 1.0);
            }
        }
        // Only a draw that is no number is refused.
        let _ = self.set_personality(mind, personality);
    }
}
