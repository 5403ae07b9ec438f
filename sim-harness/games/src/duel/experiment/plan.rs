//! An experiment as written, and as checked and ready to run.

use affect_core::{Format, KeyPath, Name, Problems, Table};
use learn_werewolf::LearnerSpec;
use serde::{Deserialize, Serialize};

use crate::duel::{Mind, Rules};
use crate::limits::MOST_OF_A_KIND;

/// Over all runs, the points of their curves included. It keeps a shard small enough to be read.
const MOST_SCORES: usize = 1_000_000;
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ExperimentSpec {
    /// The version of the file format.
    format: Format<1>,
    /// The heading of the results.
    title: Option<String>,
    /// The path of the duel's rules.
    pub rules: Option<String>,
    /// Presets, entries of `custom`, or paths.
    pub learners: Vec<String>,
    /// Learners written in place, by name.
    pub custom: Table<LearnerSpec>,
    /// Built-in fighters or paths; by default all that are built in.
    pub opponents: Option<Vec<String>>,
    /// The lengths of training to score, rising.
    pub episodes: Vec<u64>,
    /// How often each learner is trained against each opponent.
    pub repeats: u32,
    /// How many duels make a score.
    duels: u32,
    /// How finely learning is traced.
    curve: Curve,
    /// The source of all chance.
    pub seed: u64,
}

/// How finely learning is traced over the longest training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Curve {
    /// How many scores the curve has.
    points: u32,
    /// How many duels make each.
    pub duels: u32,
}

/// All that is needed to make sense of an experiment's runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    pub title: String,
    /// The first is the control, which the others are tested against.
    pub learners: Vec<Name>,
    pub opponents: Vec<Name>,
    /// The lengths of training that are scored, rising.
    pub episodes: Vec<u64>,
    pub repeats: u32,
    pub duels: u32,
    pub curve: Curve,
    pub seed: u64,
    /// A hash of the release, the rules, and each learner and opponent in full.
    pub fingerprint: String,
}

#[derive(Debug)]
pub struct Experiment {
    pub design: Design,
    pub rules: Rules,
    pub learners: Vec<LearnerSpec>,
    pub opponents: Vec<Mind>,
}

/// What one run is of, by places in the design's lists.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub learner: usize,
    pub opponent: usize,
    pub repeat: usize,
}

impl Default for ExperimentSpec {
    fn default() -> Self {
        Self {
            format: Format,
            title: None,
            rules: None,
            learners: Vec::new(),
            custom: Table::new(),
            opponents: None,
            episodes: vec![10_000],
            repeats: 5,
            duels: 1_000,
            curve: Curve::default(),
            seed: 1,
        }
    }
}

impl Default for Curve {
    fn default() -> Self {
        Self {
            points: 25,
            duels: 100,
        }
    }
}

impl ExperimentSpec {
    /// The design, once the learners and opponents have been given their names.
    pub fn design(&self, name: &str, learners: Vec<Name>, opponents: Vec<Name>) -> Design {
        Design {
            title: self.title.as_deref().unwrap_or(name).to_owned(),
            learners,
            opponents,
            episodes: self.episodes.clone(),
            repeats: self.repeats,
            duels: self.duels,
            curve: self.curve,
            seed: self.seed,
            fingerprint: String::new(),
        }
    }
}

impl Design {
    /// Its key paths are those of the spec.
    pub fn check(&self) -> Result<(), Problems> {
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let lists = [
            ("learners", self.learners.len()),
            ("opponents", self.opponents.len()),
            ("episodes", self.episodes.len()),
        ];
        for (key, length) in lists {
            if !(1..=MOST_OF_A_KIND).contains(&length) {
                problems.add(
                    &root.key(key),
                    format_args!("`{key}` must list from 1 to {MOST_OF_A_KIND}, not {length}"),
                );
            }
        }
        for (key, names) in [("learners", &self.learners), ("opponents", &self.opponents)] {
            for (place, name) in names.iter().enumerate().take(MOST_OF_A_KIND) {
                if names[..place].contains(name) {
                    problems.add(
                        &root.key(key).index(place),
                        format_args!("`{name}` is there twice"),
                    );
                }
            }
        }
        for (place, &episodes) in self.episodes.iter().enumerate() {
            problems.within(
                &root.key("episodes").index(place),
                episodes,
                1..=1_000_000_000_000,
            );
        }
        if !self.episodes.is_sorted_by(|a, b| a < b) {
            problems.add(&root.key("episodes"), "each must be above the last");
        }
        problems.within(&root.key("repeats"), self.repeats, 1..=10_000);
        problems.within(&root.key("duels"), self.duels, 1..=1_000_000);
        problems.within(
            &root.key("curve").key("points"),
            self.curve.points,
            1..=1_000,
        );
        problems.within(
            &root.key("curve").key("duels"),
            self.curve.duels,
            1..=1_000_000,
        );
        let scores = || {
            self.runs()
                .saturating_mul(self.episodes.len() + self.curve.points as usize)
        };
        if problems.is_empty() && scores() > MOST_SCORES {
            problems.add(
                &root.key("repeats"),
                format_args!("the limit is {MOST_SCORES} scores in all; use fewer `repeats` or `curve.points`"),
            );
        }
        problems.finish(())
    }

    pub fn runs(&self) -> usize {
        self.learners.len() * self.opponents.len() * self.repeats as usize
    }

    /// Runs are numbered by learner, then opponent, then repeat.
    pub fn pairing(&self, run: usize) -> Pairing {
        let (cell, repeat) = (run / self.repeats as usize, run % self.repeats as usize);
        Pairing {
            learner: cell / self.opponents.len(),
            opponent: cell % self.opponents.len(),
            repeat,
        }
    }

    pub fn longest(&self) -> u64 {
        self.episodes.last().copied().unwrap_or(0)
    }

    /// The episodes after which the curve has a point, from 0 to the longest training.
    pub fn curve_marks(&self) -> impl Iterator<Item = u64> + use<> {
        let (longest, points) = (self.longest(), u64::from(self.curve.points));
        let points = points.min(longest);
        (0..=points).map(move |point| longest * point / points)
    }
}
