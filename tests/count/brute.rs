//! Tours by the plainest search, with symmetry taken straight from its definition.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub type Cell = (i32, i32);
/// A solution: its moves, each with the lower cell first. One cell alone is a move to itself.
pub type Tour = BTreeSet<(Cell, Cell)>;

/// A question, in the terms of the command line.
#[derive(Clone, Debug)]
pub struct Question {
    pub leaps: Vec<Cell>,
    pub rides: Vec<Cell>,
    pub size: Cell,
    /// Whether the ranks, and the files, wrap.
    pub wraps: (bool, bool),
    pub holes: Vec<Cell>,
    pub dark_only: bool,
    pub closed: bool,
    pub named: Vec<Cell>,
    pub symmetry: Option<&'static str>,
    pub longest: bool,
    pub uncrossed: bool,
    pub conditions: Conditions,
}

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub used: Vec<(Cell, Cell)>,
    pub avoided: Vec<(Cell, Cell)>,
    pub clues: Vec<(usize, Cell)>,
    /// The cells on a solution, where `Some(0)` is any number.
    pub length: Option<usize>,
    /// Whether more cells than `length` will do.
    pub or_more: bool,
}

pub fn name(&(row, col): &Cell) -> String {
    format!("{}{}", char::from(b'a' + col as u8), row + 1)
}

/// A transform as three switches: swap the axes, then flip the ranks, and flip the files.
pub type Transform = u8;
const HALF_TURN: Transform = 6;

pub const SYMMETRIES: [(&str, &[Transform]); 11] = [
    ("half-turn", &[6]),
    ("quarter-turn", &[3, 5, 6]),
    ("left-right", &[4]),
    ("up-down", &[2]),
    ("both-mirrors", &[2, 4, 6]),
    ("diagonal", &[1]),
    ("antidiagonal", &[7]),
    ("both-diagonals", &[1, 6, 7]),
    ("full", &[1, 2, 3, 4, 5, 6, 7]),
    ("eulerian", &[6]),
    ("bergholtian", &[6]),
];

fn side(a: Cell, b: Cell, c: Cell) -> i32 {
    ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).signum()
}

fn cross((a, b): (Cell, Cell), (c, d): (Cell, Cell)) -> bool {
    let inside = |p: Cell, q: Cell, r: Cell| side(p, q, r) == 0 && p.min(q) < r && r < p.max(q);
    (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0)
        || inside(a, b, c)
        || inside(a, b, d)
        || inside(c, d, a)
        || inside(c, d, b)
}

impl Question {
    pub fn cells(&self) -> Vec<Cell> {
        let all = (0..self.size.0).flat_map(|row| (0..self.size.1).map(move |col| (row, col)));
        all.filter(|c| !self.holes.contains(c) && (!self.dark_only || (c.0 + c.1) % 2 == 0))
            .collect()
    }

    pub fn is_move(&self, from: Cell, to: Cell) -> bool {
        let leaps = self.leaps.iter().map(|&step| (step, 1));
        let rides = self.rides.iter().flat_map(|&step| (1..64).map(move |times| (step, times)));
        let lands = |start: i32, step: i32, end: i32, side: i32, wraps: bool| {
            [step, -step]
                .iter()
                .any(|s| if wraps { (start + s - end) % side == 0 } else { start + s == end })
        };
        from != to
            && leaps.chain(rides).any(|((a, b), times)| {
                [(a, b), (b, a)].iter().any(|(rows, cols)| {
                    lands(from.0, rows * times, to.0, self.size.0, self.wraps.0)
                        && lands(from.1, cols * times, to.1, self.size.1, self.wraps.1)
                })
            })
    }

    pub fn image(&self, transform: Transform, cell: Cell) -> Cell {
        let (row, col) = if transform & 1 == 1 { (cell.1, cell.0) } else { cell };
        let flip =
            |bit: u8, at: i32, side: i32| if transform & bit > 0 { side - 1 - at } else { at };
        (flip(2, row, self.size.0), flip(4, col, self.size.1))
    }

    /// The transforms that map the board, and the cells to tour, to themselves.
    pub fn board_group(&self) -> Vec<Transform> {
        let (cells, square) =
            (self.cells(), self.size.0 == self.size.1 && self.wraps.0 == self.wraps.1);
        let keeps = |t, set: &[Cell]| set.iter().all(|&cell| set.contains(&self.image(t, cell)));
        (0..8)
            .filter(|&t| (square || t & 1 == 0) && keeps(t, &cells) && keeps(t, &self.holes))
            .collect()
    }

