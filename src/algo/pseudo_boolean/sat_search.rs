//! The SAT solver on a trail's system, with lazy constraints added as clauses until it ends.
//!
//! Each lazy constraint rules out the model that violated it and no solution, so the loop is
//! complete. A refutation is cut down to the lemmas that it cites. If the solver has not kept its
//! steps, it is made again from scratch.

use std::collections::BTreeSet;

use super::trail::Contradiction;
use super::tuning::CONFLICTS_PER_MODEL;
use super::{Decision, LazyConstraints, Trail, as_point};
use crate::kernel::constraint::{ClauseSink, Formula, Lit, System};
use crate::kernel::error::{Result, bail};
use crate::kernel::proof::Step;
use crate::run::Run;
use crate::sat::encode::tight::{self, Tight};
use crate::sat::solver::{self, Outcome, Purpose, Solver};

/// A SAT search that can be advanced a little at a time.
pub struct SatSearch<'a> {
    trail: Trail<'a>,
    solver: Box<dyn Solver>,
    /// The added constraints whose clauses the solver has.
    lemmas: Vec<u32>,
    /// The counts that some of those replace.
    omitted: Vec<u32>,
    /// The number of clauses before the lemmas'.
    given: usize,
}

/// The trail's system under its fixed values, without the counts that are tight.
fn reduced(trail: &Trail) -> (System, Vec<Tight>) {
    let tight = tight::tight_counts(trail.system(), |x| trail.value(x) == Some(false));
    (trail.system().reduced(&Vec::from_iter(trail.fixed()), &tight::replaced(&tight)), tight)
}

impl<'a> SatSearch<'a> {
    /// About the most literals that the solver would get.
    pub fn literal_bound(trail: &Trail, run: &Run) -> u64 {
        run.options().encoding.literal_bounds(&reduced(trail).0.constraints)
    }

    /// The solver gets the system and the fixed values. The trail must have no open assumption.
    pub fn new(mut trail: Trail<'a>, run: &Run) -> Result<Self> {
        let (system, tight) = reduced(&trail);
        let omitted = tight::replaced(&tight);
        run.require_formula(run.options().encoding.literal_bounds(&system.constraints))?;
        let mut solver = solver::new_solver(run, Purpose::Prove)?;
        let mut formula = Formula::new(run.options().encoding);
        system.add_to(&mut formula);
        formula.copy_to(solver.as_mut());
        let given = formula.clause_count();

        let mut lemmas = Vec::new();
        for each in &tight {
            let clauses: Vec<_> = each.clauses(trail.system()).collect();
            for (step, constraint) in each.steps().zip(clauses) {
                solver.add_clause(&constraint.clause().unwrap_or_default());
                lemmas.push(trail.add_lemma(step, constraint));
            }
        }
        Ok(Self { trail, solver, lemmas, omitted, given })
    }

    /// Searches for about so many more conflicts, or to the end.
    pub fn advance(
        &mut self,
        lazy: &mut dyn LazyConstraints,
        conflicts: Option<u64>,
        run: &Run,
    ) -> Result<Decision> {
        for _ in 0..conflicts.map_or(u64::MAX, |conflicts| conflicts.div_ceil(CONFLICTS_PER_MODEL))
        {
            run.check()?;
            let model = match self.solver.solve_within(&[], conflicts)? {
                Outcome::Satisfiable(model) => model,
                Outcome::Unsatisfiable => return self.certify(run).map(Decision::Refuted),
                Outcome::Undecided => break,
            };
            let point = as_point(&model, self.trail.system().variables);
            let violated = lazy.separate(&point);
            if violated.is_empty() {
                return Ok(Decision::Solution(model));
            }
            if let Some(solution) = lazy.repair(&point) {
                return Ok(Decision::Solution(solution));
            }
            for (step, constraint) in violated {
                let Some(clause) = constraint
                    .clause()
                    .filter(|clause| !clause.iter().any(|&literal| model.holds(literal)))
                else {
                    bail!(
                        Failed,
                        "a lazy constraint does not rule out the model that called for it"
                    );
                };
                self.solver.add_clause(&clause);
                self.lemmas.push(self.trail.add_lemma(step, constraint));
            }
        }
        Ok(Decision::Undecided)
    }

    /// The solver's own steps, or else those of a second search.
    fn lines(&mut self, units: &[Lit], run: &Run) -> Result<Vec<String>> {
        if let Some(lines) = self.solver.refutation() {
            return Ok(lines);
        }
        let mut formula = Formula::new(run.options().encoding);
        self.trail.system().reduced(units, &self.omitted).add_to(&mut formula);
        self.lemmas.iter().for_each(|&number| {
            formula.add_clause(&self.trail.constraint(number).clause().unwrap_or_default())
        });
        let Some(lines) = solver::refute(&formula, run)? else {
            bail!(Failed, "the solver said \"unsatisfiable\", but the formula has a model");
        };
        Ok(lines)
    }

    fn certify(&mut self, run: &Run) -> Result<Vec<Step>> {
        let units: Vec<Lit> = self.trail.fixed().collect();
        let lines = self.lines(&units, run)?;
        let (kept, lines) = without_unused(&lines, self.given, self.given + self.lemmas.len());
        let step = Step::Lrat {
            encoding: Some(run.options().encoding),
            omitted: self.omitted.clone(),
            constraints: kept.into_iter().map(|place| self.lemmas[place]).collect(),
            units: units.clone(),
            lines,
        };
        match self.trail.close(Contradiction::new(step, units)) {
            Some(steps) => Ok(steps),
            None => bail!(Failed, "a SAT refutation was asked for inside a case"),
        }
    }
}

/// Which of the clauses after the first `given`, up to `all`, the lines cite, counted from 0; and
/// the lines renumbered as if the others were gone.
fn without_unused(lines: &[String], given: usize, all: usize) -> (Vec<usize>, Vec<String>) {
    let hints = |line: &'_ str| -> (String, Vec<usize>) {
        let mut words = line.split_ascii_whitespace().skip(1);
        let clause =
            words.by_ref().take_while(|&word| word != "0").flat_map(|word| [word, " "]).collect();
        (clause, words.filter_map(|word| word.parse().ok()).filter(|&hint| hint > 0).collect())
    };
    let cited: BTreeSet<usize> = lines
        .iter()
        .flat_map(|line| hints(line).1)
        .filter(|&hint| given < hint && hint <= all)
        .collect();
    let cited: Vec<usize> = cited.into_iter().collect();
    let dropped = all - given - cited.len();
    let renumber = |id: usize| match id {
        _ if id <= given => id,
        _ if id <= all => given + 1 + cited.partition_point(|&other| other < id),
        _ => id - dropped,
    };
    let rewrite = |(index, line): (usize, &String)| {
        let (clause, hints) = hints(line);
        let hints: String = hints.into_iter().map(|hint| format!("{} ", renumber(hint))).collect();
        format!("{} {clause}0 {hints}0", renumber(all + 1 + index))
    };
    (
        cited.iter().map(|id| id - given - 1).collect(),
        lines.iter().enumerate().map(rewrite).collect(),
    )
}
