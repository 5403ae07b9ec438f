//! The `net` command, and networks as brains.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn copy_of(scenario: &str) -> Folder {
    let here = Folder::new();
    here.run(&format!("new . --from {scenario}")).ok();
    here
}

fn first_choice(lines: &[Value]) -> &str {
    lines
        .iter()
        .find_map(|line| line["selected"][0].as_str())
        .unwrap()
}

fn choices<'a>(lines: &'a [Value], who: &str) -> Vec<&'a str> {
    matching(lines, &json!({ "kind": "chose", "who": who }))
        .iter()
        .map(|line| line["why"]["behavior"].as_str().unwrap())
        .collect()
}

#[test]
fn activation_is_the_formulas() {
    let lines = copy_of("commute").json("net commute.toml --state has_bike=1 --cycles 2");
    // γ / (1 + r·t), and then that again on top of β times itself.
    for (behavior, first) in [("walk", 0.8 / 2.5), ("ride", 0.8 / 1.4)] {
        let [one, two] = [0, 1].map(|cycle| lines[cycle]["activation"][behavior].as_f64().unwrap());
        assert!(
            (one - first).abs() < 1e-5 && (two - 1.5 * first).abs() < 1e-5,
            "{lines:?}"
        );
    }
    assert_eq!(
        (&lines[0]["selected"], &lines[1]["selected"]),
        (&json!([]), &json!(["ride"]))
    );
}

#[test]
fn the_cookie_wins_when_sad_and_the_carrot_when_happy() {
    let here = copy_of("snack");
    assert_eq!(
        first_choice(&here.json("net snack.toml --state peckish=1 --feel sadness=1 --cycles 30")),
        "cookie"
    );
    assert_eq!(
        first_choice(&here.json("net snack.toml --state peckish=1 --state joy=1 --cycles 30")),
        "carrot"
    );
    assert_eq!(choices(&here.json("run ."), "Sam"), ["cookie", "carrot"]);
}

#[test]
fn the_bike_wins_once_time_counts() {
    let lines = Folder::new().json("run commute");
    assert_eq!(
        (choices(&lines, "Hasty"), choices(&lines, "Timeless")),
        (vec!["fetch_bike", "ride"], vec!["walk"])
    );
}

#[test]
fn a_rabbit_breaks_off_its_meal_for_the_fox_and_comes_back() {
    let lines = Folder::new().json("run forager");
    let mut chosen = choices(&lines, "Rabbit 1");
    chosen.dedup();
    assert_eq!(chosen[..3], ["seek_clover", "graze", "bolt"]);
    assert!(chosen[3..].contains(&"graze"));
    assert!(!matching(&lines, &json!({ "action": "graze", "result": "halted" })).is_empty());
}

#[test]
fn why_not_names_what_held_a_behavior_back() {
    let here = copy_of("commute");
    assert_holds(
        here.run("net commute.toml --why ride --dot n.dot")
            .ok()
            .split("\n\n")
            .last()
            .unwrap(),
        "has_bike",
    );
    assert_holds(&here.read("n.dot"), "digraph");
    assert_holds(
        &here.run("net commute.toml --state has_bik=1").refused(),
        "did you mean `has_bike`?",
    );
}

#[test]
fn a_networks_slips_have_their_lines() {
    let here = copy_of("commute");
    here.edit(
        "commute.toml",
        "state = \"has_bike\"",
        "state = \"has_bik\"",
    );
    assert_holds(&here.run("check .").stderr, "warning: commute.toml:14: ");
    assert_holds(
        &here.run("check commute.toml").stderr,
        "warning: commute.toml:14: ",
    );
    here.edit(
        "commute.toml",
        "needs = \"!at_work\"",
        "needs = \"!at_wrok\"",
    );
    assert_holds(
        &here.run("check .").refused(),
        "commute.toml:13: unknown condition `at_wrok`; did you mean `at_work`?",
    );
}

const ERRANDS: &str = "
    tick = 1
    ticks = 200
    map.rows = '.'
    stats.done = {}
    timeline = [{ at = 39, every = 40, target = 'ann', effects = { stat = 'done', set = 0, on = 'target' } }]
    actions.lane = { duration = 30, effects = { stat = 'done', set = 1 } }
    actions.road = { duration = 10, effects = { stat = 'done', set = 1 } }
    actions.hum.duration = 100
    characters.ann.start = [0, 0]
    [characters.ann.brain]
    params.discount_rate = 0.1
    goals = { errand.wants = 'done', fun.wants = 'merry' }
    behaviors.lane = { needs = '!done', effects = { state = 'done', delay = 2 }, resources.legs = 1 }
    behaviors.road = { needs = '!done', effects = { state = 'done', delay = 10 }, resources.legs = 1 }
    behaviors.hum = { effects = 'merry', resources.mouth = 1 }
";

#[test]
fn one_who_learns_delays_gives_up_a_short_cut_that_proves_slow() {
    let ways = |settings: &str| {
        let lines = Folder::with(&[("s.toml", ERRANDS)])
            .json(&format!("run s.toml --ticks 190 {settings}"));
        assert!(
            matching(&lines, &json!({ "result": "halted" })).is_empty(),
            "humming needs no legs"
        );
        choices(&lines, "ann")
            .into_iter()
            .filter(|&choice| choice != "hum")
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(ways(""), "lane lane lane lane lane");
    assert_eq!(
        ways("--set characters.ann.network.learns_delays=true"),
        "lane lane road road road"
    );
}
