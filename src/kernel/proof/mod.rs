//! Certificates, as plain data. `docs/proof-format.md` defines what each step means.

pub mod part;
pub mod shown;
pub mod ways;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;
use crate::kernel::constraint::{Encoding, Lit, Var};
use crate::kernel::encode::Plan;
use crate::kernel::question::Question;

/// The version of the proof format that is written. Every earlier one is read.
pub const PROOF_FORMAT: u32 = 3;

/// A self-contained certificate. Its JSON form is what a proof file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    pub(crate) format: u32,
    pub(crate) question: Question,
    pub(crate) claim: Claim,
    /// Whether the steps are about a placement without the cells that its fixed pieces keep empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) narrowed: bool,
    /// How the question's typed model is encoded for the steps.
    #[serde(default, skip_serializing_if = "Plan::is_empty")]
    pub(crate) plan: Plan,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) steps: Vec<Step>,
}

/// What a proof shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Claim {
    /// The question has no solution. The steps refute its system of constraints.
    Impossible,
    /// No solution is better than `bound`, a whole number or a fraction. The steps refute the
    /// system that asks for a better one.
    Bound { bound: String },
    /// The solution exists.
    Witness { cells: Vec<Cell> },
    /// The kings have exactly so many ways.
    Ways(ways::WaysCertificate),
    /// There are exactly so many solutions, or so many of the best.
    Count(CountCertificate),
}

/// A count, with an order to sweep in; or else with the solutions, and steps that refute any other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountCertificate {
    #[serde(with = "crate::kernel::decimal")]
    pub count: BigUint,
    /// The value of the solutions, if the best are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Vec<Var>>,
    /// The true inputs of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<Vec<Var>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct: Option<ClassesCertificate>,
}

/// The same count up to the board's turns and reflections.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassesCertificate {
    #[serde(with = "crate::kernel::decimal")]
    pub count: BigUint,
    /// Beside a sweep: for each symmetry but the identity, an order for the solutions that it fixes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<Vec<Var>>,
}

/// Constraint numbers, grouped by the weight that each is multiplied by. A positive weight takes a
/// constraint's lower limit, and a negative one its upper limit.
pub type Weights = Vec<(i64, Vec<u32>)>;

/// One step in refuting a system of constraints. Literals are as in DIMACS.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Step {
    /// For tours: adds the constraint "the tour crosses the border of these vertices at least
    /// twice". A path that may skip cells need only do so if it visits `inside` and `outside`.
    Cut {
        vertices: Vec<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        inside: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        outside: Option<u32>,
    },
    /// Adds the constraint "at most one of these literals", if some constraint forbids each pair of
    /// them.
    Clique { literals: Vec<Lit> },
    /// Adds a weighted sum of constraints, divided and rounded up. The variables in `flipped` are
    /// rounded as `1 - x`.
    Round {
        weights: Weights,
        divisor: i64,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        flipped: Vec<Var>,
    },
    /// Adds a weighted sum of constraints without the variables in `weakened`, with no coefficient
    /// larger than its limit.
    Saturate { weights: Weights, weakened: Vec<Var> },
    /// Fixes the image of a fixed literal, under a symmetry of the constraints that keeps the open
    /// assumptions true. If the image is already false, that closes the innermost case.
    Mirror { images: Vec<Var>, literal: Lit },
    /// Refutes some constraints on their own, under the fixed values and over `variables` numbered
    /// from 1. That closes the innermost case; or, if they are refuted together with a `supposed`
    /// constraint, it adds the negation of that.
    Part {
        constraints: Vec<u32>,
        variables: Vec<Var>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        supposed: Option<Supposed>,
        steps: Vec<Step>,
    },
    /// Fixes literals, without any one of which the weighted sum cannot hold.
    Force { weights: Weights, literals: Vec<Lit> },
    /// Opens a case in which the literal is true.
    Assume { literal: Lit },
    /// Closes the innermost case, or the proof: the weighted sum cannot hold.
    Refute { weights: Weights },
    /// Closes the innermost case, or the proof, by a backtracking search. Each of `cases` in turn is
    /// assumed, and the `rows` and the `tallies` show when a case fails.
    Tree {
        rows: Vec<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tallies: Vec<Tally>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        symmetries: Vec<Vec<Var>>,
        cases: Vec<Lit>,
    },
    /// Closes the innermost case, or the proof: a sweep in this order finds no solution of the given
    /// constraints. Of the `demand`'s sum it keeps only the greatest value.
    Sweep {
        order: Vec<Var>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        demand: Option<u32>,
    },
    /// Closes the innermost case, or the proof, by resolution. The formula is the clauses of the
    /// question's constraints, then one clause for each of `constraints`, then the fixed literals
    /// in `units`. If it names an `encoding`, the units come first, the question's constraints are
    /// translated under them, and the `omitted` ones are left out.
    Lrat {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        encoding: Option<Encoding>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        omitted: Vec<u32>,
        #[serde(rename = "rows")]
        constraints: Vec<u32>,
        units: Vec<Lit>,
        lines: Vec<String>,
    },
}

/// The lower limits of some constraints, to be added up and held against that of a `budget`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    pub budget: u32,
    pub sum: Vec<u32>,
}

/// The sum of the terms is at least `at_least`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Supposed {
    pub terms: Vec<(Var, i32)>,
    pub at_least: i64,
}

impl Step {
    /// The name of its rule, as stored.
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Cut { .. } => "cut",
            Self::Clique { .. } => "clique",
            Self::Round { .. } => "round",
            Self::Saturate { .. } => "saturate",
            Self::Mirror { .. } => "mirror",
            Self::Part { .. } => "part",
            Self::Force { .. } => "force",
            Self::Assume { .. } => "assume",
            Self::Refute { .. } => "refute",
            Self::Tree { .. } => "tree",
            Self::Sweep { .. } => "sweep",
            Self::Lrat { .. } => "lrat",
        }
    }
}

impl Proof {
    pub(crate) fn new(question: impl Into<Question>, claim: Claim, steps: Vec<Step>) -> Self {
        let format = PROOF_FORMAT;
        Self {
            format,
            question: question.into(),
            claim,
            narrowed: false,
            plan: Plan::default(),
            steps,
        }
    }

    /// The question that it is about.
    pub fn question(&self) -> &Question {
        &self.question
    }
}
