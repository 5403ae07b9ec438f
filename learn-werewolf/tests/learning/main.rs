//! The learners against textbook results, naive twins and bad input.

mod games;
mod naive;
mod problems;
mod spaces;
mod strategies;
mod textbook;
mod training;

use learn_werewolf::{Environment, LearnerSpec, Trainer};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn spec(text: &str) -> LearnerSpec {
    toml::from_str(text).unwrap()
}

fn trained(spec: &LearnerSpec, game: &mut impl Environment, episodes: u64, seed: u64) -> Trainer {
    let mut trainer = Trainer::new(spec, game.space(), episodes, &mut rng(seed)).unwrap();
    trainer.train(game).unwrap();
    trainer
}

fn bytes(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

/// Every algorithm, alone and under each kind of evolution, with annealed rates.
fn all_kinds() -> impl Iterator<Item = LearnerSpec> {
    let evolutions = [
        "",
        "evolution.recombination = 'de'",
        "evolution.recombination = 'umda'",
    ];
    ["q_learning", "sarsa", "phc", "wolf_phc"]
        .into_iter()
        .flat_map(move |algorithm| {
            evolutions.map(|evolution| spec(&format!("algorithm = '{algorithm}'\n{evolution}")))
        })
}
