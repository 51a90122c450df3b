//! The last resort, for work that passes a limit between two looks at it.
//!
//! One thread reads the memory gauge, the clock and Ctrl-C. Work that is told to stop nearly always
//! comes back by itself. If it does not, this thread prints "unknown", or the best so far once the
//! checker has accepted it, and ends the process. So no phase of any command can outrun a limit.
//! A command that has a host does not own the process, and is not watched.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::flags::QuestionFlags;
use super::{host, interrupt, output};
use crate::api::{self, answer::Answer};
use crate::kernel::error::{Error, Stop};
use crate::kernel::question::Question;
use crate::run::{BestSoFar, Options, gauge};

/// The time that work gets to come back, after the time limit or Ctrl-C.
const GRACE: Duration = Duration::from_millis(650);
/// No program fills memory faster, so the gauge can rest for as long as its headroom takes.
const BYTES_PER_MILLISECOND: u64 = 4 << 20;
const LONGEST_REST: u64 = 25;

/// What a command does if the watchdog has to end it. It returns whether it has said why.
type LastWord = Box<dyn FnOnce(Stop) -> bool + Send>;

struct Duty {
    started: Option<Instant>,
    timeout: Option<Duration>,
    last_word: Option<LastWord>,
    /// Once an answer is in hand, it is worth more than a limit.
    is_over: bool,
}

const IDLE: Duty = Duty { started: None, timeout: None, last_word: None, is_over: false };
static DUTY: Mutex<Duty> = Mutex::new(IDLE);
static ENCLOSING: Mutex<Option<LastWord>> = Mutex::new(None);

/// The watchdog holds this while it ends the process, so nothing is printed twice.
fn duty() -> MutexGuard<'static, Duty> {
    DUTY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Watches memory and Ctrl-C from here on.
pub fn start() {
    #[cfg(target_os = "linux")]
    super::address_space::prepare();
    if let Err(error) = std::thread::Builder::new().spawn(patrol) {
        log::warn!("the limits rest on estimates alone: {error}");
    }
}

/// Watches the time too, so that reading the question counts against it.
pub fn start_clock(timeout: Option<Duration>, flags: &QuestionFlags) {
    if host::current().is_some() {
        return;
    }
    let paths = flags.certificate_paths();
    let last_word = move |_| {
        paths.abandon(None).unwrap_or_else(output::note);
        false
    };
    let last_word = Some(Box::new(last_word) as LastWord);
    *duty() = Duty { started: Some(Instant::now()), timeout, last_word, ..IDLE };
}

/// Leaves the work what remains of the time, and takes over the answer if the flags ask for one on
/// standard output.
pub fn watch(question: &Question, flags: &QuestionFlags, options: &mut Options) {
    if host::current().is_some() {
        return;
    }
    let spent = duty().started.map_or(Duration::ZERO, |started| started.elapsed());
    options.timeout = options.timeout.map(|timeout| timeout.saturating_sub(spent));
    let prints = !(flags.lists() || flags.exports() || flags.fen || flags.has_file_on_stdout());
    options.best_so_far = prints.then(BestSoFar::default);
    let (question, own, started) = (question.clone(), options.clone(), Instant::now());
    let (paths, counts, json) = (flags.certificate_paths(), flags.count, flags.print.json);
    let last_word = move |stop| {
        let cleared = paths.abandon(Some(&question));
        let print = |answer| {
            let answer = Answer { seconds: started.elapsed().as_secs_f64(), ..answer };
            output::print_answer(&answer, json, cleared.as_ref().err())
        };
        prints && api::last_word(&question, &own, counts, stop).and_then(print).is_ok()
    };
    let last_word = Some(Box::new(last_word) as LastWord);
    *duty() = Duty { started: Some(started), timeout: options.timeout, last_word, ..IDLE };
}

/// For a command that runs others: what it does after their last word, which is then not its own.
pub fn enclose(last_word: impl FnOnce(Stop) -> bool + Send + 'static) {
    if host::current().is_some() {
        return;
    }
    *ENCLOSING.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(last_word));
}

/// An enclosed command has ended, and memory and Ctrl-C are watched again.
pub fn resume() {
    *duty() = IDLE;
}

/// The answer is in hand, and may take its time to be printed.
pub fn stand_down() {
    *duty() = Duty { is_over: true, ..IDLE };
}

fn patrol() {
    let (mut rest, mut interrupted) = (2, None);
    loop {
        std::thread::sleep(Duration::from_millis(rest));
        let (level, now) = (gauge::read(), Instant::now());
        rest = level
            .map_or(LONGEST_REST, |level| level.headroom() / BYTES_PER_MILLISECOND)
            .clamp(1, LONGEST_REST);
        interrupted = interrupted.or(interrupt::was_asked().then_some(now));
        let mut duty = duty();
        let deadline = duty.started.zip(duty.timeout).and_then(|(at, after)| at.checked_add(after));
        let is_overdue = |since: Option<Instant>| since.is_some_and(|since| now - since > GRACE);
        let stop = (level.and_then(gauge::Level::emergency))
            .or(is_overdue(interrupted).then_some(Stop::Interrupted))
            .or(is_overdue(deadline).then_some(Stop::Timeout));
        if let Some(stop) = stop.filter(|_| !duty.is_over) {
            log::info!("the work has not come back, so the process ends here");
            let enclosing = ENCLOSING.lock().unwrap_or_else(PoisonError::into_inner).take();
            let last_words = duty.last_word.take().into_iter().chain(enclosing);
            if !last_words.fold(false, |_, last_word| last_word(stop)) {
                output::complain(&Error::Stopped(stop));
            }
            interrupt::exit(if stop == Stop::Interrupted { interrupt::STATUS } else { 3 });
        }
    }
}
