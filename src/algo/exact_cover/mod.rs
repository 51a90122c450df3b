//! Exact cover with multiplicities: choose options so that each row has an allowed number of them.
//!
//! A node has some options chosen, some ruled out and the rest free. No free option would take a
//! row past its upper limit. A node splits on one free option, in or out, so each solution lies
//! under exactly one leaf. It is dropped only when a row has too few free options left to reach its
//! lower limit. So the search meets every solution once.
//!
//! Sets of options are bit sets, and a child is written beside its parent, so nothing is undone.

mod openings;
#[cfg(test)]
mod tests;

use super::bits::Bits;
use super::graph::Lists;
use super::replay::{Event, Events, note};
use openings::Opening;

/// The most options of a problem. It keeps the matrix of conflicts within 32 MB, and every number
/// of ways below that of a need which is [`MET`].
pub const MAX_OPTIONS: usize = 16_000;
/// The ways of a need that is met. They stay above [`MAX_OPTIONS`] as its options are ruled out.
const MET: i16 = i16::MAX;
/// Looking ahead pays while about this many options, or more, are still to be chosen.
const LOOKAHEAD_DEPTH: usize = 12;
/// How many of the scarcest needs a look ahead compares.
const CANDIDATES: usize = 16;
/// In about nanoseconds: a look at a node, and reading or changing the ways of one need.
const NODE_WORK: u64 = 40;
const COUNT_WORK: u64 = 2;

/// From `lower` to `upper` of the `members` must be chosen.
#[derive(Clone, Debug)]
pub struct Row {
    /// In order, each once.
    pub members: Vec<u32>,
    pub lower: u32,
    pub upper: u32,
}

/// A row with a limit above 1, whose chosen options must be counted.
struct Quota {
    members: Bits,
    lower: u32,
    upper: u32,
    /// Its place among the needs, if it has a lower limit.
    need: Option<usize>,
}

/// The rows in the form that the search reads. A *need* is a row with a lower limit.
struct Tables {
    /// For each option, itself and those that share an at-most-one row with it.
    conflicts: Vec<Bits>,
    needs: Vec<Bits>,
    needs_of: Lists,
    /// For each option, the needs that it meets on its own.
    meets: Lists,
    quotas: Vec<Quota>,
    quotas_of: Lists,
    /// A node with this many open needs is worth a look ahead.
    lookahead_needs: usize,
}

#[derive(Clone)]
struct Node {
    free: Bits,
    free_count: u32,
    /// For each need, 1 more than the free options that it can spare. At 0 the node is dead.
    ways: Vec<i16>,
    /// The chosen options of each quota.
    taken: Vec<u32>,
    open_needs: usize,
    /// How many options are chosen.
    depth: usize,
    /// A guess at its part of the whole search.
    part: f64,
}

/// Why [`ExactCover::advance`] returned.
#[derive(Debug, PartialEq)]
pub enum Pause {
    /// [`ExactCover::chosen`] is a solution, and counts this many times for the symmetries.
    Solution(u64),
    OutOfWork,
    Finished,
}

/// A depth-first search that can be paused.
pub struct ExactCover {
    tables: Tables,
    root: Node,
    /// The subtrees that have not begun, and the weight of the one in hand.
    openings: Vec<Opening>,
    weight: u64,
    /// The first `pending` nodes are still to be searched. The others are buffers.
    nodes: Vec<Node>,
    pending: usize,
    chosen: Vec<u32>,
    /// A buffer for a set of options.
    scratch: Bits,
    work: u64,
    part_done: f64,
    /// The work and the part done when the work last doubled, and the time before.
    marks: [(u64, f64); 2],
    /// Of a search without symmetries.
    pub events: Events<u32>,
}

