//! What holds for any network.

use std::collections::BTreeMap;

use behavior_net::affect_core::{Name, OneOrMany, Vocabulary};
use behavior_net::{Network, NetworkSpec, Record, Scratch, SigmoidShape, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::naive::{Buffers, Naive};
use crate::random;

/// Networks of every row width and up to three blocks, with every setting varied.
fn any_network() -> impl Strategy<Value = (NetworkSpec, Network, Rng)> {
    (1..40_usize, 1..25_usize, 1..15_usize, any::<u64>()).prop_map(
        |(goals, behaviors, states, seed)| {
            let mut rng = Rng::seed_from_u64(seed);
            let mut spec = random::network(&mut rng, goals, behaviors, states);
            vary(&mut spec, states, &mut rng);
            let network = Network::compile(&spec, &Vocabulary::default()).unwrap();
            (spec, network, rng)
        },
    )
}

fn vary(spec: &mut NetworkSpec, states: usize, rng: &mut Rng) {
    let params = &mut spec.params;
    params.gamma = rng.random_range(0.3..0.95);
    params.delta = rng.random_range(0.0..0.95);
    params.beta = rng.random_range(0.0..0.95);
    params.theta = rng.random_range(0.1..3.0);
    params.delta_theta = rng.random_range(0.0..0.5);
    params.theta_floor = rng.random_range(0.001..0.1);
    params.discount_rate = rng.random_range(-0.1..0.2_f32).max(0.0);
    params.sigmoid_gain = rng.random_range(1.0..8.0);
    params.sigmoid_midpoint = rng.random_range(0.2..0.8);
    if rng.random_bool(0.2) {
        params.sigmoid = SigmoidShape::Printed;
    }
    // With γ and δ both at the cap, help and harm can tie exactly, and rounding would pick the sign.
    let headroom = 0.95 / params.gamma.min(params.delta) - 1.0;
    spec.emotional.on_params = rng.random::<f32>() * headroom.min(1.0);
    spec.emotional.on_probabilities = rng.random();
    spec.emotional.on_delays = rng.random();
    for conclusion in 1..states {
        let premise = rng.random_range(0..3 * conclusion);
        let mut sign = || if rng.random_bool(0.3) { "!" } else { "" };
        let (from, to) = (
            format!("{}s{premise}", sign()),
            format!("{}s{conclusion}", sign()),
        );
        if premise < conclusion && spec.implications.get(from.as_str()).is_none() {
            spec.implications.insert(from, OneOrMany::One(to.into()));
        }
    }
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-4 * a.abs().max(1.0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_naive_transcription_agrees((spec, network, mut rng) in any_network()) {
        let inputs = inputs(&network);
        let naive = Naive::new(&spec, &inputs);
        let (mut state, mut mind) = (network.new_state(), naive.new_mind());
        let (mut scratch, mut buffers) = (Scratch::new(), Buffers::default());
        for _ in 0..5 {
            let (truths, feelings) = (random::truths(&mut rng, inputs.len()), random::feelings(&mut rng));
            for _ in 0..6 {
                let decision = network.cycle(&mut state, &mut scratch, &truths, &feelings);
                naive.cycle::<false>(&mut mind, &mut buffers, &truths, &feelings);
                let mut shares = mind.shares.iter();
                for (behavior, &total) in network.behaviors().iter().zip(&mind.totals) {
                    for (goal, &share) in network.goals().iter().zip(&mut shares) {
                        let ours = state.activation_from(behavior.id(), goal.id());
                        prop_assert!(is_near(ours, share), "{ours} is not {share}");
                    }
                    prop_assert!(is_near(state.activation(behavior.id()), total));
                }
                let selected: Vec<usize> = decision.selected().iter().map(|it| it.index()).collect();
                prop_assert_eq!(&selected, &buffers.selected);
            }
        }
    }

    #[test]
    fn activation_is_bounded_and_only_what_can_run_is_chosen((mut spec, _, mut rng) in any_network()) {
        (spec.params.gamma, spec.params.delta, spec.params.beta) = (0.999, 0.999, 0.999);
        spec.params.theta_floor = 0.0;
        let network = Network::compile(&spec, &Vocabulary::default()).unwrap();
        let (mut state, mut scratch, mut spare) = (network.new_state(), Scratch::new(), Scratch::new());
        let behaviors: Vec<_> = spec.behaviors.iter().map(|(_, it)| it).collect();
        for _ in 0..20 {
            let (truths, feelings) = (random::truths(&mut rng, network.states().len()), random::feelings(&mut rng));
            for _ in 0..10 {
                let decision = network.cycle(&mut state, &mut scratch, &truths, &feelings);
                let mut booked = BTreeMap::<&str, f64>::new();
                for &id in decision.selected() {
                    let executability = network.executability(id, &mut spare, &truths, &feelings);
                    prop_assert_eq!(executability, decision.executability(id));
                    prop_assert!(executability.get() > 0.0 && state.activation(id) > 0.0);
                    let claims = &behaviors[id.index()].resources;
                    *booked.entry("none named").or_default() += f64::from(claims.is_empty());
                    for (name, amount) in claims.iter() {
                        *booked.entry(name.as_str()).or_default() += amount;
                    }
                }
                for (name, amount) in booked {
                    prop_assert!(amount <= *spec.resources.get(name).unwrap_or(&1.0));
                }
                prop_assert!(network.can_run_together(decision.selected()));
            }
        }
        for behavior in network.behaviors() {
            prop_assert!(state.activation(behavior.id()).abs() <= 1000.0 * network.goals().len() as f32);
            for goal in network.goals() {
                prop_assert!(state.activation_from(behavior.id(), goal.id()).abs() <= 1.0);
            }
        }
    }

    #[test]
    fn explanations_multiply_out_and_change_nothing((_, network, mut rng) in any_network()) {
        let (mut watched, mut unwatched) = (network.new_state(), network.new_state());
        let (mut scratch, mut record) = (Scratch::new(), Record::new());
        for _ in 0..5 {
            let (truths, feelings) = (random::truths(&mut rng, network.states().len()), random::feelings(&mut rng));
            network.cycle(&mut unwatched, &mut Scratch::new(), &truths, &feelings);
            let decision = network.cycle_observed(&mut watched, &mut scratch, &truths, &feelings, &mut record);
            prop_assert_eq!(&watched, &unwatched);
            for id in network.behaviors().iter().map(|it| it.id()) {
                let explanation = record.explain(id).unwrap();
                let shares = network.goals().iter().map(|goal| watched.activation_from(id, goal.id()));
                prop_assert_eq!(explanation.chains.len(), shares.filter(|&it| it != 0.0).count());
                for link in explanation.chains.iter().flat_map(|chain| &chain.links) {
                    let product = link.share * link.probability * link.discount * link.source.strength();
                    prop_assert!((product / link.activation - 1.0).abs() < 1e-5);
                }
                let it = explanation.weighing;
                prop_assert_eq!(it.activation * it.executability * it.influence * it.deflation, it.execution_value);
                prop_assert_eq!(it.verdict == Verdict::Selected, decision.selected().contains(&id));
                match it.verdict {
                    Verdict::Selected => prop_assert!(it.execution_value > it.threshold),
                    Verdict::Outbid { rival_value, .. } => prop_assert!(rival_value >= it.execution_value),
                    _ => prop_assert!(it.execution_value <= it.threshold),
                }
            }
        }
    }

    #[test]
    fn a_behavior_that_gets_activation_is_never_called_unreached((mut spec, _, mut rng) in any_network()) {
        spec.params.sigmoid = SigmoidShape::Normalized;
        let network = Network::compile(&spec, &Vocabulary::default()).unwrap();
        let (mut state, mut scratch) = (network.new_state(), Scratch::new());
        let (truths, feelings) = (random::truths(&mut rng, network.states().len()), random::feelings(&mut rng));
        for _ in 0..10 {
            network.cycle(&mut state, &mut scratch, &truths, &feelings);
        }
        let warnings = network.warnings().to_string();
        for behavior in network.behaviors().iter().filter(|it| state.activation(it.id()) > 0.0) {
            let claim = format!("no goal reaches `{}`", behavior.name());
            prop_assert!(!warnings.contains(&claim));
        }
    }
}

#[test]
fn a_cycle_allocates_nothing_once_scratch_has_grown() {
    let mut rng = Rng::seed_from_u64(1);
    let spec = random::network(&mut rng, 10, 50, 40);
    let network = Network::compile(&spec, &Vocabulary::default()).unwrap();
    assert!(Naive::new(&spec, &inputs(&network)).links() > 300);
    let count = network.states().len();
    let moments: Vec<_> = (0..100)
        .map(|_| (random::truths(&mut rng, count), random::feelings(&mut rng)))
        .collect();
    let (mut state, mut scratch, mut expected) = (network.new_state(), Scratch::new(), 0);
    network.cycle(&mut state, &mut scratch, &moments[0].0, &moments[0].1);
    let counted = allocation_counter::measure(|| {
        for (truths, feelings) in &moments {
            let selected = network
                .cycle(&mut state, &mut scratch, truths, feelings)
                .selected();
            assert!(network.can_run_together(selected));
            for &id in selected {
                expected += network.expected_effects(&state, id, feelings).count();
            }
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(expected > 100);
}

fn inputs(network: &Network) -> Vec<Name> {
    network
        .states()
        .iter()
        .map(|it| it.name().clone())
        .collect()
}
