//! What holds of one character at one point of a trace.

use std::sync::Arc;

use affect_core::{Calendar, Name, seconds};
use hashbrown::HashMap;

use crate::latest::Latest;
use crate::line::{Entry, Header, Line, MoodChange, Outline};
use crate::prose::rounded;

/// What holds of one character after the lines that it has been given.
#[derive(Clone, Debug)]
pub struct Moment {
    pub(crate) who: Name,
    unit: String,
    calendar: Option<Calendar>,
    pub(crate) latest: Latest,
    pub(crate) trees: HashMap<usize, Arc<Outline>>,
    /// The last tick of which anything is known, and its time.
    pub(crate) clock: (u64, f64),
    /// For each emotion, how often and by how much in all it has been raised since it last faded away.
    pub(crate) raised: HashMap<Name, (usize, f64)>,
}

impl Moment {
    pub fn new(who: Name, header: &Header) -> Self {
        Self {
            who,
            unit: header.unit.clone().unwrap_or_else(|| "s".to_owned()),
            calendar: header.calendar,
            latest: Latest::default(),
            trees: HashMap::new(),
            clock: (0, 0.0),
            raised: HashMap::new(),
        }
    }

    /// Takes the next line of a trace, whomever it is about.
    pub fn add(&mut self, line: &Line) {
        self.clock = (line.tick, line.at);
        match (&line.entry, &line.who) {
            (Entry::Tree(outline), _) => self.learn(Arc::new(outline.clone())),
            (
                Entry::Heat(_)
                | Entry::Senses(_)
                | Entry::Shift(_)
                | Entry::Relation { .. }
                | Entry::Moved { .. },
                _,
            ) => {}
            (_, Some(who)) if *who == self.who => {
                self.count_raising(&line.entry);
                self.latest.add(line.clone());
            }
            _ => {}
        }
    }

    fn count_raising(&mut self, entry: &Entry) {
        if let Some((emotion, amount)) = entry.raising() {
            let (count, total) = self.raised.entry(emotion.clone()).or_default();
            (*count, *total) = (*count + 1, *total + amount);
        } else if let Entry::State(now) = entry
            && let Some((_, before)) = self.latest.find(|entry| {
                if let Entry::State(state) = entry {
                    Some(state)
                } else {
                    None
                }
            })
        {
            self.raised.retain(|emotion, _| {
                now.emotions.get(emotion).is_some() || before.emotions.get(emotion).is_none()
            });
        }
    }

    /// The tick at which it was first recorded, if it may have lived before that.
    pub(crate) fn began_late(&self) -> Option<u64> {
        let (cast, ()) = self
            .latest
            .find(|entry| matches!(entry, Entry::Cast { .. }).then_some(()))?;
        Some(cast.tick).filter(|&tick| tick > 0)
    }

    pub fn learn(&mut self, outline: Arc<Outline>) {
        self.trees.insert(outline.id, outline);
    }

    pub(crate) fn turn(&self) -> Option<(&Line, &MoodChange)> {
        self.latest.find(|entry| match entry {
            Entry::Mood(turn) => Some(&**turn),
            _ => None,
        })
    }

    /// Such as `17.5 s (tick 35)`.
    pub(crate) fn when(&self, line: &Line) -> String {
        format!("{} (tick {})", self.time(line.at), line.tick)
    }

    pub fn time(&self, at: f64) -> String {
        match self.calendar.zip(seconds(at).ok()) {
            Some((calendar, at)) => calendar.date(at).to_string(),
            None => format!("{} {}", rounded((at * 100.0).round() / 100.0), self.unit),
        }
    }
}
