//! Finding sets of vertices whose border a fractional solution crosses less than twice.
//!
//! Vertices are taken in turn, each sending flow to those before it. If it cannot send enough, what
//! it can reach is a violated cut. Every violated cut has a first vertex, so none is missed.
//! Earlier flow is left in place: it circulates among the earlier vertices, and so changes no cut's
//! capacity.

use crate::kernel::constraint::Constraint;
use crate::kernel::lower::tour::TourModel;
use crate::kernel::proof::Step;

/// A cut must be violated by this much to be worth a constraint.
const VIOLATION: f64 = 1e-3;
const TRICKLE: f64 = 1e-9;

/// The cut around a set, written by its smaller side. Where a side needs a named vertex, it is the
/// one least `skipped`.
pub fn cut_lemma(
    model: &TourModel,
    mut vertices: Vec<u32>,
    skipped: impl Fn(u32) -> f64,
) -> Option<(Step, Constraint)> {
    vertices.sort_unstable();
    let all = model.vertex_count() as usize;
    let complement = |set: &[u32]| {
        (0..all as u32).filter(|vertex| set.binary_search(vertex).is_err()).collect::<Vec<_>>()
    };
    if 2 * vertices.len() > all {
        vertices = complement(&vertices);
    }
    let holds_hub = model.hub().map(|hub| vertices.last() == Some(&hub));
    let surest =
        |side: &[u32]| side.iter().copied().min_by(|&a, &b| skipped(a).total_cmp(&skipped(b)));
    let inside = if model.must_visit(vertices.len(), holds_hub == Some(true)) {
        None
    } else {
        surest(&vertices)
    };
    let outside = if model.must_visit(all - vertices.len(), holds_hub == Some(false)) {
        None
    } else {
        surest(&complement(&vertices))
    };
    let constraint = model.cut(&vertices, inside, outside).ok()?;
    Some((Step::Cut { vertices, inside, outside }, constraint))
}

/// The edges that a point uses, as arcs with the capacity left on each. Arc `a ^ 1` opposes arc
/// `a`.
struct Network {
    arcs_from: Vec<Vec<u32>>,
    heads: Vec<u32>,
    left: Vec<f64>,
    /// Whether a vertex has had its turn.
    settled: Vec<bool>,
    /// The last search to reach each vertex, and the arc that it came by.
    reached: Vec<(u32, u32)>,
    search: u32,
}

impl Network {
    fn new(model: &TourModel, point: &[f64]) -> Self {
        let vertices = model.vertex_count() as usize;
        let mut network = Self {
            arcs_from: vec![Vec::new(); vertices],
            heads: Vec::new(),
            left: Vec::new(),
            settled: vec![false; vertices],
            reached: vec![(0, 0); vertices],
            search: 0,
        };
        for (u, v, variable) in model.edges().filter(|edge| point[edge.2.index()] > TRICKLE) {
            for (from, to) in [(u, v), (v, u)] {
                network.arcs_from[from as usize].push(network.heads.len() as u32);
                network.heads.push(to);
                network.left.push(point[variable.index()]);
            }
        }
        network
    }

    /// Depth first, so that each vertex can reuse the flow of the one before.
    fn depth_first_order(&self, root: u32) -> Vec<u32> {
        let mut seen = vec![false; self.arcs_from.len()];
        let mut pending: Vec<u32> = (0..seen.len() as u32).rev().chain([root]).collect();
        let mut order = Vec::new();
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut seen[vertex as usize], true) {
                order.push(vertex);
                pending.extend(
                    self.arcs_from[vertex as usize].iter().map(|&arc| self.heads[arc as usize]),
                );
            }
        }
        order
    }

    /// Sends `amount` from a vertex to the settled ones, or returns all that it can reach.
    fn send(&mut self, source: u32, mut amount: f64) -> Result<(), Vec<u32>> {
        let mut members = Vec::new();
        while amount > VIOLATION {
            self.search += 1;
            self.reached[source as usize].0 = self.search;
            members.clear();
            members.push(source);
            let mut next = 0;
            let sink = 'search: loop {
                let Some(&vertex) = members.get(next) else { return Err(members) };
                next += 1;
                for &arc in &self.arcs_from[vertex as usize] {
                    let head = self.heads[arc as usize];
                    if self.left[arc as usize] > TRICKLE
                        && self.reached[head as usize].0 != self.search
                    {
                        self.reached[head as usize] = (self.search, arc);
                        if self.settled[head as usize] {
                            break 'search head;
                        }
                        members.push(head);
                    }
                }
            };
            let arc_into =
                |vertex: u32| (vertex != source).then(|| self.reached[vertex as usize].1 as usize);
            let path =
                || std::iter::successors(arc_into(sink), |&arc| arc_into(self.heads[arc ^ 1]));
            let sent = path().map(|arc| self.left[arc]).fold(amount, f64::min);
            for arc in path() {
                self.left[arc] -= sent;
                self.left[arc ^ 1] += sent;
            }
            amount -= sent;
        }
        Ok(())
    }
}

/// Disjoint sets whose cuts the point violates; at least one if there is any such cut.
pub fn violated_cuts(model: &TourModel, point: &[f64]) -> Vec<(Step, Constraint)> {
    let skipped = |vertex: u32| model.skip(vertex).map_or(0.0, |skip| point[skip.index()]);
    let mut network = Network::new(model, point);
    let mut order = network.depth_first_order(model.hub().unwrap_or(0));
    order.sort_by(|&a, &b| skipped(a).total_cmp(&skipped(b)));
    network.settled[order[0] as usize] = true;
    let mut cuts: Vec<(Step, Constraint)> = Vec::new();
    for &vertex in &order[1..] {
        if network.settled[vertex as usize] {
            continue;
        }
        if let Err(members) = network.send(vertex, 2.0 - 2.0 * skipped(vertex)) {
            members.iter().for_each(|&member| network.settled[member as usize] = true);
            let is_violated = |(_, constraint): &(Step, Constraint)| {
                constraint
                    .terms()
                    .iter()
                    .map(|term| term.1 as f64 * point[term.0.index()])
                    .sum::<f64>()
                    < 2.0 - VIOLATION / 2.0
            };
            cuts.extend(
                cut_lemma(model, members, skipped)
                    .filter(|cut| is_violated(cut) && cuts.iter().all(|other| other.1 != cut.1)),
            );
        }
        network.settled[vertex as usize] = true;
    }
    cuts
}
