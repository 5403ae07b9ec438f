//! Counts of the work that a run has done. They are no part of its state.

#[derive(Clone, Debug, Default)]
pub struct Workload {
    /// How many characters are out of focus now.
    pub far: usize,
    /// How often a character decided what to do.
    pub turns: u64,
    /// How often a character perceived an event.
    pub appraisals: u64,
    /// The routes that were found, by how many ticks each had been waited for. The last counts all longer waits too.
    waits: [u64; 32],
    /// The requests that got no answer, by how long they had waited when they were dropped.
    dropped: [u64; 32],
}

impl Workload {
    pub fn note_route(&mut self, waited: u64) {
        note(&mut self.waits, waited);
    }

    pub fn note_unanswered(&mut self, waited: u64) {
        note(&mut self.dropped, waited);
    }

    pub fn add(&mut self, other: &Self) {
        self.turns += other.turns;
        self.appraisals += other.appraisals;
        let mine = self.waits.iter_mut().chain(&mut self.dropped);
        mine.zip(other.waits.iter().chain(&other.dropped))
            .for_each(|(mine, theirs)| *mine += theirs);
    }

    pub fn routes(&self) -> u64 {
        self.waits.iter().sum()
    }

    pub fn unanswered(&self) -> u64 {
        self.dropped.iter().sum()
    }

    /// How many routes were found after 0 ticks, after 1, and so on.
    pub fn waits(&self) -> &[u64] {
        let longest = self.waits.iter().rposition(|&count| count > 0);
        &self.waits[..longest.map_or(0, |longest| longest + 1)]
    }

    /// The share of requests that were answered within `ticks`, of all but those dropped sooner.
    pub fn answered_within(&self, ticks: usize) -> f64 {
        let due = self.routes() + self.dropped.iter().skip(ticks + 1).sum::<u64>();
        let answered: u64 = self.waits.iter().take(ticks + 1).sum();
        if due == 0 {
            1.0
        } else {
            answered as f64 / due as f64
        }
    }
}

fn note(counts: &mut [u64; 32], waited: u64) {
    counts[waited.min(31) as usize] += 1;
}
