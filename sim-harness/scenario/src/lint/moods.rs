//! Brains for moods that never come.

use affect_character::BrainSpec;
use affect_core::{BigFive, KeyPath, Mood, Name, Problems};
use appraisal::{Dictionary, Preset};

use super::tags::tag_of;

use crate::definition::effect::Effect;
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::spec::{CharacterSpec, ScenarioSpec};

/// Entries of a table that none of the `moods` comes to. A spare `any` is prudence, and no mistake.
pub(crate) fn idle_brains(
    brain: &BrainSpec,
    moods: &[&Mood],
    path: &KeyPath,
    warnings: &mut Problems,
) {
    let BrainSpec::ByMood(table) = brain else {
        return;
    };
    for (key, brain) in table.iter() {
        let is_served = |mood: &&Mood| {
            mood.lineage()
                .iter()
                .find(|&name| table.get(name).is_some())
                == Some(key)
        };
        let served: Vec<&Mood> = moods.iter().copied().filter(is_served).collect();
        if !served.is_empty() {
            idle_brains(brain, &served, &path.key(key), warnings);
        } else if key != "any" {
            warnings.add(
                &path.key(key),
                format_args!("the brain for `{key}` never runs, because each such mood has a more specific one; remove one or the other"),
            );
        }
    }
}

/// A table of trees for a character whose mood nothing can push.
pub(crate) fn unmoved(
    character: &CharacterSpec,
    kind: &Kind,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
    let (Some(BrainSpec::ByMood(table)), Some(archetype)) = (&character.brain, &kind.archetype)
    else {
        return;
    };
    let (spec, profile) = (&character.profile, archetype.profile());
    // Networks and dilemmas raise hopes and fears of their own.
    let has_inner_life = table
        .iter()
        .any(|(_, brain)| !matches!(brain, BrainSpec::Tree(_)))
        || spec.stress.is_some()
        || !(spec.backstory.is_empty() && spec.rules.is_empty() && spec.models.is_empty());
    let is_felt = |dictionary: Dictionary, tag: &Name| {
        scene
            .events
            .dictionaries()
            .name(dictionary, tag.tag())
            .is_some()
            || scene.scope.kinds.find(tag).is_some()
    };
    let cares = [
        Dictionary::Consequences,
        Dictionary::Actions,
        Dictionary::Objects,
    ]
    .into_iter()
    .any(|dictionary| {
        profile
            .dictionaries()
            .names(dictionary)
            .any(|tag| is_felt(dictionary, tag))
    });
    let is_stirred = || {
        scene
            .effects()
            .any(|effect| matches!(effect, Effect::Feel(..) | Effect::Mind(..)))
            || scene.stats.iter().any(|(_, stat)| stat.feels.is_some())
    };
    let can_catch = profile.contagious_emotions().next().is_some();
    if table.names().len() > 1 && !can_catch && !has_inner_life && !cares && !is_stirred() {
        let temperament = profile.temperament();
        warnings.add(
            path,
            format_args!(
                "`{}` is always `{}`, so its other brains never run; have its profile rate the tags of some event",
                kind.name,
                temperament.nearest_mood(temperament.resting_mood()).name()
            ),
        );
    }
}

/// Points to the everyday ways, where the scenario relies on a default that they improve on.
pub(crate) fn better_ways(
    character: &CharacterSpec,
    spec: &ScenarioSpec,
    path: &KeyPath,
    notes: &mut Problems,
) {
    let profile = &character.profile;
    if profile.defaults() != Preset::Standard {
        return;
    }
    if profile.moods.is_empty()
        && !(profile.consequences.is_empty() && profile.personality == BigFive::default())
    {
        notes.add(path, "with no `moods` the eight octants serve, in which grief is `bored`; for everyday ones, add `moods = [\"calm\", \"happy\", \"sad\", \"angry\", \"afraid\"]` or `extends = \"stock:person\"`");
    }
    // A player can repeat a kindness at will.
    let parts = spec.events.iter().flat_map(|(_, parts)| parts.as_slice());
    let mut outcomes = parts.flat_map(|part| &part.consequences).map(tag_of);
    let pleases = |tag: &Name| {
        profile
            .consequences
            .get(tag)
            .is_some_and(|&rating| rating > 0.0)
    };
    if spec.player.is_some()
        && profile.bonding.saturates.is_none()
        && profile.bonding.rate != Some(0.0)
        && let Some(tag) = outcomes.find(|tag| pleases(tag))
    {
        notes.add(&path.key("consequences").key(tag), format_args!("repeating `{tag}` earns goodwill without end; to stop that, add `bonding.saturates = true`"));
    }
}
