//! Questions and proofs as files for other programs, and those programs' replies as answers.

mod decode;
mod header;
mod refutation;

use std::io::{self, Write};
use std::time::Duration;

pub use decode::{decode, decode_all};
pub use refutation::check_refutation;

use super::Cnf;
use super::answer::Answer;
use crate::kernel::constraint::{ClauseSink, Lit, Var};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::{Options, Run};
use crate::sat::dimacs::{write_lines, write_weighted};
use crate::sat::encode::{Export, ExportFormat};
use crate::sat::linear::{lp, opb};
use crate::solve;
use crate::solve::veripb::Translated::{Absent, Done, GivenUp};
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
    text(question, &state(question, format, options)?)
}

fn text(question: &Question, export: &Export) -> Result<String> {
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
    Ok(first
        + &written(&|out| header::write(out, question, export, Body::Text(&body), &[]))?
        + &body)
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
    writeln!(out, "{}", header::COUNTERS_LINE)?;
    header::write(out, question, export, Body::Clauses(formula, own), &notes)?;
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
    /// Whether the certificate rests on an argument that VeriPB cannot follow, and the search for
    /// a proof without it reached a limit. There is then no `proof`.
    pub gave_up: bool,
}

/// Solves a question, and writes its certificate for the outside checker VeriPB.
pub fn veripb(question: &Question, options: &Options) -> Result<VeriPb> {
    let options = Options { proof: true, proof_for_veripb: true, ..options.clone() };
    let formula = veripb_formula(question, &options)?;
    veripb_of(super::solve(question, &options)?, formula, &options)
}

/// The question in OPB. It is made before the search, so that a question with no such form is
/// refused at once.
pub(crate) fn veripb_formula(question: &Question, options: &Options) -> Result<String> {
    ensure!(
        !matches!(question, Question::Ponder(_)),
        Input,
        Field("veripb"),
        "the search for queens is no single formula: drop the setting `veripb`, or ask `kings` about given queens"
    );
    Run::new(options).require_undivided("a proof for VeriPB")?;
    export_as(question, ExportFormat::Opb, &Options { timeout: None, ..options.clone() })
}

/// [`veripb`] for an answer that was found with `proof_for_veripb`.
pub(crate) fn veripb_of(answer: Answer, formula: String, options: &Options) -> Result<VeriPb> {
    // The search may have used up the time, and still have a bound to show.
    let left =
        options.timeout.map(|all| all.saturating_sub(Duration::from_secs_f64(answer.seconds)));
    let [run, searching] = [None, left].map(|timeout| {
        Run::new(&Options { timeout, progress: None, best_so_far: None, ..options.clone() })
    });
    let translate = |proof| solve::veripb::translate(proof, &run, &searching);
    let (formula, proof, gave_up) = match answer.proof.as_ref().map_or(Ok(Absent), translate)? {
        Done(files) => (text(&answer.question, &files.export)?, Some(files.proof), false),
        Absent => (formula, None, false),
        GivenUp => (formula, None, true),
    };
    Ok(VeriPb { answer, formula, proof, gave_up })
}
