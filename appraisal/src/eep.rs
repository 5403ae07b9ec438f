//! Peña's emotional elicitation process: an event judged by a profile's ratings.

use affect_core::{Emotion, Tag};

use crate::cause::{Verdict, by_sign, compound_of};
use crate::onlooker::Onlooker;
use crate::{Actor, Cause, Judged, Subject};

impl Onlooker<'_> {
    #[inline]
    pub(crate) fn by_ratings(&self, mut raise: impl FnMut(Verdict)) {
        // The doer is often befallen too, and a relation takes some working out.
        let source = self.event.details.source.as_ref();
        let with_source = source.map_or(0.0, |source| self.relation(source));
        let attribution = self.attribution(with_source);
        if let Some(verdict) = attribution {
            raise(verdict);
        }
        for (tag, subject) in &self.event.details.consequences {
            let Some(actor) = self.event.actor(subject, self.me) else {
                continue;
            };
            let relation = match subject {
                Subject::Source => with_source,
                _ => self.relation(actor),
            };
            let well_being = self.fortune(*tag, actor, relation);
            raise(well_being);
            if let Some(attribution) = &attribution
                && let Some(verdict) = self.compound(attribution, &well_being, *tag)
            {
                raise(verdict);
            }
        }
        self.objects(&mut raise);
    }

    #[inline]
    pub(crate) fn objects(&self, raise: &mut impl FnMut(Verdict)) {
        for &object in &self.event.details.objects {
            let appeal = self.values.objects.of(object);
            let emotion = by_sign(appeal, Emotion::LOVE, Emotion::HATE);
            raise(Verdict {
                emotion,
                cause: Cause::Object(object),
                about: None,
                value: appeal,
                weight: 1.0,
            });
        }
    }

    /// Table 4.6, and the rows that it lacks.
    #[inline]
    fn attribution(&self, relation: f32) -> Option<Verdict> {
        let (action, source) = (
            self.event.details.action?,
            self.event.details.source.as_ref()?,
        );
        let praise = self.values.actions.of(action);
        let verdict = |emotion, weight| Verdict {
            emotion,
            cause: Cause::Action(action),
            about: Some(source.id()),
            value: praise,
            weight,
        };
        if self.is_me(source) {
            return Some(verdict(
                by_sign(praise, Emotion::PRIDE, Emotion::SHAME),
                1.0,
            ));
        }
        let judges_everyone = self.values.judges == Judged::Everyone;
        let blame = verdict(
            Emotion::REPROACH,
            relation.abs().max(self.values.least_blame.get()),
        );
        match judges_everyone.then(|| self.worst_harm()).flatten() {
            Some((harm, desirability)) if desirability < praise => Some(Verdict {
                cause: Cause::Harm(harm),
                value: desirability,
                ..blame
            }),
            Some(_) => Some(blame),
            None if relation > 0.0 => Some(verdict(
                by_sign(praise, Emotion::ADMIRATION, Emotion::REPROACH),
                relation,
            )),
            None => (judges_everyone && praise < 0.0).then_some(blame),
        }
    }

    #[inline]
    fn worst_harm(&self) -> Option<(Tag, f32)> {
        let is_mine = |subject| {
            self.event
                .actor(subject, self.me)
                .is_some_and(|actor| self.is_me(actor))
        };
        let mine = self
            .event
            .details
            .consequences
            .iter()
            .filter(|(_, subject)| is_mine(subject));
        let harms = mine
            .map(|&(tag, _)| (tag, self.values.consequences.of(tag)))
            .filter(|&(_, desirability)| desirability < 0.0);
        harms.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    #[inline(always)]
    fn relation(&self, actor: &Actor) -> f32 {
        match self.is_me(actor) {
            true => 1.0,
            false => self.regard.relation(actor),
        }
    }

    pub(crate) fn well_being(&self, consequence: Tag, subject: &Actor) -> Verdict {
        self.fortune(consequence, subject, self.relation(subject))
    }

    /// Table 4.7.
    #[inline(always)]
    fn fortune(&self, consequence: Tag, subject: &Actor, relation: f32) -> Verdict {
        let desirability = self.values.consequences.of(consequence);
        let (if_good, if_bad, weight) = if self.is_me(subject) {
            (Emotion::JOY, Emotion::DISTRESS, 1.0)
        } else if relation > 0.0 {
            (Emotion::HAPPY_FOR, Emotion::PITY, relation)
        } else {
            (Emotion::RESENTMENT, Emotion::GLOATING, -relation)
        };
        let emotion = by_sign(desirability, if_good, if_bad);
        Verdict {
            emotion,
            cause: Cause::Consequence(consequence),
            about: Some(subject.id()),
            value: desirability,
            weight,
        }
    }

    /// Table 4.8.
    #[inline(always)]
    pub(crate) fn compound(
        &self,
        attribution: &Verdict,
        well_being: &Verdict,
        consequence: Tag,
    ) -> Option<Verdict> {
        let emotion = compound_of(attribution.emotion, well_being.emotion)?;
        let norm = |emotion, intensity| self.temperament.push_of(emotion).scaled(intensity).norm();
        Some(Verdict {
            emotion,
            cause: Cause::Compound(consequence),
            about: attribution.about,
            value: norm(attribution.emotion, attribution.intensity()),
            weight: norm(well_being.emotion, well_being.intensity()),
        })
    }
}
