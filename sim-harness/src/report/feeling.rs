//! An emotion and its cause, in words and as data.

use affect_core::{ActorId, Emotion};
use appraisal::{Appraised, Cause, Dictionary, Profile, Via};
use serde_json::{Value, json};

use super::rounded;
use crate::Leaf;

/// Describes the emotions of one character.
pub(crate) struct Describer<'a> {
    pub(crate) profile: &'a Profile,
    /// A network's states are hoped for under names that no profile has.
    pub(crate) leaves: &'a [Leaf],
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
            (Cause::Consequence(_) | Cause::Goal { .. }, Some(other)) => {
                let side = if matches!(felt.emotion, Emotion::PITY | Emotion::HAPPY_FOR) {
                    "friend"
                } else {
                    "foe"
                };
                format!("over {tag} for {other}, a {side}")
            }
            (Cause::Prospect(_), Some(other)) => format!("over {tag} for {other}"),
            (_, Some(other)) => format!("at {other} over {tag}"),
            (_, None) => format!("over {tag}"),
        };
        let how = match felt.via {
            Via::Hearsay(teller) => format!(", as {} tells it", (self.name_of)(teller)),
            Via::Recall => ", which this place brings back".to_owned(),
            Via::Blame => ", on learning who did it".to_owned(),
            Via::Timeout => ", which has not come".to_owned(),
            _ => String::new(),
        };
        format!(
            "{} ({:.2}) {why}{how}",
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
            "habituation": rounded(felt.habituation),
            "bias": rounded(felt.bias),
            "via": match felt.via {
                Via::Hearsay(_) => "hearsay",
                Via::Recall => "recall",
                Via::Blame => "blame",
                Via::Timeout => "timeout",
                _ => "senses",
            },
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
            Cause::Goal { concern, .. } => ("goal", Dictionary::Concerns, concern),
            Cause::Standard(tag) => ("standard", Dictionary::Concerns, tag),
            Cause::Preference(tag) => ("preference", Dictionary::Concerns, tag),
            Cause::Concerns(tag) => ("compound", Dictionary::Concerns, tag),
            Cause::Prospect(tag) => ("prospect", Dictionary::Consequences, tag),
            Cause::Rule(tag) => ("rule", Dictionary::Rules, tag),
            _ => return ("other", "?"),
        };
        (
            kind,
            self.profile
                .dictionaries()
                .name(dictionary, tag)
                .or_else(|| {
                    self.leaves
                        .iter()
                        .map(Leaf::name)
                        .find(|name| name.tag() == tag)
                })
                .map_or("?", |name| name.as_str()),
        )
    }
}