impl Tables {
    fn new(options: usize, rows: &[Row]) -> (Self, Node) {
        let bits = |row: &Row| Bits::new(options, row.members.iter().copied());
        let mut conflicts: Vec<_> =
            (0..options as u32).map(|option| Bits::new(options, [option])).collect();
        let mut free = Bits::full(options);
        let (mut needs, mut quotas) = (Vec::new(), Vec::new());
        let (mut quota_members, mut met_alone) = (Vec::new(), Vec::new());
        for row in rows {
            let (members, need) = (bits(row), (row.lower > 0).then_some(needs.len()));
            match row.upper {
                0 => free.drop_all(&members),
                1 => row.members.iter().for_each(|&at| conflicts[at as usize].add_all(&members)),
                _ => {}
            }
            if row.lower > 1 || (2..row.members.len() as u32).contains(&row.upper) {
                quotas.push(Quota { members, lower: row.lower, upper: row.upper, need });
                quota_members.push(row.members.clone());
            }
            if need.is_some() {
                needs.push(row);
                met_alone.push(if row.lower == 1 { row.members.clone() } else { Vec::new() });
            }
        }

        let spare = |row: &&Row| (bits(row).shared(&free) + 1).saturating_sub(row.lower) as i16;
        let root = Node {
            ways: needs.iter().map(spare).collect(),
            free_count: free.len(),
            free,
            taken: vec![0; quotas.len()],
            open_needs: needs.len(),
            depth: 0,
            part: 1.0,
        };
        let need_members: Vec<_> = needs.iter().map(|row| row.members.clone()).collect();
        let terms: usize = need_members.iter().map(Vec::len).sum();
        let tables = Self {
            conflicts,
            needs: needs.into_iter().map(bits).collect(),
            needs_of: Lists::inverse(options, &need_members),
            meets: Lists::inverse(options, &met_alone),
            quotas,
            quotas_of: Lists::inverse(options, &quota_members),
            lookahead_needs: LOOKAHEAD_DEPTH * terms / options.max(1),
        };
        (tables, root)
    }

    /// Adds `change` to the ways of each need of each of the `options`. Returns the work.
    fn tally(&self, ways: &mut [i16], options: impl Iterator<Item = u32>, change: i16) -> u64 {
        let mut changed = 0;
        for option in options {
            let needs = self.needs_of.of(option);
            needs.iter().for_each(|&need| ways[need as usize] += change);
            changed += needs.len() as u64 + 1;
        }
        COUNT_WORK * changed
    }

    /// Makes `child` the `parent` with a free option chosen. Returns the work.
    fn choose(&self, parent: &Node, option: u32, child: &mut Node, lost: &mut Bits) -> u64 {
        child.free.assign_without(&parent.free, &self.conflicts[option as usize]);
        child.taken.clone_from(&parent.taken);
        for &number in self.quotas_of.of(option) {
            let (quota, taken) = (&self.quotas[number as usize], &mut child.taken[number as usize]);
            *taken += 1;
            if *taken == quota.upper {
                child.free.drop_all(&quota.members);
            }
        }
        (child.free_count, child.depth) = (child.free.len(), parent.depth + 1);

        // Deep in the search a choice rules out most options, and counting the rest is quicker.
        let work = if 2 * child.free_count < parent.free_count {
            child.ways.fill(0);
            let work = self.tally(&mut child.ways, child.free.iter(), 1);
            for (quota, &taken) in self.quotas.iter().zip(&child.taken) {
                if let Some(need) = quota.need.filter(|_| taken < quota.lower) {
                    child.ways[need] -= (quota.lower - taken - 1) as i16;
                }
            }
            for (ways, &before) in child.ways.iter_mut().zip(&parent.ways) {
                *ways = if is_met(before) { MET } else { *ways };
            }
            work
        } else {
            // The chosen option leaves the ways alone: its needs lose it, and want one less.
            lost.assign_without(&parent.free, &child.free);
            lost.remove(option);
            child.ways.copy_from_slice(&parent.ways);
            self.tally(&mut child.ways, lost.iter(), -1)
        };

        let filled = self.quotas_of.of(option).iter().filter_map(|&number| {
            let quota = &self.quotas[number as usize];
            quota.need.filter(|_| quota.lower > 1 && child.taken[number as usize] == quota.lower)
        });
        child.open_needs = parent.open_needs;
        for need in self.meets.of(option).iter().map(|&need| need as usize).chain(filled) {
            child.open_needs -= usize::from(!is_met(parent.ways[need]));
            child.ways[need] = MET;
        }
        work + self.conflicts.len() as u64 / 32
    }

    /// How much choosing an option would narrow the needs, the scarce ones above all.
    fn pressure(&self, node: &Node, option: u32, lost: &mut Bits, work: &mut u64) -> f32 {
        lost.assign_shared(&self.conflicts[option as usize], &node.free);
        lost.remove(option);
        let (mut pressure, mut read) = (0.0, 0);
        for other in lost.iter() {
            for &need in self.needs_of.of(other) {
                let ways = f32::from(node.ways[need as usize]);
                pressure += 1.0 / (ways * ways);
                read += 1;
            }
        }
        *work += NODE_WORK / 2 + (COUNT_WORK + 1) * read;
        pressure
    }

