//! The move graph of one piece alone on a board.
//!
//! Vertices are the chosen cells, numbered rank by rank from a1. The graph is simple: on a wrapped
//! board, two ways between the same cells are one move, and a way back to the start is none.

use std::cmp::Reverse;

use super::{Board, Cell, Piece, Squares, Vector};
use crate::kernel::error::{Result, ensure};
use crate::kernel::graph::{Graph, Layout, Lists, Permutations, Position, Subset};
use crate::kernel::limits::MAX_MOVES;

const ABSENT: u32 = u32::MAX;

/// A graph whose vertices are cells.
#[derive(Clone, Debug)]
pub struct MoveGraph {
    cells: Vec<Cell>,
    board: Board,
    /// The vertex at each place of the board.
    vertex_at: Vec<u32>,
    graph: Graph,
}

impl std::ops::Deref for MoveGraph {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}

/// The number of ordered pairs of places that a move joins, or more. It costs no pass over the
/// cells, and stops once past the limit.
fn arc_bound(piece: &Piece, board: &Board) -> u64 {
    if let Some(named) = board.graph() {
        return 2 * named.graph().edge_count() as u64;
    }
    let starts = |step: Vector, times: u64| {
        let fit = |(side, step, wraps): Axis| {
            if wraps { side } else { side.saturating_sub(step * times) }
        };
        axes(board, step).map(fit).iter().product::<u64>()
    };
    let leaps = piece.leap_vectors(board).into_iter().map(|leap| starts(leap, 1));
    let rides = piece
        .ride_vectors(board)
        .into_iter()
        .flat_map(|ride| (1..=ride_length(board, ride)).map(move |times| starts(ride, times)));
    let mut total = 0;
    for arcs in leaps.chain(rides) {
        total += arcs;
        if total > 2 * MAX_MOVES {
            break;
        }
    }
    total
}

/// The cells along an axis, how far a step goes along it, and whether its ends are joined.
type Axis = (u64, u64, bool);

fn axes(board: &Board, step: Vector) -> [Axis; 3] {
    let (sides, lengths, wraps) = (board.sides(), step.axes(), board.wraps());
    [0, 1, 2].map(|axis| (sides[axis].into(), lengths[axis].unsigned_abs().into(), wraps[axis]))
}

/// The most times that a step can be repeated before it leaves the board or comes round.
fn ride_length(board: &Board, step: Vector) -> u64 {
    let axes = axes(board, step);
    let to_edge = axes
        .iter()
        .filter(|&&(_, step, wraps)| step > 0 && !wraps)
        .map(|(side, step, _)| (side - 1) / step)
        .min();
    let period = axes
        .iter()
        .map(|&(side, step, _)| side / num_integer::gcd(side, step))
        .fold(1, num_integer::lcm);
    to_edge.unwrap_or(period - 1)
}

/// At least the number of moves on the board. Refuses a number past the limit.
pub fn move_bound(piece: &Piece, board: &Board) -> Result<u64> {
    let moves = arc_bound(piece, board).div_ceil(2);
    ensure!(
        moves <= MAX_MOVES,
        Input,
        "the {piece} has more moves on {board} than the limit of {MAX_MOVES}: choose a smaller board"
    );
    Ok(moves)
}

impl Board {
    /// A row and a column for each cell, such that row by row is a good order for a sweep. It goes
    /// along the longest side; both ends of a ring are open at once, which counts as halving it.
    pub(crate) fn positions(&self) -> Box<dyn Fn(Cell) -> Position + Send + Sync> {
        if let Some(named) = self.graph() {
            let (levels, board) = (named.graph().levels(), self.clone());
            return Box::new(move |vertex| levels[board.index(vertex)]);
        }
        let (sides, mut order) = (self.sides(), [1, 2, 0]);
        order.sort_by_key(|&axis| Reverse(sides[axis] * (2 - u32::from(self.wraps()[axis]))));
        if self.is_flat() {
            order.sort_by_key(|&axis| axis == 0);
        }
        Box::new(move |cell| {
            let [first, second, third] = order.map(|axis| cell.axes()[axis]);
            (first, second * sides[order[2]] + third)
        })
    }
}

