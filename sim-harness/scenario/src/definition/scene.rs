//! A whole scenario, checked and compiled.

use std::sync::Arc;
use std::time::Duration;

use affect_character::Archetype;
use affect_core::{ActorId, KeyPath, Name, OutOfRange, Problems, Table, seconds};
use affect_runtime::{ById, Focus, KindId, ZoneId};
use appraisal::EventBuilder;
use pathfind::{Grid, Layer};

use super::action::{Action, VERBS};
use super::area::Site;
use super::calendar;
use super::condition::Condition;
use super::declared::Declared;
use super::effect::Effect;
use super::ids::{ActionId, ConditionId, StatId, TeamId};
use super::kind::{Kind, Stat};
use super::kind_compiler::KindCompiler;
use super::layers;
use super::outcome::{Evidence, Outcome};
use super::privacy::{Asker, Published};
use super::scope::Scope;
use super::script::{Ending, Expectation, ScriptCompiler, TimelineEntry};
use super::spec::{ActionSpec, ScenarioSpec, StorySpec};
use super::target::Target;
use super::tiling::Layout;
use super::zone::Zone;

#[derive(Debug)]
pub struct Scene {
    pub tick: Duration,
    pub stagger: u32,
    pub(crate) focus: Option<Focus>,
    pub(crate) budget: Option<u32>,
    pub ticks: u64,
    pub seed: u64,
    pub player: Option<KindId>,
    /// Whom the story follows, if not everyone.
    pub spotlight: Option<ActorId>,
    /// Route searches in a tick, for each character.
    pub(crate) searches: f64,
    pub is_told_as_digest: bool,
    pub(crate) published: Published,
    pub scope: Scope,
    pub grid: Arc<Grid>,
    pub zones: ById<ZoneId, Zone>,
    pub(crate) layers: Table<Layer>,
    pub(crate) longest_sight: f32,
    pub stats: ById<StatId, Stat>,
    pub kinds: ById<KindId, Kind>,
    /// The kinds in each.
    pub(crate) teams: ById<TeamId, Vec<KindId>>,
    pub(crate) conditions: ById<ConditionId, Condition>,
    pub actions: ById<ActionId, Action>,
    pub events: Arc<EventBuilder>,
    pub(crate) timeline: Vec<TimelineEntry>,
    pub(crate) endings: Vec<Ending>,
    pub(crate) expectations: Vec<Expectation>,
}

impl Scene {
    /// What each ending is called; by default its number, from 1.
    pub fn ending_names(&self) -> impl Iterator<Item = String> {
        (1..).zip(&self.endings).map(|(number, ending)| {
            ending
                .name
                .as_ref()
                .map_or_else(|| format!("ending {number}"), Name::to_string)
        })
    }

    /// Checks `spec`. Without a `site`, because the map is faulty, all but the cells is still checked.
    pub fn compile(spec: &ScenarioSpec, site: Option<Site>) -> Result<Self, Problems> {
        let root = KeyPath::root();
        let mut found = Problems::new();
        let problems = &mut found;
        let verbs: Table<ActionSpec> = VERBS
            .into_iter()
            .map(|(name, verb)| (name, ActionSpec::bare(verb)))
            .collect();
        let own_map = site
            .as_ref()
            .filter(|site| !site.is_foreign && spec.population.is_none());
        let map_size = own_map.map(|site| [site.grid.width(), site.grid.height()]);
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
        } = Declared::new(spec, &verbs, map_size, problems);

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
            action.conditions().for_each(|(key, condition, asker)| {
                condition.vet(asker, &named, &path.key(key), problems)
            });
            action
        };
        let actions = actions.iter().map(action).collect();
        let stats = stats
            .iter()
            .map(|(_, spec, path)| Stat::compile(spec, &scope, path, problems))
            .collect();
        let mut layout = Layout::plan(spec, site.as_ref().map(|site| &site.grid), problems);
        let tiling = layout.tiling;
        let zones = zones
            .iter()
            .map(|(_, spec, path)| {
                Zone::compile(spec, site.as_ref(), tiling, &scope, &named, path, problems)
            })
            .collect();

        let mut compiler = KindCompiler {
            scope: &scope,
            site: site.as_ref(),
            zones: &zones,
            stats: &stats,
            conditions: &named,
            actions: &actions,
            layout: &mut layout,
            entities: 0,
            problems,
        };
        let mut kinds = Vec::new();
        for (entry, archetype) in characters.iter().zip(archetypes) {
            kinds.push(compiler.character(entry, archetype));
        }
        kinds.extend(things.iter().map(|entry| compiler.thing(entry)));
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
        let grid = site.and_then(|site| layout.build(site.grid, problems));
        let layers = layers::compile(&spec.layers, grid.as_ref(), &locate, problems);

        let mut script = ScriptCompiler {
            scope: &scope,
            conditions: &named,
            problems,
        };
        let timeline = each(&spec.timeline, "timeline", |spec, path| {
            script.entry(spec, path)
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
            kind.ids().next()
        });
        let searches = problems.check(
            &root.key("searches"),
            OutOfRange::check(spec.searches.unwrap_or(0.125), 0.0..=100.0),
        );
        let stagger = problems.within(&root.key("stagger"), spec.stagger.unwrap_or(1), 1..=1000);
        let focus = focus(spec, spotlight, problems);
        let budget = spec
            .budget
            .map(|turns| problems.within(&root.key("budget"), turns, 1..=u32::MAX));

        let (Some(grid), Some(tick)) = (grid, tick) else {
            return Err(found);
        };
        let (ticks, seed) = (
            calendar::ticks(spec, scope.calendar, tick, &mut found),
            spec.seed.unwrap_or(1),
        );
        let longest_sight = kinds
            .iter()
            .fold(0.0, |longest, (_, kind)| kind.sight.max(longest));
        let mut teams: ById<TeamId, _> = scope.teams.spellings().map(|_| Vec::new()).collect();
        for (id, team) in kinds.iter().filter_map(|(id, kind)| Some((id, kind.team?))) {
            teams[team].push(id);
        }
        let scene = found.finish(Self {
            is_told_as_digest: spec
                .story
                .map_or(spec.calendar.is_some(), |story| story == StorySpec::Digest),
            published: Published::default(),
            teams,
            tick,
            stagger,
            focus,
            budget,
            ticks,
            seed,
            player,
            spotlight,
            searches: searches.unwrap_or(0.0),
            scope,
            grid: grid.into(),
            zones,
            layers,
            longest_sight,
            stats,
            kinds,
            conditions: named,
            actions,
            events: events.into(),
            timeline,
            endings,
            expectations,
        })?;
        Ok(Self {
            published: scene.to_publish(),
            ..scene
        })
    }
}

