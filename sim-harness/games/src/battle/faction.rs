//! A faction as planned: its army, where that deploys, and what its leader orders.

use affect_core::{KeyPath, Name, Problems};
use affect_runtime::ById;
use affect_scenario::exactly_one;
use pathfind::Cell;

use super::condition::FighterCondition;
use super::ids::{DirectiveId, MindId, ObjectId, PlaceId, TroopId};
use super::order::{Mark, Order, Spot};
use super::scope::{BattleScope, Imposed};
use super::spec::{FactionSpec, OrderSpec};
use super::time::Steps;

pub(crate) const MOST_FIGHTERS: u32 = if cfg!(fuzzing) { 100 } else { 100_000 };

#[derive(Debug)]
pub struct Faction {
    pub name: Name,
    pub(crate) army: Vec<Company>,
    pub mind: MindId,
    pub(crate) imposed: Option<Imposed>,
    /// How many it has at one time, and how many more can be named when those are lost.
    pub(crate) commanders: u32,
    pub(crate) successors: u32,
    /// Where it makes flags safe.
    pub(crate) home: Option<PlaceId>,
    pub(crate) directives: ById<DirectiveId, Directive>,
}

/// A faction's fighters of one troop.
#[derive(Debug)]
pub(crate) struct Company {
    pub(crate) troop: TroopId,
    pub(crate) count: u32,
    /// The open cells of its deploy region.
    pub(crate) region: Vec<Cell>,
}

/// When a leader gives which order to whom.
#[derive(Debug)]
pub(crate) struct Directive {
    pub(crate) at: Steps,
    pub(crate) every: Option<Steps>,
    pub(crate) until: Option<Steps>,
    pub(crate) to: Option<TroopId>,
    pub(crate) when: FighterCondition,
    pub(crate) order: Order<Spot<ObjectId>, Mark>,
}

impl Faction {
    pub(crate) fn compile(
        name: &Name,
        spec: &FactionSpec,
        scope: &BattleScope<'_>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let army = army(spec, scope, path, problems);
        let troops: Vec<_> = army
            .iter()
            .map(|company| &scope.troops[company.troop])
            .collect();
        if spec.mood.is_none() && spec.mood_from.is_some() {
            problems.add(&path.key("mood_from"), "`mood_from` needs a `mood`");
        }
        let orders = spec.orders.iter().enumerate();
        Self {
            name: name.clone(),
            mind: scope.mind(spec.mind.as_ref(), &path.key("mind"), problems),
            imposed: (spec.mood.as_ref())
                .map(|mood| Imposed::compile(mood, spec.mood_from, troops, path, problems)),
            commanders: problems.within(&path.key("commanders"), spec.commanders, 0..=1_000),
            successors: spec.successors.unwrap_or(MOST_FIGHTERS),
            home: (spec.home.as_ref()).and_then(|home| {
                scope
                    .field
                    .place_names
                    .resolve(home, &path.key("home"), problems)
            }),
            directives: orders
                .filter_map(|(index, order)| {
                    Directive::compile(
                        order,
                        &army,
                        scope,
                        &path.key("orders").index(index),
                        problems,
                    )
                })
                .collect(),
            army,
        }
    }

    pub fn size(&self) -> usize {
        self.army.iter().map(|company| company.count as usize).sum()
    }
}

