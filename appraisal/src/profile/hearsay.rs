//! Telling and hearing stories: gossip, secrets, lies, and finding those out.

use std::time::Duration;

use affect_core::{GameTime, Intensity, Tag, Valence};

use super::Profile;
use super::experience::Arrival;
use crate::social::Testimony;
use crate::{Actor, Event, EventId, Memory, Mind, Observer, Query, Story, Subject, Via};

/// What is left of a story's credence after one telling, even between the best of friends.
/// It makes every rumour die out.
const RETELLING: f32 = 0.9;
/// The share of its trust that a fresh memory of a lie takes away.
const DISTRUST: f32 = 0.8;
/// It marks the events that finding out a lie makes, which no table of events has so many parts as to reach.
const FOUND_OUT: u16 = (1 << 13) - 1;

impl Profile {
    /// What a character would tell `hearer`, who has the profile `theirs`: the first to come to mind of the matching
    /// memories that are news to them. It keeps secrets from all but the trusted, and its own secret deeds out of small talk.
    pub fn story_for(
        &self,
        mind: &Mind,
        query: &Query,
        (theirs, hearer): (&Self, &Mind),
        now: Duration,
    ) -> Option<Story> {
        // Only being asked about that very kind of deed gets a confession.
        let is_small_talk = *query == Query::default();
        let is_withheld = |event: &Event| {
            is_small_talk
                && event.is_covert()
                && event
                    .source()
                    .is_some_and(|doer| doer.id() == mind.actor.id())
                || event.is_secret()
                    && self.relation(mind, &hearer.actor, now).get() < self.confides
        };
        let credence = |memory: &Memory| {
            [
                memory.credence,
                testimony(mind, &memory.event).map_or(memory.credence, |heard| heard.credence),
            ]
        };
        let would_convince = |memory: &Memory| {
            let belief = || credence(memory)[1].get() * theirs.belief_in(hearer, &mind.actor, now);
            contradicted(hearer, &memory.event)
                .is_some_and(|_| convinces(hearer, &memory.event, belief()))
        };
        let is_news = |memory: &Memory| {
            query.matches(memory)
                && !is_withheld(&memory.event)
                && (!theirs.knows(hearer, memory) || would_convince(memory))
        };
        let memory = self.first_to_mind(mind, now, is_news)?;
        Some(Story {
            credence: credence(memory),
            ..memory.into()
        })
    }

    /// Has a character hear `teller` tell one of their memories, as [`listen`](Self::listen) does.
    pub fn hear(
        &self,
        mind: &mut Mind,
        teller: &Actor,
        story: &Memory,
        now: Duration,
        observer: &mut impl Observer,
    ) -> bool {
        self.listen(mind, teller, &story.into(), now, observer)
    }

    /// Has a character hear a story. It feels it as far as it believes it, and says whether it does.
    ///
    /// Of an event that it knows, only another doer is news. It then goes by its own eyes, or else by the account that it
    /// believes more. A lie that loses so is found out.
    pub fn listen(
        &self,
        mind: &mut Mind,
        teller: &Actor,
        story: &Story,
        now: Duration,
        observer: &mut impl Observer,
    ) -> bool {
        self.update(mind, now, observer);
        let (event, belief, now) = (
            &story.event,
            self.belief_in(mind, teller, now),
            GameTime::from(now),
        );
        let [credence, of_the_doer] = story.credence.map(|own| own.get() * belief);
        let contradicted = contradicted(mind, event);
        if accuses_falsely(mind, event)
            || contradicted.is_some() && !convinces(mind, event, of_the_doer)
        {
            if story.is_lie && (accuses_falsely(mind, event) || testimony(mind, event).is_none()) {
                self.find_out(mind, teller, event.id(), now, observer);
            }
            // It has heard it now, and is not told it again.
            if !mind.memories.has_counted(event) {
                mind.memories.count(event);
            }
            return false;
        }
        if credence < self.remembering.floor {
            return false;
        }
        let liar = contradicted.and_then(|position| self.retract(mind, position, now, observer));
        let knew_doer = doer(mind, event).is_some();
        let relation = |mind: &Mind| {
            event
                .source()
                .map_or(0.0, |doer| self.relation(mind, doer, now.into()).get())
        };
        let before = relation(mind);
        self.experience(
            mind,
            event,
            Arrival {
                via: Via::Hearsay(teller.id()),
                credence,
                nearness: 1.0,
                happened: story.at,
            },
            now,
            observer,
        );
        if let Some((position, _)) = doer(mind, event).filter(|_| !knew_doer) {
            mind.memories.kept_mut()[position]
                .event
                .set_false(event.is_false());
            let heard = Testimony {
                event: event.id(),
                part: event.part(),
                credence: Intensity::clamped(of_the_doer),
                liar: story.is_lie.then(|| teller.clone()),
                shift: Valence::clamped(relation(mind) - before),
            };
            let mut all = std::mem::take(&mut mind.social_mut().testimonies);
            all.retain(|old| {
                !old.is_of(event)
                    && mind
                        .memories
                        .kept()
                        .iter()
                        .any(|memory| old.is_of(&memory.event))
            });
            all.push(heard);
            mind.social_mut().testimonies = all;
        }
        if let Some(liar) = liar {
            self.find_out(mind, &liar, event.id(), now, observer);
        }
        true
    }

