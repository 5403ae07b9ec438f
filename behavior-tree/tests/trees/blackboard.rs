//! Arguments, the blackboard and the parameters of subtrees.

use std::time::Duration;

use behavior_tree::affect_core::{ActorId, AreaId, Name, Place};
use behavior_tree::{Blackboard, Call, LeafKind, Status, Value};

use crate::stage::{Stage, rng, tree};

fn summaries(text: &str) -> Vec<String> {
    let tree = tree(text);
    tree.leaves()
        .iter()
        .map(|leaf| tree.node(leaf.node()).unwrap().summary().into())
        .collect()
}

#[test]
fn one_leaf_hands_an_actor_to_the_next_through_its_arguments() {
    let tree = tree("{ sequence = [
        { condition = 'find', args = { into = '{foe}', range = 5 } },
        { action = 'hit', args = { whom = '{foe}', with = 'axe', hard = true, from = [3, 4.5], unset = '{nothing}' } },
    ] }");
    let mut given = Vec::new();
    let mut host = |mut call: Call<'_>| {
        match call.index() {
            0 => assert!(call.set_arg("into", ActorId(7)) && !call.set_arg("range", 9)),
            _ => given.extend(
                ["whom", "with", "hard", "from", "unset", "absent"]
                    .map(|name| call.arg(name).map_or("-".into(), Value::to_string)),
            ),
        }
        Status::Success
    };
    tree.tick(
        &mut tree.new_state(),
        &mut tree.new_blackboard(),
        Duration::ZERO,
        &mut host,
        &mut rng(1),
    );
    assert_eq!(given, ["actor 7", "axe", "true", "[3, 4.5]", "-", "-"]);
}

#[test]
fn leaves_are_listed_with_their_kinds_and_where_they_are_written() {
    let tree = tree(
        "root = { when = '!See', do = { sequence = [{ leaf = 'x' }, { subtree = 'go' }] } }\nsubtrees.Go = { action = 'walk' }",
    );
    let listed: Vec<_> = tree
        .leaves()
        .iter()
        .map(|leaf| {
            (
                leaf.index(),
                leaf.name().as_str(),
                leaf.kind(),
                leaf.path().to_string(),
            )
        })
        .collect();
    assert_eq!(
        listed,
        [
            (0, "See", LeafKind::Condition, "root.when".into()),
            (1, "x", LeafKind::Either, "root.do.sequence[0]".into()),
            (2, "walk", LeafKind::Action, "subtrees.Go".into()),
        ]
    );
}

#[test]
fn a_parameter_is_its_argument_or_else_its_default_and_other_keys_are_shared() {
    let text = "root = { sequence = [{ subtree = 'go', args = { to = '{post}' } }, { subtree = 'go', args = { to = 'gate', speed = 2 } }] }
        subtrees.go = { params = { speed = 1 }, action = 'walk', args = { to = '{to}', speed = '{speed}', with = '{friend}' } }";
    assert_eq!(
        summaries(text),
        [
            "walk(to = {post}, speed = 1, with = {friend})",
            "walk(to = gate, speed = 2, with = {friend})"
        ]
    );
}

#[test]
fn each_private_use_of_a_subtree_has_keys_of_its_own() {
    let text = "root = { sequence = [{ subtree = 'go', private = true }, { subtree = 'go', private = true, args = { b = '{mine}' } }] }
        subtrees.go = { action = 'walk', args = { a = '{a}', b = '{b}', c = '{@c}' } }";
    assert_eq!(
        summaries(text),
        [
            "walk(a = {go/a}, b = {go/b}, c = {c})",
            "walk(a = {go#2/a}, b = {mine}, c = {c})"
        ]
    );
}

#[test]
fn each_use_of_a_subtree_has_its_own_progress() {
    let text = "root = { parallel = [{ subtree = 'rest', args = { for = 1 } }, { subtree = 'rest', args = { for = 2 } }] }
        subtrees.rest = { delay = '{for}', do = { action = 'wake' } }";
    Stage::new(text, "").plays(&["running", "wake:S running", "wake:S success"]);
}

#[test]
fn a_tree_can_set_copy_compare_and_unset() {
    let mut stage = Stage::new(
        "{ sequence = [{ set = { a = 'North Gate', b = '{a}' } }, { value = 'b', is = 'north_gate' }, { unset = 'a' }, { invert = { value = 'a' } }] }",
        "",
    );
    stage.plays(&["success"]);
    assert_eq!(
        stage
            .blackboard
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect::<Vec<_>>(),
        ["b=North Gate"]
    );
    Stage::new("{ set = { a = '{missing}' } }", "").plays(&["failure"]);
    Stage::new("{ value = 'a', is = '{b}' }", "").plays(&["failure"]);
}

#[test]
fn initial_values_never_replace_what_a_character_knows() {
    let mut blackboard = Blackboard::new();
    blackboard.set(&Name::new("Ammo"), 1);
    tree("blackboard = { ammo = 6, brave = true }\nroot = { wait = 1 }").prepare(&mut blackboard);
    assert_eq!(
        (blackboard.get("ammo"), blackboard.get("brave")),
        (Some(&1.into()), Some(&true.into()))
    );
}

#[test]
fn an_actor_who_leaves_is_forgotten_under_every_key() {
    let mut blackboard = Blackboard::new();
    for (key, actor) in [("foe", 1), ("friend", 2), ("last_seen", 1)] {
        blackboard.set(&key.into(), ActorId(actor));
    }
    blackboard.forget_actor(ActorId(1));
    assert_eq!(
        blackboard
            .iter()
            .map(|(key, _)| key.as_str())
            .collect::<Vec<_>>(),
        ["friend"]
    );
}

#[test]
fn a_flag_or_a_place_is_read_only_as_what_it_is() {
    let tree = tree("{ action = 'go', args = { fast = true, to = [3, 4.5] } }");
    let blackboard = tree.new_blackboard();
    let read = |name| {
        let value = tree.leaves()[0].args().get(name)?.resolve(&blackboard)?;
        Some((value.as_flag(), value.as_place()))
    };
    assert_eq!(read("fast"), Some((Some(true), None)));
    assert_eq!(
        read("to"),
        Some((None, Place::new(AreaId(0), 3.0, 4.5).ok()))
    );
}
