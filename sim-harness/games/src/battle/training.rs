//! The training of a battle's goals: the three strategies of each, one at a time, in several rounds.

use learn_werewolf::{LearnerSpec, Problems, Repository, Strategy, Trainer};
use serde::{Deserialize, Serialize};

use super::choice::Level;
use super::definition::BattleDefinition;
use super::environment::BattleEnvironment;
use super::learning::{Learning, TrainingGoal};
use super::mind::{Learned, Mind};
use crate::chance::stream;

/// Blows come first, since they decide where it is worth standing.
const ORDER: [Level; 3] = [Level::Combat, Level::Defence, Level::Movement];

/// What is to be learned for one goal, where, and how.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPlan<'a> {
    pub definition: &'a BattleDefinition,
    pub against: &'a [&'a (dyn Mind + Sync)],
    pub learning: &'a Learning,
    pub training_goal: &'a TrainingGoal,
    pub learner: &'a LearnerSpec,
    pub episodes: u64,
    pub seed: u64,
}

/// That of each goal, and after those a copy of them all from the end of each earlier round, if it meets its earlier selves.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BattleTraining(pub Vec<GoalTraining>);

/// How far one goal has come.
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
        selves: &[Learned],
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
                selves,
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

impl BattleTraining {
    /// The latest strategies of the goals in `plans`.
    pub fn repository(&self, plans: &[TrainingPlan<'_>]) -> Repository {
        repository(plans, &self.0)
    }

    /// Keeps what has been learned if a round has just ended, and returns all that it has kept. The goals keep in step.
    pub fn earlier_selves(
        &mut self,
        plans: &[TrainingPlan<'_>],
    ) -> Result<Vec<Learned>, affect_core::Problems> {
        let (Some(first), Some(plan)) = (self.0.first(), plans.first()) else {
            return Ok(Vec::new());
        };
        if self.0.len() / plans.len() <= first.stages as usize / ORDER.len() {
            let copies = self.0[..plans.len()].iter().map(|training| GoalTraining {
                strategies: training.strategies.clone(),
                stages: 0,
                played: 0,
                trainer: None,
            });
            self.0.extend(Vec::from_iter(copies));
        }
        let kept = self.0.chunks(plans.len()).skip(1);
        kept.map(|goals| Learned::bind(&repository(plans, goals), plan.learning))
            .collect()
    }
}

fn repository(plans: &[TrainingPlan<'_>], trainings: &[GoalTraining]) -> Repository {
    let mut repository = Repository::new();
    for (plan, training) in plans.iter().zip(trainings) {
        for (mood, goal) in plan.learning.moods.iter() {
            repository.assign(mood.as_str(), goal.as_str());
        }
        for strategy in &training.strategies {
            repository.insert(plan.training_goal.name.as_str(), strategy.clone());
        }
    }
    repository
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
