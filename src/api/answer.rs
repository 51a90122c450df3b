//! What comes back, as plain data. Its JSON form is what the program prints.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::Grid;
pub use crate::explain::Reason;
use crate::kernel::board::Cell;
use crate::kernel::check::{self, Basis, Claims, Evidence};
use crate::kernel::error::Result;
use crate::kernel::proof::Proof;
pub use crate::kernel::proof::shown::Verdict;
use crate::kernel::proof::shown::{PlacedPiece, PonderDetails};
use crate::kernel::question::Question;
use crate::run::Headway;
use crate::run::shard::ShardPart;
use crate::solve::details::{OrbitClass, SymmetryGroup, TourDetails};

/// The version of the answer format.
pub const ANSWER_FORMAT: u32 = 1;

/// The answer to a question. Only the fields that bear on the question are set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[non_exhaustive]
pub struct Answer {
    pub(crate) format: u32,
    /// What was asked.
    pub question: Question,
    /// Whether there is a solution.
    #[serde(rename = "answer")]
    pub verdict: Verdict,
    /// A tour in order, without repeating its start; or where the pieces stand. On a graph, its
    /// JSON calls them `vertices`.
    #[serde(default, alias = "vertices", skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<Cell>>,
    /// Where `cells` go while an answer on a graph is written.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) vertices: Option<Vec<Cell>>,
    /// The fields of `ponder` and `kings`.
    #[serde(flatten)]
    pub ponder: PonderDetails,
    /// The fields of `place` and of puzzle files.
    #[serde(flatten)]
    pub placement: PlacementDetails,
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
    /// Those symmetries, if there were solutions to compare.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<SymmetryGroup>,
    /// The fields of a count of tours, and of `graph`.
    #[serde(flatten)]
    pub tour: TourDetails,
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
    /// For a count that a limit stopped: how far it got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Headway>,
    /// For one shard of a run: its share of the work, which `merge` joins with the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<ShardPart>,
    /// Whether the independent checker accepted the witness or the proof.
    pub checked: bool,
    /// What each claim rests on. It is empty in an answer that an older version stored.
    #[serde(default)]
    pub evidence: Evidence,
    /// How the answer was found.
    pub method: String,
    /// How long that took.
    pub seconds: f64,
    /// The certificate of a no, a bound or a number of ways, where the method made one.
    #[serde(skip)]
    pub proof: Option<Proof>,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.question.is_on_graph() {
            return Self::serialize(self, serializer);
        }
        let mut written = self.clone();
        written.vertices = written.cells.take();
        Self::serialize(&written, serializer)
    }
}

impl<'de> Deserialize<'de> for Answer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// The fields of `place` and of puzzle files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacementDetails {
    /// For a puzzle: what stands on each of the answer's `cells`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Vec<PlacedPiece>>,
    /// For a puzzle: the symbol on each cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
    /// The value of each named unknown. An array is a list, in the order of its keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<BTreeMap<String, serde_json::Value>>,
    /// From [`forced`](crate::forced): like `grid`, with `null` where two solutions differ. On a
    /// graph it has each vertex by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forced: Option<serde_json::Value>,
    /// Likewise for `values`. A subset has the items that it holds `always`, and `sometimes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forced_values: Option<BTreeMap<String, serde_json::Value>>,
    /// For a puzzle with a `report`: that text, filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
    /// For a puzzle with a goal: the placement's value, as an exact fraction such as `299/224`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The proved bound on `value`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_bound: Option<String>,
    /// For an optimum: whether its bound has a certificate. If not, it rests on the search alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound_certified: Option<bool>,
    /// The distinct solutions, by the symmetry that each has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orbits: Vec<OrbitClass>,
}

impl Answer {
    /// An unchecked answer with no other field set.
    pub(crate) fn new(question: impl Into<Question>, verdict: Verdict, method: &str) -> Self {
        Self {
            format: ANSWER_FORMAT,
            question: question.into(),
            verdict,
            cells: None,
            vertices: None,
            ponder: PonderDetails::default(),
            placement: PlacementDetails::default(),
            count: None,
            distinct: None,
            group: None,
            tour: TourDetails::default(),
            size: None,
            moves: None,
            bound: None,
            optimal: None,
            reason: None,
            progress: None,
            shard: None,
            checked: false,
            evidence: Evidence::default(),
            method: method.to_string(),
            seconds: 0.0,
            proof: None,
        }
    }

    /// What the checker makes of the claims and this proof. The others rest on `otherwise`.
    pub(crate) fn verify(&self, proof: Option<&Proof>, otherwise: Basis) -> Result<Evidence> {
        let read = |text: Option<&str>| text.map(check::place::fraction).transpose();
        let bound = self.bound.map(|bound| (bound.min(i64::MAX as u64) as usize).into());
        let claims = Claims {
            question: &self.question,
            verdict: self.verdict,
            cells: self.cells.as_deref(),
            pieces: self.placement.pieces.as_deref(),
            values: self.placement.values.as_ref(),
            ponder: &self.ponder,
            size: self.size,
            moves: self.moves,
            value: read(self.placement.value.as_deref())?,
            bounds: bound.into_iter().chain(read(self.placement.value_bound.as_deref())?).collect(),
            optimal: self.optimal,
            count: self.count.as_ref(),
            distinct: self.distinct.as_ref(),
        };
        let has_forced = self.placement.forced.is_some() || self.placement.forced_values.is_some();
        let evidence = check::verify(&claims, proof, otherwise)?;
        Ok(Evidence { forced: has_forced.then_some(otherwise), ..evidence })
    }

    /// The answer with what the checker makes of it, whatever it said of that before.
    pub(crate) fn verified(self, otherwise: Basis) -> Result<Self> {
        self.verify(self.proof.as_ref(), otherwise).map(|evidence| self.resting_on(evidence))
    }

    /// The answer with this evidence, which must come from [`Self::verify`].
    pub(super) fn resting_on(mut self, evidence: Evidence) -> Self {
        self.evidence = evidence;
        self.checked = self.evidence.has_certified();
        if let Some(is_certified) = &mut self.placement.bound_certified {
            *is_certified = self.evidence.bound == Some(Basis::Certified);
        }
        self
    }

    pub(crate) fn meets_its_bound(&self) -> bool {
        match &self.placement.value_bound {
            Some(bound) => self.placement.value.as_ref() == Some(bound),
            None => self.size == self.bound,
        }
    }

    pub(crate) fn is_finished_shard(&self) -> bool {
        self.shard.as_ref().is_some_and(|part| part.finished)
    }

    /// Whether the question is settled: the answer is yes or no, and any optimum is proved.
    pub fn is_settled(&self) -> bool {
        self.verdict != Verdict::Unknown && self.optimal != Some(false)
    }
}
