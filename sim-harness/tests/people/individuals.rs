//! Characters of one profile with personalities of their own.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_harness::affect_core::{Emotion, EmotionView};
use sim_harness::appraisal::Mind;

use crate::{Person, actor, load, personality};

const EVENTS: &[&str] = &[
    "stranger attack me be_hurt",
    "foe insult me be_insulted",
    "friend give me get_gift",
    "- - friend be_killed",
    "foe threaten me ?be_killed",
    "- - me succeed",
];
const PROFILES: &[&str] = &[
    "extends = 'stock:person'\nstress = {}\nmoods.wary = [[-0.5, 0.6, 0]]",
    "appraisal.personality_bias = 0.5\nconsequences = { be_hurt = -0.7, get_gift = 0.5 }\nactions.attack = -0.5",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_individual_feels_as_it_would_under_a_profile_with_its_personality(
        profile in select(PROFILES),
        traits in prop::array::uniform5(-1.0_f32..=1.0),
        events in prop::collection::vec((select(EVENTS), 0..200_u64), 0..12),
    ) {
        let mut bespoke = Person::new(&format!("{profile}\n[personality]\n{}", toml::to_string(&personality(traits)).unwrap()));
        let mut individual = Person::new(&format!("{profile}\npersonality.neuroticism = 0.4"));
        individual.profile.set_personality(&mut individual.mind, personality(traits)).unwrap();
        for (event, seconds) in events {
            individual.mind = postcard::from_bytes::<Mind>(&postcard::to_stdvec(&individual.mind).unwrap()).unwrap();
            let [a, b] = [&mut bespoke, &mut individual].map(|person| {
                person.meets(event).waits(seconds);
                let felt = person.profile.read(&person.mind, person.now);
                (felt.pad(), [Emotion::FEAR, Emotion::ANGER, Emotion::STRESS].map(|emotion| felt.level(emotion).get()), person.mood().to_owned())
            });
            prop_assert!(a.0.distance(b.0) < 1e-4 && (0..3).all(|each| (a.1[each] - b.1[each]).abs() < 1e-4), "{a:?} {b:?}");
            prop_assert_eq!(a.2, b.2);
        }
    }
}

#[test]
fn only_the_traits_with_a_range_are_drawn() {
    let profile =
        load("personality.openness = 0.3\npersonalities.neuroticism = [-0.2, 0.6]").unwrap();
    let (mut mind, mut draws) = (profile.new_state(actor("me")), 0);
    profile.draw_personality(&mut mind, || {
        draws += 1;
        0.75
    });
    let own = profile.personality(&mind);
    assert!(draws == 1 && own.openness == 0.3 && (own.neuroticism - 0.4).abs() < 1e-6);
    assert!(
        load("personalities.neurotic = [0, 1]")
            .unwrap_err()
            .contains("unknown trait `neurotic`")
    );
    assert!(
        load("personalities.openness = [0, 2]")
            .unwrap_err()
            .contains("me.toml:1")
    );
}
