//! What each node does with each status of its children.

use std::time::Duration;

use behavior_tree::affect_core::{CurveSpec, Emotion};
use behavior_tree::{NodeSpec as Node, Preset, ScoreSpec, TreeSpec};

use crate::stage::{Stage, assert_odds, spec};

fn over_a_b_c(kind: &str, more: &str, scripts: &str) -> Stage {
    Stage::new(
        &format!(
            r#"{{ {kind} = [{{ action = "a" }}, {{ action = "b" }}, {{ action = "c" }}] {more} }}"#
        ),
        scripts,
    )
}

#[test]
fn a_sequence_goes_on_from_its_running_child_and_starts_again_after_failure() {
    over_a_b_c("sequence", "", "b=RFS").plays(&[
        "a:S b:R running",
        "+b:F failure",
        "a:S b:S c:S success",
    ]);
}

#[test]
fn a_selector_goes_on_from_its_running_child_and_stops_at_success() {
    over_a_b_c("selector", "", "a=F b=RFS c=F").plays(&[
        "a:F b:R running",
        "+b:F c:F failure",
        "a:F b:S success",
    ]);
}

#[test]
fn a_reactive_selector_ticks_the_new_child_before_halting_the_old() {
    over_a_b_c("reactive_selector", "", "a=FFR b=R").plays(&[
        "a:F b:R running",
        "a:F +b:R running",
        "a:R halt:b running",
    ]);
}

#[test]
fn a_memory_sequence_keeps_its_place_after_failure_and_halt() {
    let mut stage = over_a_b_c("memory_sequence", "", "b=FRRS");
    stage.plays(&["a:S running", "b:F failure", "b:R running"]);
    assert_eq!(stage.halt(), "halt:b");
    stage.plays(&["b:R running", "+b:S c:S success", "a:S running"]);
}

#[test]
fn a_memory_selector_stays_with_what_worked() {
    over_a_b_c("memory_selector", "", "a=F b=SSF c=F").plays(&[
        "a:F running",
        "b:S success",
        "b:S success",
        "b:F running",
        "c:F failure",
        "a:F running",
    ]);
}

#[test]
fn a_parallel_node_checks_its_thresholds_after_each_child() {
    over_a_b_c("parallel", "", "b=RS").plays(&[
        "a:S b:R c:S running",
        "+b:S success",
        "a:S b:S c:S success",
    ]);
    over_a_b_c("parallel", "", "a=R b=F").plays(&["a:R b:F halt:a failure"]);
    over_a_b_c("parallel", ", successes = 1", "a=RS b=R c=R")
        .plays(&["a:R b:R c:R running", "+a:S halt:b halt:c success"]);
}

#[test]
fn a_parallel_node_fails_once_success_is_out_of_reach() {
    over_a_b_c("parallel", ", successes = 2, failures = 3", "a=F b=R c=F")
        .plays(&["a:F b:R c:F halt:b failure"]);
}

#[test]
fn an_if_asks_once_and_a_while_every_tick() {
    Stage::new(
        r#"{ if = "q", then = { action = "a" }, else = { action = "b" } }"#,
        "q=SF a=RF",
    )
    .plays(&["q:S a:R running", "+a:F failure", "q:F b:S success"]);
    Stage::new(
        r#"{ while = "q", do = { action = "a" }, else = { action = "b" } }"#,
        "q=SSF a=R",
    )
    .plays(&[
        "q:S a:R running",
        "q:S +a:R running",
        "q:F halt:a b:S success",
    ]);
}

