//! Cuts from what single constraints forbid.
//!
//! - *Saturation* keeps the terms of a constraint that are nearly false, and cuts a large
//!   coefficient down to what they can need. That gives the convex hull of "if x, then at most k".
//! - A *clique* is a set of literals of which each two are forbidden: at most one holds.
//! - Four literals of which each three are forbidden have at most two that hold.

use rustc_hash::FxHashMap;

use super::super::tuning::MAX_TRIPLES;
use crate::algo::bits::Bits;
use crate::algo::pseudo_boolean::Trail;
use crate::algo::pseudo_boolean::combination::Combination;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::proof::Step;

/// One limit of a constraint: the weights of the true literals may add up to `room` at most.
struct Knapsack {
    multiplier: (u32, i64),
    /// The heaviest first.
    items: Vec<(Lit, i64)>,
    room: i64,
}

pub struct Conflicts {
    /// Those whose weights differ.
    uneven: Vec<Knapsack>,
    /// For each literal, those that it excludes.
    excluded: Vec<Bits>,
    /// Each forbidden triple, with the limit that forbids it.
    triples: FxHashMap<[Lit; 3], (u32, i64)>,
    quadruples: Vec<[Lit; 4]>,
}

fn slot(literal: Lit) -> u32 {
    2 * literal.var().number() + u32::from(literal.is_positive())
}

fn literal_in(slot: u32) -> Lit {
    Var::new(slot / 2).lit(slot % 2 == 1)
}

fn value(literal: Lit, point: &[f64]) -> f64 {
    let value = point[literal.var().index()];
    if literal.is_positive() { value } else { 1.0 - value }
}

fn sorted<const N: usize>(mut literals: [Lit; N]) -> [Lit; N] {
    literals.sort_unstable();
    literals
}

fn triples_in([a, b, c, d]: [Lit; 4]) -> [[Lit; 3]; 4] {
    [[a, b, c], [a, b, d], [a, c, d], [b, c, d]]
}

impl Knapsack {
    fn new(multiplier: (u32, i64), trail: &Trail) -> Self {
        let Combination { terms, lower } = trail.combine(&vec![multiplier]);
        let mut items: Vec<_> =
            terms.iter().map(|&(literal, weight)| (!literal, weight as i64)).collect();
        items.sort_by_key(|item| -item.1);
        let room = items.iter().map(|item| item.1).sum::<i64>() - lower as i64;
        Self { multiplier, items, room }
    }

    /// The triples that are forbidden although their pairs are not, up to the limit.
    fn triples(&self) -> impl Iterator<Item = [Lit; 3]> {
        let items = &self.items[..];
        let heaviest = move |from: usize, count| {
            items[from..].iter().take(count).map(|item| item.1).sum::<i64>()
        };
        let firsts = (0..items.len()).take_while(move |&a| heaviest(a, 3) > self.room);
        let pairs = firsts.flat_map(move |a| (a + 1..items.len()).map(move |b| (a, b)));
        let pairs = pairs.filter(move |&(a, b)| items[a].1 + items[b].1 <= self.room);
        pairs.flat_map(move |(a, b)| {
            let thirds = items[b + 1..]
                .iter()
                .take_while(move |c| items[a].1 + items[b].1 + c.1 > self.room);
            thirds.map(move |c| sorted([items[a].0, items[b].0, c.0]))
        })
    }

    /// Keeps the heaviest literal, and the others that are more nearly true than it is.
    fn saturated(&self, point: &[f64], trail: &Trail) -> Option<(Step, Constraint)> {
        let guard = value(self.items[0].0, point);
        let light = self.items[1..].iter().filter(|item| value(item.0, point) <= guard);
        let mut weakened: Vec<_> = light.map(|item| item.0.var()).collect();
        weakened.sort_unstable();
        (!weakened.is_empty() && guard > 1e-6)
            .then(|| trail.saturated(&vec![self.multiplier], weakened))
    }
}

