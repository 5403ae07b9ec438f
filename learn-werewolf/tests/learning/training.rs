//! Budgets, evolution, and the promise that pauses, saves and threads change nothing.

use learn_werewolf::{
    Action, Actions, Agent, Environment, Error, Learner, Payoff, Preset, Seat, Space, State,
    Trainer,
};
use rand::{Rng, RngExt};

use crate::games::{Bandit, Tolls};
use crate::{all_kinds, bytes, rng, spec, trained};

#[test]
fn every_kind_of_learner_finds_the_cheap_doors() {
    for spec in all_kinds() {
        let strategy = trained(&spec, &mut Tolls::new(), 20_000, 1).strategy();
        let score = strategy
            .score(&mut Tolls::new(), 2_000, &mut rng(2))
            .unwrap();
        // Taking any door scores −13.75.
        let margin = if spec.evolution.is_some() { 1.5 } else { 0.1 };
        assert!(score > Tolls::BEST - margin, "{score} from {spec:?}");
    }
}

#[test]
fn saving_and_resuming_anywhere_gives_the_same_bytes() {
    for spec in all_kinds() {
        let mut game = Tolls::new();
        let mut trainer = Trainer::new(&spec, game.space(), 1_000, &mut rng(1)).unwrap();
        for pause in [0, 1, 333, 400, 999] {
            trainer.train_until(&mut game, pause).unwrap();
            trainer = postcard::from_bytes(&bytes(&trainer)).unwrap();
            trainer = serde_json::from_str(&serde_json::to_string(&trainer).unwrap()).unwrap();
        }
        trainer.train(&mut game).unwrap();
        assert_eq!(bytes(&trainer), bytes(&trained(&spec, &mut game, 1_000, 1)));
        assert_ne!(
            trainer.fitness(),
            trained(&spec, &mut game, 1_000, 2).fitness()
        );
    }
}

#[test]
fn trials_run_backwards_on_threads_give_the_same_bytes() {
    for spec in all_kinds() {
        let mut trainer = Trainer::new(&spec, Tolls::new().space(), 1_000, &mut rng(1)).unwrap();
        while !trainer.is_finished() {
            let round = trainer.round(|trials| {
                std::thread::scope(|scope| {
                    for trial in trials.into_iter().rev() {
                        scope.spawn(|| trial.run(&mut Tolls::new()).unwrap());
                    }
                });
                Ok(())
            });
            round.unwrap();
        }
        assert_eq!(
            bytes(&trainer),
            bytes(&trained(&spec, &mut Tolls::new(), 1_000, 1))
        );
    }
}

#[test]
fn a_round_with_a_skipped_trial_does_not_count_and_can_be_played_again() {
    for spec in all_kinds() {
        let mut game = Tolls::new();
        let mut trainer = Trainer::new(&spec, game.space(), 600, &mut rng(1)).unwrap();
        trainer.train_until(&mut game, 200).unwrap();
        let round = trainer.round(|trials| {
            trials
                .into_iter()
                .skip(1)
                .try_for_each(|trial| trial.run(&mut game))
        });
        assert_eq!((round, trainer.episodes()), (Err(Error::SkippedTrial), 200));
        trainer.train(&mut game).unwrap();
        assert_eq!(bytes(&trainer), bytes(&trained(&spec, &mut game, 600, 1)));
    }
}

#[test]
fn every_episode_of_every_individual_counts_against_the_budget() {
    for (preset, played) in [
        (Preset::Wolf, 1_050),
        (Preset::WerewolfDe, 1_000),
        (Preset::WeresarsaEda, 1_000),
    ] {
        let mut bandit = Bandit::new([0.0, 1.0, 2.0]);
        let trainer = trained(&preset.spec(), &mut bandit, 1_050, 1);
        assert_eq!(
            (bandit.pulls.iter().sum::<u32>(), trainer.episodes()),
            (played, played.into())
        );
    }
}

#[test]
fn with_constant_rates_a_short_training_begins_a_long_one() {
    for preset in Preset::ALL {
        let (spec, mut game) = (preset.spec(), Tolls::new());
        let mut long = Trainer::new(&spec, game.space(), 4_000, &mut rng(1)).unwrap();
        long.train_until(&mut game, 1_000).unwrap();
        let is_same = long.fitness() == trained(&spec, &mut game, 1_000, 1).fitness();
        assert_eq!(is_same, !spec.depends_on_length(), "{preset:?}");
    }
}

