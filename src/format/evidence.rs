//! What was verified of an answer, and what was not, in sentences.

use crate::api::answer::Answer;
use crate::kernel::check::Basis;

/// The claims that rest on this basis.
fn claims(answer: &Answer, basis: Basis) -> Vec<&'static str> {
    let (evidence, is_certified) = (answer.evidence, basis == Basis::Certified);
    let is_optimal = answer.optimal == Some(true);
    let claims = [
        (evidence.solution, "the solution"),
        (evidence.none, if is_certified { "the proof" } else { "the \"no\"" }),
        (
            evidence.bound,
            if is_certified && is_optimal { "the proof that none is better" } else { "the bound" },
        ),
        // A count of 0 says the same as its "no".
        (evidence.count.filter(|_| evidence.none.is_none()), "the count"),
        (evidence.forced, "the agreement of all solutions"),
    ];
    claims.iter().filter(|claim| claim.0 == Some(basis)).map(|claim| claim.1).collect()
}

/// What the checker verified.
pub fn accepted(answer: &Answer) -> Option<String> {
    let gap =
        if answer.optimal == Some(false) { ", not that the solution is the best" } else { "" };
    let claims = claims(answer, Basis::Certified);
    claims.first().map(|_| format!("The checker accepted {}{gap}.", claims.join(" and ")))
}

/// What it did not, and what that rests on.
pub fn caveat(answer: &Answer) -> Option<String> {
    let grounds = [
        (Basis::Search, "the search alone"),
        (Basis::External, "the word of an outside solver or a stored file"),
    ];
    grounds.into_iter().find_map(|(basis, ground)| {
        let claims = claims(answer, basis);
        let rests = if claims.len() > 1 { "rest" } else { "rests" };
        claims.first().map(|_| {
            format!("Not independently checked: {} {rests} on {ground}.", claims.join(" and "))
        })
    })
}
