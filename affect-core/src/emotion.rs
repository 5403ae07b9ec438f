//! The emotions that have names: the built-in ones, and those that users declare.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{KeyPath, Name, Problems, Tag};

/// The id of an emotion, or of a need such as hunger.
///
/// It depends on the emotion's name alone, so definitions compiled apart agree on it, and so do saves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Emotion(u32);

macro_rules! built_in {
    ($($(#[$doc:meta])* $id:literal $constant:ident $name:literal,)*) => {
        impl Emotion {
            $($(#[$doc])* pub const $constant: Self = Self($id);)*
        }

        const BUILT_IN_NAMES: [&str; BUILT_IN] = [$($name),*];
    };
}

pub(crate) const BUILT_IN: usize = 26;

// Saves hold these numbers.
built_in! {
    /// Something good befell oneself. Also spelt `happiness`.
    0 JOY "joy",
    /// Something bad befell oneself. Also spelt `sadness`.
    1 DISTRESS "distress",
    /// Something good befell a friend.
    2 HAPPY_FOR "happy_for",
    /// Something bad befell a friend.
    3 PITY "pity",
    /// Something bad befell a foe.
    4 GLOATING "gloating",
    /// Something good befell a foe.
    5 RESENTMENT "resentment",
    /// Something good may come.
    6 HOPE "hope",
    /// Something bad may come.
    7 FEAR "fear",
    /// A hope came true.
    8 SATISFACTION "satisfaction",
    /// A fear came true.
    9 FEARS_CONFIRMED "fears_confirmed",
    /// A fear came to nothing.
    10 RELIEF "relief",
    /// A hope came to nothing.
    11 DISAPPOINTMENT "disappointment",
    /// One's own deed was praiseworthy.
    12 PRIDE "pride",
    /// One's own deed was blameworthy.
    13 SHAME "shame",
    /// Another's deed was praiseworthy.
    14 ADMIRATION "admiration",
    /// Another's deed was blameworthy.
    15 REPROACH "reproach",
    /// Pride with joy.
    16 GRATIFICATION "gratification",
    /// Shame with distress.
    17 REMORSE "remorse",
    /// Admiration with joy.
    18 GRATITUDE "gratitude",
    /// Reproach with distress.
    19 ANGER "anger",
    /// An appealing object is present.
    20 LOVE "love",
    /// A repellent object is present.
    21 HATE "hate",
    /// Something suits one's preferences.
    22 LIKING "liking",
    /// Something goes against one's preferences.
    23 DISLIKING "disliking",
    /// Being under strain.
    24 STRESS "stress",
    /// Being worn out.
    25 FATIGUE "fatigue",
}

const ALIASES: [(&str, Emotion); 2] = [("happiness", Emotion::JOY), ("sadness", Emotion::DISTRESS)];

impl Emotion {
    /// The built-in emotion of this name, or else the id that declaring the name gives.
    /// [`Vocabulary::find`] catches misspellings instead.
    pub fn named(name: &str) -> Self {
        let tag = Tag::new(name);
        built_in_spellings()
            .find(|&(spelling, _)| Tag::new(spelling) == tag)
            .map_or(Self(tag.short() | 1 << 31), |(_, emotion)| emotion)
    }

    /// Where a built-in emotion sits in an array of them.
    #[inline]
    pub(crate) fn slot(self) -> Option<usize> {
        Some(self.0 as usize).filter(|&slot| slot < BUILT_IN)
    }

    /// Its bit in a set of emotions. The declared ones share one.
    #[inline]
    pub(crate) fn bit(self) -> u32 {
        1 << self.0.min(BUILT_IN as u32)
    }
}

impl fmt::Debug for Emotion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.slot() {
            Some(slot) => f.write_str(BUILT_IN_NAMES[slot]),
            None => write!(f, "Emotion({:#x})", self.0),
        }
    }
}

fn built_in() -> impl Iterator<Item = (&'static str, Emotion)> {
    BUILT_IN_NAMES.into_iter().zip((0..).map(Emotion))
}

fn built_in_spellings() -> impl Iterator<Item = (&'static str, Emotion)> {
    built_in().chain(ALIASES)
}

/// The emotions that a spec may name. The default holds the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    declared: Vec<(Name, Emotion)>,
}

impl Vocabulary {
    const MOST_DECLARED: usize = 1024;

    /// Adds the `emotions` list of a spec, found at `path`.
    /// Several specs may declare one emotion, but one list may not hold it twice.
    #[doc(hidden)]
    pub fn declare(&mut self, names: &[Name], path: &KeyPath, problems: &mut Problems) {
        for (index, name) in names.iter().enumerate() {
            let path = path.index(index);
            let emotion = Emotion::named(name.as_str());
            if index >= Self::MOST_DECLARED || self.declared.len() > Self::MOST_DECLARED {
                return problems.add(
                    &path,
                    format_args!("at most {} emotions can be declared", Self::MOST_DECLARED),
                );
            } else if name.is_blank() {
                problems.add(&path, "a name cannot be blank");
            } else if emotion.slot().is_some() {
                problems.add(
                    &path,
                    format_args!("`{name}` is built in and needs no declaration"),
                );
            } else if let Some(first) = names[..index].iter().find(|&first| first == name) {
                problems.add(
                    &path,
                    format_args!("`{name}` is already declared as `{first}`"),
                );
            } else {
                match self.declared.iter().find(|(_, known)| *known == emotion) {
                    Some((other, _)) if other != name => {
                        problems.add(
                            &path,
                            format_args!("`{name}` gets the same id as `{other}`; rename one"),
                        );
                    }
                    Some(_) => {}
                    None => self.declared.push((name.clone(), emotion)),
                }
            }
        }
    }

    /// This vocabulary with further emotions.
    pub fn with<N: Into<Name>>(
        mut self,
        names: impl IntoIterator<Item = N>,
    ) -> Result<Self, Problems> {
        let names: Vec<Name> = names.into_iter().map(Into::into).collect();
        let mut problems = Problems::new();
        self.declare(&names, &KeyPath::root().key("emotions"), &mut problems);
        problems.finish(self)
    }

    /// The emotion of this name, if there is one.
    pub fn find(&self, name: &str) -> Option<Emotion> {
        Some(Emotion::named(name)).filter(|&emotion| self.name(emotion).is_some())
    }

    /// The emotion that a spec names at `path`, or `None` after noting the nearest spelling.
    #[doc(hidden)]
    pub fn resolve(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Option<Emotion> {
        let found = self.find(name.as_str());
        if found.is_none() {
            let known = self.iter().chain(ALIASES).map(|(spelling, _)| spelling);
            problems.unknown(path, "emotion", name.as_str(), known);
        }
        found
    }

    /// The emotion's name as declared, if it is in this vocabulary.
    pub fn name(&self, emotion: Emotion) -> Option<&str> {
        match emotion.slot() {
            Some(slot) => Some(BUILT_IN_NAMES[slot]),
            None => self
                .declared
                .iter()
                .find(|(_, known)| *known == emotion)
                .map(|(name, _)| name.as_str()),
        }
    }

    /// Every emotion with its name: the built-in ones, then the others as declared.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Emotion)> {
        let declared = self
            .declared
            .iter()
            .map(|(name, emotion)| (name.as_str(), *emotion));
        built_in()
            .map(|(name, emotion)| -> (&str, Emotion) { (name, emotion) })
            .chain(declared)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_names_and_aliases_find_their_constants() {
        let vocabulary = Vocabulary::default();
        assert_eq!(
            vocabulary.find("Fears Confirmed"),
            Some(Emotion::FEARS_CONFIRMED)
        );
        assert_eq!(vocabulary.find("happiness"), Some(Emotion::JOY));
        assert_eq!(vocabulary.find("sadness"), Some(Emotion::DISTRESS));
        assert_eq!(vocabulary.name(Emotion::FATIGUE), Some("fatigue"));
        assert_eq!(vocabulary.find("hunger"), None);
    }

    #[test]
    fn a_declared_emotion_has_one_id_whatever_else_is_declared() {
        let one = Vocabulary::default().with(["Hunger"]).unwrap();
        let other = Vocabulary::default()
            .with(["socialness", "hunger"])
            .unwrap();
        assert_eq!(one.find("hunger"), other.find("HUNGER"));
        assert_eq!(one.name(Emotion::named("hunger")), Some("Hunger"));
    }

    #[test]
    fn bad_declarations_are_all_reported() {
        let problems = Vocabulary::default()
            .with(["fear", "_", "thirst", "Thirst"])
            .unwrap_err();
        assert_eq!(problems.iter().len(), 3);
    }
}
