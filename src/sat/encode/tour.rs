//! A tour question as self-contained CNF, and a model as a path. See `encodings/tour.md`.
//!
//! The constraints give each visited vertex two edges. To rule out a second cycle, each edge gets a
//! direction, and each vertex its distance from a root, modulo a few primes. Distances rise by one
//! along every arc but the one into the root. So a cycle that misses the root has a length that all
//! the primes divide, and their product is too large for that. The root leaves by its first edge,
//! so each solution extends to exactly one model.

use crate::kernel::board::{Cell, MoveGraph, move_bound};
use crate::kernel::constraint::{Assignment, ClauseSink, Constraint, Lit, Var, add_constraint};
use crate::kernel::error::{Result, bail};
use crate::kernel::model::tour::{TourModel, TourProblem, one_cell_paths};
use crate::kernel::question::TourQuestion;

/// Their product is past the limit on cells.
const PRIMES: [usize; 9] = [2, 3, 5, 7, 11, 13, 17, 19, 23];

/// The first primes whose product is at least the number of vertices.
fn moduli(vertices: usize) -> &'static [usize] {
    let product = |count: usize| PRIMES[..count].iter().product::<usize>();
    &PRIMES[..(0..PRIMES.len()).take_while(|&count| product(count) < vertices).count()]
}

/// About the number of literals in the formula. It costs no pass over the cells.
pub fn literal_bound(question: &TourQuestion) -> Result<u64> {
    let cells = question.board.cell_count();
    let edges = move_bound(&question.piece, &question.board)?
        + if question.closed { 0 } else { cells as u64 };
    Ok(edges * (100 + 6 * moduli(cells + 1).iter().sum::<usize>() as u64))
}

/// Writes the whole question to an empty sink.
pub fn add_tour(sink: &mut impl ClauseSink, model: &TourModel) {
    model.system.add_to(sink);
    let arcs = Arcs::new(sink, model);
    let roots = add_roots(sink, model);
    for (vertex, root) in roots.iter().enumerate() {
        if let Some(root) = *root {
            leave_by_first_edge(sink, model, &arcs, vertex as u32, root);
        }
    }
    for &modulus in moduli(model.vertex_count() as usize) {
        add_distances(sink, model, &arcs, &roots, modulus);
    }
}

/// For each vertex, the variables "the tour goes from it to its i-th neighbour".
struct Arcs(Vec<Var>);

impl Arcs {
    fn new(sink: &mut impl ClauseSink, model: &TourModel) -> Self {
        let vertices = 0..model.vertex_count();
        let arcs = Self(
            vertices
                .clone()
                .map(|vertex| sink.add_variables(model.links(vertex).len() as u32))
                .collect(),
        );
        for (u, v, edge) in model.edges() {
            let edge = edge.positive();
            let (forward, backward) = (arcs.between(model, u, v), arcs.between(model, v, u));
            for clause in [
                &[!forward, edge][..],
                &[!backward, edge],
                &[!forward, !backward],
                &[!edge, forward, backward],
            ] {
                sink.add_clause(clause);
            }
        }
        for u in vertices {
            let neighbours = || model.links(u).iter().map(|link| link.0);
            add_constraint(
                sink,
                &Constraint::exactly(
                    1,
                    neighbours()
                        .map(|v| arcs.between(model, u, v))
                        .chain(model.skip(u).map(Var::positive)),
                ),
            );
            add_constraint(
                sink,
                &Constraint::exactly(
                    1,
                    neighbours()
                        .map(|v| arcs.between(model, v, u))
                        .chain(model.skip(u).map(Var::positive)),
                ),
            );
        }
        arcs
    }

    fn between(&self, model: &TourModel, from: u32, to: u32) -> Lit {
        let place = model.links(from).partition_point(|link| link.0 < to);
        self.0[from as usize].offset(place as u32).positive()
    }
}

/// For each vertex that can be the root, the literal that says that it is. The root is the hub, or
/// else the first vertex visited.
fn add_roots(sink: &mut impl ClauseSink, model: &TourModel) -> Vec<Option<Lit>> {
    let mut roots = vec![None; model.vertex_count() as usize];
    let mut none_yet = sink.add_variables(1).positive();
    sink.add_clause(&[none_yet]);
    for vertex in model.hub().unwrap_or(0)..model.vertex_count() {
        let Some(skip) = model.skip(vertex) else {
            roots[vertex as usize] = Some(none_yet);
            break;
        };
        roots[vertex as usize] = Some(both(sink, none_yet, skip.negative()));
        none_yet = both(sink, none_yet, skip.positive());
    }
    roots
}

/// A new variable that is true exactly when both literals are.
fn both(sink: &mut impl ClauseSink, a: Lit, b: Lit) -> Lit {
    let both = sink.add_variables(1).positive();
    for clause in [&[!both, a][..], &[!both, b], &[both, !a, !b]] {
        sink.add_clause(clause);
    }
    both
}

