//! What users stored with a release must open whole in every later one.
//!
//! Each folder in `tests/stored` holds samples that were written when a format was new. They are never rewritten.
//! When a format's number goes up, name a new folder in `NEWEST` and run the ignored test.

use std::io::Read;
use std::path::{Path, PathBuf};

use learn_werewolf::Repository;
use pathfind::Sightings;
use rmpv::Value;
use sim_harness::SavedCharacter;

use super::{Folder, assert_holds};

const NEWEST: &str = "format-2";

const TRAINING: &str = "train --learner werewolf-de --against hard --episodes 20000 --out resumed.json --checkpoint training.checkpoint";

const BATTLE_TRAINING: &str =
    "train sparring.toml --out sparred.json --checkpoint sparring.checkpoint";

fn shelf() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

/// A copy of each release's samples, with their names.
fn releases() -> Vec<(Folder, Vec<String>)> {
    let copy = |release: PathBuf| {
        let (folder, mut names) = (Folder::new(), Vec::new());
        for file in release.read_dir().unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            folder.write(&name, std::fs::read(file.path()).unwrap());
            names.push(name);
        }
        names.sort();
        (folder, names)
    };
    let releases = shelf()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let releases: Vec<_> = releases.filter(|path| path.is_dir()).map(copy).collect();
    assert!(!releases.is_empty());
    releases
}

/// A save's recipe and state.
fn unpacked(path: &Path) -> [Value; 2] {
    let (bytes, mut body) = (std::fs::read(path).unwrap(), Vec::new());
    let opening = bytes.iter().position(|&byte| byte == b'\n').unwrap();
    flate2::read::GzDecoder::new(&bytes[opening + 1..])
        .read_to_end(&mut body)
        .unwrap();
    let mut body = &body[..];
    [(); 2].map(|()| rmpv::decode::read_value(&mut body).unwrap())
}

