//! The turns and reflections under which `distinct` compares the solutions of a puzzle.
//!
//! Those that keep the rules as they are written are known. Any other that keeps the board
//! and the armies is put to the SAT solver: is there a solution whose image breaks a rule, or has
//! another score? If not, it permutes the solutions, since they are finitely many.

use rustc_hash::FxHashSet;

use super::board::Flattened;
use super::clauses;
use super::optimise::substituted;
use super::problem::{Problem, variable};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::Result;
use crate::kernel::graph::{Element, Subset};
use crate::kernel::lower::place::Role;
use crate::run::Run;
use crate::sat::solver::Purpose;

pub fn equivalences(flat: &Flattened, run: &Run) -> Result<Subset> {
    let Flattened { problem, worth, candidates, .. } = flat;
    let mut found = problem.symmetries();
    for candidate in candidates.iter() {
        if !found.has(candidate) && keeps_solutions(problem, worth, candidate, run)? {
            found = problem.permutations.group.generated_by(found.iter().chain([candidate]));
        }
    }
    Ok(found)
}

fn keeps_solutions(
    problem: &Problem,
    worth: &[(Var, i64)],
    by: Element,
    run: &Run,
) -> Result<bool> {
    let mut both = problem.demanding(Subset::TRIVIAL);
    let gates = problem.gates.len() as u32;
    // The image reads the same spots in another order, and has gates of its own.
    let image = |of: Var| match problem.spot(of) {
        Some(spot) => variable(problem.permutations.image(by, spot)),
        None => of.offset(gates),
    };
    let images = |roles: &'static [Role]| {
        let chosen = problem.constraints().filter(|each| roles.contains(&each.1));
        chosen.map(|each| substituted(each.2, image))
    };
    let held: FxHashSet<_> = both.system.constraints.iter().collect();
    let mut doubted: Vec<_> =
        images(&[Role::Rule, Role::Count]).filter(|each| !held.contains(each)).collect();
    let gain = worth.iter().flat_map(|&(of, weight)| [(of, weight), (image(of), -weight)]);
    doubted.push(Constraint::new(gain, Some(0), Some(0)));

    let mut more: Vec<_> = images(&[Role::Gate]).collect();
    both.system.variables += gates;
    let mut breaches = Vec::new();
    for constraint in doubted {
        for (sign, limit) in [(-1, constraint.lower), (1, constraint.upper)] {
            let Some(least) = limit.map(|limit| sign * limit + 1) else { continue };
            both.system.variables += 1;
            let is_breached = Var::new(both.system.variables);
            let terms = constraint.terms().iter().map(|term| (term.0.positive(), sign * term.1));
            let lacking = least - terms.clone().map(|term| term.1.min(0)).sum::<i64>();
            let escape = (is_breached.negative(), lacking.max(0));
            more.push(Constraint::new(terms.chain([escape]), Some(least), None));
            breaches.push(is_breached);
        }
    }
    more.push(Constraint::at_least(1, breaches));
    let clauses = clauses::translation(&both, &more, Subset::TRIVIAL, run);
    Ok(clauses::solver_for(clauses, Purpose::Decide, run)?.solve()?.is_none())
}
