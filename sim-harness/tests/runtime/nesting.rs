//! Trees as the actions of a network or a dilemma.

use sim_harness::affect_core::ActorId;
use sim_harness::runtime::Simulation;
use sim_harness::trace::Trace;

use crate::{commands, doing, scenario, simulation, try_scenario, until};

const COOK: ActorId = ActorId(0);
const NETWORK: &str = "{ goals.eat = { wants = 'is_fed' }, behaviors.dine = { needs = 'is_open', effects = 'is_fed' } }";
const DILEMMA: &str =
    "{ stages.hungry.options.dine = { when = 'is_open', outcomes.full.to.self = 'succeed' } }";

fn kitchen(chooser: &str) -> String {
    format!(
        "map.rows = '..'
        stats = {{ is_fed = {{}}, is_open.start = 1 }}
        actions = {{ cook.duration = 2, eat = {{ duration = 2, effects = {{ stat = 'is_fed', set = 1 }} }} }}
        [characters.cook]
        start = [0, 0]
        profile.extends = 'stock:person'
        brain.chooser = {chooser}
        brain.trees.dine.root.sequence = [{{ action = 'cook' }}, {{ action = 'eat' }}]"
    )
}

#[test]
fn the_tree_carries_out_the_choice_and_is_saved_and_explained_with_it() {
    for (chooser, name) in [(NETWORK, "network"), (DILEMMA, "deliberation")] {
        let (text, mut steps) = (kitchen(chooser), Vec::new());
        let (mut game, mut twin) = (simulation(&text), Simulation::empty(&scenario(&text), 0));
        game.trace_all(Trace::new());
        while game.stat(COOK, "is_fed") == Ok(0.0) {
            twin.restore(
                postcard::from_bytes(&postcard::to_stdvec(&game.save()).unwrap()).unwrap(),
            )
            .unwrap();
            let second = game.next_tick().as_secs_f64();
            assert!(second < 30.0, "{name}");
            assert_eq!(until(&mut game, second), until(&mut twin, second));
            assert_eq!(game.digest(), twin.digest());
            steps.extend(doing(&game, COOK).into_iter().map(str::to_owned));
        }
        steps.dedup();
        assert_eq!(steps, ["cook", "eat"]);
        let why = game.why(COOK).unwrap().to_string();
        assert!(
            why.contains(&format!("its {name} chose \"dine\""))
                && why.contains("its tree for dine chose \"eat\""),
            "{why}"
        );
    }
}

#[test]
fn when_the_choice_is_dropped_the_trees_action_is_halted() {
    for chooser in [NETWORK, DILEMMA] {
        let mut game = simulation(&kitchen(chooser));
        game.take_over_action("cook").unwrap();
        assert_eq!(commands(&until(&mut game, 9.0)), ["start cook"]);
        game.set_stat(COOK, "is_open", 0.0).unwrap();
        assert_eq!(commands(&until(&mut game, 12.0)), ["halt"]);
        game.set_stat(COOK, "is_open", 1.0).unwrap();
        assert_eq!(commands(&until(&mut game, 22.0)), ["start cook"]);
    }
}

#[test]
fn faults_within_either_part_have_their_lines() {
    for (old, new, fault) in [
        (
            "trees.dine",
            "trees.dyne",
            "s.toml:8: unknown action of the chooser `dyne`; did you mean `dine`?",
        ),
        (
            "action = 'eat'",
            "action = 'eet'",
            "s.toml:8: unknown action `eet`",
        ),
        (
            "needs = 'is_open'",
            "needs = 'is_opne'",
            "s.toml:7: unknown condition `is_opne`",
        ),
        (
            NETWORK,
            "{ root.wait = 1 }",
            "s.toml:7: the `chooser` must be a network or a dilemma",
        ),
    ] {
        let faults = try_scenario(&kitchen(NETWORK).replace(old, new))
            .err()
            .unwrap_or_default();
        assert!(faults.starts_with(fault), "{faults}");
    }
}
