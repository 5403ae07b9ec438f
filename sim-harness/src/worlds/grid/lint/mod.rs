//! Likely mistakes in a scenario that can still be played. In doubt, nothing is said.

mod bounds;
mod moods;
mod places;
mod reservoirs;
mod script;
mod tags;

use affect_core::{KeyPath, Problems};
use appraisal::Dictionaries;
use pathfind::RoutingSpec;

use self::bounds::Bounds;
use self::places::Places;
pub(crate) use self::tags::{unrated, unrated_tags};
use super::kind::Kind;
use super::outcome::{Effect, Outcome};
use super::scene::Scene;
use super::spec::{CharacterSpec, ScenarioSpec};
use crate::Archetype;
use crate::load::lint::KnownLeaves;

/// Beyond this many of one sort, further warnings are more noise than help.
const ENOUGH: usize = 100;

#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// What changes how the scenario plays.
    pub(crate) warnings: Problems,
    /// What is declared and never comes into play. Work in progress is full of that, so only `check` tells.
    pub(crate) unused: Problems,
}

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
            linter.brain(character, kind, &path.key("brain"));
            if let Some(routes) = &character.routes {
                linter.routes(routes, &path.key("routes"));
            }
        }
    }
    let Findings { warnings, unused } = &mut linter.findings;
    unrated_tags(&spec.events, &linter.rated, warnings);
    script::idle_script(spec, scene, warnings);
    script::unfelt_stats(spec, scene, warnings);
    script::impossible_endings(scene, &linter.bounds, warnings);
    script::unused_declarations(spec, scene, unused);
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
        brain.lint_knowing(Some(known), &scene.scope.vocabulary, path, warnings);
        moods::idle_brains(
            brain,
            &kind.moods().iter().collect::<Vec<_>>(),
            path,
            warnings,
        );
        moods::unmoved(character, kind, scene, path, warnings);
        self.places.hopeless_walks(kind, path, warnings);
        for (dilemma, within) in archetype.dilemmas() {
            tags::dilemma_slips(dilemma, &self.rated, scene, &path.join(within), warnings);
        }
    }

    fn routes(&mut self, routes: &RoutingSpec, path: &KeyPath) {
        if (routes.emotion_maps.as_ref())
            .is_some_and(|maps| maps.longest_gap < self.scene.tick.as_secs_f64())
        {
            self.findings.warnings.add(
                &path.key("emotion_maps"),
                "a tick is longer than `longest_gap`, so these maps are never painted; raise it",
            );
        }
    }
}

impl Scene {
    fn archetypes(&self) -> impl Iterator<Item = &Archetype> {
        self.kinds
            .iter()
            .filter_map(|(_, kind)| kind.archetype.as_ref())
    }

    /// Every outcome that is written anywhere, whether or not it can come about.
    fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        let kinds = || self.kinds.iter().map(|(_, kind)| kind);
        let emitters =
            (self.zones.iter().map(|(_, zone)| &zone.emits)).chain(kinds().map(|kind| &kind.emits));
        (self
            .actions
            .iter()
            .flat_map(|(_, action)| [&action.onset, &action.success, &action.miss]))
        .chain(emitters.flatten().map(|emitter| &emitter.outcome))
        .chain(self.timeline.iter().map(|cue| &cue.outcome))
        .chain(
            self.stats
                .iter()
                .filter_map(|(_, stat)| stat.when_empty.as_ref()),
        )
        .chain(
            kinds()
                .flat_map(|kind| &kind.nerves.instincts)
                .map(|(_, outcome)| outcome),
        )
    }

    fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.outcomes().flat_map(|outcome| &outcome.effects)
    }
}
