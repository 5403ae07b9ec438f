//! A battle as written. `docs/battle.md` explains every key.

use affect_core::{Format, Name, OneOrMany, Table};
use appraisal::{EventSpec, ProfileSpec};
use behavior_tree::TreeSpec;
use learn_werewolf::{GoalSpec, LearnerSpec};
use serde::Deserialize;

use crate::worlds::grid::{AmountSpec, CellsSpec, MapSpec};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BattleSpec {
    #[serde(rename = "format")]
    _format: Format<1>,
    pub(crate) title: Option<String>,
    pub(crate) about: Option<String>,
    pub(super) tick: Option<f64>,
    pub(super) ticks: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) appraisal: Option<bool>,
    pub(crate) map: MapSpec,
    pub(super) objects: Table<ObjectSpec>,
    pub(super) places: Table<CellsSpec>,
    pub(super) escape: OneOrMany<Name>,
    pub(super) rules: RulesSpec,
    pub(super) troops: Table<TroopSpec>,
    pub(super) factions: Table<FactionSpec>,
    pub(super) victory: VictorySpec,
    pub(super) events: Table<OneOrMany<EventSpec>>,
    pub(crate) minds: Table<MindSpec>,
    pub(super) learning: Option<LearningSpec>,
    pub(super) expect: Vec<ExpectSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ObjectSpec {
    pub(super) at: Option<CellsSpec>,
    pub(super) kind: ObjectKind,
    pub(super) solid: bool,
    pub(super) opaque: Option<bool>,
    pub(super) cost: Option<f32>,
    pub(super) cover: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ObjectKind {
    #[default]
    Fixed,
    Mobile,
    Flag,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RulesSpec {
    pub(super) run: ExertionSpec,
    pub(super) rest: ExertionSpec,
    pub(super) defences: Table<DefenceSpec>,
    pub(super) order_factor: Option<f64>,
    pub(super) succession: Option<f64>,
    pub(super) near: Option<u32>,
    pub(super) outnumbered: Option<f64>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExertionSpec {
    pub(super) time: Option<f64>,
    pub(super) energy: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DefenceSpec {
    pub(super) modifier: Option<i32>,
    pub(super) delay: Option<f64>,
    pub(super) energy: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TroopSpec {
    #[serde(rename = "format")]
    _format: Format<1>,
    pub(super) health: Option<u32>,
    pub(super) energy: Option<u32>,
    pub(super) armour: u32,
    pub(super) step_time: Option<f64>,
    pub(super) leadership: i32,
    pub(super) discipline: Option<i32>,
    pub(super) attack: i32,
    pub(super) block: i32,
    pub(super) dodge: i32,
    pub(super) sight: Option<u32>,
    pub(super) melee: Table<AttackSpec>,
    pub(super) projectiles: Table<AttackSpec>,
    pub(super) profile: Option<ProfileSpec>,
    pub(super) allies: Option<f32>,
    pub(super) enemies: Option<f32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AttackSpec {
    pub(super) time: Option<f64>,
    pub(super) modifier: i32,
    pub(super) energy: u32,
    pub(super) range: Option<u32>,
    pub(super) damage: Option<AmountSpec>,
    pub(super) extra: Option<AmountSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FactionSpec {
    pub(super) army: Table<u32>,
    pub(super) deploy: Option<CellsSpec>,
    pub(super) posts: Table<CellsSpec>,
    pub(super) mind: Option<Name>,
    pub(super) mood: Option<Name>,
    pub(super) mood_from: Option<AmountSpec>,
    pub(super) commanders: u32,
    pub(super) successors: Option<u32>,
    pub(super) home: Option<Name>,
    pub(super) orders: Vec<OrderSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OrderSpec {
    pub(super) at: f64,
    pub(super) every: Option<f64>,
    pub(super) until: Option<f64>,
    pub(super) to: Option<Name>,
    pub(super) when: Option<ConditionSpec>,
    pub(super) area_fire: Option<Name>,
    pub(super) fire_at: Option<Name>,
    pub(super) defend_position: Option<Name>,
    pub(super) take_position: Option<Name>,
    pub(super) attack_to: Option<Name>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct VictorySpec {
    pub(super) by: Contest,
    pub(super) time: Option<f64>,
    pub(super) faction: Option<Name>,
    pub(super) places: OneOrMany<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Contest {
    #[default]
    Rout,
    Kills,
    Flags,
    Holding,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MindSpec {
    #[serde(rename = "format")]
    _format: Format<1>,
    /// The path of a repository.
    pub(crate) strategies: Option<String>,
    pub(super) trees: Option<Table<Levels<Option<TreeSpec>>>>,
}

/// One for each level of decision.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "T: Default + Deserialize<'de>")]
pub(super) struct Levels<T> {
    movement: T,
    combat: T,
    defence: T,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LearningSpec {
    #[serde(rename = "format")]
    _format: Format<1>,
    pub(super) moods: Table<Name>,
    pub(super) goals: Table<PursuitSpec>,
    pub(super) features: Levels<Table<Vec<f64>>>,
    pub(super) learner: LearnerSpec,
    pub(super) against: Option<Name>,
    pub(super) episodes: Option<u64>,
    pub(super) rounds: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PursuitSpec {
    reward: std::collections::BTreeMap<String, f64>,
    fitness: std::collections::BTreeMap<String, f64>,
    pub(super) forbids: Vec<Name>,
    pub(super) mood_from: Option<AmountSpec>,
    pub(super) scenario: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ConditionSpec {
    pub(super) is: Option<Standing>,
    pub(super) mood: Option<Name>,
    pub(super) was: Option<Name>,
    pub(super) at: Option<Name>,
    pub(super) reading: Option<Name>,
    pub(super) all: Option<Vec<Self>>,
    pub(super) any: Option<Vec<Self>>,
    pub(super) not: Option<Box<Self>>,
    pub(super) above: Option<f64>,
    pub(super) below: Option<f64>,
    pub(super) at_least: Option<f64>,
    pub(super) at_most: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    Present,
    Fleeing,
    Fled,
    Dead,
    Winner,
    Loser,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExpectSpec {
    pub(super) who: Option<Name>,
    pub(super) sometime: Option<ConditionSpec>,
    pub(super) always: Option<ConditionSpec>,
    pub(super) never: Option<ConditionSpec>,
    pub(super) finally: Option<ConditionSpec>,
    pub(super) from: Option<f64>,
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
