//! The kinds of character and thing that a scenario declares, and their stats.

use std::collections::BTreeSet;
use std::ops::Range;

use affect_character::{Archetype, Brain, BrainScope};
use affect_core::{
    ActorId, Emotion, KeyPath, Mood, Name, OutOfRange, Problems, Table, Tag, Vocabulary, seconds,
};
use affect_runtime::{ById, Class, Gait, Senses};
use appraisal::{Profile, ProfileSpec};
use pathfind::Routing;

use super::action::{Action, Binding};
use super::area::Area;
use super::effect::{Amount, amount};
use super::forms::AmountSpec;
use super::ids::{ActionId, StatId, TeamId};
use super::outcome::Outcome;
use super::scope::{self, AMOUNT_LIMIT, Scope};
use super::script::Emitter;
use super::senses;
use super::spec::{CharacterSpec, ScenarioSpec, StatSpec};
use super::stress::StressSettings;
use super::target::Target;
use super::ties::Tie;

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: Name,
    pub groups: Vec<Name>,
    pub stats: ById<StatId, f64>,
    /// The stats that each member draws for itself.
    pub(crate) drawn: Vec<(StatId, Amount)>,
    pub(crate) names: Vec<Name>,
    pub(crate) ties: Vec<Tie>,
    pub(crate) start: Area,
    /// The tie to a place at which each starts, within that.
    pub(crate) starts_at: Option<Tag>,
    /// The ids of those who are there from the start.
    pub(crate) members: Range<usize>,
    /// How many of them start in each block of the map.
    pub(crate) in_a_block: usize,
    pub(crate) sight: f32,
    pub(crate) senses: Option<Senses>,
    pub(crate) gait: Gait,
    /// Whose whereabouts it notes.
    pub(crate) watches: Option<Target>,
    /// With whom it pools those notes.
    pub(crate) team: Option<TeamId>,
    /// A thing has none.
    pub archetype: Option<Archetype>,
    /// For each of the archetype's leaves.
    pub(crate) bindings: Vec<Binding>,
    pub(crate) emits: Option<Emitter>,
    /// What a player may have it do, if not everything.
    pub(crate) can: Option<Vec<ActionId>>,
    pub(crate) stress: StressSettings,
}

impl Kind {
    /// Whether each of its members starts with a value of its own.
    pub fn draws(&self, stat: StatId) -> bool {
        self.drawn.iter().any(|&(drawn, _)| drawn == stat)
    }

    /// Makes a character of what it has in common with a thing.
    pub(crate) fn character(
        mut self,
        spec: &CharacterSpec,
        scope: &Scope,
        actions: &ById<ActionId, Action>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let leaves = self.archetype.iter().flat_map(Archetype::leaves);
        self.bindings = leaves
            .map(|leaf| Binding::of(leaf, &path.key("brain"), scope, actions, problems))
            .collect();
        self.sight = problems
            .check(
                &path.key("sight"),
                scope::distance(spec.sight.unwrap_or(10.0)),
            )
            .unwrap_or(0.0);
        self.senses = spec
            .senses
            .as_ref()
            .map(|spec| senses::compile(spec, scope, &path.key("senses"), problems));
        self.gait = Gait {
            speed: problems.within(
                &path.key("speed"),
                spec.speed.unwrap_or(2.0),
                0.0..=10_000.0,
            ),
            replan: spec
                .replan
                .and_then(|every| problems.check(&path.key("replan"), seconds(every))),
            sneaks: spec.sneaks,
            has_routes: spec.routes.is_some(),
            is_wary: false,
        };
        self.watches = spec
            .watches
            .as_ref()
            .and_then(|watched| scope.someone(watched, &path.key("watches"), problems));
        let mut taken = hashbrown::HashSet::new();
        for (index, name) in spec
            .names
            .iter()
            .enumerate()
            .filter(|(_, name)| !taken.insert(name.tag()))
        {
            problems.add(
                &path.key("names").index(index),
                format_args!("`{name}` is in this list twice"),
            );
        }
        self.names = spec.names.clone();
        self.team = spec.team.as_ref().and_then(|team| scope.teams.find(team));
        let mut action = |(index, name)| {
            scope
                .actions
                .resolve(name, &path.key("can").index(index), problems)
        };
        self.can = spec
            .can
            .as_ref()
            .map(|can| can.iter().enumerate().filter_map(&mut action).collect());
        self
    }

    pub(crate) fn is_in(&self, class: Class) -> bool {
        match class {
            Class::Anyone => self.archetype.is_some(),
            Class::Named(name) => self.name.tag() == name,
            Class::Group(group) => self.groups.iter().any(|own| own.tag() == group),
        }
    }

    pub(crate) fn has_stress(&self) -> bool {
        let profile = self.archetype.as_ref().map(Archetype::profile);
        profile.is_some_and(|profile| profile.temperament().stress().is_some())
    }

    pub fn moods(&self) -> &[Mood] {
        self.archetype
            .as_ref()
            .map_or(&[], |archetype| archetype.profile().temperament().moods())
    }

    /// The actions that its brains name, each once, in the order declared.
    pub fn repertoire(&self) -> Vec<ActionId> {
        let actions = self.bindings.iter().filter_map(|binding| match binding {
            Binding::Action(action, _) => Some(*action),
            Binding::Condition(_) | Binding::Unknown => None,
        });
        BTreeSet::from_iter(actions).into_iter().collect()
    }

