//! Puts a question to the engine, and delivers what the flags ask for.

use std::ops::ControlFlow;

use super::certificates::{write_lrat, write_proof, write_veripb};
use super::flags::{PrintFlags, QuestionFlags};
use super::progress::Reporter;
use super::{Status, export, output, watchdog};
use crate::api::answer::Answer;
use crate::api::{self, exports};
use crate::format::{fen, picture, text};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::Options;

/// Answers a question. `options` start from `flags.options()`.
pub fn ask(question: &Question, flags: &QuestionFlags, mut options: Options) -> Result<Status> {
    let reaching = flags.reach.map(|value| question.clone().reaching(value)).transpose()?;
    let question = reaching.as_ref().unwrap_or(question);
    refuse_senseless(question, flags, &options)?;
    question.validate()?;
    let paths = flags.certificate_paths();
    let others =
        flags.exports.file().map(|file| file.2).into_iter().chain(options.checkpoint.as_deref());
    flags.print.require_writable(&Vec::from_iter(paths.all().chain(others)))?;
    watchdog::watch(question, flags, &mut options);
    let reporter = Reporter::attach(&mut options, flags.lists());
    if flags.lists() {
        return list(question, flags, &options, reporter);
    }
    if let Some((format, _, path)) = flags.exports.file() {
        let written =
            export::write(question, (format, path), flags.exports.cubes, &options, reporter);
        return written.map(|()| Status::Answered);
    }
    let formula = paths.veripb.as_ref().map(|_| exports::veripb_formula(question, &options));
    let formula = formula.transpose()?;
    let find = match (flags.count, flags.forced) {
        (true, _) => api::count,
        (_, true) => api::forced,
        _ => api::solve,
    };
    let found = find(question, &options);
    watchdog::stand_down();
    drop(reporter);
    if matches!(found, Err(Error::Failed(_) | Error::Rejected(_) | Error::Stopped(_))) {
        paths.abandon(Some(question))?;
    }
    let answer = found?;

    // The answer is printed even if its proof cannot be saved.
    let saved = flags.proof.as_deref().map_or(Ok(()), |path| write_proof(&answer, path));
    let paired =
        flags.lrat.as_deref().map_or(Ok(()), |prefix| write_lrat(answer.proof.as_ref(), prefix));
    let written = saved.and(paired).and(draw(&answer, &flags.print));
    if let Some(line) = flags.fen.then(|| fen::line(&answer)).transpose()?.flatten() {
        output::print(&line)?;
    } else if !flags.has_file_on_stdout() {
        output::print_answer(&answer, flags.print.json, written.as_ref().err())?;
    }
    let mut status = Status::of(&answer);
    if let Some((formula, paths)) = formula.zip(paths.veripb) {
        let files = exports::veripb_of(answer, formula, &options)?;
        write_veripb(&files, &paths)?;
        status = if files.gave_up { Status::Unsettled } else { status };
    }
    written.map(|()| status)
}

/// Prints an answer and draws its picture. A picture on standard output takes the place of the
/// text.
pub fn show(answer: &Answer, flags: &PrintFlags) -> Result<Status> {
    let drawn = draw(answer, flags);
    if !flags.draws_on_stdout() {
        output::print_answer(answer, flags.json, drawn.as_ref().err())?;
    }
    drawn.map(|()| Status::of(answer))
}

pub fn draw(answer: &Answer, flags: &PrintFlags) -> Result<()> {
    refuse_numbers(&answer.question, flags)?;
    #[cfg(target_os = "wasi")]
    super::progress::describe(answer);
    flags.draw(|| picture::answer(answer))
}

fn refuse_numbers(question: &Question, flags: &PrintFlags) -> Result<()> {
    if matches!(question, Question::Tour(_)) { Ok(()) } else { flags.refuse_numbers() }
}

