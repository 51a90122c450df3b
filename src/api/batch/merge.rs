//! Joining the shards of a run.
//!
//! The shards' raw sums are added, and the question is asked again with that work already done.
//! So whatever follows a sum, such as Burnside's lemma, is done once and by the same code.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::survey::{Entry, Survey};
use crate::api;
use crate::api::answer::{Answer, Verdict};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::shard::{Goal, Job, Jobs, ShardPart};
use crate::run::{Options, Run, Shard};
use crate::solve::place::CERTIFIED_COUNT;

/// The missing shards that a message lists.
const MAX_NAMED: usize = 10;

/// One object that a shard printed.
pub struct Piece {
    source: String,
    part: ShardPart,
    answer: Answer,
}

pub enum Merged {
    Answer(Box<Answer>),
    Survey(Survey, Vec<Entry>),
}

impl Piece {
    /// `source` names the file, for messages.
    pub fn new(source: String, mut answer: Answer) -> Result<Self> {
        let Some(part) = answer.shard.take() else {
            bail!(
                Input,
                Field("shard"),
                "{source} is not the output of a shard: give the JSON of a run with the setting `shard`"
            )
        };
        let ShardPart { index, of, .. } = part;
        ensure!(
            (1..=of).contains(&index),
            Input,
            "{source} is damaged: there is no shard {index}/{of}"
        );
        Ok(Self { source, part, answer })
    }

    fn shard(&self) -> Shard {
        Shard { index: self.part.index, of: self.part.of }
    }

    fn require_same_run(&self, first: &Self) -> Result<()> {
        let (own, other) = (&self.part, &first.part);
        let is_same_question = own.survey == other.survey
            && (own.survey.is_some() || self.answer.question == first.answer.question);
        let difference = if !is_same_question {
            Some("the question")
        } else if own.of != other.of {
            Some("the number of shards")
        } else {
            own.task.difference(&other.task)
        };
        match difference {
            Some(what) => bail!(
                Input,
                "{} and {} are mismatched: they differ in {what}. Give the shards of one run",
                first.source,
                self.source
            ),
            None => Ok(()),
        }
    }

    fn doubled(&self, other: &Self) -> Error {
        let ShardPart { index, of, .. } = self.part;
        Error::input(format!(
            "shard {index}/{of} is given twice, in {} and in {}: give each once",
            other.source, self.source
        ))
    }
}

/// Refuses parts that are missing, doubled or mismatched, and joins the others.
pub fn merge(pieces: Vec<Piece>, options: &Options) -> Result<Merged> {
    let Some(first) = pieces.first() else { bail!(Input, "there is no shard to merge") };
    pieces.iter().try_for_each(|piece| piece.require_same_run(first))?;
    let (of, given) =
        (first.part.of, pieces.iter().map(|piece| piece.part.index).collect::<BTreeSet<_>>());
    let survey = first.part.survey.as_ref().map(Survey::deserialize).transpose();
    let survey =
        survey.map_err(|error| Error::input(format!("{} is damaged: {error}", first.source)))?;
    if survey.is_none() {
        let mut seen = BTreeMap::new();
        for piece in &pieces {
            seen.insert(piece.part.index, piece)
                .map_or(Ok(()), |other| Err(piece.doubled(other)))?;
        }
    }
    let missing = (1..=of).filter(|index| !given.contains(index)).take(MAX_NAMED);
    let missing: Vec<_> = missing.map(|index| format!("{index}/{of}")).collect();
    let more = if missing.len() < of as usize - given.len() { " and more" } else { "" };
    ensure!(
        missing.is_empty(),
        Input,
        "missing shard {}{more}: give the outputs of all {of}",
        missing.join(", ")
    );
    match survey {
        Some(survey) => entries(&survey, pieces, of).map(|entries| Merged::Survey(survey, entries)),
        None => replay(&pieces, options).map(|answer| Merged::Answer(answer.into())),
    }
}

