//! Folds the graph by a group: from a case of symmetry to networks whose circuits are its
//! solutions, one to one.
//!
//! A vertex of the network is an orbit of vertices that no member of the group fixes, or a pivot. A
//! link is an orbit of moves. A path is closed by a forced link between its ends, and an end that
//! may lie in many places becomes a hub with a link to each.
//!
//! Under a cyclic group a circuit of the quotient may lift to several short circuits. It lifts to
//! one exactly when the transforms that its moves carry multiply to a generator. The group has
//! order 2 or 4, so that means an odd number of *odd* links, which carry a generator.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::{Case, End};
use super::network::{Link, Network, Node, Site};
use super::subject::{Move, Subject};
use crate::kernel::graph::Subset;

/// What a link stands for, with all its images.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Move(Move),
    /// The solution ends at this vertex of the graph.
    End(u32),
    /// It only closes the path.
    Closure,
}

/// A network, and the way back from it to the graph.
#[derive(Clone)]
pub struct Folded {
    pub network: Network,
    pub meanings: Vec<Meaning>,
    pub group: Subset,
}

/// Where one end of the path can be: a vertex of the network, or any of several.
#[derive(Clone)]
enum Terminal {
    Vertex(u32),
    Hub(Vec<(u32, Meaning)>),
}

/// The orbits of the graph, as vertices of a network.
struct Orbits<'a> {
    subject: &'a Subject<'a>,
    case: &'a Case,
    /// The least vertex of the graph in each orbit. The pivots come last.
    leaders: Vec<u32>,
    /// The orbits that are not pivots.
    free: usize,
    /// For each vertex of the graph, its orbit, and whether a generator takes the leader to
    /// it.
    orbit_of: Vec<Option<(u32, bool)>>,
}

impl<'a> Orbits<'a> {
    fn new(subject: &'a Subject<'a>, case: &'a Case) -> Self {
        let count = subject.graph.vertex_count();
        let is_free_leader = |&v: &u32| {
            subject.image(case.axis, v) == v
                && case.group.iter().skip(1).all(|t| subject.image(t, v) > v)
        };
        let mut leaders: Vec<_> = (0..count).filter(is_free_leader).collect();
        let free = leaders.len();
        for end in case.ends.into_iter().flatten() {
            if let End::Pivot(pivot) = end {
                leaders.push(pivot);
            }
        }
        let squares = case.group.iter().map(|t| subject.group().compose(t, t));
        let even = if case.ends.is_none() { squares.collect() } else { case.group };
        let mut orbit_of = vec![None; count as usize];
        for transform in case.group.iter() {
            for (orbit, &leader) in (0..).zip(&leaders) {
                let image = subject.image(transform, leader);
                orbit_of[image as usize] = Some((orbit, !even.has(transform)));
            }
        }
        Self { subject, case, leaders, free, orbit_of }
    }

    fn orbit(&self, vertex: u32) -> Option<u32> {
        self.orbit_of[vertex as usize].map(|(orbit, _)| orbit)
    }

    fn free_leaders(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.leaders[..self.free].iter().copied())
    }

    /// The vertices on a circuit, unless the size rules the case out.
    fn length(&self) -> Option<u32> {
        let (order, pivots) = (self.case.group.order(), (self.leaders.len() - self.free) as u32);
        let off_pivots = self.subject.size.checked_sub(pivots * order / 2)?;
        (off_pivots % order == 0 && (off_pivots / order) as usize <= self.free)
            .then_some(off_pivots / order + pivots)
    }

    /// The orbits and the moves between them, unless they miss a vertex that must be visited.
    fn quotient(&self, length: u32) -> Option<Folded> {
        let Self { subject, case, .. } = *self;
        let node = |(orbit, &leader): (usize, &u32)| Node {
            site: Site::At(subject.layout.position(leader)),
            required: orbit >= self.free,
        };
        let network = Network {
            nodes: self.leaders.iter().enumerate().map(node).collect(),
            length,
            odd: case.ends.is_none() && case.group.order() > 1,
            ..Network::default()
        };
        let mut folded = Folded { network, meanings: Vec::new(), group: case.group };
        if let Some(through) = case.through {
            folded.network.nodes[self.orbit(through)? as usize].required = true;
        }
        for (orbit, leader) in self.free_leaders() {
            for &next in subject.graph.neighbours(leader) {
                if let Some((far, odd)) = self.orbit_of[next as usize].filter(|far| far.0 > orbit) {
                    let link = Link { odd, ..Link::between(orbit, far) };
                    folded.push(link, Meaning::Move((leader, next)));
                }
            }
        }
        Some(folded)
    }

    fn terminal(&self, end: End) -> Option<Terminal> {
        let Self { subject, case, .. } = *self;
        // The moves from a leader to its own images under these transforms.
        let bridges = |class: Subset| {
            let images =
                move |(orbit, v)| class.iter().map(move |t| (orbit, v, subject.image(t, v)));
            self.free_leaders().flat_map(images).filter(|&(_, u, v)| subject.graph.joins(u, v))
        };
        Some(match end {
            End::Named(vertex) => {
                Terminal::Vertex(self.orbit(vertex).filter(|&orbit| (orbit as usize) < self.free)?)
            }
            End::Pivot(vertex) => Terminal::Vertex(self.orbit(vertex)?),
            End::Free => {
                Terminal::Hub(self.free_leaders().map(|(o, v)| (o, Meaning::End(v))).collect())
            }
            End::Reentrant => {
                Terminal::Hub(bridges(case.group).map(|(o, v, _)| (o, Meaning::End(v))).collect())
            }
            End::Bridge(class) => {
                Terminal::Hub(bridges(class).map(|(o, u, v)| (o, Meaning::Move((u, v)))).collect())
            }
        })
    }
}

