//! Likely mistakes in a scenario that can still be played.

use affect_core::{KeyPath, Name, NameOr, Problems, nearest_spelling};
use appraisal::{Dictionaries, Dictionary, Dilemma, ProfileSpec};

use super::scene::Scene;
use super::spec::ScenarioSpec;

const RATED: [(Dictionary, &str, &str); 3] = [
    (Dictionary::Consequences, "consequences", "consequence"),
    (Dictionary::Actions, "actions", "action"),
    (Dictionary::Objects, "objects", "object"),
];

pub(crate) fn lint(spec: &ScenarioSpec, scene: &Scene) -> Problems {
    let mut warnings = Problems::new();
    let mut rated = Dictionaries::default();
    for archetype in scene
        .kinds
        .iter()
        .filter_map(|(_, kind)| kind.archetype.as_ref())
    {
        rated.merge(archetype.profile().dictionaries());
    }
    unrated_tags(spec, &rated, &mut warnings);
    idle_script(spec, scene, &mut warnings);
    unfelt_stats(spec, scene, &mut warnings);
    for (name, character) in spec.characters.iter() {
        let path = KeyPath::root().key("characters").key(name);
        character.brain.iter().for_each(|brain| {
            brain.lint(&scene.scope.vocabulary, &path.key("brain"), &mut warnings)
        });
        if character
            .routes
            .as_ref()
            .and_then(|routes| routes.emotion_maps.as_ref())
            .is_some_and(|maps| maps.longest_gap < scene.tick.as_secs_f64())
        {
            warnings.add(
                &path.key("routes").key("emotion_maps"),
                "a tick is longer than `longest_gap`, so these maps are never painted; raise it",
            );
        }
        let brains = scene
            .scope
            .kinds
            .find(name)
            .and_then(|kind| scene.kinds[kind].archetype.as_ref());
        for (dilemma, within) in brains
            .into_iter()
            .flat_map(|archetype| archetype.dilemmas())
        {
            dilemma_slips(
                dilemma,
                &rated,
                scene,
                &path.key("brain").join(within),
                &mut warnings,
            );
        }
        let path = path.key("profile");
        idle_stressors(&character.profile, scene, &path, &mut warnings);
        let profile = &character.profile;
        let related = profile.relations.names().map(|name| ("relations", name));
        for (key, other) in related.chain(profile.models.names().map(|name| ("models", name))) {
            let groups = scene
                .scope
                .groups
                .iter()
                .map(|(written, _)| written.as_str());
            let known: Vec<&str> = scene.scope.kinds.spellings().chain(groups).collect();
            if !known.iter().any(|known| other == *known) {
                warnings.unknown(
                    &path.key(key).key(other),
                    "character or group",
                    other.as_str(),
                    known,
                );
            }
        }
        // A profile may serve other scenarios, so an idle rating counts only when it looks like a slip.
        for ((dictionary, key, noun), ratings) in
            RATED
                .into_iter()
                .zip([&profile.consequences, &profile.actions, &profile.objects])
        {
            let emitted = scene.events.dictionaries();
            let is_idle = |tag: &&Name| {
                emitted.name(dictionary, tag.tag()).is_none()
                    && scene.scope.kinds.find(tag).is_none()
            };
            for tag in ratings.names().filter(is_idle) {
                // If nobody rates the near tag either, the slip is more likely in the event, and is reported there.
                let sound = emitted
                    .names(dictionary)
                    .filter(|name| rated.name(dictionary, name.tag()).is_some());
                if let Some(meant) = nearest_spelling(tag.as_str(), sound.map(Name::as_str)) {
                    warnings.add(
                        &path.key(key).key(tag),
                        format_args!("no event has the {noun} `{tag}`; did you mean `{meant}`?"),
                    );
                }
            }
        }
    }
    warnings
}

fn dilemma_slips(
    dilemma: &Dilemma,
    rated: &Dictionaries,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
    warnings.nested(path, dilemma.warnings().finish(()));
    // A deed that nobody rates still serves to match memories of events.
    let is_witnessed = |deed: &Name| {
        scene
            .events
            .dictionaries()
            .name(Dictionary::Actions, deed.tag())
            .is_some()
    };
    for (dictionary, _, noun) in RATED {
        for (_, tag) in dilemma.tags().filter(|&(of, tag)| {
            of == dictionary && !(of == Dictionary::Actions && is_witnessed(&tag.name))
        }) {
            if let Some(message) = unrated(rated, dictionary, noun, &tag.name) {
                warnings.add(&path.join(&tag.path), message);
            }
        }
    }
    // Most actions need no rating, so one counts only when an idle rating looks like a slip for it.
    let idle = || {
        rated
            .names(Dictionary::Actions)
            .filter(|&deed| !is_witnessed(deed) && scene.scope.actions.find(deed).is_none())
    };
    for action in dilemma
        .actions()
        .iter()
        .filter(|action| rated.name(Dictionary::Actions, action.name.tag()).is_none())
    {
        if let Some(slip) = nearest_spelling(action.name.as_str(), idle().map(Name::as_str)) {
            warnings.add(
                &path.join(&action.path),
                format_args!(
                    "no profile rates `{}`, but one rates `{slip}`; is that misspelt?",
                    action.name
                ),
            );
        }
    }
}

