//! Resting moods, tags, decay and saving.

use affect_core::{BigFive, Convention, Emotion, EmotionView, Feelings, Octant, Pad, Vocabulary};
use proptest::prelude::*;

use crate::{assert_near, at, intensity, seeded, temperament, try_temperament};

const ORC: &str = r#"
personality = { agreeableness = -0.5, conscientiousness = -0.5, extraversion = 0.1, neuroticism = 0.3, openness = -0.4 }
moods = { normal = [[0.1, 0.2, 0.3]], angry = [[-0.1, 0.6, 0.6]], afraid = [[-0.8, 0.8, -0.8]] }
mood = { convention = "thesis", sustains = { afraid = { fear = 0.6 } } }
"#;

const TWO_MOODS: &str = "moods = { up = [[0.2, 0, 0]], down = [[-0.4, 0, 0]] }";

fn pleasure(amount: f32) -> Pad {
    Pad::new(amount, 0.0, 0.0).unwrap()
}

#[test]
fn the_orc_and_the_archer_start_where_the_thesis_says() {
    let orc = temperament(ORC).resting_mood();
    assert_near(orc, [-0.217, -0.039, 0.035], 1e-5);
    assert_eq!(Octant::of(orc), Octant::Disdainful);
    let archer = BigFive {
        agreeableness: 0.5,
        conscientiousness: -0.1,
        extraversion: 0.4,
        neuroticism: -0.1,
        openness: 0.4,
    };
    assert_near(
        archer.resting_mood(Convention::Thesis).unwrap(),
        [0.360, 0.153, 0.163],
        1e-5,
    );
}

#[test]
fn the_conventions_differ_in_neuroticism_alone() {
    let nervous = BigFive {
        neuroticism: 1.0,
        ..BigFive::default()
    };
    assert_near(
        nervous.resting_mood(Convention::Mehrabian).unwrap(),
        [-0.19, 0.57, 0.0],
        0.0,
    );
    assert_near(
        nervous.resting_mood(Convention::Thesis).unwrap(),
        [0.19, 0.57, 0.0],
        0.0,
    );
    assert_near(
        nervous.resting_mood(Convention::Alma).unwrap(),
        [0.19, -0.57, 0.0],
        0.0,
    );
}

#[test]
fn an_extreme_personality_stays_inside_the_space() {
    let tyrant = temperament(
        "personality = { openness = 1, conscientiousness = 1, extraversion = 1, agreeableness = -1 }",
    );
    assert!((tyrant.resting_mood().dominance() - 0.99).abs() < 1e-6);
}

#[test]
fn table_b_1_comes_out() {
    let rows = [
        ("normal", [-0.22, -0.04, 0.04], [0.48, 0.86, 1.32]),
        ("normal", [0.56, 0.56, 0.51], [0.62, 0.67, 1.90]),
        ("angry", [0.76, 0.74, 0.67], [0.93, 0.88, 2.15]),
        ("angry", [0.85, 0.82, 0.77], [1.08, 0.99, 2.27]),
        ("angry", [0.88, 0.86, 0.80], [1.14, 1.03, 2.32]),
        ("angry", [0.90, 0.88, 0.83], [1.18, 1.06, 2.36]),
        ("angry", [0.91, 0.90, 0.86], [1.21, 1.08, 2.38]),
        ("angry", [0.92, 0.90, 0.87], [1.22, 1.10, 2.40]),
        ("angry", [0.93, 0.92, 0.89], [1.25, 1.12, 2.42]),
        ("angry", [0.93, 0.92, 0.89], [1.25, 1.12, 2.42]),
    ];
    let orc = temperament(ORC);
    for (tag, point, distances) in rows {
        let point = Pad::try_from(point).unwrap();
        assert_eq!(orc.nearest_mood(point).name(), tag);
        // The table rounds points and distances to 0.01: 0.005·√3 + 0.005.
        assert_near(
            [0, 1, 2].map(|mood| orc.moods()[mood].distance(point)),
            distances,
            0.0137,
        );
    }
}

