//! The shape of a move graph: its components, and the moves that a tour cannot avoid.

use super::details::{Component, ComponentKind, GraphShape, Snag};
use super::{Finding, Outcome};
use crate::algo::graph::reached_from;
use crate::kernel::board::{Cell, MoveGraph, move_bound};
use crate::kernel::error::Result;
use crate::kernel::question::GraphQuestion;
use crate::run::Run;

/// The most bytes that a description takes, for a cell and for a move.
const BYTES: (u64, u64) = (120, 8);

/// The vertices in order from `start`, in a component that is a path or a circuit.
fn follow(graph: &MoveGraph, start: u32) -> Vec<u32> {
    let (mut vertices, mut before, mut at) = (vec![start], start, start);
    while let Some(&next) = graph.neighbours(at).iter().find(|&&next| next != before)
        && next != start
    {
        vertices.push(next);
        (before, at) = (at, next);
    }
    vertices
}

/// The components of two vertices or more, the largest first.
fn components(graph: &MoveGraph) -> Vec<Component> {
    let neighbours = |vertex| graph.neighbours(vertex);
    let starts = (0..graph.vertex_count()).filter(|&v| !neighbours(v).is_empty());
    let around = |vertex| neighbours(vertex).iter().copied();
    let mut found = Vec::new();
    for mut members in reached_from(graph.vertex_count() as usize, starts, around) {
        members.sort_unstable();
        let degree = |vertex: &u32| neighbours(*vertex).len() as u64;
        let moves = members.iter().map(degree).sum::<u64>() / 2;
        let (kind, members) = match members.iter().find(|v| degree(v) == 1) {
            _ if members.iter().any(|v| degree(v) > 2) => (ComponentKind::Branched, members),
            Some(&end) => (ComponentKind::Path, follow(graph, end)),
            None => (ComponentKind::Circuit, follow(graph, members[0])),
        };
        let cells: Vec<_> = members.into_iter().map(|vertex| graph.cell(vertex)).collect();
        found.push(Component { kind, size: cells.len() as u64, moves, cells });
    }
    found.sort_by_key(|component| std::cmp::Reverse(component.size));
    found
}

/// Which vertices an open tour could end at, as far as dead ends and colours tell.
fn possible_ends(graph: &MoveGraph, colours: Option<&[bool]>) -> Vec<bool> {
    let is_dead_end = |vertex| graph.neighbours(vertex).len() == 1;
    let dead_ends: Vec<_> = (0..graph.vertex_count()).map(is_dead_end).collect();
    if dead_ends.iter().filter(|&&is| is).count() >= 2 {
        return dead_ends;
    }
    let majority = colours.filter(|colours| colours.len() % 2 == 1).map(|colours| {
        let majority = 2 * colours.iter().filter(|&&colour| colour).count() > colours.len();
        colours.iter().map(|&colour| colour == majority).collect()
    });
    majority.unwrap_or_else(|| vec![true; dead_ends.len()])
}

/// The moves that are forced so far.
struct Forced<'a> {
    graph: &'a MoveGraph,
    /// For each vertex, the far ends of its forced moves.
    from: Vec<Vec<u32>>,
    /// For each end of a path of forced moves, the other.
    mate: Vec<u32>,
    has_clash: bool,
}

impl<'a> Forced<'a> {
    /// A vertex with two forced moves can take no other, and one that is left with just two moves
    /// must use them, unless it may be an end. Each round applies this everywhere at once, so the
    /// result is as symmetric as the board. It stops after a round with a snag or a circuit.
    fn find(graph: &'a MoveGraph, may_end: &[bool], run: &Run) -> Result<Self> {
        let mate: Vec<_> = (0..graph.vertex_count()).collect();
        let mut changed = mate.clone();
        let mut forced = Self { graph, from: vec![Vec::new(); mate.len()], mate, has_clash: false };
        while !changed.is_empty() && !forced.has_clash {
            run.check()?;
            let mut moves = Vec::new();
            for vertex in changed.drain(..) {
                let needed = if may_end[vertex as usize] { 1 } else { 2 };
                if forced.open_to(vertex).take(3).count() == needed {
                    moves.extend(forced.open_to(vertex).map(|next| (vertex, next)));
                }
            }
            moves.into_iter().for_each(|(u, v)| forced.add(u, v, &mut changed));
            changed.sort_unstable();
            changed.dedup();
        }
        Ok(forced)
    }

    /// The neighbours that a tour could still join to the vertex.
    fn open_to(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let is_full = |v: u32| self.from[v as usize].len() >= 2;
        self.graph.neighbours(vertex).iter().copied().filter(move |&next| {
            self.from[vertex as usize].contains(&next) || !(is_full(vertex) || is_full(next))
        })
    }

