//! Levels of detail: choosing who takes a turn in a tick, and when each takes its next.

use std::time::Duration;

use affect_core::OutOfRange;
use affect_trace::Log;

use super::Population;
use crate::chunk::{CHUNK, Move};
use crate::error::Error;
use crate::focus::Focus;
use crate::ids::{EntityId, Id};
use crate::kind::Class;
use crate::schedule::Turns;

impl Population {
    /// Says where the game's attention is, from the next tick on. With `None`, all are in focus. It is cheap enough for every frame.
    ///
    /// One whom the focus reaches goes on from where it stands, and one who walks into it enters at its edge.
    pub fn set_focus(&mut self, focus: impl Into<Option<Focus>>) {
        self.schedule.focus = focus.into();
    }

    /// Lets at most so many characters take a turn in one tick, from 1 on. The others follow in the order in which they
    /// fell due. Those in focus come first, but leave a quarter of the turns to the rest.
    pub fn set_budget(&mut self, turns: impl Into<Option<u32>>) -> Result<(), Error> {
        let turns = turns
            .into()
            .map(|turns| OutOfRange::check(turns, 1..=u32::MAX));
        self.schedule.budget = turns.transpose().map_err(Error::of("the budget"))?;
        Ok(())
    }

    /// Under a focus or a budget, those whose turn it is in the latest tick.
    #[doc(hidden)]
    pub fn scheduled(&self) -> Option<&[EntityId]> {
        self.schedule.is_kept().then_some(&self.due)
    }

    /// The chunks that may hold anyone whose turn it is, in order.
    #[doc(hidden)]
    pub fn busy_chunks(&self) -> &[usize] {
        &self.busy
    }

    /// In how many ticks everyone has had a turn, unless a budget holds them up.
    #[doc(hidden)]
    pub fn longest_turn(&self) -> u64 {
        self.schedule.period(&self.roster.clock).unwrap_or(1) * u64::from(self.roster.clock.stagger)
    }

    /// Gives one who is out of focus a turn as soon as one in focus would have it.
    #[doc(hidden)]
    #[inline]
    pub fn wake(&mut self, who: EntityId) {
        let (clock, Some(agent)) = (&self.roster.clock, &mut self.agents[who]) else {
            return;
        };
        if self.schedule.focus.is_some() {
            agent.state.turns.get_or_insert(Turns::new(clock, true));
        }
        let Some(turns) = &mut agent.state.turns else {
            return;
        };
        turns.idle = 0;
        if turns.bring_forward(who, clock) && turns.is_queued {
            self.schedule.queue(who, turns);
        }
    }

    /// The time of the turns that `who` has missed since its last, or since this was last asked.
    #[doc(hidden)]
    pub fn make_up_time(&mut self, who: EntityId) -> Duration {
        let clock = self.roster.clock;
        let Some(turns) = self.turns(who).filter(|turns| turns.is_queued) else {
            return Duration::ZERO;
        };
        let last_missed = clock
            .own_tick(who, clock.latest() + 1)
            .saturating_sub(clock.stagger.into());
        let missed = last_missed
            .saturating_sub(turns.last)
            .saturating_sub(turns.made_up);
        turns.made_up += missed;
        clock.span(missed)
    }

    /// Ends the route of `who`, once it has walked as far as it has come unseen.
    pub(super) fn spoil_route(&mut self, who: EntityId) {
        if self.turns(who).is_some_and(|turns| turns.walk.is_some()) {
            self.with_log(|population, log| population.walk_on(who, log));
            self.wake(who);
        }
        if let Some(agent) = &mut self.agents[who] {
            agent.state.path.stop();
            agent.state.way = None;
        }
    }

    /// Finds whose turn it is in the tick that has begun.
    pub(super) fn choose_turns(&mut self, log: &mut Log) {
        self.roster.focus = self
            .schedule
            .focus
            .as_ref()
            .map(|focus| focus.locate(&self.roster));
        self.fill_queues();
        self.busy.clear();
        self.due.clear();
        if !self.schedule.is_kept() {
            return self.busy.extend(0..self.chunks.len());
        }
        self.bring_into_focus();
        let budget = self
            .schedule
            .budget
            .map_or(usize::MAX, |turns| turns as usize);
        let kept_for_the_far = budget.saturating_add((self.ticks() % 4) as usize) / 4;
        for (is_far, most) in [
            (false, budget - kept_for_the_far),
            (true, budget),
            (false, budget),
        ] {
            while self.due.len() < most
                && let Some((tick, who)) = self.schedule.pop_due(is_far, self.ticks())
            {
                let is_present = self.roster.entities[who].is_present();
                let turns = self
                    .turns(who)
                    .filter(|turns| (turns.next, turns.is_far) == (tick, is_far));
                if let Some(turns) = turns.filter(|_| is_present) {
                    (turns.next, turns.is_queued) = (u64::MAX, false);
                    self.due.push(who);
                }
            }
        }
        self.due.sort_unstable();
        for position in 0..self.due.len() {
            let who = self.due[position];
            self.walk_on(who, log);
            let is_far = !self.roster.is_in_focus(self.roster.entities[who].place);
            self.turns(who)
                .into_iter()
                .for_each(|turns| turns.is_far = is_far);
            self.busy.push(who.position() / CHUNK);
        }
        self.busy.dedup();
    }

