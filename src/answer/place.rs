//! The fields of `place` and of puzzle files.

use serde::{Deserialize, Serialize};

/// The fields of `place` and of puzzle files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacementDetails {}
