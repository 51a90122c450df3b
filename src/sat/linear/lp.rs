//! The LP format of CPLEX, which most MIP solvers read.

use rustc_hash::FxHashSet;

use super::Number;
use crate::kernel::constraint::{System, Var};

/// Some readers limit the length of a line.
const WORDS_PER_LINE: usize = 10;

fn wrapped(words: impl Iterator<Item = String>) -> String {
    let words: Vec<_> = words.collect();
    words.chunks(WORDS_PER_LINE).map(<[String]>::concat).collect::<Vec<_>>().join("\n ")
}

/// All that follows the file's comments. The objective is minimised, or its negation maximised.
/// Each of the numbers is one continuous variable, named after its lowest bit.
pub fn write(system: &System, objective: Option<&[(Var, i64)]>, numbers: &[Number]) -> String {
    let lowest: FxHashSet<Var> = numbers.iter().map(|number| number.first).collect();
    let higher: FxHashSet<Var> =
        numbers.iter().flat_map(|number| number.times(1).skip(1)).map(|bit| bit.0).collect();
    let sum = |terms: &[(Var, i64)], sign: i64| {
        let terms = if terms.is_empty() { &[(Var::FIRST, 0)] } else { terms };
        wrapped(terms.iter().filter(|term| !higher.contains(&term.0)).map(|(variable, weight)| {
            let letter = if lowest.contains(variable) { 'f' } else { 'x' };
            format!(" {:+} {letter}{variable}", sign * weight)
        }))
    };

    let objective = objective.unwrap_or_default();
    let is_negated = !objective.is_empty() && objective.iter().all(|term| term.1 < 0);
    let (sense, sign) = if is_negated { ("Maximize", -1) } else { ("Minimize", 1) };
    let mut text = format!("{sense}\n obj:{}\nSubject To\n", sum(objective, sign));
    let mut rows = 0;
    for constraint in &system.constraints {
        let limits = match (constraint.lower, constraint.upper) {
            (lower, upper) if lower == upper => [("=", lower), ("", None)],
            (lower, upper) => [(">=", lower), ("<=", upper)],
        };
        for (relation, limit) in limits {
            let Some(limit) = limit else { continue };
            rows += 1;
            text += &format!(" c{rows}:{} {relation} {limit}\n", sum(constraint.terms(), 1));
        }
    }
    if rows == 0 {
        text += " c1: +1 x1 >= 0\n";
    }
    let is_binary = |x: &Var| !lowest.contains(x) && !higher.contains(x);
    let binary = Var::all(system.variables.max(1)).filter(is_binary).map(|x| format!(" x{x}"));
    text + "Binary\n" + &wrapped(binary) + "\nEnd\n"
}
