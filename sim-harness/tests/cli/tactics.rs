//! Minds in battle: their training, their tournaments, and a game's own.

use std::path::Path;

use serde_json::{Value, json};
use sim_harness::battle::{CombatAction, CustomMind, Defence, Fighter, Intent};
use sim_harness::load;

use crate::battle::{copy, number};
use crate::{Folder, assert_holds, matching};

#[test]
fn training_writes_twelve_strategies_that_run_loads_on_any_number_of_threads() {
    let here = copy();
    std::fs::remove_file(here.path("s/strategies.json")).unwrap();
    assert_holds(&here.run("run s").refused(), "`train` writes strategies");
    let train = "train s --episodes 2 --set learning.rounds=1 --set ticks=16";
    let lines = here.json(&format!("{train} --threads 1"));
    assert_eq!(
        (
            matching(&lines, &json!({ "kind": "goal" })).len(),
            &lines.last().unwrap()["episodes"]
        ),
        (4, &json!(24))
    );
    let repository: Value = serde_json::from_str(&here.read("s/strategies.json")).unwrap();
    assert!(
        repository["goals"]
            .as_object()
            .unwrap()
            .values()
            .all(|strategies| strategies.as_array().unwrap().len() == 3)
    );
    here.run("run s --ticks 10").ok();
    assert_holds(
        &here.run("check s/strategies.json").ok(),
        "ok (repository of strategies)",
    );
    here.run(&format!("{train} --threads 3 --out again.json"))
        .ok();
    assert_eq!(here.read("again.json"), here.read("s/strategies.json"));
    assert_holds(
        &here.run(&format!("{train} --out s/soldier.toml")).refused(),
        "left alone",
    );

    here.write(
        "s/elsewhere.toml",
        here.read("s/scenario.toml")
            .replace("ticks = 600", "ticks = 12"),
    );
    here.run(&format!(
        "{train} --out other.json --set learning.goals.run_away.scenario=s/elsewhere.toml"
    ))
    .ok();
    let other: Value = serde_json::from_str(&here.read("other.json")).unwrap();
    assert_ne!(other["goals"]["run_away"], repository["goals"]["run_away"]);
    assert_eq!(
        other["goals"]["preserve_energy"],
        repository["goals"]["preserve_energy"]
    );
}

#[test]
fn the_learned_mind_beats_the_trees_which_beat_chance() {
    let here = Folder::with(&[(
        "t.toml",
        "world = 'battle'\nscenario = 'skirmish'\ncontenders = ['learned', 'random']\nopponents = ['thesis']\nbattles = 24",
    )]);
    let lines = here.json("experiment t.toml");
    assert!(
        lines[0]["interval"][0].as_f64().unwrap() > 0.6
            && lines[1]["interval"][1].as_f64().unwrap() < 0.2,
        "{lines:?}"
    );
    assert_holds(
        &here.read("t-results/meetings.csv"),
        "own,random,thesis,0,0,24,",
    );
    assert_holds(
        &here.run("check t-results/results.json t.toml").ok(),
        "t.toml: ok (tournament)",
    );
    // Its first battle is the one that `run` fights on that seed.
    let (one, run) = (
        here.json("experiment t.toml --repeats 1 --seed 5"),
        here.json("run skirmish -q --seed 5"),
    );
    assert_eq!(
        one[0]["events"],
        matching(&run, &json!({ "kind": "result" }))[0]["events"]
    );
    assert_holds(
        &here.run("experiment t.toml --shard 1/2").refused(),
        "no shards",
    );
}

#[test]
fn each_goals_strategies_are_best_at_what_it_asks() {
    let here = copy();
    for _ in 0..4 {
        here.edit("s/tournaments/goals.toml", "{ mind = \"thesis\"", "# ");
    }
    let lines = here.json("experiment s/tournaments/goals.toml --repeats 300");
    let best = |key: &str, sign: f64| {
        let rows = lines.iter().filter(|line| {
            line["contender"].as_str().unwrap().starts_with("learned") && !line[key].is_null()
        });
        rows.max_by(|a, b| (sign * number(a, key)).total_cmp(&(sign * number(b, key))))
            .unwrap()["contender"]
            .clone()
    };
    assert_eq!(best("damage_dealt_a_minute", 1.0), "learned, angry");
    assert_eq!(
        best("damage_taken_a_minute_of_fighting", -1.0),
        "learned, afraid"
    );
    assert_eq!(best("energy_spent_a_minute", -1.0), "learned, normal");
    assert_eq!(best("seconds_to_escape", -1.0), "learned, broken");
}

