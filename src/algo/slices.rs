//! Strategies for methods that do not fit short time slices: they restart, or are dear to set up.

use super::portfolio::{Outlook, Strategy};
use crate::kernel::error::Result;
use crate::run::Run;

/// Runs `method` in slices of its own: `first`, and then each `growth` times the last. It takes each
/// on credit, and then waits until the portfolio has granted as much work.
pub fn in_growing_slices<R>(
    first: u64,
    growth: f64,
    mut method: impl FnMut(&mut R, u64, &Run) -> Result<Outlook>,
) -> impl Strategy<R> {
    let (mut slice, mut granted, mut taken) = (first, 0u64, 0u64);
    let mut outlook = Outlook::EVEN;
    move |record: &mut R, work: u64, run: &Run| {
        granted = granted.saturating_add(work);
        if granted > taken {
            outlook = method(record, slice, run)?;
            taken = taken.saturating_add(slice);
            slice = (slice as f64 * growth) as u64;
        }
        Ok(outlook)
    }
}

/// Waits until the portfolio has granted `cost`, and only then builds the strategy, which may still
/// decline. So a question that another strategy settles at once does not pay for this one.
pub fn once_paid_for<R, S: Strategy<R>>(
    cost: u64,
    build: impl FnOnce() -> Option<S>,
) -> impl Strategy<R> {
    let (mut granted, mut build, mut built) = (0u64, Some(build), None);
    move |record: &mut R, work: u64, run: &Run| {
        granted = granted.saturating_add(work);
        if granted < cost {
            return Ok(Outlook::EVEN);
        }
        if let Some(build) = build.take() {
            built = build();
        }
        built.as_mut().map_or(Ok(Outlook::Retired), |built| built.advance(record, work, run))
    }
}
