//! A cycle of the compiled network, against the naive transcription that its tests use.
//!
//! `net/naive` cycles 10,000 characters once each. `net/naive-hoisted` does the same against a
//! transcription that takes σ once for each behavior and goal. `net/scaling` has no peer: its
//! throughput is in links × goals, and stays level if the cost is linear in that.

#[path = "../../../behavior-net/tests/networks/naive.rs"]
mod naive;
#[path = "../../../behavior-net/tests/networks/random.rs"]
mod random;

use std::cell::{LazyCell, RefCell};
use std::time::Duration;

use affect_core::{Intensity, Levels, Name, Vocabulary};
use behavior_net::{Network, NetworkState, Scratch};
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use naive::{Buffers, Mind, Naive};

/// Characters who each believe and feel something else, with a mind for both implementations.
struct Crowd {
    network: Network,
    naive: Naive,
    moments: Vec<(Vec<Intensity>, Levels)>,
    states: Vec<NetworkState>,
    minds: Vec<Mind>,
    scratch: Scratch,
    buffers: Buffers,
}

impl Crowd {
    fn new(goals: usize, behaviors: usize, characters: usize) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let spec = random::network(&mut rng, goals, behaviors, behaviors * 4 / 5);
        let network = Network::compile(&spec, &Vocabulary::default()).unwrap();
        let inputs: Vec<Name> = network
            .states()
            .iter()
            .map(|it| it.name().clone())
            .collect();
        let naive = Naive::new(&spec, &inputs);
        let moment = |_| {
            (
                random::truths(&mut rng, inputs.len()),
                random::feelings(&mut rng),
            )
        };
        Self {
            moments: (0..characters).map(moment).collect(),
            states: vec![network.new_state(); characters],
            minds: vec![naive.new_mind(); characters],
            scratch: Scratch::new(),
            buffers: Buffers::default(),
            network,
            naive,
        }
    }

    /// Lets activation spread through the network, and checks that both implementations agree.
    fn warmed<const HOISTED: bool>(mut self) -> Self {
        let mut ties = 0;
        for _ in 0..6 {
            assert_eq!(self.ours(), self.peer::<HOISTED>(), "the choices differ");
            for (state, mind) in self.states.iter().zip(&mut self.minds) {
                ties += reconcile(&self.network, state, mind);
            }
        }
        let compared = 6 * self.minds.len() * self.minds[0].shares.len();
        eprintln!("{compared} activations agree, {ties} of them only in size");
        assert!(ties * 1_000_000 <= compared, "too many to be rounding");
        self
    }

    /// Like `peer`, it returns a checksum of the choices.
    fn ours(&mut self) -> usize {
        let mut checksum = 0;
        for (state, (truths, feelings)) in self.states.iter_mut().zip(&self.moments) {
            let decision = self
                .network
                .cycle(state, &mut self.scratch, truths, feelings);
            checksum += decision
                .selected()
                .iter()
                .map(|id| id.index() + 1)
                .sum::<usize>();
        }
        checksum
    }

    fn peer<const HOISTED: bool>(&mut self) -> usize {
        let mut checksum = 0;
        for (mind, (truths, feelings)) in self.minds.iter_mut().zip(&self.moments) {
            self.naive
                .cycle::<HOISTED>(mind, &mut self.buffers, truths, feelings);
            checksum += self
                .buffers
                .selected
                .iter()
                .map(|index| index + 1)
                .sum::<usize>();
        }
        checksum
    }
}

/// Checks every activation. Where help and harm are level to within rounding, either may win;
/// those are counted, and `mind` takes our sign so that the difference does not spread.
fn reconcile(network: &Network, state: &NetworkState, mind: &mut Mind) -> usize {
    let (mut shares, mut ties) = (mind.shares.iter_mut(), 0);
    for (behavior, total) in network.behaviors().iter().zip(&mut mind.totals) {
        for (goal, share) in network.goals().iter().zip(&mut shares) {
            let ours = state.activation_from(behavior.id(), goal.id());
            assert!((ours.abs() - share.abs()).abs() < 1e-5);
            if (ours - *share).abs() > 1e-5 {
                ties += 1;
                *total += ours - *share;
                *share = ours;
            }
        }
        assert!((state.activation(behavior.id()) - *total).abs() < 1e-4);
    }
    ties
}

fn compare<const HOISTED: bool>(criterion: &mut Criterion) {
    let name = if HOISTED {
        "net/naive-hoisted"
    } else {
        "net/naive"
    };
    let crowd = LazyCell::new(|| RefCell::new(Crowd::new(10, 50, 10_000).warmed::<HOISTED>()));
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("ours", |bencher| {
        let mut crowd = crowd.borrow_mut();
        bencher.iter(|| crowd.ours());
    });
    group.bench_function("peer", |bencher| {
        let mut crowd = crowd.borrow_mut();
        bencher.iter(|| crowd.peer::<HOISTED>());
    });
}

fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("net/scaling");
    group.sampling_mode(SamplingMode::Flat);
    for (goals, behaviors) in [(10, 50), (100, 50), (10, 500), (100, 500)] {
        // As much state in all as 10,000 characters have at the first size.
        let characters = 5_000_000 / (goals * behaviors);
        let links = Crowd::new(goals, behaviors, 0).naive.links();
        let crowd = LazyCell::new(|| RefCell::new(Crowd::new(goals, behaviors, characters)));
        let case = format!("{goals}-goals-{behaviors}-behaviors-{links}-links");
        group.throughput(Throughput::Elements((characters * links * goals) as u64));
        group.bench_function(BenchmarkId::new("ours", case), |bencher| {
            let mut crowd = crowd.borrow_mut();
            bencher.iter(|| crowd.ours());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(400))
        .measurement_time(Duration::from_secs(2));
    targets = compare::<false>, compare::<true>, scaling
}
criterion_main!(benches);
