//! The checker's own count of kings.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};

/// The most counts that the sweep of one group may hold at once.
const MAX_COUNTS: usize = 1 << 24;

/// The cells that a king attacks. The cell must lie on a board.
pub fn neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    let steps = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
    steps.into_iter().filter_map(move |(up, right)| {
        Some(Cell::new(cell.row.checked_add_signed(up)?, cell.col.checked_add_signed(right)?))
    })
}

pub fn touching_groups(cells: &BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let (mut left, mut groups) = (cells.clone(), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut group, mut pending) = (Vec::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            pending.extend(neighbours(cell).filter(|near| left.remove(near)));
            group.push(cell);
        }
        groups.push(group);
    }
    groups
}

/// Entry k is the number of ways to place k kings on the cells, for k up to `most`.
///
/// The cells are decided one by one. Arrangements that attack the same undecided cells can be
/// completed in the same ways, so they are counted together.
pub fn counts_by_size(cells: &[Cell], most: usize) -> Result<Vec<BigUint>> {
    let span = |place: fn(&Cell) -> u32| cells.iter().map(place).collect::<BTreeSet<_>>().len();
    // Going along the longer side keeps the attacked sets few.
    let is_wide = span(|cell| cell.col) > span(|cell| cell.row);
    let turned = |cell: &Cell| if is_wide { Cell::new(cell.col, cell.row) } else { *cell };
    let mut undecided: BTreeSet<Cell> = cells.iter().map(turned).collect();
    let mut by_attacked = BTreeMap::from([(BTreeSet::new(), vec![BigUint::from(1u8)])]);
    while let Some(cell) = undecided.pop_first() {
        let mut next: BTreeMap<BTreeSet<Cell>, Vec<BigUint>> = BTreeMap::new();
        let mut add = |attacked, counts: &[BigUint], new_kings: usize| {
            let sums: &mut Vec<BigUint> = next.entry(attacked).or_default();
            sums.resize(sums.len().max(counts.len() + new_kings).min(most + 1), BigUint::ZERO);
            sums.iter_mut().skip(new_kings).zip(counts).for_each(|(sum, count)| *sum += count);
        };
        for (mut attacked, counts) in by_attacked {
            let is_free = !attacked.remove(&cell);
            add(attacked.clone(), &counts, 0);
            if is_free {
                attacked.extend(neighbours(cell).filter(|near| undecided.contains(near)));
                add(attacked, &counts, 1);
            }
        }
        let held: usize = next.values().map(Vec::len).sum();
        ensure!(
            held <= MAX_COUNTS,
            Failed,
            "the group of {} is too wide for the checker",
            cells[0]
        );
        by_attacked = next;
    }
    Ok(by_attacked.into_values().next().expect("the empty arrangement is always there"))
}

/// The coefficient of x^degree in the product of polynomials whose constant terms are 1.
pub fn coefficient(factors: &[Vec<BigUint>], degree: usize) -> BigUint {
    let mut to_come: usize = factors.iter().map(|factor| factor.len() - 1).sum();
    if to_come < degree {
        return BigUint::ZERO;
    }
    let mut product = vec![BigUint::ZERO; degree + 1];
    product[0] = BigUint::from(1u8);
    for factor in factors {
        to_come -= factor.len() - 1;
        // A lower term can no longer reach the degree.
        for power in (degree.saturating_sub(to_come)..=degree).rev() {
            let terms = product[..power].iter().rev().zip(&factor[1..]);
            let gained: BigUint = terms.map(|(left, right)| left * right).sum();
            product[power] += gained;
        }
    }
    product.swap_remove(degree)
}
