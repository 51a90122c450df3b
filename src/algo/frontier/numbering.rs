//! The states of a layer, numbered in the order in which they are first reached.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Each state is stored once: the table holds only its number.
pub struct Numbering<S, V> {
    pub entries: Vec<(S, V)>,
    table: HashTable<u32>,
}

impl<S, V> Default for Numbering<S, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), table: HashTable::new() }
    }
}

impl<S: Eq + Hash, V> Numbering<S, V> {
    /// A new state gets the next number, and `value`.
    #[inline]
    pub fn number(&mut self, state: S, value: impl FnOnce() -> V) -> usize {
        let (entries, hash) = (&self.entries, FxBuildHasher.hash_one(&state));
        let is_same = |&number: &u32| entries[number as usize].0 == state;
        let rehash = |&number: &u32| FxBuildHasher.hash_one(&entries[number as usize].0);
        let entry = self.table.entry(hash, is_same, rehash).or_insert(entries.len() as u32);
        let number = *entry.get() as usize;
        if number == entries.len() {
            self.entries.push((state, value()));
        }
        number
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.table.clear();
    }
}
