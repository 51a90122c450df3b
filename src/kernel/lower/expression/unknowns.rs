//! Named unknowns as inputs of the model, in the order of their declarations and keys.
//!
//! One of two values takes one input, and one of more takes an input for each. A subset has an input
//! for each item. A wide range has the binary digits of its distance from the start, lowest first.

use serde_json::Value as Json;

use super::{Compiler, Value};
use crate::kernel::board::Board;
use crate::kernel::constraint::Constraint;
use crate::kernel::evaluate::{self, Domain, NamedValues, Unknown};
use crate::kernel::expression::Outcome;
use crate::kernel::model::{Bit, Linear, Role, Row};

/// What an input says: the unknown of this place and these keys has this value or item, or has this
/// binary digit set.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub unknown: usize,
    pub keys: Vec<evaluate::Value>,
    pub value: evaluate::Value,
    pub is_digit: bool,
    pub is_item: bool,
}

fn digit_count([first, last]: [i64; 2]) -> usize {
    (u64::BITS - last.abs_diff(first).leading_zeros()) as usize
}

/// The values that have an input.
fn with_inputs(values: &[evaluate::Value]) -> &[evaluate::Value] {
    if values.len() <= 2 { &values[1..] } else { values }
}

fn count(domain: &Domain) -> usize {
    match domain {
        Domain::Values(values) => with_inputs(values).len(),
        Domain::Range(ends) => digit_count(*ends),
        Domain::Subsets(items) => items.len(),
        Domain::Array(entries) => entries.iter().map(|entry| count(&entry.1)).sum(),
    }
}

pub fn input_count(unknowns: &[Unknown]) -> usize {
    unknowns.iter().map(|unknown| count(&unknown.domain)).sum()
}

pub fn inputs(unknowns: &[Unknown]) -> Vec<Input> {
    fn list(domain: &Domain, unknown: usize, keys: &[evaluate::Value], all: &mut Vec<Input>) {
        let is_digit = matches!(domain, Domain::Range(_));
        let is_item = matches!(domain, Domain::Subsets(_));
        let input = |value| Input { unknown, keys: keys.to_vec(), value, is_digit, is_item };
        match domain {
            Domain::Values(values) => all.extend(with_inputs(values).iter().cloned().map(input)),
            Domain::Range(ends) => {
                all.extend((0..digit_count(*ends)).map(evaluate::Value::count).map(input))
            }
            Domain::Subsets(items) => all.extend(items.iter().cloned().map(input)),
            Domain::Array(entries) => entries.iter().for_each(|(key, inner)| {
                list(inner, unknown, &[keys, std::slice::from_ref(key)].concat(), all);
            }),
        }
    }
    let mut all = Vec::new();
    unknowns.iter().enumerate().for_each(|(place, each)| list(&each.domain, place, &[], &mut all));
    all
}

/// The unknowns' values, given the truth of each of their inputs in turn.
pub fn values_of(
    unknowns: &[Unknown],
    board: &Board,
    truths: &mut dyn Iterator<Item = bool>,
) -> NamedValues {
    fn read(domain: &Domain, board: &Board, truths: &mut dyn Iterator<Item = bool>) -> Json {
        if let Domain::Array(entries) = domain {
            return entries.iter().map(|entry| read(&entry.1, board, truths)).collect();
        }
        let set = (0..count(domain)).zip(truths).filter(|input| input.1).map(|input| input.0);
        let set = Vec::from_iter(set);
        match domain {
            Domain::Values(values) => {
                set.first().map_or(&values[0], |&at| &with_inputs(values)[at]).json(board)
            }
            Domain::Range([first, _]) => {
                set.iter().fold(*first, |sum, at| sum.wrapping_add(1 << at)).into()
            }
            Domain::Subsets(items) => set.iter().map(|&at| items[at].json(board)).collect(),
            Domain::Array(_) => Json::Null,
        }
    }
    unknowns.iter().map(|each| (each.name.clone(), read(&each.domain, board, truths))).collect()
}

impl Compiler<'_> {
    pub(super) fn declare(&mut self, unknowns: &[Unknown]) -> Outcome<()> {
        let mut next = self.model.input_count() - input_count(unknowns) as u32;
        for (unknown, declaration) in unknowns.iter().zip(&self.program.unknowns) {
            let value = self.unknown(&unknown.domain, &mut next);
            self.unknowns.push(value.map_err(|fault| fault.at(declaration.entries.site))?);
        }
        Ok(())
    }

    fn unknown(&mut self, domain: &Domain, next: &mut u32) -> Outcome<Value> {
        let first = *next;
        if !matches!(domain, Domain::Array(_)) {
            *next += count(domain) as u32;
        }
        let mut bits: Vec<_> = (first..*next).map(Bit::input).collect();
        let cases = |values: &[evaluate::Value], bits| {
            Vec::from_iter(values.iter().map(Value::from).zip(bits))
        };
        match domain {
            Domain::Values(values) => {
                if values.len() <= 2 {
                    bits.insert(0, bits.first().map_or(Bit::TRUE, |&second| !second));
                } else {
                    self.model.exclude(&bits, true);
                    let one = Constraint::exactly(1, bits.iter().map(|bit| bit.literal()));
                    self.model.rows.push(Row::Linear(Role::Rule, one));
                }
                self.merge(cases(values, bits))
            }
            Domain::Range([least, most]) => {
                if bits.len() >= 62 {
                    return super::sum::too_large();
                }
                let digits = Linear::of_bits(bits.into_iter().zip((0..).map(|at| 1 << at)));
                let (number, is_within) = self.model.bounded(&digits, most - least);
                self.conditions.push(is_within);
                let number = self.fraction(&number.plus(*least), 1)?;
                self.whole(&number).map(|_| number)
            }
            Domain::Subsets(items) => Ok(Value::guarded(cases(items, bits))),
            Domain::Array(entries) => {
                let each =
                    entries.iter().map(|entry| Ok((self.unknown(&entry.1, next)?, Bit::TRUE)));
                let items = each.collect::<Outcome<_>>()?;
                self.keys
                    .insert(&items, entries.iter().map(|x| Value::from(&x.0)).zip(0..).collect());
                Ok(Value::List(items))
            }
        }
    }
}
