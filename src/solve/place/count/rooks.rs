//! Rook polynomials: counting placements in which every item lies on at most two lines.
//!
//! The lines are then the vertices of a graph, the items its edges, and a placement a matching.
//! That covers rooks and bishops, with holes and on a torus, and under any symmetry, where an orbit
//! of lines is a vertex and a piece on a mirror a loop.
//!
//! The lines are taken in turn. Two earlier lines that meet every later line alike can stand in for
//! each other, so a state need only say how many of each such class are still free. A staircase
//! board has one class, which gives the classical recurrence; each irregularity may add another.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

use crate::algo::frontier::{Best, Maximum, Specification, Sweep, Transition};
use crate::algo::graph::{Lists, components};
use crate::kernel::error::Result;
use crate::kernel::question::place::Limits;
use crate::run::Run;
use crate::solve::place::choices::Choices;

/// Past these, the lines are not staircases, and another method does better.
const MAX_CLASSES: usize = 40;
const MAX_LINES: usize = 10_000;
const MAX_STATES: f64 = 1e9;

/// So many items of one size that join a line to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Link {
    to: u32,
    size: u32,
    ways: u64,
}

/// What taking one line does.
struct Step {
    /// Its items that lie on no other line, and on a line of each earlier class.
    alone: Vec<Link>,
    with_class: Vec<Vec<Link>>,
    /// The new class of each earlier one, then of this line; `None` if no later line meets it.
    successors: Vec<Option<usize>>,
    classes: usize,
}

pub struct Plan {
    steps: Vec<Step>,
    /// The sum over the steps of the states that there can be.
    states: f64,
}

impl Plan {
    /// `None` if an item lies on more than two lines, or the lines fall into too many classes.
    pub fn new(choices: &Choices) -> Option<Self> {
        let lines_of = Lists::inverse(choices.items.len(), &choices.cliques);
        let mut links = vec![Vec::new(); choices.cliques.len()];
        for item in 0..choices.items.len() as u32 {
            let link = |to| Link { to, size: choices.size(item), ways: 1 };
            match *lines_of.of(item) {
                [] => links.push(vec![link(links.len() as u32)]),
                [line] => links[line as usize].push(link(line)),
                [a, b] => [(a, b), (b, a)]
                    .into_iter()
                    .for_each(|(from, to)| links[from as usize].push(link(to))),
                _ => return None,
            }
        }
        let count = Some(links.len()).filter(|&count| count <= MAX_LINES)?;
        for own in &mut links {
            own.sort_unstable();
            *own = own
                .chunk_by(|a, b| a == b)
                .map(|same| Link { ways: same.len() as u64, ..same[0] })
                .collect();
        }
        // A rank and a file in turn suits holes along a diagonal.
        let alternating =
            (0..count).map(|step| (step / 2 + step % 2 * count.div_ceil(2)) as u32).collect();
        let plans = greedy_order(&links)
            .into_iter()
            .chain([alternating])
            .filter_map(|order| Self::follow(&links, &order));
        plans.filter(|plan| plan.states <= MAX_STATES).min_by(|a, b| a.states.total_cmp(&b.states))
    }

    fn follow(links: &[Vec<Link>], order: &[u32]) -> Option<Self> {
        let mut step_of = vec![0; order.len()];
        (0..).zip(order).for_each(|(step, &line)| step_of[line as usize] = step);
        let ahead = |(step, &line): (u32, &u32)| {
            let renamed = links[line as usize]
                .iter()
                .map(|link| Link { to: step_of[link.to as usize], ..*link });
            let mut ahead: Vec<_> = renamed.filter(|link| link.to >= step).collect();
            ahead.sort_unstable();
            ahead
        };
        let ahead: Vec<_> = (0..).zip(order).map(ahead).collect();
        let mut plan = Self { steps: Vec::new(), states: 0.0 };
        // Each class as its links to the lines to come, and its number of lines.
        let mut classes: Vec<(&[Link], u32)> = Vec::new();
        for (step, own) in (0..).zip(&ahead) {
            classes.push((own, 1));
            let (mut with_class, mut successors) = (Vec::new(), Vec::new());
            let mut next: Vec<(&[Link], u32)> = Vec::new();
            for &(links, lines) in &classes {
                let (now, later) = links.split_at(links.partition_point(|link| link.to == step));
                with_class.push(now.to_vec());
                successors.push((!later.is_empty()).then(|| {
                    let class =
                        next.iter().position(|class| class.0 == later).unwrap_or(next.len());
                    next.resize(next.len().max(class + 1), (later, 0));
                    next[class].1 += lines;
                    class
                }));
            }
            classes = Some(next).filter(|next| next.len() <= MAX_CLASSES)?;
            plan.states += classes.iter().map(|class| f64::from(class.1 + 1)).product::<f64>();
            plan.steps.push(Step {
                alone: with_class.pop()?,
                with_class,
                successors,
                classes: classes.len(),
            });
        }
        Some(plan)
    }

