//! A puzzle as the manual defines it, solved by trying every placement. It shares no code with
//! the library, and writes itself as a puzzle file.

use std::collections::{BTreeMap, BTreeSet};

pub type Cell = (i32, i32);
/// The army on each occupied cell.
pub type Placement = BTreeMap<Cell, usize>;

/// Each symmetry, with the numbers of its transforms in [`Puzzle::image`].
pub const SYMMETRIES: [(&str, &[usize]); 9] = [
    ("half-turn", &[3]),
    ("quarter-turn", &[3, 5, 6]),
    ("left-right", &[2]),
    ("up-down", &[1]),
    ("both-mirrors", &[1, 2, 3]),
    ("diagonal", &[4]),
    ("antidiagonal", &[7]),
    ("both-diagonals", &[3, 4, 7]),
    ("full", &[1, 2, 3, 4, 5, 6, 7]),
];

#[derive(Clone, Default)]
pub struct Army {
    pub leaps: Vec<Cell>,
    pub rides: Vec<Cell>,
    pub count: Option<(usize, usize)>,
    pub as_many_as: Option<usize>,
    pub fixed: BTreeSet<Cell>,
    pub within: Option<BTreeSet<Cell>>,
    /// In sixths.
    pub value: i64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    /// `attacked-by`, `attacks` or `holds`.
    pub counts: &'static str,
    /// Armies, and `None` for an empty cell.
    pub each: BTreeSet<Option<usize>>,
    pub of: BTreeSet<Option<usize>>,
    pub within: BTreeSet<Cell>,
    pub at_least: usize,
    pub at_most: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Puzzle {
    pub sides: Cell,
    pub holes: BTreeSet<Cell>,
    /// Whether the ranks wrap, and the files.
    pub wraps: (bool, bool),
    pub blocking: bool,
    pub armies: Vec<Army>,
    pub rules: Vec<Rule>,
    /// 1 for the most, -1 for the fewest, or 0.
    pub goal: i64,
    pub symmetry: Option<(&'static str, &'static [usize])>,
}

fn orientations(steps: &[Cell]) -> impl Iterator<Item = Cell> {
    let turned = steps.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    turned.flat_map(|(a, b)| [(a, b), (-a, b), (a, -b), (-a, -b)])
}

impl Puzzle {
    pub fn cells(&self) -> BTreeSet<Cell> {
        let all = (0..self.sides.0).flat_map(|row| (0..self.sides.1).map(move |col| (row, col)));
        all.filter(|cell| !self.holes.contains(cell)).collect()
    }

    pub fn image(&self, transform: usize, (row, col): Cell) -> Cell {
        let row = if transform & 1 == 0 { row } else { self.sides.0 - 1 - row };
        let col = if transform & 2 == 0 { col } else { self.sides.1 - 1 - col };
        if transform & 4 == 0 { (row, col) } else { (col, row) }
    }

    fn moved(&self, transform: usize, cells: &BTreeSet<Cell>) -> BTreeSet<Cell> {
        cells.iter().map(|&cell| self.image(transform, cell)).collect()
    }

    pub fn turned(&self, transform: usize, placement: &Placement) -> Placement {
        placement.iter().map(|(&cell, &army)| (self.image(transform, cell), army)).collect()
    }

    pub fn board_has(&self, transform: usize) -> bool {
        let is_square = self.sides.0 == self.sides.1 && self.wraps.0 == self.wraps.1;
        (transform < 4 || is_square) && self.moved(transform, &self.holes) == self.holes
    }

    /// The transforms that map the question to itself.
    pub fn symmetries(&self) -> Vec<usize> {
        let keeps = |&transform: &usize| {
            let mut regions =
                self.armies.iter().flat_map(|army| army.within.iter().chain([&army.fixed]));
            let image =
                |rule: &Rule| Rule { within: self.moved(transform, &rule.within), ..rule.clone() };
            self.board_has(transform)
                && regions.all(|cells| self.moved(transform, cells) == *cells)
                && self.rules.iter().all(|rule| self.rules.contains(&image(rule)))
        };
        (0..8).filter(keeps).collect()
    }

    fn step(&self, from: Cell, by: Cell) -> Option<Cell> {
        let along = |to: i32, side: i32, wraps: bool| {
            (wraps || (0..side).contains(&to)).then(|| to.rem_euclid(side))
        };
        along(from.0 + by.0, self.sides.0, self.wraps.0).zip(along(
            from.1 + by.1,
            self.sides.1,
            self.wraps.1,
        ))
    }

    fn attacked(&self, placement: &Placement, from: Cell) -> BTreeSet<Cell> {
        let army = &self.armies[placement[&from]];
        let mut cells: BTreeSet<_> =
            orientations(&army.leaps).filter_map(|leap| self.step(from, leap)).collect();
        for ride in orientations(&army.rides) {
            let mut at = from;
            while let Some(next) = self.step(at, ride).filter(|&next| next != from) {
                cells.insert(next);
                at = next;
                if self.blocking && placement.contains_key(&next) {
                    break;
                }
            }
        }
        cells.retain(|cell| *cell != from && !self.holes.contains(cell));
        cells
    }

