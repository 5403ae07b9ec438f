//! What an event does to a mind, whether it is perceived or heard of.

use std::time::Duration;

use affect_core::{GameTime, Intensity, Place};

use super::Profile;
use super::judgement::Raised;
use crate::occ::Stance;
use crate::{Appraised, Cause, Event, Memory, Mind, Observer, Via};

/// How an event reaches a character.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) via: Via,
    pub(super) credence: f32,
    pub(super) nearness: f32,
    pub(super) happened: GameTime,
}

impl Profile {
    /// Has a character perceive `event` at `now`, feel what its values make of it, and tell `observer` why.
    pub fn appraise(
        &self,
        mind: &mut Mind,
        event: &Event,
        now: Duration,
        observer: &mut impl Observer,
    ) {
        self.update(mind, now, observer);
        let places = self
            .values
            .half_distance
            .and_then(|half| Some((mind.place()?, event.details.place?, half)));
        // Another area is as far away as can be.
        let nearness = places.map_or(1.0, |(here, there, half)| {
            here.distance(there)
                .map_or(0.0, |distance| libm::exp2f(-distance / half))
        });
        self.experience(
            mind,
            event,
            Arrival {
                via: Via::Senses,
                credence: 1.0,
                nearness,
                happened: now.into(),
            },
            now.into(),
            observer,
        );
    }

    /// Tells `observer` what a character would feel about `event` if it brought that about itself, without changing it.
    /// Its interests, which it has no say in, do not count; nor does habituation.
    pub fn imagine(&self, mind: &Mind, event: &Event, now: Duration, observer: &mut impl Observer) {
        let raised = self.judge_afresh(mind, event, Stance::Planning, Via::Senses, 1.0, now.into());
        raised.iter().for_each(|emotion| observer.felt(emotion));
    }

    /// Lets all that has fallen due by `now` happen, each at its own time: expectations time out, and
    /// the place where the character stands brings back its memories. Other calls do this first.
    #[inline]
    pub fn update(&self, mind: &mut Mind, now: Duration, observer: &mut impl Observer) {
        if !mind.expectations.0.is_empty() || self.remembering.ecphory.is_some() {
            self.catch_up(mind, now.into(), observer);
        }
    }

    /// Says where a character is from `now` on.
    pub fn move_to(
        &self,
        mind: &mut Mind,
        place: Place,
        now: Duration,
        observer: &mut impl Observer,
    ) {
        self.update(mind, now, observer);
        if mind.place() != Some(place) {
            mind.whereabouts = Some((place, now.into()));
            self.update(mind, now, observer);
        }
    }

    fn catch_up(&self, mind: &mut Mind, now: GameTime, observer: &mut impl Observer) {
        loop {
            let overdue = mind
                .expectations
                .soonest()
                .filter(|open| open.deadline <= now);
            let stirring = self
                .next_recall(mind)
                .filter(|&(_, due)| due <= now && overdue.is_none_or(|open| due < open.deadline));
            match (stirring, overdue) {
                (Some((position, due)), _) => self.relive(mind, position, due, observer),
                (None, Some(open)) => self.time_out(mind, &open, observer),
                (None, None) => return,
            }
        }
    }

    #[inline]
    pub(super) fn experience(
        &self,
        mind: &mut Mind,
        event: &Event,
        arrival: Arrival,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        observer.noticed(event);
        let remembers = self.remembering.capacity > 0;
        if remembers && mind.memories.has_counted(event) {
            if let (Some(position), Some(doer)) =
                (mind.memories.position(event), &event.details.source)
            {
                self.learn_doer(mind, position, doer, arrival.credence, now, observer);
            }
            return;
        }
        let mut circumstances = self.circumstances(
            mind,
            Some(event.id()),
            arrival.via,
            event.strength().get() * arrival.credence * arrival.nearness,
            now,
        );
        let like_events = self
            .habituation
            .applies()
            .then(|| mind.habits.like(event, &mind.actor, &self.habituation, now));
        circumstances.habituation =
            like_events.map_or([1.0; 2], |like| self.habituation.left(like.count));
        let mut raised = Raised::new();
        self.judge(
            mind,
            event,
            &circumstances,
            Stance::Watching,
            now,
            &mut raised,
        );
        if !mind.expectations.0.is_empty() {
            self.confirm(mind, event, &circumstances, &mut raised);
        }
        if !raised.is_empty() {
            self.feel(mind, &raised, now, observer);
        }
        if let Some(stress) = self.temperament.stress() {
            self.take_strain(stress, mind, event, &raised, &circumstances, now, observer);
        }
        for prospect in &event.details.prospects {
            self.anticipate(
                mind,
                event,
                prospect,
                &circumstances,
                Stance::Watching,
                now,
                observer,
            );
        }

        if let Some(like) = like_events.filter(|_| !raised.is_empty()) {
            mind.habits
                .note(like, circumstances.scale, &self.habituation, now);
        }
        if !self.cares.is_empty && arrival.via == Via::Senses {
            self.note_fulfilments(mind, event, now);
        }
        if self.bonding.rate > 0.0
            && !raised.is_empty()
            && let Some(doer) = &event.details.source
        {
            self.credit(
                mind,
                doer,
                (event.details.action, event.details.target.as_ref()),
                &raised,
                now,
                observer,
            );
        }
        if remembers {
            mind.memories.count(event);
            let importance = self.importance(mind, event, &raised, arrival.credence, now);
            if mind.memories.may_keep(importance, &self.remembering, now) {
                let memory = Memory {
                    at: arrival.happened,
                    credence: Intensity::clamped(arrival.credence),
                    ..self.memory_of(mind, event, &raised, importance, now)
                };
                mind.memories.keep(memory, &self.remembering, now);
            }
        }
    }

    #[inline(always)]
    pub(super) fn feel(
        &self,
        mind: &mut Mind,
        raised: &[Appraised],
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        raised.iter().for_each(|felt| observer.felt(felt));
        // Only rules soothe.
        if !self.rules.is_empty() {
            for felt in raised {
                if let Cause::Soothing { emotion, .. } = felt.cause {
                    let share = Intensity::clamped(felt.value * felt.scale * felt.habituation);
                    self.temperament
                        .soothe(&mut mind.feelings, emotion, share, now.into());
                }
            }
        }
        self.temperament.feel_at(
            &mut mind.feelings,
            raised.iter().map(|emotion| {
                (
                    emotion.emotion,
                    emotion.intensity,
                    if emotion.cause == Cause::Contagion {
                        0.0
                    } else {
                        emotion.value.abs()
                    },
                )
            }),
            now,
        );
    }

    fn note_fulfilments(&self, mind: &mut Mind, event: &Event, now: GameTime) {
        for (consequence, subject) in &event.details.consequences {
            if event
                .actor(subject, &mind.actor)
                .is_some_and(|actor| actor.id() == mind.actor.id())
            {
                let met = self
                    .cares
                    .own
                    .goals
                    .touched_by(*consequence)
                    .iter()
                    .filter(|goal| goal.every.is_some() && goal.weight > 0.0);
                met.for_each(|goal| mind.fulfilments.note(goal.concern, now));
            }
        }
    }
}
