//! The values of expressions while the solution is unknown.

use std::rc::Rc;
use std::sync::Arc;

use super::sum::Sum;
use crate::kernel::board::{Vector, quoted};
use crate::kernel::evaluate;
use crate::kernel::expression::{Fault, Number, Outcome, Point, fault};
use crate::kernel::model::Bit;

/// A value, and the condition under which it is there.
pub type Guarded = (Value, Bit);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Truth(Bit),
    Number(Number),
    Text(Arc<str>),
    Cell(Point),
    /// On a solution, the list has the items whose conditions hold.
    List(Rc<[Guarded]>),
    Army(usize),
    /// A definition with one parameter.
    Function(usize),
    Sum(Rc<Sum>),
    /// Two or more known values, in order, of whose conditions exactly one holds.
    Choice(Rc<[Guarded]>),
    /// The list of the lengths of the runs of true bits.
    Runs(Rc<[Bit]>),
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().map(|item| (item, Bit::TRUE)).collect())
    }

    pub fn guarded(items: impl IntoIterator<Item = Guarded>) -> Self {
        Self::List(items.into_iter().filter(|item| item.1 != Bit::FALSE).collect())
    }

    pub fn whole(number: i64) -> Self {
        Self::Number(number.into())
    }

    /// Whether it is one value that depends on the solution.
    pub fn varies(&self) -> bool {
        match self {
            Self::Truth(bit) => bit.known().is_none(),
            _ => matches!(self, Self::Sum(_) | Self::Choice(_)),
        }
    }

    /// Whether it is the same for every solution, with all its items.
    pub fn is_known(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(|item| item.1 == Bit::TRUE && item.0.is_known()),
            _ => !self.varies() && !matches!(self, Self::Army(_) | Self::Runs(_)),
        }
    }

    /// Whether it is a list, at any depth, of truths or of values that depend on the solution.
    pub(super) fn lists_conditions(&self) -> bool {
        let is_condition = |(item, _): &Guarded| {
            matches!(item, Self::Truth(_)) || item.varies() || item.lists_conditions()
        };
        matches!(self, Self::List(items) if items.iter().any(is_condition))
    }

    pub fn is_numeric(&self) -> bool {
        match self {
            Self::Choice(cases) => cases.iter().all(|case| case.0.is_numeric()),
            _ => matches!(self, Self::Truth(_) | Self::Number(_) | Self::Sum(_)),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Army(_) | Self::Runs(_))
    }

    /// The form in which known values are compared: truths as numbers.
    pub fn key(&self) -> Self {
        match self {
            Self::Truth(bit) => bit.known().map_or(self.clone(), |truth| Self::whole(truth.into())),
            Self::List(items) => {
                Self::List(items.iter().map(|item| (item.0.key(), item.1)).collect())
            }
            _ => self.clone(),
        }
    }

    pub fn description(&self) -> String {
        match self {
            Self::Truth(_) => "a truth".into(),
            Self::Number(number) => format!("the number {number}"),
            Self::Text(text) => format!("the text {}", quoted(text)),
            Self::Cell(point) => format!("the cell {point}"),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Runs(_) => "a list of runs".into(),
            Self::Army(_) => "an army".into(),
            Self::Function(_) => "a function".into(),
            _ if self.is_numeric() => "a number that depends on the solution".into(),
            _ => "a symbol or cell that depends on the solution".into(),
        }
    }

    pub fn unlike(&self, wanted: &str) -> Box<Fault> {
        let fix = match (wanted, self) {
            ("a number", Self::Cell(_)) => ": write number(...) for the number on a cell",
            ("a number", _) if self.is_list() => ": write len(...) or sum(...)",
            ("a list", Self::Truth(_)) => ": lists are joined with +",
            ("a list", Self::Number(_)) => {
                ": write a range like 1..5, or [c for c in cells if ...]"
            }
            ("a list", Self::Text(_)) => ": split(text, '') gives its letters",
            ("a cell", _) if self.is_list() => ": take its cells one by one, with `for`",
            _ => "",
        };
        Fault::new(format!("expected {wanted}, but found {}{fix}", self.description()))
    }

    /// A known number. True is 1, and false is 0.
    pub fn number(&self) -> Outcome<Number> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Truth(bit) if !self.varies() => Ok(i64::from(*bit == Bit::TRUE).into()),
            _ if self.is_numeric() => Err(self.unlike("a fixed number")),
            _ => Err(self.unlike("a number")),
        }
    }

    pub fn integer(&self) -> Outcome<i64> {
        match self.number()? {
            number if number.is_integer() => Ok(*number.numer()),
            _ => Err(self.unlike("a whole number")),
        }
    }

    pub(super) fn coordinate(&self) -> Outcome<i32> {
        match self.integer()? {
            number if number.abs() <= Point::MAX => Ok(number as i32),
            number => fault!("{number} is too far from the board: the limit is {}", Point::MAX),
        }
    }

    pub fn point(&self) -> Outcome<Point> {
        match self {
            Self::Cell(point) => Ok(*point),
            _ => Err(self.unlike("a cell")),
        }
    }

    /// The items of a list whose length is the same for every solution.
    pub fn fixed_items(&self) -> Outcome<&[Guarded]> {
        match self {
            Self::List(items) if items.iter().all(|item| item.1 == Bit::TRUE) => Ok(items),
            _ if self.is_list() => Err(Fault::needing_solution(
                "which items this list has depends on the solution, so they have no places: loop over it, as in for a in X for b in X if a < b, or put the condition in the items",
            )),
            _ => Err(self.unlike("a list")),
        }
    }

    pub(super) fn step(&self) -> Outcome<Vector> {
        match self.fixed_items() {
            Ok([rows, cols]) => Ok([0, rows.0.coordinate()?, cols.0.coordinate()?].into()),
            Ok([rows, cols, layers]) => {
                Ok([layers.0.coordinate()?, rows.0.coordinate()?, cols.0.coordinate()?].into())
            }
            _ if matches!(self, Self::Cell(_)) => {
                fault!("cells cannot be added: write number(...) for the number on a cell")
            }
            _ => Err(self.unlike("a step, like (1, 0) for one rank up")),
        }
    }
}

impl From<&evaluate::Value> for Value {
    fn from(known: &evaluate::Value) -> Self {
        match known {
            evaluate::Value::Truth(truth) => Self::Truth((*truth).into()),
            evaluate::Value::Number(number) => Self::Number(*number),
            evaluate::Value::Text(text) => Self::Text(text.clone()),
            evaluate::Value::Cell(point) => Self::Cell(*point),
            evaluate::Value::List(items) => Self::list(items.iter().map(Self::from)),
            evaluate::Value::Army(army) => Self::Army(*army),
            evaluate::Value::Function(place) => Self::Function(*place),
        }
    }
}

impl From<Sum> for Value {
    fn from(sum: Sum) -> Self {
        if sum.terms.is_empty() { Self::Number(sum.constant) } else { Self::Sum(sum.into()) }
    }
}
