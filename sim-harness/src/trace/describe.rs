//! From the ids in an emotion or an event to the names that people know.

use affect_core::{ActorId, Emotion, Name, Tag};
use appraisal::{Actor, Appraised, Dictionaries, Dictionary, Event, Profile, Via};

use super::line::{Cause, Channel, Deed, Feeling, Ground};
use crate::Leaf;
use crate::prose::rounded;

/// Describes the emotions of one character.
pub(crate) struct Describer<'a> {
    pub(crate) profile: &'a Profile,
    /// A network's states are hoped for under names that no profile has.
    pub(crate) leaves: &'a [Leaf],
    pub(crate) me: ActorId,
    pub(crate) name_of: &'a dyn Fn(ActorId) -> String,
}

impl Describer<'_> {
    /// Such as `pity (0.48) over "be hit" for Fighter, a friend`.
    pub(crate) fn words(&self, felt: &Appraised) -> String {
        self.feeling(felt).words(&(self.name_of)(self.me).into())
    }

    /// It does not know the event.
    pub(crate) fn feeling(&self, felt: &Appraised) -> Feeling {
        let teller = match felt.via {
            Via::Hearsay(teller) => Some((self.name_of)(teller).into()),
            _ => None,
        };
        Feeling {
            emotion: self.emotion(felt.emotion).into(),
            intensity: rounded(felt.intensity.get()),
            cause: self.cause_as_data(felt),
            teller,
            event: None,
        }
    }

    pub(crate) fn cause_as_data(&self, felt: &Appraised) -> Cause {
        let (kind, tag) = self.ground(felt.cause).unwrap_or((Ground::Other, None));
        Cause {
            kind,
            tag: tag.cloned().unwrap_or_else(|| "?".into()),
            about: felt.about.map(|about| (self.name_of)(about).into()),
            value: rounded(felt.value),
            weight: rounded(felt.weight),
            scale: rounded(felt.scale),
            habituation: rounded(felt.habituation),
            bias: rounded(felt.bias),
            via: match felt.via {
                Via::Hearsay(_) => Channel::Hearsay,
                Via::Recall => Channel::Recall,
                Via::Blame => Channel::Blame,
                Via::Timeout => Channel::Timeout,
                _ => Channel::Senses,
            },
        }
    }

    pub(crate) fn emotion(&self, emotion: Emotion) -> &str {
        self.profile
            .temperament()
            .vocabulary()
            .name(emotion)
            .unwrap_or("?")
    }

    fn ground(&self, cause: appraisal::Cause) -> Option<(Ground, Option<&Name>)> {
        use appraisal::Cause::*;
        let (kind, dictionary, tag) = match cause {
            Action(tag) => (Ground::Action, Dictionary::Actions, tag),
            Harm(tag) => (Ground::Harm, Dictionary::Consequences, tag),
            Consequence(tag) => (Ground::Consequence, Dictionary::Consequences, tag),
            Compound(tag) => (Ground::Compound, Dictionary::Consequences, tag),
            Object(tag) => (Ground::Object, Dictionary::Objects, tag),
            Goal { concern, .. } => (Ground::Goal, Dictionary::Concerns, concern),
            Standard(tag) => (Ground::Standard, Dictionary::Concerns, tag),
            Preference(tag) => (Ground::Preference, Dictionary::Concerns, tag),
            Concerns(tag) => (Ground::Compound, Dictionary::Concerns, tag),
            Prospect(tag) => (Ground::Prospect, Dictionary::Consequences, tag),
            Rule(tag) => (Ground::Rule, Dictionary::Rules, tag),
            _ => return None,
        };
        let of_a_leaf = || {
            self.leaves
                .iter()
                .map(Leaf::name)
                .find(|name| name.tag() == tag)
        };
        Some((
            kind,
            self.profile
                .dictionaries()
                .name(dictionary, tag)
                .or_else(of_a_leaf),
        ))
    }
}

/// `words` spell the event's tags, and name those who are known by name alone.
pub(crate) fn deed(event: &Event, words: &Dictionaries, name_of: impl Fn(ActorId) -> Name) -> Deed {
    let spelt = |dictionary, tag: Option<Tag>| words.name(dictionary, tag?).cloned();
    let name = |actor: &Actor| {
        let only_name = actor.name().filter(|_| actor.id() == Actor::NAME_ONLY);
        spelt(Dictionary::Characters, only_name).unwrap_or_else(|| name_of(actor.id()))
    };
    let consequence = event.consequences().next().map(|(tag, _)| tag);
    Deed {
        id: event.id().0,
        what: spelt(Dictionary::Actions, event.action())
            .or_else(|| spelt(Dictionary::Consequences, consequence))
            .or_else(|| spelt(Dictionary::Objects, event.objects().first().copied())),
        source: event.source().map(name),
        target: event.target().map(name),
    }
}
