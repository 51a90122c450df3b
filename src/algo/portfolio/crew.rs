//! Where the slices of a round run: here, or on other threads.
//!
//! A solver cannot move between threads, so with several cores each strategy has a thread of its
//! own, and at most as many are awake as the run allows.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Scope;

use super::shares::Slice;
use super::{Outlook, Record, Strategy};
use crate::kernel::error::{Error, Result};
use crate::run::{Interrupt, Run};

type Built<'a, R> = Option<Box<dyn Strategy<R> + 'a>>;
type Build<'a, R> = Box<dyn FnOnce() -> Built<'a, R> + Send + 'a>;
/// A strategy's name, and what builds it.
pub type Builder<'a, R> = (&'static str, Build<'a, R>);
/// A strategy's place in the portfolio, its copy of the record, and how its slice ended.
type Report<R> = (usize, R, Result<Outlook>);

/// A strategy, once its first slice has built it.
struct Member<'a, R> {
    place: usize,
    name: &'static str,
    builder: Option<Build<'a, R>>,
    strategy: Built<'a, R>,
}

impl<'a, R: Record> Member<'a, R> {
    fn new(place: usize, (name, builder): Builder<'a, R>) -> Self {
        Self { place, name, builder: Some(builder), strategy: None }
    }

    fn advance(&mut self, record: &mut R, work: u64, run: &Run) -> Result<Outlook> {
        let started = run.seconds();
        if let Some(build) = self.builder.take() {
            self.strategy = build();
            if self.strategy.is_some() {
                log::debug!("strategy {} starts", self.name);
            }
        }
        let outlook = match &mut self.strategy {
            Some(strategy) => strategy.advance(record, work, run),
            None => Ok(Outlook::Retired),
        };
        let taken = 1e9 * (run.seconds() - started);
        log::trace!("strategy {} took {taken:.0} ns for {work} of work: {outlook:?}", self.name);
        if record.is_settled() {
            log::debug!("strategy {} settles the question", self.name);
        }
        if matches!(outlook, Ok(Outlook::Retired) | Err(_)) {
            // Its memory goes to the others.
            self.strategy = None;
        }
        outlook
    }
}

enum Seat<'a, R> {
    Here(Member<'a, R>),
    Away(Sender<(R, u64)>),
}

pub struct Crew<'a, R> {
    seats: Vec<Seat<'a, R>>,
    reports: Receiver<Report<R>>,
    run: Run,
    /// Ends the slices that are still running once the portfolio is over.
    dismissal: Interrupt,
}

impl<'a, R: Record + 'a> Crew<'a, R> {
    pub fn new<'s>(builders: Vec<Builder<'a, R>>, scope: &'s Scope<'s, '_>, run: &Run) -> Self
    where
        'a: 's,
    {
        let dismissal = Interrupt::default();
        let (run, (reporter, reports)) = (run.abandoned_by(dismissal.clone()), channel());
        let is_alone = run.threads().min(builders.len()) == 1;
        let seat = |(place, builder): (usize, Builder<'a, R>)| {
            if is_alone {
                return Seat::Here(Member::new(place, builder));
            }
            let (run, reporter, (sender, slices)) = (run.clone(), reporter.clone(), channel());
            scope.spawn(move || serve(Member::new(place, builder), &slices, &reporter, &run));
            Seat::Away(sender)
        };
        Self {
            seats: builders.into_iter().enumerate().map(seat).collect(),
            reports,
            run,
            dismissal,
        }
    }

    /// Plays one round, and merges it into the record. `note` hears how each slice ended, in order.
    pub fn play(
        &mut self,
        slices: &[Slice],
        record: &mut R,
        mut note: impl FnMut(usize, Result<Outlook>) -> Result<()>,
    ) -> Result<()> {
        let start = record.clone();
        // The longest slices start first, so that the threads end together.
        let mut waiting = slices.to_vec();
        waiting.sort_by_key(|&(place, work)| (work, std::cmp::Reverse(place)));
        let (mut running, mut reports) = (0, Vec::<Report<R>>::new());
        let mut ended = Ok(());
        for &(place, work) in slices {
            let (_, copy, outlook) = loop {
                if let Seat::Here(member) = &mut self.seats[place] {
                    let mut copy = start.clone();
                    let outlook = member.advance(&mut copy, work, &self.run);
                    break (place, copy, outlook);
                }
                while running < self.run.threads()
                    && let Some((next, work)) = waiting.pop()
                    && let Seat::Away(sender) = &self.seats[next]
                {
                    sender.send((start.clone(), work)).map_err(|_| lost())?;
                    running += 1;
                }
                if let Some(found) = reports.iter().position(|report| report.0 == place) {
                    break reports.swap_remove(found);
                }
                reports.push(self.reports.recv().map_err(|_| lost())?);
                running -= 1;
            };
            // What a strategy found before a limit stopped it still counts.
            record.merge(copy);
            ended = ended.and(note(place, outlook));
            if record.is_settled() && !matches!(ended, Err(Error::Failed(_))) {
                return Ok(());
            }
            if ended.is_err() && running == 0 {
                break;
            }
        }
        ended
    }
}

impl<R> Drop for Crew<'_, R> {
    fn drop(&mut self) {
        self.dismissal.trigger();
    }
}

fn lost() -> Error {
    Error::failed("a strategy's thread has ended, which is a defect in boardsat")
}

/// Runs one strategy's slices until the portfolio is over.
fn serve<R: Record>(
    mut member: Member<R>,
    slices: &Receiver<(R, u64)>,
    reporter: &Sender<Report<R>>,
    run: &Run,
) {
    for (mut record, work) in slices {
        // The portfolio waits for a report, so a panic must not end the thread without one.
        let slice = std::panic::AssertUnwindSafe(|| member.advance(&mut record, work, run));
        let outlook = std::panic::catch_unwind(slice).unwrap_or_else(|_| Err(lost()));
        if reporter.send((member.place, record, outlook)).is_err() {
            break;
        }
    }
}
