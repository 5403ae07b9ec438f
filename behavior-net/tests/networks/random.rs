//! Random networks, truths and feelings, for tests and the benchmark.

use behavior_net::affect_core::{Emotion, Intensity, Levels, Name, NameOr, OneOrMany};
use behavior_net::{BehaviorSpec, DelaySpec, EffectSpec, GoalSpec, NetworkSpec};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Rng;

const EMOTIONS: [&str; 5] = ["joy", "distress", "fear", "anger", "fatigue"];

/// A network full of loops, with the default parameters and time discounted. A behavior has one to
/// three needs and two to four effects, and a quarter of all conditions are negated.
pub(crate) fn network(rng: &mut Rng, goals: usize, behaviors: usize, states: usize) -> NetworkSpec {
    let conditions = |rng: &mut Rng, least: usize, most: usize| {
        let count = rng.random_range(least..=most);
        let mut names: Vec<Name> = Vec::new();
        for _ in 0..count {
            let sign = if rng.random_bool(0.25) { "!" } else { "" };
            let name = match rng.random_range(0..states + 2) {
                0 => format!("{sign}joy"),
                1 => format!("{sign}fear"),
                other => format!("{sign}s{}", other - 2),
            };
            if !names.contains(&name.as_str().into()) {
                names.push(name.into());
            }
        }
        names
    };
    let mut spec = NetworkSpec::default();
    spec.params.discount_rate = 0.05;
    spec.resources.insert("r0", 2.0);
    for number in 0..goals {
        let mut goal = GoalSpec::default();
        goal.importance = rng.random_range(0.2..1.0);
        goal.wants = OneOrMany::Many(conditions(rng, 1, 2));
        goal.relevance = OneOrMany::Many(conditions(rng, 0, 1));
        spec.goals.insert(format!("g{number}"), goal);
    }
    for number in 0..behaviors {
        let mut behavior = BehaviorSpec::default();
        behavior.needs = OneOrMany::Many(conditions(rng, 1, 3));
        let effects = conditions(rng, 2, 4).into_iter().map(|state| {
            let mut effect = EffectSpec::new(state);
            effect.probability = rng.random_range(0.3..1.0);
            effect.benevolence = f32::from(rng.random_range(-2..=2_i8)) / 2.0;
            let earliest = rng.random_range(0.0..10.0);
            effect.delay = DelaySpec(earliest, earliest + rng.random_range(0.0..10.0));
            NameOr::Table(effect)
        });
        behavior.effects = OneOrMany::Many(effects.collect());
        if rng.random_bool(0.3) {
            let emotion = EMOTIONS[rng.random_range(0..EMOTIONS.len())];
            (behavior.influences).insert(emotion, rng.random_range(-2.0..2.0));
        }
        for _ in 0..rng.random_range(0..=2) {
            let resource = format!("r{}", rng.random_range(0..4));
            let amount = if rng.random_bool(0.25) { 0.5 } else { 1.0 };
            behavior.resources.insert(resource, amount);
        }
        spec.behaviors.insert(format!("b{number}"), behavior);
    }
    spec
}

/// A third false, a third true and a third in between.
pub(crate) fn truths(rng: &mut Rng, count: usize) -> Vec<Intensity> {
    let truth = |_| Intensity::clamped(rng.random_range(-1.0..2.0));
    (0..count).map(truth).collect()
}

pub(crate) fn feelings(rng: &mut Rng) -> Levels {
    EMOTIONS.iter().fold(Levels::default(), |levels, name| {
        levels.with(Emotion::named(name), rng.random_range(-0.5..1.1))
    })
}
