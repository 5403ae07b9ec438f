//! The response to stressors, the five modes, and performance.

use appraisal::CopingMode::{self, Adherence, Change, NearPanic, Panic, Vigilance};
use appraisal::affect_core::{Emotion, Intensity};
use appraisal::{Mind, Observer, Response, Stimulus};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Someone, at, befalls, deed, event, foe, friend, me};

const WORKER: &str = "
    consequences = { be_hit = -0.5, be_paid = 0.5 }
    [stress]
    events.start = 0
    stressors = { crash = 0.7, shout = 0.2, be_hit = 0.3, siren = { intensity = 0.5, lasts = 2 }, song = -0.3 }
";

impl Someone {
    fn mode(&self, seconds: f64) -> CopingMode {
        self.profile
            .coping(&self.profile.read(&self.mind, at(seconds)))
    }

    fn response(&self, seconds: f64) -> Response {
        self.profile.response(&self.mind, at(seconds))
    }

    /// Whether instinct reacted.
    fn meets(&mut self, stressor: &str, seconds: f64) -> bool {
        struct Flinch(bool);
        impl Observer for Flinch {
            fn startled(&mut self, _: Stimulus) {
                self.0 = true;
            }
        }
        let mut flinch = Flinch(false);
        self.profile.appraise(
            &mut self.mind,
            &deed(&foe(), stressor),
            at(seconds),
            &mut flinch,
        );
        flinch.0
    }
}

/// The mode at these points of the paper's seven-point scale, from 0 for very low to 6 for very high.
fn mode_at(experience: &str, points: [u8; 3]) -> CopingMode {
    let [events, time, fatigue] = points.map(|point| (f32::from(point) + 0.5) / 7.0);
    let mut someone = Someone::new(&format!(
        "stress = {{ experience = '{experience}', events.start = {events} }}"
    ));
    let mut strain = someone.profile.strain(&mut someone.mind, at(0.0));
    strain.set_deadline(at(time.into()), at((1.0 - time).into()));
    someone
        .mind
        .feelings_mut()
        .hold(Emotion::FATIGUE, Intensity::clamped(fatigue));
    someone.mode(0.0)
}

#[test]
fn each_factor_alone_gives_the_modes_of_the_papers_figure_6() {
    for (point, mode) in [
        (0, Adherence),
        (1, Change),
        (3, Vigilance),
        (4, Vigilance),
        (5, NearPanic),
        (6, Panic),
    ] {
        assert_eq!(mode_at("novice", [point, 0, 0]), mode);
        assert_eq!(mode_at("novice", [0, point, 0]), mode);
    }
    for (point, mode) in [(1, Change), (3, Vigilance), (4, NearPanic), (6, Panic)] {
        assert_eq!(mode_at("novice", [0, 0, point]), mode);
    }
}

#[test]
fn the_papers_two_rules_hold_for_novices_and_experts() {
    for experience in ["novice", "expert"] {
        assert_eq!(mode_at(experience, [0, 0, 0]), Adherence);
        for points in [
            [6, 5, 0],
            [0, 6, 5],
            [5, 0, 6],
            [6, 4, 4],
            [4, 6, 4],
            [4, 4, 6],
        ] {
            assert_eq!(mode_at(experience, points), Panic);
        }
    }
}

#[test]
fn performance_is_the_inverted_u_of_equation_4() {
    let factors = |experience: &str| {
        [
            0.05,
            0.18,
            0.5,
            if experience == "expert" { 0.9 } else { 0.8 },
            0.99,
        ]
        .map(|start| {
            let Someone { profile, mind } = Someone::new(&format!(
                "stress = {{ experience = '{experience}', events.start = {start} }}"
            ));
            let performance = profile.performance(&profile.read(&mind, at(0.0)));
            assert_eq!(
                [performance.reaction_time, performance.error_rate],
                [performance.duration; 2]
            );
            assert_eq!(
                performance.chance(Intensity::clamped(0.75)).get(),
                1.0 - 0.25 * performance.error_rate
            );
            performance.duration
        })
    };
    assert_eq!(factors("novice"), [2.0, 1.5, 1.0, 1.5, 2.0]);
    assert_eq!(factors("expert"), [2.0, 1.5, 1.0, 1.0, 2.0]);
}

#[test]
fn a_profile_without_stress_is_always_vigilant_and_calm() {
    let mut plain = Someone::new("");
    assert!(!plain.meets("crash", 0.0));
    assert_eq!(
        (plain.mode(1.0), plain.response(0.0)),
        (Vigilance, Response::Calm)
    );
}

