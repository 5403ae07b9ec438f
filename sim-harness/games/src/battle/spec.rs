//! A battle as written. `docs/battle.md` explains every key.

use affect_core::{Format, Name, OneOrMany, Table};
use affect_scenario::{AmountSpec, CellsSpec, MapSpec};
use appraisal::{EventSpec, ProfileSpec};
use behavior_tree::TreeSpec;
use learn_werewolf::{GoalSpec, LearnerSpec};
use serde::Deserialize;

/// A battle between factions, on hexagons.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct BattleSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// What the story calls it.
    pub title: Option<String>,
    /// A sentence on what it shows.
    pub about: Option<String>,
    /// Seconds between looks at the battle, which change nothing that happens. The default is 0.5.
    pub(crate) tick: Option<f64>,
    /// How many ticks it may last. The default is 600.
    pub(crate) ticks: Option<u64>,
    /// The seed, unless the command line gives one.
    pub(crate) seed: Option<u64>,
    /// With `false`, nobody feels anything.
    pub(crate) appraisal: Option<bool>,
    /// The ground, in hexagons with odd rows shifted right.
    pub map: MapSpec,
    /// Scenery and flags, by name.
    pub(crate) objects: Table<ObjectSpec>,
    /// Sets of cells, by name.
    pub(crate) places: Table<CellsSpec>,
    /// The places that take a fighter out of the battle.
    pub(crate) escape: OneOrMany<Name>,
    /// Changes to the standard rules.
    pub(crate) rules: RulesSpec,
    /// The kinds of fighter, by name.
    pub(crate) troops: Table<TroopSpec>,
    /// From 2 to 16 sides, by name.
    pub(crate) factions: Table<FactionSpec>,
    /// How it is won.
    pub(crate) victory: VictorySpec,
    /// What `miss`, `block`, `hit`, `wound`, `kill`, `flee`, `superiority` and `inferiority` mean to those who perceive them.
    pub(crate) events: Table<OneOrMany<EventSpec>>,
    /// Ways to decide, by name.
    pub minds: Table<MindSpec>,
    /// What `train` learns.
    pub(crate) learning: Option<LearningSpec>,
    /// What must happen for the run to pass.
    pub(crate) expect: Vec<ExpectSpec>,
}

/// Scenery or a flag, of which there is one in each of its cells.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ObjectSpec {
    /// Cells, or a place.
    pub(crate) at: Option<CellsSpec>,
    /// The default is `fixed`.
    pub(crate) kind: ObjectKind,
    /// Whether a fixed one blocks steps.
    pub(crate) solid: bool,
    /// Whether a fixed one blocks sight. The default is as `solid`.
    pub(crate) opaque: Option<bool>,
    /// A factor on the time of a step into it. The default is 1, or 2 if it is mobile.
    pub(crate) cost: Option<f32>,
    /// Added to the defence of whoever stands in it, and against a shot, of whoever stands just behind it.
    pub(crate) cover: i32,
}

/// A `mobile` object is pushed ahead of whoever walks into it, and a `flag` is carried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum ObjectKind {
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
pub(crate) struct RulesSpec {
    /// Its energy is paid at its start.
    pub(crate) run: ExertionSpec,
    /// Its energy is gained at its end.
    pub(crate) rest: ExertionSpec,
    /// Changes to `no_defence`, `soft_block`, `block`, `full_block` and `dodge`.
    pub(crate) defences: Table<DefenceSpec>,
    /// An order's strength is the commander's leadership times this, over his distance. The default is 3.
    pub(crate) order_factor: Option<f64>,
    /// Seconds until a lost commander is replaced. The default is 5.
    pub(crate) succession: Option<f64>,
    /// Within how many cells a fighter counts allies and enemies. The default is 5.
    pub(crate) near: Option<u32>,
    /// The ratio at which one side of those near is superior. The default is 1.5.
    pub(crate) outnumbered: Option<f64>,
}

/// A run or a rest.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExertionSpec {
    /// Seconds that it takes.
    pub(crate) time: Option<f64>,
    /// Fatigue points that it costs or restores.
    pub(crate) energy: Option<u32>,
}

/// One of the five defences.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleDefenceSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DefenceSpec {
    /// Added to the defender's skill.
    pub(crate) modifier: Option<i32>,
    /// Seconds by which it puts off his own action.
    pub(crate) delay: Option<f64>,
    /// Fatigue points that it costs.
    pub(crate) energy: Option<u32>,
}

