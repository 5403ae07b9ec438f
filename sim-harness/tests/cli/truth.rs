//! Each cause that an explanation names is borne out by the trace's own numbers, and matters.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn trace(here: &Folder, run: &str) -> Vec<Value> {
    here.run(&format!("run {run} -q --trace t.jsonl"));
    here.read("t.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn spaced(name: &Value) -> String {
    name.as_str().unwrap().replace('_', " ")
}

/// What `explain` says under `topic` at the tick of `line`.
fn said(here: &Folder, line: &Value, topic: &str, more: &[&str]) -> String {
    let (who, tick) = (line["who"].as_str().unwrap(), line["tick"].to_string());
    let answer = here
        .run_with(
            &[
                &[
                    "explain", "t.jsonl", "--json", "--who", who, "--tick", &tick,
                ],
                more,
            ]
            .concat(),
        )
        .ok();
    let sentences = serde_json::from_str::<Value>(&answer).unwrap()["sections"][topic].take();
    Vec::from_iter(
        list(&sentences)
            .iter()
            .map(|sentence| sentence["text"].as_str().unwrap()),
    )
    .join("\n")
}

/// Each push is made of feelings that came before it, and the strongest is one of those.
fn check_mood(turn: &Value, earlier: &[&Value]) {
    for push in list(&turn["pushes"]) {
        let like = earlier.iter().filter(|line| {
            line["emotion"] == push["emotion"]
                && line["cause"]["tag"] == push["strongest"]["cause"]["tag"]
        });
        let amounts = Vec::from_iter(
            like.map(|line| number(&line["intensity"]) + number(&line["amount"]))
                .filter(|&amount| amount >= 0.0),
        );
        let counted = &amounts[amounts
            .len()
            .checked_sub(number(&push["count"]) as usize)
            .unwrap_or_else(|| panic!("{turn}"))..];
        assert!(
            (counted.iter().sum::<f64>() - number(&push["total"])).abs() < 0.01,
            "{turn}"
        );
        assert!(
            push["strongest"].is_null()
                || counted.iter().copied().fold(0.0, f64::max)
                    == number(&push["strongest"]["intensity"]),
            "{turn}"
        );
    }
    assert!(
        list(&turn["pushes"])
            .iter()
            .map(|push| number(&push["share"]))
            .sum::<f64>()
            < 1.01,
        "{turn}"
    );
    assert_eq!(
        turn["by"] == "feelings",
        !list(&turn["pushes"]).is_empty(),
        "{turn}"
    );
}

/// The route taken is no dearer than the shortest, and a memory that is blamed is one that it has.
fn check_route(route: &Value, earlier: &[&Value]) {
    if !route["memory"].is_null() {
        assert!(
            earlier.iter().any(
                |line| line["kind"] == "memory" && line["id"] == route["memory"]["event"]["id"]
            ),
            "{route}"
        );
        assert!(
            number(&route["shortest"]["layers"]["memories"])
                > number(&route["cost"]["layers"]["memories"]),
            "{route}"
        );
    }
    for cost in [&route["cost"], &route["shortest"]]
        .into_iter()
        .filter(|cost| !cost.is_null())
    {
        let layers: f64 = cost["layers"]
            .as_object()
            .unwrap()
            .values()
            .map(number)
            .sum();
        assert!(
            (["length", "terrain", "floor"]
                .map(|part| number(&cost[part]))
                .iter()
                .sum::<f64>()
                + layers
                - number(&cost["total"]))
            .abs()
                < 0.01,
            "{route}"
        );
    }
}

/// Each condition that is said to have held or not did so, and a network's choice was over its threshold.
fn check_choice(choice: &Value, words: &str, lines: &[Value]) -> usize {
    let nodes = matching(lines, &json!({ "kind": "tree", "id": choice["tree"] }))
        .pop()
        .map_or(&[][..], |tree| list(&tree["nodes"]));
    let mut checked = 0;
    for (verdict, status) in [
        ("\" held", "success"),
        ("\" now held", "success"),
        ("\" did not hold", "failure"),
        ("\" no longer held", "failure"),
    ] {
        for (end, _) in words
            .match_indices(verdict)
            .filter(|_| choice["level"].is_null() && !nodes.is_empty())
        {
            let is_meant = |mark: &&Value| {
                let node = &nodes[number(&mark["node"]) as usize];
                words[..end].ends_with(&format!(
                    "\"{}",
                    spaced(node.get("name").unwrap_or(&node["summary"]))
                ))
            };
            assert!(
                list(&choice["nodes"])
                    .iter()
                    .filter(is_meant)
                    .any(|mark| mark["status"] == status),
                "{words}\n{choice}"
            );
            checked += 1;
        }
    }
    for behavior in list(&choice["behaviors"])
        .iter()
        .filter(|behavior| list(&choice["starts"]).contains(&behavior["name"]))
    {
        assert_holds(
            words,
            &format!("\"{}\" was worth", spaced(&behavior["name"])),
        );
        assert!(
            number(&behavior["value"]) >= number(&behavior["threshold"]),
            "{choice}"
        );
        checked += 1;
    }
    checked
}

