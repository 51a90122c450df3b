//! One step of a sweep, shared between threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::kernel::error::Result;
use crate::run::Run;

/// The result of each task, in order. Each thread has a scratch value of its own.
///
/// Starting a thread costs as much as a small step, so the caller says whether that is worthwhile.
pub fn map_tasks<S: Default, T: Send>(
    run: &Run,
    tasks: usize,
    worth_threads: bool,
    work: impl Fn(&mut S, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let (mut scratch, mut done) = (S::default(), Vec::new());
        loop {
            let task = next.fetch_add(1, Ordering::Relaxed);
            if task >= tasks {
                return Ok(done);
            }
            let result = run.check().and_then(|()| work(&mut scratch, task));
            done.push((task, result.inspect_err(|_| next.store(tasks, Ordering::Relaxed))?));
        }
    };
    let threads = if worth_threads { run.threads().min(tasks) } else { 1 };
    let mut done = std::thread::scope(|scope| -> Result<_> {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(worker)).collect();
        let mut done: Vec<_> = worker()?;
        for other in others {
            done.extend(other.join().expect("a worker panicked")?);
        }
        Ok(done)
    })?;
    done.sort_unstable_by_key(|&(task, _)| task);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
