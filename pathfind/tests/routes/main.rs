//! The crate's claims, checked against naive second implementations.

mod blends;
mod distances;
mod feelings;
mod grids;
mod large_units;
mod changes;
mod maps;
mod naive;
mod searches;
mod shortcuts;
mod sight;
mod smoothing;
mod stealth;
