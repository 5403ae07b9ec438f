//! Making memories, finding them, reliving them, and learning who was to blame.

use std::time::Duration;

use affect_core::{EmotionView, GameTime, Intensity, Valence};

use super::Profile;
use crate::memory::Strongest;
use crate::occ::Stance;
use crate::{Actor, Appraised, Cause, Event, EventId, Memory, Mind, Observer, Query, Via};

impl Profile {
    /// What a character still remembers at `now`, oldest first. Narrow it with a [`Query`].
    pub fn memories<'a>(
        &'a self,
        mind: &'a Mind,
        now: Duration,
    ) -> impl Iterator<Item = &'a Memory> + 'a {
        mind.memories
            .kept()
            .iter()
            .filter(move |memory| self.remembering.keeps(memory, now.into()))
    }

    /// The matching memory that comes to mind first: the strongest, favouring those whose emotions are felt now.
    pub fn recall<'a>(
        &'a self,
        mind: &'a Mind,
        query: &Query,
        now: Duration,
    ) -> Option<&'a Memory> {
        self.first_to_mind(mind, now, |memory| query.matches(memory))
    }

    /// Like [`recall`](Self::recall), for any test of a memory.
    pub fn first_to_mind<'a>(
        &'a self,
        mind: &'a Mind,
        now: Duration,
        mut is_wanted: impl FnMut(&Memory) -> bool,
    ) -> Option<&'a Memory> {
        let present = self.read(mind, now);
        let ease = |memory: &Memory| {
            let (shared, whole) = memory.emotions().iter().fold(
                (0.0, 0.0_f32),
                |(shared, whole), &(emotion, then)| {
                    (
                        shared + then.get() * present.level(emotion).get(),
                        whole + then.get(),
                    )
                },
            );
            memory.strength(now).get()
                * (1.0 + self.remembering.congruence * shared / whole.max(f32::MIN_POSITIVE))
        };
        let wanted = self.memories(mind, now).filter(|memory| is_wanted(memory));
        wanted
            .map(|memory| (ease(memory), memory))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, memory)| memory)
    }

    /// Whether `story` would tell a character nothing: it has counted that event, and knows the doer if the story does.
    pub fn knows(&self, mind: &Mind, story: &Memory) -> bool {
        let lacks_doer = |position: usize| {
            mind.memories.kept()[position]
                .event
                .details
                .source
                .is_none()
                && story.event.details.source.is_some()
        };
        mind.memories.has_counted(&story.event)
            && !mind.memories.position(&story.event).is_some_and(lacks_doer)
    }

    /// Whether a character has counted `event`, and would feel nothing on meeting with it again.
    #[doc(hidden)]
    pub fn has_counted(&self, mind: &Mind, event: &Event) -> bool {
        mind.memories.has_counted(event)
    }

    /// Gives a character the memory of `event` without its feeling anything now, and says whether there
    /// was room. Without an `importance`, rules and the feelings that it would have had decide.
    pub fn implant(
        &self,
        mind: &mut Mind,
        event: &Event,
        importance: Option<Intensity>,
        now: Duration,
    ) -> bool {
        self.plant(mind, event, importance, false, now.into())
    }

    /// Has a character learn that `culprit` did a remembered deed whose doer it did not know. It feels
    /// the blame or praise that it could not feel then. Says whether it had such a memory.
    pub fn blame(
        &self,
        mind: &mut Mind,
        event: EventId,
        culprit: &Actor,
        now: Duration,
        observer: &mut impl Observer,
    ) -> bool {
        self.update(mind, now, observer);
        let mut has_learned = false;
        for position in 0..mind.memories.kept().len() {
            if mind.memories.kept()[position].event.id() == event {
                has_learned |= self.learn_doer(mind, position, culprit, 1.0, now.into(), observer);
            }
        }
        has_learned
    }

    /// How far from its place a memory is relived, and should weigh on routes.
    pub fn memory_radius(&self) -> f32 {
        self.remembering.radius
    }

    pub(super) fn plant(
        &self,
        mind: &mut Mind,
        event: &Event,
        importance: Option<Intensity>,
        is_pinned: bool,
        now: GameTime,
    ) -> bool {
        let raised = self.judge_afresh(mind, event, Stance::Watching, Via::Senses, 1.0, now);
        let importance =
            importance.unwrap_or_else(|| self.importance(mind, event, &raised, 1.0, now));
        let memory = Memory {
            is_pinned,
            ..self.memory_of(mind, event, &raised, importance, now)
        };
        match mind.memories.position(event) {
            Some(position) => {
                mind.memories.kept_mut()[position] = Memory {
                    is_pinned: mind.memories.kept()[position].is_pinned,
                    ..memory
                };
                true
            }
            None => mind.memories.keep(memory, &self.remembering, now),
        }
    }

    pub(super) fn memory_of(
        &self,
        mind: &Mind,
        event: &Event,
        raised: &[Appraised],
        importance: Intensity,
        now: GameTime,
    ) -> Memory {
        let emotions = if raised.is_empty() {
            // What stirs nothing itself takes the colour of the moment.
            let (present, all) = (self.read(mind, now.into()), self.temperament.vocabulary());
            Strongest::of(
                all.iter()
                    .map(|(_, emotion)| (emotion, present.level(emotion))),
            )
        } else {
            Strongest::of(raised.iter().map(|felt| (felt.emotion, felt.intensity)))
        };
        let strongest = |sign: f32| {
            let on_that_side = emotions
                .as_slice()
                .iter()
                .filter(|&&(emotion, _)| self.pleasure_of(emotion) * sign > 0.0);
            on_that_side.fold(0.0, |strongest: f32, (_, intensity)| {
                strongest.max(intensity.get())
            })
        };
        let mut event = event.clone();
        // What was still open then is no part of what happened.
        if !event.details.prospects.is_empty() {
            event.details.prospects.clear();
        }
        Memory {
            event,
            at: now,
            importance,
            lasts: self.remembering.lasts(importance),
            learned: now,
            valence: Valence::clamped(strongest(1.0) - strongest(-1.0)),
            emotions,
            credence: Intensity::FULL,
            vividness: Intensity::FULL,
            recalled: now,
            is_pinned: false,
        }
    }

    /// The memory that the character's place brings back next, and when.
    pub(super) fn next_recall(&self, mind: &Mind) -> Option<(usize, GameTime)> {
        let (ecphory, (place, since)) = self.remembering.ecphory.zip(mind.whereabouts)?;
        let is_near = |memory: &Memory| {
            memory
                .event
                .details
                .place
                .and_then(|there| there.distance_on_floor(place))
                .is_some_and(|distance| distance <= self.remembering.radius)
        };
        let near = mind
            .memories
            .kept()
            .iter()
            .enumerate()
            .filter(|(_, memory)| memory.vividness > Intensity::ZERO && is_near(memory));
        let due =
            near.map(|(position, memory)| (position, since.max(memory.recalled + ecphory.after)));
        due.filter(|&(position, due)| self.remembering.keeps(&mind.memories.kept()[position], due))
            .min_by_key(|&(_, due)| due)
    }

    /// A recall makes no memory and changes no relation, so it cannot feed on itself.
    pub(super) fn relive(
        &self,
        mind: &mut Mind,
        position: usize,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        let Some(ecphory) = self.remembering.ecphory else {
            return;
        };
        let memory = &mind.memories.kept()[position];
        let force = ecphory.strength
            * memory.credence.get()
            * memory.vividness.get()
            * memory.retention(now.into()).get();
        let raised = self.judge_afresh(
            mind,
            &memory.event,
            Stance::Watching,
            Via::Recall,
            force,
            now,
        );
        let memory = &mut mind.memories.kept_mut()[position];
        let left = memory.vividness.get() * (1.0 - ecphory.extinction);
        (memory.recalled, memory.vividness) = (
            now,
            Intensity::clamped(if left < self.remembering.floor {
                0.0
            } else {
                left
            }),
        );
        self.feel(mind, &raised, now, observer);
    }

    /// Whether that was news.
    pub(super) fn learn_doer(
        &self,
        mind: &mut Mind,
        position: usize,
        doer: &Actor,
        credence: f32,
        now: GameTime,
        observer: &mut impl Observer,
    ) -> bool {
        let memory = &mut mind.memories.kept_mut()[position];
        if memory.event.details.source.is_some() || !self.remembering.keeps(memory, now) {
            return false;
        }
        memory.event.details.source = Some(doer.clone());
        let memory = &mind.memories.kept()[position];
        observer.noticed(&memory.event);
        let mut raised = self.judge_afresh(
            mind,
            &memory.event,
            Stance::Watching,
            Via::Blame,
            credence * memory.credence.get() * memory.retention(now.into()).get(),
            now,
        );
        let onlooker = self.onlooker(mind, &memory.event, now);
        let rules = || self.rules.iter().filter(|rule| rule.needs_a_doer());
        let weightier = rules()
            .filter(|rule| rule.weight(&onlooker).is_some())
            .fold(0.0, |sum, rule| sum + rule.importance.get());
        let (action, target) = (
            memory.event.details.action,
            memory.event.details.target.clone(),
        );
        if weightier != 0.0 {
            let memory = &mut mind.memories.kept_mut()[position];
            memory.importance = Intensity::clamped(
                memory.importance.get() + weightier * credence * memory.credence.get(),
            );
            memory.lasts = self.remembering.lasts(memory.importance);
        }
        // The doer answers for the whole, but the outcome itself was felt at the time.
        self.credit(
            mind,
            doer,
            (action, target.as_ref()),
            &raised,
            now,
            observer,
        );
        raised.retain(|felt| {
            felt.cause.needs_a_doer() || rules().any(|rule| felt.cause == Cause::Rule(rule.name))
        });
        self.feel(mind, &raised, now, observer);
        true
    }
}
