//! Components and cycles among some cells, by plain search.

use std::collections::{BTreeMap, BTreeSet};

use super::{Evaluator, Value};
use crate::kernel::expression::{Outcome, Point};

pub struct Graph {
    /// Where each cell leads, within the set.
    arrows: BTreeMap<Point, BTreeSet<Point>>,
    /// A piece's moves are edges, and a cycle of them has three cells or more. Steps and functions
    /// give arrows.
    is_directed: bool,
}

impl Evaluator<'_> {
    pub(super) fn graph(&mut self, set: &Value, way: &Value) -> Outcome<Graph> {
        let cells: BTreeSet<_> =
            self.items(set)?.iter().map(Value::point).collect::<Outcome<_>>()?;
        let mut arrows = BTreeMap::new();
        for &cell in &cells {
            let reached = match way {
                Value::Function(place) => {
                    let list = self.defined(*place, vec![Value::Cell(cell)])?;
                    self.items(&list)?.iter().map(Value::point).collect::<Outcome<_>>()?
                }
                _ => self.moves(way)?.from(cell, self.board),
            };
            self.spend(reached.len())?;
            arrows.insert(cell, reached.into_iter().filter(|to| cells.contains(to)).collect());
        }
        Ok(Graph { arrows, is_directed: matches!(way, Value::Function(_) | Value::List(_)) })
    }
}

impl Graph {
    /// Each cell's neighbours, whichever way the arrows point.
    fn neighbours(&self) -> BTreeMap<Point, BTreeSet<Point>> {
        let mut neighbours = self.arrows.clone();
        for (&from, targets) in &self.arrows {
            for &to in targets {
                neighbours.entry(to).or_default().insert(from);
            }
        }
        neighbours
    }

    pub fn components(&self) -> usize {
        let (mut unseen, mut components) = (self.neighbours(), 0);
        while let Some((_, first)) = unseen.pop_first() {
            components += 1;
            let mut pending = Vec::from_iter(first);
            while let Some(cell) = pending.pop() {
                pending.extend(unseen.remove(&cell).into_iter().flatten());
            }
        }
        components
    }

    pub fn is_acyclic(&self) -> bool {
        if !self.is_directed {
            let edges = self.neighbours().values().map(BTreeSet::len).sum::<usize>() / 2;
            return edges + self.components() == self.arrows.len();
        }
        // Takes off each cell that no arrow enters, until only cycles and what they lead to are
        // left.
        let mut entering: BTreeMap<_, usize> = self.arrows.keys().map(|&cell| (cell, 0)).collect();
        self.arrows.values().flatten().for_each(|&to| *entering.entry(to).or_default() += 1);
        let mut free: Vec<_> =
            entering.iter().filter(|cell| *cell.1 == 0).map(|cell| *cell.0).collect();
        while let Some(cell) = free.pop() {
            for &to in &self.arrows[&cell] {
                let left = entering.entry(to).or_default();
                *left -= 1;
                free.extend((*left == 0).then_some(to));
            }
        }
        entering.values().all(|&left| left == 0)
    }
}
