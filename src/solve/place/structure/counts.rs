//! The numbers of pieces that the constraints ask for, and goals that weigh each army alike.

use std::collections::BTreeMap;

use super::{Lemma, Origin, Restating};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::lower::place::{Layout, Role};
use crate::kernel::question::place::{Limits, Puzzle};

/// Ranks, files and blocks are three ways to part a board.
const MOST_WAYS: usize = 4;

/// What the constraints of [`Role::Count`] say of each army.
pub struct Counts {
    pub limits: Vec<Limits>,
    /// An earlier army that has as many pieces.
    pub as_many_as: Vec<Option<usize>>,
}

impl Counts {
    pub fn by_keys(puzzle: &Puzzle) -> Self {
        let (limits, as_many_as) =
            puzzle.armies.iter().map(|army| (army.count, army.as_many_as)).unzip();
        Self { limits, as_many_as }
    }
}

/// Takes a rule on an army's pieces that are not fixed into its limits, unless no number would be
/// left.
fn tighten(limits: &mut Limits, rule: &Constraint, fixed: i64) -> bool {
    let at_least = limits.at_least.max((rule.lower.unwrap_or(0).max(0) + fixed) as u64);
    let upper = rule.upper.map(|upper| (upper + fixed).max(0) as u64);
    let tighter = Limits::new(at_least, limits.at_most.into_iter().chain(upper).min());
    let is_possible = !rule.terms().is_empty()
        && rule.upper.is_none_or(|upper| upper >= 0)
        && tighter.admit(at_least);
    if is_possible {
        *limits = tighter;
    }
    is_possible
}

impl Restating<'_> {
    /// An army's spots that may or may not be filled, and the number that are.
    fn open_spots(&self, index: usize) -> (Vec<(Var, i64)>, i64) {
        let (layout, army) = (&self.encoded.layout, &self.puzzle.armies[index]);
        let rivals =
            Vec::from_iter(self.puzzle.armies_in(army.placement).filter(|x| !x.1.fixed.is_empty()));
        let is_open = |cell: &&_| {
            army.may_stand_on(**cell) && !rivals.iter().any(|x| x.1.fixed.contains(*cell))
        };
        let open = layout
            .cells()
            .iter()
            .filter(is_open)
            .map(|&cell| (Layout::variable(layout.spot(index, cell)), 1));
        (open.collect(), army.fixed.len() as i64)
    }

    pub(super) fn find_counts(&mut self, counts: &mut Counts) {
        let armies =
            Vec::from_iter((0..self.puzzle.armies.len()).map(|army| self.open_spots(army)));
        let starting: BTreeMap<Var, usize> = armies
            .iter()
            .enumerate()
            .filter_map(|(army, open)| Some((open.0.first()?.0, army)))
            .collect();
        let (flat, whole) = (&mut self.encoded.flat, self.encoded.layout.cells().len());
        let rules = flat.roles.iter_mut().zip(&flat.system.constraints).take(flat.first_exclusion);
        for (role, rule) in rules.filter(|each| *each.0 == Role::Rule) {
            let Some(&army) = rule.terms().first().and_then(|term| starting.get(&term.0)) else {
                continue;
            };
            let (open, fixed) = &armies[army];
            let Some(rest) = rule.terms().strip_prefix(&open[..]) else { continue };
            let other = rest.first().and_then(|term| starting.get(&term.0)).filter(|&&other| {
                let is_whole = [rest.len(), open.len(), armies[other].0.len()] == [whole; 3];
                is_whole && rest.iter().zip(&armies[other].0).all(|(ours, x)| *ours == (x.0, -1))
            });
            match other {
                _ if rest.is_empty() && tighten(&mut counts.limits[army], rule, *fixed) => {}
                Some(&later)
                    if (rule.lower, rule.upper, counts.as_many_as[later])
                        == (Some(0), Some(0), None) =>
                {
                    counts.as_many_as[later] = Some(army);
                }
                _ => continue,
            }
            *role = Role::Count;
        }
        if let [(open, 0)] = &armies[..] {
            self.count_by_lines(open, &mut counts.limits[0]);
        }
    }

    /// Let all rules allow one piece, and let those that demand one part the spots into `k` sets in
    /// one way after another. Then "k pieces" says the same as all those demands.
    fn count_by_lines(&mut self, spots: &[(Var, i64)], limits: &mut Limits) {
        let flat = &self.encoded.flat;
        let rules =
            (0..).zip(&flat.system.constraints).filter(|x| flat.roles[x.0 as usize] == Role::Rule);
        let is_line = |(_, rule): (u32, &Constraint)| {
            matches!((rule.lower, rule.upper), (None | Some(1), Some(1)) | (None, Some(0)))
                && rule.terms().iter().all(|term| term.1 == 1)
        };
        if flat.system.variables > self.encoded.layout.spot_count() || !rules.clone().all(is_line) {
            return;
        }
        // For each way: which spots it has so far, how many, and by which rules.
        let mut ways: Vec<(Vec<bool>, usize, Vec<u32>)> = Vec::new();
        for (number, rule) in rules.filter(|rule| rule.1.lower.is_some()) {
            let is_apart =
                |way: &(Vec<bool>, _, _)| rule.terms().iter().all(|term| !way.0[term.0.index()]);
            let place = ways.iter().position(is_apart).unwrap_or(ways.len());
            if place == MOST_WAYS {
                return;
            }
            ways.resize(
                ways.len().max(place + 1),
                (vec![false; flat.system.variables as usize + 1], 0, Vec::new()),
            );
            rule.terms().iter().for_each(|term| ways[place].0[term.0.index()] = true);
            ways[place].1 += rule.terms().len();
            ways[place].2.push(number);
        }
        let Some(first) = ways.first().map(|way| way.2.clone()) else { return };
        let (sets, variables) = (first.len() as i64, || spots.iter().map(|term| term.0));
        let is_whole = |way: &(Vec<bool>, usize, Vec<u32>)| {
            (way.1, way.2.len()) == (spots.len(), first.len())
                && variables().all(|x| way.0[x.index()])
        };
        if !ways.iter().all(is_whole)
            || !tighten(limits, &Constraint::exactly(sets, variables()), 0)
        {
            return;
        }
        for number in ways.into_iter().flat_map(|way| way.2) {
            self.is_replaced[number as usize] = true;
            let line = &self.encoded.flat.system.constraints[number as usize];
            self.add_clique(Vec::from_iter(line.terms().iter().map(|term| term.0)));
        }
        let added = first.into_iter().map(Origin::Given).collect();
        let origin = self.derive(Lemma::Sum { added, taken: Vec::new(), is_saturated: false });
        self.derived.push((Role::Count, Constraint::at_least(sets, variables()), origin));
    }

    /// A goal that gives the pieces of each army one weight is stated so.
    pub(super) fn weigh_armies(&mut self) {
        let (layout, scoring) = (&self.encoded.layout, &mut self.encoded.scoring);
        let army_of = |term: &(Var, i64)| layout.army(term.0.number() - 1);
        let armies: Vec<_> = scoring.terms.chunk_by(|a, b| army_of(a) == army_of(b)).collect();
        let is_even = |terms: &&[(Var, i64)]| {
            army_of(&terms[0]) < scoring.weights.len()
                && terms.len() == layout.cell_count() as usize
                && terms.iter().all(|term| term.1 == terms[0].1)
        };
        if armies.iter().all(is_even) {
            armies.iter().for_each(|terms| scoring.weights[army_of(&terms[0])] = terms[0].1);
            scoring.terms.clear();
        }
    }
}
