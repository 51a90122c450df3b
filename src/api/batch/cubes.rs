//! One formula cut into cubes, for cube-and-conquer solvers.
//!
//! A cube is replaced only by its two halves on one variable. So the cubes are disjoint and cover
//! every assignment: the formula has a model exactly when some cube has, and their counts add up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, Write};

use crate::api::Cnf;
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::sat::dimacs::{write_comment, write_lines};

/// The variables that are tried for one split.
const CANDIDATES: usize = 100;

/// Unit propagation, to see how much a literal decides.
struct Lookahead<'a> {
    formula: &'a Formula,
    /// The clauses that hold each literal.
    clauses: Vec<Vec<u32>>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
}

fn slot(literal: Lit) -> usize {
    2 * literal.var().index() + usize::from(!literal.is_positive())
}

impl<'a> Lookahead<'a> {
    fn new(formula: &'a Formula) -> Self {
        let slots = 2 * formula.variable_count() as usize + 2;
        let mut clauses = vec![Vec::new(); slots];
        for (clause, number) in formula.clauses().zip(0..) {
            clause.iter().for_each(|&literal| clauses[slot(literal)].push(number));
        }
        Self { formula, clauses, is_true: vec![false; slots], trail: Vec::new() }
    }

    /// Makes the literal true with all that it forces. Returns false at a conflict.
    fn assume(&mut self, literal: Lit) -> bool {
        let mut pending = vec![literal];
        while let Some(literal) = pending.pop() {
            if self.is_true[slot(!literal)] {
                return false;
            } else if std::mem::replace(&mut self.is_true[slot(literal)], true) {
                continue;
            }
            self.trail.push(literal);
            for &number in &self.clauses[slot(!literal)] {
                let clause = self.formula.clause(number as usize);
                let mut open = clause.iter().filter(|&&other| !self.is_true[slot(!other)]);
                match (open.next(), open.next()) {
                    (None, _) => return false,
                    (Some(&forced), None) => pending.push(forced),
                    _ => {}
                }
            }
        }
        true
    }

    fn undo(&mut self, length: usize) {
        self.trail.drain(length..).for_each(|literal| self.is_true[slot(literal)] = false);
    }

    /// How many values the literal decides, unless it fails.
    fn reach(&mut self, literal: Lit) -> Option<usize> {
        let before = self.trail.len();
        let reach = self.assume(literal).then(|| self.trail.len() - before);
        self.undo(before);
        reach
    }

    /// The free variable that decides most both ways, with the values decided in each half.
    fn best_split(&mut self, variables: &[Var]) -> Option<(Var, [usize; 2])> {
        let is_free =
            |x: &Var| !self.is_true[slot(x.positive())] && !self.is_true[slot(x.negative())];
        let free: Vec<Var> = variables.iter().copied().filter(is_free).collect();
        let decided = self.trail.len();
        let splits = free.iter().step_by(free.len().div_ceil(CANDIDATES).max(1));
        let splits = splits.filter_map(|&variable| {
            Some((variable, [self.reach(variable.positive())?, self.reach(variable.negative())?]))
        });
        let (variable, reaches) = splits.max_by_key(|(_, [yes, no])| yes * no)?;
        Some((variable, reaches.map(|reach| decided + reach)))
    }
}

/// Up to `wanted` cubes over the question's own variables. The least decided cube is split first.
pub fn split(cnf: &Cnf, wanted: usize, run: &Run) -> Result<Vec<Vec<Lit>>> {
    let export = cnf.export();
    let variables = export.shown();
    let mut lookahead = Lookahead::new(&export.formula);
    if !export
        .formula
        .clauses()
        .filter(|clause| clause.len() == 1)
        .all(|unit| lookahead.assume(unit[0]))
    {
        return Ok(vec![Vec::new()]);
    }
    let root = lookahead.trail.len();
    let (mut open, mut cubes) = (BinaryHeap::from([Reverse((root, Vec::new()))]), Vec::new());
    while open.len() + cubes.len() < wanted
        && let Some(Reverse((_, cube))) = open.pop()
    {
        run.check()?;
        lookahead.undo(root);
        let is_alive = cube.iter().all(|&literal| lookahead.assume(literal));
        match is_alive.then(|| lookahead.best_split(&variables)).flatten() {
            Some((variable, decided)) => {
                let halves =
                    [true, false].map(|value| [&cube[..], &[variable.lit(value)]].concat());
                open.extend(decided.into_iter().zip(halves).map(Reverse));
            }
            None => cubes.push(cube),
        }
    }
    cubes.extend(open.into_iter().map(|Reverse((_, cube))| cube));
    cubes.sort_unstable();
    Ok(cubes)
}

/// Writes iCNF: the clauses of the DIMACS export, then an `a` line for each cube.
pub fn write_icnf(cnf: &Cnf, cubes: &[Vec<Lit>], out: &mut dyn Write) -> io::Result<()> {
    write_comment(out, "boardsat cubes format 1")?;
    write_comment(out, &format!("question {}", serde_json::to_string(cnf.question())?))?;
    write_comment(
        out,
        "note The cubes are disjoint and cover everything. The variables are those of the DIMACS export.",
    )?;
    writeln!(out, "p inccnf")?;
    write_lines(out, cnf.export().formula.clauses())?;
    cubes.iter().try_for_each(|cube| {
        let literals: String = cube.iter().map(|literal| format!("{literal} ")).collect();
        writeln!(out, "a {literals}0")
    })
}
