//! The utility selector: scores, margins and commitment.

use behavior_tree::affect_core::Emotion;
use behavior_tree::{NodeId, Record};

use crate::stage::Stage;

fn fight_or_flee(fight: &str, scripts: &str) -> Stage {
    Stage::new(
        &format!(
            "{{ utility_selector = [{{ {fight}, score = [{{ feel = 'anger' }}] }}, {{ action = 'flee', score = [{{ feel = 'fear' }}] }}] }}"
        ),
        scripts,
    )
}

#[test]
fn scores_that_cross_back_and_forth_do_not_change_the_running_choice() {
    let mut stage = fight_or_flee("action = 'fight'", "fight=R flee=R");
    stage.feel(Emotion::ANGER, 0.5).plays(&["fight:R running"]);
    for fear in [0.55, 0.45, 0.59, 0.41] {
        stage.feel(Emotion::FEAR, fear).plays(&["+fight:R running"]);
    }
    stage
        .feel(Emotion::FEAR, 0.61)
        .plays(&["halt:fight flee:R running"]);
    stage.feel(Emotion::FEAR, 0.45).plays(&["+flee:R running"]);
}

const MEAL: &str =
    "sequence = [{ set = { hungry = false } }, { action = 'eat' }], score = [{ value = 'hungry' }]";

#[test]
fn a_plan_that_zeroes_its_own_score_goes_on_unless_beaten_by_the_margin() {
    let mut stage = Stage::new(
        &format!(
            "{{ utility_selector = [{{ {MEAL} }}, {{ action = 'idle', weight = 0.2 }}], margin = 0.25 }}"
        ),
        "eat=RRS",
    );
    stage.set("hungry", true).plays(&[
        "eat:R running",
        "+eat:R running",
        "+eat:S success",
        "idle:S success",
    ]);
}

#[test]
fn a_committed_plan_runs_to_its_end_whatever_the_scores() {
    let mut stage = Stage::new(
        &format!(
            "{{ utility_selector = [{{ {MEAL}, commit = true }}, {{ action = 'idle', weight = 0.9 }}] }}"
        ),
        "eat=RRS",
    );
    stage.set("hungry", true).plays(&[
        "eat:R running",
        "+eat:R running",
        "+eat:S success",
        "idle:S success",
    ]);
}

#[test]
fn a_challenger_whose_condition_fails_disturbs_nothing() {
    let mut stage = fight_or_flee(
        "sequence = [{ condition = 'armed' }, { action = 'fight' }]",
        "armed=FS fight=R flee=R",
    );
    stage.feel(Emotion::FEAR, 0.2).plays(&["flee:R running"]);
    stage.feel(Emotion::ANGER, 0.9).plays(&[
        "armed:F +flee:R running",
        "armed:S halt:flee fight:R running",
    ]);
}

#[test]
fn a_challenger_without_actions_still_halts_the_running_choice() {
    for (fight, expected) in [
        ("wait = 5", "halt:flee running"),
        ("always = 'success'", "halt:flee success"),
    ] {
        let mut stage = fight_or_flee(fight, "flee=R");
        stage.feel(Emotion::FEAR, 0.2).plays(&["flee:R running"]);
        stage.feel(Emotion::ANGER, 0.9).plays(&[expected]);
    }
}

#[test]
fn options_are_tried_best_first_and_a_zero_never() {
    let mut stage = fight_or_flee("action = 'fight'", "fight=F flee=F");
    stage
        .plays(&["failure"])
        .feel(Emotion::FEAR, 0.4)
        .plays(&["flee:F failure"]);
    stage
        .feel(Emotion::ANGER, 0.3)
        .plays(&["flee:F fight:F failure"]);
    stage
        .feel(Emotion::ANGER, 0.4)
        .plays(&["fight:F flee:F failure"]);
}

#[test]
fn a_score_is_the_weight_times_each_response() {
    let mut stage = Stage::new("{ utility_selector = [{ action = 'shoot', weight = 2, score = [
        { feel = 'stress', curve = { gamma = 2 }, invert = true }, { value = 'distance', range = [10, 2] },
    ] }, { action = 'pray', score = [{ value = 'unset', invert = true }] }] }", "");
    let mut record = Record::new();
    stage
        .feel(Emotion::STRESS, 0.5)
        .set("distance", 8)
        .tick_observed(&mut record);
    let heard: Vec<_> = stage
        .tree
        .children(NodeId::ROOT)
        .map(|option| record.weighing(option.id()).unwrap())
        .map(|option| (option.weight, option.odds))
        .collect();
    assert_eq!(heard, [(2.0 * 0.75 * 0.25, 1.0), (0.0, 0.0)]);
}
