//! Simulated annealing on the constraints of any puzzle.
//!
//! A move adds, removes or shifts a piece, with its images if a symmetry is imposed. The gates and
//! the constraints' sums follow each change, so the amount by which the constraints are broken is
//! always known. That, less a reward for the score, is the energy.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::kernel::board::Transform;
use crate::kernel::constraint::Lit;
use crate::kernel::error::Result;
use crate::kernel::model::place::{Layout, Model, Role, Spot};
use crate::kernel::question::place::Puzzle;
use crate::run::Run;

/// The reward for the heaviest piece. Well below 1, it does not pay to break a constraint for it.
const REWARD: f64 = 0.6;
/// The temperatures at the start and at the end, if all pieces weigh the same.
const HOT: f64 = 0.28;
const COLD: f64 = 0.08;
/// Moves between two changes of temperature.
const MOVES: u32 = 256;

/// The values of all the variables, and how far the constraints are from holding.
struct Circuit {
    values: Vec<bool>,
    /// For each variable that is a gate: its true inputs.
    true_inputs: Vec<i32>,
    /// For each variable: the gates that read it, negative if they read its negation.
    readers: Vec<Vec<Lit>>,
    /// For each variable: its constraints and its coefficients.
    uses: Vec<Vec<(u32, i32)>>,
    /// For each constraint: its sum and its limits.
    constraints: Vec<[i32; 3]>,
    broken: i64,
    stale: Vec<usize>,
    work: u64,
}

fn excess([sum, lower, upper]: [i32; 3]) -> i64 {
    ((lower - sum).max(0) + (sum - upper).max(0)).into()
}

impl Circuit {
    /// With no piece on the board.
    fn new(model: &Model) -> Self {
        let variables = model.system.variables as usize + 1;
        let (mut readers, mut uses) = (vec![Vec::new(); variables], vec![Vec::new(); variables]);
        let (mut true_inputs, mut constraints) = (vec![0; variables], Vec::new());
        for (gate, inputs) in (model.layout.spot_count()..).map(Layout::variable).zip(&model.gates)
        {
            inputs
                .iter()
                .for_each(|input| readers[input.var().index()].push(gate.lit(input.is_positive())));
            true_inputs[gate.index()] =
                inputs.iter().filter(|&&input| !input.is_positive()).count() as i32;
        }
        for (_, _, constraint) in model
            .constraints()
            .filter(|constraint| !matches!(constraint.1, Role::Gate | Role::Implied))
        {
            constraint.terms().iter().for_each(|term| {
                uses[term.0.index()].push((constraints.len() as u32, term.1 as i32))
            });
            constraints.push([
                0,
                constraint.lower.unwrap_or(-1 << 30) as i32,
                constraint.upper.unwrap_or(1 << 30) as i32,
            ]);
        }
        let (values, stale) = (vec![false; variables], (0..variables).rev().collect());
        let broken = constraints.iter().copied().map(excess).sum();
        let mut circuit =
            Self { values, true_inputs, readers, uses, constraints, broken, stale, work: 0 };
        circuit.settle();
        circuit
    }

    fn toggle(&mut self, variable: usize) {
        self.values[variable] ^= true;
        let change = if self.values[variable] { 1 } else { -1 };
        for &(constraint, coefficient) in &self.uses[variable] {
            let constraint = &mut self.constraints[constraint as usize];
            self.broken -= excess(*constraint);
            constraint[0] += change * coefficient;
            self.broken += excess(*constraint);
        }
        for &reader in &self.readers[variable] {
            let gate = reader.var().index();
            self.true_inputs[gate] += if reader.is_positive() { change } else { -change };
            if self.values[gate] != (self.true_inputs[gate] > 0) {
                self.stale.push(gate);
            }
        }
        self.work += 8 + 3 * (self.uses[variable].len() + self.readers[variable].len()) as u64;
    }

    fn settle(&mut self) {
        while let Some(gate) = self.stale.pop() {
            if self.values[gate] != (self.true_inputs[gate] > 0) {
                self.toggle(gate);
            }
        }
    }
}

pub struct Annealer<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    circuit: Circuit,
    score: i64,
    /// The orbits that may be filled or emptied, and the one that each spot is in.
    orbits: Vec<Vec<Spot>>,
    orbit_of: Vec<Option<usize>>,
    filled: Vec<usize>,
    /// The steps of a short move, for each army.
    steps: Vec<Vec<(i32, i32)>>,
}

