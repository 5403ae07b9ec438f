//! Training a character's learned brain by playing its scenario.

use std::fmt::Display;
use std::sync::Arc;

use affect_character::{LearnedBrain, Lesson};
use affect_runtime::{Error, Output};
use learn_werewolf::{Learner, LearnerSpec, Repository, Strategy, Trainer, Trial};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use crate::load::Scenario;
use crate::play::simulation::Simulation;

/// Learns a strategy for each goal of a character's learned brain, in episodes that the game plays.
///
/// It is what `sim-harness train` runs. The result depends only on the seed and on how the episodes are played.
#[derive(Clone, Debug)]
pub struct Training {
    brain: Arc<LearnedBrain>,
    /// One for each goal.
    trainers: Vec<Trainer>,
}

/// One play of a scenario, in which all who have the brain pursue one goal whatever their moods.
#[derive(Debug)]
pub struct Episode {
    lesson: Arc<Lesson>,
    seed: u64,
}

impl Training {
    /// For the brain of the character that `scenario` calls `who`, with that brain's `learner` and `episodes`. It starts from nothing.
    pub fn new(scenario: &Scenario, who: &str, seed: u64) -> Result<Self, Error> {
        let brain = scenario.learned_brain(who)?.clone();
        let (learner, episodes) = brain.training();
        let trainers = brain.trainers(learner, episodes, seed).map_err(fault)?;
        Ok(Self { brain, trainers })
    }

    /// Has `play` play some more episodes: up to 200 for each goal, or a generation. Call it until the training [is finished](Self::is_finished).
    ///
    /// `play` makes a simulation, lets it [join](Episode::join) the episode, and steps it for as long as it likes.
    pub fn advance(&mut self, mut play: impl FnMut(Episode)) -> Result<(), Error> {
        for (goal, trainer) in self.trainers.iter_mut().enumerate() {
            let lesson = Lesson::new(&self.brain, goal);
            let run = |trial: Trial<'_>| run(trial, &lesson, &mut play);
            trainer
                .round(|trials| trials.into_iter().try_for_each(run))
                .map_err(fault)?;
        }
        Ok(())
    }

    /// Whether all episodes have been played.
    pub fn is_finished(&self) -> bool {
        self.trainers.iter().all(Trainer::is_finished)
    }

    /// How many episodes have been played, for all goals together.
    pub fn episodes(&self) -> u64 {
        self.trainers.iter().map(Trainer::episodes).sum()
    }

    /// What has been learned. Written as JSON, it is the file that the brain names as its `strategies`.
    ///
    /// It is an error if nobody with the brain has chosen an action in any episode.
    pub fn strategies(&self) -> Result<Repository, Error> {
        Rehearsal::strategies(&self.brain, &self.trainers)
    }
}

impl Episode {
    /// The seed to make its simulation with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// `simulation`, in which the brain now learns. Give it no [executor](Simulation::set_executor), or the order in which characters learn is left to chance.
    #[must_use]
    pub fn join(self, mut simulation: Simulation) -> Simulation {
        simulation.state.hosted.lesson = Some(self.lesson);
        simulation
    }
}

/// Episodes as the command line plays them: each to its end, in one of `scenarios`.
#[derive(Clone, Copy, Debug)]
pub struct Rehearsal<'a> {
    pub scenarios: &'a [Scenario],
    pub brain: &'a Arc<LearnedBrain>,
    pub goal: usize,
}

impl Rehearsal<'_> {
    pub fn run(self, trial: Trial<'_>) -> Result<(), learn_werewolf::Error> {
        run(trial, &Lesson::new(self.brain, self.goal), |episode| {
            self.play(episode)
        })
    }

    /// The mean reward that all who have the brain earn together in so many `episodes` by `strategy`.
    pub fn score(self, strategy: &Strategy, episodes: u32, seed: u64) -> Result<f64, Error> {
        let mut frozen: LearnerSpec = self.brain.training().0.clone();
        // A policy that never moves holds any strategy's odds.
        (frozen.algorithm, frozen.temperature, frozen.evolution) =
            (learn_werewolf::Algorithm::Phc, None, None);
        (frozen.learning_rate, frozen.epsilon, frozen.policy_step) =
            (0.0.into(), 0.0.into(), 0.0.into());
        let mut player = Learner::from_strategy(&frozen, strategy, 0).map_err(fault)?;
        let (lesson, mut rng) = (
            Lesson::new(self.brain, self.goal),
            Xoshiro256PlusPlus::seed_from_u64(seed),
        );
        let mut total = 0.0;
        for _ in 0..episodes {
            teach(&lesson, &mut player, &mut rng, |episode| self.play(episode));
            total += player.end_episode().map_err(fault)?;
        }
        Ok(total / f64::from(episodes))
    }

    pub fn strategies(brain: &LearnedBrain, trainers: &[Trainer]) -> Result<Repository, Error> {
        let repository = brain.repository(trainers);
        let has_learned =
            (repository.strategies()).any(|(_, strategy)| strategy.known_states().next().is_some());
        has_learned.then_some(repository).ok_or_else(|| {
            fault(
                "nothing was learned, since nobody with this brain chose an action in any episode",
            )
        })
    }

    fn play(self, episode: Episode) {
        let (seed, mut output) = (episode.seed(), Output::default());
        let drawn =
            Xoshiro256PlusPlus::seed_from_u64(!seed).random_range(0..self.scenarios.len() as u64);
        let mut simulation = episode.join(Simulation::new(&self.scenarios[drawn as usize], seed));
        while !simulation.is_over() {
            simulation.step(simulation.next_tick(), &mut output);
        }
    }
}

impl Scenario {
    /// That of the character called `who`.
    #[doc(hidden)]
    pub fn learned_brain(&self, who: &str) -> Result<&Arc<LearnedBrain>, Error> {
        let kind = &self.scene.kinds[self.scene.scope.kinds.require(who)?];
        let learned = kind
            .archetype
            .as_ref()
            .and_then(|archetype| archetype.learned());
        let (brain, ..) =
            learned.ok_or_else(|| fault(format_args!("`{}` has no learned brain", kind.name)))?;
        Ok(brain)
    }
}

fn run(
    trial: Trial<'_>,
    lesson: &Arc<Lesson>,
    mut play: impl FnMut(Episode),
) -> Result<(), learn_werewolf::Error> {
    trial.run_with(|learner, rng| teach(lesson, learner, rng, &mut play))
}

fn teach(
    lesson: &Arc<Lesson>,
    learner: &mut Learner,
    rng: &mut impl Rng,
    play: impl FnOnce(Episode),
) {
    let episode = Episode {
        lesson: lesson.clone(),
        seed: rng.next_u64(),
    };
    lesson.teach(learner, || play(episode));
}

fn fault(message: impl Display) -> Error {
    Error::Training(message.to_string())
}
