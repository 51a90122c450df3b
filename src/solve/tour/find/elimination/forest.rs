//! Tables that are joined, vertex by vertex, until one is left or they grow too large.
//!
//! Invariant: every edge lies in exactly one of the tables that no later one was made from.

use super::order::elimination_order;
use super::table::{Join, MAX_BOUNDARY, Origin, Table};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::tour::find::Candidates;

/// The most pairs of states in a join, and states in a table: where the order has every vertex, and
/// where the SAT solver will have to finish anyway.
const WHOLE_LIMITS: (u64, usize) = (1 << 25, 1 << 20);
const PARTIAL_LIMITS: (u64, usize) = (1 << 16, 1 << 11);

/// What a state takes, with its pair and its place in a join.
const BYTES_PER_STATE: u64 = 24;

pub struct Forest {
    pub tables: Vec<Table>,
    /// Whether each table is part of no later one.
    pub is_root: Vec<bool>,
    degrees: Vec<u32>,
    /// For each vertex, the tables that have had it on their boundary.
    tables_at: Vec<Vec<usize>>,
    /// The vertices still to eliminate, the next one last.
    pending: Vec<u32>,
    limits: (u64, usize),
    states: u64,
}

impl Forest {
    pub fn new(candidates: &Candidates) -> Self {
        let vertices = candidates.free.vertex_count() as usize;
        let edges: Vec<_> =
            candidates.pinned.iter().copied().chain(candidates.free.edges()).collect();
        let mut degrees = vec![0; vertices];
        edges.iter().flat_map(|&(u, v)| [u, v]).for_each(|end| degrees[end as usize] += 1);

        let mut pending = elimination_order(vertices, &edges, MAX_BOUNDARY - 1);
        pending.reverse();
        let mut forest = Self {
            tables: Vec::new(),
            is_root: Vec::new(),
            degrees,
            tables_at: vec![Vec::new(); vertices],
            limits: if pending.len() == vertices { WHOLE_LIMITS } else { PARTIAL_LIMITS },
            pending,
            states: 0,
        };
        for (place, &edge) in edges.iter().enumerate() {
            forest.add(Table::of_edge(edge, &forest.degrees, place < candidates.pinned.len()));
        }
        forest
    }

    pub fn vertex_count(&self) -> usize {
        self.degrees.len()
    }

    /// Whether at most half of the edges are still on their own. If not, the solver would have the
    /// same problem that it has without tables.
    pub fn has_shrunk(&self) -> bool {
        let edges =
            self.tables.iter().take_while(|table| matches!(table.origin, Origin::Edge(..))).count();
        2 * self.is_root[..edges].iter().filter(|&&is_root| is_root).count() <= edges
    }

    fn add(&mut self, table: Table) -> usize {
        let number = self.tables.len();
        table.boundary.iter().for_each(|end| self.tables_at[end.0 as usize].push(number));
        self.states += table.states.len() as u64;
        self.tables.push(table);
        self.is_root.push(true);
        number
    }

    /// Looks at about so many more pairs of states. True once no vertex is left to eliminate.
    pub fn advance(&mut self, pairs: u64, run: &Run) -> Result<bool> {
        let mut work = 0;
        while work < pairs
            && let Some(vertex) = self.pending.pop()
        {
            self.eliminate(vertex, &mut work, run)?;
        }
        Ok(self.pending.is_empty())
    }

    /// Joins the tables at a vertex, the smallest first, as far as the limits allow.
    fn eliminate(&mut self, vertex: u32, work: &mut u64, run: &Run) -> Result<()> {
        let mut bucket = std::mem::take(&mut self.tables_at[vertex as usize]);
        bucket.retain(|&table| self.is_root[table]);
        while bucket.len() > 1 {
            run.check()?;
            bucket.sort_by_key(|&table| std::cmp::Reverse(self.tables[table].states.len()));
            let numbers = [bucket[bucket.len() - 2], bucket[bucket.len() - 1]];
            let join = Join::new(numbers.map(|number| &self.tables[number]), &self.degrees);
            let table =
                join.and_then(|join| join.table(numbers, self.degrees.len(), self.limits, work));
            let Some(table) = table else {
                self.limits = PARTIAL_LIMITS;
                break;
            };
            run.require_memory(BYTES_PER_STATE * self.states)?;
            numbers.iter().for_each(|&number| self.is_root[number] = false);
            bucket.truncate(bucket.len() - 2);
            bucket.push(self.add(table));
        }
        Ok(())
    }

    /// The edges of some tables, each in one of its states.
    pub fn edges(&self, mut chosen: Vec<(usize, u32)>) -> Vec<(u32, u32)> {
        let mut edges = Vec::new();
        while let Some((table, state)) = chosen.pop() {
            match &self.tables[table].origin {
                &Origin::Edge(u, v) => edges.extend((state == 0).then_some((u, v))),
                Origin::Join(parts, pairs) => {
                    chosen.extend(parts.iter().copied().zip(pairs[state as usize]))
                }
            }
        }
        edges
    }
}
