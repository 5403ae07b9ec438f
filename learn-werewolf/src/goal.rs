//! Goals as data: what each thing that a game measures is worth.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::environment::Payoff;
use crate::name;
use crate::problem::Problems;

/// A goal as a designer writes it: a weight for each of the game's measures that matters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GoalSpec {
    /// The weights that teach a learner.
    pub reward: BTreeMap<String, f64>,
    /// The weights that rank a population. With none, those of `reward` serve.
    pub fitness: BTreeMap<String, f64>,
}

/// Turns a game's measures into a reward and a fitness, so that one game can teach many strategies.
///
/// ```
/// # use learn_werewolf::{Goal, GoalSpec};
/// let spec: GoalSpec = toml::from_str("reward = { damage_dealt = 1, damage_taken = -0.5 }")?;
/// let angry = Goal::compile(&spec, &["damage_dealt", "damage_taken", "energy_spent"])?;
/// assert_eq!(angry.payoff(&[10.0, 4.0, 30.0]).reward(), 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// For each measure, its weight in the reward and in the fitness.
    weights: Vec<(f64, f64)>,
}

impl Goal {
    /// Checks `spec` against the names of the game's `measures`, or returns every problem in it.
    pub fn compile(spec: &GoalSpec, measures: &[&str]) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        if spec.reward.is_empty() {
            problems.add(&["reward"], "needs the weight of at least one measure");
        }
        let reward = in_order("reward", &spec.reward, measures, &mut problems);
        let fitness = if spec.fitness.is_empty() {
            reward.clone()
        } else {
            in_order("fitness", &spec.fitness, measures, &mut problems)
        };
        problems.finish(Self {
            weights: reward.into_iter().zip(fitness).collect(),
        })
    }

    /// What these `amounts` of the measures are worth, given in the order of their names.
    #[inline]
    pub fn payoff(&self, amounts: &[f64]) -> Payoff {
        let (mut reward, mut fitness) = (0.0, 0.0);
        for (amount, weights) in amounts.iter().zip(&self.weights) {
            reward += amount * weights.0;
            fitness += amount * weights.1;
        }
        Payoff::new(reward, fitness)
    }
}

fn in_order(
    key: &str,
    written: &BTreeMap<String, f64>,
    measures: &[&str],
    problems: &mut Problems,
) -> Vec<f64> {
    const HEAVIEST: f64 = 1e6;
    name::check_distinct(written.keys(), &[key], problems);
    let mut weights = vec![0.0; measures.len()];
    for (measure, &weight) in written {
        let path = [key, measure];
        problems.check_range(&path, weight, -HEAVIEST..=HEAVIEST);
        match name::position(measures, measure) {
            Some(place) => weights[place] = weight,
            None => problems.add(
                &path,
                format_args!(
                    "unknown measure `{measure}`; known: `{}`",
                    measures.join("`, `")
                ),
            ),
        }
    }
    weights
}
