//! The fields of `ponder` and `kings`.

use serde::{Deserialize, Serialize};

/// The fields of `ponder` and `kings`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PonderDetails {}
