//! Johansson's keyword rules: "a wolf in sight raises fear", and "a blue box is worth remembering".

use affect_core::{Emotion, Intensity, KeyPath, Name, Problems, Table, Tag, Valence, Vocabulary};
use serde::{Deserialize, Serialize};

use crate::cause::Verdict;
use crate::{Actor, Cause, Dictionaries, Dictionary, Event, Whom};

/// A rule as written. It matches an event that has all the keywords that it gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RuleSpec {
    /// The event's action.
    pub action: Option<Name>,
    /// One of its consequences.
    pub consequence: Option<Name>,
    /// One of its objects.
    pub object: Option<Name>,
    /// Who did it: a name, a `@group` or `self`.
    pub source: Option<Name>,
    /// Whom it was done to, likewise.
    pub target: Option<Name>,
    /// The emotions that it raises, each from 0 to 1.
    pub feel: Table<f32>,
    /// What it adds to the event's importance, from −1 to 1.
    pub importance: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    name: Tag,
    action: Option<Tag>,
    consequence: Option<Tag>,
    object: Option<Tag>,
    source: Option<Who>,
    target: Option<Who>,
    feel: Vec<(Emotion, Intensity)>,
    pub(crate) importance: Valence,
}

#[derive(Clone, Copy, Debug)]
enum Who {
    Me,
    Others(Whom),
}

impl Rule {
    pub(crate) fn compile_all(
        specs: &Table<RuleSpec>,
        vocabulary: &Vocabulary,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Vec<Self> {
        let checked = specs
            .checked(&KeyPath::root().key("rules"), problems)
            .into_iter();
        checked
            .map(|(name, spec, path)| {
                Self::compile(name, spec, vocabulary, &path, dictionaries, problems)
            })
            .collect()
    }

    fn compile(
        name: &Name,
        spec: &RuleSpec,
        vocabulary: &Vocabulary,
        path: &KeyPath,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Self {
        if spec.feel.is_empty() && spec.importance == 0.0 {
            problems.add(
                path,
                format_args!("the rule `{name}` does nothing; give it `feel` or `importance`"),
            );
        }
        let mut feel = Vec::new();
        for (emotion, &intensity, path) in spec.feel.checked(&path.key("feel"), problems) {
            feel.extend(
                vocabulary
                    .resolve(emotion, &path, problems)
                    .zip(problems.check(&path, Intensity::new(intensity))),
            );
        }
        let [source, target] = [&spec.source, &spec.target].map(|who| {
            who.as_ref().map(|who| {
                if who == "self" {
                    Who::Me
                } else {
                    Who::Others(Whom::written(who, dictionaries))
                }
            })
        });
        let mut keyword = |dictionary, name: Option<&Name>| {
            name.inspect(|name| dictionaries.add(dictionary, name))
                .map(Name::tag)
        };
        keyword(Dictionary::Rules, Some(name));
        Self {
            name: name.tag(),
            action: keyword(Dictionary::Actions, spec.action.as_ref()),
            consequence: keyword(Dictionary::Consequences, spec.consequence.as_ref()),
            object: keyword(Dictionary::Objects, spec.object.as_ref()),
            source,
            target,
            feel,
            importance: problems
                .check(&path.key("importance"), Valence::new(spec.importance))
                .unwrap_or_default(),
        }
    }

    pub(crate) fn matches(&self, event: &Event, me: &Actor) -> bool {
        let is = |wanted: Option<Who>, actor: &Option<Actor>| match wanted {
            None => true,
            Some(Who::Me) => actor.as_ref().is_some_and(|actor| actor.id() == me.id()),
            Some(Who::Others(whom)) => actor.as_ref().is_some_and(|actor| whom.includes(actor)),
        };
        self.action
            .is_none_or(|action| event.action == Some(action))
            && self
                .consequence
                .is_none_or(|wanted| event.consequences.iter().any(|(tag, _)| *tag == wanted))
            && self
                .object
                .is_none_or(|object| event.objects.contains(&object))
            && is(self.source, &event.source)
            && is(self.target, &event.target)
    }

    pub(crate) fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.feel.iter().map(|&(emotion, intensity)| Verdict {
            emotion,
            cause: Cause::Rule(self.name),
            about: None,
            value: intensity.get(),
            weight: 1.0,
        })
    }
}
