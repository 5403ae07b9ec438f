//! The crate's claims, checked against naive second implementations.

mod blends;
mod feelings;
mod grids;
mod maps;
mod naive;
mod searches;
mod sight;
mod stealth;
