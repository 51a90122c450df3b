//! Simulated annealing for problems with gates or several armies.
//!
//! A move changes what one or two cells hold, or exchanges that. So it keeps one piece to a cell, and
//! an exchange keeps each army's number too. One move may change a sum by much or by little, so no
//! temperature suits every puzzle. What does is the rate at which moves for the worse are taken:
//! that falls during a cooling, and the temperature follows it like a thermostat.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::circuit::Circuit;
use super::tuning::{ANNEALING_SHARE, FIRST_COOLING, LONGEST_COOLING, NEAR_MISS, NEAR_MISS_SHARE};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Patience, Record, Strategy};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Role, Spot};
use crate::run::Run;
use crate::solve::place::problem::{Problem, variable};

/// The first rate and the last. A search for any solution stays where those are met most often.
const RATES: [f64; 2] = [0.012, 0.002];
const RATES_WITH_GOAL: [f64; 2] = [0.03, 0.0005];
/// The part by which the temperature falls with each move for the worse.
const PACE: f64 = 0.02;
/// While no more constraints than this are broken, most moves start from a cell of one.
const FEW_BROKEN: i64 = 16;
/// What the heaviest term of the score is worth, in broken constraints, from one cooling to the next.
const REWARDS: [f64; 3] = [0.6, 1.5, 3.0];
/// A cooling has so many rates, a power of two.
const STAGES: u32 = 64;
/// The moves between two looks at the clock, and the work of choosing one.
const MOVES: u32 = 64;
const MOVE_WORK: u64 = 40;

/// A cell: its spot in each army that may stand there.
struct Site {
    spots: Vec<Option<Spot>>,
    armies: Vec<usize>,
    may_be_empty: bool,
    holds: Option<usize>,
}

/// The cells, as the constraints that allow each one piece state them.
fn sites(problem: &Problem, subgroup: Subset) -> Vec<Site> {
    let mut is_taken = vec![false; problem.spot_count() as usize];
    let mut groups: Vec<(Vec<Spot>, bool)> = Vec::new();
    for (_, role, constraint) in problem.constraints() {
        let spot = |term: &(_, i64)| problem.spot(term.0).filter(|_| term.1 == 1);
        if role == Role::Rule
            && constraint.upper == Some(1)
            && let Some(spots) = constraint.terms().iter().map(spot).collect::<Option<Vec<_>>>()
            && spots.iter().all(|&spot| !is_taken[spot as usize])
            && spots
                .windows(2)
                .all(|two| problem.layout.position(two[0]) == problem.layout.position(two[1]))
        {
            spots.iter().for_each(|&spot| is_taken[spot as usize] = true);
            groups.push((spots, constraint.admits(0)));
        }
    }
    groups.extend(
        problem.spots().filter(|&spot| !is_taken[spot as usize]).map(|spot| (vec![spot], true)),
    );
    let site = |(mut own, may_be_empty): (Vec<Spot>, bool)| {
        own.retain(|&spot| problem.leader(subgroup, spot) == spot);
        let mut spots = vec![None; problem.armies.len()];
        own.iter().for_each(|&spot| spots[problem.army(spot)] = Some(spot));
        let armies: Vec<_> = own.iter().map(|&spot| problem.army(spot)).collect();
        (!armies.is_empty()).then_some(Site { spots, armies, may_be_empty, holds: None })
    };
    groups.into_iter().filter_map(site).collect()
}

/// One fall of the temperature, over the placements that a subgroup fixes.
struct Cooling {
    subgroup: Subset,
    sites: Vec<Site>,
    circuit: Circuit,
    /// What one point of the score is worth.
    reward: f64,
    temperature: f64,
    rate: f64,
    /// The site of each variable, the variables of the broken constraints, and the fewest broken yet.
    site_of: Vec<Option<usize>>,
    culprits: Vec<u32>,
    least_broken: i64,
    /// The ratio of one rate to the last, and the work at each.
    ratio: f64,
    stage_work: u64,
    stage: u32,
}

