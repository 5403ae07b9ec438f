//! Parts of a scenario that come to nothing.

use std::time::Duration;

use affect_core::{KeyPath, NameOr, Problems};

use super::bounds::Bounds;
use crate::definition::effect::Effect;
use crate::definition::scene::Scene;
use crate::definition::spec::ScenarioSpec;

/// Times that the run never reaches, and events that befall nobody.
pub(crate) fn idle_script(spec: &ScenarioSpec, scene: &Scene, warnings: &mut Problems) {
    let end = scene.tick.as_secs_f64() * scene.ticks as f64;
    let entries = scene
        .timeline
        .iter()
        .enumerate()
        .map(|(index, entry)| ("timeline", index, "at", entry.schedule.first.as_secs_f64()));
    let expectations = scene
        .expectations
        .iter()
        .enumerate()
        .map(|(index, each)| ("expect", index, "from", each.watch.from.as_secs_f64()));
    let when = |time: f64| {
        scene.scope.calendar.map_or_else(
            || format!("{time} s"),
            |calendar| {
                calendar
                    .date(Duration::from_secs_f64(time.min(1e15)))
                    .to_string()
            },
        )
    };
    let length = if spec
        .calendar
        .as_ref()
        .is_some_and(|calendar| calendar.days.is_some())
    {
        "days"
    } else {
        "ticks"
    };
    for (list, index, key, time) in entries
        .chain(expectations)
        .filter(|&(.., time)| time >= end && time > 0.0)
    {
        warnings.add(
            &KeyPath::root().key(list).index(index).key(key),
            format_args!(
                "the run ends at {}, so {} never comes; raise `{length}`",
                when(end),
                when(time)
            ),
        );
    }
    for (index, entry) in spec
        .timeline
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.target.is_none() && entry.outcome().concerns.is_none())
    {
        let parts = entry
            .outcome()
            .event
            .and_then(|event| spec.events.get(event))
            .into_iter()
            .flat_map(|parts| parts.as_slice());
        let bare = parts
            .filter(|part| !part.swap)
            .flat_map(|part| &part.consequences)
            .find_map(|consequence| match consequence {
                NameOr::Name(tag) => Some(tag),
                NameOr::Table(_) => None,
            });
        if let Some(tag) = bare {
            let advice = format!(
                "`{tag}` befalls the target, but there is none; add a `target`, or write `{{ tag = \"{tag}\", for = \"onlooker\" }}`"
            );
            warnings.add(
                &KeyPath::root().key("timeline").index(index).key("event"),
                advice,
            );
        }
    }
}

/// A network reads the emotion of a name, and a tree the stat.
pub(crate) fn unfelt_stats(spec: &ScenarioSpec, scene: &Scene, warnings: &mut Problems) {
    for (name, _) in spec.stats.iter().filter(|(name, stat)| {
        stat.feels.is_none() && scene.scope.vocabulary.find(name.as_str()).is_some()
    }) {
        warnings.add(&KeyPath::root().key("stats").key(name), format_args!("`{name}` is also an emotion, which this stat does not set; add `feels = \"{name}\"`, or rename it"));
    }
}

pub(crate) fn impossible_endings(scene: &Scene, bounds: &Bounds<'_>, warnings: &mut Problems) {
    for (index, ending) in scene.endings.iter().enumerate() {
        if !bounds.can_be(&ending.question.condition, true) {
            warnings.add(
                &KeyPath::root().key("endings").index(index).key("when"),
                "this ending never comes, because its condition never holds; check its bounds, and that something changes what it measures",
            );
        }
    }
}

/// Events that nothing emits, and actions that nobody takes.
pub(crate) fn unused_declarations(spec: &ScenarioSpec, scene: &Scene, unused: &mut Problems) {
    let emitted: hashbrown::HashSet<_> = scene
        .outcomes()
        .filter_map(|outcome| outcome.event)
        .chain(scene.effects().filter_map(|effect| match effect {
            Effect::Lie(event, _) => Some(*event),
            _ => None,
        }))
        .collect();
    for name in spec.events.names() {
        if scene
            .scope
            .events
            .find(name)
            .is_some_and(|event| !emitted.contains(&event))
        {
            unused.add(
                &KeyPath::root().key("events").key(name),
                format_args!("nothing emits the event `{name}`; unless a game does, add `event = \"{name}\"` to an action or the timeline, or remove it"),
            );
        }
    }
    let mut taken = hashbrown::HashSet::new();
    for (id, kind) in scene.kinds.iter() {
        match &kind.can {
            Some(can) => taken.extend(can.iter().copied()),
            None if scene.player == Some(id) => return,
            None => {}
        }
        taken.extend(kind.repertoire());
    }
    for name in spec.actions.names() {
        if scene
            .scope
            .actions
            .find(name)
            .is_some_and(|action| !taken.contains(&action))
        {
            unused.add(
                &KeyPath::root().key("actions").key(name),
                format_args!("no brain takes the action `{name}`; use it in one, name a `player`, or remove it"),
            );
        }
    }
}
