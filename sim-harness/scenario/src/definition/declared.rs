//! The first pass over a scenario: every name that it declares, so that any part may refer to any other.

use affect_character::Archetype;
use affect_core::{KeyPath, Mood, Name, Problems, Table, Vocabulary};
use affect_runtime::Names;
use appraisal::EventBuilder;

use super::outcome::phrase;
use super::scope::{Scope, StressNames};
use super::spec::{
    ActionSpec, CharacterSpec, ConditionRef, ScenarioSpec, StatSpec, ThingSpec, ZoneSpec,
};
use super::target::KEYWORDS;
use super::{calendar, kind, ties};

pub(crate) type Entry<'a, Spec> = (&'a Name, &'a Spec, KeyPath);

pub(crate) struct Declared<'a> {
    pub(crate) zones: Vec<Entry<'a, ZoneSpec>>,
    pub(crate) stats: Vec<Entry<'a, StatSpec>>,
    pub(crate) characters: Vec<Entry<'a, CharacterSpec>>,
    pub(crate) things: Vec<Entry<'a, ThingSpec>>,
    pub(crate) conditions: Vec<Entry<'a, ConditionRef>>,
    pub(crate) actions: Vec<Entry<'a, ActionSpec>>,
    /// One for each of `characters`. A faulty one may have a stand-in.
    pub(crate) archetypes: Vec<Result<Archetype, Option<Archetype>>>,
    pub(crate) events: EventBuilder,
    pub(crate) scope: Scope,
}

impl<'a> Declared<'a> {
    /// Each of `verbs` is an action too, unless the scenario has its own of that name.
    pub(crate) fn new(
        spec: &'a ScenarioSpec,
        verbs: &'a Table<ActionSpec>,
        map_size: Option<[u32; 2]>,
        problems: &mut Problems,
    ) -> Self {
        let root = KeyPath::root();
        let zones = spec.zones.checked(&root.key("zones"), problems);
        let stats = spec.stats.checked(&root.key("stats"), problems);
        let characters = spec.characters.checked(&root.key("characters"), problems);
        let things = spec.things.checked(&root.key("things"), problems);
        let conditions = spec.conditions.checked(&root.key("conditions"), problems);
        let mut actions = spec.actions.checked(&root.key("actions"), problems);
        actions.extend(
            verbs
                .checked(&root, problems)
                .into_iter()
                .filter(|(name, ..)| spec.actions.get(*name).is_none()),
        );

        let vocabulary = vocabulary(spec, problems);
        let archetypes: Vec<_> = characters
            .iter()
            .map(|(_, character, path)| {
                kind::archetype(character, spec, &vocabulary, path, problems)
            })
            .collect();
        let ties = ties::declared(spec, problems);
        let targets = names(&characters)
            .chain(names(&things))
            .chain(names(&zones))
            .chain(ties.iter().map(|(name, _, path)| (*name, path)));
        refuse_shared_names(targets, problems);
        let events = problems
            .nested(&root.key("events"), EventBuilder::compile(&spec.events))
            .unwrap_or_default();
        for (name, parts) in spec.events.iter() {
            for (part, path) in parts.located(&root.key("events").key(name)) {
                part.told_as
                    .iter()
                    .for_each(|words| drop(phrase(words, &path.key("told_as"), problems)));
            }
        }
        let mut tags = events.dictionaries().clone();
        archetypes
            .iter()
            .flatten()
            .for_each(|archetype| tags.merge(archetype.profile().dictionaries()));
        for (name, _, path) in conditions.iter().filter(|(name, ..)| {
            affect_character::Leaf::BUILT_IN
                .iter()
                .any(|&built_in| *name == built_in)
        }) {
            problems.add(
                path,
                format_args!("`{name}` is built in; choose another name"),
            );
        }
        let mut seen = hashbrown::HashSet::new();
        let teams = spec
            .characters
            .iter()
            .filter_map(|(_, character)| character.team.as_ref());
        let scope = Scope {
            tags,
            vocabulary,
            kinds: Names::new(
                names(&characters)
                    .chain(names(&things))
                    .map(|(name, _)| name),
            ),
            zones: Names::new(zones.iter().map(|entry| entry.0)),
            stats: Names::new(stats.iter().map(|entry| entry.0)),
            conditions: Names::new(conditions.iter().map(|entry| entry.0)),
            actions: Names::new(actions.iter().map(|entry| entry.0)),
            events: Names::new(spec.events.names()),
            teams: Names::new(teams.filter(|team| seen.insert(team.tag()))),
            groups: groups(spec),
            ties: ties
                .iter()
                .map(|&(name, target, _)| (name.clone(), target))
                .collect(),
            calendar: spec
                .calendar
                .as_ref()
                .map(|calendar| calendar::compile(calendar, problems)),
            archetypes: archetypes.iter().flatten().cloned().collect(),
            has_senses: spec
                .characters
                .iter()
                .any(|(_, character)| character.senses.is_some()),
            map_size,
            moods: moods(&archetypes),
            stress: StressNames::of(archetypes.iter().map(|archetype| archetype.as_ref().ok())),
        };
        Self {
            zones,
            stats,
            characters,
            things,
            conditions,
            actions,
            archetypes,
            events,
            scope,
        }
    }
}

