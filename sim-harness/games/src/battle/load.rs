//! From a battle's scenario file to a plan that can be fought.

use std::path::{Path, PathBuf};

use affect_core::{Name, Table};
use affect_load::{
    Content, Diagnostic, Diagnostics, Limit, Node, Resolver, Setting, Source, Splicer, fetch,
};
use affect_scenario::{Changes, ScenarioFile, ScenarioInfo, Site, other_level};
use learn_werewolf::Repository;
use pathfind::Topology;

use super::choice::Level;
use super::definition::{BattleDefinition, LoadedFiles};
use super::field::{Field, LONGEST_SIDE};
use super::spec::BattleSpec;

/// A battle that has been loaded and checked, to be [fought](Self::fight) any number of times.
#[derive(Debug)]
pub struct BattleScenario {
    #[doc(hidden)]
    pub info: ScenarioInfo,
    #[doc(hidden)]
    pub definition: BattleDefinition,
    repositories: Table<Repository>,
}

/// Which minds' repositories to read. Training must not depend on those that it is about to replace.
#[derive(Clone, Copy, Debug)]
pub enum Strategies<'a> {
    All,
    Of(&'a [Name]),
}

pub const WORLD: &str = "battle";
pub const OWN_KEYS: &[&str] = &["factions", "contenders"];
/// The tables whose keys are names.
const DECLARATIONS: &[&str] = &["troops", "factions", "minds", "events"];

/// Takes the key `world` out of a main file, and refuses any other world than this.
pub fn claim(document: &mut Node) -> Result<(), Diagnostic> {
    let world = document.take("world");
    let own_key = OWN_KEYS
        .iter()
        .find_map(|key| Some((key, document.get(key)?)));
    match (&world, own_key) {
        (Some(world), _)
            if world
                .as_text()
                .is_some_and(|written| Name::new(WORLD) == *written) =>
        {
            Ok(())
        }
        (None, Some((key, value))) => Err(value.origin.fault(format_args!(
            "`{key}` belong in a battle; add `world = \"battle\"` at the top"
        ))),
        _ => Err(world
            .as_ref()
            .unwrap_or(document)
            .origin
            .fault("this is not a battle, which would say `world = \"battle\"`")),
    }
}

/// Loads a battle from the `bytes` of the TOML or JSON file at `path`, with all the files that it names.
#[inline]
pub fn battle(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
) -> Result<BattleScenario, Diagnostics> {
    let file = ScenarioFile::parse(path, bytes, Changes::none(resolver))?;
    BattleScenario::of(file, Strategies::All)
}

// Inline, so that serde's code for the spec is built in the tools, without optimisation.
#[doc(hidden)]
impl BattleScenario {
    #[inline]
    pub fn load(
        path: &Path,
        changes: Changes<'_>,
        strategies: Strategies<'_>,
    ) -> Result<Self, Diagnostics> {
        Self::of(ScenarioFile::read(path, changes)?, strategies)
    }

    #[inline]
    pub fn of(
        ScenarioFile {
            mut document,
            mut splicer,
            changes,
        }: ScenarioFile<'_>,
        strategies: Strategies<'_>,
    ) -> Result<Self, Diagnostics> {
        claim(&mut document)?;
        assemble(&mut document, changes.settings, &mut splicer);
        let mut diagnostics = splicer.diagnostics;
        let scenario = Self::compile(document, changes, strategies, &mut diagnostics);
        diagnostics.finish(scenario)
    }

    #[inline]
    fn compile(
        mut document: Node,
        changes: Changes<'_>,
        strategies: Strategies<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let parts = ["troops", "minds"].map(|key| document.get(key));
        let lacks_a_file = parts
            .into_iter()
            .flatten()
            .chain([&document])
            .any(|table| table.is_damaged);
        let spec = document.salvage(diagnostics);
        // All that names a troop, a mind or a goal in it would seem to be wrong.
        let mut spec: BattleSpec = spec.filter(|_| !lacks_a_file)?;
        let mut warnings = Diagnostics::default();
        let files = LoadedFiles {
            site: site(&mut spec, &document, changes, diagnostics, &mut warnings),
            repositories: repositories(&document, strategies, changes.files, diagnostics),
        };
        let definition =
            document.check(BattleDefinition::compile(&spec, &files), diagnostics)??;
        document
            .located(&definition.lint(&spec))
            .iter()
            .for_each(|warning| warnings.add(warning.clone()));
        let info = ScenarioInfo {
            title: spec.title,
            about: spec.about,
            seed: definition.seed,
            document,
            warnings: warnings.tidied(),
        };
        Some(Self {
            info,
            definition,
            repositories: files.repositories,
        })
    }

    /// All that it was made from, less comments and layout, for telling whether it has changed.
    /// Checkpoints hold a hash of this text, so it keeps the form that it had in release 1.
    pub fn content(&self) -> String {
        let Field { grid, places, .. } = &self.definition.field;
        let ground: Vec<_> = grid.cells().map(|cell| grid.ground(cell)).collect();
        format!(
            "{} {ground:?} ById({:?}, PhantomData<sim_harness::worlds::battle::ids::PlaceId>) {:?}",
            self.info.document,
            places.as_slice(),
            self.repositories
        )
    }

    /// The file that the first learned mind names.
    pub fn strategies_path(&self) -> Option<PathBuf> {
        let named = self
            .info
            .document
            .get("minds")?
            .children()
            .find_map(|mind| mind.get("strategies"))?;
        Some(named.origin.beside(named.as_text()?))
    }
}

/// Splices in the named files, from the outside in. Each setting is applied as soon as its key can be reached.
fn assemble(document: &mut Node, settings: &[Setting], splicer: &mut Splicer<'_>) {
    let mut waiting: Vec<&Setting> = settings.iter().collect();
    let mut apply = |document: &mut Node, splicer: &mut Splicer<'_>, is_last: bool| {
        waiting.retain(|setting| {
            let must_wait = !is_last && setting.enters_a_file(document);
            if !must_wait {
                splicer
                    .diagnostics
                    .check(setting.apply(document, DECLARATIONS));
            }
            must_wait
        });
    };
    apply(document, splicer, false);
    splicer.splice(document, "learning", Content::Settings);
    splicer.splice_each(document, "troops", Content::Settings);
    splicer.splice_each(document, "minds", Content::Settings);
    apply(document, splicer, false);
    within(document, "troops").for_each(|troop| splice_profile(troop, splicer));
    within(document, "minds").for_each(|mind| splice_trees(mind, splicer));
    apply(document, splicer, true);
}

pub fn splice_profile(troop: &mut Node, splicer: &mut Splicer<'_>) {
    splicer.splice(troop, "profile", Content::Profile);
}

pub fn splice_trees(mind: &mut Node, splicer: &mut Splicer<'_>) {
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
    let own = affect_scenario::site(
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
    let level = diagnostics.check(other_level(other, &spec.map.settings(), changes))?;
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

#[inline]
fn repositories(
    document: &Node,
    wanted: Strategies<'_>,
    files: &dyn Resolver,
    diagnostics: &mut Diagnostics,
) -> Table<Repository> {
    let minds = document.get("minds").map_or(&[][..], Node::entries).iter();
    let minds = minds.filter(|(name, _)| match wanted {
        Strategies::All => true,
        Strategies::Of(minds) => minds.iter().any(|mind| *mind == **name),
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

#[inline]
pub fn repository(path: &Path, bytes: &[u8]) -> Result<Repository, Diagnostic> {
    Source::decode(path, bytes, Limit::Map)?.json()
}
