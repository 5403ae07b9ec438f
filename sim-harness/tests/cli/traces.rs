//! `--trace`, `explain` and `report`.

use serde_json::{Value, json};

use super::{Folder, assert_holds, matching};

fn lines_of(folder: &Folder, name: &str) -> Vec<Value> {
    let text = folder.read(name);
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn traced(command: &str) -> (Folder, Vec<Value>) {
    let folder = Folder::new();
    folder.run(&format!("{command} --trace t.jsonl")).ok();
    let lines = lines_of(&folder, "t.jsonl");
    (folder, lines)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn recording_changes_neither_the_digest_nor_the_story_of_any_scenario() {
    let folder = Folder::new();
    for scenario in crate::matching(&folder.json("list"), &json!({ "world": "grid" })) {
        let name = scenario["name"].as_str().unwrap();
        // A whole crowd is dear to trace.
        let size = if ["crowd", "city"].contains(&name) {
            "--characters 30"
        } else {
            ""
        };
        let run = format!("run {name} --ticks 130 {size}");
        assert_eq!(
            folder.json(&format!("{run} --trace t.jsonl")),
            folder.json(&run),
            "{run}"
        );
        assert_eq!(
            folder.digest(&format!("{run} -q --report r.html")),
            folder.digest(&format!("{run} -q"))
        );
    }
    let duel = folder.json("duel smart all --trace t.jsonl");
    assert_eq!(duel, folder.json("duel smart all"));
}

#[test]
fn a_trace_holds_the_feelings_moods_and_deeds_that_the_run_tells() {
    let (folder, trace) = traced("run ambush");
    assert_eq!(
        (&trace[0]["kind"], &trace[0]["format"]),
        (&json!("trace"), &json!(1))
    );
    let told = folder.json("run ambush");
    for (kind, keys) in [
        ("felt", &["emotion", "intensity", "cause"][..]),
        ("began", &["action", "target"]),
    ] {
        let of = |lines: &[Value]| -> Vec<Vec<Value>> {
            let own = matching(lines, &json!({ "kind": kind, "who": "Archer" }));
            own.iter()
                .map(|line| {
                    keys.iter()
                        .chain(&["tick"])
                        .map(|key| line[key].clone())
                        .collect()
                })
                .collect()
        };
        assert!(!of(&told).is_empty());
        assert_eq!(of(&trace), of(&told));
    }
    let turn = json!({ "kind": "mood", "who": "Archer", "was": "calm" });
    assert_eq!(
        matching(&trace, &turn)[0]["tick"],
        matching(&told, &turn)[0]["tick"]
    );
}

#[test]
fn why_the_archer_ran_is_one_command_and_agrees_with_the_trace() {
    let (folder, trace) = traced("run ambush");
    let answer = folder.run("explain ambush --who archer --why run").ok();
    assert_eq!(
        answer,
        folder.run("explain t.jsonl --who archer --why run").ok()
    );

    let ran = matching(
        &trace,
        &json!({ "kind": "began", "who": "Archer", "action": "run_away" }),
    )[0];
    assert_holds(&answer, &format!("At tick {} ", ran["tick"]));
    let turn = matching(
        &trace,
        &json!({ "kind": "mood", "who": "Archer", "mood": "afraid" }),
    )[0];
    // Summed here from the single feelings, which the recorder's own sum must match.
    let fears = matching(
        &trace,
        &json!({ "kind": "felt", "who": "Archer", "emotion": "fear" }),
    );
    let fears = fears.iter().filter(|felt| {
        felt["cause"]["tag"] == "be_hurt" && number(&felt["tick"]) <= number(&turn["tick"])
    });
    let fears: Vec<f64> = fears.map(|felt| number(&felt["intensity"])).collect();
    let total: f64 = fears.iter().sum();
    assert_holds(
        &answer,
        &format!(
            r#"over "be hurt", and others ({} times, {total:.2} in all)"#,
            fears.len()
        ),
    );
    assert_holds(&answer, r#"It rates the outcome "be hurt" -0.60"#);
    assert_holds(&answer, r#"The one for calm, which had chosen "shoot""#);

    // It is also the archer's last turning point, and what its tick says.
    let at_its_tick = folder
        .run(&format!(
            "explain t.jsonl --who ARCHER --tick {}",
            ran["tick"]
        ))
        .ok();
    assert!(answer.starts_with(&at_its_tick));
    assert!(
        folder
            .run("explain t.jsonl --who archer")
            .ok()
            .starts_with(&at_its_tick)
    );
}

#[test]
fn why_the_thief_went_the_long_way_is_one_command_and_agrees_with_the_trace() {
    let (folder, trace) = traced("run stealth");
    let route = matching(&trace, &json!({ "kind": "route", "who": "Thief" }))[0];
    let answer = folder.run("explain stealth --who thief").ok();
    for cost in [&route["cost"], &route["shortest"]] {
        let [total, length, exposure] =
            [&cost["total"], &cost["length"], &cost["layers"]["exposure"]].map(number);
        assert_holds(
            &answer,
            &format!("{total:.1} (length {length:.1}, exposure {exposure:+.1})"),
        );
    }
    assert_holds(&answer, r#"That lost on "exposure""#);
    assert!(
        !matching(
            &trace,
            &json!({ "kind": "heat", "who": "Thief", "layer": "exposure" })
        )
        .is_empty()
    );
}

#[test]
fn snapshot_of_an_explanation_for_each_kind_of_brain() {
    let folder = Folder::new();
    folder
        .run("train --against hard --episodes 2000 --out learned.json")
        .ok();
    folder.run("duel learned.json all --trace duel.jsonl").ok();
    folder.run("duel --trace smart.jsonl").ok();
    let questions = [
        "ambush --who archer",
        "companion --who pip",
        "fighter --who frightened --tick 20",
        "commute --who hasty --tick 10",
        "checkpoint --who guard --why search",
        "startle --who worker --why flight",
        "duel.jsonl --who learned --tick 0",
        "duel.jsonl --who all --tick 0",
        "smart.jsonl --who smart --tick 30",
    ];
    let answers = questions.map(|question| {
        format!(
            "$ explain {question}\n{}",
            folder.run(&format!("explain {question}")).ok()
        )
    });
    insta::assert_snapshot!("explanations", answers.join("\n"));
}

#[test]
fn a_condition_that_was_asked_long_ago_and_a_reading_still_explain_a_choice() {
    let folder = Folder::with(&[(
        "s.toml",
        r#"
        ticks = 20
        map.rows = "..."
        stats.nerves = { feels = "fear" }
        actions = { stand = {}, duck = { duration = 2 }, crawl = { duration = 9 }, sing = {} }
        [characters.Ann]
        start = [0, 0]
        stats.nerves = 0.7
        brain.root.selector = [
          { when = { feel = "fear", below = 0.2 }, do = { action = "stand" } },
          { sequence = [{ feel = "fear", above = 0.6 }, { action = "duck" }, { action = "crawl" }] },
          { action = "sing" },
        ]
    "#,
    )]);
    let answer = folder.run("explain s.toml --who ann --why crawl").ok();
    assert_holds(
        &answer,
        r#""stand" ranks higher, but "fear below 0.2" did not hold (it was 0.70)."#,
    );
    assert_holds(
        &answer,
        r#"because "fear above 0.6" held (it was 0.70) and "duck" was done."#,
    );
}

#[test]
fn who_keeps_only_the_lines_of_those_characters() {
    let (_, whole) = traced("run ambush");
    let (folder, part) = traced("run ambush --who archer --who orc");
    let mut names: Vec<_> = part
        .iter()
        .filter_map(|line| line["who"].as_str())
        .collect();
    names.sort_unstable();
    names.dedup();
    assert_eq!(names, ["Archer", "Orc 1", "Orc 2"]);
    let felt = json!({ "who": "Archer", "kind": "felt" });
    assert_eq!(matching(&part, &felt), matching(&whole, &felt));
    assert_holds(
        &folder
            .run("run ambush --trace t.jsonl --who arher")
            .refused(),
        "did you mean `Archer`?",
    );
    assert_eq!(lines_of(&folder, "t.jsonl"), part);
}

#[test]
fn a_trace_cut_short_anywhere_still_opens() {
    let folder = Folder::new();
    folder.run("new a --from ambush").ok();
    folder.edit(
        "a/scenario.toml",
        "characters.Knight",
        "characters.\"Rytíř\"",
    );
    folder.run("run a --ticks 40 --trace t.jsonl").ok();
    let (whole, answer) = (
        folder.read("t.jsonl"),
        folder.run("explain t.jsonl --who archer --tick 10").ok(),
    );
    let in_a_letter = whole.rfind('í').unwrap() + 1;
    for length in [whole.len() - 2, whole.len() / 2, in_a_letter] {
        folder.write("cut.jsonl", &whole.as_bytes()[..length]);
        assert_eq!(
            folder.run("explain cut.jsonl --who archer --tick 10").ok(),
            answer
        );
        let ran = folder.run("report cut.jsonl r.html");
        assert_holds(&ran.stderr, "the trace is cut short here");
        ran.ok();
    }
}

#[test]
fn what_is_wrong_with_a_trace_or_a_question_is_said() {
    let (folder, _) = traced("run ambush");
    let whole = folder.read("t.jsonl");
    folder.write(
        "newer.jsonl",
        whole.replacen("\"format\":1", "\"format\":2", 1),
    );
    folder.write(
        "damaged.jsonl",
        whole.replacen("\"kind\":\"cast\"", "\"kind\" \"cast\"", 1),
    );
    folder.write("foreign.jsonl", "{\"at\":1}\n");
    for (question, complaint) in [
        (
            "newer.jsonl --who archer",
            "newer.jsonl:1: format 2 is newer",
        ),
        (
            "damaged.jsonl --who archer",
            "damaged.jsonl:3: expected `:`",
        ),
        ("foreign.jsonl --who archer", "this is no trace"),
        ("t.jsonl --who archr", "did you mean `Archer`?"),
        (
            "t.jsonl --who archer --tick 160",
            "the run ends at tick 159",
        ),
        (
            "t.jsonl --who archer --why dance",
            "is called `dance`; without `--why` you get its turning points, or try one of: afraid, anger,",
        ),
        ("t.jsonl --who archer --seed 2", "go with a scenario"),
    ] {
        assert_holds(
            &folder.run(&format!("explain {question}")).refused(),
            complaint,
        );
    }
    // What a later release adds is passed over.
    folder.write(
        "later.jsonl",
        whole.replacen(
            "\n",
            "\n{\"tick\":0,\"at\":0,\"kind\":\"omen\",\"sky\":\"red\"}\n",
            1,
        ),
    );
    folder.run("explain later.jsonl --who archer").ok();
}

#[test]
fn a_record_never_overwrites_a_file_of_another_kind() {
    let folder = Folder::new();
    folder.run("new a --from ambush").ok();
    let scenario = folder.read("a/scenario.toml");
    for command in [
        "run a --trace",
        "run a --report",
        "report ambush",
        "duel --trace",
    ] {
        assert_holds(
            &folder.run(&format!("{command} a/scenario.toml")).refused(),
            "choose another name",
        );
    }
    assert_eq!(folder.read("a/scenario.toml"), scenario);
    assert_holds(
        &folder.run("run a --report nowhere/r.html").refused(),
        "cannot write `nowhere/r.html`",
    );
}

#[test]
fn a_report_is_the_same_from_a_run_and_from_its_trace() {
    let (folder, _) = traced("run stealth --report run.html");
    folder.run("report t.jsonl trace.html").ok();
    assert!(folder.read("run.html") == folder.read("trace.html"));
}

#[test]
fn a_fighters_flight_is_explained_from_events_to_each_level_of_his_mind() {
    let (folder, trace) = traced("run skirmish");
    let told = folder.json("run skirmish");
    let broken = json!({ "kind": "mood", "mood": "broken" });
    let turn = matching(&trace, &broken)[0];
    let same = json!({ "mood": "broken", "who": turn["who"], "tick": turn["tick"] });
    assert_eq!(matching(&told, &same).len(), 1);
    let who = turn["who"].as_str().unwrap();
    let answer = folder
        .run_with(&["explain", "skirmish", "--who", who, "--why", "safety"])
        .ok();
    for part in [
        "is broken, and runs for safety",
        "to broken, pushed by:",
        "for movement chose \"escape\"",
        "for combat chose",
    ] {
        assert_holds(&answer, part);
    }
    // Every decision starts something, even if it is the same as the last.
    let count = |lines: &[Value], kind, key: &str| {
        let own = matching(
            lines,
            &json!({ "kind": kind, "who": who, "level": "combat" }),
        );
        own.iter().filter(|line| !line[key].is_null()).count()
    };
    assert_eq!(
        count(&trace, "choice", "starts"),
        count(&told, "decided", "action")
    );
}
