//! A whole scenario, checked and compiled.

use std::time::Duration;

use affect_core::{KeyPath, Mood, Name, OutOfRange, Problems, Table, Vocabulary, seconds};
use appraisal::EventBuilder;
use pathfind::{Cell, Grid, Layer};

use super::action::{Action, VERBS};
use super::area::{Area, Site};
use super::condition::{Asker, Condition};
use super::ids::{ActionId, ById, ConditionId, KindId, Names, PieceId, StatId, ZoneId};
use super::kind::{self, Kind, Stat};
use super::layers;
use super::nerves::{Nerves, StressNames};
use super::scope::{KEYWORDS, Scope, Target};
use super::script::{Cue, Emitter, Ending, Expectation, ScriptCompiler};
use super::searches;
use super::spec::{ActionSpec, CellsSpec, Role, ScenarioSpec, ZoneSpec};
use super::tiling::{Tiling, Town};
use crate::Archetype;

#[derive(Debug)]
pub(crate) struct Scene {
    pub(crate) tick: Duration,
    pub(crate) ticks: u64,
    pub(crate) seed: u64,
    pub(crate) player: Option<KindId>,
    /// Whom the story follows, if not everyone.
    pub(crate) spotlight: Option<PieceId>,
    /// How many there are at the start.
    pub(crate) characters: usize,
    /// How many route searches a tick may hold.
    pub(super) searches: usize,
    pub(crate) scope: Scope,
    pub(crate) grid: Grid,
    pub(crate) zones: ById<ZoneId, Zone>,
    pub(super) layers: Table<Layer>,
    pub(super) longest_sight: f32,
    pub(crate) stats: ById<StatId, Stat>,
    pub(crate) kinds: ById<KindId, Kind>,
    pub(super) conditions: ById<ConditionId, Condition>,
    pub(crate) actions: ById<ActionId, Action>,
    pub(crate) events: EventBuilder,
    pub(super) timeline: Vec<Cue>,
    pub(super) endings: Vec<Ending>,
    pub(super) expectations: Vec<Expectation>,
}

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub(crate) area: Area,
    pub(super) emits: Option<Emitter>,
}

/// To a fuzzer, a great crowd would look like a hang.
pub(super) const MOST_PIECES: usize = if cfg!(fuzzing) { 100 } else { 1_000_000 };

/// Stands in for cells that are faulty, so that compiling can go on.
const NOWHERE: Area = Area::Rectangle {
    min: Cell::new(0, 0),
    max: Cell::new(0, 0),
};

impl Scene {
    /// What each ending is called; by default its number, from 1.
    pub(crate) fn ending_names(&self) -> impl Iterator<Item = String> {
        (1..).zip(&self.endings).map(|(number, ending)| {
            ending
                .name
                .as_ref()
                .map_or_else(|| format!("ending {number}"), Name::to_string)
        })
    }

