//! Going through the values that a value can have, and putting the results together again.

use std::collections::BTreeMap;

use super::value::Guarded;
use super::{Compiler, Value};
use crate::kernel::expression::{Number, Outcome, fault};
use crate::kernel::model::{Bit, MAX_CASES};

/// A test of a sum with more values than this becomes a table of the sum's terms.
const MOST_TESTED_BY_CASES: usize = 64;
/// The most values of a sum that are put to such a test.
const MAX_TESTED: usize = 1 << 21;

pub(super) type OfKnown<'f, 'a> = &'f mut dyn FnMut(&mut Compiler<'a>, &[Value]) -> Outcome<Value>;

impl<'a> Compiler<'a> {
    /// The known values that a value can have, of whose conditions exactly one holds.
    pub fn cases(&mut self, value: &Value) -> Outcome<Vec<Guarded>> {
        match value {
            Value::Choice(cases) => return Ok(cases.to_vec()),
            _ if !value.varies() => return Ok(vec![(value.key(), Bit::TRUE)]),
            _ => {}
        }
        let (sum, scale) = self.whole(value)?;
        let Some(cases) = self.model.cases_of(&sum) else {
            fault!(
                "this has to go through each value of a number, and the limit is {MAX_CASES} values"
            )
        };
        self.spend(cases.len())?;
        let possible = cases.into_iter().filter(|case| case.1 != Bit::FALSE);
        Ok(possible.map(|(total, bit)| (Value::Number(Number::new(total, scale)), bit)).collect())
    }

    /// The value beside the one condition that holds.
    pub fn merge(&mut self, mut cases: Vec<Guarded>) -> Outcome<Value> {
        cases.retain(|case| case.1 != Bit::FALSE);
        self.spend(cases.len())?;
        let values = || cases.iter().map(|case| &case.0);
        if values().all(|value| *value == cases[0].0) {
            return Ok(cases.pop().map_or(Value::whole(0), |case| case.0));
        }
        if values().all(|value| matches!(value, Value::Truth(_))) {
            if values().all(Value::is_known) {
                let cases = cases.iter().map(|case| (case.0 == Value::Truth(Bit::TRUE), case.1));
                return Ok(Value::Truth(self.model.among(cases)));
            }
            let mut implications = Vec::new();
            for (value, condition) in &cases {
                let holds = self.truth(value)?;
                implications.push(self.model.or([!*condition, holds]));
            }
            return Ok(Value::Truth(self.model.all(implications)));
        }
        if values().any(Value::is_list) {
            return self.merge_lists(&cases);
        }
        if values().all(Value::is_numeric) && values().any(|value| matches!(value, Value::Sum(_))) {
            let (sums, scale) = self.wholes(values())?;
            let selected = self.model.select(cases.iter().map(|case| case.1).zip(sums).collect());
            return self.fraction(&selected, scale);
        }
        if values().all(|value| !value.varies())
            && cases.is_sorted_by(|a, b| a.0 < b.0)
            && values().all(|x| !matches!(x, Value::Truth(_)))
        {
            let sure = cases.iter().find(|case| case.1 == Bit::TRUE).map(|case| case.0.clone());
            return Ok(sure.unwrap_or_else(|| Value::Choice(cases.into())));
        }
        let mut ways: BTreeMap<Value, Vec<Bit>> = BTreeMap::new();
        for (value, condition) in &cases {
            for (value, bit) in self.cases(value)? {
                ways.entry(value).or_default().push(self.model.and(bit, *condition));
            }
        }
        let mut cases: Vec<_> =
            ways.into_iter().map(|(value, ways)| (value, self.model.or(ways))).collect();
        cases.retain(|case| case.1 != Bit::FALSE);
        Ok(if cases.len() > 1 {
            Value::Choice(cases.into())
        } else {
            cases.pop().map_or(Value::whole(0), |case| case.0)
        })
    }

    /// Item by item if the lists have one length; otherwise each list's items, under its condition.
    fn merge_lists(&mut self, cases: &[Guarded]) -> Outcome<Value> {
        let mut items = Vec::new();
        if let Ok(lists) =
            cases.iter().map(|case| case.0.fixed_items()).collect::<Outcome<Vec<_>>>()
            && lists.iter().all(|list| list.len() == lists[0].len())
        {
            for place in 0..lists[0].len() {
                let column =
                    lists.iter().zip(cases).map(|(list, case)| (list[place].0.clone(), case.1));
                items.push(self.merge(column.collect())?);
            }
            let merged = Value::list(items);
            self.pass_on_keys(cases.iter().map(|case| &case.0), &merged)?;
            return Ok(merged);
        }
        let mut items = Vec::new();
        for (list, condition) in cases {
            for (item, bit) in self.items(list)?.iter() {
                items.push((item.clone(), self.model.and(*bit, *condition)));
            }
        }
        Ok(Value::guarded(items))
    }

    /// Applies a function of known values, to each value that the arguments can have.
    pub fn by_cases(&mut self, arguments: &[Value], function: OfKnown<'_, 'a>) -> Outcome<Value> {
        let Some(place) = arguments.iter().position(Value::varies) else {
            return function(self, arguments);
        };
        let (mut known, mut results, mut undefined) = (arguments.to_vec(), Vec::new(), Vec::new());
        for (value, condition) in self.cases(&arguments[place])? {
            known[place] = value;
            match self.under(condition, |this| this.by_cases(&known, function)) {
                Err(fault) if fault.is_undefined => undefined.push((condition, fault)),
                result => results.push((result?, condition)),
            }
        }
        // Where the result is undefined, any value will do.
        let is_undefined = self.model.or(undefined.iter().map(|case| case.0));
        match results.first_mut() {
            Some(first) => first.1 = self.model.or([first.1, is_undefined]),
            None => return undefined.pop().map_or(Ok(Value::whole(0)), |case| Err(case.1)),
        }
        self.defined_if(!is_undefined, "this is undefined")?;
        self.merge(results)
    }

    /// "The number passes the test." For a sum of many values that is a table of its terms, so the
    /// values need no bits.
    pub(super) fn passes(
        &mut self,
        value: &Value,
        test: &dyn Fn(&Value) -> Outcome<bool>,
    ) -> Outcome<Bit> {
        if let Value::Sum(_) = value
            && let (sum, scale) = self.whole(value)?
            && let Some(totals) = self.model.totals(&sum, MAX_TESTED)
            && totals.len() > MOST_TESTED_BY_CASES
        {
            self.spend(totals.len())?;
            let mut passing = Vec::new();
            for total in totals {
                let number = if scale == 1 { total.into() } else { Number::new(total, scale) };
                passing.extend(test(&Value::Number(number))?.then_some(total));
            }
            let spread = self.model.spread(&sum);
            if let Some(bit) = self.model.member(&spread, &passing) {
                return Ok(bit);
            }
        }
        let cases = self.cases(value)?;
        let tested = cases.iter().map(|case| Ok((test(&case.0)?, case.1)));
        Ok(self.model.among(tested.collect::<Outcome<Vec<_>>>()?))
    }
}
