//! The order in which a sweep takes the vertices. Any order gives the right count, but the work
//! grows exponentially with the frontier.
//!
//! Straight sweeps over the board compete with a beam search, which finds the better orders that
//! long leapers, quotients and cylinders have. Hubs always come last.

use rustc_hash::FxHashMap;

use crate::kernel::error::Result;
use crate::run::Run;
use crate::solve::tour::quotient::network::Network;

/// How much more a path end multiplies the states than a full or an empty cell does.
const END_WEIGHT: f64 = 1.5;
/// Rare degrees occur in fewer states, but far from in proportion. This is the exponent.
const RARITY: f64 = 0.25;
/// Pairings grow faster than exponentially, so a frontier costs its states to this power.
const STEEPNESS: f64 = 1.5;
/// Scores are logarithms to base 2, in these parts, so that they add up exactly.
const SCALE: f64 = 256.0;
/// A decided forced link, in a vertex's progress. A decided free link counts 2.
const FORCED: u16 = 1;
/// The progress of a vertex that the sweep has passed.
const PASSED: u16 = u16::MAX;
/// Past this many vertices, copying the states of a beam costs more than it gains.
const MAX_BEAM_VERTICES: usize = 4000;
/// The most prefixes in one beam search.
const MAX_PREFIXES: usize = 1 << 20;
/// If a beam search of this many prefixes leaves so many states, no wider one will make the sweep
/// possible.
const FIRST_LOOK: usize = 1 << 13;
const OUT_OF_REACH: f64 = 1e14;

/// An order, with the sum of its frontiers' costs.
#[derive(Clone, Debug)]
pub struct Order {
    pub vertices: Vec<u32>,
    cost: f64,
}

impl Order {
    /// A rough guess at the states that the sweep visits.
    pub fn states(&self) -> f64 {
        let steps = self.vertices.len() as f64;
        steps * (self.cost / steps).powf(STEEPNESS.recip())
    }
}

/// Scores frontiers.
pub struct Planner<'a> {
    network: &'a Network,
    /// For each vertex, its neighbours but for hubs, and what passing it adds to their progress.
    neighbours: Vec<Vec<(u32, u16)>>,
    /// For each vertex and progress, the logarithm of the factor that it adds to the states.
    scores: Vec<Vec<i32>>,
}

/// The states of a cell with `free` free links, `decided` of them behind the frontier.
fn spread(free: usize, decided: usize, forced: Option<bool>, required: bool) -> f64 {
    let (behind, ahead) = (decided as f64, (free - decided) as f64);
    let pairs = |links: f64| links * (links - 1.0).max(0.0) / 2.0;
    let ways = match forced {
        None if required => [pairs(ahead), behind * ahead, pairs(behind)],
        None => [pairs(ahead) + 1.0, behind * ahead, pairs(behind)],
        Some(false) => [ahead, behind, 0.0],
        Some(true) => [0.0, ahead, behind],
    };
    let all: f64 = ways.iter().sum();
    let weights = [1.0, END_WEIGHT, 1.0];
    ways.iter().zip(weights).map(|(ways, weight)| weight * (ways / all).powf(RARITY)).sum()
}

/// A set of passed vertices in a beam.
#[derive(Clone)]
struct Prefix {
    progress: Vec<u16>,
    frontier: Vec<u32>,
    hash: u64,
    score: i32,
    cost: f64,
}

/// A prefix and one more vertex.
#[derive(Clone, Copy)]
struct Growth {
    parent: u32,
    vertex: u32,
    hash: u64,
    score: i32,
    cost: f64,
}

fn cost_of(score: i32) -> f64 {
    (f64::from(score) * STEEPNESS / SCALE).min(900.0).exp2()
}

