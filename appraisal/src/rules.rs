//! Johansson's keyword rules: "a wolf in sight raises fear", and "a blue box is worth remembering".

use affect_core::{Emotion, Intensity, KeyPath, Name, Problems, Table, Tag, Valence, Vocabulary};
use serde::{Deserialize, Serialize};

use crate::cause::Verdict;
use crate::onlooker::Onlooker;
use crate::{Actor, Cause, Dictionaries, Dictionary, Whom};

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
    /// Whom that consequence, or any, befalls. For a friend or a foe, the emotions are scaled by the relation.
    pub befalls: Option<Affected>,
    /// One of its objects.
    pub object: Option<Name>,
    /// Who did it: a name, a `@group`, one of the character's ties, `self`, `others`, `friend` or `foe`.
    pub source: Option<Name>,
    /// Whom it was done to, likewise.
    pub target: Option<Name>,
    /// The emotions that it raises, each from 0 to 1.
    pub feel: Table<f32>,
    /// The share that it takes away of each of these emotions, from 0 to 1.
    #[serde(skip_serializing_if = "Table::is_empty")]
    pub soothes: Table<f32>,
    /// Whether an event that it matches is felt by rules alone, and not by ratings or concerns.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub instead: bool,
    /// What it adds to the event's importance, from −1 to 1.
    pub importance: f32,
}

/// How the one whom an outcome befalls stands to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Affected {
    /// The character itself.
    #[serde(rename = "self")]
    Oneself,
    /// Someone whom it likes.
    Friend,
    /// Someone whom it dislikes.
    Foe,
    /// Anyone else.
    Stranger,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) name: Tag,
    befalls: Option<Affected>,
    action: Option<Tag>,
    consequence: Option<Tag>,
    object: Option<Tag>,
    source: Option<Who>,
    target: Option<Who>,
    feel: Vec<(Emotion, Intensity)>,
    soothes: Vec<(Emotion, Intensity)>,
    pub(crate) overrules: bool,
    pub(crate) importance: Valence,
}

#[derive(Clone, Copy, Debug)]
enum Who {
    Me,
    /// A name may also be that of a tie.
    Named(Whom),
    /// All but itself, or only those whose standing has this sign. Someone may also have that word as a name.
    Others(Tag, Option<f32>),
}

impl Who {
    fn compile(name: &Name, dictionaries: &mut Dictionaries) -> Self {
        let keywords = [("others", None), ("friend", Some(1.0)), ("foe", Some(-1.0))];
        match keywords.into_iter().find(|&(keyword, _)| name == keyword) {
            Some((_, sign)) => Self::Others(name.tag(), sign),
            None if name == "self" => Self::Me,
            None => Self::Named(Whom::written(name, dictionaries)),
        }
    }

