//! Learns how a raider behaves in two moods, from two goals in one game, and files the strategies.

use std::error::Error;

use learn_werewolf::rand::{Rng, RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use learn_werewolf::{
    Action, Actions, Agent, Environment, Feature, Goal, GoalSpec, LearnerSpec, Repository, Seat,
    Space, Trainer,
};

const MEASURES: [&str; 2] = ["loot", "wounds"];
/// A mood, its goal, and what a wound is worth in loot.
const GOALS: [(&str, &str, f64); 2] = [
    ("greedy", "get_rich", -0.2),
    ("afraid", "stay_whole", -10.0),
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
    for (mood, name, wound) in GOALS {
        let mut spec = GoalSpec::default();
        spec.reward = [("loot".into(), 1.0), ("wounds".into(), wound)].into();
        let goal = Goal::compile(&spec, &MEASURES)?;
        let mut trainer = Trainer::new(&LearnerSpec::default(), &space, 20_000, &mut rng)?;
        trainer.train(&mut Raid {
            space: space.clone(),
            goal,
        })?;
        repository.assign(mood, name);
        repository.insert(name, trainer.strategy());
    }

    // In the game, which gets the repository through any serde format.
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
