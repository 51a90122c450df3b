//! Reading a DIMACS formula. The header's counts must be exact, which shows up a cut-off file.

use crate::kernel::board::quoted;
use crate::kernel::constraint::{ClauseSink, Formula, Lit};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::limits::MAX_LITERALS;

/// A formula, with the comments that stand before its first clause.
#[derive(Debug)]
pub struct DimacsFile<'a> {
    /// Each without its leading `c`.
    pub comments: Vec<&'a str>,
    pub formula: Formula,
}

pub fn read(text: &str) -> Result<DimacsFile<'_>> {
    let mut file = DimacsFile { comments: Vec::new(), formula: Formula::default() };
    let mut promised = None;
    let mut clause = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1u64..) {
        if let Some(comment) = line.strip_prefix('c') {
            if file.formula.clause_count() == 0 {
                file.comments.push(comment.trim_start());
            }
        } else if line.starts_with('p') {
            ensure!(
                promised.is_none(),
                Input,
                Line(number),
                "line {number} is a second \"p cnf\" line"
            );
            let (variables, clauses) = read_counts(line, number)?;
            file.formula.add_variables(variables);
            promised = Some(clauses);
        } else {
            for word in line.split_ascii_whitespace() {
                ensure!(
                    promised.is_some(),
                    Input,
                    "this is not a DIMACS formula: line {number} stands before any \"p cnf\" line"
                );
                match read_literal(word, file.formula.variable_count(), number)? {
                    None => {
                        file.formula.add_clause(&clause);
                        clause.clear();
                    }
                    Some(literal) => clause.push(literal),
                }
            }
        }
    }
    let Some(promised) = promised else {
        bail!(Input, "this is not a DIMACS formula: it has no \"p cnf\" line")
    };
    file.formula.require_whole()?;
    let found = file.formula.clause_count();
    ensure!(
        clause.is_empty() && found == promised,
        Input,
        "the header promises {promised} clauses and the file holds {found}{}: it was cut off or edited, so export it again or mend the \"p cnf\" line",
        if clause.is_empty() { "" } else { " and part of another" }
    );
    Ok(file)
}

fn read_counts(line: &str, number: u64) -> Result<(u32, usize)> {
    let words: Vec<_> = line.split_ascii_whitespace().take(5).collect();
    let counts = match words[..] {
        ["p", "cnf", variables, clauses] => variables.parse::<u64>().ok().zip(clauses.parse().ok()),
        _ => None,
    };
    let Some((variables, clauses)) = counts else {
        bail!(
            Input,
            Line(number),
            "line {number}: expected \"p cnf VARIABLES CLAUSES\", not {}",
            quoted(line)
        )
    };
    ensure!(
        variables.max(clauses) <= MAX_LITERALS,
        Input,
        Line(number),
        "line {number}: {variables} variables and {clauses} clauses are past the limit of {MAX_LITERALS}"
    );
    Ok((variables as u32, clauses as usize))
}

/// What it takes to read a reply to a WCNF file.
pub struct Weighted {
    /// The variables of its `p` line, which only the form before 2022 has.
    pub declared: Option<u32>,
    /// The highest variable in a clause.
    pub highest: u32,
    /// The cost when every variable is false.
    pub base_cost: i64,
}

impl Weighted {
    /// From the lines that are no comments.
    pub fn read(lines: &[&str]) -> Self {
        let (mut file, mut hard) = (Self { declared: None, highest: 0, base_cost: 0 }, "h");
        for line in lines {
            match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
                ["p", _, variables, _, top] => {
                    (file.declared, hard) = (variables.parse().ok(), top)
                }
                [weight, ref words @ ..] => {
                    let literals = || words.iter().filter_map(|word| word.parse::<i32>().ok());
                    file.highest = literals().map(i32::unsigned_abs).fold(file.highest, u32::max);
                    if weight != hard && literals().all(|literal| literal >= 0) {
                        file.base_cost = file.base_cost.saturating_add(weight.parse().unwrap_or(0));
                    }
                }
                [] => {}
            }
        }
        file
    }
}

/// A literal over the first `variables` variables, or `None` for the 0 that ends a list of them.
pub(super) fn read_literal(word: &str, variables: u32, line: u64) -> Result<Option<Lit>> {
    let Ok(literal) = word.parse::<i32>() else {
        bail!(Input, Line(line), "line {line}: {} is not a literal", quoted(word))
    };
    ensure!(
        literal.unsigned_abs() <= variables,
        Input,
        Line(line),
        "line {line}: the literal {literal} is past the formula's {variables} variables"
    );
    Ok((literal != 0).then(|| Lit::from_dimacs(literal)))
}