    /// The best placements whose number of pieces is within the limits.
    pub fn count(&self, choices: &Choices, limits: Limits, run: &Run) -> Result<Option<Best>> {
        let (weight, forced) = (choices.problem.armies[0].weight, choices.forced.len() as u64);
        let matchings = Matchings { steps: &self.steps, weight, forced, limits };
        let total = Sweep::new(matchings, Maximum::default(), false).finish(run)?;
        Ok(Maximum::default().best(&total))
    }
}

struct Matchings<'a> {
    steps: &'a [Step],
    weight: i64,
    /// The pieces that every placement has.
    forced: u64,
    limits: Limits,
}

impl Matchings<'_> {
    /// Past the lower limit, with no upper one, the number of pieces no longer matters.
    fn noted(&self, pieces: u64) -> u64 {
        pieces.min(self.limits.at_most.map_or(self.limits.at_least, |_| u64::MAX))
    }
}

impl Specification for Matchings<'_> {
    /// The free lines of each class, and the pieces so far.
    type State = (Vec<u32>, u64);
    type Choice = ();

    const WORK_PER_STATE: u64 = 500;

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn start(&self) -> (Self::State, i64) {
        ((Vec::new(), self.noted(self.forced)), self.weight * self.forced as i64)
    }

    fn transitions(
        &self,
        step: usize,
        (free, pieces): &Self::State,
        mut visit: impl FnMut(Transition<Self::State, ()>),
    ) {
        let step = &self.steps[step];
        let mut carried = vec![0u32; step.classes];
        for (lines, successor) in free.iter().zip(&step.successors) {
            successor.iter().for_each(|&class| carried[class] += lines);
        }
        let mut reach = |class: Option<usize>, change: i32, size: u32, multiplicity: u64| {
            let pieces = self.noted(pieces + u64::from(size));
            if self.limits.at_most.is_none_or(|most| pieces <= most) {
                let mut free = carried.clone();
                if let Some(class) = class {
                    free[class] = free[class].wrapping_add_signed(change);
                }
                let score = self.weight * i64::from(size);
                visit(Transition { to: Some((free, pieces)), choice: (), score, multiplicity });
            }
        };
        reach(step.successors[free.len()], 1, 0, 1);
        step.alone.iter().for_each(|link| reach(None, 0, link.size, link.ways));
        for (class, &lines) in free.iter().enumerate().filter(|free| *free.1 > 0) {
            for link in &step.with_class[class] {
                reach(step.successors[class], -1, link.size, link.ways * u64::from(lines));
            }
        }
    }

    fn accepts(&self, state: &Self::State) -> bool {
        self.limits.admit(state.1)
    }

    fn heap_bytes(state: &Self::State) -> u64 {
        size_of_val(&state.0[..]) as u64
    }
}

/// Component by component, always the line that leaves the fewest classes, and of those the
/// longest. Classes are told apart by hashes here, which can only spoil the order, not the count.
fn greedy_order(links: &[Vec<Link>]) -> Option<Vec<u32>> {
    let hash = |link: &Link| {
        let mixed = FxBuildHasher.hash_one(link);
        (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    };
    let edges =
        (0..).zip(links).flat_map(|(from, own)| own.iter().map(move |link| [from, link.to]));
    let component = components(links.len(), edges);
    let others = |line: u32| links[line as usize].iter().filter(move |link| link.to != line);
    let mut waiting: Vec<u32> = (0..links.len() as u32).collect();
    waiting.sort_by_key(|&line| (component[line as usize], !others(line).count()));
    // For each line, the sum of the hashes of its links to the lines still waiting.
    let mut sums: Vec<u64> = (0..links.len() as u32)
        .map(|line| others(line).map(hash).fold(0, u64::wrapping_add))
        .collect();
    let mut classes: Vec<(u32, FxHashMap<u32, u64>)> = Vec::new();
    let (mut order, mut after) = (Vec::new(), Vec::new());
    while let Some(&first) = waiting.first() {
        let peers =
            waiting.partition_point(|&line| component[line as usize] == component[first as usize]);
        let classes_after = |&place: &usize| {
            let line = waiting[place];
            after.clear();
            after.extend(classes.iter().map(|(member, hashes)| {
                sums[*member as usize].wrapping_sub(*hashes.get(&line).unwrap_or(&0))
            }));
            after.extend([sums[line as usize], 0]);
            after.sort_unstable();
            after.dedup();
            after.len()
        };
        let line = waiting.remove((0..peers).min_by_key(classes_after)?);
        let mut hashes: FxHashMap<u32, u64> = FxHashMap::default();
        for link in others(line) {
            let sum = &mut sums[link.to as usize];
            *sum = sum.wrapping_sub(hash(&Link { to: line, ..*link }));
            let own = hashes.entry(link.to).or_default();
            *own = own.wrapping_add(hash(link));
        }
        classes.push((line, hashes));
        classes.retain(|class| sums[class.0 as usize] != 0);
        classes.sort_by_key(|class| sums[class.0 as usize]);
        classes.dedup_by_key(|class| sums[class.0 as usize]);
        order.push(Some(line).filter(|_| classes.len() <= MAX_CLASSES)?);
    }
    Some(order)
}
