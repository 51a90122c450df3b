//! News from a run, on standard error: each improvement as a line, and on a terminal a bar.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::run::{Options, Progress};

/// A run shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const BAR: &str = "{msg} [{wide_bar}] {human_pos}/{human_len}, {per_sec:0}, {eta} left";
const SPINNER: &str = "{spinner} {msg}: {human_pos} in {elapsed}, {per_sec:0}";

/// Shows a run's progress until it is dropped. Drop it before printing the answer.
pub struct Reporter(Option<(Sender<Progress>, JoinHandle<()>)>);

/// The message that ends the display. An abandoned solver may hold the channel open for ever.
const END: Progress = Progress::Work { label: String::new(), done: u64::MAX, total: Some(0) };

impl Reporter {
    /// Listens to runs with these options. If `streams`, the command prints while it runs, and a
    /// bar on the same terminal would garble that.
    pub fn attach(options: &mut Options, streams: bool) -> Self {
        if output::is_quiet() {
            return Self(None);
        }
        let draws = io::stderr().is_terminal() && !(streams && io::stdout().is_terminal());
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || show(&receiver, draws)).ok();
        options.progress = Some(sender.clone());
        Self(thread.map(|thread| (sender, thread)))
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            // Both fail only if the display has ended already.
            let _ = sender.send(END);
            let _ = thread.join();
        }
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

fn show(news: &Receiver<Progress>, draws: bool) {
    let started = Instant::now();
    let mut shown: Option<ProgressBar> = None;
    for progress in news.iter().take_while(|progress| *progress != END) {
        match progress {
            Progress::Improved { best, bound } => {
                let seconds = started.elapsed().as_secs_f64();
                let say =
                    || output::note(format_args!("{seconds:.2} s: best {best}, bound {bound}"));
                shown.as_ref().map_or_else(say, |bar| bar.suspend(say));
            }
            Progress::Work { .. } if !draws || started.elapsed() < PATIENCE => {}
            Progress::Work { label, done, total } => match &shown {
                Some(bar) if bar.message() == label && bar.length() == total => {
                    bar.set_position(done.max(bar.position()));
                }
                _ => {
                    shown.inspect(|bar| bar.finish_and_clear());
                    shown = Some(new_bar(label, done, total));
                }
            },
        }
    }
    shown.inspect(|bar| bar.finish_and_clear());
}