#[test]
fn one_half_life_halves_the_distance_in_tangent_space() {
    let plain = temperament("mood.half_life = 30");
    let mut feelings = plain.new_state();
    // tan(π/4) = 1, and atan(1/2)·2/π = 0.29517.
    plain.push_mood(&mut feelings, pleasure(0.5), at(10.0));
    assert_near(
        plain.read(&feelings, at(40.0)).pad(),
        [0.29517, 0.0, 0.0],
        1e-5,
    );
}

#[test]
fn thirty_days_after_a_sad_event_the_mood_is_the_personalitys() {
    let orc = temperament(ORC);
    let mut feelings = orc.new_state();
    orc.feel(
        &mut feelings,
        [(Emotion::FEAR, intensity(1.0)); 1000],
        at(0.0),
    );
    assert_eq!(orc.read(&feelings, at(1.0)).mood().name(), "afraid");
    let later = orc.read(&feelings, at(30.0 * 86_400.0));
    assert_eq!(
        (later.pad(), later.mood().name().as_str()),
        (orc.resting_mood(), "normal")
    );
}

#[test]
fn no_margin_keeps_a_tag_once_the_mood_is_home() {
    let close = temperament("moods = { up = [[0.2, 0, 0]], down = [[-0.22, 0, 0]] }");
    let mut feelings = close.new_state();
    close.push_mood(&mut feelings, pleasure(-0.5), at(0.0));
    assert_eq!(close.read(&feelings, at(0.0)).mood().name(), "down");
    assert_eq!(close.read(&feelings, at(1e6)).mood().name(), "up");
}

#[test]
fn a_mood_hovering_at_a_border_keeps_its_tag() {
    let changes = |margin| {
        let moody = temperament(&format!(
            "{TWO_MOODS}\nmood = {{ decays = false, margin = {margin} }}"
        ));
        let mut feelings = moody.new_state();
        moody.push_mood(&mut feelings, pleasure(-0.09), at(0.0));
        let mut tags: Vec<_> = (0..20)
            .map(|tick| {
                moody.push_mood(&mut feelings, pleasure([-0.02, 0.02][tick % 2]), at(0.0));
                moody.read(&feelings, at(0.0)).mood().index()
            })
            .collect();
        tags.dedup();
        tags.len() - 1
    };
    assert_eq!((changes(0.05), changes(0.0)), (0, 19));
}

#[test]
fn a_mood_sustains_its_emotion_for_as_long_as_it_lasts() {
    let orc = temperament(ORC);
    let mut feelings = orc.new_state();
    orc.push_mood(&mut feelings, Pad::new(-0.8, 0.8, -0.8).unwrap(), at(0.0));
    assert_eq!(
        orc.read(&feelings, at(60.0)).level(Emotion::FEAR).get(),
        0.6
    );
    assert_eq!(
        orc.read(&feelings, at(6000.0)).level(Emotion::FEAR).get(),
        0.0
    );
}

#[test]
fn without_a_map_the_octants_are_the_tags() {
    let plain = temperament("");
    for emotion in [
        Emotion::ANGER,
        Emotion::FEAR,
        Emotion::RELIEF,
        Emotion::GLOATING,
    ] {
        assert_eq!(
            plain.nearest_mood(Pad::of(emotion)).name(),
            Octant::of(Pad::of(emotion)).name()
        );
    }
}

