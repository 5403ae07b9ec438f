//! From a battle's scenario file to a plan that can be fought.

use std::path::{Path, PathBuf};

use affect_core::{KeyPath, Name, Problems, Table};
use learn_werewolf::Repository;
use pathfind::Topology;

use super::sorts::Sort as BattleSort;
use crate::cli::duel::shelf;
use crate::cli::scenario::{self, Changes};
use crate::cli::settings::Setting;
use crate::cli::sort::Sort;
use crate::load::document::Node;
use crate::load::source::{Limit, Source, fetch};
use crate::load::splice::{Content, Splicer};
use crate::load::{self, Diagnostic, Diagnostics, Resolver};
use crate::worlds::battle::{BattleSpec, LONGEST_SIDE, Level, Plan, Supplies};
use crate::worlds::grid::Site;

#[derive(Debug)]
pub(in crate::cli) struct BattleScenario {
    pub(in crate::cli) title: Option<String>,
    pub(in crate::cli) about: Option<String>,
    pub(in crate::cli) plan: Plan,
    pub(in crate::cli) document: Node,
    pub(in crate::cli) warnings: Diagnostics,
    repositories: Table<Repository>,
}

/// Which minds' repositories to read. Training must not depend on those that it is about to replace.
#[derive(Clone, Copy, Debug)]
pub(in crate::cli) enum Strategies<'a> {
    All,
    Of(Option<&'a Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum WorldKind {
    Grid,
    Battle,
}

impl WorldKind {
    /// That of the file at `path`. If it cannot be told, loading it as a grid scene will say why.
    pub(in crate::cli) fn at(path: &Path, files: &dyn Resolver) -> Self {
        files
            .read(path)
            .map_or(Self::Grid, |bytes| Self::of(path, &bytes))
    }

    pub(in crate::cli) fn of(path: &Path, bytes: &[u8]) -> Self {
        let source = Source::decode(path, bytes, Limit::HandWritten);
        let document = source.ok().and_then(|source| Node::parse(&source).ok());
        // Without its `world`, loading a tournament as one says what is missing.
        let of = |mut document: Node| match document.get("contenders") {
            Some(_) => Some(Self::Battle),
            None => Self::take(&mut document).ok(),
        };
        document.and_then(of).unwrap_or(Self::Grid)
    }

    /// Takes the key `world` out of `document`, and refuses any other world than this.
    pub(in crate::cli) fn claim(self, document: &mut Node) -> Result<(), Diagnostic> {
        let origin = document.get("world").unwrap_or(document).origin.clone();
        match Self::take(document)? {
            found if found == self => Ok(()),
            Self::Battle => {
                Err(origin.fault("this is a battle, which `play` and `path` cannot take"))
            }
            Self::Grid => {
                Err(origin.fault("this is not a battle, which would say `world = \"battle\"`"))
            }
        }
    }

    fn take(document: &mut Node) -> Result<Self, Diagnostic> {
        let Some(world) = document.take("world") else {
            let telltale = ["factions", "contenders"]
                .into_iter()
                .find_map(|key| Some((key, document.get(key)?)));
            return telltale.map_or(Ok(Self::Grid), |(key, value)| {
                Err(value.origin.fault(format_args!(
                    "`{key}` belong in a battle; add `world = \"battle\"` at the top"
                )))
            });
        };
        let written = world
            .as_text()
            .map_or_else(|| world.to_string(), str::to_owned);
        let known = [("grid", Self::Grid), ("battle", Self::Battle)];
        let found = known
            .into_iter()
            .find(|&(name, _)| Name::new(name) == *written);
        found.map(|(_, kind)| kind).ok_or_else(|| {
            let mut problems = Problems::new();
            problems.unknown(
                &KeyPath::root(),
                "world",
                &written,
                known.map(|(name, _)| name),
            );
            world.origin.fault(problems)
        })
    }
}

