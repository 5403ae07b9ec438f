//! Halting, guards and hysteresis: where trees in games most often go wrong.

use behavior_tree::affect_core::Emotion;

use crate::stage::{Stage, tree};

#[test]
fn an_action_is_halted_once_when_its_reactive_condition_turns_false() {
    Stage::new(
        r#"{ reactive_sequence = [{ condition = "safe" }, { action = "walk" }] }"#,
        "safe=SSF walk=R",
    )
    .plays(&[
        "safe:S walk:R running",
        "safe:S +walk:R running",
        "safe:F halt:walk failure",
        "safe:F failure",
    ]);
}

#[test]
fn no_finished_action_is_ever_halted() {
    let mut stage = Stage::new(
        r#"{ sequence = [{ action = "long" }, { action = "instant" }, { action = "last" }] }"#,
        "long=RS last=R",
    );
    stage.plays(&["long:R running", "+long:S instant:S last:R running"]);
    assert_eq!(stage.halt(), "halt:last");
    assert_eq!(stage.halt(), "");
    assert!(!stage.state.is_running());
    stage.plays(&["long:S instant:S last:R running"]);
}

#[test]
fn a_selector_under_a_cooldown_starts_again_at_its_first_child() {
    Stage::new(
        r#"{ cooldown = 2, do = { selector = [{ action = "a" }, { action = "b" }] } }"#,
        "a=F b=RS",
    )
    .plays(&[
        "a:F b:R running",
        "+b:S success",
        "failure",
        "a:F b:S success",
    ]);
}

#[test]
fn a_guard_halts_the_branch_that_it_displaces_before_its_child_starts() {
    let guard = r#"{ when = "see", do = { action = "flee" } }"#;
    for branch in [
        guard.to_owned(),
        format!("{{ cooldown = 1, do = {guard} }}"),
        format!("{{ selector = [{{ always = 'failure' }}, {guard}] }}"),
        format!("{{ reactive_selector = [{guard}, {{ always = 'failure' }}] }}"),
    ] {
        Stage::new(
            &format!("{{ reactive_selector = [{branch}, {{ action = 'walk' }}] }}"),
            "see=FSSF flee=R walk=R",
        )
        .plays(&[
            "see:F walk:R running",
            "see:S halt:walk flee:R running",
            "see:S +flee:R running",
            "see:F halt:flee walk:R running",
        ]);
    }
}

#[test]
fn a_guard_does_not_disturb_a_later_step_of_its_own_sequence() {
    Stage::new("{ reactive_selector = [{ reactive_sequence = [{ when = 'q', do = { action = 'nod' } }, { action = 'walk' }] }, { action = 'idle' }] }", "walk=R")
        .plays(&["q:S nod:S walk:R running", "q:S nod:S +walk:R running"]);
}

#[test]
fn a_guard_takes_any_combination_of_conditions() {
    Stage::new("{ when = { selector = ['!armed', { sequence = ['hurt', { value = 'alone' }] }] }, do = { action = 'flee' } }", "armed=FS")
        .plays(&["armed:F flee:S success", "armed:S hurt:S failure"])
        .set("alone", true)
        .plays(&["armed:S hurt:S flee:S success"]);
}

#[test]
fn an_endless_repeat_of_instant_actions_returns_and_is_still_guarded() {
    Stage::new("{ when = 'awake', do = { repeat = 'forever', do = { retry = 'forever', do = { action = 'blink' } } } }", "awake=SSF blink=SF")
        .plays(&["awake:S blink:S running", "awake:S blink:F running", "awake:F failure"]);
}

#[test]
fn fear_that_hovers_at_a_threshold_causes_no_dithering() {
    let mut stage = Stage::new("{ feel = 'fear', above = 0.6, until_below = 0.3 }", "");
    for (fear, status) in [
        (0.59, "failure"),
        (0.61, "success"),
        (0.59, "success"),
        (0.3, "success"),
        (0.29, "failure"),
        (0.59, "failure"),
    ] {
        stage.feel(Emotion::FEAR, fear).plays(&[status]);
    }
}

#[test]
fn hysteresis_works_downwards_and_on_blackboard_numbers() {
    let mut stage = Stage::new("{ value = 'health', below = 20, until_above = 80 }", "");
    stage.plays(&["failure"]);
    for (health, status) in [
        (50, "failure"),
        (19, "success"),
        (80, "success"),
        (81, "failure"),
        (50, "failure"),
    ] {
        stage.set("health", health).plays(&[status]);
    }
}

#[test]
fn hysteresis_follows_a_feeling_while_another_branch_runs() {
    let mut stage = Stage::new(
        "{ sequence = [{ feel = 'fear', above = 0.6, until_below = 0.3 }, { action = 'hide' }] }",
        "hide=RRS",
    );
    stage.feel(Emotion::FEAR, 0.9).plays(&["hide:R running"]);
    stage.feel(Emotion::FEAR, 0.0).plays(&["+hide:R running"]);
    stage
        .feel(Emotion::FEAR, 0.5)
        .plays(&["+hide:S success", "failure"]);
}

#[test]
fn a_cooldown_outlasts_a_spell_in_another_tree() {
    let mut stage = Stage::new(
        "{ selector = [{ cooldown = 10, do = { action = 'shout' } }, { action = 'walk' }] }",
        "walk=R",
    );
    assert_eq!(
        stage.plays(&["shout:S success", "walk:R running"]).halt(),
        "halt:walk"
    );
    stage.plays(&["walk:R running"]);
}

#[test]
fn swapping_in_an_edited_tree_halts_what_ran_and_starts_cleanly() {
    let text = "{ sequence = [{ action = 'a' }, { action = 'b' }] }";
    let mut stage = Stage::new(text, "b=R");
    assert_eq!(stage.plays(&["a:S b:R running"]).swap_in(tree(text)), "");
    let edited = tree(
        "blackboard = { new = true }\nroot = { sequence = [{ value = 'new' }, { action = 'c' }, { action = 'b' }] }",
    );
    assert_eq!(stage.plays(&["+b:R running"]).swap_in(edited), "halt:b");
    stage.plays(&["c:S b:R running"]);
}
