//! News from a run inside the web page, as lines of JSON in a file that the page listens to.
//!
//! The page cannot interrupt the program: to stop it, it ends it. So each better solution is
//! checked and sent at once, as the answer that an interrupt would have given.

use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::output;
use crate::api::{self, answer::Answer};
use crate::format::{picture, ponder, text};
use crate::kernel::error::Stop;
use crate::kernel::question::Question;
use crate::run::{Listener, Options, Progress};

/// `web/src/engine/execute.ts` provides it.
const NEWS_FILE: &str = "/dev/news";
const BETWEEN_WORK_REPORTS: Duration = Duration::from_millis(100);
/// A larger board's picture would take longer than most answers.
const MAX_DESCRIBED_CELLS: usize = 2500;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum News<'a> {
    Work { label: String, done: u64, total: Option<u64> },
    Improved { best: String, bound: String, answer: Option<Box<Answer>> },
    Described { answer: &'a Answer, text: String, svg: Option<String> },
}

fn news_file() -> Option<File> {
    File::options().write(true).open(NEWS_FILE).ok()
}

/// News that is lost does not change the answer.
fn send(mut file: &File, news: &News) {
    let _ = output::json_line(news).map(|line| file.write_all(line.as_bytes()));
}

/// Sends an answer with its text and its picture, so that the page need not ask once for each.
pub fn describe(answer: &Answer) {
    let board = answer.question.board().cloned().or_else(|| ponder::board(answer).ok());
    let is_small = board.is_some_and(|board| board.area() <= MAX_DESCRIBED_CELLS);
    if let Some(file) = news_file().filter(|_| is_small) {
        let svg = picture::answer(answer).ok().map(|picture| picture.svg(Default::default()));
        send(&file, &News::Described { answer, text: text::answer(answer, output::style()), svg });
    }
}

/// The question of the next run, and options that share its best solution.
static FOLLOWED: Mutex<Option<(Question, Options)>> = Mutex::new(None);

/// Has the next [`Reporter`] send the best solution so far of this question.
pub fn follow(question: &Question, options: &Options, counts: bool) {
    let options = Options { proof: false, timeout: None, ..options.clone() };
    let followed = (!counts).then(|| (question.clone(), options));
    *FOLLOWED.lock().unwrap_or_else(PoisonError::into_inner) = followed;
}

/// Stands for the terminal's reporter, which has a bar to clear when it is dropped.
pub struct Reporter;

impl Reporter {
    /// Listens to runs with these options.
    pub fn attach(options: &mut Options, _streams: bool) -> Self {
        let followed = FOLLOWED.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(file) = news_file() else { return Self };
        let best_answer = move || {
            let (question, options) = followed.as_ref()?;
            api::last_word(question, options, false, Stop::Interrupted).ok().map(Box::new)
        };
        let last_work = Mutex::new(Instant::now());
        options.progress = Some(Listener::new(move |progress| {
            let news = match progress {
                Progress::Improved { best, bound } => {
                    News::Improved { best, bound, answer: best_answer() }
                }
                Progress::Work { label, done, total } => {
                    let mut last = last_work.lock().unwrap_or_else(PoisonError::into_inner);
                    if last.elapsed() < BETWEEN_WORK_REPORTS {
                        return;
                    }
                    *last = Instant::now();
                    News::Work { label, done, total }
                }
            };
            send(&file, &news);
        }));
        Self
    }
}
