//! Where to branch: by pseudo-costs, which strong branching sets until they are reliable.

use super::tableau::{Status, Tableau};
use super::tuning::{INTEGRALITY, MEMORY, RELIABLE, TRIAL_PIVOTS, TRIALS};
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::Lit;

/// The rises in cost that making one literal true has given, for each unit of distance.
#[derive(Clone, Copy, Default)]
struct PseudoCost {
    total: f64,
    trials: u32,
}

pub struct Brancher {
    /// For each variable, of its two values.
    costs: Vec<[PseudoCost; 2]>,
    all: [PseudoCost; 2],
    trial: Tableau,
}

/// A literal to assume, and how far the relaxation has to move for it and for its negation.
#[derive(Clone, Copy)]
pub struct Branch {
    pub literal: Lit,
    pub distances: [f64; 2],
    /// The expected rises in cost.
    pub rises: [f64; 2],
}

impl Branch {
    fn promise(&self) -> f64 {
        self.rises[0].max(1e-6) * self.rises[1].max(1e-6)
    }
}

impl Brancher {
    pub fn new(variables: u32) -> Self {
        let costs = vec![Default::default(); variables as usize + 1];
        Self { costs, all: Default::default(), trial: Tableau::default() }
    }

    fn record(&self, literal: Lit) -> PseudoCost {
        self.costs[literal.var().index()][usize::from(literal.is_positive())]
    }

    pub fn learn(&mut self, literal: Lit, distance: f64, rise: f64) {
        let side = usize::from(literal.is_positive());
        for cost in [&mut self.costs[literal.var().index()][side], &mut self.all[side]] {
            let weight = if cost.trials >= MEMORY { 1.0 - 1.0 / f64::from(MEMORY) } else { 1.0 };
            cost.total = cost.total * weight + rise.max(0.0) / distance.max(1e-9);
            cost.trials = (cost.trials + 1).min(MEMORY);
        }
    }

    fn expected(&self, literal: Lit, distance: f64) -> f64 {
        let known = [self.record(literal), self.all[usize::from(literal.is_positive())]];
        let known = known.into_iter().find(|cost| cost.trials > 0);
        distance * known.map_or(1.0, |cost| cost.total / f64::from(cost.trials))
    }

    /// `None` if the relaxation's solution is whole. The work of the trials is added to the tableau's.
    pub fn choose(
        &mut self,
        tableau: &mut Tableau,
        trail: &mut Trail,
        cutoff: f64,
    ) -> Option<Branch> {
        let fractional = tableau
            .basic_literals()
            .filter(|basic| (INTEGRALITY..1.0 - INTEGRALITY).contains(&basic.1));
        let branch = |(literal, value): (Lit, f64)| {
            let distances = [1.0 - value, value];
            let rises =
                [self.expected(literal, distances[0]), self.expected(!literal, distances[1])];
            Branch { literal, distances, rises }
        };
        let mut candidates: Vec<_> = fractional.map(branch).collect();
        candidates.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
        let gap = cutoff - tableau.cost;
        candidates.truncate(TRIALS);
        for candidate in &mut candidates {
            for (side, literal) in [candidate.literal, !candidate.literal].into_iter().enumerate() {
                if self.record(literal).trials >= RELIABLE {
                    continue;
                }
                let rise = self.try_out(literal, tableau, trail, cutoff);
                self.learn(literal, candidate.distances[side], rise.min(gap).min(1e3));
                candidate.rises[side] = rise;
                if rise > gap {
                    return Some(candidate.oriented(side == 0));
                }
            }
        }
        let best = candidates.into_iter().min_by(|a, b| b.promise().total_cmp(&a.promise()))?;
        Some(best.oriented(best.literal.is_positive()))
    }

    /// The rise in cost after a few pivots with the literal true; infinite if that fails.
    fn try_out(
        &mut self,
        literal: Lit,
        tableau: &mut Tableau,
        trail: &mut Trail,
        cutoff: f64,
    ) -> f64 {
        trail.assume(literal);
        let mut rise = f64::INFINITY;
        if trail.propagate().is_ok() {
            self.trial.copy_from(tableau);
            self.trial.fix(|variable| trail.value(variable));
            if let Status::Optimal | Status::Unfinished = self.trial.solve(cutoff, TRIAL_PIVOTS) {
                rise = self.trial.cost - tableau.cost;
            }
            tableau.work += self.trial.work;
        }
        trail.retract();
        rise
    }
}

impl Branch {
    /// The same split, with its own literal first or else the negation.
    fn oriented(self, keeps: bool) -> Self {
        let swapped = |[first, second]: [f64; 2]| [second, first];
        if keeps {
            self
        } else {
            Self {
                literal: !self.literal,
                distances: swapped(self.distances),
                rises: swapped(self.rises),
            }
        }
    }
}