/// Later releases may add keys, and nothing else.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => {
            for (key, old) in old.iter().filter(|(key, _)| key.as_str() != Some("format")) {
                let new = new.iter().find(|(known, _)| known == key);
                assert_kept(
                    old,
                    &new.unwrap_or_else(|| panic!("{path}.{key} is lost")).1,
                    &format!("{path}.{key}"),
                );
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter()
                .zip(new)
                .for_each(|(old, new)| assert_kept(old, new, path));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

/// Where each part of the grid world's state in format 1 is today.
fn assert_migrated(old: &Value, new: &Value, name: &str) {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let (population, fate) = (&new["population"], &old["fate"]);
    let mut pairs = vec![(old["ticks"].clone(), &population["ticks"])];
    pairs.extend(["rng", "events"].map(|key| (fate[key].clone(), &population[key])));
    pairs.extend(["emptied", "gates"].map(|key| (fate[key].clone(), &new[key])));
    pairs.extend(["verdicts", "ending"].map(|key| (old[key].clone(), &new[key])));
    assert_eq!(list(&old["pieces"]).len(), list(&new["parts"]).len());
    for (slot, piece) in list(&old["pieces"]).iter().enumerate() {
        let (member, part, agent) = (
            &population["members"][slot],
            &new["parts"][slot],
            &old["agents"][slot],
        );
        pairs.extend(["stats", "doing", "attacker"].map(|key| (piece[key].clone(), &part[key])));
        let did = list(&piece["did"])
            .into_iter()
            .enumerate()
            .filter(|(_, count)| count.as_u64() != Some(0));
        pairs.push((
            did.map(|(action, count)| Value::from(vec![action.into(), count]))
                .collect(),
            &part["did"],
        ));
        assert_eq!(
            piece["is_present"].as_bool(),
            Some(member["presence"].as_str() == Some("Present"))
        );
        assert_eq!(
            [1, 2].map(|axis| member["place"][axis].as_f64()),
            [0, 1].map(|axis| piece["cell"][axis].as_f64())
        );
        if let Some(team) = piece["team"].as_u64() {
            pairs.push((old["sightings"][team as usize].clone(), &part["sightings"]));
        }
        if !agent.is_nil() {
            let (work, own) = (&agent["work"], &member["agent"]);
            pairs.extend(["character", "rng"].map(|key| (agent[key].clone(), &own[key])));
            pairs.extend([
                (work["bearing"].clone(), &own["stress"]),
                (work["answers"].clone(), &part["answers"]),
            ]);
            pairs.extend(
                ["route", "stride", "waiting"]
                    .map(|key| (work["legs"][key].clone(), &own["path"][key])),
            );
            for (position, task) in list(&work["tasks"]).iter().enumerate() {
                let kept = &part["tasks"][position];
                pairs.extend(
                    ["ready", "working_since", "result"].map(|key| (task[key].clone(), &kept[key])),
                );
                pairs.push((task["order"]["action"].clone(), &kept["order"]["action"]));
            }
        }
    }
    pairs
        .iter()
        .for_each(|(old, new)| assert_kept(old, new, name));
}

/// The first character in each save of the grid world. Between them they have every sort of state.
fn characters(folder: &Folder, names: &[String]) -> Vec<SavedCharacter> {
    let states = names
        .iter()
        .filter(|name| name.ends_with(".save"))
        .map(|name| unpacked(&folder.path(name)));
    let firsts = states.filter_map(|[_, state]| {
        let mut forms = [
            &state["agents"][0],
            &state["population"]["members"][0]["agent"],
        ]
        .into_iter();
        let mut bytes = Vec::new();
        rmpv::encode::write_value(
            &mut bytes,
            &forms.find(|agent| !agent.is_nil())?["character"],
        )
        .unwrap();
        Some(rmp_serde::from_slice(&bytes).unwrap())
    });
    firsts.collect()
}

/// What the thief has seen.
fn sightings(folder: &Folder) -> Vec<Sightings> {
    let ([_, state], mut bytes) = (unpacked(&folder.path("stealth.save")), Vec::new());
    let mut forms = [&state["sightings"][0], &state["parts"][0]["sightings"]].into_iter();
    rmpv::encode::write_value(&mut bytes, forms.find(|seen| !seen.is_nil()).unwrap()).unwrap();
    vec![rmp_serde::from_slice(&bytes).unwrap()]
}

fn repository(folder: &Folder) -> Repository {
    serde_json::from_str(&folder.read("repository.json")).unwrap()
}

/// A save holds its scenario, so this tries old profiles, trees, networks and repositories too.
#[test]
fn old_saves_lose_nothing_and_play_on() {
    for (folder, names) in releases() {
        for name in names.iter().filter(|name| name.ends_with(".save")) {
            let old = unpacked(&folder.path(name));
            let clocks = [&old[1], &old[1]["state"], &old[1]["population"]];
            let ticks = clocks
                .iter()
                .find_map(|state| state["ticks"].as_u64())
                .unwrap();
            folder
                .run(&format!(
                    "run -q --resume {name} --ticks {ticks} --save again"
                ))
                .ok();
            let new = unpacked(&folder.path("again"));
            assert_kept(&old[0], &new[0], name);
            match old[1]["pieces"] {
                Value::Nil => assert_kept(&old[1], &new[1], name),
                _ => assert_migrated(&old[1], &new[1], name),
            }
            let end = folder
                .json(&format!("run -q --resume {name} --ticks {}", ticks + 10))
                .pop()
                .unwrap();
            assert!(end["ticks"].as_u64().unwrap() > ticks, "{name}");
        }
    }
}

#[test]
fn old_characters_open_from_text_and_from_a_format_without_field_names() {
    for (folder, names) in releases() {
        let expected = characters(&folder, &names);
        assert!(expected.len() > 10);
        assert_eq!(
            serde_json::from_str::<Vec<SavedCharacter>>(&folder.read("characters.json")).unwrap(),
            expected
        );
        let bytes = std::fs::read(folder.path("characters.postcard")).unwrap();
        assert_eq!(
            postcard::from_bytes::<Vec<SavedCharacter>>(&bytes).unwrap(),
            expected
        );
    }
}

#[test]
fn old_sightings_and_repositories_open_from_a_format_without_field_names() {
    for (folder, _) in releases() {
        let [seen, learned] = ["sightings", "repository"]
            .map(|name| std::fs::read(folder.path(&format!("{name}.postcard"))).unwrap());
        assert!(seen.len() > 100);
        let [old, expected] = [postcard::from_bytes(&seen).unwrap(), sightings(&folder)];
        assert_eq!(serde_json::json!(old), serde_json::json!(expected));
        assert_eq!(
            postcard::from_bytes::<Repository>(&learned).unwrap(),
            repository(&folder)
        );
    }
}

#[test]
fn old_traces_strategies_checkpoints_and_shards_open() {
    for (folder, names) in releases() {
        for name in names.iter().filter(|name| name.ends_with(".jsonl")) {
            let mut lines = folder
                .read(name)
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect::<Vec<serde_json::Value>>();
            let who = lines
                .iter()
                .find_map(|line| line["who"].as_str().filter(|_| line["kind"] == "choice"))
                .unwrap()
                .to_owned();
            let tick = lines.pop().unwrap()["tick"].to_string();
            let answer = folder
                .run_with(&["explain", name, "--who", &who, "--tick", &tick, "--json"])
                .ok();
            let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
            assert!(answer["sections"]["choice"].is_array(), "{name}");
            folder.run(&format!("report {name} page.html")).ok();
        }
        assert!(
            folder.json("duel strategy.json hard --duels 200")[0]["won"]
                .as_u64()
                .unwrap()
                > 120
        );
        for training in [TRAINING, BATTLE_TRAINING] {
            assert_holds(&folder.run(training).ok(), "Going on from episode");
        }
        folder.run("merge shard-1-of-1.json --out merged").ok();
        for name in names
            .iter()
            .filter(|name| name.ends_with(".toml") || *name == "results.json")
        {
            folder.run(&format!("check {name}")).ok();
        }
    }
}

#[test]
#[ignore = "it writes the samples of a new format"]
fn write_the_samples() {
    let (folder, target) = (Folder::new(), shelf().join(NEWEST));
    assert!(!target.exists(), "samples are never rewritten");
    let mut names = Vec::new();
    for scenario in folder.json("list") {
        let name = scenario["name"].as_str().unwrap();
        let run = format!(
            "run {name} -q {}",
            if name == "crowd" {
                "--characters 20"
            } else {
                ""
            }
        );
        let ticks = folder.json(&run).pop().unwrap()["ticks"].as_u64().unwrap();
        let ticks = if name == "ambush" { 25 } else { ticks * 2 / 3 };
        folder
            .run(&format!("{run} --ticks {ticks} --save {name}.save"))
            .ok();
        names.push(format!("{name}.save"));
    }
    let characters = characters(&folder, &names);
    folder.write("characters.json", serde_json::to_vec(&characters).unwrap());
    folder.write(
        "characters.postcard",
        postcard::to_stdvec(&characters).unwrap(),
    );
    folder.write(
        "repository.json",
        include_str!("../../scenarios/skirmish/strategies.json"),
    );
    folder.write(
        "repository.postcard",
        postcard::to_stdvec(&repository(&folder)).unwrap(),
    );
    folder.write(
        "sightings.postcard",
        postcard::to_stdvec(&sightings(&folder)).unwrap(),
    );
    folder.write("learner.toml", "extends = \"werewolf-de\"\n");
    folder.write("experiment.toml", "learners = [\"sarsa\", \"learner.toml\"]\nopponents = [\"hard\"]\nepisodes = [300]\nrepeats = 2\n");
    folder.write(
        "rules.toml",
        "time_limit = 200\ngoal.reward = { health = 1 }\n",
    );
    for command in [
        "run ambush -q --ticks 28 --who archer --trace tree.jsonl",
        "run commute -q --ticks 8 --trace network.jsonl",
        "run checkpoint -q --ticks 30 --trace dilemma.jsonl",
        "run companion -q --who pip --trace routes.jsonl",
        "run startle -q --ticks 40 --who worker --trace stress.jsonl",
        "run skirmish -q --ticks 16 --who blue_captain --trace battle.jsonl",
        "train --against hard --episodes 5000",
        "experiment experiment.toml --shard 1/1 --out .",
        "merge shard-1-of-1.json --out merged",
    ] {
        folder.run(command).ok();
    }
    std::fs::rename(
        folder.path("merged/results.json"),
        folder.path("results.json"),
    )
    .unwrap();
    folder.kill_once_it_writes(TRAINING, "training.checkpoint");
    folder.write(
        "sparring.toml",
        include_str!("../stored/format-1/sparring.toml"),
    );
    folder
        .run("train sparring.toml --against random --episodes 50")
        .ok();
    folder.kill_once_it_writes(BATTLE_TRAINING, "sparring.checkpoint");

    std::fs::create_dir_all(&target).unwrap();
    for file in folder.path("").read_dir().unwrap().map(Result::unwrap) {
        if file.path().is_file() && !file.file_name().to_string_lossy().starts_with('.') {
            std::fs::copy(file.path(), target.join(file.file_name())).unwrap();
        }
    }
}
