//! Influence layers, and their blend into the costs of one character at one moment.

mod blend;
mod brush;
mod explain;
mod fade;
mod felt;
mod impressions;
mod marks;
mod pages;
mod place_blend;
mod routing;
mod shared;
mod sightings;
mod spec;
mod spot;
mod stain;
mod stains;
mod terms;
mod tiles;
mod timing;
mod tracks;
mod watcher;

pub use blend::{Blend, Gait};
pub use explain::Explanation;
pub use felt::FeltPlace;
pub use impressions::{Dropped, Impressions};
pub use place_blend::PlaceBlend;
pub use routing::Routing;
pub use shared::Layer;
pub use sightings::Sightings;
pub use spec::{
    EmotionMapsSpec, GaitSpec, RoutingSpec, SightingsSpec, VisitedSpec, WatchersSpec, WeightSpec,
};
pub use spot::Spot;
pub use timing::Wait;
pub use watcher::Watcher;
