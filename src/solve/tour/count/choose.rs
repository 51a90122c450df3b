//! Counts the circuits of a network by whichever method suits it.
//!
//! Backtracking costs about as much as there are circuits, and a sweep about as much as its
//! frontier has states. Neither is known beforehand, so the two share a portfolio, and restart
//! under growing budgets. The cost of inclusion-exclusion is known, and it takes over once the
//! budget comes near that. Budgets are counted in nodes and profiles, never in seconds.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::backtrack::{self, MAX_UNITS, Outcome, Partial};
use super::inclusion_exclusion::InclusionExclusion;
use super::sweep::{self, Preparation};
use crate::algo::portfolio::{Outlook, Portfolio, Strategy};
use crate::algo::slices::in_growing_slices;
use crate::algo::symmetry::search::Permutation;
use crate::kernel::error::{Error, Result, Stop};
use crate::run::{Run, Tally};
use crate::solve::tour::conflict_sweep::{ConflictSweep, Longest, METHOD as SWEEP};
use crate::solve::tour::quotient::network::Network;

/// A search of this many nodes is over before a sweep is planned.
const QUICK_NODES: u64 = 1 << 7;
/// A search of this many nodes is shared out evenly in less time than a sweep's slices lose.
const SHAREABLE_NODES: u64 = 1 << 21;
/// The least budget of a sweep's first attempt.
const FIRST_PROFILES: f64 = 30_000.0;
/// Each attempt has so many times the last one's budget, which keeps the work lost to restarts
/// small.
const RESTART_GROWTH: f64 = 8.0;
/// The work, in about nanoseconds, that pays for a profile of a sweep's budget.
const WORK_PER_PROFILE: u64 = 1 << 10;
/// Backtracking follows a failed sweep with so many nodes for each profile of its budget.
const NODES_PER_PROFILE: u64 = 16;
/// Against a sweep with conflicts: the nodes of backtracking's first attempt, and the work of each.
const FIRST_NODES: u64 = 1 << 15;
const WORK_PER_NODE: u64 = 1600;
/// The work allowed to the search for symmetries, for each node that they could save.
const SYMMETRY_WORK_PER_NODE: f64 = 128.0;
/// The estimated work of the search for symmetries, for each link.
const SYMMETRY_WORK_PER_LINK: u64 = 4000;
const MOST_SYMMETRY_WORK: f64 = 1e7;
/// The estimated nodes in a unit of backtracking.
const NODES_PER_UNIT: usize = 2000;
/// The additions of inclusion-exclusion that take as long as a profile does, in both passes over a
/// dense graph.
const ADDITIONS_PER_PROFILE: f64 = 20_000.0;
/// No computer ends a search that is estimated at this many nodes.
const ENDLESS_NODES: f64 = 1e24;
/// The random descents that make the estimate.
const DESCENTS: u32 = 16;
/// The memory reported for a frontier that is too wide even to write down.
pub const BEYOND_ANY_MEMORY: u64 = u64::MAX;

pub const BACKTRACKING: &str = "backtracking";
const SIGNED_SUM: &str = "inclusion-exclusion";

/// A count, and the method that made it.
type Counted = (BigUint, &'static str);

/// How a race ended: with a count, with `None` if the sweep gave up, or with what stopped the
/// sweep.
type Raced = Result<Option<Counted>>;

/// Counts networks, and remembers how.
pub struct Counter<'a> {
    pub run: &'a Run,
    /// The tallies made so far, which gives each a label of its own.
    networks: u32,
    methods: BTreeSet<&'static str>,
}

