//! Plays Affect's scenarios in Bevy.
//!
//! Add [`AffectPlugin`], and insert a [`Play`] with a scenario's handle. Once that has loaded, [`Started`] is triggered,
//! the resource [`Affect`] is its [`Simulation`](sim_harness::runtime::Simulation), and everyone in it is an entity with a
//! [`Character`]. Read [`Commanded`] and [`Cued`] for what comes of each frame.
//!
//! ```
//! use bevy_affect::{Character, Play};
//! use {bevy_asset::AssetServer, bevy_ecs::prelude::*, bevy_transform::prelude::*};
//!
//! fn set_up(assets: Res<AssetServer>, mut commands: Commands) {
//!     commands.insert_resource(Play::new(assets.load("heist/scenario.toml")));
//!     commands.spawn((Character::new("Aldo"), Transform::from_xyz(3.0, 0.0, 2.0)));
//! }
//! # bevy_ecs::system::assert_is_system(set_up);
//! ```

mod affect;
mod asset;
mod character;
mod layout;
mod messages;
mod play;
mod step;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

pub use affect::{Affect, SavedAffect};
pub use asset::ScenarioAsset;
pub use character::{Actor, Character};
pub use layout::{Layout, Plane};
pub use messages::{Commanded, Cued, Refused, Reloaded, Started};
pub use play::Play;
pub use sim_harness;

/// Plays the scenario of the resource [`Play`]. Add it after Bevy's asset, time and task pool plugins.
#[derive(Debug, Default)]
pub struct AffectPlugin;

/// The plugin's systems. They run in `PostUpdate`, before transforms are propagated.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SystemSet)]
pub struct AffectSystems;

impl Plugin for AffectPlugin {
    fn build(&self, app: &mut App) {
        let each_frame = (
            play::reload,
            character::spawn_newcomers,
            character::follow_transforms,
            step::step,
        );
        let systems = (
            play::start,
            each_frame.chain().run_if(resource_exists::<Affect>),
        );
        app.init_asset::<ScenarioAsset>()
            .register_asset_loader(asset::ScenarioLoader)
            .init_resource::<Layout>()
            .add_message::<Commanded>()
            .add_message::<Cued>()
            .add_message::<Refused>()
            .add_message::<Reloaded>()
            .configure_sets(
                PostUpdate,
                AffectSystems.before(TransformSystems::Propagate),
            )
            .add_systems(PostUpdate, systems.chain().in_set(AffectSystems));
    }
}
