//! An order of branching that follows a tree decomposition, as in Korhonen and Järvisalo's
//! SharpSAT-TD.
//!
//! The graph has a vertex for each variable and each row. They are eliminated one by one, each time
//! one whose neighbours lack the fewest edges (min-fill). Branching in the opposite order cuts the
//! formula at small separators, so that few different components arise. Any order counts rightly.

use rand::Rng;

use super::formula::Formula;
use crate::algo::bits::Bits;

/// No count could get through a wider decomposition.
const MAX_WIDTH: u32 = 96;
/// What one more vertex in a separator multiplies the components by, roughly.
const GROWTH: f64 = 1.45;

pub struct Decomposition {
    /// For each variable and then each row: the higher, the sooner it is branched on.
    pub ranks: Vec<u32>,
    /// A guess at the number of components.
    pub cost: f64,
}

impl Decomposition {
    /// The cost past which separators hold so much of the formula that they are no guide.
    pub fn useful_cost(variables: usize) -> f64 {
        power((variables as u32 * 3 / 5).min(MAX_WIDTH))
    }

    /// One greedy try, with random ties; `None` if it is too wide. Adds its nanoseconds to `work`.
    pub fn new<const W: usize>(
        formula: &Formula<W>,
        random: &mut impl Rng,
        work: &mut u64,
    ) -> Option<Self> {
        let mut graph = incidence_graph(formula);
        let (count, noise) = (graph.len(), random.random_range(0.0..0.5f32));
        let biases: Vec<f32> = (0..count).map(|_| 1.0 + noise * random.random::<f32>()).collect();
        let mut priority = |graph: &[Bits], vertex: usize| {
            let (own, degree) = (&graph[vertex], graph[vertex].len());
            if degree > MAX_WIDTH {
                return f32::MAX;
            }
            *work += u64::from(degree + 4) * (4 + count as u64 / 32);
            let lacking = own.iter().map(|other| degree - graph[other as usize].shared(own));
            lacking.sum::<u32>() as f32 * biases[vertex]
        };
        let mut priorities: Vec<f32> = (0..count).map(|vertex| priority(&graph, vertex)).collect();

        let mut decomposition = Self { ranks: vec![0; count], cost: 0.0 };
        for rank in 0..count as u32 {
            let vertex = (0..count).min_by(|&a, &b| priorities[a].total_cmp(&priorities[b]))?;
            let separator = std::mem::take(&mut graph[vertex]);
            if separator.len() > MAX_WIDTH {
                return None;
            }
            (decomposition.ranks[vertex], priorities[vertex]) = (rank, f32::INFINITY);
            decomposition.cost += power(separator.len());
            for other in separator.iter() {
                let neighbours = &mut graph[other as usize];
                neighbours.add_all(&separator);
                neighbours.remove(other);
                neighbours.remove(vertex as u32);
            }
            for other in separator.iter() {
                priorities[other as usize] = priority(&graph, other as usize);
            }
        }
        Some(decomposition)
    }
}

/// The same on every platform, which `powi` is not.
fn power(width: u32) -> f64 {
    (0..width).fold(1.0, |cost, _| cost * GROWTH)
}

fn incidence_graph<const W: usize>(formula: &Formula<W>) -> Vec<Bits> {
    let variables = formula.links.len();
    let count = variables + formula.rows.len();
    let of_variables = formula.links.iter().map(|links| {
        let others = links.neighbours.iter().chain(links.rows.iter().map(|row| variables + row));
        Bits::new(count, others.map(|other| other as u32))
    });
    let of_rows =
        formula.rows.iter().map(|row| Bits::new(count, row.variables.iter().map(|x| x as u32)));
    of_variables.chain(of_rows).collect()
}
