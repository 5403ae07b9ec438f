//! Populations and simulations, used as a game would use them.

mod cost;
mod custom;
mod detail;
mod editors;
mod hosting;
mod learning;
mod nesting;
mod population;
mod properties;
mod questions;
mod reloads;
mod routes;
mod senses;
mod stored;
mod towns;

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use sim_harness::affect_core::{ActorId, AreaId, Place};
use sim_harness::load;
use sim_harness::runtime::{Command, Cue, Output, Scenario, Simulation};

fn try_scenario(text: &str) -> Result<Scenario, String> {
    let no_files = |_: &Path| Err(ErrorKind::NotFound.into());
    load::scenario(Path::new("s.toml"), text.as_bytes(), &no_files)
        .map_err(|faults| faults.to_string())
}

#[track_caller]
fn scenario(text: &str) -> Scenario {
    try_scenario(text).unwrap_or_else(|faults| panic!("{faults}"))
}

#[track_caller]
fn simulation(text: &str) -> Simulation {
    Simulation::new(&scenario(text), 1)
}

fn at(x: f32, y: f32) -> Place {
    Place::new(AreaId(0), x, y).unwrap()
}

fn id(game: &Simulation, kind: &str) -> ActorId {
    game.named(kind).next().unwrap().id()
}

/// Plays every tick up to this second.
fn until(game: &mut Simulation, second: f64) -> Output {
    let mut output = Output::default();
    game.step(Duration::from_secs_f64(second), &mut output);
    output
}

/// Such as `walk go_to [9, 0]`, `start knock` or `halt`.
fn commands(output: &Output) -> Vec<String> {
    let text = |command: &Command| match command {
        Command::Walk { action, to, .. } => format!("walk {action} {to}"),
        Command::Start { action, .. } => format!("start {action}"),
        _ => "halt".to_owned(),
    };
    output.commands.iter().map(text).collect()
}

fn doing(game: &Simulation, who: ActorId) -> Vec<&str> {
    game.doing(who)
        .unwrap()
        .map(|action| action.as_str())
        .collect()
}

fn count(output: &Output, is_meant: fn(&Cue) -> bool) -> usize {
    output.cues.iter().filter(|cue| is_meant(cue)).count()
}

#[test]
fn both_can_be_a_resource_of_an_engine() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Simulation, sim_harness::runtime::Population, Scenario)>();
}

#[test]
fn a_battle_is_refused_with_its_line() {
    let fault = try_scenario("title = 'x'\nworld = 'battle'").unwrap_err();
    assert_eq!(
        fault,
        "s.toml:2: a game can play only scenarios of the world `grid`"
    );
}
