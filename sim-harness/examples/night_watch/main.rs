//! The guard of the tutorial.

use std::error::Error;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use sim_harness::affect_core::{ActorId, Emotion, EmotionView, Vocabulary};
use sim_harness::appraisal::{Actor, Event, EventId, Subject};
use sim_harness::behavior_tree::{Status, Value};
use sim_harness::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use sim_harness::trace::{Notes, Trace};
use sim_harness::{Archetype, Body, Call, Character, Scratch, load};

fn guard() -> Result<Archetype, Box<dyn Error>> {
    let (values, duty) = (include_bytes!("guard.toml"), include_bytes!("duty.toml"));
    let no_more = |_: &Path| Err(ErrorKind::NotFound.into());
    let words = Vocabulary::default();
    let profile = load::profile(Path::new("guard.toml"), values, &no_more, &words)?;
    let brain = load::brain(Path::new("duty.toml"), duty, &no_more, &words)?;
    Ok(Archetype::new(profile, brain)?)
}

#[derive(Default)]
struct Puppet {
    x: f64,
    doing: String,
}

impl Body for Puppet {
    fn act(&mut self, call: Call<'_>) -> Status {
        let Some(goal) = call.arg("to").and_then(Value::as_number) else {
            self.doing = call.leaf().name().to_string();
            return Status::Running;
        };
        self.doing = format!("walk to {goal}");
        self.x += (goal - self.x).clamp(-1.0, 1.0);
        if self.x == goal {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn check(&mut self, _: Call<'_>) -> bool {
        false
    }
}

const OTTO: ActorId = ActorId(1);
const WOLF: ActorId = ActorId(2);

fn wolf(second: u64, guard: &Actor) -> Option<Event> {
    let event = Event::new(EventId(second)).with_source(&Actor::new(WOLF));
    match second {
        4 => Some(event.with_action("howl")),
        7 => Some(
            event
                .with_action("bite")
                .with_target(guard)
                .with_consequence("be_bitten", Subject::Target),
        ),
        _ => None,
    }
}

fn save_and_load(character: &Character) -> Result<Character, Box<dyn Error>> {
    let bytes = postcard::to_stdvec(&character.save())?;
    let (restored, dropped) = Character::restore(&guard()?, postcard::from_bytes(&bytes)?);
    assert!(dropped.is_empty());
    Ok(restored)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut otto = Character::new(&guard()?, Actor::new(OTTO));
    let (mut puppet, mut scratch) = (Puppet::default(), Scratch::default());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut notes, mut trace) = (Notes::default(), Trace::new());
    trace.name(OTTO, "Otto");
    trace.name(WOLF, "the wolf");

    for second in 0..14 {
        let now = Duration::from_secs(second);
        if let Some(event) = wolf(second, otto.actor()) {
            otto.perceive(&event, now, &mut notes);
        }
        otto.think_observed(now, &mut puppet, &mut rng, &mut scratch, &mut notes);
        trace.record(second, now, &otto, &mut notes);
        otto = save_and_load(&otto)?;

        let [fear, anger] =
            [Emotion::FEAR, Emotion::ANGER].map(|it| otto.felt(now).level(it).get());
        let Puppet { x, doing } = &puppet;
        println!("{second:2} s  at {x}  fear {fear:.1}  anger {anger:.1}  {doing}");
    }
    println!("\n{}", trace.explain(OTTO, 8).ok_or("not recorded")?);
    Ok(())
}
