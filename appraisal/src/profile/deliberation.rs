//! Best reply: outcomes are imagined, their emotions summed into utility, and coping picks the criterion.

use std::time::Duration;

use affect_core::{Emotion, EmotionView, Felt, Intensity, time_pressure};
use smallvec::SmallVec;

use super::Profile;
use crate::choice::{Choice, Outcome, Requirement, Style};
use crate::occ::Stance;
use crate::relationship::group_in;
use crate::{
    Actor, Appraised, Cause, CopingMode, Criterion, Deliberation, Dilemma, Event, EventId, Mind,
    Observer, Payoff, Subject,
};

/// The pairs of opposite emotions in OCC, by which equation 3.2 divides.
const PAIRS: f32 = 11.0;
/// The fatigue above which, and the pleasure below which, a vigilant character turns pessimist.
const WEARY: f32 = 0.5;
const GLOOMY: f32 = -0.2;

/// What the game knows of a character who is about to choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation<'a> {
    pub(crate) truths: &'a [Intensity],
    parties: &'a [Option<Actor>],
    pub(crate) habit: Option<usize>,
    pub(crate) barred: &'a [usize],
}

impl<'a> Situation<'a> {
    /// The situation in which the [dilemma's conditions](Dilemma::conditions) are so true. A half or more holds.
    pub fn new(truths: &'a [Intensity]) -> Self {
        Self {
            truths,
            ..Self::default()
        }
    }

    /// Says who the [dilemma's parties](Dilemma::parties) are. One that is left out is known by its name or group alone.
    #[must_use]
    pub fn with_parties(mut self, parties: &'a [Option<Actor>]) -> Self {
        self.parties = parties;
        self
    }

    /// Says which [action](Dilemma::actions) the character took last, which it keeps to while little stresses it.
    #[must_use]
    pub fn after(mut self, action: Option<usize>) -> Self {
        self.habit = action;
        self
    }

    /// Rules out these actions, such as those that have just failed to start.
    #[must_use]
    pub fn without(mut self, actions: &'a [usize]) -> Self {
        self.barred = actions;
        self
    }

    /// The position of the stage that the character is in.
    pub fn stage(&self, dilemma: &Dilemma) -> Option<usize> {
        dilemma
            .stages
            .iter()
            .position(|stage| Requirement::is_met(stage.when, self.truths))
    }

    /// Whether an open option of that stage has this action.
    pub fn allows(&self, dilemma: &Dilemma, action: usize) -> bool {
        let choices = self
            .stage(dilemma)
            .map_or(0..0, |stage| dilemma.stages[stage].choices.clone());
        dilemma.choices[choices]
            .iter()
            .any(|choice| choice.action == action && self.is_open(choice))
    }

    pub(crate) fn is_open(&self, choice: &Choice) -> bool {
        Requirement::is_met(choice.when, self.truths) && !self.barred.contains(&choice.action)
    }

    fn party(&self, dilemma: &Dilemma, party: usize) -> Actor {
        self.parties
            .get(party)
            .cloned()
            .flatten()
            .unwrap_or_else(|| {
                let (name, unknown) =
                    (&dilemma.parties()[party].name, Actor::new(Actor::NAME_ONLY));
                match group_in(name.as_str()) {
                    Some(group) => unknown.in_group(group),
                    None => unknown.named(name),
                }
            })
    }
}

/// Sums emotions by their sign, with a factor on the pleasant ones that goals and preferences raise.
struct Sum<'a> {
    profile: &'a Profile,
    appetite: f32,
    total: f32,
}

impl Observer for Sum<'_> {
    fn felt(&mut self, emotion: &Appraised) {
        let signed = self.profile.signed(emotion);
        let is_gain = signed > 0.0
            && matches!(
                emotion.cause,
                Cause::Goal { .. }
                    | Cause::Preference(_)
                    | Cause::Consequence(_)
                    | Cause::Object(_)
            );
        self.total += if is_gain {
            signed * self.appetite
        } else {
            signed
        };
    }
}

