//! One run: a learner trained against an opponent, and scored along the way.

use std::error::Error;

use learn_werewolf::Trainer;
use serde::{Deserialize, Serialize};

use super::plan::{Design, Experiment, Pairing};
use crate::chance::stream;
use crate::duel::{Match, Mind, Score, Side, Sparring};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// For each length of training.
    pub scores: Vec<Score>,
    /// The duels won at each point of the curve.
    pub curve: Vec<u32>,
}

impl Experiment {
    /// Its chance comes from the seed and from names, so it is the same in any shard, and in any
    /// other experiment that has this learner and opponent.
    pub fn run(&self, number: usize) -> Result<Run, Box<dyn Error + Send + Sync>> {
        let (design, rules) = (&self.design, &self.rules);
        let Pairing {
            learner,
            opponent,
            repeat,
        } = design.pairing(number);
        let (spec, mind) = (&self.learners[learner], &self.opponents[opponent]);
        let pairing = format!(
            "{} {} {repeat}",
            design.learners[learner], design.opponents[opponent]
        );
        let stream = |purpose: &str| stream(design.seed, &format!("{purpose} {pairing}"));
        let begin = |episodes| {
            Trainer::new(
                spec,
                rules.space(Side::Challenger),
                episodes,
                &mut stream("training"),
            )
        };
        let score = |trainer: &Trainer, duels, purpose: &str| {
            let learned = Mind::Learned(trainer.strategy());
            Match::new(rules, &learned, mind).score(duels, &mut stream(purpose))
        };

        let mut sparring = Sparring::new(rules, [Some(mind)]);
        let mut run = Run {
            scores: Vec::new(),
            curve: Vec::new(),
        };
        let mut long = begin(design.longest())?;
        let mut lengths = design.episodes.iter().copied().peekable();
        for mark in design.curve_marks() {
            while let Some(episodes) = lengths.next_if(|&episodes| episodes <= mark) {
                // A rate that anneals over the whole training makes a shorter one a training of its own.
                let is_apart = spec.depends_on_length() && episodes < design.longest();
                let trainer = if is_apart {
                    &mut begin(episodes)?
                } else {
                    &mut long
                };
                trainer.train_until(&mut sparring, episodes)?;
                run.scores.push(score(trainer, design.duels, "score"));
            }
            long.train_until(&mut sparring, mark)?;
            run.curve
                .push(score(&long, design.curve.duels, &format!("curve {mark}")).won);
        }
        Ok(run)
    }
}

impl Run {
    /// Whether `design` could have given it.
    pub(crate) fn fits(&self, design: &Design) -> bool {
        let duels = |score: &Score| {
            [score.won, score.drawn, score.lost]
                .map(u64::from)
                .iter()
                .sum::<u64>()
        };
        self.scores.len() == design.episodes.len()
            && self
                .scores
                .iter()
                .all(|score| duels(score) == u64::from(design.duels))
            && self.curve.len() == design.curve_marks().count()
            && self.curve.iter().all(|&won| won <= design.curve.duels)
    }
}
