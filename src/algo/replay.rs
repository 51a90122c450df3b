//! Turns the record of a backtracking search into a `tree` step.
//!
//! An engine reasons in its own way, and records only where it splits and where a branch ends. Those
//! cases go to the checker's propagation. A case that this closes sooner is skipped, and one that it
//! leaves open is split further. So the step is valid whatever the engine does.

use super::pseudo_boolean::{Contradiction, Decision, Trail};
use crate::kernel::check::tree::Tree;
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::error::{Error, Result};
use crate::kernel::proof::{Step, Tally};

/// What a search does, in order. It ends by closing the whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<C> {
    /// The search goes into the branch that has this choice.
    Open(C),
    /// The innermost branch has no solution, and the search goes on without its choice.
    Close,
}

impl<C> Event<C> {
    pub fn map<D>(self, convert: impl FnOnce(C) -> D) -> Event<D> {
        match self {
            Self::Open(choice) => Event::Open(convert(choice)),
            Self::Close => Event::Close,
        }
    }
}

/// The events of a search since they were last taken, if it keeps any.
pub type Events<C> = Option<Vec<Event<C>>>;

/// Adds an event, if any are kept.
#[inline]
pub fn note<C>(events: &mut Events<C>, event: Event<C>) {
    if let Some(events) = events {
        events.push(event);
    }
}

/// Takes the events that are kept, with each choice converted.
pub fn take<C, D>(events: &mut Events<C>, convert: impl Fn(C) -> D) -> Vec<Event<D>> {
    events.iter_mut().flat_map(|all| all.drain(..)).map(|event| event.map(&convert)).collect()
}

/// What a `tree` step needs beside its cases. Constraints are numbered as on the trail.
pub struct Setting<'a> {
    pub trail: Trail<'a>,
    pub rows: Vec<u32>,
    pub tallies: Vec<Tally>,
}

pub struct Replay<'a> {
    setting: Setting<'a>,
    symmetries: Vec<Vec<Var>>,
    tree: Tree,
    cases: Vec<Lit>,
    /// For each branch that the search has open: the depth of the tree within it.
    depths: Vec<usize>,
    /// The tree is being split further, until it is less deep than this.
    closing: usize,
    /// The work of choosing those splits.
    own_work: u64,
}

/// The depth of a branch that the tree has already refuted.
const SKIPPED: usize = usize::MAX;

fn defect(why: String) -> Error {
    Error::failed(format!("a defect: the record of a search cannot be replayed: {why}"))
}

impl<'a> Replay<'a> {
    pub fn new(setting: Setting<'a>, symmetries: Vec<Vec<Var>>) -> Result<Self> {
        let trail = &setting.trail;
        let cited = |numbers: &[u32]| Vec::from_iter(numbers.iter().map(|&x| trail.constraint(x)));
        let tally = |tally: &Tally| (trail.constraint(tally.budget), cited(&tally.sum));
        let tallies = Vec::from_iter(setting.tallies.iter().map(tally));
        let (variables, fixed) = (trail.system().variables, Vec::from_iter(trail.fixed()));
        let tree = Tree::new(variables, &cited(&setting.rows), &tallies, &symmetries, &fixed);
        let (tree, cases) = (tree.map_err(defect)?, Vec::new());
        Ok(Self {
            setting,
            symmetries,
            tree,
            cases,
            depths: vec![1],
            closing: SKIPPED,
            own_work: 0,
        })
    }

    /// About the nanoseconds spent.
    pub fn work(&self) -> u64 {
        self.tree.work + self.own_work
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// Whether the next event is wanted. If not, [`Self::split`] is.
    pub fn is_ready(&self) -> bool {
        (1..self.closing).contains(&self.tree.depth())
    }

    pub fn follow(&mut self, event: Event<Lit>) -> Result<()> {
        let depth = self.tree.depth();
        let Event::Open(literal) = event else {
            self.closing = self.depths.pop().unwrap_or(1);
            return Ok(());
        };
        let is_open = self.depths.last().is_some_and(|&wanted| wanted <= depth);
        self.closing = SKIPPED;
        self.depths.push(match self.tree.value(literal) {
            None if is_open => depth + 1,
            Some(true) if is_open => depth,
            _ => SKIPPED,
        });
        if self.depths.last() == Some(&(depth + 1)) { self.assume(literal) } else { Ok(()) }
    }

    fn assume(&mut self, literal: Lit) -> Result<()> {
        self.cases.push(literal);
        self.tree.assume(literal).map_err(defect)
    }

    /// Gives the proof if the tree is refuted. Otherwise splits on a variable of the unmet
    /// constraint that has the fewest to choose from.
    pub fn split(&mut self) -> Result<Decision> {
        let (Setting { trail, rows, tallies }, tree) = (&mut self.setting, &self.tree);
        if tree.depth() == 0 {
            let step = Step::Tree {
                rows: std::mem::take(rows),
                tallies: std::mem::take(tallies),
                symmetries: std::mem::take(&mut self.symmetries),
                cases: std::mem::take(&mut self.cases),
            };
            let steps = trail.close(Contradiction::new(step, trail.fixed()));
            return steps.map(Decision::Refuted).ok_or_else(|| defect("a case is open".into()));
        }
        let mut scarcest = (usize::MAX, None);
        for &number in tallies.iter().flat_map(|tally| &tally.sum).chain(&*rows) {
            let constraint = trail.constraint(number);
            let Some(lower @ 1..) = constraint.lower else { continue };
            let with = |value| {
                constraint.terms().iter().filter(move |term| tree.value(term.0.into()) == value)
            };
            self.own_work += 2 * constraint.terms().len() as u64;
            if with(Some(true)).map(|term| term.1).sum::<i64>() < lower {
                scarcest = scarcest.min((with(None).count(), with(None).next().map(|term| term.0)));
            }
        }
        let variables = || Var::all(trail.system().variables);
        match scarcest.1.or_else(|| variables().find(|&each| tree.value(each.into()).is_none())) {
            Some(variable) => self.assume(variable.positive()).map(|()| Decision::Undecided),
            None => {
                let values = variables().map(|each| tree.value(each.into()) == Some(true));
                Ok(Decision::Solution(values.collect()))
            }
        }
    }
}
