//! The stressor pool, event stress, time pressure, fatigue, and the level that they make.

use affect_core::{Emotion, EmotionView, Feelings, Intensity, Strain, StressReading, Temperament};
use proptest::prelude::*;

use crate::{at, intensity, seeded, temperament, try_temperament};

const WORKER: &str = "
    [stress]
    events.start = 0
    stressors = { crash = 0.6, whisper = 0.05, siren = { intensity = 0.5, lasts = 5, half_life = 0.3 }, song = -0.3 }
";

#[derive(Clone)]
struct Someone(Temperament, Feelings);

impl Someone {
    fn new(toml: &str) -> Self {
        let temperament = temperament(toml);
        let feelings = temperament.new_state();
        Self(temperament, feelings)
    }

    fn from(&mut self, seconds: f64) -> Strain<'_> {
        self.0.strain(&mut self.1, at(seconds))
    }

    fn meets(&mut self, stressor: &str, seconds: f64) {
        self.from(seconds).expose(stressor, Intensity::FULL);
    }

    fn reading(&self, seconds: f64) -> StressReading {
        self.0.read(&self.1, at(seconds)).stress().unwrap()
    }

    fn stress(&self, seconds: f64) -> f32 {
        self.0
            .read(&self.1, at(seconds))
            .level(Emotion::STRESS)
            .get()
    }

    fn fatigue(&self, seconds: f64) -> f32 {
        self.0
            .read(&self.1, at(seconds))
            .level(Emotion::FATIGUE)
            .get()
    }
}

#[track_caller]
fn assert_close(actual: f32, expected: f32) {
    assert!(
        (actual - expected).abs() < 1e-3,
        "{actual} is not {expected}"
    );
}

#[test]
fn the_level_is_that_of_easing_towards_the_target_in_tiny_steps() {
    let mut worker = Someone::new(WORKER);
    let (mut level, step) = (0.0, 1e-4);
    for tick in 0..200_000 {
        let time = f64::from(tick) * step;
        match tick {
            0 => worker.meets("crash", time),
            20_000 => worker.meets("song", time),
            40_000 => worker.meets("siren", time),
            _ => {}
        }
        let fading = |from: f64, half_life: f64| libm::exp2(-(time - from).max(0.0) / half_life);
        let target = 0.6 * fading(0.0, 10.0) - f64::from(tick >= 20_000) * 0.3 * fading(2.0, 10.0)
            + f64::from(tick >= 40_000) * 0.5 * fading(9.0, 0.3);
        if tick % 1000 == 0 {
            assert_close(worker.stress(time), level as f32);
            assert_close(worker.reading(time).pool_target.get(), target as f32);
        }
        level += (target - level) * (1.0 - libm::exp2(-step / 0.3));
    }
}

#[test]
fn a_faint_stressor_calms_the_terrified_only_under_the_papers_mean() {
    let after_whisper = |pool: &str| {
        let mut worker = Someone::new(&format!("{WORKER}\npool = '{pool}'"));
        worker.meets("crash", 0.0);
        let without = worker.stress(6.0);
        worker.meets("whisper", 2.0);
        (
            worker.stress(6.0) - without,
            worker.reading(2.0).pool_target.get(),
        )
    };
    assert!(after_whisper("sum").0 > 0.0);
    let (change, target) = after_whisper("mean");
    assert!(change < -0.15);
    assert_close(target, (0.6 * libm::exp2f(-0.2) + 0.05) / 2.0);
}

#[test]
fn a_lasting_stressor_is_renewed_and_can_be_relieved() {
    let mut worker = Someone::new(WORKER);
    (0..20).for_each(|second| worker.meets("siren", second.into()));
    assert_close(worker.stress(23.0), 0.5);
    worker.from(20.0).relieve("siren");
    assert!(worker.stress(23.0) < 0.01);
}

#[test]
fn setbacks_add_a_tenth_each_for_as_long_as_the_window() {
    for (experience, start) in [("novice", 0.5), ("expert", 0.1)] {
        let mut soldier = Someone::new(&format!("stress.experience = '{experience}'"));
        assert_close(soldier.stress(0.0), start);
        (0..3).for_each(|_| soldier.from(1.0).count_setback());
        soldier.from(10.0).count_success();
        assert_close(soldier.stress(10.0), start + 0.2);
        assert_close(soldier.stress(61.0), start - 0.1);
        assert_close(soldier.stress(70.0), start);
    }
}

#[test]
fn time_pressure_grows_by_itself_as_the_deadline_nears() {
    let mut worker = Someone::new(WORKER);
    worker.from(0.0).set_deadline(at(30.0), at(120.0));
    assert_eq!(
        [0.0, 100.0, 500.0].map(|time| worker.stress(time)),
        [0.2, 0.6, 1.0]
    );
    worker.from(100.0).clear_deadline();
    assert_eq!(worker.stress(100.0), 0.0);
}

#[test]
fn fatigue_follows_equation_1_3_period_by_period() {
    let mut porter = Someone::new(
        "stress.reservoirs = { noise = { period = 1 }, exertion = { period = 1, tolerance = 9, weight = 0.5 } }",
    );
    porter.from(0.0).set_load("noise", 0.1);
    porter.from(0.0).set_load("exertion", 1.0);
    let mut fatigue = 0.0;
    for period in 1..30 {
        fatigue += if period <= 10 {
            (0.1 / 1.1 + 0.5 * 1.0 / 10.0) / 2.0
        } else {
            -fatigue / 10.0
        };
        assert_close(porter.fatigue(period.into()), fatigue);
        if period == 10 {
            ["noise", "exertion"]
                .into_iter()
                .for_each(|name| porter.from(10.0).set_load(name, 0.0));
        }
    }
}

