//! Silverman's equations for OCC: an event judged by a profile's concern trees.

use affect_core::{Emotion, Tag};
use smallvec::SmallVec;

use crate::cause::{Verdict, by_sign, compound_of};
use crate::concerns::Touch;
use crate::onlooker::Onlooker;
use crate::{Actor, Cause, GoalKind, Relationship, Whom};

/// Which of its goals a character counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    Watching,
    /// It weighs a deed of its own, so interests do not count.
    Planning,
}

/// How far apart praise and well-being may be, and still make a compound.
const CLOSE: f32 = 0.2 + 1e-6;

impl Onlooker<'_> {
    pub(crate) fn by_concerns(&self, stance: Stance, raise: &mut impl FnMut(Verdict)) {
        // For compounds: each emotion's first verdict, and the sum of them all.
        let mut totals = SmallVec::<[(Verdict, f32); 8]>::new();
        let mut count = |verdict: Verdict| {
            let intensity = verdict.intensity().get();
            match totals
                .iter_mut()
                .find(|(known, _)| known.emotion == verdict.emotion)
            {
                Some((_, total)) => *total += intensity,
                None if intensity > 0.0 => totals.push((verdict, intensity)),
                None => {}
            }
            raise(verdict);
        };
        for (consequence, subject) in &self.event.details.consequences {
            self.event
                .actor(subject, self.me)
                .into_iter()
                .for_each(|subject| self.goals(*consequence, subject, stance, &mut count));
        }
        self.standards(&mut count);
        self.preferences(&mut count);
        for &(attribution, praise) in &totals {
            let Cause::Standard(standard) = attribution.cause else {
                continue;
            };
            for &(well_being, total) in totals
                .iter()
                .filter(|(_, total)| (praise - total).abs() <= CLOSE)
            {
                let Some(emotion) = compound_of(attribution.emotion, well_being.emotion) else {
                    continue;
                };
                raise(Verdict {
                    emotion,
                    cause: Cause::Concerns(standard),
                    about: attribution.about,
                    value: praise.max(total),
                    weight: 1.0,
                });
            }
        }
    }

    /// How good `consequence` would be for `subject`, by ratings and goals together.
    pub(crate) fn desirability(&self, consequence: Tag, subject: &Actor, stance: Stance) -> f32 {
        let goals: f32 = self
            .goals_touched(consequence, subject, stance)
            .map(|(touch, urgency)| touch.weight * urgency)
            .sum();
        (self.values.consequences.of(consequence) + goals).clamp(-1.0, 1.0)
    }

    /// Each with how much of its weight counts now.
    fn goals_touched(
        &self,
        consequence: Tag,
        subject: &Actor,
        stance: Stance,
    ) -> impl Iterator<Item = (&Touch, f32)> {
        let is_mine = self.is_me(subject);
        let concerns = if is_mine {
            &self.cares.own
        } else {
            self.cares.of(subject)
        };
        let counted = concerns
            .goals
            .touched_by(consequence)
            .iter()
            .filter(move |touch| {
                !(is_mine && stance == Stance::Planning && touch.kind == GoalKind::Interest)
            });
        counted.map(move |touch| {
            (
                touch,
                if is_mine {
                    self.fulfilments.urgency(touch, self.now)
                } else {
                    1.0
                },
            )
        })
    }

    fn goals(
        &self,
        consequence: Tag,
        subject: &Actor,
        stance: Stance,
        raise: &mut impl FnMut(Verdict),
    ) {
        for (touch, urgency) in self.goals_touched(consequence, subject, stance) {
            let cause = Cause::Goal {
                concern: touch.concern,
                consequence,
            };
            let mut feel = |if_met, if_thwarted, weight| {
                raise(Verdict {
                    emotion: by_sign(touch.weight, if_met, if_thwarted),
                    cause,
                    about: Some(subject.id()),
                    value: touch.weight,
                    weight,
                });
            };
            if self.is_me(subject) {
                feel(Emotion::JOY, Emotion::DISTRESS, urgency);
            } else {
                let Relationship {
                    liking, disliking, ..
                } = self.regard.of(subject);
                feel(Emotion::HAPPY_FOR, Emotion::PITY, liking.get());
                feel(Emotion::RESENTMENT, Emotion::GLOATING, disliking.get());
            }
        }
    }

    fn standards(&self, raise: &mut impl FnMut(Verdict)) {
        let Some(doer) = &self.event.details.source else {
            return;
        };
        let tags = self
            .event
            .details
            .action
            .into_iter()
            .chain(self.event.details.consequences.iter().map(|(tag, _)| *tag));
        let mut judged = SmallVec::<[(Tag, bool); 8]>::new();
        for touch in tags.flat_map(|tag| self.cares.own.standards.touched_by(tag)) {
            // A deed and its outcome may break one standard, and that is one breach.
            let breach = (touch.concern, touch.weight < 0.0);
            if judged.contains(&breach) {
                continue;
            }
            judged.push(breach);
            // What is done to a mere thing is no matter of morals.
            let victim = self
                .event
                .details
                .target
                .as_ref()
                .filter(|target| !self.is_me(target))
                .map_or(1.0, |target| self.regard.of(target).agent.get());
            let mut feel = |if_kept, if_broken, weight: f32| {
                let emotion = by_sign(touch.weight, if_kept, if_broken);
                raise(Verdict {
                    emotion,
                    cause: Cause::Standard(touch.concern),
                    about: Some(doer.id()),
                    value: touch.weight,
                    weight: weight * victim,
                });
            };
            if self.is_me(doer) {
                feel(Emotion::PRIDE, Emotion::SHAME, 1.0);
            } else {
                let Relationship { unit, agent, .. } = self.regard.of(doer);
                feel(Emotion::PRIDE, Emotion::SHAME, unit.get());
                feel(
                    Emotion::ADMIRATION,
                    Emotion::REPROACH,
                    (1.0 - unit.get()).midpoint(agent.get()),
                );
            }
        }
    }

    fn preferences(&self, raise: &mut impl FnMut(Verdict)) {
        for &object in &self.event.details.objects {
            for touch in self.cares.own.preferences.touched_by(object) {
                let actor = self
                    .event
                    .actors()
                    .find(|actor| actor.name() == Some(object));
                let relationship = actor
                    .map(|actor| self.regard.of(actor))
                    .or_else(|| self.regard.with(Whom::Name(object)))
                    .unwrap_or_default();
                let weight = relationship.object.get()
                    * (1.0 + (relationship.familiarity.get() / 2.0).copysign(touch.weight));
                let emotion = by_sign(touch.weight, Emotion::LIKING, Emotion::DISLIKING);
                raise(Verdict {
                    emotion,
                    cause: Cause::Preference(touch.concern),
                    about: actor.map(Actor::id),
                    value: touch.weight,
                    weight,
                });
            }
        }
    }
}
