//! The first choices of a count, one for each class under the question's symmetries.
//!
//! Some orbits of items are put in order. A solution is filed under the first that it has an item
//! in, and under the subset of that orbit that it has. Subsets that are images of each other have
//! equally many solutions, so one is counted for all.

use crate::algo::bits::Bits;

/// The solutions that have the chosen items, and otherwise only free ones.
pub struct Opening {
    pub chosen: Vec<u32>,
    pub free: Bits,
    /// How many openings it stands for.
    pub images: u32,
}

fn sorted(items: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// The openings of all solutions that have an image of one of the `leaders`. `permutations` is a
/// group of symmetries of the conflicts.
pub fn openings(leaders: &Bits, conflicts: &[Bits], permutations: &[Vec<u32>]) -> Vec<Opening> {
    let mut leaders: Vec<_> = leaders.iter().collect();
    leaders.sort_by_key(|&item| !conflicts[item as usize].len());
    let (mut rest, mut openings) = (Bits::full(conflicts.len()), Vec::new());
    for leader in leaders {
        if !rest.contains(leader) {
            continue;
        }
        let orbit = sorted(permutations.iter().map(|images| images[leader as usize]));
        orbit.iter().for_each(|&item| rest.remove(item));
        for picks in 1u32..1 << orbit.len() {
            let picked = (0..orbit.len()).filter(|bit| picks >> bit & 1 == 1);
            let chosen: Vec<_> = picked.map(|bit| orbit[bit]).collect();
            let excludes = |&a: &u32| chosen.iter().any(|&b| conflicts[a as usize].contains(b));
            let image =
                |images: &Vec<u32>| sorted(chosen.iter().map(|&item| images[item as usize]));
            if chosen.iter().any(excludes) || permutations.iter().any(|by| image(by) < chosen) {
                continue;
            }
            let fixing = permutations.iter().filter(|by| image(by) == chosen).count();
            let mut free = rest.clone();
            chosen.iter().for_each(|&item| free.drop_all(&conflicts[item as usize]));
            openings.push(Opening { chosen, free, images: (permutations.len() / fixing) as u32 });
        }
    }
    openings
}
