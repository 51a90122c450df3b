//! Simulated annealing on the constraints of any problem.
//!
//! A move adds, removes or shifts a piece, with its images if a symmetry is imposed. The gates and
//! the constraints' sums follow each change, so the amount by which the constraints are broken is
//! always known. That, less a reward for the score, is the energy.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::circuit::Circuit;
use super::tabu;
use super::tuning::{ANNEALING_SHARE, FIRST_COOLING, LONGEST_COOLING};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Patience, Record, Strategy};
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::error::Result;
use crate::kernel::graph::{Position, Subset};
use crate::kernel::lower::place::Spot;
use crate::run::Run;
use crate::solve::place::problem::{Problem, variable};

/// The reward for the heaviest piece. Well below 1, it does not pay to break a constraint for it.
const REWARD: f64 = 0.6;
/// The temperatures at the start and at the end, if all pieces weigh the same.
const HOT: f64 = 0.28;
const COLD: f64 = 0.08;
/// Moves between two changes of temperature.
const MOVES: u32 = 256;

/// Coolings of growing length, each under the next of some subgroups.
pub struct Annealing<'a> {
    problem: &'a Problem,
    subgroups: Vec<Subset>,
    patience: Patience,
    /// What the constraints force on each spot.
    forced: Vec<Option<bool>>,
    /// The spot of each army at each position.
    spot_at: FxHashMap<(usize, Position), Spot>,
    cooling: Option<Cooling<'a>>,
    coolings: usize,
    length: u64,
    random: Xoshiro256PlusPlus,
}

/// Over all placements, where tabu search does not do better.
pub fn build(Given { problem, choices, run }: Given<'_>) -> Option<Annealing<'_>> {
    if choices.is_some_and(tabu::suits) {
        return None;
    }
    Annealing::new(problem, vec![problem.demanded], ANNEALING_SHARE, run.random(2))
}

impl<'a> Annealing<'a> {
    pub fn new(
        problem: &'a Problem,
        subgroups: Vec<Subset>,
        share: f64,
        random: Xoshiro256PlusPlus,
    ) -> Option<Self> {
        // Without gates, constraint weighting does better.
        subgroups.first().and(problem.gates.first())?;
        let mut trail = Trail::new(&problem.system);
        trail.propagate().ok()?;
        let forced = problem.spots().map(|spot| trail.value(variable(spot))).collect();
        let located = |spot| ((problem.army(spot), problem.layout.position(spot)), spot);
        let spot_at = problem.spots().map(located).collect();
        Some(Self {
            problem,
            subgroups,
            patience: Patience::new(share),
            forced,
            spot_at,
            cooling: None,
            coolings: 0,
            length: FIRST_COOLING,
            random,
        })
    }
}

impl Strategy<Knowledge> for Annealing<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let before = known.incumbent.score();
        let cooling = self.cooling.get_or_insert_with(|| {
            let subgroup = self.subgroups[self.coolings % self.subgroups.len()];
            Cooling::new(self.problem, subgroup, &self.forced, self.length)
        });
        let end = cooling.length.min(cooling.circuit.work + work);
        while cooling.circuit.work < end && !known.is_settled() {
            run.check()?;
            cooling.make_moves(known, &self.spot_at, &mut self.random);
        }
        if self.cooling.take_if(|cooling| cooling.circuit.work >= cooling.length).is_some() {
            self.coolings += 1;
            self.length = (self.length * 3 / 2).min(LONGEST_COOLING);
        }
        Ok(self.patience.after(work, known.incumbent.score() > before))
    }
}

/// One fall of the temperature, over the placements that a subgroup fixes.
struct Cooling<'a> {
    problem: &'a Problem,
    subgroup: Subset,
    circuit: Circuit,
    /// The least and the greatest size of a weight in the score.
    extremes: (f64, f64),
    /// The work that it takes.
    length: u64,
    /// The orbits that may be filled or emptied, and the one that each spot is in.
    orbits: Vec<Vec<Spot>>,
    orbit_of: Vec<Option<usize>>,
    filled: Vec<usize>,
    /// The steps of a short move, for each army.
    steps: Vec<Vec<(i32, i32)>>,
}