    /// A free option of a need that has the `fewest` ways. High in the tree, it takes the need
    /// whose first two options press most.
    fn pick(&self, node: &Node, fewest: i16, scratch: &mut Bits, work: &mut u64) -> u32 {
        let looks_ahead = fewest > 1 && node.open_needs >= self.lookahead_needs;
        let scarcest = node.ways.iter().zip(&self.needs).filter(|need| *need.0 == fewest);
        let mut best = (f32::MIN, 0);
        for (_, members) in scarcest.take(CANDIDATES) {
            scratch.assign_shared(members, &node.free);
            let mut options = scratch.iter();
            let first = options.next().expect("a need with a way has a free option");
            let Some(second) = looks_ahead.then(|| options.next()).flatten() else { return first };
            drop(options);
            let pressure = self.pressure(node, first, scratch, work)
                * self.pressure(node, second, scratch, work);
            if pressure > best.0 {
                best = (pressure, first);
            }
        }
        best.1
    }
}

fn is_met(ways: i16) -> bool {
    ways > MAX_OPTIONS as i16
}

impl ExactCover {
    /// `symmetries` is a group of permutations of the options that maps solutions to solutions, or
    /// is empty. With a group, only some solutions are met, and their weights add up to the count.
    pub fn new(options: usize, rows: &[Row], symmetries: &[Vec<u32>]) -> Self {
        assert!(options <= MAX_OPTIONS, "the ways of a need are counted in 15 bits");
        let (tables, root) = Tables::new(options, rows);
        Self {
            openings: openings::openings(rows, symmetries),
            weight: 1,
            nodes: vec![root.clone(); 2],
            pending: 0,
            chosen: Vec::new(),
            scratch: Bits::new(options, []),
            work: 0,
            part_done: 0.0,
            marks: [(0, 0.0); 2],
            events: None,
            tables,
            root,
        }
    }

    /// The options of the latest solution, in no order.
    pub fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    /// Roughly the nanoseconds spent.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// A guess at the part of the search that is over.
    pub fn part_done(&self) -> f64 {
        self.part_done
    }

    /// A guess at the work still to do. It goes by the recent pace, since the first branches often
    /// die at once and make the search look further on than it is.
    pub fn remaining_work(&self) -> f64 {
        let (work, done) = self.marks[1];
        let pace = (self.work - work) as f64 / (self.part_done - done).max(f64::EPSILON);
        (1.0 - self.part_done).max(0.0) * pace
    }

    /// Goes on to the next solution, or until [`Self::work`] reaches `end`.
    pub fn advance(&mut self, end: u64) -> Pause {
        if self.work >= 2 * self.marks[0].0 {
            self.marks = [(self.work, self.part_done), self.marks[0]];
        }
        while self.work < end {
            if self.pending == 0 {
                let Some(opening) = self.openings.pop() else { return Pause::Finished };
                self.open(&opening);
                continue;
            }
            let node = &self.nodes[self.pending - 1];
            self.work += NODE_WORK + node.ways.len() as u64 / 4;
            let fewest = node.ways.iter().copied().fold(MET, i16::min);
            if fewest <= 0 || node.free_count == 0 {
                (self.pending, self.part_done) = (self.pending - 1, self.part_done + node.part);
                note(&mut self.events, Event::Close);
                if fewest > 0 {
                    self.chosen.truncate(node.depth);
                    return Pause::Solution(self.weight);
                }
            } else if is_met(fewest) {
                self.split(node.free.first().expect("some option is free"), 2);
            } else {
                let option = self.tables.pick(node, fewest, &mut self.scratch, &mut self.work);
                self.split(option, fewest);
            }
        }
        Pause::OutOfWork
    }

    fn open(&mut self, opening: &Opening) {
        self.nodes[0] = Node { part: opening.part, ..self.root.clone() };
        (self.pending, self.weight) = (1, opening.weight);
        for &option in &opening.chosen {
            let node = &self.nodes[0];
            if !node.free.contains(option) || node.ways.iter().any(|&ways| ways <= 0) {
                (self.pending, self.part_done) = (0, self.part_done + opening.part);
                return;
            }
            self.split(option, 1);
        }
    }

    /// Replaces the last pending node by its two branches, or by the one that has the option if
    /// there is only one of `ways` to go.
    fn split(&mut self, option: u32, ways: i16) {
        if self.nodes.len() == self.pending {
            self.nodes.push(self.root.clone());
        }
        let [parent, child, ..] = &mut self.nodes[self.pending - 1..] else { unreachable!() };
        self.work += self.tables.choose(parent, option, child, &mut self.scratch);
        self.chosen.truncate(parent.depth);
        self.chosen.push(option);
        child.part = parent.part / f64::from(ways);
        if ways == 1 {
            std::mem::swap(parent, child);
        } else {
            note(&mut self.events, Event::Open(option));
            parent.free.remove(option);
            parent.free_count -= 1;
            parent.part -= child.part;
            self.tables.tally(&mut parent.ways, std::iter::once(option), -1);
            self.pending += 1;
        }
    }
}
