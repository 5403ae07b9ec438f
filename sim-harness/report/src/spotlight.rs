//! A crowd's story: what befalls one character, the first of each deed, and a count of the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use affect_core::{ActorId, Name};
use affect_trace::prose::spaced;
use affect_trace::{Fact, Record, World};
use hashbrown::HashSet;
use serde_json::{Map, Value, json};

use crate::json_lines;

const TURNS_BETWEEN_COUNTS: u64 = 10;

#[derive(Debug)]
pub struct Spotlight {
    pub star: ActorId,
    ticks_between_counts: u64,
    /// The lines of the scenario that have been told of anyone.
    told: HashSet<Arc<str>>,
    /// Since the last census, in the order declared.
    events: BTreeMap<usize, (Name, u64)>,
}

/// How many characters are in each mood, and how often each kind of event has happened since the last count.
#[derive(Debug)]
pub struct Census {
    moods: Vec<(Name, u64)>,
    events: Vec<(Name, u64)>,
}

impl Spotlight {
    /// Each takes a turn in one of `stagger` ticks.
    pub fn on(star: ActorId, stagger: u32) -> Self {
        Self {
            star,
            ticks_between_counts: TURNS_BETWEEN_COUNTS * u64::from(stagger),
            told: HashSet::new(),
            events: BTreeMap::new(),
        }
    }

    /// Those of a tick's records that are to be told.
    pub fn pick<'a>(&mut self, records: impl Iterator<Item = &'a Record>) -> Vec<&'a Record> {
        let (star, mut picked) = (Some(self.star), Vec::new());
        // The latest deed of another, which is told after all if the star feels something about it.
        let mut untold: Vec<&Record> = Vec::new();
        for record in records {
            let is_also_picked = match &record.fact {
                Fact::Told(told) => {
                    untold.clear();
                    let is_first = |template: &Arc<str>| {
                        !self.told.contains(template) && self.told.insert(template.clone())
                    };
                    record.who == star
                        || told.target == star
                        || told.template.as_ref().is_some_and(is_first)
                }
                Fact::Happened {
                    event,
                    position,
                    target,
                } => {
                    self.events
                        .entry(*position)
                        .or_insert_with(|| (event.clone(), 0))
                        .1 += 1;
                    if untold
                        .last()
                        .is_some_and(|last| matches!(last.fact, Fact::Happened { .. }))
                    {
                        untold.clear();
                    }
                    *target == star
                }
                Fact::Gossiped { hearer, .. } => *hearer == self.star,
                Fact::Began { .. }
                | Fact::Ended { .. }
                | Fact::Cycled(_)
                | Fact::Chose(_)
                | Fact::Routed(_)
                | Fact::Moved { .. } => {
                    untold.clear();
                    false
                }
                _ => false,
            };
            if record.who == star || is_also_picked {
                picked.append(&mut untold);
                picked.push(record);
            } else if matches!(record.fact, Fact::Told(_) | Fact::Happened { .. }) {
                untold.push(record);
            }
        }
        picked
    }

    /// The count, if one is due after the tick that was just played.
    pub fn census(&mut self, world: &dyn World) -> Option<Census> {
        let (tick, _) = world.last_tick();
        (tick > 0 && tick.is_multiple_of(self.ticks_between_counts)).then(|| self.count(world))
    }

    pub fn count(&mut self, world: &dyn World) -> Census {
        let mut moods: Vec<(Name, u64)> = Vec::new();
        for who in world.actors() {
            let Some((character, own)) = world.being(who).character().zip(world.mood(who)) else {
                continue;
            };
            // All of them, so that they stand in the order of the profiles.
            for mood in character.archetype().profile().temperament().moods() {
                let count = u64::from(mood.index() == own.index() && world.is_present(who));
                match moods.iter_mut().find(|(name, _)| name == mood.name()) {
                    Some((_, total)) => *total += count,
                    None => moods.push((mood.name().clone(), count)),
                }
            }
        }
        moods.retain(|&(_, count)| count > 0);
        Census {
            moods,
            events: std::mem::take(&mut self.events).into_values().collect(),
        }
    }
}

impl Census {
    pub fn words(&self) -> String {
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

    pub fn line(&self, world: &dyn World) -> Value {
        let [moods, events] = [&self.moods, &self.events].map(|counts| {
            let each = counts
                .iter()
                .map(|(name, count)| (name.to_string(), (*count).into()));
            each.collect::<Map<_, _>>()
        });
        json_lines::stamped(
            world,
            json!({ "kind": "census", "moods": moods, "events": events }),
        )
    }
}
