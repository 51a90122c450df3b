//! Writing the files that other programs read.

mod flags;

use std::path::{Path, PathBuf};

pub use flags::ExportFlags;

use super::flags::QuestionFlags;
use super::output;
use super::progress::Reporter;
use crate::api::answer::{Answer, Verdict};
use crate::api::batch::cubes;
use crate::api::{self, exports};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::{Method, Options, Run};
use crate::sat::encode::ExportFormat;

/// Refuses the flags that an export or its encoding would ignore.
pub fn refuse_senseless(
    question: &Question,
    flags: &QuestionFlags,
    options: &Options,
) -> Result<()> {
    let is_tour = matches!(question, Question::Tour(_));
    flags.exports.require_encoded(is_tour, options.method == Method::Sat)?;
    let Some((format, flag, _)) = flags.exports.file() else { return Ok(()) };
    ensure!(
        options.shard.is_none() && options.checkpoint.is_none(),
        Input,
        "{flag} writes the whole formula and stops: drop --shard and --checkpoint"
    );
    // DIMACS has no objective, so the export of an optimum has to find it first.
    let may_search = match question {
        Question::Tour(tour) => tour.longest,
        other => matches!(other, Question::Place(_) | Question::Puzzle(_)),
    };
    let may_search = may_search && format == ExportFormat::Dimacs && flags.reach.is_none();
    if let Some(solving) = flags.search.solving_flag().filter(|_| !may_search) {
        bail!(Input, "{flag} writes the formula without solving it: drop {solving}");
    }
    Ok(())
}

pub fn write(
    question: &Question,
    (format, path): (ExportFormat, &Path),
    cubes: Option<u32>,
    options: &Options,
    reporter: Reporter,
) -> Result<()> {
    if format != ExportFormat::Dimacs {
        return output::write_file(path, &api::export_as(question, format, options)?);
    }
    let cnf = api::export(question, options)?;
    drop(reporter);
    let Some(wanted) = cubes else { return output::write_with(path, |out| cnf.write_dimacs(out)) };
    let cubes = cubes::split(&cnf, wanted as usize, &Run::new(options))?;
    output::write_with(path, |out| cubes::write_icnf(&cnf, &cubes, out))
}

/// Writes the question, and the proof if there is one.
pub fn write_veripb(answer: &Answer, [opb, pbp]: &[PathBuf; 2], options: &Options) -> Result<()> {
    // The search may have used up the time, and still have a bound to show.
    let options = Options { timeout: None, ..options.clone() };
    let files = exports::veripb_of(answer.clone(), &options)?;
    output::write_file(opb, &files.formula)?;
    match files.proof {
        Some(proof) => output::write_file(pbp, &proof)?,
        None => {
            let cause = match answer.verdict {
                Verdict::Yes if answer.optimal.is_none() => "a solution is its own certificate",
                Verdict::Unknown => "the question is not settled",
                _ => "this method gives no certificate",
            };
            output::note(format_args!("No proof was written to {pbp:?}: {cause}."));
        }
    }
    Ok(())
}
