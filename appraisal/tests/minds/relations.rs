//! Grudges, forgiveness and habituation.

use appraisal::affect_core::{ActorId, Emotion};
use appraisal::{Actor, Subject};

use crate::{Someone, assert_felt, at, befalls, deed, event, friend, me, stranger};

const VALUES: &str = "consequences = { be_hit = -0.5, be_praised = 0.5, die = -1 }\nrelations = { friend = 0.8, cousin = 0.2 }\n";

fn strongest(someone: &mut Someone, doer: &Actor, consequence: &str, seconds: f64) -> f32 {
    let felt = someone.appraise(&befalls(deed(doer, "act"), &me(), consequence), seconds);
    felt.iter()
        .find(|felt| [Emotion::JOY, Emotion::DISTRESS].contains(&felt.emotion))
        .unwrap()
        .intensity
        .get()
}

#[test]
fn the_same_harm_twice_still_hurts_and_liking_for_its_author_falls() {
    let mut someone = Someone::new(VALUES);
    assert_eq!(strongest(&mut someone, &friend(), "be_hit", 0.0), 0.5);
    assert!((someone.relation(&friend(), 0.0) - 0.7).abs() < 1e-6);
    assert!(strongest(&mut someone, &friend(), "be_hit", 1.0) > 0.45);
    assert!(someone.relation(&friend(), 1.0) < 0.61);
}

#[test]
fn a_grudge_halves_with_forgiveness_and_goodwill_lasts() {
    let mut someone = Someone::new(&format!(
        "{VALUES}bonding = {{ rate = 1, forgiveness = 100 }}"
    ));
    let admirer = Actor::new(ActorId(9));
    strongest(&mut someone, &stranger(), "be_hit", 0.0);
    strongest(&mut someone, &admirer, "be_praised", 0.0);
    assert_eq!(
        [0.0, 100.0]
            .map(|seconds| [&stranger(), &admirer].map(|who| someone.relation(who, seconds))),
        [[-0.5, 0.5], [-0.25, 0.5]]
    );
    assert_eq!(
        someone
            .profile
            .acquaintances(&someone.mind, at(0.0))
            .map(|(id, _)| id)
            .collect::<Vec<_>>(),
        [stranger().id(), admirer.id()]
    );
}

#[test]
fn harm_to_a_friend_is_held_against_its_doer_but_a_friends_own_bad_luck_is_not() {
    let mut someone = Someone::new(VALUES);
    someone.appraise(
        &befalls(deed(&stranger(), "attack"), &friend(), "be_hit"),
        0.0,
    );
    someone.appraise(
        &deed(&friend(), "trip").with_consequence("be_hit", Subject::Source),
        0.0,
    );
    assert!(someone.relation(&stranger(), 0.0) < 0.0);
    assert_eq!(someone.relation(&friend(), 0.0), 0.8);
}

#[test]
fn flattery_wears_off_from_one_mouth_or_a_hundred_and_freshness_returns() {
    for mouths in [1, 100] {
        let mut someone = Someone::new(VALUES);
        let joys: Vec<f32> = (0..100)
            .map(|time| {
                strongest(
                    &mut someone,
                    &Actor::new(ActorId(10 + time % mouths)),
                    "be_praised",
                    time as f64,
                )
            })
            .collect();
        assert!(
            joys.is_sorted_by(|earlier, later| earlier > later) && joys[99] < 0.03,
            "{joys:?}"
        );
        assert!((joys[1] - 0.5 / 1.2).abs() < 1e-3);
        assert!(someone.profile.memories(&someone.mind, at(100.0)).count() <= 32);
        assert!(strongest(&mut someone, &stranger(), "be_praised", 86_400.0) > 0.499);
    }
}

#[test]
fn grief_follows_the_bond() {
    let grief = |dead: Actor| Someone::new(VALUES).appraise(&befalls(event(), &dead, "die"), 0.0);
    assert_felt(&grief(friend()), &[(Emotion::PITY, 0.8)]);
    assert_felt(&grief(stranger().named("cousin")), &[(Emotion::PITY, 0.2)]);
    assert_felt(&grief(stranger()), &[]);
}

#[test]
fn the_thesis_preset_neither_tires_nor_bears_grudges() {
    let mut someone = Someone::new(&format!("preset = 'thesis'\n{VALUES}"));
    assert_eq!(
        [0.0, 1.0].map(|seconds| strongest(&mut someone, &friend(), "be_hit", seconds)),
        [0.5, 0.5]
    );
    assert_eq!(someone.relation(&friend(), 1.0), 0.8);
}

#[test]
fn a_deep_grudge_outlasts_a_crowd_of_passers_by() {
    let mut someone = Someone::new(VALUES);
    strongest(&mut someone, &stranger(), "die", 0.0);
    for id in 100..1100 {
        strongest(&mut someone, &Actor::new(ActorId(id)), "be_praised", 1.0);
    }
    assert!(someone.relation(&stranger(), 1.0) < -0.19);
    assert_eq!(
        someone
            .profile
            .acquaintances(&someone.mind, at(1.0))
            .count(),
        32
    );
}

#[test]
fn a_relationship_is_read_back_as_written_and_ones_own_is_whole() {
    let Someone { profile, mind } =
        Someone::new("relations.friend = { liking = 0.8, disliking = 0.3, unit = 0.5 }");
    let read = |who: Actor| {
        let found = profile.relationship(&mind, &who, at(0.0));
        [found.liking, found.disliking, found.unit].map(|part| part.get())
    };
    assert_eq!(
        [friend(), stranger(), me()].map(read),
        [[0.8, 0.3, 0.5], [0.0; 3], [1.0, 0.0, 1.0]]
    );
}