impl<'a> Cooling<'a> {
    /// With the forced pieces alone.
    fn new(problem: &'a Problem, subgroup: Subset, forced: &[Option<bool>], length: u64) -> Self {
        let around = (-1..=1)
            .flat_map(|row| (-1..=1).map(move |col| (row, col)))
            .filter(|&step| step != (0, 0));
        let steps =
            problem.armies.iter().map(|army| around.clone().chain(army.leaps.clone()).collect());
        let weights = || problem.objective().map(|term| term.1.abs()).filter(|&weight| weight > 0);
        let heaviest = weights().fold(1, i64::max);
        let mut cooling = Self {
            problem,
            subgroup,
            circuit: Circuit::new(problem, Subset::TRIVIAL),
            extremes: (weights().fold(heaviest, i64::min) as f64, heaviest as f64),
            length,
            orbits: Vec::new(),
            orbit_of: vec![None; forced.len()],
            filled: Vec::new(),
            steps: steps.collect(),
        };
        for spot in problem.spots().filter(|&spot| problem.leader(subgroup, spot) == spot) {
            let (orbit, place) = (problem.orbit(subgroup, spot), cooling.orbits.len());
            let value = orbit.iter().filter_map(|&spot| forced[spot as usize]).max();
            orbit.iter().for_each(|&spot| {
                cooling.orbit_of[spot as usize] = value.is_none().then_some(place)
            });
            cooling.orbits.push(orbit);
            if value == Some(true) {
                cooling.toggle(place);
            }
            cooling.orbits.truncate(place + usize::from(value.is_none()));
        }
        cooling.circuit.work = 0;
        cooling
    }

    fn holds(&self, spot: Spot) -> bool {
        self.circuit.values[variable(spot).index()]
    }

    fn toggle(&mut self, orbit: usize) {
        let spots = &self.orbits[orbit];
        spots.iter().for_each(|&spot| self.circuit.toggle(variable(spot).index()));
        self.circuit.settle();
    }

    /// A place in `filled` to empty, and an orbit to fill.
    fn propose(
        &self,
        spot_at: &FxHashMap<(usize, Position), Spot>,
        random: &mut impl Rng,
    ) -> (Option<usize>, Option<usize>) {
        let problem = self.problem;
        let kind = random.random_range(0..8);
        let from = (kind > 1 && !self.filled.is_empty())
            .then(|| random.random_range(0..self.filled.len()));
        let to = match (kind, from) {
            (2, Some(_)) => None,
            (3..=5, Some(from)) => {
                let spot = self.orbits[self.filled[from]][0];
                let (army, (row, col)) = (problem.army(spot), problem.layout.position(spot));
                let target = match self.steps[army].choose(random) {
                    Some(&(up, right)) if kind > 3 || self.steps.len() == 1 => {
                        (army, (row.wrapping_add_signed(up), col.wrapping_add_signed(right)))
                    }
                    _ => (random.random_range(0..self.steps.len()), (row, col)),
                };
                spot_at.get(&target).and_then(|&spot| self.orbit_of[spot as usize])
            }
            (6.., Some(from)) => {
                let army = &problem.armies[problem.army(self.orbits[self.filled[from]][0])];
                self.orbit_of[random.random_range(army.spots.clone()) as usize]
            }
            _ => (!self.orbits.is_empty()).then(|| random.random_range(0..self.orbits.len())),
        };
        (from, to.filter(|&to| !self.holds(self.orbits[to][0])))
    }

    /// Makes some moves at one temperature, and offers each solution that is the best so far.
    fn make_moves(
        &mut self,
        known: &mut Knowledge,
        spot_at: &FxHashMap<(usize, Position), Spot>,
        random: &mut impl Rng,
    ) {
        let problem = self.problem;
        let (lightest, heaviest) = self.extremes;
        let middling = (lightest / heaviest).sqrt();
        let images = f64::from(self.subgroup.order());
        let energy = |cooling: &Self| {
            (cooling.circuit.broken as f64 - REWARD * cooling.circuit.score as f64 / heaviest)
                / images
        };
        let temperature =
            middling * (HOT + (COLD - HOT) * self.circuit.work as f64 / self.length as f64);
        for _ in 0..MOVES {
            if self.circuit.broken == 0 && Some(self.circuit.score) > known.incumbent.score() {
                known.offer(
                    problem,
                    problem.spots().filter(|&spot| self.holds(spot)).collect(),
                    "annealing",
                );
            }
            let (before, (from, to)) = (energy(self), self.propose(spot_at, random));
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
}

/// Close to `exp(-rise)`, in arithmetic that gives the same bits on every platform.
pub fn chance(rise: f64) -> f64 {
    (0..6).fold((1.0 - rise / 64.0).clamp(0.0, 1.0), |power, _| power * power)
}
