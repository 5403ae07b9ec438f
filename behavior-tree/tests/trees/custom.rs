//! Parent nodes of a game's own.

use behavior_tree::affect_core::{Table, Vocabulary};
use behavior_tree::{Argument, Children, CustomNode, CustomNodes, Status, Tree};

use crate::stage::{Stage, spec};

/// Ticks every child, and finishes as the first to finish does. It counts how often it was halted.
pub(crate) struct Race;

impl CustomNode for Race {
    fn tick(&self, children: &mut Children<'_>) -> Status {
        let patience = children.arg("patience").and_then(|value| value.as_number());
        if patience.is_some_and(|patience| children.memory() as f64 >= patience) {
            return Status::Failure;
        }
        (0..children.count())
            .map(|child| children.tick(child))
            .find(|&status| status != Status::Running)
            .unwrap_or(Status::Running)
    }

    fn halt(&self, children: &mut Children<'_>) {
        assert_eq!(children.tick(0), Status::Failure);
        children.set_memory(children.memory().saturating_add(1));
    }

    fn check(&self, args: &Table<Argument>, _: usize) -> Result<(), String> {
        args.names()
            .find(|name| **name != *"patience")
            .map_or(Ok(()), |name| Err(format!("there is no `{name}`")))
    }
}

pub(crate) fn race() -> CustomNodes {
    CustomNodes::new().with("race", Race)
}

fn compile(text: &str) -> Result<Tree, String> {
    Tree::compile_with(&spec(text), &Vocabulary::default(), &race())
        .map_err(|problems| problems.to_string())
}

#[test]
fn children_left_running_are_halted_when_a_custom_node_finishes() {
    Stage::of(
        compile("{ custom = 'race', children = [{ action = 'a' }, { action = 'b' }] }").unwrap(),
        "a=R b=RF",
    )
    .plays(&["a:R b:R running", "+a:R +b:F halt:a failure"]);
}

#[test]
fn a_custom_decorator_hears_of_halts_and_remembers() {
    let mut stage = Stage::of(
        compile("{ custom = 'race', args = { patience = 2 }, do = { action = 'a' } }").unwrap(),
        "a=R",
    );
    for _ in 0..2 {
        assert_eq!(stage.plays(&["a:R running"]).halt(), "halt:a");
    }
    stage.plays(&["failure"]);
}

#[test]
fn a_custom_node_is_checked_while_the_tree_compiles() {
    assert_eq!(
        compile("{ custom = 'race', args = { x = 2 }, do = { wait = 1 } }").unwrap_err(),
        "root: `race`: there is no `x`"
    );
    assert_eq!(
        compile("{ custom = 'rase', do = { wait = 1 } }").unwrap_err(),
        "root.custom: unknown custom node `rase`; did you mean `race`?"
    );
}

#[test]
fn a_custom_node_keeps_the_number_that_it_sets_from_run_to_run() {
    struct TakeTurns;
    impl CustomNode for TakeTurns {
        fn tick(&self, children: &mut Children<'_>) -> Status {
            let turn = children.memory();
            children.set_memory(turn + 1);
            children.tick(turn as usize % children.count())
        }
    }
    let spec = spec("{ custom = 'turns', children = [{ action = 'a' }, { action = 'b' }] }");
    let custom = CustomNodes::new().with("turns", TakeTurns);
    let tree = Tree::compile_with(&spec, &Vocabulary::default(), &custom).unwrap();
    Stage::of(tree, "a=S b=S").plays(&["a:S success", "b:S success", "a:S success"]);
}