    /// Checks `spec`. Without a `site`, because the map is faulty, all but the cells is still checked.
    pub(crate) fn compile(spec: &ScenarioSpec, site: Option<Site>) -> Result<Self, Problems> {
        let root = KeyPath::root();
        let mut found = Problems::new();
        let problems = &mut found;
        let zones = spec.zones.checked(&root.key("zones"), problems);
        let stats = spec.stats.checked(&root.key("stats"), problems);
        let characters = spec.characters.checked(&root.key("characters"), problems);
        let things = spec.things.checked(&root.key("things"), problems);
        let conditions = spec.conditions.checked(&root.key("conditions"), problems);
        let verbs: Table<ActionSpec> = VERBS
            .into_iter()
            .map(|(name, verb)| (name, ActionSpec::bare(verb)))
            .collect();
        let mut actions = spec.actions.checked(&root.key("actions"), problems);
        actions.extend(
            verbs
                .checked(&root, problems)
                .into_iter()
                .filter(|(name, ..)| spec.actions.get(*name).is_none()),
        );

        let vocabulary = vocabulary(spec, problems);
        let archetypes: Vec<_> = characters
            .iter()
            .map(|(_, character, path)| {
                kind::archetype(character, spec, &vocabulary, path, problems)
            })
            .collect();
        let targets = names(&characters)
            .chain(names(&things))
            .chain(names(&zones));
        refuse_shared_names(targets, problems);
        let events = problems
            .nested(&root.key("events"), EventBuilder::compile(&spec.events))
            .unwrap_or_default();
        let mut tags = events.dictionaries().clone();
        archetypes
            .iter()
            .flatten()
            .for_each(|archetype| tags.merge(archetype.profile().dictionaries()));
        for (name, _, path) in conditions.iter().filter(|(name, ..)| {
            crate::character::INTROSPECTIONS
                .iter()
                .any(|&built_in| *name == built_in)
        }) {
            problems.add(
                path,
                format_args!("`{name}` is built in; choose another name"),
            );
        }
        let scope = Scope {
            tags,
            vocabulary,
            kinds: Names::new(
                names(&characters)
                    .chain(names(&things))
                    .map(|(name, _)| name),
            ),
            zones: Names::new(zones.iter().map(|entry| entry.0)),
            stats: Names::new(stats.iter().map(|entry| entry.0)),
            conditions: Names::new(conditions.iter().map(|entry| entry.0)),
            actions: Names::new(actions.iter().map(|entry| entry.0)),
            events: Names::new(spec.events.names()),
            groups: groups(spec),
            moods: moods(&archetypes),
            stress: StressNames::of(archetypes.iter().map(|archetype| archetype.as_ref().ok())),
        };

        let named: ById<ConditionId, _> = conditions
            .iter()
            .map(|(_, spec, path)| Condition::compile(spec, &scope, path, problems))
            .collect();
        named
            .iter()
            .zip(&conditions)
            .for_each(|((_, condition), (.., path))| {
                condition.vet(Asker::Own, &named, path, problems)
            });
        let action = |(_, spec, path): &(_, &ActionSpec, KeyPath)| {
            let action = Action::compile(spec, &scope, path, problems);
            action
                .needs
                .vet(Asker::Own, &named, &path.key("needs"), problems);
            action
        };
        let actions = actions.iter().map(action).collect();
        let stats = stats
            .iter()
            .map(|(_, spec, path)| Stat::compile(spec, &scope, path, problems))
            .collect();
        let mut town = Town::plan(spec, site.as_ref().map(|site| &site.grid), problems);
        let tiling = town.tiling;
        let zones = zones
            .iter()
            .map(|(_, spec, path)| zone(spec, site.as_ref(), tiling, &scope, path, problems))
            .collect();

        let mut roster = Roster {
            scope: &scope,
            site: site.as_ref(),
            zones: &zones,
            stats: &stats,
            tiling,
            pieces: 0,
            problems,
        };
        let mut kinds = Vec::new();
        for ((name, spec, path), archetype) in characters.iter().zip(archetypes) {
            let groups = [&spec.profile.groups[..], &spec.groups].concat();
            let plain = roster.kind(
                name,
                &groups,
                &spec.stats,
                spec.start.as_ref(),
                town.characters(spec.count),
                path,
            );
            let nerves = Nerves::compile(
                spec,
                archetype.as_ref().ok(),
                &scope,
                &named,
                path,
                roster.problems,
            );
            kinds.push(
                Kind {
                    nerves,
                    archetype: archetype.map_or_else(|stand_in| stand_in, Some),
                    ..plain
                }
                .character(spec, &scope, &actions, path, roster.problems),
            );
        }
        for (name, spec, path) in &things {
            let plain = roster.kind(
                name,
                &spec.groups,
                &spec.stats,
                spec.start.as_ref(),
                town.things(spec.count),
                path,
            );
            let emits = spec
                .emits
                .as_ref()
                .map(|emits| Emitter::compile(emits, &scope, &path.key("emits"), roster.problems));
            kinds.push(Kind { emits, ..plain });
        }

        let kinds: ById<KindId, Kind> = kinds.into_iter().collect();
        let locate = |name: &Name, path: &KeyPath, problems: &mut Problems| match scope
            .target(name, path, problems)?
        {
            Target::Zone(zone) => Some(&zones[zone].area),
            Target::Kind(kind) => Some(&kinds[kind].start),
            _ => problems.check(
                path,
                Err(format!(
                    "`{name}` cannot stand here; name a zone or a thing"
                )),
            ),
        };
        let grid = site.and_then(|site| town.build(site.grid, problems));
        let layers = layers::compile(&spec.layers, grid.as_ref(), &locate, problems);

        let mut script = ScriptCompiler {
            scope: &scope,
            conditions: &named,
            problems,
        };
        let timeline = each(&spec.timeline, "timeline", |spec, path| {
            script.cue(spec, path)
        });
        let endings = each(&spec.endings, "endings", |spec, path| {
            script.ending(spec, path)
        });
        let expectations = each(&spec.expect, "expect", |spec, path| {
            script.expectation(spec, path)
        });
        let player = spec
            .player
            .as_ref()
            .and_then(|player| scope.kinds.resolve(player, &root.key("player"), problems));
        let tick = problems.check(
            &root.key("tick"),
            OutOfRange::check(spec.tick.unwrap_or(0.5), 0.001..=1e6).and_then(seconds),
        );

        let spotlight = spec.spotlight.as_ref().and_then(|name| {
            let path = root.key("spotlight");
            let kind = &kinds[scope.kinds.resolve(name, &path, problems)?];
            let refusal = || format!("`{name}` is a thing, and a character is needed here");
            problems.check(&path, spec.characters.get(name).ok_or_else(refusal))?;
            kind.pieces().next()
        });
        let searches = problems.check(
            &root.key("searches"),
            OutOfRange::check(spec.searches.unwrap_or(0.125), 0.0..=100.0),
        );
        let characters = kinds.iter().filter(|(_, kind)| kind.archetype.is_some());
        let characters = characters.map(|(_, kind)| kind.members.len()).sum();

        let (Some(grid), Some(tick)) = (grid, tick) else {
            return Err(found);
        };
        let (ticks, seed) = (spec.ticks.unwrap_or(100), spec.seed.unwrap_or(1));
        let longest_sight = kinds
            .iter()
            .fold(0.0, |longest, (_, kind)| kind.sight.max(longest));
        found.finish(Self {
            tick,
            ticks,
            seed,
            player,
            spotlight,
            characters,
            searches: searches::budget(characters, searches.unwrap_or(0.0)),
            scope,
            grid,
            zones,
            layers,
            longest_sight,
            stats,
            kinds,
            conditions: named,
            actions,
            events,
            timeline,
            endings,
            expectations,
        })
    }
}

