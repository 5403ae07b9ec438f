//! The game: guards walk their rounds, a wolf bites one, and those who see it hide.

use std::error::Error;
use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sim_harness::affect_core::{ActorId, Place, Table, Vocabulary};
use sim_harness::appraisal::{EventBuilder, Profile};
use sim_harness::behavior_tree::Tree;
use sim_harness::runtime::{Command, CommandId, Kind, Occurrence, OpenSpace, Output, Population};
use sim_harness::{Archetype, Brain};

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
const EVENTS: &str = r#"bite.consequences = ["be_bitten"]"#;

#[derive(Resource)]
pub struct Village(pub Population);

/// The game's own side of a guard, which it must save itself.
#[derive(Clone, Component, Deserialize, Serialize)]
pub struct Npc {
    /// An `Entity` would not do: it is another after a restore.
    pub id: ActorId,
    place: Place,
    /// The action that it is at, and the second in which that ends.
    action: Option<(CommandId, u64)>,
}

/// In seconds. A frame is one.
#[derive(Clone, Default, Deserialize, Resource, Serialize)]
pub struct Clock(u64);

#[derive(Clone, Default, Deserialize, Resource, Serialize)]
pub struct Chronicle(pub Vec<String>);

pub fn new_game() -> Result<App, Box<dyn Error>> {
    let words = Vocabulary::default();
    let brain = |text| -> Result<Brain, Box<dyn Error>> {
        Ok(Tree::compile(&toml::from_str(text)?, &words)?.into())
    };
    let brains = Table::from([("calm", brain(ROUNDS)?), ("shaken", brain(HIDE)?)]);
    let profile = Profile::compile(&toml::from_str(PROFILE)?, &words)?;
    let mut village = Population::new(
        OpenSpace,
        EventBuilder::compile(&toml::from_str(EVENTS)?)?,
        1,
    );
    village.define("guard", Kind::character(&Archetype::new(profile, brains)?));

    let mut app = App::new();
    app.insert_resource(Village(village))
        .init_resource::<Clock>()
        .init_resource::<Chronicle>()
        .add_systems(Update, (direct, act, step).chain());
    Ok(app)
}

impl Chronicle {
    fn note(&mut self, clock: &Clock, who: ActorId, deed: &str) {
        self.0
            .push(format!("{:2} s  Guard {} {deed}.", clock.0, who.0));
    }
}

const NEWCOMER: ActorId = ActorId(3);

/// Guards arrive, and the last of them is bitten and leaves.
fn direct(
    clock: Res<Clock>,
    mut village: ResMut<Village>,
    mut chronicle: ResMut<Chronicle>,
    npcs: Query<(Entity, &Npc)>,
    mut commands: Commands,
) -> Result {
    match clock.0 {
        0 | 1 | 10 => {
            let (id, place) = (ActorId(npcs.iter().len() as u64 + 1), Place::default());
            village.0.spawn(id, "guard", place)?;
            commands.spawn(Npc {
                id,
                place,
                action: None,
            });
            chronicle.note(&clock, id, "arrives");
        }
        15 | 16 => {
            village.0.emit(Occurrence::new("bite").to(NEWCOMER))?;
            chronicle.note(&clock, NEWCOMER, "is bitten");
        }
        20 => {
            village.0.despawn(NEWCOMER)?;
            village.0.forget(NEWCOMER);
            for (entity, _) in npcs.iter().filter(|(_, npc)| npc.id == NEWCOMER) {
                commands.entity(entity).despawn();
            }
            chronicle.note(&clock, NEWCOMER, "leaves");
        }
        _ => {}
    }
    Ok(())
}

/// Tells the population where everyone is, and whose action is over. The order of the query does not matter.
fn act(clock: Res<Clock>, mut village: ResMut<Village>, mut npcs: Query<&mut Npc>) -> Result {
    for mut npc in &mut npcs {
        village.0.member_mut(npc.id)?.set_place(npc.place);
        if let Some((id, _)) = npc.action.take_if(|(_, end)| *end == clock.0) {
            village.0.finish(id, true)?;
        }
    }
    Ok(())
}

fn step(
    mut clock: ResMut<Clock>,
    mut village: ResMut<Village>,
    mut chronicle: ResMut<Chronicle>,
    mut npcs: Query<&mut Npc>,
    mut output: Local<Output>,
) {
    village.0.step(Duration::from_secs(clock.0), &mut output);
    for command in &output.commands {
        let action = match command {
            Command::Start {
                id, who, action, ..
            } => {
                chronicle.note(&clock, *who, action.as_str());
                Some((*id, clock.0 + 3))
            }
            _ => None,
        };
        if let Some(mut npc) = npcs.iter_mut().find(|npc| npc.id == command.who()) {
            npc.action = action;
        }
    }
    clock.0 += 1;
}
