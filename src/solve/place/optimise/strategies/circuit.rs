//! The gates and constraints of a problem, kept up to date as local search toggles its spots.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Role;
use crate::solve::place::problem::{Problem, variable};

/// For each variable from 0, the first that has the same value in every placement that the subgroup
/// fixes: the least spot of an orbit, or the first gate with the same inputs.
fn representatives(problem: &Problem, subgroup: Subset) -> Vec<Var> {
    let leaders = problem.spots().map(|spot| variable(problem.leader(subgroup, spot)));
    let mut same: Vec<Var> = [Var::new(0)].into_iter().chain(leaders).collect();
    let mut first_with = FxHashMap::default();
    for (output, gate) in (problem.spot_count()..).map(variable).zip(&problem.gates) {
        if subgroup == Subset::TRIVIAL {
            same.push(output);
            continue;
        }
        let merged = |(input, weight): (Lit, i64)| {
            (same[input.var().index()].lit(input.is_positive()), weight)
        };
        let mut terms: Vec<_> = gate.terms().map(merged).collect();
        terms.sort_unstable();
        same.push(*first_with.entry((terms, gate.threshold)).or_insert(output));
    }
    same
}

/// The values of all the variables, and how far the constraints are from holding.
pub struct Circuit {
    pub values: Vec<bool>,
    /// For each gate: the weight of its true inputs, less its threshold. Negative for a spot.
    margins: Vec<i64>,
    /// For each variable: the gates that read it, and what it adds to their margins.
    readers: Vec<Vec<(u32, i64)>>,
    /// For each variable: what it adds to the score.
    weights: Vec<i64>,
    pub score: i64,
    /// For each variable: its constraints and its coefficients.
    uses: Vec<Vec<(u32, i64)>>,
    /// For each constraint: its sum and its limits.
    constraints: Vec<[i64; 3]>,
    members: Vec<Vec<u32>>,
    pub broken: i64,
    stale: Vec<usize>,
    pub work: u64,
}

fn excess([sum, lower, upper]: [i64; 3]) -> i64 {
    (lower - sum).max(0) + (sum - upper).max(0)
}

impl Circuit {
    /// With no piece on the board. The least spot of each orbit of the subgroup stands for them
    /// all, and gates or constraints that then say the same are kept once.
    pub fn new(problem: &Problem, subgroup: Subset) -> Self {
        let same = representatives(problem, subgroup);
        let variables = problem.system.variables as usize + 1;
        let (mut readers, mut uses) = (vec![Vec::new(); variables], vec![Vec::new(); variables]);
        let (mut margins, mut constraints) = (vec![-1; variables], Vec::new());
        for (output, gate) in (problem.spot_count()..).map(variable).zip(&problem.gates) {
            if same[output.index()] != output {
                continue;
            }
            margins[output.index()] = -gate.threshold;
            for (input, weight) in gate.terms() {
                let change = if input.is_positive() { weight } else { -weight };
                readers[same[input.var().index()].index()].push((output.number(), change));
                margins[output.index()] -= change.min(0);
            }
        }
        let mut weights = vec![0; variables];
        problem
            .objective()
            .for_each(|(variable, weight)| weights[same[variable.index()].index()] += weight);
        let (mut seen, mut members) = (FxHashSet::default(), Vec::new());
        for (_, _, constraint) in problem
            .constraints()
            .filter(|constraint| !matches!(constraint.1, Role::Gate | Role::Implied))
        {
            let terms = constraint.terms().iter().map(|term| (same[term.0.index()], term.1));
            let constraint = Constraint::new(terms, constraint.lower, constraint.upper);
            if subgroup != Subset::TRIVIAL && !seen.insert(constraint.clone()) {
                continue;
            }
            constraint
                .terms()
                .iter()
                .for_each(|term| uses[term.0.index()].push((constraints.len() as u32, term.1)));
            members.push(constraint.terms().iter().map(|term| term.0.number()).collect());
            constraints.push([
                0,
                constraint.lower.unwrap_or(-1 << 60),
                constraint.upper.unwrap_or(1 << 60),
            ]);
        }
        let (values, stale) = (vec![false; variables], (0..variables).rev().collect());
        let broken = constraints.iter().copied().map(excess).sum();
        let mut circuit = Self {
            values,
            margins,
            readers,
            weights,
            score: 0,
            uses,
            constraints,
            members,
            broken,
            stale,
            work: 0,
        };
        circuit.settle();
        circuit
    }

    pub fn toggle(&mut self, variable: usize) {
        self.values[variable] ^= true;
        let change = if self.values[variable] { 1 } else { -1 };
        self.score += change * self.weights[variable];
        for &(constraint, coefficient) in &self.uses[variable] {
            let constraint = &mut self.constraints[constraint as usize];
            self.broken -= excess(*constraint);
            constraint[0] += change * coefficient;
            self.broken += excess(*constraint);
        }
        for &(gate, weight) in &self.readers[variable] {
            let gate = gate as usize;
            self.margins[gate] += change * weight;
            if self.values[gate] != (self.margins[gate] >= 0) {
                self.stale.push(gate);
            }
        }
        self.work += 10 + 4 * (self.uses[variable].len() + self.readers[variable].len()) as u64;
    }

    /// The variables of the constraints that are broken.
    pub fn culprits(&mut self, found: &mut Vec<u32>) {
        found.clear();
        let broken = self.constraints.iter().zip(&self.members).filter(|each| excess(*each.0) > 0);
        broken.for_each(|each| found.extend(each.1));
        self.work += (self.constraints.len() + found.len()) as u64;
    }

    pub fn settle(&mut self) {
        while let Some(gate) = self.stale.pop() {
            if self.values[gate] != (self.margins[gate] >= 0) {
                self.toggle(gate);
            }
        }
    }
}
