//! Where the vertices lie. This only guides the order of a search: any layout gives the same
//! answer.

use super::Graph;

/// A row and a column.
pub type Position = (u32, u32);

/// The positions of the vertices.
pub struct Layout<'a> {
    position: Box<dyn Fn(u32) -> Position + Send + Sync + 'a>,
    /// False if they were made up for a graph that has none.
    pub has_coordinates: bool,
}

impl<'a> Layout<'a> {
    pub fn new(position: impl Fn(u32) -> Position + Send + Sync + 'a) -> Self {
        Self { position: Box::new(position), has_coordinates: true }
    }

    pub fn position(&self, vertex: u32) -> Position {
        (self.position)(vertex)
    }
}

/// All in one row.
impl Default for Layout<'_> {
    fn default() -> Self {
        Self { has_coordinates: false, ..Self::new(|vertex| (0, vertex)) }
    }
}

impl Graph {
    /// Positions for a graph that has no coordinates, as in the Cuthill-McKee order: the rows are
    /// the levels of a breadth-first search from an outlying vertex, one component after another.
    /// Every edge then joins a row to itself or to the next.
    pub fn levels(&self) -> Vec<Position> {
        let mut positions = vec![(0, 0); self.vertex_count() as usize];
        let (mut searches, mut rows) = (vec![0; positions.len()], 0..);
        for start in 0..self.vertex_count() {
            if searches[start as usize] > 0 {
                continue;
            }
            // A search ends at a vertex far from its start, and the next one starts there.
            let mut levels = vec![vec![start]];
            for search in 1..=3 {
                levels = self.levels_from(levels[levels.len() - 1][0], search, &mut searches);
            }
            for (level, row) in levels.iter().zip(&mut rows) {
                (0..).zip(level).for_each(|(col, &vertex)| positions[vertex as usize] = (row, col));
            }
        }
        positions
    }

    /// The vertices by their distance from `start`. `searches` has the last search to reach each.
    fn levels_from(&self, start: u32, search: u8, searches: &mut [u8]) -> Vec<Vec<u32>> {
        searches[start as usize] = search;
        let next = |level: &Vec<u32>| {
            let reached = level.iter().flat_map(|&vertex| self.neighbours(vertex)).copied();
            let is_new =
                |&other: &u32| std::mem::replace(&mut searches[other as usize], search) != search;
            Some(reached.filter(is_new).collect::<Vec<_>>()).filter(|next| !next.is_empty())
        };
        std::iter::successors(Some(vec![start]), next).collect()
    }
}
