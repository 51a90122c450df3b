//! The cycles of a 2-factor, and what a flip would do to their number.

use super::TwoFactor;

const UNLISTED: u32 = u32::MAX;

/// A snapshot of a 2-factor's cycles. Skipped vertices are in none.
#[derive(Default)]
pub struct Cycles {
    /// The vertices, cycle by cycle, in order along each.
    order: Vec<u32>,
    starts: Vec<u32>,
    /// Each vertex's cycle, and its place in `order`.
    places: Vec<(u32, u32)>,
}

impl Cycles {
    /// Takes the snapshot anew. Every vertex must be full or skipped.
    pub fn trace(&mut self, factor: &TwoFactor) {
        self.order.clear();
        self.starts.clear();
        self.places.clear();
        self.places.resize(factor.graph.vertex_count() as usize, (UNLISTED, 0));
        for start in 0..factor.graph.vertex_count() {
            if self.places[start as usize].0 != UNLISTED || factor.uses(start, start) {
                continue;
            }
            let cycle = self.starts.len() as u32;
            self.starts.push(self.order.len() as u32);
            let (mut previous, mut vertex) = (factor.links(start)[1], start);
            loop {
                self.places[vertex as usize] = (cycle, self.order.len() as u32);
                self.order.push(vertex);
                let [a, b] = factor.links(vertex);
                (previous, vertex) = (vertex, a ^ b ^ previous);
                if vertex == start {
                    break;
                }
            }
        }
        self.starts.push(self.order.len() as u32);
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn vertices(&self, cycle: u32) -> &[u32] {
        &self.order[self.starts[cycle as usize] as usize..self.starts[cycle as usize + 1] as usize]
    }

    pub fn containing(&self, vertex: u32) -> Option<u32> {
        Some(self.places[vertex as usize].0).filter(|&cycle| cycle != UNLISTED)
    }

    pub fn largest(&self) -> Option<u32> {
        (0..self.count()).max_by_key(|&cycle| self.vertices(cycle).len())
    }

    /// The change in the number of cycles if a closed trail, whose first edge is a used one, were
    /// flipped. `None` if it drops an edge that the snapshot lacks.
    pub fn change(&self, trail: &[u32]) -> Option<i32> {
        // Each dropped edge leaves two loose ends, named by their places in the trail.
        let ends = trail.len() - 1;
        let mut gaps = Vec::with_capacity(ends / 2);
        for end in (0..ends).step_by(2) {
            let ((cycle, here), (other_cycle, there)) =
                (self.places[trail[end] as usize], self.places[trail[end + 1] as usize]);
            let (first, last) = (self.starts[cycle as usize], self.starts[cycle as usize + 1] - 1);
            let after = |place| if place == last { first } else { place + 1 };
            gaps.push(match () {
                () if cycle == other_cycle && after(here) == there => (cycle, here, end, end + 1),
                () if cycle == other_cycle && after(there) == here => (cycle, there, end + 1, end),
                () => return None,
            });
        }
        gaps.sort_unstable();
        let (mut far_end, mut change) = (vec![0; ends], 0);
        for on_cycle in gaps.chunk_by(|a, b| a.0 == b.0) {
            change -= 1;
            for (gap, next) in on_cycle.iter().zip(on_cycle.iter().cycle().skip(1)) {
                (far_end[gap.3], far_end[next.2]) = (next.2, gap.3);
            }
        }
        let mut seen = vec![false; ends];
        for mut end in 0..ends {
            change += i32::from(!seen[end]);
            while !seen[end] {
                let far = far_end[end];
                (seen[end], seen[far]) = (true, true);
                end = if far % 2 == 1 { (far + 1) % ends } else { (far + ends - 1) % ends };
            }
        }
        Some(change)
    }
}
