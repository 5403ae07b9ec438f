//! An emotion and its cause, in words and as data.

use affect_core::{ActorId, Emotion};
use appraisal::{Appraised, Cause, Dictionary, Profile};
use serde_json::{Value, json};

use super::rounded;

/// Describes the emotions of one character.
pub(crate) struct Describer<'a> {
    pub(crate) profile: &'a Profile,
    pub(crate) me: ActorId,
    pub(crate) name_of: &'a dyn Fn(ActorId) -> String,
}

impl Describer<'_> {
    /// Such as `pity (0.48) for Fighter, a friend, over "be hit"`.
    pub(crate) fn words(&self, felt: &Appraised) -> String {
        let (_, tag) = self.cause(felt.cause);
        let tag = format!("\"{}\"", tag.replace('_', " "));
        let other = felt
            .about
            .filter(|&about| about != self.me)
            .map(self.name_of);
        let why = match (felt.cause, other) {
            (Cause::Object(_), _) => format!("at the sight of {tag}"),
            (Cause::Consequence(_), Some(other))
                if matches!(felt.emotion, Emotion::PITY | Emotion::HAPPY_FOR) =>
            {
                format!("over {tag} for {other}, a friend")
            }
            (Cause::Consequence(_), Some(other)) => format!("over {tag} for {other}, a foe"),
            (_, Some(other)) => format!("at {other} over {tag}"),
            (_, None) => format!("over {tag}"),
        };
        format!(
            "{} ({:.2}) {why}",
            self.emotion(felt.emotion).replace('_', "-"),
            felt.intensity
        )
    }

    pub(crate) fn cause_as_data(&self, felt: &Appraised) -> Value {
        let (kind, tag) = self.cause(felt.cause);
        json!({
            "kind": kind,
            "tag": tag,
            "about": felt.about.map(self.name_of),
            "value": rounded(felt.value),
            "weight": rounded(felt.weight),
            "scale": rounded(felt.scale),
        })
    }

    pub(crate) fn emotion(&self, emotion: Emotion) -> &str {
        self.profile
            .temperament()
            .vocabulary()
            .name(emotion)
            .unwrap_or("?")
    }

    fn cause(&self, cause: Cause) -> (&'static str, &str) {
        let (kind, dictionary, tag) = match cause {
            Cause::Action(tag) => ("action", Dictionary::Actions, tag),
            Cause::Harm(tag) => ("harm", Dictionary::Consequences, tag),
            Cause::Consequence(tag) => ("consequence", Dictionary::Consequences, tag),
            Cause::Compound(tag) => ("compound", Dictionary::Consequences, tag),
            Cause::Object(tag) => ("object", Dictionary::Objects, tag),
            _ => return ("other", "?"),
        };
        (
            kind,
            self.profile
                .dictionaries()
                .name(dictionary, tag)
                .map_or("?", |name| name.as_str()),
        )
    }
}
