//! Concern trees, and each of OCC's 22 emotions.

use appraisal::affect_core::{Emotion, Intensity, Tag, Vocabulary};
use appraisal::{Actor, Cause, Event, Profile, Prospect, Subject};

use crate::{Someone, assert_felt, at, befalls, deed, event, foe, friend, me, stranger};

const SMUGGLER: &str = r#"
goals.prosper = { weight = 0.5, succeeds = "profit", fails = "loss" }
standards.loyalty = { weight = 0.4, succeeds = "help", fails = "betray" }
preferences.comfort = { weight = 0.3, succeeds = "wine", fails = "rats" }
relations = { friend = 0.8, foe = -0.6 }
"#;

fn prospect(consequence: &str, likelihood: f32) -> Event {
    event().with_target(&me()).with_prospect(Prospect::new(
        consequence,
        Subject::Target,
        Intensity::clamped(likelihood),
    ))
}

#[test]
fn each_of_the_22_emotions_comes_from_its_situation_and_not_from_the_opposite_one() {
    let outcome = |subject: Actor, consequence| vec![befalls(event(), &subject, consequence)];
    let act = |doer: Actor, action| vec![deed(&doer, action)];
    let both =
        |doer: Actor, action, consequence| vec![befalls(deed(&doer, action), &me(), consequence)];
    let confirmed = |consequence| {
        vec![
            prospect(consequence, 0.5),
            befalls(event(), &me(), consequence),
        ]
    };
    let refuted = |consequence| vec![prospect(consequence, 0.5), prospect(consequence, 0.0)];
    let object = |tag| vec![event().with_object(tag)];
    let pairs = [
        [
            (Emotion::JOY, 0.5, outcome(me(), "profit")),
            (Emotion::DISTRESS, 0.5, outcome(me(), "loss")),
        ],
        [
            (Emotion::HAPPY_FOR, 0.4, outcome(friend(), "profit")),
            (Emotion::RESENTMENT, 0.3, outcome(foe(), "profit")),
        ],
        [
            (Emotion::PITY, 0.4, outcome(friend(), "loss")),
            (Emotion::GLOATING, 0.3, outcome(foe(), "loss")),
        ],
        [
            (Emotion::HOPE, 0.25, vec![prospect("profit", 0.5)]),
            (Emotion::FEAR, 0.25, vec![prospect("loss", 0.5)]),
        ],
        [
            (Emotion::SATISFACTION, 0.5, confirmed("profit")),
            (Emotion::DISAPPOINTMENT, 0.25, refuted("profit")),
        ],
        [
            (Emotion::FEARS_CONFIRMED, 0.5, confirmed("loss")),
            (Emotion::RELIEF, 0.25, refuted("loss")),
        ],
        [
            (Emotion::PRIDE, 0.4, act(me(), "help")),
            (Emotion::SHAME, 0.4, act(me(), "betray")),
        ],
        [
            (Emotion::ADMIRATION, 0.4, act(stranger(), "help")),
            (Emotion::REPROACH, 0.4, act(stranger(), "betray")),
        ],
        [
            (Emotion::GRATIFICATION, 0.5, both(me(), "help", "profit")),
            (Emotion::REMORSE, 0.5, both(me(), "betray", "loss")),
        ],
        [
            (Emotion::GRATITUDE, 0.5, both(stranger(), "help", "profit")),
            (Emotion::ANGER, 0.5, both(stranger(), "betray", "loss")),
        ],
        [
            (Emotion::LIKING, 0.3, object("wine")),
            (Emotion::DISLIKING, 0.3, object("rats")),
        ],
    ];
    let mut seen = std::collections::BTreeSet::new();
    for [one, other] in &pairs {
        for ((emotion, intensity, situation), (opposite, ..)) in [(one, other), (other, one)] {
            let mut smuggler = Someone::new(SMUGGLER);
            let felt = situation
                .iter()
                .map(|event| smuggler.appraise(event, 0.0))
                .last()
                .unwrap();
            assert_felt(&felt[felt.len() - 1..], &[(*emotion, *intensity)]);
            assert!(
                felt.len() == 1 || matches!(felt[2].cause, Cause::Concerns(_)),
                "{felt:?}"
            );
            assert!(
                smuggler.level(*emotion, 1.0) > 0.0 && smuggler.level(*opposite, 1.0) == 0.0,
                "{emotion:?}"
            );
            seen.insert(*emotion);
        }
    }
    assert_eq!(seen.len(), 22);
}

