//! A game's own brain.

use std::path::Path;

use sim_harness::affect_core::ActorId;
use sim_harness::behavior_tree::Value;
use sim_harness::runtime::{Scenario, Simulation};
use sim_harness::trace::Trace;
use sim_harness::{CustomBrain, CustomBrains, Thought, load};

use crate::{commands, doing, try_scenario, until};

const SMITH: ActorId = ActorId(0);
const FORGE: &str = "map.rows = '..'
    stats.heat.start = 5
    actions = { hammer.duration = 1, quench.duration = 1, stoke.duration = 9 }
    characters.smith = { start = [0, 0], brain.custom_brain = 'smith' }";

/// Quenches after every second blow, and stokes a cold fire.
#[derive(Debug)]
struct Smith;

impl CustomBrain for Smith {
    fn actions(&self) -> &[&str] {
        &["hammer", "quench", "stoke"]
    }

    fn conditions(&self) -> &[&str] {
        &["heat"]
    }

    fn choose(&self, thought: &mut Thought<'_>) -> Option<usize> {
        let blows = thought
            .blackboard_mut()
            .get("blows")
            .and_then(Value::as_number);
        let blows = match thought.ended() {
            Some((0, true)) => blows.unwrap_or(0.0) + 1.0,
            Some((1, true)) => 0.0,
            _ => blows.unwrap_or(0.0),
        };
        thought
            .blackboard_mut()
            .set(&"blows".into(), Value::number(blows)?);
        let heat = thought.measure(0);
        thought.because(format_args!("the heat is {heat} after {blows} blows"));
        match heat {
            ..0.0 => None,
            ..3.0 => Some(2),
            _ => Some(usize::from(blows >= 2.0)),
        }
    }
}

pub(crate) fn forge(text: &str) -> Result<Scenario, String> {
    let files = load::with_brains(
        |_: &Path| Ok(Vec::new()),
        CustomBrains::new().with("smith", Smith),
    );
    load::scenario(Path::new("s.toml"), text.as_bytes(), &files)
        .map_err(|faults| faults.to_string())
}

#[test]
fn it_is_run_saved_and_explained_like_any_other() {
    let scene = forge(FORGE).unwrap();
    let (mut game, mut twin, mut steps) = (
        Simulation::new(&scene, 1),
        Simulation::empty(&scene, 0),
        Vec::new(),
    );
    game.trace_all(Trace::new());
    for step in 0..6 {
        twin.restore(postcard::from_bytes(&postcard::to_stdvec(&game.save()).unwrap()).unwrap())
            .unwrap();
        let second = f64::from(step);
        assert_eq!(until(&mut game, second), until(&mut twin, second));
        assert_eq!(game.digest(), twin.digest());
        steps.push(doing(&game, SMITH).concat());
    }
    assert_eq!(
        steps,
        ["hammer", "hammer", "quench", "hammer", "hammer", "quench"]
    );
    let why = game.why(SMITH).unwrap().to_string();
    assert!(
        why.contains("That is because the heat is 5 after 2 blows."),
        "{why}"
    );
}

#[test]
fn another_choice_or_none_halts_what_is_running() {
    let mut game = Simulation::new(&forge(FORGE).unwrap(), 1);
    game.take_over_verb("wait").unwrap();
    assert_eq!(commands(&until(&mut game, 3.0)), ["start hammer"]);
    game.set_stat(SMITH, "heat", 1.0).unwrap();
    assert_eq!(commands(&until(&mut game, 6.0)), ["halt", "start stoke"]);
    game.set_stat(SMITH, "heat", -1.0).unwrap();
    assert_eq!(commands(&until(&mut game, 9.0)), ["halt"]);
}

#[test]
fn names_that_nobody_has_are_refused() {
    assert!(
        try_scenario(FORGE)
            .unwrap_err()
            .starts_with("s.toml:4: `smith` is a game's own brain")
    );
    assert_eq!(
        forge(&FORGE.replace("= 'smith'", "= 'smiht'")).unwrap_err(),
        "s.toml:4: unknown custom brain `smiht`; did you mean `smith`?"
    );
    assert!(
        forge(&FORGE.replace("stoke.", "stroke."))
            .unwrap_err()
            .contains("unknown action `stoke`")
    );
}
