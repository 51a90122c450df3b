//! Checks tours.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn check_witness(_question: &TourQuestion, _answer: &Answer) -> Result<bool> {
    bail!(Failed, "not built yet")
}

pub fn check_proof(_question: &TourQuestion, _proof: &Proof) -> Result<String> {
    bail!(Failed, "not built yet")
}
