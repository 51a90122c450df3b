//! "One cycle" as clauses. See `encodings/tour.md`.
//!
//! The constraints give each visited vertex two edges. To rule out a second cycle, each edge gets a
//! direction, and each vertex its distance from a root, modulo a few primes. Distances rise by one
//! along every arc but the one into the root. So a cycle that misses the root has a length that all
//! the primes divide, and their product is too large for that. In binary there is one modulus, a
//! power of two. The root leaves by its first edge, so each solution extends to exactly one model.

use crate::kernel::board::move_bound;
use crate::kernel::constraint::{ClauseSink, Constraint, Lit, Var, add_constraint};
use crate::kernel::error::Result;
use crate::kernel::lower::tour::TourModel;
use crate::kernel::question::TourQuestion;
use crate::run::CycleEncoding;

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

/// Adds the clauses to a sink that has the model's constraints.
pub fn add_one_cycle(sink: &mut impl ClauseSink, model: &TourModel, encoding: CycleEncoding) {
    let arcs = Arcs::new(sink, model);
    let roots = add_roots(sink, model);
    for (vertex, root) in roots.iter().enumerate() {
        if let Some(root) = *root {
            leave_by_first_edge(sink, model, &arcs, vertex as u32, root);
        }
    }
    if encoding == CycleEncoding::Binary {
        return add_binary_distances(sink, model, &arcs, &roots);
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

/// A new variable that is true exactly when the literals differ.
fn differ(sink: &mut impl ClauseSink, a: Lit, b: Lit) -> Lit {
    let differ = sink.add_variables(1).positive();
    for clause in [[!differ, a, b], [!differ, !a, !b], [differ, !a, b], [differ, a, !b]] {
        sink.add_clause(&clause);
    }
    differ
}

fn add_binary_distances(
    sink: &mut impl ClauseSink,
    model: &TourModel,
    arcs: &Arcs,
    roots: &[Option<Lit>],
) {
    let bits = model.vertex_count().next_power_of_two().ilog2().max(1);
    let first = sink.add_variables(model.vertex_count() * bits);
    let distance =
        |vertex: u32| (0..bits).map(move |bit| first.offset(vertex * bits + bit).positive());
    for u in 0..model.vertex_count() {
        for is_zero in roots[u as usize].into_iter().chain(model.skip(u).map(Var::positive)) {
            distance(u).for_each(|bit| sink.add_clause(&[!is_zero, !bit]));
        }

        let mut carry = first.offset(u * bits).positive();
        let mut one_more = vec![!carry];
        for (bit, place) in distance(u).zip(1..).skip(1) {
            one_more.push(differ(sink, bit, carry));
            carry = if place < bits { both(sink, bit, carry) } else { carry };
        }
        for &(v, _) in model.links(u) {
            let arc = arcs.between(model, u, v);
            for (bit, &wanted) in distance(v).zip(&one_more) {
                for clause in [[!arc, !bit, wanted], [!arc, bit, !wanted]] {
                    sink.add_clause(
                        &clause.into_iter().chain(roots[v as usize]).collect::<Vec<_>>(),
                    );
                }
            }
        }
    }
}