fn leave_by_first_edge(
    sink: &mut impl ClauseSink,
    model: &TourModel,
    arcs: &Arcs,
    vertex: u32,
    root: Lit,
) {
    let mut none_yet = root;
    for &(other, edge) in model.links(vertex) {
        sink.add_clause(&[!none_yet, !arcs.between(model, other, vertex)]);
        none_yet = both(sink, none_yet, edge.negative());
    }
}

fn add_distances(
    sink: &mut impl ClauseSink,
    model: &TourModel,
    arcs: &Arcs,
    roots: &[Option<Lit>],
    modulus: usize,
) {
    let first = sink.add_variables(model.vertex_count() * modulus as u32);
    let at = |vertex: u32, distance: usize| {
        first.offset((vertex as usize * modulus + distance % modulus) as u32).positive()
    };
    for v in 0..model.vertex_count() {
        let root = roots[v as usize];
        add_constraint(
            sink,
            &Constraint::exactly(
                1,
                (0..modulus)
                    .map(|distance| at(v, distance))
                    .chain(model.skip(v).map(Var::positive)),
            ),
        );
        if let Some(root) = root {
            sink.add_clause(&[!root, at(v, 0)]);
        }
        for &(u, _) in model.links(v) {
            let arc = arcs.between(model, u, v);
            for distance in 0..modulus {
                let clause = [!arc, !at(u, distance), at(v, distance + 1)];
                sink.add_clause(&clause.into_iter().chain(root).collect::<Vec<_>>());
            }
            if let Some(root) = root.filter(|_| !model.problem.longest) {
                sink.add_clause(&[!root, !arc, at(u, model.vertex_count() as usize - 1)]);
            }
        }
    }
}

/// What the model's variables mean. One that a symmetry shares is listed for each meaning.
pub fn variable_names(model: &TourModel, graph: &MoveGraph) -> Vec<(Var, String)> {
    let cell = |vertex| graph.cell(vertex);
    let edge_name = |u, v| {
        if Some(v) == model.hub() {
            format!("end {}", cell(u))
        } else {
            format!("move {} {}", cell(u), cell(v))
        }
    };
    let edges = model.edges().map(|(u, v, variable)| (variable, edge_name(u, v)));
    let skips = (0..model.graph.vertex_count())
        .filter_map(|vertex| Some((model.skip(vertex)?, format!("skip {}", cell(vertex)))));
    edges.chain(skips).collect()
}

/// The vertices of the cycle that a solution chooses through the hub, or through its first vertex.
/// `None` if it does not lead back there.
pub fn chosen_cycle(model: &TourModel, solution: &Assignment) -> Option<Vec<u32>> {
    let chosen = |vertex| {
        model.links(vertex).iter().filter(|link| solution.holds(link.1)).map(|link| link.0)
    };
    let start = model
        .hub()
        .or_else(|| (0..model.vertex_count()).find(|&vertex| chosen(vertex).next().is_some()))?;
    let (mut cycle, mut previous) = (vec![start], None);
    while cycle.len() <= model.vertex_count() as usize {
        let last = cycle[cycle.len() - 1];
        let next = chosen(last).find(|&other| Some(other) != previous)?;
        if next == start {
            return Some(cycle);
        }
        cycle.push(next);
        previous = Some(last);
    }
    None
}

/// A cycle of vertices as the cells of a path: without the hub, and written from `from` or to `to`.
pub fn written_path(question: &TourQuestion, graph: &MoveGraph, mut cycle: Vec<u32>) -> Vec<Cell> {
    let start = if question.closed {
        question.from.and_then(|cell| graph.vertex(cell))
    } else {
        Some(graph.vertex_count())
    };
    let place = cycle.iter().position(|&vertex| Some(vertex) == start);
    cycle.rotate_left(place.unwrap_or(0));
    let mut cells: Vec<Cell> = cycle
        .into_iter()
        .filter_map(|vertex| graph.cells().get(vertex as usize).copied())
        .collect();
    if !question.closed
        && (cells.last() == question.from.as_ref() || cells.first() == question.to.as_ref())
    {
        cells.reverse();
    }
    cells
}

/// The path that a model of the export describes.
pub fn decode(question: &TourQuestion, solution: &Assignment) -> Result<Vec<Cell>> {
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let model = TourModel::new(&problem, 0)?;
    Ok(match (chosen_cycle(&model, solution), one_cell_paths(question).next()) {
        (Some(cycle), _) => written_path(question, &graph, cycle),
        (None, Some(cell)) if graph.vertex_count() == 1 => vec![cell],
        (None, _) => bail!(Rejected, "the moves that the model chooses do not form a path"),
    })
}
