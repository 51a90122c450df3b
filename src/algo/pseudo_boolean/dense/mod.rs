//! Branch and cut for small, hard systems, on a dense tableau that each case inherits.
//!
//! The search is depth first. A node propagates, solves the relaxation, and is closed once the
//! demand for a score cannot be met. Reduced costs and symmetries fix further variables. The trail
//! confirms all of that in integers. Whatever the relaxation does, the search is complete: at worst
//! it branches until every variable is fixed, where propagation is exact.

mod branching;
mod cuts;
mod tableau;
mod tuning;
mod vector;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::combination::{Multipliers, roundings};
use super::{Contradiction, Decision, Trail};
use crate::kernel::constraint::{Assignment, Constraint, Lit, System, Var};
use crate::kernel::error::Result;
use crate::run::Run;
use branching::{Branch, Brancher};
use cuts::Pool;
use tableau::{Status, Tableau};
use tuning::{
    CUT_ROUNDS, IDLE_SLACK, MARGIN, MAX_NODE_WORK, MAX_TERMS, MAX_VARIABLES, PERTURBATION,
    PIVOTS_AT_A_TIME,
};

/// A node whose first case is being searched.
struct Fork {
    tableau: Tableau,
    branch: Branch,
    /// The part of the whole search that its second case is taken to be.
    rest: f64,
}

pub struct DenseSearch {
    trail: Trail<'static>,
    tableau: Tableau,
    /// One for each open assumption.
    forks: Vec<Fork>,
    spare: Vec<Tableau>,
    pool: Pool,
    brancher: Brancher,
    /// The limit that bounds the cost, as a constraint's number and a multiplier of 1 or -1.
    demand: Option<(u32, i64)>,
    /// The weight that stands for a cost of 1.
    unit: f64,
    /// The branch that led here, with the cost before it, until its rise is known.
    arrival: Option<(Lit, f64, f64)>,
    point: Vec<f64>,
    /// Rounds of cuts that are left before the first branch.
    rounds: u32,
    /// Whether solutions are wanted one by one, each with every variable fixed.
    lists: bool,
    /// The parts of the search that are done, and that this node is taken to be.
    done: f64,
    part: f64,
    other_work: u64,
}

type Visit = std::result::Result<Option<Assignment>, Contradiction>;

impl DenseSearch {
    pub fn suits(system: &System) -> bool {
        let terms: usize = system.constraints.iter().map(|each| each.terms().len()).sum();
        system.variables <= MAX_VARIABLES && terms <= MAX_TERMS
    }

    /// Searches the solutions that score at least `floor`, if one is given. The demand for that is
    /// then the last of the constraints that a proof cites.
    pub fn maximising(mut system: System, objective: &[(Var, i64)], floor: Option<i64>) -> Self {
        let (pool, demand) =
            (Pool::new(&system), floor.map(|_| (system.constraints.len() as u32, 1)));
        let at_least = |floor| Constraint::new(objective.iter().copied(), Some(floor), None);
        system.constraints.extend(floor.map(at_least));
        Self::new(system, pool, objective, demand)
    }

    /// Searches a system that is hard for one limit of one constraint, as if that were the demand.
    pub fn pressing(system: System, (number, sign): (u32, i64)) -> Self {
        let terms = system.constraints[number as usize].terms().iter();
        let objective: Vec<_> =
            terms.map(|&(variable, weight)| (variable, sign * weight)).collect();
        let pool = Pool::new(&system);
        Self::new(system, pool, &objective, Some((number, sign)))
    }

    fn new(
        system: System,
        pool: Pool,
        objective: &[(Var, i64)],
        demand: Option<(u32, i64)>,
    ) -> Self {
        let variables = system.variables;
        let unit = objective.iter().map(|term| term.1.abs()).fold(1, i64::max) as f64;

        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut costs: Vec<f64> =
            (0..=variables).map(|_| random.random_range(PERTURBATION)).collect();
        objective
            .iter()
            .for_each(|&(variable, weight)| costs[variable.index()] -= weight as f64 / unit);

        Self {
            trail: Trail::owning(system),
            tableau: Tableau::new(
                Var::all(variables).map(|variable| (variable, costs[variable.index()])),
            ),
            forks: Vec::new(),
            spare: Vec::new(),
            pool,
            brancher: Brancher::new(variables),
            demand,
            unit,
            arrival: None,
            point: vec![0.0; variables as usize + 1],
            rounds: CUT_ROUNDS,
            lists: false,
            done: 0.0,
            part: 1.0,
            other_work: 0,
        }
    }