    fn moved(&self, transform: Transform, tour: &Tour) -> Tour {
        let images =
            tour.iter().map(|&(a, b)| (self.image(transform, a), self.image(transform, b)));
        images.map(|(a, b)| (a.min(b), a.max(b))).collect()
    }

    pub fn moves_of(&self, path: &[Cell]) -> Tour {
        let closing = path.first().filter(|_| self.closed || path.len() == 1);
        path.iter()
            .zip(path[1..].iter().chain(closing))
            .map(|(&a, &b)| (a.min(b), a.max(b)))
            .collect()
    }

    fn is_reversed(&self, path: &[Cell]) -> bool {
        let place = |cell| path.iter().position(|&other| other == self.image(HALF_TURN, cell));
        place(path[1]).map(|place| (place + 1) % path.len()) == place(path[0])
    }

    /// The directions in which the path can be numbered as the question says.
    pub fn directions(&self, path: &[Cell]) -> usize {
        let clues = &self.conditions.clues;
        let fits = |cells: &[Cell]| {
            let ends = [cells[0], cells[cells.len() - 1]];
            self.named.iter().zip(ends).all(|(&named, end)| named == end)
                && clues.iter().all(|(number, cell)| cells.get(number - 1) == Some(cell))
        };
        let can_fit = |cells: &&Vec<Cell>| {
            let mut starts = 0..if self.closed { cells.len() } else { 1 };
            starts.any(|start| fits(&[&cells[start..], &cells[..start]].concat()))
        };
        let both = [path.to_vec(), path.iter().rev().copied().collect()];
        both.iter().take(path.len()).filter(can_fit).count()
    }

    fn meets_conditions(&self, path: &[Cell]) -> bool {
        let Conditions { used, avoided, clues, length, or_more } = &self.conditions;
        let has = |step| self.moves_of(path).contains(step);
        let may_pass = |length: usize| (length == 0 || *or_more) && path.len() > length.max(1);
        length.is_none_or(|length| path.len() == length || may_pass(length))
            && used.iter().all(has)
            && !avoided.iter().any(has)
            && (clues.is_empty() || self.directions(path) > 0)
    }

    fn accepts(&self, path: &[Cell]) -> bool {
        let (first, last) = (path[0], path[path.len() - 1]);
        let fits = match self.closed {
            true => path.len() > 2 && path[1] < last && self.named.iter().all(|c| path.contains(c)),
            false => first <= last && self.named.iter().all(|c| [first, last].contains(c)),
        };
        if !fits || !self.meets_conditions(path) {
            return false;
        }
        let group = SYMMETRIES.iter().find(|each| Some(each.0) == self.symmetry);
        let group = group.map_or(&[][..], |group| group.1);
        if !group.iter().all(|&t| path.iter().all(|&cell| path.contains(&self.image(t, cell)))) {
            return false;
        }
        let tour = self.moves_of(path);
        group.iter().all(|&t| self.moved(t, &tour) == tour)
            && (self.symmetry != Some("eulerian") || !self.is_reversed(path))
            && (self.symmetry != Some("bergholtian") || self.is_reversed(path))
            && !(self.uncrossed
                && tour.iter().any(|&a| tour.iter().any(|&b| a != b && cross(a, b))))
    }

    /// Every solution, unless there are more than `effort` paths to look at.
    pub fn solutions(&self, effort: usize) -> Option<Vec<Vec<Cell>>> {
        let cells = self.cells();
        let reached = |&from: &Cell| {
            (from, cells.iter().copied().filter(|&to| self.is_move(from, to)).collect())
        };
        let moves: BTreeMap<Cell, Vec<Cell>> = cells.iter().map(reached).collect();
        let length = self.conditions.length;
        let mut best = if self.longest { 1 } else { length.unwrap_or(cells.len()) };
        let (mut found, mut path) = (Vec::new(), Vec::new());
        let mut stack: Vec<_> = cells.iter().map(|&cell| (0, cell)).collect();
        for _ in 0..effort {
            let Some((depth, cell)) = stack.pop() else { return Some(found) };
            path.truncate(depth);
            path.push(cell);
            let closes = || !self.closed || moves[&cell].contains(&path[0]);
            if path.len() >= best && closes() && self.accepts(&path) {
                if self.longest && path.len() > std::mem::replace(&mut best, path.len()) {
                    found.clear();
                }
                found.push(path.clone());
            }
            let is_uncrossed = |next| path.windows(2).all(|m| !cross((m[0], m[1]), (cell, next)));
            let is_new = |next: &&Cell| {
                !path.contains(next)
                    && (Some(path.len()) != length || self.conditions.or_more)
                    && (!self.closed || **next > path[0])
                    && (!self.uncrossed || is_uncrossed(**next))
            };
            stack.extend(moves[&cell].iter().filter(is_new).map(|&next| (depth + 1, next)));
        }
        None
    }

