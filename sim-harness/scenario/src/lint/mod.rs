//! Likely mistakes in a scenario that can still be played. In doubt, nothing is said.

mod bounds;
mod features;
mod findings;
mod moods;
mod places;
mod reservoirs;
mod script;
mod senses;
mod social;
mod tags;

use affect_core::KeyPath;
use affect_load::{KnownLeaves, lint_brain};
use appraisal::Dictionaries;
use pathfind::RoutingSpec;

use self::bounds::Bounds;
use self::findings::Findings;
use self::places::Places;
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::spec::{CharacterSpec, ScenarioSpec};

pub use self::tags::{unrated, unrated_tags};

pub(crate) fn lint(spec: &ScenarioSpec, scene: &Scene) -> Findings {
    let mut rated = Dictionaries::default();
    for archetype in scene.archetypes() {
        rated.merge(archetype.profile().dictionaries());
    }
    let mut linter = Linter {
        scene,
        rated,
        occurring: tags::occurring(spec, scene),
        bounds: Bounds::of(scene),
        places: Places::of(scene),
        findings: Findings::default(),
    };
    for (name, character) in spec.characters.iter() {
        if let Some(kind) = scene.scope.kinds.find(name).map(|kind| &scene.kinds[kind]) {
            let path = KeyPath::root().key("characters").key(name);
            linter.profile(character, kind, &path);
            moods::better_ways(
                character,
                spec,
                &path.key("profile"),
                &mut linter.findings.unused,
            );
            linter.brain(character, kind, &path.key("brain"));
            if let Some(routes) = &character.routes {
                linter.routes(routes, &path.key("routes"));
            }
        }
    }
    social::kinds(spec, scene, &mut linter.findings);
    social::calendar(scene, &mut linter.findings);
    social::actions(scene, &linter.bounds, &mut linter.findings);
    social::outcomes(spec, scene, &mut linter.findings);
    let Findings { warnings, unused } = &mut linter.findings;
    unrated_tags(&spec.events, &linter.rated, warnings);
    script::idle_script(spec, scene, warnings);
    script::unfelt_stats(spec, scene, warnings);
    script::impossible_endings(scene, &linter.bounds, warnings);
    script::unused_declarations(spec, scene, unused);
    senses::silent_sounds(spec, unused);
    senses::unseen_doers(spec, scene, unused);
    linter.places.cut_off_zones(spec, unused);
    linter.findings
}

struct Linter<'a> {
    scene: &'a Scene,
    /// What any profile rates.
    rated: Dictionaries,
    occurring: Dictionaries,
    bounds: Bounds<'a>,
    places: Places<'a>,
    findings: Findings,
}

impl Linter<'_> {
    fn profile(&mut self, character: &CharacterSpec, kind: &Kind, path: &KeyPath) {
        let (profile, scene, warnings) =
            (&character.profile, self.scene, &mut self.findings.warnings);
        reservoirs::one_way(character, kind, scene, path, warnings);
        social::character(character, kind, scene, path, warnings);
        let path = path.key("profile");
        warnings.nested(&path, profile.warnings().finish(()));
        tags::idle_stressors(profile, scene, &path, warnings);
        tags::strangers(profile, scene, &path, warnings);
        tags::idle_ratings(
            profile,
            &self.rated,
            &self.occurring,
            &path,
            &mut self.findings,
        );
    }

    fn brain(&mut self, character: &CharacterSpec, kind: &Kind, path: &KeyPath) {
        let (Some(brain), Some(archetype)) = (&character.brain, &kind.archetype) else {
            return;
        };
        let (scene, warnings) = (self.scene, &mut self.findings.warnings);
        let known = KnownLeaves {
            all: archetype.leaves(),
            can_give: &|leaf, status| self.bounds.can_give(kind, leaf, status),
        };
        lint_brain(brain, Some(known), &scene.scope.vocabulary, path, warnings);
        moods::idle_brains(
            brain,
            &kind.moods().iter().collect::<Vec<_>>(),
            path,
            warnings,
        );
        features::idle_edges(brain, scene, path, warnings);
        moods::unmoved(character, kind, scene, path, warnings);
        self.places.hopeless_walks(kind, path, warnings);
        for (dilemma, within) in archetype.dilemmas() {
            tags::dilemma_slips(dilemma, &self.rated, scene, &path.join(within), warnings);
        }
    }

    fn routes(&mut self, routes: &RoutingSpec, path: &KeyPath) {
        if (routes.emotion_maps.as_ref()).is_some_and(|maps| {
            maps.longest_gap < (self.scene.tick * self.scene.stagger).as_secs_f64()
        }) {
            self.findings.warnings.add(
                &path.key("emotion_maps"),
                "a tick is longer than `longest_gap`, so these maps are never painted; raise it",
            );
        }
    }
}
