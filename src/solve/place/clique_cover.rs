//! A bound on what items of different weights can add, by covering them with weighted cliques.
//!
//! Each clique pays the same amount towards the weight of all its members. A solution has one
//! member at most, so items that are paid in full add no more than the cliques cost together.
//! Unlike a bound for each army, this sees that the armies compete for the same cells.

use crate::algo::bits::Bits;

/// Ordering more items takes longer than it is likely to save.
const MAX_ITEMS: usize = 2048;

/// Items are covered in an order of their own, the least crowded first.
pub struct CliqueCover {
    /// The item at each place of the order. Items that add nothing have no place.
    items: Vec<u32>,
    weights: Vec<i64>,
    conflicts: Vec<Bits>,
}

/// Buffers that one thread reuses.
#[derive(Default)]
pub struct Purse {
    owed: Vec<i64>,
    clique: Vec<u32>,
    sets: [Bits; 2],
    /// A measure of the work done.
    pub payments: u64,
}

impl CliqueCover {
    /// `None` if the items are too many.
    pub fn new(conflicts: &[Bits], weight: impl Fn(u32) -> i64) -> Option<Self> {
        let count = Some(conflicts.len()).filter(|&count| count <= MAX_ITEMS)?;
        let mut rest = Bits::new(count, (0..count as u32).filter(|&item| weight(item) > 0));
        let mut crowds: Vec<_> = conflicts.iter().map(|others| others.shared(&rest)).collect();
        let mut items = Vec::new();
        while let Some(item) = rest.iter().max_by_key(|&item| crowds[item as usize]) {
            rest.remove(item);
            conflicts[item as usize].iter().for_each(|other| crowds[other as usize] -= 1);
            items.push(item);
        }
        items.reverse();
        let reordered = |&item: &u32| places(&items, &conflicts[item as usize]).collect::<Vec<_>>();
        Some(Self {
            weights: items.iter().map(|&item| weight(item)).collect(),
            conflicts: items.iter().map(|item| Bits::new(items.len(), reordered(item))).collect(),
            items,
        })
    }

    /// The most crowded item that is still unpaid when the cost reaches `needed`, which is
    /// positive. `None` shows that the free items cannot add that much.
    pub fn last_unpaid(&self, free: &Bits, needed: i64, purse: &mut Purse) -> Option<u32> {
        let Purse { owed, clique, sets: [unpaid, joinable], payments } = purse;
        owed.clone_from(&self.weights);
        *unpaid = Bits::new(self.items.len(), places(&self.items, free));
        let mut cost = 0;
        while !unpaid.is_empty() {
            clique.clear();
            joinable.assign(unpaid);
            while let Some(place) = joinable.first() {
                joinable.keep(&self.conflicts[place as usize]);
                clique.push(place);
            }
            *payments += clique.len() as u64;
            let amount = clique.iter().map(|&place| owed[place as usize]).min().unwrap_or(0);
            cost += amount;
            if cost >= needed {
                return unpaid.iter().last().map(|place| self.items[place as usize]);
            }
            for &place in clique.iter() {
                owed[place as usize] -= amount;
                if owed[place as usize] == 0 {
                    unpaid.remove(place);
                }
            }
        }
        None
    }
}

/// The places in the order whose items are in the set.
fn places<'a>(items: &'a [u32], set: &'a Bits) -> impl Iterator<Item = u32> + 'a {
    (0..).zip(items).filter(|entry| set.contains(*entry.1)).map(|entry| entry.0)
}
