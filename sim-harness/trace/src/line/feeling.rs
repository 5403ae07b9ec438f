//! Emotions, moods and memories as a trace holds them.

use std::fmt;

use affect_core::{Name, Table};
use serde::{Deserialize, Serialize};

use crate::prose::{hyphenated, quoted};

/// One emotion that was raised, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feeling {
    pub emotion: Name,
    pub intensity: f64,
    pub cause: Cause,
    /// Who told of the event, if it was hearsay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teller: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<EventSummary>,
}

/// The intensity is |`value`| × `weight`, capped at 1, × `scale` × `habituation` × `bias`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub kind: Ground,
    pub tag: Name,
    pub about: Option<Name>,
    pub value: f64,
    pub weight: f64,
    pub scale: f64,
    pub habituation: f64,
    pub(crate) bias: f64,
    pub via: Channel,
}

/// Which sort of value was touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    Action,
    Harm,
    Agency,
    Consequence,
    Compound,
    Object,
    Goal,
    Standard,
    Preference,
    Prospect,
    Rule,
    Soothing,
    Contagion,
    #[serde(other)]
    Other,
}

/// How it came to the character's notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Hearsay,
    Recall,
    Blame,
    Timeout,
    Contagion,
    #[serde(other)]
    Senses,
}

/// An event, by its action or else its first consequence. It prints as `"steal" by Thief on Baker`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventSummary {
    pub id: u64,
    pub what: Option<Name>,
    pub source: Option<Name>,
    pub target: Option<Name>,
}

/// A change of mood, or with no `was` the mood that a character is first found in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoodChange {
    pub mood: Name,
    pub was: Option<Name>,
    pub by: MoodCause,
    pub pad: [f64; 3],
    /// From `pad` to this mood, and then to the nearest other.
    pub(crate) distances: Table<f64>,
    /// Where the character rests, if its moods are measured from there. It then has no `distances`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rest: Option<[f64; 3]>,
    /// Whether it is an everyday mood that emotions lead to.
    #[serde(default, rename = "led", skip_serializing_if = "std::ops::Not::not")]
    pub is_led: bool,
    /// The emotions that it keeps up.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub(crate) sustains: Table<f64>,
    /// What moved it here since the last change, most first.
    pub(crate) pushes: Vec<Push>,
}

/// What put a character in its mood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MoodCause {
    Temperament,
    Feelings,
    /// The return towards rest.
    Fading,
    /// The game imposed it.
    Decree,
    /// Something from before the trace began.
    #[serde(other)]
    Unknown,
}

/// Like feelings, and what they did to the mood together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Push {
    pub emotion: Name,
    pub count: u32,
    /// The sum of their intensities.
    pub total: f64,
    /// Their part of all that pushed this way, each faded as the mood fades.
    pub share: f64,
    /// They were not all about the one whom the strongest is about.
    #[serde(default, rename = "others", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_others: bool,
    /// When the strongest was felt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<f64>,
    /// `None` for feelings that were stirred with no event.
    pub strongest: Option<Feeling>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recollection {
    #[serde(flatten)]
    pub event: EventSummary,
    /// When it happened.
    pub from: f64,
    pub place: Option<[f64; 2]>,
    pub importance: f64,
    pub credence: f64,
    pub emotions: Table<f64>,
}

/// One step of a relation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shift {
    pub with: Name,
    pub from: f64,
    pub to: f64,
    /// The deed that it comes of. One with no source is no longer laid at their door.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<EventSummary>,
    /// Or else a sentence on what did it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// One telling of a story.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gossip {
    pub teller: Name,
    pub hearer: Name,
    pub event: EventSummary,
    #[serde(rename = "believed")]
    pub is_believed: bool,
    /// The teller gives it as what it saw or did itself.
    #[serde(rename = "first_hand")]
    pub is_first_hand: bool,
    #[serde(rename = "lie")]
    pub is_lie: bool,
}

impl MoodChange {
    /// Whether it is to an everyday mood that no emotion leads to, such as `calm`.
    pub fn is_rest(&self) -> bool {
        self.rest.is_some() && !self.is_led
    }

    /// The pushes that are worth naming, most first.
    pub fn causes(&self) -> impl Iterator<Item = &Push> {
        let ranked = self.pushes.iter().enumerate();
        ranked
            .filter(|&(rank, push)| rank == 0 || push.share >= 0.05)
            .map(|(_, push)| push)
    }
}

impl Feeling {
    /// Such as `pity (0.48) over "be hit" for Fighter, a friend`. `me` is who feels it.
    pub fn words(&self, me: &Name) -> String {
        let emotion = hyphenated(&self.emotion);
        format!("{emotion} ({:.2}) {}", self.intensity, self.occasion(me))
    }

    /// Such as `over "be hit" for Fighter, a friend`.
    pub(crate) fn occasion(&self, me: &Name) -> String {
        let tag = quoted(&self.cause.tag);
        let why = match (self.cause.kind, self.other(me)) {
            (Ground::Contagion, Some(other)) => format!("caught from {other}"),
            (Ground::Object, _) => format!("at the sight of {tag}"),
            (Ground::Consequence | Ground::Goal, Some(other)) => {
                format!("over {tag} for {other}, a {}", self.side())
            }
            (Ground::Prospect, Some(other)) => format!("over {tag} for {other}"),
            (_, Some(other)) => format!("at {other} over {tag}"),
            (_, None) => format!("over {tag}"),
        };
        match (self.cause.via, &self.teller) {
            (_, Some(teller)) => format!("{why}, as {teller} tells it"),
            (Channel::Recall, _) => why + ", which this place brings back",
            (Channel::Blame, _) => why + ", on learning who did it",
            (Channel::Timeout, _) => why + ", which has not come",
            _ => why,
        }
    }

    /// Whom it is about, unless that is `me`.
    pub fn other(&self, me: &Name) -> Option<&Name> {
        self.cause.about.as_ref().filter(|&about| about != me)
    }

    /// What the one whose fortune this is about must be, for it to be felt so.
    pub fn side(&self) -> &'static str {
        if self.emotion == *"pity" || self.emotion == *"happy_for" {
            "friend"
        } else {
            "foe"
        }
    }
}

impl fmt::Display for EventSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.what {
            Some(what) => f.write_str(&quoted(what)),
            None => f.write_str("something"),
        }?;
        [("by", &self.source), ("on", &self.target)]
            .into_iter()
            .filter_map(|(word, name)| Some((word, name.as_ref()?)))
            .try_for_each(|(word, name)| write!(f, " {word} {name}"))
    }
}