impl Profile {
    /// Has a character choose what to do, without changing it. `deliberation` then holds the choice and the reasons.
    pub fn deliberate(
        &self,
        mind: &Mind,
        dilemma: &Dilemma,
        situation: &Situation<'_>,
        now: Duration,
        deliberation: &mut Deliberation,
    ) {
        let felt = self.read(mind, now);
        let present = situation.stage(dilemma);
        deliberation.style = self.style(&felt, dilemma);
        deliberation.stage = present.map(|stage| dilemma.stages[stage].name.clone());
        deliberation.chosen = None;
        deliberation.table.clear();
        let Some(present) = present else { return };

        let (vigour, stress) = (1.0 - felt.level(Emotion::FATIGUE).get(), felt.stress());
        let prospects = &mut deliberation.prospects;
        prospects.clear();
        for (position, stage) in dilemma.stages.iter().enumerate() {
            let progress = stage
                .progress
                .filter(|_| position == present)
                .map_or(0.0, |progress| progress.truth(situation.truths));
            let appetite = vigour * (1.0 + dilemma.daring * progress);
            for choice in &dilemma.choices[stage.choices.clone()] {
                let outcomes = &dilemma.outcomes[choice.outcomes.clone()];
                prospects.extend(outcomes.iter().map(|outcome| {
                    let event = imagined(mind, choice, outcome, |party| {
                        situation.party(dilemma, party)
                    });
                    (
                        outcome.chance * dilemma.conviction,
                        self.payoff(mind, &event, appetite, now),
                    )
                }));
                let odds = &mut prospects[choice.outcomes.clone()];
                self.add_remembered(mind, choice, outcomes, now, odds);
                let pressure = stress.map_or(Intensity::ZERO, |stress| {
                    choice
                        .takes
                        .zip(stress.time_left)
                        .map_or(stress.factors.time, |(takes, left)| {
                            time_pressure(takes, left)
                        })
                });
                settle_odds(odds, dilemma.haste * pressure.get());
            }
        }
        deliberation.solve(dilemma, present, situation, felt.mood());
    }

    /// What bringing `event` about is worth to a character, from −1 to 1: the emotions that it
    /// would feel, summed by their sign, over 11. Fatigue damps what it would gain.
    pub fn utility(&self, mind: &Mind, event: &Event, now: Duration) -> f32 {
        let vigour = 1.0 - self.read(mind, now).level(Emotion::FATIGUE).get();
        self.payoff(mind, event, vigour, now).own
    }

    fn style(&self, felt: &Felt<'_>, dilemma: &Dilemma) -> Style {
        let (mode, coping) = (self.coping(felt), &self.coping);
        let hasty = |criterion, denies| Style {
            mode,
            criterion,
            horizon: 1,
            denies,
        };
        match mode {
            CopingMode::Adherence | CopingMode::Change | CopingMode::Panic => {
                hasty(Criterion::Optimistic, false)
            }
            CopingMode::NearPanic if !coping.is_expert => {
                hasty(Criterion::MinimumRegret, coping.denies)
            }
            CopingMode::Vigilance | CopingMode::NearPanic => {
                let by_mood = felt
                    .mood()
                    .lineage()
                    .iter()
                    .find_map(|mood| coping.moods.get(mood));
                let is_low =
                    felt.level(Emotion::FATIGUE).get() > WEARY || felt.pad().pleasure() < GLOOMY;
                let otherwise = if is_low {
                    Criterion::Pessimistic
                } else {
                    coping.criterion
                };
                Style {
                    mode,
                    criterion: by_mood.copied().unwrap_or(otherwise),
                    horizon: dilemma.horizon,
                    denies: false,
                }
            }
        }
    }

    fn payoff(&self, mind: &Mind, event: &Event, appetite: f32, now: Duration) -> Payoff {
        let utility = |sum: f32| (sum / PAIRS).clamp(-1.0, 1.0);
        let mut sum = Sum {
            profile: self,
            appetite,
            total: 0.0,
        };
        self.imagine(mind, event, now, &mut sum);
        let mut payoff = Payoff {
            own: utility(sum.total),
            ..Payoff::default()
        };
        let mut counted = SmallVec::<[&Actor; 4]>::new();
        for other in event.actors().filter(|other| other.id() != mind.actor.id()) {
            if !counted.contains(&other) {
                counted.push(other);
                let side = if self.standing(mind, other, now).get() > 0.0 {
                    &mut payoff.friends
                } else {
                    &mut payoff.opponents
                };
                *side += utility(self.worth_to(mind, other, event, now));
            }
        }
        payoff
    }

