//! Playing a scene. `state` holds what all can see, each character's `body` carries out its brain's leaves against
//! that, and `resolve` applies what comes of them. `tick` gives the order, and threads share the work by `chunks`.

pub(crate) mod agent;
pub(crate) mod body;
pub(crate) mod checker;
pub(crate) mod chunks;
pub(crate) mod delivery;
pub(crate) mod event_queue;
pub(crate) mod failure;
pub(crate) mod influence;
pub(crate) mod observed;
pub(crate) mod orders;
pub(crate) mod resolve;
pub(crate) mod saved;
pub(crate) mod state;
pub(crate) mod stress;
pub(crate) mod teams;
pub(crate) mod tick;
pub(crate) mod timeline;
pub(crate) mod turns;
pub(crate) mod viewpoint;
pub(crate) mod walk;
pub(crate) mod world;
