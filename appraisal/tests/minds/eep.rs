//! Peña's tables and worked examples, and the rules that fill their gaps.

use appraisal::affect_core::{
    ActorId, AreaId, Emotion, Intensity, Place, Tag, Valence, Vocabulary,
};
use appraisal::{Actor, Cause, Profile, Subject, Whom};

use crate::{
    Someone, assert_felt, assert_near, at, befalls, deed, event, foe, friend, me, stranger,
};

const VALUES: &str = r#"
consequences = { gain = 0.5, loss = -0.5, scratch = -0.1, ruin = -1 }
actions = { help = 0.5, cheat = -0.4, attack = 0.3, betray = -1 }
objects = { kitten = 0.7, rat = -0.2 }
relations = { friend = 0.8, foe = -0.25, "@orcs" = -0.9, "@guild" = 0.3 }
"#;

fn standard() -> Someone {
    Someone::new(VALUES)
}

fn thesis() -> Someone {
    Someone::new(&format!("preset = 'thesis'\n{VALUES}"))
}

#[test]
fn the_orcs_worked_example_comes_out() {
    let mut orc = Someone::new(
        "preset = 'thesis'\nactions.attack = 0.5\nconsequences = { one = 0.5, two = 0.5 }",
    );
    let blow = deed(&me(), "attack")
        .with_consequence("one", Subject::Source)
        .with_consequence("two", Subject::Source);
    let felt = orc.appraise(&blow, 0.0);
    let (joy, gratification) = ((Emotion::JOY, 0.5), (Emotion::GRATIFICATION, 0.470 * 0.370));
    assert_felt(
        &felt,
        &[
            (Emotion::PRIDE, 0.5),
            joy,
            gratification,
            joy,
            gratification,
        ],
    );
    assert_near([felt[2].value, felt[2].weight, 0.0], [0.470, 0.370, 0.0]);
    assert_near(orc.pad(0.0), [0.584, 0.442, 0.352]);
}

#[test]
fn the_archers_pity_for_a_fallen_friend_is_the_printed_vector() {
    let mut archer =
        Someone::new("preset = 'thesis'\nconsequences.be_killed = -0.9\nrelations.friend = 0.8");
    assert_felt(
        &archer.appraise(&befalls(event(), &friend(), "be_killed"), 0.0),
        &[(Emotion::PITY, 0.72)],
    );
    assert_near(archer.pad(0.0), [-0.288, -0.144, -0.36]);
}

#[test]
fn table_4_6_judges_oneself_and_friends_alone() {
    let judged = |source: Actor, action| thesis().appraise(&deed(&source, action), 0.0);
    assert_felt(&judged(me(), "help"), &[(Emotion::PRIDE, 0.5)]);
    assert_felt(&judged(me(), "cheat"), &[(Emotion::SHAME, 0.4)]);
    assert_felt(&judged(friend(), "help"), &[(Emotion::ADMIRATION, 0.4)]);
    assert_felt(&judged(friend(), "cheat"), &[(Emotion::REPROACH, 0.32)]);
    assert_felt(&judged(foe(), "cheat"), &[]);
    assert_felt(
        &thesis().appraise(&befalls(deed(&foe(), "cheat"), &me(), "loss"), 0.0),
        &[(Emotion::DISTRESS, 0.5)],
    );
}

#[test]
fn tables_4_7_and_4_9_weigh_outcomes_and_objects() {
    let cases = [
        (me(), (Emotion::JOY, Emotion::DISTRESS), 0.5),
        (friend(), (Emotion::HAPPY_FOR, Emotion::PITY), 0.4),
        (foe(), (Emotion::RESENTMENT, Emotion::GLOATING), 0.125),
    ];
    for (subject, (good, bad), intensity) in cases {
        assert_felt(
            &thesis().appraise(&befalls(event(), &subject, "gain"), 0.0),
            &[(good, intensity)],
        );
        assert_felt(
            &thesis().appraise(&befalls(event(), &subject, "loss"), 0.0),
            &[(bad, intensity)],
        );
    }
    let pets = event().with_object("kitten").with_object("rat");
    assert_felt(
        &thesis().appraise(&pets, 0.0),
        &[(Emotion::LOVE, 0.7), (Emotion::HATE, 0.2)],
    );
}