impl<'a> Counter<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, networks: 0, methods: BTreeSet::new() }
    }

    pub fn method(&self) -> String {
        match self.methods.is_empty() {
            true => BACKTRACKING.to_string(),
            false => Vec::from_iter(self.methods.iter().copied()).join(" and "),
        }
    }

    pub fn has_swept(&self) -> bool {
        self.methods.contains(SWEEP)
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
        if count == 0 || !self.run.is_split() {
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
        let incidence = network.incidence();
        let (mut root, mut outcome) = Partial::new(network, &incidence);
        if outcome == Outcome::Open {
            if !run.is_split()
                && let Some(count) = backtrack::count_within(&root, QUICK_NODES, run)?
            {
                self.methods.extend((count > 0).then_some(BACKTRACKING));
                return Ok(count.into());
            }
            outcome = backtrack::probe(&mut root, network.links.len(), run)?;
        }
        // A sweep cannot close a path by one link, which only circuits of any length allow.
        let (mut closed, mut is_whole) = (0, true);
        while outcome == Outcome::Open
            && let Some(link) = root.closing_link()
        {
            let mark = root.mark();
            closed += u64::from(root.decide(link, true) == Outcome::Circuit);
            root.undo(mark);
            (outcome, is_whole) = (root.decide(link, false), false);
        }
        let closed = self.settled(closed + u64::from(outcome == Outcome::Circuit))?;
        if outcome != Outcome::Open {
            return Ok(closed);
        }
        let nodes = backtrack::estimate_nodes(&mut root, DESCENTS, run)?;
        log::debug!("backtracking would take about {nodes:.1e} nodes");
        // Stored checkpoints and shards number their units without regard to symmetry.
        let work = (nodes * SYMMETRY_WORK_PER_NODE).min(MOST_SYMMETRY_WORK) as u64;
        let group = match is_whole
            && !run.is_split()
            && work > SYMMETRY_WORK_PER_LINK * network.links.len() as u64
        {
            true => backtrack::symmetries(network, work)?,
            false => Vec::new(),
        };
        let (nodes, label) = (nodes / (group.len() + 1) as f64, self.next_label());
        let (rest, signed_sum) = (root.remainder(), InclusionExclusion::new(network));
        let search = Search { rest, signed_sum, root, group, nodes, label, run };
        let (count, method) = match run.is_split() {
            true => search.count_in_parts(),
            false if network.conflicts.is_empty() => search.race(),
            false => search.race_with_conflicts(network),
        }?;
        self.methods.insert(method);
        Ok(count + closed)
    }
}

/// The completions of an open partial circuit.
struct Search<'a> {
    root: Partial<'a>,
    /// Symmetries that keep the completions.
    group: Vec<Permutation>,
    /// The same as a network, for the sweep.
    rest: Network,
    signed_sum: Option<InclusionExclusion>,
    /// The estimated nodes of backtracking.
    nodes: f64,
    label: String,
    run: &'a Run,
}