    pub fn trail(&mut self) -> &mut Trail<'static> {
        &mut self.trail
    }

    /// From now on every solution is returned, once. A refutation then means that none is left.
    pub fn list_solutions(&mut self) {
        self.lists = true;
        self.trail.forget_proof();
    }

    /// Demands more of a maximising search that began with a floor. All that it has ruled out stays
    /// so.
    pub fn raise_floor(&mut self, floor: i64) {
        if let Some((number, _)) = self.demand {
            self.trail.raise_lower_limit(number, floor);
        }
    }

    /// The work so far, in about nanoseconds.
    pub fn work(&self) -> u64 {
        self.other_work + self.tableau.work + self.pool.work
    }

    /// A guess at the work still to do, from the part of the tree that is closed. There is none
    /// without a demand, where the relaxation seldom closes anything.
    pub fn remaining_work(&self) -> Option<f64> {
        self.demand.map(|_| {
            self.work() as f64 * (1.0 - self.done).max(0.0) / (self.done + self.part / 2.0)
        })
    }

    /// Searches for about `budget` more units of work.
    pub fn advance(&mut self, budget: u64, run: &Run) -> Result<Decision> {
        let end = self.work().saturating_add(budget);
        while self.work() < end {
            run.check()?;
            match self.visit() {
                Ok(None) => {}
                Ok(Some(solution)) => return Ok(Decision::Solution(solution)),
                Err(contradiction) => {
                    if let Some(steps) = self.trail.close(contradiction) {
                        return Ok(Decision::Refuted(steps));
                    }
                    self.trail.require_memory(run)?;
                    self.go_back();
                }
            }
        }
        Ok(Decision::Undecided)
    }

    /// Returns to the node whose first case the trail has just closed.
    fn go_back(&mut self) {
        while self.forks.len() > self.trail.depth() {
            let Fork { tableau, branch, rest } = self.forks.pop().expect("the list is not empty");
            self.done += std::mem::replace(&mut self.part, rest);
            self.other_work += self.tableau.work;
            self.arrival = Some((!branch.literal, branch.distances[1], tableau.cost));
            self.spare.push(std::mem::replace(&mut self.tableau, tableau));
        }
    }

    fn descend(&mut self, branch: Branch) {
        let mut tableau = self.spare.pop().unwrap_or_default();
        self.tableau.drop_slack_rows(IDLE_SLACK);
        tableau.copy_from(&self.tableau);
        self.other_work += std::mem::take(&mut self.tableau.work);
        self.arrival = Some((branch.literal, branch.distances[0], tableau.cost));
        // The case whose cost rises less is taken to be the larger.
        let [own, other] = branch.rises.map(|rise| rise.clamp(1e-3, 1e3));
        let rest = self.part * own / (own + other);
        self.part -= rest;
        self.forks.push(Fork {
            tableau: std::mem::replace(&mut self.tableau, tableau),
            branch,
            rest,
        });
        self.trail.assume(branch.literal);
        self.rounds = 0;
    }

    /// A cost above this cannot meet the demand.
    fn cutoff(&self) -> f64 {
        let Some((number, sign)) = self.demand else { return f64::INFINITY };
        let Constraint { lower, upper, .. } = self.trail.constraint(number);
        let floor = if sign > 0 { *lower } else { upper.map(|upper| -upper) };
        let blur = PERTURBATION.end * self.point.len() as f64 + MARGIN;
        floor.map_or(f64::INFINITY, |floor| blur - floor as f64 / self.unit)
    }

    /// Makes some progress at the current node.
    fn visit(&mut self) -> Visit {
        self.other_work += 12 * self.point.len() as u64;
        self.trail.propagate()?;
        if self.trail.mirror()? {
            return Ok(None);
        }
        let (trail, cutoff) = (&self.trail, self.cutoff());
        self.tableau.fix(|variable| trail.value(variable));
        let status = self.tableau.solve(cutoff, PIVOTS_AT_A_TIME);
        if let Status::Optimal = status {
            for variable in Var::all(trail.system().variables) {
                self.point[variable.index()] = f64::from(trail.value(variable) == Some(true));
            }
            self.tableau.read_point(&mut self.point);
            if self.pool.restore_violated(&self.point, trail, &mut self.tableau) {
                return Ok(None);
            }
        }
        if !matches!(status, Status::Unfinished)
            && let Some((literal, distance, before)) = self.arrival.take()
        {
            self.brancher.learn(literal, distance, self.tableau.cost.min(cutoff) - before);
        }
        match status {
            Status::Optimal => self.split(cutoff),
            Status::Unfinished if self.tableau.work < MAX_NODE_WORK => Ok(None),
            Status::CutOff => {
                self.fix_by_reduced_costs(self.tableau.cost - cutoff + MARGIN)?;
                self.split_blindly()
            }
            Status::Infeasible(row) => {
                let multipliers = self.usable(self.tableau.row_multipliers(row));
                self.other_work += 200 * multipliers.len() as u64;
                roundings(&multipliers)
                    .find_map(|whole| self.trail.refute(&whole))
                    .map_or(Ok(()), Err)?;
                self.split_blindly()
            }
            Status::Unfinished => self.split_blindly(),
        }
    }

    /// Goes on from a node whose relaxation is solved.
    fn split(&mut self, cutoff: f64) -> Visit {
        let margin = self.tableau.dearest_move() - (cutoff - self.tableau.cost);
        if margin > 0.0 && self.fix_by_reduced_costs(margin.min(0.02))? {
            // Those variables had their values already, so only what follows from them is news.
            let before = self.trail.fixed_count();
            self.trail.propagate()?;
            if self.trail.fixed_count() > before {
                return Ok(None);
            }
            self.tableau.fix(|variable| self.trail.value(variable));
        }
        if self.rounds > 0 {
            self.rounds -= 1;
            self.tableau.drop_slack_rows(IDLE_SLACK);
            if self.pool.separate(&self.point, &mut self.trail) {
                return Ok(None);
            }
            self.rounds = 0;
        }
        match self.brancher.choose(&mut self.tableau, &mut self.trail, cutoff) {
            Some(branch) => self.descend(branch),
            None if self.lists => return self.split_blindly(),
            None => {
                let solution: Assignment =
                    self.point[1..].iter().map(|&value| value > 0.5).collect();
                let holds =
                    self.trail.system().constraints.iter().all(|each| each.holds(&solution));
                return if holds { Ok(Some(solution)) } else { self.split_blindly() };
            }
        }
        Ok(None)
    }

    /// Goes on where the relaxation gives no advice, or wrong advice.
    fn split_blindly(&mut self) -> Visit {
        self.trail.propagate()?;
        let all = Var::all(self.trail.system().variables);
        let free = all.clone().filter(|&variable| self.trail.value(variable).is_none());
        let Some(variable) = free.max_by_key(|variable| self.point[variable.index()] > 0.5) else {
            let solution = all.map(|variable| self.trail.value(variable) == Some(true)).collect();
            return if self.lists && self.trail.pass_over() {
                Err(self.trail.exhausted())
            } else {
                Ok(Some(solution))
            };
        };
        self.descend(Branch { literal: variable.positive(), distances: [1.0; 2], rises: [1.0; 2] });
        self.arrival = None;
        Ok(None)
    }

    /// The multipliers that have a limit of their constraint to go with.
    fn usable(&self, multipliers: impl Iterator<Item = (u32, f64)>) -> Vec<(u32, f64)> {
        let has_limit = |&(number, multiplier): &(u32, f64)| {
            let Constraint { lower, upper, .. } = self.trail.constraint(number);
            multiplier.abs() > 1e-9
                && if multiplier > 0.0 { lower.is_some() } else { upper.is_some() }
        };
        multipliers.filter(has_limit).collect()
    }

    /// Adds the demand to the sum that bounds the cost, with multipliers rounded finely enough to
    /// lose less than `margin`. Says whether that fixed anything.
    fn fix_by_reduced_costs(&mut self, margin: f64) -> std::result::Result<bool, Contradiction> {
        let (Some((demand, sign)), unit) = (self.demand, self.unit) else { return Ok(false) };
        let duals = self.usable(self.tableau.duals());
        let scale = (8.0 * duals.len() as f64 / margin / unit).clamp(1.0, 1e7) as u64;
        let scale = scale.next_power_of_two() as i64;
        let whole = duals
            .iter()
            .map(|&(number, dual)| (number, (dual * unit * scale as f64).round() as i64));
        let multipliers: Multipliers =
            whole.filter(|entry| entry.1 != 0).chain([(demand, sign * scale)]).collect();
        self.other_work += 100 * multipliers.len() as u64;
        self.trail.force(multipliers)
    }
}
