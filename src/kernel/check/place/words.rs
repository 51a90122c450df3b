//! The words for a placement, answered by looking at the pieces and moving them as in chess.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::kernel::board::Cell;
use crate::kernel::evaluate::{Solution, Value};
use crate::kernel::expression::{Moves, Outcome, Point, fault};
use crate::kernel::question::place::{PLACEMENTS, Puzzle};

pub struct Pieces<'a> {
    puzzle: &'a Puzzle,
    symbols: Vec<String>,
    /// The army on each cell of each placement that has one.
    occupants: FxHashMap<Point, usize>,
    /// The pieces that attack each cell, in any placement.
    attackers: OnceCell<BTreeMap<[i32; 3], Vec<Point>>>,
}

impl<'a> Pieces<'a> {
    pub fn new(puzzle: &'a Puzzle, pieces: &[(Cell, usize)]) -> Self {
        let placed = |&(cell, army): &(Cell, usize)| {
            (Point { placement: puzzle.placement_of(army), ..Point::of(cell, &puzzle.board) }, army)
        };
        let occupants = pieces.iter().map(placed).collect();
        Self { puzzle, symbols: puzzle.symbols(), occupants, attackers: OnceCell::new() }
    }

    fn at(&self, point: Point) -> Option<usize> {
        self.occupants.get(&point).copied()
    }

    fn is_on_board(&self, point: Point) -> bool {
        point.cell(&self.puzzle.board).is_some()
    }

    /// Whether the army has the cell, in its own placement. That of empty cells has those.
    fn has(&self, army: usize, point: Point) -> bool {
        let found = self.at(Point { placement: self.puzzle.placement_of(army), ..point });
        (self.is_on_board(point) || army >= self.puzzle.nothing())
            && found == (army < self.puzzle.armies.len()).then_some(army)
    }

    /// Whether some army that `what` names, as seen from a placement, passes the test.
    fn names(&self, what: &Value, placement: u8, test: &dyn Fn(usize) -> bool) -> Outcome<bool> {
        let puzzle = self.puzzle;
        Ok(match what {
            Value::Army(army) => test(puzzle.copy_in(placement, *army)),
            Value::Text(text) => {
                test(puzzle.copy_in(placement, puzzle.army_called(&self.symbols, text)?))
            }
            Value::List(items) => items.iter().try_fold(false, |found, item| {
                self.names(item, placement, test).map(|is| is || found)
            })?,
            _ => {
                let number = what.number()?;
                let is_blank = puzzle.number_of(None) == number
                    && test(puzzle.armies.len() + usize::from(placement));
                is_blank
                    || puzzle
                        .armies_in(placement)
                        .any(|army| puzzle.number_of(Some(army.0)) == number && test(army.0))
            }
        })
    }

    fn holds(&self, point: Point, what: &Value) -> Outcome<bool> {
        let is_zero = |what: &Value| *what == Value::whole(0);
        let has_zero =
            is_zero(what) || matches!(what, Value::List(items) if items.iter().any(is_zero));
        let is_named = self.names(what, point.placement, &|army| self.has(army, point))?;
        Ok(is_named || (has_zero && !self.is_on_board(point)))
    }

    fn attacked_from(&self, from: Point) -> BTreeSet<Point> {
        let (board, mut attacked) = (&self.puzzle.board, BTreeSet::new());
        let moves = self.at(from).map_or(Moves::default(), |army| self.moves(army));
        attacked.extend(moves.landings(from, 1, board));
        for &ride in &moves.rides {
            for to in moves.ride(from, ride, board) {
                attacked.insert(to);
                if self.puzzle.blocking && self.at(to).is_some() {
                    break;
                }
            }
        }
        attacked.retain(|&to| to != from && self.is_on_board(to));
        attacked
    }

    fn attackers(&self, point: Point, by: &[Value]) -> Outcome<Vec<Value>> {
        let all = self.attackers.get_or_init(|| {
            let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for &from in BTreeSet::from_iter(self.occupants.keys()) {
                self.attacked_from(from)
                    .iter()
                    .for_each(|to| all.entry(to.axes).or_default().push(from));
            }
            all
        });
        let mut attackers = Vec::new();
        for &from in all.get(&point.axes).into_iter().flatten() {
            let counts = match by {
                [what] => self.names(what, point.placement, &|army| self.at(from) == Some(army))?,
                _ => from.placement == point.placement,
            };
            attackers.extend(counts.then_some(Value::Cell(from)));
        }
        Ok(attackers)
    }

