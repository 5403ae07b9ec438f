//! Q-learning updates on 500 states and 9 actions, here and in `rsrl` and `rurel`.
//!
//! All three replay one recorded walk, so no game and no chance is timed, and each benchmark first
//! checks that both tables come out the same. `learn/episodes` times whole trainings instead.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use learn_werewolf::{
    Action, Actions, Agent as _, Algorithm, Choice, Feature, Learner, LearnerSpec, Seat, Space,
    State,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rsrl::Handler;
use rsrl::control::td::QLearning;
use rsrl::domains::{Observation, Transition};
use rsrl::fa::tabular::DenseQTable;
use rsrl::policies::{EpsilonGreedy, Greedy, Policy, Random};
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

fn space() -> Space {
    let actions = (0..ACTIONS).map(|action| action.to_string());
    Space::new("walk", [Feature::count("room", STATES as u32)], actions).unwrap()
}

struct Ours {
    learner: Learner,
    record: Vec<(Choice, f64)>,
}

impl Ours {
    fn new(walk: &[Step], learning_rate: f64) -> Self {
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
            learner: Learner::new(&spec, &space(), 1).unwrap(),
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

fn compare(
    criterion: &mut Criterion,
    name: &str,
    elements: usize,
    mut ours: impl FnMut(),
    mut peer: impl FnMut(),
) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(elements as u64));
    group.warm_up_time(Duration::from_millis(300));
    group.measurement_time(Duration::from_millis(1_700));
    group.sample_size(30);
    group.bench_function("ours", |bencher| bencher.iter(&mut ours));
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
    compare(
        criterion,
        "learn/rsrl",
        UPDATES,
        || ours.replay(),
        || replay(&mut peer),
    );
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
    compare(
        criterion,
        "learn/rurel",
        UPDATES,
        || ours.replay(),
        || replay(&mut peer),
    );
}

const EPISODES: usize = 2_000;
/// Every episode is as long, so that both sides do the same work however they play.
const STEPS: usize = 50;

/// A king's move on a board of 25 by 20, which earns the steps by which it nears the middle. From a corner those are 12.
#[inline]
fn kings_move(state: usize, action: usize) -> (usize, f64) {
    let distance = |x: usize, y: usize| x.abs_diff(12).max(y.abs_diff(10)) as f64;
    let (x, y) = (state % 25, state / 25);
    let (to_x, to_y) = (
        (x + action % 3).clamp(1, 25) - 1,
        (y + action / 3).clamp(1, 20) - 1,
    );
    (to_y * 25 + to_x, distance(x, y) - distance(to_x, to_y))
}

/// What each episode earned, with the default settings.
fn our_training(space: &Space) -> Vec<f64> {
    let mut learner = Learner::new(&LearnerSpec::default(), space, EPISODES as u64).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let episode = |_| {
        let (mut seat, mut state) = (Seat::new(), 0);
        for _ in 0..STEPS {
            let action = learner.choose(&mut seat, State::new(state), Actions::ALL, &mut rng);
            let (next, reward) = kings_move(state, action.index());
            learner.reward(&mut seat, reward);
            state = next;
        }
        learner.choose(&mut seat, State::new(state), Actions::ALL, &mut rng);
        learner.end_episode().unwrap()
    };
    (0..EPISODES).map(episode).collect()
}

/// The same with `rsrl`'s Q-learning and ε-greedy policy.
fn rsrl_training() -> Vec<f64> {
    let q_func = rsrl::make_shared(DenseQTable::zeros(ndarray::Ix2(STATES, ACTIONS)));
    let policy = EpsilonGreedy::new(Greedy::new(q_func.clone()), Random::new(ACTIONS), 0.1);
    let mut learner = QLearning {
        q_func,
        gamma: DISCOUNT,
    };
    let mut rng = <rand_07::rngs::SmallRng as rand_07::SeedableRng>::seed_from_u64(1);
    let episode = |_| {
        let (mut state, mut earned) = (0, 0.0);
        for _ in 0..STEPS {
            let action = policy.sample(&mut rng, state);
            let (next, reward) = kings_move(state, action);
            let transition = Transition {
                from: Observation::Full(state),
                action,
                reward,
                to: Observation::Full(next),
            };
            learner.handle(&transition).unwrap();
            (state, earned) = (next, earned + reward);
        }
        earned
    };
    (0..EPISODES).map(episode).collect()
}

/// Choosing, playing and learning, from a blank table. Both must learn the game.
fn episodes(criterion: &mut Criterion) {
    let space = space();
    for earned in [our_training(&space), rsrl_training()] {
        let lately = earned[EPISODES - 100..].iter().sum::<f64>() / 100.0;
        assert!(lately > 11.0, "the last episodes earned {lately}");
    }
    compare(
        criterion,
        "learn/episodes",
        EPISODES,
        || _ = black_box(our_training(&space)),
        || _ = black_box(rsrl_training()),
    );
}

criterion_group!(benches, against_rsrl, against_rurel, episodes);
criterion_main!(benches);
