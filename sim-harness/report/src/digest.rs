//! A long run, told day by day by its turning points.
//!
//! A deed is told the first time that anyone does it, and after that only if something new comes of it: a mood, a
//! grudge or its end, a lie found out, a breakdown. The tellings of one rumour in a day are told together.

use std::time::Duration;

use affect_core::{ActorId, Name};
use affect_trace::line::{Feeling, Ground, MoodCause, MoodChange};
use affect_trace::prose::{counted, grouped};
use affect_trace::{Fact, Record, World};
use hashbrown::HashSet;

use crate::impasses::Impasses;
use crate::length::Length;
use crate::moods::{Moods, causes, emotions};
use crate::regards::Regards;
use crate::stress::StressStory;

const ENTRIES_A_DAY: usize = 60;
const SAME_OCCASION: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub struct Digest {
    /// When it began to listen.
    start: Duration,
    moods: Moods,
    stress: StressStory,
    impasses: Impasses,
    regards: Regards,
    /// The deeds that have been told, each with what came of it and for whom.
    told: HashSet<(String, Name, Option<ActorId>)>,
    /// Those of the day that is not over yet, and how many more there were.
    entries: Vec<Entry>,
    untold: usize,
}

/// A deed, and what came of it.
#[derive(Debug, Default)]
struct Entry {
    at: Duration,
    text: Option<String>,
    /// The same whoever does it.
    gist: String,
    /// What a relation that it moves is put down to.
    reason: String,
    is_news: bool,
    has_event: bool,
    /// Whom it was done to.
    target: Option<ActorId>,
    /// Who has done the same to them since, or for a rumour who has heard it that day, and when the last did. It starts with the first.
    series: Vec<ActorId>,
    until: Duration,
    is_rumour: bool,
    results: Vec<Upshot>,
    /// Whole sentences.
    asides: Vec<String>,
}

/// What befell one character.
#[derive(Debug)]
struct Upshot {
    who: ActorId,
    /// For a relation, whom it is with. Only its last change in an entry is told.
    other: Option<ActorId>,
    /// After one name, and after several.
    words: [String; 2],
}

impl Digest {
    pub fn new(star: Option<ActorId>, world: &dyn World) -> Self {
        Self {
            start: world.now(),
            moods: Moods::new(world, star),
            stress: StressStory::default(),
            impasses: Impasses::default(),
            regards: Regards::default(),
            told: HashSet::new(),
            entries: Vec::new(),
            untold: 0,
        }
    }

    /// Takes the `records` of the tick that was just played.
    pub fn read(&mut self, records: &[&Record], world: &dyn World) {
        let mut entry = Entry {
            at: world.now(),
            ..Entry::default()
        };
        for record in records {
            if let Some(next) = self.opening(record, &mut entry, world) {
                self.close(std::mem::replace(
                    &mut entry,
                    Entry {
                        at: world.now(),
                        ..next
                    },
                ));
            } else if let Some(who) = record.who {
                self.add(who, record, &mut entry, world);
            }
        }
        self.close(entry);
    }

