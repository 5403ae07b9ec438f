//! A whole scenario, checked and compiled.

use std::time::Duration;

use affect_core::{KeyPath, Name, OutOfRange, Problems, Table, seconds};
use appraisal::EventBuilder;
use pathfind::{Grid, Layer};

use super::action::{Action, VERBS};
use super::area::Site;
use super::condition::{Asker, Condition};
use super::declared::Declared;
use super::ids::{ActionId, ById, ConditionId, KindId, PieceId, StatId, ZoneId};
use super::kind::{Kind, Stat};
use super::layers;
use super::roster::Roster;
use super::scope::{Scope, Target};
use super::script::{Cue, Ending, Expectation, ScriptCompiler};
use super::searches;
use super::spec::{ActionSpec, ScenarioSpec};
use super::tiling::Town;
use super::zone::Zone;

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
        let verbs: Table<ActionSpec> = VERBS
            .into_iter()
            .map(|(name, verb)| (name, ActionSpec::bare(verb)))
            .collect();
        let Declared {
            zones,
            stats,
            characters,
            things,
            conditions,
            actions,
            archetypes,
            events,
            scope,
        } = Declared::new(spec, &verbs, problems);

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
            .map(|(_, spec, path)| {
                Zone::compile(spec, site.as_ref(), tiling, &scope, path, problems)
            })
            .collect();

        let mut roster = Roster {
            scope: &scope,
            site: site.as_ref(),
            zones: &zones,
            stats: &stats,
            conditions: &named,
            actions: &actions,
            town: &mut town,
            pieces: 0,
            problems,
        };
        let mut kinds = Vec::new();
        for (entry, archetype) in characters.iter().zip(archetypes) {
            kinds.push(roster.character(entry, archetype));
        }
        kinds.extend(things.iter().map(|entry| roster.thing(entry)));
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

fn each<S, T>(specs: &[S], key: &str, mut compile: impl FnMut(&S, &KeyPath) -> T) -> Vec<T> {
    specs
        .iter()
        .enumerate()
        .map(|(index, spec)| compile(spec, &KeyPath::root().key(key).index(index)))
        .collect()
}
