//! From a world's records to the lines of a trace.

use std::sync::Arc;

use affect_core::{ActorId, Name};
use appraisal::Actor;
use hashbrown::HashMap;

use crate::audience::{Audience, UnknownCharacter};
use crate::census;
use crate::fact::{Fact, Record};
use crate::line::{Entry, Gossip, Line};
use crate::log::Log;
use crate::notes::{Detail, Notes};
use crate::prose::roughly;
use crate::recorder::Trace;
use crate::world::{Being, World};

#[derive(Debug)]
pub struct Tracer {
    trace: Trace,
    /// Those who are still there, characters first.
    order: Vec<ActorId>,
    followed: HashMap<ActorId, Followed>,
    has_newcomers: bool,
    has_all_gossip: bool,
    /// That of the map which was last written.
    map_version: Option<u64>,
    census_due: u64,
    /// A few of each kind, once they are first needed.
    acquaintances: Option<Arc<[Actor]>>,
}

#[derive(Debug)]
struct Followed {
    notes: Notes,
    /// For each of its noted facts, its place among all of this tick.
    ranks: Vec<usize>,
    /// The tick from which its costs are next due to be surveyed.
    survey_due: u64,
    departure: Option<String>,
}

const MOST_THINGS: usize = 200;
const SURVEYS_IN_A_RUN: u64 = 40;

impl Tracer {
    /// The world must write to the log that comes with it.
    pub fn new(world: &dyn World, audience: Audience<'_>) -> Result<(Self, Log), UnknownCharacter> {
        let (mut tracer, mut log) = (Self::keeping(Trace::new(), world).0, Log::tracing(false));
        let (mut characters, mut things) = (Vec::new(), Vec::new());
        for who in world.actors() {
            match world.being(who) {
                Being::Thing => things.push(who),
                _ => characters.push((who, [tracer.trace.name_of(who), world.kind(who)])),
            }
        }
        let mut order = audience.among(&characters)?;
        if matches!(audience, Audience::Everyone | Audience::Sample(_)) {
            order.extend(things.into_iter().take(MOST_THINGS));
        }
        tracer.has_all_gossip = matches!(audience, Audience::WithGossip(_));
        let has_room = matches!(audience, Audience::Sample(most) if characters.len() < most);
        if has_room || matches!(audience, Audience::Everyone) {
            tracer.follow_newcomers(&mut log);
        }
        order
            .into_iter()
            .for_each(|who| tracer.follow(world, who, &mut log));
        Ok((tracer, log))
    }

