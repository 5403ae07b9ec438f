//! The training for one of a battle's goals: its three strategies, one at a time, in several rounds.

use learn_werewolf::{LearnerSpec, Problems, Strategy, Trainer};
use serde::{Deserialize, Serialize};

use super::choice::Level;
use super::definition::BattleDefinition;
use super::environment::BattleEnvironment;
use super::learning::{Learning, TrainingGoal};
use super::mind::Mind;
use crate::chance::stream;

/// Blows come first, since they decide where it is worth standing.
const ORDER: [Level; 3] = [Level::Combat, Level::Defence, Level::Movement];

/// What is to be learned for one goal, where, and how.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPlan<'a> {
    pub definition: &'a BattleDefinition,
    pub against: &'a (dyn Mind + Sync),
    pub learning: &'a Learning,
    pub training_goal: &'a TrainingGoal,
    pub learner: &'a LearnerSpec,
    pub episodes: u64,
    pub seed: u64,
}

/// How far it has come.
#[derive(Debug, Serialize, Deserialize)]
pub struct GoalTraining {
    /// By level. One that is not trained yet acts at random.
    pub strategies: [Strategy; 3],
    /// How many strategies have been trained, and in how many episodes.
    stages: u32,
    played: u64,
    /// `None` when all is done.
    trainer: Option<Trainer>,
}

impl TrainingPlan<'_> {
    pub fn length(&self) -> u64 {
        self.episodes.saturating_mul(u64::from(self.stages()))
    }

    pub fn begin(&self) -> Result<GoalTraining, Problems> {
        Ok(GoalTraining {
            strategies: Level::ALL.map(|level| Strategy::random(self.learning.space(level))),
            stages: 0,
            played: 0,
            trainer: self.trainer(0)?,
        })
    }

    /// Has `teach` play a round of the lesson in hand, and begins the next lesson if that ends it.
    pub fn advance<E: From<Problems>>(
        &self,
        training: &mut GoalTraining,
        teach: impl FnOnce(&mut Trainer, BattleEnvironment<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(trainer) = &mut training.trainer else {
            return Ok(());
        };
        let (
            level,
            &Self {
                definition,
                against,
                learning,
                training_goal,
                ..
            },
        ) = (level(training.stages), self);
        teach(
            trainer,
            BattleEnvironment {
                definition,
                learning,
                training_goal,
                against,
                level,
                strategies: &training.strategies,
            },
        )?;
        if trainer.is_finished() {
            training.strategies[level as usize] = trainer.strategy();
            training.played += trainer.episodes();
            training.stages += 1;
            training.trainer = self.trainer(training.stages)?;
        }
        Ok(())
    }

    fn stages(&self) -> u32 {
        self.learning.rounds * ORDER.len() as u32
    }

    /// Its chance comes from the goal's name, so that adding a goal changes no other's strategies.
    fn trainer(&self, stage: u32) -> Result<Option<Trainer>, Problems> {
        let mut rng = stream(self.seed, &format!("{} {stage}", self.training_goal.name));
        (stage < self.stages())
            .then(|| {
                Trainer::new(
                    self.learner,
                    self.learning.space(level(stage)),
                    self.episodes,
                    &mut rng,
                )
            })
            .transpose()
    }
}

impl GoalTraining {
    pub fn episodes(&self) -> u64 {
        self.played + self.trainer.as_ref().map_or(0, Trainer::episodes)
    }

    pub fn is_finished(&self) -> bool {
        self.trainer.is_none()
    }
}

fn level(stage: u32) -> Level {
    ORDER[stage as usize % ORDER.len()]
}
