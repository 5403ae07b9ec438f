//! Hope and fear: expectations opened, revised, confirmed, refuted and timed out.

use std::time::Duration;

use affect_core::{ActorId, Emotion, GameTime, Intensity, Tag, Valence};

use super::Profile;
use super::judgement::{Circumstances, Raised};
use crate::cause::Verdict;
use crate::occ::Stance;
use crate::{
    Appraised, Cause, Event, EventId, Expectation, Mind, Observer, Prospect, Settlement, Via,
};

impl Profile {
    /// Has a character expect something of a behavior that it has chosen, or revise what it expects.
    /// Unless the prospect names [someone else](crate::Subject::Other), it befalls the character itself.
    pub fn expect(
        &self,
        mind: &mut Mind,
        prospect: &Prospect,
        now: Duration,
        observer: &mut impl Observer,
    ) {
        self.update(mind, now, observer);
        let plan = Event::new(EventId(0))
            .with_source(&mind.actor)
            .with_target(&mind.actor);
        let circumstances = self.circumstances(mind, None, Via::Senses, 1.0, now.into());
        self.anticipate(
            mind,
            &plan,
            prospect,
            &circumstances,
            Stance::Planning,
            now.into(),
            observer,
        );
    }

    /// Ends the expectation that `consequence` will befall `subject`, and says whether there was one.
    /// An event with that consequence confirms it without this call.
    pub fn settle(
        &self,
        mind: &mut Mind,
        consequence: Tag,
        subject: ActorId,
        settlement: Settlement,
        now: Duration,
        observer: &mut impl Observer,
    ) -> bool {
        self.update(mind, now, observer);
        let closed = mind
            .expectations
            .close(consequence, subject, &mut mind.feelings);
        closed
            .map(|closed| {
                self.conclude(mind, &closed, settlement, Via::Senses, now.into(), observer)
            })
            .is_some()
    }

    #[expect(
        clippy::too_many_arguments,
        reason = "each is a distinct part of one appraisal"
    )]
    pub(super) fn anticipate(
        &self,
        mind: &mut Mind,
        event: &Event,
        prospect: &Prospect,
        circumstances: &Circumstances,
        stance: Stance,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        let Some(subject) = event.actor(&prospect.subject, &mind.actor) else {
            return;
        };
        let judged = || {
            Valence::clamped(self.onlooker(mind, event, now).desirability(
                prospect.consequence,
                subject,
                stance,
            ))
        };
        let mut expectation = Expectation {
            consequence: prospect.consequence,
            subject: subject.id(),
            event: circumstances.event,
            desirability: prospect.desirability.unwrap_or_else(judged),
            stake: self.relation(mind, subject, now.into()),
            likelihood: prospect.likelihood,
            level: Intensity::ZERO,
            deadline: now + prospect.within.unwrap_or(self.patience),
        };
        let before = mind.expectations.close(
            expectation.consequence,
            expectation.subject,
            &mut mind.feelings,
        );
        if prospect.likelihood == Intensity::ZERO {
            return before.iter().for_each(|before| {
                self.conclude(
                    mind,
                    before,
                    Settlement::Refuted,
                    circumstances.via,
                    now,
                    observer,
                )
            });
        }
        let emotion = expectation.feeling().0;
        let felt = self.felt(
            verdict(
                &expectation,
                emotion,
                expectation.stake.get().abs() * prospect.likelihood.get(),
            ),
            circumstances,
        );
        expectation.level = felt.map_or(Intensity::ZERO, |felt| felt.intensity);
        // One that has only faded below the threshold can still come true.
        if felt.is_some() || before.is_some() {
            mind.expectations.open(expectation, &mut mind.feelings);
        }
        // The level is held while the outcome is open. The mood is pushed only by what is new,
        // though under the everyday preset a threat that is repeated weighs again.
        let weighs_again = self.values.has_everyday_reactions
            && stance == Stance::Watching
            && emotion == Emotion::FEAR;
        let old = before.filter(|before| !weighs_again || before.likelihood > prospect.likelihood);
        let rise =
            Intensity::clamped(expectation.level.get() - old.map_or(0.0, |old| old.level.get()));
        if let Some(felt) = felt {
            observer.felt(&felt);
            self.temperament
                .push_mood_as(&mut mind.feelings, emotion, rise, now);
        }
    }

    /// Closes the expectations that `event` fulfils. What was announced brings satisfaction or fears
    /// confirmed, in place of joy or distress.
    pub(super) fn confirm(
        &self,
        mind: &mut Mind,
        event: &Event,
        circumstances: &Circumstances,
        raised: &mut Raised,
    ) {
        for (tag, subject) in &event.details.consequences {
            let subject = event
                .actor(subject, &mind.actor)
                .map(|subject| subject.id());
            let Some(closed) = subject
                .and_then(|subject| mind.expectations.close(*tag, subject, &mut mind.feelings))
            else {
                continue;
            };
            let is_of_it = |felt: &Appraised| matches!(felt.cause, Cause::Consequence(consequence) | Cause::Goal { consequence, .. } if consequence == *tag);
            raised.retain(|felt| {
                !(matches!(felt.emotion, Emotion::JOY | Emotion::DISTRESS)
                    && felt.about == subject
                    && is_of_it(felt))
            });
            raised.extend(
                ending(&closed, Settlement::Confirmed)
                    .and_then(|verdict| self.felt(verdict, circumstances)),
            );
        }
    }

    pub(super) fn time_out(
        &self,
        mind: &mut Mind,
        open: &Expectation,
        observer: &mut impl Observer,
    ) {
        mind.expectations
            .close(open.consequence, open.subject, &mut mind.feelings);
        self.conclude(
            mind,
            open,
            Settlement::Refuted,
            Via::Timeout,
            open.deadline,
            observer,
        );
    }

    fn conclude(
        &self,
        mind: &mut Mind,
        closed: &Expectation,
        settlement: Settlement,
        via: Via,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        let circumstances = self.circumstances(mind, closed.event, via, 1.0, now);
        let felt =
            ending(closed, settlement).and_then(|verdict| self.felt(verdict, &circumstances));
        self.feel(mind, felt.as_slice(), now, observer);
    }
}

/// What comes true is felt in full, however unlikely it seemed. What does not is felt as much as it was hoped for or feared.
fn ending(closed: &Expectation, settlement: Settlement) -> Option<Verdict> {
    match settlement {
        Settlement::Confirmed => Some(verdict(
            closed,
            closed.pick(Emotion::SATISFACTION, Emotion::FEARS_CONFIRMED),
            closed.stake.get().abs(),
        )),
        Settlement::Refuted => {
            let weight =
                closed.level.get() / closed.desirability.get().abs().max(f32::MIN_POSITIVE);
            Some(verdict(
                closed,
                closed.pick(Emotion::DISAPPOINTMENT, Emotion::RELIEF),
                weight,
            ))
        }
        Settlement::Abandoned => None,
    }
}

fn verdict(expectation: &Expectation, emotion: Emotion, weight: f32) -> Verdict {
    Verdict {
        emotion,
        cause: Cause::Prospect(expectation.consequence),
        about: Some(expectation.subject),
        value: expectation.desirability.get(),
        weight,
    }
}
