//! Finding and refuting tours.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn solve(_question: &TourQuestion, _run: &Run) -> Result<Answer> {
    bail!(Failed, "not built yet")
}

pub fn export(_question: &TourQuestion, _run: &Run) -> Result<crate::encode::Export> {
    bail!(Failed, "not built yet")
}
