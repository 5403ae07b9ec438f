//! The lines that still hold of one character, when all that they outdate is let go.

use affect_core::Name;

use super::line::{Entry, Line};

/// In the order in which they were written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Latest(Vec<Line>);

/// A line outdates the last one on the same topic.
#[derive(PartialEq)]
enum Topic<'a> {
    Kind(std::mem::Discriminant<Entry>),
    Tree(usize),
    Emotion(&'a Name),
    Start(Option<&'a Name>),
    Brain(Option<&'a Name>),
    Memory(u64),
    Relation(&'a Name),
    Heat(&'a Name),
}

/// Memories and relations come and go without end, so there is a limit to them.
const MOST_LINES: usize = 1024;

impl Latest {
    pub(crate) fn add(&mut self, line: Line) {
        let Some(subject) = topic(&line.entry) else {
            return;
        };
        if let Some(position) = self
            .0
            .iter()
            .position(|old| topic(&old.entry).as_ref() == Some(&subject))
        {
            if still_accounts(&self.0[position], &line) {
                return;
            }
            self.0.remove(position);
        } else if self.0.len() >= MOST_LINES {
            let is_minor =
                |old: &Line| matches!(old.entry, Entry::Relation { .. } | Entry::Memory(_));
            self.0
                .iter()
                .position(is_minor)
                .map(|oldest| self.0.remove(oldest));
        }
        if !matches!(line.entry, Entry::Forgot { .. }) {
            self.0.push(line);
        }
    }

    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> + Clone {
        self.0.iter()
    }

    /// The last line that `pick` takes something from.
    pub(crate) fn find<'a, T>(
        &'a self,
        pick: impl Fn(&'a Entry) -> Option<T>,
    ) -> Option<(&'a Line, T)> {
        self.lines()
            .rev()
            .find_map(|line| Some((line, pick(&line.entry)?)))
    }
}

/// A faint echo of a strong feeling does not take its place as the cause of an emotion.
fn still_accounts(old: &Line, new: &Line) -> bool {
    const FRESH_FOR: f64 = 5.0;
    let strength = |line: &Line| match &line.entry {
        Entry::Felt(feeling) => Some(feeling.intensity),
        Entry::Stirred { amount, .. } => Some(*amount),
        _ => None,
    };
    let least = if new.tick == old.tick { 1.0 } else { 0.5 };
    strength(old)
        .zip(strength(new))
        .is_some_and(|(strong, faint)| {
            faint <= 0.0 || faint < strong * least && new.at - old.at < FRESH_FOR
        })
}

/// `None` for what holds only at its moment.
fn topic(entry: &Entry) -> Option<Topic<'_>> {
    Some(match entry {
        Entry::Told { .. }
        | Entry::Said { .. }
        | Entry::Sound { .. }
        | Entry::Shift(_)
        | Entry::Gossip(_)
        | Entry::Unknown => return None,
        Entry::Tree(outline) => Topic::Tree(outline.id),
        Entry::Felt(feeling) => Topic::Emotion(&feeling.emotion),
        Entry::Stirred { emotion, .. } => Topic::Emotion(emotion),
        Entry::Choice(choice) if choice.starts.is_empty() => Topic::Brain(choice.level.as_ref()),
        Entry::Choice(choice) => Topic::Start(choice.level.as_ref()),
        Entry::Memory(memory) => Topic::Memory(memory.event.id),
        Entry::Forgot { id } => Topic::Memory(*id),
        Entry::Relation { with, .. } => Topic::Relation(with),
        Entry::Heat(heat) => Topic::Heat(&heat.layer),
        other => Topic::Kind(std::mem::discriminant(other)),
    })
}
