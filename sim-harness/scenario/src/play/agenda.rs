//! Which entries of the timeline fall due, without a look at the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use crate::definition::scene::Scene;

/// It follows from the timeline and the time, and is not saved.
#[derive(Debug, Default)]
pub(crate) struct Agenda {
    /// The next moment of each entry that has one, with its position.
    upcoming: BinaryHeap<Reverse<(Duration, usize)>>,
    /// Those of this tick, the first last.
    due: Vec<usize>,
}

impl Agenda {
    pub(crate) fn new(scene: &Scene, from: Duration) -> Self {
        let entries = scene.timeline.iter().enumerate();
        let upcoming = entries
            .filter_map(|(position, entry)| Some(Reverse((entry.schedule.next(from)?, position))));
        Self {
            upcoming: upcoming.collect(),
            due: Vec::new(),
        }
    }

    /// Finds the entries with a moment before `end`. Each acts once, however many it has.
    pub(crate) fn advance(&mut self, scene: &Scene, end: Duration) {
        while let Some(&Reverse((_, position))) = self.upcoming.peek().filter(|next| next.0.0 < end)
        {
            self.upcoming.pop();
            self.due.push(position);
            let next = scene.timeline[position].schedule.next(end);
            self.upcoming
                .extend(next.map(|moment| Reverse((moment, position))));
        }
        self.due.sort_unstable_by_key(|&position| Reverse(position));
    }

    /// The position of the next of those, in the order written.
    pub(crate) fn next_due(&mut self) -> Option<usize> {
        self.due.pop()
    }
}
