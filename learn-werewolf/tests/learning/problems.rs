//! Bad specs, games and saves get an error and never a panic.

use learn_werewolf::{
    Action, Actions, Choice, Environment, Error, Feature, Goal, Learner, LearnerSpec, Preset,
    Problems, Space, State, Strategy, Trainer,
};

use crate::games::{Bandit, Tolls};
use crate::{all_kinds, bytes, rng, spec};

fn paths(problems: Problems) -> Vec<String> {
    problems
        .iter()
        .map(|problem| problem.path().collect::<Vec<_>>().join("."))
        .collect()
}

#[test]
fn every_fault_of_a_spec_is_reported_with_its_key() {
    let spec = spec(
        "algorithm = 'phc'
         learning_rate = { from = 2, to = 0, shape = 'geometric', over = 0 }
         discount = nan
         epsilon = nan
         temperature = 1
         initial_value = inf
         evolution = { population = 3, crossover = -1 }",
    );
    let problems = Trainer::new(&spec, Tolls::new().space(), 10, &mut rng(1)).unwrap_err();
    assert_eq!(
        paths(problems),
        [
            "learning_rate.from",
            "learning_rate.to",
            "learning_rate.over",
            "discount",
            "epsilon",
            "temperature",
            "initial_value",
            "evolution.population",
            "evolution.crossover",
            "evolution",
        ]
    );
}

#[test]
fn a_spec_reads_back_as_it_was_written() {
    for preset in Preset::ALL {
        assert_eq!(
            spec(&toml::to_string(&preset.spec()).unwrap()),
            preset.spec()
        );
        assert_eq!(Preset::named(&preset.name().to_uppercase()), Some(*preset));
    }
    assert!(toml::from_str::<LearnerSpec>("epsilon = { from = 1, too = 0 }").is_err());
}

#[test]
fn every_fault_of_a_space_or_a_goal_is_reported() {
    let features = [
        Feature::bins("hp", [2.0, 1.0]),
        Feature::count("HP", 0),
        Feature::bins("x", [f64::NAN]),
    ];
    let problems = Space::new(" ", features, ["run_away", "RunAway"]).unwrap_err();
    assert_eq!(
        paths(problems),
        [
            "name",
            "features",
            "actions",
            "features.hp",
            "features.HP",
            "features.x"
        ]
    );

    let vast = ["a", "b", "c"].map(|name| Feature::count(name, u32::MAX));
    let problems = Space::new("vast", vast, (0..65).map(|action| action.to_string())).unwrap_err();
    assert_eq!(paths(problems), ["actions", "features"]);

    let goal = toml::from_str("reward = { wins = inf }\nfitness = { winz = 1 }").unwrap();
    assert_eq!(
        paths(Goal::compile(&goal, &["wins"]).unwrap_err()),
        ["reward.wins", "fitness.winz"]
    );
}

#[test]
fn a_faulty_game_is_named_and_teaches_nothing() {
    let sound = Bandit::new([1.0; 3]);
    let (mut lost, mut barred) = (sound.clone(), sound.clone());
    lost.state = State::new(1);
    barred.allowed = Actions::NONE.with(Action::new(3));
    for (mut game, fault) in [
        (lost, Error::UnknownState(State::new(1))),
        (barred, Error::NothingAllowed(State::new(0))),
        (
            Bandit::new([f64::INFINITY; 3]),
            Error::WildPayoff(f64::INFINITY),
        ),
    ] {
        let mut learner = Learner::new(&LearnerSpec::default(), sound.space(), 10).unwrap();
        assert_eq!(learner.play(&mut game, &mut rng(1)), Err(fault.clone()));
        assert!(
            sound
                .space()
                .actions()
                .all(|arm| learner.value(State::new(0), arm) == Some(0.0))
        );
        assert_eq!(learner.play(&mut sound.clone(), &mut rng(1)), Ok(1.0));

        assert_eq!(
            Strategy::random(sound.space()).score(&mut game, 1, &mut rng(1)),
            Err(fault.clone())
        );
        for spec in all_kinds() {
            let mut trainer = Trainer::new(&spec, sound.space(), 200, &mut rng(1)).unwrap();
            assert_eq!(trainer.train(&mut game), Err(fault.clone()));
        }
    }
}

#[test]
fn a_trainer_refuses_another_game() {
    for spec in all_kinds() {
        let mut trainer = Trainer::new(&spec, Tolls::new().space(), 200, &mut rng(1)).unwrap();
        assert!(matches!(
            trainer.train(&mut Bandit::new([0.0; 3])),
            Err(Error::Misfit(_))
        ));
    }
}

#[test]
fn a_recorded_choice_must_have_been_possible() {
    let mut learner = Learner::new(&LearnerSpec::default(), Tolls::new().space(), 1).unwrap();
    let choice = |action| Choice::new(State::new(0), Actions::ALL, Action::new(action));
    let forbidden = Err(Error::ForbiddenAction(Action::new(5)));
    assert_eq!(learner.learn(choice(5), 0.0, None), forbidden);
    assert_eq!(learner.learn(choice(0), 0.0, Some(choice(5))), forbidden);
    assert!(matches!(
        learner.learn(choice(0), f64::NAN, None),
        Err(Error::WildPayoff(_))
    ));
}

#[test]
fn a_checkpoint_with_any_byte_changed_is_refused_or_trains_on() {
    let mut game = Bandit::new([0.0, 1.0, 2.0]);
    for evolution in [
        "",
        "evolution = { population = 4, episodes = 2 }",
        "evolution = { recombination = 'umda', population = 4, episodes = 2 }",
    ] {
        let spec = spec(&format!("algorithm = 'wolf_phc'\n{evolution}"));
        let mut trainer = Trainer::new(&spec, game.space(), 64, &mut rng(1)).unwrap();
        trainer.train_until(&mut game, 16).unwrap();
        let (sound, mut refused) = (bytes(&trainer), 0);
        for place in 0..sound.len() {
            for byte in [0x00, 0x01, 0x7f, 0xff] {
                let mut damaged = sound.clone();
                damaged[place] = byte;
                let Ok(mut trainer) = postcard::from_bytes::<Trainer>(&damaged) else {
                    refused += 1;
                    continue;
                };
                let result = trainer.train_until(&mut game, 64);
                assert!(matches!(result, Ok(()) | Err(Error::Misfit(_))));
                assert!(postcard::from_bytes::<Strategy>(&bytes(&trainer.strategy())).is_ok());
            }
        }
        assert!(refused > 100);
    }
}

#[test]
fn the_wildest_settings_keep_every_table_sound() {
    // With a fitness that keeps rising, every trial survives, and differences double without end.
    let spec = spec(
        "algorithm = 'wolf_phc'\nlearning_rate = 0.001\nevolution = { population = 4, episodes = 1, difference_weight = 2, crossover = 1 }",
    );
    let mut game = Bandit::new([1.0, 2.0, 3.0]);
    let mut trainer = Trainer::new(&spec, game.space(), 12_000, &mut rng(1)).unwrap();
    while !trainer.is_finished() {
        game.payoffs = [(trainer.episodes() as f64).into(); 3];
        trainer
            .train_until(&mut game, trainer.episodes() + 4)
            .unwrap();
    }
    assert!(postcard::from_bytes::<Trainer>(&bytes(&trainer)).is_ok());
}
