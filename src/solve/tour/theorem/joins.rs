//! Finding blocks that join on to a tour, and to copies of themselves.
//!
//! Two random covers nearly always have a pair of moves that can be swapped. On a narrow strip they
//! may not, and then a pair is chosen first and the covers are drawn around it.

use std::rc::Rc;

use rand::seq::IndexedRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::covers::cover;
use super::tuning::{self, COVERS, FREE_COVERS, MOST_CIRCUITS};
use crate::kernel::board::{Cell, MoveGraph, Squares};
use crate::kernel::error::Result;
use crate::kernel::theorem::{
    Argument, Block, Case, Family, Join, Move, Swap, TheoremQuestion, Walk, after, moves_of,
    shifted, sorted,
};
use crate::run::Run;

/// Circuits that cover a block, and the swaps that join the next copy to it.
#[derive(Clone)]
struct Tile {
    circuits: Vec<Vec<Cell>>,
    next: Vec<Swap>,
}

/// A block's ranks and files, the shift to its next copy, and whether its colours are exchanged.
type Shape = ([u32; 2], [u32; 2], bool);

pub struct Joins<'a> {
    question: &'a TheoremQuestion,
    run: &'a Run,
    leaps: Vec<(i32, i32)>,
    /// With the lower left cell on a1.
    tiles: FxHashMap<Shape, Option<Rc<Tile>>>,
}

fn circuit_moves(circuits: &[Vec<Cell>]) -> Vec<Move> {
    circuits.iter().flat_map(|circuit| moves_of(circuit, true)).collect()
}

impl Tile {
    fn shifted(&self, by: [u32; 2]) -> Self {
        let cells = |cells: &Vec<Cell>| cells.iter().map(|&at| shifted([at, at], by)[0]).collect();
        let next = self.next.iter().map(|swap| swap.map(|step| shifted(step, by))).collect();
        Self { circuits: self.circuits.iter().map(cells).collect(), next }
    }

    /// The moves that every copy gives to the next.
    fn given(&self) -> Vec<Move> {
        self.next.iter().map(|swap| swap[0]).collect()
    }

    fn block(&self, first: Vec<Swap>, question: &TheoremQuestion) -> Block {
        let circuits = self.circuits.iter().map(|cells| Walk::through(cells, question)).collect();
        Block { circuits, first, next: self.next.clone() }
    }
}

impl<'a> Joins<'a> {
    pub fn new(question: &'a TheoremQuestion, run: &'a Run) -> Self {
        Self { question, run, leaps: question.leaps(), tiles: FxHashMap::default() }
    }

    /// The moves ab among `earlier` that could be swapped with the move cd.
    fn partners(&self, [c, d]: Move, earlier: &FxHashSet<Move>) -> Vec<Move> {
        let near = |cell| self.leaps.iter().filter_map(move |&leap| after(cell, leap));
        let pairs = near(c).flat_map(|a| near(d).map(move |b| [a, b]));
        pairs.filter(|&step| earlier.contains(&sorted(step))).collect()
    }

    /// Every swap between a move of `earlier` and one of `own`, once that is shifted.
    fn swaps(&self, earlier: &FxHashSet<Move>, own: &[Move], shift: [u32; 2]) -> Vec<Swap> {
        let reach = self.question.reach();
        let far = |axis: fn(&Cell) -> u32| earlier.iter().flatten().map(axis).max().unwrap_or(0);
        let (rows, cols) = (far(|cell| cell.row) + reach, far(|cell| cell.col) + reach);
        let is_near = |step: Move| step.iter().all(|cell| cell.row <= rows && cell.col <= cols);
        let swaps = |&step: &Move| {
            self.partners(shifted(step, shift), earlier).into_iter().map(move |other| [other, step])
        };
        own.iter().filter(|&&step| is_near(shifted(step, shift))).flat_map(swaps).collect()
    }

    /// A swap for each circuit, which takes none of the moves `taken` and adds its own to them.
    fn attach(
        &self,
        earlier: &[Move],
        circuits: &[Vec<Cell>],
        shift: [u32; 2],
        taken: &mut Vec<Move>,
    ) -> Option<Vec<Swap>> {
        let earlier = earlier.iter().copied().map(sorted).collect();
        let swap = |circuit: &Vec<Cell>| {
            let own: Vec<Move> = moves_of(circuit, true).collect();
            let is_free = |step| taken.iter().all(|&other| sorted(other) != sorted(step));
            let swap = (self.swaps(&earlier, &own, shift).into_iter())
                .find(|&[a, b]| sorted(a) != sorted(b) && is_free(a) && is_free(b))?;
            taken.extend(swap);
            Some(swap)
        };
        circuits.iter().map(swap).collect()
    }

    fn all_moves(graph: &MoveGraph) -> Vec<Move> {
        graph.moves().map(|(u, v)| [graph.cell(u), graph.cell(v)]).collect()
    }

    fn find_tile(&self, (size, shift, is_exchanged): Shape) -> Result<Option<Tile>> {
        let mut board = self.question.on(size)?;
        board.squares = Some(match (board.toured_squares(), is_exchanged) {
            (Squares::Dark, true) => Squares::Light,
            (Squares::Light, true) => Squares::Dark,
            (squares, _) => squares,
        });
        let graph = board.graph()?;
        let (mut random, mut possible) = (self.run.random(0), Vec::new());
        for attempt in 0..COVERS {
            if attempt == FREE_COVERS {
                let moves = Self::all_moves(&graph);
                possible = self.swaps(&moves.iter().copied().collect(), &moves, shift);
                if possible.is_empty() {
                    break;
                }
            }
            let required = possible.choose(&mut random).map_or(&[][..], |swap| &swap[..]);
            let circuits = match cover(&graph, true, required, attempt, self.run)? {
                Some(circuits) if circuits.len() <= MOST_CIRCUITS => circuits,
                _ if attempt == 0 => break,
                _ => continue,
            };
            let moves = circuit_moves(&circuits);
            if let Some(next) = self.attach(&moves, &circuits, shift, &mut Vec::new()) {
                return Ok(Some(Tile { circuits, next }));
            }
        }
        Ok(None)
    }

