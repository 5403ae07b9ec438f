//! Peña's emotional elicitation process: an event judged by a profile's ratings.

use affect_core::{Emotion, Tag};

use crate::cause::{Verdict, by_sign, compound_of};
use crate::onlooker::Onlooker;
use crate::{Actor, Cause, Judged};

impl Onlooker<'_> {
    #[inline]
    pub(crate) fn by_ratings(&self, mut raise: impl FnMut(Verdict)) {
        let attribution = self.attribution();
        if let Some(verdict) = attribution {
            raise(verdict);
        }
        for (tag, subject) in &self.event.consequences {
            let Some(subject) = self.event.actor(subject, self.me) else {
                continue;
            };
            let well_being = self.well_being(*tag, subject);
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
        for &object in &self.event.objects {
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
    fn attribution(&self) -> Option<Verdict> {
        let (action, source) = (self.event.action?, self.event.source.as_ref()?);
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
        let relation = self.regard.relation(source);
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
            .consequences
            .iter()
            .filter(|(_, subject)| is_mine(subject));
        let harms = mine
            .map(|&(tag, _)| (tag, self.values.consequences.of(tag)))
            .filter(|&(_, desirability)| desirability < 0.0);
        harms.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Table 4.7.
    #[inline]
    pub(crate) fn well_being(&self, consequence: Tag, subject: &Actor) -> Verdict {
        let desirability = self.values.consequences.of(consequence);
        let (if_good, if_bad, weight) = if self.is_me(subject) {
            (Emotion::JOY, Emotion::DISTRESS, 1.0)
        } else {
            match self.regard.relation(subject) {
                relation if relation > 0.0 => (Emotion::HAPPY_FOR, Emotion::PITY, relation),
                relation => (Emotion::RESENTMENT, Emotion::GLOATING, -relation),
            }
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
    #[inline]
    pub(crate) fn compound(
        &self,
        attribution: &Verdict,
        well_being: &Verdict,
        consequence: Tag,
    ) -> Option<Verdict> {
        let emotion = compound_of(attribution.emotion, well_being.emotion)?;
        let norm = |part: &Verdict| {
            self.temperament
                .push_of(part.emotion)
                .scaled(part.intensity())
                .norm()
        };
        Some(Verdict {
            emotion,
            cause: Cause::Compound(consequence),
            about: attribution.about,
            value: norm(attribution),
            weight: norm(well_being),
        })
    }
}
