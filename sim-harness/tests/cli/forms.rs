//! Every kind of file in the forms that people save it in.

use serde_json::json;

use crate::files::saved_forms;
use crate::{Folder, assert_holds};

/// A copy of `tests/samples`, which also seeds the fuzzer.
fn samples() -> Folder {
    let here = Folder::new();
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for folder in ["", "parts/"] {
        for entry in samples.join(folder).read_dir().unwrap().flatten() {
            if let Ok(bytes) = std::fs::read(entry.path()) {
                here.write(&format!("{folder}{}", entry.file_name().display()), bytes);
            }
        }
    }
    here
}

#[test]
fn every_kind_of_file_reads_the_same_however_it_was_saved() {
    let here = samples();
    here.run("train --episodes 2 --learner sarsa").ok();
    here.run("run stranger --trace trace.jsonl").ok();
    for (command, files) in [
        (
            "appraise profile.xml events.jsonl --as Otto",
            &["profile.xml", "events.jsonl"][..],
        ),
        ("tree tree.xml --ticks 3", &["tree.xml", "parts/door.xml"]),
        (
            "path moving-ai.map --scen queries.scen",
            &["moving-ai.map", "queries.scen"],
        ),
        (
            "path rows.txt --costs costs.csv --from 0,0 --to 2,0",
            &["rows.txt", "costs.csv"],
        ),
        (
            "path tiled.tmx --from 0,0 --to 2,0",
            &["tiled.tmx", "parts/tiles.tsx", "parts/crate.tx"],
        ),
        (
            "path ldtk.ldtk --level Cellar --from 0,0 --to 3,0",
            &["ldtk.ldtk", "parts/cellar.ldtkl"],
        ),
        ("duel strategy.json --duels 2", &["strategy.json"]),
        ("explain trace.jsonl --who Baker", &["trace.jsonl"]),
    ] {
        let expected = here.run(command).ok();
        let mut forms: Vec<_> = files
            .iter()
            .map(|file| saved_forms(&here.read(file)))
            .collect();
        while !forms[0].is_empty() {
            for (file, forms) in files.iter().zip(&mut forms) {
                here.write(file, forms.remove(0));
            }
            assert_eq!(here.run(command).ok(), expected, "{command}");
        }
    }
}

#[test]
fn each_sample_map_has_the_same_wall() {
    let here = samples();
    for map in [
        "moving-ai.map",
        "rows.txt",
        "tiled.tmx",
        "infinite.tmx",
        "ldtk.ldtk",
    ] {
        let line = &here.json(&format!(
            "path {map} --neighbours eight --from 0,0 --to 2,0"
        ))[0];
        assert_eq!(line["length"], json!(8.0), "{map}");
    }
}

#[test]
fn an_empty_file_is_a_failed_export() {
    let here = samples();
    here.write("empty", "\u{FEFF} \n");
    for (command, cause) in [
        (
            "appraise empty events.jsonl --as Otto",
            "empty: the file is empty",
        ),
        ("duel --rules empty", "empty: the file is empty"),
        (
            "path rows.txt --scen empty",
            "empty: the file holds no queries",
        ),
    ] {
        assert_holds(&here.run(command).refused(), cause);
    }
}

#[test]
fn events_may_have_comments_and_their_lines_are_counted_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let events = ["// Noon", "{\"at\":2}", "", "{\"at\":1}"].join(end);
        let complaint = Folder::with(&[("e.jsonl", &events)])
            .run("check e.jsonl")
            .refused();
        assert_eq!(
            complaint,
            "error: e.jsonl:4: `at`: time runs backwards, from 2 s\n"
        );
    }
}

#[test]
fn events_saved_as_a_json_list_draw_one_piece_of_advice() {
    let list = serde_json::to_string_pretty(&json!([{ "at": 1 }, { "at": 2 }])).unwrap();
    let complaint = Folder::with(&[("e.jsonl", &list)])
        .run("check e.jsonl")
        .refused();
    assert_holds(&complaint, "e.jsonl:1: this is JSON, not JSON Lines");
    assert_eq!(complaint.lines().count(), 1);
}

#[test]
fn a_cost_that_may_have_a_thousands_separator_is_not_guessed_at() {
    let here = Folder::with(&[("m.txt", "...")]);
    let command = "path m.txt --costs c.csv --from 0,0 --to 1,0";
    for (costs, mean) in [
        ("1;1,250;1", 1.125),
        ("1,1.250,1", 1.125),
        ("1;1.250;0.5", 1.125),
        ("1,\"1,250\",\"0,5\"", 1.125),
    ] {
        here.write("c.csv", costs);
        assert_eq!(here.json(command)[0]["cost"], json!(mean), "{costs}");
    }
    for costs in ["1,\"1,250\",1", "1\t1,250\t0.5", "1;1.250;0,5", "1;1.250;1"] {
        here.write("c.csv", costs);
        assert_holds(
            &here.run(command).refused(),
            "250` may mean thousands or decimals",
        );
    }
}

#[test]
fn a_trace_whose_keys_were_sorted_explains_the_same() {
    let here = Folder::new();
    here.run("run snack --trace t.jsonl").ok();
    let expected = here.run("explain t.jsonl --who Sam").ok();
    assert_holds(&expected, "The runner-up");
    let sorted = |line: &str| {
        let mut line: serde_json::Value = line.parse().unwrap();
        line.sort_all_objects();
        format!("{line}\n")
    };
    here.write(
        "t.jsonl",
        here.read("t.jsonl").lines().map(sorted).collect::<String>(),
    );
    assert_eq!(here.run("explain t.jsonl --who Sam").ok(), expected);
}

#[test]
fn a_chooser_with_trees_is_not_taken_for_a_battles_mind() {
    let here = Folder::new();
    here.write(
        "trade.toml",
        include_str!("../../scenarios/city/trade.toml"),
    );
    let told = here.run("check trade.toml").ok();
    assert!(
        told.starts_with("trade.toml: ok") && !told.contains("battle"),
        "{told}"
    );
}
