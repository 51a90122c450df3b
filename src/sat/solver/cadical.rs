//! CaDiCaL.
//!
//! Its own proof files are wrong for clauses added through the API, so a tracer collects the steps.

use std::cell::RefCell;
use std::rc::Rc;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};

use super::lrat::Derivation;
use super::{FATAL_VARIABLES, Outcome, Purpose, Solver};
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Result, bail};
use crate::run::Run;

pub struct Cadical {
    solver: CaDiCal,
    run: Run,
    variables: u32,
    clauses: u32,
    trace: Trace,
}

/// The steps so far, or `None` if they are not kept.
type Trace = Rc<RefCell<Option<Derivation>>>;

/// A search that may well end in a model drops its steps at this size, unless a proof was asked
/// for.
const MAX_IDLE_TRACE_BYTES: usize = 1 << 27;

/// A tick stands for a cache line read in the search. This allows for simplifying too.
const WORK_PER_TICK: u64 = 20;

/// Ends the search once its test is true.
struct StopWhen<F>(F);

impl<F: FnMut() -> bool> Terminator for StopWhen<F> {
    fn terminated(&mut self) -> bool {
        (self.0)()
    }
}

impl Cadical {
    pub fn new(run: &Run, purpose: Purpose) -> Result<Self> {
        if let Some(name) = FATAL_VARIABLES.iter().find(|name| std::env::var_os(name).is_some()) {
            bail!(Input, "CaDiCaL cannot run with {name} in the environment: unset it");
        }
        let mut solver = CaDiCal::new();
        let enumerates = i32::from(purpose == Purpose::Enumerate);
        let seed = (run.options().seed % 2_000_000_000) as i32;
        // The environment can change any option, and some abort the process. So all go back to
        // their defaults, and those that this leaves out are set. `factor` would add variables and
        // RAT steps; `lucky` would try its guesses again in every time slice; and `ilb` saves a restart for each model.
        solver.configure("default");
        let options = [
            ("check", 0),
            ("quiet", 1),
            ("factor", 0),
            ("factorcheck", 0),
            ("seed", seed),
            ("lucky", 0),
            ("ilb", 2 * enumerates),
        ];
        for (name, value) in options {
            solver.set(name, value);
        }
        let trace = Trace::default();
        if purpose == Purpose::Prove {
            trace.replace(Some(Derivation::default()));
            solver.connect_proof_tracer1(Tracer(trace.clone()), true, false);
        }
        let (watched, held) = (run.clone(), trace.clone());
        solver.connect_terminator(StopWhen(move || {
            held.borrow_mut().take_if(|steps| {
                let is_idle = !watched.options().proof && steps.bytes() > MAX_IDLE_TRACE_BYTES;
                is_idle || steps.check(&watched).is_err()
            });
            watched.check().is_err()
        }));
        Ok(Self { solver, run: run.clone(), variables: 0, clauses: 0, trace })
    }

    fn derivation(&mut self) -> Option<Derivation> {
        let mut derivation = self.trace.take()?;
        derivation.originals = self.clauses;
        Some(derivation)
    }
}

impl ClauseSink for Cadical {
    fn variable_count(&self) -> u32 {
        self.variables
    }

    fn add_variables(&mut self, count: u32) -> Var {
        self.variables += count;
        self.solver.resize(self.variables as i32);
        Var::new(self.variables - count + 1)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        clause.iter().for_each(|&literal| self.solver.add(literal.to_dimacs()));
        self.solver.add(0);
        self.clauses += 1;
    }
}

impl Solver for Cadical {
    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u64>) -> Result<Outcome> {
        assumptions.iter().for_each(|&literal| self.solver.assume(literal.to_dimacs()));
        if let Some(conflicts) = conflicts {
            self.solver.limit("conflicts", conflicts.try_into().unwrap_or(i32::MAX));
        }
        Ok(match self.solver.solve() {
            Status::SATISFIABLE => Outcome::Satisfiable(
                (1..=self.variables as i32).map(|variable| self.solver.val(variable) > 0).collect(),
            ),
            Status::UNSATISFIABLE => Outcome::Unsatisfiable,
            Status::UNKNOWN => self.run.check().map(|()| Outcome::Undecided)?,
        })
    }

    fn work(&self) -> u64 {
        WORK_PER_TICK * self.solver.get_statistic_value("ticks").max(0) as u64
    }

    fn refutation(&mut self) -> Option<Vec<String>> {
        self.derivation()?.lines().ok()
    }
}

struct Tracer(Trace);

impl ProofTracer for Tracer {
    fn add_original_clause(&mut self, id: i64, _: bool, _: &[i32], restored: bool) {
        if let Some(steps) = self.0.borrow_mut().as_mut().filter(|_| !restored) {
            steps.add_original(id as u64);
        }
    }

    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], hints: &[i64]) {
        let hints = hints.iter().map(|&hint| hint as u64);
        if let Some(steps) = self.0.borrow_mut().as_mut() {
            steps.add_derived(id as u64, clause.iter().copied().map(Lit::from_dimacs), hints);
        }
    }

    fn delete_clause(&mut self, _: i64, _: bool, _: &[i32]) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}

/// The steps to the empty clause, or `None` if the formula has a model. `prepare` runs on the
/// loaded solver before the search.
pub fn derive(
    formula: &Formula,
    run: &Run,
    prepare: impl FnOnce(&mut CaDiCal),
) -> Result<Option<Derivation>> {
    let mut cadical = Cadical::new(run, Purpose::Prove)?;
    let (watched, held) = (run.clone(), cadical.trace.clone());
    let check = move || held.borrow().as_ref().map_or(Ok(()), |steps| steps.check(&watched));
    let stop = check.clone();
    cadical.solver.connect_terminator(StopWhen(move || stop().is_err()));
    formula.copy_to(&mut cadical);
    prepare(&mut cadical.solver);
    match cadical.solve_within(&[], None)? {
        Outcome::Satisfiable(_) => Ok(None),
        Outcome::Unsatisfiable => Ok(cadical.derivation()),
        Outcome::Undecided => {
            check()?;
            bail!(Failed, "CaDiCaL gave up without a verdict")
        }
    }
}
