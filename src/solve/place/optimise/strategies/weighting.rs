//! Constraint weighting, as a strategy for problems without gates.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashSet;

use super::tuning::{
    EXACT_VARIABLES, LARGEST_SIZE, LONGEST_FIRST_WALK, SYMMETRIC_WALK_PER_PAIR, WALK_PER_PAIR,
    WEIGHTING_SHARE, WEIGHTING_SLICE,
};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Patience, Record, Strategy};
use crate::algo::pseudo_boolean::Weighting;
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Role;
use crate::run::Run;
use crate::solve::place::optimise::aim::{binding_limit, binding_total, substituted};
use crate::solve::place::problem::{Problem, variable};

/// The work of starting a walk.
const SETUP_PER_TERM: u64 = 40;
/// Weights multiply the coefficients, and larger ones could overflow.
const LARGEST_COEFFICIENT: i64 = 1 << 20;

/// Walks, each among the placements that the next of some subgroups fixes. Some never succeed, so
/// their lengths follow Luby's sequence, and only one that gains goes on for longer.
pub struct Walks<'a> {
    problem: &'a Problem,
    subgroups: Vec<Subset>,
    walk: Option<(Subset, Weighting)>,
    walks: usize,
    length: u64,
    patience: Patience,
    random: Xoshiro256PlusPlus,
}

pub fn build(Given { problem, run, .. }: Given<'_>) -> Option<Walks<'_>> {
    Walks::new(problem, vec![problem.demanded], WEIGHTING_SHARE, run.random(4))
}

impl<'a> Walks<'a> {
    pub fn new(
        problem: &'a Problem,
        subgroups: Vec<Subset>,
        share: f64,
        random: Xoshiro256PlusPlus,
    ) -> Option<Self> {
        let size = (f64::from(problem.system.variables) / EXACT_VARIABLES).powi(2);
        let patience = Patience::new(share * size.clamp(1.0, LARGEST_SIZE));
        let mut terms = problem.system.constraints.iter().flat_map(Constraint::terms);
        let suits = problem.gates.is_empty()
            && !subgroups.is_empty()
            && terms.all(|term| term.1.abs() <= LARGEST_COEFFICIENT);
        suits.then_some(Self {
            problem,
            subgroups,
            walk: None,
            walks: 0,
            length: 0,
            patience,
            random,
        })
    }
}

/// 1, 1, 2, 1, 1, 2, 4 and so on, from place 1.
fn luby(place: usize) -> u64 {
    let half = 1 << place.ilog2();
    if place + 1 == 2 * half { half as u64 } else { luby(place + 1 - half) }
}

/// A search over the first spot of each orbit.
fn start(problem: &Problem, subgroup: Subset, random: Xoshiro256PlusPlus) -> Weighting {
    let merged = |each: &Constraint| {
        substituted(each, |of: Var| variable(problem.leader(subgroup, of.number() - 1)))
    };
    let binding = binding_limit(problem).map(|limit| limit.0);
    let held = match binding {
        Some(number) => merged(&problem.system.constraints[number as usize]),
        None => merged(
            &binding_total(problem)
                .unwrap_or_else(|| Constraint::new(problem.objective(), None, None)),
        ),
    };
    let rules =
        problem.constraints().filter(|each| each.1 != Role::Implied && Some(each.0) != binding);
    let mut constraints: Vec<_> = rules.map(|each| merged(each.2)).collect();
    if subgroup != Subset::TRIVIAL {
        let mut seen = FxHashSet::default();
        constraints.retain(|each| seen.insert(each.clone()));
    }
    Weighting::new(&System { variables: problem.system.variables, constraints }, &held, random)
}

impl Strategy<Knowledge> for Walks<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let (problem, before) = (self.problem, known.incumbent.score());
        let mut left = work;
        while left > 0 && !known.is_settled() {
            run.check()?;
            let (subgroup, walk) = self.walk.get_or_insert_with(|| {
                let (round, place) = num_integer::div_rem(self.walks, self.subgroups.len());
                let subgroup = self.subgroups[place];
                let orbits = u64::from(problem.system.variables.div_ceil(subgroup.order()));
                let terms: usize =
                    problem.system.constraints.iter().map(|each| each.terms().len()).sum();
                let setup = SETUP_PER_TERM * terms as u64;
                let per_pair = if subgroup == problem.demanded {
                    WALK_PER_PAIR
                } else {
                    SYMMETRIC_WALK_PER_PAIR
                };
                let first = (orbits * orbits).saturating_mul(per_pair).min(LONGEST_FIRST_WALK);
                (self.length, left) =
                    (first.max(4 * setup) * luby(round + 1), left.saturating_sub(setup).max(1));
                (subgroup, start(problem, subgroup, Xoshiro256PlusPlus::from_rng(&mut self.random)))
            });
            let before = walk.work;
            known.incumbent.floor().into_iter().for_each(|floor| walk.hold_at_least(floor));
            if let Some(found) = walk.advance(WEIGHTING_SLICE.min(left)) {
                let is_filled =
                    |&spot: &u32| found.holds(variable(problem.leader(*subgroup, spot)));
                known.offer(
                    problem,
                    problem.spots().filter(is_filled).collect(),
                    "constraint weighting",
                );
                self.length = self.length.max(2 * walk.work);
            }
            left = left.saturating_sub(walk.work - before);
            if walk.work >= self.length {
                (self.walk, self.walks) = (None, self.walks + 1);
            }
        }
        Ok(self.patience.after(work, known.incumbent.score() > before))
    }
}
