//! Counting and listing tours.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn count(_question: &TourQuestion, _run: &Run) -> Result<Answer> {
    bail!(Failed, "not built yet")
}

pub fn enumerate(_question: &TourQuestion, _run: &Run, _visit: super::Visit) -> Result<()> {
    bail!(Failed, "not built yet")
}