#[test]
fn every_named_cause_is_in_the_trace() {
    let (here, mut counts) = (Folder::new(), [0; 4]);
    for scenario in here.json("list") {
        for seed in 1..=3 {
            let name = scenario["name"].as_str().unwrap();
            let limit = match name {
                "crowd" | "city" => "--characters 40 --ticks 60",
                "tavern" => "--ticks 1000",
                _ => "--ticks 200",
            };
            let lines = trace(&here, &format!("{name} --seed {seed} {limit}"));
            let mut histories = std::collections::BTreeMap::<&str, Vec<&Value>>::new();
            for line in &lines {
                let earlier = histories
                    .entry(line["who"].as_str().unwrap_or_default())
                    .or_default();
                match line["kind"].as_str().unwrap() {
                    "mood" => {
                        (
                            check_mood(line, earlier),
                            counts[0] += list(&line["pushes"]).len(),
                        )
                            .0
                    }
                    "route" => {
                        (
                            check_route(line, earlier),
                            counts[1] += usize::from(!line["cost"].is_null()),
                        )
                            .0
                    }
                    "shift" if !line["event"].is_null() => {
                        // The deed is that one's, or is no longer held to be.
                        assert!(
                            [&line["with"], &Value::Null].contains(&&line["event"]["source"]),
                            "{name}: {line}"
                        );
                        counts[2] += 1;
                    }
                    _ => {}
                }
                earlier.push(line);
            }
            // `explain` tells of each character's last choice in a tick.
            let starts = Vec::from_iter(
                lines
                    .iter()
                    .filter(|line| line["kind"] == "choice" && !line["starts"].is_null()),
            );
            let is_alone = |choice: &&&Value| {
                starts
                    .iter()
                    .filter(|other| {
                        other["who"] == choice["who"] && other["tick"] == choice["tick"]
                    })
                    .count()
                    == 1
            };
            for choice in starts.iter().step_by(starts.len() / 3 + 1).filter(is_alone) {
                counts[3] += check_choice(choice, &said(&here, choice, "choice", &[]), &lines);
            }
        }
    }
    assert!(counts.iter().all(|&count| count >= 20), "{counts:?}");
}

const TWO_WAYS: &str = r#"ticks = 60
map.rows = """
.....................
.###################.
.###################.
.###################.
.....................
"""
zones.home.area = [20, 1]
events = { treat.consequences = ["be_fed"], bite.consequences = ["be_hurt"] }
timeline = [
  { at = 0.5, effects = [{ move_to = "kitchen", on = "target" }], target = "Ann" }, { at = 1, event = "treat", target = "Ann" },
  { at = 2, effects = [{ move_to = "kennel", on = "target" }], target = "Ann" }, { at = 3, event = "bite", target = "Ann" },
  { at = 4, effects = [{ move_to = "gate", on = "target" }], target = "Ann" },
]
zones.kitchen.area = [2, 0]
zones.kennel.area = [10, 0]
zones.gate.area = [0, 1]
[characters.Ann]
start = [0, 1]
profile = { consequences = { be_fed = 1, be_hurt = -0.7 }, memory.radius = 3 }
routes.memories.weight = 30
brain.root.sequence = [{ wait = 5 }, { action = "go_to", args.target = "home" }]
"#;

