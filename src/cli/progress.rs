//! News from a run, on standard error: each improvement as a line, and on a terminal a bar.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{host, output};
use crate::run::{Listener, Options, Progress};

/// A run shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const BAR: &str = "{msg} [{wide_bar}] {human_pos}/{human_len}, {per_sec:0}, {eta} left";
const SPINNER: &str = "{spinner} {msg}: {human_pos} in {elapsed}, {per_sec:0}";

/// Shows a run's progress until it is dropped. Drop it before printing the answer.
pub struct Reporter(Arc<Mutex<Option<Display>>>);

struct Display {
    started: Instant,
    /// Whether it may have a bar.
    draws: bool,
    bar: Option<ProgressBar>,
}

impl Reporter {
    /// Listens to runs with these options. If `streams`, the command prints while it runs, and a
    /// bar on the same terminal would garble that.
    pub fn attach(options: &mut Options, streams: bool) -> Self {
        if let Some(host) = host::current() {
            options.progress = host.listener();
            return Self(Arc::default());
        }
        if output::is_quiet() {
            return Self(Arc::default());
        }
        let draws = io::stderr().is_terminal() && !(streams && io::stdout().is_terminal());
        let display =
            Arc::new(Mutex::new(Some(Display { started: Instant::now(), draws, bar: None })));
        let shared = display.clone();
        options.progress = Some(Listener::new(move |progress| {
            if let Some(display) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner) {
                display.show(progress);
            }
        }));
        Self(display)
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        // An abandoned solver may hold the listener for ever, so the display is taken from it.
        let display = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        display.and_then(|display| display.bar).inspect(|bar| bar.finish_and_clear());
    }
}

fn new_bar(label: String, done: u64, total: Option<u64>) -> ProgressBar {
    let template = if total.is_some() { BAR } else { SPINNER };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    let bar = total.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
    let bar = bar.with_style(style.progress_chars("=> ")).with_message(label).with_position(done);
    // Work done before the bar appeared, or before a checkpoint, says nothing about the rate.
    bar.reset_eta();
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

impl Display {
    fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Improved { best, bound } => {
                let seconds = self.started.elapsed().as_secs_f64();
                let say =
                    || output::note(format_args!("{seconds:.2} s: best {best}, bound {bound}"));
                self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
            }
            Progress::Work { .. } if !self.draws || self.started.elapsed() < PATIENCE => {}
            Progress::Work { label, done, total } => match &self.bar {
                Some(bar) if bar.message() == label && bar.length() == total => {
                    bar.set_position(done.max(bar.position()));
                }
                _ => {
                    self.bar.take().inspect(|bar| bar.finish_and_clear());
                    self.bar = Some(new_bar(label, done, total));
                }
            },
        }
    }
}
