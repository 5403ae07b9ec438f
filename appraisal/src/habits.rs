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

/// Once it is full, the faintest comes first. All fade at one rate, so time does not change their order.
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

    /// Puts a full list in order, which one of format 1 or from before an edit is not. Rounding alone moves none.
    pub(crate) fn sort(&mut self, habituation: &Habituation) {
        if self.0.len() < Self::CAPACITY {
            return;
        }
        let now = self
            .0
            .iter()
            .map(|habit| habit.at)
            .max()
            .unwrap_or_default();
        let count = |habit: &Habit| habit.count(habituation, now);
        if !self.0.is_sorted_by(|a, b| count(a) <= count(b) + 0.01) {
            self.0.sort_by_cached_key(|habit| count(habit).to_bits());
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
        if self.0.len() < Self::CAPACITY {
            match like.position {
                Some(position) => self.0[position] = habit,
                None => bounded::push(&mut self.0, habit, Self::CAPACITY),
            }
            return self.sort(habituation);
        }
        // Fading only lowers a count, so most need no exponential.
        let is_stronger = |old: &Habit| {
            old.count > habit.count && old.count(habituation, now) > habit.count(habituation, now)
        };
        let rest = &mut self.0[like.position.unwrap_or(0)..];
        let fainter = rest[1..].iter().take_while(|old| !is_stronger(old)).count();
        rest.copy_within(1..=fainter, 0);
        rest[fainter] = habit;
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

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use affect_core::ActorId;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::EventId;

    #[test]
    fn it_keeps_the_habits_that_working_out_every_count_keeps() {
        let spec = HabituationSpec::default();
        let habituation = Habituation::compile(&spec, Preset::default(), &mut Problems::new());
        let (mut rng, me) = (Xoshiro256PlusPlus::seed_from_u64(1), Actor::new(ActorId(0)));
        let (mut habits, mut plain) = (Habits::default(), HashMap::<u32, (f64, f64)>::new());
        for step in 0..2000 {
            let (seconds, now) = (
                step as f64 * 2.0,
                GameTime::from_nanos(step * 2_000_000_000),
            );
            let left = |&(count, at): &(f64, f64)| count * libm::exp2((at - seconds) / 300.0);
            let (kind, strength) = (rng.random_range(0..80), rng.random_range(0.1..1.0));
            let event = Event::new(EventId(step)).with_action(kind.to_string().as_str());
            let like = habits.like(&event, &me, &habituation, now);
            let count = plain.remove(&kind).as_ref().map_or(0.0, left);
            assert!((f64::from(like.count) - count).abs() < 2e-3, "{step}");
            habits.note(like, strength, &habituation, now);
            if step % 100 == 99 {
                habits.0.reverse();
                habits.sort(&habituation);
            }
            if plain.len() == Habits::CAPACITY {
                let faintest = plain.iter().min_by(|a, b| left(a.1).total_cmp(&left(b.1)));
                plain.remove(&faintest.map(|(&kind, _)| kind).unwrap());
            }
            let thousandths = ((count + f64::from(strength)) * 1000.0).floor();
            plain.insert(kind, (thousandths / 1000.0, seconds));
        }
    }
}
