//! What is known of the components met so far.
//!
//! The free variables, the open rows and what each of those still needs say all there is to a
//! component. They are its key, and are compared in full: a hash only says where to look.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::formula::{Formula, Node};
use crate::algo::frontier::Ways;

/// The words of a record before its key: the lengths, the score, and the count in two halves.
const HEAD: usize = 4;
/// The bit of the lengths which says that the count is a place in `large`.
const IS_LARGE: u64 = 1 << 63;
/// What the table of places takes for each record, just after it has grown.
const BYTES_PER_PLACE: usize = 56;

/// The best score and its solutions. With no solutions, it says that none reaches the score.
#[derive(Clone)]
pub struct Value {
    pub score: i64,
    pub ways: Ways,
}

pub struct Cache {
    /// Where the latest record with each hash starts.
    places: FxHashMap<u64, usize>,
    /// The records, end to end. Those made together are read together, so this keeps them close.
    records: Vec<u64>,
    large: Vec<Ways>,
    /// The key in hand, and the number of its free variables.
    key: Vec<u64>,
    size: u32,
    max_bytes: u64,
}

impl Cache {
    pub fn new(max_bytes: u64) -> Self {
        let (places, records, large) = Default::default();
        Self { places, records, large, key: Vec::new(), size: 0, max_bytes }
    }

    /// Takes a component's key in hand, and returns its hash.
    #[inline]
    fn select<const W: usize>(&mut self, formula: &Formula<W>, node: &Node<W>) -> u64 {
        self.size = node.free.len();
        self.key.clear();
        self.key.extend(node.free.words());
        self.key.extend(node.open.words());
        let mut room = 0;
        for row in (node.open - formula.clauses).iter().map(|row| &formula.rows[row]) {
            let bits = row.need_bits();
            if bits > room {
                self.key.push(0);
                room = u64::BITS;
            }
            room -= bits;
            let last = self.key.len() - 1;
            self.key[last] |= (row.need(node) as u64) << room;
        }
        FxBuildHasher.hash_one(&self.key)
    }

    #[inline]
    pub fn get<const W: usize>(&mut self, formula: &Formula<W>, node: &Node<W>) -> Option<Value> {
        let hash = self.select(formula, node);
        let record = &self.records[*self.places.get(&hash)?..];
        (key_of(record) == self.key).then(|| value_of(record, &self.large))
    }

    pub fn insert<const W: usize>(&mut self, formula: &Formula<W>, node: &Node<W>, value: Value) {
        let hash = self.select(formula, node);
        self.push(hash, value);
        // A growing vector may have twice the room that it uses.
        let bytes = 2 * size_of_val(&*self.records)
            + BYTES_PER_PLACE * (self.places.len() + 2 * self.large.len());
        if bytes as u64 > self.max_bytes {
            self.forget_small_components();
        }
    }

    fn push(&mut self, hash: u64, Value { score, ways }: Value) {
        let (flag, count) = match ways {
            Ways::Small(count) => (0, count),
            Ways::Large(_) => {
                self.large.push(ways);
                (IS_LARGE, self.large.len() as u128 - 1)
            }
        };
        let lengths = flag | u64::from(self.size) << 32 | self.key.len() as u64;
        self.places.insert(hash, self.records.len());
        self.records.extend([lengths, score as u64, count as u64, (count >> 64) as u64]);
        self.records.extend_from_slice(&self.key);
    }

    /// Keeps the larger half, which took longer to count.
    fn forget_small_components(&mut self) {
        let Self { places, records, large, .. } =
            std::mem::replace(self, Self::new(self.max_bytes));
        let size_at = |place: usize| ((records[place] & !IS_LARGE) >> 32) as u32;
        let mut sizes: Vec<u32> = places.values().map(|&place| size_at(place)).collect();
        let median = *sizes.select_nth_unstable(places.len() / 2).1;
        for (hash, place) in places.into_iter().filter(|entry| size_at(entry.1) > median) {
            self.size = size_at(place);
            key_of(&records[place..]).clone_into(&mut self.key);
            self.push(hash, value_of(&records[place..], &large));
        }
    }
}

fn key_of(record: &[u64]) -> &[u64] {
    &record[HEAD..][..record[0] as u32 as usize]
}

fn value_of(record: &[u64], large: &[Ways]) -> Value {
    let count = u128::from(record[3]) << 64 | u128::from(record[2]);
    let ways =
        if record[0] & IS_LARGE == 0 { Ways::Small(count) } else { large[count as usize].clone() };
    Value { score: record[1] as i64, ways }
}
