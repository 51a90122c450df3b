//! An outside program's reply to an export, as answers.
//!
//! A model is checked. All else, be it "unsatisfiable", "optimal" or a count, is the program's
//! word, and is passed on as that if the file is still the question. "Optimal" is said of a value,
//! so it is passed on only for a solution that has that value.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::header::{Body, COUNTERS_LINE, FORMAT_LINE, Header};
use crate::api::answer::{Answer, Reason, Verdict};
use crate::api::cnf::checked_solution;
use crate::kernel::check::Basis;
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::limits::MAX_LITERALS;
use crate::kernel::lower::tour::one_cell_paths;
use crate::kernel::question::Question;
use crate::sat::dimacs::{self, Reply, Status, Weighted};
use crate::sat::encode::ExportFormat;
use crate::sat::linear;
use crate::solve::{Count, Outcome, Solution};

const METHOD: &str = "external solver";

/// An export, read back.
struct File {
    header: Header,
    form: Form,
}

/// What each format needs beside the header.
enum Form {
    Dimacs(Formula),
    Opb,
    Wcnf(Weighted),
    Lp { is_maximised: bool },
}

fn read(export: &str) -> Result<File> {
    let lines = || export.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_weighted = match lines().find(|line| line.starts_with('p')) {
        Some(sizes) => sizes.starts_with("p wcnf"),
        None => export.contains(FORMAT_LINE) && !export.contains(COUNTERS_LINE),
    };
    let format = match lines().next().and_then(|line| line.chars().next()) {
        Some('*') => ExportFormat::Opb,
        Some('\\') => ExportFormat::Lp,
        _ if is_weighted => ExportFormat::Wcnf,
        _ => {
            let dimacs::DimacsFile { comments, formula } =
                dimacs::read(export).map_err(|error| error.within("in the formula"))?;
            let header = Header::read(&comments, Body::Clauses(&formula, formula.clause_count()))?;
            return Ok(File { header, form: Form::Dimacs(formula) });
        }
    };
    let mark = format.comment_mark();
    let comments: Vec<_> =
        lines().filter_map(|line| Some(line.strip_prefix(mark)?.trim())).collect();
    let body: Vec<_> = lines().filter(|line| !line.starts_with(mark)).collect();
    let form = match format {
        ExportFormat::Wcnf => Form::Wcnf(Weighted::read(&body)),
        ExportFormat::Lp => Form::Lp { is_maximised: body.first() == Some(&"Maximize") },
        _ => Form::Opb,
    };
    Ok(File { header: Header::read(&comments, Body::Text(&body.join("\n")))?, form })
}

/// Turns an outside program's output for an export into an answer: the first of [`decode_all`].
pub fn decode(export: &str, output: &str) -> Result<Answer> {
    decode_all(export, output).map(|mut answers| answers.swap_remove(0))
}

/// Turns an outside program's output for an export into one answer for each model, or else one for
/// its verdict or count. Of the models of an optimisation, the last is taken.
///
/// A model is held against the clauses of a DIMACS file, and its solution against the question; a
/// false one is [`Error::Rejected`]. The evidence of any other claim is [`Basis::External`].
pub fn decode_all(export: &str, output: &str) -> Result<Vec<Answer>> {
    let file = read(export)?;
    let reply = match &file.form {
        Form::Dimacs(formula) => dimacs::read_reply(output, formula.variable_count()),
        Form::Opb => dimacs::read_reply(output, MAX_LITERALS as u32),
        Form::Wcnf(weighted) => dimacs::read_maxsat_reply(output, weighted),
        Form::Lp { .. } => linear::reply::read_reply(output, MAX_LITERALS as u32),
    };
    let reply = reply.map_err(|error| match error {
        Error::Input(_) => error.within("in the solver's output"),
        other => other,
    })?;
    match reply.models.last() {
        None => file.verdict(&reply, output).map(|answer| vec![answer]),
        Some(last) if file.header.has_objective() => {
            let answer = file.solution(last)?;
            if reply.status != Some(Status::Optimal) || !file.header.is_intact {
                return Ok(vec![answer]);
            }
            file.require_optimum(&answer, last, reply.cost)?;
            Ok(vec![called_best(answer)?])
        }
        Some(_) => reply.models.iter().map(|model| file.solution(model)).collect(),
    }
}

/// Whether a counter says on this line that it heeded the projection.
fn says_projected(line: &str) -> bool {
    line.starts_with("s pmc") || line.trim_end() == "c s type pmc"
}

/// The solution as an optimum, on the solver's word.
fn called_best(mut answer: Answer) -> Result<Answer> {
    let (size, value) = (answer.size, answer.placement.value.clone());
    let is_plain = !matches!(&answer.question, Question::Puzzle(puzzle) if !puzzle.is_unweighted());
    (answer.optimal, answer.bound) = (Some(true), size.filter(|_| is_plain));
    answer.placement.value_bound = value;
    answer.placement.bound_certified = answer.question.puzzle().ok().map(|_| false);
    answer.verified(Basis::External)
}

