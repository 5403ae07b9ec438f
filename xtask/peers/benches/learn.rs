//! Q-learning updates on 500 states and 9 actions, here and in `rsrl` and `rurel`.
//!
//! All three replay one recorded walk, so no game and no chance is timed, and each benchmark first
//! checks that both tables come out the same.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use learn_werewolf::{
    Action, Actions, Algorithm, Choice, Feature, Learner, LearnerSpec, Space, State,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rsrl::Handler;
use rsrl::control::td::QLearning;
use rsrl::domains::{Observation, Transition};
use rsrl::fa::tabular::DenseQTable;
use rurel::AgentTrainer;
use rurel::mdp::Agent;
use rurel::strategy::explore::ExplorationStrategy;
use rurel::strategy::terminate::TerminationStrategy;

const STATES: usize = 500;
const ACTIONS: usize = 9;
const UPDATES: usize = 20_000;
const DISCOUNT: f64 = 0.9;

/// A state, the reward for coming to it, and the action taken there.
#[derive(Clone, Copy)]
struct Step {
    state: usize,
    reward: f64,
    action: usize,
}

fn walk() -> Vec<Step> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let step = |_| {
        let state = rng.random_range(0..STATES);
        Step {
            state,
            reward: Room(state).toll(),
            action: rng.random_range(0..ACTIONS),
        }
    };
    (0..=UPDATES).map(step).collect()
}

struct Ours {
    learner: Learner,
    record: Vec<(Choice, f64)>,
}

impl Ours {
    fn new(walk: &[Step], learning_rate: f64) -> Self {
        let actions = (0..ACTIONS).map(|action| action.to_string());
        let space = Space::new("walk", [Feature::count("room", STATES as u32)], actions).unwrap();
        let mut spec = LearnerSpec::default();
        spec.algorithm = Algorithm::QLearning;
        spec.learning_rate = learning_rate.into();
        spec.discount = DISCOUNT;
        let choice = |step: &Step| {
            Choice::new(
                State::new(step.state),
                Actions::ALL,
                Action::new(step.action),
            )
        };
        Self {
            learner: Learner::new(&spec, &space, 1).unwrap(),
            record: walk
                .iter()
                .map(|step| (choice(step), step.reward))
                .collect(),
        }
    }

    fn replay(&mut self) {
        for pair in black_box(&self.record).windows(2) {
            self.learner
                .learn(pair[0].0, pair[1].1, Some(pair[1].0))
                .unwrap();
        }
    }

    fn assert_agrees(&self, theirs: impl Fn(usize, usize) -> f64) {
        for (state, action) in (0..STATES * ACTIONS).map(|entry| (entry / ACTIONS, entry % ACTIONS))
        {
            let ours = self
                .learner
                .value(State::new(state), Action::new(action))
                .unwrap();
            assert!((ours - theirs(state, action)).abs() < 1e-9);
        }
    }
}

fn compare(criterion: &mut Criterion, name: &str, mut ours: Ours, mut peer: impl FnMut()) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(UPDATES as u64));
    group.warm_up_time(Duration::from_millis(300));
    group.measurement_time(Duration::from_millis(1_700));
    group.sample_size(30);
    group.bench_function("ours", |bencher| bencher.iter(|| ours.replay()));
    group.bench_function("peer", |bencher| bencher.iter(&mut peer));
    group.finish();
}

/// `rsrl`'s dense table has no learning rate, so ours is 1.
fn against_rsrl(criterion: &mut Criterion) {
    let walk = walk();
    let transition = |pair: &[Step]| Transition {
        from: Observation::Full(pair[0].state),
        action: pair[0].action,
        reward: pair[1].reward,
        to: Observation::Full(pair[1].state),
    };
    let record: Vec<_> = walk.windows(2).map(transition).collect();
    let replay = |peer: &mut QLearning<DenseQTable>| {
        for transition in black_box(&record) {
            peer.handle(transition).unwrap();
        }
    };
    let q_func = DenseQTable::zeros(ndarray::Ix2(STATES, ACTIONS));
    let (mut ours, mut peer) = (
        Ours::new(&walk, 1.0),
        QLearning {
            q_func,
            gamma: DISCOUNT,
        },
    );
    ours.replay();
    replay(&mut peer);
    ours.assert_agrees(|state, action| peer.q_func[(state, action)]);
    compare(criterion, "learn/rsrl", ours, || replay(&mut peer));
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Room(usize);

impl Room {
    fn toll(&self) -> f64 {
        (self.0 % 7) as f64 - 3.0
    }
}

impl rurel::mdp::State for Room {
    type A = usize;

    fn reward(&self) -> f64 {
        self.toll()
    }

    fn actions(&self) -> Vec<usize> {
        (0..ACTIONS).collect()
    }
}

/// Follows the recorded walk, and so spares `rurel` its own exploration.
struct Follower<'a> {
    ahead: &'a [Step],
    room: Room,
}

impl Agent<Room> for Follower<'_> {
    fn current_state(&self) -> &Room {
        &self.room
    }

    fn take_action(&mut self, _: &usize) {
        self.ahead = &self.ahead[1..];
        self.room = Room(self.ahead[0].state);
    }

    fn pick_random_action(&mut self) -> usize {
        let action = self.ahead[0].action;
        self.take_action(&action);
        action
    }
}

struct AsRecorded;

impl ExplorationStrategy<Room> for AsRecorded {
    fn pick_action(&self, agent: &mut dyn Agent<Room>) -> usize {
        agent.pick_random_action()
    }
}

struct UpdatesLeft(usize);

impl TerminationStrategy<Room> for UpdatesLeft {
    fn should_stop(&mut self, _: &Room) -> bool {
        self.0 -= 1;
        self.0 == 0
    }
}

fn against_rurel(criterion: &mut Criterion) {
    const LEARNING_RATE: f64 = 0.2;
    let walk = walk();
    let rule = rurel::strategy::learn::QLearning::new(LEARNING_RATE, DISCOUNT, 0.0);
    let replay = |peer: &mut AgentTrainer<Room>| {
        let mut follower = Follower {
            ahead: black_box(&walk),
            room: Room(walk[0].state),
        };
        peer.train(&mut follower, &rule, &mut UpdatesLeft(UPDATES), &AsRecorded);
    };
    // It learns nothing from the first visit to an entry, so it starts with a full table.
    let row: HashMap<usize, f64> = (0..ACTIONS).map(|action| (action, 0.0)).collect();
    let (mut ours, mut peer) = (Ours::new(&walk, LEARNING_RATE), AgentTrainer::new());
    peer.import_state(
        (0..STATES)
            .map(|state| (Room(state), row.clone()))
            .collect(),
    );
    ours.replay();
    replay(&mut peer);
    ours.assert_agrees(|state, action| peer.expected_value(&Room(state), &action).unwrap());
    compare(criterion, "learn/rurel", ours, || replay(&mut peer));
}

criterion_group!(benches, against_rsrl, against_rurel);
criterion_main!(benches);
