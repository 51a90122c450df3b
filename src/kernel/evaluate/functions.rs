//! The operators and the built-in functions, on plain values.

use std::collections::BTreeSet;
use std::rc::Rc;

use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Signed, Zero};

use super::{Evaluator, Value};
use crate::kernel::board::Vector;
use crate::kernel::expression::{
    self, Fault, Function, MAX_NUMBER, Moves, Number, Operator, Outcome, Point, Relation, fault,
    is_prime,
};

fn arithmetic(operator: Operator, a: Number, b: Number) -> Outcome<Number> {
    if b.is_zero()
        && matches!(operator, Operator::Divide | Operator::Quotient | Operator::Remainder)
    {
        return Err(Fault::undefined("this divides by zero"));
    }
    let quotient = || a.checked_div(&b);
    let are_whole = a.is_integer() && b.is_integer();
    let floor = |number: Number| Number::from(number.numer().div_floor(number.denom()));
    let result = match operator {
        Operator::Add if are_whole => a.numer().checked_add(b.numer()).map(Number::from),
        Operator::Multiply if are_whole => a.numer().checked_mul(b.numer()).map(Number::from),
        Operator::Remainder if are_whole => Some(a.numer().mod_floor(b.numer()).into()),
        Operator::Add => a.checked_add(&b),
        Operator::Subtract => a.checked_sub(&b),
        Operator::Multiply => a.checked_mul(&b),
        Operator::Divide => quotient(),
        Operator::Quotient => quotient().map(floor),
        Operator::Remainder => {
            quotient().and_then(|times| a.checked_sub(&floor(times).checked_mul(&b)?))
        }
        Operator::Power if !b.is_integer() || b.is_negative() => {
            fault!("a power must be a whole number from 0")
        }
        Operator::Power => {
            usize::try_from(*b.numer()).ok().and_then(|b| num_traits::checked_pow(a, b))
        }
    };
    let fits =
        |number: &Number| number.numer().unsigned_abs().max(*number.denom() as u64) <= MAX_NUMBER;
    match result.filter(fits) {
        Some(number) => Ok(number),
        None => fault!("a number passes the limit of 2**62"),
    }
}

