//! Brains for moods that never come.

use affect_character::BrainSpec;
use affect_core::{KeyPath, Mood, Name, Problems};
use appraisal::Dictionary;

use crate::definition::kind::Kind;
use crate::definition::outcome::Effect;
use crate::definition::scene::Scene;
use crate::definition::spec::CharacterSpec;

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
    if table.names().len() > 1 && !has_inner_life && !cares && !is_stirred() {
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
