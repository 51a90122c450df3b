//! One shard's share of a run.

use serde::{Deserialize, Serialize};

/// One shard's share of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShardPart {}