impl BattleScenario {
    pub(in crate::cli) fn load(
        path: &Path,
        changes: Changes<'_>,
        strategies: Strategies<'_>,
    ) -> Result<Self, Diagnostics> {
        let mut splicer = Splicer::new(changes.files);
        let mut document = splicer.read(path, &changes.read(path)?, Content::Plain);
        if let Some(document) = &mut document {
            if let Some(contenders) = document.get("contenders") {
                let message = Sort::Scenario.mistaken_for(Sort::Battle(BattleSort::Tournament));
                return Err(contenders.origin.fault(message).into());
            }
            WorldKind::Battle.claim(document)?;
            assemble(document, changes.settings, &mut splicer);
        }
        let mut diagnostics = splicer.diagnostics;
        let scenario = document.and_then(|mut document| {
            let parts = ["troops", "minds"].map(|key| document.get(key));
            let lacks_a_file = parts
                .into_iter()
                .flatten()
                .chain([&document])
                .any(|table| table.is_damaged);
            let spec = document.salvage(&mut diagnostics);
            // All that names a troop, a mind or a goal in it would seem to be wrong.
            let mut spec: BattleSpec = spec.filter(|_| !lacks_a_file)?;
            let mut warnings = Diagnostics::default();
            let supplies = Supplies {
                site: site(
                    &mut spec,
                    &document,
                    changes,
                    &mut diagnostics,
                    &mut warnings,
                ),
                repositories: repositories(&document, strategies, changes.files, &mut diagnostics),
            };
            let plan = document.check(Plan::compile(&spec, &supplies), &mut diagnostics)??;
            document.locate(&plan.lint(&spec), &mut warnings);
            Some(Self {
                title: spec.title,
                about: spec.about,
                plan,
                document,
                warnings: warnings.tidied(),
                repositories: supplies.repositories,
            })
        });
        diagnostics.finish(scenario)
    }

    /// All that it was made from, less comments and layout, for telling whether it has changed.
    pub(in crate::cli) fn content(&self) -> String {
        let (plan, grid) = (&self.plan, &self.plan.field.grid);
        let ground: Vec<_> = grid.cells().map(|cell| grid.ground(cell)).collect();
        format!(
            "{} {ground:?} {:?} {:?}",
            self.document, plan.field.places, self.repositories
        )
    }

    /// The file that the first learned mind names.
    pub(in crate::cli) fn strategies_path(&self) -> Option<PathBuf> {
        let named = self
            .document
            .get("minds")?
            .children()
            .find_map(|mind| mind.get("strategies"))?;
        Some(beside(named, named.as_text()?))
    }
}

/// The path `written`, as the file that `node` is in means it.
pub(in crate::cli) fn beside(node: &Node, written: &str) -> PathBuf {
    let folder = node.origin.file.parent().unwrap_or(Path::new(""));
    load::source::tidy(&folder.join(written.replace('\\', "/")))
}

/// Splices in the named files, from the outside in. Each setting is applied as soon as its key can be reached.
fn assemble(document: &mut Node, settings: &[Setting], splicer: &mut Splicer<'_>) {
    let mut waiting: Vec<&Setting> = settings.iter().collect();
    let mut apply = |document: &mut Node, splicer: &mut Splicer<'_>, is_last: bool| {
        waiting.retain(|setting| {
            let must_wait = !is_last && setting.enters_a_file(document);
            if !must_wait {
                splicer.diagnostics.check(setting.apply(document));
            }
            must_wait
        });
    };
    apply(document, splicer, false);
    splicer.splice(document, "learning", Content::Settings);
    for key in ["troops", "minds"] {
        if let Some(table) = document.get_mut(key) {
            let names: Vec<String> = table
                .entries()
                .iter()
                .map(|(name, _)| name.clone())
                .collect();
            names
                .iter()
                .for_each(|name| splicer.splice(table, name, Content::Settings));
        }
    }
    apply(document, splicer, false);
    for troop in within(document, "troops") {
        splicer.splice(troop, "profile", Content::Profile);
    }
    within(document, "minds").for_each(|mind| splice_trees(mind, splicer));
    apply(document, splicer, true);
}

