//! A term that reads few inputs, as a machine that takes them in the order of the sweep.
//!
//! Invariant: the term's value is `least`, plus the gains of the moves made, plus what the present
//! class stands for: a function of the inputs to come whose least value is 0. So a gain is counted
//! as soon as it is sure, and two pasts share a class exactly if they leave the same function.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::model::{Model, Term, Values};

/// The most inputs of a term that is tabulated, and the most nodes between them and it.
const MOST_INPUTS: usize = 13;
const MOST_NODES: usize = 200;
const WORK_PER_NODE: u64 = 30;

/// For each class and each value of an input: the next class, and the gain.
pub type Moves = Vec<[(u64, i64); 2]>;

/// What one input does.
pub struct Layer {
    pub step: usize,
    pub moves: Moves,
    /// The most that can be gained later.
    pub most_after: i64,
}

pub struct Table {
    pub least: i64,
    /// The most that can be gained in all.
    pub most_gain: i64,
    /// There is one class before the first, and one after the last.
    pub layers: Vec<Layer>,
}

/// The values less the least of them, and that least.
fn lowered(values: &[i64]) -> (Vec<i64>, i64) {
    let least = values.iter().copied().min().unwrap_or(0);
    (values.iter().map(|value| value - least).collect(), least)
}

impl Table {
    /// The first of `steps` is the highest binary digit of a place in `values`.
    fn new(steps: &[usize], values: &[i64]) -> Self {
        let most = |classes: &[Vec<i64>]| classes.iter().flatten().copied().max().unwrap_or(0);
        let (whole, least) = lowered(values);
        let mut classes = vec![whole];
        let most_gain = most(&classes);
        let layer = |&step: &usize| {
            let (mut next, mut numbers) = (Vec::new(), FxHashMap::default());
            let mut take = |half: &[i64]| {
                let (rest, gain) = lowered(half);
                let class = numbers.entry(rest).or_insert_with_key(|rest| {
                    next.push(rest.clone());
                    next.len() as u64 - 1
                });
                (*class, gain)
            };
            let halves = classes.iter().map(|class| class.split_at(class.len() / 2));
            let moves = halves.map(|(low, high)| [take(low), take(high)]).collect();
            classes = next;
            Layer { step, moves, most_after: most(&classes) }
        };
        Self { least, most_gain, layers: steps.iter().map(layer).collect() }
    }
}

pub struct Tabulator<'a> {
    pub model: &'a Model,
    /// The step of each input.
    steps: Vec<usize>,
    values: Values,
    pub work: u64,
}

impl<'a> Tabulator<'a> {
    pub fn new(model: &'a Model, order: &[u32]) -> Self {
        let mut steps = vec![0; order.len() + 1];
        order.iter().enumerate().for_each(|(step, &input)| steps[input as usize + 1] = step);
        Self { model, steps, values: model.zeros(), work: 0 }
    }

    /// The inputs that a term reads, by their steps, and its nodes in order, unless they are many.
    fn cone(&self, term: Term) -> Option<(Vec<Term>, Vec<Term>)> {
        let (mut inputs, mut nodes) = (Vec::new(), Vec::new());
        let (mut pending, mut met) = (vec![term], FxHashSet::from_iter([term]));
        while let Some(term) = pending.pop() {
            match self.model.node(term) {
                None => inputs.push(term),
                Some(node) => {
                    nodes.push(term);
                    pending
                        .extend(self.model.operands(node).into_iter().filter(|x| met.insert(*x)));
                }
            }
            (inputs.len() <= MOST_INPUTS && nodes.len() <= MOST_NODES).then_some(())?;
        }
        inputs.sort_unstable_by_key(|input| self.steps[input.index()]);
        nodes.sort_unstable();
        Some((inputs, nodes))
    }

    /// The step after which a term is known, if it can be tabulated.
    pub fn last_step(&self, term: Term) -> Option<usize> {
        Some(self.cone(term)?.0.last().map_or(0, |input| self.steps[input.index()]))
    }

    /// The table of a function of a term's value.
    pub fn table(&mut self, term: Term, function: impl Fn(i64) -> i64) -> Option<Table> {
        let (inputs, nodes) = self.cone(term)?;
        self.work += WORK_PER_NODE * (1 + nodes.len() as u64) * (1 << inputs.len());
        let value = |place: i64| {
            for (digit, &input) in inputs.iter().rev().enumerate() {
                self.values.set(input, place >> digit & 1);
            }
            for &node in &nodes {
                self.model.evaluate_node(node, &mut self.values);
                // Only inputs that break their domains, which the rows forbid, lead out of range.
                let [least, most] = self.model.range(node);
                self.values.set(node, self.values.of(node).clamp(least, most));
            }
            function(self.values.of(term))
        };
        let values = Vec::from_iter((0..1 << inputs.len()).map(value));
        let steps = Vec::from_iter(inputs.iter().map(|input| self.steps[input.index()]));
        Some(Table::new(&steps, &values))
    }
}
