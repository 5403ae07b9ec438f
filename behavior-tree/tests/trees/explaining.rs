//! Records and drawings.

use behavior_tree::Record;
use behavior_tree::affect_core::Emotion;

use crate::stage::{Stage, tree};

#[test]
fn a_drawing_shows_why_a_character_changed_its_mind() {
    let mut stage = Stage::new("{ reactive_selector = [
        { when = { feel = 'fear', above = 0.6 }, do = { weighted_selector = [{ action = 'hide' }, { wait = 2, weight = 0 }] } },
        { name = 'duty', sequence = [{ condition = '!dark' }, { action = 'walk', args = { speed = 2 } }] },
    ] }", "dark=F walk=R hide=R");
    let mut record = Record::new();
    stage
        .plays(&["dark:F walk:R running"])
        .feel(Emotion::FEAR, 0.75)
        .tick_observed(&mut record);
    assert_eq!(
        stage.tree.to_text(&record),
        "\
reactive selector  [running]
├─ when  [running]
│  ├─ fear above 0.6  [success, read 0.75]
│  └─ weighted selector  [running]
│     ├─ hide  [running, weight 1.000, odds 100%]
│     └─ wait 2 s  [weight 0.000, odds 0%]
└─ duty: sequence  [halted]
   ├─ !dark?
   └─ walk(speed = 2)  [halted]
"
    );
}

#[test]
fn names_stay_text_in_drawings() {
    let tree = tree(r#"{ invert = { action = "say \"a\\N\"&lt;\n\u001b[2J" } }"#);
    assert_eq!(
        tree.to_text(&Record::new()),
        "invert\n└─ say \"a\\N\"&lt;\\n\\u{1b}[2J\n"
    );
    let dot = tree.to_dot(&Record::new());
    assert!(
        dot.contains(r#"n1 [label="say \"a\\N\"&amp;lt;\\n\\u{1b}[2J", shape=box"#)
            && dot.contains("n0 -> n1;"),
        "{dot}"
    );
}
