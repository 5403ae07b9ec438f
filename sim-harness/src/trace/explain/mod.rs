//! From the lines about one character to plain sentences.

mod choice;
mod feelings;
mod route;
mod tree;

use std::fmt;
use std::sync::Arc;

use affect_core::Name;
use hashbrown::HashMap;
use serde::Serialize;

use super::latest::Latest;
use super::line::{Ending, Entry, Header, Line, Outline, Turn};
use crate::prose::{listed, quoted, rounded};
#[cfg(feature = "cli")]
pub(crate) use feelings::{coping_words, response_words};

/// Why a character felt and acted as it did at one tick: the chain from events to its values, emotions,
/// mood, choice and route. It prints as a few short paragraphs, whose wording may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub(crate) who: Name,
    pub(crate) tick: u64,
    pub(crate) headline: String,
    pub(crate) sections: Vec<(Topic, Vec<Sentence>)>,
    /// The lines that it was drawn from.
    pub(crate) sources: Vec<Line>,
}

/// The links of the chain, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Feelings,
    Mood,
    Stress,
    Choice,
    Route,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Sentence {
    pub(crate) text: String,
    /// It gives the particulars of the one before.
    #[serde(rename = "detail", skip_serializing_if = "std::ops::Not::not")]
    is_detail: bool,
    /// The tick that it speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
}

/// What holds of one character after the lines that it has been given.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    who: Name,
    unit: String,
    latest: Latest,
    trees: HashMap<usize, Arc<Outline>>,
    /// The last tick of which anything is known, and its time.
    clock: (u64, f64),
}

impl Topic {
    pub(crate) const ALL: [Self; 5] = [
        Self::Feelings,
        Self::Mood,
        Self::Stress,
        Self::Choice,
        Self::Route,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["feelings", "mood", "stress", "choice", "route"][self as usize]
    }

    /// Whether such an entry can change what there is to say on this topic.
    pub(crate) fn hangs_on(self, entry: &Entry) -> bool {
        match (self, entry) {
            (Self::Choice, Entry::Choice(choice)) => {
                !choice.starts.is_empty() || choice::has_failed(choice)
            }
            (Self::Feelings, Entry::Felt(_) | Entry::Stirred { .. } | Entry::State(_))
            | (Self::Feelings | Self::Mood, Entry::Mood(_))
            | (Self::Stress, Entry::Coping(_) | Entry::Response { .. })
            | (Self::Route, Entry::Route(_) | Entry::Began { .. }) => true,
            _ => false,
        }
    }
}

impl Sentence {
    fn about(line: &Line, text: String) -> Self {
        Self {
            text,
            is_detail: false,
            tick: Some(line.tick),
        }
    }

    fn plain(text: String) -> Self {
        Self {
            text,
            is_detail: false,
            tick: None,
        }
    }

    fn detail(text: String) -> Self {
        Self {
            text,
            is_detail: true,
            tick: None,
        }
    }
}

impl Moment {
    pub(crate) fn new(who: Name, header: &Header) -> Self {
        Self {
            who,
            unit: header.unit.clone().unwrap_or_else(|| "s".to_owned()),
            latest: Latest::default(),
            trees: HashMap::new(),
            clock: (0, 0.0),
        }
    }

    /// Takes the next line of a trace, whomever it is about.
    pub(crate) fn add(&mut self, line: &Line) {
        self.clock = (line.tick, line.at);
        match (&line.entry, &line.who) {
            (Entry::Tree(outline), _) => self.learn(Arc::new(outline.clone())),
            (Entry::Heat(_) | Entry::Relation { .. } | Entry::Moved { .. }, _) => {}
            (_, Some(who)) if *who == self.who => self.latest.add(line.clone()),
            _ => {}
        }
    }

    pub(crate) fn learn(&mut self, outline: Arc<Outline>) {
        self.trees.insert(outline.id, outline);
    }

