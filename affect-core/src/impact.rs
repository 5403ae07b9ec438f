//! How a mix of emotions bears on one factor of a decision.

use serde::{Deserialize, Serialize};

use crate::{Emotion, EmotionView, KeyPath, Name, Problems, Valence, Vocabulary};

/// The mean level of some emotions less that of others: `{ up = ["anger", "joy"], down = ["fear"] }`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ImpactSpec {
    /// The emotions that raise the factor.
    pub up: Vec<Name>,
    /// The emotions that lower it.
    pub down: Vec<Name>,
}

impl ImpactSpec {
    /// The impact that `up` raises and `down` lowers.
    pub fn new(up: &[&str], down: &[&str]) -> Self {
        let names = |list: &[&str]| list.iter().copied().map(Name::new).collect();
        Self {
            up: names(up),
            down: names(down),
        }
    }
}

/// The mean level of one list of emotions minus the mean of another. An empty list counts 0.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Impact {
    up: Box<[Emotion]>,
    down: Box<[Emotion]>,
}

impl Impact {
    /// The impact that `up` raises and `down` lowers.
    pub fn new(up: &[Emotion], down: &[Emotion]) -> Self {
        Self {
            up: up.into(),
            down: down.into(),
        }
    }

    /// Resolves the names in `spec`.
    pub fn compile(spec: &ImpactSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        let mut resolve = |key: &str, names: &[Name]| {
            let path = KeyPath::root().key(key);
            let each = names.iter().enumerate();
            each.filter_map(|(index, name)| {
                vocabulary.resolve(name, &path.index(index), &mut problems)
            })
            .collect()
        };
        let impact = Self {
            up: resolve("up", &spec.up),
            down: resolve("down", &spec.down),
        };
        problems.finish(impact)
    }

    /// The impact on a character who feels so.
    #[inline]
    pub fn of(&self, feelings: &(impl EmotionView + ?Sized)) -> Valence {
        let mean = |list: &[Emotion]| {
            let sum = list
                .iter()
                .fold(0.0, |sum, &emotion| sum + feelings.level(emotion).get());
            sum / list.len().max(1) as f32
        };
        Valence::clamped(mean(&self.up) - mean(&self.down))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Levels;

    #[test]
    fn an_impact_is_a_difference_of_means() {
        let feelings = Levels::default()
            .with(Emotion::JOY, 1.0)
            .with(Emotion::ANGER, 0.5)
            .with(Emotion::FEAR, 0.25);
        let of = |up, down| {
            Impact::compile(&ImpactSpec::new(up, down), &Vocabulary::default())
                .unwrap()
                .of(&feelings)
                .get()
        };
        assert_eq!(of(&["happiness", "anger"], &["fear"]), 0.5);
        assert_eq!(of(&[], &["fear", "distress"]), -0.125);
        assert_eq!(of(&[], &[]), 0.0);
    }
}
