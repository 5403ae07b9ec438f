//! Training from the first episode to the last, in rounds that can be saved or spread over threads.

use affect_core::Format;
use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::chance::Stream;
use crate::environment::Environment;
use crate::error::Error;
use crate::knowledge::{GREATEST_VALUE, Knowledge, SavedKnowledge};
use crate::learner::Learner;
use crate::population::{Candidate, Parents, Population};
use crate::problem::Problems;
use crate::space::Space;
use crate::spec::LearnerSpec;
use crate::strategy::Strategy;

/// The episodes in a lone learner's round, and about how many its fitness remembers.
const LONE_ROUND: u64 = 200;
/// Individuals times states times actions.
const MOST_ENTRIES: u64 = 1 << 25;

/// Trains one learner, or a population, within a budget of episodes.
///
/// The result depends only on the spec, the budget, the game and the generator given to
/// [`new`](Self::new): not on pauses, saves or threads. Save it through any serde format.
#[derive(Clone, Debug)]
pub struct Trainer {
    seed: u64,
    pupils: Pupils,
}

#[derive(Clone, Debug)]
enum Pupils {
    One(Box<Candidate>),
    Many(Population),
}

/// One individual's share of a round. It can be sent to another thread.
#[derive(Debug)]
#[must_use = "a round counts only when all its trials have run"]
pub struct Trial<'a> {
    seed: u64,
    candidate: &'a mut Candidate,
    task: Task<'a>,
}

#[derive(Debug)]
enum Task<'a> {
    LearnUntil(u64),
    Compete {
        parents: &'a Parents,
        place: usize,
        played: u64,
    },
}

impl Trainer {
    /// A training of `episodes`, or every problem in `spec`.
    ///
    /// Every episode of every individual counts, and a generation that would not fit is not begun.
    pub fn new(
        spec: &LearnerSpec,
        space: &Space,
        episodes: u64,
        rng: &mut (impl Rng + ?Sized),
    ) -> Result<Self, Problems> {
        Self::seeded(spec, space, episodes, rng.next_u64())
    }

    /// Trains to the end.
    pub fn train(&mut self, game: &mut impl Environment) -> Result<(), Error> {
        self.train_until(game, u64::MAX)
    }

    /// Trains until `episodes` have been played in all, or as near below that as generations allow.
    pub fn train_until(&mut self, game: &mut impl Environment, episodes: u64) -> Result<(), Error> {
        while self.has_room(episodes) {
            self.trials(episodes)
                .try_for_each(|trial| trial.run(game))?;
            self.end_round()?;
        }
        Ok(())
    }