impl Evaluator<'_> {
    pub(super) fn operate(&mut self, operator: Operator, a: &Value, b: &Value) -> Outcome<Value> {
        Ok(match (operator, a, b) {
            (Operator::Add, Value::Cell(from), step) => {
                Value::Cell(from.plus(step.step()?, self.board))
            }
            (Operator::Subtract, Value::Cell(to), Value::Cell(from)) => self.step_value(
                Vector::from([0, 1, 2].map(|axis| to.axes[axis].saturating_sub(from.axes[axis]))),
            ),
            (Operator::Subtract, Value::Cell(from), step) => {
                Value::Cell(from.plus(-step.step()?, self.board))
            }
            (Operator::Add, Value::List(_) | Value::Army(_), _) => {
                Value::List([self.items(a)?, self.items(b)?].concat().into())
            }
            _ => Value::Number(arithmetic(operator, a.number()?, b.number()?)?),
        })
    }

    fn step_value(&self, step: Vector) -> Value {
        let parts = [step.rows, step.cols, step.layers].map(|part| Value::whole(part.into()));
        Value::list(parts.into_iter().take(if self.board.sides()[0] > 1 { 3 } else { 2 }))
    }

    pub(super) fn relate(&mut self, relation: Relation, a: &Value, b: &Value) -> Outcome<bool> {
        Ok(match relation {
            Relation::Equal => a.key(self.solution) == b.key(self.solution),
            Relation::Unequal => a.key(self.solution) != b.key(self.solution),
            Relation::Less => a.key(self.solution) < b.key(self.solution),
            Relation::AtMost => a.key(self.solution) <= b.key(self.solution),
            Relation::Greater => a.key(self.solution) > b.key(self.solution),
            Relation::AtLeast => a.key(self.solution) >= b.key(self.solution),
            Relation::NotIn => !self.relate(Relation::In, a, b)?,
            Relation::In => match (a, b, &self.cells) {
                (Value::Cell(point), Value::Army(_), _) if point.cell(self.board).is_none() => {
                    false
                }
                (_, Value::Army(_), _) => {
                    self.solution.word("holds", &[a.clone(), b.clone()])?.is_true()
                }
                (Value::Cell(point), Value::List(list), Some(cells)) if Rc::ptr_eq(list, cells) => {
                    point.placement == 0 && point.cell(self.board).is_some()
                }
                _ => self.is_listed(a, b)?,
            },
        })
    }

    /// An item by its place, or a table's entry for a cell. A table has its top rank first.
    fn index(&mut self, list: &Value, place: &Value) -> Outcome<Value> {
        let Value::List(items) = list else { fault!("expected a list") };
        if let Value::Cell(point) = place {
            let ([layers, rows, _], [layer, row, col]) =
                (self.board.sides(), point.axes.map(i64::from));
            let places = [layer, i64::from(rows) - 1 - row, col];
            if places.iter().any(|&place| place < 0) {
                return Err(Fault::undefined(format!("the table has no entry for {point}")));
            }
            let unused = usize::from(layers == 1) + usize::from(self.board.graph().is_some());
            let mut places = places.into_iter().skip(unused);
            return places
                .try_fold(list.clone(), |list, place| self.index(&list, &Value::whole(place)));
        }
        let place = place.integer()?;
        let from_front = if place < 0 { place + items.len() as i64 } else { place };
        match usize::try_from(from_front).ok().and_then(|place| items.get(place)) {
            Some(item) => Ok(item.clone()),
            None => Err(Fault::undefined(format!("the list has no item {place}"))),
        }
    }

    /// A piece, an army, a step or a list of steps.
    pub(super) fn moves(&mut self, value: &Value) -> Outcome<Rc<Moves>> {
        let leaps = match value {
            Value::Army(army) => return Ok(self.solution.moves(*army).into()),
            Value::Text(name) => {
                if !self.pieces.contains_key(name) {
                    self.pieces.insert(name.clone(), Moves::of(&name.parse()?, self.board).into());
                }
                return Ok(self.pieces[name].clone());
            }
            Value::List(steps) if !matches!(steps.first(), Some(Value::Number(_))) => {
                steps.iter().map(Value::step).collect::<Outcome<_>>()?
            }
            step => vec![step.step()?],
        };
        Ok(Moves { leaps, ..Moves::default() }.into())
    }

    fn cells_value(&mut self, points: impl IntoIterator<Item = Point>) -> Outcome<Value> {
        let cells: Rc<[_]> = points.into_iter().map(Value::Cell).collect();
        self.spend(cells.len()).map(|()| Value::List(cells))
    }

    pub(super) fn apply(&mut self, function: Function, arguments: &[Value]) -> Outcome<Value> {
        let board = self.board;
        if function.needs_plane() {
            expression::require_plane(board)?;
        }
        Ok(match (function, arguments) {
            (Function::Index, [Value::List(items), key])
                if let Some(keys) = self.keys.get(items) =>
            {
                let place = keys.get(&key.key(self.solution));
                items[*place.ok_or_else(|| Fault::undefined("the array has no such key"))?].clone()
            }
            (Function::Index | Function::Item, [list, place]) => self.index(list, place)?,
            (Function::Zip, lists) => self.zip(lists)?,
            (Function::Containing, [lists, item]) => self.containing(lists, item)?,
            (Function::Lengths, [Value::List(items)]) => {
                Value::list(items.iter().filter(|&item| *item != Value::whole(0)).cloned())
            }
            (Function::Pairs, [list]) => self.pairs(list)?,
            (Function::Copies, [steps]) => {
                let steps: Vec<_> =
                    self.items(steps)?.iter().map(Value::step).collect::<Outcome<_>>()?;
                let copies = expression::copies(&steps, board).into_iter();
                copies
                    .map(|copy| self.cells_value(copy))
                    .collect::<Outcome<_>>()
                    .map(Value::List)?
            }
            (Function::Split, [Value::Text(text), Value::Text(separator)]) => {
                Value::list(expression::split(text, separator).into_iter().map(|part| {
                    part.map_or_else(|text| Value::Text(text.into()), |x| Value::whole(x.into()))
                }))
            }
            (Function::Split, [number @ Value::Number(_), _]) => Value::list([number.clone()]),
            (Function::Shape, [Value::Text(drawing)]) => Value::list(
                expression::shape(drawing).into_iter().map(|step| self.step_value(step)),
            ),
            (Function::Corner, _) => {
                let origin = Point { placement: Point::CORNER, axes: [0; 3] };
                Value::Cell(origin.plus(Value::List(arguments.into()).step()?, board))
            }
            (Function::RegionCount, [vertex, some, links]) => {
                Value::count(self.region_count(vertex, some, links)?)
            }
            (Function::Slice, [Value::List(items), start, end]) => {
                let length = items.len() as i64;
                let clamp =
                    |at: i64| (if at < 0 { at + length } else { at }).clamp(0, length) as usize;
                let (start, end) = (clamp(start.integer()?), clamp(end.integer()?));
                self.spend(end.saturating_sub(start))?;
                Value::List(items[start..end.max(start)].into())
            }
            (Function::Range, [first, last]) => {
                let (first, last) = (first.integer()?, last.integer()?);
                self.spend(last.saturating_sub(first).clamp(0, i32::MAX.into()) as usize)?;
                Value::list((first..=last).map(Value::whole))
            }
            (Function::Abs, [number]) => Value::Number(number.number()?.abs()),
            (Function::Gcd, [a, b]) => Value::whole(a.integer()?.gcd(&b.integer()?)),
            (Function::Prime, [number]) => Value::Truth(is_prime(number.integer()?)),
            (Function::Int, [value, base]) => Value::whole(int(value, base.integer()?)?),
            (Function::IsNumber, [value]) => Value::Truth(value.number().is_ok()),
            (Function::IsList, [value]) => Value::Truth(matches!(value, Value::List(_))),
            (Function::Cells, []) => {
                let all =
                    || board.cells().map(|cell| Value::Cell(Point::of(cell, board))).collect();
                Value::List(self.cells.get_or_insert_with(all).clone())
            }
            (Function::Sides, []) => {
                let [layers, rows, cols] = board.sides();
                Value::list([rows, cols, layers].map(|side| Value::whole(side.into())))
            }
            (Function::Cell, _) => {
                let origin = Point { placement: 0, axes: [0; 3] };
                Value::Cell(origin.plus(Value::List(arguments.into()).step()?, board))
            }
            (Function::Layer, [cell]) => Value::whole(cell.point()?.axes[0].into()),
            (Function::Row, [cell]) => Value::whole(cell.point()?.axes[1].into()),
            (Function::Col, [cell]) => Value::whole(cell.point()?.axes[2].into()),
            (Function::OnBoard, [cell]) => Value::Truth(cell.point()?.cell(board).is_some()),
            (Function::Name, [cell]) => Value::name_of(cell.point()?, board),
            (Function::Steps, [piece]) => Value::list(
                self.moves(piece)?.steps().into_iter().map(|step| self.step_value(step)),
            ),
            (Function::Lines, [piece]) => {
                let moves = self.moves(piece)?;
                moves.steps().iter().try_for_each(|_| self.spend(board.area()))?;
                let lines = moves.lines(board).into_iter();
                Value::list(lines.map(|line| Value::list(line.into_iter().map(Value::Cell))))
            }
            (Function::Moves, [Value::Cell(_), piece, range @ ..]) if piece.point().is_err() => {
                self.apply(function, &[&[piece.clone(), arguments[0].clone()], range].concat())?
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
            (Function::Connected, [set, way]) => {
                Value::Truth(self.graph(set, way)?.components() <= 1)
            }
            (Function::Components, [set, way]) => Value::count(self.graph(set, way)?.components()),
            (Function::Acyclic, [set, way]) => Value::Truth(self.graph(set, way)?.is_acyclic()),
            (_, [list]) => {
                let items = self.items(list)?;
                self.aggregate(function, &items)?
            }
            _ => fault!("these arguments do not suit the function"),
        })
    }

    /// `all` looks inside lists, as a rule does.
    fn is_all_true(&self, value: &Value) -> bool {
        match value {
            Value::List(items) => items.iter().all(|item| self.is_all_true(item)),
            _ => self.truth(value),
        }
    }

    fn aggregate(&self, function: Function, items: &[Value]) -> Outcome<Value> {
        let keys = || items.iter().map(|item| item.key(self.solution));
        let fold = |operator, start: i64| {
            items
                .iter()
                .try_fold(start.into(), |total, item| arithmetic(operator, total, item.number()?))
        };
        Ok(match function {
            Function::Len => Value::count(items.len()),
            Function::Sum => Value::Number(fold(Operator::Add, 0)?),
            Function::Product => Value::Number(fold(Operator::Multiply, 1)?),
            Function::All => Value::Truth(items.iter().all(|item| self.is_all_true(item))),
            Function::Any => Value::Truth(items.iter().any(|item| self.truth(item))),
            Function::Min => {
                keys().min().ok_or_else(|| Fault::undefined("this is min of nothing"))?
            }
            Function::Max => {
                keys().max().ok_or_else(|| Fault::undefined("this is max of nothing"))?
            }
            Function::AllEqual => Value::Truth(keys().collect::<BTreeSet<_>>().len() <= 1),
            Function::Runs => {
                let runs = items.split(|item| !self.truth(item)).filter(|run| !run.is_empty());
                Value::list(runs.map(|run| Value::count(run.len())))
            }
            Function::Distinct => Value::count(keys().collect::<BTreeSet<_>>().len()),
            Function::AllDifferent => {
                Value::Truth(keys().collect::<BTreeSet<_>>().len() == items.len())
            }
            Function::Sorted => {
                let mut sorted: Vec<_> = keys().collect();
                sorted.sort();
                Value::list(sorted)
            }
            Function::Unique => Value::list(keys().collect::<BTreeSet<_>>()),
            _ => fault!("these arguments do not suit the function"),
        })
    }
}

/// A number without its fraction, or digits read in a base.
fn int(value: &Value, base: i64) -> Outcome<i64> {
    let digits = match value {
        Value::Text(text) => text.to_string(),
        _ if base == 10 => return Ok(value.number()?.to_integer()),
        _ => value.integer()?.to_string(),
    };
    let number = (2..=36).contains(&base).then(|| i64::from_str_radix(&digits, base as u32).ok());
    match number.flatten().filter(|number| number.unsigned_abs() <= MAX_NUMBER) {
        Some(number) => Ok(number),
        None => fault!("these are not digits in base {base}"),
    }
}
