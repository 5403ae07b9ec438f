//! Saving, restoring, and states that belong elsewhere.

use std::time::Duration;

use behavior_net::affect_core::{Calm, Vocabulary};
use behavior_net::{Network, NetworkSpec, NetworkState, Record, Scratch};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use serde_json::json;

use crate::{Subject, compile, random};

const SMALL: &str = "goals.g.wants = 'x'\nbehaviors.b.effects = { state = 'x', probability = 0.5 }";

fn large() -> (NetworkSpec, Network) {
    let spec = random::network(&mut Rng::seed_from_u64(2), 19, 30, 20);
    let network = Network::compile(&spec, &Vocabulary::default()).unwrap();
    (spec, network)
}

#[test]
fn a_save_at_every_cycle_changes_nothing() {
    let (network, mut rng) = (large().1, Rng::seed_from_u64(4));
    let (mut kept, mut restored) = (network.new_state(), network.new_state());
    let (mut scratch, mut other) = (Scratch::new(), Scratch::new());
    for cycle in 0..60 {
        let truths = random::truths(&mut rng, network.states().len());
        let feelings = random::feelings(&mut rng);
        let selected = network
            .cycle(&mut kept, &mut scratch, &truths, &feelings)
            .selected();
        let again = network
            .cycle(&mut restored, &mut other, &truths, &feelings)
            .selected();
        assert_eq!(selected, again);
        for &id in selected {
            let effect = network
                .expected_effects(&kept, id, &Calm)
                .next()
                .unwrap()
                .id;
            for state in [&mut kept, &mut restored] {
                network.learn_delay(state, effect, Duration::from_millis(100 * cycle));
            }
        }
        restored = postcard::from_bytes(&postcard::to_stdvec(&restored).unwrap()).unwrap();
        restored = serde_json::from_str(&serde_json::to_string(&restored).unwrap()).unwrap();
        assert_eq!(kept, restored);
    }
}

#[test]
fn a_spec_survives_being_written_out() {
    let spec = large().0;
    assert_eq!(
        spec,
        toml::from_str(&toml::to_string(&spec).unwrap()).unwrap()
    );
    assert_eq!(
        spec,
        serde_json::from_str(&serde_json::to_string(&spec).unwrap()).unwrap()
    );
}

#[test]
fn tuning_keeps_a_state_and_other_edits_restart_it() {
    let state = compile(SMALL).new_state();
    assert!(
        compile(&format!(
            "params.theta = 2\n{}",
            SMALL.replace("0.5", "0.9")
        ))
        .fits(&state)
    );
    assert!(!compile(&SMALL.replace(".b.", ".c.")).fits(&state));
    assert!(!compile(&SMALL.replace("state = 'x'", "state = '!x'")).fits(&state));
    assert!(!compile(&format!("{SMALL}\nbehaviors.b.action = 'run'")).fits(&state));
    assert!(!compile(SMALL).fits(&NetworkState::default()));
}

#[test]
fn another_networks_state_ids_and_scratch_do_no_harm() {
    let (large, small) = (large().1, compile(SMALL));
    let (mut state, mut fresh, mut scratch) =
        (large.new_state(), small.new_state(), Scratch::new());
    let stranger = large.behaviors().last().unwrap().id();
    let effect = large
        .expected_effects(&state, stranger, &Calm)
        .next()
        .unwrap()
        .id;
    large.cycle(&mut state, &mut scratch, &[], &Calm);
    assert_eq!(small.expected_effects(&state, stranger, &Calm).len(), 0);
    assert_eq!(
        small
            .executability(stranger, &mut scratch, &[], &Calm)
            .get(),
        0.0
    );
    small.learn_delay(&mut state, effect, Duration::ZERO);
    let mut record = Record::new();
    let decision = small.cycle_observed(&mut state, &mut scratch, &[], &Calm, &mut record);
    assert_eq!(decision.execution_value(stranger), 0.0);
    assert_eq!(state.activation_from(stranger, large.goals()[18].id()), 0.0);
    assert_eq!(record.explain(stranger), None);
    small.cycle(&mut fresh, &mut Scratch::new(), &[], &Calm);
    assert_eq!(state, fresh);
}

#[test]
fn a_damaged_save_is_refused_or_restarted() {
    let mut subject = Subject::new(SMALL);
    let damaged = |key: &str, value| {
        let mut saved = json!(compile(SMALL).new_state());
        saved[key] = value;
        serde_json::from_value::<NetworkState>(saved)
    };
    let samples = |effect, variance| json!([{ "effect": effect, "count": 2, "mean": 1, "variance": variance }]);
    for (key, value) in [
        ("format", json!(3)),
        ("goals", json!(60_000)),
        ("shares", json!([])),
        ("shares", json!([1.5])),
        ("totals", json!([1e30])),
        ("thresholds", json!([-1])),
        ("learned", samples(0, -1)),
    ] {
        assert!(damaged(key, value).is_err(), "{key}");
    }
    for (key, value) in [("thresholds", json!([])), ("learned", samples(1, 1))] {
        subject.state = damaged(key, value).unwrap();
        assert!(!subject.network.fits(&subject.state));
        assert_eq!(subject.decide(10).0, "b");
    }
}
