//! The learner's integers: which of them get a step for each value, and what defines each.
//!
//! Steps make better clauses than events do, so an integer gets them all if its values are few, or
//! if something goes through its values anyway.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::load::Loader;
use super::propagation::Hook;
use super::propagators::{AtMost, Hull, Paths, Product, Regions};
use super::state::{Literal, View};
use crate::algo::forms;
use crate::kernel::model::{Diagram, GraphId, Linear, Model, Node, Operation, Term};

/// An integer gets all its steps if its range is narrower than this.
const NARROW: u64 = 130;
/// The same for a number in binary digits, which are poor things to decide on and to learn about.
const NARROW_IN_DIGITS: u64 = 1100;
/// The same for the values of an integer that is asked for one of them, or is in a table.
const FEW_VALUES: usize = 8192;
/// A product or a quotient with more values is left to its bounds.
const FEW_RESULTS: usize = 1024;

struct Integer {
    view: View,
    range: [i64; 2],
    /// Its values, if it has a step for each.
    values: Option<Arc<[i64]>>,
    steps: BTreeMap<i64, Literal>,
}

#[derive(Default)]
pub struct Integers {
    all: Vec<Integer>,
    places: FxHashMap<Term, usize>,
    /// Those whose values are gone through.
    enumerated: FxHashSet<Term>,
    /// The arithmetic nodes that are tables of these terms.
    tables: FxHashMap<Term, Vec<Term>>,
    /// The quotient and the remainder of each division.
    divisions: FxHashMap<[Term; 2], [View; 2]>,
    regions: Vec<(GraphId, Regions)>,
}

impl Integers {
    pub fn new(model: &mut Model) -> Self {
        let (mut integers, mut arithmetic) = (Self::default(), Vec::new());
        for (term, node) in model.nodes() {
            match node {
                Node::Equal(only, _) if only.len() == 1 => integers.enumerated.extend([only[0].0]),
                Node::AllDifferent(terms) | Node::Accepts(_, terms) => {
                    integers.enumerated.extend(terms)
                }
                Node::Arithmetic(operation, pair) => arithmetic.push((term, *operation, *pair)),
                _ => {}
            }
        }
        for (term, operation, pair) in arithmetic {
            let is_few =
                |model: &mut Model, term| model.values(term).is_some_and(|x| x.len() <= FEW_VALUES);
            if let Some(terms) = forms::tabulated(model, operation, pair)
                && terms.iter().chain([&term]).all(|&each| is_few(model, each))
                && (terms != pair || model.values(term).is_some_and(|x| x.len() <= FEW_RESULTS))
            {
                integers.enumerated.extend(terms.iter().chain([&term]));
                integers.tables.insert(term, terms);
            }
        }
        integers
    }
}

