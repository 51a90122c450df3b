//! A problem as rivalries, if its only rules keep different armies off each other's lines.
//!
//! Pieces of one army then never exclude each other, and none is needed to cover anything. So any
//! part of a placement keeps the rules, and armies can be cut down to their numbers afterwards.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::choices::Choices;
use super::problem::variable;
use crate::algo::replay::{self, Event};
use crate::algo::rivals::{Choice, Rivalry, Rivals};
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;

pub const METHOD: &str = "search over lines";

const MOST_ITEMS: usize = 1 << 13;

pub struct Lines<'a> {
    choices: &'a Choices<'a>,
    pub search: Rivals,
    /// For each rivalry, the variable that is true if its first side has a piece.
    variables: Vec<Var>,
    /// For each army: the first of those that must be as large, and its pieces in every solution.
    leaders: Vec<usize>,
    forced: Vec<i64>,
    /// The one leader whose size scores, with what one more piece in each of its armies adds.
    scored: Option<(usize, i64)>,
}

/// Each with its variable, in the order of those. `None` if an army is its own rival.
fn rivalries(choices: &Choices) -> Option<Vec<(Var, Rivalry)>> {
    let alone = |&item: &u32| (variable(choices.items[item as usize].spot), vec![item]);
    let cliques = choices.cliques.iter().map(|clique| clique.iter().map(alone).collect());
    let mut found = BTreeMap::<_, [Vec<u32>; 2]>::new();
    for mut camps in choices.feuds.iter().cloned().chain(cliques) {
        camps.sort_by_key(|camp| std::cmp::Reverse(camp.0));
        for (place, (holder, ours)) in camps.iter().enumerate() {
            for part in ours.chunk_by(|&a, &b| choices.army(a) == choices.army(b)) {
                for &other in camps[place + 1..].iter().flat_map(|camp| &camp.1) {
                    let groups = [part[0], other].map(|item| choices.army(item));
                    (groups[0] != groups[1]).then_some(())?;
                    let sides = found.entry((groups, *holder)).or_insert([part.into(), vec![]]);
                    sides[1].push(other);
                }
            }
        }
    }
    let (mut all, mut implied) = (Vec::new(), FxHashSet::default());
    let has_gate = |holder: Var| choices.problem.spot(holder).is_none();
    for (_, [ours, theirs]) in found.iter().filter(|each| has_gate(each.0.1)) {
        implied
            .extend(ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a.min(b), a.max(b)])));
    }
    for ((groups, holder), [ours, mut theirs]) in found {
        theirs
            .retain(|&x| has_gate(holder) || !implied.contains(&[x.min(ours[0]), x.max(ours[0])]));
        theirs.sort_unstable();
        theirs.dedup();
        all.extend(
            (!theirs.is_empty()).then_some((holder, Rivalry { sides: [ours, theirs], groups })),
        );
    }
    Some(all).filter(|_| !implied.is_empty())
}

/// Puts rivalries that share no item together, the families of the longest first. The search
/// decides those first, and compares a solution with its images in this order.
fn in_families(all: Vec<(Var, Rivalry)>) -> Vec<(Var, Rivalry)> {
    type Family = (FxHashSet<u32>, Vec<(Var, Rivalry)>);
    let mut families: Vec<Family> = Vec::new();
    for each in all {
        let items = each.1.sides.concat();
        let fits = |(used, members): &Family| {
            members[0].1.groups == each.1.groups && !items.iter().any(|item| used.contains(item))
        };
        let place = families.iter().rposition(fits).unwrap_or(families.len());
        families.resize_with(families.len().max(place + 1), Default::default);
        families[place].0.extend(items);
        families[place].1.push(each);
    }
    families.sort_by_key(|(used, members)| std::cmp::Reverse(used.len() / members.len()));
    families.into_iter().flat_map(|family| family.1).collect()
}

