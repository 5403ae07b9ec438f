//! A crowd's story: what befalls one character, the first of each deed, and a count of the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use affect_core::Name;
use hashbrown::HashSet;
use serde_json::{Map, Value, json};

use crate::prose::spaced;
use crate::worlds::grid::{Aim, EventKindId, PieceId, Record, World};

const TICKS_BETWEEN_COUNTS: u64 = 10;

#[derive(Debug)]
pub(crate) struct Spotlight {
    pub(crate) star: PieceId,
    /// The lines of the scenario that have been told of anyone.
    told: HashSet<Arc<str>>,
    /// Since the last census.
    events: BTreeMap<EventKindId, u64>,
}

/// How many characters are in each mood, and how often each kind of event has happened since the last count.
#[derive(Debug)]
pub(crate) struct Census<'s> {
    moods: Vec<(&'s Name, u64)>,
    events: Vec<(&'s Name, u64)>,
}

impl Spotlight {
    pub(crate) fn on(star: PieceId) -> Self {
        Self {
            star,
            told: HashSet::new(),
            events: BTreeMap::new(),
        }
    }

    /// Those of a tick's records that are to be told.
    pub(crate) fn pick(&mut self, records: impl Iterator<Item = Record>) -> Vec<Record> {
        let (star, mut picked) = (Some(self.star), Vec::new());
        // The latest deed of another, which is told after all if the star feels something about it.
        let mut untold: Vec<Record> = Vec::new();
        for record in records {
            let is_picked = match &record {
                Record::Told {
                    source,
                    target,
                    text,
                    ..
                } => {
                    untold.clear();
                    *source == star
                        || target.and_then(Aim::piece) == star
                        || !self.told.contains(text) && self.told.insert(text.clone())
                }
                Record::Happened {
                    event,
                    source,
                    target,
                } => {
                    *self.events.entry(*event).or_default() += 1;
                    if matches!(untold.last(), Some(Record::Happened { .. })) {
                        untold.clear();
                    }
                    *source == star || *target == star
                }
                Record::Gossiped { teller, hearer, .. } => [*teller, *hearer].contains(&self.star),
                Record::Felt { who, .. }
                | Record::Stirred { who, .. }
                | Record::Turned { who, .. }
                | Record::Related { who, .. }
                | Record::Coped { who, .. }
                | Record::Responded { who, .. }
                | Record::Changed { who, .. }
                | Record::Left { who } => *who == self.star,
                Record::Balked { .. } => continue,
                Record::Began { who, .. }
                | Record::Ended { who, .. }
                | Record::Chose { who, .. }
                | Record::Deliberated { who, .. }
                | Record::Routed { who, .. }
                | Record::Planned { who, .. }
                | Record::Moved { who, .. } => {
                    untold.clear();
                    *who == self.star
                }
            };
            if is_picked {
                picked.append(&mut untold);
                picked.push(record);
            } else if matches!(record, Record::Told { .. } | Record::Happened { .. }) {
                untold.push(record);
            }
        }
        picked
    }

    /// The count, if one is due after the tick that was just played.
    pub(crate) fn census<'s>(&mut self, world: &World<'s>) -> Option<Census<'s>> {
        if world.ticks % TICKS_BETWEEN_COUNTS != 1 || world.ticks == 1 {
            return None;
        }
        let scene = world.stage.scene;
        let mut moods: Vec<(&Name, u64)> = Vec::new();
        for (_, kind) in scene.kinds.iter() {
            let mut counts = vec![0; kind.moods().len()];
            let present = kind
                .pieces()
                .filter(|&who| world.stage.pieces[who].is_present);
            present
                .filter_map(|who| world.stage.mood(who))
                .for_each(|mood| counts[mood.index()] += 1);
            for (mood, count) in kind.moods().iter().zip(counts) {
                match moods.iter_mut().find(|(name, _)| *name == mood.name()) {
                    Some((_, total)) => *total += count,
                    None => moods.push((mood.name(), count)),
                }
            }
        }
        moods.retain(|&(_, count)| count > 0);
        let events = std::mem::take(&mut self.events).into_iter();
        let events = events.map(|(event, count)| (&scene.scope.events[event], count));
        Some(Census {
            moods,
            events: events.collect(),
        })
    }
}

impl Census<'_> {
    pub(crate) fn words(&self) -> String {
        let moods = self
            .moods
            .iter()
            .map(|(mood, count)| format!("{count} {mood}"));
        let events = self
            .events
            .iter()
            .map(|(event, count)| format!("{} ×{count}", spaced(event)));
        let [moods, events] =
            [moods.collect::<Vec<_>>(), events.collect()].map(|parts| parts.join(", "));
        let mut parts = vec![moods, events];
        parts.retain(|part| !part.is_empty());
        format!("[{}]", parts.join("; "))
    }

    pub(crate) fn line(&self, world: &World<'_>) -> Value {
        let [moods, events] = [&self.moods, &self.events].map(|counts| {
            let each = counts
                .iter()
                .map(|&(name, count)| (name.to_string(), count.into()));
            each.collect::<Map<_, _>>()
        });
        json!({ "tick": world.ticks - 1, "at": world.stage.now.as_secs_f64(), "kind": "census", "moods": moods, "events": events })
    }
}