fn entries(survey: &Survey, pieces: Vec<Piece>, of: u32) -> Result<Vec<Entry>> {
    survey.validate()?;
    let mut by_board: BTreeMap<_, Piece> = BTreeMap::new();
    for piece in pieces {
        let Question::Tour(tour) = &piece.answer.question else {
            bail!(Input, "{} is damaged: a survey asks only about tours", piece.source)
        };
        let key = ((tour.board.rows(), tour.board.cols()), tour.closed);
        if let Some(other) = by_board.get(&key) {
            return Err(piece.doubled(other));
        }
        by_board.insert(key, piece);
    }
    let mut entries = Vec::new();
    for number in 0..survey.boards() {
        let size @ (rows, cols) = survey.size(number);
        let mut take = |closed| {
            let Some(Piece { source, answer, .. }) = by_board.remove(&(size, closed)) else {
                let index = Shard::holding(number, of).index;
                bail!(
                    Input,
                    "shard {index}/{of} is unfinished: the {rows}x{cols} board is missing. Run it again"
                )
            };
            ensure!(
                answer.question == survey.question(size, closed)?,
                Input,
                "{source} is damaged: its {rows}x{cols} board is not the survey's"
            );
            let answer = answer.verified(Basis::External)?;
            ensure!(
                answer.evidence.solution.is_some() == (answer.verdict == Verdict::Yes),
                Rejected,
                "{source} has no tour for its yes on {rows}x{cols}"
            );
            Ok(answer)
        };
        entries.push(Entry { rows, cols, closed: take(true)?, open: take(false)? });
    }
    match by_board.values().next() {
        Some(stray) => {
            bail!(Input, "{} is damaged: it has a board that is not in the survey", stray.source)
        }
        None => Ok(entries),
    }
}

/// One job of all the shards together: their finds, or else the whole sum.
fn joined(label: &str, pieces: &[Piece]) -> Option<Job> {
    let parts = || pieces.iter().filter_map(|piece| piece.part.jobs.get(label));
    let units = parts().next()?.units;
    let finds = BTreeMap::from_iter(parts().flat_map(|job| job.finds.iter().cloned()));
    if let Some(done) = finds.keys().next().map(|lowest| lowest.saturating_add(1)) {
        return Some(Job { units, done, finds: finds.into_iter().collect(), ..Job::default() });
    }
    let mut whole = Job { units, done: units?, ..Job::default() };
    for piece in pieces {
        let job = piece.part.jobs.get(label)?;
        (job.units == units && job.done == piece.shard().turns(whole.done)).then_some(())?;
        whole.sums.absorb(job.sums.clone());
    }
    Some(whole)
}

fn replay(pieces: &[Piece], options: &Options) -> Result<Answer> {
    let Piece { part: ShardPart { task, .. }, answer: Answer { question, .. }, .. } = &pieces[0];
    question.validate()?;
    let labels: BTreeSet<&String> =
        pieces.iter().flat_map(|piece| piece.part.jobs.keys()).collect();
    let jobs: Jobs =
        labels.iter().filter_map(|&label| Some((label.clone(), joined(label, pieces)?))).collect();
    let is_answer =
        |piece: &Piece| piece.answer.verdict == Verdict::Yes && piece.answer.is_settled();
    let has_find = task.goal == Goal::Solve && pieces.iter().any(is_answer);
    if let Some(piece) = pieces.iter().find(|piece| !piece.part.finished && !has_find) {
        let ShardPart { index, of, .. } = piece.part;
        bail!(
            Input,
            "shard {index}/{of} in {} is unfinished: it stopped at a limit. Run it again",
            piece.source
        );
    }
    if let Some(label) = labels.iter().find(|&&label| !jobs.contains_key(label)) {
        log::warn!("the shards do not hold all of {label:?}, so that is done again here");
    }
    let is_certified_count = jobs.keys().any(|label| label.starts_with(CERTIFIED_COUNT));
    ensure!(
        !options.proof || task.goal == Goal::Solve || is_certified_count,
        Input,
        Field("proof"),
        "these shards hold no certificate: run each with the setting `proof`"
    );
    let options = Options { proof: options.proof || is_certified_count, ..options.clone() };
    let run = Run::replay(question, task.clone(), jobs, &options)?;
    let ask = if task.goal == Goal::Count { api::count_in } else { api::solve_in };
    let mut answer = ask(question, &run)?;
    answer.shard = None;
    answer.seconds += pieces.iter().map(|piece| piece.answer.seconds).sum::<f64>();
    Ok(answer)
}