    /// The block of this size with its lower left cell at `corner`, which repeats by `shift`.
    fn tile(&mut self, corner: [u32; 2], size: [u32; 2], shift: [u32; 2]) -> Result<Option<Tile>> {
        let shape = (size, shift, (corner[0] + corner[1]) % self.question.colour_period() == 1);
        if !self.tiles.contains_key(&shape) {
            let tile = self.find_tile(shape)?;
            self.tiles.insert(shape, tile.map(Rc::new));
        }
        Ok(self.tiles[&shape].as_ref().map(|tile| tile.shifted(corner)))
    }

    /// Whether a block of this size repeats along a strip.
    pub fn has_block(&mut self, size: [u32; 2]) -> Result<bool> {
        Ok(self.tile([0, 0], size, [0, size[1]])?.is_some())
    }

    /// The least even side of a square block that suits all large boards but those ruled out: it
    /// has a tour, and so have blocks of that width and of any great height.
    pub fn square_side(&mut self, ruled_out: &[Family]) -> Result<Option<u32>> {
        let reach = self.question.reach();
        let large = tuning::sample_side(reach);
        let mut heights = vec![large, large + 1];
        heights.retain(|&rows| ruled_out.iter().all(|family| !family.holds([rows, large])));
        'sides: for side in (2..=tuning::most_step(reach)).step_by(2) {
            for &rows in [side].iter().chain(&heights) {
                let tile = self.tile([0, 0], [rows, side], [0, side])?;
                if heights.is_empty() || tile.is_none_or(|tile| tile.circuits.len() > 1) {
                    continue 'sides;
                }
            }
            return Ok(Some(side));
        }
        Ok(None)
    }

    /// The family with these steps that starts from a board with this tour. The files must grow.
    pub fn family(
        &mut self,
        board: [u32; 2],
        steps: [u32; 2],
        tour: &[Cell],
    ) -> Result<Option<Case>> {
        let (question, [rows, cols], [up, along]) = (self.question, board, steps);
        let Some(right) = self.tile([0, cols], [rows, along], [0, along])? else { return Ok(None) };
        let (mut taken, mut tiles, mut corner) = (right.given(), vec![right], None);
        if up > 0 {
            let (Some(above), Some(square)) =
                (self.tile([rows, 0], [up, cols], [up, 0])?, self.tile(board, steps, [0, along])?)
            else {
                return Ok(None);
            };
            let mut kept = [square.given(), above.next.concat()].concat();
            let moves = circuit_moves(&above.circuits);
            let Some(first) = self.attach(&moves, &square.circuits, [0, 0], &mut kept) else {
                return Ok(None);
            };
            taken.extend(above.given().into_iter().chain(first.iter().map(|swap| swap[0])));
            corner = Some(square.block(first, question));
            tiles.push(above);
        }

        let Some((tour, firsts)) = self.base(board, tour, &tiles, &taken)? else { return Ok(None) };
        let mut blocks = tiles.iter().zip(firsts).map(|(tile, first)| tile.block(first, question));
        let (tour, right, above) = (Walk::through(&tour, question), blocks.next(), blocks.next());
        let by = Argument::Join(Box::new(Join { tour, right, above, corner }));
        Ok(Some(Case { family: Family::new(board, steps), by }))
    }

    /// A tour of the board, this one if it will do, and the swaps that join each tile to it.
    #[expect(clippy::type_complexity, reason = "it is taken apart at once")]
    fn base(
        &self,
        board: [u32; 2],
        tour: &[Cell],
        tiles: &[Tile],
        taken: &[Move],
    ) -> Result<Option<(Vec<Cell>, Vec<Vec<Swap>>)>> {
        let closed = self.question.closed;
        let joined = |tour: &[Cell]| {
            let (moves, mut taken) = (moves_of(tour, closed).collect::<Vec<_>>(), taken.to_vec());
            let firsts =
                tiles.iter().map(|tile| self.attach(&moves, &tile.circuits, [0, 0], &mut taken));
            Some((tour.to_vec(), firsts.collect::<Option<_>>()?))
        };
        if let Some(found) = joined(tour) {
            return Ok(Some(found));
        }

        let graph = self.question.on(board)?.graph()?;
        let moves = Self::all_moves(&graph).into_iter().collect();
        let circuits = tiles.iter().flat_map(|tile| &tile.circuits);
        let choices: Vec<Vec<Swap>> = circuits
            .map(|circuit| self.swaps(&moves, &moves_of(circuit, true).collect::<Vec<_>>(), [0, 0]))
            .collect();
        let mut random = self.run.random(1);
        for attempt in 0..COVERS {
            let required = choices.iter().map(|swaps| Some(swaps.choose(&mut random)?[0]));
            let Some(required) = required.collect::<Option<Vec<Move>>>() else { break };
            if let Some([tour]) = cover(&graph, closed, &required, attempt, self.run)?.as_deref()
                && let Some(found) = joined(tour)
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