impl MoveGraph {
    pub fn new(piece: &Piece, board: &Board, squares: Squares) -> Result<Self> {
        let arcs = 2 * move_bound(piece, board)?;
        let mut cells = Vec::with_capacity(board.cell_count());
        cells.extend(board.cells().filter(|&cell| squares.include(cell)));
        let mut vertex_at = vec![ABSENT; board.area()];
        for (vertex, &cell) in cells.iter().enumerate() {
            vertex_at[board.index(cell)] = vertex as u32;
        }
        if let Some(named) = board.graph() {
            return Ok(Self {
                cells,
                board: board.whole(),
                vertex_at,
                graph: named.graph().clone(),
            });
        }

        let (leaps, rides) = (piece.leap_vectors(board), piece.ride_vectors(board));
        // Sorted leaps on an unwrapped board reach different cells, in order.
        let needs_sorting = board.wrap().is_some() || !rides.is_empty();
        let mut neighbours = Lists::with_capacity(cells.len(), arcs as usize);
        let mut reached = Vec::new();
        for (vertex, &cell) in cells.iter().enumerate() {
            reached.clear();
            let mut reach = |place: usize| {
                let other = vertex_at[place];
                if other != ABSENT && other != vertex as u32 {
                    reached.push(other);
                }
            };
            for &leap in &leaps {
                board.step(cell, leap).into_iter().for_each(|to| reach(board.index(to)));
            }
            for &ride in &rides {
                board.ray_places(cell, ride).for_each(&mut reach);
            }
            if needs_sorting {
                reached.sort_unstable();
                reached.dedup();
            }
            neighbours.push(reached.iter().copied());
        }
        Ok(Self { cells, board: board.whole(), vertex_at, graph: Graph::new(neighbours) })
    }

    pub fn move_count(&self) -> usize {
        self.edge_count()
    }

    /// The cell of each vertex.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn cell(&self, vertex: u32) -> Cell {
        self.cells[vertex as usize]
    }

    pub fn vertex(&self, cell: Cell) -> Option<u32> {
        let vertex = self.board.has_place(cell).then(|| self.vertex_at[self.board.index(cell)]);
        vertex.filter(|&vertex| vertex != ABSENT)
    }

    /// Each move once, as `(lower, higher)`, in sorted order.
    pub fn moves(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.edges()
    }

    pub fn layout(&self) -> Layout<'_> {
        if self.board.is_flat() {
            return Layout::new(|vertex| self.cell(vertex).into());
        }
        let position = self.board.positions();
        let mut layout = Layout::new(move |vertex| position(self.cell(vertex)));
        layout.has_coordinates = self.board.graph().is_none();
        layout
    }

    /// How some transforms of the board, which must map the graph's cells to themselves, act on it.
    pub fn permutations<'a>(&'a self, board: &'a Board, transforms: Subset) -> Permutations<'a> {
        Permutations::new(board.group(), transforms, self.vertex_count(), |member, vertex| {
            let image = self.vertex(board.image(member.into(), self.cell(vertex)));
            image.expect("the transform maps the cells to themselves")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::board::Wrap;

    #[test]
    fn the_graph_holds_exactly_the_legal_moves() {
        for piece in ["knight", "queen", "0,2+1,3", "nightrider"] {
            for wrap in [None, Some(Wrap::Files), Some(Wrap::Both)] {
                let piece: Piece = piece.parse().unwrap();
                let flat = Board::new(4, 6).unwrap().without([Cell::new(1, 1)]).unwrap();
                let board = wrap.map_or(flat.clone(), |wrap| flat.wrapped(wrap));
                let graph = MoveGraph::new(&piece, &board, Squares::All).unwrap();
                let can_move = piece.mover(&board);
                for u in 0..graph.vertex_count() {
                    let legal: Vec<_> = (0..graph.vertex_count())
                        .filter(|&v| can_move(graph.cell(u), graph.cell(v)))
                        .collect();
                    assert_eq!(graph.neighbours(u), legal);
                }
                assert!(arc_bound(&piece, &board) >= 2 * graph.move_count() as u64);
            }
        }
    }

    #[test]
    fn too_many_moves_are_refused_at_once() {
        let board = Board::new(2000, 2000).unwrap();
        assert!(MoveGraph::new(&"queen".parse().unwrap(), &board, Squares::All).is_err());
    }
}