impl<'a> Lines<'a> {
    /// `None` unless the problem has that shape. With `records`, the search keeps its events.
    pub fn new(choices: &'a Choices<'a>, records: bool) -> Option<Self> {
        let (problem, items) = (choices.problem, choices.items.len());
        let suits = problem.demanded == Subset::TRIVIAL && choices.covers.is_empty();
        (suits && !choices.feuds.is_empty() && items <= MOST_ITEMS).then_some(())?;
        let (mut leaders, mut weights) = (Vec::new(), vec![0; problem.armies.len()]);
        for (index, army) in problem.armies.iter().enumerate() {
            leaders.push(army.as_many_as.map_or(index, |other| leaders[other]));
            weights[leaders[index]] += army.weight;
        }
        let mut scoring = weights.into_iter().enumerate().filter(|leader| leader.1 != 0);
        let scored = scoring.next();
        (scoring.next().is_none() && scored.is_none_or(|leader| leader.1 > 0)).then_some(())?;
        let mut forced = vec![0; leaders.len()];
        choices.forced.iter().for_each(|&spot| forced[problem.army(spot)] += 1);

        let (variables, rivalries): (_, Vec<_>) =
            in_families(rivalries(choices)?).into_iter().unzip();
        let groups = Vec::from_iter((0..items as u32).map(|item| choices.army(item)));
        (groups.last() == Some(&(leaders.len() - 1))).then_some(())?;
        let kind = |army: usize| {
            let is_like =
                |&other: &usize| (leaders[other], forced[other]) == (leaders[army], forced[army]);
            (0..army).find(is_like).unwrap_or(army) as u64
        };
        let kinds = Vec::from_iter((0..leaders.len()).map(kind));
        let search = Rivals::new(&groups, &kinds, rivalries, records);
        Some(Self { choices, search, variables, leaders, forced, scored })
    }

    /// The least and the greatest size of an army, and of all that must be as large.
    fn sizes(&self, army: usize, floor: Option<i64>) -> [i64; 2] {
        let (leader, whole) = (self.leaders[army], |limit: u64| limit.min(1 << 30) as i64);
        let scored = self.scored.filter(|scored| scored.0 == leader).zip(floor);
        let least =
            scored.map_or(0, |((_, weight), floor)| (floor + weight - 1).div_euclid(weight));
        let alike = (0..self.leaders.len()).filter(|&other| self.leaders[other] == leader);
        alike.fold([least, 1 << 30], |[least, most], other| {
            let limits = self.choices.problem.armies[other].limits;
            let least = least.max(whole(limits.at_least)).max(self.forced[other]);
            [least, limits.at_most.map_or(most, |limit| most.min(whole(limit)))]
        })
    }

    /// The items that each army needs for the score to reach the floor.
    pub fn needs(&self, floor: Option<i64>) -> Vec<i32> {
        let is_beyond = self.scored.is_none() && floor > Some(0);
        let need = |army: usize| match self.sizes(army, floor) {
            [least, most] if least > most || is_beyond => 1 << 30,
            [least, _] => (least - self.forced[army]) as i32,
        };
        (0..self.leaders.len()).map(need).collect()
    }

    /// The best placement among the items of a solution.
    pub fn placement(&self, free: &[u32]) -> Vec<Spot> {
        let of = |army: usize| free.iter().copied().filter(move |&x| self.choices.army(x) == army);
        let armies = || 0..self.leaders.len();
        let chosen = armies().flat_map(|army| {
            let alike = armies().filter(|&other| self.leaders[other] == self.leaders[army]);
            let sizes = alike.map(|other| of(other).count() as i64 + self.forced[other]);
            of(army).take(
                (sizes.fold(self.sizes(army, None)[1], i64::min) - self.forced[army]) as usize,
            )
        });
        self.choices.placement(&Vec::from_iter(chosen))
    }

    /// The events since the last call, as literals.
    pub fn take_events(&mut self) -> Vec<Event<Lit>> {
        let literal = |(number, side): Choice| self.variables[number as usize].lit(side == 1);
        replay::take(&mut self.search.events, literal)
    }
}
