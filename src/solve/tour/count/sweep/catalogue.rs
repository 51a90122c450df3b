//! All the pairings of a few ends, numbered, with what each change does to the numbers.
//!
//! Midway through a sweep, a profile has most of its possible pairings. It then needs only a count
//! for each number, and a step is a look-up in a table.

use std::sync::OnceLock;

use super::pairing::{self, Change};
use super::word::Word;

/// The pairings of 0, 2, 4 ends and so on. Tables for more ends would not stay in the cache.
const SIZES: [usize; 7] = [1, 1, 3, 15, 105, 945, 10395];

/// The number of pairings of `ends` path ends, if the catalogue has them.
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
    /// A perfect hash table, in which each bucket's pilot moves its pairings to slots of their own
    /// (Pibiri and Trani, "PTHash", SIGIR 2021). A look-up is two loads and no branch.
    pilots: Vec<u16>,
    numbers: Vec<u16>,
    /// For each change that leads here, the new number of each old pairing.
    tables: Vec<OnceLock<Vec<u16>>>,
}

impl<W: Word> Page<W> {
    fn new(pairings: Vec<W>) -> Self {
        let slots = (2 * pairings.len()).next_power_of_two().max(16);
        let (pilots, tables) = (vec![0; slots / 8], vec![OnceLock::new(); Change::KINDS]);
        let mut page = Self { pairings, pilots, numbers: vec![u16::MAX; slots], tables };
        let mut buckets = vec![Vec::new(); page.pilots.len()];
        for (number, &pairing) in (0..).zip(&page.pairings) {
            buckets[page.bucket(pairing)].push((number, pairing));
        }
        for (bucket, members) in buckets.into_iter().enumerate() {
            let slots = loop {
                let slots = Vec::from_iter(members.iter().map(|member| page.slot(member.1)));
                let is_free =
                    |(at, slot)| page.numbers[slot] == u16::MAX && !slots[..at].contains(&slot);
                if slots.iter().copied().enumerate().all(is_free) {
                    break slots;
                }
                page.pilots[bucket] += 1;
            };
            slots.into_iter().zip(members).for_each(|(slot, member)| page.numbers[slot] = member.0);
        }
        page
    }

    fn bucket(&self, pairing: W) -> usize {
        (pairing.scatter() >> 48) as usize & (self.pilots.len() - 1)
    }

    fn slot(&self, pairing: W) -> usize {
        let moved = pairing.scatter() ^ u64::from(self.pilots[self.bucket(pairing)]).scatter();
        (moved.scatter() >> 48) as usize & (self.numbers.len() - 1)
    }

    /// The pairing must be one of this page.
    pub fn number(&self, pairing: W) -> u16 {
        self.numbers[self.slot(pairing)]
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
            Page::new(pairings)
        })
    }

    /// The number on `page` that a change gives to each pairing of `ends` ends. Where it gives no
    /// pairing, that is one past the last.
    pub fn table<'a>(&self, change: Change, ends: usize, page: &'a Page<W>) -> &'a [u16] {
        page.tables[change.kind()].get_or_init(|| {
            let changed = pairing::changed::<W>(change, ends);
            let number = |&old| changed(old).map_or(page.pairings.len() as u16, |x| page.number(x));
            self.page(ends).pairings.iter().map(number).collect()
        })
    }
}
