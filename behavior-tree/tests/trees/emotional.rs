//! The emotional selector against Johansson (2012), §4.2.4.

use behavior_tree::affect_core::Emotion;
use behavior_tree::{NodeId, Record, Weighing};

use crate::stage::{Stage, assert_odds, tree};

/// The leaves' numbers are those of the paper's Figure 4.7.
const FIGHTER: &str = r#"
    emotional = { preset = "fighter" }
    [root]
    emotional_selector = [
      { repeat = 3, do = { sequence = [{ action = "move", time = [0.33, 1] }, { action = "cut", risk = 0.033 }] } },
      { sequence = [{ condition = "has_grenade" }, { action = "grenade", risk = 0.7, time = [1.5, 2.5] }] },
      { action = "musket", risk = 0.2, time = [7, 10], plan = 1.7 },
      { action = "sword", risk = 0.6, time = [2, 3] },
    ]"#;

fn weighings(text: &str, feelings: &[Emotion]) -> Vec<Weighing> {
    let mut stage = Stage::new(text, "");
    for &emotion in feelings {
        stage.feel(emotion, 1.0);
    }
    let mut record = Record::new();
    stage.tick_observed(&mut record);
    stage
        .tree
        .children(NodeId::ROOT)
        .map(|option| record.weighing(option.id()).unwrap())
        .collect()
}

fn weights(text: &str, feelings: &[Emotion]) -> Vec<String> {
    weighings(text, feelings)
        .iter()
        .map(|option| format!("{:.4}", option.weight))
        .collect()
}

#[test]
fn the_fighter_prefers_the_knife_when_calm_or_afraid_and_grenades_when_sad_and_tired() {
    // Knife, grenade, musket, sword, worked out from the paper's formulas apart from this crate.
    assert_eq!(
        weights(FIGHTER, &[]),
        ["0.5111", "0.9262", "0.6417", "0.8500"]
    );
    assert_eq!(
        weights(FIGHTER, &[Emotion::FEAR]),
        ["0.6872", "1.6370", "0.9866", "1.4815"]
    );
    assert_eq!(
        weights(FIGHTER, &[Emotion::DISTRESS, Emotion::FATIGUE]),
        ["0.7875", "0.4604", "0.7535", "0.4849"]
    );
}

#[test]
fn the_reported_odds_fall_by_rank_and_the_last_takes_the_rest() {
    let odds: Vec<_> = weighings(FIGHTER, &[])
        .iter()
        .map(|option| format!("{:.4}", option.odds))
        .collect();
    assert_eq!(odds, ["0.7000", "0.0270", "0.2100", "0.0630"]);
}

#[test]
fn drawn_first_choices_match_the_formula() {
    // With the knife, which leads, never working, the first call shows what was drawn first.
    assert_odds(
        &mut Stage::new(FIGHTER, "move=F"),
        &[
            ("move:F musket:S success", 0.7 * 0.7),
            ("move:F sword:S success", 0.7 * 0.21),
            ("move:F has_grenade:S grenade:S success", 0.7 * 0.09),
            ("musket:S success", 0.21),
            ("sword:S success", 0.063),
            ("has_grenade:S grenade:S success", 0.027),
        ],
    );
}

#[test]
fn later_places_are_drawn_again_among_those_left() {
    let text = "{ emotional_selector = [{ action = 'c', risk = 0.3 }, { action = 'a', risk = 0.1 }, { action = 'b', risk = 0.2 }] }";
    assert_odds(
        &mut Stage::new(text, "a=F b=F c=F"),
        &[
            ("a:F b:F c:F failure", 0.7 * 0.7),
            ("a:F c:F b:F failure", 0.7 * 0.3),
            ("b:F a:F c:F failure", 0.21 * 0.7),
            ("b:F c:F a:F failure", 0.21 * 0.3),
            ("c:F a:F b:F failure", 0.09 * 0.7),
            ("c:F b:F a:F failure", 0.09 * 0.3),
        ],
    );
}

