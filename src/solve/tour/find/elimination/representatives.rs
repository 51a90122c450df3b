//! The few states of a table that stand for all.
//!
//! States with the same degrees differ in how they pair up k ends, and the rest of a tour pairs
//! them up too. Write a 1 where two pairings make one cycle. Modulo 2 that matrix has rank 2^(k/2 -
//! 1), and a row that is a sum of others has a 1 only where one of those has. So independent rows
//! keep a tour if there is one: 16 of the 945 pairings of ten ends. Reference: Cygan, Kratsch and
//! Nederlof, "Fast Hamiltonicity checking via bases of perfect matchings", STOC 2013.

use rustc_hash::FxHashMap;

use super::table::{MAX_BOUNDARY, State};

/// For each pattern of degrees, independent rows with different highest bits, the greatest first.
#[derive(Default)]
pub struct Representatives(FxHashMap<(u16, u16), Vec<u64>>);

impl Representatives {
    /// Whether the state offers anything that the earlier ones do not.
    pub fn admit(&mut self, state: State, places: usize) -> bool {
        let mask =
            |test: &dyn Fn(usize) -> bool| (0..places).map(|at| u16::from(test(at)) << at).sum();
        let (ends, full): (u16, u16) =
            (mask(&|at| state.far_end(at).is_some()), mask(&|at| state.is_full(at)));
        let count = ends.count_ones() as usize;
        let basis = self.0.entry((ends, full)).or_default();
        if basis.len() == columns(count) {
            return false;
        }

        let mut pairing = [0; MAX_BOUNDARY];
        let rank = |place: usize| (ends & ((1 << place) - 1)).count_ones() as usize;
        for (place, far) in (0..places).filter_map(|place| Some((place, state.far_end(place)?))) {
            pairing[rank(place)] = rank(far);
        }
        let row = basis.iter().fold(row(&pairing[..count]), |row, known| row.min(row ^ known));
        if row != 0 {
            basis.insert(basis.partition_point(|&known| known > row), row);
        }
        row != 0
    }
}

fn columns(ends: usize) -> usize {
    1 << (ends / 2).saturating_sub(1)
}

/// A pairing against those of a basis. These part the ends into {0}, {1, 2}, {3, 4}, ..., {k - 1},
/// and join each part to the next. A bit for each middle part says which of its two looks back.
fn row(pairing: &[usize]) -> u64 {
    let last = pairing.len().saturating_sub(1);
    let makes_one_cycle = |column: usize| {
        let looking_back = |part: usize| {
            if 2 * part - 1 == last { last } else { 2 * part - 1 + (column >> (part - 1) & 1) }
        };
        let looking_ahead =
            |part: usize| if part == 0 { 0 } else { 4 * part - 1 - looking_back(part) };
        let partner = |end: usize| match end.div_ceil(2) {
            part if part > 0 && looking_back(part) == end => looking_ahead(part - 1),
            part => looking_back(part + 1),
        };
        let cycle = std::iter::successors(Some(0), |&end| {
            Some(partner(*pairing.get(end)?)).filter(|&next| next != 0)
        });
        2 * cycle.count() >= pairing.len()
    };
    (0..columns(pairing.len())).map(|column| u64::from(makes_one_cycle(column)) << column).sum()
}
