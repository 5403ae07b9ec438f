//! The guard of the tutorial.

use std::error::Error;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use sim_harness::affect_core::ActorId;
use sim_harness::load;
use sim_harness::runtime::{Command, Cue, Occurrence, Output, Scenario, Simulation};
use sim_harness::trace::Trace;

fn wall() -> Result<Scenario, load::Diagnostics> {
    let assets = |path: &Path| match path.to_str() {
        Some("guard.toml") => Ok(include_bytes!("guard.toml").to_vec()),
        _ => Err(ErrorKind::NotFound.into()),
    };
    load::scenario(Path::new("wall.toml"), include_bytes!("wall.toml"), &assets)
}

const OTTO: ActorId = ActorId(0);
const WOLF: ActorId = ActorId(1);

fn play_the_wolf(game: &mut Simulation, frame: u64) -> Result<(), Box<dyn Error>> {
    match frame {
        180 => game.emit(Occurrence::new("howl").by(WOLF))?,
        900 => {
            let beside_otto = game.member(OTTO)?.place();
            game.member_mut(WOLF)?.set_place(beside_otto);
            game.emit(Occurrence::new("bite").by(WOLF).to(OTTO))?;
        }
        _ => {}
    }
    Ok(())
}

fn show(game: &Simulation, cue: &Cue) -> Result<(), Box<dyn Error>> {
    let news = match cue {
        Cue::Happened { event, .. } => format!("a {event}"),
        Cue::Turned { who, to, .. } => format!("{} is {to}", game.member(*who)?.name()),
        Cue::Left { who } => format!("the {} is gone", game.member(*who)?.name()),
        _ => return Ok(()),
    };
    println!("{:4.1} s  {news}", game.now().as_secs_f32());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Simulation::new(&wall()?, 1);
    game.take_over_action("fight")?;
    game.trace_all(Trace::new());

    let (mut output, mut fight) = (Output::default(), None);
    for frame in 0..20 * 60 {
        play_the_wolf(&mut game, frame)?;
        game.step(Duration::from_secs(frame) / 60, &mut output);
        for cue in &output.cues {
            show(&game, cue)?;
        }
        for command in &output.commands {
            fight = match command {
                Command::Start { id, .. } => Some((*id, frame + 90)),
                _ => None,
            };
        }
        if let Some((id, _)) = fight.take_if(|(_, last_frame)| *last_frame == frame) {
            println!("\n{}\n", game.why(OTTO).ok_or("Otto is not traced")?);
            game.finish(id, true)?;
        }
    }

    let bytes = postcard::to_stdvec(&game.save())?;
    let mut loaded = Simulation::empty(&wall()?, 1);
    let losses = loaded.restore(postcard::from_bytes(&bytes)?)?;
    assert!(losses.is_empty() && loaded.digest() == game.digest());
    Ok(())
}