    /// `None` if the character has not appeared.
    pub(crate) fn explanation(&self, tick: u64) -> Option<Explanation> {
        let (first, _) = self.latest.find(Some)?;
        let who = first.who.clone()?;
        // Nothing is written of a tick in which nothing changes, so its time may be unknown.
        let time = match self.clock {
            (known, at) if known == tick => format!(" ({})", self.time(at)),
            _ => String::new(),
        };
        let sections = Topic::ALL.map(|topic| (topic, self.section(topic)));
        let levels = |verb| {
            feelings::levels(self)
                .map(|levels| format!(" It {verb} {levels}."))
                .unwrap_or_default()
        };
        let departure = self.latest.find(|entry| match entry {
            Entry::Left { text } => Some(
                text.as_ref()
                    .map(|text| format!(" {text}"))
                    .unwrap_or_default(),
            ),
            _ => None,
        });
        Some(Explanation {
            headline: match departure {
                Some((line, how)) => format!(
                    "{who} has been gone since {}.{how}{}",
                    self.when(line),
                    levels("last felt")
                ),
                None => format!(
                    "At tick {tick}{time}, {who} {}.{}",
                    self.standing(),
                    levels("feels")
                ),
            },
            who,
            tick,
            sections: sections
                .into_iter()
                .filter(|(_, sentences)| !sentences.is_empty())
                .collect(),
            sources: self.latest.lines().cloned().collect(),
        })
    }

    pub(crate) fn section(&self, topic: Topic) -> Vec<Sentence> {
        match topic {
            Topic::Feelings => feelings::emotions(self),
            Topic::Mood => feelings::mood(self).unwrap_or_default(),
            Topic::Stress => feelings::stress(self),
            Topic::Choice => choice::choices(self),
            Topic::Route => route::route(self).unwrap_or_default(),
        }
    }

    /// Such as `runs for the door`, and how that ended if it has. Where the world does not say what is begun, the brain does.
    pub(crate) fn doing(&self) -> Option<(String, Option<Ending>)> {
        let began = self.latest.find(|entry| match entry {
            Entry::Began {
                action,
                target,
                words,
            } => Some((action, target, words)),
            _ => None,
        });
        let Some((began, (action, target, words))) = began else {
            let starts = self.latest.lines().filter_map(|line| match &line.entry {
                Entry::Choice(choice) => Some(&choice.starts),
                _ => None,
            });
            let starts: Vec<_> = starts.flatten().map(quoted).collect();
            return (!starts.is_empty()).then(|| (format!("has chosen {}", listed(&starts)), None));
        };
        let mut later = self
            .latest
            .lines()
            .skip_while(|line| !std::ptr::eq(*line, began));
        let result = later.find_map(|line| match &line.entry {
            Entry::Ended {
                action: ended,
                result,
            } if ended == action => Some(result),
            _ => None,
        });
        let aimed = || match target {
            Some(target) => format!("{} ({target})", quoted(action)),
            None => quoted(action),
        };
        let words = match result {
            None => words
                .clone()
                .unwrap_or_else(|| format!("is busy with {}", aimed())),
            Some(Ending::Success) => format!("has finished {}", aimed()),
            Some(Ending::Failure) => format!("has failed at {}", aimed()),
            Some(Ending::Halted) => format!("has broken off {}", aimed()),
        };
        Some((words, result.copied()))
    }

    /// Such as `is afraid and runs for the door`.
    fn standing(&self) -> String {
        let mood = self.turn().map(|(_, turn)| &turn.mood);
        match (mood, self.doing().map(|(words, _)| words)) {
            (Some(mood), Some(doing)) => format!("is {mood}, and {doing}"),
            (Some(mood), None) => format!("is {mood}"),
            (None, doing) => doing.unwrap_or_else(|| "is there".to_owned()),
        }
    }

    fn turn(&self) -> Option<(&Line, &Turn)> {
        self.latest.find(|entry| match entry {
            Entry::Mood(turn) => Some(&**turn),
            _ => None,
        })
    }

    /// Such as `17.5 s (tick 35)`.
    fn when(&self, line: &Line) -> String {
        format!("{} (tick {})", self.time(line.at), line.tick)
    }

    pub(crate) fn time(&self, at: f64) -> String {
        format!("{} {}", rounded((at * 100.0).round() / 100.0), self.unit)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A name must not forge a line or drive a terminal.
        let plain = |text: &str| text.replace(char::is_control, "\u{FFFD}");
        f.write_str(&plain(&self.headline))?;
        for (topic, sentences) in &self.sections {
            write!(f, "\n\n{topic:?}")?;
            for Sentence {
                text, is_detail, ..
            } in sentences
            {
                write!(
                    f,
                    "\n  {}{}",
                    if *is_detail { "  " } else { "" },
                    plain(text)
                )?;
            }
        }
        Ok(())
    }
}
