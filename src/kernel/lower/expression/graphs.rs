//! Components and cycles among cells that may or may not be in a set.
//!
//! The cells are eliminated one by one. A *link* between two that remain says that a path joins
//! them whose inner cells are all eliminated and in the set. Eliminating a cell links its
//! neighbours through it. A cell of the set with no link to another is the last of its component,
//! and a link from a cell to itself closes a cycle. Each link is a gate, so the solution fixes it.
//! Reference: Rankooh and Rintanen, "Propositional encodings of acyclicity and reachability by
//! using vertex elimination", AAAI 2022.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::circuit::Node;
use super::{Bit, Circuit, Compiler, Value};
use crate::kernel::expression::{Outcome, Point};

/// The search for cycles without chords gives way to elimination after so many steps.
const MAX_CYCLE_STEPS: usize = 300_000;

/// Both lists are in order.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// Each cell, and whether it is in the set.
    pub cells: Vec<(Point, Bit)>,
    /// From one place in `cells` to another, with its own condition.
    pub arrows: Vec<((usize, usize), Bit)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// At least so many, whichever way the arrows point.
    Components(usize),
    /// Of three cells or more, whichever way the arrows point.
    Cycle,
    DirectedCycle,
}

/// For each cell: the others that it is linked to, and when.
type Links = Vec<BTreeMap<usize, Bit>>;

impl Compiler<'_> {
    pub(super) fn graph(&mut self, set: &Value, way: &Value) -> Outcome<Rc<Graph>> {
        let cells: Vec<_> = self.cells_of(set)?.into_iter().collect();
        let mut arrows = Vec::new();
        for (from, &(cell, _)) in cells.iter().enumerate() {
            let reached = match way {
                Value::Function(place) => {
                    let list = self.defined(*place, vec![Value::Cell(cell)])?;
                    self.cells_of(&list)?
                }
                _ => self
                    .moves(way)?
                    .from(cell, self.board)
                    .into_iter()
                    .map(|to| (to, Bit::TRUE))
                    .collect(),
            };
            self.spend(reached.len())?;
            let place = |to| cells.binary_search_by_key(&to, |cell| cell.0).ok();
            arrows.extend(
                reached.into_iter().filter_map(|(to, bit)| Some(((from, place(to)?), bit))),
            );
        }
        let graph = Graph { cells, arrows };
        self.spend(graph.elimination_cost())?;
        Ok(graph.into())
    }

    /// Each cell of a list once, with the condition that it is there.
    fn cells_of(&mut self, list: &Value) -> Outcome<BTreeMap<Point, Bit>> {
        let mut cells = BTreeMap::new();
        for (item, is_there) in self.items(list)?.iter() {
            let known = cells.entry(item.point()?).or_insert(Bit::FALSE);
            *known = self.circuit.or([*known, *is_there]);
        }
        Ok(cells)
    }
}

impl Graph {
    /// The order in which the cells go, each time one with the fewest links; and the pairs of links
    /// that this joins. It gives up once they are far too many.
    fn order(&self) -> (Vec<usize>, usize) {
        let mut links = vec![BTreeSet::new(); self.cells.len()];
        for &((from, to), _) in self.arrows.iter().filter(|arrow| arrow.0.0 != arrow.0.1) {
            links[from].insert(to);
            links[to].insert(from);
        }
        let mut left: BTreeSet<_> =
            (0..links.len()).map(|cell| (links[cell].len(), cell)).collect();
        let (mut order, mut pairs) = (Vec::new(), 0);
        while let Some((_, cell)) = left.pop_first().filter(|_| pairs <= super::MAX_NODES) {
            let around = std::mem::take(&mut links[cell]);
            for &other in &around {
                left.remove(&(links[other].len(), other));
                links[other].extend(around.iter().filter(|&&third| third != other));
                links[other].remove(&cell);
                left.insert((links[other].len(), other));
            }
            pairs += around.len().pow(2);
            order.push(cell);
        }
        (order, pairs)
    }

    /// In steps, such that a graph whose order gives up is past the limit.
    fn elimination_cost(&self) -> usize {
        self.order().1.saturating_mul(super::MAX_STEPS as usize / super::MAX_NODES + 1)
    }

