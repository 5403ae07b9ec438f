//! The stored form of a trace, which `docs/traces.md` describes. Later releases may only add to it.

mod choice;
mod feeling;
mod place;

use std::io::{self, Write};

use affect_character::Outlook;
use affect_core::{Calendar, Emotion, EmotionView, Format, Name, Table};
use appraisal::{CopingMode, Response};
use behavior_tree::Status;
use serde::{Deserialize, Serialize};

use crate::prose::rounded;

pub use choice::{
    Brain, Case, Choice, Contender, Displaced, Mark, Odds, Outline, OutlineNode, Payoffs, Row,
    Weight,
};
pub use feeling::{
    Cause, Channel, EventSummary, Feeling, Gossip, Ground, MoodCause, MoodChange, Push,
    Recollection, Shift,
};
pub use place::{Census, Cost, Detour, Heat, Map, Route, RouteMemory, Senses, Waiting, Zone};

/// The first line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "trace")]
pub struct Header {
    pub format: Format<1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// How many characters the world holds, be they traced or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub characters: Option<usize>,
    /// What `at` counts, if not seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calendar: Option<Calendar>,
}

/// Every other line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub tick: u64,
    pub at: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<Name>,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    Map(Box<Map>),
    Tree(Outline),
    /// Someone appears for the first time.
    Cast {
        side: Option<Name>,
        #[serde(rename = "thing")]
        is_thing: bool,
        moods: Vec<Name>,
        /// For each emotion that others bring with them, those with their shares.
        #[serde(default, skip_serializing_if = "Table::is_empty")]
        correlations: Table<Table<f64>>,
    },
    Senses(Box<Senses>),
    /// An event that is heard round walls.
    Sound {
        event: Name,
        place: [f64; 2],
        range: f64,
    },
    Census(Box<Census>),
    Moved {
        to: [f64; 2],
    },
    Left {
        /// The sentence of the story that tells how.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    State(Box<State>),
    Felt(Box<Feeling>),
    Stirred {
        emotion: Name,
        amount: f64,
        /// A sentence on what did it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    Mood(Box<MoodChange>),
    Coping(Coping),
    Response {
        response: Response,
        stressor: Option<Name>,
        source: Option<Name>,
    },
    Memory(Box<Recollection>),
    Forgot {
        id: u64,
    },
    Relation {
        with: Name,
        relation: f64,
    },
    Shift(Box<Shift>),
    Gossip(Box<Gossip>),
    Choice(Box<Choice>),
    Began {
        action: Name,
        target: Option<Name>,
        /// Such as `runs for the door`.
        words: Option<String>,
    },
    Ended {
        action: Name,
        result: ActionResult,
    },
    Route(Box<Route>),
    Heat(Heat),
    Told {
        text: String,
        /// The other party.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Name>,
    },
    Said {
        text: String,
    },
    /// The last line of a run that was played out.
    End {
        ending: Option<String>,
    },
    /// A kind that a later release added.
    #[serde(other)]
    Unknown,
}

/// How a character stands at the end of a tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad: Option<[f64; 3]>,
    /// Those above 0, with stress and fatigue.
    #[serde(skip_serializing_if = "Table::is_empty")]
    pub emotions: Table<f64>,
    #[serde(skip_serializing_if = "Table::is_empty")]
    pub stats: Table<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coping {
    pub mode: CopingMode,
    pub was: Option<CopingMode>,
    pub stress: f64,
    pub events: f64,
    pub time: f64,
    pub fatigue: f64,
    pub reaction_time: f64,
    pub(crate) error_rate: f64,
    pub duration: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionResult {
    Success,
    Failure,
    Halted,
}

impl Entry {
    /// The emotion that it raises by enough to show, and by how much.
    pub(crate) fn raising(&self) -> Option<(&Name, f64)> {
        match self {
            Self::Felt(feeling) => Some((&feeling.emotion, feeling.intensity)),
            Self::Stirred {
                emotion, amount, ..
            } => Some((emotion, *amount)),
            _ => None,
        }
        .filter(|&(_, amount)| amount >= 0.005)
    }
}

/// An action that ends while it runs was halted.
impl From<Status> for ActionResult {
    fn from(status: Status) -> Self {
        match status {
            Status::Success => Self::Success,
            Status::Failure => Self::Failure,
            Status::Running => Self::Halted,
        }
    }
}

impl Coping {
    /// What the mode does to the character's actions.
    pub fn factors(&self) -> [(&'static str, f64); 3] {
        [
            ("reaction time", self.reaction_time),
            ("errors", self.error_rate),
            ("duration", self.duration),
        ]
    }

    /// `None` for a character that knows no stress.
    pub fn of(outlook: &Outlook<'_>, was: Option<CopingMode>) -> Option<Self> {
        let (factors, performance) = (outlook.felt().stress()?.construed, outlook.performance());
        Some(Self {
            mode: outlook.coping(),
            was,
            stress: rounded(outlook.felt().level(Emotion::STRESS).get()),
            events: rounded(factors.events.get()),
            time: rounded(factors.time.get()),
            fatigue: rounded(factors.fatigue.get()),
            reaction_time: rounded(performance.reaction_time),
            error_rate: rounded(performance.error_rate),
            duration: rounded(performance.duration),
        })
    }
}

/// Writes a header or a line, and the newline that says it is whole.
pub fn write(line: &impl Serialize, writer: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, line)?;
    writer.write_all(b"\n")
}
