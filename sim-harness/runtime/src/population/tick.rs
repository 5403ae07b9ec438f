//! The order of things in a tick: time passes for those whose turn it is, and then they decide and move.

use std::iter::repeat;
use std::time::Duration;

use affect_core::Tag;
use affect_trace::line::Coping;
use affect_trace::{Fact, Log};
use appraisal::Stimulus;

use super::Population;
use crate::agent::{Agent, StressState, has_stress};
use crate::chunk::{CHUNK, Slots, picked};
use crate::ids::{EntityId, Id};
use crate::leaves;
use crate::output::Output;
use crate::search_budget::{SearchBudget, searches_a_tick};
use crate::turn::{Thinker, Turn};
use crate::workload::Workload;

impl Population {
    /// Plays every tick that begins by `now`, the game time since the game began, and replaces `output` with all that
    /// has come about since the last step. Ticks have a fixed length, so results do not depend on the frame rate.
    pub fn step(&mut self, now: Duration, output: &mut Output) {
        while self.next_tick() <= now {
            self.with_log(Self::tick);
            self.record();
        }
        self.hand_over(output);
    }

    /// When the latest tick began. Feelings are read, and events are perceived, at this time.
    pub fn now(&self) -> Duration {
        self.roster.clock.now
    }

    /// When the next tick begins.
    pub fn next_tick(&self) -> Duration {
        self.roster.clock.next()
    }

    /// How many ticks have been played. Traces count them from 0.
    pub fn ticks(&self) -> u64 {
        self.roster.clock.ticks
    }

    fn tick(&mut self, log: &mut Log) {
        self.free_slots();
        self.begin_tick(log);
        self.pass_time(log, repeat(()), |thinker, turn, ()| {
            turn.check_stress(thinker.character);
            false
        });
        self.discover(log);
        self.show_all(log);
        self.decide(log, repeat(()), |thinker, turn, ()| {
            leaves::think(thinker, turn)
        });
        self.end_tick();
    }

    #[doc(hidden)]
    pub fn begin_tick(&mut self, log: &mut Log) {
        self.roster.measure_space();
        self.roster.clock.now = self.next_tick();
        self.roster.clock.is_in_tick = true;
        log.now = self.now();
        self.choose_turns(log);
    }

    #[doc(hidden)]
    pub fn end_tick(&mut self) {
        self.queue_turns();
        self.roster.clock.ticks += 1;
        self.roster.clock.is_in_tick = false;
    }

    /// Each learns where it is and looks about, does `work`, and shows its mood unless it has stress.
    /// `work` says whether it has changed the character's feelings.
    #[doc(hidden)]
    #[inline]
    pub fn pass_time<E: Send>(
        &mut self,
        log: &mut Log,
        extras: impl Iterator<Item = E> + Send,
        work: impl Fn(&mut Thinker<'_>, &mut Turn<'_>, &mut E) -> bool + Sync,
    ) {
        if !self.roster.contagious.is_empty() {
            self.take_turns(log, repeat(()), |thinker, turn, ()| {
                turn.show_emotion(thinker.character)
            });
        }
        let is_watched = !self.watches.is_empty();
        self.take_turns(log, extras, |mut thinker, turn, extra| {
            let is_shown = turn.open(thinker.character);
            if (work(&mut thinker, turn, extra) || !is_shown) && !has_stress(thinker.character) {
                turn.show_mood(thinker.character);
            }
            if is_watched {
                turn.chunk.stirred.insert(turn.me);
            }
        });
    }

    /// Each does `work` within the budget of searches, and then all move.
    #[doc(hidden)]
    #[inline]
    pub fn decide<E: Send>(
        &mut self,
        log: &mut Log,
        extras: impl Iterator<Item = E> + Send,
        work: impl Fn(&mut Thinker<'_>, &mut Turn<'_>, &mut E) + Sync,
    ) {
        self.share_searches();
        let is_scheduled = self.schedule.is_kept();
        self.take_turns(log, extras, |mut thinker, turn, extra| {
            work(&mut thinker, turn, extra);
            turn.close(thinker.character);
            if !is_scheduled {
                turn.state.turns = None;
            }
            turn.chunk.allowance.workload.turns += 1;
        });
    }

