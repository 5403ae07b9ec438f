//! The event builder: from one event of the game to those that characters appraise.

use affect_core::{Intensity, KeyPath, Name, NameOr, OneOrMany, Problems, Table, Tag, seconds};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Actor, Dictionaries, Dictionary, Event, Prospect, Subject};

/// One appraised event that a kind of game event stands for, as written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EventSpec {
    /// The deed.
    pub action: Option<Name>,
    /// The outcomes. A bare tag befalls the target.
    pub consequences: Vec<NameOr<ConsequenceSpec>>,
    /// The outcomes that may come.
    pub prospects: Vec<ProspectSpec>,
    /// What is present. `source` and `target` stand for those actors' names.
    pub objects: Vec<Name>,
    /// A factor on the game event's strength, from 0 to 1.
    pub strength: Option<f32>,
    /// Whether source and target change places, as when a blow is parried.
    pub swap: bool,
    /// How far it is heard, round walls. It is then remembered where the sound came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heard_within: Option<f32>,
    /// Whoever knows of it tells only those whom they trust.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    /// How it is told of afterwards, such as `"{self} robbed {target}"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told_as: Option<String>,
}

/// An outcome and whom it befalls: `{ tag = "hit_enemy", for = "source" }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ConsequenceSpec {
    /// The outcome.
    pub tag: Name,
    /// Whom it befalls.
    #[serde(rename = "for", default)]
    pub subject: Party,
}

impl ConsequenceSpec {
    /// The outcome `tag`, befalling `subject`.
    pub fn new(tag: impl Into<Name>, subject: Party) -> Self {
        Self {
            tag: tag.into(),
            subject,
        }
    }
}

/// An outcome that may come: `{ tag = "be_hanged", likelihood = 0.8, within = 60 }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProspectSpec {
    /// The outcome.
    pub tag: Name,
    /// Whom it would befall.
    #[serde(rename = "for", default)]
    pub subject: Party,
    /// From 0, which refutes it, to 1.
    pub likelihood: f32,
    /// Seconds after which it counts as refuted. The default is each onlooker's patience.
    #[serde(default)]
    pub within: Option<f64>,
}

impl ProspectSpec {
    /// That `tag` will befall the target.
    pub fn new(tag: impl Into<Name>, likelihood: f32) -> Self {
        Self {
            tag: tag.into(),
            subject: Party::Target,
            likelihood,
            within: None,
        }
    }

    /// Checks the numbers.
    pub fn compile(&self) -> Result<Prospect, Problems> {
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let likelihood = problems
            .check(&root.key("likelihood"), Intensity::new(self.likelihood))
            .unwrap_or_default();
        let within = self
            .within
            .and_then(|within| problems.check(&root.key("within"), seconds(within)));
        problems.finish(Prospect {
            within,
            ..Prospect::new(&self.tag, self.subject.into(), likelihood)
        })
    }
}

impl From<Party> for Subject {
    fn from(party: Party) -> Self {
        match party {
            Party::Source => Self::Source,
            Party::Target => Self::Target,
            Party::Onlooker => Self::Onlooker,
        }
    }
}

/// A consequence as written, as its tag and whom it befalls.
pub(crate) fn consequence(written: &NameOr<ConsequenceSpec>) -> (&Name, Subject) {
    match written {
        NameOr::Name(tag) => (tag, Subject::Target),
        NameOr::Table(full) => (&full.tag, full.subject.into()),
    }
}

/// A part in an event, whoever comes to play it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Party {
    /// The one who acts.
    Source,
    /// The one who is acted on.
    #[default]
    Target,
    /// Whoever perceives it.
    Onlooker,
}

/// Turns each kind of game event into none, one or several events to appraise, so that designers
/// decide what "a critical hit" means to those who see it.
#[derive(Clone, Debug, Default)]
pub struct EventBuilder {
    kinds: HashMap<Tag, Vec<Template>>,
    /// In the order written.
    names: Vec<Name>,
    dictionaries: Dictionaries,
}

#[derive(Clone, Debug)]
struct Template {
    action: Option<Tag>,
    consequences: Vec<(Tag, Subject)>,
    prospects: Vec<Prospect>,
    objects: Vec<Object>,
    strength: Intensity,
    swap: bool,
    heard_within: Option<f32>,
    is_secret: bool,
    told_as: Option<String>,
}

#[derive(Clone, Copy, Debug)]
enum Object {
    Source,
    Target,
    Named(Tag),
}

