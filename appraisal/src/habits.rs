//! Habituation: like events wear off, whoever they come from, and freshness returns with time.

use affect_core::{GameTime, HalfLife, KeyPath, Problems};
use serde::{Deserialize, Serialize};

use crate::{Actor, Event, Preset, bounded};

/// How repeated events wear off. After n like ones, each counted by its strength, an emotion is 1 / (1 + rate × n) as strong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HabituationSpec {
    /// The rate for pleasant emotions, from 0 to 100. The default is 0.2.
    pub pleasant: Option<f32>,
    /// The rate for unpleasant ones. The default is 0.05.
    pub unpleasant: Option<f32>,
    /// Seconds in which n falls by half. The default is 300.
    pub recovery: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Habituation {
    pleasant: f32,
    unpleasant: f32,
    recovery: HalfLife,
}

impl Habituation {
    pub(crate) fn compile(
        settings: &HabituationSpec,
        preset: Preset,
        problems: &mut Problems,
    ) -> Self {
        let path = KeyPath::root().key("habituation");
        let mut rate = |key: &str, written: Option<f32>, default| {
            let rate = written.unwrap_or(if preset == Preset::Thesis {
                0.0
            } else {
                default
            });
            problems.within(&path.key(key), rate, 0.0..=100.0)
        };
        Self {
            pleasant: rate("pleasant", settings.pleasant, 0.2),
            unpleasant: rate("unpleasant", settings.unpleasant, 0.05),
            recovery: problems
                .check(
                    &path.key("recovery"),
                    HalfLife::from_seconds(settings.recovery.unwrap_or(300.0)),
                )
                .unwrap_or(HalfLife::ENDLESS),
        }
    }

    #[inline]
    pub(crate) fn applies(&self) -> bool {
        self.pleasant > 0.0 || self.unpleasant > 0.0
    }

    /// What is left of a pleasant and of an unpleasant emotion after `count` like events.
    #[inline]
    pub(crate) fn left(&self, count: f32) -> [f32; 2] {
        [self.pleasant, self.unpleasant].map(|rate| 1.0 / (1.0 + rate * count))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Habits(Vec<Habit>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Habit {
    likeness: u32,
    /// In thousandths, as of `at`.
    count: u32,
    at: GameTime,
}

/// What a character's habits say of one event.
#[derive(Clone, Copy)]
pub(crate) struct LikeEvents {
    /// How many are still fresh.
    pub(crate) count: f32,
    likeness: u32,
    position: Option<usize>,
}

impl Habits {
    const CAPACITY: usize = 32;

    pub(crate) fn like(
        &self,
        event: &Event,
        me: &Actor,
        habituation: &Habituation,
        now: GameTime,
    ) -> LikeEvents {
        let likeness = likeness(event, me);
        let position = self.0.iter().position(|habit| habit.likeness == likeness);
        LikeEvents {
            count: position.map_or(0.0, |known| self.0[known].count(habituation, now)),
            likeness,
            position,
        }
    }

    /// Adds an event of this `strength` to those that were just found `like` it. When full, it gives up the faintest habit.
    pub(crate) fn note(
        &mut self,
        like: LikeEvents,
        strength: f32,
        habituation: &Habituation,
        now: GameTime,
    ) {
        let habit = Habit {
            likeness: like.likeness,
            count: ((like.count + strength) * 1000.0) as u32,
            at: now,
        };
        let faintest = || {
            let fading =
                |old: &Habit| (old.count as f32, habituation.recovery.halvings(old.at, now));
            let full = (self.0.len() >= Self::CAPACITY).then_some(&self.0)?;
            bounded::weakest(full, fading, |old| old.count(habituation, now))
                .map(|(position, _)| position)
        };
        match like.position.or_else(faintest) {
            Some(position) => self.0[position] = habit,
            None => self.0.push(habit),
        }
    }
}

impl Habit {
    fn count(&self, habituation: &Habituation, now: GameTime) -> f32 {
        self.count as f32 / 1000.0 * habituation.recovery.left(self.at, now)
    }
}

/// Events are alike if they have the same tags in any order, and the onlooker has the same part in them.
fn likeness(event: &Event, me: &Actor) -> u32 {
    let tags = event
        .details
        .action
        .iter()
        .chain(event.details.consequences.iter().map(|(tag, _)| tag))
        .chain(&event.details.objects);
    let [source, target] = [&event.details.source, &event.details.target]
        .map(|actor| u64::from(actor.as_ref().is_some_and(|actor| actor.id() == me.id())));
    let sum = tags.fold(source + 2 * target, |sum, tag| {
        sum.wrapping_add(tag.to_bits())
    });
    (sum ^ (sum >> 32)) as u32
}