#[test]
fn under_differential_evolution_the_best_fitness_never_falls() {
    let mut game = Tolls::new();
    let mut trainer =
        Trainer::new(&Preset::WerewolfDe.spec(), game.space(), 8_000, &mut rng(1)).unwrap();
    let history: Vec<f64> = (1..=40)
        .map(|generation| {
            trainer.train_until(&mut game, generation * 200).unwrap();
            trainer.fitness().unwrap()
        })
        .collect();
    assert!(
        history.is_sorted() && history[39] > history[0],
        "{history:?}"
    );
}

#[test]
fn evolution_follows_the_fitness_where_the_reward_is_indifferent() {
    for recombination in ["de", "umda"] {
        for fittest in 0..3 {
            // Any arm that is tried first pleases the learner, so only selection can tell them apart.
            let mut bandit =
                Bandit::new([0, 1, 2].map(|arm| Payoff::new(1.0, f64::from(arm == fittest))));
            let spec = spec(&format!(
                "epsilon = 0\nevolution = {{ recombination = '{recombination}', population = 20 }}"
            ));
            let strategy = trained(&spec, &mut bandit, 4_000, 1).strategy();
            assert_eq!(strategy.score(&mut bandit, 100, &mut rng(1)), Ok(1.0));
        }
    }
}

#[test]
fn training_and_playing_allocate_nothing() {
    for spec in all_kinds().chain([spec("temperature = 1")]) {
        let (mut game, mut rng) = (Tolls::new(), rng(1));
        let mut trainer = Trainer::new(&spec, game.space(), 1_000, &mut rng).unwrap();
        let training = allocation_counter::measure(|| trainer.train(&mut game).unwrap());
        let strategy = trainer.strategy();
        let playing = allocation_counter::measure(|| {
            strategy.score(&mut game, 100, &mut rng).unwrap();
        });
        assert_eq!((training.count_total, playing.count_total), (0, 0));
    }
}

#[test]
fn seats_keep_their_own_accounts_across_a_save() {
    let space = Tolls::new().space().clone();
    let spec = spec("learning_rate = 1\ndiscount = 0.5\ninitial_value = 8");
    let (mut learner, mut rng) = (Learner::new(&spec, &space, 1).unwrap(), rng(1));
    let (door, mut seats) = (Action::new(0), [Seat::new(), Seat::new()]);
    let only = Actions::NONE.with(door);

    learner.choose(&mut seats[0], State::new(0), only, &mut rng);
    learner.choose(&mut seats[1], State::new(1), only, &mut rng);
    learner.reward(&mut seats[0], 1.0);
    learner.reward(&mut seats[1], 10.0);
    let (mut learner, mut seats): (Learner, [Seat; 2]) =
        postcard::from_bytes(&bytes(&(learner, seats))).unwrap();
    learner.reward(&mut seats[0], 2.0);
    learner.finish(&mut seats[0]);
    // The second is cut short, so it keeps the prospects of where it stood.
    learner.choose(&mut seats[1], State::new(2), only, &mut rng);

    assert_eq!(
        [0, 1].map(|room| learner.value(State::new(room), door)),
        [Some(3.0), Some(14.0)]
    );
    assert_eq!(learner.end_episode(), Ok(13.0));
}

/// The best of three arms pays 0.6 more, under noise of ±5: about what one blow of a battle tells.
#[test]
fn the_thesis_hybrid_finds_a_faint_lead_only_when_its_learning_rate_anneals() {
    struct Noisy(Space);

    impl Environment for Noisy {
        fn space(&self) -> &Space {
            &self.0
        }

        fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
            for _ in 0..50 {
                let mut seat = Seat::new();
                let arm = agent
                    .choose(&mut seat, State::new(0), Actions::ALL, rng)
                    .index();
                agent.reward(
                    &mut seat,
                    [0.0, 0.0, 0.6][arm] + rng.random_range(-5.0..5.0),
                );
                agent.finish(&mut seat);
            }
        }
    }

    let mut game = Noisy(Space::new("noisy", [], ["a", "b", "c"]).unwrap());
    let [printed, annealed] = [
        Preset::WerewolfDe.spec(),
        Preset::WerewolfDe.annealed_spec(),
    ]
    .map(|spec| {
        let best = |seed| {
            trained(&spec, &mut game, 2_000, seed)
                .strategy()
                .probability(State::new(0), Actions::ALL, Action::new(2))
        };
        (0..20).map(best).sum::<f64>() / 20.0
    });
    assert!(printed + 0.2 < annealed, "{printed} {annealed}");
}
