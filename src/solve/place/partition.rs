//! A bound on the pieces, from cliques that together hold every item.
//!
//! A clique gives one item at most, so there are no more items than cliques: ranks for queens,
//! 2x2 blocks for kings. Two shapes have a best such cover, by König's theorem, and a placement
//! that meets it. If every item lies on two lines, as for rooks and bishops, a placement is a
//! matching of the lines. If every clique is a pair, as for knights, a cover is a matching of
//! items.

use super::choices::Choices;
use crate::algo::graph::{Lists, Matching};

pub struct Partition {
    /// Each item is in one part, and the items of a part exclude each other.
    pub parts: Vec<Vec<u32>>,
    /// The cliques that the parts come from. A part of one item may have none.
    pub cliques: Vec<u32>,
    /// One item from each part, if a matching gave such a choice.
    pub solution: Option<Vec<u32>>,
    /// The cliques of each item.
    pub cliques_of: Lists,
}

impl Partition {
    pub fn new(choices: &Choices) -> Self {
        let cliques_of = Lists::inverse(choices.items.len(), &choices.cliques);
        let matched = match_items(choices).or_else(|| match_lines(choices, &cliques_of));
        let (cliques, solution) = match matched {
            Some((cliques, solution)) => (cliques, Some(solution)),
            None => (smallest_cover(choices, &cliques_of), None),
        };
        Self { parts: parts(choices, &cliques), cliques, solution, cliques_of }
    }

    /// The most pieces that a solution can have.
    pub fn bound(&self, choices: &Choices) -> u64 {
        let largest =
            |part: &Vec<u32>| part.iter().map(|&item| u64::from(choices.size(item))).max();
        choices.forced.len() as u64 + self.parts.iter().filter_map(largest).sum::<u64>()
    }
}

/// Each clique less the items of earlier ones, and then each item that is left.
fn parts(choices: &Choices, cliques: &[u32]) -> Vec<Vec<u32>> {
    let mut is_taken = vec![false; choices.items.len()];
    let mut parts: Vec<Vec<u32>> = Vec::new();
    for &clique in cliques {
        let members = choices.cliques[clique as usize].iter().copied();
        let mut take = |item: u32| !std::mem::replace(&mut is_taken[item as usize], true);
        parts.push(members.filter(|&item| take(item)).collect());
    }
    parts.extend((0..).zip(is_taken).filter(|taken| !taken.1).map(|(item, _)| vec![item]));
    parts
}

/// The cliques of a cover, and as many items.
type Matched = Option<(Vec<u32>, Vec<u32>)>;

fn match_items(choices: &Choices) -> Matched {
    let pairs = choices.cliques.iter().map(|clique| clique.as_slice().try_into().ok());
    let matching = Matching::new(choices.items.len(), &pairs.collect::<Option<Vec<_>>>()?)?;
    let outside = (0..).zip(matching.is_in_cover).filter(|item| !item.1);
    Some((matching.edges, outside.map(|item| item.0).collect()))
}

fn match_lines(choices: &Choices, cliques_of: &Lists) -> Matched {
    let matching = Matching::of_cliques(choices.cliques.len(), cliques_of)?;
    let cover =
        (0..choices.cliques.len() as u32).filter(|&line| matching.is_in_cover[line as usize]);
    Some((cover.collect(), matching.edges))
}

/// The cover with the fewest parts. Holes lead the greedy one to mix lines of several directions.
fn smallest_cover(choices: &Choices, cliques_of: &Lists) -> Vec<u32> {
    let greedy = cover_greedily(choices, cliques_of);
    let families = families(choices).into_iter().map(|family| {
        let covered: usize = family.iter().map(|&at| choices.cliques[at as usize].len()).sum();
        (family.len() + choices.items.len() - covered, family)
    });
    let best = families.filter(|family| family.0 < greedy.len()).min_by_key(|family| family.0);
    best.map_or(greedy, |family| family.1)
}

/// Sets of disjoint cliques, such as the ranks. Each clique joins the first that has room for it.
fn families(choices: &Choices) -> Vec<Vec<u32>> {
    let mut families = vec![Vec::new(); u8::BITS as usize];
    let mut holding = vec![0u8; choices.items.len()];
    for (number, clique) in (0..).zip(&choices.cliques) {
        let first =
            clique.iter().fold(0, |taken, &item| taken | holding[item as usize]).trailing_ones();
        if let Some(family) = families.get_mut(first as usize) {
            clique.iter().for_each(|&item| holding[item as usize] |= 1 << first);
            family.push(number);
        }
    }
    families
}

/// For the first item not yet covered, takes the clique that covers most of the rest.
fn cover_greedily(choices: &Choices, cliques_of: &Lists) -> Vec<u32> {
    let mut is_covered = vec![false; choices.items.len()];
    let mut cover = Vec::new();
    for item in 0..choices.items.len() {
        if is_covered[item] {
            continue;
        }
        let members =
            |clique: u32| choices.cliques[clique as usize].iter().map(|&item| item as usize);
        let gain = |&&clique: &&u32| members(clique).filter(|&item| !is_covered[item]).count();
        if let Some(&best) = cliques_of.of(item as u32).iter().rev().max_by_key(gain) {
            members(best).for_each(|item| is_covered[item] = true);
            cover.push(best);
        }
    }
    cover
}
