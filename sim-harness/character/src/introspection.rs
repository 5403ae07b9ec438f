//! The conditions that a character answers itself, from its memories and relations.

use std::time::Duration;

use affect_core::{
    ActorId, Emotion, Intensity, KeyPath, Name, OutOfRange, Problems, Table, Tag, Vocabulary,
    seconds,
};
use appraisal::{Actor, Dictionary, Query, Whom};
use behavior_tree::{Argument, Blackboard, Value};

use crate::outlook::Outlook;

/// The names that trees ask them by.
pub(crate) const INTROSPECTIONS: [&str; 3] = ["remembers", "likes", "dislikes"];

#[derive(Clone, Debug)]
pub(crate) enum Introspection {
    Remembers(Box<Recollection>),
    /// `sign` is 1 for liking, and −1 for disliking.
    Regards {
        sign: f32,
        by: Intensity,
        about: Option<Tag>,
        who: Option<Name>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recollection {
    query: Query,
    /// The blackboard key that says whom it is about.
    about: Option<Tag>,
    within: Option<f32>,
    last: Option<Duration>,
    /// The keys to write what was found to.
    source: Option<Name>,
    target: Option<Name>,
    place: Option<Name>,
}

impl Introspection {
    /// `None` for any other leaf. The problems' paths are within the leaf's node.
    pub(crate) fn compile(
        name: &Name,
        args: &Table<Argument>,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Option<Self> {
        let which = INTROSPECTIONS.iter().position(|&known| name == known)?;
        let known: &[&str] = if which == 0 {
            &[
                "kind", "about", "feeling", "within", "last", "source", "target", "place",
            ]
        } else {
            &["by", "about", "who"]
        };
        let mut args = Arguments { args, problems };
        args.refuse_all_but(known);
        if which > 0 {
            let by = args
                .number("by", |by| Intensity::new(by as f32))
                .unwrap_or_default();
            return Some(Self::Regards {
                sign: if which == 1 { 1.0 } else { -1.0 },
                by,
                about: args.key("about").map(|key| key.tag()),
                who: args.key("who"),
            });
        }
        let mut query = args
            .name("kind")
            .into_iter()
            .fold(Query::default(), |query, kind| query.of_kind(&kind));
        let feeling: Option<Emotion> = args
            .name("feeling")
            .and_then(|name| vocabulary.resolve(&name, &Arguments::path("feeling"), args.problems));
        query = feeling.into_iter().fold(query, Query::feeling);
        let about = match args.args.get("about") {
            Some(Argument::Key(key)) => Some(key.tag()),
            _ => {
                query = args
                    .name("about")
                    .into_iter()
                    .fold(query, |query, name| query.about(Whom::named(name.as_str())));
                None
            }
        };
        Some(Self::Remembers(Box::new(Recollection {
            query,
            about,
            within: args.number("within", |within| {
                OutOfRange::check(within as f32, 0.0..=1e9)
            }),
            last: args.number("last", seconds),
            source: args.key("source"),
            target: args.key("target"),
            place: args.key("place"),
        })))
    }

    /// Whether it holds. If so, what was found is on the blackboard.
    pub(crate) fn check(&self, outlook: &Outlook<'_>, blackboard: &mut Blackboard) -> bool {
        match self {
            Self::Remembers(recollection) => recollection.find(outlook, blackboard).is_some(),
            Self::Regards {
                sign,
                by,
                about,
                who,
            } => {
                let wanted = about.map(|key| blackboard.get(key).and_then(Value::as_actor));
                let known = outlook
                    .profile()
                    .standings(outlook.mind(), outlook.now())
                    .filter(|&(id, _)| wanted.is_none_or(|wanted| wanted == Some(id)));
                let feelings = known.map(|(id, standing)| (id, sign * standing));
                let strongest: Option<(ActorId, f32)> = feelings
                    .filter(|&(_, feeling)| feeling > 0.0 && feeling >= by.get())
                    .max_by(|a, b| a.1.total_cmp(&b.1));
                strongest
                    .zip(who.as_ref())
                    .into_iter()
                    .for_each(|((id, _), key)| blackboard.set(key, id));
                strongest.is_some()
            }
        }
    }
}

impl Recollection {
    fn find(&self, outlook: &Outlook<'_>, blackboard: &mut Blackboard) -> Option<()> {
        let (profile, mind, now) = (outlook.profile(), outlook.mind(), outlook.now());
        let mut query = self.query.clone();
        if let Some(key) = self.about {
            let value = blackboard.get(key)?;
            query = query.about(
                value
                    .as_actor()
                    .map(Whom::Actor)
                    .or_else(|| Some(Whom::named(value.as_name()?.as_str())))?,
            );
        }
        if let Some(within) = self.within {
            query = query.near(mind.place()?, within);
        }
        query = self.last.into_iter().fold(query, |query, last| {
            query.during(now.saturating_sub(last)..=now)
        });
        let as_value = |actor: &Actor| match actor.id() {
            Actor::NAME_ONLY => Some(Value::Name(
                profile
                    .dictionaries()
                    .name(Dictionary::Characters, actor.name()?)?
                    .clone(),
            )),
            id => (id != mind.actor().id()).then_some(Value::Actor(id)),
        };
        let findings = |event: &appraisal::Event| {
            [
                (&self.source, event.source().and_then(as_value)),
                (&self.target, event.target().and_then(as_value)),
                (&self.place, event.place().map(Value::Place)),
            ]
        };
        let has_all = |event: &appraisal::Event| {
            findings(event)
                .iter()
                .all(|(key, value)| key.is_none() || value.is_some())
        };
        let memory = profile.first_to_mind(mind, now, |memory| {
            query.matches(memory) && has_all(memory.event())
        })?;
        for (key, value) in findings(memory.event()) {
            key.as_ref()
                .zip(value)
                .into_iter()
                .for_each(|(key, value)| blackboard.set(key, value));
        }
        Some(())
    }
}

struct Arguments<'a> {
    args: &'a Table<Argument>,
    problems: &'a mut Problems,
}

impl Arguments<'_> {
    fn path(key: impl std::fmt::Display) -> KeyPath {
        KeyPath::root().key("args").key(key)
    }

    fn refuse_all_but(&mut self, known: &[&str]) {
        for key in self
            .args
            .names()
            .filter(|&key| !known.iter().any(|&known| key == known))
        {
            self.problems.unknown(
                &Self::path(key),
                "argument",
                key.as_str(),
                known.iter().copied(),
            );
        }
    }

    fn read<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&Argument) -> Option<T>,
    ) -> Option<T> {
        self.problems
            .check(&Self::path(key), read(self.args.get(key)?).ok_or(expected))
    }

    fn name(&mut self, key: &str) -> Option<Name> {
        self.read(key, "expected a name in quotes", |argument| {
            if let Argument::Fixed(Value::Name(name)) = argument {
                Some(name.clone())
            } else {
                None
            }
        })
    }

    fn key(&mut self, key: &str) -> Option<Name> {
        self.read(
            key,
            "expected a blackboard key in braces, such as \"{found}\"",
            |argument| {
                if let Argument::Key(key) = argument {
                    Some(key.clone())
                } else {
                    None
                }
            },
        )
    }

    fn number<T>(
        &mut self,
        key: &str,
        check: impl FnOnce(f64) -> Result<T, OutOfRange>,
    ) -> Option<T> {
        let number = self.read(key, "expected a number", |argument| {
            if let Argument::Fixed(value) = argument {
                value.as_number()
            } else {
                None
            }
        })?;
        self.problems.check(&Self::path(key), check(number))
    }
}
