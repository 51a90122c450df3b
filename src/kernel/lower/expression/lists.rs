//! The functions that index, search and pair lists, and the runs of a line.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::value::Guarded;
use super::{Compiler, Value};
use crate::kernel::expression::{Fault, Outcome, fault};
use crate::kernel::model::{Bit, Linear};

/// A shorter list is read through each time.
const LEAST_INDEXED: usize = 32;

impl Compiler<'_> {
    /// An item of an array of unknowns by its key, or else as [`Self::item`].
    pub(super) fn index(&mut self, list: &Value, key: &Value) -> Outcome<Value> {
        let Value::List(items) = list else { return self.item(list, key) };
        let Some(keys) = self.keys.get(items) else { return self.item(list, key) };
        if !key.is_known() {
            fault!(
                "a key may depend on the solution, but a part of one may not: give each part as a key of its own"
            );
        }
        match keys.get(&key.key()) {
            Some(&place) => Ok(items[place].0.clone()),
            None => Err(Fault::undefined(format!(
                "this array has no key that is {}",
                key.description()
            ))),
        }
    }

    /// Where an array is chosen among several, what is chosen has their keys.
    pub(super) fn pass_on_keys<'v>(
        &mut self,
        arrays: impl Iterator<Item = &'v Value>,
        chosen: &Value,
    ) -> Outcome<()> {
        let keys_of = |array: &Value| {
            if let Value::List(items) = array { self.keys.get(items) } else { None }
        };
        let all: Vec<_> = arrays.map(keys_of).collect();
        if all.iter().any(|keys| *keys != all[0]) {
            fault!(
                "the solution chooses among arrays with different keys: put the condition around the item"
            );
        }
        if let (Some(keys), Value::List(items)) = (&all[0], chosen) {
            self.keys.insert(items, FxHashMap::clone(keys));
        }
        Ok(())
    }

    /// An item by its place, or a table's entry for a cell. A table has its top rank first.
    pub(super) fn item(&mut self, list: &Value, place: &Value) -> Outcome<Value> {
        let Value::Cell(point) = place else {
            let (items, place) = (list.fixed_items()?, place.integer()?);
            let item =
                items.get((if place < 0 { place + items.len() as i64 } else { place }) as usize);
            let missing = || {
                format!("there is no item {place} in {}: places count from 0", list.description())
            };
            return item.map(|item| item.0.clone()).ok_or_else(|| Fault::undefined(missing()));
        };
        let ([layers, rows, cols], [layer, row, col]) =
            (self.board.sides(), point.axes.map(i64::from));
        let axes = [(layers, layer), (rows, i64::from(rows) - 1 - row), (cols, col)];
        let mut entry = list;
        let unused = usize::from(layers == 1) + usize::from(self.board.graph().is_some());
        for (side, place) in axes.into_iter().skip(unused) {
            entry = match entry.fixed_items() {
                Ok(items) if items.len() == side as usize => {
                    let missing =
                        || format!("{point} is off the board, so the table has no entry for it");
                    &items.get(place as usize).ok_or_else(|| Fault::undefined(missing()))?.0
                }
                found => {
                    let found = found.map_or(entry.description(), |items| items.len().to_string());
                    fault!(
                        "only a table of the board's shape, {rows} lines of {cols}, has an entry for a cell: for {point} it has {found} in place of {side}"
                    )
                }
            };
        }
        Ok(entry.clone())
    }

    /// "The list has this known value", by an index, if the list is long and will be asked again.
    pub(super) fn look_up(&mut self, value: &Value, list: &Value) -> Outcome<Option<Bit>> {
        let Value::List(items) = list else { return Ok(None) };
        let is_alike = || std::mem::discriminant(value) == std::mem::discriminant(&items[0].0);
        if items.len() < LEAST_INDEXED
            || Rc::strong_count(items) == 1
            || !value.is_known()
            || !is_alike()
        {
            return Ok(None);
        }
        let places = match self.places.get(items) {
            Some(places) => places,
            None => {
                self.spend(items.len())?;
                let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
                items.iter().for_each(|item| places.entry(item.0.key()).or_default().push(item.1));
                self.places
                    .insert(items, items.iter().all(|item| item.0.is_known()).then_some(places))
            }
        };
        let ways =
            |places: &FxHashMap<_, Vec<_>>| places.get(&value.key()).cloned().unwrap_or_default();
        Ok(Option::as_ref(&places).map(|places| self.model.or(ways(places))))
    }

    /// Those of some lists that have a known item.
    pub(super) fn containing(&mut self, lists: &Value, item: &Value) -> Outcome<Value> {
        let Value::List(lists) = lists else { return Err(lists.unlike("a list of lists")) };
        if !item.is_known() {
            return Err(item.unlike("an item that is the same for every solution"));
        }
        let holders = match self.holders.get(lists) {
            Some(holders) => holders,
            None => {
                let mut holders: FxHashMap<Value, Vec<Guarded>> = FxHashMap::default();
                for (list, is_there) in lists.iter() {
                    let items = self.items(list)?;
                    for (key, bits) in self.holders_of_values(&items)? {
                        let has_it = self.model.or(bits);
                        let holder = (list.clone(), self.model.and(*is_there, has_it));
                        holders.entry(key).or_default().push(holder);
                    }
                }
                self.holders.insert(lists, holders)
            }
        };
        Ok(Value::guarded(holders.get(&item.key()).into_iter().flatten().cloned()))
    }

    pub(super) fn zip(&mut self, lists: &[Value]) -> Outcome<Value> {
        let lists: Vec<_> = lists.iter().map(Value::fixed_items).collect::<Outcome<_>>()?;
        if lists.iter().any(|list| list.len() != lists[0].len()) {
            let lengths: Vec<_> = lists.iter().map(|list| list.len().to_string()).collect();
            fault!(
                "zip needs lists of one length, and these have {} items: mend one, or cut it as in list[:3]",
                lengths.join(" and ")
            );
        }
        self.spend(lists[0].len())?;
        let row = |place: usize| Value::list(lists.iter().map(|list| list[place].0.clone()));
        Ok(Value::list((0..lists[0].len()).map(row)))
    }

    pub(super) fn pairs(&mut self, items: &[Guarded]) -> Outcome<Value> {
        self.make_room(items.len() * items.len().saturating_sub(1) / 2)?;
        let mut pairs = Vec::new();
        for (place, first) in items.iter().enumerate() {
            for second in &items[place + 1..] {
                let pair = Value::list([first.0.clone(), second.0.clone()]);
                pairs.push((pair, self.model.and(first.1, second.1)));
            }
        }
        Ok(Value::guarded(pairs))
    }

    pub(super) fn runs(&mut self, list: &Value) -> Outcome<Value> {
        let bits: Rc<[_]> = self.truths(list.fixed_items()?)?.into();
        if bits.iter().all(|bit| bit.known().is_some()) {
            return self.lengths_of_runs(&bits).map(Value::List);
        }
        Ok(Value::Runs(bits))
    }

    /// An item for each place where a run may start.
    pub(super) fn lengths_of_runs(&mut self, bits: &[Bit]) -> Outcome<Rc<[Guarded]>> {
        let mut runs = Vec::new();
        for start in 0..bits.len() {
            let before = start.checked_sub(1).map_or(Bit::FALSE, |before| bits[before]);
            let starts = self.model.and(bits[start], !before);
            let (mut goes_on, mut lengths) = (Bit::TRUE, Vec::new());
            for (length, &next) in (1..).zip(bits[start + 1..].iter().chain([&Bit::FALSE])) {
                lengths.push((Value::whole(length), self.model.and(goes_on, !next)));
                goes_on = self.model.and(goes_on, next);
            }
            if starts != Bit::FALSE {
                runs.push((self.merge(lengths)?, starts));
            }
        }
        Ok(runs.into())
    }

    /// "The runs have these lengths", as an automaton. Its states are the places of the shortest
    /// such line with a gap at each end, and it may stay in a gap.
    pub(super) fn has_runs(&mut self, bits: &[Bit], clue: &Value) -> Outcome<Bit> {
        let mut pattern = vec![0];
        for (length, _) in clue.fixed_items()? {
            match length.integer()? {
                ..=0 => fault!(
                    "no run has the length {}: write [] for a line with none",
                    length.integer()?
                ),
                length if length as usize + pattern.len() > bits.len() + 1 => {
                    return Ok(Bit::FALSE);
                }
                length => pattern.extend(std::iter::repeat_n(1, length as usize).chain([0])),
            }
        }
        let next = |&state: &usize, place: usize, value: i64| {
            let moves_on = pattern.get(state + 1) == Some(&value);
            let next = state + usize::from(moves_on);
            let can_end = next + bits.len() - place + 1 >= pattern.len();
            ((moves_on || value + pattern[state] == 0) && can_end).then_some(next)
        };
        let terms = bits.iter().map(|&bit| self.model.term(&Linear::of_bits([(bit, 1)]))).collect();
        self.spend(bits.len())?;
        self.model
            .automaton(terms, 0, next, |_| true)
            .ok_or_else(|| Fault::new("this line is too long for runs"))
    }
}