impl Search<'_> {
    fn backtrack(&self, budget: u64) -> Result<Option<Counted>> {
        let least = if self.run.is_split() { MAX_UNITS / 4 } else { 16 };
        let units = (self.nodes as usize / NODES_PER_UNIT).clamp(least, MAX_UNITS);
        let count = backtrack::count_in_units(
            (&self.root, &self.group),
            (&self.label, units),
            budget,
            self.run,
        )?;
        Ok(count.map(|count| (count, BACKTRACKING)))
    }

    fn backtrack_to_the_end(&self) -> Result<Counted> {
        Ok(self.backtrack(u64::MAX)?.expect("an unlimited search ends with a count"))
    }

    /// The budget of profiles at which inclusion-exclusion is the better choice.
    fn signed_sum_budget(&self) -> u64 {
        self.signed_sum
            .as_ref()
            .map_or(u64::MAX, |s| (s.additions() / ADDITIONS_PER_PROFILE) as u64)
    }

    /// Counts by a method that needs no memory, however long it takes.
    fn without_sweep(&self) -> Result<Counted> {
        match self.signed_sum.as_ref().filter(|_| self.signed_sum_budget() as f64 <= self.nodes) {
            Some(signed_sum) => Ok((signed_sum.count(&self.label, self.run)?, SIGNED_SUM)),
            None => self.backtrack_to_the_end(),
        }
    }

    fn race(&self) -> Result<Counted> {
        match self.race_with_sweep() {
            Ok(Some(count)) => Ok(count),
            Err(Error::Stopped(stop @ Stop::Memory { limit, .. })) => {
                // The other methods get a few times the work that was lost.
                let count = match self.nodes <= limit as f64 {
                    true => self.backtrack(limit)?,
                    false if self.signed_sum_budget() <= limit / 8 => Some(self.without_sweep()?),
                    false => None,
                };
                count.ok_or(Error::Stopped(stop))
            }
            Err(error) => Err(error),
            Ok(None) if self.nodes >= ENDLESS_NODES && self.signed_sum.is_none() => {
                let limit = self.run.memory_limit();
                Err(Error::Stopped(Stop::Memory { needed: BEYOND_ANY_MEMORY, limit }))
            }
            Ok(None) => self.without_sweep(),
        }
    }

    /// The sweep counts the longest circuits, which settles the count unless they are too long.
    fn race_with_conflicts(&self, network: &Network) -> Result<Counted> {
        // The sweep takes a forced link to be no move, with no parity and no conflicts.
        let mut links = network.links.iter().zip(&network.conflicts);
        let forces_move =
            links.any(|(link, rivals)| link.forced && (link.odd || !rivals.is_empty()));
        let sweep =
            (!forces_move && !network.has_any_length()).then(|| ConflictSweep::new(network));
        let Some(sweep) = sweep.flatten() else { return self.race() };
        let count = |mut swept: Vec<Longest>| match swept.pop()? {
            Some((best, _)) if best.score > i64::from(network.length) => None,
            Some((best, _)) if best.score == i64::from(network.length) => Some((best.count, SWEEP)),
            _ => Some((BigUint::ZERO, SWEEP)),
        };
        let swept =
            |raced: &mut Option<Raced>, swept: Option<_>| *raced = Some(Ok(swept.and_then(count)));
        let sweeps = [sweep];
        let portfolio = Portfolio::new()
            .with("tour-count-backtracking", || {
                Some(self.backtracking(FIRST_NODES * WORK_PER_NODE, WORK_PER_NODE))
            })
            .with("uncrossed-count-sweep", || Some(ConflictSweep::strategy(&sweeps, false, swept)));
        self.play(portfolio)?.map_or_else(|| self.race(), Ok)
    }

    /// `None` if no sweep can hold the frontier, or inclusion-exclusion is quicker than one.
    fn race_with_sweep(&self) -> Raced {
        let first = ((2.0 * self.nodes).max(FIRST_PROFILES) * WORK_PER_PROFILE as f64) as u64;
        let sweeping = |raced: &mut Option<Raced>, slice: u64, _: &Run| {
            let budget = slice / WORK_PER_PROFILE;
            *raced =
                match sweep::prepare(&self.rest, budget.min(self.signed_sum_budget()), self.run) {
                    Ok(Preparation::Ready(sweep)) => {
                        Some(sweep.count(&self.label, self.run).map(|count| Some((count, SWEEP))))
                    }
                    Ok(Preparation::OverBudget) if budget < self.signed_sum_budget() => None,
                    Ok(Preparation::OverBudget | Preparation::TooWide) => Some(Ok(None)),
                    Err(error) => Some(Err(error)),
                };
            Ok(Outlook::EVEN)
        };
        let portfolio = Portfolio::new()
            .with("tour-count-sweep", || Some(in_growing_slices(first, RESTART_GROWTH, sweeping)))
            .with("tour-count-backtracking", || {
                Some(self.backtracking(first, WORK_PER_PROFILE / NODES_PER_PROFILE))
            });
        self.play(portfolio)
    }

    fn backtracking(&self, first: u64, work_per_node: u64) -> impl Strategy<Option<Raced>> {
        in_growing_slices(first, RESTART_GROWTH, move |raced: &mut Option<Raced>, slice, _| {
            *raced = self.backtrack(slice / work_per_node)?.map(|count| Ok(Some(count)));
            Ok(Outlook::EVEN)
        })
    }

    /// Runs the strategies one at a time, since each uses all the threads and memory of `self.run`.
    fn play(&self, portfolio: Portfolio<Option<Raced>>) -> Raced {
        let mut raced = None;
        portfolio.run(&mut raced, &self.run.part(None, 1))?;
        raced.unwrap_or(Ok(None))
    }

    /// A tally cannot be abandoned, so the choice is made before any starts.
    fn count_in_parts(&self) -> Result<Counted> {
        let is_long = self.nodes > SHAREABLE_NODES as f64
            || backtrack::count_within(&self.root, SHAREABLE_NODES, self.run)?.is_none();
        if !is_long {
            return self.backtrack_to_the_end();
        }
        let budget =
            (self.nodes as u64 / 16).max(8 * SHAREABLE_NODES).min(self.signed_sum_budget());
        match sweep::prepare(&self.rest, budget, self.run)? {
            Preparation::Ready(sweep) => Ok((sweep.count_in_slices(&self.label, self.run)?, SWEEP)),
            Preparation::OverBudget | Preparation::TooWide => self.without_sweep(),
        }
    }
}
