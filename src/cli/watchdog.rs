//! The last resort, for work that passes a limit between two looks at it.
//!
//! One thread reads the memory gauge, the clock and Ctrl-C. Work that is told to stop nearly always
//! comes back by itself. If it does not, this thread prints "unknown", or the best so far once the
//! checker has accepted it, and ends the process. So no phase of any command can outrun a limit.
//!
//! A command that has a host does not own the process. Its host does the looking, and where the
//! program would end, it leaves the work behind to come to a stop.

use std::sync::{LazyLock, Mutex, PoisonError};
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

#[derive(Default)]
struct Duty {
    started: Option<Instant>,
    timeout: Option<Duration>,
    last_word: Option<LastWord>,
    /// Once an answer is in hand, it is worth more than a limit.
    is_over: bool,
    /// The memory of a hosted command.
    growth: Option<gauge::Growth>,
}

/// What is watched for one command.
#[derive(Default)]
pub struct Post {
    duty: Duty,
    enclosing: Option<LastWord>,
    interrupted: Option<Instant>,
}

/// The post stays locked while a command is ended, so nothing is printed twice.
fn at_post<T>(act: impl FnOnce(&mut Post) -> T) -> T {
    static PROGRAM: LazyLock<Mutex<Post>> = LazyLock::new(Mutex::default);
    let host = host::current();
    let post = host.as_ref().map_or(&*PROGRAM, |host| &host.post);
    act(&mut post.lock().unwrap_or_else(PoisonError::into_inner))
}

fn assign(duty: Duty) {
    at_post(|post| post.duty = duty);
}

impl Post {
    /// Why the command must be ended now, if it must.
    pub fn overdue(&mut self, was_interrupted: bool, memory: Option<Stop>) -> Option<Stop> {
        let (duty, now) = (&self.duty, Instant::now());
        self.interrupted = self.interrupted.or(was_interrupted.then_some(now));
        let deadline = duty.started.zip(duty.timeout).and_then(|(at, after)| at.checked_add(after));
        let is_overdue = |since: Option<Instant>| since.is_some_and(|since| now - since > GRACE);
        (memory.or_else(|| duty.growth.as_ref()?.excess()))
            .or(is_overdue(self.interrupted).then_some(Stop::Interrupted))
            .or(is_overdue(deadline).then_some(Stop::Timeout))
            .filter(|_| !duty.is_over)
    }

    /// Prints what the command has to show. It returns whether that says why it ended.
    pub fn last_words(&mut self, stop: Stop) -> bool {
        let own = self.duty.last_word.take();
        let say_own = || own.is_some_and(|last_word| last_word(stop));
        match self.enclosing.take() {
            Some(enclosing) => {
                output::captured(say_own);
                enclosing(stop)
            }
            None => say_own(),
        }
    }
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
    let paths = flags.certificate_paths();
    let last_word = move |_| {
        paths.abandon(None).unwrap_or_else(output::note);
        false
    };
    let last_word = Some(Box::new(last_word) as LastWord);
    assign(Duty { started: Some(Instant::now()), timeout, last_word, ..Duty::default() });
}

/// Leaves the work what remains of the time, and takes over the answer if the flags ask for one on
/// standard output.
pub fn watch(question: &Question, flags: &QuestionFlags, options: &mut Options) {
    let spent =
        at_post(|post| post.duty.started).map_or(Duration::ZERO, |started| started.elapsed());
    options.timeout = options.timeout.map(|timeout| timeout.saturating_sub(spent));
    let prints = !(flags.lists() || flags.exports() || flags.fen || flags.has_file_on_stdout());
    options.best_so_far = prints.then(BestSoFar::default);
    #[cfg(target_os = "wasi")]
    super::progress::follow(question, options, flags.count);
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
    let growth = host::current().map(|_| gauge::Growth::start(options.memory));
    let (started, timeout) = (Some(started), options.timeout);
    assign(Duty { started, timeout, last_word, growth, is_over: false });
}

/// For a command that runs others: what it does after their last word, which is then not its own.
pub fn enclose(last_word: impl FnOnce(Stop) -> bool + Send + 'static) {
    at_post(|post| post.enclosing = Some(Box::new(last_word)));
}

/// An enclosed command has ended, and memory and Ctrl-C are watched again.
pub fn resume() {
    assign(Duty::default());
}

/// The answer is in hand, and may take its time to be printed.
pub fn stand_down() {
    assign(Duty { is_over: true, ..Duty::default() });
}

fn patrol() {
    let mut rest = 2;
    loop {
        std::thread::sleep(Duration::from_millis(rest));
        let level = gauge::read();
        rest = level
            .map_or(LONGEST_REST, |level| level.headroom() / BYTES_PER_MILLISECOND)
            .clamp(1, LONGEST_REST);
        at_post(|post| {
            let memory = level.and_then(gauge::Level::emergency);
            if let Some(stop) = post.overdue(interrupt::was_asked(), memory) {
                log::info!("the work has not come back, so the process ends here");
                if !post.last_words(stop) {
                    output::complain(&Error::Stopped(stop));
                }
                interrupt::exit(if stop == Stop::Interrupted { interrupt::STATUS } else { 3 });
            }
        });
    }
}
