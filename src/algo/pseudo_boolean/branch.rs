//! Branch and cut, depth first.
//!
//! Each node propagates, solves the relaxation and adds the lazy constraints that its solution
//! violates. It is complete whatever the relaxation does: at worst it branches until every variable
//! is fixed, where propagation and the lazy constraints are exact.

use super::relaxation::{Relaxation, Relaxed};
use super::trail::Contradiction;
use super::{Decision, LazyConstraints, Trail, tuning};
use crate::kernel::constraint::{Assignment, Constraint, Var};
use crate::kernel::error::Result;
use crate::kernel::proof::Step;
use crate::run::Run;

/// Roughly what the proof log takes for a term of a lemma; and for a closed case, beside its
/// multipliers.
const TERM_BYTES: u64 = 24;
const CASE_BYTES: u64 = 2000;
/// A smaller proof log is not held against the memory limit.
const SMALL_PROOF_BYTES: u64 = 1 << 26;

/// A search that can be advanced a little at a time.
pub struct BranchAndCut<'a> {
    trail: Trail<'a>,
    relaxation: Relaxation,
    /// Constraints from this number on came from separation, which can find them again.
    first_lazy: u32,
    /// The constraint that limits the cost, with the multiplier that makes it the cost's negation.
    objective: Option<(u32, f64)>,
    /// For each variable and value: the total rise in cost per unit of change, and the trials.
    pseudo_costs: Vec<[(f64, u32); 2]>,
    cut_rounds: u32,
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
    /// `costs[v]`, to be minimised, steers the search and never its verdict; a missing cost is
    /// zero. The trail must have no open assumption.
    pub fn new(trail: Trail<'a>, costs: &[f64]) -> Self {
        Self {
            relaxation: Relaxation::new(&trail, costs),
            first_lazy: trail.constraint_count(),
            objective: None,
            pseudo_costs: vec![[(0.0, 0); 2]; trail.system().variables as usize + 1],
            cut_rounds: 0,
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
                    self.proof_bytes += 8 * u64::from(self.first_lazy) + CASE_BYTES;
                    if self.proof_bytes > SMALL_PROOF_BYTES {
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
        let is_reliable = match self.relaxation.solve(&self.trail, tuning::PIVOTS_AT_A_TIME) {
            Relaxed::Infeasible(contradiction) => return Err(contradiction),
            Relaxed::Unfinished => return Ok(Progress::Continue),
            Relaxed::Optimal => true,
            Relaxed::Unreliable => false,
        };
        let mut point = self.relaxation.point(&self.trail);
        self.other_work += tuning::NODE_WORK * point.len() as u64;
        let free: Vec<Var> = Var::all(self.trail.system().variables)
            .filter(|&variable| self.trail.value(variable).is_none())
            .collect();
        let mut fractional = free.clone();
        let between = tuning::INTEGRALITY..1.0 - tuning::INTEGRALITY;
        fractional.retain(|&variable| between.contains(&point[variable.index()]));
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
            && self.trail.force(self.relaxation.dual_multipliers(&self.trail, objective))?
        {
            return Ok(Progress::Continue);
        }
        if self.trail.depth() == 0 && self.cut_rounds < tuning::CUT_ROUNDS {
            self.cut_rounds += 1;
            let cuts = self.gomory_cuts(&fractional, &point);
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
            self.other_work += tuning::TERM_WORK * constraint.terms().len() as u64;
            self.proof_bytes += TERM_BYTES * constraint.terms().len() as u64;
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

    /// The sparsest few Chvatal-Gomory cuts that the point violates clearly.
    fn gomory_cuts(&mut self, fractional: &[Var], point: &[f64]) -> Vec<(Step, Constraint)> {
        let tried = fractional.iter().step_by(fractional.len().div_ceil(tuning::CUTS_TRIED));
        let mut cuts: Vec<_> = tried
            .filter_map(|&variable| self.relaxation.gomory_cut(&self.trail, variable, point))
            .collect();
        self.other_work += tuning::CUT_ROUND_WORK * point.len() as u64;
        cuts.retain(|(_, constraint)| {
            let sum: f64 =
                constraint.terms().iter().map(|term| term.1 as f64 * point[term.0.index()]).sum();
            constraint.lower.is_some_and(|lower| sum < lower as f64 - tuning::LEAST_VIOLATION)
                && constraint.terms().iter().all(|term| term.1.abs() < tuning::MAX_CUT_COEFFICIENT)
        });
        cuts.sort_by(|a, b| {
            (a.1.terms().len(), a.1.terms()).cmp(&(b.1.terms().len(), b.1.terms()))
        });
        cuts.dedup_by(|a, b| a.1 == b.1);
        cuts.truncate(tuning::CUTS_KEPT);
        cuts
    }

    /// The expected rise in cost on the worse side, times that on the better.
    fn promise(&self, variable: Var, value: f64, unknown: f64) -> f64 {
        let [down, up] = self.pseudo_costs[variable.index()]
            .map(|(total, trials)| if trials == 0 { unknown } else { total / f64::from(trials) });
        (down * value).max(tuning::NEGLIGIBLE) * (up * (1.0 - value)).max(tuning::NEGLIGIBLE)
    }

    /// Reliability branching: assumes the literal whose two cases raise the cost most, trying out
    /// those with no record. A trial that fails outright is itself the next case.
    fn branch(
        &mut self,
        mut fractional: Vec<Var>,
        point: &[f64],
    ) -> std::result::Result<Progress, Contradiction> {
        let (total, trials) = self
            .pseudo_costs
            .iter()
            .flatten()
            .fold((0.0, 0), |sum, gain| (sum.0 + gain.0, sum.1 + gain.1));
        let unknown = if trials == 0 { 1.0 } else { total / f64::from(trials) };
        let promise = |search: &Self, variable: Var| {
            search.promise(variable, point[variable.index()], unknown)
        };
        fractional.sort_by(|&a, &b| promise(self, b).total_cmp(&promise(self, a)));
        fractional.truncate(tuning::TRIALS);
        let cost = self.relaxation.objective();
        for &variable in &fractional {
            for value in [true, false] {
                if self.pseudo_costs[variable.index()][usize::from(value)].1 >= tuning::RELIABLE {
                    continue;
                }
                self.trail.assume(variable.lit(value));
                self.trail.propagate()?;
                let mut trial = self.relaxation.clone();
                let relaxed = trial.solve(&self.trail, tuning::TRIAL_PIVOTS);
                self.other_work += trial.work() - self.relaxation.work();
                if let Relaxed::Infeasible(contradiction) = relaxed {
                    return Err(contradiction);
                }
                self.trail.retract();
                let gain = &mut self.pseudo_costs[variable.index()][usize::from(value)];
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
        self.trail.assume(best.lit(point[best.index()] >= tuning::LEANS_TRUE));
        Ok(Progress::Branched)
    }
}
