//! The search over components, on a stack of its own so that it can pause at any node.
//!
//! A component is asked for its best solutions that reach a floor. The answer is exact if there are
//! any, and so may be cached whatever the floor was. Its two branches are summed, and each branch
//! is the product of the components that it falls into. Those are asked in turn, each for what the
//! floor leaves after the earlier ones' scores and the later ones' bounds.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::Counter;
use super::bound::{Bounder, Guess};
use super::branching::{self, Branch, FailFirst};
use super::cache::{Cache, Value};
use super::decomposition::Decomposition;
use super::formula::{Conflict, Formula, Node};
use super::rows::Rows;
use super::set::Set;
use crate::algo::frontier::{Best, Ways};
use crate::algo::program::Program;
use crate::kernel::error::Result;
use crate::run::Run;

/// The work between two looks at the clock.
const WORK_PER_CHECK: u64 = 1 << 20;
/// The most that the cache holds, unless the run allows less.
const MAX_CACHE_BYTES: u64 = 1 << 32;
/// The work before the first look for a decomposition. Each later look comes after so many times as
/// much, and takes a part in so many of the work until then.
const FIRST_REVIEW: u64 = 1 << 18;
const REVIEW_GROWTH: u64 = 4;
const REVIEW_PART: u64 = 3;
/// The count starts again for a decomposition that promises to be so many times cheaper.
const WORTH_A_RESTART: f64 = 1.5;
/// The work of a node, about. Until a component has more solutions than there have been nodes, the
/// cache gains little, and failing early is the better guide.
const WORK_PER_NODE: f64 = 1000.0;

/// One branch of a component, as far as it has been multiplied out.
struct Product {
    value: Value,
    /// The components that are still to come are `pending[start..]`.
    start: usize,
    /// The sum of their bounds.
    most: i64,
}

/// A component that is being counted.
struct Frame<const W: usize> {
    node: Node<W>,
    /// What the bound fixed, for both branches.
    fixed: [Set<W>; 2],
    guess: Option<Box<Guess>>,
    branch: Branch,
    branches_begun: u8,
    /// The branches so far. Its score is the floor until one of them reaches that.
    sum: Value,
    /// `None` between the branches.
    product: Option<Product>,
}

pub struct Search<const W: usize> {
    formula: Formula<W>,
    /// `None` for a plain count, where every score and floor is 0.
    bounder: Option<Bounder>,
    decomposition: Option<Decomposition>,
    fail_first: FailFirst,
    cache: Cache,
    floor: i64,
    /// The whole formula as a product; `None` once that is known to fall short.
    root: Option<Product>,
    frames: Vec<Frame<W>>,
    /// Components that wait for their turn, each with a bound on its score.
    pending: Vec<(Node<W>, i64)>,
    largest: f64,
    work: u64,
    next_review: u64,
    random: Xoshiro256PlusPlus,
}

impl<const W: usize> Search<W> {
    pub fn new(program: &Program, rows: &Rows, floor: i64, run: &Run) -> Self {
        let weights = &program.weights[1..];
        let formula = Formula::new(weights.len(), rows);
        let mut search = Self {
            bounder: program.has_objective().then(|| Bounder::new(&formula, weights)),
            decomposition: None,
            fail_first: FailFirst::new(&formula),
            cache: Cache::new((run.memory_limit() / 4).min(MAX_CACHE_BYTES)),
            floor,
            root: None,
            frames: Vec::new(),
            pending: Vec::new(),
            largest: 0.0,
            work: 0,
            next_review: if program.has_objective() { u64::MAX } else { FIRST_REVIEW },
            random: run.random(0),
            formula,
        };
        search.start();
        search
    }

    /// Goes to the root. What the cache holds stays true.
    fn start(&mut self) {
        self.frames.clear();
        self.pending.clear();
        let root = self.formula.root();
        self.root = self.multiply_out(root, [Set::EMPTY; 2], root.open);
    }