    /// Shows a character that those of the matching memories which come of lies are false, as a proof or a confession does.
    /// It takes back its grudges over them, and finds out whoever lied to it. Says how many there were.
    pub fn expose(
        &self,
        mind: &mut Mind,
        query: &Query,
        now: Duration,
        observer: &mut impl Observer,
    ) -> usize {
        self.update(mind, now, observer);
        let mut count = 0;
        while let Some(position) = mind
            .memories
            .kept()
            .iter()
            .position(|memory| memory.event.is_false() && query.matches(memory))
        {
            let (liar, memory) = (
                self.retract(mind, position, now.into(), observer),
                &mind.memories.kept()[position],
            );
            let id = memory.event.id();
            // What it knew only by that story may never have happened.
            if memory.credence < Intensity::FULL {
                mind.memories.kept_mut().remove(position);
            }
            if let Some(liar) = liar {
                self.find_out(mind, &liar, id, now.into(), observer);
            }
            count += 1;
        }
        count
    }

    /// How far a character believes `teller`: wholly a full friend, not at all a full foe, and little one whom it remembers lying.
    pub fn trust(&self, mind: &Mind, teller: &Actor, now: Duration) -> Intensity {
        let (relation, base) = (self.relation(mind, teller, now).get(), self.trust.get());
        let is_their_lie = |memory: &&Memory| {
            memory.event.part() == FOUND_OUT
                && memory
                    .event
                    .source()
                    .is_some_and(|liar| liar.id() == teller.id())
        };
        let lies = self.memories(mind, now).filter(is_their_lie);
        let left: f32 = lies
            .map(|lie| 1.0 - DISTRUST * lie.credence.get() * lie.retention(now).get())
            .product();
        Intensity::clamped(
            (base + relation * if relation > 0.0 { 1.0 - base } else { base }) * left,
        )
    }

    fn belief_in(&self, mind: &Mind, teller: &Actor, now: Duration) -> f32 {
        self.trust(mind, teller, now).get() * RETELLING
    }

    /// It no longer holds that this was the doer. Gives whoever lied to it about that.
    fn retract(
        &self,
        mind: &mut Mind,
        position: usize,
        now: GameTime,
        observer: &mut impl Observer,
    ) -> Option<Actor> {
        let event = &mut mind.memories.kept_mut()[position].event;
        event.set_false(false);
        let (wronged, event) = (event.details.source.take()?, event.clone());
        let heard = mind
            .social_mut()
            .testimonies
            .extract_if(.., |heard| heard.is_of(&event))
            .last()?;
        observer.noticed(&event);
        // What has faded since is not given back again.
        let undo = |earned: f32, _| -heard.shift.get().clamp(earned.min(0.0), earned.max(0.0));
        self.shift(mind, &wronged, undo, now, observer);
        heard.liar
    }

    /// It takes a lie about the event `about` as the deed `lie`, with the outcome `be_deceived`.
    fn find_out(
        &self,
        mind: &mut Mind,
        liar: &Actor,
        about: EventId,
        now: GameTime,
        observer: &mut impl Observer,
    ) {
        // One id for each liar, hearer and event, far from those that games count.
        let mixed = [liar.id().0, mind.actor.id().0]
            .into_iter()
            .fold(about.0, |all, id| {
                (all.rotate_left(23) ^ id).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            });
        let mut lie = Event::new(EventId(1 << 52 | mixed >> 12))
            .with_action(Tag::new("lie"))
            .with_source(liar)
            .with_target(&mind.actor)
            .with_consequence(Tag::new("be_deceived"), Subject::Target);
        lie.set_part(FOUND_OUT.into());
        if mind.memories.has_counted(&lie) {
            return;
        }
        observer.found_out(liar.id());
        self.experience(
            mind,
            &lie,
            Arrival {
                via: Via::Senses,
                credence: 1.0,
                nearness: 1.0,
                happened: now,
            },
            now,
            observer,
        );
        // Trust is lost even under a profile that does not rate lying.
        if self.remembering.capacity > 0 && mind.memories.position(&lie).is_none() {
            self.plant(mind, &lie, Some(Intensity::clamped(0.5)), false, now);
        }
    }
}

/// Where it has its memory of `event`, and whom that names as the doer.
fn doer<'a>(mind: &'a Mind, event: &Event) -> Option<(usize, &'a Actor)> {
    let position = mind.memories.position(event)?;
    Some((position, mind.memories.kept()[position].event.source()?))
}

/// The position of its memory of `event`, if that names another doer.
fn contradicted(mind: &Mind, event: &Event) -> Option<usize> {
    let (told, (position, known)) = (event.source()?, doer(mind, event)?);
    // One who has left the game is known by name alone.
    (told.id() != known.id() && ![told.id(), known.id()].contains(&Actor::NAME_ONLY))
        .then_some(position)
}

fn testimony<'a>(mind: &'a Mind, event: &Event) -> Option<&'a Testimony> {
    mind.social()?
        .testimonies
        .iter()
        .find(|heard| heard.is_of(event))
}

fn accuses_falsely(mind: &Mind, event: &Event) -> bool {
    event.is_false()
        && event
            .source()
            .is_some_and(|doer| doer.id() == mind.actor.id())
}

/// Whether an account of `event` that it believes so far outweighs the one that it has. The truth wins a tie.
fn convinces(mind: &Mind, event: &Event, credence: f32) -> bool {
    let outweighs = |heard: &Testimony| {
        credence > heard.credence.get() || credence == heard.credence.get() && !event.is_false()
    };
    !accuses_falsely(mind, event) && testimony(mind, event).is_some_and(outweighs)
}