    fn obeys(&self, placement: &Placement) -> bool {
        let count = |army| placement.values().filter(|&&other| other == army).count();
        let has_armies = self.armies.iter().enumerate().all(|(index, army)| {
            army.count.is_none_or(|(least, most)| (least..=most).contains(&count(index)))
                && army.as_many_as.is_none_or(|other| count(other) == count(index))
                && army.fixed.iter().all(|cell| placement.get(cell) == Some(&index))
        });
        let is_allowed = |(cell, &army): (_, &usize)| {
            self.armies[army].within.as_ref().is_none_or(|cells| cells.contains(cell))
        };
        let is_symmetric = || {
            self.symmetry
                .iter()
                .flat_map(|symmetry| symmetry.1)
                .all(|&by| self.turned(by, placement) == *placement)
        };
        if !(has_armies && placement.iter().all(is_allowed) && is_symmetric()) {
            return false;
        }
        let attacks: BTreeMap<_, _> =
            placement.keys().map(|&from| (from, self.attacked(placement, from))).collect();
        self.rules.iter().all(|rule| {
            let is_counted = |cell: &&Cell| rule.of.contains(&placement.get(cell).copied());
            let admits =
                |number| rule.at_least <= number && rule.at_most.is_none_or(|most| number <= most);
            let mut subjects =
                rule.within.iter().filter(|cell| rule.each.contains(&placement.get(cell).copied()));
            match rule.counts {
                "holds" => admits(rule.within.iter().filter(is_counted).count()),
                "attacks" => {
                    subjects.all(|cell| admits(attacks[cell].iter().filter(is_counted).count()))
                }
                _ => subjects.all(|cell| {
                    admits(
                        attacks
                            .keys()
                            .filter(is_counted)
                            .filter(|from| attacks[from].contains(cell))
                            .count(),
                    )
                }),
            }
        })
    }

    /// In sixths.
    pub fn value(&self, placement: &Placement) -> i64 {
        placement.values().map(|&army| self.armies[army].value).sum()
    }

    /// The best solutions.
    pub fn solutions(&self) -> BTreeSet<Placement> {
        let mut all = self.placements();
        let best = all.iter().map(|each| self.goal * self.value(each)).max();
        all.retain(|each| Some(self.goal * self.value(each)) == best);
        all
    }

    /// All that obey the rules.
    pub fn placements(&self) -> BTreeSet<Placement> {
        let (cells, base) = (self.cells(), self.armies.len() + 1);
        let placement = |mut code: usize| {
            let occupant = |&cell| {
                let digit = code % base;
                code /= base;
                digit.checked_sub(1).map(|army| (cell, army))
            };
            cells.iter().filter_map(occupant).collect()
        };
        (0..base.pow(cells.len() as u32)).map(placement).filter(|each| self.obeys(each)).collect()
    }

    pub fn file(&self) -> String {
        let list = |cells: &BTreeSet<Cell>| {
            format!("{:?}", cells.iter().map(|cell| [cell.0, cell.1]).collect::<Vec<_>>())
        };
        let names = |armies: &BTreeSet<Option<usize>>| {
            let name =
                |army: &Option<usize>| army.map_or("empty".into(), |army| format!("army{army}"));
            format!("{:?}", armies.iter().map(name).collect::<Vec<_>>())
        };
        let mut lines = vec![format!(
            "board = '{}x{}'\nomit = {}\nblocking = {}",
            self.sides.0,
            self.sides.1,
            list(&self.holes),
            self.blocking
        )];
        let wrap = [None, Some("ranks"), Some("files"), Some("both")]
            [usize::from(self.wraps.0) + 2 * usize::from(self.wraps.1)];
        lines.extend(wrap.map(|wrap| format!("wrap = '{wrap}'")));
        lines.extend(self.symmetry.map(|symmetry| format!("symmetry = '{}'", symmetry.0)));
        lines.extend(
            (self.goal != 0)
                .then(|| format!("goal = '{}'", if self.goal > 0 { "most" } else { "fewest" })),
        );
        for (index, army) in self.armies.iter().enumerate() {
            let leaps = army.leaps.iter().map(|leap| format!("{},{}", leap.0, leap.1));
            let parts: Vec<_> = leaps
                .chain(army.rides.iter().map(|ride| format!("rider:{},{}", ride.0, ride.1)))
                .collect();
            let piece = if parts.is_empty() { "stone".into() } else { parts.join("+") };
            lines.push(format!(
                "[[army]]\nname = 'army{index}'\npiece = '{piece}'\nfixed = {}",
                list(&army.fixed)
            ));
            lines.extend(army.count.map(|(least, most)| format!("count = '{least}..{most}'")));
            lines.extend(army.as_many_as.map(|other| format!("count = 'army{other}'")));
            lines.extend(army.within.iter().map(|cells| format!("in = {}", list(cells))));
            lines.extend((self.goal != 0).then(|| format!("value = '{}/6'", army.value)));
        }
        for rule in &self.rules {
            lines.push(format!(
                "[[rule]]\n{} = {}\nin = {}\nat-least = {}",
                rule.counts,
                names(&rule.of),
                list(&rule.within),
                rule.at_least
            ));
            lines.extend((rule.counts != "holds").then(|| format!("each = {}", names(&rule.each))));
            lines.extend(rule.at_most.map(|most| format!("at-most = {most}")));
        }
        lines.join("\n")
    }
}