pub(super) fn splice_trees(mind: &mut Node, splicer: &mut Splicer<'_>) {
    for mood in within(mind, "trees") {
        Level::ALL
            .iter()
            .for_each(|level| splicer.splice(mood, level.name(), Content::Tree));
    }
}

fn within<'a>(table: &'a mut Node, key: &str) -> impl Iterator<Item = &'a mut Node> + use<'a> {
    table.get_mut(key).into_iter().flat_map(Node::children_mut)
}

/// On another map, its own marks serve. Those that it lacks are taken from the scenario's, except for scenery.
fn site(
    spec: &mut BattleSpec,
    document: &Node,
    changes: Changes<'_>,
    diagnostics: &mut Diagnostics,
    warnings: &mut Diagnostics,
) -> Option<Site> {
    spec.map.longest_side = Some(LONGEST_SIDE);
    if spec
        .map
        .neighbours
        .replace(Topology::Hex)
        .is_some_and(|shape| shape != Topology::Hex)
    {
        let written = document
            .get("map")
            .and_then(|map| map.get("neighbours"))
            .unwrap_or(document);
        diagnostics.add(
            written
                .origin
                .fault("a battle is fought on hexagons; leave `neighbours` out"),
        );
    }
    let own = scenario::site(
        &spec.map,
        document,
        Changes {
            map: None,
            ..changes
        },
        diagnostics,
        warnings,
    )?;
    let Some(other) = changes.map else {
        return Some(own);
    };
    let bytes = diagnostics.check(changes.read(other))?;
    let level = diagnostics.check(load::map(
        other,
        &bytes,
        changes.files,
        &spec.map.settings(),
    ))?;
    let has_room = level.grid.nearest_open(Default::default());
    diagnostics
        .check(has_room.ok_or_else(|| Diagnostic::new(other, None, "the map has no open cell")))?;
    *warnings = level.warnings;
    let mut site = Site {
        grid: level.grid,
        marks: level.marks,
        is_foreign: true,
    };
    let is_wanted =
        |mark: &str| !site.has_mark(mark) && !spec.scenery().any(|scenery| scenery == mark);
    let mut labels: Vec<&str> = own.marks.iter().map(|(mark, _)| mark.as_str()).collect();
    labels.sort_unstable();
    labels.dedup();
    labels.retain(|mark| is_wanted(mark));
    site.marks.extend(
        own.marks
            .iter()
            .filter(|(mark, _)| labels.contains(&mark.as_str()))
            .cloned(),
    );
    Some(site)
}

fn repositories(
    document: &Node,
    wanted: Strategies<'_>,
    files: &dyn Resolver,
    diagnostics: &mut Diagnostics,
) -> Table<Repository> {
    let minds = document.get("minds").map_or(&[][..], Node::entries).iter();
    let minds = minds.filter(|(name, _)| match wanted {
        Strategies::All => true,
        Strategies::Of(mind) => mind.is_some_and(|mind| *mind == **name),
    });
    let load = |(name, mind): &(String, Node)| {
        let named = mind.get("strategies")?;
        let fetched = fetch(&named.origin.file, named.as_text()?, files).map_err(|message| {
            named
                .origin
                .fault(format_args!("{message} (`train` writes strategies)"))
        });
        Some((
            Name::new(name),
            diagnostics.check(fetched.and_then(|(path, bytes)| repository(&path, &bytes)))?,
        ))
    };
    minds.filter_map(load).collect()
}

pub(super) fn repository(path: &Path, bytes: &[u8]) -> Result<Repository, Diagnostic> {
    shelf::from_json(&Source::decode(path, bytes, Limit::Map)?)
}
