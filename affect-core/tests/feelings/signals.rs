//! Envelopes, sums, correlations, filters and the bound on live signals.

use affect_core::{Emotion, EmotionView, Feelings, Temperament, Valence};
use proptest::prelude::*;

use crate::{at, intensity, seeded, temperament};

const PHASES: &str = "signals.envelope = { delay = 1, attack = 2, sustain = 3, decay = 4 }\n";

fn level(temperament: &Temperament, feelings: &Feelings, emotion: Emotion, seconds: f64) -> f32 {
    temperament.read(feelings, at(seconds)).level(emotion).get()
}

fn after(temperament: &Temperament, emotions: &[(Emotion, f32)]) -> Feelings {
    let mut feelings = temperament.new_state();
    temperament.feel(
        &mut feelings,
        emotions
            .iter()
            .map(|&(emotion, strength)| (emotion, intensity(strength))),
        at(0.0),
    );
    feelings
}

#[test]
fn a_signal_follows_the_rescaled_sigmoid_through_its_four_phases() {
    let printed = |t: f64| 1.0 / (1.0 + libm::exp(-(t - 0.5) / 0.1));
    let ramp = |t: f64| (printed(t.clamp(0.0, 1.0)) - printed(0.0)) / (printed(1.0) - printed(0.0));
    let plain = temperament(PHASES);
    let feelings = after(&plain, &[(Emotion::FEAR, 0.8)]);
    for t in (0..1200).map(|step| f64::from(step) / 100.0) {
        let expected = 0.8 * (ramp((t - 1.0) / 2.0) - ramp((t - 6.0) / 4.0));
        assert!(
            (f64::from(level(&plain, &feelings, Emotion::FEAR, t)) - expected).abs() < 1e-6,
            "at {t}"
        );
    }
    assert_eq!(
        [1.0, 3.0, 6.0, 10.0].map(|t| level(&plain, &feelings, Emotion::FEAR, t)),
        [0.0, 0.8, 0.8, 0.0]
    );
}

#[test]
fn signals_and_a_held_level_add_up_within_zero_and_one() {
    let plain = temperament("");
    let mut feelings = after(
        &plain,
        &[
            (Emotion::JOY, 0.25),
            (Emotion::JOY, 0.25),
            (Emotion::FEAR, 0.9),
            (Emotion::FEAR, 0.9),
        ],
    );
    feelings.hold(Emotion::JOY, intensity(0.125));
    plain.signal(
        &mut feelings,
        Emotion::ANGER,
        Valence::clamped(-0.5),
        None,
        at(0.0),
    );
    assert_eq!(
        [Emotion::JOY, Emotion::FEAR, Emotion::ANGER]
            .map(|emotion| level(&plain, &feelings, emotion, 1.0)),
        [0.625, 1.0, 0.0]
    );
    assert_eq!(level(&plain, &feelings, Emotion::JOY, 1000.0), 0.125);
}

#[test]
fn a_correlated_signal_shares_the_phases_and_triggers_nothing_further() {
    let linked = temperament(
        "signals.correlations = { fear = { happiness = -1, anger = 0.5 }, joy = { fear = -1 }, anger = { hate = 1 } }
         signals.envelopes.fear.sustain = 100",
    );
    let mut feelings = after(&linked, &[(Emotion::FEAR, 0.5)]);
    feelings.hold(Emotion::JOY, intensity(0.75));
    let levels = [Emotion::FEAR, Emotion::JOY, Emotion::ANGER, Emotion::HATE]
        .map(|emotion| level(&linked, &feelings, emotion, 50.0));
    assert_eq!(levels, [0.5, 0.25, 0.25, 0.0]);
}

