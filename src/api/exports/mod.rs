//! Questions and proofs as files for other programs, and those programs' replies as answers.

mod decode;
mod header;

use std::io::{self, Write};

pub use decode::{decode, decode_all};

use super::Cnf;
use super::answer::Answer;
use crate::kernel::constraint::{ClauseSink, Lit, Var};
use crate::kernel::error::{Error, Result, bail};
use crate::kernel::question::Question;
use crate::run::{Options, Run};
use crate::sat::dimacs::{write_lines, write_weighted};
use crate::sat::encode::{Export, ExportFormat};
use crate::sat::linear::{lp, opb};
use crate::solve;
use header::Body;

pub(super) fn state(
    question: &Question,
    format: ExportFormat,
    options: &Options,
) -> Result<Export> {
    question.validate()?;
    let run = Run::new(options);
    let _budget = run.enter();
    let export = match question {
        Question::Tour(tour) => solve::tour::export(tour, format, &run)?,
        Question::Ponder(_) | Question::Kings(_) => solve::ponder::export(question, format, &run)?,
        Question::Place(_) | Question::Puzzle(_) => solve::place::export(question, format, &run)?,
        Question::Graph(_) => bail!(Input, "a move graph has no formula: ask for a tour"),
    };
    export.formula.require_whole().map(|()| export)
}

/// States a question in one of the formats, under a header that lets [`decode`] read the reply.
/// All but DIMACS hold the objective of an optimum.
///
/// ```
/// use boardsat::{ExportFormat, Options, PlaceQuestion};
/// let question = PlaceQuestion::new("rook".parse()?, "2".parse()?).into();
/// let file = boardsat::export_as(&question, ExportFormat::Opb, &Options::default())?;
/// let answer = boardsat::decode(&file, "s OPTIMUM FOUND\nv x1 -x2 -x3 x4")?;
/// assert_eq!((answer.size, answer.optimal), (Some(2), Some(true)));
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn export_as(question: &Question, format: ExportFormat, options: &Options) -> Result<String> {
    text(question, &state(question, format, options)?, true)
}

/// The file. Unless it `is_whole_question`, a solver's verdict on it says nothing of the question.
fn text(question: &Question, export: &Export, is_whole_question: bool) -> Result<String> {
    let written = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let mut bytes = Vec::new();
        write(&mut bytes).map_err(|error| Error::failed(error.to_string()))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    let objective = export.objective.as_deref();
    let (first, body) = match export.format {
        ExportFormat::Dimacs => {
            return written(&|out| {
                write_dimacs(question, export, export.formula.clause_count(), out)
            });
        }
        ExportFormat::Wcnf => {
            let soft = objective.unwrap_or_default();
            (String::new(), written(&|out| write_weighted(out, &export.formula, soft))?)
        }
        ExportFormat::Opb => opb::write(&export.system, objective),
        ExportFormat::Lp => (String::new(), lp::write(&export.system, objective, &export.flows)),
    };
    let covered = is_whole_question.then_some(Body::Text(&body));
    Ok(first + &written(&|out| header::write(out, question, export, covered, &[]))? + &body)
}

/// The first `own` clauses are the question's. No comment follows the `p` line, since Sat4j would
/// refuse it.
fn write_dimacs(
    question: &Question,
    export: &Export,
    own: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let formula = &export.formula;
    formula.require_whole().map_err(io::Error::other)?;
    let mut notes = vec![
        if export.keeps_count { header::KEEPS_COUNT } else { header::LOSES_COUNT }.to_string(),
    ];
    if formula.clause_count() > own {
        notes.push(format!("The clauses after the first {own} were added to the question's."));
    }
    writeln!(out, "c t pmc")?;
    header::write(out, question, export, Some(Body::Clauses(formula, own)), &notes)?;
    write!(out, "c p show ")?;
    let shown: Vec<Lit> = export.shown().into_iter().map(Var::positive).collect();
    write_lines(out, std::iter::once(&shown[..]))?;
    writeln!(out, "p cnf {} {}", formula.variable_count(), formula.clause_count())?;
    write_lines(out, formula.clauses())
}

impl Cnf {
    /// Writes the formula as DIMACS, under a header that holds the question, the meaning of each
    /// variable and the projection for model counters. The writer should be buffered.
    pub fn write_dimacs(&self, mut out: impl Write) -> io::Result<()> {
        write_dimacs(self.question(), self.export(), self.own_clauses(), &mut out)
    }
}

/// An answer, with the two files that VeriPB checks it by.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VeriPb {
    /// The answer to the question.
    pub answer: Answer,
    /// The question, in OPB.
    pub formula: String,
    /// The proof of the "no" or the bound, if the answer has a certificate for one.
    pub proof: Option<String>,
}

/// Solves a question, and writes its certificate for the outside checker VeriPB.
pub fn veripb(question: &Question, options: &Options) -> Result<VeriPb> {
    options.validate_strategies()?;
    let options = Options { proof: true, proof_without_symmetry: true, ..options.clone() };
    veripb_of(super::solve(question, &options)?, &options)
}

/// The same for an answer that was found with `proof_without_symmetry`.
pub(crate) fn veripb_of(answer: Answer, options: &Options) -> Result<VeriPb> {
    let run = Run::new(options);
    let translated = answer.proof.as_ref().map(|proof| solve::veripb::translate(proof, &run));
    let (formula, proof) = match translated.transpose()?.flatten() {
        Some(files) => {
            (text(&answer.question, &files.export, files.is_whole_question)?, Some(files.proof))
        }
        None => (export_as(&answer.question, ExportFormat::Opb, options)?, None),
    };
    Ok(VeriPb { answer, formula, proof })
}
