//! Exhaustive search for a given few pieces that must cover many things, whatever else is asked.
//!
//! Many a rule can hold only if one of some spots is filled: an attack needs an attacker, whether or
//! not its way is clear. Those spots are the rule's *support*. The search places the pieces, the
//! strongest first, and goes back once the rest cannot meet every support even if each does its
//! best. A placement that meets them all is held against the whole problem. So none is lost, but for
//! images under the problem's symmetries.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::tuning::{COVERING_IN_SIGHT, COVERING_SHARE};
use super::{Given, Knowledge};
use crate::algo::bits::most_in_common;
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::constraint::Lit;
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Role, Spot};
use crate::run::Run;
use crate::solve::place::problem::Problem;

const METHOD: &str = "backtracking";
/// It is not tried with more pieces or variables, or with fewer supports for each piece.
const MOST_PIECES: u64 = 12;
const MOST_VARIABLES: u32 = 1 << 14;
const SUPPORTS_PER_PIECE: usize = 4;
/// The work of a node, and that of holding one term against a placement.
const NODE_WORK: u64 = 150;
const TERM_WORK: u64 = 4;

type Support = Option<BTreeSet<Spot>>;

/// For each variable, the supports of "it is false" and "it is true", where there are any.
fn supports(problem: &Problem) -> Vec<[Support; 2]> {
    let mut all: Vec<_> = problem.spots().map(|spot| [None, Some([spot].into())]).collect();
    for gate in &problem.gates {
        let inputs = || gate.inputs.iter().copied();
        let if_true = union(&all, inputs()).filter(|_| gate.threshold > 0);
        let if_false = inputs().filter(|_| gate.is_or()).filter_map(|input| union(&all, [!input]));
        all.push([if_false.min_by_key(BTreeSet::len), if_true]);
    }
    all
}

/// The support of "one of these holds".
fn union(all: &[[Support; 2]], literals: impl IntoIterator<Item = Lit>) -> Support {
    literals.into_iter().try_fold(BTreeSet::new(), |mut spots, literal| {
        spots.extend(all[literal.var().index() - 1][usize::from(literal.is_positive())].as_ref()?);
        Some(spots)
    })
}

/// A piece that is being tried on each spot of its army in turn.
struct Level {
    army: usize,
    /// The supports that the earlier pieces leave unmet, and how many of those this one must meet.
    unmet: u64,
    needed: u32,
    next: Spot,
}

pub struct Covering<'a> {
    problem: &'a Problem,
    /// The supports that each spot is in.
    masks: Vec<u64>,
    /// The army of each piece, the strongest first.
    pieces: Vec<usize>,
    /// For each spot, the sets of spots that it is in and that hold one piece at most.
    exclusions: Vec<Vec<u32>>,
    is_full: Vec<bool>,
    levels: Vec<Level>,
    placed: Vec<Spot>,
    terms: u64,
    spent: u64,
}

