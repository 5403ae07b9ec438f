//! From the lines about one character to plain sentences.

mod choice;
mod explanation;
mod feelings;
mod moment;
mod relation;
mod route;
mod sentence;
mod tree;

use std::fmt;

use affect_core::Name;

use self::choice::Ground;
use crate::line::{ActionResult, Entry, Line};
use crate::prose::{listed, quoted};

pub use explanation::Explanation;
pub use feelings::{coping_words, response_words};
pub use moment::Moment;
pub use relation::RelationInquiry;
pub use sentence::Sentence;

/// An explanation by its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Reasons {
    pub who: Name,
    pub tick: u64,
    pub headline: String,
    pub sections: Vec<(Topic, Vec<Sentence>)>,
    /// The lines that it was drawn from.
    pub sources: Vec<Line>,
}

/// The links of the chain, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Which events raised which emotions.
    Feelings,
    /// How those led to its mood.
    Mood,
    /// What strains it, and how it copes.
    Stress,
    /// What its brain weighed and chose.
    Choice,
    /// Why it goes the way that it does.
    Route,
    /// Why it likes or dislikes someone.
    Relation,
}

impl Topic {
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [
        Self::Feelings,
        Self::Mood,
        Self::Stress,
        Self::Choice,
        Self::Route,
    ];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["feelings", "mood", "stress", "choice", "route", "relation"][self as usize]
    }

    /// Whether such an entry can change what there is to say on this topic.
    #[doc(hidden)]
    pub fn hangs_on(self, entry: &Entry) -> bool {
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

impl Moment {
    /// `None` if the character has not appeared.
    pub fn reasons(&self, tick: u64) -> Option<Reasons> {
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
        Some(Reasons {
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

    pub fn section(&self, topic: Topic) -> Vec<Sentence> {
        match topic {
            Topic::Feelings => feelings::emotions(self),
            Topic::Mood => feelings::mood(self).unwrap_or_default(),
            Topic::Stress => feelings::stress(self),
            Topic::Choice => choice::choices(self),
            Topic::Relation => Vec::new(),
            Topic::Route => route::route(self).unwrap_or_default(),
        }
    }

    /// Such as `runs for the door`, and how that ended if it has. Where the world does not say what is begun, the brain does.
    pub fn doing(&self) -> Option<(String, Option<ActionResult>)> {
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
            Some(ActionResult::Success) => format!("has finished {}", aimed()),
            Some(ActionResult::Failure) => format!("has failed at {}", aimed()),
            Some(ActionResult::Halted) => format!("has broken off {}", aimed()),
        };
        Some((words, result.copied()))
    }

    /// What it does and why, in one sentence.
    pub fn answer(&self) -> String {
        if let Some((_, Some(how))) = self.latest.find(|entry| match entry {
            Entry::Left { text } => Some(text),
            _ => None,
        }) {
            return format!("{} is gone: {how}", self.who);
        }
        let doing = self.doing();
        let ground = choice::ground(self)
            .filter(|_| doing.as_ref().is_some_and(|(_, result)| result.is_none()));
        let mood = self
            .turn()
            .map(|(_, turn)| format!("{}{}", turn.mood, feelings::mood_source(turn, &self.who)));
        let (who, doing) = (
            &self.who,
            doing.map_or("does nothing".to_owned(), |(words, _)| words),
        );
        match (ground, mood) {
            (Some(Ground::Mood), Some(mood)) => format!("{who} {doing} because it is {mood}."),
            (Some(Ground::Brain(ground)), Some(mood)) => {
                format!("{who} {doing} because {ground}; it is {mood}.")
            }
            (Some(Ground::Brain(ground)), None) => format!("{who} {doing} because {ground}."),
            (_, Some(mood)) => format!("{who} {doing}; it is {mood}."),
            (_, None) => format!("{who} {doing}."),
        }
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
}

impl fmt::Display for Reasons {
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