/// The combinations that depend on the question, or that deserve more than a usage line.
fn refuse_senseless(question: &Question, flags: &QuestionFlags, options: &Options) -> Result<()> {
    if let (Some(board), Some(flag)) = (question.board(), flags.print.picture_flag()) {
        board.require_cells(flag)?;
    }
    refuse_numbers(question, &flags.print)?;
    if flags.fen {
        fen::require_placement(question)?;
        ensure!(
            !flags.has_file_on_stdout(),
            Input,
            "two outputs would share standard output: give one of them a file, or drop --fen"
        );
    }
    let is_spectrum = matches!(question, Question::Ponder(ponder) if ponder.ways.is_none());
    ensure!(
        !flags.distinct || flags.count || flags.random || flags.lists(),
        Input,
        "--distinct compares solutions with each other: add --count or --all"
    );
    ensure!(
        flags.count
            || flags.random
            || flags.lists()
            || !matches!(question, Question::Tour(tour) if tour.conditions.directed),
        Input,
        "--directed takes a tour and its reverse apart: add --count or --all"
    );
    if flags.count && !matches!(question, Question::Kings(_)) && !is_spectrum {
        if let Some(flag) = flags.print.picture_flag() {
            bail!(
                Input,
                "a count has no picture: drop {flag}, or drop --count to draw one solution"
            );
        }
        ensure!(
            flags.lrat.is_none() && flags.exports.veripb_paths().is_none(),
            Input,
            "outside checkers have no proof of a count: use --proof, or drop --count"
        );
    }
    if options.proof && (flags.count || flags.all) && !matches!(question, Question::Kings(_)) {
        ensure!(
            !matches!(question, Question::Ponder(_)),
            Input,
            "a count of these queens has no certificate: drop --proof"
        );
    }
    ensure!(
        !(flags.all
            && flags.proof.as_deref().is_some_and(|x| flags.distinct || output::is_stdout(x))),
        Input,
        "the certificate of a list is about all of it, and needs a file: drop --distinct, or name one"
    );
    ensure!(!(is_spectrum && options.proof), Input, "a spectrum has no certificate: drop --proof");
    export::refuse_senseless(question, flags, options)
}

/// Streams the solutions. Standard output holds nothing else, so that its lines can be counted.
fn list(
    question: &Question,
    flags: &QuestionFlags,
    options: &Options,
    reporter: Reporter,
) -> Result<Status> {
    ensure!(
        !options.proof || options.shard.is_none(),
        Input,
        "a list with a certificate cannot be split: drop --shard"
    );
    let mut listed = 0u64;
    let mut written = Ok(ControlFlow::Continue(()));
    let ended = api::list(question, &Options { proof: false, ..options.clone() }, |answer| {
        let line = match (flags.print.json, flags.fen) {
            (true, _) => output::json_line(&answer),
            (_, true) => fen::line(&answer).map(Option::unwrap_or_default),
            _ => Ok(text::line(&answer)),
        };
        written = line.and_then(|line| output::stream(&line));
        listed += 1;
        match written {
            Ok(flow) if Some(listed) != flags.limit => flow,
            _ => ControlFlow::Break(()),
        }
    });
    drop(reporter);
    let is_whole = written?.is_continue();
    match ended {
        Err(Error::Stopped(stop)) => {
            flags.certificate_paths().abandon(Some(question))?;
            output::note(format_args!(
                "Unknown whether there are more than these {listed}: {stop}."
            ));
            return Ok(Status::Unsettled);
        }
        Ok(Basis::External) => output::note(format_args!(
            "Not independently checked: that none is missing from these {listed} rests on the word of an outside solver."
        )),
        Ok(_) if listed == 0 && options.shard.is_some() => {
            output::note("This shard holds no solution.");
        }
        Ok(_) if listed == 0 => output::note("No: there is no solution to list."),
        other => other.map(drop)?,
    }
    let Some(path) = flags.proof.as_deref().filter(|_| is_whole) else {
        return Ok(Status::Answered);
    };
    // The solutions were checked as they were printed, so their number shows that they are all.
    let counted = api::count(question, options)?;
    let is_same = counted.count.as_ref().is_none_or(|count| *count == listed.into());
    ensure!(is_same, Failed, "a defect: the count differs from the {listed} that were listed");
    write_proof(&counted, path).map(|()| Status::of(&counted))
}
