//! Open and closed tours over ranges of boards.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::packed::Packed;
use crate::api;
use crate::api::answer::{Answer, Verdict};
use crate::kernel::board::{Board, Piece, Squares, Wrap};
use crate::kernel::check::Basis;
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::{Question, TourQuestion};
use crate::run::shard::{Goal, Jobs, ShardPart, Task};
use crate::run::{Options, Run};

/// The boards of one survey.
const MAX_BOARDS: u64 = 1_000_000;

/// Which boards can the piece tour? Both ends of each range are included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "survey")]
#[non_exhaustive]
pub struct Survey {
    /// The piece that moves.
    pub piece: Piece,
    /// The ranks.
    pub rows: (u32, u32),
    /// The files.
    pub cols: (u32, u32),
    /// The colour to tour, as in a `TourQuestion`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub squares: Option<Squares>,
    /// The edges to join.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrap: Option<Wrap>,
}

/// What is known of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// There is a closed tour.
    Closed,
    /// There is an open tour, and no closed one.
    OpenOnly,
    /// There is an open tour, and a closed one is not decided.
    Open,
    /// There is no tour.
    None,
    /// Neither is decided.
    Unknown,
}

/// The two answers for one board.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The ranks.
    pub rows: u32,
    /// The files.
    pub cols: u32,
    /// Whether there is a closed tour.
    pub closed: Answer,
    /// Whether there is an open tour.
    pub open: Answer,
}

fn file_name((rows, cols): (u32, u32), kind: &str) -> String {
    format!("{rows}x{cols}-{kind}.json")
}

/// Refuses a name that holds the certificate of another question.
fn require_own(archive: &dyn Archive, name: &str, question: &Question) -> Result<()> {
    ensure!(
        archive.question(name).is_none_or(|stored| stored == *question),
        Input,
        Field("proof"),
        "{name} in the folder of the setting `proof` is about another piece or kind of board, and is left as it is: name another folder"
    );
    Ok(())
}

/// Where the tours and proofs of a survey are kept, by file name.
pub trait Archive: Sync {
    /// The question of the file with this name, if there is one.
    fn question(&self, name: &str) -> Option<Question>;
    fn store(&self, name: &str, proof: &Proof) -> Result<()>;
}