    /// Plays one round, whose trials `run` may run in any order and on any threads.
    ///
    /// A population's round is a generation, with a trial for each individual. A lone learner's is
    /// one trial of up to 200 episodes. A finished training has no more.
    ///
    /// ```
    /// # use learn_werewolf::{Environment, Error, Trainer};
    /// fn train(trainer: &mut Trainer, game: &(impl Environment + Clone + Sync)) -> Result<(), Error> {
    ///     while !trainer.is_finished() {
    ///         trainer.round(|trials| {
    ///             std::thread::scope(|scope| {
    ///                 let start = |trial: learn_werewolf::Trial<'_>| trial.run(&mut game.clone());
    ///                 let threads: Vec<_> = (trials.into_iter())
    ///                     .map(|trial| scope.spawn(move || start(trial)))
    ///                     .collect();
    ///                 threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    ///             })
    ///         })?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn round(
        &mut self,
        run: impl FnOnce(Vec<Trial<'_>>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.is_finished() {
            return Ok(());
        }
        let before = self.episodes();
        run(self.trials(before.saturating_add(LONE_ROUND)).collect())?;
        self.end_round()?;
        (self.episodes() > before)
            .then_some(())
            .ok_or(Error::SkippedTrial)
    }

    /// How the learner, or the fittest individual, plays with learning and exploration off.
    pub fn strategy(&self) -> Strategy {
        Strategy::distil(&self.learner().space, self.result())
    }

    /// The same, with the values from which a learner can [go on](Learner::from_strategy).
    pub fn strategy_with_values(&self) -> Strategy {
        self.strategy().with_values(self.result())
    }

    /// The episodes played so far, by all individuals together.
    pub fn episodes(&self) -> u64 {
        match &self.pupils {
            Pupils::One(one) => one.learner.episodes(),
            Pupils::Many(many) => many.played,
        }
    }

    /// Whether the budget is spent.
    pub fn is_finished(&self) -> bool {
        !self.has_room(u64::MAX)
    }

    /// The mean fitness of an episode, exploration included: a lone learner's lately, or the fittest
    /// individual's in its trial. `None` before the first round.
    pub fn fitness(&self) -> Option<f64> {
        match &self.pupils {
            Pupils::One(one) => one.fitness,
            Pupils::Many(many) => many.parents.fittest().fitness,
        }
    }

    fn seeded(
        spec: &LearnerSpec,
        space: &Space,
        episodes: u64,
        seed: u64,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        spec.check(&mut problems);
        if let Some(evolution) = &spec.evolution {
            evolution.check(&mut problems);
            let generation = evolution.generation();
            if generation > episodes {
                problems.add(
                    &["evolution"],
                    format_args!("one generation takes {generation} episodes, and the training has only {episodes}"),
                );
            }
            let entries = (space.states().len() * space.actions().len()) as u64;
            if entries * u64::from(evolution.population) > MOST_ENTRIES {
                problems.add(
                    &["evolution", "population"],
                    format_args!(
                        "a space this large has room for only {}",
                        MOST_ENTRIES / entries
                    ),
                );
            }
        }
        problems.finish(())?;
        let learner = Learner::blank(spec, space, episodes);
        let pupils = match spec.evolution {
            Some(evolution) => Pupils::Many(Population::new(evolution, learner)),
            None => Pupils::One(Box::new(Candidate {
                learner,
                fitness: None,
            })),
        };
        Ok(Self { seed, pupils })
    }

    fn result(&self) -> &Knowledge {
        match &self.pupils {
            Pupils::One(one) => &one.learner.knowledge,
            Pupils::Many(many) => &many.parents.fittest().knowledge,
        }
    }

    /// Any of the learners, for the settings that they share.
    fn learner(&self) -> &Learner {
        match &self.pupils {
            Pupils::One(one) => &one.learner,
            Pupils::Many(many) => &many.candidates[0].learner,
        }
    }

    fn has_room(&self, until: u64) -> bool {
        let learner = self.learner();
        let least = learner
            .spec
            .evolution
            .map_or(1, |evolution| evolution.generation());
        until.min(learner.planned).saturating_sub(self.episodes()) >= least
    }

    /// The next round's trials. A lone learner's goes on until `until`.
    fn trials(&mut self, until: u64) -> impl Iterator<Item = Trial<'_>> {
        let (seed, played) = (self.seed, self.episodes());
        let until = until.min(self.learner().planned);
        let (candidates, parents) = match &mut self.pupils {
            Pupils::One(one) => (std::slice::from_mut(&mut **one), None),
            Pupils::Many(many) => {
                many.candidates
                    .iter_mut()
                    .for_each(|candidate| candidate.fitness = None);
                (&mut many.candidates[..], Some(&many.parents))
            }
        };
        candidates
            .iter_mut()
            .enumerate()
            .map(move |(place, candidate)| {
                let task = match parents {
                    Some(parents) => Task::Compete {
                        parents,
                        place,
                        played,
                    },
                    None => Task::LearnUntil(until),
                };
                Trial {
                    seed,
                    candidate,
                    task,
                }
            })
    }

    fn end_round(&mut self) -> Result<(), Error> {
        if let Pupils::Many(many) = &mut self.pupils {
            if many
                .candidates
                .iter()
                .any(|candidate| candidate.fitness.is_none())
            {
                return Err(Error::SkippedTrial);
            }
            many.select();
        }
        Ok(())
    }
}

