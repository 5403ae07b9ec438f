//! No command loses a file or hides a failure.

use std::process::{Command, Stdio};

use crate::{Folder, assert_holds};

const TREE: &str = "root = { when = 'fear > 0.5 && distance < 3', do = { action = 'flee' } }";

/// The exit code of a command whose output nobody reads.
fn unread(here: &Folder, line: &str) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sim-harness"));
    let mut child = command
        .args(line.split(' '))
        .current_dir(here.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.wait().unwrap().code()
}

#[test]
fn a_closed_pipe_costs_neither_a_file_nor_the_exit_code() {
    let here = Folder::with(&[
        ("t.toml", TREE),
        (
            "s.toml",
            "ticks = 3000\nmap.rows = '..'\nactions.hum = { duration = 0.1, text = 'hum' }\ncharacters.a = { start = [0, 0], brain.root.action = 'hum' }\nexpect = [{ who = 'a', always = { feels = 'fear', above = 0.9 } }]",
        ),
    ]);
    assert_eq!(
        unread(&here, "tree t.toml --ticks 20000 --dot t.dot"),
        Some(0)
    );
    assert_holds(&here.read("t.dot"), "flee");
    assert_eq!(
        unread(&here, "run s.toml --json"),
        Some(1),
        "{}",
        here.run("check s.toml").stderr
    );
}

#[test]
fn only_our_own_files_are_replaced() {
    let plan = "learners = ['sarsa']\nopponents = ['random']\nepisodes = [4]\nrepeats = 2\nduels = 2\ncurve = { points = 2, duels = 2 }";
    let here = Folder::with(&[("t.toml", TREE), ("m.txt", "..."), ("e.toml", plan)]);
    for (command, file, own) in [
        (
            "path m.txt --from 0,0 --to 2,0 --svg a.svg",
            "a.svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="9"></svg>"#,
        ),
        (
            "tree t.toml --dot a.dot",
            "a.dot",
            "digraph tree {\n  a -> b\n}",
        ),
        (
            "tree t.toml --xml a.xml",
            "a.xml",
            "<?xml version='1.0'?><root/>",
        ),
        ("experiment e.toml --out out", "out/results.json", "{}"),
        ("experiment e.toml --out out", "out/wins.csv", "team,wins"),
        (
            "experiment e.toml --out out --shard 1/2",
            "out/shard-1-of-2.json",
            "[]",
        ),
        ("schemas out", "out/tree.schema.json", "{}"),
    ] {
        here.write(file, own);
        assert_holds(&here.run(command).refused(), "choose another name");
        assert_eq!(here.read(file), own);
        std::fs::remove_file(here.path(file)).unwrap();
        here.run(command).ok();
        here.run(command).ok();
    }
    assert_holds(
        &here.run("run stranger --trace a --save out/../a").refused(),
        "named twice",
    );
}

#[test]
fn a_failed_new_leaves_nothing_in_the_way() {
    let here = Folder::with(&[
        ("mine/profiles", "a file where a folder is needed"),
        ("mine/trees", ""),
    ]);
    here.run("new mine --from ambush").refused();
    ["mine/profiles", "mine/trees"]
        .iter()
        .for_each(|file| std::fs::remove_file(here.path(file)).unwrap());
    here.run("new mine --from ambush").ok();
}

#[test]
fn a_tree_goes_to_groot_with_a_palette_of_the_scenarios_actions() {
    let here = Folder::with(&[("t.toml", TREE)]);
    here.run("tree t.toml --xml t.xml").ok();
    for file in ["t.toml", "t.xml"] {
        let ticks = here
            .run(&format!(
                "tree {file} --feel fear=0.7 --measure distance=2 --draw"
            ))
            .ok();
        assert_holds(&ticks, "flee:S");
        assert_holds(&ticks, "fear was 0.70, distance was 2");
    }
    here.run("schemas out --scenario heist").ok();
    assert_holds(&here.read("out/palette.xml"), r#"<Action ID="steal""#);
    assert_holds(&here.read("out/palette.xml"), r#"<Condition ID="Feel""#);
}
