//! Puts a question to the engine, and delivers what the flags ask for.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::flags::{PrintFlags, QuestionFlags};
use super::progress::Reporter;
use super::{Status, export, output, text, watchdog};
use crate::api;
use crate::api::answer::{Answer, Verdict};
use crate::format::{fen, picture};
use crate::kernel::check::{self, Basis};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::proof::Proof;
use crate::kernel::question::Question;
use crate::run::Options;
use crate::sat::dimacs;

/// Answers a question. `options` start from `flags.options()`.
pub fn ask(question: &Question, flags: &QuestionFlags, mut options: Options) -> Result<Status> {
    let reaching = flags.reach.map(|value| question.clone().reaching(value)).transpose()?;
    let question = reaching.as_ref().unwrap_or(question);
    refuse_senseless(question, flags, &options)?;
    question.validate()?;
    let [cnf, lrat] =
        flags.lrat.as_deref().map(lrat_paths).map_or([None, None], |paths| paths.map(Some));
    let [opb, pbp] = flags.exports.veripb_paths().map_or([None, None], |paths| paths.map(Some));
    let exported = flags.exports.file().map(|file| file.2.to_path_buf());
    let files = [&flags.proof, &exported, &options.checkpoint, &cnf, &lrat, &opb, &pbp];
    flags
        .print
        .require_writable(&files.into_iter().flat_map(Option::as_deref).collect::<Vec<_>>())?;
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
    let find = if flags.count { api::count } else { api::solve };
    let answer = find(question, &options)?;
    watchdog::stand_down();
    drop(reporter);
    // The answer is printed even if its proof cannot be saved.
    let saved = flags.proof.as_deref().map_or(Ok(()), |path| write_proof(&answer, path));
    let paired =
        flags.lrat.as_deref().map_or(Ok(()), |prefix| write_lrat(answer.proof.as_ref(), prefix));
    let status = if flags.proof.as_deref().is_some_and(output::is_stdout) {
        draw(&answer, &flags.print).map(|()| Status::of(&answer))
    } else if let Some(line) = flags.fen.then(|| fen::line(&answer)).transpose()?.flatten() {
        output::print(&line).and(draw(&answer, &flags.print)).map(|()| Status::of(&answer))
    } else {
        show(&answer, &flags.print)
    };
    let paths = flags.exports.veripb_paths();
    let translated = paths.map_or(Ok(()), |paths| export::write_veripb(&answer, &paths, &options));
    saved.and(paired).and(translated).and(status)
}

/// Prints an answer and draws its picture. A picture on standard output takes the place of the
/// text.
pub fn show(answer: &Answer, flags: &PrintFlags) -> Result<Status> {
    let drawn = draw(answer, flags);
    if !flags.draws_on_stdout() {
        output::print_answer(answer, flags.json)?;
    }
    drawn.map(|()| Status::of(answer))
}

pub fn draw(answer: &Answer, flags: &PrintFlags) -> Result<()> {
    refuse_numbers(&answer.question, flags)?;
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
            !options.proof,
            Input,
            "a count has no certificate: drop --count to certify a solution, a bound or a no"
        );
    }
    ensure!(!(is_spectrum && options.proof), Input, "a spectrum has no certificate: drop --proof");
    export::refuse_senseless(question, flags, options)
}

fn write_proof(answer: &Answer, path: &Path) -> Result<()> {
    if let Some(proof) = &answer.proof {
        return output::write_file(path, &output::json_line(proof)?);
    }
    if answer.checked {
        if answer.optimal.is_some() {
            output::note("The file certifies the solution, but not that it is the best.");
        }
        // A solution is its own certificate.
        return output::write_file(path, &output::json_line(answer)?);
    }
    let cause = match answer.verdict {
        Verdict::Unknown => "the question is not settled",
        _ => "this method gives no certificate",
    };
    output::note(format_args!("No proof was written to {path:?}: {cause}."));
    Ok(())
}

fn lrat_paths(prefix: &Path) -> [PathBuf; 2] {
    ["cnf", "lrat"].map(|extension| prefix.with_added_extension(extension))
}

/// Writes the SAT part of a proof for outside checkers, or says that there is none.
pub fn write_lrat(proof: Option<&Proof>, prefix: &Path) -> Result<()> {
    let [cnf, lrat] = lrat_paths(prefix);
    let Some(pair) = proof.map(check::lrat_pair).transpose()?.flatten() else {
        output::note(format_args!(
            "Nothing was written to {cnf:?} or {lrat:?}: only a no or a bound that the SAT solver proved has such a pair, as with --method sat."
        ));
        return Ok(());
    };
    output::write_with(&cnf, |out| {
        pair.notes.iter().try_for_each(|note| dimacs::write_comment(out, note))?;
        dimacs::write_clauses(out, &pair.formula, &[])
    })?;
    output::write_with(&lrat, |out| {
        pair.lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    })?;
    output::note(format_args!("Wrote {cnf:?} and {lrat:?}. {}", pair.notes.join(" ")));
    Ok(())
}

/// Streams the solutions. Standard output holds nothing else, so that its lines can be counted.
fn list(
    question: &Question,
    flags: &QuestionFlags,
    options: &Options,
    reporter: Reporter,
) -> Result<Status> {
    let mut listed = 0u64;
    let mut written = Ok(ControlFlow::Continue(()));
    let ended = api::list(question, options, |answer| {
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
    written.map(drop)?;
    match ended {
        Err(Error::Stopped(stop)) => {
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
    Ok(Status::Answered)
}
