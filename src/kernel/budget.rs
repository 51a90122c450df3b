//! The limits of the work on this thread, for the builders and the checker, which are given no run.
//!
//! A budget can only stop work, with [`Error::Stopped`](super::error::Error::Stopped). It never
//! changes what is built or accepted, so it is no part of what must be trusted.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::error::Result;

/// Limits on time and memory.
pub trait Budget {
    /// Fails if the work should stop now.
    fn poll(&self) -> Result<()>;

    /// Fails if there is no room for so many bytes.
    fn require(&self, bytes: u64) -> Result<()>;
}

thread_local! {
    static CURRENT: RefCell<Option<Box<dyn Budget>>> = const { RefCell::new(None) };
}

/// Holds a budget in force. Dropping it brings back the one before.
#[must_use]
pub struct Scope(Option<Box<dyn Budget>>, PhantomData<*const ()>);

impl Drop for Scope {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

pub fn enter(budget: impl Budget + 'static) -> Scope {
    Scope(CURRENT.replace(Some(Box::new(budget))), PhantomData)
}

/// To be called now and then in a long loop.
pub fn poll() -> Result<()> {
    CURRENT.with_borrow(|budget| budget.as_ref().map_or(Ok(()), |budget| budget.poll()))
}

/// To be called with an estimate, before something large is built.
pub fn require(bytes: u64) -> Result<()> {
    CURRENT.with_borrow(|budget| budget.as_ref().map_or(Ok(()), |budget| budget.require(bytes)))?;
    poll()
}
