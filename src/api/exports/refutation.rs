//! An outside solver's refutation of an export, and what follows from it for the question.
//!
//! A checksum can be forged, so the question is exported again and the two formulas are compared.

use std::io::BufRead;

use super::header::{Body, Header};
use crate::api::Checked;
use crate::kernel::constraint::{Encoding, Formula};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::question::Question;
use crate::run::{CycleEncoding, Options};
use crate::sat::encode::ExportFormat;
use crate::sat::{dimacs, outside_lrat};

/// Whether some choice of encodings gives these clauses.
fn is_exported(question: &Question, formula: &Formula) -> Result<bool> {
    let is_tour = matches!(question, Question::Tour(_));
    let cycles = CycleEncoding::ALL.into_iter().filter(|&x| is_tour || x == Default::default());
    let pairs = cycles.flat_map(|cycle| Encoding::ALL.map(|encoding| (cycle, encoding)));
    for (cycle, encoding) in std::iter::once(Default::default()).chain(pairs) {
        for lemmas in [false, true] {
            let options = Options { cycle, encoding, lemmas, ..Options::default() };
            match super::state(question, ExportFormat::Dimacs, &options) {
                Ok(ours) if ours.formula.clauses().eq(formula.clauses()) => return Ok(true),
                Ok(_) | Err(Error::Input(_)) => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(false)
}

/// Checks that a DIMACS export states its question, and that an outside solver's LRAT proof, in text
/// or in binary, refutes it. Gives that question, and what is shown of it.
///
/// Fails with [`Error::Rejected`] if either is not so.
pub fn check_refutation(export: &str, lrat: impl BufRead) -> Result<(Question, Checked)> {
    let dimacs::DimacsFile { comments, formula } = dimacs::read(export)?;
    let question =
        Header::read(&comments, Body::Clauses(&formula, formula.clause_count()))?.question;
    outside_lrat::check(&formula, lrat)?;
    ensure!(
        is_exported(&question, &formula)?,
        Rejected,
        "the proof refutes the formula, but that is not the one that this version exports for the question: export it again"
    );
    let asked = match &question {
        Question::Tour(tour) => tour.to_string(),
        other => other.puzzle().map_or("The question in the header".into(), |x| x.to_string()),
    };
    let follows = match question.puzzle().ok().and_then(|puzzle| puzzle.reach) {
        Some(value) => format!("no solution reaches {value}"),
        None => "there is no solution".into(),
    };
    let shown = format!("{asked}. The proof refutes its formula, so {follows}.");
    let unchecked = vec!["the code that writes exports, which is outside the checker".into()];
    Ok((question, Checked { shown, unchecked }))
}
