//! Battles: `skirmish`, and the mistakes that users make in them.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

pub(crate) fn copy() -> Folder {
    let here = Folder::new();
    here.run("new s --from skirmish").ok();
    here
}

pub(crate) fn number(line: &Value, key: &str) -> f64 {
    line[key].as_f64().unwrap()
}

#[test]
fn losers_break_and_escape_but_not_without_feelings() {
    let here = Folder::new();
    let lines = here.json("run skirmish");
    let winner = matching(&lines, &json!({ "kind": "result" }))[0]["winner"]
        .as_str()
        .unwrap();
    let fled = matching(&lines, &json!({ "kind": "fled" }));
    assert!(fled.len() >= 2);
    for who in fled.iter().map(|line| &line["who"]) {
        let last = *matching(&lines, &json!({ "kind": "mood", "who": who }))
            .last()
            .unwrap();
        assert!(
            last["was"] != "normal" && last["mood"] == "broken",
            "{last}"
        );
        assert!(!who.as_str().unwrap().starts_with(winner));
    }
    let numb = here.run("run skirmish --set appraisal=false").stdout;
    assert!(
        !numb.contains(" turns ") && !numb.contains("runs for safety") && numb.contains("  7 dead"),
        "{numb}"
    );
}

#[test]
fn every_decision_gives_its_reasons_and_telling_changes_nothing() {
    let here = Folder::new();
    let lines = here.json("run skirmish --ticks 24");
    let decisions = matching(&lines, &json!({ "kind": "decided" }));
    for decision in &decisions {
        let (why, action) = (&decision["why"], decision["action"].as_str().unwrap());
        if decision["who"].as_str().unwrap().starts_with("Blue") {
            let total: f64 = why["odds"]
                .as_object()
                .unwrap()
                .values()
                .map(|odds| odds.as_f64().unwrap())
                .sum();
            assert!(
                (total - 1.0).abs() < 1e-4 && number(&why["odds"], action) > 0.0,
                "{decision}"
            );
        } else {
            let nodes = why["nodes"].as_array().unwrap();
            assert!(
                nodes[0]["status"] == "failure"
                    || nodes
                        .iter()
                        .any(|node| node["node"] == action && node["status"] == "running"),
                "{decision}"
            );
        }
    }
    assert!(
        ["movement", "combat", "defence"]
            .iter()
            .all(|&level| decisions.iter().any(|line| line["level"] == level))
    );
    let end = lines.last().unwrap();
    assert_eq!((&end["ticks"], &end["ending"]), (&json!(24), &Value::Null));
    assert_eq!(here.digest("run skirmish --ticks 24 -q"), end["digest"]);
    assert_holds(
        &here.run("run skirmish --ticks 24 -v").ok(),
        end["digest"].as_str().unwrap(),
    );
    assert_ne!(
        here.digest("run skirmish --ticks 24 -q --seed 2"),
        end["digest"]
    );
}

#[test]
fn settings_reach_into_named_files_and_other_maps_bring_their_own_marks() {
    let here = copy();
    here.write("plain.txt", "..........\n".repeat(8));
    here.write("stay.toml", "root.action = 'stay'");
    let digest = |more: &str| here.digest(&format!("run s -q --ticks 30 --set expect=[] {more}"));
    let changes = [
        "",
        "--set troops.soldier.melee.jab.damage=30",
        "--set troops.archer.profile.consequences.be_wounded=-1",
        "--set minds.thesis.trees.normal.movement=stay.toml",
        "--set learning.moods.normal=run_away",
        "--map s/maps/wood.txt",
        "--map plain.txt",
    ];
    assert_eq!(
        std::collections::BTreeSet::from(changes.map(digest)).len(),
        changes.len()
    );
}

#[test]
fn mistakes_are_told_with_their_file_and_line() {
    let mistakes = [
        (
            "scenario.toml",
            "world = \"battle\"",
            "world = \"batle\"",
            "unknown world `batle`; did you mean `battle`?",
        ),
        (
            "scenario.toml",
            "commanders = 1",
            "comanders = 1",
            "unknown key `comanders`; did you mean `commanders`?",
        ),
        (
            "scenario.toml",
            "mind = \"thesis\"",
            "mind = \"thessis\"",
            "unknown mind `thessis`; did you mean `thesis`?",
        ),
        (
            "scenario.toml",
            "position = \"green\"",
            "position = \"gren\"",
            "unknown place or flag `gren`; did you mean `green`?",
        ),
        (
            "scenario.toml",
            "\"commander\", to = \"Archer\"",
            "\"commander\", to = \"Soldier\"",
            "nobody in this army can follow",
        ),
        (
            "scenario.toml",
            "afraid = {",
            "afriad = {",
            "unknown mood `afriad`; did you mean `afraid`?",
        ),
        (
            "scenario.toml",
            ", defence = \"trees/cover.toml\"",
            "",
            "the mood `afraid` has no `defence` tree",
        ),
        (
            "scenario.toml",
            "wound = {",
            "wond = {",
            "unknown event `wond`; did you mean `wound`?",
        ),
        (
            "scenario.toml",
            "ticks = 600",
            "victory.by = \"kills\"",
            "this kind of victory needs `time`",
        ),
        (
            "soldier.toml",
            "time = 1.5",
            "time = 1.55",
            "`time`: a battle counts tenths of a second",
        ),
        (
            "soldier.toml",
            "step_time = 1",
            "step_time = 0",
            "`step_time`: 0 is out of range",
        ),
        (
            "archer.toml",
            "range = 7, time = 2,",
            "time = 2,",
            "the projectile `arrow` needs a `range`",
        ),
        (
            "trees/run.toml",
            "\"run\"",
            "\"rnu\"",
            "unknown action `rnu`",
        ),
        (
            "learning.toml",
            "= \"run_away\"",
            "= \"run_awy\"",
            "unknown goal `run_awy`; did you mean `run_away`?",
        ),
        (
            "learning.toml",
            "escaped =",
            "escapd =",
            "unknown measure `escapd`; did you mean `escaped`?",
        ),
        (
            "learning.toml",
            "can_block =",
            "can_blok =",
            "unknown reading `can_blok`; did you mean `can_block`?",
        ),
    ];
    for (file, old, new, message) in mistakes {
        let (here, file) = (copy(), format!("s/{file}"));
        let line = here
            .read(&file)
            .split(old)
            .next()
            .unwrap()
            .matches('\n')
            .count()
            + 1;
        here.edit(&file, old, new);
        assert_holds(
            &here.run("check s").refused(),
            &format!("{file}:{line}: {message}"),
        );
    }
}

