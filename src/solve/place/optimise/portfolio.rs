//! The general way: the methods take turns, with a budget that grows from round to round.
//!
//! No one of them suits every puzzle, and which does is not known in advance. Each exact method
//! asks for a placement better than the best so far, and any of them may close the question.

use std::cell::OnceCell;

use super::Search;
use super::certify::{MAX_SIMPLEX_CONSTRAINTS, WORK_PER_CONFLICT, branch_and_cut};
use crate::algo::pseudo_boolean::{BranchAndCut, Decision, NoLazyConstraints, Trail};
use crate::answer::Reason;
use crate::kernel::board::{Symmetry, Transform};
use crate::kernel::constraint::{Constraint, System};
use crate::kernel::error::{Error, Result, Stop};
use crate::kernel::limits::MAX_LITERALS;
use crate::sat::encode::place::estimate_literals;
use crate::sat::solver::{Outcome, Purpose, Solver};
use crate::solve::place::backtrack::{Pause, SLICE, Tree, Walk};
use crate::solve::place::choices::Choices;
use crate::solve::place::clauses;
use crate::solve::place::count::{MAX_SWEEP_STATES, Sweep, Swept};
use crate::solve::place::find::{Annealer, Exchanger};
use crate::solve::place::relaxation::Relaxation;

/// The first budget and the last. A unit of work is roughly a nanosecond.
const FIRST_WORK: u64 = 1 << 19;
const MAX_WORK: u64 = 1 << 29;
/// What the solver takes to load a literal.
const WORK_PER_LITERAL: u64 = 40;

/// The methods that keep their state from one floor to the next.
struct Lasting<'a> {
    work: u64,
    round: u64,
    walk: Option<Walk<'a>>,
    sweep: Option<Sweep<'a>>,
    exchanger: Option<Exchanger<'a>>,
    relaxation: Relaxation<'a>,
    /// The groups that may be imposed in the hope of a symmetric solution, the largest first.
    guesses: Vec<&'static [Transform]>,
    /// The solvers that aim at the bound; that bound, and how many consequences they were given.
    probes: [Option<Loaded>; 3],
    premises: (i64, usize),
}

/// A solver, and the work that a conflict costs it.
type Loaded = (Box<dyn Solver>, u64);

/// The methods that are bound to one floor.
#[derive(Default)]
struct Passing<'a> {
    solver: Option<Loaded>,
    simplex: Option<BranchAndCut<'a>>,
}

