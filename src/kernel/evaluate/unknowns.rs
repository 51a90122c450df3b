//! Named unknowns: their domains, and their values as an answer holds them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::{Evaluator, Solution, Value};
use crate::kernel::board::Board;
use crate::kernel::error::{Result, bail};
use crate::kernel::expression::{Moves, Outcome, Program, fault};

/// A range of more numbers than this is kept as its ends.
const MAX_LISTED_RANGE: u64 = 256;

/// The value of each unknown, by its name. An array is a list in the order of its keys.
pub type NamedValues = BTreeMap<String, Json>;

pub enum Domain {
    /// One of these, which differ.
    Values(Rc<[Value]>),
    /// A whole number from the first to the second.
    Range([i64; 2]),
    /// Any of these, which differ, in this order.
    Subsets(Rc<[Value]>),
    /// An unknown for each key.
    Array(Vec<(Value, Domain)>),
}

pub struct Unknown {
    pub name: String,
    pub domain: Domain,
}

/// How the armies move. A domain may ask that, and nothing else about a solution.
struct Movers<'a>(&'a dyn Fn(usize) -> Moves);

impl Solution for Movers<'_> {
    fn word(&self, word: &'static str, arguments: &[Value]) -> Outcome<Value> {
        if let ("count", [Value::List(items)]) = (word, arguments)
            && !items.iter().any(|item| matches!(item, Value::Army(_)))
        {
            return Ok(Value::count(items.iter().filter(|item| item.is_true()).count()));
        }
        fault!(
            "a domain or a key cannot depend on {word}, which asks about the solution: put that in a rule"
        )
    }

    fn is_known(&self) -> bool {
        false
    }

    fn moves(&self, army: usize) -> Moves {
        self.0(army)
    }
}

type Declared = (Rc<Program>, Board, Rc<[Unknown]>);

thread_local! {
    /// Each solution of a list is checked against the same domains.
    static LATEST: RefCell<Option<Declared>> = const { RefCell::new(None) };
}

/// Works out the keys and domains of a program's unknowns.
pub fn declare(
    program: &Rc<Program>,
    board: &Board,
    moves: &dyn Fn(usize) -> Moves,
) -> Result<Rc<[Unknown]>> {
    let is_same = |latest: &&Declared| Rc::ptr_eq(&latest.0, program) && latest.1 == *board;
    if let Some(known) = LATEST.with_borrow(|x| x.as_ref().filter(is_same).map(|x| x.2.clone())) {
        return Ok(known);
    }
    let (movers, mut unknowns) = (Movers(moves), Vec::new());
    let mut evaluator = Evaluator::new(program, board, &movers);
    for declaration in &program.unknowns {
        let entries = evaluator.value(&declaration.entries)?;
        let domain = evaluator.domain(&entries, declaration.is_subset);
        let domain = domain.map_err(|fault| program.error(*fault.at(declaration.entries.site)))?;
        unknowns.push(Unknown { name: declaration.name.clone(), domain });
    }
    let unknowns: Rc<[_]> = unknowns.into();
    LATEST.set(Some((program.clone(), board.clone(), unknowns.clone())));
    Ok(unknowns)
}

/// The keys that are still to be sorted out, and the domain.
type Entry = (std::vec::IntoIter<Value>, Domain);

/// The entries, which have as many keys each, as arrays of arrays in the order of their first keys.
fn nested(mut entries: Vec<Entry>) -> Outcome<Domain> {
    if entries.first().is_some_and(|entry| entry.0.len() == 0) {
        if entries.len() > 1 {
            fault!(
                "two unknowns have the same name and keys: give each loop's variable as a key, as in x[i] in 1..9 for i in 1..3"
            );
        }
        return Ok(entries.remove(0).1);
    }
    let (mut places, mut rows) = (FxHashMap::default(), Vec::<(Value, Vec<Entry>)>::new());
    for mut entry in entries {
        let key = entry.0.next().unwrap_or(Value::Truth(true));
        let place = *places.entry(key.clone()).or_insert(rows.len());
        rows.extend((place == rows.len()).then(|| (key, Vec::new())));
        rows[place].1.push(entry);
    }
    let each = rows.into_iter().map(|(key, entries)| Ok((key, nested(entries)?)));
    each.collect::<Outcome<_>>().map(Domain::Array)
}

