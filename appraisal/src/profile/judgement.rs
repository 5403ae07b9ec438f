//! From an event to the emotions that it would raise. Nothing here changes a mind.

use affect_core::{Emotion, GameTime, Intensity, Valence};
use smallvec::SmallVec;

use super::Profile;
use crate::cause::Verdict;
use crate::everyday;
use crate::occ::Stance;
use crate::{Appraised, Event, EventId, Mind, Via};

pub(super) type Raised = SmallVec<[Appraised; 12]>;

/// All that bears on an emotion's intensity besides the character's values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circumstances {
    pub(super) event: Option<EventId>,
    pub(super) via: Via,
    pub(super) scale: f32,
    /// For pleasant and for unpleasant emotions, as is `bias`.
    pub(super) habituation: [f32; 2],
    bias: [f32; 2],
}

impl Profile {
    #[inline]
    pub(super) fn circumstances(
        &self,
        mind: &Mind,
        event: Option<EventId>,
        via: Via,
        scale: f32,
        now: GameTime,
    ) -> Circumstances {
        let pleasure = if self.sensitivity.mood_bias > 0.0 {
            self.read(mind, now.into()).pad().pleasure()
        } else {
            0.0
        };
        Circumstances {
            event,
            via,
            scale: if self.is_enabled { scale } else { 0.0 },
            habituation: [1.0; 2],
            bias: self.sensitivity.bias(pleasure, mind.feelings.personality()),
        }
    }

    /// What `event` raises at `force` times its strength, with no habituation.
    pub(super) fn judge_afresh(
        &self,
        mind: &Mind,
        event: &Event,
        stance: Stance,
        via: Via,
        force: f32,
        now: GameTime,
    ) -> Raised {
        let mut raised = Raised::new();
        let circumstances = self.circumstances(
            mind,
            Some(event.id()),
            via,
            event.strength().get() * force,
            now,
        );
        self.judge(mind, event, &circumstances, stance, now, &mut raised);
        raised
    }

    /// Adds to `raised` what ratings, concerns and rules make of `event`.
    #[inline]
    pub(super) fn judge(
        &self,
        mind: &Mind,
        event: &Event,
        circumstances: &Circumstances,
        stance: Stance,
        now: GameTime,
        raised: &mut Raised,
    ) {
        let onlooker = self.onlooker(mind, event, now);

        let is_overruled = self.has_overruling_rules
            && self
                .rules
                .iter()
                .any(|rule| rule.overrules && rule.weight(&onlooker).is_some());
        match self.values.has_everyday_reactions {
            _ if is_overruled => {}
            false => onlooker.by_ratings(
                #[inline(always)]
                |verdict| self.raise(verdict, circumstances, raised),
            ),
            true => {
                let coping = || {
                    let by_nature = || everyday::coping_potential(&self.personality(mind));
                    everyday::coping_now(
                        self.values.coping_potential.unwrap_or_else(by_nature),
                        &self.read(mind, now.into()),
                        self.temperament.resting_mood_of(&mind.feelings),
                    )
                };
                onlooker.by_everyday_reactions(coping, &mut |verdict| {
                    self.raise(verdict, circumstances, raised)
                });
            }
        }
        let mut raise = |verdict| self.raise(verdict, circumstances, raised);
        if !self.cares.is_empty && !is_overruled {
            onlooker.by_concerns(stance, &mut raise);
        }
        for rule in &self.rules {
            if let Some(weight) = rule.weight(&onlooker) {
                let depth = |emotion| self.temperament.depth(&mind.feelings, emotion, now);
                rule.verdicts(weight, depth).for_each(&mut raise);
            }
        }
    }

    #[inline(always)]
    fn raise(&self, verdict: Verdict, circumstances: &Circumstances, raised: &mut Raised) {
        if let Some(emotion) = self.felt(verdict, circumstances) {
            raised.push(emotion);
        }
    }

    /// The emotion, if it is strong enough to be felt.
    #[inline(always)]
    pub(super) fn felt(
        &self,
        verdict: Verdict,
        circumstances: &Circumstances,
    ) -> Option<Appraised> {
        let Verdict {
            emotion,
            cause,
            about,
            value,
            weight,
        } = verdict;
        let Circumstances {
            event, via, scale, ..
        } = *circumstances;
        let side = usize::from(self.pleasure_of(emotion) <= 0.0);
        let (habituation, bias) = (circumstances.habituation[side], circumstances.bias[side]);
        let intensity = Intensity::clamped(verdict.intensity().get() * scale * habituation * bias);
        self.sensitivity
            .feels(emotion, intensity)
            .then_some(Appraised {
                emotion,
                intensity,
                event,
                via,
                cause,
                about,
                value,
                weight,
                scale,
                habituation,
                bias,
            })
    }

    /// Above 0 for a pleasant emotion, and below 0 for an unpleasant one.
    #[inline]
    pub(super) fn pleasure_of(&self, emotion: Emotion) -> f32 {
        self.temperament.push_of(emotion).pleasure()
    }

    /// The sum of the matching rules, and the share of the strongest emotion.
    pub(super) fn importance(
        &self,
        mind: &Mind,
        event: &Event,
        raised: &[Appraised],
        credence: f32,
        now: GameTime,
    ) -> Intensity {
        let onlooker = self.onlooker(mind, event, now);
        let rules = self
            .rules
            .iter()
            .filter(|rule| rule.importance != Valence::ZERO && rule.weight(&onlooker).is_some());
        let intensities = raised.iter().map(|emotion| emotion.intensity.get());
        let strongest = intensities.fold(0.0, |most, each| if each > most { each } else { most });
        Intensity::clamped(
            rules.fold(0.0, |sum, rule| sum + rule.importance.get()) * credence
                + strongest * self.remembering.from_feeling,
        )
    }
}
