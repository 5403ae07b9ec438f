//! `hunt`, and training the learned brains of a scenario.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn copy() -> Folder {
    let here = Folder::new();
    here.run("new h --from hunt").ok();
    here
}

#[test]
fn trained_wolves_eat_more_than_a_sensible_tree_which_eats_more_than_chance() {
    let here = copy();
    let [learned, by_hand, random] = ["hunter", "rivals/by-hand", "rivals/random"].map(|brain| {
        let meat_of = |seed| {
            let line = format!(
                "run h --seed {seed} --set expect=[] --set characters.wolf.brain=h/{brain}.toml"
            );
            let lines = here.json(&line);
            let wolves = matching(&lines, &json!({ "kind": "final" }))
                .into_iter()
                .take(3);
            wolves
                .map(|wolf| wolf["stats"]["meat"].as_f64().unwrap())
                .sum::<f64>()
        };
        (1..=20).map(meat_of).sum::<f64>()
    });
    assert!(
        learned > 1.1 * by_hand && by_hand > 2.0 * random,
        "{learned} {by_hand} {random}"
    );
}

#[test]
fn bold_wolves_go_for_the_boar_and_frightened_ones_keep_away() {
    let here = Folder::new();
    let [bold, afraid] = ["10", "0.01"].map(|threshold| {
        let mood =
            format!("--set characters.wolf.profile.mood={{threshold={threshold},decays=false}}");
        let fright =
            "--set timeline.3={at=0,target='Wolf',effects=[{feel='fear',add=0.1,on='target'}]}";
        let lines = here.json(&format!("sweep hunt --seeds 10 {mood} {fright}"));
        matching(&lines, &json!({ "who": "Wolf", "name": "bite" }))[0]["mean"]
            .as_f64()
            .unwrap()
    });
    assert!(bold > 10.0 && afraid < 1.0, "{bold} {afraid}");
}

#[test]
fn it_meets_its_expectations_on_fifty_seeds_and_a_sweep_counts_the_spawned() {
    let lines = Folder::new().json("sweep hunt --seeds 50");
    let expectations = matching(&lines, &json!({ "kind": "expect" }));
    assert!(
        expectations.len() == 3 && expectations.iter().all(|line| line["count"] == 50),
        "{expectations:?}"
    );
    // There are about two at any time, and each is counted for itself.
    let boar = matching(&lines, &json!({ "who": "Boar", "name": "calm" }))[0];
    assert!(
        (10.0..45.0).contains(&boar["mean"].as_f64().unwrap()),
        "{boar}"
    );
}

#[test]
fn training_needs_no_old_strategies_and_gives_one_result_on_any_threads_or_after_a_kill() {
    let here = copy();
    here.edit("h/hunter.toml", "breath = [4]", "breath = [2, 4]");
    assert_holds(
        &here.run("run h").refused(),
        "h/hunter.toml:5: the strategies do not fit",
    );
    let train = "train h --episodes 250 --set ticks=30";
    let lines = here.json(&format!("{train} --threads 1"));
    for goal in matching(&lines, &json!({ "kind": "goal" })) {
        assert!(goal["reward"].as_f64() > goal["random"].as_f64(), "{goal}");
    }
    here.run("run h --ticks 20").ok();
    assert_holds(&here.run("check h/hunter.toml").ok(), "ok (learned brain)");
    let first = here.read("h/strategies.json");

    std::fs::remove_file(here.path("h/strategies.json")).unwrap();
    here.kill_once_it_writes(train, "h/strategies.json.checkpoint");
    assert_holds(
        &here.run(&format!("{train} --threads 3")).ok(),
        "Going on from episode",
    );
    assert_eq!(here.read("h/strategies.json"), first);
    assert_holds(
        &here.run(&format!("{train} --out h/wolf.toml")).refused(),
        "left alone",
    );
}

const DUEL: &str = "map.rows = '..'
    ticks = 6
    stats = { score = {}, odds = {} }
    actions = { left.effects = { stat = 'score', add = 1 }, right = { needs = 'odds', effects = { stat = 'score', add = 5 } } }
    characters.Ann = { start = [0, 0], brain = 'player.toml' }
    characters.Bo = { start = [1, 0], brain = { extends = 'player.toml', strategies = 'bo.json', goals.any.reward.score = 2 } }";
const PLAYER: &str = "actions = ['left', 'right']
    strategies = 'ann.json'
    episodes = 40
    features.odds = []
    goals.any.reward.score = 1";

#[test]
fn each_brain_is_trained_into_its_own_file_and_in_each_variant() {
    let here = Folder::with(&[("s.toml", DUEL), ("player.toml", PLAYER)]);
    let states = |line: &str| -> Vec<Value> {
        let lines = here.json(line);
        let goals = matching(&lines, &json!({ "kind": "goal" }));
        goals
            .iter()
            .map(|goal| json!([goal["who"], goal["states_met"]]))
            .collect()
    };
    let against = "--against characters.Ann.stats.odds=0 characters.Ann.stats.odds=1";
    assert_eq!(
        states(&format!("train s.toml --who ann {against}")),
        [json!([["Ann"], 2])]
    );
    assert!(!here.path("bo.json").exists());
    assert_eq!(
        states("train s.toml"),
        [json!([["Ann"], 1]), json!([["Bo"], 1])]
    );
    here.run("run s.toml").ok();
    for (line, fault) in [
        ("train s.toml --who Anne", "did you mean `Ann`?"),
        ("train s.toml --out both.json", "name one with `--who`"),
        ("train s.toml --against Bo", "write it as key=value"),
        (
            "train s.toml --set characters.Bo.brain.strategies=ann.json",
            "learn different things into one file",
        ),
        (
            "train s.toml --set characters.Ann.count=0",
            "nothing was learned",
        ),
        (
            "train ambush",
            "nobody in this scenario has a learned brain",
        ),
        ("train skirmish --who Blue", "leave `--who` out"),
    ] {
        assert_holds(&here.run(line).refused(), fault);
    }
}

#[test]
fn the_brain_in_the_manual_is_that_of_hunt() {
    let example = include_str!("../../../docs/learned.md")
        .split("```toml\n")
        .nth(1)
        .unwrap();
    assert_holds(
        include_str!("../../scenarios/hunt/hunter.toml"),
        example.split("```").next().unwrap(),
    );
}
