//! Who can see what.

mod isovist;
mod line;

pub use isovist::Isovist;
