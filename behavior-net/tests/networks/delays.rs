//! What characters expect of effects, and how they learn delays.

use std::time::Duration;

use behavior_net::ExpectedEffect;
use behavior_net::affect_core::Emotion;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::{Subject, assert_near};

const ROUTES: &str = r#"
    params = { discount_rate = 0.05 }
    goals.work = { wants = "at_work" }
    behaviors.walk = { effects = { state = "at_work", probability = 0.8, delay = 20 } }
    behaviors.bus.effects = [
      { state = "at_work", probability = 0.9, benevolence = 0.2, delay = [6, 10] },
      { state = "!joy", probability = 0.4, benevolence = -1, delay = [0, 4] },
    ]
"#;

impl Subject {
    fn expectations(&self) -> Vec<ExpectedEffect> {
        (self.network)
            .expected_effects(&self.state, self.id("bus"), &self.feelings)
            .collect()
    }

    fn take_bus(&mut self, seconds: f64) {
        let (effect, delay) = (self.expectations()[0].id, Duration::from_secs_f64(seconds));
        self.network.learn_delay(&mut self.state, effect, delay);
    }

    fn bus_interval(&self) -> [f32; 2] {
        let delay = self.expectations()[0].delay;
        [delay.earliest(), delay.latest()].map(|it| it.as_secs_f32())
    }
}

#[test]
fn optimists_expect_good_effects_more_and_sooner_and_bad_ones_less_and_later() {
    let views = |emotion| {
        let expected = Subject::new(ROUTES).feeling(emotion, 1.0).expectations();
        let view = |it: &ExpectedEffect| {
            let (probability, delay) = (it.probability.get(), it.expected_delay);
            format!(
                "{} {probability:.2} {delay:?} {:?}",
                it.condition, it.state_index
            )
        };
        expected.iter().map(view).collect::<Vec<_>>()
    };
    assert_eq!(
        views(Emotion::PITY),
        ["at_work 0.90 8s Some(0)", "!joy 0.40 2s None"]
    );
    assert_eq!(
        views(Emotion::JOY),
        ["at_work 1.00 7s Some(0)", "!joy 0.30 3s None"]
    );
    assert_eq!(
        views(Emotion::FEAR),
        ["at_work 0.45 10s Some(0)", "!joy 0.60 0ns None"]
    );
}

#[test]
fn one_sample_teaches_nothing_and_more_narrow_the_interval() {
    let mut subject = Subject::new(ROUTES);
    subject.take_bus(18.0);
    assert_eq!(subject.bus_interval(), [6.0, 10.0]);
    [19.0, 20.0, 21.0, 22.0]
        .into_iter()
        .for_each(|it| subject.take_bus(it));
    // t·s·√(1 + 1/n), with s² = 2.5.
    let reach = 2.7764 * 3.0_f32.sqrt();
    assert_near(subject.bus_interval()[0], 20.0 - reach);
    assert_near(subject.bus_interval()[1], 20.0 + reach);
    (0..10).for_each(|trip| subject.take_bus(18.0 + f64::from(trip % 5)));
    assert!(subject.bus_interval()[1] < 20.0 + 0.7 * reach);
}

#[test]
fn a_learned_interval_holds_the_next_delay_95_times_in_100() {
    let mut rng = Rng::seed_from_u64(3);
    let mut normal = || 24.0 + (0..12).map(|_| rng.random::<f64>()).sum::<f64>();
    let mut subject = Subject::new(ROUTES);
    for samples in [2, 5, 15] {
        let held = (0..4000).filter(|_| {
            subject.state = subject.network.new_state();
            (0..samples).for_each(|_| subject.take_bus(normal()));
            let [earliest, latest] = subject.bus_interval();
            (earliest..=latest).contains(&(normal() as f32))
        });
        // Three standard errors either side of 3,800.
        assert!((3758..=3842).contains(&held.count()));
    }
}

#[test]
fn slow_buses_teach_a_character_to_walk() {
    let mut subject = Subject::new(ROUTES);
    assert_eq!(subject.settled_choice(), "bus");
    [30.0, 50.0].into_iter().for_each(|it| subject.take_bus(it));
    assert_eq!(subject.settled_choice(), "walk");
    assert_eq!(subject.bus_interval()[0], 0.0);
    assert_near(
        subject.activation("bus"),
        2.0 * 0.8 * 0.9 / (1.0 + 0.05 * 40.0),
    );
}

#[test]
fn absurd_delays_leave_a_state_that_can_be_saved() {
    let mut subject = Subject::new(ROUTES).feeling(Emotion::FEAR, 1.0);
    let effect = subject.expectations()[0].id;
    for delay in [Duration::MAX, Duration::ZERO, Duration::MAX] {
        (subject.network).learn_delay(&mut subject.state, effect, delay);
        subject.cycle();
        assert!(subject.expectations()[0].expected_delay > Duration::ZERO);
        let saved = serde_json::to_string(&subject.state).unwrap();
        assert_eq!(subject.state, serde_json::from_str(&saved).unwrap());
    }
}