#[test]
fn a_leafs_weight_is_summed_over_its_appearances_as_in_silvermans_example() {
    let mut smuggler = Someone::new(
        "[standards]
         keep_promises = { weight = 0.2, parts = { attempt_the_run = { weight = 0.7, succeeds = 'be_caught' }, pay_debts = 0.3 } }
         defy_the_duke = { weight = 0.2, parts.attempt_the_run = 1 }
         act_competently = { weight = 0.2, fails = 'be_caught' }",
    );
    let felt = smuggler.appraise(
        &befalls(event().with_source(&me()), &me(), "be_caught"),
        0.0,
    );
    assert_felt(&felt, &[(Emotion::PRIDE, 0.34), (Emotion::SHAME, 0.2)]);
    assert_eq!(felt[0].cause, Cause::Standard(Tag::new("attempt the run")));
}

#[test]
fn a_compound_needs_both_parts_and_within_a_fifth_of_each_other() {
    let anger = |standard: f32, goal: f32| {
        let mut someone = Someone::new(&format!(
            "goals.g = {{ weight = {goal}, fails = 'loss' }}\nstandards.s = {{ weight = {standard}, fails = 'betray' }}"
        ));
        someone.appraise(&befalls(deed(&stranger(), "betray"), &me(), "loss"), 0.0);
        someone.level(Emotion::ANGER, 1.0)
    };
    assert_eq!(
        [
            anger(0.3, 0.5),
            anger(0.25, 0.5),
            anger(0.0, 0.1),
            anger(0.1, 0.0)
        ],
        [0.5, 0.0, 0.0, 0.0]
    );
}

#[test]
fn each_relationship_parameter_has_its_effect() {
    let towards = |parameters: &str, event: Event| {
        Someone::new(&SMUGGLER.replace("friend = 0.8", &format!("friend = {{ {parameters} }}")))
            .appraise(&event, 0.0)
    };
    assert_felt(
        &towards(
            "liking = 0.8, disliking = 0.4",
            befalls(event(), &friend(), "loss"),
        ),
        &[(Emotion::PITY, 0.4), (Emotion::GLOATING, 0.2)],
    );
    assert_felt(
        &towards("unit = 0.5", deed(&friend(), "betray")),
        &[(Emotion::SHAME, 0.2), (Emotion::REPROACH, 0.3)],
    );
    assert_felt(
        &towards("agent = 0", deed(&me(), "betray").with_target(&friend())),
        &[],
    );
    let sight = |tag| event().with_source(&friend().named(tag)).with_object(tag);
    let of_wine_and_rats = |parameters: &str| {
        let mut smuggler = Someone::new(&SMUGGLER.replace(
            "friend = 0.8",
            &format!("wine = {{ {parameters} }}, rats = {{ {parameters} }}"),
        ));
        [
            smuggler.appraise(&sight("wine"), 0.0),
            smuggler.appraise(&event().with_object("rats"), 0.0),
        ]
        .concat()
    };
    assert_felt(
        &of_wine_and_rats("familiarity = 1"),
        &[(Emotion::LIKING, 0.45), (Emotion::DISLIKING, 0.15)],
    );
    assert_felt(&of_wine_and_rats("object = 0"), &[]);
}

#[test]
fn anothers_luck_is_judged_by_the_model_of_their_goals() {
    let mut smuggler = Someone::new(&format!(
        "{SMUGGLER}models.'@monks'.goals.poverty = {{ succeeds = 'loss' }}"
    ));
    assert_felt(
        &smuggler.appraise(&befalls(event(), &friend().in_group("monks"), "loss"), 0.0),
        &[(Emotion::HAPPY_FOR, 0.8)],
    );
}

