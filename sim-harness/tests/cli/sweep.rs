//! `sweep`, held to what separate runs tell.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

const SCENE: &str = r#"ticks = 30
tick = 2
map.rows = ["....", "...."]
stats.luck = { min = 0, start = 3, when_empty = { effects = [{ remove = "target" }] } }
events.jeer.consequences = ["be_jeered"]
actions.gamble = { chance = 0.7, miss = { event = "jeer", effects = [{ stat = "luck", add = -1 }] }, target = "self" }
things.dice.start = [0, 0]
endings = [{ name = "ruin", when = { count = "player", below = 1 } }]
expect = [{ who = "player", sometime = { did = "gamble", above = 4 } }, { who = "player", never = { mood = "sore" }, by = 4 }]
[characters.player]
count = 2
start = { from = [0, 0], to = [3, 1] }
profile = { consequences.be_jeered = -0.9, mood.half_life = 5, moods = { calm = [[0, 0, 0]], sore = [[-0.3, -0.1, -0.3]] } }
brain.calm.root.action = "gamble"
brain.sore.root.action = "wander"
"#;

/// Counts by `kind` and `name`, worked out from the lines of one run.
fn recount(lines: &[Value], counts: &mut BTreeMap<(String, String), u64>) {
    let mut add = |kind: &str, name: &Value, count| {
        *counts
            .entry((kind.to_owned(), name.as_str().unwrap().to_owned()))
            .or_default() += count
    };
    let end = lines.last().unwrap();
    for last in matching(lines, &json!({ "kind": "final" }))
        .into_iter()
        .filter(|last| !last["mood"].is_null())
    {
        let own = |kind: &str| matching(lines, &json!({ "kind": kind, "who": last["who"] }));
        let (turns, gone) = (
            own("mood"),
            own("left")
                .first()
                .map_or(&end["ticks"], |left| &left["tick"]),
        );
        for tick in 0..gone.as_u64().unwrap() {
            let next_turn = turns
                .iter()
                .find(|turn| turn["tick"].as_u64().unwrap() > tick);
            add(
                "mood",
                next_turn.map_or(&last["mood"], |turn| &turn["was"]),
                1,
            );
        }
        own("began")
            .iter()
            .for_each(|began| add("behavior", &began["action"], 1));
    }
    matching(lines, &json!({ "kind": "expect", "result": "met" }))
        .iter()
        .for_each(|met| add("expect", &met["expect"], 1));
    if !end["ending"].is_null() {
        add("ending", &end["ending"], 1);
    }
}

#[test]
fn the_figures_are_those_of_separate_runs() {
    let here = Folder::with(&[("s.toml", SCENE)]);
    let fixed = "--set characters.player.count=3";
    let swept = here.json(&format!("sweep s.toml --seeds 4..9 {fixed} --vary actions.gamble.chance=0.5..0.9:0.4 --vary stats.luck.start=2,5"));
    assert_eq!(
        swept.last().unwrap(),
        &json!({ "kind": "end", "combinations": 4, "runs": 24 })
    );
    for (chance, luck) in [(0.5, 2), (0.5, 5), (0.9, 2), (0.9, 5)] {
        let mut counts = BTreeMap::new();
        for seed in 4..=9 {
            let ran = here.run(&format!("run s.toml --json --seed {seed} {fixed} --set actions.gamble.chance={chance} --set stats.luck.start={luck}"));
            recount(
                &ran.stdout
                    .lines()
                    .map(|line| serde_json::from_str(line).unwrap())
                    .collect::<Vec<_>>(),
                &mut counts,
            );
        }
        let of = |kind: &str| {
            counts
                .iter()
                .filter(|((own, _), _)| own == kind)
                .map(|(_, count)| count)
                .sum::<u64>()
        };
        let figures = matching(
            &swept,
            &json!({ "values": { "actions.gamble.chance": chance, "stats.luck.start": luck } }),
        );
        assert_eq!(figures.len(), 7);
        for figure in figures {
            let [kind, name] = ["kind", "name"].map(|key| figure[key].as_str().unwrap());
            let count = counts
                .get(&(kind.to_owned(), name.to_owned()))
                .copied()
                .unwrap_or(0);
            let (total, mean) = match kind {
                "mood" => (of(kind), json!(round(count as f64 * 2.0 / 18.0))),
                "behavior" => (of(kind), json!(round(count as f64 / 18.0))),
                _ => (6, Value::Null),
            };
            let expected = [
                json!(count),
                json!(total),
                json!(round(count as f64 / total as f64)),
                mean,
            ];
            assert_eq!(
                ["count", "total", "share", "mean"].map(|key| figure[key].clone()),
                expected,
                "{figure}"
            );
        }
    }
    for kind in ["mood", "behavior", "expect", "ending"] {
        let is_mixed = |figure: &&Value| figure["count"] != 0 && figure["count"] != figure["total"];
        assert!(
            matching(&swept, &json!({ "kind": kind }))
                .iter()
                .any(is_mixed),
            "every {kind} is all or nothing"
        );
    }
}

fn round(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let here = Folder::with(&[("s.toml", SCENE)]);
    let [one, many] = [1, 5].map(|threads| {
        let table = here.run(&format!("sweep s.toml --seeds 9 --vary stats.luck.start=1..7 --threads {threads} --csv out.csv")).ok();
        (table, here.read("out.csv"))
    });
    assert_eq!(one, many);
    assert_holds(&one.0, "Over 9 seeds for each of 7 combinations:");
    assert_eq!(one.0.matches("player: time in each mood").count(), 2);
    assert_eq!(one.1.lines().count(), 1 + 7 * 7);
}

#[test]
fn a_run_cut_short_leaves_expectations_undecided() {
    let here = Folder::with(&[("s.toml", SCENE)]);
    let lines = here.json("sweep s.toml --seeds 3 --ticks 1");
    assert_eq!(
        matching(&lines, &json!({ "kind": "expect" }))[0]["skipped"],
        3
    );
    assert_holds(
        &here.run("sweep s.toml --seeds 3 --ticks 0").ok(),
        "not due",
    );
}

#[test]
fn users_text_stays_text_in_csv_and_numbers_stay_numbers() {
    let here = Folder::with(&[(
        "s.toml",
        &SCENE
            .replace("\"player\"", "'=a,\"b\"'")
            .replace("characters.player", "characters.'=a,\"b\"'"),
    )]);
    here.run("sweep s.toml --seeds 1 --vary title=@x --vary stats.luck.min=-1 --csv out.csv")
        .ok();
    let table = here.read("out.csv");
    assert!(table.starts_with("title,stats.luck.min,kind,who,name,runs,count,total,share,mean,skipped\n'@x,-1,mood,\"'=a,\"\"b\"\"\",calm,1,"), "{table}");
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let here = Folder::with(&[("s.toml", SCENE)]);
    for (flags, complaint) in [
        (
            "--vary actions.gamble.chance=0.5,2",
            "--vary actions.gamble.chance: `chance`: 2 is out of range",
        ),
        ("--vary characters.playr.sight=1", "did you mean `player`?"),
        ("--vary tick=1 --vary tick=2", "`tick` is varied twice"),
        (
            "--vary tick=1..200 --vary ticks=1..200",
            "the limit is 10000 combinations",
        ),
        ("--vary seed=1,2", "`--seeds` gives the seeds"),
        ("--csv no/such.csv", "cannot write `no/such.csv`"),
    ] {
        assert_holds(
            &here
                .run(&format!("sweep s.toml --seeds 1000000 {flags}"))
                .refused(),
            complaint,
        );
    }
}
