//! The functions that make one value of a list whose items may depend on the solution.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::value::Guarded;
use super::{Compiler, Value};
use crate::kernel::expression::{Fault, Function, Outcome, Relation, fault};
use crate::kernel::model::{Bit, Linear};

/// Numbers with a wider range than this are compared with each other, and not value by value.
const WIDEST_BY_VALUE: u64 = 1 << 10;

impl Compiler<'_> {
    /// True, or a list of which every item that is there holds throughout.
    pub(super) fn holds_throughout(&mut self, value: &Value, needs_truths: bool) -> Outcome<Bit> {
        match value {
            Value::List(items) => self.all_hold(items, needs_truths),
            Value::Truth(bit) => Ok(*bit),
            _ if needs_truths => {
                Err(value.unlike("a rule that is true or false, such as a comparison"))
            }
            Value::Runs(_) => Ok(Bit::TRUE),
            _ => self.truth(value),
        }
    }

    fn all_hold(&mut self, items: &[Guarded], needs_truths: bool) -> Outcome<Bit> {
        self.spend(items.len())?;
        let mut implications = Vec::with_capacity(items.len());
        for (item, is_there) in items {
            let holds = self.holds_throughout(item, needs_truths)?;
            implications.push(!self.model.and(*is_there, !holds));
        }
        Ok(self.model.all(implications))
    }

    /// For each item: it is there, and true.
    pub fn truths(&mut self, items: &[Guarded]) -> Outcome<Vec<Bit>> {
        let truth = |(item, is_there): &Guarded| {
            let holds = self.truth(item)?;
            Ok(self.model.and(*is_there, holds))
        };
        items.iter().map(truth).collect()
    }

    pub(super) fn aggregate(&mut self, function: Function, items: &[Guarded]) -> Outcome<Value> {
        use Function as F;
        if matches!(function, F::Distinct | F::AllDifferent | F::AllEqual)
            && !items.is_empty()
            && items.iter().all(|item| matches!(item.0, Value::Cell(_)))
        {
            fault!(
                "this compares the cells themselves: write number(...) or symbol(...) for what they hold"
            );
        }
        let has_lists = items.iter().any(|item| item.0.is_list());
        let are_there = items.iter().all(|item| item.1 == Bit::TRUE);
        Ok(match function {
            F::Len => self.count(items.iter().map(|item| item.1))?,
            F::Sum => self.total(items)?,
            F::Product => {
                let mut factors = Vec::new();
                for (item, is_there) in items {
                    factors.push(
                        self.merge(vec![(item.clone(), *is_there), (Value::whole(1), !*is_there)])?,
                    );
                }
                self.product(&factors)?
            }
            F::All => Value::Truth(self.all_hold(items, false)?),
            F::Any => {
                let truths = self.truths(items)?;
                Value::Truth(self.model.or(truths))
            }
            F::Min | F::Max => self.extreme(items, function == F::Max)?,
            F::Pairs => self.pairs(items)?,
            F::Distinct => self.distinct(items, has_lists)?,
            F::AllEqual if are_there && (has_lists || self.has_wide_numbers(items)?) => {
                let next = items.iter().skip(1);
                let pairs =
                    items.iter().zip(next).map(|(a, b)| self.compare(&a.0, &b.0, Ordering::is_eq));
                let are_equal = pairs.collect::<Outcome<Vec<_>>>()?;
                Value::Truth(self.model.all(are_equal))
            }
            F::AllEqual => {
                let distinct = self.distinct(items, has_lists)?;
                Value::Truth(self.relate(Relation::AtMost, &distinct, &Value::whole(1))?)
            }
            F::AllDifferent
                if are_there && !has_lists && items.iter().any(|item| item.0.varies()) =>
            {
                let codes = self.codes(&Vec::from_iter(items.iter().map(|item| &item.0)))?;
                let terms = codes.iter().map(|code| self.model.term(code)).collect();
                Value::Truth(self.model.all_different(terms))
            }
            F::AllDifferent if has_lists || self.has_wide_numbers(items)? => {
                let repeats = self.repeats(items)?;
                Value::Truth(!self.model.or(repeats.concat()))
            }
            F::AllDifferent => {
                let count = |bits: Vec<Bit>| Linear::of_bits(bits.into_iter().map(|bit| (bit, 1)));
                let counts = self.holders_of_values(items)?.into_values().map(count);
                let each: Vec<_> = counts.map(|count| self.model.at_most(&count, 1)).collect();
                Value::Truth(self.model.all(each))
            }
            _ if has_lists && !items.iter().all(|item| item.0.is_known()) => {
                return Err(Fault::needing_solution(
                    "lists that depend on the solution cannot be sorted: compare them with < or ==",
                ));
            }
            F::Unique => {
                let holders = self.holders_of_values(items)?.into_iter();
                Value::guarded(holders.map(|(value, bits)| (value, self.model.or(bits))))
            }
            _ => {
                let holders = self.holders_of_values(items)?.into_iter();
                Value::guarded(holders.flat_map(|(value, bits)| {
                    bits.into_iter().map(move |bit| (value.clone(), bit))
                }))
            }
        })
    }

    fn has_wide_numbers(&mut self, items: &[Guarded]) -> Outcome<bool> {
        for (item, _) in items.iter().filter(|item| matches!(item.0, Value::Sum(_))) {
            let (terms, _) = self.whole(item)?.0.primitive();
            let [least, most] = self.model.range_of_terms(&terms);
            if most.abs_diff(least) > WIDEST_BY_VALUE {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn distinct(&mut self, items: &[Guarded], has_lists: bool) -> Outcome<Value> {
        let mut firsts = Vec::new();
        if (has_lists && !items.iter().all(|item| item.0.is_known()))
            || self.has_wide_numbers(items)?
        {
            for (item, earlier) in items.iter().zip(self.repeats(items)?) {
                let is_repeat = self.model.or(earlier);
                firsts.push(self.model.and(item.1, !is_repeat));
            }
        } else {
            let holders = self.holders_of_values(items)?.into_values();
            firsts.extend(holders.map(|bits| self.model.or(bits)));
        }
        self.count(firsts)
    }

    /// For each value that an item can have: the conditions under which each item has it.
    pub(super) fn holders_of_values(
        &mut self,
        items: &[Guarded],
    ) -> Outcome<BTreeMap<Value, Vec<Bit>>> {
        let mut holders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (item, is_there) in items {
            if item.is_list() && !item.is_known() {
                return Err(item.unlike("a list that is the same for every solution"));
            }
            for (value, bit) in self.cases(item)? {
                holders.entry(value).or_default().push(self.model.and(bit, *is_there));
                self.spend(1)?;
            }
        }
        Ok(holders)
    }

    /// For each item and each earlier one: both are there, and equal.
    fn repeats(&mut self, items: &[Guarded]) -> Outcome<Vec<Vec<Bit>>> {
        let mut repeats = vec![Vec::new(); items.len()];
        for (place, (item, is_there)) in items.iter().enumerate() {
            self.spend(place)?;
            for (other, is_other_there) in &items[..place] {
                let is_equal = self.relate(Relation::Equal, item, other)?;
                repeats[place].push(self.model.all([is_equal, *is_there, *is_other_there]));
            }
        }
        Ok(repeats)
    }

    /// The greatest item or the least. An item that is not there counts as the tamest value of any.
    fn extreme(&mut self, items: &[Guarded], is_max: bool) -> Outcome<Value> {
        let has_item = self.model.or(items.iter().map(|item| item.1));
        let mistake = if is_max { "this is max of nothing" } else { "this is min of nothing" };
        self.defined_if(has_item, mistake)?;
        if items.iter().all(|item| item.1 == Bit::TRUE && item.0.is_known()) {
            let keys = items.iter().map(|item| item.0.key());
            return Ok(if is_max { keys.max() } else { keys.min() }.unwrap_or(Value::whole(0)));
        }
        let sign = if is_max { 1 } else { -1 };
        let (sums, scale) = self.wholes(items.iter().map(|item| &item.0))?;
        let sums: Vec<_> = sums.iter().map(|sum| sum.times(sign)).collect();
        let tamest = sums.iter().map(|sum| self.model.range_of(sum)[0]).min().unwrap_or(0);
        let or_tamest = |(sum, item): (Linear, &Guarded)| {
            self.model.select(vec![(item.1, sum), (!item.1, tamest.into())])
        };
        let sums: Vec<_> = sums.into_iter().zip(items).map(or_tamest).collect();
        let greatest = self.model.max(&sums);
        self.fraction(&greatest.times(sign), scale)
    }
}
