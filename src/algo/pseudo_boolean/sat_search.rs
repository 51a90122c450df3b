//! The SAT solver on a trail's system, with lazy constraints added as clauses until it ends.
//!
//! Each lazy constraint rules out the model that violated it and no solution, so the loop is
//! complete. A refutation is made again from scratch with LRAT, and cut down to the lemmas that it
//! cites.

use std::collections::BTreeSet;

use super::trail::Contradiction;
use super::tuning::CONFLICTS_PER_MODEL;
use super::{Decision, LazyConstraints, Trail, as_point};
use crate::kernel::constraint::{ClauseSink, Formula, Lit};
use crate::kernel::error::{Result, bail};
use crate::kernel::proof::Step;
use crate::run::Run;
use crate::sat::solver::{self, Outcome, Purpose, Solver};

/// A SAT search that can be advanced a little at a time.
pub struct SatSearch<'a> {
    trail: Trail<'a>,
    solver: Box<dyn Solver>,
    /// The added constraints whose clauses the solver has.
    lemmas: Vec<u32>,
}

impl<'a> SatSearch<'a> {
    /// The solver gets the system and the fixed values. The trail must have no open assumption.
    pub fn new(trail: Trail<'a>, run: &Run) -> Result<Self> {
        trail.system().require_translatable()?;
        let mut solver = solver::new_solver(run, Purpose::Decide)?;
        trail.system().add_to(solver.as_mut());
        trail.fixed().for_each(|literal| solver.add_clause(&[literal]));
        Ok(Self { trail, solver, lemmas: Vec::new() })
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

    fn certify(&mut self, run: &Run) -> Result<Vec<Step>> {
        let mut formula = Formula::default();
        self.trail.system().add_to(&mut formula);
        let given = formula.clause_count();
        let units: Vec<Lit> = self.trail.fixed().collect();
        self.lemmas.iter().for_each(|&number| {
            formula.add_clause(&self.trail.constraint(number).clause().unwrap_or_default())
        });
        units.iter().for_each(|&unit| formula.add_clause(&[unit]));
        let Some(lines) = solver::refute(&formula, run)? else {
            bail!(Failed, "the solver said \"unsatisfiable\", but the formula has a model");
        };
        let (kept, lines) = without_unused(&lines, given, formula.clause_count());
        let (constraints, unit_places): (Vec<usize>, Vec<usize>) =
            kept.into_iter().partition(|&place| place < self.lemmas.len());
        let constraints = constraints.into_iter().map(|place| self.lemmas[place]).collect();
        let units: Vec<Lit> =
            unit_places.into_iter().map(|place| units[place - self.lemmas.len()]).collect();
        match self.trail.close(Contradiction::new(
            Step::Lrat { constraints, units: units.clone(), lines },
            units,
        )) {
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
