//! Work in independent, numbered units.
//!
//! What a unit gives depends on its number alone. A sum does not depend on the order of its terms,
//! and a search keeps the find of the lowest unit. So the units may run on any thread, in any
//! shard, or before and after a checkpoint, and the result is the same.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use serde::{Serialize, de::DeserializeOwned};

use super::{Interrupt, Progress, Run, Shard, Tally};
use crate::kernel::error::{Error, Result, Stop};
use crate::run::shard::Job;

/// More threads than this only use up the address space.
const MAX_WORKERS: u64 = 1024;

impl Shard {
    /// The only part of a run that is not split.
    pub const WHOLE: Self = Self { index: 1, of: 1 };

    /// The unit of this shard's turn. Each round of units is dealt starting one shard further on,
    /// so that a pattern in their sizes does not fall on one shard.
    pub fn unit(self, turn: u64) -> u64 {
        let of = u64::from(self.of);
        turn.saturating_mul(of).saturating_add((u64::from(self.index) - 1 + turn % of) % of)
    }

    /// The shard that a unit falls to.
    pub fn holding(unit: u64, of: u32) -> Self {
        let count = u64::from(of);
        Self { index: ((unit % count + count - unit / count % count) % count) as u32 + 1, of }
    }

    /// How many of so many units are this shard's.
    pub fn turns(self, units: u64) -> u64 {
        let rounds = units / u64::from(self.of);
        rounds + u64::from(self.unit(rounds) < units)
    }
}

/// What one unit gives.
type Yield = (Tally, Option<String>);
type Work<'a> = &'a (dyn Fn(u64, &Run) -> Result<Yield> + Sync);
type Deliver<'a> = &'a mut (dyn FnMut(&str) -> Result<ControlFlow<()>> + Send);

/// What the workers of one job share.
struct Desk<'a> {
    job: Job,
    next_turn: u64,
    /// No turn from this one on is wanted.
    end: u64,
    /// The turns in progress, each with the switch that abandons it.
    busy: Vec<(u64, Interrupt)>,
    /// Takes the finds in order. A job without it is a search, which ends at its first find.
    deliver: Option<Deliver<'a>>,
    /// Whether the finds that were delivered stay in the job.
    keeps_finds: bool,
    delivered: usize,
    error: Option<Error>,
}

impl Desk<'_> {
    fn take_turn(&mut self) -> Option<(u64, Interrupt)> {
        let turn = (self.next_turn..self.end).find(|&turn| !self.job.has_done(turn))?;
        self.next_turn = turn + 1;
        self.busy.push((turn, Interrupt::default()));
        self.busy.last().cloned()
    }

    fn end_at(&mut self, turn: u64) {
        self.end = self.end.min(turn);
        self.busy.iter().filter(|busy| busy.0 >= turn).for_each(|busy| busy.1.trigger());
    }

    /// Acts on the finds so far.
    fn review(&mut self, run: &Run) -> Result<()> {
        while let Some((unit, find)) = self.job.finds.get_mut(self.delivered) {
            let turn = *unit / u64::from(run.shard().of);
            let flow = match &mut self.deliver {
                None => ControlFlow::Break(()),
                Some(_) if turn >= self.job.done.min(self.end) => break,
                Some(deliver) => deliver(find)?,
            };
            if flow.is_break() {
                self.end_at(turn);
                break;
            }
            if !self.keeps_finds {
                *find = String::new();
            }
            self.delivered += 1;
        }
        Ok(())
    }
}

fn to_find(find: impl Serialize) -> Result<String> {
    serde_json::to_string(&find)
        .map_err(|error| Error::failed(format!("cannot write JSON: {error}")))
}

fn from_find<T: DeserializeOwned>(find: &str) -> Result<T> {
    serde_json::from_str(find)
        .map_err(|error| Error::input(format!("the saved work is damaged: {error}")))
}

impl Run {
    /// Sums `work(unit)` over `0..units`, on all threads. If a unit fails, [`Self::check`] stops
    /// the others.
    ///
    /// `label` names this sum among those of the run. The label, the number of units and what each
    /// unit holds must follow from the question alone, never from threads, memory or time.
    /// In a shard the sum is partial: callers must not panic on that.
    pub fn tally(
        &self,
        label: &str,
        units: usize,
        work: impl Fn(usize) -> Result<Tally> + Sync,
    ) -> Result<Tally> {
        let work = |unit, _: &Self| Ok((work(unit as usize)?, None));
        Ok(self.run_job(label, self.job(label, Some(units as u64))?, &work, None)?.sums)
    }