    fn add(&mut self, u: u32, v: u32, changed: &mut Vec<u32>) {
        if self.from[u as usize].contains(&v) {
            return;
        }
        let (a, b) = (self.mate[u as usize], self.mate[v as usize]);
        (self.mate[a as usize], self.mate[b as usize]) = (b, a);
        for (end, far) in [(u, v), (v, u)] {
            self.from[end as usize].push(far);
            self.has_clash |= a == v || self.from[end as usize].len() > 2;
            changed.extend(self.graph.neighbours(end));
        }
    }

    /// The circuits of forced moves. One may pass through snags, but through two at most: it is
    /// then found as two chains that share their ends.
    fn circuits(&self) -> Vec<Vec<u32>> {
        let is_inner = |vertex: u32| self.from[vertex as usize].len() == 2;
        let mut seen = vec![false; self.from.len()];
        let mut circuits = Vec::new();
        let mut chains = std::collections::BTreeMap::<_, Vec<u32>>::new();
        let snags = (0..self.graph.vertex_count()).filter(|&v| self.from[v as usize].len() > 2);
        for start in snags.chain((0..self.graph.vertex_count()).filter(|&v| is_inner(v))) {
            for &first in &self.from[start as usize] {
                let (mut chain, mut at) = (vec![start], first);
                while at != start
                    && is_inner(at)
                    && !std::mem::replace(&mut seen[at as usize], true)
                {
                    let before = chain[chain.len() - 1];
                    chain.push(at);
                    at = self.from[at as usize][0] ^ self.from[at as usize][1] ^ before;
                }
                if at == start {
                    seen[start as usize] = true;
                    circuits.push(chain);
                } else if !is_inner(start) && !is_inner(at) && start < at {
                    let other = chains.insert((start, at), chain.clone());
                    let back =
                        |other: Vec<u32>| [at].into_iter().chain(other.into_iter().skip(1).rev());
                    circuits
                        .extend(other.map(|other| chain.into_iter().chain(back(other)).collect()));
                }
            }
        }
        circuits.sort_by_key(Vec::len);
        circuits
    }
}

fn shape(graph: &MoveGraph, open: bool, run: &Run) -> Result<GraphShape> {
    let vertices = || 0..graph.vertex_count();
    let cells = |list: &[u32]| list.iter().map(|&v| graph.cell(v)).collect::<Vec<Cell>>();
    let with_moves = |count| {
        let found = vertices().filter(move |&v| graph.neighbours(v).len() == count);
        found.map(|v| graph.cell(v)).collect::<Vec<_>>()
    };
    let mut degrees = Vec::new();
    for degree in vertices().map(|vertex| graph.neighbours(vertex).len()) {
        degrees.resize(degrees.len().max(degree + 1), 0);
        degrees[degree] += 1;
    }
    let (components, isolated) = (components(graph), with_moves(0));
    let connected = components.len() + isolated.len() == 1;
    let colours = graph.two_colouring();
    let may_end = match open {
        true => possible_ends(graph, colours.as_deref().filter(|_| connected)),
        false => vec![false; graph.cells().len()],
    };
    let mut forced = Forced::find(graph, &may_end, run)?;
    forced.from.iter_mut().for_each(|from| from.sort_unstable());
    let forced_moves = graph.moves().filter(|&(u, v)| forced.from[u as usize].contains(&v));
    let snags = vertices().zip(&forced.from).filter(|(_, from)| from.len() > 2);
    Ok(GraphShape {
        cells: graph.vertex_count().into(),
        moves: graph.move_count() as u64,
        connected,
        bipartite: colours.is_some(),
        degrees,
        isolated,
        dead_ends: with_moves(1),
        components,
        forced_moves: forced_moves.map(|(u, v)| [graph.cell(u), graph.cell(v)]).collect(),
        forced_circuits: forced.circuits().iter().map(|circuit| cells(circuit)).collect(),
        snags: snags
            .map(|(v, from)| Snag { cell: graph.cell(v), forced_from: cells(from) })
            .collect(),
    })
}

pub fn describe(question: &GraphQuestion, run: &Run) -> Result<Outcome> {
    let moves = move_bound(&question.piece, &question.board)?;
    run.require_memory(BYTES.0 * question.board.area() as u64 + BYTES.1 * moves)?;
    let shape = shape(&question.graph()?, question.open, run)?;
    Ok(Outcome::new(Finding::Graph(shape.into()), "graph search"))
}
