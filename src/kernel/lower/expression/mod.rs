//! Lowers a program to the typed model, word for word.
//!
//! The compiler runs the program once, for all solutions together. Whatever depends on the solution
//! is a bit of the [`Model`], a sum of its terms, or a choice among known values. The invariant is
//! that, with the inputs of any solution put in, each value here is the expression's value on that
//! solution, wherever that is defined.
//!
//! Both branches of a condition that depends on the solution are compiled, so a mistake in either
//! is reported.

mod aggregates;
mod arithmetic;
mod cases;
mod comparison;
mod definedness;
mod functions;
mod graphs;
mod lists;
mod sum;
mod unknowns;
mod value;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use graphs::{label_of, point_of};
pub use unknowns::{Input, input_count, inputs, values_of};
pub use value::{Guarded, Value};

use crate::kernel::board::Board;
use crate::kernel::budget;
use crate::kernel::error::Result;
use crate::kernel::evaluate::Unknown;
use crate::kernel::expression::{
    ByList, Clause, Expr, Function, MAX_DEPTH, MAX_ITEMS, MAX_STEPS, Meaning, Moves, Node, Outcome,
    Pattern, Program, Relation, fault, require_plane,
};
use crate::kernel::model::{Bit, GraphId, Linear, Model};

/// Nodes of the model.
const MAX_NODES: usize = 4_000_000;
/// A loop that has taken so many steps is held to the limit at the pace that it has shown.
const TRIAL_STEPS: u64 = 1 << 19;

/// The unknown solution that a vocabulary's words ask about.
pub trait Subject {
    /// No argument [varies](Value::varies), though the items of a list may.
    fn word(
        &self,
        compiler: &mut Compiler,
        word: &'static str,
        arguments: &[Value],
    ) -> Outcome<Value>;

    /// The cells that may hold an army's pieces, in order.
    fn members(&self, _army: usize) -> Vec<Guarded> {
        Vec::new()
    }

    fn moves(&self, _army: usize) -> Moves {
        Moves::default()
    }

    /// The texts that a cell may hold. Its words must give these very allocations, by which a
    /// comparison knows a symbol from other text.
    fn symbols(&self) -> &[Arc<str>] {
        &[]
    }

    /// Has the last word on the rules, while the compiler is still at hand.
    fn finish(&self, _compiler: &mut Compiler) -> Outcome<()> {
        Ok(())
    }
}

/// A program as a model. The model's rules are in order, and none is an AND.
pub struct Compiled {
    pub model: Model,
    /// A solution is worth this sum over this positive number.
    pub goal: Option<(Linear, i64)>,
    /// The numbers that make up the value of the first stage.
    pub chosen: Vec<Linear>,
}

impl Compiled {
    /// The `unknowns` have the last inputs of the model.
    pub fn new(
        program: &Program,
        board: &Board,
        model: Model,
        subject: &dyn Subject,
        unknowns: &[Unknown],
    ) -> Result<Self> {
        let (locals, known, pieces, keys, places, holders, regions, conditions) =
            Default::default();
        let compiler = Compiler {
            program,
            board,
            subject,
            model,
            locals,
            frame: 0,
            known,
            pieces,
            cells: None,
            unknowns: Vec::new(),
            keys,
            places,
            holders,
            regions,
            conditions,
            guards: 0,
            steps: 0,
            depth: 0,
        };
        compiler.run(unknowns).map_err(|fault| program.error(*fault))
    }
}

pub struct Compiler<'a> {
    program: &'a Program,
    board: &'a Board,
    subject: &'a dyn Subject,
    pub model: Model,
    locals: Vec<Value>,
    /// Where the current definition's locals start.
    frame: usize,
    /// The values of definitions by their arguments, each with the condition that it is defined.
    known: FxHashMap<(usize, Vec<Value>), Guarded>,
    pieces: FxHashMap<Arc<str>, Rc<Moves>>,
    cells: Option<Rc<[Guarded]>>,
    unknowns: Vec<Value>,
    /// The place of each key in an array of unknowns.
    keys: ByList<Guarded, FxHashMap<Value, usize>>,
    /// The conditions under which a long list has each known item.
    places: ByList<Guarded, Option<FxHashMap<Value, Vec<Bit>>>>,
    /// The lists, in a list of lists, that may have each item.
    holders: ByList<Guarded, FxHashMap<Value, Vec<Guarded>>>,
    /// For a list of edges: its graph with each list of vertices that has been counted in it.
    regions: ByList<Guarded, std::cell::RefCell<ByList<Guarded, GraphId>>>,
    /// What must hold for the values in hand to be defined.
    conditions: Vec<Bit>,
    /// How many conditions, which some solution may avoid, the current node is under.
    guards: usize,
    steps: u64,
    depth: usize,
}

