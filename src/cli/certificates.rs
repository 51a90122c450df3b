//! The files that hold a run's certificates, and what becomes of older ones at their paths.
//!
//! A settled run replaces what was there. Any other run loses nothing, and leaves nothing that
//! could pass for its own: an older certificate stays only if it is of the same question and shows
//! at least as much. Otherwise it is renamed.

use std::path::{Path, PathBuf};

use num_rational::BigRational;
use num_traits::Signed;

use super::output;
use crate::api::answer::{Answer, Verdict};
use crate::api::{self, Theorem};
use crate::format::input::{self, Stored};
use crate::kernel::check;
use crate::kernel::error::{Error, Result};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::Question;
use crate::sat::dimacs;

/// What is stored at a path that is about to be written.
pub fn older(path: &Path) -> Option<Stored> {
    // It is to be replaced, so it is not read as an input is.
    let text = is_plain_file(path).then(|| std::fs::read_to_string(path).ok()).flatten()?;
    input::read_stored(&text).next()?.1.ok()
}

fn is_plain_file(path: &Path) -> bool {
    !output::is_stdout(path) && !output::is_stream(path) && path.is_file()
}

/// Renames the file, if there is one, to the first free name of `FILE.previous`, `FILE.previous-2`
/// and so on.
fn set_aside(path: &Path) -> Result<()> {
    if !is_plain_file(path) {
        return Ok(());
    }
    let endings = ["previous".into()].into_iter().chain((2u64..).map(|n| format!("previous-{n}")));
    let mut names = endings.map(|ending: String| path.with_added_extension(ending));
    let name = names.find(|name| name.symlink_metadata().is_err()).expect("some name is free");
    std::fs::rename(path, &name)
        .map_err(|error| Error::failed(format!("cannot rename the older {path:?}: {error}")))?;
    output::note(format_args!("The older {path:?} is not of this run, and is now {name:?}."));
    Ok(())
}

/// For a run that is not settled. Returns whether the path is free for what it has.
fn make_way(path: &Path, is_as_good: impl FnOnce(&Stored) -> bool) -> Result<bool> {
    match older(path) {
        Some(stored) if is_as_good(&stored) => {
            output::note(format_args!(
                "{path:?} is left as it is: it is of the same question, and this run shows no more."
            ));
            Ok(false)
        }
        Some(_) => set_aside(path).map(|()| true),
        None => Ok(true),
    }
}

/// How far a proof's bound is from the answer's solution.
fn gap(proof: &Proof, answer: &Answer) -> Option<BigRational> {
    let Claim::Bound { bound } = &proof.claim else { return None };
    let value = answer.placement.value.clone().or(answer.size.map(|size| size.to_string()))?;
    Some((bound.parse::<BigRational>().ok()? - value.parse::<BigRational>().ok()?).abs())
}

pub fn write_proof(answer: &Answer, path: &Path) -> Result<()> {
    if answer.proof.is_none() && answer.shard.as_ref().is_some_and(|x| x.finished && x.of > 1) {
        output::note(format_args!("{path:?} has this shard's part: `merge --proof` joins them."));
        return output::write_file(path, &output::json_line(answer)?);
    }
    let text = match &answer.proof {
        Some(proof) => Some(output::json_line(proof)?),
        // A solution is its own certificate.
        None => answer.checked.then(|| output::json_line(answer)).transpose()?,
    };
    let is_as_good = |stored: &Stored| {
        stored.question() == Some(&answer.question)
            && match (stored, &answer.proof) {
                (Stored::Proof(older), Some(own)) => gap(older, answer) <= gap(own, answer),
                (Stored::Proof(_), None) => true,
                _ => text.is_none(),
            }
    };
    let is_whole = text.is_some() && answer.is_settled();
    if !is_whole && !make_way(path, is_as_good)? {
        return Ok(());
    }
    let Some(text) = text else {
        explain_absence(path, answer.verdict);
        return Ok(());
    };
    if answer.proof.is_none() && answer.optimal.is_some() {
        output::note("The file certifies the solution, but not that it is the best.");
    }
    output::write_file(path, &text)
}