    fn items(&self, list: &Value) -> Outcome<Vec<Value>> {
        match list {
            Value::List(items) => Ok(items.to_vec()),
            Value::Army(army) => Ok(self.members(*army)),
            _ => fault!("expected a list"),
        }
    }

    fn count(&self, what: &Value, items: Vec<Value>) -> Outcome<Value> {
        let mut count = 0;
        for item in items {
            count += usize::from(match (&item, what) {
                (Value::Cell(point), _) if what.point().is_err() => self.holds(*point, what)?,
                _ => item.key(self) == what.key(self),
            });
        }
        Ok(Value::count(count))
    }

    fn about_cell(&self, word: &str, point: Point, rest: &[Value]) -> Outcome<Value> {
        let (puzzle, army) = (self.puzzle, self.at(point));
        Ok(match (word, rest) {
            ("number", []) if !self.is_on_board(point) => Value::whole(0),
            ("symbol", []) if !self.is_on_board(point) => Value::Text(".".into()),
            ("number", []) => Value::Number(puzzle.number_of(army)),
            ("symbol", []) => {
                Value::Text(army.map_or(puzzle.blank_symbol(), |army| &self.symbols[army]).into())
            }
            ("holds", [what]) => Value::Truth(self.holds(point, what)?),
            ("empty", []) => Value::Truth(army.is_none()),
            ("occupied", []) => Value::Truth(army.is_some()),
            ("attacks", []) => Value::list(self.attacked_from(point).into_iter().map(Value::Cell)),
            ("attacks", [target]) => Value::Truth(
                self.attacked_from(point).contains(&Point { axes: target.point()?.axes, ..point }),
            ),
            ("attackers", by) => Value::list(self.attackers(point, by)?),
            ("attacked", by) => Value::Truth(!self.attackers(point, by)?.is_empty()),
            _ => match PLACEMENTS.iter().position(|&name| name == word) {
                Some(placement) => Value::Cell(Point { placement: placement as u8, ..point }),
                None => fault!("these arguments do not suit {word}"),
            },
        })
    }
}

impl Solution for Pieces<'_> {
    fn word(&self, word: &'static str, arguments: &[Value]) -> Outcome<Value> {
        let puzzle = self.puzzle;
        match (word, arguments) {
            ("empty", []) => Ok(Value::Army(puzzle.nothing())),
            ("count", [list @ (Value::List(_) | Value::Army(_))]) => {
                let is_true = |item: &&Value| match item {
                    Value::Army(army) => !self.members(*army).is_empty(),
                    _ => item.is_true(),
                };
                Ok(Value::count(self.items(list)?.iter().filter(is_true).count()))
            }
            ("count", [what]) => self.count(
                what,
                puzzle
                    .board
                    .cells()
                    .map(|cell| Value::Cell(Point::of(cell, &puzzle.board)))
                    .collect(),
            ),
            ("count", [list @ Value::List(_), what]) if !matches!(what, Value::List(_)) => {
                self.count(what, self.items(list)?)
            }
            ("count", [what, list]) => self.count(what, self.items(list)?),
            (_, [Value::Cell(point), rest @ ..]) => self.about_cell(word, *point, rest),
            (_, [Value::Army(army)])
                if let Some(placement) = PLACEMENTS.iter().position(|&name| name == word) =>
            {
                Ok(Value::Army(puzzle.copy_in(placement as u8, *army)))
            }
            (_, [list, rest @ ..]) => {
                let each = self
                    .items(list)?
                    .into_iter()
                    .map(|item| self.word(word, &[&[item], rest].concat()));
                each.collect::<Outcome<_>>().map(Value::List)
            }
            (_, []) => fault!("{word} needs a cell"),
        }
    }

    fn members(&self, army: usize) -> Vec<Value> {
        let placement = self.puzzle.placement_of(army);
        let points = self
            .puzzle
            .board
            .cells()
            .map(|cell| Point { placement, ..Point::of(cell, &self.puzzle.board) });
        points.filter(|&point| self.has(army, point)).map(Value::Cell).collect()
    }

    fn moves(&self, army: usize) -> Moves {
        self.puzzle.armies.get(army).map_or(Moves::default(), |army| army.moves(&self.puzzle.board))
    }
}