fn vertex_hash(vertex: u32) -> u64 {
    let mixed = (u64::from(vertex) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl<'a> Planner<'a> {
    /// The network must be the remainder of a partial circuit: hubs last, and forced links apart.
    pub fn new(network: &'a Network) -> Self {
        let incidence = network.incidence();
        let (mut neighbours, mut scores) = (Vec::new(), Vec::new());
        let mut tables = FxHashMap::default();
        for vertex in (0..network.nodes.len() as u32).filter(|&v| !network.is_hub(v)) {
            let arcs = incidence.of(vertex);
            let is_forced = |link: u32| network.links[link as usize].forced;
            let mut steps: Vec<(u32, u16)> = Vec::new();
            for &(link, far) in arcs.iter().filter(|arc| !network.is_hub(arc.1)) {
                let step = if is_forced(link) { FORCED } else { 2 };
                match steps.iter_mut().find(|known| known.0 == far) {
                    Some(known) => known.1 += step,
                    None => steps.push((far, step)),
                }
            }
            neighbours.push(steps);
            let free = arcs.iter().filter(|arc| !is_forced(arc.0)).count();
            let kind = (free, free < arcs.len(), network.nodes[vertex as usize].required);
            let table = tables.entry(kind).or_insert_with(|| {
                let score = |progress: usize| {
                    let forced = kind.1.then_some(progress % 2 == 1);
                    (spread(free, progress / 2, forced, kind.2).log2() * SCALE) as i32
                };
                (0..2 * free + 2).map(score).collect::<Vec<_>>()
            });
            scores.push(table.clone());
        }
        Self { network, neighbours, scores }
    }

    /// The change in score when the sweep passes a vertex.
    fn gain(&self, progress: &[u16], vertex: u32) -> i32 {
        let score = |v: u32, progress: u16| self.scores[v as usize][usize::from(progress)];
        let mut gain = -score(vertex, progress[vertex as usize]);
        for &(next, step) in &self.neighbours[vertex as usize] {
            let before = progress[next as usize];
            if before != PASSED {
                gain += score(next, before + step) - score(next, before);
            }
        }
        gain
    }

    fn pass(&self, progress: &mut [u16], vertex: u32, mut entered: impl FnMut(u32)) {
        progress[vertex as usize] = PASSED;
        for &(next, step) in &self.neighbours[vertex as usize] {
            match progress[next as usize] {
                PASSED => continue,
                0 => entered(next),
                _ => {}
            }
            progress[next as usize] += step;
        }
    }

    fn finish(&self, mut vertices: Vec<u32>, cost: f64) -> Order {
        vertices.extend(vertices.len() as u32..self.network.nodes.len() as u32);
        Order { vertices, cost }
    }

    /// The best sweep by ranks or by files, from one side or from both at once.
    pub fn straight(&self) -> Order {
        let place = |v: u32| self.network.nodes[v as usize].position().unwrap_or_default();
        let all = || 0..self.neighbours.len() as u32;
        let last = all().map(place).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let orders = (0..4).map(|kind| {
            let mut vertices: Vec<_> = all().collect();
            vertices.sort_by_key(|&v| match (kind, place(v)) {
                (0, (row, col)) => (row, 0, col),
                (1, (row, col)) => (col, 0, row),
                (2, (row, col)) => (row.min(last.0 - row), row, col),
                (_, (row, col)) => (col.min(last.1 - col), col, row),
            });
            let (mut progress, mut score, mut cost) = (vec![0; vertices.len()], 0, 0.0);
            for &vertex in &vertices {
                score += self.gain(&progress, vertex);
                cost += cost_of(score);
                self.pass(&mut progress, vertex, |_| {});
            }
            self.finish(vertices, cost)
        });
        orders.min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("there are four")
    }

    /// Improves an order with wider and wider beams, while they cost little beside the sweep and
    /// beside `rival_states`, the cost of doing without it.
    pub fn improve(&self, mut best: Order, rival_states: f64, run: &Run) -> Result<Order> {
        /// A beam's work for one prefix, counted in states of a sweep, times the share it may take.
        const PREFIX_COST: f64 = 4000.0;
        let count = self.neighbours.len();
        let mut width = 2;
        while count <= MAX_BEAM_VERTICES
            && (width * count <= FIRST_LOOK || best.states() < OUT_OF_REACH)
            && width * count <= MAX_PREFIXES
            && (width * count) as f64 * PREFIX_COST < best.states().min(rival_states)
        {
            let found = self.beam(width, run)?;
            if found.cost < best.cost {
                best = found;
            }
            width *= 4;
        }
        Ok(best)
    }

    fn beam(&self, width: usize, run: &Run) -> Result<Order> {
        let count = self.neighbours.len();
        let empty =
            Prefix { progress: vec![0; count], frontier: vec![], hash: 0, score: 0, cost: 0.0 };
        let mut beam = vec![empty];
        let mut history: Vec<Vec<(u32, u32)>> = Vec::new();
        for _ in 0..count {
            run.check()?;
            let mut growths = self.growths(&beam);
            // What a frontier will cost is still to come, so it weighs more than the past.
            let rank = |growth: &Growth| growth.cost + 8.0 * cost_of(growth.score);
            growths.sort_by_cached_key(|growth| (rank(growth).to_bits(), growth.hash));
            growths.truncate(width);
            history.push(growths.iter().map(|growth| (growth.parent, growth.vertex)).collect());
            beam = growths.iter().map(|growth| self.grown(&beam, growth)).collect();
        }
        let (mut vertices, mut index) = (Vec::new(), 0);
        for level in history.iter().rev() {
            let (parent, vertex) = level[index];
            vertices.push(vertex);
            index = parent as usize;
        }
        vertices.reverse();
        Ok(self.finish(vertices, beam[0].cost))
    }

    /// The cheapest way to each set that is a prefix and one vertex on or beside its frontier.
    fn growths(&self, beam: &[Prefix]) -> Vec<Growth> {
        let count = self.neighbours.len() as u32;
        let mut best: FxHashMap<u64, Growth> = FxHashMap::default();
        let mut tried_by = vec![u32::MAX; count as usize];
        for (parent, prefix) in (0..).zip(beam) {
            let beside = prefix.frontier.iter().flat_map(|&v| &self.neighbours[v as usize]);
            let near = prefix.frontier.iter().copied().chain(beside.map(|arc| arc.0));
            for vertex in near.chain(0..if prefix.frontier.is_empty() { count } else { 0 }) {
                if prefix.progress[vertex as usize] == PASSED
                    || std::mem::replace(&mut tried_by[vertex as usize], parent) == parent
                {
                    continue;
                }
                let score = prefix.score + self.gain(&prefix.progress, vertex);
                let (hash, cost) =
                    (prefix.hash ^ vertex_hash(vertex), prefix.cost + cost_of(score));
                let growth = Growth { parent, vertex, hash, score, cost };
                let known = best.entry(hash).or_insert(growth);
                if cost < known.cost {
                    *known = growth;
                }
            }
        }
        best.into_values().collect()
    }

    fn grown(&self, beam: &[Prefix], growth: &Growth) -> Prefix {
        let Growth { parent, vertex, hash, score, cost } = *growth;
        let Prefix { mut progress, mut frontier, .. } = beam[parent as usize].clone();
        frontier.retain(|&v| v != vertex);
        self.pass(&mut progress, vertex, |next| frontier.push(next));
        Prefix { progress, frontier, hash, score, cost }
    }
}