#[test]
fn a_missing_else_fails() {
    Stage::new(r#"{ if = "q", then = { action = "a" } }"#, "q=F").plays(&["q:F failure"]);
    Stage::new(r#"{ while = "q", do = { action = "a" } }"#, "q=SF a=R")
        .plays(&["q:S a:R running", "q:F halt:a failure"]);
}

#[test]
fn wrappers_change_only_finished_statuses() {
    for (wrapper, after_success, after_failure) in [
        ("invert", "failure", "success"),
        ("force_success", "success", "success"),
        ("force_failure", "failure", "failure"),
        ("keep_running", "running", "failure"),
    ] {
        Stage::new(&format!(r#"{{ {wrapper} = {{ action = "a" }} }}"#), "a=RSF").plays(&[
            "a:R running",
            &format!("+a:S {after_success}"),
            &format!("a:F {after_failure}"),
        ]);
    }
}

#[test]
fn a_negated_condition_holds_only_when_the_host_says_no() {
    Stage::new(r#"{ condition = "!q" }"#, "q=SFR").plays(&[
        "q:S failure",
        "q:F success",
        "q:R failure",
    ]);
}

#[test]
fn loops_go_on_at_once_only_after_a_round_that_took_time() {
    Stage::new(r#"{ repeat = 3, do = { action = "a" } }"#, "a=RSSSF").plays(&[
        "a:R running",
        "+a:S a:S running",
        "a:S success",
        "a:F failure",
    ]);
    Stage::new(r#"{ retry = 2, do = { action = "a" } }"#, "a=FFFS").plays(&[
        "a:F running",
        "a:F failure",
        "a:F running",
        "a:S success",
    ]);
    Stage::new(r#"{ repeat = 0, do = { action = "a" } }"#, "").plays(&["success"]);
}

#[test]
fn a_halted_loop_counts_from_the_start() {
    let mut stage = Stage::new(r#"{ repeat = 2, do = { action = "a" } }"#, "");
    assert_eq!(stage.plays(&["a:S running"]).halt(), "");
    stage.plays(&["a:S running", "a:S success"]);
}

#[test]
fn a_timer_ends_when_its_length_has_elapsed() {
    Stage::new("{ wait = 2 }", "").plays(&["running", "running", "success", "running"]);
    Stage::new("{ wait = 0 }", "").plays(&["success"]);
    Stage::new(r#"{ delay = 1, do = { action = "a" } }"#, "a=RS").plays(&[
        "running",
        "a:R running",
        "+a:S success",
        "running",
    ]);
    Stage::new(r#"{ timeout = 2, do = { action = "a" } }"#, "a=R").plays(&[
        "a:R running",
        "+a:R running",
        "halt:a failure",
        "a:R running",
    ]);
}