impl Search<'_> {
    pub(super) fn run_portfolio(&mut self, choices: Option<&Choices>) -> Result<()> {
        let (puzzle, model) = (self.puzzle, self.model);
        if self.refute_by_propagation(choices) {
            return Ok(());
        }
        let symmetries = puzzle.symmetries();
        let tree = choices.and_then(|choices| Tree::new(puzzle, choices));
        let guesses =
            [Symmetry::QuarterTurn, Symmetry::HalfTurn, Symmetry::Diagonal, Symmetry::LeftRight];
        let is_open = |group: &&[Transform]| {
            puzzle.symmetry.is_none()
                && group.iter().all(|transform| symmetries.contains(transform))
        };
        let mut lasting = Lasting {
            probes: Default::default(),
            premises: (self.bound, 0),
            work: FIRST_WORK,
            round: 0,
            walk: tree.as_ref().zip(choices).map(|(tree, choices)| {
                Walk::new(tree, tree.root(), choices.permutations(&symmetries))
            }),
            sweep: Sweep::new(puzzle, model),
            exchanger: choices.and_then(|choices| Exchanger::new(puzzle, choices)),
            relaxation: Relaxation::new(model),
            guesses: guesses.into_iter().map(Symmetry::group).filter(is_open).collect(),
        };
        while !self.is_settled() {
            let (floor, system) = (self.floor(), OnceCell::new());
            let mut passing = Passing::default();
            while !self.is_settled() && self.floor() == floor {
                self.play_lasting(&mut lasting, choices)?;
                if self.floor() == floor {
                    self.play_passing(&mut lasting, &mut passing, &system)?;
                }
            }
        }
        Ok(())
    }

    /// Fixed pieces often leave no choice at all.
    fn refute_by_propagation(&mut self, choices: Option<&Choices>) -> bool {
        let mut trail = Trail::new(&self.model.system);
        let Some(steps) = trail.propagate().err().and_then(|found| trail.close(found)) else {
            return false;
        };
        self.close(Some(steps), "propagation");
        if let Some([first, second]) = choices
            .and_then(|choices| choices.clash)
            .map(|clash| clash.map(|spot| self.model.layout.cell(spot)))
        {
            let text =
                format!("The pieces fixed on {first} and {second} break a rule between them.");
            self.reason = Some(Reason::new("fixed", text));
        }
        true
    }

    fn play_lasting(&mut self, lasting: &mut Lasting, choices: Option<&Choices>) -> Result<()> {
        lasting.round += 1;
        lasting.work = (lasting.work * 3 / 2).min(MAX_WORK);
        let (work, round) = (lasting.work, lasting.round);
        if let Some(exchanger) = &mut lasting.exchanger {
            let mut found = None;
            let ended = exchanger.search(self.bound, 3 * work, 2 * round, self.run, &mut found);
            found.into_iter().for_each(|placement| self.offer(placement, "tabu search"));
            ended?;
        } else {
            self.anneal(self.puzzle.group(), work * 2 / 3, 2 * round)?;
        }
        if let Some(guess) = lasting.guesses.iter().cycle().nth(round as usize) {
            self.anneal(guess, work / 3, 2 * round + 1)?;
        }
        // The other methods aim better at a tight bound, so this goes on for as long as it gains.
        while !self.is_settled() {
            let before = self.bound;
            self.relax(&mut lasting.relaxation, work)?;
            if self.bound == before {
                break;
            }
        }
        if let Some((walk, choices)) = lasting.walk.as_mut().zip(choices) {
            self.walk(walk, choices, 3 * work)?;
        }
        // A sweep cannot pause, so it starts again in every third round, with room for more states.
        if let Some(sweep) = lasting.sweep.as_ref().filter(|_| !self.is_settled() && round % 3 == 1)
        {
            let states = 40 * work / sweep.cost_per_state();
            let states = if work == MAX_WORK {
                MAX_SWEEP_STATES
            } else {
                (states as usize).min(MAX_SWEEP_STATES)
            };
            let (swept, is_last) = match sweep.run(self.floor(), states, true, self.run) {
                Err(Error::Stopped(Stop::Memory { .. })) => (Swept::TooWide, true),
                swept => (swept?, states == MAX_SWEEP_STATES),
            };
            match swept {
                Swept::TooWide => lasting.sweep = lasting.sweep.take().filter(|_| !is_last),
                Swept::NoSolution => self.close(None, "row sweep"),
                Swept::Solved(_, placement) => {
                    self.offer(placement, "row sweep");
                    self.close(None, "row sweep");
                }
            }
        }
        Ok(())
    }

    fn anneal(&mut self, group: &[Transform], work: u64, stream: u64) -> Result<()> {
        if self.is_settled() {
            return Ok(());
        }
        let (mut found, range) = (None, (self.floor().unwrap_or(i64::MIN), self.bound));
        let ended = Annealer::new(self.puzzle, self.model, group)
            .cool(range, work, stream, self.run, &mut found);
        found.into_iter().for_each(|placement| self.offer(placement, "annealing"));
        ended
    }

    fn walk(&mut self, walk: &mut Walk, choices: &Choices, work: u64) -> Result<()> {
        for _ in 0..work / SLICE {
            if self.is_settled() {
                break;
            }
            self.run.check()?;
            match walk.advance(self.floor(), SLICE, false) {
                Pause::Solution(chosen) => self.offer(choices.placement(&chosen), "backtracking"),
                Pause::Counted(_) => {}
                Pause::Finished => self.close(None, "backtracking"),
            }
        }
        Ok(())
    }

    fn play_passing<'s>(
        &mut self,
        lasting: &mut Lasting,
        passing: &mut Passing<'s>,
        system: &'s OnceCell<System>,
    ) -> Result<()> {
        let floor = self.floor();
        let work = if lasting.walk.is_some() { lasting.work / 2 } else { 2 * lasting.work };
        if !self.is_settled() && self.model.system.constraints.len() <= MAX_SIMPLEX_CONSTRAINTS {
            let system = system.get_or_init(|| self.model.system_with(floor));
            let simplex =
                passing.simplex.get_or_insert_with(|| branch_and_cut(system, floor.is_some()));
            match simplex.advance(&mut NoLazyConstraints, lasting.work / 4, self.run)? {
                Decision::Solution(found) => {
                    self.offer(self.model.layout.placement(&found), "branch and cut")
                }
                Decision::Refuted(steps) => self.close(Some(steps), "branch and cut"),
                Decision::Undecided => {}
            }
        }
        // A solver that keeps no budget would never hand back to a method that is better.
        let keeps_budget = crate::sat::solver::keeps_budget(self.run);
        if self.is_settled() || self.floor() != floor || !(keeps_budget || lasting.walk.is_none()) {
            return Ok(());
        }
        if keeps_budget {
            self.probe(lasting, work)?;
        }
        if self.is_settled() || self.floor() != floor {
            return Ok(());
        }
        if passing.solver.is_none() {
            passing.solver = self.load(floor, Vec::new(), work)?;
        }
        // While the gap is wide, a step of one is worth less than a probe.
        let is_far = floor.is_some_and(|floor| floor + 1 < self.bound);
        if let Some(solver) = &mut passing.solver
            && self.ask(solver, if is_far { work / 4 } else { work })?
        {
            self.close(None, "SAT");
        }
        Ok(())
    }

    /// Asks straight for a solution that meets the bound. It has no freedom to spare, which can
    /// make it easier to find than a worse one, and a symmetric one has less still.
    fn probe(&mut self, lasting: &mut Lasting, work: u64) -> Result<()> {
        let has_gap = self.floor().is_some_and(|floor| floor < self.bound);
        let plain = has_gap.then(|| Symmetry::group_of(None));
        let groups = lasting.guesses.iter().copied().take(2).chain(plain);
        let premises = (self.bound, self.sum.consequences(self.model, self.bound).len());
        if std::mem::replace(&mut lasting.premises, premises) != premises {
            lasting.probes = Default::default();
        }
        // The largest group has the smallest search, so it goes first and gets the most.
        for ((group, probe), share) in groups.zip(&mut lasting.probes).zip([1, 8, 8]) {
            if probe.is_none() {
                *probe =
                    self.load(Some(self.bound), self.model.layout.ties(group), 2 * work / share)?;
            }
            let Some(solver) = probe else { continue };
            let is_refuted = self.ask(solver, work / share)?;
            if is_refuted && group.len() == 1 {
                self.limit(self.bound - 1, None, "SAT");
            }
            if self.is_settled() {
                break;
            }
        }
        Ok(())
    }

    /// A solver for the placements that reach the floor, unless loading it would pass the budget.
    fn load(
        &self,
        floor: Option<i64>,
        mut more: Vec<Constraint>,
        work: u64,
    ) -> Result<Option<Loaded>> {
        if let Some(floor) = floor {
            more.push(self.model.demand(floor));
            more.extend(self.sum.consequences(self.model, floor));
        }
        let literals = estimate_literals(self.model.system.constraints.iter().chain(&more));
        if literals > MAX_LITERALS || literals * WORK_PER_LITERAL > 2 * work {
            return Ok(None);
        }
        let solver = clauses::load(self.model, &more, Purpose::Decide, self.run)?;
        Ok(Some((solver, WORK_PER_CONFLICT.max(literals / 8))))
    }

    /// Gives the solver a turn, and says whether it showed that its formula has no model.
    fn ask(&mut self, (solver, cost): &mut Loaded, work: u64) -> Result<bool> {
        let outcome = solver.solve_within(&[], Some(work.div_ceil(*cost)))?;
        if let Outcome::Satisfiable(found) = &outcome {
            self.offer(self.model.layout.placement(found), "SAT");
        }
        Ok(outcome == Outcome::Unsatisfiable)
    }
}
