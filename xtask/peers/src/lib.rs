//! The benchmarks are in `benches/`; `cargo xtask bench` runs them.
