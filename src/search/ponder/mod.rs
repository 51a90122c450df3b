//! Queens and kings.

#![allow(unused_imports)]
use crate::{answer::Answer, board::*, cnf::*, error::*, proof::*, question::*, run::*};

pub fn solve(_question: &Question, _run: &Run) -> Result<Answer> {
    bail!(Failed, "not built yet")
}

pub fn count(_question: &Question, _run: &Run) -> Result<Answer> {
    bail!(Failed, "not built yet")
}

pub fn enumerate(_question: &Question, _run: &Run, _visit: super::Visit) -> Result<()> {
    bail!(Failed, "not built yet")
}

pub fn export(_question: &Question, _run: &Run) -> Result<crate::encode::Export> {
    bail!(Failed, "not built yet")
}
