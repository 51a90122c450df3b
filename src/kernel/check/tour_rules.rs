//! Evaluates a tour's rules and goal on the path itself, as it is written.

use super::Claims;
use crate::kernel::board::{Board, Cell, segments_cross};
use crate::kernel::error::{Result, ensure};
use crate::kernel::evaluate::{Evaluator, Solution, Value};
use crate::kernel::expression::{Number, Outcome, Program, fault};
use crate::kernel::question::TourQuestion;
use crate::kernel::question::place::{Fraction, Objective};
use crate::kernel::question::tour_rules::angle;

struct Path<'a> {
    board: &'a Board,
    cells: &'a [Cell],
    closed: bool,
    /// The place in `cells` of each place of the board.
    places: Vec<Option<usize>>,
}

impl<'a> Path<'a> {
    fn new(question: &'a TourQuestion, cells: &'a [Cell]) -> Self {
        let board = &question.board;
        let mut places = vec![None; board.area()];
        cells.iter().enumerate().for_each(|(place, &cell)| places[board.index(cell)] = Some(place));
        Self { board, cells, closed: question.closed, places }
    }

    fn place(&self, value: &Value) -> Outcome<Option<usize>> {
        Ok(value.point()?.cell(self.board).and_then(|cell| self.places[self.board.index(cell)]))
    }

    /// The places before and after one.
    fn sides(&self, place: usize) -> [Option<usize>; 2] {
        let last = self.cells.len() - 1;
        let round = |end| self.closed.then_some(end);
        [place.checked_sub(1).or(round(last)), (place < last).then_some(place + 1).or(round(0))]
    }

    fn moves(&self) -> Vec<(Cell, Cell)> {
        let from = |place| Some((self.cells[place], self.cells[self.sides(place)[1]?]));
        (0..self.cells.len()).filter_map(from).collect()
    }
}

impl Solution for Path<'_> {
    fn word(&self, word: &'static str, arguments: &[Value]) -> Outcome<Value> {
        Ok(match (word, arguments) {
            ("step" | "number", [cell]) => Value::count(self.place(cell)?.map_or(0, |at| at + 1)),
            ("visited", [cell]) => Value::Truth(self.place(cell)?.is_some()),
            ("used", [from, to]) => {
                let places = self.place(from)?.zip(self.place(to)?);
                Value::Truth(places.is_some_and(|(from, to)| self.sides(from).contains(&Some(to))))
            }
            ("angle", [cell]) => {
                Value::whole(match self.place(cell)?.map(|at| (at, self.sides(at))) {
                    Some((at, [Some(a), Some(b)])) => {
                        angle(self.cells[at], self.cells[a], self.cells[b])
                    }
                    _ => 0,
                })
            }
            ("crossings", []) => {
                let moves = self.moves();
                let earlier = |at: usize| {
                    moves[..at].iter().filter(|&&m| segments_cross(m, moves[at])).count()
                };
                Value::count((0..moves.len()).map(earlier).sum())
            }
            ("area", []) => {
                let product = |a: Cell, b: Cell| i64::from(a.col) * i64::from(b.row);
                let twice: i64 =
                    self.moves().iter().map(|&(a, b)| product(a, b) - product(b, a)).sum();
                Value::Number(Number::new(twice.abs(), 2))
            }
            _ => fault!("a tour has no {word}"),
        })
    }
}

/// Rejects a path on the board that breaks a rule; and otherwise says what it is worth, if
/// anything.
pub fn value(
    question: &TourQuestion,
    program: &Program,
    cells: &[Cell],
) -> Result<Option<Fraction>> {
    let is_at =
        |named: Option<Cell>, end: Option<&Cell>| named.is_none_or(|named| end == Some(&named));
    ensure!(
        is_at(question.from, cells.first()) && is_at(question.to, cells.last()),
        Rejected,
        "the path is not written from its given start to its given end"
    );
    let path = Path::new(question, cells);
    let mut evaluator = Evaluator::new(program, &question.board, &path);
    evaluator.check_rules()?;
    Ok(evaluator.goal()?.map(Fraction::from))
}

/// What the question asks to have printed beside a path.
pub fn report(question: &TourQuestion, cells: &[Cell]) -> Result<Option<String>> {
    let Some(_) = question.conditions.expressions.report else { return Ok(None) };
    Evaluator::new(&*question.program()?, &question.board, &Path::new(question, cells))
        .report()
        .map(Some)
}

/// Holds the stated value and bounds of a question with a goal against its valid path.
pub(super) fn check_value(question: &TourQuestion, cells: &[Cell], claims: &Claims) -> Result<()> {
    let value = value(question, &*question.program()?, cells)?;
    ensure!(
        claims.value.is_none() || claims.value == value,
        Rejected,
        "the path does not have its stated value"
    );
    let is_within = |&bound: &Fraction| match question.conditions.goal {
        Some(Objective::Fewest) => value >= Some(bound),
        _ => value <= Some(bound),
    };
    ensure!(
        claims.bounds.iter().all(is_within),
        Rejected,
        "the path is better than the stated bound"
    );
    ensure!(
        claims.optimal != Some(true) || claims.bounds == Vec::from_iter(value),
        Rejected,
        "the path is called optimal, but does not meet the stated bound"
    );
    Ok(())
}