#[test]
fn each_reservoir_recovers_in_its_own_way() {
    let mut porter = Someone::new(
        "stress.reservoirs = { exertion.threshold = 0.5, sleep.recovers = 'resting', hunger.recovers = 'refilled' }",
    );
    let names = ["exertion", "sleep", "hunger"];
    let assert_spent = |porter: &Someone, time, expected: [f32; 3]| {
        let felt = porter.0.read(&porter.1, at(time));
        (0..3)
            .for_each(|which| assert_close(felt.spent(names[which]).get() * 6.0, expected[which]));
    };
    names
        .into_iter()
        .for_each(|name| porter.from(0.0).set_load(name, 1.0));
    porter.from(60.0).set_load("exertion", 0.5);
    porter.from(60.0).set_load("hunger", 0.0);
    assert_spent(&porter, 120.0, [0.9, 2.0, 1.0]);
    porter.from(120.0).set_resting(true);
    assert_spent(&porter, 180.0, [0.81, 1.8, 1.0]);
    porter.from(180.0).refill("hunger", Intensity::FULL);
    assert_spent(&porter, 180.0, [0.81, 1.8, 0.0]);
}

#[test]
fn the_nervous_take_the_same_facts_harder_than_the_stoic() {
    let stress = |nerves: f32| {
        Someone::new(&format!("personality.neuroticism = {nerves}\n[stress]")).stress(0.0)
    };
    assert_close(stress(1.0), libm::sqrtf(0.5));
    assert_close(stress(-1.0), 0.25);
}

#[test]
fn a_game_can_replace_the_combining_rule() {
    let Someone(novice, feelings) = Someone::new("[stress]");
    let halved = novice.with_stress_rule(|factors| intensity(factors.events.get() / 2.0));
    assert_eq!(Someone(halved, feelings).stress(0.0), 0.25);
}

#[test]
fn saying_the_same_every_tick_changes_nothing_and_allocates_nothing() {
    let mut rarely = Someone::new(&format!("{WORKER}\nreservoirs.noise = {{}}"));
    rarely.from(0.0).set_load("noise", 1.0);
    rarely.meets("crash", 0.0);
    rarely.from(0.0).count_setback();
    let mut often = rarely.clone();
    for tick in 0..600 {
        often.from(f64::from(tick) / 60.0).set_load("noise", 1.0);
        often.from(f64::from(tick) / 60.0).set_resting(false);
    }
    assert_eq!(often.1, rarely.1);
    let counted = allocation_counter::measure(|| {
        for tick in 0..600 {
            rarely.meets(["crash", "siren"][tick % 2], tick as f64);
            rarely.from(tick as f64).count_setback();
            rarely.stress(tick as f64);
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn stress_survives_a_save_and_an_edit_and_damage_is_refused() {
    let mut worker = Someone::new(&format!("{WORKER}\nreservoirs.noise = {{}}"));
    worker.meets("crash", 1.0);
    worker.meets("siren", 1.0);
    worker.from(1.0).set_load("noise", 2.0);
    worker.from(1.0).set_deadline(at(1.0), at(900.0));
    let json = serde_json::to_string(&worker.1).unwrap();
    assert_eq!(serde_json::from_str::<Feelings>(&json).unwrap(), worker.1);
    assert_eq!(
        postcard::from_bytes::<Feelings>(&postcard::to_stdvec(&worker.1).unwrap()).unwrap(),
        worker.1
    );
    assert!(
        serde_json::from_str::<Feelings>(&json.replace("\"load\":2.0", "\"load\":-2.0")).is_err()
    );

    let mut edited = Someone(
        temperament("stress.stressors = { new = 1, siren = { intensity = 0.5, lasts = 5 } }"),
        worker.1.clone(),
    );
    assert_close(edited.reading(5.0).pool.get(), 0.5);
    assert_eq!([(); 2].map(|()| edited.from(5.0).adapt()), [true, false]);
    assert_eq!(Someone(temperament(""), worker.1).stress(5.0), 0.0);
}

#[test]
fn every_bad_number_is_reported_with_its_path() {
    let problems = try_temperament(
        "[stress]\neasing = 0\nevents.step = 2\nstressors = { a = nan, b = { intensity = 1, lasts = -1 } }\nreservoirs.c.tolerance = 0",
    );
    let paths: Vec<String> = problems
        .unwrap_err()
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    let expected = [
        "events.step",
        "stressors.a",
        "stressors.b.lasts",
        "easing",
        "reservoirs.c.tolerance",
    ];
    assert_eq!(paths, expected.map(|path| format!("stress.{path}")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_history_stays_in_range_and_can_be_restored(
        steps in prop::collection::vec((0..7, 0.0..3.0, any::<f32>()), 0..120),
        is_mean: bool,
    ) {
        let pool = if is_mean { "mean" } else { "sum" };
        let mut worker = Someone::new(&format!("{WORKER}\npool = '{pool}'\nreservoirs.noise.period = 1"));
        let mut time = 0.0;
        for (kind, wait, number) in steps {
            time += wait;
            match kind {
                0..4 => worker.meets(["crash", "whisper", "siren", "song"][kind as usize], time),
                4 => worker.from(time).set_load("noise", number),
                5 => worker.from(time).count_setback(),
                _ => worker.from(time).set_deadline(at(wait), at(time)),
            }
            let reading = worker.reading(time + wait);
            for level in [reading.pool, reading.factors.events, reading.factors.time, reading.factors.fatigue, reading.integrated] {
                prop_assert!((0.0..=1.0).contains(&level.get()));
            }
        }
        // Restoring checks the unclamped numbers behind those levels.
        prop_assert_eq!(postcard::from_bytes::<Feelings>(&postcard::to_stdvec(&worker.1).unwrap()).unwrap(), worker.1);
    }
}
