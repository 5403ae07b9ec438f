//! A guard who takes fright: a tree built in Rust, leaves bound once, and a drawing of each tick.

use std::error::Error;
use std::time::Duration;

use behavior_tree::affect_core::{Emotion, EmotionView, Levels, Vocabulary};
use behavior_tree::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use behavior_tree::{Call, Host, Leaf, NodeSpec as Node, Record, Status, Tree, TreeSpec, Value};

/// What the game can do for a tree.
#[derive(Clone, Copy)]
enum Verb {
    Walk,
    SeesWolf,
}

impl Verb {
    fn bind(leaf: &Leaf) -> Result<Self, String> {
        let known = [("walk", Self::Walk), ("sees_wolf", Self::SeesWolf)];
        let found = known.into_iter().find(|(name, _)| leaf.name() == *name);
        found
            .map(|(_, verb)| verb)
            .ok_or_else(|| format!("{}: unknown leaf `{}`", leaf.path(), leaf.name()))
    }
}

struct Guard<'a> {
    verbs: &'a [Verb],
    position: f64,
    feelings: Levels,
}

impl Host for Guard<'_> {
    fn tick(&mut self, call: Call<'_>) -> Status {
        match self.verbs[call.index()] {
            Verb::SeesWolf => (self.position >= 2.0).into(),
            Verb::Walk => {
                self.position += call.arg("speed").and_then(Value::as_number).unwrap_or(1.0);
                Status::Running
            }
        }
    }

    fn feelings(&self) -> &dyn EmotionView {
        &self.feelings
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let afraid = Node::feel("fear").above(0.6).until_below(0.3);
    let spec = TreeSpec::new(Node::reactive_selector([
        Node::action("walk")
            .with_arg("speed", -3)
            .named("flee")
            .when(afraid),
        Node::wait(5)
            .named("stare")
            .when(Node::condition("sees_wolf")),
        Node::action("walk").named("patrol"),
    ]));
    let tree = Tree::compile(&spec, &Vocabulary::default())?;
    let verbs = tree
        .leaves()
        .iter()
        .map(Verb::bind)
        .collect::<Result<Vec<_>, _>>()?;

    let (mut state, mut blackboard) = (tree.new_state(), tree.new_blackboard());
    let mut guard = Guard {
        verbs: &verbs,
        position: 0.0,
        feelings: Levels::default(),
    };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (second, fear) in (0..).zip([0.0, 0.1, 0.4, 0.8, 0.5, 0.2]) {
        guard.feelings = Levels::default().with(Emotion::FEAR, fear);
        let mut record = Record::new();
        tree.tick_observed(
            &mut state,
            &mut blackboard,
            Duration::from_secs(second),
            &mut guard,
            &mut rng,
            &mut record,
        );
        println!(
            "{second} s, at {}:\n{}",
            guard.position,
            tree.to_text(&record)
        );
    }
    Ok(())
}
