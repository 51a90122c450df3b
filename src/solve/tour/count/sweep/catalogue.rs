//! All the pairings of a few ends, numbered, with what each change does to the numbers.
//!
//! Midway through a sweep, a profile has most of its possible pairings. It then needs only a count
//! for each number, and a step is a look-up in a table.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::pairing::{self, Change};
use super::word::Word;

/// The pairings of 0, 2, 4 ends and so on. Tables for more ends would not stay in the cache.
const SIZES: [usize; 7] = [1, 1, 3, 15, 105, 945, 10395];

/// The number of pairings of so many ends, if the catalogue has them.
pub fn size(ends: usize) -> Option<usize> {
    SIZES.get(ends / 2).copied()
}

/// Each page, and each of its tables, is made when it is first needed.
pub struct Catalogue<W> {
    pages: [OnceLock<Page<W>>; SIZES.len()],
}

/// The pairings of one number of ends.
pub struct Page<W> {
    pub pairings: Vec<W>,
    /// By the low half of a wide word, which holds so few ends.
    numbers: FxHashMap<u64, u16>,
    /// For each change that leads here, the new number of each old pairing.
    tables: Vec<OnceLock<Vec<u16>>>,
}

impl<W: Word> Page<W> {
    /// Where there is no pairing, that is one past the last.
    pub fn number(&self, pairing: Option<W>) -> u16 {
        pairing.map_or(self.pairings.len() as u16, |pairing| self.numbers[&pairing.low()])
    }
}

impl<W: Word> Catalogue<W> {
    pub fn new() -> Self {
        Self { pages: Default::default() }
    }

    pub fn page(&self, ends: usize) -> &Page<W> {
        self.pages[ends / 2].get_or_init(|| {
            let mut pairings = vec![W::zero(); usize::from(ends == 0)];
            for partner in 0..ends.saturating_sub(1) {
                let with_last = pairing::start(partner, ends - 1, ends - 2);
                pairings.extend(self.page(ends - 2).pairings.iter().copied().filter_map(with_last));
            }
            let numbers = pairings.iter().map(|pairing| pairing.low()).zip(0..).collect();
            Page { pairings, numbers, tables: vec![OnceLock::new(); Change::KINDS] }
        })
    }

    /// The number on `page` that a change gives to each pairing of `ends` ends.
    pub fn table<'a>(&self, change: Change, ends: usize, page: &'a Page<W>) -> &'a [u16] {
        page.tables[change.kind()].get_or_init(|| {
            let changed = pairing::changed::<W>(change, ends);
            self.page(ends).pairings.iter().map(|&old| page.number(changed(old))).collect()
        })
    }
}
