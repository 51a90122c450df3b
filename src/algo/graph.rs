//! Plain graph tools: packed lists, components, and bipartite matching with its vertex cover.

/// A list of numbers for each key, in one allocation.
pub struct Lists {
    starts: Vec<u32>,
    values: Vec<u32>,
}

impl Lists {
    /// From `(key, value)` pairs. Each list keeps their order.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut values = vec![0; starts[keys + 1] as usize];
        pairs.for_each(|(key, value)| {
            values[starts[key as usize + 1] as usize] = value;
            starts[key as usize + 1] += 1;
        });
        Self { starts, values }
    }

    /// For each member, the sets that have it.
    pub fn inverse(members: usize, sets: &[Vec<u32>]) -> Self {
        let pairs =
            (0..).zip(sets).flat_map(|(id, set)| set.iter().map(move |&member| (member, id)));
        Self::new(members, pairs)
    }

    pub fn of(&self, key: u32) -> &[u32] {
        &self.values[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// For each vertex, the least one that the edges join it to.
pub fn components(vertices: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut parent: Vec<u32> = (0..vertices as u32).collect();
    for edge in edges {
        let [a, b] = edge.map(|mut vertex| {
            while parent[vertex as usize] != vertex {
                parent[vertex as usize] = parent[parent[vertex as usize] as usize];
                vertex = parent[vertex as usize];
            }
            vertex
        });
        parent[a.max(b) as usize] = a.min(b);
    }
    (0..vertices).for_each(|vertex| parent[vertex] = parent[parent[vertex] as usize]);
    parent
}

/// A largest matching of a bipartite graph, and a set of as many vertices that touches every edge.
pub struct Matching {
    /// The numbers of the matched edges.
    pub edges: Vec<u32>,
    pub is_in_cover: Vec<bool>,
}

const NONE: u32 = u32::MAX;

impl Matching {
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
        // A vertex and its copy are joined exactly when it lies on the way to an odd cycle.
        let doubled = edges.iter().flat_map(|&[a, b]| [[2 * a, 2 * b + 1], [2 * a + 1, 2 * b]]);
        let sides = components(2 * vertices, doubled);
        let is_left = sides.chunks(2).map(|pair| (pair[0] != pair[1]).then_some(pair[0] < pair[1]));
        let is_left: Vec<bool> = is_left.collect::<Option<_>>()?;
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
