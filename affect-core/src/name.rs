//! Names as people write them, and the ids they resolve to.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spellings;

/// The id of a name: a hash of it that ignores case, `-`, `_` and spaces.
///
/// A tag depends on nothing but its name, and is the same in every release and on every platform.
/// Saved state can therefore hold tags and still fit an edited definition.
///
/// It prints as its name, if a [`Name`] or a definition has had that. In a debug build, so does one made from a `&str`.
///
/// ```
/// # use affect_core::Tag;
/// assert_eq!(Tag::new("BE-HIT"), Tag::new("be_hit"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tag(#[serde(with = "crate::wide")] u64);

impl Tag {
    /// The tag of `name`. It costs one pass over the text, so keep the tags that a hot loop needs.
    pub fn new(name: &str) -> Self {
        // FNV-1a over code points.
        let hash = folded(name).fold(0xcbf2_9ce4_8422_2325_u64, |hash, letter| {
            (hash ^ u64::from(letter)).wrapping_mul(0x0000_0100_0000_01b3)
        });
        // Some formats, TOML among them, have only signed integers.
        Self(hash & (u64::MAX >> 1))
    }

    /// The hash itself, for deriving other ids from a name.
    #[inline]
    #[doc(hidden)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    pub(crate) fn short(self) -> u32 {
        (self.0 ^ (self.0 >> 32)) as u32
    }
}

impl From<&str> for Tag {
    fn from(name: &str) -> Self {
        let tag = Self::new(name);
        if cfg!(debug_assertions) {
            spellings::note(tag, name);
        }
        tag
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match spellings::of(*self) {
            Some(spelling) => f.pad(&spelling),
            None => write!(f, "#{}", self.0),
        }
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tag({self})")
    }
}

impl From<&Name> for Tag {
    fn from(name: &Name) -> Self {
        name.tag
    }
}

/// A name that keeps its spelling for output and compares by its [`Tag`]. Cloning allocates nothing.
#[derive(Clone)]
pub struct Name {
    tag: Tag,
    spelling: Arc<str>,
}

impl Name {
    /// A name spelt as given.
    pub fn new(spelling: &str) -> Self {
        let tag = Tag::new(spelling);
        spellings::note(tag, spelling);
        Self {
            tag,
            spelling: spelling.into(),
        }
    }

    /// The id that all spellings of this name share.
    #[inline]
    pub fn tag(&self) -> Tag {
        self.tag
    }

    /// The name as it was written.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// Whether nothing is left once `-`, `_` and spaces are ignored.
    #[doc(hidden)]
    pub fn is_blank(&self) -> bool {
        folded(&self.spelling).next().is_none()
    }
}

/// The candidate that `written` is most likely a misspelling of, if any is close.
#[doc(hidden)]
pub fn nearest_spelling<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and no typo hides beyond this many letters.
    const LETTERS: usize = 64;
    // An accent that is a mark of its own must not count as a second slip.
    let letters = |name| {
        folded(name)
            .filter(|letter| !matches!(letter, '\u{300}'..='\u{36f}'))
            .take(LETTERS)
    };
    let written: String = letters(written).collect();
    let length = written.chars().count();
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let other: String = letters(candidate).collect();
            let distance = strsim::osa_distance(&written, &other);
            let other_length = other.chars().count();
            let is_part = length.min(other_length) >= 4
                && (other.contains(&written) || written.contains(&other));
            (distance <= (length.max(other_length) / 3).max(1) || is_part)
                .then_some((distance, candidate))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The letters that count when names are compared.
#[doc(hidden)]
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&letter| !(letter == '-' || letter == '_' || letter.is_whitespace()))
        // Through upper case first, so that `ß` meets `SS` and `ς` meets `σ`.
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
}

impl Default for Name {
    fn default() -> Self {
        Self::new("")
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.tag == other.tag
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.tag == Tag::new(other)
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tag.hash(state);
    }
}

impl From<&str> for Name {
    fn from(spelling: &str) -> Self {
        Self::new(spelling)
    }
}

impl From<String> for Name {
    fn from(spelling: String) -> Self {
        Self::new(&spelling)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling.fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spelling)
    }
}

#[cfg(feature = "unstable-schemas")]
impl schemars::JsonSchema for Name {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Name".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string" })
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_are_equal_in_any_script() {
        for (a, b) in [
            ("BE-HIT", "be_hit"),
            ("BeHit", " be hit"),
            ("СТРАХ", "страх"),
            ("ΦΌΒΟΣ", "φόβος"),
            ("Straße", "STRASSE"),
        ] {
            assert_eq!(Name::new(a), Name::new(b));
        }
        assert_ne!(Name::new("orcs"), Name::new("@orcs"));
    }

    #[test]
    fn tags_never_change_because_saves_hold_them() {
        // The published FNV-1a value of "foobar", less its top bit.
        assert_eq!(
            Tag::new("Foo-Bar").0,
            0x8594_4171_f739_67e8 & (u64::MAX >> 1)
        );
    }

    #[test]
    fn a_tag_prints_as_its_name_once_that_is_known() {
        let tag = Tag::new("Be-Bewitched");
        assert_eq!(tag.to_string(), format!("#{}", tag.0));
        Name::new("be_bewitched");
        assert_eq!(format!("{tag} {tag:?}"), "be_bewitched Tag(be_bewitched)");
    }

    #[test]
    fn a_suggestion_is_made_only_when_close() {
        let emotions = ["anger", "fear", "fears_confirmed"];
        assert_eq!(nearest_spelling("angre", emotions), Some("anger"));
        assert_eq!(nearest_spelling("FAER", emotions), Some("fear"));
        assert_eq!(nearest_spelling("zeal", ["anger", "joy"]), None);
    }
}
