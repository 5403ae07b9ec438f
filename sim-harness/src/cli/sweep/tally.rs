//! What is counted in runs of any world, and the figures that come of it.

use std::time::Duration;

use crate::load::document::Node;
use crate::worlds::grid::Verdict;

/// A scenario that can be swept.
pub(super) trait Subject: Sync {
    /// A tally of no runs, with a row for all that can happen.
    fn blank(&self) -> Tally;

    /// Plays one run, of so many `ticks` or else of the scenario's own, and counts it in a blank `tally`.
    fn play(&self, seed: u64, ticks: Option<u64>, tally: &mut Tally);
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub(super) runs: u64,
    /// The game time in one tick.
    pub(super) tick: Duration,
    pub(super) kinds: Vec<KindTally>,
    pub(super) expectations: Vec<Expected>,
    /// How many runs each ending stopped.
    pub(super) endings: Vec<Count>,
}

/// One kind of character.
#[derive(Clone, Debug)]
pub(super) struct KindTally {
    pub(super) name: String,
    /// How many there are in a run.
    pub(super) members: u64,
    /// The ticks that any of them was present at the end of, by its mood then.
    pub(super) moods: Vec<Count>,
    /// How often any of them began each.
    pub(super) behaviors: Vec<Count>,
}

#[derive(Clone, Debug)]
pub(super) struct Expected {
    pub(super) met: Count,
    /// The runs that were cut short before it fell due.
    pub(super) skipped: u64,
    pub(super) line: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Count {
    pub(super) name: String,
    pub(super) count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Measure {
    Mood,
    Behavior,
    Expect,
    Ending,
}

/// One count, and what to make of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figure<'a> {
    pub(super) measure: Measure,
    /// The kind of character, for a mood or a behavior.
    pub(super) who: Option<&'a str>,
    pub(super) name: &'a str,
    pub(super) count: u64,
    /// What the count is a share of.
    pub(super) total: u64,
    /// For one character in one run, the seconds in a mood or the starts of a behavior.
    pub(super) mean: Option<f64>,
    pub(super) expected: Option<&'a Expected>,
}

impl Count {
    pub(super) fn none(name: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            count: 0,
        }
    }
}

impl Tally {
    /// `document` is the scenario, for its `expect` lines.
    pub(super) fn blank(
        tick: Duration,
        kinds: Vec<KindTally>,
        document: &Node,
        endings: Vec<Count>,
    ) -> Self {
        let written = document
            .get("expect")
            .into_iter()
            .flat_map(|list| list.children());
        let expectations = written.map(|line| Expected {
            met: Count::none(line),
            skipped: 0,
            line: line.origin.line,
        });
        Self {
            runs: 0,
            tick,
            kinds,
            expectations: expectations.collect(),
            endings,
        }
    }

    pub(super) fn close_run(&mut self, verdicts: &[Verdict], ending: Option<usize>) {
        for (expected, verdict) in self.expectations.iter_mut().zip(verdicts) {
            expected.met.count += u64::from(matches!(verdict, Verdict::Met(_)));
            expected.skipped += u64::from(*verdict == Verdict::Open);
        }
        if let Some(ending) = ending {
            self.endings[ending].count += 1;
        }
        self.runs += 1;
    }

    /// Both come from one blank.
    pub(super) fn plus(mut self, mut other: Self) -> Self {
        self.counts()
            .zip(other.counts())
            .for_each(|(own, more)| *own += *more);
        self
    }

    pub(super) fn figures(&self) -> Vec<Figure<'_>> {
        let mut figures = Vec::new();
        for kind in &self.kinds {
            for (measure, counts, unit) in [
                (Measure::Mood, &kind.moods, self.tick.as_secs_f64()),
                (Measure::Behavior, &kind.behaviors, 1.0),
            ] {
                let (total, lives) = (
                    counts.iter().map(|each| each.count).sum(),
                    self.runs * kind.members,
                );
                figures.extend(counts.iter().map(|each| Figure {
                    who: Some(&kind.name),
                    total,
                    mean: (lives > 0).then(|| each.count as f64 * unit / lives as f64),
                    ..self.of_runs(measure, each)
                }));
            }
        }
        figures.extend(self.expectations.iter().map(|expected| Figure {
            expected: Some(expected),
            ..self.of_runs(Measure::Expect, &expected.met)
        }));
        figures.extend(
            self.endings
                .iter()
                .map(|ending| self.of_runs(Measure::Ending, ending)),
        );
        figures
    }

    fn of_runs<'a>(&self, measure: Measure, Count { name, count }: &'a Count) -> Figure<'a> {
        Figure {
            measure,
            who: None,
            name,
            count: *count,
            total: self.runs,
            mean: None,
            expected: None,
        }
    }

    fn counts(&mut self) -> impl Iterator<Item = &mut u64> {
        let kinds = self
            .kinds
            .iter_mut()
            .flat_map(|kind| kind.moods.iter_mut().chain(&mut kind.behaviors));
        let expectations = self
            .expectations
            .iter_mut()
            .flat_map(|each| [&mut each.met.count, &mut each.skipped]);
        kinds
            .chain(&mut self.endings)
            .map(|each| &mut each.count)
            .chain(expectations)
            .chain([&mut self.runs])
    }
}

impl Measure {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Mood => "mood",
            Self::Behavior => "behavior",
            Self::Expect => "expect",
            Self::Ending => "ending",
        }
    }
}

impl Figure<'_> {
    /// From 0 to 1, unless there was nothing to have a share of.
    pub(super) fn share(&self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }
}
