//! Doors, stairs and portals on top of a graph.

use affect_core::{OutOfRange, Place};

use super::search::check;
use super::{Graph, Node};
use crate::Error;

/// A graph with further edges that can come and go. However short they are, searches stay exact.
#[derive(Clone, Debug)]
pub struct Linked<G> {
    graph: G,
    /// Sorted by their ends.
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    from: Node,
    to: Node,
    length: f32,
}

/// With more links, an estimate would take longer than it saves.
const MOST_ESTIMATED: usize = 64;

impl<G: Graph> Linked<G> {
    /// With no links yet.
    pub fn new(graph: G) -> Self {
        Self {
            graph,
            links: Vec::new(),
        }
    }

    /// The graph beneath.
    pub fn graph(&self) -> &G {
        &self.graph
    }

    /// The same, to change. Its nodes must stay.
    pub fn graph_mut(&mut self) -> &mut G {
        &mut self.graph
    }

    /// Links two nodes both ways, as a door or a stair does, by a way of this `length`: from 0 to 10⁹.
    pub fn link(&mut self, a: Node, b: Node, length: f32) -> Result<(), Error> {
        self.link_one_way(a, b, length)?;
        self.link_one_way(b, a, length)
    }

    /// The same for a drop or a portal. It replaces any link from `from` to `to`.
    pub fn link_one_way(&mut self, from: Node, to: Node, length: f32) -> Result<(), Error> {
        [from, to]
            .into_iter()
            .try_for_each(|node| check(node, self.graph.node_count()))?;
        let link = Link {
            from,
            to,
            length: OutOfRange::check(length, 0.0..=1e9)?,
        };
        match self
            .links
            .binary_search_by_key(&(from, to), |link| (link.from, link.to))
        {
            Ok(at) => self.links[at] = link,
            Err(at) => self.links.insert(at, link),
        }
        Ok(())
    }

    /// Removes the links between two nodes, as when a door is locked.
    pub fn unlink(&mut self, a: Node, b: Node) {
        self.links
            .retain(|link| ![(a, b), (b, a)].contains(&(link.from, link.to)));
    }
}

impl<G: Graph> Graph for Linked<G> {
    #[inline]
    fn node_count(&self) -> u32 {
        self.graph.node_count()
    }

    #[inline]
    fn place(&self, node: Node) -> Place {
        self.graph.place(node)
    }

    #[inline]
    fn edges(&self, node: Node) -> impl Iterator<Item = (Node, f32)> {
        let links = &self.links[self.links.partition_point(|link| link.from < node)..];
        let links = links.iter().take_while(move |link| link.from == node);
        self.graph
            .edges(node)
            .chain(links.map(|link| (link.to, link.length)))
    }

    /// A route takes no link, or else goes to one and comes from one.
    #[inline]
    fn estimate(&self, from: Node, to: Node) -> f32 {
        if self.links.len() > MOST_ESTIMATED {
            return 0.0;
        }
        let (mut there, mut back) = (f32::INFINITY, f32::INFINITY);
        for link in &self.links {
            there = there.min(self.graph.estimate(from, link.from));
            back = back.min(link.length + self.graph.estimate(link.to, to));
        }
        self.graph.estimate(from, to).min(there + back)
    }
}