    /// The least image of a solution under the symmetries of the whole question.
    pub fn orbit(&self, board_group: &[Transform], path: &[Cell]) -> Tour {
        let Conditions { used, avoided, clues, length, .. } = &self.conditions;
        let is_whole = !self.longest && length.is_none_or(|length| length == self.cells().len());
        let named = if self.closed && is_whole { &[] } else { &self.named[..] };
        let numbered = clues.iter().map(|clue| clue.1);
        let numbered = numbered.chain(self.named.iter().copied().filter(|_| !clues.is_empty()));
        let keeps = |&&t: &&Transform| {
            named.iter().all(|&cell| named.contains(&self.image(t, cell)))
                && numbered.clone().all(|cell| self.image(t, cell) == cell)
                && [used, avoided]
                    .map(|moves| Tour::from_iter(moves.clone()))
                    .iter()
                    .all(|moves| self.moved(t, moves) == *moves)
        };
        let tour = self.moves_of(path);
        board_group.iter().filter(keeps).map(|&t| self.moved(t, &tour)).min().unwrap()
    }

    pub fn class(&self, board_group: &[Transform], path: &[Cell]) -> &'static str {
        let tour = self.moves_of(path);
        let fixing = board_group.iter().copied().filter(|&t| self.moved(t, &tour) == tour);
        match fixing.collect::<Vec<_>>()[1..] {
            [] => "asymmetric",
            [6] if !self.closed => "half-turn",
            [6] if self.is_reversed(path) => "bergholtian",
            [6] => "eulerian",
            [2] | [4] => "mirror",
            [1] | [7] => "diagonal",
            [2, 4, 6] => "both-mirrors",
            [1, 6, 7] => "both-diagonals",
            [3, 5, 6] => "quarter-turn",
            _ => "full",
        }
    }

    /// The quoted path of a file that draws the clues, or nothing if there are none.
    fn clue_file(&self) -> String {
        let clues = &self.conditions.clues;
        if clues.is_empty() {
            return String::new();
        }
        let square = |cell| {
            clues
                .iter()
                .find(|clue| clue.1 == cell)
                .map_or(". ".into(), |clue| format!("{} ", clue.0))
        };
        let rank = |row| (0..self.size.1).map(|col| square((row, col))).collect::<String>() + "\n";
        let drawing: String = (0..self.size.0).rev().map(rank).collect();
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&drawing);
        let path = format!("{}/clues-{hash:x}.txt", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, drawing).unwrap();
        shlex::try_quote(&path).unwrap().into()
    }

    /// The words of the command line.
    pub fn command(&self) -> String {
        let leaps = self.leaps.iter().map(|(a, b)| format!("{a},{b}"));
        let rides = self.rides.iter().map(|(a, b)| format!("rider:{a},{b}"));
        let piece = leaps.chain(rides).collect::<Vec<_>>().join("+");
        let squares = if self.dark_only { "dark" } else { "all" };
        let mut words = format!("tour {piece} {}x{} --squares {squares}", self.size.0, self.size.1);
        let holes = self.holes.iter().map(name).collect::<Vec<_>>().join(",");
        let wrap = ["", "ranks", "files", "both"]
            [usize::from(self.wraps.0) + 2 * usize::from(self.wraps.1)];
        let [from, to] = [0, 1].map(|index| self.named.get(index).map(name).unwrap_or_default());
        let symmetry = self.symmetry.unwrap_or_default();
        let Conditions { used, avoided, length, .. } = &self.conditions;
        let [used, avoided] = [used, avoided].map(|moves| {
            Vec::from_iter(moves.iter().map(|(a, b)| format!("{}-{}", name(a), name(b)))).join(",")
        });
        let more = if self.conditions.or_more { ".." } else { "" };
        let length =
            length.map(|cells| if cells == 0 { "any".into() } else { format!("{cells}{more}") });
        for (flag, value) in [
            ("use", &*used),
            ("avoid", &avoided),
            ("length", &length.unwrap_or_default()),
            ("clues", &self.clue_file()),
            ("omit", &*holes),
            ("wrap", wrap),
            ("from", &from),
            ("to", &to),
            ("symmetry", symmetry),
        ] {
            if !value.is_empty() {
                words += &format!(" --{flag} {value}");
            }
        }
        for (flag, is_set) in [
            (" --closed", self.closed),
            (" --longest", self.longest),
            (" --uncrossed", self.uncrossed),
        ] {
            words += if is_set { flag } else { "" };
        }
        words
    }
}
