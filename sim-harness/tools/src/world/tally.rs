//! What is counted in runs of any world, and the figures that come of it.

use std::time::Duration;

use affect_load::Node;
use affect_scenario::Verdict;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) runs: u64,
    /// The game time in one tick.
    pub(crate) tick: Duration,
    pub(crate) kinds: Vec<KindTally>,
    pub(crate) expectations: Vec<Expected>,
    /// How many runs each ending stopped.
    pub(crate) endings: Vec<Count>,
}

/// One kind of character.
#[derive(Clone, Debug)]
pub(crate) struct KindTally {
    pub(crate) name: String,
    /// How many there were in all runs together, the spawned included.
    pub(crate) lives: u64,
    /// The ticks that any of them was present at the end of, by its mood then.
    pub(crate) moods: Vec<Count>,
    /// How often any of them began each.
    pub(crate) behaviors: Vec<Count>,
}

#[derive(Clone, Debug)]
pub(crate) struct Expected {
    pub(crate) met: Count,
    /// The runs that were cut short before it fell due.
    pub(crate) skipped: u64,
    pub(crate) line: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Count {
    pub(crate) name: String,
    pub(crate) count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    Mood,
    Behavior,
    Expect,
    Ending,
}

/// One count, and what to make of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure<'a> {
    pub(crate) measure: Measure,
    /// The kind of character, for a mood or a behavior.
    pub(crate) who: Option<&'a str>,
    pub(crate) name: &'a str,
    pub(crate) count: u64,
    /// What the count is a share of.
    pub(crate) total: u64,
    /// For one character in one run, the seconds in a mood or the starts of a behavior.
    pub(crate) mean: Option<f64>,
    pub(crate) expected: Option<&'a Expected>,
}

impl Count {
    pub(crate) fn none(name: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            count: 0,
        }
    }
}

impl Tally {
    /// `document` is the scenario, for its `expect` lines.
    pub(crate) fn blank(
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

    pub(crate) fn close_run(&mut self, verdicts: &[Verdict], ending: Option<usize>) {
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
    pub(crate) fn plus(mut self, mut other: Self) -> Self {
        self.counts()
            .zip(other.counts())
            .for_each(|(own, more)| *own += *more);
        self
    }

    pub(crate) fn figures(&self) -> Vec<Figure<'_>> {
        let mut figures = Vec::new();
        for kind in &self.kinds {
            for (measure, counts, unit) in [
                (Measure::Mood, &kind.moods, self.tick.as_secs_f64()),
                (Measure::Behavior, &kind.behaviors, 1.0),
            ] {
                let (total, lives) = (counts.iter().map(|each| each.count).sum(), kind.lives);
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
        let kinds = self.kinds.iter_mut().flat_map(|kind| {
            let counts = kind.moods.iter_mut().chain(&mut kind.behaviors);
            counts.map(|each| &mut each.count).chain([&mut kind.lives])
        });
        let expectations = self
            .expectations
            .iter_mut()
            .flat_map(|each| [&mut each.met.count, &mut each.skipped]);
        kinds
            .chain(self.endings.iter_mut().map(|each| &mut each.count))
            .chain(expectations)
            .chain([&mut self.runs])
    }
}

impl Measure {
    pub(crate) fn name(self) -> &'static str {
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
    pub(crate) fn share(&self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }
}