    /// Does `work` for each present character whose turn it is. `extras` has an item for each chunk.
    #[doc(hidden)]
    #[inline]
    pub fn take_turns<E: Send>(
        &mut self,
        log: &mut Log,
        extras: impl Iterator<Item = E> + Send,
        work: impl Fn(Thinker<'_>, &mut Turn<'_>, &mut E) + Sync,
    ) {
        let (roster, whole, busy) = (&self.roster, &*log, &self.busy[..]);
        let (is_scheduled, scheduled) = (self.schedule.is_kept(), &self.due[..]);
        let turn = roster.clock.turn();
        let chunks = picked(self.chunks.iter_mut(), busy)
            .zip(picked(self.agents.as_mut_slice().chunks_mut(CHUNK), busy));
        self.workers.share_if(
            busy.len() > 1 && (!is_scheduled || scheduled.len() > CHUNK / 4),
            busy.iter().zip(chunks.zip(picked(extras, busy))),
            |(&position, ((chunk, agents), mut extra)), scratch| {
                let (mut branch, mut deaf) = (whole.branch(), Log::default());
                let mut due = if is_scheduled {
                    Slots::among(scheduled, position)
                } else {
                    roster.clock.due(position)
                };
                for me in due.drain(position) {
                    let agent = agents
                        .get_mut(me.position() % CHUNK)
                        .and_then(Option::as_mut);
                    let Some(agent) = agent.filter(|_| roster.entities[me].is_present()) else {
                        continue;
                    };
                    let (
                        Agent {
                            character,
                            rng,
                            state,
                        },
                        id,
                    ) = (agent, roster.id(me));
                    let mut turn = Turn {
                        roster,
                        me,
                        id,
                        elapsed: state
                            .turns
                            .map_or(turn, |turns| roster.clock.since(turns.last).max(turn)),
                        state,
                        log: if branch.hears(id) {
                            &mut branch
                        } else {
                            &mut deaf
                        },
                        chunk,
                        routes: &mut scratch.routes,
                        seen: &mut scratch.seen,
                        focus: None,
                        moved: None,
                    };
                    work(
                        Thinker {
                            character,
                            rng,
                            scratch: &mut scratch.thought,
                        },
                        &mut turn,
                        &mut extra,
                    );
                }
                chunk.log = branch;
            },
        );
        let busy = std::mem::take(&mut self.busy);
        self.gather(&busy, log);
        self.busy = busy;
    }

    fn share_searches(&mut self) {
        self.requests.clear();
        for &position in &self.busy {
            self.requests.append(&mut self.chunks[position].requests);
        }
        let searches = searches_a_tick(self.minds, self.searches);
        let budget = SearchBudget::new(
            searches,
            self.roster.clock.ticks,
            self.busy.len(),
            &mut self.requests,
        );
        for (rank, &position) in self.busy.iter().enumerate() {
            budget.renew(rank, &mut self.chunks[position].allowance);
        }
    }

    /// Takes up, in order, what the work on the chunks at these `positions` has left.
    pub(super) fn gather(&mut self, positions: &[usize], log: &mut Log) {
        for &position in positions {
            let chunk = &mut self.chunks[position];
            log.append(std::mem::take(&mut chunk.log));
            self.halts.append(&mut chunk.halts);
            self.cues.append(&mut chunk.cues);
            self.unshown.extend(chunk.unshown.drain(..));
            for (who, shown) in chunk.shown.drain(..) {
                self.roster.entities[who].shown = shown;
            }
            if !(chunk.starters.is_empty() && chunk.stirred.is_empty()) {
                self.note_news(position);
            }
            while let Some((who, mood)) = self.chunks[position].turned.pop() {
                self.set_mood(who, mood);
            }
        }
        for &position in positions {
            let moves = self.chunks[position].moves.drain(..);
            moves.for_each(|step| step.apply(&mut self.roster, log));
        }
    }