    /// Looks for a better decomposition, for a while that grows with the work so far.
    fn review(&mut self, run: &Run) -> Result<()> {
        let end = self.work + if self.is_crowded() { self.next_review / REVIEW_PART } else { 0 };
        let mut cost = self
            .decomposition
            .as_ref()
            .map_or(Decomposition::useful_cost(self.formula.links.len()), |own| {
                own.cost / WORTH_A_RESTART
            });
        while self.work < end {
            run.check()?;
            self.work += (self.formula.links.len() + self.formula.rows.len()).pow(2) as u64;
            let found = Decomposition::new(&self.formula, &mut self.random, &mut self.work);
            if let Some(found) = found.filter(|found| found.cost < cost) {
                (cost, self.decomposition) = (found.cost, Some(found));
                self.start();
            }
        }
        self.next_review = self.next_review.saturating_mul(REVIEW_GROWTH);
        Ok(())
    }

    /// Gives the values, and puts the components that are left on the pending stack, so that the
    /// largest comes off last. `None` at a conflict.
    fn multiply_out(
        &mut self,
        from: Node<W>,
        values: [Set<W>; 2],
        stale: Set<W>,
    ) -> Option<Product> {
        let mut node = from;
        self.work += 60 + u64::from(from.free.len() + from.open.len()) * (2 + W as u64);
        if let Err(Conflict(row)) = self.formula.assign(&mut node, values, stale) {
            row.into_iter().for_each(|row| self.fail_first.note_failure(row));
            return None;
        }
        let weights = self.bounder.as_ref().map(|bounder| &bounder.weights);
        let weight = |variable: usize| weights.map_or(0, |weights| weights[variable]);
        let score = weights.map_or(0, |_| (node.ones & from.free).iter().map(weight).sum());
        let (mut value, start) = (Value { score, ways: Ways::Small(1) }, self.pending.len());
        while let Some(component) = self.formula.take_component(&mut node) {
            let mut free = component.free;
            match free.pop().filter(|_| free.is_empty() && component.open.is_empty()).map(weight) {
                Some(0) => value.ways = value.ways.times(2),
                Some(weight) => value.score += weight.max(0),
                None => self.pending.push((component, 0)),
            }
        }

        let components = &mut self.pending[start..];
        if components.len() > 1 {
            components.sort_unstable_by_key(|component| !component.0.free.len());
            if let Some(bounder) = &mut self.bounder {
                let (_, later) = components.split_last_mut()?;
                later.iter_mut().for_each(|next| next.1 = bounder.most(&self.formula, &next.0));
            }
        }
        Some(Product { value, start, most: components.iter().map(|component| component.1).sum() })
    }

    /// The product that is being worked on, and the floor that it must reach.
    fn top(&mut self) -> (&mut Option<Product>, i64) {
        match self.frames.last_mut() {
            Some(frame) => (&mut frame.product, frame.sum.score),
            None => (&mut self.root, self.floor),
        }
    }

    /// Takes a component's value into the product that waits for it.
    fn deliver(&mut self, value: &Value) {
        let (slot, floor) = self.top();
        let Some(product) = slot else { return };
        if !value.ways.is_zero() && product.value.score + value.score + product.most >= floor {
            product.value.score += value.score;
            product.value.ways = product.value.ways.product(&value.ways);
        } else {
            let start = product.start;
            *slot = None;
            self.pending.truncate(start);
        }
    }

    /// Starts on a component, unless the cache or the bound settles it.
    fn enter(&mut self, node: Node<W>, floor: i64) {
        self.work += 150 + u64::from((node.open - self.formula.clauses).len()) * 8 * W as u64;
        let known = self.cache.get(&self.formula, &node);
        if let Some(value) = known.filter(|value| !value.ways.is_zero() || value.score <= floor) {
            return self.deliver(&value);
        }

        let sum = Value { score: floor, ways: Ways::Small(0) };
        let (mut fixed, mut guess) = ([Set::EMPTY; 2], None);
        let branch = if let Some(bounder) = &mut self.bounder {
            let Some(values) = bounder.fix(&self.formula, &node, floor) else {
                self.deliver(&sum);
                return self.cache.insert(&self.formula, &node, sum);
            };
            (fixed, guess) = (values, Some(Box::new(bounder.guess.clone())));
            let unfixed = Node { free: node.free - fixed[0] - fixed[1], ..node };
            let choices = if unfixed.free.is_empty() { &node } else { &unfixed };
            self.fail_first.choose_fractional(&self.formula, choices, &bounder.guess)
        } else if let Some(decomposition) = &self.decomposition {
            branching::by_rank(&self.formula, &node, &decomposition.ranks)
        } else {
            self.work += u64::from(node.free.len() + node.open.len()) * 16;
            self.fail_first.choose(&self.formula, &node)
        };
        let (branches_begun, product) = (0, None);
        self.frames.push(Frame { node, fixed, guess, branch, branches_begun, sum, product });
    }