#[test]
fn table_4_8_pairs_only_parts_of_one_sign_that_befall_oneself() {
    let compound = |source: Actor, action, target: Actor, consequence| {
        let felt = thesis().appraise(&befalls(deed(&source, action), &target, consequence), 0.0);
        felt.iter()
            .find(|each| matches!(each.cause, Cause::Compound(_)))
            .map(|each| each.emotion)
    };
    assert_eq!(
        compound(me(), "help", me(), "gain"),
        Some(Emotion::GRATIFICATION)
    );
    assert_eq!(
        compound(me(), "cheat", me(), "loss"),
        Some(Emotion::REMORSE)
    );
    assert_eq!(
        compound(friend(), "help", me(), "gain"),
        Some(Emotion::GRATITUDE)
    );
    assert_eq!(
        compound(friend(), "cheat", me(), "loss"),
        Some(Emotion::ANGER)
    );
    assert_eq!(compound(me(), "cheat", me(), "gain"), None);
    assert_eq!(compound(me(), "help", friend(), "gain"), None);
}

#[test]
fn full_remorse_is_capped_and_still_lowers_dominance() {
    let mut traitor = thesis();
    let felt = traitor.appraise(&befalls(deed(&me(), "betray"), &me(), "ruin"), 0.0);
    assert_felt(
        &felt,
        &[
            (Emotion::SHAME, 1.0),
            (Emotion::DISTRESS, 1.0),
            (Emotion::REMORSE, 1.0),
        ],
    );
    assert!(traitor.pad(0.0)[2] < -0.8);
}

#[test]
fn whoever_harms_one_is_reproached_even_for_an_approved_deed() {
    let reproach = |source: Actor, action, consequence| {
        let felt = standard().appraise(&befalls(deed(&source, action), &me(), consequence), 0.0);
        assert_eq!(
            felt.iter().map(|each| each.emotion).collect::<Vec<_>>(),
            [Emotion::REPROACH, Emotion::DISTRESS, Emotion::ANGER]
        );
        (felt[0].intensity.get(), felt[0].cause)
    };
    assert_eq!(
        reproach(foe(), "attack", "loss"),
        (0.25, Cause::Harm(Tag::new("loss")))
    );
    assert_eq!(
        reproach(friend(), "attack", "loss"),
        (0.4, Cause::Harm(Tag::new("loss")))
    );
    assert_eq!(
        reproach(stranger(), "cheat", "scratch"),
        (0.2, Cause::Action(Tag::new("cheat")))
    );
}

#[test]
fn foes_and_strangers_are_judged_only_for_blameworthy_deeds() {
    let orc = stranger().in_group("orcs");
    assert_felt(
        &standard().appraise(&deed(&orc, "cheat"), 0.0),
        &[(Emotion::REPROACH, 0.36)],
    );
    assert_felt(
        &standard().appraise(&deed(&stranger(), "cheat"), 0.0),
        &[(Emotion::REPROACH, 0.2)],
    );
    assert_felt(&standard().appraise(&deed(&orc, "help"), 0.0), &[]);
}

#[test]
fn the_unrated_the_unknown_and_strangers_raise_nothing_of_their_own() {
    let shrug = befalls(deed(&friend(), "whistle"), &me(), "breeze").with_object("pebble");
    assert_felt(&standard().appraise(&shrug, 0.0), &[]);
    assert_felt(
        &standard().appraise(&befalls(event(), &stranger(), "ruin"), 0.0),
        &[],
    );
    let from_nowhere = befalls(event().with_action("cheat"), &me(), "loss");
    assert_felt(
        &standard().appraise(&from_nowhere, 0.0),
        &[(Emotion::DISTRESS, 0.5)],
    );
}

