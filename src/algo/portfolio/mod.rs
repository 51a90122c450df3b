//! Strategies that share the time and the cores, and work on one record of what is known.
//!
//! Time passes in rounds. In a round each strategy gets a copy of the record and a fixed amount of
//! work, and the copies are then merged in the strategies' order, up to the first that settles the
//! question. Work is counted, never timed. So the result depends on the seed alone, whether the
//! strategies of a round run one after another or side by side.

mod crew;
mod incumbent;
mod shares;
#[cfg(test)]
mod tests;

pub use incumbent::{Certificate, IMPOSSIBLE, Incumbent};
pub use shares::{Outlook, Patience};

use crate::kernel::error::{Error, Result, Stop, ensure};
use crate::run::Run;
use crew::{Builder, Crew};
use shares::Shares;

/// What the strategies of a portfolio know together. A copy must be cheap.
pub trait Record: Clone + Send {
    /// Takes in what a strategy added to its copy.
    fn merge(&mut self, copy: Self);

    fn is_settled(&self) -> bool;
}

/// A result that one strategy gives whole, such as a count. The first to arrive stands.
impl<T: Clone + Send> Record for Option<T> {
    fn merge(&mut self, copy: Self) {
        *self = self.take().or(copy);
    }

    fn is_settled(&self) -> bool {
        self.is_some()
    }
}

/// A method that can be advanced a time slice at a time.
pub trait Strategy<R> {
    /// Works for about `work` nanoseconds by its own count, never by the clock, and adds what it
    /// learns to the record. A method that cannot pause may save up its slices.
    fn advance(&mut self, record: &mut R, work: u64, run: &Run) -> Result<Outlook>;
}

impl<R, F: FnMut(&mut R, u64, &Run) -> Result<Outlook>> Strategy<R> for F {
    fn advance(&mut self, record: &mut R, work: u64, run: &Run) -> Result<Outlook> {
        self(record, work, run)
    }
}

pub struct Portfolio<'a, R> {
    builders: Vec<Builder<'a, R>>,
    budget: u64,
    watch: Box<dyn FnMut(&R) + 'a>,
}

impl<'a, R: Record + 'a> Portfolio<'a, R> {
    pub fn new() -> Self {
        Self { builders: Vec::new(), budget: u64::MAX, watch: Box::new(|_| ()) }
    }

    /// Adds a strategy, unless `build` finds that it does not suit the question. It is built at its
    /// first slice, on the thread that it then stays on. `name` is one of [`crate::run::STRATEGIES`].
    pub fn with<S: Strategy<R> + 'a>(
        mut self,
        name: &'static str,
        build: impl FnOnce() -> Option<S> + Send + 'a,
    ) -> Self {
        self.builders.push((name, Box::new(|| Some(Box::new(build()?)))));
        self
    }

    /// Gives up after about so much work in all.
    pub fn within(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Shows the record to `watch` after each round.
    pub fn watched(self, watch: impl FnMut(&R) + 'a) -> Self {
        Self { watch: Box::new(watch), ..self }
    }

    /// Runs until the record is settled, the budget is spent or every strategy has retired. A
    /// strategy that runs out of memory retires, and that is the error only if none is left.
    ///
    /// Callers rely on one strategy being complete. So if some are switched off, and the rest retire
    /// with no budget to blame, that is an error too.
    pub fn run(mut self, record: &mut R, run: &Run) -> Result<()> {
        if record.is_settled() {
            return Ok(());
        }
        let entered = self.builders.len();
        self.builders.retain(|(name, _)| run.allows(name));
        let is_incomplete = self.builders.len() < entered && self.budget == u64::MAX;
        let mut shares = Shares::new(self.builders.len());
        let mut out_of_memory = None;
        std::thread::scope(|scope| {
            let mut crew = Crew::new(self.builders, scope, run);
            while !record.is_settled() && shares.spent() < self.budget {
                let slices = shares.next_round();
                if slices.is_empty() {
                    out_of_memory.take().map_or(Ok(()), Err)?;
                    ensure!(
                        !is_incomplete,
                        Input,
                        "no strategy that is left can settle this question: name fewer in the setting `without`"
                    );
                    break;
                }
                run.check()?;
                crew.play(&slices, record, |strategy, outlook| match outlook {
                    Err(error @ Error::Stopped(Stop::Memory { .. })) => {
                        out_of_memory = Some(error);
                        shares.note(strategy, Outlook::Retired);
                        Ok(())
                    }
                    outlook => outlook.map(|outlook| shares.note(strategy, outlook)),
                })?;
                (self.watch)(record);
            }
            run.note_search_work(if self.budget == u64::MAX { shares.spent() } else { 0 });
            Ok(())
        })
    }
}