    /// The lines for all that it has read since the last call.
    pub fn take_lines(&mut self, world: &dyn World) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in self.entries.drain(..) {
            let spread = entry
                .series
                .get(1..)
                .filter(|later| !later.is_empty())
                .map(|later| {
                    let until = world.calendar().map_or_else(
                        || stamp(entry.until, world),
                        |calendar| calendar.date(entry.until).time_of_day(),
                    );
                    match entry.is_rumour {
                        true => format!(
                            "By {} it has reached {}.",
                            until.trim_start(),
                            world.names(later)
                        ),
                        false => format!(
                            "{} {} the same.",
                            world.names(later),
                            if later.len() == 1 { "does" } else { "do" }
                        ),
                    }
                });
            let results = entry.upshots(world);
            let (stamp, indent) = (
                stamp(entry.at, world),
                if entry.text.is_some() { "  " } else { "" },
            );
            let rest = spread
                .into_iter()
                .chain(results)
                .chain(entry.asides.clone())
                .map(|line| format!("{indent}{line}"));
            let stamps = std::iter::once(stamp.as_str()).chain(std::iter::repeat(""));
            lines.extend(
                stamps
                    .zip(entry.text.clone().into_iter().chain(rest))
                    .map(|(own, line)| format!("{own:0$}  {line}", stamp.len())),
            );
        }
        lines.extend((self.untold > 0).then(|| {
            format!(
                "(and {})",
                counted(std::mem::take(&mut self.untold), "more turning point")
            )
        }));
        lines
    }

    /// Who has come to like or dislike whom, and why, under a heading.
    pub fn regards(&self, world: &dyn World) -> Vec<String> {
        let (lines, is_resumed) = (self.regards.lines(world), !self.start.is_zero());
        let since = is_resumed.then(|| format!(" since {}", stamp(self.start, world).trim_start()));
        let heading = format!(
            "Who has come to like or dislike whom{}:",
            since.unwrap_or_default()
        );
        (!lines.is_empty())
            .then_some(heading)
            .into_iter()
            .chain(lines)
            .collect()
    }

    /// The entry that `record` begins, if it does not belong to the `last`.
    fn opening(&mut self, record: &Record, last: &mut Entry, world: &dyn World) -> Option<Entry> {
        let plain = |text: String, is_news| Entry {
            gist: text.clone(),
            reason: text.clone(),
            text: Some(text),
            is_news,
            ..Entry::default()
        };
        Some(match (&record.fact, record.who) {
            (Fact::Told(told), source) => {
                let text = told.sentence(|| Some(world.name(source?)));
                let gist = told.template.as_deref().unwrap_or(&text).to_owned();
                Entry {
                    is_news: self.told.insert((gist.clone(), Name::default(), None)),
                    gist,
                    target: told.target,
                    series: Vec::from_iter(source),
                    ..plain(text, false)
                }
            }
            (Fact::Happened { .. }, _) if last.text.is_some() && !last.has_event => {
                last.has_event = true;
                return None;
            }
            (Fact::Happened { event, target, .. }, source) => {
                let party = |word, who: Option<ActorId>| {
                    who.map(|who| format!(" {word} {}", world.name(who)))
                        .unwrap_or_default()
                };
                let text = format!(
                    "\"{event}\"{}{}.",
                    party("by", source),
                    party("befalls", *target)
                );
                Entry {
                    gist: event.to_string(),
                    has_event: true,
                    ..plain(text, false)
                }
            }
            (
                Fact::Gossiped {
                    hearer,
                    story,
                    is_believed,
                },
                Some(teller),
            ) => {
                let (event, account) = (story.event(), world.account(story.event()));
                // It is never routine that the one whom it befell hears of it.
                let is_own = event.target().is_some_and(|target| target.id() == *hearer);
                let is_first_lie = story.is_lie()
                    && self
                        .told
                        .insert((account.clone(), Name::default(), Some(teller)));
                Entry {
                    reason: format!("it is said {account}."),
                    gist: format!("{} {account}", story.is_lie()),
                    series: vec![*hearer],
                    is_rumour: *is_believed && !is_own,
                    until: world.now(),
                    has_event: true,
                    ..plain(
                        world.gossip(teller, &[*hearer], story, *is_believed),
                        is_own && *is_believed || is_first_lie,
                    )
                }
            }
            (Fact::Discovered { evidence, event }, Some(who)) => {
                let gist = world.account(event);
                Entry {
                    is_news: self.told.insert((gist.clone(), Name::default(), None)),
                    gist,
                    has_event: true,
                    ..plain(world.discovery(who, *evidence, event), false)
                }
            }
            (Fact::Began { .. } | Fact::Ended { .. } | Fact::Cycled(_) | Fact::Chose(_), _)
                if last.text.is_some() =>
            {
                Entry::default()
            }
            _ => return None,
        })
    }

    fn add(&mut self, who: ActorId, record: &Record, entry: &mut Entry, world: &dyn World) {
        if let Some(change) = self.moods.read(record, world).filter(is_turning_point) {
            // Good cheer from the same deed is news once, and anything else once for each.
            let is_cheer =
                change.is_led && world.mood(who).is_some_and(|mood| mood.is_a("pleasant"));
            if self.told.insert((
                entry.gist.clone(),
                change.mood.clone(),
                Some(who).filter(|_| !is_cheer),
            )) {
                // The deed explains the mood, unless that is over how someone else fares.
                let is_over_another = |feeling: &Feeling| {
                    feeling.cause.kind == Ground::Consequence
                        && feeling.other(&world.name(who).into()).is_some()
                };
                let is_unclear = entry.text.is_none()
                    || change
                        .causes()
                        .next()
                        .and_then(|push| push.strongest.as_ref())
                        .is_some_and(is_over_another);
                let why = match (is_unclear, &entry.text) {
                    (false, _) => String::new(),
                    (true, Some(_)) => format!(", from {}", emotions(&change)),
                    (true, None) => format!(", from {}", causes(&change)),
                };
                entry.befall(
                    who,
                    None,
                    ["turns", "turn"]
                        .map(|verb| format!("{verb} {}{why}", change.mood.as_str().to_uppercase())),
                );
            }
        }
        match &record.fact {
            &Fact::Related {
                other, from, to, ..
            } => {
                entry.is_news |= entry.is_rumour && (to.get() - from.get()).abs() >= 0.05;
                let words = self.regards.note(who, other, [from, to], &entry.reason);
                let is_routine = |told: &mut HashSet<_>| {
                    from.get() >= 0.0
                        && to > from
                        && !told.insert((entry.gist.clone(), Name::new("likes"), None))
                };
                if let Some(words) = words.filter(|_| !is_routine(&mut self.told)) {
                    entry.befall(who, Some(other), words);
                }
            }
            &Fact::FoundOut { liar } => {
                entry.reason = format!("{} was caught in a lie.", world.name(liar));
                entry.befall(
                    who,
                    None,
                    ["finds", "find"]
                        .map(|verb| format!("{verb} out that {} lied", world.name(liar))),
                );
            }
            Fact::Coped(coping) => {
                let words = self.stress.coping(who, coping, Length::Short, world);
                entry.asides.extend(words.filter(|_| {
                    self.told
                        .insert((String::new(), coping.mode.name().into(), Some(who)))
                }));
            }
            Fact::Left { .. } => entry.is_news |= world.being(who).character().is_some(),
            fact => entry.asides.extend(self.impasses.read(who, fact, world)),
        }
    }

    fn close(&mut self, entry: Entry) {
        let last = self.entries.len().wrapping_sub(1);
        let is_like = |&(position, known): &(usize, &Entry)| {
            let is_repeated = position == last
                && entry.target.is_some()
                && entry.at <= known.at + SAME_OCCASION
                && !entry.series.is_empty();
            (known.is_rumour, &known.gist, known.target)
                == (entry.is_rumour, &entry.gist, entry.target)
                && (entry.is_rumour || is_repeated)
        };
        if let Some((position, _)) = self.entries.iter().enumerate().find(is_like) {
            let first = &mut self.entries[position];
            first.until = entry.until;
            first.series.extend(Vec::from_iter(
                entry
                    .series
                    .into_iter()
                    .filter(|who| !first.series.contains(who)),
            ));
            first.asides.extend(entry.asides);
            entry
                .results
                .into_iter()
                .for_each(|Upshot { who, other, words }| first.befall(who, other, words));
        } else if entry.is_news || !entry.results.is_empty() || !entry.asides.is_empty() {
            match self.entries.len() < ENTRIES_A_DAY {
                true => self.entries.push(entry),
                false => self.untold += 1,
            }
        }
    }
}