fn explain_absence(path: &Path, verdict: Verdict) {
    let cause = match verdict {
        Verdict::Unknown => "the question is not settled",
        _ => "this method gives no certificate",
    };
    output::note(format_args!("No proof was written to {path:?}: {cause}."));
}

pub fn write_theorem(theorem: &Theorem, path: &Path) -> Result<()> {
    let shows_nothing = !theorem.evidence.has_certified();
    let is_as_good = |stored: &Stored| {
        matches!(stored, Stored::Theorem(older) if *older.question() == theorem.question
            && api::check_theorem(older).is_ok_and(|older| shows_nothing || older.is_settled()))
    };
    if !theorem.is_settled() && !make_way(path, is_as_good)? {
        return Ok(());
    }
    if shows_nothing {
        explain_absence(path, Verdict::Unknown);
        return Ok(());
    }
    output::write_file(path, &output::json_line(theorem.proof())?)
}

/// For a formula and its proof, where this run has no proof. A formula alone may be the user's.
fn set_pair_aside([formula, proof]: &[PathBuf; 2]) -> Result<()> {
    if is_plain_file(proof) { set_aside(proof).and(set_aside(formula)) } else { Ok(()) }
}

pub fn lrat_paths(prefix: &Path) -> [PathBuf; 2] {
    ["cnf", "lrat"].map(|extension| prefix.with_added_extension(extension))
}

/// Writes the SAT part of a proof for outside checkers, or says that there is none.
pub fn write_lrat(proof: Option<&Proof>, prefix: &Path) -> Result<()> {
    let paths @ [cnf, lrat] = &lrat_paths(prefix);
    let Some(pair) = proof.map(check::lrat_pair).transpose()?.flatten() else {
        output::note(format_args!(
            "Nothing was written to {cnf:?} or {lrat:?}: only a no or a bound that the SAT solver proved has such a pair, as with --method sat."
        ));
        return set_pair_aside(paths);
    };
    output::write_with(cnf, |out| {
        pair.notes.iter().try_for_each(|note| dimacs::write_comment(out, note))?;
        dimacs::write_clauses(out, &pair.formula, &[])
    })?;
    output::write_with(lrat, |out| pair.lines.iter().try_for_each(|line| writeln!(out, "{line}")))?;
    output::note(format_args!("Wrote {cnf:?} and {lrat:?}. {}", pair.notes.join(" ")));
    Ok(())
}

/// Writes the question, and the proof if there is one.
pub fn write_veripb(files: &api::VeriPb, paths @ [opb, pbp]: &[PathBuf; 2]) -> Result<()> {
    let answer = &files.answer;
    if files.proof.is_none() || !answer.is_settled() {
        set_pair_aside(paths)?;
    }
    output::write_file(opb, &files.formula)?;
    match &files.proof {
        Some(proof) => return output::write_file(pbp, proof),
        None if files.gave_up => output::note(format_args!(
            "No proof was written to {pbp:?}: VeriPB cannot follow our argument, and the search for another reached its limit. A longer --timeout may find one."
        )),
        None if answer.verdict == Verdict::Yes && answer.optimal.is_none() => output::note(
            format_args!("No proof was written to {pbp:?}: a solution is its own certificate."),
        ),
        None => explain_absence(pbp, answer.verdict),
    }
    Ok(())
}

/// The paths at which a command is to leave certificates.
#[derive(Clone, Default)]
pub struct Paths {
    pub proof: Option<PathBuf>,
    pub lrat: Option<[PathBuf; 2]>,
    pub veripb: Option<[PathBuf; 2]>,
}

impl Paths {
    pub fn all(&self) -> impl Iterator<Item = &Path> {
        self.proof
            .iter()
            .chain(self.lrat.iter().chain(&self.veripb).flatten())
            .map(PathBuf::as_path)
    }

    /// For a run that ends with no answer in hand, perhaps before its question is read.
    pub fn abandon(&self, question: Option<&Question>) -> Result<()> {
        let is_same = |stored: &Stored| question.is_some() && stored.question() == question;
        self.proof.as_deref().map_or(Ok(true), |path| make_way(path, is_same))?;
        self.lrat.iter().chain(&self.veripb).try_for_each(set_pair_aside)
    }
}
