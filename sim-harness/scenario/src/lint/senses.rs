//! Scenes that `senses` or `heard_within` would make more believable.

use affect_core::{KeyPath, Name, Problems};
use affect_runtime::NEXT_TO;

use crate::definition::outcome::Outcome;
use crate::definition::scene::Scene;
use crate::definition::spec::ScenarioSpec;

const SOUNDS: [&str; 12] = [
    "bang",
    "bark",
    "crash",
    "explosion",
    "footsteps",
    "howl",
    "noise",
    "roar",
    "scream",
    "shout",
    "sound",
    "whistle",
];

/// Events that are named like sounds, and are only seen.
pub(crate) fn silent_sounds(spec: &ScenarioSpec, hints: &mut Problems) {
    let is_sound = |name: &Name| {
        name.as_str()
            .split(['_', '-', ' '])
            .any(|word| SOUNDS.contains(&word.to_lowercase().as_str()))
    };
    for (kind, parts) in spec.events.iter() {
        let parts = parts.as_slice();
        let mut names = parts
            .iter()
            .flat_map(|part| part.action.iter().chain(&part.objects))
            .chain([kind]);
        if names.any(is_sound) && parts.iter().all(|part| part.heard_within.is_none()) {
            hints.add(
                &KeyPath::root().key("events").key(kind),
                format_args!("`{kind}` reaches only those who see it; with `heard_within` it is heard round walls, and remembered where it came from"),
            );
        }
    }
}

/// The first deed that is done from afar, on a map where a wall can hide the doer, if nobody has senses.
pub(crate) fn unseen_doers(spec: &ScenarioSpec, scene: &Scene, hints: &mut Problems) {
    let actions = scene.actions.iter().map(|(_, action)| action);
    let ranged = actions
        .filter(|action| action.range.is_some_and(|range| range > 3.0 * NEXT_TO))
        .map(|action| &action.success);
    let scripted = scene
        .timeline
        .iter()
        .filter(|entry| entry.source.is_some() && entry.targets.who.is_some())
        .map(|entry| &entry.outcome);
    let deed = |outcome: &Outcome| {
        let kind = &scene.scope.events[outcome.event.filter(|_| !outcome.is_covert)?];
        spec.events
            .get(kind)?
            .as_slice()
            .iter()
            .any(|part| part.action.is_some())
            .then_some(kind)
    };
    let (grid, inside) = (&scene.grid, |at: i32, side: u32| {
        (1..side as i32 - 1).contains(&at)
    });
    let has_walls = || {
        grid.cells().any(|cell| {
            inside(cell.x, grid.width())
                && inside(cell.y, grid.height())
                && grid.ground(cell).is_opaque()
        })
    };
    if let Some(kind) = ranged
        .chain(scripted)
        .find_map(deed)
        .filter(|_| !scene.scope.has_senses && has_walls())
    {
        hints.add(
            &KeyPath::root().key("events").key(kind),
            format_args!("whoever sees the target of `{kind}` learns who did it, even behind a wall; characters with `senses = {{}}` must see the doer"),
        );
    }
}
