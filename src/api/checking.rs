//! Checking an answer that came from anywhere, and saying exactly how much of it that covers.

use super::migration;
use crate::api::answer::{Answer, Verdict};
use crate::kernel::board::Cell;
use crate::kernel::check::{self, Basis, Evidence};
use crate::kernel::error::{Result, bail};
use crate::kernel::proof::Proof;
use crate::kernel::question::{PlaceQuestion, Question};
use crate::run::{Options, Run};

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
/// Fails with [`Error::Rejected`](crate::Error::Rejected), naming the step, if it does not hold. A
/// proof about expressions from before format 3 is checked by proving its claim again.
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
    let _budget = Run::new(&Options::default()).enter();
    let shown = match migration::is_outdated(proof) {
        true => migration::prove_again(proof)?,
        false => check::check_proof(proof)?,
    };
    Ok(Checked { shown, unchecked: Vec::new() })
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
    acceptance(answer, answer.verify(None, Basis::External)?)
}

/// What `evidence` covers of the answer, which the checker has just given it.
pub(crate) fn acceptance(answer: &Answer, evidence: Evidence) -> Result<Checked> {
    let is_unchecked = |claim| claim == Some(Basis::External);
    if is_unchecked(evidence.none) {
        bail!(
            Rejected,
            Field("proof"),
            "the answer says no, but holds no proof of that: ask again with the setting `proof`, and check what that gives"
        );
    }
    if !evidence.has_certified() {
        let says = match answer.verdict {
            _ if answer.count.is_some() => {
                "gives a count, but holds no certificate: ask again with the setting `proof`, and check what that gives"
            }
            Verdict::Unknown => "is \"unknown\", and holds nothing to check",
            _ => "holds no solution to check",
        };
        bail!(Rejected, "the answer {says}");
    }
    let (is_optimal, kind) = (answer.optimal == Some(true), &answer.question);
    let is_placement = matches!(kind, Question::Place(_) | Question::Puzzle(_));
    let mut placement = answer.placement.clone();
    if matches!(kind, Question::Tour(tour) if tour.conditions.goal.is_some()) {
        (placement.value, placement.value_bound) = (None, None);
    }
    placement.report.take_if(|_| matches!(kind, Question::Tour(_)));
    let is_ponder = matches!(kind, Question::Ponder(_) | Question::Kings(_));
    let has_stages =
        matches!(kind, Question::Puzzle(puzzle) if puzzle.expressions.stages.is_some());
    let mut ponder = answer.ponder.clone();
    ponder.ways.take_if(|_| has_stages);
    let is_foreign = (!is_ponder && ponder != Default::default())
        || (!is_placement && placement != Default::default())
        || (!matches!(kind, Question::Tour(_)) && answer.moves.is_some());
    let claims = [
        (answer.count.is_some() && !matches!(kind, Question::Kings(_)), "the count"),
        (has_stages, "the number of solutions that share the chosen part"),
        (answer.distinct.is_some(), "the count up to symmetry"),
        (is_optimal, "that the solution is the best (the setting `proof` certifies the bound)"),
        (!is_optimal && (is_unchecked(evidence.bound) || answer.optimal.is_some()), "the bound"),
        (evidence.forced.is_some(), "what all solutions agree on"),
        (!answer.placement.orbits.is_empty(), "the orbits"),
        (answer.tour != Default::default(), "the breakdowns"),
        (answer.reason.is_some(), "the reason"),
        (answer.shard.is_some(), "the shard's record"),
        (is_foreign, "fields that belong to another kind of question"),
    ];
    let unchecked = claims.iter().filter(|claim| claim.0).map(|claim| claim.1.into()).collect();
    Ok(Checked { shown: shown(answer), unchecked })
}

impl Answer {
    /// The answer that these cells are a solution, once the checker has accepted it.
    pub(crate) fn of_placement(question: &PlaceQuestion, cells: &[Cell]) -> Result<Self> {
        let (cells, size) = (Some(cells.to_vec()), Some(cells.len() as u64));
        Self { cells, size, ..Self::new(question.clone(), Verdict::Yes, "typed") }
            .verified(Basis::External)
    }
}

fn shown(answer: &Answer) -> String {
    let cells = answer.cells.as_ref().map_or(0, Vec::len);
    match &answer.question {
        Question::Tour(tour) => format!("{tour}: the path of {cells} cells is valid."),
        Question::Ponder(_) | Question::Kings(_) => {
            "The queens do not attack each other, and their kings have the stated number of ways."
                .into()
        }
        Question::Puzzle(puzzle) if puzzle.expressions.stages.is_some() => {
            format!("{puzzle}. The placement is one solution of the other rules.")
        }
        other => other
            .puzzle()
            .map_or(String::new(), |puzzle| format!("{puzzle}. The placement keeps every rule.")),
    }
}