impl Value {
    /// As an answer's `values` has it.
    pub fn json(&self, board: &Board) -> Json {
        match self {
            Self::Truth(truth) => (*truth).into(),
            Self::Number(number) if number.is_integer() => number.to_integer().into(),
            Self::List(items) => items.iter().map(|item| item.json(board)).collect(),
            _ => self.shown(board).into(),
        }
    }
}

impl Evaluator<'_> {
    fn domain(&mut self, entries: &Value, is_subset: bool) -> Outcome<Domain> {
        let mut domains = Vec::new();
        for entry in self.items(entries)?.iter() {
            let parts = self.items(entry)?;
            let keys =
                Vec::from_iter(self.items(&parts[0])?.iter().map(|key| key.key(self.solution)));
            let list = match &parts[1..] {
                [first, last] => match [first.integer()?, last.integer()?] {
                    [first, last] if first > last || first.abs_diff(last) < MAX_LISTED_RANGE => {
                        (first..=last).map(Value::whole).collect()
                    }
                    ends => {
                        domains.push((keys.into_iter(), Domain::Range(ends)));
                        continue;
                    }
                },
                [Value::List(_) | Value::Army(_)] => self.different_items(&parts[1])?,
                _ => fault!("expected a list or a range of values, like 1..9 or [false, true]"),
            };
            self.spend(list.len())?;
            if list.is_empty() && !is_subset {
                fault!("an unknown has no value to take, since this list is empty");
            }
            let domain = if is_subset { Domain::Subsets(list) } else { Domain::Values(list) };
            domains.push((keys.into_iter(), domain));
        }
        nested(domains)
    }

    fn different_items(&mut self, list: &Value) -> Outcome<Rc<[Value]>> {
        let (items, mut seen) = (self.items(list)?, FxHashSet::default());
        Ok(items.iter().filter(|item| seen.insert(item.key(self.solution))).cloned().collect())
    }

    /// Gives each unknown its value. One that is missing, or outside its domain, is rejected.
    pub fn assign(&mut self, unknowns: &[Unknown], values: &NamedValues) -> Result<()> {
        for Unknown { name, domain } in unknowns {
            let Some(value) = values.get(name).and_then(|given| self.read(domain, given)) else {
                bail!(Rejected, "the unknown {name} has no value from its domain");
            };
            self.unknowns.push(value);
        }
        Ok(())
    }

    /// The values that were given, in the order of the declarations.
    pub fn assigned(&self) -> &[Value] {
        &self.unknowns
    }

    fn read(&mut self, domain: &Domain, given: &Json) -> Option<Value> {
        match domain {
            Domain::Values(values) => values.iter().find(|x| x.json(self.board) == *given).cloned(),
            Domain::Range([first, last]) => {
                given.as_i64().filter(|number| (first..=last).contains(&number)).map(Value::whole)
            }
            Domain::Subsets(values) => {
                let mut rest = values.iter();
                let next =
                    |given: &Json| rest.find(|value| value.json(self.board) == *given).cloned();
                given.as_array()?.iter().map(next).collect::<Option<_>>().map(Value::List)
            }
            Domain::Array(entries) => {
                let given = given.as_array().filter(|given| given.len() == entries.len())?;
                let each =
                    entries.iter().zip(given).map(|(entry, given)| self.read(&entry.1, given));
                let items = each.collect::<Option<_>>()?;
                self.keys.insert(&items, entries.iter().map(|x| x.0.clone()).zip(0..).collect());
                Some(Value::List(items))
            }
        }
    }
}
