//! The crate's claims, checked against naive second implementations.

mod grids;
mod maps;
mod naive;
mod searches;
mod sight;
