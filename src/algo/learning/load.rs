//! From a model to the learner's variables and constraints.
//!
//! A rule is enforced as it stands. Any other truth gets a literal, which is tied to its meaning in
//! both directions. A literal or an integer is handed out at once and defined later, from a list of
//! work, so that a deep model needs no deep recursion.

use rustc_hash::FxHashMap;

use super::implied;
use super::integers::Integers;
use super::propagators::{AtMost, Connected, Paths};
use super::state::{Literal, Reason};
use super::{Goal, Learner};
use crate::algo::forms;
use crate::kernel::encode::{Form, Forms, Speller};
use crate::kernel::error::Result;
use crate::kernel::model::{Bit, Graph, Linear, Model, Node, Property, Row, Term};
use crate::run::Run;

/// An OR inside a rule's clause is written out if it has at most this many bits.
const MOST_WRITTEN_OUT: usize = 8;
/// About what the learner holds for an input or a node, and for an operand.
const BYTES_PER_NODE: u64 = 250;
const BYTES_PER_OPERAND: u64 = 24;

pub(super) struct Loader<'a> {
    pub learner: Learner,
    pub speller: Speller<'a>,
    pub integers: Integers,
    /// The literal of each truth, by its term.
    literals: Vec<Option<Literal>>,
    /// The terms that have a literal or an integer, and no definition yet.
    pub pending: Vec<Term>,
    /// The most vertices that the rules let a connected set have.
    sizes: FxHashMap<Term, usize>,
}

pub(super) fn load(mut model: Model, run: &Run) -> Result<Learner> {
    let nodes = model.node_count() as u64 + u64::from(model.input_count());
    run.require_memory(BYTES_PER_NODE * nodes + BYTES_PER_OPERAND * model.size())?;
    implied::add_rules(&mut model);
    let (sizes, integers) = (implied::connected_sizes(&model), Integers::new(&mut model));
    let (rows, rules) = (std::mem::take(&mut model.rows), std::mem::take(&mut model.rules));
    let (goal, inputs) = (model.goal.take(), model.input_count());
    let all_different = |(term, node): (Term, &Node)| match node {
        Node::AllDifferent(terms) => Some((term, terms.clone())),
        _ => None,
    };
    let listed = Vec::from_iter(model.nodes().filter_map(all_different));
    let by_values = listed.into_iter().filter(|each| forms::has_few_values(&mut model, &each.1));
    let forms: Forms = by_values.map(|each| (each.0, Form::Direct)).collect();

    let mut learner = Learner { inputs, ..Learner::default() };
    let literals = Vec::from_iter((0..=inputs).map(|_| Some(learner.new_literal())));
    learner.state.assign(Literal::TRUE, Reason::None);
    let speller = Speller::new(model, &forms);
    let mut loader = Loader { learner, speller, integers, literals, pending: Vec::new(), sizes };
    rows.iter().for_each(|row| loader.add_row(row));
    for (turn, rule) in rules.into_iter().enumerate() {
        loader.require(rule, Literal::TRUE)?;
        if turn % 4096 == 4095 {
            run.check()?;
        }
    }
    goal.iter().for_each(|goal| loader.set_goal(goal));
    for turn in 1u64.. {
        let Some(term) = loader.pending.pop() else { break };
        loader.define(term)?;
        if turn % 4096 == 0 {
            run.check()?;
        }
    }
    loader.finish_integers();
    loader.learner.state.work += 150 * loader.learner.state.assigned.len() as u64;
    Ok(loader.learner)
}