/// What some sites are to hold.
type Move = [(usize, Option<usize>); 2];

impl Cooling {
    fn new(
        problem: &Problem,
        subgroup: Subset,
        reward: f64,
        length: u64,
        random: &mut impl Rng,
    ) -> Self {
        let heaviest = problem.objective().map(|term| term.1.abs()).fold(1, i64::max) as f64;
        let [first, last] = if problem.goal.is_some() { RATES_WITH_GOAL } else { RATES };
        let (sites, mut site_of) =
            (sites(problem, subgroup), vec![None; problem.system.variables as usize + 1]);
        for (place, site) in sites.iter().enumerate() {
            site.spots
                .iter()
                .flatten()
                .for_each(|&spot| site_of[variable(spot).index()] = Some(place));
        }
        let mut cooling = Self {
            subgroup,
            sites,
            circuit: Circuit::new(problem, subgroup),
            reward: reward / heaviest / f64::from(subgroup.order()),
            temperature: 0.5,
            rate: first,
            site_of,
            culprits: Vec::new(),
            least_broken: i64::MAX,
            // Square roots give the same bits on every platform.
            ratio: (0..STAGES.ilog2()).fold(last / first, |ratio, _| ratio.sqrt()),
            stage_work: length / u64::from(STAGES),
            stage: 0,
        };
        for place in 0..cooling.sites.len() {
            if !cooling.sites[place].may_be_empty {
                cooling.make([cooling.change(place, random); 2]);
            }
        }
        cooling.circuit.work = 0;
        cooling
    }

    fn energy(&self) -> f64 {
        self.circuit.broken as f64 - self.reward * self.circuit.score as f64
    }

    fn change(&self, place: usize, random: &mut impl Rng) -> (usize, Option<usize>) {
        let site = &self.sites[place];
        let choice = random.random_range(0..site.armies.len() + usize::from(site.may_be_empty));
        let army = site.armies.get(choice).copied();
        (place, if army == site.holds && site.may_be_empty { None } else { army })
    }

    fn propose(&self, random: &mut impl Rng) -> Move {
        let (count, kind) = (self.sites.len(), random.random_range(0..8));
        let culprit = self.culprits.choose(random).and_then(|&of| self.site_of[of as usize]);
        let place = culprit
            .filter(|_| random.random_ratio(4, 5))
            .unwrap_or_else(|| random.random_range(0..count));
        let other = if kind == 0 { (place + 1) % count } else { random.random_range(0..count) };
        let (site, partner) = (&self.sites[place], &self.sites[other]);
        let takes =
            |site: &Site, army: Option<usize>| army.is_none_or(|army| site.spots[army].is_some());
        let may_swap =
            site.holds != partner.holds && takes(site, partner.holds) && takes(partner, site.holds);
        match kind {
            ..5 if may_swap => [(place, partner.holds), (other, site.holds)],
            ..6 => [self.change(place, random), self.change(other, random)],
            _ => [self.change(place, random); 2],
        }
    }

    /// Returns the move that takes it back.
    fn make(&mut self, changes: Move) -> Move {
        let before = changes.map(|(place, _)| (place, self.sites[place].holds));
        for (place, army) in changes {
            let site = &mut self.sites[place];
            let old = std::mem::replace(&mut site.holds, army);
            for spot in
                [old, army].into_iter().filter(|_| old != army).filter_map(|army| site.spots[army?])
            {
                self.circuit.toggle(variable(spot).index());
            }
        }
        self.circuit.settle();
        before
    }