#[test]
fn a_cooldown_starts_when_its_child_finishes_but_not_when_it_is_halted() {
    let mut stage = Stage::new(r#"{ cooldown = 2, do = { action = "a" } }"#, "a=RRSF");
    assert_eq!(stage.plays(&["a:R running"]).halt(), "halt:a");
    stage.plays(&[
        "a:R running",
        "+a:S success",
        "failure",
        "a:F failure",
        "failure",
    ]);
}

#[test]
fn a_cooldown_passes_in_game_time_without_ticks() {
    let mut stage = Stage::new(r#"{ cooldown = 3600, do = { action = "a" } }"#, "");
    stage.plays(&["a:S success"]).now = Duration::from_secs(3599);
    stage.plays(&["failure", "a:S success"]);
}

#[test]
fn counts_and_lengths_can_come_from_the_blackboard() {
    let mut stage = Stage::new(r#"{ wait = "{patience}" }"#, "");
    stage
        .plays(&["failure"])
        .set("patience", -1)
        .plays(&["failure"]);
    stage.set("patience", 1).plays(&["running", "success"]);
    let mut stage = Stage::new(r#"{ repeat = "{knocks}", do = { action = "a" } }"#, "");
    stage
        .plays(&["failure"])
        .set("knocks", 2)
        .plays(&["a:S running", "a:S success"]);
}

#[test]
fn a_feeling_exactly_at_its_limit_is_neither_above_nor_below() {
    for side in ["above", "below"] {
        for limit in [0.1, 0.6, 0.7] {
            Stage::new(&format!(r#"{{ feel = "fear", {side} = {limit} }}"#), "")
                .feel(Emotion::FEAR, limit)
                .plays(&["failure"]);
        }
    }
}

#[test]
fn a_file_can_declare_a_need_and_test_it() {
    let mut stage = Stage::new(
        "emotions = ['hunger']\nroot = { feel = 'hunger', above = 0.2, below = 0.8 }",
        "",
    );
    for (level, status) in [(0.1, "failure"), (0.5, "success"), (0.9, "failure")] {
        stage.feel(Emotion::named("hunger"), level).plays(&[status]);
    }
}

#[test]
fn a_random_selector_draws_every_order_equally() {
    let orders = [
        "a:F b:F c:F",
        "a:F c:F b:F",
        "b:F a:F c:F",
        "b:F c:F a:F",
        "c:F a:F b:F",
        "c:F b:F a:F",
    ]
    .map(|calls| format!("{calls} failure"));
    assert_odds(
        &mut over_a_b_c("random_selector", "", "a=F b=F c=F"),
        &orders.each_ref().map(|order| (order.as_str(), 1.0 / 6.0)),
    );
}

#[test]
fn a_weighted_selector_follows_its_weights_and_never_tries_a_zero() {
    let text = r#"{ weighted_selector = [{ action = "a", weight = 3 }, { action = "b", weight = 0 }, { action = "c" }] }"#;
    assert_odds(
        &mut Stage::new(text, "a=F c=F"),
        &[("a:F c:F failure", 0.75), ("c:F a:F failure", 0.25)],
    );
}

#[test]
fn chance_holds_as_often_as_it_says() {
    assert_odds(
        &mut Stage::new("{ chance = 0.3 }", ""),
        &[("success", 0.3), ("failure", 0.7)],
    );
}

#[test]
fn the_builder_writes_what_a_file_does() {
    let built = TreeSpec::new(Node::reactive_selector([
        Node::action("flee")
            .with_arg("from", "{foe}")
            .when(Node::feel("fear").above(0.6).until_below(0.3)),
        Node::subtree("chore").cooldown(5).named("tidy"),
        Node::if_then(Node::condition("!wet"), Node::wait(2))
            .or_else(Node::set("dry", true))
            .repeat("forever"),
    ]))
    .with_subtree(
        "chore",
        Node::parallel([Node::action("sweep").invert()])
            .with_successes(1)
            .with_param("room", "hall"),
    )
    .with_value("dry", false);
    let written = spec(
        r#"
        blackboard = { dry = false }
        subtrees.chore = { parallel = [{ invert = { action = "sweep" } }], successes = 1, params = { room = "hall" } }
        [root]
        reactive_selector = [
          { when = { feel = "fear", above = 0.6, until_below = 0.3 }, do = { action = "flee", args = { from = "{foe}" } } },
          { cooldown = 5, do = { subtree = "chore" }, name = "tidy" },
          { repeat = "forever", do = { if = { condition = "!wet" }, then = { wait = 2 }, else = { set = { dry = true } } } },
        ]"#,
    );
    assert_eq!(built, written);
}

#[test]
fn the_builder_weighs_options_as_a_file_does() {
    let sword = Node::action("sword")
        .with_risk(0.6)
        .with_time(2.0, 3.0)
        .with_plan(1.5);
    let near = ScoreSpec::value("distance").with_range(10.0, 2.0);
    let bold = ScoreSpec::feel("fear")
        .with_curve(CurveSpec::Gamma(2.0))
        .invert();
    let fight = Node::emotional_selector([sword]).with_emotional(Preset::Fighter);
    let built = Node::utility_selector([fight.with_score(near).with_score(bold)]).with_margin(0.2);
    let written = spec(
        r#"
        [root]
        margin = 0.2
        [[root.utility_selector]]
        emotional_selector = [{ action = "sword", risk = 0.6, time = [2, 3], plan = 1.5 }]
        emotional = { preset = "fighter" }
        score = [{ value = "distance", range = [10, 2] }, { feel = "fear", curve = { gamma = 2 }, invert = true }]"#,
    );
    assert_eq!(TreeSpec::new(built), written);
}