impl<'a> Annealer<'a> {
    /// Searches the placements that the group fixes, from the fixed pieces alone.
    pub fn new(puzzle: &'a Puzzle, model: &'a Model, group: &[Transform]) -> Self {
        let layout = &model.layout;
        let around = (-1..=1)
            .flat_map(|row| (-1..=1).map(move |col| (row, col)))
            .filter(|&step| step != (0, 0));
        let steps =
            puzzle.armies.iter().map(|army| around.clone().chain(army.leaps()).collect()).collect();
        let (circuit, orbit_of) = (Circuit::new(model), vec![None; layout.spot_count() as usize]);
        let mut annealer = Self {
            puzzle,
            model,
            circuit,
            score: 0,
            orbits: Vec::new(),
            orbit_of,
            filled: Vec::new(),
            steps,
        };
        for spot in (0..layout.spot_count()).filter(|&spot| layout.leader(group, spot) == spot) {
            let (army, orbit) = (&puzzle.armies[layout.army(spot)], layout.orbit(group, spot));
            let cells: Vec<_> = orbit.iter().map(|&spot| layout.cell(spot)).collect();
            let place = annealer.orbits.len();
            annealer.orbits.push(orbit);
            if cells.iter().any(|cell| army.fixed.contains(cell)) {
                annealer.toggle(place);
            } else if cells.iter().all(|&cell| army.may_stand_on(cell)) {
                annealer.orbits[place]
                    .iter()
                    .for_each(|&spot| annealer.orbit_of[spot as usize] = Some(place));
                continue;
            }
            annealer.orbits.pop();
        }
        annealer
    }

    fn holds(&self, spot: Spot) -> bool {
        self.circuit.values[Layout::variable(spot).index()]
    }

    fn toggle(&mut self, orbit: usize) {
        let (spots, weights) = (&self.orbits[orbit], &self.model.scoring.weights);
        let worth = weights[self.model.layout.army(spots[0])] * spots.len() as i64;
        self.score += if self.holds(spots[0]) { -worth } else { worth };
        spots.iter().for_each(|&spot| self.circuit.toggle(Layout::variable(spot).index()));
        self.circuit.settle();
    }

    /// A place in `filled` to empty, and an orbit to fill.
    fn propose(&self, random: &mut impl Rng) -> (Option<usize>, Option<usize>) {
        let (layout, board) = (&self.model.layout, &self.puzzle.board);
        let kind = random.random_range(0..8);
        let from = (kind > 1 && !self.filled.is_empty())
            .then(|| random.random_range(0..self.filled.len()));
        let to = match (kind, from) {
            (2, Some(_)) => None,
            (3..=5, Some(from)) => {
                let spot = self.orbits[self.filled[from]][0];
                let (army, cell) = (layout.army(spot), layout.cell(spot));
                let moved =
                    self.steps[army].choose(random).and_then(|&step| board.step(cell, step));
                let moved = moved.filter(|&cell| board.contains(cell));
                let recruited = || layout.spot(random.random_range(0..self.steps.len()), cell);
                let spot = moved
                    .filter(|_| kind > 3 || self.steps.len() == 1)
                    .map_or_else(recruited, |cell| layout.spot(army, cell));
                self.orbit_of[spot as usize]
            }
            (6.., Some(from)) => {
                let army = layout.army(self.orbits[self.filled[from]][0]) as u32;
                let cell = random.random_range(0..layout.cell_count());
                self.orbit_of[(army * layout.cell_count() + cell) as usize]
            }
            _ => (!self.orbits.is_empty()).then(|| random.random_range(0..self.orbits.len())),
        };
        (from, to.filter(|&to| !self.holds(self.orbits[to][0])))
    }

    /// Cools once, over about so much work, and hands over each solution that is the best so far
    /// and scores at least `floor`. It ends early at a score of `enough`.
    pub fn cool(
        &mut self,
        (mut floor, enough): (i64, i64),
        work: u64,
        stream: u64,
        run: &Run,
        found: &mut Option<Vec<Spot>>,
    ) -> Result<()> {
        let mut random = run.random(stream);
        let weights = || {
            self.model
                .scoring
                .weights
                .iter()
                .map(|weight| weight.abs() as f64)
                .filter(|&weight| weight > 0.0)
        };
        let heaviest = weights().fold(1.0, f64::max);
        let middling = (weights().fold(heaviest, f64::min) / heaviest).sqrt();
        let images = self.orbits.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let energy = |search: &Self| {
            (search.circuit.broken as f64 - REWARD * search.score as f64 / heaviest) / images
        };
        self.circuit.work = 0;
        while self.circuit.work < work {
            run.check()?;
            let temperature =
                middling * (HOT + (COLD - HOT) * self.circuit.work as f64 / work as f64);
            for _ in 0..MOVES {
                if self.circuit.broken == 0 && self.score >= floor {
                    *found = Some(
                        (0..self.model.layout.spot_count())
                            .filter(|&spot| self.holds(spot))
                            .collect(),
                    );
                    floor = self.score + 1;
                    if floor > enough {
                        return Ok(());
                    }
                }
                let (before, (from, to)) = (energy(self), self.propose(&mut random));
                let changes = [from.map(|from| self.filled[from]), to];
                changes.into_iter().flatten().for_each(|orbit| self.toggle(orbit));
                if random.random::<f64>() < chance((energy(self) - before) / temperature) {
                    from.map(|from| self.filled.swap_remove(from));
                    self.filled.extend(to);
                } else {
                    changes.into_iter().flatten().for_each(|orbit| self.toggle(orbit));
                }
                self.circuit.work += 50;
            }
        }
        Ok(())
    }
}

/// Close to `exp(-rise)`, in arithmetic that gives the same bits on every platform.
fn chance(rise: f64) -> f64 {
    (0..6).fold((1.0 - rise / 64.0).clamp(0.0, 1.0), |power, _| power * power)
}