    fn make_moves(&mut self, problem: &Problem, known: &mut Knowledge, random: &mut impl Rng) {
        for _ in 0..MOVES {
            if self.circuit.broken == 0 && Some(self.circuit.score) > known.incumbent.score() {
                let is_filled = |&spot: &Spot| {
                    self.circuit.values[variable(problem.leader(self.subgroup, spot)).index()]
                };
                known.offer(problem, problem.spots().filter(is_filled).collect(), "annealing");
            }
            let before = self.energy();
            let undo = self.make(self.propose(random));
            let rise = self.energy() - before;
            let is_taken = rise <= 0.0 || random.random::<f64>() < chance(rise / self.temperature);
            if rise > 0.0 {
                self.temperature *= 1.0 + PACE * (self.rate - f64::from(u8::from(is_taken)));
            }
            if !is_taken {
                self.make(undo);
            } else if self.circuit.broken > FEW_BROKEN {
                self.culprits.clear();
            } else if undo.iter().any(|&(place, army)| self.sites[place].holds != army) {
                self.circuit.culprits(&mut self.culprits);
                self.least_broken = self.least_broken.min(self.circuit.broken);
            }
            self.circuit.work += MOVE_WORK;
        }
        while self.stage < STAGES
            && self.circuit.work >= self.stage_work * u64::from(self.stage + 1)
        {
            (self.stage, self.rate) = (self.stage + 1, self.rate * self.ratio);
        }
    }
}

/// Coolings of growing length. Every other one is among symmetric placements.
pub struct Annealing<'a> {
    problem: &'a Problem,
    guesses: Vec<Subset>,
    cooling: Option<Cooling>,
    coolings: usize,
    length: u64,
    /// The work that was granted and not yet done, and what a cooling takes to set up.
    credit: i64,
    setup: u64,
    least_broken: i64,
    patience: Patience,
    random: Xoshiro256PlusPlus,
}

pub fn build(Given { problem, choices, run, .. }: Given<'_>) -> Option<Annealing<'_>> {
    let terms: usize = problem.system.constraints.iter().map(|each| each.terms().len()).sum();
    let setup = 100 * terms as u64;
    (choices.is_none()
        && problem.spot_count() > 0
        && (problem.armies.len() > 1 || !problem.gates.is_empty()))
    .then(|| Annealing {
        problem,
        guesses: problem.symmetry_guesses(),
        cooling: None,
        coolings: 0,
        length: FIRST_COOLING.max(4 * setup),
        credit: 0,
        setup,
        least_broken: i64::MAX,
        patience: Patience::new(1.0),
        random: run.random(8),
    })
}

impl Strategy<Knowledge> for Annealing<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        self.credit += work as i64;
        let (score, least_broken) = (known.incumbent.score(), self.least_broken);
        while self.credit > self.setup as i64 * i64::from(self.cooling.is_none())
            && !known.is_settled()
        {
            run.check()?;
            let cooling = self.cooling.get_or_insert_with(|| {
                let guess = self
                    .guesses
                    .iter()
                    .cycle()
                    .nth(self.coolings / 2)
                    .filter(|_| self.coolings % 2 == 1);
                let (subgroup, reward) = (
                    guess.unwrap_or(&self.problem.demanded),
                    REWARDS[self.coolings % REWARDS.len()],
                );
                self.credit -= self.setup as i64;
                Cooling::new(self.problem, *subgroup, reward, self.length, &mut self.random)
            });
            let before = cooling.circuit.work;
            cooling.make_moves(self.problem, known, &mut self.random);
            self.credit -= (cooling.circuit.work - before) as i64;
            self.least_broken = self.least_broken.min(cooling.least_broken);
            if self.cooling.take_if(|cooling| cooling.stage == STAGES).is_some() {
                (self.coolings, self.length) =
                    (self.coolings + 1, (self.length / 4 * 5).min(4 * LONGEST_COOLING));
            }
        }
        let has_gained = known.incumbent.score() > score || self.least_broken < least_broken;
        let is_near = self.problem.goal.is_none() && self.least_broken <= NEAR_MISS;
        self.patience.share = if is_near { NEAR_MISS_SHARE } else { ANNEALING_SHARE };
        Ok(self.patience.after(work, has_gained))
    }
}

/// Close to `exp(-rise)`, in arithmetic that gives the same bits on every platform.
pub fn chance(rise: f64) -> f64 {
    (0..6).fold((1.0 - rise / 64.0).clamp(0.0, 1.0), |power, _| power * power)
}
