//! What an event does to a mind, whether it is perceived or heard of.

use std::time::Duration;

use affect_core::{Emotion, GameTime, Intensity, Place, Valence};

use super::Profile;
use super::judgement::Raised;
use crate::occ::Stance;
use crate::{Actor, Appraised, Cause, Event, Memory, Mind, Observer, Via};

/// What is left of a story's credence after one telling, even between the best of friends.
/// It makes every rumour die out.
const RETELLING: f32 = 0.9;

/// How an event reaches a character.
#[derive(Clone, Copy)]
struct Arrival {
    via: Via,
    credence: f32,
    nearness: f32,
    happened: GameTime,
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
            .and_then(|half| Some((mind.place()?, event.place?, half)));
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

    /// Has a character hear `teller` tell one of their memories. It feels it as far as it believes it,
    /// and says whether it does. Of a story that it knows, only a doer that it did not know is news.
    pub fn hear(
        &self,
        mind: &mut Mind,
        teller: &Actor,
        story: &Memory,
        now: Duration,
        observer: &mut impl Observer,
    ) -> bool {
        self.update(mind, now, observer);
        let credence = story.credence.get() * self.trust_in(mind, teller, now).get() * RETELLING;
        let is_believed = credence >= self.remembering.floor;
        if is_believed {
            let arrival = Arrival {
                via: Via::Hearsay(teller.id()),
                credence,
                nearness: 1.0,
                happened: story.at,
            };
            self.experience(mind, &story.event, arrival, now.into(), observer);
        }
        is_believed
    }

    /// Tells `observer` what a character would feel about `event` if it brought that about itself, without changing it.
    /// Its interests, which it has no say in, do not count; nor does habituation.
    pub fn imagine(&self, mind: &Mind, event: &Event, now: Duration, observer: &mut impl Observer) {
        let raised = self.judge_afresh(mind, event, Stance::Planning, Via::Senses, 1.0, now.into());
        raised.iter().for_each(|emotion| observer.felt(emotion));
    }

    /// How far a character believes `teller`: wholly a full friend, and not at all a full foe.
    fn trust_in(&self, mind: &Mind, teller: &Actor, now: Duration) -> Intensity {
        let (relation, base) = (self.relation(mind, teller, now).get(), self.trust.get());
        Intensity::clamped(base + relation * if relation > 0.0 { 1.0 - base } else { base })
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
    fn experience(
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
            if let (Some(position), Some(doer)) = (mind.memories.position(event), &event.source) {
                self.learn_doer(mind, position, doer, arrival.credence, now, observer);
            }
            return;
        }
        let mut circumstances = self.circumstances(
            mind,
            Some(event.id),
            arrival.via,
            event.strength.get() * arrival.credence * arrival.nearness,
            now,
        );
        let like_events = self.habituation.applies().then(|| {
            mind.habits
                .count(event, &mind.actor, &self.habituation, now)
        });
        circumstances.habituation =
            like_events.map_or([1.0; 2], |count| self.habituation.left(count));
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
        self.feel(mind, &raised, now, observer);
        if let Some(stress) = self.temperament.stress() {
            self.take_strain(stress, mind, event, &raised, &circumstances, now, observer);
        }
        for prospect in &event.prospects {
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

        if let Some(count) = like_events.filter(|_| !raised.is_empty()) {
            mind.habits.note(
                event,
                &mind.actor,
                count + circumstances.scale,
                &self.habituation,
                now,
            );
        }
        if !self.cares.is_empty && arrival.via == Via::Senses {
            self.note_fulfilments(mind, event, now);
        }
        if let Some(doer) = &event.source {
            self.credit(mind, doer, event.target.as_ref(), &raised, now, observer);
        }
        if remembers {
            mind.memories.count(event);
            let importance = self.importance(mind, event, &raised, arrival.credence, now);
            if importance.get() >= self.remembering.floor {
                let memory = Memory {
                    at: arrival.happened,
                    credence: Intensity::clamped(arrival.credence),
                    ..self.memory_of(mind, event, &raised, importance, now)
                };
                mind.memories.keep(memory, &self.remembering, now);
            }
        }
    }

    #[inline]
    pub(super) fn feel(
        &self,
        mind: &mut Mind,
        raised: &[Appraised],
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        raised.iter().for_each(|emotion| observer.felt(emotion));
        self.temperament.feel_at(
            &mut mind.feelings,
            raised
                .iter()
                .map(|emotion| (emotion.emotion, emotion.intensity, emotion.value.abs())),
            now,
        );
    }

    /// Moves the relation with `doer` by the best less the worst of what their deed made the character feel.
    #[inline]
    pub(super) fn credit(
        &self,
        mind: &mut Mind,
        doer: &Actor,
        target: Option<&Actor>,
        raised: &[Appraised],
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        const THANKED: [Emotion; 5] = [
            Emotion::JOY,
            Emotion::SATISFACTION,
            Emotion::HAPPY_FOR,
            Emotion::ADMIRATION,
            Emotion::GRATITUDE,
        ];
        const RESENTED: [Emotion; 5] = [
            Emotion::DISTRESS,
            Emotion::FEARS_CONFIRMED,
            Emotion::PITY,
            Emotion::REPROACH,
            Emotion::ANGER,
        ];
        if self.bonding.rate == 0.0 || doer.id() == mind.actor.id() || doer.id() == Actor::NAME_ONLY
        {
            return;
        }
        // A friend's own luck, good or bad, is nothing that they did to anyone.
        let is_their_own = |felt: &Appraised| {
            matches!(felt.emotion, Emotion::HAPPY_FOR | Emotion::PITY)
                && felt.about == Some(doer.id())
        };
        // What is done to a foe may be frowned on, but is not held against the doer.
        let is_excused = |felt: &Appraised| {
            felt.emotion == Emotion::REPROACH
                && matches!(felt.cause, Cause::Action(_) | Cause::Standard(_))
                && target.is_some_and(|target| {
                    target.id() != doer.id()
                        && self.standing(mind, target, now.into()) < Valence::ZERO
                })
        };
        let strongest = |among: [Emotion; 5]| {
            let felt = raised.iter().filter(|felt| {
                among.contains(&felt.emotion) && !is_their_own(felt) && !is_excused(felt)
            });
            felt.fold((0.0, 1.0), |strongest, felt| {
                if felt.intensity.get() > strongest.0 {
                    (felt.intensity.get(), felt.habituation)
                } else {
                    strongest
                }
            })
        };
        let ((thanks, freshness), (grievance, _)) = (strongest(THANKED), strongest(RESENTED));
        let feeling = thanks - grievance;
        if feeling != 0.0 {
            let [from, to] =
                mind.relations
                    .credit(doer, [feeling, freshness], &self.values, &self.bonding, now);
            if from != to {
                observer.relation_changed(doer.id(), from, to);
            }
        }
    }

    fn note_fulfilments(&self, mind: &mut Mind, event: &Event, now: GameTime) {
        for (consequence, subject) in &event.consequences {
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
