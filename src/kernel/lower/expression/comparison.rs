//! Comparisons of values that may depend on the solution.

use std::cmp::Ordering;
use std::rc::Rc;

use super::sum::Whole;
use super::{Bit, Compiler, Value};
use crate::kernel::expression::{Outcome, Relation, fault};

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
            (_, Value::Army(_), _) => {
                let holds = self.word("holds", &[value.clone(), list.clone()])?;
                return self.truth(&holds);
            }
            (Value::Cell(point), Value::List(list), Some(cells)) if Rc::ptr_eq(list, cells) => {
                return Ok((point.placement == 0 && point.cell(self.board).is_some()).into());
            }
            _ => {}
        }
        let items = self.items(list)?;
        if let Value::Choice(cases) = value
            && list.is_known()
            && items.iter().all(|item| are_comparable(value, &item.0))
        {
            let is_listed = |case: &Value| items.iter().any(|item| item.0.key() == *case);
            return Ok(self.among(cases.iter().map(|case| (is_listed(&case.0), case.1))));
        }
        let mut matches = Vec::new();
        for (item, is_there) in items.iter() {
            let is_equal = self.compare(value, item, Ordering::is_eq)?;
            matches.push(self.circuit.and(is_equal, *is_there));
        }
        Ok(self.circuit.or(matches))
    }

    fn compare(&mut self, a: &Value, b: &Value, test: Test) -> Outcome<Bit> {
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
        match (a, b) {
            _ if !a.varies() && !b.varies() => Ok(test(a.key().cmp(&b.key())).into()),
            (Value::Sum(_), _) | (_, Value::Sum(_)) => {
                let difference = self.combined(a, (-1).into(), b)?.whole()?;
                Ok(self.compare_with_zero(&difference, test))
            }
            _ => {
                let (ours, theirs) = (self.cases(a)?, self.cases(b)?);
                self.spend(ours.len() * theirs.len())?;
                Ok(self.compare_cases(&ours, &theirs, |a, b| test(a.cmp(b))))
            }
        }
    }

    /// "Whichever value either side has, the other has one that suits it." One half would do, but
    /// both propagate better, and they do not favour a side.
    fn compare_cases<T>(
        &mut self,
        ours: &[(T, Bit)],
        theirs: &[(T, Bit)],
        suit: impl Fn(&T, &T) -> bool,
    ) -> Bit {
        let mut clauses = Vec::new();
        for (value, bit) in ours.iter().filter(|_| theirs.len() > 1) {
            let is_suited = self.among(theirs.iter().map(|other| (suit(value, &other.0), other.1)));
            clauses.push(self.circuit.or([!*bit, is_suited]));
        }
        for (other, bit) in theirs.iter().filter(|_| ours.len() > 1 || theirs.len() == 1) {
            let is_suited = self.among(ours.iter().map(|value| (suit(&value.0, other), value.1)));
            clauses.push(self.circuit.or([!*bit, is_suited]));
        }
        self.circuit.all(clauses)
    }

    fn compare_with_zero(&mut self, sum: &Whole, test: Test) -> Bit {
        if sum.has_exclusive_terms(&self.circuit)
            && let digits = sum.digits(&self.circuit)
            && digits.len() <= 2
        {
            let ours = self.digit_cases(&digits[0]);
            let theirs =
                digits.get(1).map_or(vec![(0, Bit::TRUE)], |other| self.digit_cases(other));
            return self.compare_cases(&ours, &theirs, |a, b| test((a + b + sum.constant).cmp(&0)));
        }
        let (least, most) = sum.bounds(&self.circuit);
        // "The sum, times the sign, is at least so much."
        let mut reaches = |sign: i64, floor: i64| {
            let wanted = floor - sign * sum.constant;
            match wanted {
                _ if wanted <= (sign * least).min(sign * most) => Bit::TRUE,
                _ if wanted > (sign * least).max(sign * most) => Bit::FALSE,
                _ => self
                    .circuit
                    .at_least(sum.terms.iter().map(|term| (term.0, sign * term.1)), wanted),
            }
        };
        match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(test) {
            [false, or_equal, true] => reaches(1, i64::from(!or_equal)),
            [true, or_equal, false] => reaches(-1, i64::from(!or_equal)),
            [_, is_equal, _] => {
                let sides = [reaches(1, 0), reaches(-1, 0)];
                self.circuit.all(sides).signed(is_equal)
            }
        }
    }

    /// As words in a dictionary.
    fn compare_lists(&mut self, a: &Value, b: &Value, test: Test) -> Outcome<Bit> {
        let is_order = test(Ordering::Less) != test(Ordering::Greater);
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
            return Ok(self.circuit.all(equal).signed(test(Ordering::Equal)));
        }
        let [strictly, weakly]: [Test; 2] = match test(Ordering::Less) {
            true => [Ordering::is_lt, Ordering::is_le],
            false => [Ordering::is_gt, Ordering::is_ge],
        };
        let mut rest = test(lengths).into();
        for (a, b) in pairs.rev() {
            let [settles, allows] =
                [self.compare(&a.0, &b.0, strictly)?, self.compare(&a.0, &b.0, weakly)?];
            let either = self.circuit.or([settles, rest]);
            rest = self.circuit.and(allows, either);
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
            agree.push(self.circuit.and(agree[agree.len() - 1], !other.1));
        }
        for (item, is_there) in ours {
            self.spend(agree.len())?;
            let mut next = vec![self.circuit.and(agree[0], !*is_there)];
            for (place, (other, is_other_there)) in theirs.iter().enumerate() {
                let is_equal = self.compare(item, other, Ordering::is_eq)?;
                let ways = [
                    self.circuit.all([agree[place], *is_there, *is_other_there, is_equal]),
                    self.circuit.and(agree[place + 1], !*is_there),
                    self.circuit.and(next[place], !*is_other_there),
                ];
                next.push(self.circuit.or(ways));
            }
            agree = next;
        }
        Ok(agree[theirs.len()])
    }
}
