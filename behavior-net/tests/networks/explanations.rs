//! Why and why not, in words and in drawings.

use behavior_net::affect_core::Emotion;
use behavior_net::{ChainEnd, Record};

use crate::{Subject, compile};

const COMMUTE: &str = r#"
    params = { discount_rate = 0.05 }
    goals.punctual = { importance = 0.9, wants = "at_work", relevance = "!at_work" }
    goals.fresh = { importance = 0.2, wants = "!sweaty" }
    [behaviors]
    walk = { effects = { state = "at_work", delay = 30 }, resources = { legs = 1 } }
    fetch_bike = { effects = { state = "has_bike", delay = 2 }, resources = { legs = 1 } }
    ride = { needs = "has_bike", effects = [{ state = "at_work", delay = [7, 9] }, { state = "sweaty", probability = 0.5 }] }
"#;

#[test]
fn a_chain_shows_every_factor_from_the_behavior_to_the_goal() {
    let mut commuter = Subject::new(COMMUTE);
    commuter.settled_choice();
    assert_eq!(
        commuter.explain("fetch_bike"),
        "\
fetch_bike: selected, 0.681 over the threshold 0.600
  value 0.681 = activation 0.681 × executability 1.00 × influence 1.00 × deflation 1.00
  +0.340 from punctual
    has_bike helps ride: 0.340 = γ 0.80 × σ(0.514) 0.468 × openness 1.00 × probability 1.00 × discount 0.91 (2.0 s)
    at_work helps punctual: 0.514 = γ 0.80 × importance 0.90 × relevance 1.00 × probability 1.00 × discount 0.71 (8.0 s)
  +0.340 from inertia"
    );
    assert_eq!(
        commuter.explain("ride"),
        "\
ride: cannot run; it needs has_bike, which is 0.00
  value 0.000 = activation 0.889 × executability 0.00 × influence 1.00 × deflation 1.00
  +0.514 from punctual
    at_work helps punctual: 0.514 = γ 0.80 × importance 0.90 × relevance 1.00 × probability 1.00 × discount 0.71 (8.0 s)
  -0.070 from fresh
    sweaty harms fresh: -0.070 = −δ 0.70 × importance 0.20 × relevance 1.00 × probability 0.50
  +0.444 from inertia"
    );
    let saved = postcard::to_stdvec(&commuter.record).unwrap();
    assert_eq!(commuter.record, postcard::from_bytes(&saved).unwrap());
}

#[test]
fn why_not_names_the_precondition_resource_or_rival() {
    let mut subject = Subject::new(
        r#"
        params = { beta = 0, theta = 0.5 }
        goals.g.wants = "x"
        [behaviors]
        best = { effects = "x", resources = { legs = 1 } }
        second = { effects = { state = "x", probability = 0.9 }, resources = { voice = 1, legs = 0.5 } }
        shaky = { needs = ["!never", "ready"], effects = "x", resources = { hands = 1 } }
        barred = { needs = ["ready", "never"], effects = "x" }
        harmful = { effects = "!x" }
        pointless = { effects = "y" }
        shameful = { effects = "x", influences = { shame = -1 } }
        "#,
    )
    .believing("ready", 0.25)
    .feeling(Emotion::SHAME, 1.0);
    subject.cycle();
    let behaviors = subject.network.behaviors().iter();
    let lines: Vec<_> = behaviors
        .map(|it| subject.record.weighing(it.id()).unwrap().to_string())
        .collect();
    assert_eq!(
        lines,
        [
            "best: selected, 0.800 over the threshold 0.500",
            "second: outbid for legs by best, 0.800 to 0.720",
            "shaky: 0.200 is not over the threshold 0.500 of hands; it needs ready, which is 0.25",
            "barred: cannot run; it needs never, which is 0.00",
            "harmful: does the goals more harm than good",
            "pointless: no goal wants it now",
            "shameful: ruled out by its emotional influences",
        ]
    );
}

#[test]
fn a_chain_says_when_activation_has_lost_its_goal() {
    let mut subject = Subject::new(
        r#"
        goals.g = { wants = "x", relevance = "!done" }
        behaviors.hen = { needs = "egg", effects = ["hen", "x"] }
        behaviors.egg = { needs = "hen", effects = "egg" }
        behaviors.plain = { needs = "tool", effects = "x" }
        behaviors.fetch = { effects = "tool" }
        "#,
    );
    subject.settled_choice();
    subject = subject.believing("done", 1.0);
    subject.cycle();
    let end = |name| subject.record.explain(subject.id(name)).unwrap().chains[0].end;
    assert_eq!(
        [end("hen"), end("fetch")],
        [ChainEnd::Loop, ChainEnd::Faded]
    );
}

#[test]
fn drawings_show_the_network_and_the_last_cycle() {
    let mut commuter = Subject::new(COMMUTE);
    commuter.settled_choice();
    assert_eq!(
        commuter.network.to_text(&commuter.record),
        "\
goal punctual (0.9) wants at_work while !at_work
goal fresh (0.2) wants !sweaty
behavior walk gives at_work (30 s)  [0.576, below threshold]
behavior fetch_bike gives has_bike (2 s)  [0.681, selected]
behavior ride needs has_bike gives at_work (7–9 s), sweaty (p 0.5)  [0.889, cannot run]
"
    );
    let dot = commuter.network.to_dot(&commuter.record);
    assert_eq!(dot.matches(" -> ").count(), 8);
    assert_eq!(dot.matches("dashed").count(), 2);
    assert!(dot.contains(r#"b1 [label="fetch_bike\n0.681, selected""#));
}

#[test]
fn names_stay_text() {
    let text = r#"
        goals."\u001b[2J".wants = "a\nb"
        behaviors.'say "<b>&\'.effects = "a\nb"
    "#;
    let mut subject = Subject::new(text);
    subject.cycle();
    let dot = compile(text).to_dot(&Record::new());
    assert!(dot.contains(r#"[label="say \"<b>&amp;\\", shape"#));
    let words = subject.explain(r#"say "<b>&\"#);
    for output in [dot, words, subject.network.to_text(&subject.record)] {
        assert!(!output.contains('\u{1b}') && !output.contains("a\nb"));
    }
}
