//! What 10,000 characters cost in a Bevy app at 60 Hz, against a bare `Simulation` on the same task pool.
//!
//! Both sides play the frames of each tick in turn, so noise strikes them alike. The figure is the median of the ticks' ratios.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_affect::sim_harness::affect_core::{ActorId, Place};
use bevy_affect::sim_harness::load;
use bevy_affect::sim_harness::runtime::{Command, Facing, Output, Scenario, Simulation};
use bevy_affect::{Affect, AffectPlugin, Layout, Play, ScenarioAsset};
use bevy_app::prelude::*;
use bevy_asset::{DirectAssetAccessExt, prelude::*};
use bevy_tasks::ComputeTaskPool;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

const CHARACTERS: usize = 10_000;
const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES_A_TICK: usize = 30;

fn main() {
    let read = |path: &Path| {
        let text = fs::read_to_string(path)?;
        Ok(text
            .replace("population = 200", &format!("population = {CHARACTERS}"))
            .into_bytes())
    };
    let path = Path::new("../../scenarios/crowd/scenario.toml");
    let crowd = Arc::new(load::scenario(path, &read(path).unwrap(), &read).unwrap());
    compare("bevy/scenario-walks", &crowd, false);
    compare("bevy/game-walks", &crowd, true);
}

fn compare(name: &str, crowd: &Arc<Scenario>, game_walks: bool) {
    let (mut rust, mut app) = both_sides(crowd);
    let (mut output, mut walks) = (Output::default(), vec![None; CHARACTERS]);
    rust.step(Duration::ZERO, &mut output);
    if game_walks {
        rust.take_over_walking();
        app.world_mut().resource_mut::<Affect>().take_over_walking();
    }
    let (mut ratios, mut total, mut now) = (Vec::new(), 0.0, Duration::ZERO);
    while !rust.is_over() {
        let (mut bare, mut bound, mut frames) = (0.0, 0.0, Vec::new());
        for _ in 0..FRAMES_A_TICK {
            let moves = moves(&rust, &output, &mut walks);
            now += FRAME;
            bare += seconds(|| {
                for &(who, place) in &moves {
                    rust.member_mut(who)
                        .unwrap()
                        .set_place(place)
                        .set_facing(Facing::NORTH);
                }
                rust.step(now, &mut output);
            });
            frames.push(moves);
        }
        for moves in frames {
            for (who, place) in moves {
                let entity = app.world().resource::<Affect>().entity(who).unwrap();
                *app.world_mut().get_mut(entity).unwrap() =
                    Transform::from_translation(Layout::default().translation(place));
            }
            bound += seconds(|| app.update());
        }
        ratios.push(bound / bare);
        total += bare;
    }

    assert_eq!(app.world().resource::<Affect>().digest(), rust.digest());
    ratios.sort_by(f64::total_cmp);
    let (ratio, milliseconds) = (ratios[ratios.len() / 2], 1e3 * total / ratios.len() as f64);
    println!("{name:20} {ratio:.2}× Rust's {milliseconds:.0} ms a tick  goal: at most 1.3");
}

/// The app has played its first tick.
fn both_sides(crowd: &Arc<Scenario>) -> (Simulation, App) {
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..Default::default()
    };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, AffectPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let handle = app.world_mut().add_asset(ScenarioAsset(crowd.clone()));
    app.insert_resource(Play::new(handle)).update();

    let mut rust = Simulation::new(crowd, crowd.seed());
    assert_eq!(rust.members().count(), CHARACTERS);
    rust.set_executor(|job: &(dyn Fn() + Sync)| {
        let pool = ComputeTaskPool::get();
        pool.scope(|scope| (0..=pool.thread_num()).for_each(|_| scope.spawn(async { job() })));
    });
    (rust, app)
}

/// The game's own part, which is not timed: each walker goes straight for its goal.
fn moves(
    game: &Simulation,
    output: &Output,
    walks: &mut [Option<(Place, f32)>],
) -> Vec<(ActorId, Place)> {
    for command in &output.commands {
        walks[command.who().0 as usize] = match *command {
            Command::Walk { to, speed, .. } => Some((to, speed)),
            _ => None,
        };
    }
    let moves = game.members().filter_map(|one| {
        let (to, speed) = walks[one.id().0 as usize].filter(|&(to, _)| to != one.place())?;
        Some((
            one.id(),
            one.place().towards(to, speed * FRAME.as_secs_f32()),
        ))
    });
    moves.collect()
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