    /// Those who are there from the start.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ActorId> + use<> {
        self.members.clone().map(|id| ActorId(id as u64))
    }

    /// What a population needs to know of it.
    pub(crate) fn for_population(&self) -> affect_runtime::Kind {
        let plain = self
            .archetype
            .as_ref()
            .map_or_else(affect_runtime::Kind::thing, affect_runtime::Kind::character);
        let kind = self
            .groups
            .iter()
            .cloned()
            .fold(plain, affect_runtime::Kind::in_group);
        let kind = self
            .senses
            .iter()
            .cloned()
            .fold(kind, affect_runtime::Kind::with_senses);
        kind.with_names(self.names.iter().cloned()).as_declared(
            self.sight,
            self.members.len(),
            self.stress.has_instincts(),
        )
    }
}

/// A character's archetype, or after noting its faults perhaps a [stand-in](stand_in).
pub(crate) fn archetype(
    spec: &CharacterSpec,
    scenario: &ScenarioSpec,
    vocabulary: &Vocabulary,
    path: &KeyPath,
    problems: &mut Problems,
) -> Result<Archetype, Option<Archetype>> {
    let mut profile = spec.profile.clone();
    if scenario.appraisal == Some(false) {
        profile.appraisal.enabled = Some(false);
    }
    let profile = problems.nested(&path.key("profile"), Profile::compile(&profile, vocabulary));
    let brain = spec.brain.as_ref().map_or(Brain::None, |brain| {
        let scope = BrainScope {
            settings: spec.network,
            vocabulary,
            nodes: &scenario.custom_nodes,
            brains: &scenario.custom_brains,
        };
        brain.compile(scope, &path.key("brain"), problems)
    });
    let routing = spec.routes.as_ref().and_then(|routes| {
        let routing = Routing::compile(routes, vocabulary).and_then(|routing| {
            routing
                .check_shared(scenario.layers.names())
                .map(|()| routing)
        });
        problems.nested(&path.key("routes"), routing)
    });
    let archetype = profile.and_then(|profile| {
        problems.nested(&path.key("brain"), Archetype::new(profile, brain.clone()))
    });
    archetype
        .map(|archetype| archetype.with_routing(routing.unwrap_or_default()))
        .ok_or_else(|| stand_in(brain))
}

/// An archetype with whatever moods `brain` lists, so that its leaves can still be checked.
fn stand_in(brain: Brain) -> Option<Archetype> {
    let mut spec = ProfileSpec::default();
    if let Brain::ByMood(table) = &brain {
        table
            .names()
            .for_each(|mood| spec.moods.insert(mood.clone(), vec![[0.0; 3]]));
    }
    Archetype::new(Profile::compile(&spec, &Vocabulary::default()).ok()?, brain).ok()
}

#[derive(Clone, Debug)]
pub struct Stat {
    start: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) per_second: f64,
    pub(crate) feels: Option<Emotion>,
    pub(crate) when_empty: Option<Outcome>,
}

impl Stat {
    pub(crate) fn compile(
        spec: &StatSpec,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let mut number = |key: &str, written: Option<f64>| {
            problems.check(&path.key(key), scope::amount(written?))
        };
        let (min, max) = (
            number("min", spec.min).unwrap_or(-AMOUNT_LIMIT),
            number("max", spec.max).unwrap_or(AMOUNT_LIMIT),
        );
        let per_second = number("per_second", Some(spec.per_second)).unwrap_or(0.0);
        let max = problems
            .check(
                &path.key("max"),
                if min <= max {
                    Ok(max)
                } else {
                    Err("`max` is below `min`")
                },
            )
            .unwrap_or(AMOUNT_LIMIT);
        if spec.when_empty.is_some() && spec.min.is_none() {
            problems.add(
                &path.key("when_empty"),
                "`when_empty` needs a `min` to fall to",
            );
        }
        let start = spec.start.and_then(|start| {
            problems.check(&path.key("start"), OutOfRange::check(start, min..=max))
        });
        Self {
            start: start.unwrap_or(0.0_f64.clamp(min, max)),
            min,
            max,
            per_second,
            feels: spec
                .feels
                .as_ref()
                .and_then(|name| scope.vocabulary.resolve(name, &path.key("feels"), problems)),
            when_empty: spec.when_empty.as_ref().map(|spec| {
                Outcome::compile(spec.outcome(), scope, &path.key("when_empty"), problems)
            }),
        }
    }

    /// Whether time alone changes it, or what it makes its owner feel.
    pub(crate) fn is_live(&self) -> bool {
        self.per_second != 0.0 || self.feels.is_some()
    }

    /// Whether something comes of its draining away.
    pub(crate) fn runs_out(&self) -> bool {
        self.per_second < 0.0 && self.when_empty.is_some()
    }

    /// Every stat's value for a kind that gives those in `written`, and the ranges among those.
    pub(crate) fn starting(
        stats: &ById<StatId, Self>,
        written: &Table<AmountSpec>,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> (ById<StatId, f64>, Vec<(StatId, Amount)>) {
        let mut drawn = Vec::new();
        let mut values: ById<StatId, f64> = stats.iter().map(|(_, stat)| stat.start).collect();
        for (name, &value, path) in written.checked(path, problems) {
            let Some(id) = scope.stats.resolve(name, &path, problems) else {
                continue;
            };
            let ends = value
                .0
                .map(|end| OutOfRange::check(end, stats[id].min..=stats[id].max));
            let range = problems
                .check(&path, ends[0].clone().and(ends[1].clone()))
                .and_then(|_| amount(value, &path, problems));
            values[id] = range.map_or(values[id], |range| range.low);
            drawn.extend(
                range
                    .filter(|range| range.low < range.high)
                    .map(|range| (id, range)),
            );
        }
        (values, drawn)
    }
}