pub fn build(Given { problem, choices, .. }: Given<'_>) -> Option<Covering<'_>> {
    let counts: Vec<u64> =
        problem.armies.iter().map(|army| army.limits.only()).collect::<Option<_>>()?;
    let suits = choices.is_none()
        && problem.goal.is_none()
        && problem.demanded == Subset::TRIVIAL
        && problem.system.variables <= MOST_VARIABLES
        && counts.iter().all(|&count| count <= MOST_PIECES)
        && (1..=MOST_PIECES).contains(&counts.iter().sum());
    if !suits {
        return None;
    }

    let (all, rules) =
        (supports(problem), || problem.constraints().filter(|each| each.1 == Role::Rule));
    let clauses = rules().filter_map(|each| each.2.clause());
    let mut supports: Vec<_> = clauses.filter_map(|clause| union(&all, clause)).collect();
    let armies = |support: &BTreeSet<Spot>| {
        BTreeSet::from_iter(support.iter().map(|&spot| problem.army(spot)))
    };
    supports.sort_by_cached_key(|support| (Reverse(armies(support).len()), support.len()));
    supports.truncate(u64::BITS as usize);
    let mut masks = vec![0u64; problem.spot_count() as usize];
    for (bit, support) in supports.iter().enumerate() {
        support.iter().for_each(|&spot| masks[spot as usize] |= 1 << bit);
    }
    let mut exclusions = vec![Vec::new(); masks.len()];
    for (number, _, rule) in rules().filter(|each| each.2.upper == Some(1)) {
        if rule.terms().iter().all(|term| term.1 > 0) {
            let spots = rule.terms().iter().filter_map(|term| problem.spot(term.0));
            spots.for_each(|spot| exclusions[spot as usize].push(number));
        }
    }

    let constraints = &problem.system.constraints;
    let mut search = Covering {
        problem,
        masks,
        pieces: (0..counts.len()).flat_map(|army| vec![army; counts[army] as usize]).collect(),
        exclusions,
        is_full: vec![false; constraints.len()],
        levels: Vec::new(),
        placed: Vec::new(),
        terms: constraints.iter().map(|each| each.terms().len() as u64).sum(),
        spent: 0,
    };
    if supports.len() < SUPPORTS_PER_PIECE * search.pieces.len() {
        return None;
    }
    let mut pieces = search.pieces.clone();
    pieces.sort_by_key(|&army| (Reverse(search.best(army, 0, u64::MAX)), counts[army]));
    search.pieces = pieces;
    search.descend(u64::MAX >> (u64::BITS as usize - supports.len()));
    Some(search)
}

impl Covering<'_> {
    /// The most of these supports that a piece of the army meets, on a spot from `first` on.
    fn best(&self, army: usize, first: Spot, unmet: u64) -> u32 {
        let spots = &self.problem.armies[army].spots;
        most_in_common(&self.masks[spots.start.max(first) as usize..spots.end as usize], unmet)
    }

    /// Opens the level of the next piece. The pieces of an army stand in the order of its spots.
    fn descend(&mut self, unmet: u64) {
        let (depth, army) = (self.placed.len(), self.pieces[self.placed.len()]);
        let before = self.placed.last().filter(|_| self.pieces[depth - 1] == army);
        let next = before.map_or(self.problem.armies[army].spots.start, |spot| spot + 1);
        let later = self.pieces[depth + 1..].chunk_by(|a, b| a == b).map(|alike| {
            let first = if alike[0] == army { next } else { 0 };
            alike.len() as u32 * self.best(alike[0], first, unmet)
        });
        let needed = unmet.count_ones().saturating_sub(later.sum());
        let is_hopeless = self.best(army, next, unmet) < needed;
        let next = if is_hopeless { self.problem.armies[army].spots.end } else { next };
        self.levels.push(Level { army, unmet, needed, next });
        self.spent += NODE_WORK;
    }

    fn fill(&mut self, spot: Spot, is_full: bool) {
        self.exclusions[spot as usize].iter().for_each(|&set| self.is_full[set as usize] = is_full);
    }

    /// The next spot to try at a level.
    fn candidate(&self, level: &Level) -> Option<Spot> {
        let problem = self.problem;
        (level.next..problem.armies[level.army].spots.end).find(|&spot| {
            (self.masks[spot as usize] & level.unmet).count_ones() >= level.needed
                && self.exclusions[spot as usize].iter().all(|&set| !self.is_full[set as usize])
                && (!self.placed.is_empty() || problem.leader(problem.symmetries(), spot) == spot)
        })
    }

    /// About the part of the search that is done, by the first two pieces.
    fn part_done(&self) -> f64 {
        let (mut done, mut size) = (0.0, 1.0);
        for (level, spot) in self.levels.iter().zip(&self.placed).take(2) {
            let spots = &self.problem.armies[level.army].spots;
            size /= spots.len() as f64;
            done += size * f64::from(spot - spots.start);
        }
        done
    }
}

impl Strategy<Knowledge> for Covering<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, end) = (self.problem, self.spent + work);
        while self.spent < end {
            let Some(level) = self.levels.last() else {
                known.incumbent.close(None, METHOD);
                return Ok(Outlook::Retired);
            };
            let (unmet, depth) = (level.unmet, self.placed.len());
            let Some(spot) = self.candidate(level) else {
                self.levels.pop();
                self.placed.pop().into_iter().for_each(|spot| self.fill(spot, false));
                continue;
            };
            self.levels[depth].next = spot + 1;
            if depth + 1 < self.pieces.len() {
                self.placed.push(spot);
                self.fill(spot, true);
                self.descend(unmet & !self.masks[spot as usize]);
                continue;
            }
            let mut placement = [&self.placed[..], &[spot]].concat();
            placement.sort_unstable();
            let values = problem.assignment(&placement);
            if problem.system.constraints.iter().all(|each| each.holds(&values)) {
                known.offer(problem, placement, METHOD);
                return Ok(Outlook::Retired);
            }
            self.spent += TERM_WORK * self.terms;
        }
        run.check()?;
        let done = self.part_done();
        Ok(if done > COVERING_IN_SIGHT {
            Outlook::Share(COVERING_SHARE)
        } else if done > 0.0 {
            Outlook::Remaining(self.spent as f64 * (1.0 - done) / done)
        } else {
            Outlook::EVEN
        })
    }
}
