//! What deeds do to relations.

use std::time::Duration;

use affect_core::{ActorId, Emotion, GameTime, Tag, Valence};

use super::Profile;
use crate::{Actor, Appraised, Cause, Mind, Observer};

impl Profile {
    /// Moves the relation with `other` as a deed of theirs would, so that a grudge fades and can be mended.
    pub fn add_to_relation(
        &self,
        mind: &mut Mind,
        other: &Actor,
        amount: Valence,
        now: Duration,
        observer: &mut impl Observer,
    ) {
        if ![mind.actor.id(), Actor::NAME_ONLY].contains(&other.id()) {
            self.shift(mind, other, |_, _| amount.get(), now.into(), observer);
        }
    }

    /// How far the deeds of each of its acquaintances have moved the relation with them.
    #[doc(hidden)]
    pub fn earned<'a>(
        &'a self,
        mind: &'a Mind,
        now: Duration,
    ) -> impl Iterator<Item = (ActorId, f32)> + 'a {
        self.regard(mind, now.into()).earned()
    }

    /// Moves the relation with `doer` by the best less the worst of what their deed made the character feel.
    #[inline]
    pub(super) fn credit(
        &self,
        mind: &mut Mind,
        doer: &Actor,
        (action, target): (Option<Tag>, Option<&Actor>),
        raised: &[Appraised],
        now: GameTime,
        observer: &mut impl Observer,
    ) {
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
        let (mut thanks, mut freshness, mut grievance) = (0.0, 1.0, 0.0);
        for felt in raised.iter().filter(|felt| !is_their_own(felt)) {
            let intensity = felt.intensity.get();
            match felt.emotion {
                Emotion::JOY
                | Emotion::SATISFACTION
                | Emotion::HAPPY_FOR
                | Emotion::ADMIRATION
                | Emotion::GRATITUDE
                    if intensity > thanks =>
                {
                    (thanks, freshness) = (intensity, felt.habituation)
                }
                Emotion::DISTRESS
                | Emotion::FEARS_CONFIRMED
                | Emotion::PITY
                | Emotion::REPROACH
                | Emotion::ANGER
                    if intensity > grievance && !is_excused(felt) =>
                {
                    grievance = intensity
                }
                _ => {}
            }
        }
        let feeling = thanks - grievance;
        if feeling != 0.0 {
            let mends = |action| {
                self.bonding
                    .mends
                    .iter()
                    .any(|&kind| self.values.taxonomy.is_a(action, kind))
            };
            let step = |earned, agent| {
                self.bonding.step(
                    [feeling, freshness],
                    action.is_some_and(mends),
                    earned,
                    agent,
                )
            };
            self.shift(mind, doer, step, now, observer);
        }
    }

    /// `step` is given what `doer` has earned so far, and how far they are seen as an agent.
    #[inline]
    pub(super) fn shift(
        &self,
        mind: &mut Mind,
        doer: &Actor,
        step: impl FnOnce(f32, f32) -> f32,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        let has_groups = self
            .bonding
            .blamed_groups(&mind.actor, doer)
            .next()
            .is_some();
        let before = has_groups.then(|| self.relation(mind, doer, now.into()));
        let mut earned = 0.0;
        let step = |so_far, agent| {
            earned = so_far;
            step(so_far, agent)
        };
        let [mut from, mut to] =
            mind.relations
                .credit(doer, step, &self.values, &self.bonding, now);
        if let Some(before) = before {
            // Only the grudge spreads, as it grows and as it is mended.
            let change = (earned + to.get() - from.get()).min(0.0) - earned.min(0.0);
            let me = mind.actor.clone();
            for group in self
                .bonding
                .blamed_groups(&me, doer)
                .filter(|_| change != 0.0)
            {
                self.bonding
                    .generalise(&mut mind.social_mut().grudges, group, change, now);
            }
            (from, to) = (before, self.relation(mind, doer, now.into()));
        }
        if from != to {
            observer.relation_changed(doer.id(), from, to);
        }
    }
}
