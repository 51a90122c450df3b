//! Checking an answer that came from anywhere, and saying exactly how much of it that covers.

use crate::answer::{Answer, Verdict};
use crate::kernel::check;
use crate::kernel::error::{Result, bail};
use crate::kernel::proof::Proof;
use crate::kernel::question::Question;

/// What the checker accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// What is now known to be true, in a sentence.
    pub shown: String,
    /// What the answer also says, but holds no evidence for, such as a count.
    pub unchecked: Vec<String>,
}

/// Checks a certificate with the independent checker.
///
/// Fails with [`Error::Rejected`](crate::Error::Rejected), naming the step, if it does not hold.
///
/// ```
/// use boardsat::{Options, TourQuestion};
/// let mut options = Options::default();
/// options.proof = true;
/// let question = TourQuestion::new("zebra".parse()?, "8".parse()?).into();
/// let proof = boardsat::solve(&question, &options)?.proof.expect("a no has a proof");
/// assert!(boardsat::check_proof(&proof)?.unchecked.is_empty());
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn check_proof(proof: &Proof) -> Result<Checked> {
    Ok(Checked { shown: check::check_proof(proof)?, unchecked: Vec::new() })
}

/// Checks the solution in an answer with the independent checker, whatever its `checked` says.
///
/// Fails with [`Error::Rejected`](crate::Error::Rejected) if the solution is wrong, or if there is
/// none to check: a "no" or a bound is shown by its proof, through [`check_proof`].
///
/// ```
/// use boardsat::{Options, TourQuestion};
/// let question = TourQuestion::new("knight".parse()?, "5".parse()?).into();
/// let mut answer = boardsat::solve(&question, &Options::default())?;
/// assert!(boardsat::check(&answer).is_ok());
/// answer.cells.as_mut().expect("there is a tour").swap(3, 4);
/// assert!(boardsat::check(&answer).is_err());
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn check(answer: &Answer) -> Result<Checked> {
    // The checker recounts the kings, so there the queens are evidence of any number of ways.
    let is_recounted = matches!(answer.question, Question::Kings(_));
    let has_witness = check::check_witness(answer)?;
    if answer.verdict == Verdict::No && !(is_recounted && has_witness) {
        bail!(
            Rejected,
            "the answer says no, but holds no proof of that: ask again with --proof FILE, and check that file"
        );
    }
    if !has_witness {
        let says = match answer.verdict {
            _ if answer.count.is_some() => {
                "gives a count, which has no certificate: confirm it by a second method, such as --method sat"
            }
            Verdict::Unknown => "is \"unknown\", and holds nothing to check",
            _ => "holds no solution to check",
        };
        bail!(Rejected, "the answer {says}");
    }
    let claims = [
        (answer.count.is_some() && !is_recounted, "the count"),
        (answer.distinct.is_some(), "the count up to symmetry"),
        (
            answer.optimal == Some(true),
            "that the solution is the best (--proof certifies the bound)",
        ),
        (
            answer.optimal == Some(false) || (answer.optimal.is_none() && answer.bound.is_some()),
            "the bound",
        ),
    ];
    let unchecked = claims.iter().filter(|claim| claim.0).map(|claim| claim.1.into()).collect();
    Ok(Checked { shown: shown(answer), unchecked })
}

fn shown(answer: &Answer) -> String {
    let cells = answer.cells.as_ref().map_or(0, Vec::len);
    match &answer.question {
        Question::Tour(tour) => format!("{tour}: the path of {cells} cells is valid."),
        Question::Ponder(_) | Question::Kings(_) => {
            "The queens do not attack each other, and their kings have the stated number of ways."
                .into()
        }
        _ => "The placement keeps every rule of its question.".into(),
    }
}