impl Terminal {
    /// The terminal with only its places of one colour, if it has any.
    fn within(&self, colours: &[bool], colour: bool) -> Option<Self> {
        match self {
            Self::Vertex(vertex) => (colours[*vertex as usize] == colour).then(|| self.clone()),
            Self::Hub(links) => {
                let kept = links.iter().filter(|link| colours[link.0 as usize] == colour);
                Some(kept.copied().collect::<Vec<_>>())
                    .filter(|kept| !kept.is_empty())
                    .map(Self::Hub)
            }
        }
    }
}

impl Folded {
    fn push(&mut self, link: Link, meaning: Meaning) {
        self.network.links.push(link);
        self.meanings.push(meaning);
    }

    /// Closes the path. One terminal alone is a hub that serves both ends.
    fn close(&mut self, terminals: Vec<Terminal>) {
        let mut ends = Vec::new();
        for terminal in terminals {
            ends.push(match terminal {
                Terminal::Vertex(vertex) => vertex,
                Terminal::Hub(links) => {
                    let hub = self.network.nodes.len() as u32;
                    self.network.nodes.push(Node { site: Site::Hub, required: true });
                    self.network.length += 1;
                    for (vertex, meaning) in links {
                        self.push(Link::between(vertex, hub), meaning);
                    }
                    hub
                }
            });
        }
        if let [a, b] = ends[..] {
            self.push(Link { forced: true, ..Link::between(a, b) }, Meaning::Closure);
        }
    }

    /// A colour for each vertex such that every link changes it, if there is one.
    fn colours(&self) -> Option<Vec<bool>> {
        self.network.incidence().two_colouring(|arc| arc.1)
    }

    /// A copy for the solutions that alternate in colour from a vertex of the colour `first`,
    /// unless there are too few vertices of one colour.
    fn alternating(&self, colours: &[bool], first: bool) -> Option<Self> {
        let mut folded = self.clone();
        for colour in [first, !first] {
            let needed = (self.network.length as usize + usize::from(colour == first)) / 2;
            let nodes = folded.network.nodes.iter_mut().zip(colours).filter(|n| *n.1 == colour);
            let mut nodes: Vec<_> = nodes.map(|(node, _)| node).collect();
            if nodes.len().checked_sub(needed)? == 0 {
                nodes.iter_mut().for_each(|node| node.required = true);
            }
        }
        Some(folded)
    }

    /// Closes the path between terminals, which may be `alike`. In a bipartite network the colour
    /// of one end decides that of the other, and saying so at the start saves much search.
    fn closed_between(mut self, [a, b]: [Terminal; 2], alike: bool) -> Vec<Self> {
        let Some(colours) = self.colours() else {
            self.close(if alike { vec![a] } else { vec![a, b] });
            return vec![self];
        };
        let ends_match = self.network.length % 2 == 1;
        let firsts: &[bool] = if alike && !ends_match { &[false] } else { &[false, true] };
        let starting = |&first: &bool| {
            let mut terminals = vec![a.within(&colours, first)?];
            if !(alike && ends_match) {
                terminals.push(b.within(&colours, first == ends_match)?);
            }
            let mut folded = self.alternating(&colours, first)?;
            folded.close(terminals);
            Some(folded)
        };
        firsts.iter().filter_map(starting).collect()
    }

