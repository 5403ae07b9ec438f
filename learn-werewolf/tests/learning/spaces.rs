//! The discretiser and goals.

use learn_werewolf::{Action, Feature, Goal, Payoff, Space, State};

fn fighter() -> Space {
    let features = [
        Feature::bins("health", [25.0, 50.0]),
        Feature::labels("weapon", ["sword", "bow"]),
        Feature::count("allies", 4),
    ];
    let space = Space::new("combat", features, ["strike", "run away"]).unwrap();
    space.with_special_states(["stunned"]).unwrap()
}

#[test]
fn each_combination_of_values_has_a_state_of_its_own() {
    let space = fighter();
    let mut states = Vec::new();
    for health in [24.9, 25.0, 50.0] {
        for weapon in [0.0, 1.0] {
            states.extend((0..4).map(|allies| space.state([health, weapon, allies.into()])));
        }
    }
    states.extend(space.special_state("Stunned"));
    assert_eq!(states, space.states().collect::<Vec<_>>());
}

#[test]
fn states_and_actions_have_names() {
    let space = fighter();
    let name = |state| space.state_name(state);
    assert_eq!(
        name(space.state([30.0, 1.0, 2.0])).unwrap(),
        "25 <= health < 50, weapon = bow, allies = 2"
    );
    assert_eq!(
        (name(State::new(24)).as_deref(), name(State::new(25))),
        (Some("stunned"), None)
    );
    assert_eq!(space.action("RUN_AWAY"), Some(Action::new(1)));
    assert_eq!(space.action_name(Action::new(256)), None);
}

#[test]
fn wild_readings_land_on_an_end() {
    let space = fighter();
    assert_eq!(space.state([f64::NAN; 3]), State::new(0));
    assert_eq!(space.state([f64::NEG_INFINITY; 3]), State::new(0));
    assert_eq!(space.state([f64::INFINITY; 9]), State::new(23));
    assert_eq!(space.state([60.0]), space.state([60.0, 0.0, 0.0]));
}

#[test]
fn a_goal_can_rank_by_other_measures_than_it_teaches_by() {
    let spec = toml::from_str("reward = { Damage-Dealt = 2, wounds = -1 }\nfitness = { wins = 1 }")
        .unwrap();
    let goal = Goal::compile(&spec, &["wins", "wounds", "damage_dealt"]).unwrap();
    assert_eq!(goal.payoff(&[1.0, 3.0, 5.0]), Payoff::new(7.0, 1.0));
}
