//! The functions that search and pair lists. A list that is asked about often is indexed once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Evaluator, Value};
use crate::kernel::expression::{Outcome, fault};

/// A shorter list is read through each time.
const LEAST_INDEXED: usize = 32;

impl Evaluator<'_> {
    pub(super) fn is_listed(&mut self, value: &Value, list: &Value) -> Outcome<bool> {
        let (solution, key) = (self.solution, value.key(self.solution));
        let members = match list {
            Value::List(items) if let Some(members) = self.members.get(items) => members,
            Value::List(items) if items.len() >= LEAST_INDEXED && Rc::strong_count(items) > 1 => {
                self.spend(items.len())?;
                self.members.insert(items, items.iter().map(|item| item.key(solution)).collect())
            }
            _ => return Ok(self.items(list)?.iter().any(|item| item.key(solution) == key)),
        };
        Ok(members.contains(&key))
    }

    pub(super) fn containing(&mut self, lists: &Value, item: &Value) -> Outcome<Value> {
        let Value::List(lists) = lists else { fault!("expected a list of lists") };
        let holders = match self.holders.get(lists) {
            Some(holders) => holders,
            None => {
                let mut holders: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
                for list in lists.iter() {
                    let mut keys =
                        Vec::from_iter(self.items(list)?.iter().map(|x| x.key(self.solution)));
                    keys.sort();
                    keys.dedup();
                    keys.into_iter()
                        .for_each(|key| holders.entry(key).or_default().push(list.clone()));
                }
                self.holders.insert(lists, holders)
            }
        };
        Ok(Value::list(holders.get(&item.key(self.solution)).into_iter().flatten().cloned()))
    }

    pub(super) fn zip(&mut self, lists: &[Value]) -> Outcome<Value> {
        let lists: Vec<_> = lists.iter().map(|list| self.items(list)).collect::<Outcome<_>>()?;
        if lists.iter().any(|list| list.len() != lists[0].len()) {
            fault!("zip needs lists of one length");
        }
        let row = |place: usize| Value::list(lists.iter().map(|list| list[place].clone()));
        Ok(Value::list((0..lists[0].len()).map(row)))
    }

    pub(super) fn pairs(&mut self, list: &Value) -> Outcome<Value> {
        let items = self.items(list)?;
        self.spend(items.len() * items.len().saturating_sub(1) / 2)?;
        let later = |(place, first): (usize, &Value)| {
            Vec::from_iter(
                items[place + 1..].iter().map(|x| Value::list([first.clone(), x.clone()])),
            )
        };
        Ok(Value::list(items.iter().enumerate().flat_map(later)))
    }
}
