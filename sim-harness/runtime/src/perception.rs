//! What a character with senses knows of others: how aware of each it is, and where each last was.

use std::time::Duration;

use affect_core::{ActorId, Intensity, Place, Tag};
use serde::{Deserialize, Serialize};

use crate::ids::EntityId;
use crate::kind::Class;
use crate::output::Cue;
use crate::roster::Roster;
use crate::senses::Senses;

/// Of actors, and as many of things, so that a crowd cannot drive a jewel out of mind.
const MOST_CONTACTS: usize = 32;
/// What a sound at full strength adds to awareness. Sounds alone make nobody certain.
const SOUND: f32 = 0.25;
const MOST_BY_SOUND: f32 = 0.75;

/// Saves hold it as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Perception {
    contacts: Vec<Contact>,
    /// How far it has gone since its last turn.
    pub(crate) travelled: f32,
    /// How fast it went before that turn.
    pub speed: f32,
}

/// Someone or something that it has seen or heard.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Contact {
    pub actor: ActorId,
    /// By name, since they may have been despawned.
    kind: Tag,
    pub(crate) is_thing: bool,
    pub awareness: Intensity,
    /// Where and when they were last seen or heard.
    pub place: Place,
    pub(crate) at: Duration,
    /// It has seen that this thing is not there.
    pub is_missing: bool,
    is_noticed: bool,
}

impl Perception {
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Its contacts of a `class`.
    pub fn of<'a>(&'a self, class: Class, roster: &'a Roster) -> impl Iterator<Item = &'a Contact> {
        let is_meant = move |contact: &&Contact| {
            roster
                .find_kind(contact.kind)
                .is_some_and(|kind| roster.includes(class, kind))
        };
        self.contacts.iter().filter(is_meant)
    }

