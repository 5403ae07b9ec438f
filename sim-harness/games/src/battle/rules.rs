//! The figures that hold for every fighter. The thesis gives few, so a scenario may change each.

use affect_core::{KeyPath, Problems};

use super::choice::{Choice, Defence};
use super::spec::{ExertionSpec, RulesSpec};
use super::time::Steps;

/// Of health, energy, armour or damage.
pub(crate) const MOST_POINTS: u32 = 1_000_000;
/// Of a skill or a modifier, either way.
const MOST_BONUS: i32 = 1_000;
/// In cells. Looking costs more the farther it reaches.
pub(crate) const FARTHEST: u32 = 100;

#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) run: Exertion,
    /// Its energy is gained.
    pub(crate) rest: Exertion,
    defences: [Guard; 5],
    /// What an order's strength is at one cell from a commander, for each point of leadership (σ).
    pub(crate) order_factor: f64,
    /// From a commander's loss to the naming of the next.
    pub(crate) succession: Steps,
    /// The radius in which allies and enemies are counted.
    pub(crate) near: u32,
    /// The ratio of those counts at which one side is superior.
    pub(crate) outnumbered: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exertion {
    pub(crate) time: Steps,
    pub(crate) energy: u32,
}

/// What one defence gives and costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub(crate) modifier: i32,
    pub(crate) delay: Steps,
    pub(crate) energy: u32,
}

impl Rules {
    pub(crate) fn compile(spec: &RulesSpec, problems: &mut Problems) -> Self {
        let path = KeyPath::root().key("rules");
        let mut exertion = |spec: &ExertionSpec, key, energy| Exertion {
            time: Steps::period(
                spec.time.unwrap_or(1.0),
                &path.key(key).key("time"),
                problems,
            ),
            energy: points(
                spec.energy.unwrap_or(energy),
                &path.key(key).key("energy"),
                problems,
            ),
        };
        Self {
            run: exertion(&spec.run, "run", 4),
            rest: exertion(&spec.rest, "rest", 10),
            defences: defences(spec, &path.key("defences"), problems),
            order_factor: problems.within(
                &path.key("order_factor"),
                spec.order_factor.unwrap_or(3.0),
                0.0..=1e6,
            ),
            succession: Steps::period(
                spec.succession.unwrap_or(5.0),
                &path.key("succession"),
                problems,
            ),
            near: problems.within(&path.key("near"), spec.near.unwrap_or(5), 1..=FARTHEST),
            outnumbered: problems.within(
                &path.key("outnumbered"),
                spec.outnumbered.unwrap_or(1.5),
                1.01..=1e6,
            ),
        }
    }

    pub(crate) fn guard(&self, defence: Defence) -> Guard {
        self.defences[defence as usize]
    }
}

fn defences(spec: &RulesSpec, path: &KeyPath, problems: &mut Problems) -> [Guard; 5] {
    let mut guards = [(-10, 0, 0), (-3, 1, 0), (0, 3, 3), (5, 7, 6), (0, 3, 3)].map(
        |(modifier, delay, energy)| Guard {
            modifier,
            delay: Steps(delay),
            energy,
        },
    );
    for (name, spec, path) in spec.defences.checked(path, problems) {
        let Some(place) = Defence::NAMES.iter().position(|&known| *name == *known) else {
            problems.unknown(
                &path,
                "defence",
                name.as_str(),
                Defence::NAMES.iter().copied(),
            );
            continue;
        };
        let usual = guards[place];
        guards[place] = Guard {
            modifier: bonus(
                spec.modifier.unwrap_or(usual.modifier),
                &path.key("modifier"),
                problems,
            ),
            delay: Steps::moment(
                spec.delay.unwrap_or(usual.delay.seconds()),
                &path.key("delay"),
                problems,
            ),
            energy: points(
                spec.energy.unwrap_or(usual.energy),
                &path.key("energy"),
                problems,
            ),
        };
    }
    guards
}

pub(crate) fn points(written: u32, path: &KeyPath, problems: &mut Problems) -> u32 {
    problems.within(path, written, 0..=MOST_POINTS)
}

pub(crate) fn bonus(written: i32, path: &KeyPath, problems: &mut Problems) -> i32 {
    problems.within(path, written, -MOST_BONUS..=MOST_BONUS)
}
