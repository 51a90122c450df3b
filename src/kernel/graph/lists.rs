//! Packed lists (compressed sparse rows): the adjacency of every graph and hypergraph here.

use std::ops::Range;

/// A list for each key from 0, in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists<T = u32> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// From `(key, value)` pairs. Each list keeps their order.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);

        let total = starts[keys + 1] as usize;
        let mut values = pairs.clone().next().map_or(Vec::new(), |(_, any)| vec![any; total]);
        pairs.for_each(|(key, value)| {
            values[starts[key as usize + 1] as usize] = value;
            starts[key as usize + 1] += 1;
        });
        starts.pop();
        Self { starts, values }
    }

    /// No lists yet, with room for so many.
    pub fn with_capacity(keys: usize, values: usize) -> Self {
        let mut starts = Vec::with_capacity(keys + 1);
        starts.push(0);
        Self { starts, values: Vec::with_capacity(values) }
    }

    /// Adds the list of the next key.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        self.starts.push(self.values.len() as u32);
    }

    pub fn key_count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// All the lists, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Where a key's list lies in [`Self::values`].
    pub fn span(&self, key: u32) -> Range<usize> {
        self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize
    }

    pub fn of(&self, key: u32) -> &[T] {
        &self.values[self.span(key)]
    }

    /// Taking each value as an edge to its `far_end`: a colour for each key such that every edge
    /// changes it, if there is one. The first key of each component is `false`.
    pub fn two_colouring(&self, far_end: impl Fn(&T) -> u32) -> Option<Vec<bool>> {
        let mut colours = vec![None; self.key_count() as usize];
        let mut queue = std::collections::VecDeque::new();
        for start in 0..self.key_count() {
            if colours[start as usize].is_none() {
                colours[start as usize] = Some(false);
                queue.push_back((start, false));
            }
            while let Some((vertex, colour)) = queue.pop_front() {
                for other in self.of(vertex).iter().map(&far_end) {
                    match colours[other as usize].replace(!colour) {
                        None => queue.push_back((other, !colour)),
                        Some(same) if same == colour => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        colours.into_iter().collect()
    }
}

impl Lists {
    /// For each member, the sets that have it.
    pub fn inverse(members: usize, sets: &[Vec<u32>]) -> Self {
        let pairs =
            (0..).zip(sets).flat_map(|(id, set)| set.iter().map(move |&member| (member, id)));
        Self::new(members, pairs)
    }
}

impl<T: Copy, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let lists = lists.into_iter();
        let mut packed = Self::with_capacity(lists.size_hint().0, 0);
        lists.for_each(|list| packed.push(list));
        packed
    }
}