    /// The next of those who must be [shown](Self::show) after a check of stress or an announcement.
    #[doc(hidden)]
    pub fn next_unshown(&mut self) -> Option<EntityId> {
        self.unshown.pop_front()
    }

    pub(super) fn show_all(&mut self, log: &mut Log) {
        while let Some(who) = self.next_unshown() {
            self.show(who, log, &|_| false);
        }
    }

    pub(super) fn show_mood(&mut self, who: EntityId, log: &mut Log) -> Option<()> {
        let felt = self.agents[who]
            .as_ref()?
            .character
            .felt(self.roster.clock.now);
        let entity = &self.roster.entities[who];
        let (from, to) = (entity.mood, felt.mood().index());
        if from != to {
            log.note(entity.actor.id(), || Fact::Turned {
                from,
                to,
                pad: Some(felt.pad()),
            });
        }
        self.set_mood(who, to);
        Some(())
    }

    /// Its feelings have changed, and it now shows this `mood`.
    pub(super) fn set_mood(&mut self, who: EntityId, mood: usize) {
        let has_turned = std::mem::replace(&mut self.roster.entities[who].mood, mood) != mood;
        let is_late = |agent: &Agent| agent.would_be_late(mood, &self.roster.clock);
        if has_turned || self.agents[who].as_ref().is_some_and(is_late) {
            self.wake(who);
        }
        self.chunks[who.position() / CHUNK].stirred.insert(who);
        self.note_news(who.position() / CHUNK);
    }

    fn note_news(&mut self, position: usize) {
        if !std::mem::replace(&mut self.chunks[position].has_news, true) {
            self.with_news.push(position);
        }
    }

    /// Lets a character's mood, coping and response show, and gives the stimulus that has just startled it, if any.
    /// `has_words` says whether the world itself tells of the instinct for a stressor.
    #[doc(hidden)]
    pub fn show(
        &mut self,
        who: EntityId,
        log: &mut Log,
        has_words: &dyn Fn(Tag) -> bool,
    ) -> Option<Stimulus> {
        self.show_mood(who, log)?;
        let (id, now, agent) = (self.roster.id(who), self.now(), self.agents[who].as_mut()?);
        let outlook = has_stress(&agent.character).then(|| agent.character.outlook(now))?;
        let stress = StressState::of(&outlook);
        let (
            StressState {
                response, stimulus, ..
            },
            before,
        ) = (stress, std::mem::replace(&mut agent.state.stress, stress));
        let startle =
            stimulus.filter(|stimulus| stimulus.at() == now && before.stimulus != Some(*stimulus));
        if before.mode != stress.mode && log.is_listening() {
            let coping = Box::new(Coping::of(&outlook, before.mode)?);
            log.note(id, || Fact::Coped(coping));
        }
        if before.response != response || startle.is_some() {
            let has_words = startle.is_some_and(|startle| has_words(startle.stressor));
            log.note(id, || Fact::Responded {
                response,
                stimulus,
                has_words,
            });
            self.wake(who);
        }
        startle
    }

    /// The work done since it was made. Whoever still waits for a route counts as unanswered.
    #[doc(hidden)]
    pub fn workload(&self) -> Workload {
        let mut all = Workload::default();
        self.chunks
            .iter()
            .for_each(|chunk| all.add(&chunk.allowance.workload));
        all.far = self
            .members()
            .filter(|member| member.character().is_some() && !member.is_in_focus())
            .count();
        let waiting = self
            .agents
            .iter()
            .filter_map(|(_, agent)| agent.as_ref()?.state.path.waiting);
        waiting.for_each(|since| all.note_unanswered(self.ticks().saturating_sub(since)));
        all
    }
}