#[test]
fn the_learned_mind_beats_rivals_that_it_never_met() {
    let tournament = "world = 'battle'\nscenario = 'skirmish'\ncontenders = ['learned']\nopponents = ['drilled', 'shock', 'shields']";
    for line in Folder::with(&[("t.toml", tournament)]).json("experiment t.toml --repeats 120") {
        assert!(number(&line, "win_ratio") >= 0.55, "{line}");
    }
}

#[test]
fn each_rival_in_the_pool_and_its_earlier_selves_bear_on_what_is_learned() {
    let here = copy();
    let train = "train s --episodes 6 --set ticks=30 --out o.json";
    let learned = |more: &str| {
        let lines = here.json(&format!("{train} {more}"));
        let scores = matching(&lines, &json!({ "kind": "score", "met": true }));
        (
            here.read("o.json"),
            Vec::from_iter(scores.iter().map(|line| line["against"].clone())),
        )
    };
    let [one, two, selves] = ["thesis", "thesis drilled", "thesis self"]
        .map(|pool| learned(&format!("--against {pool}")));
    assert!(one.0 != two.0 && one.0 != selves.0);
    assert_eq!(
        (two.1, selves.1),
        (
            vec![json!("thesis"), json!("drilled")],
            vec![json!("thesis")]
        )
    );
    // The first round has no earlier self.
    let round = "--set learning.rounds=1 --against thesis";
    assert_eq!(learned(round).0, learned(&format!("{round} self")).0);
    here.kill_once_it_writes(&format!("{train} --threads 1"), "o.json.checkpoint");
    assert_eq!(learned("--threads 3").0, selves.0);
}

/// The tree `drilled`, in Rust.
#[derive(Debug)]
struct Drilled;

fn first_of<T: Copy + PartialEq>(wishes: &[T], allowed: &[T]) -> T {
    wishes
        .iter()
        .copied()
        .find(|wish| allowed.contains(wish))
        .unwrap_or(allowed[0])
}

impl CustomMind for Drilled {
    fn movement(&self, fighter: &mut Fighter<'_>, _: &[Intent]) -> Intent {
        if fighter.mood().is_a("broken") {
            Intent::Escape
        } else {
            Intent::Advance
        }
    }

    fn combat(&self, fighter: &mut Fighter<'_>, _: &[CombatAction]) -> CombatAction {
        let is_near = fighter.reading("in_reach") == Some(1.0)
            || fighter.reading("Enemy Distance") < Some(3.0);
        match (fighter.mood().is_a("broken"), is_near) {
            (true, _) => CombatAction::Run,
            (_, true) => CombatAction::Quick,
            _ => CombatAction::Rest,
        }
    }

    fn defence(&self, fighter: &mut Fighter<'_>, allowed: &[Defence]) -> Defence {
        match fighter.mood().is_a("broken") {
            true => Defence::SoftBlock,
            false => first_of(
                &[Defence::Block, Defence::Dodge, Defence::SoftBlock],
                allowed,
            ),
        }
    }
}

#[test]
fn a_games_own_mind_fights_just_as_the_same_mind_in_trees() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/skirmish/scenario.toml");
    let disk = |path: &Path| std::fs::read(path);
    let mut battle = load::battle(&path, &disk(&path).unwrap(), &disk).unwrap();
    battle.set_mind("own", Drilled);
    let scores = |mind| {
        Vec::from_iter((0..12).map(|seed| battle.fight(mind, "shock", seed..seed + 1).unwrap()))
    };
    assert_eq!(scores("own"), scores("drilled"));
    assert!(
        scores("own").iter().any(|score| score.won == 1)
            && scores("own").iter().any(|score| score.lost == 1)
    );
    assert_holds(
        &battle.fight("won", "shock", 0..1).unwrap_err().to_string(),
        "did you mean `own`?",
    );
}
