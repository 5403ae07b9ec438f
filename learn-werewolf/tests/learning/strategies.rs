//! Strategies and repositories: their choices, their files, and the games that they refuse.

use learn_werewolf::{
    Action, Actions, Agent, Environment, Error, Feature, Learner, LearnerSpec, Repository, Seat,
    Space, State, Strategy,
};
use serde_json::json;

use crate::games::{Bandit, Gridworld, Tolls};
use crate::{bytes, rng, trained};

fn toll_payer() -> Strategy {
    trained(&LearnerSpec::default(), &mut Tolls::new(), 5_000, 1).strategy()
}

fn file(rows: serde_json::Value) -> serde_json::Value {
    json!({
        "format": 1,
        "space": {
            "name": "guard",
            "features": [{ "name": "health", "values": { "bins": [25.0] } }],
            "special_states": ["stunned"],
            "actions": ["fight", "flee", "hide"],
        },
        "rows": rows,
    })
}

#[test]
fn when_its_favourite_is_masked_a_strategy_takes_the_next_best() {
    let strategy = toll_payer();
    for room in 0..5 {
        let mut allowed = Actions::ALL;
        for price in 0..3 {
            let door = Tolls::door(room, price);
            assert_eq!(strategy.probability(State::new(room), allowed, door), 1.0);
            assert_eq!(
                strategy.choose(State::new(room), allowed, &mut rng(1)),
                door
            );
            allowed = allowed.without(door);
        }
    }
}

#[test]
fn in_a_state_never_met_any_allowed_action_will_do() {
    let strategy = toll_payer();
    assert_eq!(strategy.known_states().count(), 5);
    for state in [5, 6, usize::MAX].map(State::new) {
        let allowed = Actions::ALL.without(Action::new(0));
        let odds =
            [0, 1, 4, 5].map(|action| strategy.probability(state, allowed, Action::new(action)));
        assert_eq!(odds, [0.0, 0.25, 0.25, 0.0]);
    }
}

#[test]
fn a_file_of_the_first_format_plays_by_its_odds_and_is_written_back_unchanged() {
    let written = file(json!([{ "state": 1, "odds": [7500, 2500, 0], "ranks": [0, 1, 2] }]));
    let strategy: Strategy = serde_json::from_value(written.clone()).unwrap();
    let (healthy, mut rng, mut counts) = (strategy.space().state([80.0]), rng(1), [0_i32; 3]);
    for _ in 0..10_000 {
        counts[strategy.choose(healthy, Actions::ALL, &mut rng).index()] += 1;
    }
    assert!(
        (counts[0] - 7_500).abs() < 130 && counts[2] == 0,
        "{counts:?}"
    );
    assert_eq!(serde_json::to_value(&strategy).unwrap(), written);
}

#[test]
fn a_strategy_survives_binary_and_text_formats() {
    let strategy = toll_payer();
    assert_eq!(
        postcard::from_bytes(&bytes(&strategy)),
        Ok(strategy.clone())
    );
    assert_eq!(
        toml::from_str(&toml::to_string(&strategy).unwrap()),
        Ok(strategy)
    );
}

