//! Tours as self-contained CNF.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn decode(_question: &TourQuestion, _model: &Assignment) -> Result<Answer> {
    bail!(Failed, "not built yet")
}
