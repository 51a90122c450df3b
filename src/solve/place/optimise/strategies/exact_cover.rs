//! Exhaustive search where the count leaves no room, as an exact cover.
//!
//! If k pieces are asked for and the items fall into k cliques, each clique gives exactly one. That
//! holds for every such partition, so for ranks and files alike. These cliques and the covers are
//! the *needs*; where presolve has turned the count into covers, any number of pieces will do.
//! Items that do not exclude each other and meet every need are a solution. A node splits on one
//! free item, in or out, and is dropped only when an unmet need has no free item left. So if there
//! is a solution, one is found.

use super::tuning::{EXACT_COVER_HORIZON, EXACT_COVER_SHARES};
use super::{Given, Knowledge};
use crate::algo::bits::Bits;
use crate::algo::graph::Lists;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::place::choices::Choices;
use crate::solve::place::partition::partitions_into;

const METHOD: &str = "backtracking";
/// It is not tried with more items, which keeps each count of free ones far below [`MET`].
const MOST_ITEMS: usize = 4096;
/// The count of a need that is met. It stays above [`MOST_ITEMS`] as the need's items go.
const MET: i16 = i16::MAX;
/// So many of the scarcest needs are compared to choose a split.
const CANDIDATES: usize = 16;
/// The work of a look at a node, and that of reading or changing one count.
const NODE_WORK: u64 = 40;
const COUNT_WORK: u64 = 3;

#[derive(Clone)]
struct Node {
    free: Bits,
    /// The free items of each need.
    counts: Vec<i16>,
    chosen: Vec<u32>,
    /// A guess at its part of the whole search.
    part: f64,
}

pub struct ExactCover<'a> {
    choices: &'a Choices<'a>,
    conflicts: Vec<Bits>,
    needs: Vec<Bits>,
    needs_of: Lists,
    pending: Vec<Node>,
    /// A buffer for the free items that one item excludes.
    excluded: Bits,
    spent: u64,
    part_done: f64,
}

pub fn build(given: Given<'_>) -> Option<ExactCover<'_>> {
    let choices = given.choices?;
    let (items, [army]) = (choices.items.len(), &given.problem.armies[..]) else { return None };
    let suits = given.problem.goal.is_none()
        && (1..=MOST_ITEMS).contains(&items)
        && choices.covers.len() <= MOST_ITEMS
        && choices.items.iter().all(|item| item.size == 1);
    let pieces = army.limits.at_least;
    if !suits || army.limits.at_most.is_some_and(|most| most < pieces) {
        return None;
    }
    let parts = pieces.saturating_sub(choices.forced.len() as u64);
    let mut needs = partitions_into(choices, parts).concat();
    let has_any_number = parts == 0 && army.limits.at_most.is_none();
    if needs.is_empty() && (!has_any_number || choices.covers.is_empty()) {
        return None;
    }
    needs.extend_from_slice(&choices.covers);
    let counts = needs.iter().map(|need| need.len() as i16).collect();
    Some(ExactCover {
        choices,
        conflicts: choices.conflicts()?,
        needs: needs.iter().map(|need| Bits::new(items, need.iter().copied())).collect(),
        needs_of: Lists::inverse(items, &needs),
        pending: vec![Node { free: Bits::full(items), counts, chosen: Vec::new(), part: 1.0 }],
        excluded: Bits::new(items, []),
        spent: 0,
        part_done: 0.0,
    })
}

impl ExactCover<'_> {
    fn rule_out(&self, node: &mut Node, item: u32) {
        node.free.remove(item);
        self.needs_of.of(item).iter().for_each(|&need| node.counts[need as usize] -= 1);
    }

    fn choose(&mut self, node: &mut Node, item: u32) {
        self.excluded.assign_shared(&self.conflicts[item as usize], &node.free);
        self.excluded.iter().for_each(|other| self.rule_out(node, other));
        node.free.remove(item);
        let needs = self.needs_of.of(item);
        needs.iter().for_each(|&need| node.counts[need as usize] = MET);
        node.chosen.push(item);
        self.spent += COUNT_WORK * u64::from(self.excluded.len()) * needs.len() as u64;
    }

    /// How much choosing an item would narrow the needs, the scarce ones above all.
    fn pressure(&mut self, node: &Node, item: u32) -> f32 {
        self.excluded.assign_shared(&self.conflicts[item as usize], &node.free);
        let (mut pressure, mut read) = (0.0, 0);
        for other in self.excluded.iter() {
            for &need in self.needs_of.of(other) {
                let count = f32::from(node.counts[need as usize]);
                pressure += 1.0 / (count * count);
                read += 1;
            }
        }
        self.spent += NODE_WORK / 2 + COUNT_WORK * read;
        pressure
    }

    /// An item of a need that has the `fewest`, and of those the one whose two first items press
    /// most.
    fn pick(&mut self, node: &Node, fewest: i16) -> u32 {
        let scarcest = node.counts.iter().enumerate().filter(|each| *each.1 == fewest);
        let mut best = (f32::MIN, 0);
        for (need, _) in scarcest.take(CANDIDATES) {
            self.excluded.assign_shared(&self.needs[need], &node.free);
            let mut items = self.excluded.iter();
            let (first, second) = (items.next().expect("the count is above 0"), items.next());
            drop(items);
            let Some(second) = second else { return first };
            let pressure = self.pressure(node, first) * self.pressure(node, second);
            if pressure > best.0 {
                best = (pressure, first);
            }
        }
        best.1
    }

    /// Follows the node to a solution or a dead end, and leaves the other branches pending.
    fn descend(&mut self, mut node: Node) -> Option<Vec<u32>> {
        loop {
            self.spent += NODE_WORK + node.counts.len() as u64 / 2;
            let fewest = node.counts.iter().copied().fold(MET, i16::min);
            if fewest == 0 {
                self.part_done += node.part;
                return None;
            }
            if fewest > MOST_ITEMS as i16 {
                return Some(node.chosen);
            }
            let item = self.pick(&node, fewest);
            if fewest > 1 {
                let mut without = node.clone();
                self.rule_out(&mut without, item);
                node.part /= f64::from(fewest);
                without.part -= node.part;
                self.pending.push(without);
                self.spent += 2 * NODE_WORK;
            }
            self.choose(&mut node, item);
        }
    }
}

