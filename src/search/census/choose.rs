//! Counts the circuits of a network by whichever method suits it.
//!
//! Backtracking costs about as much as there are circuits, and a sweep about as much as its
//! frontier has states. Neither is known beforehand, so the two take turns under a growing budget.
//! Budgets are counted in nodes and profiles, never in seconds.

use num_bigint::BigUint;

use super::backtrack::{self, MAX_UNITS, Outcome, Partial};
use super::network::{Incidence, Network};
use super::sweep::{self, Readiness, Sweep};
use crate::error::{Error, Result, Stop};
use crate::run::{Run, Tally};

/// A search of this many nodes is over before a sweep is planned.
const QUICK_NODES: u64 = 1 << 9;
/// A search of this many nodes is shared out evenly in less time than a sweep's slices lose.
const SHAREABLE_NODES: u64 = 1 << 21;
/// The states of a sweep that take as long as one node of backtracking.
const STATES_PER_NODE: f64 = 16.0;
/// No computer ends a search that is estimated at this many nodes.
const ENDLESS_NODES: f64 = 1e24;
const DESCENTS: u32 = 16;
/// The memory reported for a frontier that is too wide even to write down.
pub const BEYOND_ANY_MEMORY: u64 = u64::MAX;

/// Counts networks, and remembers how.
pub struct Counter<'a> {
    run: &'a Run,
    /// The tallies made so far, which gives each a label of its own.
    networks: u32,
    has_swept: bool,
    has_backtracked: bool,
}

/// Whether the work must go through tallies that depend on the question alone.
pub fn is_split(run: &Run) -> bool {
    run.options().shard.is_some() || run.options().checkpoint.is_some()
}

impl<'a> Counter<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, networks: 0, has_swept: false, has_backtracked: false }
    }

    pub fn method(&self) -> &'static str {
        match (self.has_swept, self.has_backtracked) {
            (true, true) => "frontier sweep and backtracking",
            (true, false) => "frontier sweep",
            (false, _) => "backtracking",
        }
    }

    fn next_label(&mut self) -> String {
        self.networks += 1;
        match self.networks {
            1 => "counting tours".to_string(),
            part => format!("counting tours, part {part}"),
        }
    }

    /// A count that took no time, as a tally of one unit, so that only one shard reports it.
    pub fn settled(&mut self, count: u64) -> Result<BigUint> {
        if count == 0 || !is_split(self.run) {
            return Ok(count.into());
        }
        let tally = self.run.tally(&self.next_label(), 1, |_| {
            let mut tally = Tally::default();
            tally.add("tours", count);
            Ok(tally)
        })?;
        Ok(tally.get("tours"))
    }

    pub fn circuits(&mut self, network: &Network) -> Result<BigUint> {
        let run = self.run;
        run.check()?;
        let incidence = Incidence::new(network);
        let (mut root, mut outcome) = Partial::new(network, &incidence);
        if outcome == Outcome::Open {
            if !is_split(run)
                && let Some(count) = backtrack::count_within(&root, QUICK_NODES, run)?
            {
                self.has_backtracked |= count > 0;
                return Ok(count.into());
            }
            outcome = backtrack::probe(&mut root, network.links.len(), run)?;
        }
        if outcome != Outcome::Open {
            return self.settled(u64::from(outcome == Outcome::Circuit));
        }
        let nodes = backtrack::estimate_nodes(&mut root, DESCENTS, run)?;
        log::debug!("backtracking would take about {nodes:.1e} nodes");
        let search = Search { root, nodes, label: self.next_label(), run };
        let sweep = sweep::plan(&search.root.remainder(), nodes * STATES_PER_NODE, run)?;
        let (count, swept) =
            if is_split(run) { search.count_in_parts(sweep) } else { search.race(sweep) }?;
        *(if swept { &mut self.has_swept } else { &mut self.has_backtracked }) = true;
        Ok(count)
    }
}

/// The completions of an open partial circuit. Each count comes with whether a sweep made it.
struct Search<'a> {
    root: Partial<'a>,
    /// The estimated nodes of backtracking.
    nodes: f64,
    label: String,
    run: &'a Run,
}

impl Search<'_> {
    fn backtrack(&self, budget: u64) -> Result<Option<(BigUint, bool)>> {
        let least = if is_split(self.run) { MAX_UNITS / 4 } else { 16 };
        let units = (self.nodes as usize / 2000).clamp(least, MAX_UNITS);
        let count = backtrack::count_in_units(&self.root, (&self.label, units), budget, self.run)?;
        Ok(count.map(|count| (count, false)))
    }

    fn backtrack_to_the_end(&self) -> Result<(BigUint, bool)> {
        Ok(self.backtrack(u64::MAX)?.expect("an unlimited search ends with a count"))
    }

    fn race(&self, sweep: Option<Box<dyn Sweep>>) -> Result<(BigUint, bool)> {
        match sweep.map(|sweep| self.take_turns(sweep)) {
            Some(Ok(Some(count))) => Ok(count),
            Some(Err(Error::Stopped(stop @ Stop::Memory { limit, .. }))) => {
                // Backtracking needs no memory. It gets a few times the work that was lost.
                let is_worth_trying = self.nodes <= limit as f64;
                let count = if is_worth_trying { self.backtrack(limit)? } else { None };
                count.ok_or(Error::Stopped(stop))
            }
            Some(Err(error)) => Err(error),
            _ if self.nodes >= ENDLESS_NODES => {
                let limit = self.run.memory_limit();
                Err(Error::Stopped(Stop::Memory { needed: BEYOND_ANY_MEMORY, limit }))
            }
            _ => self.backtrack_to_the_end(),
        }
    }

    /// `None` if the sweep turns out to be unable.
    fn take_turns(&self, mut sweep: Box<dyn Sweep>) -> Result<Option<(BigUint, bool)>> {
        let mut budget = (self.nodes as u64).max(QUICK_NODES * 16);
        loop {
            match sweep.prepare(budget / 2, self.run)? {
                Readiness::Ready => return Ok(Some((sweep.count(&self.label, self.run)?, true))),
                Readiness::TooManyEnds => return Ok(None),
                Readiness::Unfinished => {}
            }
            budget = budget.saturating_mul(8);
            if let Some(count) = self.backtrack(budget)? {
                return Ok(Some(count));
            }
        }
    }

    /// A tally cannot be abandoned, so the choice is made before any starts.
    fn count_in_parts(&self, sweep: Option<Box<dyn Sweep>>) -> Result<(BigUint, bool)> {
        if let Some(mut sweep) = sweep
            && (self.nodes > SHAREABLE_NODES as f64
                || backtrack::count_within(&self.root, SHAREABLE_NODES, self.run)?.is_none())
            && sweep.prepare((self.nodes as u64 / 16).max(8 * SHAREABLE_NODES), self.run)?
                == Readiness::Ready
        {
            return Ok((sweep.count_in_slices(&self.label, self.run)?, true));
        }
        self.backtrack_to_the_end()
    }
}
