//! The `tree` command, and trees in XML.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

#[test]
fn leaves_follow_their_scripts_and_halts_are_listed() {
    let here = Folder::with(&[(
        "t.toml",
        "root.reactive_selector = [{ when = 'see', do.action = 'flee' }, { action = 'walk' }]",
    )]);
    let expected = [
        json!({ "tick": 0, "status": "running", "calls": ["see:F", "walk:R"] }),
        json!({ "tick": 1, "status": "running", "calls": ["see:S", "halt:walk", "flee:R"] }),
        json!({ "tick": 2, "status": "success", "calls": ["see:S", "flee:S"] }),
    ];
    assert_eq!(
        here.json("tree t.toml --leaf see=FS --leaf WALK=R --leaf flee=RS --ticks 3"),
        expected
    );
    assert_holds(
        &here.run("tree t.toml --leaf wlak=R").refused(),
        "unknown leaf `wlak`; did you mean `walk`?",
    );
}

#[test]
fn a_timer_ends_when_its_time_has_passed() {
    let here = Folder::with(&[("t.toml", "root.wait = 0.3")]);
    let statuses: Vec<_> = here
        .json("tree t.toml --dt 0.1 --ticks 5")
        .iter()
        .map(|line| line["status"].clone())
        .collect();
    assert_eq!(
        statuses,
        ["running", "running", "running", "success", "running"]
    );
}

#[test]
fn feel_sets_built_in_and_declared_emotions() {
    let here = Folder::with(&[(
        "t.toml",
        "emotions = ['hunger']\nroot = { feel = 'hunger', above = 0.5 }",
    )]);
    assert_eq!(
        ["0.4", "0.6"].map(|level| {
            here.json(&format!("tree t.toml --feel hunger={level}"))[0]["status"].clone()
        }),
        ["failure", "success"]
    );
    assert_holds(
        &here.run("tree t.toml --feel hungr=1").refused(),
        "did you mean `hunger`?",
    );
}

#[test]
fn an_xml_tree_with_an_include_is_a_brain_and_its_faults_have_their_own_lines() {
    let here = Folder::with(&[
        (
            "s.toml",
            "ticks = 2\nmap.rows = '..'\nconditions.early = { clock = 'seconds', below = 9 }\ncharacters.ann = { start = [0, 0], brain = 'trees/main.xml' }",
        ),
        (
            "trees/main.xml",
            "<root main_tree_to_execute='M'>\n<include path='more/talk.xml'/>\n<BehaviorTree ID='M'><SubTree ID='Talk'/></BehaviorTree></root>",
        ),
        (
            "trees/more/talk.xml",
            "<root><BehaviorTree ID='Talk'><Sequence>\n<Early/>\n<Say text='hello'/>\n</Sequence></BehaviorTree></root>",
        ),
    ]);
    assert!(
        !matching(
            &here.json("run s.toml"),
            &json!({ "kind": "said", "text": "hello" })
        )
        .is_empty()
    );
    here.edit("trees/more/talk.xml", "<Say", "<Sey");
    assert_eq!(
        here.run("run s.toml").refused(),
        "error: trees/more/talk.xml:3: unknown action or condition `Sey`; did you mean `say`?\n"
    );
}

#[test]
fn the_fighters_leading_option_has_the_published_weight() {
    let here = Folder::new();
    here.run("new f --from fighter").ok();
    for (feelings, option, weight) in [
        ("", "knife", 0.511),
        ("--feel fear=1", "knife", 0.687),
        ("--feel distress=1 --feel fatigue=1", "grenade", 0.460),
    ] {
        let line = &here.json(&format!("tree f/attack.toml {feelings}"))[0];
        let leader = matching(line["options"].as_array().unwrap(), &json!({ "odds": 0.7 }))[0];
        assert!(
            leader["option"] == option
                && (leader["weight"].as_f64().unwrap() - weight).abs() < 5e-4,
            "{line}"
        );
    }
}

#[test]
fn a_weary_fighter_draws_by_rank_in_a_scenario() {
    let lines = Folder::new().json("run fighter --ticks 12000 --set stats.grenades.start=10000 --set characters.calm.count=0 --set characters.frightened.count=0 --set expect=[]");
    let count =
        |action| matching(&lines, &json!({ "kind": "ended", "action": action })).len() as f64;
    let mut draws = [
        count("grenade"),
        count("sword"),
        count("cut") / 3.0,
        count("musket"),
    ];
    let total: f64 = draws.iter().sum();
    draws[1..].sort_by(|a, b| b.total_cmp(a));
    for (drawn, odds) in draws.into_iter().zip([0.7, 0.21, 0.063, 0.027]) {
        assert!(
            (drawn - total * odds).abs() < 4.0 * (total * odds * (1.0 - odds)).sqrt(),
            "{draws:?}"
        );
    }
}

#[test]
fn a_tree_is_drawn_as_text_and_for_graphviz() {
    let here = Folder::with(&[("t.toml", "root.sequence = [{ action = 'say \"hi\"' }]")]);
    assert_holds(&here.run("tree t.toml --draw --dot t.dot").ok(), "sequence");
    assert_holds(&here.read("t.dot"), "say \\\"hi\\\"");
}

#[test]
fn a_subtree_replaces_the_one_that_it_inherits() {
    let here = Folder::with(&[
        (
            "base.toml",
            "root.subtree = 'fight'\nsubtrees.fight.sequence = [{ action = 'shoot' }]",
        ),
        (
            "t.toml",
            "extends = 'base.toml'\nsubtrees.fight.action = 'stab'",
        ),
    ]);
    assert_eq!(here.json("tree t.toml")[0]["calls"], json!(["stab:S"]));
}
