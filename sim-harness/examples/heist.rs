//! `heist` in a game at 60 Hz. The game moves everyone, and a scripted player is the thief.

use std::{collections::BTreeMap, error::Error, fs, path::Path, time::Duration};

use sim_harness::affect_core::{ActorId, AreaId, Place};
use sim_harness::runtime::{Command, Cue, Output, Scenario, Simulation};
use sim_harness::{load, trace::Trace};

/// Loads the designer's files, as they are after an `edit`.
fn heist(edit: fn(String) -> String) -> Result<Scenario, Box<dyn Error>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/heist/scenario.toml");
    let files = |path: &Path| Ok(edit(fs::read_to_string(path)?).into_bytes());
    Ok(load::scenario(&path, &files(&path)?, &files)?)
}

/// The guards' profile gets a shorter temper, and Berta's tree a longer rest.
fn retune(text: String) -> String {
    let text = text.replace("half_life = 12", "half_life = 8");
    text.replace(r#""library", duration = 4"#, r#""library", duration = 9"#)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Simulation::new(&heist(|text| text)?, 1);
    let (player, curtain) = (ActorId(0), Place::new(AreaId(0), 19.2, 12.9)?);
    game.member_mut(player)?.set_name("Player");
    game.take_control(player)?;
    game.take_over_walking();
    let mut walks = BTreeMap::from([(player, (game.route(player, curtain)?, 2.0))]);
    let mut output = Output::default();
    for frame in 0..120 * 60 {
        match frame {
            60 => {
                let (digest, bytes) = (game.digest(), postcard::to_stdvec(&game.save())?);
                game.restore(postcard::from_bytes(&bytes)?)?;
                assert_eq!(game.digest(), digest);
                game.trace_all(Trace::new());
            }
            900 => assert!(game.reload(&heist(retune)?).is_empty()),
            1860 => game.order(player, "steal", None)?,
            2460 => game.order(player, "escape", None)?,
            4200 => game.spawn(ActorId(9), "Aldo", curtain).map(drop)?,
            _ => {}
        }
        game.step(Duration::from_secs(frame) / 60, &mut output);
        for command in &output.commands {
            match *command {
                Command::Walk { who, to, speed, .. } => {
                    walks.insert(who, (game.route(who, to)?, speed))
                }
                _ => walks.remove(&command.who()),
            };
        }
        for cue in &output.cues {
            match cue {
                Cue::Said { who, text } => println!("{}: {text}", game.member(*who)?.name()),
                Cue::Left { who } => game.despawn(*who)?,
                _ => {}
            }
        }
        walks.retain(|&who, (route, _)| game.member(who).is_ok() && !route.is_empty());
        for (&who, (route, speed)) in &mut walks {
            let place = game.member(who)?.place().towards(route[0], *speed / 60.0);
            game.member_mut(who)?.set_place(place);
            route.retain(|&waypoint| waypoint != place);
        }
    }
    let path = std::env::temp_dir().join("heist.jsonl");
    let trace = game.trace().ok_or("nothing was traced")?;
    trace.write_to(fs::File::create(&path)?)?;
    println!(
        "See it with: sim-harness report {} heist.html",
        path.display()
    );
    Ok(())
}