    /// One that adds to `trace`, and follows nobody yet. Its log hears only those whom it follows.
    pub fn keeping(mut trace: Trace, world: &dyn World) -> (Self, Log) {
        if let Some(words) = world.words() {
            trace.learn_words(words);
        }
        trace.set_calendar(world.calendar());
        world
            .actors()
            .for_each(|who| trace.name(who, &world.name(who)));
        let tracer = Self {
            trace,
            order: Vec::new(),
            followed: HashMap::new(),
            has_newcomers: false,
            has_all_gossip: false,
            map_version: None,
            census_due: 0,
            acquaintances: None,
        };
        (tracer, Log::tracing(true))
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn trace_mut(&mut self) -> &mut Trace {
        &mut self.trace
    }

    /// Traces all who are spawned within a tick from now on.
    pub fn follow_newcomers(&mut self, log: &mut Log) {
        (self.has_newcomers, log.traces_newcomers) = (true, true);
    }

    pub fn has_newcomers(&self) -> bool {
        self.has_newcomers
    }

    /// Traces `who` from now on, if they are present.
    pub fn follow(&mut self, world: &dyn World, who: ActorId, log: &mut Log) {
        self.add(world, who);
        if self.followed.contains_key(&who) {
            log.trace(who);
        }
    }

    fn add(&mut self, world: &dyn World, who: ActorId) {
        if !world.is_present(who) || self.followed.contains_key(&who) {
            return;
        }
        let mut notes = Notes::with_detail(Detail::Trace);
        notes
            .facts
            .extend(world.first_mood(who).into_iter().chain(world.opening(who)));
        notes.facts.push(Fact::Knows(
            self.acquaintances
                .get_or_insert_with(|| acquaintances(world))
                .clone(),
        ));
        self.followed.insert(
            who,
            Followed {
                ranks: vec![0; notes.facts.len()],
                notes,
                survey_due: 0,
                departure: None,
            },
        );
        self.order.push(who);
    }

    /// `who` is gone between two ticks, and the world can say nothing more of them.
    pub fn unfollow(&mut self, who: ActorId, log: &mut Log) {
        if self.followed.remove(&who).is_some() {
            self.order.retain(|&other| other != who);
            self.trace.leave(who, None);
            log.forget(who);
        }
    }

    /// The lines for the tick that was just played, of which these are the `records`.
    pub fn lines(&mut self, world: &dyn World, records: Vec<Record>) -> Vec<Line> {
        self.record(world, records);
        self.trace.drain().collect()
    }

    /// Adds those lines to its trace.
    pub fn record(&mut self, world: &dyn World, records: Vec<Record>) {
        let (tick, began) = world.last_tick();
        // The ticks between surveys of a character's costs, if its routes give no other cause.
        let survey_period = (world.length() / SURVEYS_IN_A_RUN).max(4);
        self.trace.begin(tick, began);
        if self.map_version.replace(world.map_version()) != Some(world.map_version())
            && let Some(map) = world.map()
        {
            self.trace.add(None, Entry::Map(Box::new(map)));
        }
        // Each character's lines are made together, and then all are put back in the order in which things happened.
        let (mut story, mut line_ranks) = (Vec::new(), Vec::new());
        for (rank, record) in (1..).zip(records) {
            story.extend(
                self.gossip(&record, world)
                    .map(|entry| (rank, (None, entry))),
            );
            story.extend(
                self.take(record, rank, world, survey_period)
                    .map(|line| (rank, line)),
            );
        }
        for &who in &self.order {
            let Some(Followed {
                notes,
                ranks,
                survey_due,
                ..
            }) = self.followed.get_mut(&who)
            else {
                continue;
            };
            let being = world.being(who);
            if !matches!(being, Being::Thing) {
                world
                    .stats(who)
                    .into_iter()
                    .for_each(|(stat, value)| notes.stat(stat, value));
            }
            if tick >= *survey_due {
                *survey_due = tick + survey_period;
                notes
                    .facts
                    .extend(world.survey(who).into_iter().map(Fact::Surveyed));
            }
            notes
                .facts
                .extend(world.senses(who).map(Box::new).map(Fact::Sensed));
            let causes = self
                .trace
                .follow(who, being, world.place(who), world.now(), notes);
            let rank = |cause: usize| {
                cause
                    .checked_sub(1)
                    .map_or(0, |fact| ranks.get(fact).copied().unwrap_or(usize::MAX))
            };
            line_ranks.extend(causes.into_iter().map(rank));
            ranks.clear();
        }
        for (rank, (who, entry)) in story {
            self.trace.add(who, entry);
            line_ranks.push(rank);
        }
        self.trace.sort_last(line_ranks);
        // A game that has no length is spared the count.
        if world.length() > 0 && tick >= self.census_due {
            self.census_due = tick + (survey_period / 4).max(2);
            census::take(world)
                .into_iter()
                .for_each(|census| self.trace.add(None, Entry::Census(Box::new(census))));
        }
        for who in self.order.extract_if(.., |who| !world.is_present(*who)) {
            self.trace.leave(
                who,
                self.followed.remove(&who).and_then(|gone| gone.departure),
            );
        }
    }

    /// The last line.
    pub fn end(&mut self, world: &dyn World, ending: Option<String>) -> Vec<Line> {
        let (tick, began) = world.last_tick();
        self.trace.begin(tick, began);
        self.trace.add(None, Entry::End { ending });
        self.trace.drain().collect()
    }

    /// The link in the path of a rumour that `record` is, if it is one.
    fn gossip(&self, record: &Record, world: &dyn World) -> Option<Entry> {
        let (
            Some(teller),
            Fact::Gossiped {
                hearer,
                story,
                is_believed,
            },
        ) = (record.who, &record.fact)
        else {
            return None;
        };
        let is_wanted = self.has_all_gossip
            || [teller, *hearer]
                .iter()
                .any(|party| self.followed.contains_key(party));
        is_wanted.then(|| {
            Entry::Gossip(Box::new(Gossip {
                teller: self.trace.name_of(teller),
                hearer: self.trace.name_of(*hearer),
                event: world.summary(story.event(), |actor| self.trace.name_of(actor)),
                is_believed: *is_believed,
                is_first_hand: story.is_first_hand(),
                is_lie: story.is_lie(),
            }))
        })
    }

    /// Adds `record` to the notes of whom it is about. A sentence of the story is returned instead, since it may be about anyone.
    fn take(
        &mut self,
        Record { who, fact, .. }: Record,
        rank: usize,
        world: &dyn World,
        survey_period: u64,
    ) -> Option<(Option<Name>, Entry)> {
        let told = |other: Option<ActorId>, text| (other, Entry::Told { text, target: None });
        let (other, mut entry) = match fact {
            Fact::Told(spoken) if spoken.is_spoken => (None, Entry::Said { text: spoken.text }),
            Fact::Told(telling) => told(telling.target, telling.text),
            Fact::Gossiped {
                hearer,
                story,
                is_believed,
            } => told(
                Some(hearer),
                world.gossip(who?, &[hearer], &story, is_believed),
            ),
            Fact::Discovered { evidence, event } => {
                told(None, world.discovery(who?, evidence, &event))
            }
            Fact::FoundOut { liar } => told(Some(liar), world.exposure(&[who?], liar)),
            Fact::Sounded {
                event,
                place,
                range,
            } => (
                None,
                Entry::Sound {
                    event,
                    place: [place.x(), place.y()].map(roughly),
                    range: roughly(range),
                },
            ),
            Fact::Arrived => {
                self.trace.name(who?, &world.name(who?));
                if self.has_newcomers {
                    self.add(world, who?);
                }
                return None;
            }
            fact => {
                let followed = self.followed.get_mut(&who?)?;
                followed.take(fact, survey_period);
                followed.ranks.push(rank);
                return None;
            }
        };
        let mut parties = who.into_iter().chain(other);
        let owner = parties.find(|party| self.followed.contains_key(party));
        if let Entry::Told { target, .. } = &mut entry {
            *target = other
                .filter(|&other| Some(other) != owner)
                .map(|other| self.trace.name_of(other));
        }
        (owner.is_some() || who.or(other).is_none())
            .then(|| (owner.map(|owner| self.trace.name_of(owner)), entry))
    }
}

/// Profiles name kinds and groups, so a few of each kind show them all.
fn acquaintances(world: &dyn World) -> Arc<[Actor]> {
    let mut seen = HashMap::<Name, usize>::new();
    let few = world.actors().filter(|&who| {
        let count = seen.entry(world.kind(who)).or_default();
        *count += 1;
        *count <= 6
    });
    few.filter_map(|who| world.actor(who).cloned())
        .take(256)
        .collect()
}

impl Followed {
    fn take(&mut self, fact: Fact, survey_period: u64) {
        match &fact {
            Fact::Left { how } => self.departure = how.as_deref().map(str::to_owned),
            Fact::Routed(route)
                if route
                    .detour
                    .as_ref()
                    .is_some_and(|detour| detour.is_notable()) =>
            {
                self.survey_due = self.survey_due.saturating_sub(survey_period * 3 / 4);
            }
            _ => {}
        }
        self.notes.facts.push(fact);
    }
}
