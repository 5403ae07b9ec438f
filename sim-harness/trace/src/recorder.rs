//! Taking characters' notes, and keeping or writing the lines that come of them.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use affect_character::Character;
use affect_core::{ActorId, Calendar, Name, Place};
use appraisal::Dictionaries;
use hashbrown::HashMap;
use pathfind::{Cell, Grid};

use crate::explain::{Explanation, Moment, RelationInquiry};
use crate::follower::{self, Follower, Subject};
use crate::latest::Latest;
use crate::line::{self, Entry, Header, Line, Map, Zone};
use crate::names::Names;
use crate::notes::Notes;
use crate::prose::rounded;
use crate::world::Being;

/// The record of any number of characters. Record only those that you wonder about.
///
/// It keeps its lines until they are [flushed](Self::flush_to) or, if it is [of the last](Self::of_last)
/// moments only, until they grow old. Of the lines that it lets go it keeps those that still hold,
/// such as what brought on a lasting mood, so it can always explain the present.
#[derive(Debug, Default)]
pub struct Trace {
    names: Names,
    followers: HashMap<ActorId, Follower>,
    lines: VecDeque<Line>,
    /// For each character, and under `None` for the world. Each has its place in the order of first mention.
    earlier: HashMap<Option<Name>, (u64, Latest)>,
    mentions: u64,
    span: Option<Duration>,
    calendar: Option<Calendar>,
    has_flushed: bool,
    /// The latest tick, and its time.
    clock: (u64, f64),
}

impl Trace {
    /// A trace that keeps all until it is flushed.
    pub fn new() -> Self {
        Self::default()
    }

    /// A ring buffer, which keeps this much game time.
    pub fn of_last(span: Duration) -> Self {
        Self {
            span: Some(span),
            ..Self::default()
        }
    }

    /// Says what to call an actor, be it recorded or only met, before it first appears. Otherwise it goes by its id.
    pub fn name(&mut self, actor: ActorId, name: &str) {
        if !self.followers.contains_key(&actor) {
            self.names.name(actor, name);
        }
    }

    /// Spells the tags that no recorded character rates. An `EventBuilder` has such dictionaries.
    pub fn learn_words(&mut self, dictionaries: &Dictionaries) {
        self.names.words.merge(dictionaries);
    }

    /// Has explanations give the day and the hour. Call it before the first flush.
    pub fn set_calendar(&mut self, calendar: impl Into<Option<Calendar>>) {
        self.calendar = calendar.into().or(self.calendar);
    }

    /// Gives a report its map. Call it again when the map changes.
    pub fn map(&mut self, grid: &Grid) {
        self.map_with_zones(grid, &[]);
    }

    /// The same, with named sets of cells for the report to show.
    pub fn map_with_zones(&mut self, grid: &Grid, zones: &[(&str, &[Cell])]) {
        let zone = |&(name, cells): &(&str, &[Cell])| Zone::new(name.into(), cells.iter().copied());
        let map = Map::of(grid, zones.iter().map(zone).collect());
        self.add(None, Entry::Map(Box::new(map)));
    }

    /// Empties `notes`, and adds whatever has changed in `character`. Call it after the character's
    /// turn. `tick` is the game's own count; like `now`, it must not run backwards.
    pub fn record(&mut self, tick: u64, now: Duration, character: &Character, notes: &mut Notes) {
        self.begin(tick, now);
        self.follow(
            character.actor().id(),
            Being::Feeling(character, None),
            None,
            now,
            notes,
        );
    }

    /// Like [`record`](Self::record), for an actor without a mind, such as the player.
    pub fn record_actor(
        &mut self,
        tick: u64,
        now: Duration,
        actor: ActorId,
        place: Place,
        notes: &mut Notes,
    ) {
        self.begin(tick, now);
        self.follow(actor, Being::Unfeeling(None), Some(place), now, notes);
    }

    /// Notes that an actor has left the game, and lets go of what was kept for it.
    pub fn forget_actor(&mut self, actor: ActorId) {
        self.leave(actor, None);
        self.names.forget(actor);
    }

    /// Why `actor` felt and acted as it did at `tick`. `None` if nothing is held of it from then or before.
    pub fn explain(&self, actor: ActorId, tick: u64) -> Option<Explanation> {
        let mut moment = Moment::new(self.names.name_of(actor), &self.header());
        self.held()
            .take_while(|line| line.tick <= tick)
            .for_each(|line| moment.add(line));
        moment.explanation(tick.min(self.clock.0))
    }

    /// Why `actor` likes or dislikes `other`: the deeds that it holds, each back through its tellers. `None` if nothing is held of `actor`.
    pub fn explain_relation(&self, actor: ActorId, other: ActorId) -> Option<Explanation> {
        let mut inquiry = RelationInquiry::new(
            self.names.name_of(actor),
            self.names.name_of(other),
            &self.header(),
        );
        self.held().for_each(|line| inquiry.add(line));
        inquiry.explanation()
    }

