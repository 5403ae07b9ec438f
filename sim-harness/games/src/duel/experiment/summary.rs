//! From an experiment's runs to win ratios, ranks, tests and curves.

use super::run::Run;
use super::shard::Results;
use super::statistics::{self, Estimate, Estimator, Friedman, RankSums};

#[derive(Debug)]
pub struct Summary {
    /// For each length of training.
    pub stages: Vec<Stage>,
    /// For each learner, at each point of the curve.
    pub curves: Vec<Vec<WinRatios>>,
}

#[derive(Debug)]
pub struct Stage {
    pub episodes: u64,
    /// For each learner.
    pub standings: Vec<Standing>,
    pub friedman: Option<Friedman>,
    /// The error of taking all Wilcoxon tests together.
    pub family_wise: f64,
}

#[derive(Debug)]
pub struct Standing {
    pub wins: WinRatios,
    /// The mean over the opponents; 1 is best.
    pub rank: f64,
    /// `None` for the control itself.
    pub against_control: Option<Tests>,
}

#[derive(Debug)]
pub struct WinRatios {
    pub overall: Estimate,
    pub by_opponent: Vec<Estimate>,
}

/// Adjusted p-values that a learner's rank is the control's, and Wilcoxon's that the control is no better.
#[derive(Clone, Copy, Debug)]
pub struct Tests {
    pub holm: f64,
    pub hochberg: f64,
    pub wilcoxon: f64,
}

impl Results {
    pub fn summarise(&self) -> Summary {
        let design = &self.design;
        let estimator = Estimator::new(design.repeats);
        let curve = |learner| {
            let ratios = |point: usize| {
                self.win_ratios(learner, estimator, design.curve.duels, |run| {
                    run.curve[point]
                })
            };
            (0..design.curve_marks().count()).map(ratios).collect()
        };
        Summary {
            stages: (0..design.episodes.len())
                .map(|stage| self.stage(stage, estimator))
                .collect(),
            curves: (0..design.learners.len()).map(curve).collect(),
        }
    }

    fn stage(&self, stage: usize, estimator: Estimator) -> Stage {
        let design = &self.design;
        let (learners, won) = (0..design.learners.len(), |run: &Run| run.scores[stage].won);
        // Whole numbers of wins, so that a tie is exact.
        let total = |learner, opponent| {
            self.repeats(learner, opponent)
                .iter()
                .map(|run| f64::from(won(run)))
                .sum()
        };
        let totals: Vec<Vec<f64>> = (0..design.opponents.len())
            .map(|opponent| {
                learners
                    .clone()
                    .map(|learner| total(learner, opponent))
                    .collect()
            })
            .collect();
        let ranks = RankSums::new(&totals);
        let unadjusted = ranks.against_first();
        let (holm, hochberg) = (
            statistics::holm(&unadjusted),
            statistics::hochberg(&unadjusted),
        );
        let leads = |learner: usize| {
            totals
                .iter()
                .map(|row| row[0] - row[learner])
                .collect::<Vec<_>>()
        };
        let wilcoxon: Vec<f64> = learners
            .clone()
            .skip(1)
            .map(|learner| statistics::wilcoxon(&leads(learner)))
            .collect();
        let standing = |learner: usize| Standing {
            wins: self.win_ratios(learner, estimator, design.duels, won),
            rank: ranks.mean(learner),
            against_control: (learner.checked_sub(1)).map(|other| Tests {
                holm: holm[other],
                hochberg: hochberg[other],
                wilcoxon: wilcoxon[other],
            }),
        };
        Stage {
            episodes: design.episodes[stage],
            standings: learners.map(standing).collect(),
            friedman: ranks.friedman(),
            family_wise: statistics::family_wise(&wilcoxon),
        }
    }

    /// The opponents are given and only the repeats vary, so the overall interval is over each repeat's mean.
    fn win_ratios(
        &self,
        learner: usize,
        estimator: Estimator,
        duels: u32,
        won: impl Fn(&Run) -> u32,
    ) -> WinRatios {
        let opponents = self.design.opponents.len();
        let mut means = vec![0.0; self.design.repeats as usize];
        let against = |opponent| {
            let repeats = self.repeats(learner, opponent).iter();
            let ratios: Vec<f64> = repeats
                .map(|run| f64::from(won(run)) / f64::from(duels))
                .collect();
            for (mean, ratio) in means.iter_mut().zip(&ratios) {
                *mean += ratio / opponents as f64;
            }
            estimator.estimate(&ratios)
        };
        let by_opponent = (0..opponents).map(against).collect();
        WinRatios {
            overall: estimator.estimate(&means),
            by_opponent,
        }
    }

    fn repeats(&self, learner: usize, opponent: usize) -> &[Run] {
        let repeats = self.design.repeats as usize;
        &self.runs[(learner * self.design.opponents.len() + opponent) * repeats..][..repeats]
    }
}
