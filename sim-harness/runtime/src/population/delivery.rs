//! Events reaching those who perceive them, who appraise them on all threads at once.

use std::ops::Range;

use affect_core::{Name, Place, Tag};
use affect_trace::{Fact, Log};
use appraisal::EventId;

use super::{Evidence, Population};
use crate::agent::Agent;
use crate::chunk::{CHUNK, Chunk, Delivery, picked};
use crate::error::Error;
use crate::event_queue::{Hearers, QueuedEvent};
use crate::ids::{EntityId, Id, KindId};
use crate::kind::Class;
use crate::occurrence::{Announcement, Occurrence};
use crate::output::Cue;

/// An event for a world to show to the witnesses that it chooses, one by one.
#[derive(Debug)]
pub struct Composed(pub(super) Range<usize>);

impl Population {
    /// Lets all who perceive `occurrence` judge it, each by its own profile, before this returns.
    pub fn emit(&mut self, occurrence: Occurrence<'_>) -> Result<(), Error> {
        let announcement = self.resolve(occurrence)?;
        self.with_log(|population, log| {
            population.announce(&announcement, log);
            population.show_all(log);
        });
        self.deliver_all();
        Ok(())
    }

    #[doc(hidden)]
    pub fn resolve<'a>(&self, occurrence: Occurrence<'a>) -> Result<Announcement<'a>, Error> {
        let Occurrence {
            kind,
            source,
            target,
            place,
            strength,
            is_covert,
            witnesses,
            concerned,
            evidence,
        } = occurrence;
        let (kinds, tag) = (self.events.kinds(), Tag::new(kind));
        let position = kinds.iter().position(|known| known.tag() == tag);
        let find = |party: Option<_>| party.map(|id| self.roster.require(id)).transpose();
        witnesses
            .into_iter()
            .flatten()
            .try_for_each(|&id| self.roster.require(id).map(drop))?;
        Ok(Announcement {
            kind: position
                .ok_or_else(|| Error::unknown("event", kind, kinds.iter().map(Name::as_str)))?,
            source: find(source)?,
            target: find(target)?,
            concerned: find(concerned)?,
            evidence: find(evidence)?,
            place,
            strength,
            is_covert,
            witnesses,
        })
    }

    /// Sends an event to all who may perceive it. Those who cannot put it off appraise it now, and must then be
    /// [shown](Self::next_unshown). The others wait for a [delivery](Self::deliver).
    #[doc(hidden)]
    pub fn announce(&mut self, announcement: &Announcement<'_>, log: &mut Log) {
        // Where all see all, the queue would grow with the square of the population.
        if self.queue.deliveries + self.queue.events.len() > 4 * self.roster.entities.len() {
            self.deliver_all();
        }
        let [source, target] = [announcement.source, announcement.target]
            .map(|party| party.map(|who| self.roster.id(who)));
        let (position, event) = (announcement.kind, &self.events.kinds()[announcement.kind]);
        log.note_of(source, || Fact::Happened {
            event: event.clone(),
            position,
            target,
        });
        self.cues.push(Cue::Happened {
            event: event.clone(),
            source,
            target,
        });
        self.event_count += 1;
        let queued = self.queue.compose(
            announcement,
            EventId(self.event_count),
            &self.events,
            &self.roster,
        );
        if let Some(thing) = announcement.evidence {
            let events = self.queue.events[queued.events(false)].to_vec();
            self.evidence.insert(
                self.roster.id(thing),
                Evidence {
                    events,
                    seen_by: Vec::from_iter(source),
                },
            );
        }
        if log.is_listening() {
            let event = &self.events.kinds()[announcement.kind];
            if let Some((place, range)) = queued.place.zip(self.events.heard_within(event.tag())) {
                log.note_of(source, || Fact::Sounded {
                    event: event.clone(),
                    place,
                    range,
                });
            }
        }
        self.address(announcement, &queued, log);
        self.queue.queued.push(queued.clone());
        self.appraise_at_once(&queued, log);
    }

    /// Queues it for each character who is near enough. Walls are looked at on delivery.
    fn address(&mut self, announcement: &Announcement<'_>, queued: &QueuedEvent, log: &Log) {
        let mut hearers = std::mem::take(&mut self.queue.hearers);
        let range = self
            .events
            .heard_within(self.events.kinds()[announcement.kind].tag());
        hearers.who.clear();
        if let Some((place, range)) = queued
            .place
            .zip(range)
            .filter(|_| announcement.witnesses.is_none())
        {
            self.find_hearers(place, range, &mut hearers);
        }
        let (roster, queue) = (&self.roster, &mut self.queue);
        let event = queue.queued.len();
        let mut send = |who: EntityId, kind: KindId, is_heard: bool| {
            let (kind, delivery) = (&roster.kinds[kind], Delivery::new(who, event, is_heard));
            if kind.archetype.is_none() {
                return;
            }
            // An instinct acts on the world, and a log wants feelings next to their cause.
            if kind.has_instincts || log.is_listening() && log.hears(roster.id(who)) {
                return queue.at_once.push(delivery);
            }
            let chunk = &mut self.chunks[who.position() / CHUNK];
            if chunk.inbox.is_empty() {
                self.addressed.push(who.position() / CHUNK);
            }
            chunk.inbox.push(delivery);
            chunk.addressees.insert(who);
            queue.deliveries += 1;
        };
        if let Some(witnesses) = announcement.witnesses {
            let parties = [announcement.source, announcement.target]
                .into_iter()
                .flatten();
            hearers.who.extend(
                witnesses
                    .iter()
                    .filter_map(|&id| roster.find(id))
                    .chain(parties),
            );
            hearers.who.retain(|&who| roster.entities[who].is_present());
            hearers.who.sort_unstable();
            hearers.who.dedup();
        }
        hearers
            .who
            .iter()
            .for_each(|&who| send(who, roster.entities[who].kind, range.is_some()));
        match (announcement.witnesses, queued.place) {
            (Some(_), _) => {}
            (None, None) => roster
                .members(Class::Anyone)
                .for_each(|who| send(who, roster.entities[who].kind, false)),
            (None, Some(_)) => {
                let (scenes, sight) = (queued.scenes, roster.longest_sight);
                for (position, &scene) in scenes
                    .iter()
                    .enumerate()
                    .filter_map(|(position, scene)| Some((position, scene.as_ref()?)))
                {
                    let is_done = |place| {
                        scenes[..position]
                            .iter()
                            .flatten()
                            .any(|&done| roster.distance(done, place) <= sight)
                    };
                    roster.each_near(Some(Class::Anyone), scene, sight, |near, _| {
                        if !is_done(near.place) && hearers.who.binary_search(&near.entity).is_err()
                        {
                            send(near.entity, near.kind, false);
                        }
                    });
                }
            }
        }
        self.queue.hearers = hearers;
    }

    /// Leaves them in `who`, in order.
    fn find_hearers(
        &self,
        source: Place,
        range: f32,
        Hearers {
            who,
            places,
            is_heard,
        }: &mut Hearers,
    ) {
        self.roster
            .each_near(Some(Class::Anyone), source, range, |near, _| {
                who.push(near.entity)
            });
        who.sort_unstable();
        places.clear();
        places.extend(who.iter().map(|&who| self.roster.entities[who].place));
        is_heard.clear();
        is_heard.resize(who.len(), true);
        self.roster.space().hears(source, range, places, is_heard);
        let mut answers = is_heard.iter();
        who.retain(|_| answers.next() == Some(&true));
    }

    fn appraise_at_once(&mut self, queued: &QueuedEvent, log: &mut Log) {
        let mut onlookers = std::mem::take(&mut self.queue.at_once);
        onlookers.retain(|&delivery| queued.shows_doer(delivery, &self.roster).is_some());
        onlookers.sort_unstable();
        let versions = [true, false].map(|shows_doer| queued.events(shows_doer));
        for version in versions
            .iter()
            .take(1 + usize::from(versions[0] != versions[1]))
        {
            for part in version.clone() {
                for &delivery in &onlookers {
                    let shows_doer = || queued.shows_doer(delivery, &self.roster) == Some(true);
                    if versions[0] == versions[1] || queued.events(shows_doer()) == *version {
                        self.appraise(&Composed(part..part + 1), delivery.who, log);
                    }
                }
            }
        }
        for delivery in onlookers.drain(..) {
            if let Some(agent) = &mut self.agents[delivery.who] {
                queued.sound(delivery, agent, &self.roster);
            }
            self.unshown.push_back(delivery.who);
        }
        self.queue.at_once = onlookers;
    }

    /// What an event stands for, under this `id`. It holds until the next one is composed.
    #[doc(hidden)]
    pub fn compose(&mut self, announcement: &Announcement<'_>, id: EventId) -> Composed {
        self.deliver_all();
        Composed(
            self.queue
                .compose(announcement, id, &self.events, &self.roster)
                .signed,
        )
    }

    /// Adds the characters who have `place` in sight to `found`, in no order.
    #[doc(hidden)]
    pub fn find_onlookers(&self, place: Place, found: &mut Vec<EntityId>) {
        let roster = &self.roster;
        roster.each_near(
            Some(Class::Anyone),
            place,
            roster.longest_sight,
            |near, _| {
                found.extend(
                    (roster.kinds[near.kind].archetype.is_some() && roster.sees(near, place))
                        .then_some(near.entity),
                );
            },
        );
    }

    #[doc(hidden)]
    pub fn appraise(&mut self, Composed(parts): &Composed, who: EntityId, log: &mut Log) {
        let Some(agent) = &mut self.agents[who] else {
            return;
        };
        for event in &self.queue.events[parts.clone()] {
            log.observe(self.roster.id(who), |notes| {
                agent
                    .character
                    .perceive(event, self.roster.clock.now, notes)
            });
        }
        self.chunks[who.position() / CHUNK]
            .allowance
            .workload
            .appraisals += parts.len() as u64;
    }

    /// Within a tick, call this before reading or changing the mind of `who`, or moving it.
    #[doc(hidden)]
    pub fn deliver(&mut self, who: EntityId) {
        let chunk = &mut self.chunks[who.position() / CHUNK];
        if let (true, Some(agent)) = (chunk.addressees.remove(who), &mut self.agents[who]) {
            let deliveries = chunk.inbox.extract_if(.., |delivery| delivery.who == who);
            let count = self.queue.read(deliveries, agent, &self.roster);
            chunk.allowance.workload.appraisals += count;
            if count > 0 {
                let mood = agent.show_unheard(self.roster.clock.now);
                self.set_mood(who, mood);
            }
        }
    }

    /// Within a tick, call this before asking a condition, or changing the space.
    #[doc(hidden)]
    pub fn deliver_all(&mut self) {
        if self.queue.deliveries > 0 {
            let (roster, queue, is_watched) = (&self.roster, &self.queue, !self.watches.is_empty());
            let mut addressed = std::mem::take(&mut self.addressed);
            addressed.sort_unstable();
            addressed.dedup();
            let chunks = picked(self.chunks.iter_mut(), &addressed).zip(picked(
                self.agents.as_mut_slice().chunks_mut(CHUNK),
                &addressed,
            ));
            let work = |(chunk, agents): (&mut Chunk, &mut [Option<Agent>])| {
                chunk.inbox.sort_unstable();
                for deliveries in chunk.inbox.chunk_by(|a, b| a.who == b.who) {
                    let who = deliveries[0].who;
                    let Some(agent) = &mut agents[who.position() % CHUNK] else {
                        continue;
                    };
                    let count = queue.read(deliveries.iter().copied(), agent, roster);
                    chunk.allowance.workload.appraisals += count;
                    let mood = (count > 0).then(|| agent.show_unheard(roster.clock.now));
                    let is_news = |&mood: &usize| {
                        is_watched
                            || mood != roster.entities[who].mood
                            || agent.would_be_late(mood, &roster.clock)
                    };
                    chunk
                        .turned
                        .extend(mood.filter(is_news).map(|mood| (who, mood)));
                }
                chunk.inbox.clear();
                chunk.addressees = Default::default();
            };
            let is_much = addressed.len() > 1 && queue.deliveries >= CHUNK;
            self.workers
                .share_if(is_much, chunks, |chunk, _| work(chunk));
            self.gather(&addressed, &mut Log::default());
            addressed.clear();
            self.addressed = addressed;
        }
        self.queue.clear();
    }
}