#[test]
fn without_the_cause_that_is_named_it_goes_otherwise() {
    let here = Folder::with(&[("ways.toml", TWO_WAYS)]);
    let is_detour = |line: &Value| {
        line["kind"] == "route"
            && number(&line["cost"]["length"]) > 1.1 * number(&line["shortest"]["length"])
    };
    type Test<'a> = &'a dyn Fn(&Value) -> bool;
    let cases: [(_, Test<'_>, _, &[&str], _, _); 4] = [
        (
            "ambush",
            &|line| line["who"] == "Archer" && line["mood"] == "afraid",
            "mood",
            &[],
            r#"fear over "a threat""#,
            "characters.archer.profile.rules.a_threat.feel.fear=0",
        ),
        (
            "ways.toml",
            &is_detour,
            "route",
            &[],
            r#"remembers "be hurt""#,
            "timeline.3.at=1000",
        ),
        (
            "forager",
            &|line| line["starts"][0] == "bolt",
            "feelings",
            &[],
            r#""fox in sight" held"#,
            "timeline.0.effects.0.add=0",
        ),
        (
            "stranger",
            &|line| line["kind"] == "shift" && line["event"]["what"] == "insult",
            "relation",
            &["--about", "Stranger"],
            r#"over "insult""#,
            "events.insult.action=wave",
        ),
    ];
    for (scenario, is_result, topic, more, cause, removal) in cases {
        let lines = trace(&here, scenario);
        let result = lines.iter().find(|line| is_result(line)).expect(scenario);
        assert_holds(&said(&here, result, topic, more), cause);
        let without = trace(&here, &format!("{scenario} --set {removal}"));
        assert!(
            without != lines
                && !without
                    .iter()
                    .any(|line| line["tick"] == result["tick"] && is_result(line)),
            "{scenario}"
        );
    }
}

#[test]
fn the_condition_that_changed_comes_first_and_a_correlated_emotion_has_its_cause() {
    let here = Folder::with(&[(
        "s.toml",
        r#"ticks = 10
map.rows = ".."
stats = { near.start = 1, cross.start = 0, armed.start = 1 }
events.moan.action = "moan"
timeline = [{ at = 2, target = "Ann", event = "moan", effects = [{ stat = "cross", set = 1, on = "target" }] }]
actions.strike.duration = 9
[characters.Ann]
start = [0, 0]
profile = { rules.moaning = { action = "moan", feel.distress = 0.8 }, signals.correlations.distress.fear = 0.5 }
brain.root = { when = { sequence = ["near", "cross", "armed"] }, do.action = "strike" }"#,
    )]);
    let answer = here.run("explain s.toml --who Ann --tick 8").ok();
    assert_holds(
        &answer,
        r#"because "cross" now held, "near" held and "armed" held."#,
    );
    assert_holds(
        &answer,
        "Whenever it feels distress, 50% as much fear comes with it.",
    );
    assert!(!answer.contains("no event"), "{answer}");
}

#[test]
fn a_story_tells_of_all_who_react_when_they_do_and_shows_a_fall_as_one() {
    let here = Folder::with(&[(
        "s.toml",
        r#"ticks = 20
map.rows = "AAAAAAB"
events = { rally.action = "rally", theft = { action = "steal", consequences = ["be_robbed"] } }
timeline = [{ at = 1, every = 3, until = 7, event = "rally", text = "A shout." }, { at = 8, source = "Private", target = "Marta", event = "theft" }]
characters.Private = { count = 6, start.mark = "A", profile.rules.rallied = { action = "rally", feel.hope = 0.8 } }
characters.Marta = { start.mark = "B", profile = { consequences.be_robbed = -0.9, relations.Private = 0.25 } }"#,
    )]);
    let story = here.run("run s.toml").ok();
    assert_holds(
        &story,
        "as do Private 2, Private 3, Private 4, Private 5 and Private 6.",
    );
    assert_eq!(story.matches("feels hope").count(), 1, "{story}");
    assert_holds(&story, "Marta no longer likes Private 1");
}

#[test]
fn in_a_trace_causes_come_first() {
    let here = Folder::new();
    for seed in 1..=5 {
        let lines = trace(&here, &format!("skirmish --seed {seed}"));
        for (position, line) in lines.iter().enumerate() {
            let later = || {
                lines[position + 1..]
                    .iter()
                    .take_while(|later| later["tick"] == line["tick"])
            };
            if line["text"]
                .as_str()
                .is_some_and(|text| text.contains(" kills "))
                && line["kind"] == "told"
            {
                assert!(
                    later()
                        .all(|later| later["target"] != line["target"] || later["kind"] != "told"),
                    "{line}"
                );
            } else if line["kind"] == "began" && line["action"] == "escape" {
                let mood = lines[..position]
                    .iter()
                    .rfind(|earlier| earlier["kind"] == "mood" && earlier["who"] == line["who"]);
                assert_ne!(mood.unwrap()["mood"], "normal", "{line}");
            }
        }
    }
}
