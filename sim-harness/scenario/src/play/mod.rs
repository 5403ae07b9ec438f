//! Playing a scene. `simulation` is what a game holds, and `state` what that is made of. Each character's `body` carries
//! out its brain's leaves against the `view` that all share, `resolve` applies what comes of them, and `tick` gives the order.

pub(crate) mod activity;
mod agenda;
mod attributes;
mod body;
mod checker;
mod effects;
mod failure;
pub(crate) mod format_1;
mod hosted;
mod hosting;
mod influence;
mod lessons;
mod level;
mod observed;
pub(crate) mod orders;
mod publishing;
mod resolve;
pub(crate) mod saved;
pub(crate) mod simulation;
mod spawning;
mod state;
mod stress;
mod targeting;
mod teams;
mod tick;
mod ties;
mod timeline;
mod turns;
mod verbs;
mod view;
mod viewpoint;
