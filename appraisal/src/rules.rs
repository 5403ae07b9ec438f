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
    /// Who did it: a name, a `@group` or `self`.
    pub source: Option<Name>,
    /// Whom it was done to, likewise.
    pub target: Option<Name>,
    /// The emotions that it raises, each from 0 to 1.
    pub feel: Table<f32>,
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
            befalls: spec.befalls,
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
        let is = |wanted: Option<Who>, actor: &Option<Actor>| match wanted {
            None => true,
            Some(Who::Me) => actor.as_ref().is_some_and(|actor| actor.id() == me.id()),
            Some(Who::Others(whom)) => actor.as_ref().is_some_and(|actor| whom.includes(actor)),
        };
        let is_met = (self.action.is_none()
            || event.action.is_some_and(|action| has(self.action, action)))
            && (self.object.is_none()
                || event.objects.iter().any(|&object| has(self.object, object)))
            && is(self.source, &event.source)
            && is(self.target, &event.target);
        if !is_met {
            return None;
        }
        let mut outcomes = event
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

    pub(crate) fn verdicts(&self, weight: f32) -> impl Iterator<Item = Verdict> {
        self.feel.iter().map(move |&(emotion, intensity)| Verdict {
            emotion,
            cause: Cause::Rule(self.name),
            about: None,
            value: intensity.get(),
            weight,
        })
    }
}
