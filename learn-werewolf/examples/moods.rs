//! Learns how a raider behaves in two moods, from two goals in one game, and files the strategies.

use std::error::Error;

use learn_werewolf::{
    Action, Actions, Agent, Environment, Feature, Goal, LearnerSpec, Repository, Seat, Space,
    Trainer,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

const MEASURES: [&str; 2] = ["loot", "wounds"];
const GOALS: [(&str, &str, &str); 2] = [
    ("greedy", "get_rich", "reward = { loot = 1, wounds = -0.2 }"),
    (
        "afraid",
        "stay_whole",
        "reward = { loot = 1, wounds = -10 }",
    ),
];

/// Each room holds more loot than the last, and is more likely to be guarded.
struct Raid {
    space: Space,
    goal: Goal,
}

impl Environment for Raid {
    fn space(&self) -> &Space {
        &self.space
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let (mut raider, leave) = (Seat::new(), Action::new(1));
        for depth in (0..6).map(f64::from) {
            let allowed = if depth < 5.0 {
                Actions::ALL
            } else {
                Actions::NONE.with(leave)
            };
            if agent.choose(&mut raider, self.space.state([depth]), allowed, rng) == leave {
                break;
            }
            let is_wounded = rng.random_bool(depth * depth / 16.0);
            agent.reward(
                &mut raider,
                self.goal.payoff(&[1.0 + depth / 4.0, is_wounded.into()]),
            );
        }
        agent.finish(&mut raider);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let space = Space::new("raid", [Feature::count("depth", 6)], ["go on", "leave"])?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);

    // While making the game.
    let mut repository = Repository::new();
    for (mood, name, weights) in GOALS {
        let goal = Goal::compile(&toml::from_str(weights)?, &MEASURES)?;
        let mut trainer = Trainer::new(&LearnerSpec::default(), &space, 20_000, &mut rng)?;
        trainer.train(&mut Raid {
            space: space.clone(),
            goal,
        })?;
        repository.assign(mood, name);
        repository.insert(name, trainer.strategy());
    }
    let file = serde_json::to_string(&repository)?;

    // In the game.
    let repository: Repository = serde_json::from_str(&file)?;
    for (mood, ..) in GOALS {
        let strategy = repository.strategy(mood, &space)?;
        let actions = space
            .states()
            .map(|state| strategy.choose(state, Actions::ALL, &mut rng));
        let rooms = actions.take_while(|&action| space.action_name(action) == Some("go on"));
        println!(
            "When {mood}, the raider leaves after {} rooms.",
            rooms.count()
        );
    }
    Ok(())
}
