//! The fields of a count of tours, and of `graph`.

use serde::{Deserialize, Serialize};

/// The fields of a count of tours, and of `graph`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CensusDetails {}
