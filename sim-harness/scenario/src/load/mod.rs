//! From a scenario's files to a scene that can be played.

mod file;
mod site;

use std::path::Path;
use std::sync::Arc;

use affect_core::Name;
use affect_load::{Content, Diagnostics, Node, Resolver, Setting, Splicer, Value};

use crate::definition::scene::Scene;
use crate::definition::spec::ScenarioSpec;
use crate::lint::lint;

pub use file::{Changes, ScenarioFile, ScenarioInfo};
pub use site::{other_level, site};

/// A scenario that has been loaded and checked, for any number of [`Simulation`](crate::Simulation)s to play.
#[derive(Debug)]
pub struct Scenario {
    #[doc(hidden)]
    pub info: ScenarioInfo,
    #[doc(hidden)]
    pub scene: Arc<Scene>,
    /// What never comes into play, or has a better way now, which only `check` tells.
    #[doc(hidden)]
    pub unused: Diagnostics,
}

/// The tables whose keys are names.
const DECLARATIONS: &[&str] = &[
    "characters",
    "things",
    "zones",
    "layers",
    "stats",
    "conditions",
    "actions",
    "events",
];

/// Loads a scenario from the `bytes` of the TOML or JSON file at `path`, with all the files that it names.
#[inline]
pub fn scenario(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
) -> Result<Scenario, Diagnostics> {
    let file = ScenarioFile::parse(path, bytes, Changes::none(resolver))?;
    let is_grid =
        |world: &&Node| matches!(&world.value, Value::Text(name) if Name::new(name) == *"grid");
    match file.document.get("world").filter(|world| !is_grid(world)) {
        Some(world) => Err(world
            .origin
            .fault("a game can play only scenarios of the world `grid`")
            .into()),
        None => Scenario::load(file),
    }
}

impl Scenario {
    /// Its `title`.
    pub fn title(&self) -> Option<&str> {
        self.info.title.as_deref()
    }

    /// Its `seed`, which `run` plays it with.
    pub fn seed(&self) -> u64 {
        self.info.seed
    }

    /// Its likely mistakes, as `run` tells them.
    pub fn warnings(&self) -> &Diagnostics {
        &self.info.warnings
    }

    /// `file` must be known to be of this world.
    // Inline, so that serde's code for the spec is built in the tools, without optimisation.
    #[doc(hidden)]
    #[inline]
    pub fn load(
        ScenarioFile {
            mut document,
            mut splicer,
            changes,
        }: ScenarioFile<'_>,
    ) -> Result<Self, Diagnostics> {
        document.take("world");
        let mut document = assemble(document, changes.settings, &mut splicer);
        let mut diagnostics = splicer.diagnostics;
        let scenario = document
            .salvage(&mut diagnostics)
            .and_then(|mut spec: ScenarioSpec| {
                spec.custom_nodes = changes.files.custom_nodes();
                spec.custom_brains = changes.files.custom_brains();
                let mut warnings = Diagnostics::default();
                let site = site(
                    &spec.map,
                    &document,
                    changes,
                    &mut diagnostics,
                    &mut warnings,
                );
                let scene = document.check(Scene::compile(&spec, site), &mut diagnostics)?;
                let findings = lint(&spec, &scene);
                let unused = document.located(&findings.unused);
                document
                    .located(&findings.warnings)
                    .iter()
                    .for_each(|warning| warnings.add(warning.clone()));
                let info = ScenarioInfo {
                    title: spec.title,
                    about: spec.about,
                    seed: scene.seed,
                    document,
                    warnings: warnings.tidied(),
                };
                Some(Self {
                    info,
                    scene: scene.into(),
                    unused,
                })
            });
        diagnostics.finish(scenario)
    }
}

/// The scenario with the settings applied and its characters' files spliced in.
fn assemble(mut document: Node, settings: &[Setting], splicer: &mut Splicer<'_>) -> Node {
    let mut later = Vec::new();
    for setting in settings {
        setting.make_way(&mut document, splicer);
        if setting.enters_a_file(&document) {
            later.push(setting);
        } else {
            splicer
                .diagnostics
                .check(setting.apply(&mut document, DECLARATIONS));
        }
    }
    for character in document
        .get_mut("characters")
        .into_iter()
        .flat_map(Node::children_mut)
    {
        splicer.splice(character, "profile", Content::Profile);
        splicer.splice(character, "brain", Content::Brain);
        splicer.splice(character, "routes", Content::Settings);
    }
    for setting in later {
        splicer
            .diagnostics
            .check(setting.apply(&mut document, DECLARATIONS));
    }
    let characters = document
        .get_mut("characters")
        .into_iter()
        .flat_map(Node::children_mut);
    characters
        .filter_map(|character| character.get_mut("brain"))
        .for_each(|brain| splicer.finish_brain(brain));
    document
}