impl Conflicts {
    pub fn new(numbers: &[u32], trail: &Trail) -> Self {
        let slots = 2 * trail.system().variables as usize + 2;
        let (mut uneven, mut excluded) = (Vec::new(), vec![Bits::new(slots, []); slots]);
        let mut triples = FxHashMap::default();
        for &number in numbers {
            let Constraint { lower, upper, .. } = trail.constraint(number);
            for sign in lower.map(|_| 1).into_iter().chain(upper.map(|_| -1)) {
                let knapsack = Knapsack::new((number, sign), trail);
                for (place, first) in knapsack.items.iter().enumerate() {
                    let later = knapsack.items[place + 1..].iter();
                    for second in later.take_while(|second| first.1 + second.1 > knapsack.room) {
                        excluded[slot(first.0) as usize].insert(slot(second.0));
                        excluded[slot(second.0) as usize].insert(slot(first.0));
                    }
                }
                let room = MAX_TRIPLES - triples.len();
                triples.extend(
                    knapsack.triples().take(room).map(|triple| (triple, knapsack.multiplier)),
                );
                if knapsack.items.first().map(|item| item.1)
                    != knapsack.items.last().map(|item| item.1)
                {
                    uneven.push(knapsack);
                }
            }
        }
        let quadruples = quadruples(&triples);
        Self { uneven, excluded, triples, quadruples }
    }

    pub fn cuts(
        &self,
        point: &[f64],
        trail: &mut Trail,
        work: &mut u64,
    ) -> Vec<(Step, Constraint)> {
        let mut cuts: Vec<_> =
            self.uneven.iter().filter_map(|knapsack| knapsack.saturated(point, trail)).collect();
        cuts.extend(self.cliques(point));
        let total =
            |four: &[Lit; 4]| four.iter().map(|&literal| value(literal, point)).sum::<f64>();
        for &four in self.quadruples.iter().filter(|four| total(four) > 2.05).take(point.len()) {
            cuts.push(self.at_most_two(four, trail));
        }
        *work +=
            1500 * cuts.len() as u64 + 10 * self.quadruples.len() as u64 + 300 * point.len() as u64;
        cuts
    }

    /// A clique grown greedily from each fractional literal, where the point violates it.
    fn cliques(&self, point: &[f64]) -> Vec<(Step, Constraint)> {
        let worth = |slot: u32| value(literal_in(slot), point);
        let grown = |seed: u32| {
            let (mut members, mut joinable) = (vec![seed], self.excluded[seed as usize].clone());
            while let Some(next) = joinable.iter().max_by(|&a, &b| worth(a).total_cmp(&worth(b))) {
                joinable.keep(&self.excluded[next as usize]);
                members.push(next);
            }
            members.sort_unstable();
            let is_violated = members.iter().map(|&member| worth(member)).sum::<f64>() > 1.05;
            let literals: Vec<_> = members.into_iter().map(literal_in).collect();
            is_violated.then(|| {
                (Step::Clique { literals: literals.clone() }, Constraint::at_most(1, literals))
            })
        };
        (2..self.excluded.len() as u32)
            .filter(|&seed| (0.1..0.9).contains(&worth(seed)))
            .filter_map(grown)
            .collect()
    }

    /// "At most two of each three" sums to three times the cut, less what rounding gains.
    fn at_most_two(&self, four: [Lit; 4], trail: &mut Trail) -> (Step, Constraint) {
        let cover = |triple: [Lit; 3]| {
            let multiplier = self.triples[&triple];
            let variables = trail.constraint(multiplier.0).terms().iter().map(|term| term.0);
            let others =
                variables.filter(|&variable| triple.iter().all(|kept| kept.var() != variable));
            let (step, cover) = trail.saturated(&vec![multiplier], others.collect());
            let weight = cover.terms().first().map_or(1, |term| term.1.abs());
            let mut number = trail.add_lemma(step, cover);
            if weight > 1 {
                let (step, plain) = trail.rounded(&vec![(number, 1)], weight, |_| false);
                number = trail.add_lemma(step, plain);
            }
            (number, 1)
        };
        let covers = triples_in(four).map(cover).to_vec();
        trail.rounded(&covers, 3, |_| false)
    }
}

/// The sets of four, in order, all of whose triples are listed, and not all for the same reason.
fn quadruples<T: PartialEq>(triples: &FxHashMap<[Lit; 3], T>) -> Vec<[Lit; 4]> {
    let mut listed: Vec<_> = triples.keys().copied().collect();
    listed.sort_unstable();
    let mut found = Vec::new();
    for alike in listed.chunk_by(|a, b| a[..2] == b[..2]) {
        for (place, &[a, b, c]) in alike.iter().enumerate() {
            let fours = alike[place + 1..].iter().map(|other| [a, b, c, other[2]]);
            let is_new = |&four: &[Lit; 4]| {
                let reasons = triples_in(four).map(|triple| triples.get(&triple));
                !reasons.contains(&None) && reasons.iter().any(|reason| *reason != reasons[0])
            };
            found.extend(fours.filter(is_new));
        }
    }
    found
}
