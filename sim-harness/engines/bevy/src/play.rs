//! Starting, reloading and ending a play.

use std::sync::Arc;

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use sim_harness::runtime::Simulation;

use crate::{Actor, Affect, Reloaded, ScenarioAsset, Started};

/// The scenario to play. Replacing or removing this ends the play, and despawns its characters.
#[derive(Clone, Debug, Resource)]
pub struct Play {
    scenario: Handle<ScenarioAsset>,
    seed: Option<u64>,
    is_empty: bool,
}

impl Play {
    /// With the characters and things that the scenario declares, and its own seed.
    pub fn new(scenario: Handle<ScenarioAsset>) -> Self {
        Self {
            scenario,
            seed: None,
            is_empty: false,
        }
    }

    /// With nobody, for a game that spawns each [`Character`](crate::Character) itself.
    pub fn empty(scenario: Handle<ScenarioAsset>) -> Self {
        Self {
            is_empty: true,
            ..Self::new(scenario)
        }
    }

    /// With another seed than the scenario's.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }
}

pub(crate) fn start(
    play: Option<Res<Play>>,
    affect: Option<Res<Affect>>,
    assets: Res<Assets<ScenarioAsset>>,
    actors: Query<Entity, With<Actor>>,
    mut commands: Commands,
) {
    if affect.is_some() {
        if play.as_ref().is_some_and(|play| !play.is_changed()) {
            return;
        }
        commands.remove_resource::<Affect>();
        actors
            .iter()
            .for_each(|actor| commands.entity(actor).try_despawn());
    }
    if let Some(play) = play
        && let Some(ScenarioAsset(scenario)) = assets.get(&play.scenario)
    {
        let make = if play.is_empty {
            Simulation::empty
        } else {
            Simulation::new
        };
        let simulation = make(scenario, play.seed.unwrap_or(scenario.seed()));
        commands.insert_resource(Affect::new(simulation, scenario.clone()));
        commands.trigger(Started);
    }
}

pub(crate) fn reload(
    play: If<Res<Play>>,
    assets: Res<Assets<ScenarioAsset>>,
    mut affect: ResMut<Affect>,
    mut reloads: MessageWriter<Reloaded>,
) {
    if let Some(ScenarioAsset(scenario)) = assets.get(&play.scenario)
        && !Arc::ptr_eq(scenario, &affect.scenario)
    {
        let losses = affect.reload(scenario);
        losses.iter().for_each(|loss| log::warn!("{loss}"));
        affect.scenario = scenario.clone();
        reloads.write(Reloaded { losses });
    }
}
