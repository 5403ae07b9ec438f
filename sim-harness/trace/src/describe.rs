//! From the ids in an emotion or an event to the names that people know.

use affect_character::Leaf;
use affect_core::{ActorId, Emotion, Name, Tag};
use appraisal::{Actor, Appraised, Dictionaries, Dictionary, Event, Profile, Story, Via};

use crate::line::{Cause, Channel, EventSummary, Feeling, Ground};
use crate::prose::{filled, listed, rounded, spaced};
use crate::world::World;

/// Describes the emotions of one character.
#[allow(missing_debug_implementations)]
pub struct Describer<'a> {
    pub profile: &'a Profile,
    /// A network's states are hoped for under names that no profile has.
    pub leaves: &'a [Leaf],
    pub me: ActorId,
    pub name_of: Box<dyn Fn(ActorId) -> String + 'a>,
}

impl Describer<'_> {
    /// Such as `pity (0.48) over "be hit" for Fighter, a friend`.
    pub fn words(&self, felt: &Appraised) -> String {
        self.feeling(felt).words(&(self.name_of)(self.me).into())
    }

    /// It does not know the event.
    pub fn feeling(&self, felt: &Appraised) -> Feeling {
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

    pub fn cause_as_data(&self, felt: &Appraised) -> Cause {
        let (kind, tag) = self.ground(felt.cause).unwrap_or((Ground::Other, None));
        Cause {
            kind,
            tag: tag.cloned().unwrap_or_else(|| {
                if kind == Ground::Contagion {
                    "contagion".into()
                } else {
                    "?".into()
                }
            }),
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
                Via::Contagion(_) => Channel::Contagion,
                _ => Channel::Senses,
            },
        }
    }

    pub fn emotion(&self, emotion: Emotion) -> &str {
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
            Agency(tag) => (Ground::Agency, Dictionary::Consequences, tag),
            Consequence(tag) => (Ground::Consequence, Dictionary::Consequences, tag),
            Compound(tag) => (Ground::Compound, Dictionary::Consequences, tag),
            Object(tag) => (Ground::Object, Dictionary::Objects, tag),
            Goal { concern, .. } => (Ground::Goal, Dictionary::Concerns, concern),
            Standard(tag) => (Ground::Standard, Dictionary::Concerns, tag),
            Preference(tag) => (Ground::Preference, Dictionary::Concerns, tag),
            Concerns(tag) => (Ground::Compound, Dictionary::Concerns, tag),
            Prospect(tag) => (Ground::Prospect, Dictionary::Consequences, tag),
            Rule(tag) => (Ground::Rule, Dictionary::Rules, tag),
            Soothing { rule, .. } => (Ground::Soothing, Dictionary::Rules, rule),
            Contagion => return Some((Ground::Contagion, None)),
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
pub(crate) fn summary(
    event: &Event,
    words: &Dictionaries,
    name_of: impl Fn(ActorId) -> Name,
) -> EventSummary {
    let spelt = |dictionary, tag: Option<Tag>| words.name(dictionary, tag?).cloned();
    let name = |actor: &Actor| {
        let only_name = actor.name().filter(|_| actor.id() == Actor::NAME_ONLY);
        spelt(Dictionary::Characters, only_name).unwrap_or_else(|| name_of(actor.id()))
    };
    let consequence = event.consequences().next().map(|(tag, _)| tag);
    EventSummary {
        id: event.id().0,
        what: spelt(Dictionary::Actions, event.action())
            .or_else(|| spelt(Dictionary::Consequences, consequence))
            .or_else(|| spelt(Dictionary::Objects, event.objects().first().copied())),
        source: event.source().map(name),
        target: event.target().map(name),
    }
}

impl dyn World + '_ {
    /// `None` for one who has no feelings.
    pub fn describer(&self, who: ActorId) -> Option<Describer<'_>> {
        let archetype = self.being(who).character()?.archetype();
        Some(Describer {
            profile: archetype.profile(),
            leaves: archetype.leaves(),
            me: who,
            name_of: Box::new(|actor| self.name(actor)),
        })
    }

    /// Such as `"steal" by Thief on Baker`.
    pub fn deed(&self, event: &Event) -> String {
        self.summary(event, |actor| self.name(actor).into())
            .to_string()
    }

    pub(crate) fn summary(&self, event: &Event, name_of: impl Fn(ActorId) -> Name) -> EventSummary {
        summary(
            event,
            self.words().unwrap_or(&Dictionaries::default()),
            name_of,
        )
    }

    /// Such as `that Thief robbed Baker`, or without words for that `of "steal" by Thief on Baker`.
    pub fn account(&self, event: &Event) -> String {
        let deed = self.summary(event, |actor| self.name(actor).into());
        let is_lie = event.action() == Some(Tag::new("lie")) && event.target().is_some();
        let words = self
            .events()
            .and_then(|events| events.told_as(event))
            .or(is_lie.then_some("{self} lied to {target}"));
        let [source, target] =
            [&deed.source, &deed.target].map(|name| name.as_ref().map_or("someone", Name::as_str));
        words.map_or_else(
            || format!("of {deed}"),
            |words| format!("that {}", filled(words, source, target)),
        )
    }

    pub fn gossip(
        &self,
        teller: ActorId,
        hearers: &[ActorId],
        story: &Story,
        is_believed: bool,
    ) -> String {
        let (name, account, hearers) = (
            self.name(teller),
            self.account(story.event()),
            self.names(hearers),
        );
        let (falsely, doubt) = (
            if story.is_lie() { ", falsely," } else { "" },
            if is_believed {
                ""
            } else {
                ", and is not believed"
            },
        );
        match account.starts_with("of") && !story.is_lie() {
            true if is_believed => format!("{name} tells {account} to {hearers}."),
            true => format!("{name} tells {account} to {hearers}, who does not believe it."),
            false => format!("{name} tells {hearers}{falsely} {account}{doubt}."),
        }
    }

    pub fn discovery(&self, who: ActorId, evidence: ActorId, event: &Event) -> String {
        format!(
            "{} comes upon the {}, and learns {}.",
            self.name(who),
            spaced(self.kind(evidence)),
            self.account(event)
        )
    }

    pub fn exposure(&self, finders: &[ActorId], liar: ActorId) -> String {
        format!(
            "{} find{} out that {} lied.",
            self.names(finders),
            if finders.len() == 1 { "s" } else { "" },
            self.name(liar)
        )
    }

    /// Such as `Ann, Bob and Cy`. Beyond six, the rest are counted.
    pub fn names(&self, actors: &[ActorId]) -> String {
        let named = if actors.len() > 7 { 6 } else { actors.len() };
        let rest = (named < actors.len()).then(|| format!("{} others", actors.len() - named));
        listed(&Vec::from_iter(
            actors[..named]
                .iter()
                .map(|&actor| self.name(actor))
                .chain(rest),
        ))
    }
}