    fn includes(self, actor: &Actor, onlooker: &Onlooker<'_>) -> bool {
        let is_tied = |role| {
            onlooker
                .regard
                .social
                .is_some_and(|social| social.ties.contains(&(role, actor.id())))
        };
        match self {
            Self::Me => onlooker.is_me(actor),
            Self::Named(whom) => {
                whom.includes(actor) || matches!(whom, Whom::Name(role) if is_tied(role))
            }
            Self::Others(word, sign) => {
                actor.name() == Some(word)
                    || !onlooker.is_me(actor)
                        && sign.is_none_or(|sign| sign * onlooker.regard.standing(actor) > 0.0)
            }
        }
    }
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
        if spec.feel.is_empty()
            && spec.soothes.is_empty()
            && !spec.instead
            && spec.importance == 0.0
        {
            problems.add(
                path,
                format_args!(
                    "the rule `{name}` does nothing; give it `feel`, `soothes` or `importance`"
                ),
            );
        }
        let [feel, soothes] =
            [("feel", &spec.feel), ("soothes", &spec.soothes)].map(|(key, levels)| {
                let mut emotions = Vec::new();
                for (emotion, &level, path) in levels.checked(&path.key(key), problems) {
                    emotions.extend(
                        vocabulary
                            .resolve(emotion, &path, problems)
                            .zip(problems.check(&path, Intensity::new(level))),
                    );
                }
                emotions
            });
        let [source, target] =
            [&spec.source, &spec.target].map(|who| Some(Who::compile(who.as_ref()?, dictionaries)));
        let mut keyword = |dictionary, name: Option<&Name>| {
            name.inspect(|name| dictionaries.add(dictionary, name))
                .map(Name::tag)
        };
        keyword(Dictionary::Rules, Some(name));
        Self {
            name: name.tag(),
            befalls: spec.befalls,
            action: keyword(Dictionary::Actions, spec.action.as_ref()),
            consequence: keyword(Dictionary::Consequences, spec.consequence.as_ref()),
            object: keyword(Dictionary::Objects, spec.object.as_ref()),
            source,
            target,
            feel,
            soothes,
            overrules: spec.instead,
            importance: problems
                .check(&path.key("importance"), Valence::new(spec.importance))
                .unwrap_or_default(),
        }
    }

    /// Whether it can match only once the doer is known.
    pub(crate) fn needs_a_doer(&self) -> bool {
        self.source.is_some()
    }

    /// How much it counts, if it matches.
    #[inline]
    pub(crate) fn weight(&self, onlooker: &Onlooker<'_>) -> Option<f32> {
        let (event, me) = (onlooker.event, onlooker.me);
        let has = |wanted: Option<Tag>, tag: Tag| {
            wanted.is_none_or(|wanted| onlooker.values.taxonomy.is_a(tag, wanted))
        };
        let is = |wanted: Option<Who>, actor: &Option<Actor>| {
            wanted.is_none_or(|wanted| {
                actor
                    .as_ref()
                    .is_some_and(|actor| wanted.includes(actor, onlooker))
            })
        };
        let is_met = (self.action.is_none()
            || event
                .details
                .action
                .is_some_and(|action| has(self.action, action)))
            && (self.object.is_none()
                || event
                    .details
                    .objects
                    .iter()
                    .any(|&object| has(self.object, object)))
            && is(self.source, &event.details.source)
            && is(self.target, &event.details.target);
        if !is_met {
            return None;
        }
        let mut outcomes = event
            .details
            .consequences
            .iter()
            .filter(|(tag, _)| has(self.consequence, *tag));
        let Some(affected) = self.befalls else {
            return (self.consequence.is_none() || outcomes.next().is_some()).then_some(1.0);
        };
        let weight = |subject: &Actor| match (
            affected,
            (!onlooker.is_me(subject)).then(|| onlooker.regard.standing(subject)),
        ) {
            (Affected::Oneself, None) | (Affected::Stranger, Some(0.0)) => 1.0,
            (Affected::Friend, Some(relation)) => relation,
            (Affected::Foe, Some(relation)) => -relation,
            _ => 0.0,
        };
        let weights = outcomes
            .filter_map(|(_, subject)| event.actor(subject, me))
            .map(weight);
        weights.filter(|&weight| weight > 0.0).reduce(f32::max)
    }

    /// `depth` says how much of an emotion there is to soothe.
    pub(crate) fn verdicts(
        &self,
        weight: f32,
        depth: impl Fn(Emotion) -> f32,
    ) -> impl Iterator<Item = Verdict> {
        let raised = self.feel.iter().map(move |&(emotion, intensity)| Verdict {
            emotion,
            cause: Cause::Rule(self.name),
            about: None,
            value: intensity.get(),
            weight,
        });
        raised.chain(self.soothes.iter().map(move |&(emotion, share)| Verdict {
            emotion: Emotion::RELIEF,
            cause: Cause::Soothing {
                rule: self.name,
                emotion,
            },
            about: None,
            value: share.get() * weight,
            weight: depth(emotion).min(1.0),
        }))
    }
}
