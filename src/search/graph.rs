//! The shape of a move graph.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn describe(_question: &GraphQuestion, _run: &Run) -> Result<Answer> {
    bail!(Failed, "not built yet")
}
