//! What holds for any personality within ±0.7, whatever happens to it.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{Person, personality};

const PLEASANT: &[&str] = &[
    "stranger help me be_helped",
    "friend give me get_gift",
    "foe praise me be_praised",
    "- - me succeed",
    "- - me be_amused",
    "- - friend succeed",
    "me help friend be_helped",
    "- - foe fail",
    "stranger rescue friend be_rescued",
];
const UNPLEASANT: &[&str] = &[
    "stranger attack me be_hurt",
    "foe insult me be_insulted",
    "- steal me be_robbed",
    "stranger betray me be_betrayed",
    "- - me fail",
    "- - friend be_hurt",
    "- - friend be_killed",
    "- - foe succeed",
    "me betray friend be_betrayed",
    "foe threaten me ?be_killed",
];

fn anyone() -> impl Strategy<Value = [f32; 5]> {
    prop::array::uniform5(prop_oneof![Just(-0.7), Just(0.7), -0.7_f32..=0.7])
}

/// Events, each with the seconds that follow it.
fn run_of(events: &'static [&'static str]) -> impl Strategy<Value = Vec<(&'static str, u64)>> {
    prop::collection::vec((select(events), prop_oneof![0..10_u64, 0..600_u64]), 1..30)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn at_rest_it_is_calm(traits in anyone()) {
        let mut person = Person::with(personality(traits));
        prop_assert_eq!(person.mood(), "calm");
        prop_assert_eq!(person.waits(1000).mood(), "calm");
    }

    #[test]
    fn pleasant_events_alone_leave_it_calm_or_happy(traits in anyone(), events in run_of(PLEASANT)) {
        let mut person = Person::with(personality(traits));
        for (event, pause) in events {
            prop_assert!(["calm", "happy"].contains(&person.meets(event).mood()));
            prop_assert!(["calm", "happy"].contains(&person.waits(pause).mood()));
        }
    }

    #[test]
    fn unpleasant_events_never_make_it_happy_and_in_time_it_is_calm_again(traits in anyone(), events in run_of(UNPLEASANT)) {
        let mut person = Person::with(personality(traits));
        for (event, pause) in events {
            prop_assert_ne!(person.meets(event).mood(), "happy");
            prop_assert_ne!(person.waits(pause).mood(), "happy");
        }
        prop_assert_eq!(person.waits(12 * 3600).mood(), "calm");
    }

    #[test]
    fn a_run_of_either_moves_it(traits in anyone(), good in select(PLEASANT), bad in select(UNPLEASANT)) {
        let person = Person::with(personality(traits));
        prop_assert_eq!(person.clone().meets_often(good, 6).mood().to_owned(), "happy");
        prop_assert!(["sad", "angry", "afraid"].contains(&person.clone().meets_often(bad, 6).mood()));
    }

    #[test]
    fn a_friends_death_saddens_it_and_deadly_threats_frighten_it(traits in anyone(), threats in 2..30_usize) {
        let person = Person::with(personality(traits));
        for death in ["- - friend die", "- - friend be_killed", "foe attack friend be_killed"] {
            prop_assert_eq!(person.clone().meets(death).mood().to_owned(), "sad", "{}", death);
        }
        for threat in ["foe threaten me ?be_killed", "foe threaten me be_threatened ?be_killed", "- - me ?be_killed"] {
            prop_assert_eq!(person.clone().meets_often(threat, threats).mood().to_owned(), "afraid", "{}", threat);
        }
    }

    #[test]
    fn grief_outlasts_a_fright_and_a_fright_a_joke(traits in anyone()) {
        let person = Person::with(personality(traits));
        let lasts = |event| person.clone().meets(event).seconds_to_calm();
        let [grief, fright, joke] = ["- - friend die", "foe threaten me ?be_killed", "friend - me be_amused"].map(lasts);
        prop_assert!(grief > 10 * fright && fright > 2 * joke, "{grief}, {fright}, {joke}");
    }
}
