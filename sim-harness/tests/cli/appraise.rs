//! The `appraise` command, and profiles in XML.

use serde_json::Value;

use crate::{Folder, assert_holds};

const ARCHER: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<p:profile xmlns:p="urn:example">
  <p:personality p:openness="0.4" p:conscientiousness="-0.1" p:extraversion="0.4" p:agreeableness="0.5" p:neuroticism="-0.1"/>
  <p:consequences><p:consequence p:tag="BEHIT" p:desirability="-0.6"/><p:consequence p:tag="HITENEMY" p:desirability="0.1"/></p:consequences>
  <p:actions><p:action p:tag="ATTACK" p:praiseworthiness="0.04"/></p:actions>
  <p:objects><p:object p:tag="OGRE" p:appealing="-0.1"/></p:objects>
  <p:relations><p:relation p:tag="Squire" p:friendship="0.8"/><p:relation p:tag="Ogre" p:friendship="-0.3"/></p:relations>
  <p:moodMap><p:mood p:tag="NORMAL"><p:location p:pleasure="0.2" p:arousal="-0.1" p:dominance="0.3"/></p:mood></p:moodMap>
</p:profile>"#;

const BLOW: &str = r#"{"at":1.5,"action":"attack","source":"Ogre","target":"Squire","objects":["Ogre"],"consequences":["be_hit",{"tag":"hit_enemy","for":"Ogre"}]}"#;

fn emotions(line: &Value) -> Vec<(&str, f64)> {
    line["emotions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| {
            (
                each["name"].as_str().unwrap(),
                each["intensity"].as_f64().unwrap(),
            )
        })
        .collect()
}

fn pad(line: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| (line["pad"][axis].as_f64().unwrap() * 1000.0).round() / 1000.0)
}

#[test]
fn a_blow_to_a_friend_raises_pity_hate_and_resentment() {
    let here = Folder::with(&[
        ("archer.xml", ARCHER),
        ("events.jsonl", &format!("{BLOW}\n\n{{}}\n{{\"at\":1000}}")),
    ]);
    let lines = here.json("appraise archer.xml events.jsonl --as Archer");
    assert_eq!(
        emotions(&lines[0]),
        [("pity", 0.48), ("hate", 0.1), ("resentment", 0.03)]
    );
    assert_eq!(
        (pad(&lines[0]), lines[0]["mood"].as_str()),
        ([0.138, 0.109, -0.061], Some("NORMAL"))
    );
    assert_eq!(lines[1]["at"], 1.5);
    assert_eq!(pad(&lines[2]), pad(&lines[0]));
    let decayed = here.json("appraise archer.xml events.jsonl --as Archer --half-life 10");
    assert_eq!(pad(&decayed[2]), [0.360, 0.153, 0.163]);
}

#[test]
fn a_toml_profile_can_extend_an_xml_one_and_rate_groups() {
    let event = r#"{"target":{"name":"Grub","groups":["orcs"]},"consequences":["be_hit"]}"#;
    let here = Folder::with(&[
        ("base/archer.xml", ARCHER),
        (
            "mine.toml",
            "extends = 'base\\archer.xml'\nconsequences.be_hit = -1\nrelations.'@orcs' = -0.5",
        ),
        ("e.jsonl", event),
    ]);
    assert_eq!(
        emotions(&here.json("appraise mine.toml e.jsonl --as me")[0]),
        [("gloating", 0.5)]
    );
}

#[test]
fn every_faulty_event_is_reported_with_its_line() {
    let events = "{\"at\":5}\n{\"at\":4}\n{\"sorce\":\"x\"}\nnonsense\n{\"strength\":2}\n{\"at\":";
    let complaint = Folder::with(&[("a.xml", ARCHER), ("e.jsonl", events)])
        .run("appraise a.xml e.jsonl --as me")
        .refused();
    for part in [
        "e.jsonl:2: `at`: time runs backwards",
        "e.jsonl:3: unknown key `sorce`; did you mean `source`?",
        "e.jsonl:4: expected one event",
        "e.jsonl:5: `strength`: 2 is out",
        "e.jsonl:6: not valid JSON",
    ] {
        assert_holds(&complaint, part);
    }
}

#[test]
fn an_unrated_tag_is_neutral_and_draws_one_warning() {
    let events = "{\"target\":\"me\",\"consequences\":[\"be_hti\"]}\n".repeat(3);
    let ran = Folder::with(&[("a.xml", ARCHER), ("e.jsonl", &events)])
        .run("appraise a.xml e.jsonl --as me");
    assert_eq!(
        (ran.code, ran.stderr.as_str()),
        (
            0,
            "warning: e.jsonl:1: no profile rates the consequence `be_hti`; did you mean `BEHIT`?\n"
        )
    );
}

#[test]
fn faults_in_xml_have_their_lines() {
    let faulty = ARCHER
        .replace("-0.6", "-6")
        .replace("p:appealing", "p:apealing")
        .replace("p:relations", "p:relatons");
    let complaint = Folder::with(&[("a.xml", &faulty)])
        .run("check a.xml")
        .refused();
    for part in [
        "a.xml:4: `BEHIT`: -6 is out of range",
        "a.xml:6: unknown attribute `apealing`; did you mean `appealing`?",
        "a.xml:7: unknown element `relatons`",
    ] {
        assert_holds(&complaint, part);
    }
}

#[test]
fn a_consequence_may_be_for_the_source_and_a_slip_in_ones_name_is_noticed() {
    let here = Folder::with(&[
        ("a.xml", ARCHER),
        (
            "e.jsonl",
            r#"{"source":"Archer","consequences":[{"tag":"hit_enemy","for":"source"}]}"#,
        ),
    ]);
    assert_eq!(
        emotions(&here.json("appraise a.xml e.jsonl --as Archer")[0]),
        [("joy", 0.1)]
    );
    assert_holds(
        &here.run("appraise a.xml e.jsonl --as Arhcer").stderr,
        "did you mean `--as Archer`?",
    );
}
