//! The tests that compare several learners over several opponents, after Demšar (2006).

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

/// The mean of some repeats.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// Half of Student's 95% interval. One repeat has none.
    pub margin: Option<f64>,
}

/// Friedman's test of whether any of the learners differ.
#[derive(Clone, Copy, Debug)]
pub struct Friedman {
    pub chi_squared: f64,
    pub p: f64,
}

/// Makes estimates from samples of one size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimator {
    /// Student's t.
    factor: Option<f64>,
}

/// Each learner's ranks, summed over the opponents.
#[derive(Debug)]
pub(crate) struct RankSums {
    sums: Vec<f64>,
    opponents: f64,
    /// The share of the ranks' variance that ties leave.
    untied: f64,
}

impl Estimate {
    /// The interval of a ratio, which cannot leave 0 to 1.
    pub fn bounds(self) -> Option<[f64; 2]> {
        self.margin
            .map(|margin| [(self.mean - margin).max(0.0), (self.mean + margin).min(1.0)])
    }
}

impl Estimator {
    pub(crate) fn new(repeats: u32) -> Self {
        let student = StudentsT::new(0.0, 1.0, f64::from(repeats) - 1.0);
        Self {
            factor: student.ok().map(|student| student.inverse_cdf(0.975)),
        }
    }

    pub(crate) fn estimate(self, samples: &[f64]) -> Estimate {
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples
            .iter()
            .map(|sample| (sample - mean) * (sample - mean))
            .sum();
        Estimate {
            mean,
            margin: self
                .factor
                .map(|t| t * (squares / (count - 1.0) / count).sqrt()),
        }
    }
}

impl RankSums {
    /// From the learners' scores against each opponent. The highest ranks first.
    pub(crate) fn new(scores: &[Vec<f64>]) -> Self {
        let learners = scores.first().map_or(0, Vec::len);
        let (mut sums, mut variance) = (vec![0.0; learners], 0.0);
        let (k, opponents) = (learners as f64, scores.len() as f64);
        for row in scores {
            for (sum, rank) in sums.iter_mut().zip(ranks(row)) {
                *sum += k + 1.0 - rank;
                variance += (rank - (k + 1.0) / 2.0) * (rank - (k + 1.0) / 2.0);
            }
        }
        Self {
            sums,
            opponents,
            untied: variance / (opponents * k * (k * k - 1.0) / 12.0),
        }
    }

    pub(crate) fn mean(&self, learner: usize) -> f64 {
        self.sums[learner] / self.opponents
    }

    /// `None` for one learner.
    pub(crate) fn friedman(&self) -> Option<Friedman> {
        let (k, n) = (self.sums.len() as f64, self.opponents);
        let distribution = ChiSquared::new(k - 1.0).ok()?;
        let expected = n * (k + 1.0) / 2.0;
        let spread: f64 = self
            .sums
            .iter()
            .map(|sum| (sum - expected) * (sum - expected))
            .sum();
        let chi_squared = if spread > 0.0 {
            12.0 * spread / (n * k * (k + 1.0)) / self.untied
        } else {
            0.0
        };
        Some(Friedman {
            chi_squared,
            p: distribution.sf(chi_squared),
        })
    }

    /// For each learner but the first, the two-sided p that its mean rank is the first's.
    pub(crate) fn against_first(&self) -> Vec<f64> {
        let k = self.sums.len() as f64;
        let error = (k * (k + 1.0) / (6.0 * self.opponents)).sqrt();
        let p = |learner| {
            2.0 * Normal::standard().sf((self.mean(learner) - self.mean(0)).abs() / error)
        };
        (1..self.sums.len()).map(p).collect()
    }
}

/// Holm's step-down adjustment for testing all of `p` at once.
pub(crate) fn holm(p: &[f64]) -> Vec<f64> {
    let smaller = |own: f64| p.iter().filter(move |&&other| other <= own);
    p.iter()
        .map(|&own| {
            smaller(own)
                .map(|&other| scaled(other, p))
                .fold(0.0, f64::max)
        })
        .collect()
}

/// Hochberg's step-up adjustment, which never exceeds Holm's.
pub(crate) fn hochberg(p: &[f64]) -> Vec<f64> {
    let adjusted = |&own: &f64| {
        let larger = p.iter().filter(|&&other| other >= own);
        // Of equal values, the last in order has the least factor.
        let factor = |other: f64| 1 + p.iter().filter(|&&one| one > other).count();
        larger
            .map(|&other| other * factor(other) as f64)
            .fold(1.0, f64::min)
    };
    p.iter().map(adjusted).collect()
}

/// `own` times the number of hypotheses that are left when its turn comes.
fn scaled(own: f64, p: &[f64]) -> f64 {
    (own * p.iter().filter(|&&other| other >= own).count() as f64).min(1.0)
}

/// The exact one-sided p of Wilcoxon's signed-rank test that `differences` lean above 0.
/// Zeros are dropped, and equal sizes share their rank.
pub(crate) fn wilcoxon(differences: &[f64]) -> f64 {
    let differences: Vec<f64> = differences
        .iter()
        .copied()
        .filter(|&difference| difference != 0.0)
        .collect();
    let sizes: Vec<f64> = differences
        .iter()
        .map(|difference| difference.abs())
        .collect();
    // Doubled, every rank is whole.
    let doubled: Vec<usize> = ranks(&sizes).map(|rank| (2.0 * rank) as usize).collect();
    let against = doubled
        .iter()
        .zip(&differences)
        .filter(|&(_, &difference)| difference < 0.0);
    let against: usize = against.map(|(rank, _)| rank).sum();
    // The odds of each sum up to that, if every sign were the toss of a coin.
    let mut odds = vec![0.0; against + 1];
    odds[0] = 1.0;
    for rank in doubled {
        for sum in (0..=against).rev() {
            odds[sum] = (odds[sum] + sum.checked_sub(rank).map_or(0.0, |rest| odds[rest])) / 2.0;
        }
    }
    odds.iter().sum()
}