impl Trial<'_> {
    /// Breeds the individual, if it has parents, and lets it learn for its episodes.
    pub fn run(self, game: &mut impl Environment) -> Result<(), Error> {
        self.candidate.learner.space.check_fit(game.space())?;
        self.run_with(|learner, rng| game.play(learner, rng))
    }

    /// The same for a game that needs the learner itself, to hand it to other threads.
    #[doc(hidden)]
    pub fn run_with(
        self,
        mut game: impl FnMut(&mut Learner, &mut Xoshiro256PlusPlus),
    ) -> Result<(), Error> {
        let Candidate { learner, fitness } = self.candidate;
        let seed = self.seed;
        let mut play = |learner: &mut Learner, episode| {
            game(learner, &mut Stream::Episode(episode).open(seed));
            learner.end_episode()
        };
        match self.task {
            Task::LearnUntil(until) => {
                for episode in learner.episodes()..until {
                    let earned = play(learner, episode)?;
                    let mean = fitness.get_or_insert(earned);
                    *mean += (earned - *mean) / LONE_ROUND.min(episode + 1) as f64;
                }
            }
            Task::Compete {
                parents,
                place,
                played,
            } => {
                let (size, episodes) = (
                    parents.members.len() as u64,
                    u64::from(parents.spec.episodes),
                );
                let first = played + place as u64;
                parents.breed(
                    place,
                    &mut learner.knowledge,
                    &mut Stream::Breeding(first).open(seed),
                );
                let mut total = 0.0;
                for turn in 0..episodes {
                    // As if the individuals took turns, so that all anneal alike.
                    learner.set_played(played + turn * size);
                    total += play(learner, first + turn * size)?;
                }
                *fitness = Some(total / episodes as f64);
            }
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: Format<1>,
    spec: LearnerSpec,
    space: Space,
    seed: u64,
    planned: u64,
    played: u64,
    individuals: Vec<(Option<f64>, SavedKnowledge)>,
}

impl Saved {
    fn restore(self) -> Result<Trainer, String> {
        let size = self
            .spec
            .evolution
            .map_or(1, |evolution| evolution.population as usize);
        let mut fitnesses = self.individuals.iter().filter_map(|(fitness, _)| *fitness);
        let is_sound = self.individuals.len() == size
            && self.played <= self.planned
            && fitnesses.all(|fitness| fitness.abs() <= GREATEST_VALUE);
        if !is_sound {
            return Err("the saved training is damaged".to_owned());
        }
        let mut trainer = Trainer::seeded(&self.spec, &self.space, self.planned, self.seed)
            .map_err(|problems| problems.to_string())?;
        match &mut trainer.pupils {
            Pupils::One(one) => {
                for (fitness, knowledge) in self.individuals {
                    one.fitness = fitness;
                    one.learner.knowledge.restore(knowledge)?;
                }
                one.learner.set_played(self.played);
            }
            Pupils::Many(many) => {
                for (member, (fitness, knowledge)) in
                    many.parents.members.iter_mut().zip(self.individuals)
                {
                    member.fitness = fitness;
                    member.knowledge.restore(knowledge)?;
                }
                many.played = self.played;
                many.parents.take_stock();
            }
        }
        Ok(trainer)
    }
}

impl Serialize for Trainer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let individuals = match &self.pupils {
            Pupils::One(one) => vec![(one.fitness, one.learner.knowledge.save())],
            Pupils::Many(many) => (many.parents.members.iter())
                .map(|member| (member.fitness, member.knowledge.save()))
                .collect(),
        };
        let learner = self.learner();
        let saved = Saved {
            format: Format,
            spec: learner.spec.clone(),
            space: learner.space.clone(),
            seed: self.seed,
            planned: learner.planned,
            played: self.episodes(),
            individuals,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trainer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?
            .restore()
            .map_err(D::Error::custom)
    }
}
