//! An oracle that tries every path, written from the definitions and sharing nothing with the crate.

use std::collections::BTreeSet;

type Place = (i64, i64);
type Move = (Place, Place);

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub leaps: Vec<Place>,
    pub rows: i64,
    pub cols: i64,
    pub wrap_files: bool,
    pub wrap_ranks: bool,
    /// The cells to visit.
    pub cells: Vec<Place>,
    pub closed: bool,
    pub named: Vec<Place>,
    pub symmetry: Option<&'static str>,
    pub longest: bool,
    pub uncrossed: bool,
}

/// Whether segments share a point other than a common end, by solving for the meeting point.
fn cross((a, b): Move, (c, d): Move) -> bool {
    let minus = |p: Place, q: Place| (p.0 - q.0, p.1 - q.1);
    let wedge = |p: Place, q: Place| p.0 * q.1 - p.1 * q.0;
    let (first, second, offset) = (minus(b, a), minus(d, c), minus(c, a));
    let scale = wedge(first, second);
    if scale == 0 {
        return wedge(first, offset) == 0 && a.min(b).max(c.min(d)) < a.max(b).min(c.max(d));
    }
    let along = [wedge(offset, second), wedge(offset, first)].map(|part| part * scale.signum());
    along.iter().all(|part| (0..=scale.abs()).contains(part))
        && along.iter().any(|part| (1..scale.abs()).contains(part))
}

impl Case {
    fn is_move(&self, a: Place, b: Place) -> bool {
        let fits = |step: i64, gap: i64, side: i64, wraps: bool| {
            [step, -step]
                .iter()
                .any(|step| if wraps { (step - gap) % side == 0 } else { *step == gap })
        };
        let reaches = |rows, cols| {
            fits(rows, b.0 - a.0, self.rows, self.wrap_ranks)
                && fits(cols, b.1 - a.1, self.cols, self.wrap_files)
        };
        a != b && self.leaps.iter().any(|&(p, q)| reaches(p, q) || reaches(q, p))
    }

    /// The images of a cell under maps that generate the symmetry.
    pub fn images(&self, (row, col): Place) -> Vec<Place> {
        let (far_row, far_col) = (self.rows - 1 - row, self.cols - 1 - col);
        match self.symmetry {
            None => vec![],
            Some("half-turn" | "eulerian" | "bergholtian") => vec![(far_row, far_col)],
            Some("quarter-turn") => vec![(col, far_row)],
            Some("left-right") => vec![(row, far_col)],
            Some("up-down") => vec![(far_row, col)],
            Some("both-mirrors") => vec![(row, far_col), (far_row, col)],
            Some("diagonal") => vec![(col, row)],
            Some("antidiagonal") => vec![(far_col, far_row)],
            Some("both-diagonals") => vec![(col, row), (far_col, far_row)],
            Some("full") => vec![(col, row), (row, far_col)],
            Some(other) => panic!("{other}"),
        }
    }

    fn moves(&self, path: &[Place]) -> Vec<Move> {
        let count = path.len() - usize::from(!self.closed);
        (0..count).map(|index| (path[index], path[(index + 1) % path.len()])).collect()
    }

    fn accepts(&self, path: &[Place]) -> bool {
        let (first, last) = (path[0], path[path.len() - 1]);
        if (!self.longest && path.len() < self.cells.len())
            || (self.closed && (path.len() < 3 || !self.is_move(last, first)))
        {
            return false;
        }
        let moves = self.moves(path);
        let image_moves = |&(a, b): &Move| self.images(a).into_iter().zip(self.images(b));
        let keeps_direction = || image_moves(&moves[0]).all(|image| moves.contains(&image));
        self.named.iter().all(|cell| {
            if self.closed { path.contains(cell) } else { [first, last].contains(cell) }
        }) && self.images(first).iter().all(|cell| path.contains(cell))
            && moves
                .iter()
                .flat_map(image_moves)
                .all(|(a, b)| moves.contains(&(a, b)) || moves.contains(&(b, a)))
            && (self.symmetry != Some("eulerian") || keeps_direction())
            && (self.symmetry != Some("bergholtian") || !keeps_direction())
            && !(self.uncrossed
                && (0..moves.len()).any(|i| (0..i).any(|j| cross(moves[i], moves[j]))))
    }

    fn extend(&self, path: &mut Vec<Place>, found: &mut BTreeSet<(usize, Vec<Move>)>) {
        if found.last().is_none_or(|best| best.0 <= path.len()) && self.accepts(path) {
            let mut moves: Vec<Move> =
                self.moves(path).into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
            moves.sort_unstable();
            found.insert((
                path.len(),
                if moves.is_empty() { vec![(path[0], path[0])] } else { moves },
            ));
        }
        for &next in &self.cells {
            if !path.contains(&next) && self.is_move(path[path.len() - 1], next) {
                path.push(next);
                self.extend(path, found);
                path.pop();
            }
        }
    }

    /// The mean number of moves from a cell.
    pub fn density(&self) -> f64 {
        let moves = self
            .cells
            .iter()
            .flat_map(|&a| self.cells.iter().filter(move |&&b| self.is_move(a, b)));
        moves.count() as f64 / self.cells.len() as f64
    }

    /// The most cells in a solution, and how many solutions have so many.
    pub fn best(&self) -> Option<(usize, usize)> {
        let mut found = BTreeSet::new();
        self.cells.iter().for_each(|&start| self.extend(&mut vec![start], &mut found));
        let most = found.last()?.0;
        Some((most, found.iter().filter(|solution| solution.0 == most).count()))
    }
}
