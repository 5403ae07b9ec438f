//! What `learn-werewolf` stores: repositories of strategies, and trainings under way.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use learn_werewolf::{
    Actions, Agent, Environment, Feature, Preset, Repository, Seat, Space, Trainer,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::stored;

/// Three steps, in which the first action pays.
struct Game {
    space: Space,
    episodes_left: u32,
}

impl Game {
    fn new() -> Self {
        let features = [Feature::count("step", 3), Feature::flag("is_late")];
        Self {
            space: Space::new("game", features, ["take", "leave"]).expect("a space"),
            episodes_left: 300,
        }
    }
}

impl Environment for Game {
    fn space(&self) -> &Space {
        &self.space
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        // A training may rightly be long. This leaves it without counting as a panic.
        let left = self.episodes_left.checked_sub(1);
        self.episodes_left = left.unwrap_or_else(|| resume_unwind(Box::new(())));
        let mut seat = Seat::new();
        for step in [0.0, 1.0, 2.0] {
            let action = agent.choose(&mut seat, self.space.state([step, 0.0]), Actions::ALL, rng);
            agent.reward(&mut seat, f64::from(action.index() == 0));
        }
        agent.finish(&mut seat);
    }
}

pub(crate) fn repository(bytes: &[u8]) -> bool {
    let Some(repository) = stored::read::<Repository>(bytes) else {
        return false;
    };
    let _ = repository.check(&["calm"], &[&Game::new().space]);
    for (_, strategy) in repository.strategies() {
        for state in strategy
            .known_states()
            .chain(strategy.space().states())
            .take(20)
        {
            let action = strategy.choose(state, Actions::ALL, &mut rng());
            strategy.probability(state, Actions::ALL, action);
            strategy.space().state_name(state);
        }
        strategy.space().state([0.5, -1.0, 1e9]);
    }
    true
}

pub(crate) fn checkpoint(bytes: &[u8]) -> bool {
    let Some(mut trainer) = stored::read::<Trainer>(bytes) else {
        return false;
    };
    let _ = (trainer.episodes(), trainer.fitness(), trainer.strategy());
    let _ = catch_unwind(AssertUnwindSafe(|| {
        trainer.train(&mut Game::new()).map(|()| trainer.strategy())
    }));
    true
}

pub(crate) fn repositories() -> Vec<Vec<u8>> {
    let filed = trainers().flat_map(|trainer| {
        let mut repository = Repository::new();
        repository.assign("calm", "gain");
        repository.insert("gain", trainer.strategy());
        stored::forms(&repository)
    });
    filed.collect()
}

pub(crate) fn checkpoints() -> Vec<Vec<u8>> {
    trainers()
        .flat_map(|trainer| stored::forms(&trainer))
        .collect()
}

/// One of each preset, part of the way through.
fn trainers() -> impl Iterator<Item = Trainer> {
    Preset::ALL.iter().filter_map(|preset| {
        let mut game = Game::new();
        game.episodes_left = u32::MAX;
        let mut trainer = Trainer::new(&preset.spec(), &game.space, 2000, &mut rng()).ok()?;
        trainer.train_until(&mut game, 1000).ok()?;
        Some(trainer)
    })
}

fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}
