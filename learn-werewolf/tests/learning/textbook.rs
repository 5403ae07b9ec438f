//! Results published by Sutton and Barto, and by Bowling and Veloso.

use learn_werewolf::{Actions, Environment, Learner, LearnerSpec, Rate, Shape, Strategy, Trainer};

use crate::games::{Bandit, Gridworld, Showdown};
use crate::{rng, spec, trained};

fn walker(algorithm: &str, learning_rate: f64) -> LearnerSpec {
    spec(&format!(
        "algorithm = '{algorithm}'\nlearning_rate = {learning_rate}\ndiscount = 1\nepsilon = 0.1"
    ))
}

fn walk(strategy: &Strategy, mut world: Gridworld) -> Vec<(i32, i32)> {
    strategy.score(&mut world, 1, &mut rng(0)).unwrap();
    world.trail
}

#[test]
fn q_learning_walks_the_cliff_edge_and_sarsa_keeps_away_and_earns_more_while_exploring() {
    for seed in 0..5 {
        let [bold, careful] = ["q_learning", "sarsa"].map(|algorithm| {
            trained(
                &walker(algorithm, 0.1),
                &mut Gridworld::cliff(),
                3_000,
                seed,
            )
        });
        assert_eq!(walk(&bold.strategy(), Gridworld::cliff()).len(), 13);

        let detour = walk(&careful.strategy(), Gridworld::cliff());
        assert!([15, 17].contains(&detour.len()), "{detour:?}");
        assert!(detour.iter().any(|&(x, y)| x == 5 && y > 1));
        assert!(careful.fitness().unwrap() > bold.fitness().unwrap() + 10.0);
    }
}

#[test]
fn the_windy_gridworld_takes_fifteen_steps() {
    for (algorithm, seed) in [("q_learning", 1), ("sarsa", 2), ("phc", 3), ("wolf_phc", 4)] {
        let mut spec = walker(algorithm, 0.5);
        spec.epsilon = Rate::annealed(0.1, 0.0, Shape::Linear).over(1_500);
        let strategy = trained(&spec, &mut Gridworld::windy(), 3_000, seed).strategy();
        assert_eq!(walk(&strategy, Gridworld::windy()).len(), 15, "{algorithm}");
    }
}

/// The furthest that any probability strays from uniform in the last half of a million games, and
/// how far the furthest is at the end.
fn self_play(algorithm: &str, mut game: Showdown) -> (f64, f64) {
    const GAMES: u64 = 1_000_000;
    let mut spec = spec(&format!("algorithm = '{algorithm}'\nepsilon = 0.05"));
    // α = 1/(100 + t/10⁴), δw = 1/(20000 + t) and δl = 2δw.
    spec.learning_rate = Rate::annealed(1.0 / 100.0, 1.0 / 200.0, Shape::Harmonic);
    spec.policy_step = Rate::annealed(1.0 / 20_000.0, 1.0 / 1_020_000.0, Shape::Harmonic);
    spec.losing_step = Rate::annealed(2.0 / 20_000.0, 2.0 / 1_020_000.0, Shape::Harmonic);

    let space = game.space().clone();
    let uniform = 1.0 / space.actions().len() as f64;
    let mut trainer = Trainer::new(&spec, &space, GAMES, &mut rng(1)).unwrap();
    let (mut widest, mut last) = (0.0_f64, 0.0);
    for games in (GAMES / 2..=GAMES).step_by(10_000) {
        trainer.train_until(&mut game, games).unwrap();
        let strategy = trainer.strategy();
        let entries = space
            .states()
            .flat_map(|side| space.actions().map(move |action| (side, action)));
        last = entries
            .map(|(side, action)| {
                (strategy.probability(side, Actions::ALL, action) - uniform).abs()
            })
            .fold(0.0, f64::max);
        widest = widest.max(last);
    }
    (widest, last)
}

#[test]
fn in_matching_pennies_wolf_settles_where_plain_hill_climbing_swings() {
    let ((_, wolf), (swing, _)) = (
        self_play("wolf_phc", Showdown::pennies()),
        self_play("phc", Showdown::pennies()),
    );
    assert!(wolf < 0.05 && swing >= 0.1, "{wolf}, {swing}");
}

#[test]
fn in_rock_paper_scissors_wolf_settles_where_plain_hill_climbing_swings() {
    let game = Showdown::rock_paper_scissors;
    let ((_, wolf), (swing, _)) = (self_play("wolf_phc", game()), self_play("phc", game()));
    assert!(wolf < 0.05 && swing >= 0.1, "{wolf}, {swing}");
}

/// How often each arm is pulled once the values 0, 1 and 2 are known exactly.
fn shares(settings: &str) -> [f64; 3] {
    let mut bandit = Bandit::new([0.0, 1.0, 2.0]);
    let spec = spec(&format!("learning_rate = 1\n{settings}"));
    let (mut learner, mut rng) = (Learner::new(&spec, bandit.space(), 0).unwrap(), rng(1));
    for episode in 0..51_000 {
        if episode == 1_000 {
            bandit.pulls = [0; 3];
        }
        learner.play(&mut bandit, &mut rng).unwrap();
    }
    bandit.pulls.map(|pulls| f64::from(pulls) / 50_000.0)
}

#[test]
fn exploration_follows_the_epsilon_greedy_and_boltzmann_distributions() {
    for (settings, expected) in [
        ("epsilon = 0.3", [0.1, 0.1, 0.8]),
        ("epsilon = 0\ntemperature = 1", [0.0900, 0.2447, 0.6652]),
        ("epsilon = 0\ntemperature = 2", [0.1863, 0.3072, 0.5065]),
        ("epsilon = 0.3\ntemperature = 1e-300", [0.1, 0.1, 0.8]),
    ] {
        let found = shares(settings);
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 0.007),
            "{settings}: {found:?}"
        );
    }
}

#[test]
fn rates_anneal_as_their_shapes_say() {
    let halfway = |shape| Rate::annealed(0.4, 0.1, shape).at(50, 100);
    for (shape, mean) in [
        (Shape::Linear, 0.25),
        (Shape::Geometric, 0.2),
        (Shape::Harmonic, 0.16),
    ] {
        assert!((halfway(shape) - mean).abs() < 1e-12);
        let rate = Rate::annealed(0.4, 0.1, shape).over(10);
        assert_eq!(
            [0, 10, 50].map(|played| rate.at(played, 100)),
            [0.4, 0.1, 0.1]
        );
    }
}