impl EventBuilder {
    /// Checks a table from each kind of game event to what it stands for.
    pub fn compile(spec: &Table<OneOrMany<EventSpec>>) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        let mut builder = Self::default();
        for (kind, parts, path) in spec.checked(&KeyPath::root(), &mut problems) {
            let parts = parts
                .located(&path)
                .map(|(part, path)| builder.template(part, &path, &mut problems))
                .collect();
            builder.kinds.insert(kind.tag(), parts);
            builder.names.push(kind.clone());
        }
        problems.finish(builder)
    }

    /// The events that a game event of this `kind` stands for; none for an unknown kind.
    ///
    /// `base` gives the id, the actors, the strength and the place. Any tags that it has are kept.
    pub fn build<'a>(&'a self, kind: Tag, base: &'a Event) -> impl Iterator<Item = Event> + 'a {
        self.kinds
            .get(&kind)
            .into_iter()
            .flatten()
            .enumerate()
            .map(move |(part, template)| {
                let mut event = base.clone();
                event.set_part(part);
                if template.is_secret {
                    event = event.secret();
                }
                let details = &mut *event.details;
                details.strength =
                    Intensity::clamped(base.strength().get() * template.strength.get());
                details.prospects.extend(template.prospects.iter().cloned());
                if template.swap {
                    std::mem::swap(&mut details.source, &mut details.target);
                }
                details.action = template.action.or(details.action);
                details
                    .consequences
                    .extend(template.consequences.iter().cloned());
                let [source, target] = [&details.source, &details.target]
                    .map(|actor| actor.as_ref().and_then(Actor::name));
                details.objects.extend(template.objects.iter().filter_map(
                    |object| match *object {
                        Object::Source => source,
                        Object::Target => target,
                        Object::Named(tag) => Some(tag),
                    },
                ));
                event
            })
    }

    /// The kinds of game event that it knows.
    pub fn kinds(&self) -> &[Name] {
        &self.names
    }

    /// Whether it knows this `kind`.
    pub fn has(&self, kind: Tag) -> bool {
        self.kinds.contains_key(&kind)
    }

    /// How far an event of this `kind` is heard: as far as the loudest of its parts. `None` if it is silent.
    pub fn heard_within(&self, kind: Tag) -> Option<f32> {
        let parts = self.kinds.get(&kind)?.iter();
        parts.filter_map(|part| part.heard_within).reduce(f32::max)
    }

    /// The `told_as` of the first kind of event that has the action and the consequences of `event`.
    #[doc(hidden)]
    pub fn told_as(&self, event: &Event) -> Option<&str> {
        let mut parts = self
            .names
            .iter()
            .filter_map(|kind| self.kinds[&kind.tag()].get(usize::from(event.part())));
        let is_like = |part: &Template| {
            let mut objects = part.objects.iter();
            part.action == event.details.action
                && part.consequences[..] == event.details.consequences[..]
                && objects.all(
                    |object| !matches!(object, Object::Named(tag) if !event.details.objects.contains(tag)),
                )
        };
        parts.find_map(|part| part.told_as.as_deref().filter(|_| is_like(part)))
    }

    /// Every tag that a built event can carry.
    pub fn dictionaries(&self) -> &Dictionaries {
        &self.dictionaries
    }

    fn template(&mut self, spec: &EventSpec, path: &KeyPath, problems: &mut Problems) -> Template {
        let mut tag = |dictionary, name: &Name| {
            self.dictionaries.add(dictionary, name);
            name.tag()
        };
        let action = spec
            .action
            .as_ref()
            .map(|action| tag(Dictionary::Actions, action));
        let consequences = spec
            .consequences
            .iter()
            .map(consequence)
            .map(|(name, subject)| (tag(Dictionary::Consequences, name), subject))
            .collect();
        let prospects = spec
            .prospects
            .iter()
            .enumerate()
            .filter_map(|(index, prospect)| {
                tag(Dictionary::Consequences, &prospect.tag);
                problems.nested(&path.key("prospects").index(index), prospect.compile())
            });
        let prospects = prospects.collect();
        let objects = spec.objects.iter().map(|name| match name {
            _ if name == "source" => Object::Source,
            _ if name == "target" => Object::Target,
            _ => Object::Named(tag(Dictionary::Objects, name)),
        });
        let strength = problems.check(
            &path.key("strength"),
            Intensity::new(spec.strength.unwrap_or(1.0)),
        );
        Template {
            action,
            consequences,
            prospects,
            objects: objects.collect(),
            strength: strength.unwrap_or_default(),
            swap: spec.swap,
            is_secret: spec.secret,
            told_as: spec.told_as.clone(),
            heard_within: spec
                .heard_within
                .map(|range| problems.within(&path.key("heard_within"), range, 0.0..=100_000.0)),
        }
    }
}
