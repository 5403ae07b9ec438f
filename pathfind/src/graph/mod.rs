//! Routes on a game's own graph: waypoints, rooms or polygons.

mod areas;
mod linked;
mod search;

use affect_core::Place;
pub use areas::Areas;
pub use linked::Linked;
pub use search::{GraphRoute, GraphSearch};
use serde::{Deserialize, Serialize};

/// One of a graph's nodes, which are numbered from 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Node(pub u32);

/// What a [`GraphSearch`] needs to know of a level. It asks only about nodes below the count.
pub trait Graph {
    /// How many nodes there are.
    fn node_count(&self) -> u32;

    /// Where a node is.
    fn place(&self, node: Node) -> Place;

    /// Where one can go from `node`, each with the length of the way, terrain included. It is 0 or more, and infinite if shut.
    fn edges(&self, node: Node) -> impl Iterator<Item = (Node, f32)>;

    /// A length that no route between two nodes is below. By default it is the straight line, or 0 between areas.
    /// So if an edge is shorter than that, as a portal is, add it through [`Linked`] or override this.
    #[inline]
    fn estimate(&self, from: Node, to: Node) -> f32 {
        self.place(from).distance(self.place(to)).unwrap_or(0.0)
    }
}
