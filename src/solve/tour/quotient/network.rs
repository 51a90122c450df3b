//! The one problem that every count of tours, and every symmetric tour, comes down to: circuits of
//! a given length in a multigraph.
//!
//! Paths become circuits through extra vertices, and symmetric tours become circuits in a quotient
//! (see `fold`). The backtracker and the sweep know nothing else about boards.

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

/// A vertex of a network.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its row and column, which guide the order of the search. A hub, which stands for the ends
    /// of a path and may be linked to any vertex, has none.
    pub place: Option<(u32, u32)>,
    /// Whether every circuit must pass through it.
    pub required: bool,
}

/// A multigraph, and the circuits in it that are wanted.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    /// The number of vertices on a circuit.
    pub length: u32,
    /// Whether a circuit has an odd number of odd links.
    pub odd: bool,
    /// For each link, those that may not be used with it; or empty if there are no such pairs.
    pub conflicts: Vec<Vec<u32>>,
}

impl Network {
    pub fn is_hub(&self, vertex: u32) -> bool {
        self.nodes[vertex as usize].place.is_none()
    }

    /// The number of vertices that a circuit misses, unless it is longer than the network.
    pub fn slack(&self) -> Option<u32> {
        (self.nodes.len() as u32).checked_sub(self.length)
    }
}

/// The links at each vertex.
#[derive(Debug)]
pub struct Incidence {
    starts: Vec<u32>,
    /// A link and its far end.
    arcs: Vec<(u32, u32)>,
}

impl Incidence {
    pub fn new(network: &Network) -> Self {
        let mut starts = vec![0; network.nodes.len() + 2];
        for end in network.links.iter().flat_map(|link| link.ends) {
            starts[end as usize + 2] += 1;
        }
        for vertex in 2..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut arcs = vec![(0, 0); 2 * network.links.len()];
        for (index, link) in network.links.iter().enumerate() {
            for end in link.ends {
                let next = &mut starts[end as usize + 1];
                arcs[*next as usize] = (index as u32, link.other(end));
                *next += 1;
            }
        }
        Self { starts, arcs }
    }

    /// Each link at the vertex, with its far end.
    pub fn at(&self, vertex: u32) -> &[(u32, u32)] {
        &self.arcs[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }
}

/// The square of a place's distance from a1. Searches work outwards from that corner, so that what
/// they decide last, and redo most, lies together.
pub fn distance((row, col): (u32, u32)) -> u64 {
    u64::from(row).pow(2) + u64::from(col).pow(2)
}