impl File {
    /// Rejects a solution that is not the one which the solver calls optimal. Part of a model is
    /// often a solution too, with fewer pieces.
    fn require_optimum(&self, answer: &Answer, model: &[Lit], cost: Option<i64>) -> Result<()> {
        let Some(cost) = cost.map(i128::from) else {
            let given: FxHashSet<Var> = model.iter().map(|literal| literal.var()).collect();
            let needed = match &self.form {
                Form::Wcnf(weighted) => self.header.shown.min(weighted.highest),
                _ => self.header.shown,
            };
            ensure!(
                Var::all(needed).all(|variable| given.contains(&variable)),
                Rejected,
                "the solver says optimal, but its model lacks variables and no `o` line gives the value: it may be cut off, so give all that the solver printed"
            );
            return Ok(());
        };
        let sum = match &self.form {
            Form::Wcnf(weighted) => cost - i128::from(weighted.base_cost),
            Form::Lp { is_maximised: true } => -cost,
            _ => cost,
        };
        let Some(claimed) = self.header.value_of(sum) else {
            bail!(Input, "the objective in the header is damaged: export it again")
        };
        let size = answer.size.map(|size| size.to_string());
        let value = answer.placement.value.clone().or(size).unwrap_or_default();
        ensure!(
            value == claimed.to_string(),
            Rejected,
            "the solver says that the optimum is {claimed}, but the solution that it lists has {value}: it is cut off, or for another file"
        );
        Ok(())
    }

    fn solution(&self, model: &[Lit]) -> Result<Answer> {
        let values = dimacs::assignment(model)?;
        if let Form::Dimacs(formula) = &self.form {
            // A model of the shown variables alone says nothing of the others' clauses.
            let is_shown = |literal: &Lit| literal.var().number() <= self.header.shown;
            let is_projected = model.iter().all(is_shown);
            let is_false = |clause: &[Lit]| {
                clause.iter().all(|x| !values.holds(*x) && (!is_projected || is_shown(x)))
            };
            if let Some(place) = formula.clauses().position(is_false) {
                bail!(
                    Rejected,
                    "the model leaves clause {} of the formula false: it is wrong, cut off, or for another file",
                    place + 1
                );
            }
        }
        checked_solution(&self.header.question, &self.header.renumbered(&values), METHOD)
    }

    fn unchecked(&self, verdict: Verdict, kind: &'static str, text: &str) -> Result<Answer> {
        let answer = Answer::new(self.header.question.clone(), verdict, METHOD);
        Answer { reason: Some(Reason::new(kind, text)), ..answer }.verified(Basis::External)
    }

    /// The answer for a reply that has no model.
    fn verdict(&self, reply: &Reply, output: &str) -> Result<Answer> {
        let count = reply.count.clone().filter(|_| matches!(self.form, Form::Dimacs(_)));
        match (reply.status, count) {
            (Some(Status::Unknown), _) => self.unchecked(
                Verdict::Unknown,
                "solver-gave-up",
                "The outside solver stopped without a verdict.",
            ),
            (Some(Status::Unsatisfiable), _) | (_, Some(_)) if !self.header.is_intact => self.unchecked(
                Verdict::Unknown,
                "changed-formula",
                "What the outside program says of the formula is unchecked. The file is not the question as it was exported, so that does not settle the question.",
            ),
            (Some(Status::Unsatisfiable), count) => self.refuted(count.map(|_| BigUint::ZERO)),
            (_, Some(count)) if count == BigUint::ZERO => self.refuted(Some(count)),
            (_, Some(count)) => self.counted(count, output.lines().any(says_projected)),
            (Some(_), None) => bail!(
                Input,
                "the solver says satisfiable but lists no model: let it print one, or for MiniSat give the result file, its second argument"
            ),
            (None, None) => bail!(
                Input,
                "the solver's output has no verdict and no model: give all that it printed, or a MIP solver's solution file, once it has finished"
            ),
        }
    }

    fn refuted(&self, count: Option<BigUint>) -> Result<Answer> {
        let question = &self.header.question;
        // The formula of a longest path asks for a move.
        if let Question::Tour(tour) = question
            && self.header.has_objective()
            && let Some(cell) = one_cell_paths(tour).next()
        {
            let lone = Outcome::solution(Solution::Path(vec![cell]), METHOD);
            return called_best(Answer::of(question, lone)?);
        }
        let text = "An outside solver says that the formula is unsatisfiable. That is unchecked: ask boardsat the question for a certificate.";
        Answer { count, ..self.unchecked(Verdict::No, "unchecked", text)? }
            .verified(Basis::External)
    }

    fn counted(&self, total: BigUint, is_projected: bool) -> Result<Answer> {
        let question = &self.header.question;
        ensure!(
            !matches!(question, Question::Ponder(_)),
            Input,
            "the formula is the queens stage alone, so its count is not the puzzle's: decode a model"
        );
        ensure!(
            is_projected || self.header.keeps_count,
            Input,
            "the plain model count of this formula is not the question's: use a counter that projects"
        );
        let outcome = Outcome::counted(Count { total, ..Count::default() }, "external counter");
        Answer::of(question, outcome)?.verified(Basis::External)
    }
}
