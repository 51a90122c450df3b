//! Bounds on a component's score, from its linear relaxation.

use super::formula::{Formula, Node, Row};
use super::set::Set;
use crate::algo::lagrangian::{Lagrangian, SCALE};

/// The most rounds of the relaxation at one node.
const ROUNDS: u32 = 6;

/// Where the relaxation was left, for a neighbouring node to go on from.
#[derive(Clone, Default)]
pub struct Guess {
    /// For each variable.
    pub values: Vec<f32>,
    /// For each row, and then for each clique.
    pub multipliers: Vec<f32>,
}

pub struct Bounder {
    pub weights: Vec<i64>,
    pub guess: Guess,
    heaviest: i64,
    relaxation: Lagrangian,
    /// The column of each free variable.
    columns: Vec<u32>,
    /// For each row of the relaxation, its place in the guess.
    places: Vec<usize>,
}

impl Bounder {
    pub fn new<const W: usize>(formula: &Formula<W>, weights: &[i64]) -> Self {
        let multipliers = vec![0.0; formula.rows.len() + formula.cliques.len()];
        Self {
            weights: weights.to_vec(),
            guess: Guess { values: vec![0.0; weights.len()], multipliers },
            heaviest: weights.iter().fold(0, |most, weight| weight.abs().max(most)),
            relaxation: Lagrangian::default(),
            columns: vec![0; weights.len()],
            places: Vec::new(),
        }
    }

    pub fn work(&self) -> u64 {
        self.relaxation.work
    }

    /// A bound by the multipliers in hand.
    pub fn most<const W: usize>(&mut self, formula: &Formula<W>, node: &Node<W>) -> i64 {
        self.load(formula, node);
        let least: i64 = node.free.iter().map(|variable| self.weights[variable].min(0)).sum();
        let most: i64 = node.free.iter().map(|variable| self.weights[variable].max(0)).sum();
        self.relaxation.confirm().div_euclid(SCALE).clamp(least.into(), most.into()) as i64
    }

    /// The variables that must be false, and true, for the score to reach the floor; `None` if it
    /// cannot. Each other value would cost more than the bound has to spare.
    pub fn fix<const W: usize>(
        &mut self,
        formula: &Formula<W>,
        node: &Node<W>,
        floor: i64,
    ) -> Option<[Set<W>; 2]> {
        self.load(formula, node);
        self.relaxation.tighten(Some(floor), ROUNDS);
        let spare = self.relaxation.confirm() - SCALE * i128::from(floor);
        if spare < 0 {
            return None;
        }
        for (variable, value) in node.free.iter().zip(self.relaxation.values()) {
            self.guess.values[variable] = value;
        }
        for (&place, multiplier) in self.places.iter().zip(self.relaxation.multipliers()) {
            self.guess.multipliers[place] = multiplier;
        }
        let mut fixed = [Set::EMPTY; 2];
        for (variable, &cost) in node.free.iter().zip(&self.relaxation.reduced_costs) {
            if cost.abs() > spare {
                fixed[usize::from(cost > 0)].insert(variable);
            }
        }
        Some(fixed)
    }

    fn load<const W: usize>(&mut self, formula: &Formula<W>, node: &Node<W>) {
        self.relaxation.reset(self.heaviest);
        self.places.clear();
        for (column, variable) in (0..).zip(node.free.iter()) {
            self.columns[variable] = column;
            self.relaxation.add_column(self.weights[variable], self.guess.values[variable]);
        }
        node.open.iter().for_each(|number| self.add_row(number, &formula.rows[number], node));
        for (place, clique) in (formula.rows.len()..).zip(&formula.cliques) {
            if (clique.variables & node.free).len() > 1 {
                self.add_row(place, clique, node);
            }
        }
        self.relaxation.work += (3 * formula.cliques.len() + 40 * self.places.len()) as u64;
    }

    fn add_row<const W: usize>(&mut self, place: usize, row: &Row<W>, node: &Node<W>) {
        if !row.is_priced {
            return;
        }
        let need = row.need(node);
        let mut lower = need;
        for group in &row.groups {
            let weight = group.weight.min(need);
            for variable in (group.literals[1] & node.free).iter() {
                self.relaxation.add_term(self.columns[variable], weight);
            }
            for variable in (group.literals[0] & node.free).iter() {
                self.relaxation.add_term(self.columns[variable], -weight);
                lower -= weight;
            }
        }
        self.relaxation.end_row(lower, self.guess.multipliers[place]);
        self.places.push(place);
    }
}