impl Strategy<Knowledge> for ExactCover<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let end = self.spent + work;
        while self.spent < end {
            let Some(node) = self.pending.pop() else {
                known.incumbent.close(None, METHOD);
                return Ok(Outlook::Retired);
            };
            if let Some(chosen) = self.descend(node) {
                known.offer(self.choices.problem, self.choices.placement(&chosen), METHOD);
                return Ok(Outlook::Retired);
            }
        }
        run.check()?;
        let is_in_sight = (self.spent as f64) < EXACT_COVER_HORIZON * self.part_done;
        Ok(Outlook::Share(EXACT_COVER_SHARES[usize::from(is_in_sight)]))
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernel::board::Cell;
    use crate::kernel::question::Question;
    use crate::run::Options;
    use crate::solve::place::board;
    use crate::solve::place::clauses::{Listing, Next};

    /// A peaceful piece on each rank, by a count or by rules, with holes and perhaps a cover.
    fn file(random: &mut impl Rng) -> String {
        let side = random.random_range(4..=8);
        let cells = (0..side * side).map(|at| Cell::new(at / side, at % side).to_string());
        let holes: Vec<_> =
            cells.filter(|cell| cell != "b2" && cell != "c3" && random.random_bool(0.2)).collect();
        let piece = ["queen", "queen", "rook+knight", "rook+king"].choose(random).unwrap();
        let cover = ["", "[[rule]]\nholds = 'piece'\nin = 'b2,c3'\nat-least = 1\n"];
        let count = if random.random_bool(0.5) {
            format!("count = {side}")
        } else {
            "[[rule]]\nholds = 'piece'\neach = ['rank', 'file']\nexactly = 1".into()
        };
        format!(
            "board = {side}\nomit = {holes:?}\n[[army]]\npiece = '{piece}'\n{count}\n\
             [[rule]]\neach = 'piece'\nattacks = 'piece'\nexactly = 0\n{}",
            cover.choose(random).unwrap()
        )
    }

    #[test]
    fn it_meets_each_solution_that_the_solver_lists_and_no_other() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (run, mut verdicts) = (Run::new(&Options::default()), [0, 0]);
        for _ in 0..120 {
            let file = file(&mut random);
            let question = Question::from_puzzle(&file).unwrap();
            let (problem, _) = board::problem(&question.puzzle().unwrap(), &run).unwrap();
            let choices = Choices::new(&problem, problem.demanded).unwrap();
            let given = Given { problem: &problem, choices: Some(&choices), run: &run };
            let Some(mut search) = build(given) else { continue };
            let (mut met, mut listed) = (Vec::new(), Vec::new());
            while let Some(node) = search.pending.pop() {
                met.extend(search.descend(node).map(|chosen| choices.placement(&chosen)));
            }
            let mut listing = Listing::new(&problem, None, &[], &run).unwrap();
            while let Next::Placement(placement) = listing.next(None).unwrap() {
                listed.push(placement);
            }
            met.sort();
            listed.sort();
            assert_eq!(met, listed, "{file}");
            verdicts[usize::from(met.is_empty())] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 15), "{verdicts:?}");
    }
}
