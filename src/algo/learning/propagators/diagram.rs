//! A table or an automaton: every value that is left lies on a path through its diagram.
//!
//! An inference is explained by a cut. From the start, the search goes on along every edge that need
//! not be blamed, and blames a missing value only where its edge would reach the end. Reference:
//! Gange, Stuckey and Szymanek, "MDD propagators with explanation", Constraints 2011.

use std::ops::Range;

use super::{Cost, Inference, Literal, Note, Propagator, State, Watched};
use crate::kernel::model::Diagram;

/// Stands in a note for "no value is supposed".
const NO_VALUE: u32 = u32::MAX;

/// From a state, by a value, to a state. Both are numbered through all the layers.
type Edge = [u32; 3];

struct Layer {
    edges: Range<usize>,
    values: Range<usize>,
}

/// "If the condition holds, the values spell a path from the first state to the last."
pub struct Paths {
    condition: Literal,
    layers: Vec<Layer>,
    edges: Vec<Edge>,
    values: Vec<Literal>,
    is_reached: Vec<bool>,
    can_end: Vec<bool>,
    is_open: Vec<bool>,
    is_marked: Vec<bool>,
}

impl Paths {
    /// `cases` has each term's values in order, with their literals. Unless `accepts`, the paths are
    /// those of the words that the diagram rejects: they leave it for a spare state in each layer.
    pub fn new(
        diagram: &Diagram,
        cases: &[Vec<(i64, Literal)>],
        accepts: bool,
        condition: Literal,
    ) -> Self {
        let (mut layers, mut edges, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let mut first = 0;
        for (layer, cases) in cases.iter().enumerate() {
            let (start, offset) = (edges.len(), values.len());
            let width = diagram.width(layer) as u32;
            let next = first + width + u32::from(!accepts);
            if accepts {
                for edge in &diagram.layers[layer] {
                    let place = cases.binary_search_by_key(&edge.value, |case| case.0).ok();
                    edges.extend(
                        place.map(|at| [first + edge.from, (offset + at) as u32, next + edge.to]),
                    );
                }
            } else {
                for (from, (at, case)) in
                    (0..=width).flat_map(|x| cases.iter().enumerate().map(move |y| (x, y)))
                {
                    let to = diagram
                        .next(from, layer, case.0)
                        .unwrap_or(diagram.width(layer + 1) as u32);
                    edges.push([first + from, (offset + at) as u32, next + to]);
                }
            }
            values.extend(cases.iter().map(|case| case.1));
            layers.push(Layer { edges: start..edges.len(), values: offset..values.len() });
            first = next;
        }
        let states = vec![false; first as usize + 1 + usize::from(!accepts)];
        let flags = vec![false; values.len()];
        let (is_reached, is_open) = (states.clone(), flags.clone());
        Self {
            condition,
            layers,
            edges,
            values,
            is_reached,
            can_end: states,
            is_open,
            is_marked: flags,
        }
    }

    /// Finds the states that reach the end by open values. With `marks`, it also marks the values of
    /// the edges that lie on a whole path.
    fn find_endings(&mut self, marks: bool) {
        self.can_end.fill(false);
        self.can_end.last_mut().into_iter().for_each(|end| *end = true);
        self.is_marked.fill(false);
        for &[from, value, to] in self.edges.iter().rev() {
            let leads_on = self.can_end[to as usize] & self.is_open[value as usize];
            self.can_end[from as usize] |= leads_on;
            self.is_marked[value as usize] |= marks & leads_on & self.is_reached[from as usize];
        }
    }

    fn start(&mut self) {
        self.is_reached.fill(false);
        self.is_reached[0] = true;
    }
}

impl Propagator for Paths {
    fn cost(&self) -> Cost {
        Cost::Moderate
    }

    fn watched(&self) -> Watched {
        let losses = self.values.iter().map(|&value| !value);
        (losses.chain([self.condition]).map(|literal| (literal, None)).collect(), Vec::new())
    }

    fn propagate(&mut self, state: &mut State) -> Inference {
        if state.is_false(self.condition) {
            return Ok(());
        }
        state.work += 4 * (self.edges.len() + self.values.len()) as u64;
        self.is_open.iter_mut().zip(&self.values).for_each(|(open, &x)| *open = !state.is_false(x));
        self.start();
        for &[from, value, to] in &self.edges {
            self.is_reached[to as usize] |=
                self.is_reached[from as usize] & self.is_open[value as usize];
        }
        if self.is_reached.last() != Some(&true) {
            return state.imply_noting(!self.condition, [NO_VALUE, 0, 0]);
        }
        if state.is_true(self.condition) {
            self.find_endings(true);
            for value in
                (0..self.values.len()).filter(|&at| self.is_open[at] && !self.is_marked[at])
            {
                state.imply_noting(!self.values[value], [value as u32, 0, 0])?;
            }
        }
        Ok(())
    }

    fn explain(
        &mut self,
        [supposed, ..]: Note,
        before: usize,
        state: &State,
        causes: &mut Vec<Literal>,
    ) -> u64 {
        causes.extend((supposed != NO_VALUE).then_some(self.condition));
        for layer in &self.layers {
            let is_supposed = layer.values.contains(&(supposed as usize));
            for value in layer.values.clone() {
                self.is_open[value] = match is_supposed {
                    true => value == supposed as usize,
                    false => !state.was_true(!self.values[value], before),
                };
            }
        }
        self.find_endings(false);
        self.start();
        for layer in &self.layers {
            let edges = &self.edges[layer.edges.clone()];
            if layer.values.contains(&(supposed as usize)) {
                layer.values.clone().for_each(|value| self.is_marked[value] = !self.is_open[value]);
            } else {
                for &[from, value, to] in edges {
                    self.is_marked[value as usize] |=
                        self.is_reached[from as usize] & self.can_end[to as usize];
                }
                let blamed = layer.values.clone().filter(|&value| self.is_marked[value]);
                let start = causes.len();
                causes.extend(blamed.map(|value| !self.values[value]));
                // One value that is taken stands for all that it puts out.
                let taken = layer.values.clone().find(|&x| state.was_true(self.values[x], before));
                if let Some(taken) =
                    taken.filter(|&x| causes.len() > start + 1 && !self.is_marked[x])
                {
                    causes.truncate(start);
                    causes.push(self.values[taken]);
                    layer.values.clone().for_each(|value| self.is_marked[value] = value != taken);
                }
            }
            for &[from, value, to] in edges {
                self.is_reached[to as usize] |=
                    self.is_reached[from as usize] & !self.is_marked[value as usize];
            }
        }
        6 * (self.edges.len() + self.values.len()) as u64
    }
}
