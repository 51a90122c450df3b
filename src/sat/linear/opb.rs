//! The OPB format of the pseudo-Boolean competitions.

use crate::kernel::constraint::{Constraint, System, Var};

/// Readers refuse an empty sum, so that is written as zero times a variable.
fn sum(terms: &[(Var, i64)], sign: i64) -> String {
    let terms = if terms.is_empty() { &[(Var::FIRST, 0)] } else { terms };
    terms.iter().map(|(variable, weight)| format!("{:+} x{variable} ", sign * weight)).collect()
}

/// The format has `=` and `>=`. The lower limit comes first.
fn lines(constraint: &Constraint) -> Vec<String> {
    let line = |sign: i64, relation: &str, limit: i64| {
        format!("{}{relation} {} ;\n", sum(constraint.terms(), sign), sign * limit)
    };
    match (constraint.lower, constraint.upper) {
        (Some(lower), Some(upper)) if lower == upper => vec![line(1, "=", lower)],
        (lower, upper) => {
            let lower = lower.map(|limit| line(1, ">=", limit));
            lower.into_iter().chain(upper.map(|limit| line(-1, ">=", limit))).collect()
        }
    }
}

/// The bits in the total of the sizes of a line's numbers, which the header gives as `intsize`.
fn bits(terms: &[(Var, i64)], limit: i64) -> u32 {
    let numbers = terms.iter().map(|term| term.1).chain([limit]);
    numbers.map(|number| u128::from(number.unsigned_abs())).sum::<u128>().max(1).ilog2() + 1
}

/// The file's first line, and all that follows its comments. The objective is minimised.
pub fn write(system: &System, objective: Option<&[(Var, i64)]>) -> (String, String) {
    let lines: Vec<String> = system.constraints.iter().flat_map(lines).collect();
    let is_equation = |each: &&Constraint| each.lower.is_some() && each.lower == each.upper;
    let widths = system.constraints.iter().flat_map(|each| {
        [each.lower, each.upper].into_iter().flatten().map(|limit| bits(each.terms(), limit))
    });
    let sizes = format!(
        "* #variable= {} #constraint= {} #equal= {} intsize= {}\n",
        system.variables.max(1),
        lines.len(),
        system.constraints.iter().filter(is_equation).count(),
        widths.fold(bits(objective.unwrap_or_default(), 0), u32::max)
    );
    let objective = objective.map(|terms| format!("min: {};\n", sum(terms, 1)));
    (sizes, objective.into_iter().chain(lines).collect())
}
