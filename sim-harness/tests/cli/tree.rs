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
