//! Saved states that a game stored, in a format without field names. The samples are never rewritten.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sim_harness::affect_core::{ActorId, Emotion, Valence};
use sim_harness::runtime::{OpenSpace, Output, Simulation};

use crate::custom::forge;
use crate::detail::{arrival, walker};
use crate::{at, until};

/// It has the state that no built-in scenario has: a game's own brain, counted writes, and maps off a grid.
const YARD: &str = "map.rows = '......'
    stats = { heat.start = 5, rung = {} }
    actions = { hammer.duration = 1, quench.duration = 1, stoke.duration = 9, ring = { effects = [{ stat = 'rung', add = 1 }] } }
    characters.smith = { start = [0, 0], brain.custom_brain = 'smith' }
    [characters.boy]
    start = [4, 0]
    watches = 'smith'
    routes = { emotion_maps.maps.fear = -1, exposure.weight = 1 }
    brain.root.sequence = [{ script = 'bell := 1' }, { wait = 6 }, { updated = 'bell' }, { action = 'ring' }, { wait = 100 }]";
const BOY: ActorId = ActorId(1);

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/format-2/{name}.postcard"))
}

fn read<T: serde::de::DeserializeOwned>(name: &str) -> T {
    postcard::from_bytes(&std::fs::read(sample(name)).unwrap()).unwrap()
}

fn yard() -> Simulation {
    let mut game = Simulation::new(&forge(YARD).unwrap(), 1);
    game.set_space(OpenSpace);
    game
}

#[test]
fn an_old_simulation_loses_nothing_and_plays_on() {
    let mut game = yard();
    assert!(game.restore(read("simulation")).unwrap().is_empty());
    assert!(game.cost(BOY, at(4.0, 0.0)).unwrap() > 5.0);
    until(&mut game, 8.0);
    assert_eq!(game.stat(BOY, "rung").unwrap(), 1.0);
}

#[test]
fn an_old_population_loses_nothing_and_plays_on() {
    let mut town = walker(1.0);
    assert!(town.restore(read("population")).unwrap().is_empty());
    assert_eq!(town.now().as_secs(), 40);
    assert_eq!(arrival(&mut town).as_secs(), 66);
}

#[test]
#[ignore = "it writes the samples of a new format"]
fn write_the_samples() {
    let (mut game, mut town) = (yard(), walker(1.0));
    let mut boy = game.member_mut(BOY).unwrap();
    boy.feel(Emotion::FEAR, Valence::new(1.0).unwrap()).unwrap();
    until(&mut game, 4.0);
    town.step(Duration::from_secs(40), &mut Output::default());
    for (name, bytes) in [
        ("simulation", postcard::to_stdvec(&game.save())),
        ("population", postcard::to_stdvec(&town.save())),
    ] {
        assert!(!sample(name).exists(), "samples are never rewritten");
        std::fs::write(sample(name), bytes.unwrap()).unwrap();
    }
}
