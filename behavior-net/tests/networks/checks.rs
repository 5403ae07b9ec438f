//! Errors and warnings at load.

use behavior_net::affect_core::Vocabulary;
use behavior_net::{Network, NetworkSpec};

use crate::compile;

fn errors(text: &str) -> Vec<String> {
    let spec: NetworkSpec = toml::from_str(text).unwrap();
    let problems = Network::compile(&spec, &Vocabulary::default()).unwrap_err();
    problems.iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_start_so(found: &[String], starts: &[&str]) {
    let agree = found
        .iter()
        .zip(starts)
        .all(|(it, start)| it.starts_with(start));
    assert!(agree && found.len() == starts.len(), "{found:#?}");
}

/// `more` is added to a network that draws no warning.
#[track_caller]
fn assert_warns(more: &str, starts: &[&str]) {
    let network = compile(&format!(
        "goals.g.wants = 'x'\nbehaviors.b.effects = 'x'\n{more}"
    ));
    let warnings: Vec<_> = network.warnings().iter().map(ToString::to_string).collect();
    assert_start_so(&warnings, starts);
}

#[test]
fn the_manuals_networks_load_without_a_warning() {
    let manual = include_str!("../../../docs/networks.md");
    let samples: Vec<_> = manual.split("```toml").skip(1).collect();
    assert!(!samples.is_empty());
    for sample in samples {
        let network = compile(sample.split("```").next().unwrap());
        assert_eq!(network.warnings().to_string(), "");
    }
}

#[test]
fn every_fault_is_reported_at_its_key() {
    let found = errors(
        r#"
        internal = ["has_kye"]
        params = { gamma = 1, theta = nan, sigmoid_gain = 0 }
        emotional = { on_delays = 2, beta = { up = ["angre"] } }
        resources = { hands = 0 }
        implications = { a = "b", b = "!a" }
        goals.idle = { importance = 1.5 }
        [behaviors.open]
        args = { speed = inf }
        needs = ["has_key", "!"]
        effects = [{ state = "!!open", probability = -1, benevolence = 2, delay = [9, 7] }]
        influences = { hapiness = 1, fear = 11 }
        resources = { hands = 1, legs = 2 }
        [behaviors.OPEN]
        "#,
    );
    assert_start_so(
        &found,
        &[
            "params.gamma: 1 is out of range",
            "params.theta: NaN is out of range",
            "params.sigmoid_gain: 0 is out of range",
            "emotional.on_delays: 2 is out of range",
            "emotional.beta.up[0]: unknown emotion `angre`; did you mean `anger`?",
            "resources.hands: 0 is out of range",
            "goals.idle.importance: 1.5 is out of range",
            "goals.idle: a goal needs a state",
            "behaviors.OPEN: `OPEN` and `open` are one name",
            "behaviors.open.args.speed: inf is not a finite number",
            "behaviors.open.needs[1]: `!` names no state",
            "behaviors.open.effects[0].state: `!!open` names no state",
            "behaviors.open.effects[0].probability: -1 is out of range",
            "behaviors.open.effects[0].benevolence: 2 is out of range",
            "behaviors.open.effects[0].delay: the earliest delay comes first; write [7, 9]",
            "behaviors.open.influences.hapiness: unknown emotion `hapiness`; did you mean `happiness`?",
            "behaviors.open.influences.fear: 11 is out of range",
            "behaviors.open.resources.legs: this takes 2 of `legs`, which has only 1",
            "internal[0]: unknown state `has_kye`; did you mean `has_key`?",
            "implications.a: implications lead from `a` back to itself",
        ],
    );
}

#[test]
fn an_empty_or_misshapen_file_is_refused() {
    assert_start_so(
        &errors(""),
        &["goals: a network takes", "behaviors: a network takes"],
    );
    for text in [
        "behaviours = {}",
        "format = 2",
        "behaviors.b.effects = { state = 'x', delay = [1] }",
    ] {
        assert!(toml::from_str::<NetworkSpec>(text).is_err());
    }
}

#[test]
fn networks_too_large_to_cycle_are_refused_by_name() {
    let many = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let knot = many(2000, |n| {
        format!("b{n} = {{ needs = 'x', effects = '!x' }}\n")
    });
    let found = errors(&format!("goals.g.wants = 'x'\n[behaviors]\n{knot}"));
    assert_start_so(&found, &["behaviors: these make more than 2097152 links"]);
    let chain = many(20_000, |n| format!("s{n} = 's{}'\n", n + 1));
    let found = errors(&format!(
        "goals.g.wants = 'x'\nbehaviors.b = {{}}\n[implications]\n{chain}"
    ));
    assert_start_so(&found, &["implications: following these"]);
}

#[test]
fn a_goal_that_nothing_serves_draws_a_warning_unless_it_restrains() {
    assert_warns(
        "goals.on_time.wants = ['at_wrok']\nbehaviors.go.effects = ['x', 'at_work']",
        &[
            "goals.on_time.wants[0]: nothing serves goal `on_time` here: no behavior has an effect on `at_wrok`; did you mean `at_work`?",
        ],
    );
    assert_warns(
        "goals.fit.wants = 'slim'\nbehaviors.feast.effects = ['x', '!slim']",
        &[],
    );
}

#[test]
fn a_behavior_that_no_goal_reaches_draws_a_warning() {
    assert_warns(
        "behaviors.hen = { needs = 'egg', effects = 'hen' }\nbehaviors.egg = { needs = 'hen', effects = 'egg' }\nbehaviors.spoil.effects = '!x'",
        &[
            "behaviors.hen: no goal reaches",
            "behaviors.egg: no goal reaches",
            "behaviors.spoil: no goal reaches",
        ],
    );
    assert_warns(
        "behaviors.b.needs = 'y'\nbehaviors.c.effects = 'z'\nimplications.z = 'y'",
        &[],
    );
}

#[test]
fn a_precondition_that_can_never_hold_draws_a_warning() {
    let locked_in = "behaviors.b.needs = 'key'\nbehaviors.take = { needs = 'open', effects = 'key' }\nbehaviors.unlock = { needs = 'key', effects = 'open' }";
    assert_warns(&format!("internal = ['key']\n{locked_in}"), &[]);
    assert_warns(
        &format!("internal = ['key', 'open']\n{locked_in}"),
        &[
            "behaviors.b.needs: `key` can never hold",
            "behaviors.take.needs: `open` can never",
            "behaviors.unlock.needs: `key` can never",
        ],
    );
    assert_warns(
        "behaviors.b.needs = ['y', '!y']",
        &["behaviors.b.needs[0]: `y` can never hold together with `!y`"],
    );
    assert_warns(
        "behaviors.b.needs = ['asleep', 'alert']\nimplications.asleep = '!alert'",
        &["behaviors.b.needs[1]: `alert` can never hold together with `asleep`"],
    );
}

#[test]
fn opposite_effects_draw_a_warning_unless_they_are_alternatives() {
    let bet = |lose| {
        format!(
            "behaviors.bet.effects = [{{ state = 'x', probability = 0.7 }}, {{ state = '!x', probability = {lose} }}]"
        )
    };
    assert_warns(&bet(0.3), &[]);
    assert_warns(
        &bet(0.4),
        &["behaviors.bet.effects[1]: contradictory effects"],
    );
}

#[test]
fn a_threshold_out_of_reach_draws_a_warning() {
    assert_warns("params.theta = 1.5", &[]);
    assert_warns(
        "params.theta = 2.05",
        &[
            "params.theta: the threshold 2.05 is out of reach: a calm character's behaviors get to 1.600 at best, so it idles for 5 or more",
        ],
    );
    let weak = "behaviors.weak.effects = { state = 'x', probability = 0.1 }";
    for params in ["delta_theta = 0", "theta_floor = 0.2"] {
        assert_warns(
            &format!("params.{params}\n{weak}"),
            &["behaviors.weak: the threshold is out of reach"],
        );
    }
}

#[test]
fn settings_that_do_nothing_draw_a_warning() {
    assert_warns(
        "behaviors.c.effects = { state = 'x', delay = 3 }",
        &["behaviors.c.effects.delay: delays sway no choice"],
    );
    assert_warns(
        "resources.hnads = 2",
        &["resources.hnads: no behavior takes any"],
    );
    assert_warns(
        "params.gamma = 0",
        &["params.gamma: at 0 no activation spreads"],
    );
}
