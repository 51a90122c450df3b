//! Commands run inside another program, such as Python.
//!
//! Each has a thread of its own, and all that it would print goes to its host as events. It sets no
//! signal handler, starts no watchdog and never ends the process, so several can run at once.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::panic;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clap::Parser;

use super::output::{self, Modes};
use super::{Cli, Status, usage_error};
use crate::kernel::error::{Error, Result};
use crate::run::{Interrupt, Listener, Options, Progress, Run, file};

/// That of a program's main thread on Linux.
const STACK_BYTES: usize = 8 << 20;
/// A command waits when it is this many events ahead of its host.
const EVENTS_AHEAD: usize = 16;

/// What a command tells its host.
#[derive(Debug)]
pub enum Event {
    /// Part of its standard output. Under `--json` it is one or more whole lines.
    Output(Vec<u8>),
    /// A line for standard error.
    Note(String),
    /// News of its run.
    Progress(Progress),
    /// The last event: how it ended. A panic is [`Error::Failed`].
    End(Result<Status>),
}

/// The command's side of the link.
pub(super) struct Host {
    events: SyncSender<Event>,
    wants_progress: bool,
    pub interrupt: Interrupt,
    pub modes: Modes,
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
    /// A host that has gone is a closed pipe.
    pub fn tell(&self, event: Event) -> io::Result<()> {
        self.events.send(event).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    pub fn listener(self: Arc<Self>) -> Option<Listener> {
        self.wants_progress.then(|| Listener::new(move |news| _ = self.tell(Event::Progress(news))))
    }
}

/// A command that is under way. Dropping it stops the command.
#[derive(Debug)]
pub struct HostedCommand {
    events: Mutex<Receiver<Event>>,
    interrupt: Interrupt,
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
        let (events, receiver) = mpsc::sync_channel(EVENTS_AHEAD);
        let (interrupt, modes) = (Interrupt::default(), Modes::new());
        let host = Arc::new(Host { events, wants_progress, interrupt: interrupt.clone(), modes });
        let work = move || {
            let ended = within(Some(host.clone()), || panic::catch_unwind(|| run(words)));
            file::release_inputs();
            let defect = || Error::failed("boardsat met a defect of its own: see standard error");
            _ = host.tell(Event::End(ended.unwrap_or_else(|_| Err(defect()))));
        };
        let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        started.map_err(|error| Error::failed(format!("cannot start a thread: {error}")))?;
        Ok(Self { events: receiver.into(), interrupt })
    }

    /// Its next event, if one comes in time.
    pub fn next_event(&self, patience: Duration) -> Option<Event> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(patience).ok()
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
