//! The fields of `place` and of puzzle files.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;

/// The fields of `place` and of puzzle files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacementDetails {
    /// For a puzzle: what stands on each of the answer's `cells`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Vec<PlacedPiece>>,
    /// For a puzzle with a goal: the pieces' total value, as an exact fraction such as `299/224`.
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

/// One piece of a solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedPiece {
    /// The kind of piece, such as `rook`.
    pub piece: String,
    /// The name of its army.
    pub army: String,
    /// Where it stands.
    pub cell: Cell,
}

/// The distinct solutions that have one kind of symmetry, and no more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrbitClass {
    /// `none`, or the name of a symmetry. Of two that a turn of the question exchanges, such as
    /// `diagonal` and `antidiagonal`, the first stands for both.
    pub symmetry: String,
    /// How many different images each solution has, itself included.
    pub size: u32,
    /// How many such orbits there are.
    #[serde(with = "crate::kernel::decimal")]
    pub count: BigUint,
}