    /// Queues those who have had their turn for the next.
    pub(super) fn queue_turns(&mut self) {
        let clock = self.roster.clock;
        for &who in &self.due {
            let Some(agent) = &mut self.agents[who] else {
                continue;
            };
            let (path, Some(mut turns)) = (&agent.state.path, agent.state.turns) else {
                continue;
            };
            // A brain may need several turns to settle on an action, so it is asked less and less often.
            let is_idle = agent.character.doing().next().is_none();
            let pause = is_idle.then(|| u64::from(clock.stagger) << turns.idle.min(32));
            turns.idle = if is_idle {
                turns.idle.saturating_add(1)
            } else {
                0
            };
            let wanted = match path.waiting.is_some() || path.is_holding {
                true => 0,
                false => pause.map_or(turns.next, |pause| turns.next.min(clock.ticks + pause)),
            };
            let earliest = clock.ticks + u64::from(clock.stagger);
            let regular = self
                .schedule
                .regular_turn(who, turns.is_far, earliest, &clock);
            turns.next = clock.own_tick(who, wanted.clamp(earliest, regular));
            if turns.is_far {
                let (mood, stagger) = (self.roster.entities[who].mood, u64::from(clock.stagger));
                let has_changed = |tick| agent.has_changed(mood, clock.time_of(tick));
                turns.next = first_tick(
                    clock.own_tick(who, earliest),
                    turns.next,
                    stagger,
                    has_changed,
                );
            }
            (turns.last, turns.made_up) = (clock.ticks, 0);
            self.schedule.queue(who, agent.state.turns.insert(turns));
        }
    }

    fn turns(&mut self, who: EntityId) -> Option<&mut Turns> {
        self.agents[who].as_mut()?.state.turns.as_mut()
    }

    fn fill_queues(&mut self) {
        let clock = self.roster.clock;
        let period = self.schedule.period(&clock);
        let is_cluttered = self.schedule.entries() > 4 * self.roster.entities.len();
        if self.schedule.filled_for != period || is_cluttered {
            self.schedule.clear();
            self.schedule.filled_for = period;
            self.schedule.newcomers.extend(self.roster.entities.ids());
        }
        for who in std::mem::take(&mut self.schedule.newcomers) {
            let Some(agent) = &mut self.agents[who] else {
                continue;
            };
            if period.is_none() {
                // Its next turn must still make up for those that it has missed.
                agent.state.turns.take_if(|turns| {
                    turns.last.saturating_add(clock.stagger.into()) >= clock.ticks
                });
                continue;
            }
            // One who was ticked until now has yet to say when its walk or its work ends.
            let was_ticked = agent.state.turns.is_none()
                && (agent.character.first_active_leaf().is_some()
                    || agent.state.path.ahead().len() > 0);
            let is_far = !self.roster.is_in_focus(self.roster.entities[who].place);
            let turns = agent.state.turns.get_or_insert(Turns::new(&clock, is_far));
            let regular = self.schedule.regular_turn(
                who,
                turns.is_far && !was_ticked,
                turns.earliest(&clock),
                &clock,
            );
            turns.next = turns.next.min(regular);
            self.schedule.queue(who, turns);
        }
    }

    /// Those whom the focus has reached lose the way that they would have walked, since that would show as a jump.
    fn bring_into_focus(&mut self) {
        let roster = &self.roster;
        let Some(discs) = &roster.focus else {
            return;
        };
        for &centre in &discs.centres {
            roster.each_near(Some(Class::Anyone), centre, discs.radius, |near, _| {
                let agent = self.agents[near.entity].as_mut();
                let turns = agent.and_then(|agent| agent.state.turns.as_mut());
                if let Some(turns) = turns.filter(|turns| turns.is_far) {
                    (turns.is_far, turns.walk) = (false, None);
                    turns.bring_forward(near.entity, &roster.clock);
                    self.schedule.queue(near.entity, turns);
                }
            });
        }
    }

    /// Moves one who is out of focus as far as it has walked in the turns that it missed.
    fn walk_on(&mut self, who: EntityId, log: &mut Log) -> Option<()> {
        let (roster, state) = (&self.roster, &mut self.agents[who].as_mut()?.state);
        let (turns, from) = (state.turns.as_mut()?, roster.entities[who].place);
        let missed = roster
            .clock
            .since(turns.last)
            .saturating_sub(roster.clock.turn());
        let length = turns.walk.take().map_or(0.0, |walk| {
            walk.length.min(walk.speed * missed.as_secs_f32())
        });
        let to = state.walk_on(roster, from, length, |place| roster.is_in_focus(place));
        let (facing, is_crouching) = (roster.entities[who].facing, state.path.is_crouching);
        if to != from {
            Move {
                who,
                to,
                facing,
                is_crouching,
            }
            .apply(&mut self.roster, log);
        }
        Some(())
    }
}

/// Of every `step`th tick from `first`, the first at which something `has_changed` for good, or else `last`.
fn first_tick(first: u64, last: u64, step: u64, has_changed: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, last.saturating_sub(first) / step);
    // Most often nothing changes, which one look near the end tells.
    let mut probe = high.saturating_sub(1);
    while low < high {
        match has_changed(first + probe * step) {
            true => high = probe,
            false => low = probe + 1,
        }
        probe = low.midpoint(high);
    }
    last.min(first + high * step)
}
