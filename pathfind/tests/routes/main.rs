//! The crate's claims, checked against naive second implementations.

mod blends;
mod changes;
mod distances;
mod feelings;
mod graphs;
mod grids;
mod large_units;
mod maps;
mod naive;
mod patrols;
mod places;
mod searches;
mod shortcuts;
mod sight;
mod smoothing;
mod stealth;
