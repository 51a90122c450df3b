//! Checks LRAT lines that use unit propagation alone.
//!
//! Invariant: every stored clause follows from the formula. A line's clause follows if, with all
//! its literals false, each hint in turn has one literal left, until one has none.

use rustc_hash::FxHashMap;

use super::refutation::Check;
use crate::kernel::budget;
use crate::kernel::constraint::{ClauseSink, Formula, Lit};
use crate::kernel::error::{Error, Result};

/// The clauses of a proof that has ids of its own, and may delete clauses.
pub struct Database {
    clauses: FxHashMap<i64, Box<[Lit]>>,
    values: Vec<Option<bool>>,
}

impl Database {
    pub fn new(formula: &Formula) -> Self {
        let clauses = (1..).zip(formula.clauses().map(Box::from)).collect();
        Self { clauses, values: vec![None; formula.variable_count() as usize + 1] }
    }

    /// Adds a clause if its hints imply it. After an error the database is of no use.
    pub fn add(&mut self, id: i64, clause: Vec<Lit>, hints: &[i64]) -> Result<()> {
        let cited = hints.iter().map(|&hint| (hint, self.clauses.get(&hint).map(|x| &**x)));
        follows(&clause, cited, &mut self.values)
            .map_err(|why| Error::rejected(format!("clause {id} of the proof: {why}")))?;
        self.clauses.insert(id, clause.into());
        Ok(())
    }

    pub fn delete(&mut self, id: i64) {
        self.clauses.remove(&id);
    }
}

/// Accepts only lines that derive the empty clause from the formula.
pub fn check(formula: &Formula, lines: &[String]) -> Check {
    let mut clauses = formula.clone();
    let mut values = vec![None; formula.variable_count() as usize + 1];
    for (index, line) in lines.iter().enumerate() {
        if index % 1024 == 0 {
            budget::poll().map_err(|stop| stop.to_string())?;
        }
        let clause = check_line(&clauses, line, &mut values)
            .map_err(|why| format!("LRAT line {}: {why}", index + 1))?;
        if clause.is_empty() {
            return Ok(());
        }
        clauses.add_clause(&clause);
        clauses.require_whole().map_err(|error| error.to_string())?;
    }
    Err("the LRAT lines do not reach the empty clause".into())
}

/// Checks `id literals 0 hints 0` and returns its clause.
fn check_line(clauses: &Formula, line: &str, values: &mut [Option<bool>]) -> Check<Vec<Lit>> {
    let numbers: Vec<i32> = line
        .split_ascii_whitespace()
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| "it holds something other than 32-bit numbers")?;
    let parts: Vec<&[i32]> = numbers.split(|&number| number == 0).collect();
    let [[id, clause @ ..], hints, []] = parts[..] else {
        return Err("it is not of the form \"id literals 0 hints 0\"".into());
    };
    if usize::try_from(*id) != Ok(clauses.clause_count() + 1) {
        return Err(format!("its id should be {}", clauses.clause_count() + 1));
    }
    let clause: Vec<Lit> = clause.iter().copied().map(Lit::from_dimacs).collect();
    let cited = |&hint: &i32| {
        let is_there = hint >= 1 && hint as usize <= clauses.clause_count();
        (hint.into(), is_there.then(|| clauses.clause(hint as usize - 1)))
    };
    follows(&clause, hints.iter().map(cited), values).map(|()| clause)
}

/// Each hint is an id, with its clause if there is one. Success leaves `values` all unset.
fn follows<'a>(
    clause: &[Lit],
    hints: impl Iterator<Item = (i64, Option<&'a [Lit]>)>,
    values: &mut [Option<bool>],
) -> Check {
    let variable = |literal: Lit| literal.var().index();
    let mut set = Vec::new();
    for &literal in clause {
        match values.get(variable(literal)) {
            None => return Err(format!("there is no variable {}", variable(literal))),
            Some(&value) if value == Some(literal.is_positive()) => {
                return Err("its clause is a tautology".into());
            }
            Some(_) => values[variable(literal)] = Some(!literal.is_positive()),
        }
        set.push(literal);
    }
    for (hint, cited) in hints {
        let mut left = cited
            .ok_or_else(|| format!("there is no clause {hint}"))?
            .iter()
            .filter(|&&literal| values[variable(literal)] != Some(!literal.is_positive()));
        let Some(&unit) = left.next() else {
            set.into_iter().for_each(|literal| values[variable(literal)] = None);
            return Ok(());
        };
        if left.any(|&other| other != unit) {
            return Err(format!("hint {hint} has more than one literal left"));
        }
        values[variable(unit)] = Some(unit.is_positive());
        set.push(unit);
    }
    Err("its hints reach no conflict".into())
}
