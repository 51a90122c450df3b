//! The built-in functions, on values that may depend on the solution.

use std::collections::BTreeMap;
use std::rc::Rc;

use num_integer::Integer;
use num_traits::Signed;

use super::graphs::Property;
use super::sum::{Sum, add};
use super::value::Guarded;
use super::{Bit, Compiler, Value};
use crate::kernel::board::{Vector, quoted};
use crate::kernel::expression::{
    Function, MAX_NUMBER, Moves, Operator, Outcome, Point, Relation, fault,
};

impl Compiler<'_> {
    pub(super) fn apply(&mut self, function: Function, arguments: &[Value]) -> Outcome<Value> {
        use Function as F;
        Ok(match (function, arguments) {
            (F::Not, [value]) => Value::Truth(!self.truth(value)?),
            (F::IsNumber, [value]) if !matches!(value, Value::Choice(_)) => {
                Value::Truth(value.is_numeric().into())
            }
            (F::IsList, [value]) => Value::Truth(matches!(value, Value::List(_)).into()),
            (F::Int, [Value::Truth(bit), base]) if *base == Value::whole(10) => {
                self.count([*bit])?
            }
            (F::Connected, [set, way]) => {
                let graph = self.graph(set, way)?;
                Value::Truth(!self.circuit.has(Property::Components(2), &graph))
            }
            (F::Components, [set, way]) => {
                let graph = self.graph(set, way)?;
                let mut bits = Vec::new();
                for least in 1..=graph.cells.len() {
                    self.spend(graph.arrows.len())?;
                    bits.push(self.circuit.has(Property::Components(least), &graph));
                }
                self.count(bits)?
            }
            (F::Acyclic, [set, way]) => {
                let is_directed = matches!(way, Value::Function(_) | Value::List(_));
                let cycle = if is_directed { Property::DirectedCycle } else { Property::Cycle };
                let graph = self.graph(set, way)?;
                Value::Truth(!self.circuit.has(cycle, &graph))
            }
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

    /// True, or a list of which every item that is there holds throughout.
    pub(super) fn holds_throughout(&mut self, value: &Value, needs_truths: bool) -> Outcome<Bit> {
        match value {
            Value::List(items) => self.all_hold(items, needs_truths),
            Value::Truth(bit) => Ok(*bit),
            _ if needs_truths => {
                Err(value.unlike("a rule that is true or false, such as a comparison"))
            }
            _ => self.truth(value),
        }
    }

    fn all_hold(&mut self, items: &[Guarded], needs_truths: bool) -> Outcome<Bit> {
        self.spend(items.len())?;
        let mut implications = Vec::with_capacity(items.len());
        for (item, is_there) in items {
            let holds = self.holds_throughout(item, needs_truths)?;
            implications.push(!self.circuit.and(*is_there, !holds));
        }
        Ok(self.circuit.all(implications))
    }

    /// For each item: it is there, and true.
    pub fn truths(&mut self, items: &[Guarded]) -> Outcome<Vec<Bit>> {
        let truth = |(item, is_there): &Guarded| {
            let holds = self.truth(item)?;
            Ok(self.circuit.and(*is_there, holds))
        };
        items.iter().map(truth).collect()
    }

    fn aggregate(&mut self, function: Function, items: &[Guarded]) -> Outcome<Value> {
        if matches!(function, Function::Distinct | Function::AllDifferent)
            && !items.is_empty()
            && items.iter().all(|item| matches!(item.0, Value::Cell(_)))
        {
            fault!(
                "this compares the cells themselves: write number(...) or symbol(...) for what they hold"
            );
        }
        let has_lists = items.iter().any(|item| item.0.is_list());
        Ok(match function {
            Function::Len => self.count(items.iter().map(|item| item.1))?,
            Function::Sum => self.total(items)?,
            Function::Product => {
                items.iter().try_fold(Value::whole(1), |product, (item, is_there)| {
                    let factor =
                        self.merge(vec![(item.clone(), *is_there), (Value::whole(1), !*is_there)])?;
                    self.operate(Operator::Multiply, &product, &factor)
                })?
            }
            Function::All => Value::Truth(self.all_hold(items, false)?),
            Function::Any => {
                let truths = self.truths(items)?;
                Value::Truth(self.circuit.or(truths))
            }
            Function::Min | Function::Max => self.extreme(items, function == Function::Max)?,
            Function::Distinct if has_lists => {
                let (repeats, mut firsts) = (self.repeats(items)?, Vec::new());
                for (item, earlier) in items.iter().zip(repeats) {
                    let is_repeat = self.circuit.or(earlier);
                    firsts.push(self.circuit.and(item.1, !is_repeat));
                }
                self.count(firsts)?
            }
            Function::Distinct => {
                let holders = self.holders(items)?.into_values();
                let used: Vec<_> = holders.map(|bits| self.circuit.or(bits)).collect();
                self.count(used)?
            }
            Function::AllDifferent if has_lists => {
                let repeats = self.repeats(items)?;
                Value::Truth(!self.circuit.or(repeats.concat()))
            }
            Function::AllDifferent => Value::Truth(self.all_different(items)?),
            _ if has_lists && !items.iter().all(|item| item.0.is_known()) => {
                fault!(
                    "lists that depend on the solution cannot be sorted: compare them with < or =="
                )
            }
            Function::Unique => {
                let holders = self.holders(items)?.into_iter();
                Value::guarded(holders.map(|(value, bits)| (value, self.circuit.or(bits))))
            }
            _ => {
                let holders = self.holders(items)?.into_iter();
                Value::guarded(holders.flat_map(|(value, bits)| {
                    bits.into_iter().map(move |bit| (value.clone(), bit))
                }))
            }
        })
    }

    /// For each value that an item can have: the conditions under which each item has it.
    fn holders(&mut self, items: &[Guarded]) -> Outcome<BTreeMap<Value, Vec<Bit>>> {
        let mut holders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (item, is_there) in items {
            for (value, bit) in self.cases(item)? {
                holders.entry(value).or_default().push(self.circuit.and(bit, *is_there));
                self.spend(1)?;
            }
        }
        Ok(holders)
    }

    /// For each item and each earlier one: both are there, and equal.
    fn repeats(&mut self, items: &[Guarded]) -> Outcome<Vec<Vec<Bit>>> {
        let mut repeats = vec![Vec::new(); items.len()];
        for (place, (item, is_there)) in items.iter().enumerate() {
            for (other, is_other_there) in &items[..place] {
                let is_equal = self.relate(Relation::Equal, item, other)?;
                repeats[place].push(self.circuit.all([is_equal, *is_there, *is_other_there]));
            }
        }
        Ok(repeats)
    }

    /// With as many items as values, it also says that each value is used.
    fn all_different(&mut self, items: &[Guarded]) -> Outcome<Bit> {
        let holders = self.holders(items)?;
        let is_permutation =
            holders.len() == items.len() && items.iter().all(|item| item.1 == Bit::TRUE);
        let mut conditions = Vec::new();
        for bits in holders.into_values() {
            conditions.push(!self.circuit.at_least(bits.iter().map(|&bit| (bit, 1)), 2));
            conditions.extend(is_permutation.then(|| self.circuit.or(bits)));
        }
        Ok(self.circuit.all(conditions))
    }

    /// The greatest item or the least, or 0 if there is none. It climbs from the tamest value by a
    /// step for each further one that some item reaches.
    fn extreme(&mut self, items: &[Guarded], is_max: bool) -> Outcome<Value> {
        if items.iter().all(|item| item.1 == Bit::TRUE && item.0.is_known()) {
            let keys = items.iter().map(|item| item.0.key());
            return Ok(if is_max { keys.max() } else { keys.min() }.unwrap_or(Value::whole(0)));
        }
        let is_empty = self.circuit.all(items.iter().map(|item| !item.1));
        let items = Value::guarded(items.iter().cloned().chain([(Value::whole(0), is_empty)]));
        let (items, mut values) = (self.items(&items)?, Vec::new());
        for (item, _) in items.iter() {
            match item {
                Value::Sum(sum) => {
                    let sum = sum.whole()?;
                    values.extend(
                        sum.totals(&self.circuit)?.into_iter().map(|total| sum.value(total)),
                    );
                }
                _ => {
                    for case in self.cases(item)? {
                        values.push(case.0.number()?);
                    }
                }
            }
        }
        values.sort_by(|a, b| if is_max { a.cmp(b) } else { b.cmp(a) });
        values.dedup();

        let relation = if is_max { Relation::AtLeast } else { Relation::AtMost };
        let mut sum = Sum { constant: values[0], terms: Vec::new() };
        for pair in values.windows(2) {
            let mut reaching = Vec::new();
            for (item, is_there) in items.iter() {
                let reaches = self.relate(relation, item, &Value::Number(pair[1]))?;
                reaching.push(self.circuit.and(reaches, *is_there));
            }
            self.spend(items.len())?;
            let is_reached = self.circuit.or(reaching);
            sum.add_bit(is_reached, add(pair[1], -pair[0])?, &self.circuit)?;
        }
        Ok(sum.into())
    }

    /// An item by its place, or a table's entry for a cell. A table has its top rank first.
    fn index(&mut self, list: &Value, place: &Value) -> Outcome<Value> {
        if let Value::Cell(point) = place {
            let ([layers, rows, cols], [layer, row, col]) =
                (self.board.sides(), point.axes.map(i64::from));
            let mut entry = list.clone();
            let axes = [(layers, layer), (rows, i64::from(rows) - 1 - row), (cols, col)];
            for (side, place) in axes.into_iter().skip(usize::from(layers == 1)) {
                entry = match entry.fixed_items() {
                    Ok(items) if items.len() == side as usize => match items.get(place as usize) {
                        Some(item) => item.0.clone(),
                        None => {
                            fault!("{point} is off the board, so the table has no entry for it")
                        }
                    },
                    found => {
                        let found =
                            found.map_or(entry.description(), |items| items.len().to_string());
                        fault!(
                            "only a table of the board's shape, {rows} lines of {cols}, has an entry for a cell: for {point} it has {found} in place of {side}"
                        )
                    }
                };
            }
            return Ok(entry);
        }
        let (items, place) = (list.fixed_items()?, place.integer()?);
        match items.get((if place < 0 { place + items.len() as i64 } else { place }) as usize) {
            Some(item) => Ok(item.0.clone()),
            None => {
                fault!("there is no item {place} in {}: places count from 0", list.description())
            }
        }
    }

    /// A piece, an army, a step or a list of steps.
    pub(super) fn moves(&mut self, value: &Value) -> Outcome<Rc<Moves>> {
        let leaps: Vec<Vector> = match value {
            Value::Army(army) => match self.subject.moves(*army) {
                moves if moves.leaps.is_empty() && moves.rides.is_empty() => {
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
        Ok(match (function, arguments) {
            (Function::Index, [list, place]) => self.index(list, place)?,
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
                self.make_room((last - first + 1).max(0) as usize)?;
                Value::list((first..=last).map(Value::whole))
            }
            (Function::IsNumber, [value]) => Value::Truth(value.is_numeric().into()),
            (Function::Abs, [number]) => Value::Number(number.number()?.abs()),
            (Function::Gcd, [a, b]) => Value::whole(a.integer()?.gcd(&b.integer()?)),
            (Function::Prime, [number]) => {
                let number = number.integer()?.max(0);
                self.make_room(number.isqrt() as usize)?;
                let has_divisor = (2..=number.isqrt()).any(|divisor| number % divisor == 0);
                Value::Truth((number >= 2 && !has_divisor).into())
            }
            (Function::Int, [value, base]) => Value::whole(int(value, base.integer()?)?),
            (Function::Cells, []) => {
                let all =
                    || board.cells().map(|cell| (Value::Cell(cell.into()), Bit::TRUE)).collect();
                Value::List(self.cells.get_or_insert_with(all).clone())
            }
            (Function::Sides, []) => {
                let [layers, rows, cols] = board.sides();
                Value::list([rows, cols, layers].map(|side| Value::whole(side.into())))
            }
            (Function::Cell, _) => {
                let origin = Point { placement: 0, axes: [0; 3] };
                Value::Cell(origin.plus(Value::list(arguments.to_vec()).step()?, board))
            }
            (Function::Layer, [cell]) => Value::whole(cell.point()?.axes[0].into()),
            (Function::Row, [cell]) => Value::whole(cell.point()?.axes[1].into()),
            (Function::Col, [cell]) => Value::whole(cell.point()?.axes[2].into()),
            (Function::OnBoard, [cell]) => Value::Truth(cell.point()?.cell(board).is_some().into()),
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
