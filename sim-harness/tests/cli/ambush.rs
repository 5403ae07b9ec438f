//! The built-in scenarios as a whole, and the thesis's fight in particular.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

#[test]
fn the_boss_is_angered_by_blows_to_him_and_his_and_the_archer_runs_in_fear_for_himself() {
    let (mut angry, mut afraid) = (0, 0);
    for seed in 1..=20 {
        let here = Folder::new();
        let story = here
            .run(&format!("run ambush --seed {seed} --trace t.jsonl"))
            .ok();
        let trace = Vec::from_iter(
            here.read("t.jsonl")
                .lines()
                .map(|line| line.parse::<Value>().unwrap()),
        );
        // The share of the mood that feelings with these causes brought on.
        let owed_to = |who: &str, mood: &str, tags: &[&str]| -> f64 {
            let turns = matching(&trace, &json!({ "kind": "mood", "who": who, "mood": mood }));
            let pushes = turns
                .first()
                .into_iter()
                .flat_map(|turn| turn["pushes"].as_array().unwrap());
            let owed = pushes
                .filter(|push| tags.contains(&push["strongest"]["cause"]["tag"].as_str().unwrap()));
            owed.map(|push| push["share"].as_f64().unwrap()).sum()
        };
        angry += usize::from(owed_to("Orc Boss", "angry", &["be_hurt", "be_attacked"]) > 0.8);
        let runs = story.contains("Archer, now afraid, stops shooting and runs");
        afraid +=
            usize::from(owed_to("Archer", "afraid", &["a_threat", "be_killed"]) > 0.5 && runs);
    }
    assert!(
        angry >= 16 && afraid >= 16,
        "angry in {angry}, afraid in {afraid}"
    );
}

#[test]
fn with_appraisal_off_they_fight_but_no_mood_changes() {
    for seed in 1..=20 {
        let lines = Folder::new().json(&format!("run ambush --seed {seed} --set appraisal=false"));
        assert!(!matching(&lines, &json!({ "event": "hit" })).is_empty());
        assert!(matching(&lines, &json!({ "kind": "mood" })).is_empty());
    }
}

#[test]
fn a_seed_has_one_digest_however_the_run_is_told() {
    let here = Folder::new();
    let digests = [1, 2, 3].map(|seed| here.digest(&format!("run ambush --seed {seed}")));
    assert!(digests[0] != digests[1] && digests[1] != digests[2]);
    assert_eq!(here.digest("run ambush --seed 1 --quiet"), digests[0]);
    assert_holds(&here.run("run ambush --seed 1 --verbose").ok(), &digests[0]);
}

#[test]
fn every_built_in_scenario_is_clean_meets_its_expectations_and_copies_whole() {
    let here = Folder::new();
    for scenario in here.json("list") {
        let name = scenario["name"].as_str().unwrap();
        assert_eq!(
            here.run(&format!("check {name}")).ok(),
            format!("{name}: ok (scenario)\n")
        );
        for seed in 1..=10 {
            assert_eq!(
                here.run(&format!("run {name} --quiet --seed {seed}")).code,
                0,
                "{name} on seed {seed}"
            );
        }
        here.run(&format!("new copy-of-{name} --from {name}")).ok();
        assert_eq!(
            here.digest(&format!("run copy-of-{name} -q")),
            here.digest(&format!("run {name} -q"))
        );
    }
}

#[test]
fn editing_a_personality_a_tree_or_the_map_changes_the_story() {
    let edits = [
        (
            "profiles/archer.toml",
            "extraversion = -0.2, agreeableness = 0.5",
            "extraversion = 1, agreeableness = -1",
        ),
        (
            "trees/run.toml",
            "{ action = \"run_away\" }, { action = \"escape\" }",
            "{ action = \"smash\" }",
        ),
        ("scenario.toml", "K...........", "K........###"),
    ];
    for (file, old, new) in edits {
        let here = Folder::new();
        here.run("new my-scene --from ambush").ok();
        let story = || {
            here.run("run my-scene --set expect=[]")
                .ok()
                .rsplit_once("seed 1")
                .unwrap()
                .0
                .to_owned()
        };
        let before = story();
        here.edit(&format!("my-scene/{file}"), old, new);
        assert_ne!(story(), before, "{file}");
    }
}

#[test]
fn set_reaches_into_the_files_that_a_scenario_names() {
    let here = Folder::new();
    here.run("new my-scene --from ambush").ok();
    here.edit(
        "my-scene/profiles/archer.toml",
        "neuroticism = 0.3",
        "neuroticism = 0.9",
    );
    assert_eq!(
        here.digest("run ambush --set characters.archer.profile.personality.neuroticism=0.9"),
        here.digest("run my-scene")
    );
    assert_holds(
        &here
            .run("run ambush --set characters.archer.sihgt=3")
            .refused(),
        "--set characters.archer.sihgt: unknown key `sihgt`; did you mean `sight`?",
    );
}

#[test]
fn new_overwrites_nothing() {
    let here = Folder::with(&[("mine/trees/run.toml", "my work")]);
    assert_holds(
        &here.run("new mine --from ambush").refused(),
        "already exists",
    );
    assert_eq!(here.read("mine/trees/run.toml"), "my work");
    assert!(!here.path("mine/scenario.toml").exists());
}

#[test]
fn on_another_map_blocked_starts_move_and_the_fight_goes_on() {
    let here = Folder::with(&[(
        "small.map",
        "type octile\nheight 4\nwidth 8\nmap\n@@@@@@@@\n@@@....@\n@@@....@\n@@@@@@@@\n",
    )]);
    let lines = here.json("run ambush --map small.map");
    assert!(!matching(&lines, &json!({ "event": "hit" })).is_empty());
    for line in matching(&lines, &json!({ "kind": "final" })) {
        let [x, y] = [0, 1].map(|axis| line["cell"][axis].as_i64().unwrap());
        assert!((3..=6).contains(&x) && (1..=2).contains(&y), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_quietly() {
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_sim-harness"));
    let mut child = command
        .args(["run", "ambush", "--json", "--ticks", "400"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
