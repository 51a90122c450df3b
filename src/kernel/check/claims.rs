//! Holding each claim of an answer against its witness and its certificate.

use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::{check_proof, place, ponder, tour};
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};
use crate::kernel::evaluate::NamedValues;
use crate::kernel::expression::Language;
use crate::kernel::lower::place::{Layout, Lowered};
use crate::kernel::lower::tour::{RuledModel, TourProblem};
use crate::kernel::proof::shown::{PlacedPiece, PonderDetails, Verdict};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::kernel::question::place::Fraction;

/// All that an answer asserts.
pub struct Claims<'a> {
    pub question: &'a Question,
    pub verdict: Verdict,
    pub cells: Option<&'a [Cell]>,
    pub pieces: Option<&'a [PlacedPiece]>,
    pub values: Option<&'a NamedValues>,
    pub ponder: &'a PonderDetails,
    pub size: Option<u64>,
    pub moves: Option<u64>,
    pub value: Option<Fraction>,
    /// Each bound that is stated, whether on the size or on the value.
    pub bounds: Vec<Fraction>,
    pub optimal: Option<bool>,
    pub count: Option<&'a BigUint>,
    pub distinct: Option<&'a BigUint>,
}

/// What a claim rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// The checker verified this very claim, for this very question.
    Certified,
    /// Our search alone.
    Search,
    /// The word of an outside program, or of a stored file that was not verified again.
    External,
}

/// What each claim of an answer rests on. A claim that it does not make is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The witness is a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Basis>,
    /// There is no solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub none: Option<Basis>,
    /// Nothing is better than the bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Basis>,
    /// All of `count`, `distinct`, `ways` and `spectrum` that are given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Basis>,
    /// Every solution has what `forced` and `forced_values` show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forced: Option<Basis>,
}

impl Evidence {
    /// Whether the checker verified any claim.
    pub(crate) fn has_certified(&self) -> bool {
        [self.solution, self.none, self.bound, self.count].contains(&Some(Basis::Certified))
    }
}

/// Says what each claim rests on: the checker where the witness or the proof shows it, and
/// `otherwise` where not. A wrong witness or proof, or a proof of something else, is rejected.
pub fn verify(claims: &Claims, proof: Option<&Proof>, otherwise: Basis) -> Result<Evidence> {
    claims.question.validate()?;
    require_same_meaning(claims.question)?;
    let (has_witness, is_recounted) = match claims.question {
        Question::Tour(question) => (tour::check_witness(question, claims)?, false),
        Question::Place(_) | Question::Puzzle(_) => (place::check_witness(claims)?, false),
        Question::Ponder(_) | Question::Kings(_) => {
            let has_queens = ponder::check_witness(claims)?;
            (has_queens, has_queens)
        }
        Question::Graph(_) => (false, false),
    };
    if let Some(proof) = proof {
        ensure!(proof.question == *claims.question, Rejected, "the proof is of another question");
        ensure!(claims.agree_with(proof)?, Rejected, "the proof is of another claim");
        check_proof(proof)?;
    }

    let proved = proof.map(|proof| &proof.claim);
    let is_no = claims.verdict == Verdict::No;
    // A bound agrees with a "no" only if it falls short of the value to reach.
    let has_count_proof = matches!(proved, Some(Claim::Count(_)));
    let has_bound_proof = has_count_proof || matches!(proved, Some(Claim::Bound { .. }));
    let is_refuted =
        is_no && (is_recounted || has_bound_proof || matches!(proved, Some(Claim::Impossible)));
    // The kings' ways are the count of `kings`, but not that of `ponder`.
    let counts_ways = is_recounted && matches!(claims.question, Question::Kings(_));
    let classes = match proved {
        Some(Claim::Count(certificate)) => certificate.distinct.as_ref().map(|each| &each.count),
        _ => None,
    };
    let counts = [
        (
            claims.ponder.ways.as_ref(),
            is_recounted || (has_count_proof && has_stages(claims.question)),
        ),
        (claims.count, counts_ways || has_count_proof),
        (claims.distinct, claims.distinct.is_some() && claims.distinct == classes),
    ];
    let has_spectrum = claims.ponder.spectrum.is_some();
    let has_count = has_spectrum || counts.iter().any(|(count, _)| count.is_some());
    let is_counted = !has_spectrum
        && counts.iter().all(|&(count, is_recounted)| {
            is_recounted || count.is_none_or(|count| is_refuted && count.is_zero())
        });

    let basis = |is_verified| if is_verified { Basis::Certified } else { otherwise };
    Ok(Evidence {
        solution: (has_witness && !is_no).then_some(Basis::Certified),
        none: is_no.then(|| basis(is_refuted)),
        bound: (!claims.bounds.is_empty()).then(|| basis(has_bound_proof)),
        count: has_count.then(|| basis(is_counted)),
        forced: None,
    })
}

fn has_stages(question: &Question) -> bool {
    question.puzzle().is_ok_and(|puzzle| puzzle.expressions.stages.is_some())
}

/// Refuses a question in an earlier version of the language, if it would now mean something else.
/// It is the lowering that notices.
pub fn require_same_meaning(question: &Question) -> Result<()> {
    match question {
        Question::Puzzle(puzzle) if puzzle.expressions.language != Language::LATEST => {
            Lowered::new(puzzle, Layout::new(puzzle)).map(drop)
        }
        Question::Tour(tour) if tour.conditions.expressions.language != Language::LATEST => {
            let (plain, graph) = (tour.without_rules(), tour.graph()?);
            let problem = TourProblem::on_board(&plain, &graph)?;
            RuledModel::compile(tour, &graph, &problem).map(drop)
        }
        _ => Ok(()),
    }
}

impl Claims<'_> {
    /// Whether a certificate's claim is the one that the answer makes.
    fn agree_with(&self, proof: &Proof) -> Result<bool> {
        Ok(match &proof.claim {
            Claim::Impossible => self.verdict == Verdict::No,
            Claim::Bound { bound } => {
                let bound = place::fraction(bound)?;
                let is_relevant = match self.verdict {
                    Verdict::No => place::is_out_of_reach(self.question, bound),
                    _ => !self.bounds.is_empty(),
                };
                is_relevant && self.bounds.iter().all(|&stated| stated == bound)
            }
            Claim::Count(certificate) if has_stages(self.question) => {
                self.count.is_none() && place::lists(self, proof, &certificate.solutions)?
            }
            Claim::Count(certificate) => {
                let best = certificate.best.as_deref().map(place::fraction).transpose()?;
                self.count == Some(&certificate.count)
                    && (self.verdict == Verdict::No) == certificate.count.is_zero()
                    && self.bounds.iter().chain(&self.value).all(|&stated| Some(stated) == best)
            }
            Claim::Witness { cells } => self.cells == Some(cells),
            Claim::Ways(certificate) => {
                self.ponder.ways.as_ref() == Some(&certificate.ways)
                    && self.ponder.queens.as_deref().map(ponder::sorted)
                        == Some(ponder::sorted(&certificate.queens))
            }
        })
    }
}
