//! A life of random events: appraisal, signals, mood, stress, relations and memory.

use std::time::Duration;

use sim_harness::affect_core::{ActorId, AreaId, EmotionView, Intensity, Place, Vocabulary};
use sim_harness::appraisal::{Actor, Event, EventId, Profile, Prospect, Subject};
use sim_harness::rand::RngExt;
use sim_harness::{Archetype, Brain, Character};

use crate::{Dice, Digest, Outcome};

const PROFILE: &str = r#"
    personality = { openness = 0.4, extraversion = 0.3, agreeableness = 0.5, neuroticism = 0.2 }
    consequences = { be_hit = -0.6, be_paid = 0.5, be_arrested = -0.9 }
    actions = { attack = -0.4, help = 0.6 }
    objects = { wine = 0.3 }
    relations = { "@friends" = 0.7, "@foes" = -0.6 }
    goals.prosper = { weight = 0.6, succeeds = "be_paid", fails = "be_arrested" }
    rules.wolves = { object = "wolf", feel = { fear = 0.8 }, importance = 0.3 }
    appraisal = { mood_bias = 0.3, personality_bias = 0.3, half_distance = 15 }
    memory.ecphory = { after = 20 }
    signals.filters = [
      { emotion = "joy", by = "fear", factor = 0.2, curve = { gamma = 1.7 } },
      { emotion = "anger", by = "joy", factor = 0.5, curve = { sigmoid = { midpoint = 0.5, width = 0.2 } } },
    ]
    stress.stressors = { wolf = 0.7, wine = -0.3 }
    stress.reservoirs.exertion = { threshold = 0.2 }
"#;

pub const TICKS: u32 = 2_000;

pub fn run(digest: &mut Digest, dice: &mut Dice) -> Outcome {
    let mut character = character(Brain::None)?;
    for tick in 0..TICKS {
        let now = live(&mut character, tick, dice)?;
        let felt = character.felt(now);
        for (_, emotion) in Vocabulary::default().iter() {
            digest.add(felt.level(emotion))?;
        }
        let performance = character.outlook(now).performance();
        digest.add((felt.pad(), performance.duration, character.save()))?;
    }
    Ok(())
}

pub fn character(brain: Brain) -> Outcome<Character> {
    let profile = Profile::compile(&toml::from_str(PROFILE)?, &Vocabulary::default())?;
    Ok(Character::new(
        &Archetype::new(profile, brain)?,
        Actor::new(ActorId(0)),
    ))
}

/// Lets one tick's chance befall `character`, and gives the time.
pub fn live(character: &mut Character, tick: u32, dice: &mut Dice) -> Outcome<Duration> {
    let now = Duration::from_millis(730) * tick;
    character.move_to(place(dice)?, now, &mut ());
    if dice.random_bool(0.1) {
        character.strain(now).set_load("exertion", dice.random());
    }
    if dice.random_bool(0.3) {
        let event = event(EventId(tick.into()), character.actor(), dice)?;
        character.perceive(&event, now, &mut ());
    }
    Ok(now)
}

fn event(id: EventId, me: &Actor, dice: &mut Dice) -> Outcome<Event> {
    let actors = [
        me.clone(),
        Actor::new(ActorId(1)).in_group("friends"),
        Actor::new(ActorId(2)).in_group("foes"),
    ];
    let outcomes = ["be_hit", "be_paid", "be_arrested"];
    let likelihood = Intensity::new(dice.random())?;
    Ok(Event::new(id)
        .with_source(pick(&actors, dice))
        .with_target(pick(&actors, dice))
        .with_action(*pick(&["attack", "help"], dice))
        .with_consequence(*pick(&outcomes, dice), Subject::Target)
        .with_prospect(Prospect::new(
            *pick(&outcomes, dice),
            Subject::Target,
            likelihood,
        ))
        .with_object(*pick(&["wine", "wolf", "stone", "cart"], dice))
        .with_strength(Intensity::new(dice.random())?)
        .with_place(place(dice)?))
}

fn place(dice: &mut Dice) -> Outcome<Place> {
    let [x, y] = [(); 2].map(|()| dice.random_range(0.0..20.0));
    Ok(Place::new(AreaId(0), x, y)?)
}

fn pick<'a, T>(among: &'a [T], dice: &mut Dice) -> &'a T {
    &among[dice.random_range(..among.len())]
}
