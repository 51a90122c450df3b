//! Branch and cut, depth first.
//!
//! Each node propagates, solves the relaxation and adds the lazy constraints that its solution
//! violates. It is complete whatever the relaxation does: at worst it branches until every variable
//! is fixed, where propagation and the lazy constraints are exact.

use super::relaxation::{Relaxation, Relaxed};
use super::trail::Contradiction;
use super::{Decision, LazyConstraints, Trail};
use crate::kernel::constraint::{Assignment, Constraint, Var};
use crate::kernel::error::Result;
use crate::kernel::proof::Step;
use crate::run::Run;

/// Pivots between two looks at the clock and the budget.
const PIVOTS_AT_A_TIME: usize = 200;
/// The variables tried, and the pivots given to each side, when choosing where to branch.
const TRIALS: usize = 8;
const TRIAL_PIVOTS: usize = 40;
/// After so many trials of a literal, its mean gain is trusted.
const RELIABLE: u32 = 2;
/// Rounds of rounding cuts before the first branch.
const ROUNDING_ROUNDS: u32 = 10;

/// A search that can be advanced a little at a time.
pub struct BranchAndCut<'a> {
    trail: Trail<'a>,
    relaxation: Relaxation,
    /// Constraints from this number on came from separation, which can find them again.
    first_lazy: u32,
    /// The constraint that limits the cost, with the weight that makes it the cost's negation.
    objective: Option<(u32, f64)>,
    /// For each variable and value: the total rise in cost per unit of change, and the trials.
    gains: Vec<[(f64, u32); 2]>,
    rounding_rounds: u32,
    /// Work outside the main relaxation.
    other_work: u64,
    /// Bytes of proof held so far, roughly.
    proof_bytes: u64,
}

/// What one look at a node led to.
enum Progress {
    Continue,
    /// The relaxation is feasible and fractional, with no constraint left to add.
    Branched,
    Solved(Assignment),
}

impl<'a> BranchAndCut<'a> {
    /// `costs[v]`, to be minimised, steers the search and never its verdict; a missing cost is zero.
    /// The trail must have no open assumption.
    pub fn new(trail: Trail<'a>, costs: &[f64]) -> Self {
        Self {
            relaxation: Relaxation::new(&trail, costs),
            first_lazy: trail.constraint_count(),
            objective: None,
            gains: vec![[(0.0, 0); 2]; trail.system().variables as usize + 1],
            rounding_rounds: 0,
            other_work: 0,
            proof_bytes: 0,
            trail,
        }
    }

    /// A search steered by a constraint with one limit, such as "at least 11 pieces", as its
    /// objective.
    pub fn toward(trail: Trail<'a>, objective: u32) -> Self {
        let constraint = trail.constraint(objective);
        let heaviest = constraint.terms().iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64;
        let weight = if constraint.lower.is_some() { 1.0 } else { -1.0 } / heaviest;
        let mut costs = vec![0.0; trail.system().variables as usize + 1];
        constraint.terms().iter().for_each(|term| costs[term.0.index()] = -weight * term.1 as f64);
        Self { objective: Some((objective, weight)), ..Self::new(trail, &costs) }
    }

    /// The work done so far. A unit is about a nanosecond or two.
    pub fn work(&self) -> u64 {
        self.relaxation.work() + self.other_work
    }

    /// Searches for about `budget` more units of work.
    pub fn advance(
        &mut self,
        lazy: &mut dyn LazyConstraints,
        budget: u64,
        run: &Run,
    ) -> Result<Decision> {
        let end = self.work().saturating_add(budget);
        while self.work() < end {
            run.check()?;
            match self.visit(lazy) {
                Ok(Progress::Solved(solution)) => return Ok(Decision::Solution(solution)),
                Ok(Progress::Continue) => {}
                Ok(Progress::Branched) => log::trace!(
                    "depth {}, cost {:.4}",
                    self.trail.depth(),
                    self.relaxation.objective()
                ),
                Err(contradiction) => {
                    self.proof_bytes += 8 * u64::from(self.first_lazy) + 2000;
                    if self.proof_bytes > 1 << 26 {
                        run.require_memory(self.proof_bytes)?;
                    }
                    if let Some(steps) = self.trail.close(contradiction) {
                        return Ok(Decision::Refuted(steps));
                    }
                }
            }
        }
        Ok(Decision::Undecided)
    }

