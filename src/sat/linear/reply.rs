//! Reading the solution file of a MIP solver.
//!
//! There is no standard. CBC, GLPK, HiGHS, SCIP and Gurobi all write a variable's name before its
//! value, and the first four state their verdict above the values.

use crate::kernel::constraint::Var;
use crate::kernel::error::{Result, ensure};
use crate::sat::dimacs::{Reply, Status};

/// How far from 0 or 1 a binary variable may be.
const TOLERANCE: f64 = 1e-4;

/// The variable and the value on a line.
fn entry(line: &str) -> Option<(u32, f64)> {
    let mut words = line.split_ascii_whitespace().filter(|&word| word != "*");
    let variable = words.by_ref().take(3).find_map(|word| word.strip_prefix('x')?.parse().ok())?;
    Some((variable, words.next()?.parse().ok()?))
}

fn status(line: &str) -> Option<Status> {
    let line = line.to_lowercase();
    let line = line.split_once("status:").map_or(&line[..], |parts| parts.1).trim();
    let line = line.trim_start_matches("integer ");
    let starts = |phrases: &[&str]| phrases.iter().any(|phrase| line.starts_with(phrase));
    if starts(&["infeasible", "empty"]) {
        Some(Status::Unsatisfiable)
    } else if starts(&["undefined"]) || line.contains("no integer solution") {
        Some(Status::Unknown)
    } else if starts(&["non-optimal", "stopped"]) || line.contains("limit reached") {
        Some(Status::Satisfiable)
    } else {
        starts(&["optimal"]).then_some(Status::Optimal)
    }
}

pub fn read_reply(text: &str, variables: u32) -> Result<Reply> {
    let status = text.lines().find_map(status);
    if let Some(Status::Unsatisfiable | Status::Unknown) = status {
        return Ok(Reply { status, ..Reply::default() });
    }
    let mut model = Vec::new();
    let primal = text.lines().take_while(|line| !line.starts_with("# Dual"));
    for (line, number) in primal.zip(1u64..) {
        let Some((variable, value)) = entry(line) else { continue };
        ensure!(
            (1..=variables).contains(&variable),
            Input,
            Line(number),
            "line {number}: the export has no variable x{variable}"
        );
        let is_whole = value.abs().min((value - 1.0).abs()) < TOLERANCE;
        ensure!(
            is_whole,
            Rejected,
            "x{variable} is {value}, which is neither 0 nor 1: solve it as an integer programme"
        );
        model.push(Var::new(variable).lit(value > 0.5));
    }
    // Some leave out the zeros, so an optimum may list nothing.
    Ok(match status {
        Some(Status::Satisfiable) if model.is_empty() => {
            Reply { status: Some(Status::Unknown), ..Reply::default() }
        }
        None if model.is_empty() => Reply::default(),
        _ => Reply { status, models: vec![model], ..Reply::default() },
    })
}
