//! The game: guards walk their rounds, a wolf bites one, and those who see it hide.

use std::error::Error;
use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};
use sim_harness::affect_core::{ActorId, Table, Vocabulary};
use sim_harness::appraisal::{Actor, Event, EventId, Profile, Subject};
use sim_harness::behavior_tree::{Status, Tree};
use sim_harness::{Archetype, Body, Brain, Call, Character, Scratch};

const PROFILE: &str = r#"
    groups = ["guards"]
    relations = { "@guards" = 0.9 }
    consequences = { be_bitten = -0.8 }
    moods = { calm = [[0, 0, 0]], shaken = [[-0.5, -0.3, -0.6]] }
    mood.half_life = 15
"#;
const ROUNDS: &str = r#"
    root.sequence = [
      { action = "walks" },
      { random_selector = [{ action = "looks round" }, { action = "yawns" }] },
      { wait = 8 },
    ]
"#;
const HIDE: &str = r#"root.sequence = [{ action = "hides" }, { always = "running" }]"#;

/// The definition that all guards share. It is an asset, and is not saved.
#[derive(Clone, Resource)]
pub struct Guards(pub Archetype);

#[derive(Component)]
pub struct Npc(pub Character);

/// The game's own side of an action, which it must save itself.
#[derive(Clone, Component, Default, Deserialize, Serialize)]
pub struct Activity {
    ticks_left: u32,
}

/// A tick is a second.
#[derive(Clone, Default, Deserialize, Resource, Serialize)]
pub struct Clock(u64);

#[derive(Clone, Deserialize, Resource, Serialize)]
pub struct Dice(Xoshiro256PlusPlus);

#[derive(Clone, Default, Deserialize, Resource, Serialize)]
pub struct Chronicle(pub Vec<String>);

pub fn new_game(guards: &Guards) -> App {
    let mut app = App::new();
    app.insert_resource(guards.clone())
        .insert_resource(Dice(Xoshiro256PlusPlus::seed_from_u64(1)))
        .init_resource::<Clock>()
        .init_resource::<Chronicle>()
        .add_systems(Update, (arrive, bite, leave, think, advance).chain());
    app
}

impl Guards {
    pub fn compile() -> Result<Self, Box<dyn Error>> {
        let words = Vocabulary::default();
        let brain = |text| -> Result<Brain, Box<dyn Error>> {
            Ok(Tree::compile(&toml::from_str(text)?, &words)?.into())
        };
        let brains = Table::from([("calm", brain(ROUNDS)?), ("shaken", brain(HIDE)?)]);
        let profile = Profile::compile(&toml::from_str(PROFILE)?, &words)?;
        Ok(Self(Archetype::new(profile, brains)?))
    }
}

impl Npc {
    /// The game's own number. An `Entity` would not do: it is another after a restore.
    pub fn id(&self) -> ActorId {
        self.0.actor().id()
    }
}

impl Clock {
    fn now(&self) -> Duration {
        Duration::from_secs(self.0)
    }
}

impl Chronicle {
    fn note(&mut self, now: Duration, who: ActorId, deed: &str) {
        self.0
            .push(format!("{:2} s  Guard {} {deed}.", now.as_secs(), who.0));
    }
}

const NEWCOMER: ActorId = ActorId(3);

fn arrive(
    clock: Res<Clock>,
    guards: Res<Guards>,
    mut chronicle: ResMut<Chronicle>,
    mut commands: Commands,
) {
    let arrivals: &[_] = match clock.0 {
        0 => &[ActorId(1), ActorId(2)],
        10 => &[NEWCOMER],
        _ => &[],
    };
    for &id in arrivals {
        let character = Character::new(&guards.0, Actor::new(id));
        commands.spawn((Npc(character), Activity::default()));
        chronicle.note(clock.now(), id, "arrives");
    }
}

/// Here everyone sees everything. A real game would ask who is near.
fn bite(clock: Res<Clock>, mut chronicle: ResMut<Chronicle>, mut npcs: Query<&mut Npc>) {
    let victim = npcs.iter().find(|npc| npc.id() == NEWCOMER);
    let (Some(victim), 15 | 16) = (victim, clock.0) else {
        return;
    };
    let bite = Event::new(EventId(clock.0))
        .with_target(victim.0.actor())
        .with_consequence("be_bitten", Subject::Target);
    chronicle.note(clock.now(), NEWCOMER, "is bitten");
    for mut npc in &mut npcs {
        npc.0.perceive(&bite, clock.now(), &mut ());
    }
}

fn leave(
    clock: Res<Clock>,
    mut chronicle: ResMut<Chronicle>,
    mut npcs: Query<(Entity, &mut Npc)>,
    mut commands: Commands,
) {
    if clock.0 != 20 {
        return;
    }
    for (entity, mut npc) in &mut npcs {
        if npc.id() == NEWCOMER {
            commands.entity(entity).despawn();
            chronicle.note(clock.now(), NEWCOMER, "leaves");
        } else {
            npc.0.forget_actor(NEWCOMER);
        }
    }
}

fn think(
    clock: Res<Clock>,
    mut dice: ResMut<Dice>,
    mut chronicle: ResMut<Chronicle>,
    mut npcs: Query<(&mut Npc, &mut Activity)>,
    mut scratch: Local<Scratch>,
) {
    // All draw from one generator, and the order of a query is not kept by a restore.
    for (mut npc, mut activity) in npcs.iter_mut().sort_by_key::<&Npc, _>(|npc| npc.id()) {
        let mut puppet = Puppet {
            activity: &mut activity,
            chronicle: &mut chronicle,
        };
        npc.0
            .think(clock.now(), &mut puppet, &mut dice.0, &mut scratch);
    }
}

fn advance(mut clock: ResMut<Clock>) {
    clock.0 += 1;
}

/// Lends a brain the parts of the world that its actions touch.
struct Puppet<'a> {
    activity: &'a mut Activity,
    chronicle: &'a mut Chronicle,
}

impl Body for Puppet<'_> {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        if call.is_starting() {
            let outlook = call.outlook();
            self.chronicle.note(
                outlook.now(),
                outlook.actor().id(),
                call.leaf().name().as_str(),
            );
            self.activity.ticks_left = call.rng().random_range(2..6);
        }
        self.activity.ticks_left -= 1;
        match self.activity.ticks_left {
            0 => Status::Success,
            _ => Status::Running,
        }
    }

    /// These trees ask nothing.
    fn check(&mut self, _: Call<'_>) -> bool {
        false
    }
}