fn focus(
    spec: &ScenarioSpec,
    spotlight: Option<ActorId>,
    problems: &mut Problems,
) -> Option<Focus> {
    let [path, far_path] = ["focus", "far_turn"].map(|key| KeyPath::root().key(key));
    let far_turn = spec
        .far_turn
        .and_then(|written| problems.check(&far_path, seconds(written)));
    if spec.far_turn.is_some() && spec.focus.is_none() {
        problems.add(
            &far_path,
            "without a `focus` nobody is far; give one, in cells",
        );
    }
    let radius = spec.focus.filter(|&radius| radius != f32::INFINITY)?;
    if spec.spotlight.is_none() {
        problems.add(
            &path,
            "the focus follows the `spotlight`; name a character there",
        );
    }
    let focus = problems.check(&path, Focus::new(radius))?;
    let focus = spotlight.into_iter().fold(focus, Focus::on);
    Some(far_turn.into_iter().fold(focus, Focus::with_far_turn))
}

fn each<S, T>(specs: &[S], key: &str, mut compile: impl FnMut(&S, &KeyPath) -> T) -> Vec<T> {
    specs
        .iter()
        .enumerate()
        .map(|(index, spec)| compile(spec, &KeyPath::root().key(key).index(index)))
        .collect()
}

impl Scene {
    pub(crate) fn archetypes(&self) -> impl Iterator<Item = &Archetype> {
        self.kinds
            .iter()
            .filter_map(|(_, kind)| kind.archetype.as_ref())
    }

    /// Every outcome that is written anywhere, whether or not it can come about.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        let kinds = || self.kinds.iter().map(|(_, kind)| kind);
        let emitters =
            (self.zones.iter().map(|(_, zone)| &zone.emits)).chain(kinds().map(|kind| &kind.emits));
        (self
            .actions
            .iter()
            .flat_map(|(_, action)| [&action.onset, &action.success, &action.miss]))
        .chain(emitters.flatten().map(|emitter| &emitter.outcome))
        .chain(self.timeline.iter().map(|entry| &entry.outcome))
        .chain(
            self.stats
                .iter()
                .filter_map(|(_, stat)| stat.when_empty.as_ref()),
        )
        .chain(
            kinds()
                .flat_map(|kind| &kind.stress.instincts)
                .map(|(_, outcome)| outcome),
        )
    }

    /// Every condition that is written anywhere, with whom it is asked of.
    pub(crate) fn all_conditions(&self) -> impl Iterator<Item = (&Condition, Asker)> {
        let kinds = || self.kinds.iter().map(|(_, kind)| kind);
        let emitters =
            (self.zones.iter().map(|(_, zone)| &zone.emits)).chain(kinds().map(|kind| &kind.emits));
        let questions = (self.timeline.iter().map(|entry| &entry.targets))
            .chain(self.endings.iter().map(|ending| &ending.question))
            .chain(self.expectations.iter().map(|each| &each.question));
        let own = (self.conditions.as_slice().iter())
            .chain(emitters.flatten().map(|emitter| &emitter.needs))
            .chain(questions.map(|question| &question.condition))
            .chain(kinds().flat_map(|kind| kind.stress.conditions()));
        let of_actions = self
            .actions
            .iter()
            .flat_map(|(_, action)| action.conditions());
        own.map(|own| (own, Asker::Own))
            .chain(of_actions.map(|(_, condition, asker)| (condition, asker)))
    }

    fn to_publish(&self) -> Published {
        let mut published = Published::default();
        // Each has been vetted.
        self.all_conditions()
            .for_each(|(condition, asker)| _ = published.add(condition, asker, &self.conditions));
        published
    }

    /// Whether any outcome spawns one of this `kind`.
    pub(crate) fn spawns(&self, kind: KindId) -> bool {
        self.outcomes()
            .any(|outcome| outcome.evidence == Some(Evidence::Spawned(kind)))
            || self
                .effects()
                .any(|effect| matches!(*effect, Effect::Spawn(_, spawned, _) if spawned == kind))
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.outcomes().flat_map(|outcome| &outcome.effects)
    }
}
