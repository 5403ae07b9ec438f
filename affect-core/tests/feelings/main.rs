//! Claims about signals and moods, through the public API.

mod mood;
mod signals;
mod space;
mod stress;

use std::time::Duration;

use affect_core::{Intensity, Problems, Temperament, Vocabulary};
use proptest::test_runner::{Config, RngSeed};

fn try_temperament(toml: &str) -> Result<Temperament, Problems> {
    Temperament::compile(&toml::from_str(toml).unwrap(), &Vocabulary::default())
}

fn temperament(toml: &str) -> Temperament {
    try_temperament(toml).unwrap()
}

fn at(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn intensity(value: f32) -> Intensity {
    Intensity::new(value).unwrap()
}

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
fn assert_near(actual: impl Into<[f32; 3]>, expected: impl Into<[f32; 3]>, within: f32) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(
        (0..3).all(|axis| (actual[axis] - expected[axis]).abs() <= within),
        "{actual:?} is not {expected:?}"
    );
}
