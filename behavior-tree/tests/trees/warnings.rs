//! Dead branches, and the uses of keys.

use behavior_tree::{Access, Status};

use crate::stage::tree;

fn dead(text: &str) -> Vec<String> {
    tree(text)
        .warnings()
        .iter()
        .map(|warning| warning.path().to_string())
        .collect()
}

#[test]
fn what_follows_a_child_that_cannot_pass_on_is_dead() {
    for (first, kind) in [
        ("{ wait = 1 }", "selector"),
        ("{ force_success = { action = 'a' } }", "reactive_selector"),
        (
            "{ retry = 'forever', do = { action = 'a' } }",
            "memory_selector",
        ),
        ("{ repeat = 'forever', do = { action = 'a' } }", "sequence"),
        ("{ keep_running = { action = 'a' } }", "sequence"),
        ("{ invert = { set = { a = 1 } } }", "memory_sequence"),
    ] {
        let text = format!("{{ {kind} = [{first}, {{ action = 'b' }}, {{ action = 'c' }}] }}");
        assert_eq!(dead(&text), [format!("root.{kind}[1]")], "{text}");
    }
}

#[test]
fn a_settled_condition_or_a_zero_cuts_a_branch_off() {
    for (text, path) in [
        (
            "{ when = { feel = 'fear', above = 1 }, do = { action = 'a' } }",
            "root.do",
        ),
        (
            "{ if = { chance = 1 }, then = { action = 'a' }, else = { action = 'b' } }",
            "root.else",
        ),
        (
            "{ weighted_selector = [{ action = 'a' }, { action = 'b', weight = 0 }] }",
            "root.weighted_selector[1]",
        ),
        ("{ repeat = 0, do = { action = 'a' } }", "root.do"),
        ("{ timeout = 0, do = { action = 'a' } }", "root.do"),
    ] {
        assert_eq!(dead(text), [path]);
    }
}

#[test]
fn a_subtree_is_faulted_once_and_only_if_no_use_runs_the_branch() {
    let text = |odds| {
        format!(
            "root.parallel = [{{ subtree = 's', args = {{ p = 0 }} }}, {{ subtree = 's', args = {{ p = {odds} }} }}]
            subtrees.s = {{ when = {{ chance = '{{p}}' }}, do = {{ action = 'a' }} }}"
        )
    };
    assert_eq!(dead(&text(0.0)), ["subtrees.s.do"]);
    assert!(dead(&text(0.5)).is_empty());
}

#[test]
fn a_game_can_say_what_its_leaves_never_answer() {
    let tree =
        tree("{ selector = [{ action = 'idle' }, { when = '!armed', do = { action = 'flee' } }] }");
    assert!(tree.warnings().is_empty());
    let without_failure = |name: &'static str| {
        tree.warnings_given(|leaf, status| leaf.name() != name || status != Status::Failure)
            .to_string()
    };
    assert_eq!(
        without_failure("idle"),
        "root.selector[1]: `when !armed` never runs, because `idle` comes before it and never fails; change their order, or remove one"
    );
    assert!(
        without_failure("armed")
            .starts_with("root.selector[1].do: `flee` never runs, because `!armed` never holds")
    );
}

#[test]
fn every_mention_of_a_key_is_listed() {
    let tree = tree(
        "{ sequence = [{ value = 'a', above = '{b}' }, { set = { c = '{d}' } }, { wait = '{e}' }, { action = 'x', args = { to = '{f}' } },
            { utility_selector = [{ repeat = '{h}', do = { chance = '{i}' }, score = [{ value = 'g' }] }] }] }",
    );
    let keys = |access| {
        tree.key_uses()
            .filter(|each| each.access == access)
            .map(|each| each.key.as_str())
            .collect::<String>()
    };
    assert_eq!(
        [Access::Reads, Access::Writes, Access::Passes].map(keys),
        ["abdeghi", "c", "f"]
    );
}