impl Entry {
    fn befall(&mut self, who: ActorId, other: Option<ActorId>, words: [String; 2]) {
        self.results
            .retain(|known| other.is_none() || (known.who, known.other) != (who, other));
        self.results.push(Upshot { who, other, words });
    }

    /// Those whom the same thing befell are named together, and so are those whom they feel the same about.
    fn upshots(&self, world: &dyn World) -> Vec<String> {
        let by_other = grouped(
            self.results
                .iter()
                .map(|upshot| ((&upshot.words, upshot.other), upshot.who)),
        );
        let by_who = grouped(
            by_other
                .into_iter()
                .map(|((words, other), whom)| ((words, whom), other)),
        );
        let sentences = by_who.into_iter().map(|((words, whom), others)| {
            let others = world.names(&Vec::from_iter(others.into_iter().flatten()));
            format!(
                "{} {} {others}",
                world.names(&whom),
                words[usize::from(whom.len() > 1)]
            )
            .trim_end()
            .to_owned()
                + "."
        });
        sentences.collect()
    }
}

fn stamp(at: Duration, world: &dyn World) -> String {
    world.calendar().map_or_else(
        || format!("{:6.1}s", at.as_secs_f64()),
        |calendar| calendar.date(at).to_string(),
    )
}

/// Coming to rest is one only if that is someone's doing, as with comfort or an apology.
fn is_turning_point(change: &MoodChange) -> bool {
    let mut causes = change.causes().filter_map(|push| push.strongest.as_ref());
    change.by == MoodCause::Feelings
        && (!change.is_rest()
            || causes
                .any(|feeling| matches!(feeling.cause.kind, Ground::Soothing | Ground::Agency)))
}