    /// The find of the lowest unit that has one. Without `units`, the search ends only with a find
    /// or a limit. The run that `work` gets is stopped once a lower unit has a find.
    pub fn first<T: Serialize + DeserializeOwned>(
        &self,
        label: &str,
        units: Option<u64>,
        work: impl Fn(u64, &Self) -> Result<Option<T>> + Sync,
    ) -> Result<Option<T>> {
        let work =
            |unit, run: &Self| Ok((Tally::default(), work(unit, run)?.map(to_find).transpose()?));
        let job = self.run_job(label, self.job(label, units)?, &work, None)?;
        job.finds.first().map(|(_, find)| from_find(find)).transpose()
    }

    /// Hands the result of each unit to `deliver`, in order, until it breaks. Results from a
    /// checkpoint are delivered again if they are final, and worked out again if not.
    pub fn each<T: Serialize + DeserializeOwned>(
        &self,
        label: &str,
        units: u64,
        work: impl Fn(u64, &Self) -> Result<T> + Sync,
        is_final: impl Fn(&T) -> bool,
        mut deliver: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let work = |unit, run: &Self| Ok((Tally::default(), Some(to_find(work(unit, run)?)?)));
        let mut deliver = |find: &str| deliver(from_find(find)?);
        let (job, keeps_finds) =
            (self.job_of_finds(label, units, is_final)?, self.options().checkpoint.is_some());
        self.run_job(label, job, &work, Some((&mut deliver, keeps_finds))).map(drop)
    }

