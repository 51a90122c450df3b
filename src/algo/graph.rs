//! Plain graph tools: union-find, components, and bipartite matching with its vertex cover.

pub use crate::kernel::graph::Lists;

/// Disjoint sets of vertices, each named by its least member.
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    pub fn find(&mut self, mut vertex: u32) -> u32 {
        let parent = &mut self.0;
        while parent[vertex as usize] != vertex {
            parent[vertex as usize] = parent[parent[vertex as usize] as usize];
            vertex = parent[vertex as usize];
        }
        vertex
    }

    pub fn unite(&mut self, u: u32, v: u32) {
        let (a, b) = (self.find(u), self.find(v));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// For each vertex, the least one that the edges join it to.
pub fn components(vertices: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut sets = UnionFind::new(vertices);
    edges.into_iter().for_each(|[u, v]| sets.unite(u, v));
    (0..vertices as u32).map(|vertex| sets.find(vertex)).collect()
}

/// The components that hold any of the `starts`, each breadth first from its first start.
pub fn reached_from<N: Iterator<Item = u32>>(
    vertices: usize,
    starts: impl Iterator<Item = u32>,
    neighbours: impl Fn(u32) -> N,
) -> Vec<Vec<u32>> {
    let mut seen = vec![false; vertices];
    let mut is_new = |vertex: &u32| !std::mem::replace(&mut seen[*vertex as usize], true);
    let mut components = Vec::new();
    for start in starts {
        if !is_new(&start) {
            continue;
        }
        let (mut members, mut done) = (vec![start], 0);
        while let Some(&vertex) = members.get(done) {
            done += 1;
            members.extend(neighbours(vertex).filter(&mut is_new));
        }
        components.push(members);
    }
    components
}

/// A largest matching of a bipartite graph, and a set of as many vertices that touches every edge.
pub struct Matching {
    /// The numbers of the matched edges.
    pub edges: Vec<u32>,
    pub is_in_cover: Vec<bool>,
}

const NONE: u32 = u32::MAX;

impl Matching {
    /// The same for items that each lie in at most two of the `cliques`: those are the vertices, and
    /// item `i` is edge `i`. An item in fewer gets vertices of its own, after the cliques.
    pub fn of_cliques(cliques: usize, cliques_of: &Lists) -> Option<Self> {
        let mut vertices = cliques as u32;
        let mut edges = Vec::new();
        for item in 0..cliques_of.key_count() {
            let own = Some(cliques_of.of(item)).filter(|own| own.len() <= 2)?;
            edges.push([0, 1].map(|end| {
                own.get(end).copied().unwrap_or_else(|| {
                    vertices += 1;
                    vertices - 1
                })
            }));
        }
        Self::new(vertices as usize, &edges)
    }

    /// `None` if the graph has an odd cycle.
    ///
    /// Each phase grows disjoint alternating trees from all the unmatched left vertices, and
    /// augments along one path in each. When a phase finds none, the vertices that it reached on
    /// the right and missed on the left are the cover of König's theorem.
    pub fn new(vertices: usize, edges: &[[u32; 2]]) -> Option<Self> {
        let ends = (0..).zip(edges).flat_map(|(edge, ends)| ends.map(|end| (end, edge)));
        let incident = Lists::new(vertices, ends);
        let across =
            |edge: u32, from: u32| edges[edge as usize][0] ^ edges[edge as usize][1] ^ from;
        let arcs = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let is_right = Lists::new(vertices, arcs).two_colouring(|&far| far)?;
        let is_left: Vec<bool> = is_right.into_iter().map(|is_right| !is_right).collect();
        let mut matched = vec![NONE; vertices];
        loop {
            let is_root =
                |&vertex: &u32| is_left[vertex as usize] && matched[vertex as usize] == NONE;
            let mut queue: Vec<_> =
                (0..vertices as u32).filter(is_root).map(|root| (root, root)).collect();
            let (mut reached_by, mut is_done) = (vec![NONE; vertices], vec![false; vertices]);
            let mut next = 0;
            while let Some(&(left, root)) = queue.get(next) {
                next += 1;
                for &edge in incident.of(left) {
                    let mut right = across(edge, left);
                    if is_done[root as usize] || reached_by[right as usize] != NONE {
                        continue;
                    }
                    reached_by[right as usize] = edge;
                    if matched[right as usize] != NONE {
                        queue.push((across(matched[right as usize], right), root));
                        continue;
                    }
                    is_done[root as usize] = true;
                    while right != NONE {
                        let edge = reached_by[right as usize];
                        let left = across(edge, right);
                        matched[right as usize] = edge;
                        let old = std::mem::replace(&mut matched[left as usize], edge);
                        right = if old == NONE { NONE } else { across(old, left) };
                    }
                }
            }
            if !is_done.contains(&true) {
                let mut is_in_cover: Vec<_> =
                    (0..vertices).map(|at| is_left[at] || reached_by[at] != NONE).collect();
                queue.iter().for_each(|entry| is_in_cover[entry.0 as usize] = false);
                let edges = (0..vertices).filter(|&at| is_left[at]).map(|at| matched[at]);
                return Some(Self {
                    edges: edges.filter(|&edge| edge != NONE).collect(),
                    is_in_cover,
                });
            }
        }
    }
}
