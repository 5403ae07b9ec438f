//! The everyday preset: whom to blame or thank, and whether a wrong angers or frightens.
//!
//! Coping potential is Lazarus's secondary appraisal. None of the five papers has it.

use affect_core::{BigFive, Emotion, EmotionView, Felt, Pad, Tag};

use crate::cause::{Verdict, by_sign};
use crate::occ::Stance;
use crate::onlooker::Onlooker;
use crate::{Actor, Cause};

/// How much a wrong to a full friend counts beside one to oneself.
const ON_BEHALF: f32 = 0.6;

/// How well a rested character with this personality copes with being wronged.
pub(crate) fn coping_potential(personality: &BigFive) -> f32 {
    (0.8 + 0.3 * (personality.extraversion - personality.agreeableness - personality.neuroticism))
        .max(0.0)
}

/// What is left of that `potential`, or gained, by how much in control it feels and how worn out it is.
pub(crate) fn coping_now(potential: f32, felt: &Felt<'_>, rest: Pad) -> f32 {
    potential + 0.4 * felt.pad().compose(-rest).dominance()
        - 0.3 * felt.level(Emotion::FATIGUE).get()
}

impl Onlooker<'_> {
    /// In place of [`by_ratings`](Self::by_ratings). `coping` is asked for only if there is a wrong.
    pub(crate) fn by_everyday_reactions(
        &self,
        coping: impl Fn() -> f32,
        raise: &mut impl FnMut(Verdict),
    ) {
        let deed = self
            .event
            .details
            .action
            .zip(self.event.details.source.as_ref());
        let judgement = deed.map(|(action, doer)| self.judgement(action, doer));
        // The worst outcome for oneself or a friend, and the best for oneself, each with how much its subject counts.
        let (mut wrong, mut favour) = (None::<(Tag, f32, f32)>, None::<(Tag, f32)>);
        for (tag, subject) in &self.event.details.consequences {
            let Some(subject) = self.event.actor(subject, self.me) else {
                continue;
            };
            let well_being = self.well_being(*tag, subject);
            raise(well_being);
            if let Some(own) = judgement.filter(|verdict| verdict.about == Some(self.me.id())) {
                self.compound(&own, &well_being, *tag)
                    .into_iter()
                    .for_each(&mut *raise);
            }

            let desirability = self.desirability(*tag, subject, Stance::Watching);
            let is_doer = deed.is_some_and(|(_, doer)| doer.id() == subject.id());
            let stake = if self.is_me(subject) {
                1.0
            } else if is_doer {
                0.0
            } else {
                self.regard.standing(subject).max(0.0) * ON_BEHALF
            };
            if desirability * stake < wrong.map_or(0.0, |(_, value, stake)| value * stake) {
                wrong = Some((*tag, desirability, stake));
            } else if self.is_me(subject) && desirability > favour.map_or(0.0, |(_, value)| value) {
                favour = Some((*tag, desirability));
            }
        }
        self.objects(raise);

        let (Some((_, doer)), Some(judgement)) = (deed, judgement) else {
            return;
        };
        let held_to_account = |emotion, tag, value, weight| Verdict {
            emotion,
            cause: Cause::Agency(tag),
            about: Some(doer.id()),
            value,
            weight,
        };
        match (wrong, favour) {
            _ if self.is_me(doer) => raise(judgement),
            (Some((tag, value, stake)), _) => {
                let coping = coping();
                let [angered, frightened] =
                    [2.0 * coping - 0.5, 2.0 - 2.0 * coping].map(|share| share.clamp(0.0, 1.0));
                raise(held_to_account(Emotion::ANGER, tag, value, stake * angered));
                raise(held_to_account(
                    Emotion::FEAR,
                    tag,
                    value,
                    stake * frightened,
                ));
                if judgement.value < 0.0 {
                    raise(Verdict {
                        weight: judgement.weight * angered,
                        ..judgement
                    });
                }
            }
            (None, Some((tag, value))) if judgement.value > 0.0 => {
                raise(judgement);
                raise(held_to_account(Emotion::GRATITUDE, tag, value, 1.0));
            }
            (None, _) => raise(judgement),
        }
    }

    /// Anyone is blamed, and anyone but a foe admired. A blameworthy deed is wholly excused if its target is disliked at 0.5.
    fn judgement(&self, action: Tag, doer: &Actor) -> Verdict {
        let (praise, least) = (
            self.values.actions.of(action),
            self.values.least_blame.get(),
        );
        let relation = if self.is_me(doer) {
            1.0
        } else {
            self.regard.standing(doer)
        };
        let enmity = self
            .event
            .details
            .target
            .as_ref()
            .filter(|target| !self.is_me(target))
            .map_or(0.0, |target| -self.regard.standing(target));
        let weight = match praise > 0.0 {
            true if relation < 0.0 => 0.0,
            true => relation.max(least),
            false => relation.abs().max(least) * (1.0 - 2.0 * enmity).clamp(0.0, 1.0),
        };
        let emotion = match self.is_me(doer) {
            true => by_sign(praise, Emotion::PRIDE, Emotion::SHAME),
            false => by_sign(praise, Emotion::ADMIRATION, Emotion::REPROACH),
        };
        Verdict {
            emotion,
            cause: Cause::Action(action),
            about: Some(doer.id()),
            value: praise,
            weight,
        }
    }
}
