//! "Yes" for a family: a tour of the first board, and blocks that are joined on for ever.
//!
//! Each block is covered by circuits. If a tour has the move ab and a circuit has cd, and ac and bd
//! are moves, then the tour can go from a to c, round the circuit to d, and on to b. That is again
//! a tour, with the same ends, and with every other move of both. So blocks can be added one by
//! one, as long as each circuit has one swap and no move is taken twice. Those conditions concern a
//! tile and its neighbours only, and are the same for every copy.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::walk::{leap, shifted, sorted, trace};
use super::{Family, Move, TheoremQuestion, Walk, moves_of};
use crate::kernel::board::Cell;
use crate::kernel::check::tour::check_path;
use crate::kernel::error::{Result, bail, ensure};

/// Cells are named as on the board with one copy of each block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Join {
    pub tour: Walk,
    /// Repeats to the right of the first board, if the files have a step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right: Option<Block>,
    /// Repeats above it, if the ranks have a step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub above: Option<Block>,
    /// Repeats to the right of each copy of `above`, if both have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corner: Option<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub circuits: Vec<Walk>,
    /// For each circuit, the swap that joins the first copy to the tile before it.
    pub first: Vec<Swap>,
    /// For each circuit, the swap that joins a later copy to the copy before it.
    pub next: Vec<Swap>,
}

/// The move ab of the earlier tile, and the move cd of the circuit.
pub type Swap = [Move; 2];

/// The moves that these swaps take from the earlier tile.
fn given(swaps: &[Swap]) -> impl Iterator<Item = Move> + '_ {
    swaps.iter().map(|swap| swap[0])
}

/// The moves that the first copies of these blocks take from the tile before them.
fn given_to(blocks: &[&Option<Block>]) -> Vec<Move> {
    blocks.iter().flat_map(|&block| block).flat_map(|block| given(&block.first)).collect()
}

/// Takes each move out of those of a tile.
fn take(tile: &[Move], moves: impl IntoIterator<Item = Move>) -> Result<()> {
    let mut left: FxHashSet<Move> = tile.iter().copied().map(sorted).collect();
    for [a, b] in moves {
        ensure!(
            left.remove(&sorted([a, b])),
            Rejected,
            "the joins take the move {a}-{b} twice, or from a tile that does not have it"
        );
    }
    Ok(())
}

impl Block {
    /// `cells` are those to cover, in order. The next copy is `shift` further on, and other blocks
    /// take the moves `lent`.
    fn check(
        &self,
        question: &TheoremQuestion,
        cells: Vec<Cell>,
        shift: [u32; 2],
        lent: &[Move],
    ) -> Result<()> {
        let circuits: Vec<Vec<Cell>> =
            self.circuits.iter().map(|walk| walk.cells(question)).collect::<Result<_>>()?;
        let mut covered = circuits.concat();
        covered.sort_unstable();
        ensure!(covered == cells, Rejected, "the circuits do not visit each cell of a block once");
        ensure!(
            self.first.len() == circuits.len() && self.next.len() == circuits.len(),
            Rejected,
            "each circuit needs one first swap and one next"
        );
        let leaps = question.leaps();
        let is_move = |step: Move| leaps.contains(&leap(step));
        let moves: Vec<Vec<Move>> =
            circuits.iter().map(|circuit| moves_of(circuit, true).collect()).collect();
        ensure!(
            moves.iter().all(|circuit| circuit.len() >= 3 && circuit.iter().copied().all(is_move)),
            Rejected,
            "a circuit of a block does not close"
        );
        for (swaps, shift) in [(&self.first, [0, 0]), (&self.next, shift)] {
            let own = swaps.iter().map(|swap| swap[1]);
            take(&moves.concat(), own.chain(given(&self.next)).chain(lent.iter().copied()))?;
            for (&[[a, b], own], circuit) in swaps.iter().zip(&moves) {
                take(circuit, [own])?;
                let [c, d] = shifted(own, shift);
                ensure!(
                    is_move([a, c]) && is_move([b, d]),
                    Rejected,
                    "a swap needs the moves {a}-{c} and {b}-{d}"
                );
            }
        }
        Ok(())
    }
}

impl Join {
    pub fn check(&self, question: &TheoremQuestion, family: Family) -> Result<()> {
        let ([rows, cols], [up, along]) = (family.board([0, 0]), family.steps());
        let tour = self.tour.cells(question)?;
        check_path(&question.on([rows, cols])?, &tour)?;
        let moves: Vec<Move> = moves_of(&tour, question.closed).collect();
        take(&moves, given_to(&[&self.right, &self.above]))?;

        // A tile comes before those joined to it, so the moves that it lends are known to be its
        // own.
        let blocks = [
            (&self.right, Cell::new(0, cols), [rows, along], [0, along], vec![]),
            (&self.above, Cell::new(rows, 0), [up, cols], [up, 0], given_to(&[&self.corner])),
            (&self.corner, Cell::new(rows, cols), [up, along], [0, along], vec![]),
        ];
        for (block, corner, size, shift, lent) in blocks {
            match (block, size.contains(&0)) {
                (None, true) => {}
                (Some(block), false) => {
                    block.check(question, question.cells(corner, size), shift, &lent)?
                }
                _ => bail!(Rejected, "the blocks are not those that the family's steps call for"),
            }
        }
        Ok(())
    }

    /// The tour of the board with so many copies. The join must have been checked.
    pub fn tour(
        &self,
        question: &TheoremQuestion,
        family: Family,
        [i, j]: [u32; 2],
    ) -> Result<Vec<Cell>> {
        let ([up, along], first) = (family.steps(), self.tour.cells(question)?);
        if [i, j] == [0, 0] {
            return Ok(first);
        }
        let mut moves: Vec<Move> = moves_of(&first, question.closed).collect();
        let mut taken = FxHashSet::default();
        // A run of copies of one block, the first of them moved by `start`.
        let mut add = |block: &Option<Block>, copies: u32, start: [u32; 2], step: [u32; 2]| {
            let Some(block) = block else { return Ok(()) };
            let mut before = start;
            for copy in 0..copies {
                let shift = [start[0] + copy * step[0], start[1] + copy * step[1]];
                for circuit in &block.circuits {
                    let cells = circuit.cells(question)?;
                    moves.extend(moves_of(&cells, true).map(|step| shifted(step, shift)));
                }
                for &[earlier, own] in if copy == 0 { &block.first } else { &block.next } {
                    let ([a, b], [c, d]) = (shifted(earlier, before), shifted(own, shift));
                    taken.extend([sorted([a, b]), sorted([c, d])]);
                    moves.extend([[a, c], [b, d]]);
                }
                before = shift;
            }
            Result::<()>::Ok(())
        };
        add(&self.right, j, [0, 0], [0, along])?;
        add(&self.above, i, [0, 0], [up, 0])?;
        (0..i).try_for_each(|copy| add(&self.corner, j, [copy * up, 0], [0, along]))?;
        moves.retain(|&step| !taken.contains(&sorted(step)));
        trace(&moves, question.closed)
    }
}