    /// The one of `contacts` that it is most aware of, and of those the one that it sensed last.
    pub fn foremost<'a>(contacts: impl Iterator<Item = &'a Contact>) -> Option<&'a Contact> {
        contacts.max_by_key(|contact| (contact.awareness.get().to_bits(), contact.at))
    }

    /// Takes in what `me` has in view at the start of its turn, so many `seconds` after its last. `seen` is working memory.
    /// Says whether it is in the middle of noticing someone.
    pub(crate) fn look(
        &mut self,
        me: EntityId,
        senses: &Senses,
        seconds: f32,
        roster: &Roster,
        seen: &mut Vec<(EntityId, f32)>,
        cues: &mut Vec<Cue>,
    ) -> bool {
        let (eye, sight, who) = (roster.marker(me), roster.kind(me).sight, roster.id(me));
        // However long ago its last turn was, it has looked only now.
        let growth = roster.clock.turn().as_secs_f32() / senses.notice.as_secs_f32();
        let (decline, mut is_noticing) = (seconds / senses.fade.as_secs_f32(), false);
        seen.clear();
        let heeded = senses.heeded.iter().copied().map(Some);
        for class in heeded.chain(senses.heeded.is_empty().then_some(None)) {
            roster.each_near(class, eye.place, sight, |other, distance| {
                if other.entity != me && roster.sees(&eye, other.place) {
                    seen.push((other.entity, distance));
                }
            });
        }
        seen.sort_unstable_by_key(|&(other, distance)| (distance.to_bits(), other));
        seen.dedup();
        // A bit for each contact. In a crowd, the nearest are the ones that it takes in.
        let (mut is_seen, mut counts) = (0_u64, [0; 2]);
        for &(other, distance) in &*seen {
            let count = &mut counts[usize::from(roster.kind(other).is_thing())];
            *count += 1;
            if *count > MOST_CONTACTS {
                continue;
            }
            let position = self.sense(other, roster.entities[other].place, is_seen, roster);
            let contact = &mut self.contacts[position];
            let gain = growth / (distance / sight).max(0.1);
            contact.awareness = Intensity::clamped(contact.awareness.get() + gain);
            is_seen |= 1 << position;
            is_noticing |= contact.awareness < Intensity::FULL;
        }
        for (position, contact) in self.contacts.iter_mut().enumerate() {
            if is_seen & 1 << position == 0 {
                contact.awareness = Intensity::clamped(contact.awareness.get() - decline);
                if contact.is_thing
                    && !contact.is_missing
                    && contact.is_gone(roster)
                    && roster.sees(&eye, contact.place)
                {
                    contact.is_missing = true;
                    cues.push(Cue::Missed {
                        who,
                        thing: contact.actor,
                    });
                }
            }
            // Ten turns of a tenth must make a whole.
            if contact.awareness.get() > 1.0 - 1e-4 {
                contact.awareness = Intensity::FULL;
                if !std::mem::replace(&mut contact.is_noticed, true) {
                    cues.push(Cue::Noticed {
                        who,
                        other: contact.actor,
                    });
                }
            }
            contact.is_noticed &= contact.awareness.get() >= 0.5;
        }
        is_noticing
    }

    /// `other` has made a sound at `place`.
    pub(crate) fn hear(
        &mut self,
        other: EntityId,
        place: Place,
        strength: Intensity,
        senses: &Senses,
        roster: &Roster,
    ) {
        let is_heeded = |&class: &Class| roster.kind(other).is_in(class);
        if senses.heeded.is_empty() || senses.heeded.iter().any(is_heeded) {
            let position = self.sense(other, place, 0, roster);
            let awareness = &mut self.contacts[position].awareness;
            let raised = (awareness.get() + SOUND * strength.get()).min(MOST_BY_SOUND);
            *awareness = Intensity::clamped(awareness.get().max(raised));
        }
    }

    pub(crate) fn forget(&mut self, actor: ActorId) {
        self.contacts.retain(|contact| contact.actor != actor);
    }

    pub(crate) fn is_sound(&self) -> bool {
        let things = self
            .contacts
            .iter()
            .filter(|contact| contact.is_thing)
            .count();
        things.max(self.contacts.len() - things) <= MOST_CONTACTS
    }

    /// Notes where `other` is, and gives the position of their contact. To make room, it drops the one sensed
    /// longest ago, but none that has a bit in `kept`.
    fn sense(&mut self, other: EntityId, place: Place, kept: u64, roster: &Roster) -> usize {
        let kind = roster.kind(other);
        let fresh = Contact {
            actor: roster.id(other),
            kind: kind.name.tag(),
            is_thing: kind.is_thing(),
            awareness: Intensity::ZERO,
            place,
            at: roster.clock.now,
            is_missing: false,
            is_noticed: false,
        };
        let alike = || {
            self.contacts
                .iter()
                .enumerate()
                .filter(|(_, known)| known.is_thing == fresh.is_thing)
        };
        let known =
            alike().find(|(_, known)| (known.actor, known.kind) == (fresh.actor, fresh.kind));
        if let Some((
            position,
            &Contact {
                awareness,
                is_noticed,
                ..
            },
        )) = known
        {
            self.contacts[position] = Contact {
                awareness,
                is_noticed,
                ..fresh
            };
            return position;
        }
        let spare = alike().filter(|&(position, _)| kept & 1 << position == 0);
        let oldest = spare.min_by_key(|(_, known)| (known.at, known.awareness.get().to_bits()));
        match oldest.filter(|_| alike().count() >= MOST_CONTACTS) {
            Some((position, _)) => {
                self.contacts[position] = fresh;
                position
            }
            None => {
                self.contacts.push(fresh);
                self.contacts.len() - 1
            }
        }
    }
}

impl Contact {
    fn is_gone(&self, roster: &Roster) -> bool {
        let entity = roster.find(self.actor).map(|other| &roster.entities[other]);
        entity.is_none_or(|entity| !entity.is_present() || entity.place != self.place)
    }
}