    fn visit(
        &mut self,
        lazy: &mut dyn LazyConstraints,
    ) -> std::result::Result<Progress, Contradiction> {
        self.trail.propagate()?;
        let is_reliable = match self.relaxation.solve(&self.trail, PIVOTS_AT_A_TIME) {
            Relaxed::Infeasible(contradiction) => return Err(contradiction),
            Relaxed::Unfinished => return Ok(Progress::Continue),
            Relaxed::Optimal => true,
            Relaxed::Unreliable => false,
        };
        let mut point = self.relaxation.point(&self.trail);
        self.other_work += 40 * point.len() as u64;
        let free: Vec<Var> = Var::all(self.trail.system().variables)
            .filter(|&variable| self.trail.value(variable).is_none())
            .collect();
        let mut fractional = free.clone();
        fractional.retain(|&variable| (1e-6..1.0 - 1e-6).contains(&point[variable.index()]));
        if fractional.is_empty() {
            for variable in Var::all(self.trail.system().variables) {
                let value = &mut point[variable.index()];
                *value = self.trail.value(variable).map_or(value.round(), f64::from);
            }
        }
        let violated = lazy.separate(&point);
        if violated.is_empty() && fractional.is_empty() {
            let solution: Assignment = point[1..].iter().map(|&value| value > 0.5).collect();
            if self.trail.system().constraints.iter().all(|constraint| constraint.holds(&solution))
            {
                return Ok(Progress::Solved(solution));
            }
        }
        if (violated.is_empty() || fractional.is_empty())
            && let Some(solution) = lazy.repair(&point)
        {
            return Ok(Progress::Solved(solution));
        }
        if (is_reliable || free.is_empty()) && !violated.is_empty() {
            return self.add_constraints(violated);
        }
        if !is_reliable || fractional.is_empty() {
            self.trail.assume(free[0].positive());
            return Ok(Progress::Branched);
        }
        if let Some(objective) = self.objective
            && self.trail.force(self.relaxation.dual_weights(&self.trail, objective))?
        {
            return Ok(Progress::Continue);
        }
        if self.trail.depth() == 0 && self.rounding_rounds < ROUNDING_ROUNDS {
            self.rounding_rounds += 1;
            let cuts = self.rounding_cuts(&fractional, &point);
            if !cuts.is_empty() {
                return self.add_constraints(cuts);
            }
        }
        self.branch(fractional, &point)
    }

    fn add_constraints(
        &mut self,
        constraints: Vec<(Step, Constraint)>,
    ) -> std::result::Result<Progress, Contradiction> {
        self.relaxation.drop_idle_rows(self.first_lazy);
        let mut numbers = Vec::new();
        for (step, constraint) in constraints {
            self.other_work += 30 * constraint.terms().len() as u64;
            self.proof_bytes += 24 * constraint.terms().len() as u64;
            let weight = if constraint.lower.is_some() { 1 } else { -1 };
            let number = self.trail.add_lemma(step, constraint);
            self.relaxation.add_constraint(&self.trail, number);
            numbers.push((number, weight));
        }
        numbers
            .into_iter()
            .find_map(|weight| self.trail.refute(&vec![weight]))
            .map_or(Ok(Progress::Continue), Err)
    }

    /// The sparsest few rounding cuts that the point violates clearly.
    fn rounding_cuts(&mut self, fractional: &[Var], point: &[f64]) -> Vec<(Step, Constraint)> {
        let tried = fractional.iter().step_by(fractional.len().div_ceil(40));
        let mut cuts: Vec<_> = tried
            .filter_map(|&variable| self.relaxation.rounding_cut(&self.trail, variable, point))
            .collect();
        self.other_work += 200 * point.len() as u64;
        cuts.retain(|(_, constraint)| {
            let sum: f64 =
                constraint.terms().iter().map(|term| term.1 as f64 * point[term.0.index()]).sum();
            constraint.lower.is_some_and(|lower| sum < lower as f64 - 0.1)
                && constraint.terms().iter().all(|term| term.1.abs() < 1000)
        });
        cuts.sort_by(|a, b| {
            (a.1.terms().len(), a.1.terms()).cmp(&(b.1.terms().len(), b.1.terms()))
        });
        cuts.dedup_by(|a, b| a.1 == b.1);
        cuts.truncate(10);
        cuts
    }

    /// The expected rise in cost on the worse side, times that on the better.
    fn promise(&self, variable: Var, value: f64, unknown: f64) -> f64 {
        let [down, up] = self.gains[variable.index()]
            .map(|(total, trials)| if trials == 0 { unknown } else { total / f64::from(trials) });
        (down * value).max(1e-9) * (up * (1.0 - value)).max(1e-9)
    }

    /// Assumes the literal whose two cases raise the cost most, trying out those with no record.
    /// A trial that fails outright is itself the next case.
    fn branch(
        &mut self,
        mut fractional: Vec<Var>,
        point: &[f64],
    ) -> std::result::Result<Progress, Contradiction> {
        let (total, trials) = self
            .gains
            .iter()
            .flatten()
            .fold((0.0, 0), |sum, gain| (sum.0 + gain.0, sum.1 + gain.1));
        let unknown = if trials == 0 { 1.0 } else { total / f64::from(trials) };
        let promise = |search: &Self, variable: Var| {
            search.promise(variable, point[variable.index()], unknown)
        };
        fractional.sort_by(|&a, &b| promise(self, b).total_cmp(&promise(self, a)));
        fractional.truncate(TRIALS);
        let cost = self.relaxation.objective();
        for &variable in &fractional {
            for value in [true, false] {
                if self.gains[variable.index()][usize::from(value)].1 >= RELIABLE {
                    continue;
                }
                self.trail.assume(variable.lit(value));
                self.trail.propagate()?;
                let mut trial = self.relaxation.clone();
                let relaxed = trial.solve(&self.trail, TRIAL_PIVOTS);
                self.other_work += trial.work() - self.relaxation.work();
                if let Relaxed::Infeasible(contradiction) = relaxed {
                    return Err(contradiction);
                }
                self.trail.retract();
                let gain = &mut self.gains[variable.index()][usize::from(value)];
                gain.0 += (trial.objective() - cost).max(0.0)
                    / (f64::from(value) - point[variable.index()]).abs();
                gain.1 += 1;
            }
        }
        let best = fractional
            .iter()
            .copied()
            .max_by(|&a, &b| promise(self, a).total_cmp(&promise(self, b)))
            .unwrap_or(fractional[0]);
        self.trail.assume(best.lit(point[best.index()] >= 0.3));
        Ok(Progress::Branched)
    }
}
