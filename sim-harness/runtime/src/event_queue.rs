//! Events that wait to be appraised.
//!
//! An appraisal changes only its own character. So within a tick it can be put off until something next touches
//! or asks about that character, and all comes out as if it had been made at once.

use std::ops::Range;

use affect_core::{Intensity, Place};
use appraisal::{Event, EventBuilder, EventId};

use crate::agent::Agent;
use crate::chunk::Delivery;
use crate::ids::EntityId;
use crate::occurrence::Announcement;
use crate::roster::Roster;

/// The events that someone has yet to appraise.
#[derive(Debug, Default)]
pub(crate) struct EventQueue {
    pub(crate) queued: Vec<QueuedEvent>,
    pub(crate) events: Vec<Event>,
    /// How many deliveries are in all inboxes.
    pub(crate) deliveries: usize,
    /// Of the event that is being announced, those who cannot put it off.
    pub(crate) at_once: Vec<Delivery>,
    pub(crate) hearers: Hearers,
}

/// Working memory for finding who hears an event.
#[derive(Debug, Default)]
pub(crate) struct Hearers {
    pub(crate) who: Vec<EntityId>,
    pub(crate) places: Vec<Place>,
    pub(crate) is_heard: Vec<bool>,
}

/// One event of the world.
#[derive(Clone, Debug)]
pub(crate) struct QueuedEvent {
    source: Option<EntityId>,
    target: Option<EntityId>,
    /// Where the source and the target stood, and where the game says that it happened.
    pub(crate) scenes: [Option<Place>; 3],
    /// Where it is remembered, and heard from.
    pub(crate) place: Option<Place>,
    strength: Intensity,
    is_covert: bool,
    /// All to whom it is sent see all of it.
    is_plain: bool,
    /// What it stands for in [`EventQueue::events`], to those who learn who did it.
    pub(crate) signed: Range<usize>,
    /// The same to all others, if there can be any.
    unsigned: Option<Range<usize>>,
}

impl QueuedEvent {
    /// Whether the addressee learns who did it; `None` if it perceives nothing.
    #[inline]
    pub(crate) fn shows_doer(&self, delivery: Delivery, roster: &Roster) -> Option<bool> {
        let (who, is_heard) = (delivery.who, delivery.is_heard());
        let eye = roster.marker(who);
        let sees = |scene: Option<Place>| {
            self.is_plain || scene.is_some_and(|place| roster.sees(&eye, place))
        };
        let [is_source, is_target] = [self.source, self.target].map(|party| party == Some(who));
        let sees_source = is_source || sees(self.scenes[0]);
        (sees_source || is_target || is_heard || sees(self.scenes[1]) || sees(self.scenes[2])).then(
            || match self.is_covert {
                true => is_source || sees_source && !is_target,
                false => sees_source || roster.kind(who).senses.is_none(),
            },
        )
    }

    pub(crate) fn events(&self, shows_doer: bool) -> Range<usize> {
        match &self.unsigned {
            Some(unsigned) if !shows_doer => unsigned.clone(),
            _ => self.signed.clone(),
        }
    }

    /// Lets one with senses who hears it note where its maker is.
    #[inline]
    pub(crate) fn sound(&self, delivery: Delivery, agent: &mut Agent, roster: &Roster) {
        if delivery.is_heard()
            && let Some(senses) = &roster.kind(delivery.who).senses
            && let Some((maker, place)) = self.source.or(self.target).zip(self.place)
            && maker != delivery.who
        {
            agent
                .state
                .perception
                .hear(maker, place, self.strength, senses, roster);
        }
    }
}

impl EventQueue {
    /// Adds what `announcement` stands for.
    pub(crate) fn compose(
        &mut self,
        announcement: &Announcement<'_>,
        id: EventId,
        table: &EventBuilder,
        roster: &Roster,
    ) -> QueuedEvent {
        let Announcement {
            source,
            target,
            strength,
            is_covert,
            ..
        } = *announcement;
        let (kind, entity) = (
            table.kinds()[announcement.kind].tag(),
            |who: Option<EntityId>| who.map(|who| &roster.entities[who]),
        );
        let [from, to] = [source, target].map(|party| entity(party).map(|entity| entity.place));
        let place = announcement.place.or(match table.heard_within(kind) {
            Some(_) => from.or(to),
            None => to.or(from),
        });
        let mut base = Event::new(id).with_strength(strength);
        if let Some(target) = entity(announcement.concerned.or(target)) {
            base = base.with_target(&target.actor);
        }
        if let Some(place) = place {
            base = base.with_place(place);
        }
        let mut build = |base: &Event| {
            let first = self.events.len();
            self.events.extend(table.build(kind, base));
            first..self.events.len()
        };
        let unsigned = (source.is_some()
            && (is_covert || roster.has_senses || announcement.evidence.is_some()))
        .then(|| build(&base));
        if let Some(source) = entity(source) {
            base = base.with_source(&source.actor);
        }
        if is_covert && source.is_some() {
            base = base.covert();
        }
        QueuedEvent {
            source,
            target,
            scenes: [from, to, announcement.place],
            place,
            strength,
            is_covert,
            is_plain: announcement.witnesses.is_some() || place.is_none(),
            signed: build(&base),
            unsigned,
        }
    }

    /// Has `agent` appraise what it perceives of its `deliveries`, and says how many events that was.
    pub(crate) fn read(
        &self,
        deliveries: impl Iterator<Item = Delivery>,
        agent: &mut Agent,
        roster: &Roster,
    ) -> u64 {
        let mut count = 0;
        for delivery in deliveries {
            let queued = &self.queued[delivery.event()];
            queued.sound(delivery, agent, roster);
            let events = queued
                .shows_doer(delivery, roster)
                .map(|shows| queued.events(shows));
            for event in &self.events[events.unwrap_or_default()] {
                agent.character.perceive(event, roster.clock.now, &mut ());
                count += 1;
            }
        }
        count
    }

    pub(crate) fn clear(&mut self) {
        self.queued.clear();
        self.events.clear();
        self.deliveries = 0;
    }
}