/// Compiles what characters and things have in common.
struct Roster<'a> {
    scope: &'a Scope,
    site: Option<&'a Site>,
    zones: &'a ById<ZoneId, Zone>,
    stats: &'a ById<StatId, Stat>,
    tiling: Option<Tiling>,
    pieces: usize,
    problems: &'a mut Problems,
}

impl Roster<'_> {
    fn kind(
        &mut self,
        name: &Name,
        groups: &[Name],
        stats: &Table<f64>,
        start: Option<&CellsSpec>,
        [in_a_block, count]: [usize; 2],
        path: &KeyPath,
    ) -> Kind {
        let first = self.pieces;
        self.pieces += count;
        if first <= MOST_PIECES && self.pieces > MOST_PIECES {
            self.problems.add(
                &path.key("count"),
                "the limit is a million characters and things in all",
            );
        }
        let start = self.problems.check(
            path,
            start.ok_or_else(|| format!("`{name}` needs a `start`")),
        );
        Kind {
            name: name.clone(),
            groups: groups.iter().map(group).collect(),
            stats: Stat::starting(
                self.stats,
                stats,
                self.scope,
                &path.key("stats"),
                self.problems,
            ),
            start: start
                .and_then(|start| self.start(start, &path.key("start")))
                .unwrap_or(NOWHERE),
            members: first..self.pieces,
            in_a_block,
            sight: 0.0,
            speed: 0.0,
            has_routes: false,
            replan: None,
            watches: None,
            team: None,
            sneaks: false,
            archetype: None,
            bindings: Vec::new(),
            emits: None,
            can: None,
            nerves: Nerves::default(),
        }
    }

    fn start(&mut self, spec: &CellsSpec, path: &KeyPath) -> Option<Area> {
        let area = match spec {
            CellsSpec::Zone(name) => self.zones
                [self.scope.zones.resolve(name, path, self.problems)?]
            .area
            .clone(),
            CellsSpec::One(cell) => self
                .site?
                .cell(*cell, path, self.problems)?
                .repeated(self.tiling),
            CellsSpec::Shape(shape) => self
                .site?
                .shape(shape, path, self.problems)?
                .repeated(self.tiling),
        };
        // A faulty zone has been reported where it is declared.
        let is_stand_in = matches!(spec, CellsSpec::Zone(_)) && !self.problems.is_empty();
        if !is_stand_in && !area.has_open_cell(&self.site?.grid) {
            self.problems
                .add(path, "there is no open cell to start in here");
        }
        Some(area)
    }
}