/// Times that the run never reaches, and events that befall nobody.
fn idle_script(spec: &ScenarioSpec, scene: &Scene, warnings: &mut Problems) {
    let end = scene.tick.as_secs_f64() * scene.ticks as f64;
    let cues = spec
        .timeline
        .iter()
        .enumerate()
        .map(|(index, cue)| ("timeline", index, "at", cue.at));
    let expectations = spec
        .expect
        .iter()
        .enumerate()
        .filter_map(|(index, expectation)| Some(("expect", index, "from", expectation.from?)));
    for (list, index, key, time) in cues
        .chain(expectations)
        .filter(|&(.., time)| time >= end && time > 0.0)
    {
        warnings.add(
            &KeyPath::root().key(list).index(index).key(key),
            format_args!("the run ends at {end} s, so {time} s never comes; raise `ticks`"),
        );
    }
    for (index, cue) in spec
        .timeline
        .iter()
        .enumerate()
        .filter(|(_, cue)| cue.target.is_none())
    {
        let parts = cue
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

/// A profile may serve other scenarios, so a stressor that no event names counts only when it looks like a slip.
fn idle_stressors(profile: &ProfileSpec, scene: &Scene, path: &KeyPath, warnings: &mut Problems) {
    let emitted = || {
        RATED
            .iter()
            .flat_map(|&(dictionary, ..)| scene.events.dictionaries().names(dictionary))
    };
    let stressors = profile
        .stress
        .iter()
        .flat_map(|stress| stress.stressors.names());
    for stressor in stressors.filter(|&stressor| emitted().all(|tag| tag != stressor)) {
        let advice = match nearest_spelling(stressor.as_str(), emitted().map(Name::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if scene.scope.events.find(stressor).is_some() => {
                "the name of an event is not enough".to_owned()
            }
            None => continue,
        };
        warnings.add(
            &path.key("stress").key("stressors").key(stressor),
            format_args!("no event has the action, consequence or object `{stressor}`; {advice}"),
        );
    }
}

/// A network reads the emotion of a name, and a tree the stat.
fn unfelt_stats(spec: &ScenarioSpec, scene: &Scene, warnings: &mut Problems) {
    for (name, _) in spec.stats.iter().filter(|(name, stat)| {
        stat.feels.is_none() && scene.scope.vocabulary.find(name.as_str()).is_some()
    }) {
        warnings.add(&KeyPath::root().key("stats").key(name), format_args!("`{name}` is also an emotion, which this stat does not set; add `feels = \"{name}\"`, or rename it"));
    }
}

fn unrated_tags(spec: &ScenarioSpec, rated: &Dictionaries, warnings: &mut Problems) {
    for (kind, parts) in spec.events.iter() {
        for (part, path) in parts.located(&KeyPath::root().key("events").key(kind)) {
            let mut check = |which: usize, tag: &Name, path: KeyPath| {
                let (dictionary, _, noun) = RATED[which];
                if let Some(message) = unrated(rated, dictionary, noun, tag) {
                    warnings.add(&path, message);
                }
            };
            for (index, consequence) in part.consequences.iter().enumerate() {
                let tag = match consequence {
                    NameOr::Name(tag) => tag,
                    NameOr::Table(full) => &full.tag,
                };
                check(0, tag, path.key("consequences").index(index));
            }
            for (index, prospect) in part.prospects.iter().enumerate() {
                check(0, &prospect.tag, path.key("prospects").index(index));
            }
            part.action
                .iter()
                .for_each(|action| check(1, action, path.key("action")));
            for (index, object) in part
                .objects
                .iter()
                .enumerate()
                .filter(|&(_, object)| object != "source" && object != "target")
            {
                check(2, object, path.key("objects").index(index));
            }
        }
    }
}

/// A warning, if `tag` is not among the `rated` ones.
pub(crate) fn unrated(
    rated: &Dictionaries,
    dictionary: Dictionary,
    noun: &str,
    tag: &Name,
) -> Option<String> {
    rated.name(dictionary, tag.tag()).is_none().then(|| {
        let nearest = nearest_spelling(tag.as_str(), rated.names(dictionary).map(Name::as_str));
        let advice = nearest
            .map(|nearest| format!("; did you mean `{nearest}`?"))
            .unwrap_or_default();
        format!("no profile rates the {noun} `{tag}`{advice}")
    })
}
