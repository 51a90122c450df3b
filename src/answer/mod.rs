//! What comes back, as plain data. Its JSON form is what `--json` prints.

pub mod place;
pub mod ponder;
pub mod reason;
pub mod shard;
pub mod tour;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

pub use reason::Reason;

use crate::kernel::board::Cell;
use crate::kernel::error::Stop;
use crate::kernel::proof::Proof;
use crate::kernel::question::Question;

/// The version of the answer format.
pub const ANSWER_FORMAT: u32 = 1;

/// The three outcomes. A limit reached is never `No`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// There is a solution.
    Yes,
    /// There is none.
    No,
    /// A limit was reached first.
    Unknown,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unknown => "unknown",
        })
    }
}

/// The answer to a question. Only the fields that bear on the question are set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    pub(crate) format: u32,
    /// What was asked.
    pub question: Question,
    /// Whether there is a solution.
    #[serde(rename = "answer")]
    pub verdict: Verdict,
    /// A tour in order, without repeating its start; or where the pieces stand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<Cell>>,
    /// The fields of `ponder` and `kings`.
    #[serde(flatten)]
    pub ponder: ponder::PonderDetails,
    /// The fields of `place` and of puzzle files.
    #[serde(flatten)]
    pub placement: place::PlacementDetails,
    /// The number of solutions.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "crate::kernel::decimal::optional"
    )]
    pub count: Option<BigUint>,
    /// The number of solutions up to the symmetries of the question.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "crate::kernel::decimal::optional"
    )]
    pub distinct: Option<BigUint>,
    /// The fields of a count of tours, and of `graph`.
    #[serde(flatten)]
    pub(crate) tour: tour::TourDetails,
    /// For an optimum: the cells or pieces reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    /// For a longest path: its moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<u64>,
    /// For an optimum: the proved bound on `size`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<u64>,
    /// For an optimum: whether the solution meets the bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub optimal: Option<bool>,
    /// Why the answer is no or unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For one shard of a run: its share of the work, which `merge` joins with the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<shard::ShardPart>,
    /// Whether the independent checker accepted the witness or the proof.
    pub checked: bool,
    /// How the answer was found.
    pub method: String,
    /// How long that took.
    pub seconds: f64,
    /// The certificate of a no, a bound or a number of ways, where the method made one.
    #[serde(skip)]
    pub proof: Option<Proof>,
}

impl Answer {
    /// An unchecked answer with no other field set.
    pub(crate) fn new(question: impl Into<Question>, verdict: Verdict, method: &str) -> Self {
        Self {
            format: ANSWER_FORMAT,
            question: question.into(),
            verdict,
            cells: None,
            ponder: ponder::PonderDetails::default(),
            placement: place::PlacementDetails::default(),
            count: None,
            distinct: None,
            tour: tour::TourDetails::default(),
            size: None,
            moves: None,
            bound: None,
            optimal: None,
            reason: None,
            shard: None,
            checked: false,
            method: method.to_string(),
            seconds: 0.0,
            proof: None,
        }
    }

    /// "Unknown", because of a limit. The caller may add the best found so far.
    pub(crate) fn stopped(question: impl Into<Question>, stop: Stop, method: &str) -> Self {
        Self {
            reason: Some(Reason::stopped(stop)),
            ..Self::new(question, Verdict::Unknown, method)
        }
    }

    /// Whether the question is settled: the answer is yes or no, and any optimum is proved.
    pub fn is_settled(&self) -> bool {
        self.verdict != Verdict::Unknown && self.optimal != Some(false)
    }
}
