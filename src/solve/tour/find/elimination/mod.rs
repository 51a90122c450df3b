//! Finding a Hamiltonian cycle by bucket elimination, with the SAT solver for what is too wide.
//!
//! This is dynamic programming over a tree decomposition. It settles a graph of small treewidth in
//! time linear in its size, however few cycles it has. In a wider graph it replaces each part that
//! hangs on a few vertices by the table of its ways, so the solver never searches within one.

mod forest;
mod order;
mod remainder;
mod representatives;
mod table;

use forest::Forest;
use remainder::Remainder;

use super::{Candidates, Cycles, Joiner, TwoFactor};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::sat::solver::{Outcome, keeps_budget};
use crate::solve::tour::tuning::WORK_PER_CONFLICT;

/// The work, in about nanoseconds, for a pair of states.
const WORK_PER_PAIR: u64 = 60;
/// The same for a model of the solver, for each vertex of the graph.
const WORK_PER_MODEL: u64 = 1500;
/// The vertices that joining may visit after each model, for each vertex of the graph.
const JOINING_VISITS: u64 = 10;

/// How a time slice ended.
pub enum Progress {
    Found(Vec<u32>),
    Searching,
    /// There is no cycle, or this is not the way to find one. That comes with no certificate.
    Exhausted,
}

pub struct Elimination<'a> {
    candidates: &'a Candidates,
    forest: Forest,
    remainder: Option<Remainder>,
    models: u64,
}

impl<'a> Elimination<'a> {
    pub fn new(candidates: &'a Candidates) -> Self {
        Self { candidates, forest: Forest::new(candidates), remainder: None, models: 0 }
    }

    pub fn advance(&mut self, work: u64, run: &Run) -> Result<Progress> {
        if !self.forest.advance(work / WORK_PER_PAIR, run)? {
            return Ok(Progress::Searching);
        }
        let tables = &self.forest.tables;
        if tables.is_empty() || tables.iter().any(|table| table.states.is_empty()) {
            return Ok(Progress::Exhausted);
        }
        if tables[tables.len() - 1].boundary.is_empty() {
            let mut cycles = Cycles::default();
            let factor = self.factor(vec![(tables.len() - 1, 0)]);
            return Ok(factor.map_or(Progress::Exhausted, |factor| {
                cycles.trace(&factor);
                Progress::Found(cycles.vertices(0).to_vec())
            }));
        }
        if !keeps_budget(run) || (self.remainder.is_none() && !self.forest.has_shrunk()) {
            return Ok(Progress::Exhausted);
        }
        let mut remainder =
            self.remainder.take().map_or_else(|| Remainder::new(&self.forest, run), Ok)?;
        let progress = self.search(&mut remainder, work, run);
        self.remainder = Some(remainder);
        progress
    }

    /// The edges of tables in these states, if they give every vertex two.
    fn factor(&self, states: Vec<(usize, u32)>) -> Option<TwoFactor<'a>> {
        let mut factor = TwoFactor::new(self.candidates);
        self.forest.edges(states).into_iter().for_each(|(u, v)| factor.offer(u, v));
        (0..factor.graph.vertex_count()).all(|vertex| factor.is_full(vertex)).then_some(factor)
    }

    fn search(&mut self, remainder: &mut Remainder, work: u64, run: &Run) -> Result<Progress> {
        let vertices = self.forest.vertex_count() as u64;
        for _ in 0..=work / (WORK_PER_MODEL * vertices) {
            run.check()?;
            let model = match remainder.solve(work / WORK_PER_CONFLICT)? {
                Outcome::Satisfiable(model) => model,
                Outcome::Unsatisfiable => return Ok(Progress::Exhausted),
                Outcome::Undecided => break,
            };
            let Some(factor) = self.factor(remainder.states(&model)) else {
                return Ok(Progress::Exhausted);
            };
            self.models += 1;
            let mut joiner = Joiner::new(factor, &[], run.random(self.models));
            if joiner.advance(0, run)? {
                return Ok(Progress::Found(joiner.cycles.vertices(0).to_vec()));
            }
            remainder.cut_off(&joiner.cycles, &model);

            // Cuts around the larger cycles that joining leaves are the ones that lead to a tour.
            let subtours = joiner.cycles.count();
            if joiner.advance(JOINING_VISITS * vertices, run)? {
                return Ok(Progress::Found(joiner.cycles.vertices(0).to_vec()));
            }
            if joiner.cycles.count() < subtours {
                remainder.cut_off(&joiner.cycles, &model);
            }
        }
        Ok(Progress::Searching)
    }
}
