//! A battle as written. `docs/battle.md` explains every key.

use affect_core::{Format, Name, OneOrMany, Table};
use appraisal::{EventSpec, ProfileSpec};
use behavior_tree::TreeSpec;
use learn_werewolf::{GoalSpec, LearnerSpec};
use serde::Deserialize;

use crate::worlds::grid::{AmountSpec, CellsSpec, MapSpec};

/// A battle between factions, on hexagons.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BattleSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// What the story calls it.
    pub(crate) title: Option<String>,
    /// A sentence on what it shows.
    pub(crate) about: Option<String>,
    /// Seconds between looks at the battle, which change nothing that happens. The default is 0.5.
    pub(super) tick: Option<f64>,
    /// How many ticks it may last. The default is 600.
    pub(super) ticks: Option<u64>,
    /// The seed, unless the command line gives one.
    pub(super) seed: Option<u64>,
    /// With `false`, nobody feels anything.
    pub(super) appraisal: Option<bool>,
    /// The ground, in hexagons with odd rows shifted right.
    pub(crate) map: MapSpec,
    /// Scenery and flags, by name.
    pub(super) objects: Table<ObjectSpec>,
    /// Sets of cells, by name.
    pub(super) places: Table<CellsSpec>,
    /// The places that take a fighter out of the battle.
    pub(super) escape: OneOrMany<Name>,
    /// Changes to the standard rules.
    pub(super) rules: RulesSpec,
    /// The kinds of fighter, by name.
    pub(super) troops: Table<TroopSpec>,
    /// From 2 to 16 sides, by name.
    pub(super) factions: Table<FactionSpec>,
    /// How it is won.
    pub(super) victory: VictorySpec,
    /// What `miss`, `block`, `hit`, `wound`, `kill`, `flee`, `superiority` and `inferiority` mean to those who perceive them.
    pub(super) events: Table<OneOrMany<EventSpec>>,
    /// Ways to decide, by name.
    pub(crate) minds: Table<MindSpec>,
    /// What `train` learns.
    pub(super) learning: Option<LearningSpec>,
    /// What must happen for the run to pass.
    pub(super) expect: Vec<ExpectSpec>,
}

/// Scenery or a flag, of which there is one in each of its cells.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct ObjectSpec {
    /// Cells, or a place.
    pub(super) at: Option<CellsSpec>,
    /// The default is `fixed`.
    pub(super) kind: ObjectKind,
    /// Whether a fixed one blocks steps.
    pub(super) solid: bool,
    /// Whether a fixed one blocks sight. The default is as `solid`.
    pub(super) opaque: Option<bool>,
    /// A factor on the time of a step into it. The default is 1, or 2 if it is mobile.
    pub(super) cost: Option<f32>,
    /// Added to the defence of whoever stands in it, and against a shot, of whoever stands just behind it.
    pub(super) cover: i32,
}

/// A `mobile` object is pushed ahead of whoever walks into it, and a `flag` is carried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum ObjectKind {
    #[default]
    Fixed,
    Mobile,
    Flag,
}

/// The rules that all factions share.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleRulesSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RulesSpec {
    /// Its energy is paid at its start.
    pub(super) run: ExertionSpec,
    /// Its energy is gained at its end.
    pub(super) rest: ExertionSpec,
    /// Changes to `no_defence`, `soft_block`, `block`, `full_block` and `dodge`.
    pub(super) defences: Table<DefenceSpec>,
    /// An order's strength is the commander's leadership times this, over his distance. The default is 3.
    pub(super) order_factor: Option<f64>,
    /// Seconds until a lost commander is replaced. The default is 5.
    pub(super) succession: Option<f64>,
    /// Within how many cells a fighter counts allies and enemies. The default is 5.
    pub(super) near: Option<u32>,
    /// The ratio at which one side of those near is superior. The default is 1.5.
    pub(super) outnumbered: Option<f64>,
}

/// A run or a rest.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExertionSpec {
    /// Seconds that it takes.
    pub(super) time: Option<f64>,
    /// Fatigue points that it costs or restores.
    pub(super) energy: Option<u32>,
}

/// One of the five defences.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleDefenceSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DefenceSpec {
    /// Added to the defender's skill.
    pub(super) modifier: Option<i32>,
    /// Seconds by which it puts off his own action.
    pub(super) delay: Option<f64>,
    /// Fatigue points that it costs.
    pub(super) energy: Option<u32>,
}