#[test]
fn each_curve_filters_by_the_present_level() {
    for (curve, expected) in [
        ("'linear'", 0.5),
        ("{ gamma = 2 }", 0.75),
        ("{ sigmoid = { midpoint = 0.1, width = 0.01 } }", 0.0),
    ] {
        let wary = temperament(&format!(
            "signals.filters = [{{ emotion = 'joy', by = 'fear', factor = 0, curve = {curve} }}]"
        ));
        assert_eq!(
            level(
                &wary,
                &after(&wary, &[(Emotion::JOY, 1.0)]),
                Emotion::JOY,
                1.0
            ),
            1.0
        );
        let mut afraid = wary.new_state();
        afraid.hold(Emotion::FEAR, intensity(0.5));
        wary.feel(&mut afraid, [(Emotion::JOY, intensity(1.0))], at(0.0));
        assert_eq!(
            level(&wary, &afraid, Emotion::JOY, 1.0),
            expected,
            "{curve}"
        );
    }
}

#[test]
fn a_filter_can_stretch_each_phase() {
    for (phase, doubled) in [("delay", 2), ("attack", 4), ("sustain", 6), ("decay", 8)] {
        let filtered = temperament(&format!(
            "{PHASES}signals.filters = [{{ emotion = 'joy', by = 'fear', changes = '{phase}', factor = 2 }}]"
        ));
        let mut feelings = filtered.new_state();
        feelings.hold(Emotion::FEAR, intensity(1.0));
        filtered.feel(&mut feelings, [(Emotion::JOY, intensity(1.0))], at(0.0));
        let by_hand = temperament(&format!(
            "{PHASES}signals.envelopes.joy.{phase} = {doubled}"
        ));
        let expected = after(&by_hand, &[(Emotion::JOY, 1.0)]);
        for t in (0..30).map(|step| f64::from(step) / 2.0) {
            assert_eq!(
                level(&filtered, &feelings, Emotion::JOY, t),
                level(&by_hand, &expected, Emotion::JOY, t),
                "{phase} at {t}"
            );
        }
    }
}

#[test]
fn a_flood_of_signals_allocates_nothing_and_stays_small() {
    let plain = temperament("");
    // A calm character has room for four. The fifth at once makes room for all.
    let five = [0, 1, 0, 1, 0].map(|which| ([Emotion::JOY, Emotion::FEAR][which], 0.1));
    let mut feelings = after(&plain, &five);
    let counted = allocation_counter::measure(|| {
        for tick in 0..100_000 {
            let emotion = [Emotion::JOY, Emotion::FEAR, Emotion::ANGER][tick % 3];
            plain.feel(
                &mut feelings,
                [(emotion, intensity(0.5))],
                at(tick as f64 / 1000.0),
            );
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(postcard::to_stdvec(&feelings).unwrap().len() < 1500);
    assert_eq!(level(&plain, &feelings, Emotion::FEAR, 111.0), 0.0);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn merging_at_the_limit_makes_no_level_jump(history in prop::collection::vec((0.0..2.0_f64, 0..3_usize, -0.1..0.1_f32), 1..60)) {
        let emotions = [Emotion::JOY, Emotion::FEAR, Emotion::ANGER];
        let cramped = temperament(&format!("{PHASES}signals.limit = 4"));
        let (mut feelings, mut now) = (cramped.new_state(), 0.0);
        for emotion in emotions {
            feelings.hold(emotion, intensity(0.5));
        }
        for (gap, which, strength) in history {
            now += gap;
            let before = emotions.map(|emotion| level(&cramped, &feelings, emotion, now));
            cramped.signal(&mut feelings, emotions[which], Valence::clamped(strength), None, at(now));
            crate::assert_near(emotions.map(|emotion| level(&cramped, &feelings, emotion, now)), before, 1e-6);
        }
    }
}

#[test]
fn merging_keeps_about_the_same_amount_of_feeling() {
    let area = |limit| {
        let plain = temperament(&format!("signals.limit = {limit}"));
        let mut feelings = plain.new_state();
        let levels = (0..600).map(|tick| {
            let now = f64::from(tick) / 10.0;
            if tick < 400 && tick % 5 == 0 {
                plain.feel(&mut feelings, [(Emotion::JOY, intensity(0.02))], at(now));
            }
            level(&plain, &feelings, Emotion::JOY, now)
        });
        levels.sum::<f32>()
    };
    assert!(
        (area(4) / area(1024) - 1.0).abs() < 0.15,
        "{} against {}",
        area(4),
        area(1024)
    );
}
