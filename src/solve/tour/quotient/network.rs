//! The one problem that every count of tours, and every symmetric tour, comes down to: circuits of
//! a given length in a multigraph.
//!
//! Paths become circuits through extra vertices, and symmetric tours become circuits in a quotient
//! (see `fold`). The backtracker and the sweep know nothing else of the problem.

use crate::kernel::graph::{Lists, Position};

/// An edge of a network. Two links may join the same vertices, but none joins a vertex to itself.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub ends: [u32; 2],
    /// Whether the link counts towards [`Network::odd`].
    pub odd: bool,
    /// Whether every circuit must use it.
    pub forced: bool,
}

impl Link {
    pub fn between(u: u32, v: u32) -> Self {
        Self { ends: [u, v], odd: false, forced: false }
    }

    /// The end that `vertex` is not.
    pub fn other(&self, vertex: u32) -> u32 {
        self.ends[0] ^ self.ends[1] ^ vertex
    }
}

/// What a vertex of a network stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// Vertices of the graph. The position guides the order of the search.
    At(Position),
    /// The ends of a path. It may be linked to any vertex.
    Hub,
}

/// A vertex of a network.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub site: Site,
    /// Whether every circuit must pass through it.
    pub required: bool,
}

impl Node {
    pub fn position(&self) -> Option<Position> {
        match self.site {
            Site::At(position) => Some(position),
            Site::Hub => None,
        }
    }
}

/// For each vertex, its links, each with its far end.
pub type Incidence = Lists<(u32, u32)>;

/// A multigraph, and the circuits in it that are wanted.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    /// The number of vertices on a circuit, or 0 for any number.
    pub length: u32,
    /// Whether a circuit has an odd number of odd links.
    pub odd: bool,
    /// For each link, those that may not be used with it; or empty if there are no such pairs.
    pub conflicts: Vec<Vec<u32>>,
}

impl Network {
    pub fn is_hub(&self, vertex: u32) -> bool {
        self.nodes[vertex as usize].site == Site::Hub
    }

    pub fn has_any_length(&self) -> bool {
        self.length == 0
    }

    pub fn incidence(&self) -> Incidence {
        let arcs = (0..)
            .zip(&self.links)
            .flat_map(|(number, link)| link.ends.map(|end| (end, (number, link.other(end)))));
        Lists::new(self.nodes.len(), arcs)
    }

    /// The number of vertices that a circuit misses, unless it is longer than the network.
    pub fn slack(&self) -> Option<u32> {
        (self.nodes.len() as u32).checked_sub(self.length)
    }
}

/// The square of a position's distance from the origin. Searches work outwards from that corner, so
/// that what they decide last, and redo most, lies together.
pub fn distance((row, col): Position) -> u64 {
    u64::from(row).pow(2) + u64::from(col).pow(2)
}