    /// The moves that a link stands for, some perhaps twice.
    pub fn moves<'a>(
        &self,
        subject: &'a Subject,
        link: u32,
    ) -> impl Iterator<Item = Move> + use<'a> {
        let given = match self.meanings[link as usize] {
            Meaning::Move(given) => Some(given),
            Meaning::End(_) | Meaning::Closure => None,
        };
        self.group.iter().filter_map(move |transform| {
            let (u, v) =
                given.map(|(u, v)| (subject.image(transform, u), subject.image(transform, v)))?;
            Some((u.min(v), u.max(v)))
        })
    }

    fn retain_links(&mut self, kept: Vec<bool>) {
        let all =
            std::mem::take(&mut self.network.links).into_iter().zip(self.meanings.split_off(0));
        all.zip(kept)
            .filter(|pair| pair.1)
            .for_each(|((link, meaning), _)| self.push(link, meaning));
    }

    /// Forces the links of the used moves and removes those of the avoided ones. No move belongs to
    /// two links, so one that belongs to none leaves no solution.
    fn under_conditions(mut self, subject: &Subject) -> Option<Self> {
        let conditions = &subject.conditions;
        if conditions.names_edges() {
            let (mut kept, mut made) = (Vec::new(), FxHashSet::default());
            for link in 0..self.meanings.len() as u32 {
                let moves = || self.moves(subject, link);
                kept.push(!moves().any(|(u, v)| conditions.avoids(u, v)));
                let used: Vec<_> = moves().filter(|&(u, v)| conditions.uses(u, v)).collect();
                self.network.links[link as usize].forced |= !used.is_empty();
                made.extend(used);
            }
            let forced = |folded: &Self| folded.network.links.iter().filter(|l| l.forced).count();
            let wanted = forced(&self);
            self.retain_links(kept);
            self.forbid_crossings(subject);
            return (made.len() == conditions.used.len() && forced(&self) == wanted)
                .then_some(self);
        }
        self.forbid_crossings(subject);
        Some(self)
    }

    /// Records which links cross, and removes those that cross their own images.
    fn forbid_crossings(&mut self, subject: &Subject) {
        if subject.conflicts.is_empty() {
            return;
        }
        let crossing_links = |folded: &Self| {
            let links = 0..folded.meanings.len() as u32;
            let link_of: FxHashMap<Move, u32> = links
                .flat_map(|link| folded.moves(subject, link).map(move |m| (m, link)))
                .collect();
            let pair = |[a, b]: &[Move; 2]| Some((*link_of.get(a)?, *link_of.get(b)?));
            subject.conflicts.iter().filter_map(pair).collect::<Vec<_>>()
        };
        let mut usable = vec![true; self.meanings.len()];
        for (link, _) in crossing_links(self).into_iter().filter(|(a, b)| a == b) {
            usable[link as usize] = false;
        }
        self.retain_links(usable);
        let mut pairs = crossing_links(self);
        pairs.iter_mut().for_each(|pair| *pair = (pair.0.min(pair.1), pair.0.max(pair.1)));
        pairs.sort_unstable();
        pairs.dedup();
        if !pairs.is_empty() {
            self.network.conflicts = vec![Vec::new(); self.meanings.len()];
        }
        for (a, b) in pairs {
            self.network.conflicts[a as usize].push(b);
            self.network.conflicts[b as usize].push(a);
        }
    }
}

/// Networks whose circuits, all together, are the solutions of a case.
///
/// A symmetric solution must not be tiny, and no solution may be a single vertex.
pub fn fold(subject: &Subject, case: &Case) -> Vec<Folded> {
    let orbits = Orbits::new(subject, case);
    let networks = orbits.length().and_then(|length| orbits.quotient(length)).and_then(|folded| {
        match case.ends {
            Some([a, b]) => {
                Some(folded.closed_between([orbits.terminal(a)?, orbits.terminal(b)?], a == b))
            }
            None => match folded.colours() {
                None => Some(vec![folded]),
                Some(_) if folded.network.length % 2 == 1 => None,
                Some(colours) => Some(vec![folded.alternating(&colours, false)?]),
            },
        }
    });
    networks.into_iter().flatten().filter_map(|folded| folded.under_conditions(subject)).collect()
}

/// One network whose circuits, of whatever length, are the solutions of a case that have two
/// vertices or more.
pub fn fold_for_any_size(subject: &Subject, case: &Case) -> Option<Folded> {
    let orbits = Orbits::new(subject, case);
    let mut folded = orbits.quotient(0)?;
    if let Some(ends) = case.ends {
        let different = &ends[..if ends[0] == ends[1] { 1 } else { 2 }];
        folded.close(different.iter().map(|&end| orbits.terminal(end)).collect::<Option<_>>()?);
        let is_lone = |meaning| matches!(meaning, Meaning::End(v) if ends.contains(&End::Named(v)));
        folded.retain_links(folded.meanings.iter().map(|&meaning| !is_lone(meaning)).collect());
    }
    folded.network.length = 0;
    folded.under_conditions(subject)
}