/// A kind of fighter.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TroopSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// Hit points. The default is 100.
    pub(super) health: Option<u32>,
    /// Fatigue points. The default is 100.
    pub(super) energy: Option<u32>,
    /// Taken off the damage of each hit.
    pub(super) armour: u32,
    /// Seconds for a step on plain ground. The default is 1.
    pub(super) step_time: Option<f64>,
    /// Those with the most become commanders, and give the strongest orders.
    pub(super) leadership: i32,
    /// Added to his roll to take an order. The default is 15.
    pub(super) discipline: Option<i32>,
    /// His skill in attacking.
    pub(super) attack: i32,
    /// His skill in blocking.
    pub(super) block: i32,
    /// His skill in dodging.
    pub(super) dodge: i32,
    /// In cells. The default is 8.
    pub(super) sight: Option<u32>,
    /// His attacks on a neighbour, by name.
    pub(super) melee: Table<AttackSpec>,
    /// His attacks from afar, by name.
    pub(super) projectiles: Table<AttackSpec>,
    /// What he values, and his moods.
    pub(super) profile: Option<ProfileSpec>,
    /// His relation with his own faction, from −1 to 1. The default is 0.6.
    pub(super) allies: Option<f32>,
    /// His relation with any other faction, from −1 to 1. The default is −0.5.
    pub(super) enemies: Option<f32>,
}

/// A blow or a shot.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleAttackSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AttackSpec {
    /// Seconds from declaring it to making it. The default is 1.
    pub(super) time: Option<f64>,
    /// Added to the attacker's skill.
    pub(super) modifier: i32,
    /// Fatigue points that it costs.
    pub(super) energy: u32,
    /// In cells, for a projectile.
    pub(super) range: Option<u32>,
    /// Hit points, or two numbers to draw between.
    pub(super) damage: Option<AmountSpec>,
    /// Rolled once more for each full 10 by which the attacker is ahead.
    pub(super) extra: Option<AmountSpec>,
}

/// A side in the battle.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct FactionSpec {
    /// How many of each troop.
    pub(super) army: Table<u32>,
    /// Cells or a place in which all start, at random.
    pub(super) deploy: Option<CellsSpec>,
    /// Where one troop starts instead.
    pub(super) posts: Table<CellsSpec>,
    /// One of `minds`, or `random`. The default is the first declared.
    pub(super) mind: Option<Name>,
    /// A mood that all are put in and kept in.
    pub(super) mood: Option<Name>,
    /// When they are put in that mood: seconds, or two numbers to draw between.
    pub(super) mood_from: Option<AmountSpec>,
    /// How many it has at once.
    pub(super) commanders: u32,
    /// How many more commanders can be named. The default is any number.
    pub(super) successors: Option<u32>,
    /// The place to which it brings flags.
    pub(super) home: Option<Name>,
    /// What its leader orders.
    pub(super) orders: Vec<OrderSpec>,
}

/// One of the five orders, and when and to whom it is given.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleOrderSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OrderSpec {
    /// Seconds from the start.
    pub(super) at: f64,
    /// Seconds until it is given again.
    pub(super) every: Option<f64>,
    /// When it is no longer repeated, in seconds from the start.
    pub(super) until: Option<f64>,
    /// The troop that it goes to. The default is all.
    pub(super) to: Option<Name>,
    /// What a fighter must fit to be given it.
    pub(super) when: Option<ConditionSpec>,
    /// A place or a flag to shoot at.
    pub(super) area_fire: Option<Name>,
    /// A troop, `commander` or `anyone` to shoot at.
    pub(super) fire_at: Option<Name>,
    /// A place or a flag to hold.
    pub(super) defend_position: Option<Name>,
    /// A place or a flag to walk to.
    pub(super) take_position: Option<Name>,
    /// A troop, `commander` or `anyone` to hunt with melee attacks.
    pub(super) attack_to: Option<Name>,
}

/// How a battle is won.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct VictorySpec {
    /// The default is `rout`.
    pub(super) by: Contest,
    /// Seconds until kills are counted, or for which the places must be held.
    pub(super) time: Option<f64>,
    /// Who must hold the places.
    pub(super) faction: Option<Name>,
    /// What must be held.
    pub(super) places: OneOrMany<Name>,
}

/// The last faction on the field, the most kills, the most flags brought home, or places held for a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Contest {
    #[default]
    Rout,
    Kills,
    Flags,
    Holding,
}

/// How a faction's fighters decide: by learned strategies, or by trees.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MindSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// The path of a repository.
    pub(crate) strategies: Option<String>,
    /// Three trees for each mood.
    pub(super) trees: Option<Table<Levels<Option<TreeSpec>>>>,
}

