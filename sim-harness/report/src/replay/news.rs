//! The events that the page lists, each with its place in its tick.

use affect_core::Name;
use affect_trace::line::{Entry, Line, MoodCause};
use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use crate::gist::gist;

/// A mood that nobody has turned to for so many ticks is a new wave of it.
const LULL: u64 = 20;

#[derive(Debug, Default)]
pub(crate) struct News {
    tick: u64,
    count: usize,
    /// The order of this tick's last deed, while what follows may still come of it.
    deed: Option<usize>,
    /// Those whose mood has turned, and who have not yet acted on it.
    turned: HashSet<Name>,
    /// When anyone last turned to each mood.
    waves: HashMap<Name, u64>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Item<'a> {
    order: usize,
    kind: &'static str,
    text: String,
    who: Option<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a Name>,
    /// The order of the deed that started it, for the first of a wave of one mood.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<usize>,
}

impl Item<'_> {
    /// These are many, and are listed only for the chosen character.
    pub(crate) fn is_minor(&self) -> bool {
        matches!(self.kind, "felt" | "began")
    }
}

impl News {
    /// Call it with every line, in order.
    pub(crate) fn read<'a>(&mut self, line: &'a Line) -> Option<Item<'a>> {
        if std::mem::replace(&mut self.tick, line.tick) != line.tick {
            (self.count, self.deed) = (0, None);
        }
        self.count += 1;
        let (order, who, mut cause) = (self.count, line.who.as_ref(), None);
        let whole = |kind, text, target| {
            Some(Item {
                order,
                kind,
                text,
                who,
                target,
                cause: None,
            })
        };
        let kind = match &line.entry {
            Entry::Told { text, target } => {
                self.deed = Some(order);
                return whole("told", text.clone(), target.as_ref());
            }
            Entry::End { ending } => {
                return whole("told", format!("The end: {}", ending.as_ref()?), None);
            }
            Entry::Felt(_) | Entry::Stirred { .. } => "felt",
            Entry::Began { .. } => {
                self.deed = None;
                // What it first does in a new mood is a turning point.
                if self.turned.remove(who?) {
                    "answered"
                } else {
                    "began"
                }
            }
            Entry::Mood(turn) if matches!(turn.by, MoodCause::Feelings | MoodCause::Decree) => {
                self.turned.insert(who?.clone());
                let last = self.waves.insert(turn.mood.clone(), line.tick);
                cause = self
                    .deed
                    .filter(|_| last.is_none_or(|last| line.tick > last.saturating_add(LULL)));
                "mood"
            }
            Entry::Mood(_) | Entry::Left { .. } => {
                self.turned.remove(who?);
                if matches!(line.entry, Entry::Mood(_)) {
                    "mood"
                } else {
                    "left"
                }
            }
            Entry::Coping(_) | Entry::Response { .. } => "stress",
            Entry::Route(_) => "route",
            Entry::Said { .. } => {
                self.deed = Some(order);
                "said"
            }
            _ => return None,
        };
        let stop = if kind == "said" { "" } else { "." };
        Some(Item {
            order,
            kind,
            text: format!("{} {}{stop}", who?, gist(line)?),
            who,
            target: None,
            cause,
        })
    }
}