/// A kind of fighter.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TroopSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// Hit points. The default is 100.
    pub(crate) health: Option<u32>,
    /// Fatigue points. The default is 100.
    pub(crate) energy: Option<u32>,
    /// Taken off the damage of each hit.
    pub(crate) armour: u32,
    /// Seconds for a step on plain ground. The default is 1.
    pub(crate) step_time: Option<f64>,
    /// Those with the most become commanders, and give the strongest orders.
    pub(crate) leadership: i32,
    /// Added to his roll to take an order. The default is 15.
    pub(crate) discipline: Option<i32>,
    /// His skill in attacking.
    pub(crate) attack: i32,
    /// His skill in blocking.
    pub(crate) block: i32,
    /// His skill in dodging.
    pub(crate) dodge: i32,
    /// In cells. The default is 8.
    pub(crate) sight: Option<u32>,
    /// His attacks on a neighbour, by name.
    pub(crate) melee: Table<AttackSpec>,
    /// His attacks from afar, by name.
    pub(crate) projectiles: Table<AttackSpec>,
    /// What he values, and his moods.
    pub(crate) profile: Option<ProfileSpec>,
    /// His relation with his own faction, from −1 to 1. The default is 0.6.
    pub(crate) allies: Option<f32>,
    /// His relation with any other faction, from −1 to 1. The default is −0.5.
    pub(crate) enemies: Option<f32>,
}

/// A blow or a shot.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleAttackSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AttackSpec {
    /// Seconds from declaring it to making it. The default is 1.
    pub(crate) time: Option<f64>,
    /// Added to the attacker's skill.
    pub(crate) modifier: i32,
    /// Fatigue points that it costs.
    pub(crate) energy: u32,
    /// In cells, for a projectile.
    pub(crate) range: Option<u32>,
    /// Hit points, or two numbers to draw between.
    pub(crate) damage: Option<AmountSpec>,
    /// Rolled once more for each full 10 by which the attacker is ahead.
    pub(crate) extra: Option<AmountSpec>,
}

/// A side in the battle.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FactionSpec {
    /// How many of each troop.
    pub(crate) army: Table<u32>,
    /// Cells or a place in which all start, at random.
    pub(crate) deploy: Option<CellsSpec>,
    /// Where one troop starts instead.
    pub(crate) posts: Table<CellsSpec>,
    /// One of `minds`, or `random`. The default is the first declared.
    pub(crate) mind: Option<Name>,
    /// A mood that all are put in and kept in.
    pub(crate) mood: Option<Name>,
    /// When they are put in that mood: seconds, or two numbers to draw between.
    pub(crate) mood_from: Option<AmountSpec>,
    /// How many it has at once.
    pub(crate) commanders: u32,
    /// How many more commanders can be named. The default is any number.
    pub(crate) successors: Option<u32>,
    /// The place to which it brings flags.
    pub(crate) home: Option<Name>,
    /// What its leader orders.
    pub(crate) orders: Vec<OrderSpec>,
}

/// One of the five orders, and when and to whom it is given.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "BattleOrderSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OrderSpec {
    /// Seconds from the start.
    pub(crate) at: f64,
    /// Seconds until it is given again.
    pub(crate) every: Option<f64>,
    /// When it is no longer repeated, in seconds from the start.
    pub(crate) until: Option<f64>,
    /// The troop that it goes to. The default is all.
    pub(crate) to: Option<Name>,
    /// What a fighter must fit to be given it.
    pub(crate) when: Option<ConditionSpec>,
    /// A place or a flag to shoot at.
    pub(crate) area_fire: Option<Name>,
    /// A troop, `commander` or `anyone` to shoot at.
    pub(crate) fire_at: Option<Name>,
    /// A place or a flag to hold.
    pub(crate) defend_position: Option<Name>,
    /// A place or a flag to walk to.
    pub(crate) take_position: Option<Name>,
    /// A troop, `commander` or `anyone` to hunt with melee attacks.
    pub(crate) attack_to: Option<Name>,
}

/// How a battle is won.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct VictorySpec {
    /// The default is `rout`.
    pub(crate) by: Contest,
    /// Seconds until kills are counted, or for which the places must be held.
    pub(crate) time: Option<f64>,
    /// Who must hold the places.
    pub(crate) faction: Option<Name>,
    /// What must be held.
    pub(crate) places: OneOrMany<Name>,
}