fn zone(
    spec: &ZoneSpec,
    site: Option<&Site>,
    tiling: Option<Tiling>,
    scope: &Scope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Zone {
    let area = match &spec.area {
        Some(CellsSpec::One(cell)) => {
            site.and_then(|site| site.cell(*cell, &path.key("area"), problems))
        }
        Some(CellsSpec::Shape(shape)) => {
            site.and_then(|site| site.shape(shape, &path.key("area"), problems))
        }
        Some(CellsSpec::Zone(_)) => problems.check(
            &path.key("area"),
            Err("an area is `[x, y]`, `{ from, to }` or `{ mark }`"),
        ),
        None => problems.check(path, Err("a zone needs an `area`")),
    };
    let path = path.key("emits");
    let emits = spec
        .emits
        .as_ref()
        .map(|emits| Emitter::compile(emits, scope, &path, problems));
    if emits
        .as_ref()
        .is_some_and(|emits| emits.outcome.touches(Role::Source))
    {
        problems.add(
            &path.key("effects"),
            "a zone has no `self`; say `on = \"target\"`",
        );
    }
    Zone {
        area: area.map_or(NOWHERE, |area| area.repeated(tiling)),
        emits,
    }
}

/// The emotions of the scenario and of every profile and brain in it, so that any may name the others'.
fn vocabulary(spec: &ScenarioSpec, problems: &mut Problems) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.declare(&spec.emotions, &KeyPath::root().key("emotions"), problems);
    // Each spec reports the faults of its own list when it is compiled.
    let mut declare =
        |emotions: &[Name]| vocabulary.declare(emotions, &KeyPath::root(), &mut Problems::new());
    for (_, character) in spec.characters.iter() {
        declare(&character.profile.emotions);
        character
            .routes
            .iter()
            .for_each(|routes| declare(&routes.emotions));
        character
            .brain
            .iter()
            .for_each(|brain| brain.each_emotion_list(&mut declare));
    }
    vocabulary
}

fn refuse_shared_names<'a>(
    targets: impl Iterator<Item = (&'a Name, &'a KeyPath)>,
    problems: &mut Problems,
) {
    let mut seen = hashbrown::HashMap::new();
    for (name, path) in targets {
        if KEYWORDS.iter().any(|(keyword, _)| name == *keyword)
            || name.as_str().starts_with(['@', '{'])
        {
            problems.add(
                path,
                format_args!("`{name}` already means something as a target; choose another name"),
            );
        } else if let Some(first) = seen.insert(name, path) {
            problems.add(path, format_args!("`{name}` is also the name of `{first}`"));
        }
    }
}

fn groups(spec: &ScenarioSpec) -> Vec<(Name, affect_core::Tag)> {
    let of_characters = spec
        .characters
        .iter()
        .flat_map(|(_, character)| character.profile.groups.iter().chain(&character.groups));
    let mut seen = hashbrown::HashSet::new();
    let all = of_characters
        .chain(spec.things.iter().flat_map(|(_, thing)| &thing.groups))
        .map(group);
    all.filter(|name| seen.insert(name.tag()))
        .map(|name| (format!("@{name}").into(), name.tag()))
        .collect()
}

/// In a list of groups the `@` is optional.
fn group(written: &Name) -> Name {
    written.as_str().trim_start().trim_start_matches('@').into()
}

fn moods(archetypes: &[Result<Archetype, Option<Archetype>>]) -> Option<Vec<Name>> {
    let mut seen = hashbrown::HashSet::new();
    let mut moods = Vec::new();
    for archetype in archetypes {
        let names = archetype
            .as_ref()
            .ok()?
            .profile()
            .temperament()
            .moods()
            .iter()
            .flat_map(Mood::lineage);
        moods.extend(names.filter(|name| seen.insert(name.tag())).cloned());
    }
    Some(moods)
}

fn names<'a, T>(
    entries: &'a [(&'a Name, T, KeyPath)],
) -> impl Iterator<Item = (&'a Name, &'a KeyPath)> {
    entries.iter().map(|(name, _, path)| (*name, path))
}

fn each<S, T>(specs: &[S], key: &str, mut compile: impl FnMut(&S, &KeyPath) -> T) -> Vec<T> {
    specs
        .iter()
        .enumerate()
        .map(|(index, spec)| compile(spec, &KeyPath::root().key(key).index(index)))
        .collect()
}