#[test]
fn a_specific_tag_falls_back_to_general_ones() {
    let guard = temperament(
        "moods = { enraged = [[0.5, 0.5, 0.5]], angry = [[0.1, 0.1, 0.1]], sleepy = [[0.1, -0.8, -0.1]] }
         mood.parents = { enraged = 'angry' }",
    );
    let lineage = |mood: usize| {
        guard.moods()[mood]
            .lineage()
            .iter()
            .map(|name| name.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lineage(0),
        [
            "enraged",
            "angry",
            "hostile",
            "unpleasant",
            "aroused",
            "dominant",
            "any"
        ]
    );
    assert_eq!(
        lineage(2),
        [
            "sleepy",
            "docile",
            "pleasant",
            "unaroused",
            "submissive",
            "any"
        ]
    );
}

#[test]
fn every_fault_of_a_spec_is_reported_with_its_path() {
    let problems = try_temperament(
        "personality.openness = nan
         moods = { a = [[2, 0, 0]], b = [] }
         mood = { half_life = 0, parents = { a = 'b', b = 'a' }, sustains = { c = { faer = 1 } } }
         signals = { envelope.decay = -1, filters = [{ emotion = 'joy', by = 'fear', factor = 1, curve.gamma = 0 }] }",
    );
    let paths: Vec<_> = problems
        .unwrap_err()
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    let expected = [
        "personality.openness",
        "mood.half_life",
        "moods.a[0]",
        "moods.b",
        "mood.parents.a",
        "mood.parents.b",
        "mood.sustains.c.faer",
        "mood.sustains.c",
        "signals.envelope.decay",
        "signals.filters[0].curve.gamma",
    ];
    assert_eq!(paths, expected);
}

#[test]
fn damaged_and_newer_saves_are_refused() {
    let saved = serde_json::to_value(temperament("").new_state()).unwrap();
    let error_with = |key: &str, value| {
        let mut saved = saved.clone();
        saved[key] = value;
        serde_json::from_value::<Feelings>(saved)
            .unwrap_err()
            .to_string()
    };
    assert!(error_with("mood", serde_json::json!([1e9, 0, 0])).contains("outside the mood space"));
    assert!(error_with("format", 3.into()).contains("format 3 is newer"));
    let backwards =
        serde_json::json!([{ "emotion": 0, "from": 0, "peak": 1, "times": [5, 4, 3, 2] }]);
    assert!(error_with("signals", backwards).contains("damaged"));
}

fn events() -> impl Strategy<Value = Vec<(u32, Emotion, f32)>> {
    let emotions: Vec<_> = Vocabulary::default()
        .iter()
        .map(|(_, emotion)| emotion)
        .collect();
    prop::collection::vec(
        (0..40_000_u32, prop::sample::select(emotions), 0.0..=1.0_f32),
        1..80,
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_history_leaves_a_bounded_mood_that_recovers_in_bounded_time(history in events()) {
        let orc = temperament(ORC);
        let mut feelings = orc.new_state();
        for (repeats, emotion, strength) in history {
            orc.feel(&mut feelings, vec![(emotion, intensity(strength)); repeats as usize / 200], at(0.0));
            assert_near(orc.read(&feelings, at(0.0)).pad(), Pad::NEUTRAL, 0.99);
        }
        // The furthest mood is 64 from rest in tangent space, and 64 / 2¹⁶ < 0.001.
        assert_near(orc.read(&feelings, at(16.0 * 120.0)).pad(), orc.resting_mood(), 0.001);
    }

    #[test]
    fn decay_in_small_steps_is_decay_in_one_jump(steps in 1..600_u32, seconds in 1.0..600.0_f64, push in -0.99..0.99_f32) {
        let moody = temperament(TWO_MOODS);
        let mut jumped = moody.new_state();
        moody.push_mood(&mut jumped, pleasure(push), at(0.0));
        let mut stepped = jumped.clone();
        for step in 1..=steps {
            // An empty push makes the state take the decay so far.
            moody.push_mood(&mut stepped, Pad::NEUTRAL, at(seconds * f64::from(step) / f64::from(steps)));
        }
        let [jumped, stepped] = [&jumped, &stepped].map(|feelings| moody.read(feelings, at(seconds)));
        assert_near(stepped.pad(), jumped.pad(), 2e-5);
        prop_assert_eq!(stepped.mood().name(), jumped.mood().name());
    }

    #[test]
    fn saving_after_every_event_changes_nothing(history in events()) {
        let orc = temperament(ORC);
        let (mut unbroken, mut saved, mut now) = (orc.new_state(), orc.new_state(), at(0.0));
        for (gap, emotion, strength) in history {
            now += at(f64::from(gap) / 1e5);
            for feelings in [&mut unbroken, &mut saved] {
                orc.feel(feelings, [(emotion, intensity(strength))], now);
            }
            saved = postcard::from_bytes(&postcard::to_stdvec(&saved).unwrap()).unwrap();
            saved = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        }
        prop_assert_eq!(saved, unbroken);
    }
}
