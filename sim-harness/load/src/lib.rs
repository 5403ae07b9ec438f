//! Bytes to definitions, with every fault at its file and line. `sim-harness` re-exports what is promised of this.

#![allow(missing_docs)]

mod accents;
mod brain_form;
mod diagnostic;
mod document;
#[cfg(feature = "xml")]
mod eep_xml;
mod lint;
mod loaders;
mod setting;
mod source;
mod splice;
mod stock;
#[cfg(feature = "xml")]
mod tree_xml;

pub use accents::{differ_in_accents, with_accent_advice};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use document::{Node, Origin, Value};
pub use lint::{KnownLeaves, lint_brain};
#[cfg(feature = "strategies")]
pub use loaders::learned;
pub use loaders::{brain, events, profile, routing, spec};
pub use setting::Setting;
pub use source::{
    Limit, OTHER_ENCODING, Resolver, Source, fetch, tidy, unreadable, untrained, utf8, with_brains,
    with_nodes,
};
pub use splice::{Content, Splicer};
pub use stock::{STOCK, is_stock, stock};
