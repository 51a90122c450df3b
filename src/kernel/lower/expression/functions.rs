//! The built-in functions, on values that may depend on the solution.

use std::rc::Rc;

use num_integer::Integer;
use num_traits::Signed;

use super::{Compiler, Value};
use crate::kernel::board::{Vector, quoted};
use crate::kernel::evaluate;
use crate::kernel::expression::{
    self, Function, MAX_NUMBER, Moves, Outcome, Point, fault, is_prime,
};
use crate::kernel::model::{Bit, Property};

impl Compiler<'_> {
    pub(super) fn apply(&mut self, function: Function, arguments: &[Value]) -> Outcome<Value> {
        use Function as F;
        Ok(match (function, arguments) {
            (F::IsNumber, [value]) if !matches!(value, Value::Choice(_)) => {
                Value::Truth(value.is_numeric().into())
            }
            (F::IsList, [value]) => {
                Value::Truth(matches!(value, Value::List(_) | Value::Runs(_)).into())
            }
            (F::Int, [Value::Truth(bit), base]) if *base == Value::whole(10) => {
                self.count([*bit])?
            }
            (F::Abs, [value @ Value::Sum(_)]) => self.absolute(value)?,
            (F::Prime, [value]) => {
                Value::Truth(self.passes(value, &|x| Ok(is_prime(x.integer()?)))?)
            }
            (F::Connected, [set, way]) => {
                let (graph, _) = self.graph(set, way)?;
                Value::Truth(!self.model.has(Property::Components(2), graph))
            }
            (F::Components, [set, way]) => {
                let (graph, _) = self.graph(set, way)?;
                let counts = 1..=self.model.graph(graph).vertices.len();
                let bits =
                    Vec::from_iter(counts.map(|k| self.model.has(Property::Components(k), graph)));
                self.count(bits)?
            }
            (F::Acyclic, [set, way]) => {
                let (graph, is_directed) = self.graph(set, way)?;
                let cycle = if is_directed { Property::DirectedCycle } else { Property::Cycle };
                Value::Truth(!self.model.has(cycle, graph))
            }
            (F::Zip, lists) => self.zip(lists)?,
            (F::Runs, [list]) => self.runs(list)?,
            (F::Lengths, [clue]) => self.lengths(clue)?,
            (
                F::Len
                | F::Sum
                | F::Product
                | F::All
                | F::Any
                | F::Min
                | F::Max
                | F::Distinct
                | F::AllDifferent
                | F::AllEqual
                | F::Pairs
                | F::Sorted
                | F::Unique,
                [list],
            ) => {
                let items = self.items(list)?;
                self.aggregate(function, &items)?
            }
            _ => {
                self.by_cases(arguments, &mut |this, known| this.apply_to_known(function, known))?
            }
        })
    }

    /// A clue without its zeros.
    fn lengths(&mut self, clue: &Value) -> Outcome<Value> {
        let Value::List(items) = clue else { return Ok(clue.clone()) };
        let mut lengths = Vec::new();
        for (length, is_there) in items.iter() {
            let is_run = if length.is_numeric() { self.truth(length)? } else { Bit::TRUE };
            if is_run != Bit::TRUE {
                self.note_new_meaning("runs never equalled a clue with a 0")?;
            }
            lengths.push((length.clone(), self.model.and(*is_there, is_run)));
        }
        Ok(Value::guarded(lengths))
    }

    /// A piece, an army, a step or a list of steps.
    pub(super) fn moves(&mut self, value: &Value) -> Outcome<Rc<Moves>> {
        let moves = self.moves_in_plane(value)?;
        if !moves.follows_edges {
            expression::require_plane(self.board)?;
        }
        Ok(moves)
    }

    fn moves_in_plane(&mut self, value: &Value) -> Outcome<Rc<Moves>> {
        let leaps: Vec<Vector> = match value {
            Value::Army(army) => match self.subject.moves(*army) {
                moves
                    if moves.leaps.is_empty() && moves.rides.is_empty() && !moves.follows_edges =>
                {
                    fault!("this army has no moves: name a piece, like wazir or king")
                }
                moves => return Ok(moves.into()),
            },
            Value::Text(name) => {
                if !self.pieces.contains_key(name) {
                    self.pieces.insert(name.clone(), Moves::of(&name.parse()?, self.board).into());
                }
                return Ok(self.pieces[name].clone());
            }
            Value::List(steps) if matches!(steps.first(), Some((Value::Number(_), _))) => {
                vec![value.step()?]
            }
            Value::List(_) => {
                value.fixed_items()?.iter().map(|step| step.0.step()).collect::<Outcome<_>>()?
            }
            _ => return Err(value.unlike("a piece or a list of steps")),
        };
        if leaps.contains(&Vector::ZERO) {
            fault!("the step (0, 0) does not move");
        }
        self.spend(leaps.len().saturating_mul(leaps.len()) / 64)?;
        Ok(Moves { leaps, ..Moves::default() }.into())
    }

    fn cells_value(&mut self, points: impl IntoIterator<Item = Point>) -> Outcome<Value> {
        let cells: Rc<[_]> =
            points.into_iter().map(|point| (Value::Cell(point), Bit::TRUE)).collect();
        self.spend(cells.len()).map(|()| Value::List(cells))
    }

    fn apply_to_known(&mut self, function: Function, arguments: &[Value]) -> Outcome<Value> {
        let board = self.board;
        if function.needs_plane() {
            expression::require_plane(board)?;
        }
        Ok(match (function, arguments) {
            (Function::Index, [list, key]) => self.index(list, key)?,
            (Function::Item, [list, place]) => self.item(list, place)?,
            (Function::Containing, [lists, item]) => self.containing(lists, item)?,
            (Function::RegionCount, [vertex, some, links]) => {
                self.region_count(vertex, some, links)?
            }
            (Function::Copies, [steps]) => {
                let steps = steps.fixed_items()?.iter().map(|step| step.0.step());
                let steps: Vec<_> = steps.collect::<Outcome<_>>()?;
                if !steps.contains(&Vector::ZERO) {
                    self.note_new_meaning("copies left out places where (0, 0) was off the board")?;
                }
                self.spend(board.area())?;
                let copies = expression::copies(&steps, board).into_iter();
                Value::list(copies.map(|copy| self.cells_value(copy)).collect::<Outcome<Vec<_>>>()?)
            }
            (Function::Split, [Value::Text(text), Value::Text(separator)]) => {
                Value::list(expression::split(text, separator).into_iter().map(|part| {
                    part.map_or_else(|text| Value::Text(text.into()), |x| Value::whole(x.into()))
                }))
            }
            (Function::Split, [number @ Value::Number(_), Value::Text(separator)])
                if !separator.is_empty() =>
            {
                Value::list([number.clone()])
            }
            (Function::Split, [other, Value::Text(_)] | [_, other]) => {
                return Err(other.unlike("a text, as in split('7,23', ',')"));
            }
            (Function::Shape, [Value::Text(drawing)]) => Value::list(
                expression::shape(drawing).into_iter().map(|step| self.step_value(step)),
            ),
            (Function::Shape, [other]) => {
                return Err(other.unlike("a drawing in quotes, like 'XX. .XX'"));
            }
            (Function::Slice, [list, start, end]) => {
                let items = list.fixed_items()?;
                let length = items.len() as i64;
                let clamp =
                    |at: i64| (if at < 0 { at + length } else { at }).clamp(0, length) as usize;
                let (start, end) = (clamp(start.integer()?), clamp(end.integer()?));
                self.spend(end.saturating_sub(start))?;
                Value::List(items[start..end.max(start)].into())
            }
            (Function::Range, [first, last]) => {
                let (first, last) = (first.integer()?, last.integer()?);
                self.make_room(last.saturating_sub(first - 1).clamp(0, i32::MAX.into()) as usize)?;
                Value::list((first..=last).map(Value::whole))
            }
            (Function::IsNumber, [value]) => Value::Truth(value.is_numeric().into()),
            (Function::Abs, [number]) => Value::Number(number.number()?.abs()),
            (Function::Gcd, [a, b]) => Value::whole(a.integer()?.gcd(&b.integer()?)),
            (Function::Int, [value, base]) => Value::whole(int(value, base.integer()?)?),
            (Function::Cells, []) => {
                let all = || {
                    board
                        .cells()
                        .map(|cell| (Value::Cell(Point::of(cell, board)), Bit::TRUE))
                        .collect()
                };
                Value::List(self.cells.get_or_insert_with(all).clone())
            }
            (Function::Sides, []) => {
                let [layers, rows, cols] = board.sides();
                Value::list([rows, cols, layers].map(|side| Value::whole(side.into())))
            }
            (Function::Cell | Function::Corner, _) => {
                let placement = if function == Function::Cell { 0 } else { Point::CORNER };
                let origin = Point { placement, axes: [0; 3] };
                Value::Cell(origin.plus(Value::list(arguments.to_vec()).step()?, board))
            }
            (Function::Layer, [cell]) => Value::whole(cell.point()?.axes[0].into()),
            (Function::Row, [cell]) => Value::whole(cell.point()?.axes[1].into()),
            (Function::Col, [cell]) => Value::whole(cell.point()?.axes[2].into()),
            (Function::OnBoard, [cell]) => Value::Truth(cell.point()?.cell(board).is_some().into()),
            (Function::Name, [cell]) => (&evaluate::Value::name_of(cell.point()?, board)).into(),
            (Function::Steps, [piece]) => Value::list(
                self.moves(piece)?.steps().into_iter().map(|step| self.step_value(step)),
            ),
            (Function::Lines, [piece]) => {
                let moves = self.moves(piece)?;
                self.spend(moves.steps().len().saturating_mul(4 * board.area()))?;
                let lines = moves.lines(board).into_iter();
                Value::list(lines.map(|line| Value::list(line.into_iter().map(Value::Cell))))
            }
            (Function::Moves, [Value::Cell(_), piece, range @ ..]) if piece.point().is_err() => {
                self.apply_to_known(
                    function,
                    &[&[piece.clone(), arguments[0].clone()], range].concat(),
                )?
            }
            (Function::Moves, [piece, from]) => {
                let reached = self.moves(piece)?.from(from.point()?, board);
                self.cells_value(reached)?
            }
            (Function::Moves, [piece, from, range]) => {
                let range = Some(range.coordinate()?.max(0) as u32);
                let moves = Moves { range, ..Moves::clone(&*self.moves(piece)?) };
                self.cells_value(moves.from(from.point()?, board))?
            }
            (Function::Ray, [from, step]) => {
                self.cells_value(from.point()?.ray(step.step()?, board))?
            }
            _ => fault!("these arguments do not suit the function"),
        })
    }
}

/// A number without its fraction, or digits read in a base.
fn int(value: &Value, base: i64) -> Outcome<i64> {
    if !(2..=36).contains(&base) {
        fault!("expected a base from 2 to 36, but found {base}");
    }
    let digits = match value {
        Value::Text(text) => text.to_string(),
        _ if base == 10 => return Ok(value.number()?.to_integer()),
        _ => value.integer()?.to_string(),
    };
    match i64::from_str_radix(&digits, base as u32) {
        Ok(number) if number.unsigned_abs() <= MAX_NUMBER => Ok(number),
        _ => fault!("{} is not a number in base {base}", quoted(&digits)),
    }
}