#[test]
fn damaged_and_newer_files_are_refused() {
    let row =
        |state: u32, odds: &[u16]| json!({ "state": state, "odds": odds, "ranks": [0, 1, 2] });
    let mut newer = file(json!([]));
    newer["format"] = json!(3);
    for (file, complaint) in [
        (newer, "format 3 is newer"),
        (file(json!([row(3, &[1, 0, 0])])), "state 3 is not in"),
        (
            file(json!([row(1, &[1, 0, 0]), row(1, &[1, 0, 0])])),
            "twice",
        ),
        (file(json!([row(0, &[1, 0])])), "for each action"),
        (file(json!([row(0, &[0, 0, 0])])), "no action any odds"),
    ] {
        let error = serde_json::from_value::<Strategy>(file)
            .unwrap_err()
            .to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_strategy_refuses_any_game_but_its_own_and_names_the_difference() {
    let space = |edge: f64, actions: [&str; 2]| {
        Space::new("Guard", [Feature::bins("health", [edge])], actions).unwrap()
    };
    let own = space(25.0, ["fight", "run_away"]);
    let strategy = Strategy::random(&own);
    assert_eq!(strategy.check(&space(25.0, ["Fight", "RunAway"])), Ok(()));
    assert_eq!(
        strategy
            .check(&space(30.0, ["fight", "run_away"]))
            .unwrap_err()
            .to_string(),
        "this was learned for another game: it has the feature health cut at [25.0], \
         where the game has the feature health cut at [30.0]"
    );
    for other in [
        space(25.0, ["run_away", "fight"]),
        own.with_special_states(["stunned"]).unwrap(),
        Space::new("guard", [], ["fight", "run_away"]).unwrap(),
    ] {
        assert!(matches!(strategy.check(&other), Err(Error::Misfit(_))));
        assert!(matches!(
            Strategy::random(&other).check(&own),
            Err(Error::Misfit(_))
        ));
    }
    assert!(matches!(
        strategy.score(&mut Tolls::new(), 1, &mut rng(1)),
        Err(Error::Misfit(_))
    ));
}

#[test]
fn a_repository_leads_from_a_mood_through_its_goal_to_the_strategy_for_each_decision() {
    let (tolls, bandit) = (Tolls::new(), Bandit::new([0.0; 3]));
    let mut repository = Repository::new();
    repository.assign("afraid", "save_money");
    repository.assign("Broken", "SaveMoney");
    repository.insert("save money", Strategy::random(tolls.space()));
    repository.insert("save_money", toll_payer());
    repository.insert("save_money", Strategy::random(bandit.space()));

    let repository: Repository = postcard::from_bytes(&bytes(&repository)).unwrap();
    assert_eq!(repository.strategies().count(), 2);
    assert_eq!(
        repository.strategy("broken", tolls.space()),
        Ok(&toll_payer())
    );
    assert_eq!(
        repository.check(&["afraid", "broken"], &[tolls.space(), bandit.space()]),
        Ok(())
    );

    let gaps = repository.check(
        &["angry", "afraid"],
        &[tolls.space(), Gridworld::cliff().space()],
    );
    assert_eq!(
        gaps.unwrap_err().to_string(),
        "moods: the mood `angry` has no goal\nmoods.afraid: the goal `save_money` has no strategy for `walk`"
    );
}

#[test]
fn a_learner_goes_on_from_a_strategy_that_keeps_its_values() {
    for spec in crate::all_kinds().filter(|spec| spec.evolution.is_none()) {
        let trainer = trained(&spec, &mut Tolls::new(), 300, 1);
        let kept = trainer.strategy_with_values();
        let text = serde_json::to_string(&kept).unwrap();
        assert!(text.starts_with(r#"{"format":2"#));
        assert_eq!(serde_json::from_str::<Strategy>(&text).unwrap(), kept);
        assert_eq!(
            postcard::from_bytes::<Strategy>(&bytes(&kept)).unwrap(),
            kept
        );

        let learner = Learner::from_strategy(&spec, &kept, 0).unwrap();
        for (state, action) in kept
            .known_states()
            .flat_map(|state| kept.space().actions().map(move |action| (state, action)))
        {
            let [before, after] = [&kept, &learner.strategy()]
                .map(|each| each.probability(state, Actions::ALL, action));
            assert!((before - after).abs() < 1e-3, "{spec:?}");
        }
        assert!(Learner::from_strategy(&spec, &trainer.strategy(), 0).is_err());
    }
}

#[test]
fn a_learner_chooses_as_often_as_it_says() {
    for settings in [
        "epsilon = 0.3",
        "epsilon = 0.1\ntemperature = 1",
        "algorithm = 'phc'\nepsilon = 0.2",
    ] {
        let (mut game, mut rng) = (Bandit::new([1.0, 2.0, 0.0]), rng(1));
        let mut learner = Learner::new(&crate::spec(settings), game.space(), 0).unwrap();
        for _ in 0..200 {
            learner.play(&mut game, &mut rng).unwrap();
        }
        let mut counts = [0.0; 3];
        for _ in 0..20_000 {
            counts[learner
                .choose(&mut Seat::new(), State::new(0), Actions::ALL, &mut rng)
                .index()] += 1.0 / 20_000.0;
        }
        for (action, share) in counts.into_iter().enumerate() {
            let said = learner.probability(State::new(0), Actions::ALL, Action::new(action));
            assert!((said - share).abs() < 0.015, "{settings}: {said} {share}");
        }
    }
}