#[test]
fn a_threat_brings_instinct_then_freezing_then_flight_and_a_fight_only_when_cornered() {
    use Response::*;
    let mut worker = Someone::new(WORKER);
    assert!(worker.meets("crash", 0.0));
    assert_eq!(
        worker.level(Emotion::STRESS, 0.0),
        0.0,
        "instinct is ahead of the level"
    );
    assert_eq!(
        worker
            .profile
            .stimulus(&worker.mind, at(0.0))
            .unwrap()
            .source,
        Some(foe().id())
    );
    // Fright adds half of its two seconds, since 0.7 is halfway from the threshold to 1.
    let course =
        |worker: &Someone| [0.0, 0.5, 2.4, 2.6, 18.0, 19.0].map(|time| worker.response(time));
    assert_eq!(
        course(&worker),
        [Instinct, Freeze, Freeze, Flight, Flight, Calm]
    );
    worker.profile.set_cornered(&mut worker.mind, true);
    assert_eq!(
        course(&worker),
        [Instinct, Freeze, Freeze, Fight, Fight, Calm]
    );
    let saved = postcard::to_stdvec(&worker.mind).unwrap();
    assert_eq!(postcard::from_bytes::<Mind>(&saved).unwrap(), worker.mind);
}

#[test]
fn what_is_no_threat_only_annoys_until_it_piles_up() {
    use Response::*;
    let mut worker = Someone::new(WORKER);
    assert!(!worker.meets("song", 0.0));
    worker.meets("shout", 100.0);
    assert_eq!(
        [100.0, 101.0, 103.0].map(|time| worker.response(time)),
        [Instinct, Annoyed, Calm]
    );
    worker.meets("shout", 104.0);
    worker.meets("shout", 106.0);
    assert_eq!(worker.response(107.0), Freeze);
}

#[test]
fn a_stressor_that_goes_on_neither_startles_nor_freezes_again() {
    let mut worker = Someone::new(WORKER);
    assert_eq!(
        (0..10)
            .filter(|&second| worker.meets("siren", second.into()))
            .count(),
        1
    );
    assert_eq!(worker.response(9.0), Response::Flight);
    assert!(worker.meets("crash", 10.0));
    assert_eq!(worker.response(10.5), Response::Flight);
}

#[test]
fn events_count_by_how_they_feel_and_a_consequence_stresses_only_whom_it_befalls() {
    let mut worker = Someone::new(WORKER);
    let reading = |worker: &Someone| worker.profile.read(&worker.mind, at(0.0)).stress().unwrap();
    worker.appraise(&befalls(event(), &friend(), "be_hit"), 0.0);
    worker.appraise(&deed(&me(), "crash"), 0.0);
    assert_eq!(
        (
            reading(&worker).pool_target.get(),
            reading(&worker).factors.events.get()
        ),
        (0.0, 0.0)
    );
    worker.appraise(
        &befalls(event(), &me(), "be_hit").with_strength(Intensity::clamped(0.5)),
        0.0,
    );
    assert_eq!(
        (
            reading(&worker).pool_target.get(),
            reading(&worker).factors.events.get()
        ),
        (0.15, 0.1)
    );
    worker.appraise(&befalls(event(), &me(), "be_paid"), 0.0);
    assert_eq!(reading(&worker).factors.events.get(), 0.0);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn added_distress_never_lowers_stress_or_calms_the_mode(
        steps in prop::collection::vec((0..8_usize, 0.0..4.0, 0.0..=1.0_f32, any::<bool>()), 1..60),
        nerves in -1.0..=1.0_f32,
        experience in prop::sample::select(vec!["novice", "expert"]),
    ) {
        let toml = format!("personality.neuroticism = {nerves}\n{WORKER}\nexperience = '{experience}'\nreservoirs.noise.period = 20");
        let (mut spared, mut tried, mut time) = (Someone::new(&toml), Someone::new(&toml), 0.0);
        for (kind, wait, amount, is_added) in steps {
            // The first five kinds are distress, and may befall one of the two alone.
            for someone in [&mut tried, &mut spared].into_iter().take(if is_added && kind < 5 { 1 } else { 2 }) {
                let mut strain = someone.profile.strain(&mut someone.mind, at(time));
                match kind {
                    0..3 => drop(strain.expose(["crash", "shout", "siren"][kind], Intensity::clamped(amount))),
                    3 => strain.count_setback(),
                    4 if is_added => strain.set_load("noise", 5.0),
                    4 => strain.set_deadline(at(amount.into()), at(time + wait)),
                    5 => strain.count_success(),
                    6 => drop(strain.expose("song", Intensity::clamped(amount))),
                    _ => strain.set_load("noise", amount),
                }
            }
            for later in [0.0, 0.2, wait, 30.0].map(|span| time + span) {
                let [less, more] = [&spared, &tried].map(|someone| someone.level(Emotion::STRESS, later));
                prop_assert!(more >= less - 1e-6, "{more} is below {less}");
                prop_assert!((0.0..=1.0).contains(&more) && tried.mode(later) >= spared.mode(later));
            }
            time += wait;
        }
    }
}
