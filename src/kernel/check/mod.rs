//! The checker: witnesses and certificates, in plain integer arithmetic. It shares no search code.

mod claims;
pub mod classes;
pub mod lrat;
pub mod place;
pub mod ponder;
pub mod recount;
pub mod refutation;
pub mod tour;
pub mod tour_rules;
pub mod tree;
pub mod typed_tour;

pub use claims::{Basis, Claims, Evidence, require_same_meaning, verify};

use crate::kernel::constraint::Formula;
use crate::kernel::error::{Result, bail};
use crate::kernel::proof::{Proof, Step};
use crate::kernel::question::Question;

/// What an accepted certificate shows.
pub struct Checked {
    pub sentence: String,
    /// The formula of its `lrat` step, as `refutation::check` returns it.
    pub formula: Option<Formula>,
}

impl From<String> for Checked {
    fn from(sentence: String) -> Self {
        Self { sentence, formula: None }
    }
}

fn accept(proof: &Proof) -> Result<Checked> {
    proof.question.validate()?;
    require_same_meaning(&proof.question)?;
    match &proof.question {
        Question::Tour(question) => tour::check_proof(question, proof),
        Question::Ponder(_) | Question::Kings(_) => ponder::check_proof(proof),
        Question::Place(_) | Question::Puzzle(_) => place::check_proof(proof),
        Question::Graph(_) => bail!(Rejected, "a graph question has no proof"),
    }
}

/// Checks a certificate, and says in a sentence what it shows.
pub fn check_proof(proof: &Proof) -> Result<String> {
    accept(proof).map(|checked| checked.sentence)
}

/// A formula and its LRAT refutation, for checkers that know nothing of boards.
pub struct LratPair {
    pub formula: Formula,
    pub lines: Vec<String>,
    /// Which clauses those checkers take on trust.
    pub notes: Vec<String>,
}

/// Checks a certificate, and returns its SAT part if it has one.
pub fn lrat_pair(proof: &Proof) -> Result<Option<LratPair>> {
    let (mut last, mut stated) = (proof.steps.last(), "the question");
    while let Some(Step::Part { steps, .. }) = last {
        (last, stated) =
            (steps.last(), "the part of the question that the proof's earlier steps leave");
    }
    let (Some(formula), Some(Step::Lrat { encoding, constraints, units, lines, .. })) =
        (accept(proof)?.formula, last)
    else {
        return Ok(None);
    };
    let given = formula.clause_count() - constraints.len() - units.len();
    let mut kinds = vec![
        format!("{given} clauses state {stated}."),
        format!(
            "{} are lemmas, such as cuts: every solution crosses the border of a set.",
            constraints.len()
        ),
        format!("{} are units that the proof's counting steps derive.", units.len()),
    ];
    if encoding.is_some() && !units.is_empty() {
        kinds = vec![
            format!("{} clauses are units that the proof's counting steps derive.", units.len()),
            format!("{given} state {stated}, under those values."),
            kinds.swap_remove(1),
        ];
    }
    let trust = "An LRAT checker takes every clause of this formula on trust; `boardsat check` justifies each.";
    let kinds =
        ["first", "next", "last"].iter().zip(kinds).map(|(at, kind)| format!("The {at} {kind}"));
    let notes = std::iter::once(trust.to_string()).chain(kinds).collect();
    Ok(Some(LratPair { formula, lines: lines.clone(), notes }))
}
