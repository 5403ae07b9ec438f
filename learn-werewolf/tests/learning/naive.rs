//! The four update rules written out plainly, and compared with ours on random experience.

use learn_werewolf::{Action, Actions, Choice, Feature, Learner, Space, State};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use crate::{rng, spec};

const STATES: usize = 4;
const ALPHA: f64 = 0.3;
const GAMMA: f64 = 0.9;
const WINNING: f64 = 0.05;
const LOSING: f64 = 0.2;

#[derive(Clone)]
struct Row {
    q: Vec<f64>,
    policy: Vec<f64>,
    average: Vec<f64>,
    visits: f64,
}

struct Step {
    state: usize,
    allowed: Vec<usize>,
    action: usize,
}

impl Step {
    fn choice(&self) -> Choice {
        let allowed = self.allowed.iter().copied().map(Action::new).collect();
        Choice::new(State::new(self.state), allowed, Action::new(self.action))
    }

    fn greatest(&self, rows: &[Row]) -> f64 {
        self.allowed
            .iter()
            .map(|&a| rows[self.state].q[a])
            .fold(f64::MIN, f64::max)
    }
}

fn learn(rows: &mut [Row], algorithm: &str, step: &Step, reward: f64, next: Option<&Step>) {
    let future = next.map_or(0.0, |next| match algorithm {
        "sarsa" => rows[next.state].q[next.action],
        _ => next.greatest(rows),
    });
    let q = &mut rows[step.state].q[step.action];
    *q += ALPHA * (reward + GAMMA * future - *q);

    let greatest = step.greatest(rows);
    let row = &mut rows[step.state];
    row.visits += 1.0;
    for a in 0..row.q.len() {
        row.average[a] += 1.0 / row.visits * (row.policy[a] - row.average[a]);
    }
    let sum = |of: &dyn Fn(usize) -> f64| step.allowed.iter().map(|&a| of(a)).sum::<f64>();
    let is_winning = sum(&|a| row.policy[a] * row.q[a]) * sum(&|a| row.average[a])
        > sum(&|a| row.average[a] * row.q[a]) * sum(&|a| row.policy[a]);
    let delta = if algorithm == "phc" || is_winning {
        WINNING
    } else {
        LOSING
    };
    let (best, rest): (Vec<usize>, Vec<usize>) =
        step.allowed.iter().partition(|&&a| row.q[a] == greatest);
    let mut moved = 0.0;
    for &a in &rest {
        let given = row.policy[a].min(delta / rest.len() as f64);
        row.policy[a] -= given;
        moved += given;
    }
    for &a in &best {
        row.policy[a] += moved / best.len() as f64;
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_and_policies_match_a_naive_learner_under_any_masks(
        algorithm in prop::sample::select(&["q_learning", "sarsa", "phc", "wolf_phc"][..]),
        actions in prop_oneof![1..10_usize, Just(64)],
        seed: u64,
    ) {
        let names = (0..actions).map(|action| action.to_string());
        let space = Space::new("any", [Feature::count("state", STATES as u32)], names).unwrap();
        let spec = spec(&format!(
            "algorithm = '{algorithm}'\nlearning_rate = {ALPHA}\ndiscount = {GAMMA}\n\
             policy_step = {WINNING}\nlosing_step = {LOSING}"
        ));
        let mut learner = Learner::new(&spec, &space, 1).unwrap();
        let uniform = vec![1.0 / actions as f64; actions];
        let row = Row { q: vec![0.0; actions], policy: uniform.clone(), average: uniform, visits: 0.0 };
        let mut rows = vec![row; STATES];

        let mut rng = rng(seed);
        let steps: Vec<Step> = (0..400).map(|_| {
            let action = rng.random_range(0..actions);
            let allowed = (0..actions).filter(|&a| a == action || rng.random_bool(0.7)).collect();
            Step { state: rng.random_range(0..STATES), allowed, action }
        }).collect();
        for pair in steps.windows(2) {
            let (reward, next) = (rng.random_range(-2.0..1.0), rng.random_bool(0.9).then_some(&pair[1]));
            learn(&mut rows, algorithm, &pair[0], reward, next);
            learner.learn(pair[0].choice(), reward, next.map(Step::choice)).unwrap();
        }

        let strategy = learner.strategy();
        for (state, row) in space.states().zip(&rows) {
            let greatest = row.q.iter().copied().fold(f64::MIN, f64::max);
            for (a, action) in space.actions().enumerate() {
                prop_assert_eq!(learner.value(state, action), Some(row.q[a]));
                let odds = strategy.probability(state, Actions::ALL, action);
                if algorithm.ends_with("phc") {
                    prop_assert!((odds - row.policy[a]).abs() < 0.001);
                } else {
                    prop_assert_eq!(odds > 0.0, row.q[a] == greatest);
                }
            }
        }
    }
}
