//! Thresholds, resources and ties.

use behavior_net::Argument;
use behavior_net::affect_core::Emotion;

use crate::Subject;

const JUGGLER: &str = r#"
    resources = { hands = 2, attention = 0.3 }
    goals.amuse = { wants = "amused" }
    [behaviors]
    juggle = { effects = { state = "amused", probability = 0.9 }, resources = { hands = 2, attention = 0.2 } }
    wave = { effects = { state = "amused", probability = 0.8 }, resources = { hands = 1 } }
    sing = { effects = { state = "amused", probability = 0.7 }, resources = { voice = 1, attention = 0.1 } }
    grin = { effects = { state = "amused", probability = 0.6 } }
    wink = { effects = { state = "amused", probability = 0.55 } }
"#;

#[test]
fn behaviors_run_at_once_while_resources_last() {
    let mut juggler = Subject::new(JUGGLER);
    assert_eq!(juggler.settled_choice(), "juggle+sing+grin");
    let together = |names: &[&str]| {
        let ids: Vec<_> = names.iter().map(|name| juggler.id(name)).collect();
        juggler.network.can_run_together(&ids)
    };
    assert!(together(&["wave", "wave", "sing", "wink"]));
    assert!(!together(&["juggle", "wave"]));
    assert!(!together(&["grin", "wink"]));
}

#[test]
fn each_resource_has_its_own_threshold() {
    let mut subject = Subject::new(
        r#"
        params = { beta = 0, theta = 0.7 }
        goals.all = { wants = "good" }
        behaviors.walk = { effects = "good", resources = { legs = 1 } }
        behaviors.hum = { effects = { state = "good", probability = 0.7 }, resources = { voice = 1 } }
        "#,
    );
    let choices: Vec<_> = (0..6).map(|_| subject.cycle()).collect();
    assert_eq!(
        choices,
        ["walk", "walk", "walk+hum", "walk", "walk", "walk+hum"]
    );
}

#[test]
fn ties_go_by_name_whatever_the_order_written() {
    let mut subject = Subject::new(
        "goals.g.wants = 'x'\nbehaviors = { Zip.effects = 'x', amble.effects = 'x', run.effects = 'x' }",
    );
    assert_eq!(subject.settled_choice(), "amble");
}

#[test]
fn aversion_does_not_turn_harm_into_a_wish() {
    let mut subject = Subject::new(
        "goals.g.wants = 'safe'\nbehaviors.leap = { effects = '!safe', influences.fear = -3 }",
    )
    .feeling(Emotion::FEAR, 1.0);
    assert_eq!(subject.decide(50), (String::new(), 50));
}

#[test]
fn a_behavior_passes_nothing_to_itself() {
    let mut subject = Subject::new(
        "goals.g.wants = 'full'\nbehaviors.eat = { needs = 'food', effects = [{ state = 'full', probability = 0.1 }, '!food'] }\nparams = { sigmoid = 'printed' }",
    )
    .believing("food", 1.0);
    subject.settled_choice();
    crate::assert_near(subject.activation("eat"), 0.16);
}

#[test]
fn a_spent_goal_fades_to_nothing_and_a_floor_stops_its_echo_at_once() {
    let echoes = |floor: f32| {
        let mut subject = Subject::new(&format!(
            "params.theta_floor = {floor}\ngoals.g = {{ wants = 'full', relevance = '!full' }}\nbehaviors.eat.effects = 'full'"
        ));
        assert_eq!(subject.settled_choice(), "eat");
        subject = subject.believing("full", 1.0);
        let echoes = (0..100).filter(|_| subject.cycle() == "eat").count();
        assert_eq!(subject.activation("eat"), 0.0);
        echoes
    };
    assert!(echoes(0.0) > 0);
    assert_eq!(echoes(0.05), 0);
}

#[test]
fn the_host_learns_what_to_supply_and_what_to_do() {
    let mut subject = Subject::new(
        r#"
        goals.g = { wants = "Safe", relevance = "fear" }
        behaviors.hide.effects = "safe"
        [behaviors.bolt]
        action = "go_to"
        args = { place = "den", speed = 2, quietly = true }
        needs = ["fear", "! cornered"]
        effects = "safe"
        "#,
    );
    let states = subject.network.states().iter();
    let states: Vec<_> = states
        .map(|it| {
            format!(
                "{} {} {} {}",
                it.index(),
                it.name(),
                it.path(),
                it.is_read()
            )
        })
        .collect();
    assert_eq!(
        states,
        [
            "0 Safe goals.g.wants false",
            "1 cornered behaviors.bolt.needs[1] true"
        ]
    );
    let [hide, bolt] = subject.network.behaviors() else {
        panic!("two behaviors were written");
    };
    assert_eq!(
        [hide.action().as_str(), bolt.action().as_str()],
        ["hide", "go_to"]
    );
    assert_eq!(bolt.args().get("speed"), Some(&Argument::Number(2.0)));

    subject.truths.clear();
    assert_eq!(subject.feeling(Emotion::FEAR, 1.0).settled_choice(), "bolt");
}

#[test]
fn help_wins_a_tie_with_harm() {
    let mut subject = Subject::new(
        "params.delta = 0.8\ngoals.g.wants = ['x', 'y']\nbehaviors.trade.effects = ['!x', 'y']",
    );
    subject.cycle();
    assert_eq!(subject.activation("trade"), 0.8);
}
