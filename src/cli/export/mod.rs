//! Writing the files that other programs read.

mod flags;

use std::path::Path;

pub use flags::ExportFlags;

use super::flags::QuestionFlags;
use super::output;
use super::progress::Reporter;
use crate::api;
use crate::api::batch::cubes;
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
