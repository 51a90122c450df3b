//! The checker: witnesses and certificates, in plain integer arithmetic. It shares no search code.

mod lrat;
pub mod place;
pub mod ponder;
pub mod refutation;
pub mod tour;

use crate::answer::Answer;
use crate::error::Result;
use crate::proof::Proof;
use crate::question::Question;

/// Checks all that an answer shows. Returns false if it holds no witness to check, and
/// `Error::Rejected` if what it holds is wrong.
pub fn check_witness(answer: &Answer) -> Result<bool> {
    answer.question.validate()?;
    match &answer.question {
        Question::Tour(question) => tour::check_witness(question, answer),
        Question::Ponder(_) | Question::Kings(_) => ponder::check_witness(answer),
        Question::Place(_) | Question::Puzzle(_) => place::check_witness(answer),
        Question::Graph(_) => Ok(false),
    }
}

/// Checks a certificate, and says in a sentence what it shows.
pub fn check_proof(proof: &Proof) -> Result<String> {
    proof.question.validate()?;
    match &proof.question {
        Question::Tour(question) => tour::check_proof(question, proof),
        Question::Ponder(_) | Question::Kings(_) => ponder::check_proof(proof),
        Question::Place(_) | Question::Puzzle(_) => place::check_proof(proof),
        Question::Graph(_) => crate::error::bail!(Rejected, "a graph question has no proof"),
    }
}