impl Entry {
    /// Each answer with the word for its kind of tour.
    pub(crate) fn answers(&self) -> [(&'static str, &Answer); 2] {
        [("closed", &self.closed), ("open", &self.open)]
    }

    pub(crate) fn name(&self) -> String {
        format!("{}x{}", self.rows, self.cols)
    }

    /// The two answers in a word.
    pub fn standing(&self) -> Standing {
        match (self.closed.verdict, self.open.verdict) {
            (Verdict::Yes, _) => Standing::Closed,
            (Verdict::No, Verdict::Yes) => Standing::OpenOnly,
            (_, Verdict::Yes) => Standing::Open,
            (_, Verdict::No) => Standing::None,
            _ => Standing::Unknown,
        }
    }

    /// Whether both answers are yes or no.
    pub fn is_settled(&self) -> bool {
        self.closed.is_settled() && self.open.is_settled()
    }

    /// Whether there is only one cell to visit, which is a tour without a move.
    pub(crate) fn is_trivial(&self) -> bool {
        matches!(&self.open.question, Question::Tour(tour) if tour.cells().nth(1).is_none())
    }

    /// The entry without its tours and figures, which are most of its size.
    pub(crate) fn summary(mut self) -> Self {
        for answer in [&mut self.closed, &mut self.open] {
            answer.cells = None;
            answer.reason.iter_mut().for_each(|reason| reason.figures = Vec::new());
        }
        self
    }
}

/// Decides each board of a survey, and returns them row by row. The time limit is for each
/// question alone.
pub fn survey(survey: &Survey, options: &Options) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    survey.run(options, None, |entry| {
        entries.push(entry);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(entries)
}

impl Survey {
    /// The boards with so many ranks and files.
    pub fn new(piece: Piece, rows: RangeInclusive<u32>, cols: RangeInclusive<u32>) -> Self {
        Self { piece, rows: rows.into_inner(), cols: cols.into_inner(), squares: None, wrap: None }
    }

    fn width(&self) -> u64 {
        u64::from(self.cols.1 - self.cols.0) + 1
    }

    pub(crate) fn boards(&self) -> u64 {
        (u64::from(self.rows.1 - self.rows.0) + 1) * self.width()
    }

    /// The ranks and files of a board. Boards are numbered row by row of the table.
    pub(crate) fn size(&self, number: u64) -> (u32, u32) {
        (self.rows.0 + (number / self.width()) as u32, self.cols.0 + (number % self.width()) as u32)
    }

    pub(crate) fn question(&self, (rows, cols): (u32, u32), closed: bool) -> Result<Question> {
        let board = self.wrap.into_iter().fold(Board::new(rows, cols)?, Board::wrapped);
        let tour = TourQuestion::new(self.piece.clone(), board);
        let question = Question::from(TourQuestion { closed, squares: self.squares, ..tour });
        question.validate().map(|()| question)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for (field, (first, last)) in [("rows", self.rows), ("cols", self.cols)] {
            ensure!(
                first <= last,
                Input,
                Field(field),
                "the setting `{field}` {first}..{last} is empty: write {last}..{first}"
            );
        }
        self.question((self.rows.0, self.cols.0), false)?;
        self.question((self.rows.1, self.cols.1), false)?;
        let boards = self.boards();
        ensure!(
            boards <= MAX_BOARDS,
            Input,
            "that is {boards} boards, and the limit is {MAX_BOARDS}: narrow the ranges"
        );
        Ok(())
    }

    /// Decides the boards on all threads, and delivers them in order until `deliver` breaks. The
    /// options' time limit is for each question alone.
    pub(crate) fn run(
        &self,
        options: &Options,
        archive: Option<&dyn Archive>,
        mut deliver: impl FnMut(Entry) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        self.validate()?;
        let part = self.shard_part(options)?;
        archive.map_or(Ok(()), |archive| self.require_room(archive))?;
        let whole = Options { timeout: None, proof: archive.is_some(), ..options.clone() };
        let run = Run::start(self, Goal::Survey, &whole)?;
        let is_stored = |entry: &Entry, archive: &dyn Archive| {
            let names = entry.answers().map(|(kind, _)| file_name((entry.rows, entry.cols), kind));
            names.iter().all(|name| archive.question(name).is_some())
        };
        let is_final = |Packed { entry, .. }: &Packed| {
            entry.is_settled() && archive.is_none_or(|archive| is_stored(entry, archive))
        };
        let peers = run.threads().min(self.boards() as usize);
        let decided_here = Mutex::new(BTreeSet::new());
        let decided_here = || decided_here.lock().unwrap_or_else(PoisonError::into_inner);
        let decide = |number, run: &Run| {
            decided_here().insert(self.size(number));
            let entry = self.decide(self.size(number), options.timeout, peers, run)?;
            for (kind, answer) in entry.answers() {
                if let (Some(archive), Some(proof)) = (archive, &answer.proof) {
                    // Another survey may have come since the start.
                    let name = file_name(self.size(number), kind);
                    require_own(archive, &name, proof.question())?;
                    archive.store(&name, proof)?;
                }
            }
            Ok(Packed::new(entry))
        };
        run.each("boards", self.boards(), decide, is_final, |packed: Packed| {
            let mut entry = packed.into_entry()?;
            [entry.closed.shard, entry.open.shard] = [part.clone(), part.clone()];
            if !decided_here().remove(&(entry.rows, entry.cols)) {
                // A checkpoint keeps the tours, but not the proofs.
                entry.closed = entry.closed.verified(Basis::External)?;
                entry.open = entry.open.verified(Basis::External)?;
            }
            deliver(entry)
        })?;
        run.close_checkpoint();
        Ok(())
    }

    /// Refuses an archive in which it would replace another survey's files.
    fn require_room(&self, archive: &dyn Archive) -> Result<()> {
        for size in (0..self.boards()).map(|number| self.size(number)) {
            for (kind, closed) in [("closed", true), ("open", false)] {
                require_own(archive, &file_name(size, kind), &self.question(size, closed)?)?;
            }
        }
        Ok(())
    }

    fn shard_part(&self, options: &Options) -> Result<Option<ShardPart>> {
        let Some(shard) = options.shard else { return Ok(None) };
        let boards = self.boards();
        ensure!(
            u64::from(shard.of) <= boards,
            Input,
            "there are only {boards} boards: use at most that many shards"
        );
        let survey =
            serde_json::to_value(self).map_err(|error| Error::failed(error.to_string()))?;
        let (task, jobs) = (Task::new(Goal::Survey, options), Jobs::new());
        Ok(Some(ShardPart {
            index: shard.index,
            of: shard.of,
            finished: true,
            task,
            jobs,
            survey: Some(survey),
        }))
    }

    fn decide(
        &self,
        size: (u32, u32),
        timeout: Option<Duration>,
        peers: usize,
        run: &Run,
    ) -> Result<Entry> {
        let ask = |closed| {
            let answer = api::solve_in(&self.question(size, closed)?, &run.part(timeout, peers))?;
            // An interrupt ends the survey, where a time limit ends only this question.
            run.check().map(|()| answer)
        };
        let closed = ask(true)?;
        let open = if closed.verdict == Verdict::Yes {
            opened(&closed, self.question(size, false)?)?
        } else {
            ask(false)?
        };
        Ok(Entry { rows: size.0, cols: size.1, closed, open })
    }
}

/// A closed tour as an open one.
fn opened(closed: &Answer, question: Question) -> Result<Answer> {
    let started = Instant::now();
    let mut open = Answer::new(question, Verdict::Yes, "the closed tour");
    open.cells.clone_from(&closed.cells);
    let mut open = open.verified(Basis::Search)?;
    let witness = |cells| Proof::new(open.question.clone(), Claim::Witness { cells }, Vec::new());
    open.proof = closed.proof.as_ref().and_then(|_| open.cells.clone()).map(witness);
    open.seconds = started.elapsed().as_secs_f64();
    Ok(open)
}
