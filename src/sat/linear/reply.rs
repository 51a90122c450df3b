//! Reading the solution file of a MIP solver.
//!
//! There is no standard. CBC, GLPK, HiGHS, SCIP and Gurobi all write a variable's name before its
//! value. The first four state their verdict above the values, and it is believed only in the very
//! form of that program's solution file: a log has the same words, about a relaxation or a
//! subproblem.

use crate::kernel::constraint::Var;
use crate::kernel::error::{Result, bail, ensure};
use crate::sat::dimacs::{Reply, Status};

/// How far from 0 or 1 a binary variable may be.
const TOLERANCE: f64 = 1e-4;
/// From this size on, a solver's own tolerances can hide a better solution: GLPK's is 1 in 10^7.
const MAX_EXACT_OBJECTIVE: f64 = 1e7;

/// The variable and the value on a line.
fn entry(line: &str) -> Option<(u32, f64)> {
    let mut words = line.split_ascii_whitespace().filter(|&word| word != "*");
    let variable = words.by_ref().take(3).find_map(|word| word.strip_prefix('x')?.parse().ok())?;
    Some((variable, words.next()?.parse().ok()?))
}

/// What a solution file says above its values.
struct Heading<'a> {
    verdict: &'a str,
    objective: Option<f64>,
    /// Whether the solver shows that nothing is better, if it says "optimal".
    is_gap_closed: bool,
}

impl<'a> Heading<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let after = |start| text.lines().find_map(|line| line.strip_prefix::<&str>(start));
        let number = |rest: &str| rest.split_whitespace().find_map(|word| word.parse::<f64>().ok());
        let closed = |verdict, objective| Self { verdict, objective, is_gap_closed: true };

        // HiGHS says "Optimal" within any gap that it was allowed. The objective is a whole number.
        if let Some(verdict) = text.lines().skip_while(|&line| line != "Model status").nth(1) {
            let [objective, bound] =
                ["Objective ", "Objective_bound "].map(|key| after(key).and_then(number));
            let gap = objective.zip(bound).map(|(objective, bound)| (objective - bound).abs());
            let is_gap_closed = gap.is_some_and(|gap| gap < 1.0 - TOLERANCE);
            return Some(Self { verdict, objective, is_gap_closed });
        }
        if let Some((verdict, _)) = after("Status:").zip(after("Non-zeros:")) {
            return Some(closed(verdict, after("Objective:").and_then(number)));
        }
        if let Some(verdict) = after("solution status:") {
            return Some(closed(verdict, after("objective value:").and_then(number)));
        }
        let mut lines = text.lines().rev();
        let (verdict, objective) = lines.find_map(|line| line.split_once(" - objective value "))?;
        Some(closed(verdict, number(objective)))
    }

    fn status(&self) -> Status {
        let is_exact = self.objective.is_some_and(|value| value.abs() < MAX_EXACT_OBJECTIVE);
        match self.verdict.trim() {
            "Optimal" | "INTEGER OPTIMAL" | "OPTIMAL" | "optimal solution found" => {
                if self.is_gap_closed && is_exact { Status::Optimal } else { Status::Satisfiable }
            }
            "Infeasible" | "Integer infeasible" | "INTEGER EMPTY" | "INFEASIBLE (FINAL)"
            | "infeasible" => Status::Unsatisfiable,
            other if other.contains("no integer solution") || other.ends_with("UNDEFINED") => {
                Status::Unknown
            }
            // A limit or a gap was reached, and there may be a solution.
            _ => Status::Satisfiable,
        }
    }
}

pub fn read_reply(text: &str, variables: u32) -> Result<Reply> {
    let heading = Heading::read(text);
    let status = heading.as_ref().map(Heading::status);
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
    let objective = heading.as_ref().and_then(|heading| heading.objective);
    let cost = objective.map(|value| value.round() as i64);
    Ok(match status {
        // Some leave out the zeros, so a solution whose objective is 0 may list nothing.
        _ if !model.is_empty() || (status == Some(Status::Optimal) && cost == Some(0)) => {
            Reply { status, models: vec![model], cost, count: None }
        }
        Some(Status::Satisfiable) => Reply { status: Some(Status::Unknown), ..Reply::default() },
        _ => bail!(
            Input,
            "no variable has a value: give the whole solution file that the solver wrote, and not its log"
        ),
    })
}
