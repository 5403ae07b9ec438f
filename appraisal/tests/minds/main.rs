//! Claims about appraisal, through the public API.

mod builder;
mod choice;
mod concerns;
mod coping;
mod eep;
mod expectations;
mod fairness;
mod memory;
mod naive;
mod relations;

use std::time::Duration;

use appraisal::affect_core::{ActorId, Emotion, EmotionView, Vocabulary};
use appraisal::{Actor, Appraised, Event, EventId, Mind, Profile, Subject};

/// A profile with one mind, whose actor is `me()`.
struct Someone {
    profile: Profile,
    mind: Mind,
}

impl Someone {
    fn new(toml: &str) -> Self {
        let profile =
            Profile::compile(&toml::from_str(toml).unwrap(), &Vocabulary::default()).unwrap();
        Self {
            mind: profile.new_state(me()),
            profile,
        }
    }

    fn appraise(&mut self, event: &Event, seconds: f64) -> Vec<Appraised> {
        let mut felt = Vec::new();
        self.profile
            .appraise(&mut self.mind, event, at(seconds), &mut felt);
        felt
    }

    fn level(&self, emotion: Emotion, seconds: f64) -> f32 {
        self.profile
            .read(&self.mind, at(seconds))
            .level(emotion)
            .get()
    }

    fn relation(&self, other: &Actor, seconds: f64) -> f32 {
        self.profile.relation(&self.mind, other, at(seconds)).get()
    }

    fn update(&mut self, seconds: f64) -> Vec<Appraised> {
        let mut felt = Vec::new();
        self.profile.update(&mut self.mind, at(seconds), &mut felt);
        felt
    }

    fn pad(&self, seconds: f64) -> [f32; 3] {
        self.profile.read(&self.mind, at(seconds)).pad().into()
    }
}

fn at(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn me() -> Actor {
    Actor::new(ActorId(0))
}

fn friend() -> Actor {
    Actor::new(ActorId(1)).named("friend")
}

fn foe() -> Actor {
    Actor::new(ActorId(2)).named("foe")
}

fn stranger() -> Actor {
    Actor::new(ActorId(3))
}

/// An event with an id of its own.
fn event() -> Event {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    Event::new(EventId(
        NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
    ))
}

fn deed(source: &Actor, action: &str) -> Event {
    event().with_source(source).with_action(action)
}

fn befalls(event: Event, target: &Actor, consequence: &str) -> Event {
    event
        .with_target(target)
        .with_consequence(consequence, Subject::Target)
}

#[track_caller]
fn assert_felt(felt: &[Appraised], expected: &[(Emotion, f32)]) {
    let felt: Vec<_> = felt
        .iter()
        .map(|each| (each.emotion, each.intensity.get()))
        .collect();
    let same = |(a, b): (&(Emotion, f32), &(Emotion, f32))| a.0 == b.0 && (a.1 - b.1).abs() < 5e-4;
    assert!(
        felt.len() == expected.len() && felt.iter().zip(expected).all(same),
        "{felt:?} is not {expected:?}"
    );
}

#[track_caller]
fn assert_near(actual: [f32; 3], expected: [f32; 3]) {
    assert!(
        (0..3).all(|axis| (actual[axis] - expected[axis]).abs() < 5e-4),
        "{actual:?} is not {expected:?}"
    );
}