/// One for each level of decision.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(inline, bound = "T: schemars::JsonSchema + Default")
)]
#[serde(default, deny_unknown_fields, bound = "T: Default + Deserialize<'de>")]
pub(super) struct Levels<T> {
    /// For where to step.
    movement: T,
    /// For which action to declare.
    combat: T,
    /// For how to meet a blow.
    defence: T,
}

/// What `train` learns for a battle: three strategies for each goal.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LearningSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// The goal that each mood follows.
    pub(super) moods: Table<Name>,
    /// The goals, by name.
    pub(super) goals: Table<PursuitSpec>,
    /// The readings that make a state, each with the edges of its bands.
    pub(super) features: Levels<Table<Vec<f64>>>,
    /// The default is annealed SARSA.
    pub(super) learner: LearnerSpec,
    /// The mind to train against. The default is the first declared.
    pub(super) against: Option<Name>,
    /// Battles for each strategy in each round. The default is 2,000.
    pub(super) episodes: Option<u64>,
    /// How often all three levels are learned in turn. The default is 2.
    pub(super) rounds: Option<u32>,
}

/// A goal of learning.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct PursuitSpec {
    /// Weights on the measures, for each step.
    reward: std::collections::BTreeMap<String, f64>,
    /// Weights on the measures, for a whole battle.
    fitness: std::collections::BTreeMap<String, f64>,
    /// Actions that it never takes.
    pub(super) forbids: Vec<Name>,
    /// When a fighter takes up the goal in training: seconds, or two numbers to draw between.
    pub(super) mood_from: Option<AmountSpec>,
    /// Another battle to train in.
    pub(super) scenario: Option<String>,
}

/// Something that holds of one fighter.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "FighterConditionSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ConditionSpec {
    /// How he stands.
    pub(super) is: Option<Standing>,
    /// He is in this mood.
    pub(super) mood: Option<Name>,
    /// He has ever been in this mood.
    pub(super) was: Option<Name>,
    /// He is in this place.
    pub(super) at: Option<Name>,
    /// This reading is above 0, or passes each of the bounds.
    pub(super) reading: Option<Name>,
    /// All of these hold.
    pub(super) all: Option<Vec<Self>>,
    /// One of these holds.
    pub(super) any: Option<Vec<Self>>,
    /// This does not hold.
    pub(super) not: Option<Box<Self>>,
    /// A bound on the reading.
    pub(super) above: Option<f64>,
    /// A bound on the reading.
    pub(super) below: Option<f64>,
    /// A bound on the reading.
    pub(super) at_least: Option<f64>,
    /// A bound on the reading.
    pub(super) at_most: Option<f64>,
}

/// Nobody is a `winner` or a `loser` until the battle is over.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "FighterStanding")
)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    Present,
    Fleeing,
    Fled,
    Dead,
    Winner,
    Loser,
}

/// Something that must happen in the battle, or must not.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleExpectSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExpectSpec {
    /// A faction, a troop, or both. The default is everyone.
    pub(super) who: Option<Name>,
    /// It holds at some tick.
    pub(super) sometime: Option<ConditionSpec>,
    /// It holds at every tick.
    pub(super) always: Option<ConditionSpec>,
    /// It holds at no tick.
    pub(super) never: Option<ConditionSpec>,
    /// It holds at the end.
    pub(super) finally: Option<ConditionSpec>,
    /// When to start asking, in seconds.
    pub(super) from: Option<f64>,
    /// When to stop asking, in seconds.
    pub(super) by: Option<f64>,
}

impl BattleSpec {
    /// The marks at which fixed and mobile objects stand.
    pub(crate) fn scenery(&self) -> impl Iterator<Item = &str> {
        let objects = self
            .objects
            .iter()
            .filter(|(_, object)| object.kind != ObjectKind::Flag);
        objects.filter_map(|(_, object)| match &object.at {
            Some(CellsSpec::Shape(shape)) => shape.mark.as_deref(),
            _ => None,
        })
    }
}

impl<T> Levels<T> {
    /// In the order of `Level::ALL`.
    pub(super) fn each(&self) -> [&T; 3] {
        [&self.movement, &self.combat, &self.defence]
    }
}

impl PursuitSpec {
    pub(super) fn goal(&self) -> GoalSpec {
        let mut goal = GoalSpec::default();
        (goal.reward, goal.fitness) = (self.reward.clone(), self.fitness.clone());
        goal
    }
}