/// The emotions of the scenario and of every profile and brain in it, so that any may name the others'.
fn vocabulary(spec: &ScenarioSpec, problems: &mut Problems) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.declare(&spec.emotions, &KeyPath::root().key("emotions"), problems);
    // Each spec reports the faults of its own list when it is compiled.
    let mut declare =
        |emotions: &[Name]| vocabulary.declare(emotions, &KeyPath::root(), &mut Problems::new());
    for (_, character) in spec.characters.iter() {
        declare(&character.profile.emotions);
        character
            .routes
            .iter()
            .for_each(|routes| declare(&routes.emotions));
        character
            .brain
            .iter()
            .for_each(|brain| brain.each_emotion_list(&mut declare));
    }
    vocabulary
}

fn refuse_shared_names<'a>(
    targets: impl Iterator<Item = (&'a Name, &'a KeyPath)>,
    problems: &mut Problems,
) {
    let mut seen = hashbrown::HashMap::new();
    for (name, path) in targets {
        if KEYWORDS.iter().any(|(keyword, _)| name == *keyword)
            || name.as_str().starts_with(['@', '{'])
        {
            problems.add(
                path,
                format_args!("`{name}` already means something as a target; choose another name"),
            );
        } else if let Some(first) = seen.insert(name, path) {
            problems.add(path, format_args!("`{name}` is also the name of `{first}`"));
        }
    }
}

fn groups(spec: &ScenarioSpec) -> Table<affect_core::Tag> {
    let of_characters = spec
        .characters
        .iter()
        .flat_map(|(_, character)| character.profile.groups.iter().chain(&character.groups));
    let mut seen = hashbrown::HashSet::new();
    let all = of_characters
        .chain(spec.things.iter().flat_map(|(_, thing)| &thing.groups))
        .map(group);
    all.filter(|name| seen.insert(name.tag()))
        .map(|name| (format!("@{name}"), name.tag()))
        .collect()
}

/// In a list of groups the `@` is optional.
pub(crate) fn group(written: &Name) -> Name {
    written.as_str().trim_start().trim_start_matches('@').into()
}

fn moods(archetypes: &[Result<Archetype, Option<Archetype>>]) -> Option<Vec<Name>> {
    let mut seen = hashbrown::HashSet::new();
    let mut moods = Vec::new();
    for archetype in archetypes {
        let names = archetype
            .as_ref()
            .ok()?
            .profile()
            .temperament()
            .moods()
            .iter()
            .flat_map(Mood::lineage);
        moods.extend(names.filter(|name| seen.insert(name.tag())).cloned());
    }
    Some(moods)
}

fn names<'a, T>(
    entries: &'a [(&'a Name, T, KeyPath)],
) -> impl Iterator<Item = (&'a Name, &'a KeyPath)> {
    entries.iter().map(|(name, _, path)| (*name, path))
}
