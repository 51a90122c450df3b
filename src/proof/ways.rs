//! What certifies a number of ways.

use serde::{Deserialize, Serialize};

/// What certifies a number of ways.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WaysCertificate {}
