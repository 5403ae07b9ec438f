//! From a scenario's files to a scene that can be played.

mod file;
mod site;

use affect_load::{Content, Diagnostics, Node, Setting, Splicer, label_brain};

use crate::definition::scene::Scene;
use crate::definition::spec::ScenarioSpec;
use crate::lint::lint;

pub use file::{Changes, ScenarioFile, ScenarioInfo};
pub use site::{other_level, site};

#[derive(Debug)]
pub struct GridScenario {
    pub info: ScenarioInfo,
    pub scene: Scene,
    /// What never comes into play, or has a better way now, which only `check` tells.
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

impl GridScenario {
    /// The key `world` must have been taken out of `file`.
    // Inline, so that serde's code for the spec is built in the tools, without optimisation.
    #[inline]
    pub fn load(
        ScenarioFile {
            document,
            mut splicer,
            changes,
        }: ScenarioFile<'_>,
    ) -> Result<Self, Diagnostics> {
        let mut document = assemble(document, changes.settings, &mut splicer);
        let mut diagnostics = splicer.diagnostics;
        let scenario = document
            .salvage(&mut diagnostics)
            .and_then(|mut spec: ScenarioSpec| {
                spec.custom_nodes = changes.files.custom_nodes();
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
                    scene,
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
        .for_each(label_brain);
    document
}