fn army(
    spec: &FactionSpec,
    scope: &BattleScope<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Vec<Company> {
    if spec.army.iter().all(|(_, &count)| count == 0) {
        problems.add(
            &path.key("army"),
            "a faction needs an `army`, such as `{ soldier = 5 }`",
        );
    }
    for (name, _, path) in spec.posts.checked(&path.key("posts"), problems) {
        if spec.army.get(name).is_none() {
            problems.unknown(
                &path,
                "troop",
                name.as_str(),
                spec.army.names().map(Name::as_str),
            );
        }
    }
    let mut army = Vec::new();
    for (name, &count, at) in spec.army.checked(&path.key("army"), problems) {
        let count = problems.within(&at, count, 0..=MOST_FIGHTERS);
        let troop = scope.troop_names.resolve(name, &at, problems);
        let (cells, at) = match (spec.posts.get(name), &spec.deploy) {
            (Some(post), _) => (post, path.key("posts").key(name)),
            (None, Some(deploy)) => (deploy, path.key("deploy")),
            (None, None) => {
                problems.add(
                    path,
                    format_args!(
                        "there is no `deploy` region, and no entry in `posts`, for `{name}`"
                    ),
                );
                continue;
            }
        };
        let mut region = scope.field.cells(cells, scope.site, &at, problems);
        let first = region.first().copied();
        region.retain(|&cell| scope.field.grid.is_open(cell));
        match first {
            Some(first) if region.is_empty() && scope.site.is_foreign => {
                region.extend(scope.field.grid.nearest_open(first))
            }
            Some(_) if region.is_empty() => {
                problems.add(&at, "no cell of this region can be stood in")
            }
            _ => {}
        }
        army.extend(troop.map(|troop| Company {
            troop,
            count,
            region,
        }));
    }
    army
}

impl Directive {
    fn compile(
        spec: &OrderSpec,
        army: &[Company],
        scope: &BattleScope<'_>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut time = |written: Option<f64>, key| {
            written.map(|time| Steps::moment(time, &path.key(key), problems))
        };
        let (at, until) = (time(Some(spec.at), "at")?, time(spec.until, "until"));
        if until.is_some_and(|until| until < at) {
            problems.add(&path.key("until"), "`until` is before `at`");
        }
        let every = spec
            .every
            .map(|every| Steps::period(every, &path.key("every"), problems));
        let to = (spec.to.as_ref())
            .and_then(|to| scope.troop_names.resolve(to, &path.key("to"), problems));
        let when =
            FighterCondition::optional(spec.when.as_ref(), scope, &path.key("when"), problems);
        let order = order(spec, scope, path, problems)?;
        let mut hearers = army
            .iter()
            .filter(|company| to.is_none_or(|to| to == company.troop));
        if !hearers.any(|company| order.suits(&scope.troops[company.troop])) {
            problems.add(
                path,
                "nobody in this army can follow this order; see its `to`, and their weapons",
            );
        }
        Some(Self {
            at,
            every,
            until,
            to,
            when,
            order,
        })
    }
}

fn order(
    spec: &OrderSpec,
    scope: &BattleScope<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Order<Spot<ObjectId>, Mark>> {
    let orders = [
        ("area_fire", &spec.area_fire),
        ("fire_at", &spec.fire_at),
        ("defend_position", &spec.defend_position),
        ("take_position", &spec.take_position),
        ("attack_to", &spec.attack_to),
    ];
    exactly_one(
        &orders.map(|(key, target)| (key, target.is_some())),
        "an order",
        path,
        problems,
    );
    let (key, target) = orders
        .into_iter()
        .find_map(|(key, target)| Some((key, target.as_ref()?)))?;
    let path = &path.key(key);
    Some(match key {
        "area_fire" => Order::AreaFire(spot(target, scope, path, problems)?),
        "defend_position" => Order::DefendPosition(spot(target, scope, path, problems)?),
        "take_position" => Order::TakePosition(spot(target, scope, path, problems)?),
        "fire_at" => Order::FireAt(mark(target, scope, path, problems)?),
        _ => Order::AttackTo(mark(target, scope, path, problems)?),
    })
}

fn spot(
    name: &Name,
    scope: &BattleScope<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Spot<ObjectId>> {
    let field = scope.field;
    let flags = || {
        field
            .flags
            .iter()
            .map(|(_, &(kind, _))| (kind, &field.objects[kind].name))
    };
    let flag = || {
        flags()
            .find(|&(_, known)| known == name)
            .map(|(kind, _)| Spot::Flag(kind))
    };
    let found = field.place_names.find(name).map(Spot::Place).or_else(flag);
    if found.is_none() {
        let known = field
            .place_names
            .spellings()
            .chain(flags().map(|(_, name)| name.as_str()));
        problems.unknown(path, "place or flag", name.as_str(), known);
    }
    found
}

fn mark(
    name: &Name,
    scope: &BattleScope<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Mark> {
    let general = [("anyone", Mark::Anyone), ("commander", Mark::Commander)];
    let found = (scope.troop_names.find(name).map(Mark::Troop)).or_else(|| {
        general
            .into_iter()
            .find(|&(word, _)| *name == *word)
            .map(|(_, mark)| mark)
    });
    if found.is_none() {
        let known = scope
            .troop_names
            .spellings()
            .chain(general.map(|(word, _)| word));
        problems.unknown(path, "enemy", name.as_str(), known);
    }
    found
}
