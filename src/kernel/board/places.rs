//! Rays by the numbers of their places. A long ray crosses a set of places, at a bit for each, far
//! faster than it crosses a table of cells.

use fixedbitset::FixedBitSet;

use super::{Board, Cell, Vector};

/// Places of a board, by [`Board::index`].
pub type Places = FixedBitSet;

impl Board {
    /// The inverse of [`Self::index`].
    pub(crate) fn place(&self, index: usize) -> Cell {
        let ([_, rows, cols], index) = (self.sides(), index as u32);
        self.cell_at([index / cols / rows, index / cols % rows, index % cols])
    }

    /// The places of [`Self::ray`], perhaps with holes among them. Where no edges are joined, they
    /// are an arithmetic progression that ends at the first edge.
    pub(crate) fn ray_places(&self, from: Cell, step: Vector) -> impl Iterator<Item = usize> + '_ {
        let (sides, at, by) = (self.sides(), from.axes(), [step.layers, step.rows, step.cols]);
        let room = |axis: usize| if by[axis] < 0 { at[axis] } else { sides[axis] - 1 - at[axis] };
        let steps = (0..3).filter_map(|axis| room(axis).checked_div(by[axis].unsigned_abs())).min();
        let steps = steps.filter(|_| self.wrap().is_none()).map_or(0, i64::from);
        let stride = (0..3).fold(0, |sum, axis| sum * i64::from(sides[axis]) + i64::from(by[axis]));
        let start = self.index(from) as i64;
        let straight = (0..steps).map(move |passed| (start + (passed + 1) * stride) as usize);
        let wrapped = self.wrap().into_iter().flat_map(move |_| self.ray(from, step));
        straight.chain(wrapped.map(|cell| self.index(cell)))
    }

    /// The cells of [`Self::ray`] that are in a set without holes.
    pub(crate) fn ray_among<'a>(
        &'a self,
        from: Cell,
        step: Vector,
        among: &'a Places,
    ) -> impl Iterator<Item = Cell> + 'a {
        let places = self.ray_places(from, step);
        places.filter(|&index| among.contains(index)).map(|index| self.place(index))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Wrap;
    use super::*;

    #[test]
    fn a_ray_by_numbers_is_the_ray_by_steps() {
        let holed = Board::new(5, 7).unwrap().without([Cell::new(2, 3), Cell::new(0, 6)]).unwrap();
        let wrapped = [Wrap::Files, Wrap::Ranks, Wrap::Both].map(|way| holed.clone().wrapped(way));
        for board in wrapped.into_iter().chain([holed, Board::with_layers(3, 4, 5).unwrap()]) {
            let cells: Places = board.cells().map(|cell| board.index(cell)).collect();
            for from in board.cells() {
                for code in 0..7 * 7 * 7 {
                    let step = [code / 49 - 3, code / 7 % 7 - 3, code % 7 - 3].into();
                    let by_numbers = board.ray_among(from, step, &cells);
                    assert!(by_numbers.eq(board.ray(from, step)), "{board} {from} {step:?}");
                }
            }
        }
    }
}