fn too_large<T>() -> Outcome<T> {
    fault!(
        "this expands past the limit of {MAX_STEPS} steps and {MAX_NODES} constraints: choose a smaller board, or loop over less"
    )
}

impl Compiler<'_> {
    fn run(mut self, unknowns: &[Unknown]) -> Outcome<Compiled> {
        let (program, mut rules, mut chosen) = (self.program, Vec::new(), Vec::new());
        self.declare(unknowns)?;
        for rule in &program.require {
            rules.push(self.read(rule, |this, value| this.holds_throughout(value, true))?);
        }
        let goal = program.goal.as_ref().map(|goal| self.read(goal, Self::whole)).transpose()?;
        if let Some(part) = &program.choose {
            self.read(part, |this, value| this.list_numbers(value, Bit::TRUE, &mut chosen))?;
        }
        rules.append(&mut self.conditions);
        self.model.rules = self.model.conjuncts(rules);
        self.subject.finish(&mut self)?;
        if program.report.is_empty() {
            return Ok(Compiled { model: self.model, goal, chosen });
        }
        // Only a mistake in the report matters here, which is better told before the search.
        let model = self.model.clone();
        let mut phrases = program.report.iter().filter_map(|phrase| phrase.1.as_ref());
        match phrases.try_for_each(|expr| self.evaluate(expr).map(drop)) {
            Err(fault) if !fault.needs_solution => Err(fault),
            _ => Ok(Compiled { model, goal, chosen }),
        }
    }

    /// Evaluates an expression and takes its value in some way, which may fail at its site.
    fn read<T>(
        &mut self,
        expr: &Expr,
        take: impl FnOnce(&mut Self, &Value) -> Outcome<T>,
    ) -> Outcome<T> {
        let value = self.evaluate(expr)?;
        take(self, &value).map_err(|fault| fault.at(expr.site))
    }

    /// Numbers that are the same on two solutions exactly when the value is, item by item.
    fn list_numbers(
        &mut self,
        value: &Value,
        is_there: Bit,
        numbers: &mut Vec<Linear>,
    ) -> Outcome<()> {
        let mut parts = Vec::new();
        if value.is_list() {
            for (item, bit) in self.items(value)?.iter() {
                let bit = self.model.and(*bit, is_there);
                parts.push(Value::Truth(bit));
                self.list_numbers(item, bit, numbers)?;
            }
        } else if let Value::Choice(cases) = value {
            parts.extend(cases.iter().map(|case| Value::Truth(self.model.and(case.1, is_there))));
        } else if value.varies() {
            parts.push(self.total(&[(value.clone(), is_there)])?);
        }
        for part in parts.iter().filter(|part| part.varies()) {
            numbers.push(self.whole(part)?.0);
        }
        Ok(())
    }

    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        let before = self.steps;
        self.steps = before.saturating_add(steps as u64);
        if before / TRIAL_STEPS != self.steps / TRIAL_STEPS {
            budget::poll()?;
        }
        if self.spent() > MAX_STEPS || self.model.node_count() > MAX_NODES {
            too_large()
        } else {
            Ok(())
        }
    }

    fn spent(&self) -> u64 {
        self.steps.saturating_add(self.model.size())
    }

    fn make_room(&mut self, items: usize) -> Outcome<()> {
        if items > MAX_ITEMS {
            fault!("a list may have {MAX_ITEMS} items, and this has more");
        }
        self.spend(items)
    }

    fn evaluate(&mut self, expr: &Expr) -> Outcome<Value> {
        if self.depth > MAX_DEPTH {
            fault!("with its definitions, this is more than {MAX_DEPTH} levels deep: simplify it");
        }
        self.depth += 1;
        let before = self.conditions.len();
        let mut value = self.spend(1).and_then(|()| self.node(&expr.node));
        self.depth -= 1;
        if let Ok(Value::Truth(holds)) = &mut value
            && self.conditions.len() > before
            && self.program.is_truth(&expr.node)
        {
            *holds = self.where_defined(*holds, before);
        }
        value.map_err(|fault| fault.at(expr.site))
    }

    fn each(&mut self, list: &[Expr]) -> Outcome<Vec<Value>> {
        list.iter().map(|expr| self.evaluate(expr)).collect()
    }

    /// Whatever is not false, 0 or empty is true. A list of truths would be true whatever they are,
    /// which is never what is meant.
    pub fn truth(&mut self, value: &Value) -> Outcome<Bit> {
        Ok(match value {
            Value::Truth(bit) => *bit,
            Value::Cell(_) => Bit::TRUE,
            Value::List(_) if value.lists_conditions() => {
                fault!(
                    "expected one condition, but found a list of them: write all(...) or any(...)"
                )
            }
            _ if value.is_list() => {
                let items = self.items(value)?;
                self.model.or(items.iter().map(|item| item.1))
            }
            _ if value.is_numeric() => self.relate(Relation::Unequal, value, &Value::whole(0))?,
            _ => return Err(value.unlike("a condition, such as a comparison")),
        })
    }

    fn node(&mut self, node: &Node) -> Outcome<Value> {
        Ok(match node {
            Node::Truth(truth) => Value::Truth((*truth).into()),
            Node::Number(number) => Value::Number(*number),
            Node::Text(text) => Value::Text(text.clone()),
            Node::Cell(point) if point.cell(self.board).is_none() => {
                fault!("{point} is not a cell of this board, and nothing else has that name")
            }
            Node::Cell(point) => require_plane(self.board).map(|()| Value::Cell(*point))?,
            Node::List(items) => Value::list(self.each(items)?),
            Node::Call(meaning, arguments) => {
                let arguments = self.each(arguments)?;
                self.call(*meaning, arguments)?
            }
            Node::Apply(Function::Not, operand) => Value::Truth(!self.condition(&operand[0])?),
            Node::Apply(function, arguments) => {
                let arguments = self.each(arguments)?;
                self.apply(*function, &arguments)?
            }
            Node::Arithmetic(first, rest) => {
                let mut value = self.evaluate(first)?;
                for (operator, next) in rest {
                    let next = self.evaluate(next)?;
                    value = self.operate(*operator, &value, &next)?;
                }
                value
            }
            Node::Compare(first, rest)
                if matches!((&first.node, &rest[0].1.node), (Node::Cell(_), Node::Cell(_))) =>
            {
                fault!(
                    "this compares the cells themselves: write number(...) or symbol(...) for what they hold"
                )
            }
            Node::Compare(first, rest)
                if let (Node::Apply(Function::Distinct, list), [(Relation::Equal, wanted)]) =
                    (&first.node, &rest[..]) =>
            {
                let (list, wanted) = (self.each(list)?, self.evaluate(wanted)?);
                self.has_distinct(&list, &wanted)?
            }
            Node::Compare(first, rest) => {
                let (mut before, mut holds) = (self.evaluate(first)?, Bit::TRUE);
                for (relation, next) in rest {
                    if holds != Bit::FALSE {
                        let next = self.under(holds, |this| this.evaluate(next))?;
                        let link = self.relate(*relation, &before, &next)?;
                        (before, holds) = (next, self.model.and(holds, link));
                    }
                }
                Value::Truth(holds)
            }
            Node::And(operands) => Value::Truth(!self.has_operand(false, operands)?),
            Node::Or(operands) => Value::Truth(self.has_operand(true, operands)?),
            Node::Cases(cases, last) => self.branch(cases, last)?,
            Node::Comprehension(item, clauses) => {
                let mut items = Vec::new();
                self.gather(item, clauses, Bit::TRUE, &mut items)?;
                Value::List(items.into())
            }
        })
    }

    /// As many different values as there are items is all-different, which engines know.
    fn has_distinct(&mut self, list: &[Value], wanted: &Value) -> Outcome<Value> {
        let items = if let [only] = list { only.fixed_items().ok() } else { None };
        if items.zip(wanted.integer().ok()).is_some_and(|(items, all)| items.len() as i64 == all) {
            return self.apply(Function::AllDifferent, list);
        }
        let distinct = self.apply(Function::Distinct, list)?;
        self.relate(Relation::Equal, &distinct, wanted).map(Value::Truth)
    }

    fn has_operand(&mut self, truth: bool, operands: &[Expr]) -> Outcome<Bit> {
        let mut bits = Vec::new();
        for operand in operands {
            let is_reached = bits.last().map_or(Bit::TRUE, |last: &Bit| !*last);
            match self.under(is_reached, |this| this.condition(operand))?.signed(truth) {
                Bit::TRUE => return Ok(Bit::TRUE),
                Bit::FALSE => {}
                bit => bits.push(bit),
            }
        }
        Ok(self.model.or(bits))
    }

    fn branch(&mut self, cases: &[(Expr, Expr)], last: &Expr) -> Outcome<Value> {
        let (mut values, mut is_open) = (Vec::new(), Bit::TRUE);
        for (condition, value) in cases {
            if is_open != Bit::FALSE {
                let holds = self.under(is_open, |this| this.condition(condition))?;
                let is_taken = self.model.and(is_open, holds);
                if is_taken != Bit::FALSE {
                    values.push((self.under(is_taken, |this| this.evaluate(value))?, is_taken));
                }
                is_open = self.model.and(is_open, !holds);
            }
        }
        if is_open != Bit::FALSE {
            values.push((self.under(is_open, |this| this.evaluate(last))?, is_open));
        }
        if values.len() == 1 { Ok(values.remove(0).0) } else { self.merge(values) }
    }

    fn gather(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        is_there: Bit,
        items: &mut Vec<Guarded>,
    ) -> Outcome<()> {
        match clauses.split_first() {
            _ if is_there == Bit::FALSE => {}
            None if items.len() >= MAX_ITEMS => self.make_room(items.len() + 1)?,
            None => items.push((self.under(is_there, |this| this.evaluate(item))?, is_there)),
            Some((Clause::If(condition), rest)) => {
                let holds = self.under(is_there, |this| this.condition(condition))?;
                let is_there = self.model.and(is_there, holds);
                self.gather(item, rest, is_there, items)?;
            }
            Some((Clause::For(pattern, list), rest)) => {
                let members = self.under(is_there, |this| this.read(list, Self::items))?;
                let (outer, mut start) = (self.locals.len(), 0);
                for (done, (member, bit)) in (0..).zip(members.iter()) {
                    self.bind(pattern, member).map_err(|fault| fault.at(list.site))?;
                    let is_there = self.model.and(is_there, *bit);
                    self.gather(item, rest, is_there, items)?;
                    self.locals.truncate(outer);
                    // The first turn is left out of the pace, since it works out the definitions.
                    if done == 0 {
                        start = self.spent();
                    } else if let spent @ TRIAL_STEPS.. = self.spent() - start
                        && spent / done * members.len() as u64 > 3 * MAX_STEPS
                    {
                        return too_large();
                    }
                }
            }
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value) -> Outcome<()> {
        let Pattern::List(parts) = pattern else {
            self.locals.push(value.clone());
            return Ok(());
        };
        match value.fixed_items() {
            Ok(items) if items.len() == parts.len() => {
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, &item.0))
            }
            _ => Err(value.unlike(&format!("items of {} parts, one for each name", parts.len()))),
        }
    }

    /// The items of a list, or the cells of an army.
    pub fn items(&mut self, value: &Value) -> Outcome<Rc<[Guarded]>> {
        let items = match value {
            Value::List(items) => items.clone(),
            Value::Army(army) => self.subject.members(*army).into(),
            Value::Runs(bits) => self.lengths_of_runs(bits)?,
            _ => return Err(value.unlike("a list")),
        };
        self.make_room(items.len()).map(|()| items)
    }

    pub fn word(&mut self, word: &'static str, arguments: &[Value]) -> Outcome<Value> {
        let subject = self.subject;
        self.by_cases(arguments, &mut |this, known| subject.word(this, word, known))
    }

    fn call(&mut self, meaning: Meaning, arguments: Vec<Value>) -> Outcome<Value> {
        let value = match meaning {
            Meaning::Word(word) => return self.word(word, &arguments),
            Meaning::Defined(place) if self.program.definitions[place].parameters > 0 => {
                return self.defined(place, arguments);
            }
            Meaning::Defined(place) => self.defined(place, Vec::new())?,
            Meaning::Local(place) => self.locals[self.frame + place].clone(),
            Meaning::Reference(place) => Value::Function(place),
            Meaning::Army(army) => Value::Army(army),
            Meaning::Unknown(place) => self.unknowns[place].clone(),
        };
        arguments.into_iter().try_fold(value, |called, argument| match called {
            Value::Function(place) => self.defined(place, vec![argument]),
            Value::Army(_) | Value::Text(_) => self.word("holds", &[argument, called]),
            Value::List(_) => self.apply(Function::Index, &[called, argument]),
            _ => Err(called.unlike("a function, an army or a table before the bracket")),
        })
    }

    fn defined(&mut self, place: usize, arguments: Vec<Value>) -> Outcome<Value> {
        let definition = &self.program.definitions[place];
        let is_kept =
            arguments.is_empty() || (definition.is_own && !arguments.iter().any(Value::is_list));
        let key = is_kept.then(|| (place, arguments.clone()));
        if let Some((value, is_defined)) = key.as_ref().and_then(|key| self.known.get(key)).cloned()
        {
            return self.defined_if(is_defined, "this is undefined").map(|()| value);
        }
        let before = self.conditions.len();
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend(arguments);
        let value = self.evaluate(&definition.body)?;
        self.locals.truncate(self.frame);
        self.frame = outer;
        if let Some(key) = key {
            let is_defined = self.model.all(self.conditions[before..].iter().copied());
            self.known.insert(key, (value.clone(), is_defined));
        }
        Ok(value)
    }
}
