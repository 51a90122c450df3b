//! The checkpoint file: a header line with the format and a checksum, then a line of state.
//!
//! Each save is written beside the file, synced, and renamed over it. So whenever the process
//! dies, the file holds one whole save.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kernel::check;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::expression::Language;
use crate::kernel::limits::MAX_FILE_BYTES;
use crate::kernel::question::Question;
use crate::run::file::{self, Survives};
use crate::run::shard::{Jobs, Task};

/// The version of the checkpoint format. It covers what each unit of each job means.
/// Format 1 differs only in that the tours of a survey are not packed.
const FORMAT: u32 = 2;
const KIND: &str = "checkpoint";
const LEAST_PAUSE: Duration = Duration::from_millis(50);
/// The pause after a save is this many times its length, which bounds the cost of saving.
const PAUSE_FACTOR: u32 = 50;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    kind: String,
    crc32: u32,
}

/// All that a run needs to go on.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub question: Value,
    pub task: Task,
    pub shard: Option<(u32, u32)>,
    pub jobs: Jobs,
}

#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    next_save: Instant,
}

/// The error for a file that cannot be resumed from. `why` goes on from its name.
pub fn refusal(path: &Path, why: &str) -> Error {
    Error::input(format!(
        "the checkpoint {path:?} {why}. It is left as it is: name another file, or remove it to start again"
    ))
}

impl Checkpoint {
    /// Gives `state` the jobs saved in the file, if there is one. A file that is refused is not
    /// touched.
    pub fn open(path: &Path, state: &mut State) -> Result<Self> {
        let refuse = |why: String| refusal(path, &why);
        ensure!(path != Path::new("-"), Input, "a checkpoint is read and written: give it a file");
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Ok(found) if !found.is_file() || found.len() > MAX_FILE_BYTES => {
                bail!(Input, "{path:?} cannot be a checkpoint: give the name of a plain file")
            }
            _ => {
                let bytes = fs::read(path).map_err(|e| refuse(format!("cannot be read: {e}")))?;
                let mut saved = parse(&bytes).map_err(refuse)?;
                saved.migrate();
                if let Some(difference) = saved.difference(state) {
                    return Err(refuse(format!("belongs to {difference}")));
                }
                log::info!("resuming from {path:?}");
                state.jobs = saved.jobs;
            }
        }
        Ok(Self { path: path.into(), next_save: Instant::now() + LEAST_PAUSE })
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_save
    }

    pub fn save(&mut self, state: &State) -> Result<()> {
        let started = Instant::now();
        self.write(state).map_err(|error| {
            let path = &self.path;
            Error::failed(format!(
                "cannot save the checkpoint {path:?}: {error}; any earlier save is kept"
            ))
        })?;
        self.next_save = Instant::now() + LEAST_PAUSE.max(started.elapsed() * PAUSE_FACTOR);
        Ok(())
    }

    fn write(&self, state: &State) -> io::Result<()> {
        let body = serde_json::to_string(state)? + "\n";
        if body.len() as u64 >= MAX_FILE_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let header =
            Header { format: FORMAT, kind: KIND.into(), crc32: crc32fast::hash(body.as_bytes()) };
        file::replace(&self.path, Survives::APowerCut, |out| {
            out.write_all((serde_json::to_string(&header)? + "\n").as_bytes())?;
            out.write_all(body.as_bytes())
        })
    }
}

/// The question with the symbol of each army spelled out, as earlier releases stored a puzzle.
fn with_symbols(question: &Value) -> Value {
    let Ok(Question::Puzzle(mut puzzle)) = Question::deserialize(question) else {
        return question.clone();
    };
    let symbols = puzzle.symbols();
    puzzle.armies.iter_mut().zip(symbols).for_each(|(army, symbol)| army.symbol = Some(symbol));
    serde_json::to_value(Question::Puzzle(puzzle)).unwrap_or_else(|_| question.clone())
}

impl State {
    /// Brings a question in an earlier language up to date, unless its meaning would change. Its work
    /// was divided by other constraints, so only a whole job still counts.
    fn migrate(&mut self) {
        let Ok(mut question) = Question::deserialize(&self.question) else { return };
        let is_same =
            question.validate().and_then(|()| check::require_same_meaning(&question)).is_ok();
        let expressions = match &mut question {
            Question::Puzzle(puzzle) => &mut puzzle.expressions,
            Question::Tour(tour) => &mut tour.conditions.expressions,
            _ => return,
        };
        if is_same
            && std::mem::replace(&mut expressions.language, Language::LATEST) == Language::first()
        {
            self.question = serde_json::json!(question);
            let jobs = self.jobs.len();
            self.jobs.retain(|_, job| self.shard.is_none() && job.units == Some(job.done));
            if self.jobs.len() < jobs {
                log::warn!(
                    "an earlier version divided this work in another way, so its unfinished part starts again"
                );
            }
        }
    }

    fn difference(&self, other: &Self) -> Option<String> {
        if self.question != other.question
            && with_symbols(&self.question) != with_symbols(&other.question)
        {
            let question: String = self.question.to_string().chars().take(200).collect();
            return Some(format!("another question, {question}"));
        }
        let flag = self.task.difference(&other.task);
        let flag = flag.or((self.shard != other.shard).then_some("the setting `shard`"))?;
        Some(format!("a run that differs in {flag}"))
    }
}

fn parse(bytes: &[u8]) -> Result<State, String> {
    let first_line = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let body = &bytes[first_line.len()..];
    match serde_json::from_slice::<Header>(first_line).ok().filter(|header| header.kind == KIND) {
        None => Err("is damaged, or is no checkpoint".into()),
        Some(Header { format, .. }) if !(1..=FORMAT).contains(&format) => {
            Err(format!("has format {format}, and this version reads up to format {FORMAT}"))
        }
        Some(header) if header.crc32 != crc32fast::hash(body) => {
            Err("is damaged: its checksum is wrong".into())
        }
        Some(_) => serde_json::from_slice(body).map_err(|error| format!("is damaged: {error}")),
    }
}