/// The odds of at least one false finding among independent tests.
pub(crate) fn family_wise(p: &[f64]) -> f64 {
    p.iter().fold(0.0, |any, one| any + one - any * one)
}

/// From 1 for the lowest. Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().map(|own| {
        let lower = values.iter().filter(|&other| other < own).count();
        let equal = values.iter().filter(|&other| other == own).count();
        lower as f64 + (equal + 1) as f64 / 2.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Table 5.1's mean ranks times its twelve opponents, in its order, at 10,000, 25,000 and 50,000 episodes.
    fn thesis() -> [RankSums; 3] {
        [
            [17, 33, 41, 46, 55, 60],
            [16, 32, 37, 50, 59, 58],
            [19, 30, 33, 52, 58, 60],
        ]
        .map(|sums| RankSums {
            sums: sums.map(f64::from).into(),
            opponents: 12.0,
            untied: 1.0,
        })
    }

    fn printed(values: &[f64]) -> String {
        values
            .iter()
            .map(|value| format!("{value:.2e}"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn friedman_gives_the_thesis_s_statistics() {
        let found = thesis().map(|ranks| ranks.friedman().unwrap());
        assert_eq!(
            found.map(|test| format!("{:.2}", test.chi_squared)),
            ["28.95", "33.57", "34.14"]
        );
        assert_eq!(
            printed(&found.map(|test| test.p)),
            "2.37e-5 2.90e-6 2.23e-6"
        );
    }

    #[test]
    fn holm_and_hochberg_give_table_5_2() {
        let [short, _, long] = thesis().map(|ranks| ranks.against_first());
        assert_eq!(
            printed(&holm(&short)),
            "8.09e-2 1.77e-2 4.67e-3 1.35e-4 1.35e-5"
        );
        assert_eq!(holm(&short), hochberg(&short));
        assert_eq!(
            printed(&holm(&long)),
            "2.53e-1 2.53e-1 9.52e-4 8.35e-5 3.85e-5"
        );
        assert_eq!(
            printed(&hochberg(&long)),
            "2.30e-1 2.30e-1 9.52e-4 8.35e-5 3.85e-5"
        );
    }

    #[test]
    fn equal_p_values_are_adjusted_alike() {
        assert_eq!(holm(&[0.125, 0.125, 0.75]), [0.375, 0.375, 0.75]);
        assert_eq!(hochberg(&[0.125, 0.125, 0.75]), [0.25, 0.25, 0.75]);
    }

    #[test]
    fn wilcoxon_gives_table_5_2() {
        // Twelve wins, and twelve less the losses of these ranks.
        let p = |lost: &[i32]| {
            let signed = |rank| f64::from(if lost.contains(&rank) { -rank } else { rank });
            wilcoxon(&(1..=12).map(signed).collect::<Vec<_>>())
        };
        assert_eq!(printed(&[p(&[])]), "2.44e-4");
        let short = [p(&[1]), p(&[2]), p(&[1]), p(&[12]), p(&[8])];
        assert_eq!(printed(&short), "4.88e-4 7.32e-4 4.88e-4 1.71e-2 6.10e-3");
        assert_eq!(printed(&[family_wise(&short)]), "2.48e-2");
    }

    #[test]
    fn wilcoxon_with_ties_and_zeros_matches_trying_every_sign() {
        let differences = [3.0, -1.0, 0.0, 1.0, 3.0, -3.0, 2.0];
        let ranks = [5.0, 1.5, 1.5, 5.0, 5.0, 3.0];
        let against = |signs: usize| {
            (0..6)
                .filter(|place| signs >> place & 1 == 1)
                .map(|place| ranks[place])
                .sum::<f64>()
        };
        let as_extreme = (0..64).filter(|&signs| against(signs) <= 6.5).count();
        assert_eq!(wilcoxon(&differences), as_extreme as f64 / 64.0);
        assert_eq!(wilcoxon(&[0.0, 0.0]), 1.0);
    }

    #[test]
    fn the_highest_score_ranks_first_and_ties_share() {
        let ranks = RankSums::new(&[vec![9.0, 5.0, 5.0], vec![7.0, 8.0, 1.0]]);
        assert_eq!(ranks.sums, [3.0, 3.5, 5.5]);
        // 1.75, over 1 − (2³ − 2) / (2 · (3³ − 3)) for the tie.
        assert_eq!(ranks.friedman().unwrap().chi_squared, 2.0);
        assert_eq!(RankSums::new(&[vec![1.0, 1.0]]).friedman().unwrap().p, 1.0);
        assert!(RankSums::new(&[vec![1.0]]).friedman().is_none());
    }

    #[test]
    fn an_interval_uses_student_s_t() {
        // The standard error is √0.5, and t for four degrees of freedom is 2.776.
        let Estimate { mean, margin } = Estimator::new(5).estimate(&[1.0, 2.0, 3.0, 4.0, 5.0]);
        assert_eq!(format!("{mean} ± {:.3}", margin.unwrap()), "3 ± 1.963");
        assert_eq!(Estimator::new(1).estimate(&[1.0]).margin, None);
    }
}
