//! Tags and names that events and profiles do not agree on.

use affect_core::{KeyPath, Name, NameOr, OneOrMany, Problems, Table, nearest_spelling};
use appraisal::{ConsequenceSpec, Dictionaries, Dictionary, Dilemma, EventSpec, ProfileSpec};

use super::findings::{ENOUGH, Findings};
use crate::definition::effect::Effect;
use crate::definition::scene::Scene;
use crate::definition::spec::ScenarioSpec;

const RATED: [(Dictionary, &str, &str); 3] = [
    (Dictionary::Consequences, "consequences", "consequence"),
    (Dictionary::Actions, "actions", "action"),
    (Dictionary::Objects, "objects", "object"),
];

/// Relations with, and models of, those who are not in the scenario.
pub(crate) fn strangers(
    profile: &ProfileSpec,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
    let related = profile.relations.names().map(|name| ("relations", name));
    for (key, other) in related.chain(profile.models.names().map(|name| ("models", name))) {
        let scope = &scene.scope;
        if scope.kinds.find(other).is_none() && scope.groups.get(other).is_none() {
            let known = scope
                .kinds
                .spellings()
                .chain(scope.groups.names().map(Name::as_str));
            warnings.unknown(
                &path.key(key).key(other),
                "character or group",
                other.as_str(),
                known,
            );
        }
    }
}

/// The tags that can reach a character: those of events, memories and imagined outcomes, and everyone's name.
pub(crate) fn occurring(spec: &ScenarioSpec, scene: &Scene) -> Dictionaries {
    let mut tags = scene.events.dictionaries().clone();
    for (dilemma, _) in scene
        .archetypes()
        .flat_map(|archetype| archetype.dilemmas())
    {
        dilemma
            .tags()
            .for_each(|(dictionary, tag)| tags.add(dictionary, &tag.name));
        dilemma
            .actions()
            .iter()
            .for_each(|action| tags.add(Dictionary::Actions, &action.name));
    }
    for (_, memory) in spec
        .characters
        .iter()
        .flat_map(|(_, character)| character.profile.backstory.iter())
    {
        memory
            .consequences
            .iter()
            .for_each(|each| tags.add(Dictionary::Consequences, tag_of(each)));
        memory
            .action
            .iter()
            .for_each(|action| tags.add(Dictionary::Actions, action));
        memory
            .objects
            .iter()
            .for_each(|object| tags.add(Dictionary::Objects, object));
    }
    scene
        .kinds
        .iter()
        .for_each(|(_, kind)| tags.add(Dictionary::Objects, &kind.name));
    if scene
        .effects()
        .any(|effect| matches!(effect, Effect::Lie(..)))
    {
        tags.add(Dictionary::Actions, &"lie".into());
        tags.add(Dictionary::Consequences, &"be_deceived".into());
    }
    // A tag occurs whenever a kind of it does.
    for (_, character) in spec.characters.iter() {
        let kinds = &character.profile.kinds;
        for (dictionary, ..) in RATED {
            for kind in kinds.names() {
                if tags.name(dictionary, kind.tag()).is_some() {
                    std::iter::successors(kinds.get(kind), |&tag| kinds.get(tag))
                        .for_each(|general| tags.add(dictionary, general));
                }
            }
        }
    }
    tags
}

/// Ratings and rules for tags that never occur. A profile may serve other scenarios, so one that looks like no slip is only unused.
pub(crate) fn idle_ratings(
    profile: &ProfileSpec,
    rated: &Dictionaries,
    occurring: &Dictionaries,
    path: &KeyPath,
    findings: &mut Findings,
) {
    let ratings = [&profile.consequences, &profile.actions, &profile.objects];
    for (which, (dictionary, key, noun)) in RATED.into_iter().enumerate() {
        let ruled = profile.rules.iter().filter_map(|(name, rule)| {
            let tag = [&rule.consequence, &rule.action, &rule.object][which].as_ref()?;
            Some((tag, path.key("rules").key(name).key(noun)))
        });
        let named = ratings[which]
            .names()
            .map(|tag| (tag, path.key(key).key(tag)))
            .chain(ruled);
        for (tag, path) in named
            .filter(|(tag, _)| occurring.name(dictionary, tag.tag()).is_none())
            .take(ENOUGH)
        {
            let fact = format!("no event has the {noun} `{tag}`");
            match nearest_spelling(tag.as_str(), occurring.names(dictionary).map(Name::as_str)) {
                // If nobody rates the near tag either, the slip is more likely in the event, and is reported there.
                Some(near)
                    if dictionary != Dictionary::Objects
                        && rated.name(dictionary, near.into()).is_none() => {}
                Some(meant) => findings
                    .warnings
                    .add(&path, format_args!("{fact}; did you mean `{meant}`?")),
                None => findings.unused.add(
                    &path,
                    format_args!(
                        "{fact}, so this does nothing; add the tag to an event, or remove it here"
                    ),
                ),
            }
        }
    }
}

pub(crate) fn dilemma_slips(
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

/// A profile may serve other scenarios, so a stressor that no event names counts only when it looks like a slip.
pub(crate) fn idle_stressors(
    profile: &ProfileSpec,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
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

pub fn unrated_tags(
    events: &Table<OneOrMany<EventSpec>>,
    rated: &Dictionaries,
    warnings: &mut Problems,
) {
    // Each looks through all that is rated.
    let mut budget = ENOUGH;
    for (kind, parts) in events.iter() {
        for (part, path) in parts.located(&KeyPath::root().key("events").key(kind)) {
            let mut check = |which: usize, tag: &Name, path: KeyPath| {
                let (dictionary, _, noun) = RATED[which];
                if budget > 0
                    && let Some(message) = unrated(rated, dictionary, noun, tag)
                {
                    budget -= 1;
                    warnings.add(&path, message);
                }
            };
            for (index, consequence) in part.consequences.iter().enumerate() {
                check(
                    0,
                    tag_of(consequence),
                    path.key("consequences").index(index),
                );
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
pub fn unrated(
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

pub(super) fn tag_of(consequence: &NameOr<ConsequenceSpec>) -> &Name {
    match consequence {
        NameOr::Name(tag) => tag,
        NameOr::Table(full) => &full.tag,
    }
}
