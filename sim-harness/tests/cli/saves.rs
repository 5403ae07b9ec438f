//! `--save` and `--resume`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Folder, assert_holds};

#[test]
fn every_scenario_saved_at_random_ticks_resumes_to_the_digest_of_an_unbroken_run() {
    let (folder, mut rng) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(11));
    for scenario in folder.json("list") {
        let name = scenario["name"].as_str().unwrap();
        let end = folder
            .json(&format!("run {name} -q --seed 3"))
            .pop()
            .unwrap();
        let ticks = end["ticks"].as_u64().unwrap();
        let mut stops = [(); 3].map(|()| rng.random_range(0..=ticks));
        stops.sort_unstable();
        folder
            .run(&format!(
                "run {name} -q --seed 3 --ticks {} --save s",
                stops[0]
            ))
            .ok();
        for stop in &stops[1..] {
            folder
                .run(&format!("run -q --resume s --ticks {stop} --save s"))
                .ok();
        }
        assert_eq!(
            folder.json("run -q --resume s").pop().unwrap(),
            end,
            "{name} at {stops:?}"
        );
    }
}

#[test]
fn a_resumed_run_tells_the_rest_of_the_same_events() {
    let folder = Folder::new();
    for name in ["ambush", "skirmish"] {
        folder
            .run(&format!("run {name} -q --ticks 20 --save s"))
            .ok();
        let mut rest = folder.json(&format!("run {name}"));
        rest.retain(|line| line["tick"].as_u64().is_none_or(|tick| tick >= 20));
        assert_eq!(folder.json("run --resume s"), rest);
    }
}

#[test]
fn a_run_saved_at_its_end_can_be_made_longer() {
    let folder = Folder::new();
    folder.run("run ambush -q --save s").ok();
    assert_eq!(
        folder.digest("run -q --resume s --ticks 200"),
        folder.digest("run ambush -q --ticks 200")
    );
    assert_holds(
        &folder.run("run --resume s --ticks 100").refused(),
        "the save is from after 160 ticks",
    );
}

#[test]
fn a_save_holds_its_scenario_its_map_and_its_settings() {
    let folder = Folder::with(&[("field.txt", &"..............................\n".repeat(9))]);
    folder.run("new a --from ambush").ok();
    let run = "run a -q --seed 5 --map field.txt --set characters.archer.profile.personality.neuroticism=0.9";
    let digest = folder.digest(run);
    folder.run(&format!("{run} --ticks 25 --save s")).ok();
    assert_eq!(folder.digest(&format!("{run} --resume s")), digest);

    folder.write("a/profiles/human.toml", "groups = [\"humans\"]");
    assert_holds(
        &folder.run("run a --resume s").stderr,
        "human.toml has changed since the save",
    );
    assert_eq!(folder.digest("run a -q --resume s"), digest);
    std::fs::remove_dir_all(folder.path("a")).unwrap();
    std::fs::remove_file(folder.path("field.txt")).unwrap();
    assert_eq!(folder.digest("run -q --resume s"), digest);
    assert_holds(&folder.run("check s").ok(), "ok (save)");
}

#[test]
fn a_truncated_damaged_newer_or_foreign_save_is_refused_by_name() {
    let folder = Folder::new();
    folder
        .run("run ambush -q --ticks 30 --save s --trace t.jsonl")
        .ok();
    let whole = std::fs::read(folder.path("s")).unwrap();
    for length in [0, 5, 21, 22, 30, whole.len() / 2, whole.len() - 1] {
        folder.write("cut", &whole[..length]);
        assert_eq!(
            folder.run("run --resume cut").refused(),
            "error: cut: the save is cut short\n",
            "{length}"
        );
    }
    for position in [40, whole.len() / 2, whole.len() - 6] {
        let mut damaged = whole.clone();
        damaged[position] ^= 1;
        folder.write("damaged", damaged);
        assert_holds(
            &folder.run("run --resume damaged").refused(),
            "damaged: the save is ",
        );
    }
    folder.write("newer", [b"Affect save, format 3", &whole[21..]].concat());
    for (command, complaint) in [
        (
            "run --resume newer",
            "newer: format 3 is newer than this release",
        ),
        ("run --resume t.jsonl", "t.jsonl: this is no save"),
        (
            "run stealth --resume s",
            "s: this is a save of `ambush`, not of `stealth`",
        ),
        ("run --resume s --seed 9", "another `--seed`"),
        ("run --resume s --set ticks=9", "another `--set`"),
        ("run s", "run --resume"),
        (
            "run ambush --save t.jsonl",
            "holds something that is no save",
        ),
        ("run ambush --save x --trace ./x", "named twice"),
    ] {
        assert_holds(&folder.run(command).refused(), complaint);
    }
}

/// The limit on a file's size kills the process in the middle of its write.
#[cfg(unix)]
#[test]
fn a_kill_during_saving_leaves_the_old_save_whole() {
    let folder = Folder::new();
    folder.run("run ambush -q --ticks 10 --save s").ok();
    let old = std::fs::read(folder.path("s")).unwrap();
    let killed = std::process::Command::new("sh")
        .args([
            "-c",
            "ulimit -c 0; ulimit -f 2; exec \"$0\" run ambush -q --ticks 40 --save s",
        ])
        .arg(env!("CARGO_BIN_EXE_sim-harness"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert_eq!(
        killed.status.code(),
        None,
        "it should have died of a signal"
    );
    assert_eq!(std::fs::read(folder.path("s")).unwrap(), old);
    assert_eq!(
        folder.digest("run -q --resume s"),
        folder.digest("run ambush -q")
    );
}

#[test]
fn a_trace_of_a_resumed_run_does_not_invent_the_cause_of_a_mood() {
    let folder = Folder::new();
    folder.run("run ambush -q --ticks 24 --save s").ok();
    folder.run("run -q --resume s --trace t.jsonl").ok();
    let answer = folder.run("explain t.jsonl --who archer --tick 26").ok();
    assert_holds(
        &answer,
        "it was already afraid, from before the trace began",
    );
}