#[test]
fn a_mood_without_a_goal_and_strategies_that_no_longer_fit_are_refused() {
    let here = copy();
    here.edit("s/learning.toml", "angry = \"maximise_enemy_damage\"", "");
    assert_holds(&here.run("run s").refused(), "the mood `angry` has no goal");
    let stale = Folder::new()
        .run("run skirmish --set learning.features.combat.health=[50]")
        .refused();
    assert_holds(&stale, "`train` writes strategies that fit");
    assert_holds(&here.run("play skirmish").refused(), "this is a battle");
    assert_holds(&here.run("train bounty").refused(), "no `learning` table");
}

#[test]
fn the_battle_in_the_manual_runs() {
    let manual = include_str!("../../../docs/battle.md");
    let example = manual
        .split("```toml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let here = Folder::with(&[("battle.toml", example)]);
    assert_eq!(
        here.run("check battle.toml").ok(),
        "battle.toml: ok (scenario)\n"
    );
    here.run("run battle.toml").ok();
}

const SMALL: &str = "world = 'battle'
    map.rows = ['W...E', 'W...E']
    troops.Spear = { armour = 0, melee.thrust = { energy = 8, damage = 9 } }
    factions.West = { army.Spear = 1, deploy.mark = 'W' }
    factions.East = { army.Spear = 1, deploy.mark = 'E' }
    minds.plain.trees.any = { movement.root.action = 'advance', combat.root.action = 'soft_attack', defence.root.action = 'block' }";

#[test]
fn a_battle_that_cannot_go_as_meant_draws_a_warning() {
    let warnings = |text: &str| Folder::with(&[("b.toml", text)]).run("check b.toml").stderr;
    assert_eq!(warnings(SMALL), "");
    for (old, new, warning) in [
        (
            "energy = 8",
            "energy = 800",
            "b.toml:3: `thrust` is never made",
        ),
        (
            "armour = 0",
            "armour = 9",
            "b.toml:4: `West` can harm nobody: its attacks are too weak",
        ),
        (
            ", melee.thrust = { energy = 8, damage = 9 }",
            "",
            "none of its troops has an attack",
        ),
        ("W...E", "W.#.E", "no way to reach an enemy"),
        ("'advance'", "'escape'", "no `escape` zone"),
        (
            "action = 'advance'",
            "selector = [{ action = 'stay' }, { action = 'advance' }]",
            "`advance` never runs",
        ),
        ("minds.plain", "#", "there are no `minds`"),
    ] {
        assert_holds(&warnings(&SMALL.replace(old, new)), warning);
    }
}

#[test]
fn a_file_that_cannot_be_read_is_the_only_error() {
    for file in ["s/soldier.toml", "s/learning.toml"] {
        let here = copy();
        here.write(file, "armour = 3,5");
        let errors = here.run("run s").refused();
        assert!(errors.lines().all(|line| line.contains(file)), "{errors}");
    }
}

#[test]
fn a_slip_between_a_battle_and_its_tournament_is_named() {
    let here = copy();
    here.write(
        "t.toml",
        "scenario = 's'\ncontenders = ['learned']\nopponents = ['thesis']",
    );
    here.write(
        "m.toml",
        format!(
            "world = 'battle'\nmaps = ['Own', 'ford.txt']\n{}",
            here.read("t.toml")
        ),
    );
    here.write("wide.txt", ".".repeat(1025));
    for (line, fault) in [
        (
            "run s/tournaments/minds.toml",
            "holds a tournament; try it with `sim-harness experiment`",
        ),
        ("experiment t.toml", "add `world = \"battle\"`"),
        ("experiment m.toml", "m.toml:2: `ford.txt` cannot be read"),
        (
            "run s --map wide.txt",
            "wide.txt: the map is 1025 × 1, and the limit is 1024 × 1024",
        ),
        ("train --against nobody s", "unknown mind `nobody`"),
    ] {
        let errors = here.run(line).refused();
        assert_holds(&errors, fault);
        assert_eq!(errors.lines().count(), 1, "{errors}");
    }
}
