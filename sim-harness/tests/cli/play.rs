//! The `play` command, and the village.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

fn village() -> Folder {
    let here = Folder::new();
    here.run("new . --from village").ok();
    here
}

#[test]
fn the_village_is_won_by_kindness_or_by_rivalry_and_lost_by_rudeness_to_all() {
    for (solution, ending, moved_by) in [
        ("kindness", "won", "happy_for"),
        ("rivalry", "won", "gloating"),
        ("rudeness", "lost", "pity"),
    ] {
        let lines = village().json(&format!("play . --input solutions/{solution}.txt"));
        assert_eq!(lines.last().unwrap()["ending"], ending, "{solution}");
        assert!(
            matching(&lines, &json!({ "kind": "refused" })).is_empty(),
            "{solution}"
        );
        let merchants = matching(
            &lines,
            &json!({ "kind": "felt", "who": "Bearded Merchant" }),
        );
        assert_eq!(
            merchants
                .iter()
                .find(|felt| felt["intensity"].as_f64() > Some(0.3))
                .unwrap()["emotion"],
            moved_by
        );
    }
}

#[test]
fn without_moods_no_step_can_be_taken() {
    let lines = village().json("play . --input solutions/kindness.txt --set appraisal=false");
    assert!(lines.last().unwrap()["ending"].is_null());
    assert_eq!(
        matching(&lines, &json!({ "command": "buy rope bearded" }))[0]["text"],
        "Bearded Merchant will sell you no rope at a price that you can pay."
    );
}

#[test]
fn a_typist_is_helped_and_a_file_is_refused_at_its_line() {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("sim-harness");
    let output = command
        .args(["play", "village"])
        .write_stdin(
            "help\nlook\nmap\ncomfrot girl\ncomfort merchant\ncomfort\nquit\ninsult girl\n",
        )
        .output()
        .unwrap();
    let told = String::from_utf8(output.stdout).unwrap();
    let parts = [
        "comfort TARGET",
        "Sad Girl (shy)",
        "#..@...#",
        "did you mean `comfort`?",
        "could be `Bearded Merchant` or `Skinny Merchant`",
        "needs a target",
        "0 ticks",
    ];
    parts.iter().for_each(|part| assert_holds(&told, part));
    let here = Folder::with(&[("in.txt", "look\r\n\r\ncomfort gril")]);
    assert_holds(
        &here.run("play village --input in.txt").refused(),
        "in.txt:3: unknown target `gril`",
    );
    assert_holds(
        &here.run("play ambush --input in.txt").refused(),
        "--as NAME",
    );
}
