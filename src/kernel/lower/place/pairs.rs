//! Pairs of spots that exclude each other, gathered into sets of which at most one is filled.
//!
//! Every two spots of a set are such a pair or share a cell, and every pair is in some set. So the
//! sets say just what the pairs do. Each grows from the first pair that is in none yet, along that
//! pair's line before any other way, which finds a rider's lines and a king's blocks.

use super::Layout;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::question::place::Puzzle;

/// For each spot, in order: the others that it excludes, and whether a set has both.
struct Pairs(Vec<Vec<(u32, bool)>>);

impl Pairs {
    fn find(&self, spot: u32, other: u32) -> Option<usize> {
        self.0[spot as usize].binary_search_by_key(&other, |pair| pair.0).ok()
    }
}

pub fn as_cliques(exclusions: &[[Var; 2]], puzzle: &Puzzle, layout: &Layout) -> Vec<Constraint> {
    if exclusions.is_empty() {
        return Vec::new();
    }
    let mut pairs = Pairs(vec![Vec::new(); layout.spot_count() as usize]);
    for [a, b] in exclusions.iter().map(|pair| pair.map(|variable| variable.number() - 1)) {
        pairs.0[a as usize].push((b, false));
        pairs.0[b as usize].push((a, false));
    }
    for (spot, others) in (0..).zip(&mut pairs.0).filter(|spot| !spot.1.is_empty()) {
        let rivals = puzzle.armies_in(puzzle.armies[layout.army(spot)].placement);
        let rivals = rivals.map(|army| layout.spot(army.0, layout.cell(spot)));
        others.extend(rivals.filter(|&other| other != spot).map(|other| (other, true)));
        others.sort_unstable_by_key(|pair| (pair.0, !pair.1));
        others.dedup_by_key(|pair| pair.0);
    }

    let mut cliques = Vec::new();
    for first in 0..layout.spot_count() {
        for place in 0..pairs.0[first as usize].len() {
            let (second, false) = pairs.0[first as usize][place] else { continue };
            let offset = |spot| {
                [0, 1, 2].map(|axis| {
                    i64::from(layout.cell(spot).axes()[axis])
                        - i64::from(layout.cell(first).axes()[axis])
                })
            };
            let [x, y, z] = offset(second);
            let mut candidates = pairs.0[first as usize].clone();
            candidates.retain(|pair| pairs.find(second, pair.0).is_some());
            candidates.sort_by_cached_key(|&(spot, is_covered)| {
                let [a, b, c] = offset(spot);
                (a * y != b * x || a * z != c * x || b * z != c * y, is_covered)
            });

            let mut clique = vec![first, second];
            for (spot, _) in candidates {
                if clique[2..].iter().all(|&member| pairs.find(member, spot).is_some()) {
                    clique.push(spot);
                }
            }
            for &member in &clique {
                for &other in &clique {
                    if let Some(place) = pairs.find(member, other) {
                        pairs.0[member as usize][place].1 = true;
                    }
                }
            }
            cliques.push(Constraint::at_most(1, clique.into_iter().map(Layout::variable)));
        }
    }
    cliques
}