    /// Adds up the top frame's finished branch, and goes on to its next or back to its parent.
    fn next_branch(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        if let Some(Product { value, .. }) = frame.product.take() {
            match frame.branch {
                Branch::Clause(_) if frame.branches_begun == 2 => {
                    frame.sum.ways.subtract(&value.ways)
                }
                _ if value.score > frame.sum.score => frame.sum = value,
                _ if value.score == frame.sum.score => frame.sum.ways.add(&value.ways),
                _ => {}
            }
        }
        frame.branches_begun += 1;
        let (mut node, mut values) = (frame.node, frame.fixed);
        match (frame.branch, frame.branches_begun) {
            (Branch::Literal((variable, first)), begun @ (1 | 2)) => {
                values[usize::from(first == (begun == 1))].insert(variable);
            }
            (Branch::Clause(row), 1) => node.open.remove(row),
            (Branch::Clause(row), 2) if !frame.sum.ways.is_zero() => {
                let [negative, positive] = self.formula.rows[row].groups[0].literals;
                node.open.remove(row);
                values = [positive & node.free, negative & node.free];
            }
            _ => return self.leave(),
        }
        if let Some((bounder, guess)) = self.bounder.as_mut().zip(frame.guess.as_ref()) {
            bounder.guess.values.copy_from_slice(&guess.values);
            bounder.guess.multipliers.copy_from_slice(&guess.multipliers);
        }
        let product = self.multiply_out(node, values, Set::EMPTY);
        *self.top().0 = product;
    }

    fn leave(&mut self) {
        let Some(Frame { node, sum, .. }) = self.frames.pop() else { return };
        self.largest = self.largest.max(sum.ways.roughly());
        self.deliver(&sum);
        self.cache.insert(&self.formula, &node, sum);
    }

    /// Does a little work, and says whether any is left.
    fn step(&mut self) -> bool {
        let (waiting, next) = (self.pending.len(), self.pending.last().copied());
        let is_at_root = self.frames.is_empty();
        let (product, floor) = self.top();
        match product.as_mut().filter(|product| product.start < waiting).zip(next) {
            Some((product, (node, most))) => {
                product.most -= most;
                let floor = floor - product.value.score - product.most;
                self.pending.pop();
                self.enter(node, floor);
            }
            None if is_at_root => return false,
            None => self.next_branch(),
        }
        true
    }
}

impl<const W: usize> Counter for Search<W> {
    fn advance(&mut self, work: u64, run: &Run) -> Result<bool> {
        let end = self.work().saturating_add(work);
        while self.work() < end {
            run.check()?;
            if self.work >= self.next_review {
                self.review(run)?;
            }
            let pause = end.min(self.work() + WORK_PER_CHECK).min(self.next_review);
            while self.step() {
                if self.work() >= pause {
                    break;
                }
            }
            if self.frames.is_empty() && self.pending.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn best(&self) -> Option<Best> {
        let Value { score, ways } = &self.root.as_ref()?.value;
        (*score >= self.floor).then(|| Best { score: *score, count: ways.to_big() })
    }

    fn work(&self) -> u64 {
        self.work + self.bounder.as_ref().map_or(0, Bounder::work)
    }

    fn largest_count(&self) -> f64 {
        self.largest
    }

    fn is_crowded(&self) -> bool {
        self.largest * WORK_PER_NODE > self.work() as f64
    }

    fn expected_work(&self) -> Option<f64> {
        self.decomposition.as_ref().map(|decomposition| decomposition.cost * WORK_PER_NODE / 4.0)
    }

    fn part_done(&self) -> f64 {
        let inner_first = self.frames.iter().rev();
        inner_first.fold(0.0, |inner, frame| (f64::from(frame.branches_begun > 1) + inner) / 2.0)
    }
}
