//! Memories that an author writes into a profile.

use affect_core::{AreaId, Intensity, KeyPath, Name, NameOr, Place, Problems, Table};
use serde::{Deserialize, Serialize};

use crate::builder::consequence;
use crate::{Actor, ConsequenceSpec, Dictionaries, Dictionary, Event, EventId};

/// A memory from before the game. It is pinned. Characters whose backstories use one name for it remember one event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BackstorySpec {
    /// The deed.
    pub action: Option<Name>,
    /// Who did it: a name or `self`. Without one, the doer is unknown.
    pub source: Option<Name>,
    /// Whom it was done to. The default is `self`.
    pub target: Option<Name>,
    /// The outcomes.
    pub consequences: Vec<NameOr<ConsequenceSpec>>,
    /// What was present.
    pub objects: Vec<Name>,
    /// Where it happened.
    pub place: Option<[f32; 2]>,
    /// The area that `place` is in.
    pub area: AreaId,
    /// From 0 to 1. By default rules and feelings decide, as for any event.
    pub importance: Option<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Backstory {
    /// Less the character's own part in it.
    pub(crate) event: Event,
    is_source: bool,
    is_target: bool,
    pub(crate) importance: Option<Intensity>,
}

impl Backstory {
    pub(crate) fn compile_all(
        specs: &Table<BackstorySpec>,
        capacity: usize,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Vec<Self> {
        let path = KeyPath::root().key("backstory");
        if specs.iter().len() > capacity {
            problems.add(
                &path,
                format_args!(
                    "these memories need a `memory.capacity` of at least {}",
                    specs.iter().len()
                ),
            );
        }
        specs
            .checked(&path, problems)
            .into_iter()
            .map(|(name, spec, path)| Self::compile(name, spec, &path, dictionaries, problems))
            .collect()
    }

    fn compile(
        name: &Name,
        spec: &BackstorySpec,
        path: &KeyPath,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Self {
        let mut tag = |dictionary, name: &Name| {
            dictionaries.add(dictionary, name);
            name.tag()
        };
        let mut event = Event::new(EventId(name.tag().to_bits()));
        event.details.action = spec
            .action
            .as_ref()
            .map(|action| tag(Dictionary::Actions, action));
        event.details.consequences = spec
            .consequences
            .iter()
            .map(consequence)
            .map(|(name, subject)| (tag(Dictionary::Consequences, name), subject))
            .collect();
        event.details.objects = spec
            .objects
            .iter()
            .map(|object| tag(Dictionary::Objects, object))
            .collect();
        [event.details.source, event.details.target] = [&spec.source, &spec.target].map(|who| {
            who.as_ref()
                .filter(|&who| who != "self")
                .map(|who| Actor::new(Actor::NAME_ONLY).named(tag(Dictionary::Characters, who)))
        });
        event.details.place = spec
            .place
            .and_then(|[x, y]| problems.check(&path.key("place"), Place::new(spec.area, x, y)));
        Self {
            is_source: spec.source.is_some() && event.details.source.is_none(),
            is_target: event.details.target.is_none(),
            event,
            importance: spec.importance.and_then(|importance| {
                problems.check(&path.key("importance"), Intensity::new(importance))
            }),
        }
    }

    pub(crate) fn event(&self, me: &Actor) -> Event {
        let event = if self.is_source {
            self.event.clone().with_source(me)
        } else {
            self.event.clone()
        };
        if self.is_target {
            event.with_target(me)
        } else {
            event
        }
    }
}