impl Loader<'_> {
    /// Whether it has a literal for each value, by which it is best compared with another such.
    pub fn is_enumerated(&self, term: Term) -> bool {
        self.speller.model.has_own_cases(term) || self.integers.tables.contains_key(&term)
    }

    /// Each value of a term that has few, with its literal.
    pub fn cases(&mut self, term: Term) -> Vec<(i64, Literal)> {
        let cases = self.model().cases_of(&term.into()).unwrap_or_default();
        cases.into_iter().map(|(value, bit)| (value, self.literal(bit))).collect()
    }

    fn all_values(&mut self, term: Term) -> Option<Arc<[i64]>> {
        let (is_enumerated, model) =
            (self.integers.enumerated.contains(&term), &mut self.speller.model);
        let [least, most] = model.range(term);
        let narrow = match model.node(term).map(|node| &**node) {
            _ if model.has_own_cases(term) => u64::MAX,
            Some(Node::ComponentWeight(..)) => 0,
            Some(Node::Sum(sum)) if sum.terms.len() < 12 && model.are_truths(&sum.terms) => {
                NARROW_IN_DIGITS
            }
            _ => NARROW,
        };
        let is_narrow = most.abs_diff(least) < narrow;
        let values = (is_narrow || (is_enumerated && narrow > 0)).then(|| model.values(term))??;
        (!values.is_empty() && (is_narrow || values.len() <= FEW_VALUES)).then_some(values)
    }

    fn place(&mut self, term: Term) -> usize {
        if let Some(&place) = self.integers.places.get(&term) {
            return place;
        }
        let (values, mut steps) = (self.all_values(term), BTreeMap::new());
        let ends = values.as_ref().map(|values| [values[0], values[values.len() - 1]]);
        let range = ends.unwrap_or(self.speller.model.range(term));
        match self.speller.model.own_cases(term).as_deref() {
            Some(&[_, (high, bit)]) => steps.extend([(high, self.literal(bit))]),
            Some(&[(_, is_least), (second, _), .., (last, is_most)]) => {
                steps.extend([(second, !self.literal(is_least)), (last, self.literal(is_most))]);
                self.pending.push(term);
            }
            _ => self.pending.push(term),
        }
        let view = self.learner.state.add_integer(range, values.is_some());
        self.integers.places.insert(term, self.integers.all.len());
        self.integers.all.push(Integer { view, range, values, steps });
        self.integers.all.len() - 1
    }

    pub fn integer(&mut self, term: Term) -> View {
        let place = self.place(term);
        self.integers.all[place].view
    }

    /// "The term is at least `least`."
    pub fn step(&mut self, term: Term, least: i64) -> Literal {
        let place = self.place(term);
        let Integer { range, values, steps, .. } = &mut self.integers.all[place];
        if least <= range[0] || least > range[1] {
            return if least <= range[0] { Literal::TRUE } else { Literal::FALSE };
        }
        let least = values.as_ref().map_or(least, |all| all[all.partition_point(|&x| x < least)]);
        *steps.entry(least).or_insert_with(|| self.learner.new_literal())
    }

    /// "If the condition holds, the weighted views add up to `total`."
    fn add_equation(&mut self, terms: &[(View, i64)], total: i64, condition: Literal) {
        for sign in [1, -1] {
            let positive = |&(view, weight): &(View, i64)| {
                (if sign * weight > 0 { view } else { -view }, weight.abs())
            };
            let terms = terms.iter().map(positive).collect();
            self.learner.add_propagator(AtMost { terms, most: sign * total, condition });
        }
    }

    pub fn define_integer(&mut self, term: Term) {
        let (view, Some(node)) = (self.integer(term), self.speller.model.node(term).cloned())
        else {
            return;
        };
        match &*node {
            Node::Cases(cases) => {
                for &(value, bit) in cases {
                    let (is, reaches, passes) =
                        (self.literal(bit), self.step(term, value), self.step(term, value + 1));
                    for clause in
                        [vec![!is, reaches], vec![!is, !passes], vec![is, !reaches, passes]]
                    {
                        self.learner.add_clause(clause);
                    }
                }
            }
            Node::Sum(sum) => self.define_sum(view, sum),
            Node::Select(cases) => {
                let options = Vec::from_iter(
                    cases.iter().map(|case| (self.literal(case.0), self.integer(case.1))),
                );
                options
                    .iter()
                    .for_each(|&(is, item)| self.add_equation(&[(view, 1), (item, -1)], 0, is));
                let negated = options.iter().map(|&(is, item)| (is, -item)).collect();
                self.learner.add_propagator(Hull { target: -view, options: negated });
                self.learner.add_propagator(Hull { target: view, options });
            }
            Node::Max(items) => {
                let mut options = Vec::new();
                for &item in items {
                    self.add_at_least(vec![(term, 1), (item, -1)], 0, Literal::TRUE);
                    let is_greatest =
                        self.model().at_least(&Linear::new(0, [(item, 1), (term, -1)]), 0);
                    options.push((self.literal(is_greatest), -self.integer(item)));
                }
                self.learner.add_clause(options.iter().map(|option| option.0).collect());
                self.learner.add_propagator(Hull { target: -view, options });
            }
            &Node::Arithmetic(operation, pair) if self.tabulate(term, operation, pair) => {}
            &Node::Arithmetic(Operation::Product, pair) => {
                let factors = pair.map(|factor| self.integer(factor));
                self.learner.add_propagator(Product { factors, product: view });
            }
            &Node::Arithmetic(operation, pair) => {
                let part = self.division(pair)[usize::from(operation == Operation::Remainder)];
                self.add_equation(&[(view, 1), (part, -1)], 0, Literal::TRUE);
            }
            &Node::ComponentWeight(id, vertex) => {
                if !self.integers.regions.iter().any(|regions| regions.0 == id) {
                    let graph = self.model().graph(id).clone();
                    let regions = Regions::new(graph.weights.clone(), &self.edges(&graph));
                    self.integers.regions.push((id, regions));
                }
                let mut ours = self.integers.regions.iter_mut().filter(|regions| regions.0 == id);
                ours.next()
                    .into_iter()
                    .for_each(|regions| regions.1.totals[vertex as usize] = Some(view));
            }
            _ => {}
        }
    }

    /// The digits of a number are decided from the highest, which halves its range each time.
    fn define_sum(&mut self, view: View, sum: &Linear) {
        let mut terms = vec![(view, -1)];
        for &(part, weight) in &sum.terms {
            terms.push((self.integer(part), weight));
            if self.model().node(part).is_none() && weight.abs() > 1 {
                self.learner.order.promote(part.index(), f64::from(weight.abs().ilog2()) / 64.0);
            }
        }
        self.add_equation(&terms, -sum.constant, Literal::TRUE);
    }

    /// Defines a product, a quotient or a remainder by a diagram over its operands and itself, if it
    /// has few enough values.
    fn tabulate(&mut self, term: Term, operation: Operation, [a, b]: [Term; 2]) -> bool {
        let Some(mut terms) = self.integers.tables.get(&term).cloned() else { return false };
        let (model, is_chain) = (&mut self.speller.model, terms != [a, b]);
        let (sum, modulus) = match model.node(a).map(|node| &**node) {
            Some(Node::Sum(sum)) if is_chain => (sum.clone(), model.range(b)[0]),
            _ => (Linear::default(), 1),
        };
        terms.push(term);
        let domains = Vec::from_iter(terms.iter().filter_map(|&term| model.values(term)));
        // The state is the result so far.
        let next = |&state: &i64, layer: usize, value: i64| match layer {
            _ if layer + 1 == domains.len() => (state == value).then_some(0),
            _ if is_chain => {
                Some((state + (sum.terms[layer].1 * value).rem_euclid(modulus)) % modulus)
            }
            0 => Some(value),
            _ => (a != b || state == value).then(|| operation.of(state, value)),
        };
        let Some(diagram) =
            Diagram::unfold(&domains, sum.constant.rem_euclid(modulus), next, |_| true)
        else {
            return false;
        };
        let cases = Vec::from_iter(terms.iter().map(|&term| self.cases(term)));
        self.learner.add_propagator(Paths::new(&diagram, &cases, true, Literal::TRUE));
        true
    }

    /// The dividend is the quotient times the divisor, plus a remainder that is less than that.
    fn division(&mut self, pair: [Term; 2]) -> [View; 2] {
        if let Some(&known) = self.integers.divisions.get(&pair) {
            return known;
        }
        let ([lowest, highest], [least, most]) =
            (self.model().range(pair[0]), self.model().range(pair[1]));
        let [dividend, divisor] = pair.map(|term| self.integer(term));
        let ends = |dividend: i64| [dividend.div_euclid(least), dividend.div_euclid(most)];
        let quotients =
            [ends(lowest)[0].min(ends(lowest)[1]), ends(highest)[0].max(ends(highest)[1])];
        let [quotient, left] =
            [quotients, [0, most - 1]].map(|x| self.learner.state.add_integer(x, false));
        let mut multiple = (quotient, least);
        if least < most {
            multiple = (self.learner.state.add_integer([lowest - (most - 1), highest], false), 1);
            self.learner
                .add_propagator(Product { factors: [quotient, divisor], product: multiple.0 });
            let terms = vec![(left, 1), (-divisor, 1)];
            self.learner.add_propagator(AtMost { terms, most: -1, condition: Literal::TRUE });
        }
        self.add_equation(&[multiple, (left, 1), (dividend, -1)], 0, Literal::TRUE);
        *self.integers.divisions.entry(pair).or_insert([quotient, left])
    }

    /// Gives each integer the steps that it lacks, and ties the steps to each other and its bounds.
    pub fn finish_integers(&mut self) {
        let (Integers { all, regions, .. }, learner) =
            (std::mem::take(&mut self.integers), &mut self.learner);
        for Integer { view, values, mut steps, .. } in all {
            for &value in values.iter().flat_map(|values| &values[1..]) {
                steps.entry(value).or_insert_with(|| learner.new_literal());
            }
            let rising = Vec::from_iter(steps);
            rising.windows(2).for_each(|pair| learner.add_clause(vec![!pair[1].1, pair[0].1]));
            // Below a step, the integer is at most the value before that.
            let below = |(place, step): (usize, &(i64, Literal))| {
                (-values.as_ref().map_or(step.0 - 1, |values| values[place]), !step.1)
            };
            let falling = Vec::from_iter(rising.iter().enumerate().rev().map(below));
            for (view, steps) in [(view, rising), (-view, falling)] {
                for &(least, literal) in &steps {
                    learner.hooks[literal.index()].push(Hook::Step(view, least));
                }
                learner.state.set_steps(view, steps);
            }
        }
        regions.into_iter().for_each(|regions| learner.add_propagator(regions.1));
    }
}
