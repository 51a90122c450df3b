//! Pictures of census answers.

use crate::answer::Answer;
use crate::error::{Result, bail};

pub fn answer(_answer: &Answer) -> Result<String> {
    bail!(Failed, "not built yet")
}
