//! A question as a self-contained formula.

use std::io::{self, Write};

use crate::cnf::ClauseSink;
use crate::cnf::dimacs::{write_comment, write_lines};
use crate::encode::Export;
use crate::error::{Result, bail};
use crate::question::Question;
use crate::run::{Options, Run};
use crate::search;

pub struct Cnf {
    question: Question,
    export: Export,
}

pub fn export(question: &Question, options: &Options) -> Result<Cnf> {
    question.validate()?;
    let run = Run::new(options);
    let export = match question {
        Question::Tour(tour) => search::tour::export(tour, &run)?,
        Question::Ponder(_) | Question::Kings(_) => search::ponder::export(question, &run)?,
        Question::Place(_) | Question::Puzzle(_) => search::place::export(question, &run)?,
        Question::Graph(_) => bail!(Input, "a move graph has no formula"),
    };
    export.formula.require_whole()?;
    Ok(Cnf { question: question.clone(), export })
}

impl Cnf {
    pub fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        let Export { formula, projection, keeps_count, notes } = &self.export;
        writeln!(out, "c t pmc\nc boardsat export format 1")?;
        writeln!(out, "c question {}", serde_json::to_string(&self.question)?)?;
        notes.iter().try_for_each(|note| write_comment(out, &format!("note {note}")))?;
        writeln!(
            out,
            "c note The plain model count is {}the number of solutions.",
            if *keeps_count { "" } else { "not " }
        )?;
        for (variable, meaning) in projection {
            write_comment(out, &format!("variable {variable} {meaning}"))?;
        }
        writeln!(out, "p cnf {} {}", formula.variable_count(), formula.clause_count())?;
        write!(out, "c p show ")?;
        let shown: Vec<_> = projection.iter().map(|(variable, _)| *variable).collect();
        write_lines(out, std::iter::once(&shown[..]).chain(formula.clauses()))
    }
}