    /// What the character takes `other` to make of `event`, by its model of their concerns.
    fn worth_to(&self, mind: &Mind, other: &Actor, event: &Event, now: Duration) -> f32 {
        let (onlooker, concerns) = (self.onlooker(mind, event, now.into()), self.cares.of(other));
        let theirs = event
            .details
            .consequences
            .iter()
            .filter(|(_, subject)| event.actor(subject, other) == Some(other));
        let goals = theirs.map(|(tag, _)| onlooker.desirability(*tag, other, Stance::Watching));
        let standards = event
            .details
            .action
            .iter()
            .flat_map(|&deed| concerns.standards.touched_by(deed));
        let preferences = event
            .details
            .objects
            .iter()
            .flat_map(|&object| concerns.preferences.touched_by(object));
        goals
            .chain(standards.chain(preferences).map(|touch| touch.weight))
            .sum()
    }

    /// Adds each memory of the deed, by anyone, to the outcome that shares the most consequences with it.
    fn add_remembered(
        &self,
        mind: &Mind,
        choice: &Choice,
        outcomes: &[Outcome],
        now: Duration,
        odds: &mut [(f32, Payoff)],
    ) {
        for memory in self
            .memories(mind, now)
            .filter(|memory| memory.event.details.action == Some(choice.deed))
        {
            let shared = |outcome: &Outcome| {
                outcome
                    .consequences
                    .iter()
                    .filter(|(tag, _)| memory.event.is_of_kind(*tag))
                    .count()
            };
            let fit = |outcome: &Outcome| {
                (
                    shared(outcome),
                    std::cmp::Reverse(outcome.consequences.len()),
                )
            };
            let likest = outcomes
                .iter()
                .enumerate()
                .rev()
                .max_by_key(|(_, outcome)| fit(outcome));
            if let Some((position, _)) =
                likest.filter(|(_, outcome)| shared(outcome) > 0 || outcome.consequences.is_empty())
            {
                odds[position].0 += memory.retention(now).get() * memory.credence.get();
            }
        }
    }
}

/// The first other party is the target.
fn imagined(
    mind: &Mind,
    choice: &Choice,
    outcome: &Outcome,
    actor: impl Fn(usize) -> Actor,
) -> Event {
    let mut event = Event::new(EventId(0))
        .with_source(&mind.actor)
        .with_action(choice.deed);
    let target = outcome.consequences.iter().find_map(|&(_, party)| party);
    event.details.target = target.map(&actor);
    event
        .details
        .objects
        .extend(outcome.objects.iter().copied());
    event
        .details
        .consequences
        .extend(
            outcome
                .consequences
                .iter()
                .map(|&(tag, party)| match party {
                    None => (tag, Subject::Source),
                    Some(_) if party == target => (tag, Subject::Target),
                    Some(other) => (tag, Subject::Other(Box::new(actor(other)))),
                }),
        );
    event
}

/// Turns weights into probabilities, and moves the share `lost` of the first outcome's to the others.
fn settle_odds(odds: &mut [(f32, Payoff)], lost: f32) {
    let total: f32 = odds.iter().map(|(weight, _)| weight).sum();
    odds.iter_mut().for_each(|(weight, _)| *weight /= total);
    let [(success, _), others @ ..] = odds else {
        return;
    };
    if lost > 0.0 && !others.is_empty() {
        let (moved, failure, count) = (
            *success * lost,
            others.iter().map(|(odds, _)| odds).sum::<f32>(),
            others.len() as f32,
        );
        *success -= moved;
        for (odds, _) in others {
            *odds += moved
                * if failure > 0.0 {
                    *odds / failure
                } else {
                    1.0 / count
                };
        }
    }
}
