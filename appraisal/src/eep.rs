//! Peña's emotional elicitation process: from one event to the emotions that it raises.

use affect_core::{ActorId, Emotion, Intensity, Tag, Temperament};

use crate::relations::Relations;
use crate::values::Values;
use crate::{Actor, Appraised, Cause, Event, Judged};

/// One character looking at one event.
pub(crate) struct Eep<'a> {
    pub(crate) values: &'a Values,
    pub(crate) temperament: &'a Temperament,
    pub(crate) relations: &'a Relations,
    pub(crate) me: &'a Actor,
    pub(crate) event: &'a Event,
    pub(crate) scale: f32,
}

/// An emotion before the event's strength and distance are counted.
#[derive(Clone, Copy)]
struct Verdict {
    emotion: Emotion,
    cause: Cause,
    about: Option<ActorId>,
    value: f32,
    weight: f32,
}

impl Verdict {
    #[inline]
    fn intensity(&self) -> Intensity {
        Intensity::clamped(self.value.abs() * self.weight)
    }
}

impl Eep<'_> {
    #[inline]
    pub(crate) fn appraise(&self, mut raise: impl FnMut(Appraised)) {
        let mut raise = |verdict: Verdict| {
            let intensity = Intensity::clamped(verdict.intensity().get() * self.scale);
            if intensity > Intensity::ZERO {
                let Verdict {
                    emotion,
                    cause,
                    about,
                    value,
                    weight,
                } = verdict;
                raise(Appraised {
                    emotion,
                    intensity,
                    event: self.event.id,
                    cause,
                    about,
                    value,
                    weight,
                    scale: self.scale,
                });
            }
        };
        let attribution = self.attribution();
        attribution.into_iter().for_each(&mut raise);
        for (tag, subject) in &self.event.consequences {
            let Some(subject) = self.event.actor(subject, self.me) else {
                continue;
            };
            let well_being = self.well_being(*tag, subject);
            raise(well_being);
            attribution
                .and_then(|attribution| self.compound(&attribution, &well_being, *tag))
                .into_iter()
                .for_each(&mut raise);
        }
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
        if source.id() == self.me.id() {
            return Some(verdict(
                by_sign(praise, Emotion::PRIDE, Emotion::SHAME),
                1.0,
            ));
        }
        let relation = self.relations.with(source, self.values).get();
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
                .is_some_and(|actor| actor.id() == self.me.id())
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
    fn well_being(&self, consequence: Tag, subject: &Actor) -> Verdict {
        let desirability = self.values.consequences.of(consequence);
        let (if_good, if_bad, weight) = if subject.id() == self.me.id() {
            (Emotion::JOY, Emotion::DISTRESS, 1.0)
        } else {
            match self.relations.with(subject, self.values).get() {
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
    fn compound(
        &self,
        attribution: &Verdict,
        well_being: &Verdict,
        consequence: Tag,
    ) -> Option<Verdict> {
        let emotion = match (attribution.emotion, well_being.emotion) {
            (Emotion::PRIDE, Emotion::JOY) => Emotion::GRATIFICATION,
            (Emotion::SHAME, Emotion::DISTRESS) => Emotion::REMORSE,
            (Emotion::ADMIRATION, Emotion::JOY) => Emotion::GRATITUDE,
            (Emotion::REPROACH, Emotion::DISTRESS) => Emotion::ANGER,
            _ => return None,
        };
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

#[inline]
fn by_sign(value: f32, if_positive: Emotion, if_negative: Emotion) -> Emotion {
    if value > 0.0 {
        if_positive
    } else {
        if_negative
    }
}
