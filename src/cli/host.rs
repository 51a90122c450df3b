//! Commands run inside another program, such as Python.
//!
//! Each has a thread of its own, and all that it would print goes to its host as events. It sets no
//! signal handler and never ends the process, so several can run at once. The host's wait for an
//! event serves as the watchdog.

use std::any::Any;
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::panic;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use clap::Parser;

use super::output::{self, Modes};
use super::watchdog::Post;
use super::{Cli, Status, usage_error};
use crate::kernel::error::{Error, Result};
use crate::run::{Interrupt, Listener, Options, Progress, Run, file};

/// That of a program's main thread on Linux.
const STACK_BYTES: usize = 8 << 20;
/// A command waits when it is this many events ahead of its host.
const EVENTS_AHEAD: usize = 16;
/// Looking at the limits reads a file, so a stream of events is not held up for it each time.
const PATROL_EVERY: Duration = Duration::from_millis(20);

/// What a command tells its host.
#[derive(Debug)]
pub enum Event {
    /// Part of its standard output. Under `--json` it is one or more whole lines.
    Output(Vec<u8>),
    /// A line for standard error.
    Note(String),
    /// News of its run.
    Progress(Progress),
    /// The last event: how it ended. A panic is [`Error::Failed`]. Work that overran a limit
    /// and was left behind is [`Error::Stopped`], after any answer that could be given for it.
    End(Result<Status>),
}

/// The command's side of the link.
pub(super) struct Host {
    events: SyncSender<Event>,
    wants_progress: bool,
    pub interrupt: Interrupt,
    pub modes: Modes,
    pub post: Arc<Mutex<Post>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Host>>> = const { RefCell::new(None) };
}

/// The host of this thread's command, unless that is the program itself.
pub(super) fn current() -> Option<Arc<Host>> {
    CURRENT.with_borrow(Clone::clone)
}

/// Does a command's work, on whichever thread this is.
pub(super) fn within<T>(host: Option<Arc<Host>>, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.replace(host);
    let done = work();
    CURRENT.set(outer);
    done
}

impl Host {
    fn new(wants_progress: bool) -> (Arc<Self>, Receiver<Event>) {
        let (events, receiver) = mpsc::sync_channel(EVENTS_AHEAD);
        let (interrupt, post, modes) = (Interrupt::default(), Arc::default(), Modes::new());
        (Arc::new(Self { events, wants_progress, interrupt, modes, post }), receiver)
    }

    /// A host that has gone is a closed pipe.
    pub fn tell(&self, event: Event) -> io::Result<()> {
        self.events.send(event).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    pub fn listener(self: Arc<Self>) -> Option<Listener> {
        self.wants_progress.then(|| Listener::new(move |news| _ = self.tell(Event::Progress(news))))
    }
}

/// A command that is under way. Dropping it stops the command.
pub struct HostedCommand {
    /// With the time of the last look at the limits.
    events: Mutex<(Receiver<Event>, Instant)>,
    interrupt: Interrupt,
    post: Arc<Mutex<Post>>,
}

fn defect(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Error::failed(format!("boardsat met a defect of its own: {message}"))
}

fn run(words: Vec<String>) -> Result<Status> {
    output::set_json(words.iter().any(|word| word == "--json"));
    let words = ["boardsat".into()].into_iter().chain(words);
    let cli = Cli::try_parse_from(words).map_err(|usage| usage_error(&usage))?;
    output::set_quiet(cli.quiet);
    let _budget = Run::new(&Options::default()).enter();
    cli.command.run()
}

impl HostedCommand {
    /// Starts the command whose arguments are `words`.
    pub fn start(words: Vec<String>, wants_progress: bool) -> Result<Self> {
        let (host, receiver) = Host::new(wants_progress);
        let (interrupt, post) = (host.interrupt.clone(), host.post.clone());
        let work = move || {
            let ended = within(Some(host.clone()), || panic::catch_unwind(|| run(words)));
            file::release_inputs();
            _ = host.tell(Event::End(ended.unwrap_or_else(|panic| Err(defect(&*panic)))));
        };
        let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        started.map_err(|error| Error::failed(format!("cannot start a thread: {error}")))?;
        Ok(Self { events: (receiver, Instant::now()).into(), interrupt, post })
    }

    /// Its next event, if one comes in time.
    pub fn next_event(&self, patience: Duration) -> Option<Event> {
        let (events, looked) = &mut *self.events.lock().unwrap_or_else(PoisonError::into_inner);
        let event = events.recv_timeout(patience).ok();
        // A command that prints may only have been waiting for its host to read.
        let is_at_work = matches!(event, None | Some(Event::Progress(_)));
        if is_at_work && looked.elapsed() > PATROL_EVERY {
            *looked = Instant::now();
            if let Some(last_events) = self.patrol() {
                *events = last_events;
            }
        }
        event
    }

    /// Leaves the work behind if it has overrun a limit, and gives the events to end with.
    fn patrol(&self) -> Option<Receiver<Event>> {
        let mut post = self.post.lock().unwrap_or_else(PoisonError::into_inner);
        let stop = post.overdue(self.interrupt.is_triggered(), None)?;
        self.stop();
        let (stand_in, events) = Host::new(false);
        within(Some(stand_in.clone()), || post.last_words(stop));
        _ = stand_in.tell(Event::End(Err(Error::Stopped(stop))));
        Some(events)
    }

    /// Asks it to end soon, as Ctrl-C would.
    pub fn stop(&self) {
        self.interrupt.trigger();
    }
}

impl Drop for HostedCommand {
    fn drop(&mut self) {
        self.stop();
    }
}
