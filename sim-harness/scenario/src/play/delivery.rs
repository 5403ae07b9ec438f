//! Events reaching their onlookers, who appraise them on all threads at once.

use affect_runtime::{CHUNK, EntityId, Id};
use affect_trace::Fact;
use appraisal::{Event, EventId};

use super::agent::Participants;
use super::event_queue::{QueuedEvent, bit};
use super::resolve::OutcomeResolver;
use crate::definition::ids::EventKindId;
use crate::definition::outcome::Outcome;
use crate::definition::spec::Role;

impl OutcomeResolver<'_, '_> {
    /// Lets the parties, and all who see either, perceive an event.
    pub(crate) fn announce(&mut self, kind: EventKindId, outcome: &Outcome, parties: Participants) {
        let (source, target) = (parties.playing(Role::Source), parties.playing(Role::Target));
        self.log.note_of(source.map(Into::into), || Fact::Happened {
            event: self.state.scene.scope.events[kind].clone(),
            position: kind.position(),
            target: target.map(Into::into),
        });
        if let Some(target) = target
            .filter(|&target| source.is_some_and(|source| source != target) && !outcome.is_covert)
        {
            self.state.entities[target].attacker = source;
        }
        let queued = self.compose(kind, outcome, [source, target]);
        self.address(&queued);
        self.queue.queued.push(queued.clone());
        self.show_at_once(&queued);
        // Where all see all, the queue would grow with the square of the population.
        if self.queue.entries + self.queue.events.len() > 4 * self.state.entities.len() {
            self.deliver_all();
        }
    }

    fn compose(
        &mut self,
        kind: EventKindId,
        outcome: &Outcome,
        parties: [Option<EntityId>; 2],
    ) -> QueuedEvent {
        let (state, scene, [source, target]) = (&*self.state, self.state.scene, parties);
        self.shared.events += 1;
        let mut base = Event::new(EventId(self.shared.events)).with_strength(outcome.strength);
        if let Some(target) = target {
            base = base.with_target(&state.entities[target].actor);
        }
        if let Some(centre) = target.or(source) {
            base = base.with_place(state.entities[centre].cell.place(state.grid.area()));
        }
        let mut build = |base: &Event| {
            let (events, tag) = (&mut self.queue.events, scene.scope.events[kind].tag());
            let first = events.len();
            events.extend(scene.events.build(tag, base));
            first..events.len()
        };
        let unsigned = outcome.is_covert.then(|| build(&base));
        if let Some(source) = source {
            base = base.with_source(&state.entities[source].actor);
        }
        if outcome.is_covert && source.is_some() {
            base = base.in_secret();
        }
        QueuedEvent {
            parties: parties.map(|party| party.map(|entity| (entity, state.entities[entity].cell))),
            signed: build(&base),
            unsigned,
        }
    }

    /// Queues it for each character who is near enough. Walls are looked at on delivery.
    fn address(&mut self, queued: &QueuedEvent) {
        let (state, queue) = (&*self.state, &mut *self.queue);
        let number = queue.queued.len() as u32;
        queue.onlookers.clear();
        let mut write = |who: EntityId, kind| {
            let kind = &state.scene.kinds[kind];
            if kind.archetype.is_none() {
                return;
            }
            // An instinct acts on the world, and a log wants feelings next to their cause.
            if kind.stress.has_instincts() || self.log.hears(who) {
                return queue.onlookers.push(who);
            }
            let inbox = &mut self.chunks.of(who).inbox;
            inbox.entries.push((who, number));
            inbox.addressees |= bit(who);
            queue.entries += 1;
        };
        if queued.parties == [None; 2] {
            let present = state
                .entities
                .iter()
                .filter(|(_, entity)| entity.is_present);
            present.for_each(|(who, entity)| write(who, entity.kind));
        }
        let (range, mut done) = (state.scene.longest_sight, None);
        for &(_, cell) in queued.parties.iter().flatten() {
            let is_done = |other| done.is_some_and(|done| state.range(done, other) <= range);
            let near = state.near(cell, range).filter(|near| !is_done(near.cell));
            near.for_each(|near| write(near.entity, near.kind));
            done = Some(cell);
        }
    }

    fn show_at_once(&mut self, queued: &QueuedEvent) {
        let mut onlookers = std::mem::take(&mut self.queue.onlookers);
        let state = &*self.state;
        onlookers.retain(|&who| queued.shows_doer(who, state).is_some());
        onlookers.sort_unstable();
        for shows_doer in [true, false]
            .into_iter()
            .take(1 + usize::from(queued.unsigned.is_some()))
        {
            let is_meant = |&&who: &&EntityId| {
                queued.unsigned.is_none() || queued.shows_doer(who, state) == Some(shows_doer)
            };
            for event in &self.queue.events[queued.events(shows_doer)] {
                for &who in onlookers.iter().filter(is_meant) {
                    if let Some(agent) = &mut self.agents[who] {
                        self.log.observe(who, |notes| {
                            agent.character.perceive(event, state.now, notes)
                        });
                        self.chunks.of(who).workload.appraisals += 1;
                    }
                }
            }
        }
        onlookers.iter().for_each(|&who| self.show_mood(who));
        self.queue.onlookers = onlookers;
    }

    /// Call before reading or changing the mind of `who`, or moving it.
    pub(crate) fn deliver(&mut self, who: EntityId) {
        let chunk = self.chunks.of(who);
        let has_entries = chunk.inbox.addressees & bit(who) != 0;
        if let Some(agent) = self.agents[who].as_mut().filter(|_| has_entries) {
            chunk.inbox.addressees &= !bit(who);
            let entries = chunk.inbox.entries.extract_if(.., |entry| entry.0 == who);
            let count = self.queue.read(entries, agent, self.state);
            chunk.workload.appraisals += count;
            if count > 0 {
                self.state.entities[who].mood = agent.show_unheard(self.state.now);
            }
        }
    }

    /// Call before asking a condition, or changing the map.
    pub(crate) fn deliver_all(&mut self) {
        if self.queue.entries > 0 {
            let (state, queue) = (&*self.state, &*self.queue);
            self.chunks
                .work(self.agents.as_mut_slice(), |chunk, agents| {
                    let inbox = &mut chunk.inbox;
                    inbox.entries.sort_unstable();
                    for entries in inbox.entries.chunk_by(|a, b| a.0 == b.0) {
                        let who = entries[0].0;
                        let Some(agent) = &mut agents[who.position() % CHUNK] else {
                            continue;
                        };
                        let count = queue.read(entries.iter().copied(), agent, state);
                        chunk.workload.appraisals += count;
                        let mood = (count > 0).then(|| agent.show_unheard(state.now));
                        let turned = mood.filter(|&mood| mood != state.entities[who].mood);
                        chunk.turned.extend(turned.map(|mood| (who, mood)));
                    }
                    inbox.entries.clear();
                    inbox.addressees = 0;
                });
            for (who, mood) in self
                .chunks
                .0
                .iter_mut()
                .flat_map(|chunk| chunk.turned.drain(..))
            {
                self.state.entities[who].mood = mood;
            }
        }
        self.queue.clear();
    }
}