/// The last faction on the field, the most kills, the most flags brought home, or places held for a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Contest {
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
pub struct MindSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// The path of a repository.
    pub strategies: Option<String>,
    /// Three trees for each mood.
    pub(crate) trees: Option<Table<Levels<Option<TreeSpec>>>>,
}

/// One for each level of decision.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(inline, bound = "T: schemars::JsonSchema + Default")
)]
#[serde(default, deny_unknown_fields, bound = "T: Default + Deserialize<'de>")]
pub(crate) struct Levels<T> {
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
pub struct LearningSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// The goal that each mood follows.
    pub(crate) moods: Table<Name>,
    /// The goals, by name.
    pub(crate) goals: Table<PursuitSpec>,
    /// The readings that make a state, each with the edges of its bands.
    pub(crate) features: Levels<Table<Vec<f64>>>,
    /// The default is annealed SARSA.
    pub(crate) learner: LearnerSpec,
    /// The minds to train against, one to a battle. `self` is what it had learned after each earlier round. The default is the first declared.
    pub(crate) against: OneOrMany<Name>,
    /// Battles for each strategy in each round. The default is 2,000.
    pub(crate) episodes: Option<u64>,
    /// How often all three levels are learned in turn. The default is 2.
    pub(crate) rounds: Option<u32>,
}

/// A goal of learning.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PursuitSpec {
    /// Weights on the measures, for each step.
    reward: std::collections::BTreeMap<String, f64>,
    /// Weights on the measures, for a whole battle.
    fitness: std::collections::BTreeMap<String, f64>,
    /// Actions that it never takes.
    pub(crate) forbids: Vec<Name>,
    /// When a fighter takes up the goal in training: seconds, or two numbers to draw between.
    pub(crate) mood_from: Option<AmountSpec>,
    /// Another battle to train in.
    pub(crate) scenario: Option<String>,
}

/// Something that holds of one fighter.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "FighterConditionSpec")
)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ConditionSpec {
    /// How he stands.
    pub(crate) is: Option<Standing>,
    /// He is in this mood.
    pub(crate) mood: Option<Name>,
    /// He has ever been in this mood.
    pub(crate) was: Option<Name>,
    /// He is in this place.
    pub(crate) at: Option<Name>,
    /// This reading is above 0, or passes each of the bounds.
    pub(crate) reading: Option<Name>,
    /// All of these hold.
    pub(crate) all: Option<Vec<Self>>,
    /// One of these holds.
    pub(crate) any: Option<Vec<Self>>,
    /// This does not hold.
    pub(crate) not: Option<Box<Self>>,
    /// A bound on the reading.
    pub(crate) above: Option<f64>,
    /// A bound on the reading.
    pub(crate) below: Option<f64>,
    /// A bound on the reading.
    pub(crate) at_least: Option<f64>,
    /// A bound on the reading.
    pub(crate) at_most: Option<f64>,
}

/// Nobody is a `winner` or a `loser` until the battle is over.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(rename = "FighterStanding")
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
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
pub(crate) struct ExpectSpec {
    /// A faction, a troop, or both. The default is everyone.
    pub(crate) who: Option<Name>,
    /// It holds at some tick.
    pub(crate) sometime: Option<ConditionSpec>,
    /// It holds at every tick.
    pub(crate) always: Option<ConditionSpec>,
    /// It holds at no tick.
    pub(crate) never: Option<ConditionSpec>,
    /// It holds at the end.
    pub(crate) finally: Option<ConditionSpec>,
    /// When to start asking, in seconds.
    pub(crate) from: Option<f64>,
    /// When to stop asking, in seconds.
    pub(crate) by: Option<f64>,
}

impl BattleSpec {
    /// The marks at which fixed and mobile objects stand.
    pub fn scenery(&self) -> impl Iterator<Item = &str> {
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
    pub(crate) fn each(&self) -> [&T; 3] {
        [&self.movement, &self.combat, &self.defence]
    }
}

impl PursuitSpec {
    pub(crate) fn goal(&self) -> GoalSpec {
        let mut goal = GoalSpec::default();
        (goal.reward, goal.fitness) = (self.reward.clone(), self.fitness.clone());
        goal
    }
}
