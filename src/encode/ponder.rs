//! Queens and kings as CNF.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn decode(_question: &Question, _model: &Assignment) -> Result<Answer> {
    bail!(Failed, "not built yet")
}
