//! Writing a formula as DIMACS.

use std::io::{self, Write};

use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};

/// Writes text as comment lines. A line break in it cannot start a clause.
pub fn write_comment(out: &mut dyn Write, text: &str) -> io::Result<()> {
    text.split(|c: char| c.is_control()).try_for_each(|line| writeln!(out, "c {line}"))
}

/// Writes the `p cnf` line and the clauses, with a unit clause for each of `units`.
pub fn write_clauses(out: &mut dyn Write, formula: &Formula, units: &[Lit]) -> io::Result<()> {
    writeln!(out, "p cnf {} {}", formula.variable_count(), formula.clause_count() + units.len())?;
    write_lines(out, formula.clauses().chain(units.chunks(1)))
}

/// Writes WCNF as the MaxSAT Evaluations have had it since 2022, with no `p` line. The formula's
/// clauses are hard, and each term of an objective to be minimised is a soft unit.
pub fn write_weighted(
    out: &mut dyn Write,
    formula: &Formula,
    objective: &[(Var, i64)],
) -> io::Result<()> {
    for clause in formula.clauses() {
        write!(out, "h ")?;
        write_lines(out, std::iter::once(clause))?;
    }
    let mut soft = objective.iter();
    soft.try_for_each(|&(x, weight)| writeln!(out, "{} {} 0", weight.abs(), x.lit(weight < 0)))
}

/// Writes each clause on a line, ended by 0.
pub fn write_lines<'a>(
    out: &mut dyn Write,
    clauses: impl Iterator<Item = &'a [Lit]>,
) -> io::Result<()> {
    let mut line = Vec::new();
    for clause in clauses {
        line.clear();
        clause.iter().for_each(|&literal| push_literal(&mut line, literal));
        line.extend_from_slice(b"0\n");
        out.write_all(&line)?;
    }
    Ok(())
}

/// Appends a literal and a space. The formatting machinery would be most of an export's time.
fn push_literal(line: &mut Vec<u8>, literal: Lit) {
    if !literal.is_positive() {
        line.push(b'-');
    }
    let start = line.len();
    let mut rest = literal.var().number();
    while rest > 0 {
        line.push(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    line[start..].reverse();
    line.push(b' ');
}