impl Loader<'_> {
    pub fn model(&mut self) -> &mut Model {
        &mut self.speller.model
    }

    fn named(&self, bit: Bit) -> Option<Literal> {
        let literal = match bit.known() {
            Some(_) => Literal::TRUE,
            None => (*self.literals.get(bit.term().index())?)?,
        };
        Some(if bit.is_positive() { literal } else { !literal })
    }

    pub fn literal(&mut self, bit: Bit) -> Literal {
        if let Some(literal) = self.named(bit) {
            return literal;
        }
        let literal = match self.speller.model.node(bit).map(|node| &**node) {
            Some(&Node::AtLeast(ref terms, least)) if terms.len() == 1 => {
                self.step(terms[0].0, least)
            }
            _ => {
                self.pending.push(bit.term());
                self.learner.new_literal()
            }
        };
        let index = bit.term().index();
        self.literals.resize(self.literals.len().max(index + 1), None);
        self.literals[index] = Some(literal);
        if bit.is_positive() { literal } else { !literal }
    }

    /// "If the condition holds, one of the bits does."
    pub fn add_clause(&mut self, condition: Literal, bits: impl IntoIterator<Item = Bit>) {
        let clause = bits.into_iter().map(|bit| self.literal(bit)).chain([!condition]).collect();
        self.learner.add_clause(clause);
    }

    fn add_row(&mut self, row: &Row) {
        let Row::Linear(_, row) = row else { return };
        let terms =
            Vec::from_iter(row.terms().iter().map(|term| (self.literal(term.0.into()), term.1)));
        // Of the values of a variable, taking one says more than leaving one out.
        if (row.lower, row.upper) == (Some(1), Some(1)) {
            terms.iter().for_each(|term| self.learner.order.prefer(term.0));
        }
        if let Some(upper) = row.upper {
            let negated = terms.iter().map(|term| (term.0, -term.1)).collect();
            self.learner.add_sum(negated, -upper, Literal::TRUE);
        }
        if let Some(lower) = row.lower {
            self.learner.add_sum(terms, lower, Literal::TRUE);
        }
    }

    fn set_goal(&mut self, goal: &Linear) {
        if !self.model().are_truths(&goal.terms) {
            let term = self.model().term(goal);
            self.learner.goal = Goal::Integer(self.integer(term));
            return self.prefer_large(term, true);
        }
        let terms =
            Vec::from_iter(goal.terms.iter().map(|term| (self.literal(term.0.bit()), term.1)));
        terms
            .iter()
            .for_each(|&(x, weight)| self.learner.order.prefer(if weight > 0 { x } else { !x }));
        let (row, constant) = self.learner.add_open_sum(terms);
        self.learner.goal = Goal::Weighted { row, floor: goal.constant + constant };
    }

    /// Has the binary digits in a sum tried first in the way that makes it large, or else small.
    fn prefer_large(&mut self, term: Term, is_large: bool) {
        match self.speller.model.node(term).cloned().as_deref() {
            Some(Node::Sum(sum)) => {
                sum.terms
                    .iter()
                    .for_each(|&(part, weight)| self.prefer_large(part, is_large == (weight > 0)));
            }
            None => self.learner.order.prefer(Literal::new(term.index(), is_large)),
            _ => {}
        }
    }

    /// Enforces a rule under a condition, and names as few of its parts as it can.
    fn require(&mut self, rule: Bit, condition: Literal) -> Result<()> {
        let mut pending = vec![(rule, condition)];
        while let Some((bit, condition)) = pending.pop() {
            let model = &self.speller.model;
            match model.disjuncts(bit) {
                _ if self.named(bit).is_some() => self.add_clause(condition, [bit]),
                Some(parts) if !bit.is_positive() => {
                    pending.extend(parts.iter().map(|&x| (!x, condition)))
                }
                Some(&[a, b])
                    if condition == Literal::TRUE
                        && self.named(a).is_some() != self.named(b).is_some()
                        && [a, b]
                            .iter()
                            .all(|&x| !x.is_positive() || model.disjuncts(x).is_none()) =>
                {
                    let (guard, rest) = if self.named(a).is_some() { (a, b) } else { (b, a) };
                    pending.push((rest, !self.literal(guard)));
                }
                Some(parts) => {
                    let inner = |&part: &Bit| {
                        let is_open = part.is_positive() && self.named(part).is_none();
                        model
                            .disjuncts(part)
                            .filter(|bits| is_open && bits.len() <= MOST_WRITTEN_OUT)
                    };
                    let written = parts
                        .iter()
                        .flat_map(|part| inner(part).unwrap_or(std::slice::from_ref(part)));
                    self.add_clause(condition, Vec::from_iter(written.copied()));
                }
                None => pending.extend(self.enforce(bit, condition)?.map(|same| (same, condition))),
            }
        }
        Ok(())
    }

    fn define(&mut self, term: Term) -> Result<()> {
        let Some(node) =
            self.speller.model.node(term).cloned().filter(|_| self.model().is_truth(term))
        else {
            self.define_integer(term);
            return Ok(());
        };
        let (bit, literal) = (term.bit(), self.literal(term.bit()));
        let same = match &*node {
            Node::Graph(Property::Components(2), id) => {
                let graph = self.model().graph(*id).clone();
                let vertices = graph.vertices.iter().map(|&vertex| self.literal(vertex)).collect();
                let most = self.sizes.get(&term).copied().unwrap_or(usize::MAX);
                let connected = Connected::new(!literal, vertices, &self.edges(&graph), most);
                self.learner.add_propagator(connected);
                return Ok(());
            }
            _ => self.enforce(bit, literal)?.unwrap_or(bit),
        };
        // What has been spelled out as an OR is defined as that, with no literal between.
        match self.speller.model.disjuncts(same).map(<[Bit]>::to_vec) {
            Some(parts) => {
                let any = if same.is_positive() { literal } else { !literal };
                parts.iter().for_each(|&part| self.add_clause(!any, [!part]));
                self.add_clause(any, parts);
            }
            None if same == bit => drop(self.enforce(!bit, !literal)?),
            None => [(literal, same), (!literal, !same)]
                .into_iter()
                .for_each(|x| self.add_clause(x.0, [x.1])),
        }
        Ok(())
    }

    /// Each edge once, from its lesser end.
    pub fn edges(&mut self, graph: &Graph) -> Vec<(usize, usize, Literal)> {
        let edge = |&((a, b), bit): &((usize, usize), Bit)| (a.min(b), a.max(b), self.literal(bit));
        let mut edges = Vec::from_iter(graph.arrows.iter().map(edge));
        edges.sort_unstable();
        edges.dedup();
        edges.retain(|edge| edge.0 != edge.1);
        edges
    }

    /// "If the condition holds, so does the bit." Where the learner has no constraint of that kind,
    /// it adds nothing, and returns a bit that says the same.
    fn enforce(&mut self, bit: Bit, condition: Literal) -> Result<Option<Bit>> {
        let (Some(node), holds) = (self.speller.model.node(bit).cloned(), bit.is_positive()) else {
            return Ok(Some(bit));
        };
        match &*node {
            Node::Or(_) => return Ok(Some(bit)),
            Node::AtLeast(terms, _) if terms.len() == 1 => self.add_clause(condition, [bit]),
            Node::Graph(Property::Components(2), _) => self.add_clause(condition, [bit]),
            Node::AtLeast(terms, least) => {
                let (sign, least) = if holds { (1, *least) } else { (-1, 1 - least) };
                self.add_at_least(
                    terms.iter().map(|term| (term.0, sign * term.1)).collect(),
                    least,
                    condition,
                );
            }
            Node::Equal(pair, total)
                if pair.len() == 2 && pair.iter().all(|x| self.is_enumerated(x.0)) =>
            {
                self.equate_values([pair[0], pair[1]], *total, holds, condition);
            }
            Node::Equal(terms, total) => {
                let (sum, model) = (Linear { constant: 0, terms: terms.clone() }, self.model());
                let sides = [model.at_least(&sum, *total), model.at_most(&sum, *total)];
                return Ok(Some(model.all(sides).signed(holds)));
            }
            Node::Accepts(diagram, terms) => {
                let cases = Vec::from_iter(terms.iter().map(|&term| self.cases(term)));
                self.learner.add_propagator(Paths::new(diagram, &cases, holds, condition));
            }
            _ => return self.speller.spell_out(bit),
        }
        Ok(None)
    }

    /// "If the condition holds, the weighted terms add up to at least `least`."
    pub fn add_at_least(&mut self, terms: Vec<(Term, i64)>, least: i64, condition: Literal) {
        if self.model().are_truths(&terms) {
            let terms = terms.iter().map(|term| (self.literal(term.0.bit()), term.1)).collect();
            return self.learner.add_sum(terms, least, condition);
        }
        let negated = |&(term, weight): &(Term, i64)| {
            let view = self.integer(term);
            (if weight > 0 { -view } else { view }, weight.abs())
        };
        let terms = terms.iter().map(negated).collect();
        self.learner.add_propagator(AtMost { terms, most: -least, condition });
    }

    /// "If the condition holds, the two terms add up to `total`", or unless `are_equal` to anything
    /// else. Each value of one has at most one partner among those of the other.
    fn equate_values(
        &mut self,
        pair: [(Term, i64); 2],
        total: i64,
        are_equal: bool,
        condition: Literal,
    ) {
        let cases = pair.map(|term| self.cases(term.0));
        for (ours, theirs) in [(0, 1), (1, 0)].into_iter().take(1 + usize::from(are_equal)) {
            for &(value, is_value) in &cases[ours] {
                let (rest, weight) = (total - pair[ours].1 * value, pair[theirs].1);
                let place = cases[theirs].binary_search_by_key(&(rest / weight), |case| case.0);
                let partner = place.ok().filter(|_| rest % weight == 0);
                let partner = partner.map_or(Literal::FALSE, |place| cases[theirs][place].1);
                self.learner.add_clause(vec![
                    !condition,
                    !is_value,
                    if are_equal { partner } else { !partner },
                ]);
            }
        }
    }
}
