//! Expressions, scripts, skipping, and the nodes that came with them.

use behavior_tree::affect_core::{Emotion, Vocabulary};
use behavior_tree::{NodeSpec as Node, Record, Tree, TreeSpec, Value};

use crate::stage::{Stage, compile, spec};

fn value_of(expression: &str) -> Option<Value> {
    let script = Node::script(format!("x := 7; name := 'Ann'; result := {expression}"));
    let mut stage = Stage::of(compile(&TreeSpec::new(script)), "");
    stage.tick();
    stage.blackboard.get("result").cloned()
}

fn problem(text: &str) -> String {
    Tree::compile(&spec(text), &Vocabulary::default())
        .unwrap_err()
        .to_string()
}

#[test]
fn operators_bind_as_in_c() {
    for (expression, number) in [
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("10 - 3 - 2", 5),
        ("12 / 2 / 3", 2),
        ("-x + 1", -6),
        ("0x10 | 1", 17),
        ("6 & 3", 2),
        ("6 ^ 3", 5),
        ("~0", -1),
        ("x > 5 ? 1 : x > 2 ? 2 : 3", 1),
        ("x < 5 ? 1 : x < 9 ? 2 : 3", 2),
        ("1e2", 100),
        ("true + true", 2),
        ("(x += 2) * 2", 18),
    ] {
        assert_eq!(value_of(expression), Some(number.into()), "{expression}");
    }
    for (expression, holds) in [
        ("1 < x < 9", true),
        ("1 < x < 5", false),
        ("0.1 + 0.2 == 0.3", true),
        ("name == 'ann'", true),
        ("name != \"Bob\"", true),
        ("false && false || true", true),
        ("!x", false),
        ("!{unset}", true),
        ("{unset} > 0 || x == 7", true),
        ("name .. x == 'Ann7'", true),
    ] {
        assert_eq!(value_of(expression), Some(holds.into()), "{expression}");
    }
    for valueless in ["1 / 0", "{unset} + 1", "name * 2", "0.5 & 1"] {
        assert_eq!(value_of(valueless), None, "{valueless}");
    }
}

#[test]
fn a_guard_reads_emotions_keys_and_measures_and_tells_their_values() {
    let mut stage = Stage::new(
        r#"blackboard.ammo = 0
        root = { when = "fear > 0.6 && ammo == 0 && armed < 1", do = { action = "flee" } }"#,
        "armed=F flee=R",
    );
    stage.plays(&["failure"]).feel(Emotion::FEAR, 0.72);
    let mut record = Record::new();
    assert_eq!(stage.tick_observed(&mut record), "armed:F flee:R running");
    assert_eq!(
        record.values(stage.tree.nodes()[1].id()).unwrap(),
        "fear was 0.72, ammo was 0, armed was 0"
    );
    stage.set("ammo", 1).plays(&["halt:flee failure"]);
}

#[test]
fn a_name_is_a_key_even_if_the_tree_writes_it_only_later() {
    Stage::new(
        r#"{ selector = [{ test = "fear == 1" }, { force_failure = { script = "fear = 1" } }] }"#,
        "",
    )
    .plays(&["failure", "success"]);
}

#[test]
fn a_bare_name_is_still_a_condition() {
    let stage = Stage::new(
        r#"{ when = { sequence = ["!armed", "18:00-23:00", "foe near (close)"] }, do = { action = "a" } }"#,
        "",
    );
    assert_eq!(
        Vec::from_iter(stage.tree.leaves().iter().map(|leaf| leaf.name().as_str())),
        ["armed", "18:00-23:00", "foe near (close)", "a"]
    );
}

#[test]
fn an_expression_scores_an_option() {
    let mut stage = Stage::new(
        r#"blackboard.health = 2
        root.utility_selector = [{ action = "flee", score = "fear * (1 - health / 10)" }, { action = "fight", weight = 0.5 }]"#,
        "",
    );
    stage.feel(Emotion::FEAR, 0.6).plays(&["fight:S success"]);
    stage.feel(Emotion::FEAR, 0.7).plays(&["flee:S success"]);
}

#[test]
fn a_skipped_child_lets_both_a_sequence_and_a_selector_go_on() {
    Stage::new(
        r#"{ sequence = [{ once = { action = "a" } }, { action = "b" }] }"#,
        "",
    )
    .plays(&["a:S b:S success", "b:S success"]);
    Stage::new(
        r#"{ selector = [{ invert = { action = "a", skip_if = "true" } }, { action = "b" }] }"#,
        "b=F",
    )
    .plays(&["b:F failure"]);
    Stage::new(r#"{ action = "a", skip_if = "true" }"#, "").plays(&["success"]);
}

#[test]
fn hooks_run_as_a_node_ends_or_is_halted() {
    let mut stage = Stage::new(
        r#"blackboard = { log = "", go = true }
        [root]
        action = "a"
        only_while = "go"
        on_success = "log = log .. 's'"
        on_failure = "log = log .. 'f'"
        on_end = "log = log .. 'e'"
        on_halt = "log = log .. 'h'" "#,
        "a=SFR",
    );
    stage.plays(&["a:S success", "a:F failure", "a:R running"]);
    stage.set("go", false).plays(&["halt:a success"]);
    assert_eq!(stage.blackboard.get("log").unwrap().to_string(), "sefeh");
}

#[test]
fn a_loop_takes_each_item_and_an_update_counts_once() {
    let mut stage = Stage::new(
        r#"blackboard.sum = 0
        root = { for_each = "1;2;4", item = "n", do = { script = "sum += n" } }"#,
        "",
    );
    stage.plays(&["running", "running", "running", "success"]);
    assert_eq!(stage.blackboard.get("sum"), Some(&7.into()));
    let mut stage = Stage::new(r#"{ on_update = "goal", do = { action = "plan" } }"#, "");
    stage
        .plays(&["success"])
        .set("goal", 1)
        .plays(&["plan:S success", "success"]);
    stage.set("goal", 1).plays(&["plan:S success", "success"]);
}

#[test]
fn a_catch_cleans_up_after_a_failure_or_a_halt() {
    let mut stage = Stage::new(
        r#"{ try = { action = "a" }, catch = { action = "tidy" }, catch_on_halt = true }"#,
        "a=SFR",
    );
    stage.plays(&["a:S success", "a:F tidy:S failure", "a:R running"]);
    assert_eq!(stage.halt(), "halt:a tidy:S");
}

#[test]
fn a_faulty_expression_says_where_and_what_to_write() {
    for (expression, message) in [
        ("ammo = 0", "to compare, write `==`"),
        ("fear > .6", "a digit before its point"),
        ("fear > 0,6", "a decimal has a point"),
        ("fear > 0.6 and x", "at `and x`: write `&&`"),
        ("(fear > 0.6", "a `)` is missing"),
        ("feel(faer) > 0", "did you mean `fear`"),
        ("x > −1", "no minus sign"),
        (
            &format!("{}1{} > 0", "(".repeat(70), ")".repeat(70)),
            "at most 64",
        ),
        (&format!("0 < 1{}", " + 1".repeat(70)), "at most 64"),
        (&format!("0 < '{}'", "x".repeat(5000)), "at most 4096"),
    ] {
        let problem = problem(&format!(
            "{{ when = {expression:?}, do = {{ action = 'a' }} }}"
        ));
        assert!(
            problem.starts_with("root.when") && problem.contains(message),
            "{problem}"
        );
    }
}