    /// Streams: writes the lines that no earlier call wrote, and lets them go. Give it the same `writer` every time.
    pub fn flush_to(&mut self, writer: impl Write) -> io::Result<()> {
        write(
            (!self.has_flushed).then(|| self.header()),
            self.lines.iter(),
            writer,
        )?;
        self.has_flushed = true;
        self.let_go(|_| true);
        Ok(())
    }

    /// Writes all that it holds as a whole trace, and keeps it.
    pub fn write_to(&self, writer: impl Write) -> io::Result<()> {
        write(Some(self.header()), self.held(), writer)
    }

    /// What follows belongs to this tick.
    pub(crate) fn begin(&mut self, tick: u64, now: Duration) {
        self.clock = (
            self.clock.0.max(tick),
            self.clock.1.max(rounded(now.as_secs_f64())),
        );
        if let Some(span) = self.span {
            let oldest = self.clock.1 - span.as_secs_f64();
            self.let_go(|line| line.at < oldest);
        }
    }

    /// `place` stands for where the character last heard that it was.
    ///
    /// It returns, for each line that it adds, how many of the noted facts lie at or before its cause; one more than all if none is.
    pub(crate) fn follow(
        &mut self,
        actor: ActorId,
        being: Being<'_>,
        place: Option<Place>,
        now: Duration,
        notes: &mut Notes,
    ) -> Vec<usize> {
        let (character, side) = match being {
            Being::Feeling(character, side) => (Some(character), side),
            Being::Unfeeling(side) => (None, side),
            Being::Thing => (None, None),
        };
        let outlook =
            character.map(|character| (character.outlook(now), character.archetype().leaves()));
        let subject = outlook
            .as_ref()
            .map(|(outlook, leaves)| Subject { outlook, leaves });
        let mut entries = Vec::new();
        let follower = self.followers.entry(actor).or_insert_with(|| {
            entries.push(follower::introduction(
                subject,
                side.cloned(),
                matches!(being, Being::Thing),
            ));
            Follower::default()
        });
        let starts = follower.catch_up(subject, place, notes, &mut self.names, &mut entries);
        let who = self.names.name_of(actor);
        let add = |(position, entry)| {
            // A tree is shared, so it goes before all who use it.
            let is_shared = matches!(entry, Entry::Tree(_));
            self.add(Some(who.clone()).filter(|_| !is_shared), entry);
            if is_shared {
                0
            } else {
                starts.partition_point(|&start| start <= position)
            }
        };
        entries.into_iter().enumerate().map(add).collect()
    }

    /// Puts its last lines, one for each of `ranks`, in the order of those.
    pub(crate) fn sort_last(&mut self, ranks: Vec<usize>) {
        let last = self.lines.split_off(self.lines.len() - ranks.len());
        let mut ranked: Vec<_> = ranks.into_iter().zip(last).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        self.lines.extend(ranked.into_iter().map(|(_, line)| line));
    }

    /// It is recorded no more, but others may still speak of it.
    pub(crate) fn leave(&mut self, actor: ActorId, text: Option<String>) {
        if self.followers.remove(&actor).is_some() {
            self.add(Some(self.names.name_of(actor)), Entry::Left { text });
        }
    }

    pub(crate) fn name_of(&self, actor: ActorId) -> Name {
        self.names.name_of(actor)
    }

    pub(crate) fn add(&mut self, who: Option<Name>, entry: Entry) {
        let (tick, at) = self.clock;
        self.lines.push_back(Line {
            tick,
            at,
            who,
            entry,
        });
    }

    /// Hands over its lines, and keeps nothing of them.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Line> {
        self.lines.drain(..)
    }

    fn header(&self) -> Header {
        Header {
            calendar: self.calendar,
            ..Header::default()
        }
    }

    fn let_go(&mut self, is_due: impl Fn(&Line) -> bool) {
        let due = self.lines.iter().take_while(|line| is_due(line)).count();
        for line in self.lines.drain(..due) {
            if matches!(line.entry, Entry::Left { .. }) {
                self.earlier.remove(&line.who);
                continue;
            }
            self.mentions += 1;
            let fresh = || (self.mentions, Latest::default());
            self.earlier
                .entry(line.who.clone())
                .or_insert_with(fresh)
                .1
                .add(line);
        }
    }

    fn held(&self) -> impl Iterator<Item = &Line> {
        let mut earlier: Vec<_> = self.earlier.values().collect();
        earlier.sort_by_key(|(order, _)| order);
        let mut earlier: Vec<_> = earlier
            .into_iter()
            .flat_map(|(_, latest)| latest.lines())
            .collect();
        // A tree must come before the choices that name it.
        earlier.sort_by_key(|line| (line.tick, line.who.is_some()));
        earlier.into_iter().chain(&self.lines)
    }
}

fn write<'a>(
    header: Option<Header>,
    mut lines: impl Iterator<Item = &'a Line>,
    writer: impl Write,
) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    if let Some(header) = header {
        line::write(&header, &mut writer)?;
    }
    lines.try_for_each(|line| line::write(line, &mut writer))?;
    writer.flush()
}
