//! The training for one of a battle's goals: its three strategies, one at a time, in several rounds.

use learn_werewolf::{LearnerSpec, Problems, Strategy, Trainer};
use serde::{Deserialize, Serialize};

use super::run::stream;
use crate::worlds::battle::{Drill, Learning, Level, Mind, Plan, Pursuit};

/// Blows come first, since they decide where it is worth standing.
const ORDER: [Level; 3] = [Level::Combat, Level::Defence, Level::Movement];

/// What is to be learned for one goal, where, and how.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syllabus<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) against: &'a (dyn Mind + Sync),
    pub(crate) learning: &'a Learning,
    pub(crate) pursuit: &'a Pursuit,
    pub(crate) learner: &'a LearnerSpec,
    pub(crate) episodes: u64,
    pub(crate) seed: u64,
}

/// How far it has come.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Course {
    /// By level. One that is not trained yet acts at random.
    pub(crate) strategies: [Strategy; 3],
    /// How many strategies have been trained, and in how many episodes.
    lessons: u32,
    played: u64,
    /// `None` when all is done.
    trainer: Option<Trainer>,
}

impl Syllabus<'_> {
    pub(crate) fn length(&self) -> u64 {
        self.episodes.saturating_mul(u64::from(self.lessons()))
    }

    pub(crate) fn begin(&self) -> Result<Course, Problems> {
        Ok(Course {
            strategies: Level::ALL.map(|level| Strategy::random(self.learning.space(level))),
            lessons: 0,
            played: 0,
            trainer: self.trainer(0)?,
        })
    }

    /// Has `teach` play a round of the lesson in hand, and begins the next lesson if that ends it.
    pub(crate) fn advance<E: From<Problems>>(
        &self,
        course: &mut Course,
        teach: impl FnOnce(&mut Trainer, Drill<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(trainer) = &mut course.trainer else {
            return Ok(());
        };
        let (
            level,
            &Self {
                plan,
                against,
                learning,
                pursuit,
                ..
            },
        ) = (level(course.lessons), self);
        teach(
            trainer,
            Drill {
                plan,
                learning,
                pursuit,
                against,
                level,
                strategies: &course.strategies,
            },
        )?;
        if trainer.is_finished() {
            course.strategies[level as usize] = trainer.strategy();
            course.played += trainer.episodes();
            course.lessons += 1;
            course.trainer = self.trainer(course.lessons)?;
        }
        Ok(())
    }

    fn lessons(&self) -> u32 {
        self.learning.rounds * ORDER.len() as u32
    }

    /// Its chance comes from the goal's name, so that adding a goal changes no other's strategies.
    fn trainer(&self, lesson: u32) -> Result<Option<Trainer>, Problems> {
        let mut rng = stream(self.seed, &format!("{} {lesson}", self.pursuit.name));
        (lesson < self.lessons())
            .then(|| {
                Trainer::new(
                    self.learner,
                    self.learning.space(level(lesson)),
                    self.episodes,
                    &mut rng,
                )
            })
            .transpose()
    }
}

impl Course {
    pub(crate) fn episodes(&self) -> u64 {
        self.played + self.trainer.as_ref().map_or(0, Trainer::episodes)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.trainer.is_none()
    }
}

fn level(lesson: u32) -> Level {
    ORDER[lesson as usize % ORDER.len()]
}
