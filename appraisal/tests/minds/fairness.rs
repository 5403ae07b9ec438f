//! That feelings stay in proportion to what happened, and that an edited profile applies to a living mind.

use appraisal::affect_core::{ActorId, AreaId, Emotion, Intensity, Place, Valence};
use appraisal::{Actor, Event, Query};
use proptest::prelude::*;

use crate::{Someone, assert_felt, at, befalls, deed, event, me, stranger};

fn blow(strength: f32) -> Event {
    befalls(event(), &me(), "be_hit").with_strength(Intensity::clamped(strength))
}

fn pleasure_after(strengths: &[f32]) -> f32 {
    let mut victim = Someone::new("consequences.be_hit = -0.9");
    for &strength in strengths {
        victim.appraise(&blow(strength), 1.0);
    }
    victim.pad(1.0)[0]
}

#[test]
fn scratches_habituate_by_their_strength() {
    let mut victim = Someone::new("consequences.be_hit = -0.9");
    for _ in 0..20 {
        victim.appraise(&blow(0.01), 0.0);
    }
    assert_felt(
        &victim.appraise(&blow(1.0), 0.0),
        &[(Emotion::DISTRESS, 0.9 / (1.0 + 0.05 * 0.2))],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn more_harm_never_leaves_one_better_off(blows in prop::collection::vec(0.0..=1.0_f32, 1..12), extra in 0.01..=1.0_f32, place in any::<prop::sample::Index>()) {
        let mut more = blows.clone();
        more.insert(place.index(blows.len() + 1), extra);
        prop_assert!(pleasure_after(&more) <= pleasure_after(&blows));
    }
}

#[test]
fn a_grudge_too_faint_to_notice_makes_no_foe_but_a_faint_written_dislike_does() {
    let mut victim = Someone::new("consequences.be_hit = -0.9\nrelations.rival = -0.01");
    victim.appraise(&befalls(deed(&stranger(), "shove"), &me(), "be_hit"), 0.0);
    let standing = |other: &Actor, hours: f64| {
        victim
            .profile
            .standing(&victim.mind, other, at(hours * 3600.0))
    };
    assert!(standing(&stranger(), 1.0) < Valence::ZERO);
    assert!(
        standing(&stranger(), 3.0) == Valence::ZERO
            && victim.relation(&stranger(), 3.0 * 3600.0) < 0.0
    );
    assert!(standing(&Actor::new(ActorId(9)).named("rival"), 3.0) < Valence::ZERO);
}

#[test]
fn a_rule_on_the_doer_fires_once_when_the_doer_is_learned() {
    let mut victim = Someone::new(
        "consequences.be_robbed = -0.9\nrules.him_again = { source = 'magpie', feel.hate = 0.7 }",
    );
    let (theft, magpie) = (
        befalls(event().with_action("steal"), &me(), "be_robbed"),
        Actor::new(ActorId(9)).named("magpie"),
    );
    let hates = |felt: &[appraisal::Appraised]| {
        felt.iter()
            .filter(|felt| felt.emotion == Emotion::HATE)
            .count()
    };
    assert_eq!(hates(&victim.appraise(&theft, 0.0)), 0);
    let mut felt = Vec::new();
    for second in [5.0, 6.0] {
        victim
            .profile
            .blame(&mut victim.mind, theft.id(), &magpie, at(second), &mut felt);
    }
    assert_eq!(hates(&felt), 1);
}

#[test]
fn another_area_is_far_away_if_distance_counts() {
    let felt = |profile: &str| {
        let mut onlooker = Someone::new(&format!("consequences.be_hit = -0.9\n{profile}"));
        onlooker.profile.move_to(
            &mut onlooker.mind,
            Place::new(AreaId(0), 0.0, 0.0).unwrap(),
            at(0.0),
            &mut (),
        );
        onlooker
            .appraise(
                &blow(1.0).with_place(Place::new(AreaId(1), 0.0, 0.0).unwrap()),
                0.0,
            )
            .len()
    };
    assert_eq!([felt(""), felt("appraisal.half_distance = 5")], [1, 0]);
}

#[test]
fn a_smaller_memory_and_a_new_backstory_apply_to_a_living_mind() {
    let mut old = Someone::new("consequences.be_hit = -0.9");
    for number in 1..=8 {
        let attacker = Actor::new(ActorId(number));
        old.appraise(
            &blow(number as f32 / 8.0)
                .with_source(&attacker)
                .with_action("attack"),
            0.0,
        );
    }
    let edited = Someone::new(
        "memory.capacity = 2\nbonding.capacity = 3\nbackstory.flood = { consequences = ['drown'] }",
    )
    .profile;
    let lost = edited.adapt(&mut old.mind, &[]);
    assert_eq!((lost.memories, lost.relations), (7, 5));
    let remembers = |query: Query| edited.recall(&old.mind, &query, at(1.0)).is_some();
    assert!(
        remembers(Query::default().of_kind("drown"))
            && remembers(Query::default().about(ActorId(8)))
            && !remembers(Query::default().about(ActorId(7)))
    );
    let backstory = Vec::from_iter(edited.backstory().cloned());
    assert_eq!(
        edited.adapt(&mut old.mind, &backstory),
        appraisal::Adapted::default()
    );
}
