//! Comparisons of values that may depend on the solution.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::{Compiler, Value};
use crate::kernel::board::quoted;
use crate::kernel::expression::{Outcome, Relation, fault};
use crate::kernel::model::{Bit, Linear};

/// Fewer rows than this are compared one by one, and make no table.
const LEAST_ROWS: usize = 12;

/// Whether one value stands in a relation to another, given their order.
type Test = fn(Ordering) -> bool;

/// Whether two values are of kinds that it makes sense to compare. A table may mix numbers and
/// text.
fn are_comparable(a: &Value, b: &Value) -> bool {
    let kinds = |value: &Value| {
        let kind = |value: &Value| match value {
            Value::Text(_) => 2,
            Value::Cell(_) => 4,
            _ => u8::from(value.is_numeric()),
        };
        match value {
            Value::Choice(cases) => cases.iter().fold(0, |kinds, case| kinds | kind(&case.0)),
            _ => kind(value),
        }
    };
    let (ours, theirs) = (kinds(a), kinds(b));
    ours & theirs != 0 || (ours | theirs == 3 && !a.varies() && !b.varies())
}

impl Compiler<'_> {
    pub fn relate(&mut self, relation: Relation, a: &Value, b: &Value) -> Outcome<Bit> {
        match relation {
            Relation::Equal => self.compare(a, b, Ordering::is_eq),
            Relation::Unequal => self.compare(a, b, Ordering::is_ne),
            Relation::Less => self.compare(a, b, Ordering::is_lt),
            Relation::AtMost => self.compare(a, b, Ordering::is_le),
            Relation::Greater => self.compare(a, b, Ordering::is_gt),
            Relation::AtLeast => self.compare(a, b, Ordering::is_ge),
            Relation::In => self.is_in(a, b),
            Relation::NotIn => Ok(!self.is_in(a, b)?),
        }
    }

    fn is_in(&mut self, value: &Value, list: &Value) -> Outcome<Bit> {
        match (value, list, &self.cells) {
            (Value::Cell(point), Value::Army(_), _) if point.cell(self.board).is_none() => {
                return Ok(Bit::FALSE);
            }
            (Value::Choice(_), Value::Army(_), _) => {
                let is_in =
                    &mut |this: &mut Self, x: &[Value]| this.is_in(&x[0], list).map(Value::Truth);
                let is_in = self.by_cases(std::slice::from_ref(value), is_in)?;
                return self.truth(&is_in);
            }
            (_, Value::Army(_), _) => {
                let holds = self.word("holds", &[value.clone(), list.clone()])?;
                return self.truth(&holds);
            }
            (Value::Cell(point), Value::List(list), Some(cells)) if Rc::ptr_eq(list, cells) => {
                return Ok((point.placement == 0 && point.cell(self.board).is_some()).into());
            }
            _ => {}
        }
        if let Some(is_listed) = self.look_up(value, list)? {
            return Ok(is_listed);
        }
        let items = self.items(list)?;
        if list.is_known()
            && value.varies()
            && items.iter().all(|item| are_comparable(value, &item.0))
        {
            items.iter().try_for_each(|item| self.require_symbol(value, &item.0))?;
            let keys: BTreeSet<_> = items.iter().map(|item| item.0.key()).collect();
            if let (Some(first), Some(last), Value::Sum(sum)) = (keys.first(), keys.last(), value)
                && sum.denominator()? == 1
                && keys.iter().all(|key| key.integer().is_ok())
                && last.integer()?.abs_diff(first.integer()?) + 1 == keys.len() as u64
            {
                let sides = [
                    self.compare(value, first, Ordering::is_ge)?,
                    self.compare(value, last, Ordering::is_le)?,
                ];
                return Ok(self.model.all(sides));
            }
            if !matches!(value, Value::Sum(_)) || keys.len() >= LEAST_ROWS {
                match self.passes(value, &|case| Ok(keys.contains(case))) {
                    // A number with too many values is compared with each item instead.
                    Err(fault) if fault.stop.is_none() => {}
                    is_listed => return is_listed,
                }
            }
        }
        if list.is_known()
            && let Some(is_row) = self.is_row(value, &items)?
        {
            return Ok(is_row);
        }
        let mut matches = Vec::new();
        for (item, is_there) in items.iter() {
            let is_equal = self.compare(value, item, Ordering::is_eq)?;
            matches.push(self.model.and(is_equal, *is_there));
        }
        Ok(self.model.or(matches))
    }

    /// "These numbers are one of the rows", as a table, if they are numbers and the rows many.
    fn is_row(&mut self, value: &Value, rows: &[(Value, Bit)]) -> Outcome<Option<Bit>> {
        let Ok(items @ [_, ..]) = value.fixed_items() else { return Ok(None) };
        let wholes = |row: &(Value, Bit)| {
            let row = row.0.fixed_items().ok().filter(|row| row.len() == items.len())?;
            row.iter().map(|item| item.0.integer().ok()).collect::<Option<Vec<_>>>()
        };
        let suits =
            rows.len() >= LEAST_ROWS && !value.is_known() && items.iter().all(|x| x.0.is_numeric());
        let Some(rows) =
            suits.then(|| rows.iter().map(wholes).collect::<Option<Vec<_>>>()).flatten()
        else {
            return Ok(None);
        };
        let (sums, 1) = self.wholes(items.iter().map(|item| &item.0))? else { return Ok(None) };
        let terms = sums.iter().map(|sum| self.model.term(sum)).collect();
        self.spend(rows.len() * items.len())?;
        Ok(self.model.table(terms, rows))
    }

    /// Refuses to compare what a cell holds with a symbol that the puzzle lacks.
    fn require_symbol(&self, held: &Value, other: &Value) -> Outcome<()> {
        let symbols = self.subject.symbols();
        let is_symbol = |value: &Value| matches!(value, Value::Text(text) if symbols.iter().any(|x| Arc::ptr_eq(x, text)));
        let is_held = match held {
            Value::Choice(cases) => cases.iter().all(|case| is_symbol(&case.0)),
            _ => is_symbol(held),
        };
        match other {
            Value::Text(text) if is_held && !symbols.contains(text) => {
                fault!("no cell can hold {}: the symbols are {}", quoted(text), symbols.join(" "))
            }
            _ => Ok(()),
        }
    }

    /// Whole numbers that are in the same order as the values.
    pub(super) fn codes(&mut self, values: &[&Value]) -> Outcome<Vec<Linear>> {
        if values.iter().all(|value| value.is_numeric()) {
            return Ok(self.wholes(values.iter().copied())?.0);
        }
        let cases: Vec<_> = values.iter().map(|value| self.cases(value)).collect::<Outcome<_>>()?;
        let all: BTreeSet<_> = cases.iter().flatten().map(|case| &case.0).collect();
        let all = Vec::from_iter(all);
        let coded = |case: &(Value, Bit)| (all.partition_point(|&x| *x < case.0) as i64, case.1);
        Ok(cases.iter().map(|cases| self.model.cases(cases.iter().map(coded))).collect())
    }

    pub(super) fn compare(&mut self, a: &Value, b: &Value, test: Test) -> Outcome<Bit> {
        if a.is_list() && b.is_list() {
            return self.compare_lists(a, b, test);
        }
        if !are_comparable(a, b) {
            let fix = match (a, b) {
                (Value::Cell(_), _) | (_, Value::Cell(_)) => {
                    ": write number(...) or symbol(...) for what a cell holds"
                }
                (Value::Army(_), _) | (_, Value::Army(_)) => {
                    ": write count(...) for an army's size, or call it on a cell"
                }
                _ => "",
            };
            fault!("{} cannot be compared with {}{fix}", a.description(), b.description());
        }
        if test(Ordering::Less) != test(Ordering::Greater) && a.is_numeric() != b.is_numeric() {
            fault!(
                "{} and {} have no order: ask is_number(...) first",
                a.description(),
                b.description()
            );
        }
        self.require_symbol(a, b).and_then(|()| self.require_symbol(b, a))?;
        let difference = match (a, b) {
            _ if !a.varies() && !b.varies() => return Ok(test(a.key().cmp(&b.key())).into()),
            (Value::Choice(cases), known) | (known, Value::Choice(cases)) if !known.varies() => {
                let (key, is_first) = (known.key(), !a.varies());
                let order = |case: &Value| if is_first { key.cmp(case) } else { case.cmp(&key) };
                self.spend(cases.len())?;
                return Ok(self.model.among(cases.iter().map(|x| (test(order(&x.0)), x.1))));
            }
            _ if a.is_numeric() && b.is_numeric() => {
                let difference = self.combined(a, (-1).into(), b)?;
                self.whole(&difference)?.0
            }
            _ => self.codes(&[a, b]).map(|codes| codes[0].with(-1, &codes[1]))?,
        };
        Ok(match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(test) {
            [false, or_equal, true] => self.model.at_least(&difference, i64::from(!or_equal)),
            [true, or_equal, false] => self.model.at_most(&difference, -i64::from(!or_equal)),
            [_, is_equal, _] => self.model.equal(&difference, 0).signed(is_equal),
        })
    }

    /// As words in a dictionary.
    fn compare_lists(&mut self, a: &Value, b: &Value, test: Test) -> Outcome<Bit> {
        let is_order = test(Ordering::Less) != test(Ordering::Greater);
        if let (Value::Runs(bits), clue) | (clue, Value::Runs(bits)) = (a, b)
            && !is_order
            && clue.is_known()
        {
            return Ok(self.has_runs(bits, clue)?.signed(test(Ordering::Equal)));
        }
        if !is_order && (a.fixed_items().is_err() || b.fixed_items().is_err()) {
            let (ours, theirs) = (self.items(a)?, self.items(b)?);
            return Ok(self.are_equal_sequences(&ours, &theirs)?.signed(test(Ordering::Equal)));
        }
        let (ours, theirs) = (a.fixed_items()?, b.fixed_items()?);
        self.spend(ours.len())?;
        let (lengths, pairs) = (ours.len().cmp(&theirs.len()), ours.iter().zip(theirs));
        if !is_order {
            let mut equal = vec![lengths.is_eq().into()];
            for (a, b) in pairs {
                if equal.last() != Some(&Bit::FALSE) {
                    equal.push(self.compare(&a.0, &b.0, Ordering::is_eq)?);
                }
            }
            return Ok(self.model.all(equal).signed(test(Ordering::Equal)));
        }
        let [strictly, weakly]: [Test; 2] = match test(Ordering::Less) {
            true => [Ordering::is_lt, Ordering::is_le],
            false => [Ordering::is_gt, Ordering::is_ge],
        };
        let mut rest = test(lengths).into();
        for (a, b) in pairs.rev() {
            let [settles, allows] =
                [self.compare(&a.0, &b.0, strictly)?, self.compare(&a.0, &b.0, weakly)?];
            let either = self.model.or([settles, rest]);
            rest = self.model.and(allows, either);
        }
        Ok(rest)
    }

    /// Equality of lists whose items may be missing. `agree[j]` says that the items that are there,
    /// among ours so far and their first `j`, are the same.
    fn are_equal_sequences(
        &mut self,
        ours: &[(Value, Bit)],
        theirs: &[(Value, Bit)],
    ) -> Outcome<Bit> {
        let mut agree = vec![Bit::TRUE];
        for other in theirs {
            agree.push(self.model.and(agree[agree.len() - 1], !other.1));
        }
        for (item, is_there) in ours {
            self.spend(agree.len())?;
            let mut next = vec![self.model.and(agree[0], !*is_there)];
            for (place, (other, is_other_there)) in theirs.iter().enumerate() {
                let is_equal = self.compare(item, other, Ordering::is_eq)?;
                let ways = [
                    self.model.all([agree[place], *is_there, *is_other_there, is_equal]),
                    self.model.and(agree[place + 1], !*is_there),
                    self.model.and(next[place], !*is_other_there),
                ];
                next.push(self.model.or(ways));
            }
            agree = next;
        }
        Ok(agree[theirs.len()])
    }
}
