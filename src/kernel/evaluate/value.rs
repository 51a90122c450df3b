//! The values of expressions on a known solution.

use std::rc::Rc;
use std::sync::Arc;

use num_traits::Zero;

use super::Solution;
use crate::kernel::board::{Board, Vector};
use crate::kernel::expression::{Number, Outcome, Point, fault};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Truth(bool),
    Number(Number),
    Text(Arc<str>),
    Cell(Point),
    List(Rc<[Value]>),
    Army(usize),
    /// A definition with one parameter.
    Function(usize),
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub fn whole(number: i64) -> Self {
        Self::Number(number.into())
    }

    pub fn count(number: usize) -> Self {
        Self::whole(number as i64)
    }

    /// What a cell or a vertex is called: a number, if that reads as one.
    pub fn name_of(point: Point, board: &Board) -> Self {
        let name = Self::Cell(point).shown(board);
        let number = name.parse::<u32>().ok().filter(|number| number.to_string() == name);
        number.map_or_else(|| Self::Text(name.into()), |number| Self::whole(number.into()))
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Truth(truth) => *truth,
            Self::Number(number) => !number.is_zero(),
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            _ => true,
        }
    }

    /// Whether it is true, or a list of which every item holds throughout.
    pub(super) fn holds_throughout(&self) -> Outcome<bool> {
        match self {
            Self::Truth(truth) => Ok(*truth),
            Self::List(items) => {
                items.iter().try_fold(true, |holds, item| Ok(holds && item.holds_throughout()?))
            }
            _ => fault!("a rule must be true or false"),
        }
    }

    /// True is 1, and false is 0.
    pub fn number(&self) -> Outcome<Number> {
        match self {
            Self::Truth(truth) => Ok(i64::from(*truth).into()),
            Self::Number(number) => Ok(*number),
            _ => fault!("expected a number"),
        }
    }

    pub fn integer(&self) -> Outcome<i64> {
        match self.number()? {
            number if number.is_integer() => Ok(*number.numer()),
            number => fault!("expected a whole number, but found {number}"),
        }
    }

    pub(super) fn coordinate(&self) -> Outcome<i32> {
        match self.integer()? {
            number if number.abs() <= Point::MAX => Ok(number as i32),
            number => fault!("{number} is too far from the board"),
        }
    }

    pub fn point(&self) -> Outcome<Point> {
        match self {
            Self::Cell(point) => Ok(*point),
            _ => fault!("expected a cell"),
        }
    }

    /// The first cell in it, at any depth.
    pub fn first_point(&self) -> Option<Point> {
        match self {
            Self::List(items) => items.iter().find_map(Self::first_point),
            _ => self.point().ok(),
        }
    }

    pub(super) fn step(&self) -> Outcome<Vector> {
        let Self::List(parts) = self else { fault!("expected a step") };
        match &parts[..] {
            [rows, cols] => Ok([0, rows.coordinate()?, cols.coordinate()?].into()),
            [rows, cols, layers] => {
                Ok([layers.coordinate()?, rows.coordinate()?, cols.coordinate()?].into())
            }
            _ => fault!("expected a step"),
        }
    }

    /// The form in which values are compared: truths as numbers, and an army as its cells.
    pub fn key(&self, solution: &dyn Solution) -> Self {
        match self {
            Self::Truth(truth) => Self::whole((*truth).into()),
            Self::List(items) => Self::list(items.iter().map(|item| item.key(solution))),
            Self::Army(army) => Self::list(solution.members(*army)),
            _ => self.clone(),
        }
    }

    /// As a report prints it. A list of lists has one on each line.
    pub fn shown(&self, board: &Board) -> String {
        match self {
            Self::Truth(truth) => truth.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.to_string(),
            Self::Cell(point) => {
                point.cell(board).map_or(point.to_string(), |cell| cell.to_string())
            }
            Self::List(items) => {
                let gap = if matches!(items.first(), Some(Self::List(_))) { "\n" } else { " " };
                items.iter().map(|item| item.shown(board)).collect::<Vec<_>>().join(gap)
            }
            Self::Army(_) => "an army".into(),
            Self::Function(_) => "a function".into(),
        }
    }
}