    /// Each directed cycle that no arrow cuts short, if the arrows are certain and the cycles few.
    /// Every cycle has the cells of one of these among its own.
    fn chordless_cycles(&self) -> Option<Vec<Vec<usize>>> {
        if self.arrows.iter().any(|arrow| arrow.1 != Bit::TRUE) {
            return None;
        }
        let leads =
            |from, to| self.arrows.binary_search_by_key(&(from, to), |arrow| arrow.0).is_ok();
        let after = |from| {
            let later = &self.arrows[self.arrows.partition_point(|arrow| arrow.0.0 < from)..];
            later.iter().take_while(move |arrow| arrow.0.0 == from).map(|arrow| arrow.0.1)
        };
        let (mut cycles, mut steps) = (Vec::new(), 0);
        // Each path starts at its least cell, and has no chord.
        let mut paths: Vec<_> = (0..self.cells.len()).map(|cell| vec![cell]).collect();
        while let Some(path) = paths.pop() {
            let (first, last) = (path[0], path[path.len() - 1]);
            steps += path.len();
            if steps > MAX_CYCLE_STEPS {
                return None;
            }
            if leads(last, first) {
                cycles.push(path);
                continue;
            }
            for next in after(last).filter(|&next| next > first && !path.contains(&next)) {
                let is_short_cut =
                    path[..path.len() - 1].iter().any(|&earlier| leads(earlier, next));
                if !is_short_cut && !path[1..].iter().any(|&earlier| leads(next, earlier)) {
                    paths.push([&path[..], &[next]].concat());
                }
            }
        }
        Some(cycles)
    }
}

impl Circuit {
    pub(super) fn has(&mut self, property: Property, graph: &Rc<Graph>) -> Bit {
        self.add(Node::Graph(property, graph.clone()), None)
    }

    /// The property in plain gates. `lasts` keeps each graph's elimination for its other
    /// properties.
    pub(super) fn spell_out(
        &mut self,
        property: Property,
        graph: &Graph,
        lasts: &mut Option<Vec<Bit>>,
    ) -> Bit {
        if property == Property::DirectedCycle {
            return self.has_directed_cycle(graph);
        }
        let mut links: Links = vec![BTreeMap::new(); graph.cells.len()];
        for &((from, to), bit) in graph.arrows.iter().filter(|arrow| arrow.0.0 != arrow.0.1) {
            self.link(&mut links, from, to, bit);
            self.link(&mut links, to, from, bit);
        }
        let lasts = lasts.get_or_insert_with(|| self.lasts_of_components(graph, links.clone()));
        let mut terms: Vec<_> = lasts.iter().map(|&bit| (bit, 1)).collect();
        if let Property::Components(least) = property {
            return self.at_least(terms, least as i64);
        }
        // A forest has as many edges and components together as cells, and any other graph more.
        for (from, &(_, is_in)) in graph.cells.iter().enumerate() {
            terms.push((is_in, -1));
            for (&to, &bit) in links[from].range(from..) {
                terms.push((self.all([bit, is_in, graph.cells[to].1]), 1));
            }
        }
        self.at_least(terms, 1)
    }

    fn link(&mut self, links: &mut Links, from: usize, to: usize, bit: Bit) {
        let link = links[from].entry(to).or_insert(Bit::FALSE);
        *link = self.or([*link, bit]);
    }

    fn lasts_of_components(&mut self, graph: &Graph, mut links: Links) -> Vec<Bit> {
        let mut lasts = Vec::new();
        for cell in graph.order().0 {
            let (around, is_in) = (std::mem::take(&mut links[cell]), graph.cells[cell].1);
            let mut is_last = vec![is_in];
            for (&one, &to_one) in &around {
                links[one].remove(&cell);
                is_last.push(!self.and(to_one, graph.cells[one].1));
                for (&other, &to_other) in around.range(one + 1..) {
                    let through = self.all([is_in, to_one, to_other]);
                    self.link(&mut links, one, other, through);
                    self.link(&mut links, other, one, through);
                }
            }
            lasts.push(self.all(is_last));
        }
        lasts
    }

    fn has_directed_cycle(&mut self, graph: &Graph) -> Bit {
        let mut closed = Vec::new();
        if let Some(cycles) = graph.chordless_cycles() {
            for cycle in cycles {
                closed.push(self.all(cycle.into_iter().map(|cell| graph.cells[cell].1)));
            }
            return self.or(closed);
        }
        let mut onward: Links = vec![BTreeMap::new(); graph.cells.len()];
        let mut sources = vec![BTreeSet::new(); graph.cells.len()];
        for &((from, to), bit) in &graph.arrows {
            self.link(&mut onward, from, to, bit);
            sources[to].insert(from);
        }
        for cell in graph.order().0 {
            let (mut targets, is_in) = (std::mem::take(&mut onward[cell]), graph.cells[cell].1);
            closed.push(self.and(is_in, targets.remove(&cell).unwrap_or(Bit::FALSE)));
            for from in std::mem::take(&mut sources[cell]) {
                // An eliminated cell has no links left.
                let Some(arrives) = onward[from].remove(&cell) else { continue };
                for (&to, &leaves) in &targets {
                    let through = self.all([arrives, is_in, leaves]);
                    self.link(&mut onward, from, to, through);
                    sources[to].insert(from);
                }
            }
        }
        self.or(closed)
    }
}
