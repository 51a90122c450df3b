//! The inverse of a simplex basis: a sparse LU factorisation, then one eta column for each pivot.
//!
//! Invariant: applying `lower`, `upper` and the etas in that order solves `B x = b` for the current
//! basis, up to rounding. Columns are named by their place in the basis.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tuning::{ETA_ALLOWANCE, ETA_GROWTH, MAX_ETAS, NOISE, PIVOT_THRESHOLD, SMALLEST_PIVOT};

/// Sparse vectors, end to end.
#[derive(Clone, Debug)]
pub struct Vectors {
    starts: Vec<u32>,
    entries: Vec<(u32, f64)>,
}

impl Default for Vectors {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl Vectors {
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f64)>) {
        self.entries.extend(entries);
        self.starts.push(self.entries.len() as u32);
    }

    pub fn get(&self, index: usize) -> &[(u32, f64)] {
        &self.entries[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// The `width` vectors across these.
    pub fn transposed(&self, width: usize) -> Self {
        let mut starts = vec![0; width + 1];
        self.entries.iter().for_each(|entry| starts[entry.0 as usize] += 1);
        (1..=width).for_each(|index| starts[index] += starts[index - 1]);
        let mut entries = vec![(0, 0.0); self.entries.len()];
        for index in (0..self.len()).rev() {
            for &(across, value) in self.get(index) {
                starts[across as usize] -= 1;
                entries[starts[across as usize] as usize] = (index as u32, value);
            }
        }
        Self { starts, entries }
    }

    fn keep_first(&mut self, count: usize) {
        self.starts.truncate(count + 1);
        self.entries.truncate(self.starts[count] as usize);
    }
}

pub fn subtract_multiple(dense: &mut [f64], sparse: &[(u32, f64)], factor: f64) {
    sparse.iter().for_each(|&(index, value)| dense[index as usize] -= factor * value);
}

pub fn dot(dense: &[f64], sparse: &[(u32, f64)]) -> f64 {
    sparse.iter().map(|&(index, value)| dense[index as usize] * value).sum()
}

#[derive(Clone, Copy, Debug)]
struct Pivot {
    row: u32,
    place: u32,
    inverse: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Lu {
    pivots: Vec<Pivot>,
    /// The multipliers of each pivot that has any, and its row.
    lower: Vectors,
    lower_rows: Vec<u32>,
    /// The rest of each pivot's row.
    upper: Vectors,
    /// The same entries for each place, by row.
    upper_by_place: Vectors,
    etas: Vectors,
    eta_pivots: Vec<(u32, f64)>,
}

impl Lu {
    /// Factorises the square matrix with these columns, unless it is nearly singular.
    pub fn new(columns: &Vectors) -> Option<Self> {
        let size = columns.len();
        let rows = columns.transposed(size);
        let mut factors = Self::default();
        let (mut row_done, mut place_done) = (vec![false; size], vec![false; size]);

        // A column with one row left needs no elimination, and nor does a row with one column left.
        let mut counts: Vec<_> = (0..size).map(|place| columns.get(place).len()).collect();
        let mut singles: Vec<_> = (0..size).filter(|&place| counts[place] == 1).collect();
        while let Some(place) = singles.pop() {
            let &(row, value) =
                columns.get(place).iter().find(|entry| !row_done[entry.0 as usize])?;
            (row_done[row as usize], place_done[place]) = (true, true);
            let rest = rows.get(row as usize).iter().filter(|entry| !place_done[entry.0 as usize]);
            factors.record(row, place as u32, value, rest.copied(), []);
            for &(other, _) in factors.upper.get(factors.pivots.len() - 1) {
                counts[other as usize] -= 1;
                singles.extend((counts[other as usize] == 1).then_some(other as usize));
            }
        }
        let left = |row: usize, place_done: &[bool]| {
            rows.get(row).iter().filter(|entry| !place_done[entry.0 as usize]).count()
        };
        counts =
            (0..size).map(|row| if row_done[row] { 0 } else { left(row, &place_done) }).collect();
        singles = (0..size).filter(|&row| counts[row] == 1).collect();
        while let Some(row) = singles.pop() {
            let &(place, value) =
                rows.get(row).iter().find(|entry| !place_done[entry.0 as usize])?;
            (row_done[row], place_done[place as usize]) = (true, true);
            let below =
                columns.get(place as usize).iter().filter(|entry| !row_done[entry.0 as usize]);
            factors.record(
                row as u32,
                place,
                value,
                [],
                below.clone().map(|entry| (entry.0, entry.1 / value)),
            );
            for &(other, _) in below {
                counts[other as usize] -= 1;
                singles.extend((counts[other as usize] == 1).then_some(other as usize));
            }
        }

        let active = |row: usize| {
            rows.get(row)
                .iter()
                .filter(|entry| !row_done[row] && !place_done[entry.0 as usize])
                .copied()
                .collect()
        };
        factors.eliminate((0..size).map(active).collect())?;
        if factors.pivots.len() < size {
            return None;
        }
        factors.upper_by_place = factors.upper.transposed(size);
        factors
            .upper_by_place
            .entries
            .iter_mut()
            .for_each(|entry| entry.0 = factors.pivots[entry.0 as usize].row);
        Some(factors)
    }

    fn record(
        &mut self,
        row: u32,
        place: u32,
        value: f64,
        rest: impl IntoIterator<Item = (u32, f64)>,
        multipliers: impl IntoIterator<Item = (u32, f64)>,
    ) {
        self.pivots.push(Pivot { row, place, inverse: 1.0 / value });
        self.upper.push(rest);
        self.lower.push(multipliers);
        if self.lower.get(self.lower_rows.len()).is_empty() {
            self.lower.keep_first(self.lower_rows.len());
        } else {
            self.lower_rows.push(row);
        }
    }

    /// Gaussian elimination on what the singletons left. To limit fill, it takes the shortest
    /// column, and there the shortest row whose entry is large enough to be stable.
    fn eliminate(&mut self, mut rows: Vec<Vec<(u32, f64)>>) -> Option<()> {
        let mut rows_of = vec![Vec::new(); rows.len()];
        for (row, entries) in rows.iter().enumerate() {
            entries.iter().for_each(|entry| rows_of[entry.0 as usize].push(row as u32));
        }
        let lengths = rows_of.iter().enumerate().filter(|column| !column.1.is_empty());
        let mut shortest: BinaryHeap<_> =
            lengths.map(|(place, rows)| Reverse((rows.len(), place))).collect();
        let mut pivot_row = vec![0.0; rows.len()];
        let mut seen_in = vec![0; rows.len()];
        let mut visit = 0;
        while let Some(Reverse((length, place))) = shortest.pop() {
            if length != rows_of[place].len() || length == 0 {
                continue;
            }
            let mut column = Vec::with_capacity(length);
            for row in std::mem::take(&mut rows_of[place]) {
                let entries = &mut rows[row as usize];
                let found = entries.iter().position(|entry| entry.0 as usize == place)?;
                column.push((row, entries.swap_remove(found).1));
            }
            let largest = column.iter().map(|entry| entry.1.abs()).fold(SMALLEST_PIVOT, f64::max);
            let stable =
                (0..length).filter(|&index| column[index].1.abs() >= PIVOT_THRESHOLD * largest);
            let (row, value) = column
                .swap_remove(stable.min_by_key(|&index| rows[column[index].0 as usize].len())?);
            let mut rest = std::mem::take(&mut rows[row as usize]);
            for &(other, entry) in &rest {
                rows_of[other as usize].retain(|&holder| holder != row);
                pivot_row[other as usize] = entry;
            }
            column.retain(|entry| entry.1.abs() > NOISE);
            for (below, multiplier) in &mut column {
                *multiplier /= value;
                visit += 1;
                for (other, entry) in &mut rows[*below as usize] {
                    *entry -= *multiplier * pivot_row[*other as usize];
                    seen_in[*other as usize] = visit;
                }
                for &(other, entry) in rest
                    .iter()
                    .filter(|entry| seen_in[entry.0 as usize] != visit && entry.1.abs() > NOISE)
                {
                    rows[*below as usize].push((other, -*multiplier * entry));
                    rows_of[other as usize].push(*below);
                }
            }
            for &(other, _) in &rest {
                pivot_row[other as usize] = 0.0;
                shortest.push(Reverse((rows_of[other as usize].len(), other as usize)));
            }
            rest.retain(|entry| entry.1.abs() > NOISE);
            self.record(row, place as u32, value, rest, column);
        }
        Some(())
    }

    /// Solves `B x = by_row` into `by_place`, and leaves `by_row` all zero.
    pub fn solve(&self, by_row: &mut [f64], by_place: &mut [f64]) {
        for (index, &row) in self.lower_rows.iter().enumerate() {
            let value = by_row[row as usize];
            if value.abs() > NOISE {
                subtract_multiple(by_row, self.lower.get(index), value);
            }
        }
        by_place.fill(0.0);
        for pivot in self.pivots.iter().rev() {
            let value = std::mem::take(&mut by_row[pivot.row as usize]);
            if value.abs() > NOISE {
                by_place[pivot.place as usize] = value * pivot.inverse;
                subtract_multiple(
                    by_row,
                    self.upper_by_place.get(pivot.place as usize),
                    value * pivot.inverse,
                );
            }
        }
        for (index, &(place, inverse)) in self.eta_pivots.iter().enumerate() {
            let value = by_place[place as usize] * inverse;
            if value.abs() > NOISE {
                subtract_multiple(by_place, self.etas.get(index), value);
            }
            by_place[place as usize] = value;
        }
    }

    /// Solves `y B = by_place` into `by_row`, and leaves `by_place` all zero.
    pub fn solve_transposed(&self, by_place: &mut [f64], by_row: &mut [f64]) {
        for (index, &(place, inverse)) in self.eta_pivots.iter().enumerate().rev() {
            by_place[place as usize] =
                (by_place[place as usize] - dot(by_place, self.etas.get(index))) * inverse;
        }
        by_row.fill(0.0);
        for (index, pivot) in self.pivots.iter().enumerate() {
            let value = std::mem::take(&mut by_place[pivot.place as usize]);
            if value.abs() > NOISE {
                by_row[pivot.row as usize] = value * pivot.inverse;
                subtract_multiple(by_place, self.upper.get(index), value * pivot.inverse);
            }
        }
        for (index, &row) in self.lower_rows.iter().enumerate().rev() {
            by_row[row as usize] -= dot(by_row, self.lower.get(index));
        }
    }

    /// Replaces the column at `place` by the one whose solution is `solved`.
    pub fn replace(&mut self, place: usize, solved: &[(u32, f64)], pivot: f64) {
        self.etas.push(solved.iter().copied().filter(|entry| entry.0 as usize != place));
        self.eta_pivots.push((place as u32, 1.0 / pivot));
    }

    /// Whether the etas now cost more than a new factorisation would.
    pub fn is_worn(&self) -> bool {
        let fresh = self.pivots.len() + self.upper.entry_count() + self.lower.entry_count();
        self.eta_pivots.len() >= MAX_ETAS
            || self.etas.entry_count() > ETA_GROWTH * fresh + ETA_ALLOWANCE
    }

    /// The number of multiplications in one solve, at most.
    pub fn cost(&self) -> u64 {
        (self.pivots.len()
            + self.upper.entry_count()
            + self.lower.entry_count()
            + self.etas.entry_count()) as u64
    }
}
