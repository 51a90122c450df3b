//! A limit as clauses over its own literals: one for each set of them that breaks it.

use super::Term;
use crate::kernel::constraint::{ClauseSink, Lit};

/// Forbids each set of terms that reaches the threshold with its last member, unless there are too
/// many. Sets are taken in lexicographic order.
pub fn forbid(
    sink: &mut (impl ClauseSink + ?Sized),
    terms: &[Term],
    threshold: i64,
    most_clauses: usize,
) -> bool {
    let mut weight_from = vec![0; terms.len() + 1];
    for (place, term) in terms.iter().enumerate().rev() {
        weight_from[place] = weight_from[place + 1] + term.1;
    }
    let mut clauses: Vec<Vec<Lit>> = Vec::new();
    let (mut chosen, mut weight, mut next) = (Vec::<usize>::new(), 0, 0);
    loop {
        if weight >= threshold {
            if clauses.len() == most_clauses {
                return false;
            }
            clauses.push(chosen.iter().map(|&place| !terms[place].0).collect());
        } else if weight + weight_from[next] >= threshold {
            chosen.push(next);
            weight += terms[next].1;
            next += 1;
            continue;
        }
        let Some(last) = chosen.pop() else { break };
        weight -= terms[last].1;
        next = last + 1;
    }
    clauses.iter().for_each(|clause| sink.add_clause(clause));
    true
}
