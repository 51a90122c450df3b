//! What to branch on. The choice changes the time alone, never the count.

use super::bound::Guess;
use super::formula::{Formula, Node};
use super::rows::Literal;

/// Each conflict counts so many times the one before.
const RECENCY: f32 = 1.0005;
/// What a row that the relaxation ignores, a variable that it leaves whole, and a neighbour in a
/// clique still count for.
const LEAST_MULTIPLIER: f32 = 0.05;
const LEAST_FRACTION: f32 = 0.05;
const CLIQUE_WEIGHT: f32 = 0.02;

#[derive(Clone, Copy)]
pub enum Branch {
    /// The solutions with the literal, and those without.
    Literal(Literal),
    /// The solutions without the clause, less those that break it: inclusion and exclusion, which
    /// cuts a long clause in one step. It suits plain counts only.
    Clause(usize),
}

/// The variable or clause that comes first in a decomposition.
pub fn by_rank<const W: usize>(formula: &Formula<W>, node: &Node<W>, ranks: &[u32]) -> Branch {
    let (of_variables, of_rows) = ranks.split_at(formula.links.len());
    let variable = node.free.iter().max_by_key(|&variable| of_variables[variable]).unwrap_or(0);
    let clause = (node.open & formula.clauses).iter().max_by_key(|&row| of_rows[row]);
    match clause.filter(|&row| of_rows[row] > of_variables[variable]) {
        Some(row) => Branch::Clause(row),
        None => Branch::Literal((variable, true)),
    }
}

/// Branches where failure is near: on the variables of short rows that have often failed.
pub struct FailFirst {
    failures: Vec<f32>,
    next_failure: f32,
    scores: Vec<f32>,
}

impl FailFirst {
    pub fn new<const W: usize>(formula: &Formula<W>) -> Self {
        let (failures, scores) = (vec![1.0; formula.rows.len()], vec![0.0; formula.links.len()]);
        Self { failures, next_failure: 1.0, scores }
    }

    pub fn note_failure(&mut self, row: usize) {
        self.failures[row] += self.next_failure;
        self.next_failure *= RECENCY;
        if self.next_failure > 1e6 {
            self.failures.iter_mut().for_each(|weight| *weight = (*weight / 1e6).max(1e-6));
            self.next_failure /= 1e6;
        }
    }

    pub fn choose<const W: usize>(&mut self, formula: &Formula<W>, node: &Node<W>) -> Branch {
        node.free.iter().for_each(|variable| self.scores[variable] = 1e-9);
        for row in node.open.iter() {
            let free = formula.rows[row].variables & node.free;
            let share = self.failures[row] / free.len().pow(2) as f32;
            free.iter().for_each(|variable| self.scores[variable] += share);
        }
        let score = |variable: usize| {
            let neighbours = (formula.links[variable].neighbours & node.free).len();
            self.scores[variable] * (4 + neighbours) as f32
        };
        Branch::Literal((highest(node, score), true))
    }

    /// Branches where both sides lower the bound: on a variable that the relaxation leaves far from
    /// whole, and whose rows weigh much in it.
    pub fn choose_fractional<const W: usize>(
        &mut self,
        formula: &Formula<W>,
        node: &Node<W>,
        guess: &Guess,
    ) -> Branch {
        node.free.iter().for_each(|variable| self.scores[variable] = 0.01);
        for row in node.open.iter() {
            let free = formula.rows[row].variables & node.free;
            let share = (guess.multipliers[row] + LEAST_MULTIPLIER) / free.len() as f32;
            free.iter().for_each(|variable| self.scores[variable] += share);
        }
        let score = |variable: usize| {
            let value = guess.values[variable];
            let neighbours = (formula.links[variable].neighbours & node.free).len();
            (self.scores[variable] + CLIQUE_WEIGHT * neighbours as f32)
                * (LEAST_FRACTION + value * (1.0 - value))
        };
        let variable = highest(node, score);
        Branch::Literal((variable, guess.values[variable] > 0.25))
    }
}

fn highest<const W: usize>(node: &Node<W>, score: impl Fn(usize) -> f32) -> usize {
    let scored = node.free.iter().map(|variable| (variable, score(variable)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
}
