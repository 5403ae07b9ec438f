//! When each character first did or felt each thing in a run, to say what an edit changed.

use affect_core::Name;
use affect_trace::line::{Entry, Line, MoodCause};
use affect_trace::prose::counted;
use hashbrown::HashMap;

use crate::gist::gist;

const MOST_TOLD: usize = 5;

#[derive(Debug, Default)]
pub struct Milestones(HashMap<Key, Milestone>);

/// Who, which sort of line, and the name of the action, mood or ending.
type Key = (Option<Name>, std::mem::Discriminant<Entry>, Name);

#[derive(Debug)]
struct Milestone {
    tick: u64,
    at: f64,
    /// Words to follow the name.
    words: String,
}

impl Milestones {
    pub fn add(&mut self, line: &Line) {
        let name = match &line.entry {
            Entry::Began { action, .. } => action.clone(),
            Entry::Mood(turn) if turn.by == MoodCause::Feelings => turn.mood.clone(),
            Entry::Left { .. } => Name::default(),
            Entry::End {
                ending: Some(ending),
            } => Name::new(ending),
            _ => return,
        };
        self.0
            .entry((
                line.who.clone(),
                std::mem::discriminant(&line.entry),
                name.clone(),
            ))
            .or_insert_with(|| {
                let words = match &line.entry {
                    Entry::Left { .. } => "leaves".to_owned(),
                    _ => gist(line).unwrap_or_else(|| format!("ends with \"{name}\"")),
                };
                Milestone {
                    tick: line.tick,
                    at: line.at,
                    words,
                }
            });
    }

    /// Sentences on how this run differs from that `before`, the earliest first. `time` puts a time into words.
    pub fn changes_from(&self, before: &Self, time: impl Fn(f64) -> String) -> Vec<String> {
        let keys = self
            .0
            .keys()
            .chain(before.0.keys().filter(|key| !self.0.contains_key(*key)));
        let mut changes = Vec::from_iter(keys.filter_map(|key| {
            let who = key.0.as_ref().map_or("The scene", Name::as_str);
            Some(match (self.0.get(key), before.0.get(key)) {
                (Some(new), Some(old)) if new.at == old.at => return None,
                (Some(new), Some(old)) => (
                    new.tick.min(old.tick),
                    format!(
                        "{who} now {} at {}, not {}.",
                        new.words,
                        time(new.at),
                        time(old.at)
                    ),
                ),
                (Some(new), None) => (
                    new.tick,
                    format!("{who} now {}, at {}.", new.words, time(new.at)),
                ),
                (None, old) => (
                    old?.tick,
                    format!("{who} no longer {}, as at {}.", old?.words, time(old?.at)),
                ),
            })
        }));
        changes.sort();
        let later = changes.split_off(changes.len().min(MOST_TOLD)).len();
        let rest = match (changes.len(), later) {
            (0, _) => Some("Everyone first does and feels the same, at the same times.".to_owned()),
            (_, 0) => None,
            _ => Some(format!("And {}.", counted(later, "later change"))),
        };
        changes
            .into_iter()
            .map(|(_, sentence)| sentence)
            .chain(rest)
            .collect()
    }
}
