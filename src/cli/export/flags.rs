//! The flags that ask for files for other programs.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args, value_parser};

use crate::kernel::constraint::Encoding;
use crate::kernel::error::{Result, ensure};
use crate::run::{CycleEncoding, Options};
use crate::sat::encode::ExportFormat;

/// The question as a file, or its proof.
#[derive(Debug, Args)]
#[command(next_help_heading = "Exports")]
#[command(group = ArgGroup::new("export").args(["dimacs", "opb", "wcnf", "lp"]).conflicts_with_all(
    ["count", "distinct", "all", "limit", "json", "svg", "tikz", "proof", "lrat", "veripb"]
))]
pub struct ExportFlags {
    /// Write the question alone as CNF (- for standard output) and stop
    #[arg(long, value_name = "FILE")]
    dimacs: Option<PathBuf>,
    /// The same in OPB, with its objective, for pseudo-Boolean solvers
    #[arg(long, value_name = "FILE")]
    opb: Option<PathBuf>,
    /// The same in WCNF, for MaxSAT solvers
    #[arg(long, value_name = "FILE")]
    wcnf: Option<PathBuf>,
    /// The same in LP, for MIP solvers
    #[arg(long, value_name = "FILE")]
    lp: Option<PathBuf>,
    /// With an export: also the implied constraints that the checker has verified
    #[arg(long, requires = "export")]
    lemmas: bool,
    /// With --dimacs: write iCNF, cut into up to N cubes for a cube-and-conquer solver
    #[arg(long, value_name = "N", requires = "dimacs", conflicts_with_all = ["opb", "wcnf", "lp"])]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub cubes: Option<u32>,
    /// With --dimacs, --wcnf or --method sat: how sums become clauses [default: mixed]. For the
    /// export of a tour, add or give how to say "one cycle": residues, the default, or binary
    #[arg(long, value_name = "NAME", ignore_case = true, value_delimiter = ',', value_parser = names())]
    encoding: Vec<String>,
    /// Write the question as PREFIX.opb, and a VeriPB proof of the no or the bound as PREFIX.pbp
    #[arg(long, value_name = "PREFIX", conflicts_with_all = ["count", "all", "limit"])]
    veripb: Option<PathBuf>,
}

fn names() -> PossibleValuesParser {
    let cycles = CycleEncoding::ALL.map(CycleEncoding::name);
    PossibleValuesParser::new(Encoding::ALL.map(Encoding::name).into_iter().chain(cycles))
}

impl ExportFlags {
    /// The export that was asked for, with its flag.
    pub fn file(&self) -> Option<(ExportFormat, &'static str, &Path)> {
        let files = [
            (ExportFormat::Dimacs, "--dimacs", &self.dimacs),
            (ExportFormat::Opb, "--opb", &self.opb),
            (ExportFormat::Wcnf, "--wcnf", &self.wcnf),
            (ExportFormat::Lp, "--lp", &self.lp),
        ];
        files.into_iter().find_map(|(format, flag, path)| Some((format, flag, path.as_deref()?)))
    }

    /// The formula and the proof of `--veripb`.
    pub fn veripb_paths(&self) -> Option<[PathBuf; 2]> {
        let prefix = self.veripb.as_ref()?;
        Some(["opb", "pbp"].map(|extension| prefix.with_added_extension(extension)))
    }

    /// The one of some encodings that `--encoding` names, if any.
    fn named<T: Copy>(&self, all: &[T], name: fn(T) -> &'static str) -> Result<Option<T>> {
        let is_named = |&each: &T| self.encoding.iter().any(|x| x.eq_ignore_ascii_case(name(each)));
        let named: Vec<T> = all.iter().copied().filter(is_named).collect();
        ensure!(named.len() < 2, Input, "--encoding names two ways to do one thing: choose one");
        Ok(named.first().copied())
    }

    pub fn apply(&self, options: Options) -> Result<Options> {
        Ok(Options {
            encoding: self.named(&Encoding::ALL, Encoding::name)?.unwrap_or_default(),
            cycle: self.named(&CycleEncoding::ALL, CycleEncoding::name)?.unwrap_or_default(),
            lemmas: self.lemmas,
            proof: options.proof || self.veripb.is_some(),
            proof_for_veripb: self.veripb.is_some(),
            ..options
        })
    }

    /// Refuses an encoding that nothing would use.
    pub fn require_encoded(&self, is_tour: bool, is_sat: bool) -> Result<()> {
        let writes_clauses = self.file().map(|file| !file.0.is_linear());
        ensure!(
            self.encoding.is_empty() || writes_clauses.unwrap_or(is_sat),
            Input,
            "--encoding says how to write clauses: give it with --dimacs, --wcnf or --method sat"
        );
        if let Some(cycle) = self.named(&CycleEncoding::ALL, CycleEncoding::name)? {
            ensure!(
                is_tour && writes_clauses.is_some(),
                Input,
                "--encoding {} says \"one cycle\" in the export of a tour: choose an encoding of sums, such as totalizer",
                cycle.name()
            );
        }
        Ok(())
    }
}