#[test]
fn an_individual_overrides_the_mean_of_their_groups() {
    let Someone { profile, mut mind } = standard();
    let smith = Actor::new(ActorId(9))
        .in_group("orcs")
        .in_group("guild")
        .in_group("unrated");
    assert!((profile.relation(&mind, &smith, at(0.0)).get() + 0.3).abs() < 1e-6);
    mind.set_relation(Whom::Group(Tag::new("orcs")), Valence::clamped(0.3));
    assert_eq!(profile.relation(&mind, &smith, at(0.0)).get(), 0.3);
    let smith = smith.named("friend");
    assert_eq!(profile.relation(&mind, &smith, at(0.0)).get(), 0.8);
    mind.set_relation(smith.id(), Valence::clamped(-1.0));
    assert_eq!(profile.relation(&mind, &smith, at(0.0)).get(), -1.0);
    mind.forget_actor(smith.id());
    assert_eq!(profile.relation(&mind, &smith, at(0.0)).get(), 0.8);
}

#[test]
fn strength_and_distance_scale_every_intensity() {
    let here = |x| Place::new(AreaId(0), x, 0.0).unwrap();
    let blow = befalls(deed(&foe(), "cheat"), &me(), "loss")
        .with_object("rat")
        .with_place(here(10.0));
    let quartered: Vec<_> = standard()
        .appraise(&blow, 0.0)
        .iter()
        .map(|each| (each.emotion, each.intensity.get() / 4.0))
        .collect();
    let mut distant = Someone::new(&format!("{VALUES}appraisal.half_distance = 10"));
    distant
        .profile
        .move_to(&mut distant.mind, here(0.0), at(0.0), &mut ());
    assert_felt(
        &distant.appraise(&blow.with_strength(Intensity::clamped(0.5)), 0.0),
        &quartered,
    );
}

#[test]
fn the_thesis_preset_decays_only_when_given_a_half_life() {
    for (settings, decays) in [("", false), ("mood.half_life = 60", true)] {
        let mut someone = Someone::new(&format!("preset = 'thesis'\n{VALUES}{settings}"));
        someone.appraise(&befalls(event(), &me(), "loss"), 0.0);
        assert_eq!(someone.pad(0.0) != someone.pad(60.0), decays);
    }
}

#[test]
fn bad_ratings_are_each_reported_once() {
    let spec = toml::from_str("actions = { Hit = 1, hit = 2 }\nrelations = { '@a' = 3, b = nan }\npersonality.openness = 2").unwrap();
    let problems = Profile::compile(&spec, &Vocabulary::default()).unwrap_err();
    let paths: Vec<_> = problems
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    assert_eq!(
        paths,
        [
            "actions.hit",
            "relations.@a",
            "relations.b",
            "personality.openness"
        ]
    );
}

#[test]
fn a_steady_appraisal_allocates_nothing() {
    let Someone { profile, mut mind } = standard();
    let mut blows = |range: std::ops::Range<u32>| {
        for tick in range {
            let blow = befalls(deed(&foe(), "cheat"), &me(), "loss").with_object("rat");
            profile.appraise(&mut mind, &blow, at(f64::from(tick)), &mut ());
        }
    };
    blows(0..100);
    assert_eq!(
        allocation_counter::measure(|| blows(100..1000)).count_total,
        0
    );
}

#[test]
fn a_plain_transcription_of_the_thesis_agrees_over_a_long_fight() {
    use rand::{RngExt, SeedableRng};

    use crate::naive::{Naive, PROFILE, actor, happening};
    let spec = toml::from_str(PROFILE).unwrap();
    let (profile, naive) = (
        Profile::compile(&spec, &Vocabulary::default()).unwrap(),
        Naive::new(&spec),
    );
    let (mut mind, mut mood) = (profile.new_state(actor(0)), naive.rest);
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut tags = std::collections::BTreeSet::new();
    for turn in 0..5000 {
        let (plain, event) = happening(&spec, turn, |count| {
            rng.random_range(0..count as u32) as usize
        });
        let now = at(turn as f64 * 2.0);
        profile.appraise(&mut mind, &event, now, &mut ());
        let (tag, felt) = (
            naive.appraise(&mut mood, &plain, 2.0),
            profile.read(&mind, now),
        );
        assert_near(felt.pad().into(), mood);
        assert_eq!(felt.mood().name(), tag);
        tags.insert(tag);
    }
    assert_eq!(tags.len(), 3);
}