const SURE_OF_ITSELF: &str = "{ emotional = { decisiveness = 1 }, emotional_selector = [
    { action = 'bold', risk = 0.2 }, { action = 'slow', time = [8, 8] }, { action = 'mad', risk = 0.35 },
] }";

#[test]
fn the_order_holds_until_the_selector_finishes_or_is_halted() {
    let mut stage = Stage::new(SURE_OF_ITSELF, "bold=RF slow=RF mad=RFR");
    stage.plays(&["bold:R running"]).feel(Emotion::ANGER, 1.0);
    stage.plays(&[
        "+bold:F slow:R running",
        "+slow:F mad:R running",
        "+mad:F failure",
    ]);
    assert_eq!(stage.plays(&["bold:F mad:R running"]).halt(), "halt:mad");
    stage
        .feel(Emotion::ANGER, 0.0)
        .plays(&["bold:F slow:F mad:R running"]);
}

#[test]
fn by_default_anger_and_joy_make_risks_look_smaller_and_fear_larger() {
    let risk = |feelings| weighings(SURE_OF_ITSELF, feelings)[0].factors.unwrap().risk;
    assert!(risk(&[Emotion::ANGER]) < risk(&[]) && risk(&[Emotion::JOY]) < risk(&[]));
    assert!(risk(&[Emotion::FEAR]) > risk(&[]));
}

#[test]
fn a_selector_overrides_its_tree_and_the_tree_its_preset() {
    let text = "emotional = { risk = { down = ['shame'] }, risk_sway = 0.5, plan_weight = 0 }
        root = { emotional = { risk_weight = 2 }, emotional_selector = [{ action = 'a', risk = 0.2 }] }";
    assert_eq!(weights(text, &[Emotion::FEAR]), ["0.4000"]);
    assert_eq!(weights(text, &[Emotion::SHAME]), ["0.6000"]);
}

#[test]
fn risk_time_and_planning_roll_up_as_the_paper_lists() {
    let both = "[{ action = 'a', risk = 0.5, time = [1, 4], plan = 2 }, { action = 'b', risk = 0.25, time = [2, 3] }]";
    let one = "{ action = 'a', risk = 0.5, time = [1, 4], plan = 2 }";
    for (text, expected) in [
        (format!("{{ sequence = {both} }}"), (0.625, [3.0, 7.0], 3.0)),
        (format!("{{ selector = {both} }}"), (0.375, [1.0, 4.0], 1.5)),
        (format!("{{ parallel = {both} }}"), (0.625, [2.0, 4.0], 3.0)),
        (
            format!("{{ when = 'q', do = {{ cooldown = 9, do = {one} }} }}"),
            (0.5, [1.0, 4.0], 2.0),
        ),
        (
            format!("{{ repeat = 2, do = {one} }}"),
            (0.75, [2.0, 8.0], 4.0),
        ),
        (
            format!("{{ delay = 1, do = {{ timeout = 2, do = {one} }} }}"),
            (0.5, [2.0, 3.0], 2.0),
        ),
        (
            format!("{{ sequence = {both}, risk = 0 }}"),
            (0.0, [3.0, 7.0], 3.0),
        ),
    ] {
        let estimate = tree(&text).nodes()[0].estimate();
        assert_eq!(
            (estimate.risk(), estimate.time(), estimate.plan()),
            expected,
            "{text}"
        );
    }
}

#[test]
fn huge_nested_repeats_still_give_finite_weights() {
    let nested = (0..8).fold(
        "{ action = 'a', time = [0, 1e9] }".to_owned(),
        |inner, _| format!("{{ repeat = 4000000000, do = {inner} }}"),
    );
    assert_eq!(
        weights(&format!("{{ emotional_selector = [{nested}] }}"), &[]),
        ["1.0000"]
    );
}
