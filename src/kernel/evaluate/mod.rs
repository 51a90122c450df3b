//! Evaluates a program on one solution. Every value is plain: nothing here knows of variables.
//!
//! The compiler reports a puzzle's mistakes, so the errors here are brief.

mod functions;
mod graphs;
mod lists;
mod unknowns;
mod value;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use unknowns::{Domain, NamedValues, Unknown, declare};
pub use value::Value;

use crate::kernel::board::{Board, quoted};
use crate::kernel::error::{Error, Result};
use crate::kernel::expression::{
    ByList, Clause, Expr, Function, MAX_DEPTH, MAX_ITEMS, MAX_STEPS, Meaning, Moves, Node, Number,
    Outcome, Pattern, Program, fault,
};

/// The solution that a vocabulary's words ask about.
pub trait Solution {
    fn word(&self, word: &'static str, arguments: &[Value]) -> Outcome<Value>;

    /// Whether there is a solution to ask about.
    fn is_known(&self) -> bool {
        true
    }

    /// The cells of an army's pieces, in order.
    fn members(&self, _army: usize) -> Vec<Value> {
        Vec::new()
    }

    fn moves(&self, _army: usize) -> Moves {
        Moves::default()
    }
}

/// For a program that has no vocabulary.
pub struct NoSolution;

impl Solution for NoSolution {
    fn word(&self, word: &'static str, _: &[Value]) -> Outcome<Value> {
        fault!("{word} asks about the solution, which is not known here")
    }
}

pub struct Evaluator<'a> {
    program: &'a Program,
    board: &'a Board,
    solution: &'a dyn Solution,
    locals: Vec<Value>,
    /// Where the current definition's locals start.
    frame: usize,
    /// The values of definitions, by their arguments.
    known: FxHashMap<(usize, Vec<Value>), Value>,
    pieces: FxHashMap<Arc<str>, Rc<Moves>>,
    cells: Option<Rc<[Value]>>,
    /// The values of the unknowns, once they are given.
    unknowns: Vec<Value>,
    /// The place of each key in an array of unknowns.
    keys: ByList<Value, FxHashMap<Value, usize>>,
    /// The lists, in a list of lists, that have each item.
    holders: ByList<Value, FxHashMap<Value, Vec<Value>>>,
    /// The region of each vertex, under a list of edges.
    regions: ByList<Value, graphs::Regions>,
    /// The different items of a long list.
    members: ByList<Value, rustc_hash::FxHashSet<Value>>,
    steps: u64,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, board: &'a Board, solution: &'a dyn Solution) -> Self {
        let (known, pieces, unknowns, keys, holders, regions, members) = Default::default();
        let locals = Vec::new();
        Self {
            program,
            board,
            solution,
            locals,
            frame: 0,
            known,
            pieces,
            cells: None,
            unknowns,
            keys,
            holders,
            regions,
            members,
            steps: 0,
            depth: 0,
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.evaluate(expr).map_err(|fault| self.program.error(*fault))
    }

    /// Rejects a solution that breaks a rule.
    pub fn check_rules(&mut self) -> Result<()> {
        let program = self.program;
        for rule in &program.require {
            let holds = self.evaluate(rule).and_then(|value| value.holds_throughout());
            let holds =
                holds.or_else(|fault| if fault.is_undefined { Ok(false) } else { Err(fault) });
            if !holds.map_err(|fault| program.error(*fault.at(rule.site)))? {
                let text = program.source(rule.site).map_or(String::new(), ToString::to_string);
                return Err(Error::rejected(format!(
                    "the solution breaks the rule {}",
                    quoted(&text)
                )));
            }
        }
        Ok(())
    }

    /// What the solution is worth, if the goal is an expression.
    pub fn goal(&mut self) -> Result<Option<Number>> {
        let program = self.program;
        let number = program.goal.as_ref().map(|goal| self.evaluate(goal)?.number());
        number.transpose().map_err(|fault| match fault.is_undefined {
            true => Error::rejected(format!("the goal is undefined: {}", fault.message)),
            false => program.error(*fault),
        })
    }

    /// The program's report, with its braces filled in.
    pub fn report(&mut self) -> Result<String> {
        let mut text = String::new();
        for (words, value) in &self.program.report {
            text += words;
            if let Some(expr) = value {
                let value = match self.evaluate(expr) {
                    Ok(Value::Army(army)) => Value::list(self.solution.members(army)),
                    Err(fault) if fault.is_undefined => Value::Text("undefined".into()),
                    value => value.map_err(|fault| self.program.error(*fault))?,
                };
                text += &value.shown(self.board);
            }
        }
        Ok(text)
    }

    fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps += steps as u64;
        // With room for work that the compiler shares, so that what compiles can be checked.
        if self.steps > 4 * MAX_STEPS || steps > MAX_ITEMS {
            fault!(
                "working this out passes the limit of {MAX_STEPS} steps, or of {MAX_ITEMS} items in a list"
            );
        }
        Ok(())
    }

    fn evaluate(&mut self, expr: &Expr) -> Outcome<Value> {
        if self.depth > MAX_DEPTH {
            fault!("this is more than {MAX_DEPTH} levels deep");
        }
        self.depth += 1;
        let (locals, frame) = (self.locals.len(), self.frame);
        let value = self.spend(1).and_then(|()| self.node(&expr.node));
        self.depth -= 1;
        value.or_else(|fault| {
            self.locals.truncate(locals);
            self.frame = frame;
            let is_false = fault.is_undefined && self.program.is_truth(&expr.node);
            if is_false { Ok(Value::Truth(false)) } else { Err(fault.at(expr.site)) }
        })
    }

    fn each(&mut self, list: &[Expr]) -> Outcome<Vec<Value>> {
        list.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn is_true(&mut self, expr: &Expr) -> Outcome<bool> {
        match self.evaluate(expr) {
            Err(fault) if fault.is_undefined => Ok(false),
            value => Ok(self.truth(&value?)),
        }
    }

    fn truth(&self, value: &Value) -> bool {
        match value {
            Value::Army(army) => !self.solution.members(*army).is_empty(),
            _ => value.is_true(),
        }
    }

    fn node(&mut self, node: &Node) -> Outcome<Value> {
        Ok(match node {
            Node::Truth(truth) => Value::Truth(*truth),
            Node::Number(number) => Value::Number(*number),
            Node::Text(text) => Value::Text(text.clone()),
            Node::Cell(point) => Value::Cell(*point),
            Node::List(items) => Value::list(self.each(items)?),
            Node::Call(meaning, arguments) => {
                let arguments = self.each(arguments)?;
                self.call(*meaning, arguments)?
            }
            Node::Apply(Function::Not, operand) => Value::Truth(!self.is_true(&operand[0])?),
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
            Node::Compare(first, rest) => {
                let mut before = self.evaluate(first)?;
                for (relation, next) in rest {
                    let next = self.evaluate(next)?;
                    if !self.relate(*relation, &before, &next)? {
                        return Ok(Value::Truth(false));
                    }
                    before = next;
                }
                Value::Truth(true)
            }
            Node::And(operands) => Value::Truth(!self.has_operand(false, operands)?),
            Node::Or(operands) => Value::Truth(self.has_operand(true, operands)?),
            Node::Cases(cases, last) => {
                for (condition, value) in cases {
                    if self.is_true(condition)? {
                        return self.evaluate(value);
                    }
                }
                self.evaluate(last)?
            }
            Node::Comprehension(item, clauses) => {
                let mut items = Vec::new();
                self.gather(item, clauses, &mut items)?;
                self.spend(items.len())?;
                Value::list(items)
            }
        })
    }

    fn has_operand(&mut self, truth: bool, operands: &[Expr]) -> Outcome<bool> {
        for operand in operands {
            if self.is_true(operand)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn gather(&mut self, item: &Expr, clauses: &[Clause], items: &mut Vec<Value>) -> Outcome<()> {
        match clauses.split_first() {
            None if items.len() > MAX_ITEMS => self.spend(items.len())?,
            None => items.push(self.evaluate(item)?),
            Some((Clause::If(condition), rest)) => {
                if self.is_true(condition)? {
                    self.gather(item, rest, items)?;
                }
            }
            Some((Clause::For(pattern, list), rest)) => {
                let (list, outer) = (self.evaluate(list)?, self.locals.len());
                for member in self.items(&list)?.iter() {
                    self.bind(pattern, member)?;
                    self.gather(item, rest, items)?;
                    self.locals.truncate(outer);
                }
            }
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value) -> Outcome<()> {
        match (pattern, value) {
            (Pattern::Name(_), _) => self.locals.push(value.clone()),
            (Pattern::List(parts), Value::List(items)) if parts.len() == items.len() => {
                parts
                    .iter()
                    .zip(items.iter())
                    .try_for_each(|(part, item)| self.bind(part, item))?;
            }
            _ => fault!("an item does not have one part for each name"),
        }
        Ok(())
    }

    /// The items of a list, or the cells of an army.
    fn items(&mut self, value: &Value) -> Outcome<Rc<[Value]>> {
        let items = match value {
            Value::List(items) => items.clone(),
            Value::Army(_) if !self.solution.is_known() => {
                return self.solution.word("an army's cells", &[]).map(|_| Rc::default());
            }
            Value::Army(army) => self.solution.members(*army).into(),
            Value::Text(_) => fault!("expected a list: split(text, '') gives a text's letters"),
            _ => fault!("expected a list"),
        };
        self.spend(items.len()).map(|()| items)
    }

    fn call(&mut self, meaning: Meaning, arguments: Vec<Value>) -> Outcome<Value> {
        let value = match meaning {
            Meaning::Word(word) => return self.solution.word(word, &arguments),
            Meaning::Defined(place) if self.program.definitions[place].parameters > 0 => {
                return self.defined(place, arguments);
            }
            Meaning::Defined(place) => self.defined(place, Vec::new())?,
            Meaning::Local(place) => self.locals[self.frame + place].clone(),
            Meaning::Reference(place) => Value::Function(place),
            Meaning::Army(army) => Value::Army(army),
            Meaning::Unknown(place) => match self.unknowns.get(place) {
                Some(value) => value.clone(),
                None => fault!("a domain or a key cannot depend on an unknown: put that in a rule"),
            },
        };
        arguments.into_iter().try_fold(value, |value, argument| self.call_value(value, argument))
    }

    fn call_value(&mut self, called: Value, argument: Value) -> Outcome<Value> {
        match called {
            Value::Function(place) => self.defined(place, vec![argument]),
            Value::Army(_) | Value::Text(_) => self.solution.word("holds", &[argument, called]),
            _ => self.apply(Function::Index, &[called, argument]),
        }
    }

    fn defined(&mut self, place: usize, arguments: Vec<Value>) -> Outcome<Value> {
        let definition = &self.program.definitions[place];
        let is_kept = arguments.is_empty()
            || (definition.is_own && !arguments.iter().any(|it| matches!(it, Value::List(_))));
        let key = is_kept.then(|| (place, arguments.clone()));
        if let Some(value) = key.as_ref().and_then(|key| self.known.get(key)) {
            return Ok(value.clone());
        }
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend(arguments);
        let value = self.evaluate(&definition.body)?;
        self.locals.truncate(self.frame);
        self.frame = outer;
        self.known.extend(key.map(|key| (key, value.clone())));
        Ok(value)
    }
}