    /// The result of each of this shard's units, in order, up to one that is `enough`. They stay in
    /// the job, for `merge`. A saved one that is enough spares all the others.
    pub fn gather<T: Serialize + DeserializeOwned + Send>(
        &self,
        label: &str,
        units: u64,
        work: impl Fn(u64, &Self) -> Result<T> + Sync,
        is_final: impl Fn(&T) -> bool,
        enough: impl Fn(&T) -> bool + Sync,
    ) -> Result<Vec<T>> {
        let work = |unit, run: &Self| Ok((Tally::default(), Some(to_find(work(unit, run)?)?)));
        let (job, mut all) = (self.job_of_finds(label, units, is_final)?, Vec::new());
        for (_, find) in &job.finds {
            if let Some(found) = Some(from_find(find)?).filter(&enough) {
                return Ok(vec![found]);
            }
        }
        let mut deliver = |find: &str| {
            let found = all.push_mut(from_find(find)?);
            Ok(if enough(found) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        self.run_job(label, job, &work, Some((&mut deliver, true))).map(|_| all)
    }

    /// The job in which just the units are done whose saved results are final.
    fn job_of_finds<T: DeserializeOwned>(
        &self,
        label: &str,
        units: u64,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<Job> {
        let mut job = Job { units: Some(units), ..Job::default() };
        for (unit, find) in self.job(label, Some(units))?.finds {
            if is_final(&from_find(&find)?) {
                job.mark_done(unit / u64::from(self.shard().of));
                job.finds.push((unit, find));
            }
        }
        Ok(job)
    }

    fn job(&self, label: &str, units: Option<u64>) -> Result<Job> {
        match self.journal() {
            Some(mut journal) => journal.begin(label, units),
            None => Ok(Job { units, ..Job::default() }),
        }
    }

    fn run_job(
        &self,
        label: &str,
        job: Job,
        work: Work,
        reader: Option<(Deliver, bool)>,
    ) -> Result<Job> {
        let (keeps_finds, deliver) = (matches!(reader, Some((_, true))), reader.map(|x| x.0));
        let end = job.units.map_or(u64::MAX, |units| self.shard().turns(units));
        let next_turn = job.done;
        self.note_stage(label, None);
        let mut desk = Desk {
            job,
            next_turn,
            end,
            busy: Vec::new(),
            deliver,
            keeps_finds,
            delivered: 0,
            error: None,
        };
        desk.review(self)?;
        let workers =
            (self.threads() as u64).min(desk.end.saturating_sub(next_turn)).min(MAX_WORKERS);
        let desk = Mutex::new(desk);
        std::thread::scope(|scope| {
            for _ in 1..workers {
                let worker = || self.take_turns(label, work, &desk);
                // Fewer threads give the same result.
                if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, worker) {
                    log::info!("no further thread could be started: {error}");
                    break;
                }
            }
            self.take_turns(label, work, &desk);
        });
        let Desk { job, error, deliver, .. } = desk.into_inner().expect("no worker panicked");
        if error.is_some() {
            self.failing.reset();
        }
        if let Some(mut journal) = self.journal() {
            journal.note(label, &job);
        }
        match error {
            // A find is an answer, even if a limit cut a lower unit short.
            Some(Error::Stopped(Stop::Timeout)) if deliver.is_none() && !job.finds.is_empty() => {
                Ok(job)
            }
            Some(error) => {
                self.close_checkpoint();
                Err(error)
            }
            None => Ok(job),
        }
    }

    fn shard(&self) -> Shard {
        self.options().shard.unwrap_or(Shard::WHOLE)
    }

    fn take_turns(&self, label: &str, work: Work, desk: &Mutex<Desk>) {
        let lock = || desk.lock().expect("no worker panicked");
        let next = |mut desk: MutexGuard<Desk>| desk.take_turn();
        while let Some((turn, switch)) = next(lock()) {
            let run = self.abandoned_by(switch);
            let given = self.check().and_then(|()| work(self.shard().unit(turn), &run));
            let mut desk = lock();
            desk.busy.retain(|busy| busy.0 != turn);
            if let Err(error) = given.and_then(|given| self.record(label, &mut desk, turn, given))
                && turn < desk.end
            {
                desk.error = Some(error);
                desk.end_at(0);
                self.failing.trigger();
            }
        }
    }

    fn record(&self, label: &str, desk: &mut Desk, turn: u64, (sums, find): Yield) -> Result<()> {
        let (job, unit) = (&mut desk.job, self.shard().unit(turn));
        job.mark_done(turn);
        job.sums.absorb(sums);
        if let Some(find) = find {
            job.finds.insert(job.finds.partition_point(|find| find.0 < unit), (unit, find));
        }
        self.report(Progress::Work {
            label: label.to_string(),
            done: job.done + job.ahead.len() as u64,
            total: job.units.map(|units| self.shard().turns(units)),
        });
        if let Some(mut journal) = self.journal().filter(|journal| journal.is_due()) {
            journal.note(label, job);
            journal.save()?;
        }
        desk.review(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Options;

    fn on_threads(threads: usize) -> Run {
        Run::new(&Options { threads: Some(threads), ..Options::default() })
    }

    fn until_stopped<T>(run: &Run) -> Result<T> {
        loop {
            run.check()?;
            std::thread::yield_now();
        }
    }

    #[test]
    fn shards_share_out_every_unit_once_and_evenly() {
        for (units, of) in [(0, 3), (1, 4), (17, 1), (17, 5), (20, 5), (3, 9)] {
            let shards = || (1..=of).map(|index| Shard { index, of });
            let share = |shard: Shard| (0..shard.turns(units)).map(move |turn| shard.unit(turn));
            let mut all: Vec<_> = shards().flat_map(share).collect();
            assert!(
                shards().all(|shard| share(shard).all(|unit| Shard::holding(unit, of) == shard))
            );
            all.sort_unstable();
            assert!(all.into_iter().eq(0..units));
            assert!(shards().all(|shard| shard.turns(units) <= units.div_ceil(of.into())));
        }
    }

    #[test]
    fn a_failure_stops_the_other_units_and_not_the_run() {
        let run = on_threads(3);
        let failure = Error::failed("broken");
        let work = |unit| if unit == 2 { Err(failure.clone()) } else { until_stopped(&run) };
        assert_eq!(run.tally("sum", 100, work), Err(failure.clone()));
        assert_eq!(run.check(), Ok(()));
    }

    #[test]
    fn the_lowest_find_wins_and_stops_the_higher_units() {
        let work = |unit, run: &Run| match unit {
            0..3 => Ok(None),
            3 => {
                std::thread::sleep(std::time::Duration::from_millis(20));
                Ok(Some(unit))
            }
            5 => Ok(Some(unit)),
            _ => until_stopped(run),
        };
        for threads in [1, 2, 5] {
            assert_eq!(on_threads(threads).first("search", None, work), Ok(Some(3)));
        }
    }

    #[test]
    fn results_are_delivered_in_order_until_the_reader_has_enough() {
        let mut seen = Vec::new();
        let deliver = |unit| {
            seen.push(unit);
            Ok(if unit == 40 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        on_threads(4).each("list", 100, |unit, _| Ok(unit), |_| true, deliver).unwrap();
        assert!(seen.into_iter().eq(0..=40));
    }
}
