//! From a scenario's name or path to a scene that can be played.

use std::path::{Path, PathBuf};

use affect_core::{KeyPath, OneOrMany};

use super::battle::scenario::WorldKind;
use super::built_in::{self, Everywhere, MAIN_FILE};
use super::failure::Failure;
use super::files;
use super::settings::Setting;
use super::sort::Sort;
use crate::load::document::{Node, Origin};
use crate::load::map::rows;
use crate::load::source::fetch;
use crate::load::splice::{Content, Splicer};
use crate::load::{self, Diagnostic, Diagnostics, Level, MapSettings, Resolver};
use crate::worlds::grid::{MapSpec, ScenarioSpec, Scene, Site, lint};

#[derive(Debug)]
pub(super) struct Scenario {
    pub(super) title: Option<String>,
    pub(super) about: Option<String>,
    pub(super) scene: Scene,
    pub(super) document: Node,
    pub(super) warnings: Diagnostics,
    /// What is declared and never comes into play, which only `check` tells.
    pub(super) unused: Diagnostics,
}

/// What the command line changes in a scenario, and where its files come from.
#[derive(Clone, Copy)]
pub(super) struct Changes<'a> {
    pub(super) settings: &'a [Setting],
    pub(super) map: Option<&'a Path>,
    pub(super) files: &'a dyn Resolver,
}

impl Default for Changes<'_> {
    fn default() -> Self {
        Self {
            settings: &[],
            map: None,
            files: &Everywhere,
        }
    }
}

impl Changes<'_> {
    pub(super) fn read(self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.files
            .read(path)
            .map_err(|error| files::unreadable(path, &error))
    }
}

/// The file that `written` means: itself, a folder's main file, or that of a built-in scenario.
pub(super) fn locate(written: &Path) -> Result<PathBuf, Failure> {
    let in_folder = written.join(MAIN_FILE);
    let name = written.to_string_lossy();
    match built_in::find(&name) {
        _ if in_folder.exists() => Ok(in_folder),
        Some(folder) if !written.is_file() => Ok(Path::new(built_in::PREFIX)
            .join(folder.path())
            .join(MAIN_FILE)),
        _ if in_folder.with_extension("json").exists() => Ok(in_folder.with_extension("json")),
        _ if written.is_dir() => Ok(in_folder),
        _ if written.exists() || name.contains(['.', '/', '\\']) => Ok(written.to_owned()),
        _ => Err(Failure::unknown("scenario", &name, built_in::names())),
    }
}

impl Scenario {
    pub(super) fn load(path: &Path, changes: Changes<'_>) -> Result<Self, Diagnostics> {
        let bytes = changes.read(path)?;
        let mut splicer = Splicer::new(changes.files);
        let document = splicer
            .read(path, &bytes, Content::Plain)
            .map(|mut document| WorldKind::Grid.claim(&mut document).map(|()| document))
            .transpose()?
            .map(|document| assemble(document, changes.settings, &mut splicer));
        let mut diagnostics = splicer.diagnostics;
        let scenario = document.and_then(|mut document| {
            let spec: ScenarioSpec = document.salvage(&mut diagnostics)?;
            let mut warnings = Diagnostics::default();
            let site = site(
                &spec.map,
                &document,
                changes,
                &mut diagnostics,
                &mut warnings,
            );
            let scene = document.check(Scene::compile(&spec, site), &mut diagnostics)?;
            let (findings, mut unused) = (lint(&spec, &scene), Diagnostics::default());
            document.locate(&findings.warnings, &mut warnings);
            document.locate(&findings.unused, &mut unused);
            Some(Self {
                title: spec.title,
                about: spec.about,
                scene,
                document,
                warnings: warnings.tidied(),
                unused,
            })
        });
        diagnostics
            .finish(scenario)
            .map_err(|faults| Sort::Scenario.unless_mistaken(path, faults))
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
            splicer.diagnostics.check(setting.apply(&mut document));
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
        splicer.diagnostics.check(setting.apply(&mut document));
    }
    let characters = document
        .get_mut("characters")
        .into_iter()
        .flat_map(Node::children_mut);
    characters
        .filter_map(|character| character.get_mut("brain"))
        .for_each(load::brain::label);
    document
}

pub(super) fn site(
    spec: &MapSpec,
    document: &Node,
    changes: Changes<'_>,
    diagnostics: &mut Diagnostics,
    warnings: &mut Diagnostics,
) -> Option<Site> {
    let Some(table) = document.get("map") else {
        // If a `map` was cut out for being faulty, that has been said.
        if !document.is_damaged || diagnostics.is_empty() {
            diagnostics.add(document.origin.fault("a scenario needs a `map`"));
        }
        return None;
    };
    let settings = spec.settings();
    let own = own_level(spec, &settings, table, changes.files, diagnostics)?;
    let Some(other) = changes.map else {
        *warnings = own.warnings;
        return Some(Site {
            grid: own.grid,
            marks: own.marks,
            is_foreign: false,
        });
    };
    let bytes = diagnostics.check(changes.read(other))?;
    let played = diagnostics.check(load::map(other, &bytes, changes.files, &settings))?;
    let (grid, marks) = (played.grid, own.marks);
    *warnings = played.warnings;
    let has_room = grid
        .nearest_open(Default::default())
        .ok_or_else(|| Diagnostic::new(other, None, "the map has no open cell"));
    diagnostics.check(has_room).map(|_| Site {
        grid,
        marks,
        is_foreign: true,
    })
}

fn own_level(
    spec: &MapSpec,
    settings: &MapSettings,
    table: &Node,
    files: &dyn Resolver,
    diagnostics: &mut Diagnostics,
) -> Option<Level> {
    let legend = table.check(rows::legend(settings), diagnostics)?;
    match (
        spec.rows.as_ref().zip(table.get("rows")),
        spec.file.as_ref().zip(table.get("file")),
    ) {
        (Some((written, node)), None) => {
            let level = rows::level(&written.as_slice().join("\n"), &legend, settings);
            diagnostics.check(
                level.map_err(|(row, message)| origin_of_row(written, node, row).fault(message)),
            )
        }
        (None, Some((written, node))) => {
            let fetched = fetch(&node.origin.file, written, files)
                .map_err(|message| node.origin.fault(message));
            let (path, bytes) = diagnostics.check(fetched)?;
            diagnostics.check(load::map(&path, &bytes, files, settings))
        }
        _ => {
            let mut problems = affect_core::Problems::new();
            problems.add(&KeyPath::root(), "a map needs either `rows` or `file`");
            table.check(problems.finish(None), diagnostics)?
        }
    }
}

fn origin_of_row(written: &OneOrMany<String>, node: &Node, row: Option<usize>) -> Origin {
    match (written, row) {
        (OneOrMany::Many(_), Some(row)) => node.children().nth(row).unwrap_or(node).origin.clone(),
        // The text starts on the line after its opening quotes.
        (OneOrMany::One(text), Some(row)) if text.contains('\n') => Origin {
            line: node.origin.line.map(|line| line + 1 + row),
            ..node.origin.clone()
        },
        _ => node.origin.clone(),
    }
}