#[test]
fn a_replenishment_goal_regains_its_weight_and_an_interest_is_no_part_of_plans() {
    let mut eater = Someone::new(
        "habituation.pleasant = 0\ngoals = { eat = { weight = 0.4, every = 100 }, sunshine = { weight = 0.6, kind = 'interest' } }",
    );
    for (seconds, joy) in [(0.0, 0.4), (25.0, 0.1), (500.0, 0.4)] {
        assert_eq!(
            eater
                .profile
                .goal_weight(&eater.mind, Tag::new("eat"), at(seconds))
                .unwrap()
                .get(),
            joy
        );
        assert_felt(
            &eater.appraise(&befalls(event(), &me(), "eat"), seconds),
            &[(Emotion::JOY, joy)],
        );
    }
    let (sunshine, mut imagined, before) = (
        befalls(event(), &me(), "sunshine"),
        Vec::new(),
        eater.mind.clone(),
    );
    eater.profile.imagine(
        &eater.mind,
        &sunshine.clone().with_consequence("eat", Subject::Target),
        at(1000.0),
        &mut imagined,
    );
    assert_felt(&imagined, &[(Emotion::JOY, 0.4)]);
    assert_eq!(eater.mind, before);
    assert_felt(&eater.appraise(&sunshine, 1000.0), &[(Emotion::JOY, 0.6)]);
}

#[test]
fn ratings_concerns_and_rules_feed_one_signal() {
    let mut someone = Someone::new(&format!(
        "{SMUGGLER}consequences.loss = -0.125\nrules.gloom = {{ consequence = 'loss', target = 'self', feel.distress = 0.25 }}"
    ));
    someone.appraise(&befalls(event(), &me(), "loss"), 0.0);
    assert_eq!(someone.level(Emotion::DISTRESS, 1.0), 0.875);
}

#[test]
fn a_rule_needs_all_its_keywords() {
    let fear = |event: Event| {
        Someone::new("rules.wolves = { source = '@wolves', action = 'howl', feel.fear = 0.8 }")
            .appraise(&event, 0.0)
    };
    let wolf = stranger().in_group("wolves");
    assert_felt(&fear(deed(&wolf, "howl")), &[(Emotion::FEAR, 0.8)]);
    assert_felt(
        &[fear(deed(&wolf, "sleep")), fear(deed(&stranger(), "howl"))].concat(),
        &[],
    );
}

#[test]
fn thresholds_and_bias_change_what_is_felt() {
    let felt = |settings: &str, consequence| {
        Someone::new(&format!("{SMUGGLER}{settings}"))
            .appraise(&befalls(event(), &me(), consequence), 0.0)
    };
    assert_felt(
        &felt(
            "appraisal = { threshold = 0.6, thresholds.joy = 0.5 }",
            "loss",
        ),
        &[],
    );
    assert_felt(
        &felt(
            "appraisal = { threshold = 0.6, thresholds.joy = 0.5 }",
            "profit",
        ),
        &[(Emotion::JOY, 0.5)],
    );
    let nervous = "personality.neuroticism = 1\nappraisal.personality_bias = 0.5";
    assert_felt(
        &[felt(nervous, "loss"), felt(nervous, "profit")].concat(),
        &[(Emotion::DISTRESS, 0.75), (Emotion::JOY, 0.5)],
    );
    // This personality rests at a pleasure of 0.59.
    let sunny = "personality.agreeableness = 1\nappraisal.mood_bias = 1";
    assert_felt(
        &[felt(sunny, "loss"), felt(sunny, "profit")].concat(),
        &[(Emotion::DISTRESS, 0.205), (Emotion::JOY, 0.795)],
    );
}

#[test]
fn faulty_concerns_are_reported_where_they_stand() {
    let spec = "goals = { a = 0.7, b = { weight = 0.7, kind = 'replenishment' } }
                standards.c = { succeeds = 'x', fails = 'X' }
                preferences.d = { parts.e = 2, fails = 'y' }
                rules.idle.action = 'z'";
    let problems =
        Profile::compile(&toml::from_str(spec).unwrap(), &Vocabulary::default()).unwrap_err();
    let paths: Vec<_> = problems
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    assert_eq!(
        paths,
        [
            "goals.b",
            "goals",
            "standards.c",
            "preferences.d",
            "preferences.d.parts.e",
            "rules.idle"
        ]
    );
}
