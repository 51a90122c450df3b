//! Rules that count attacks.
//!
//! Every piece moves alike in opposite directions, so "the pieces of this army that attack a cell"
//! and "the cells that this piece attacks" are both found by looking outwards from one cell. The
//! look gives signals of which as many are true as there are such pieces or cells.

use rustc_hash::FxHashMap;

use super::Role;
use super::gates::{Builder, Signal};
use crate::kernel::board::{Cell, Vector};
use crate::kernel::constraint::Constraint;
use crate::kernel::question::place::{Armies, Army, Limits, Occupants, Puzzle, Rule};

/// How a look along a ride is stated.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    /// Nothing blocks it: one signal for each cell in reach.
    Open,
    /// Nothing blocks it, and only whether there is an attacker matters: one signal for each line.
    Lines,
    /// One signal for each direction: the nearest piece that way is a wanted one.
    Nearest,
    /// One signal for each cell in reach: it is a wanted one, and some way to it is clear.
    Paths,
}

/// Looks from any cell with one army's moves, for cells with some occupants.
struct Look<'a> {
    wanted: Occupants,
    sight: Sight,
    leaps: Vec<Vector>,
    rides: Vec<Vector>,
    /// For [`Sight::Lines`] and [`Sight::Nearest`]: the signal of each cell and ride.
    nearest: FxHashMap<(Cell, Vector), Signal>,
    puzzle: &'a Puzzle,
}

fn sight(puzzle: &Puzzle, rule: &Rule, army: &Army) -> Sight {
    let (leaps, rides) = (army.leaps(&puzzle.board), army.rides(&puzzle.board));
    let wants_any = rule.times() == Limits { at_least: 1, at_most: None };
    // If all pieces ride alike and all count, a blocker attacks whatever it shields.
    let is_passed_on = |by: &Armies| {
        wants_any
            && by.len() == puzzle.armies.len()
            && puzzle.armies.iter().all(|other| other.rides(&puzzle.board) == rides)
    };
    let overlaps = |&ride| {
        leaps.iter().chain(rides.iter().filter(|&&other| other != ride)).any(|&other| {
            other.is_on_ray(ride) || (rides.contains(&other) && other.points_along(ride))
        })
    };
    match rule {
        _ if rides.is_empty() => Sight::Open,
        // A line's signal takes in the cell itself, which must then hold no attacker.
        Rule::Attacked { each, by, .. }
            if wants_any
                && each.armies.is_disjoint(by)
                && (!puzzle.blocking || is_passed_on(by)) =>
        {
            Sight::Lines
        }
        _ if !puzzle.blocking => Sight::Open,
        Rule::Attacked { by, .. } if is_passed_on(by) => Sight::Open,
        Rule::Attacks { targets, .. } if targets.empty => Sight::Paths,
        _ if puzzle.board.wrap().is_some() || rides.iter().any(overlaps) => Sight::Paths,
        _ => Sight::Nearest,
    }
}

pub fn terms_per_cell(puzzle: &Puzzle, rule: &Rule) -> u64 {
    let movers = match rule {
        Rule::Attacked { by: armies, .. } | Rule::Attacks { each: armies, .. } => armies,
        Rule::Holds { armies, .. } => return armies.len() as u64,
    };
    let board = &puzzle.board;
    let reach = |ride: Vector| {
        let steps = |axis: usize| {
            let steps = board.sides()[axis].checked_div(ride.axes()[axis].unsigned_abs());
            steps.filter(|_| !board.wraps()[axis]).map(|steps| steps.div_ceil(2))
        };
        let to_edge = (0..3).filter_map(steps).min();
        u64::from(to_edge.unwrap_or_else(|| num_integer::lcm(board.rows(), board.cols())))
    };
    let of_army = |army: &Army| {
        let (leaps, rides) = (board.mean_landings(&army.leaps(board)), army.rides(board));
        let cells = leaps + rides.iter().map(|&ride| reach(ride)).sum::<u64>();
        match sight(puzzle, rule, army) {
            Sight::Open => cells + 1,
            Sight::Lines => leaps + 8 * rides.len() as u64,
            Sight::Nearest => leaps + 24 * rides.len() as u64,
            Sight::Paths => 20 * cells,
        }
    };
    movers.iter().map(|&army| of_army(&puzzle.armies[army])).sum()
}

impl<'a> Look<'a> {
    fn new(builder: &mut Builder<'a>, rule: &Rule, mover: usize, wanted: Occupants) -> Self {
        let puzzle = builder.puzzle;
        let army = &puzzle.armies[mover];
        let (sight, nearest) = (sight(puzzle, rule, army), FxHashMap::default());
        let mut look = Self {
            wanted,
            sight,
            leaps: army.leaps(&puzzle.board),
            rides: army.rides(&puzzle.board),
            nearest,
            puzzle,
        };
        match sight {
            Sight::Lines => look.define_lines(builder),
            Sight::Nearest => look.define_nearest(builder),
            Sight::Open | Sight::Paths => {}
        }
        look
    }

    fn define_lines(&mut self, builder: &mut Builder) {
        for &ride in self.rides.iter().filter(|ride| ride.is_positive()) {
            for line in builder.layout.lines(ride).into_iter().filter(|line| line.len() > 1) {
                let pieces: Vec<_> =
                    line.iter().map(|&cell| builder.holds(cell, &self.wanted)).collect();
                let any = builder.or(pieces);
                self.nearest.extend(line.into_iter().map(|cell| ((cell, ride), any)));
            }
        }
    }

    /// Works back from the far end of each line.
    fn define_nearest(&mut self, builder: &mut Builder) {
        let wants_every_piece = self.wanted.armies.len() == self.puzzle.armies.len();
        for &ride in &self.rides {
            for line in builder.layout.lines(ride) {
                let mut seen = Signal::False;
                for pair in line.windows(2).rev() {
                    if !wants_every_piece {
                        let is_clear = builder.is_empty(pair[1]);
                        seen = builder.and(seen, is_clear);
                    }
                    let is_wanted = builder.holds(pair[1], &self.wanted);
                    seen = builder.or([seen, is_wanted]);
                    self.nearest.insert((pair[0], ride), seen);
                }
            }
        }
    }

    fn from(&self, builder: &mut Builder, cell: Cell) -> Vec<Signal> {
        let board = &self.puzzle.board;
        let landings = board.landings(cell, &self.leaps).filter(|&to| to != cell);
        let mut ways: Vec<_> = landings.map(|to| (to, Signal::True)).collect();
        let mut signals = Vec::new();
        for &ride in &self.rides {
            if matches!(self.sight, Sight::Lines | Sight::Nearest) {
                signals.extend(self.nearest.get(&(cell, ride)));
                continue;
            }
            let (mut is_clear, mut last) = (Signal::True, None);
            for to in board.ray(cell, ride) {
                if let Some(passed) = last.replace(to).filter(|_| self.sight == Sight::Paths) {
                    let is_empty = builder.is_empty(passed);
                    is_clear = builder.and(is_clear, is_empty);
                }
                ways.push((to, is_clear));
            }
        }
        ways.sort_by_key(|way| way.0);
        for same_cell in ways.chunk_by(|first, second| first.0 == second.0) {
            let is_reached = builder.or(same_cell.iter().map(|way| way.1));
            let is_wanted = builder.holds(same_cell[0].0, &self.wanted);
            signals.push(builder.and(is_reached, is_wanted));
        }
        signals
    }
}

impl Builder<'_> {
    pub fn add_attack_rule(&mut self, rule: &Rule) {
        match rule {
            Rule::Attacked { each, by, .. } => {
                let look = |&army| Look::new(self, rule, army, Occupants::pieces([army]));
                let looks: Vec<_> = by.iter().map(look).collect();
                self.limit_attacks(rule, each, &looks);
            }
            Rule::Attacks { each, targets, .. } => {
                for &army in each {
                    let look = Look::new(self, rule, army, targets.clone());
                    self.limit_attacks(rule, &Occupants::pieces([army]), &[look]);
                }
            }
            Rule::Holds { .. } => {}
        }
    }

    fn limit_attacks(&mut self, rule: &Rule, each: &Occupants, looks: &[Look]) {
        let puzzle = self.puzzle;
        for cell in rule.within().cells(&puzzle.board) {
            let applies = self.holds(cell, each);
            if applies != Signal::False {
                let signals: Vec<_> = looks.iter().flat_map(|look| look.from(self, cell)).collect();
                self.add_conditional(applies, &signals, rule.times());
            }
        }
        let is_lone_army = puzzle.armies.len() == 1 && *each == Occupants::pieces([0]);
        if let ([look], Some(most)) = (looks, rule.times().at_most)
            && is_lone_army
            && look.wanted == *each
            && rule.within().is_whole()
        {
            match look.sight {
                Sight::Nearest if most < look.rides.len() as u64 => {
                    self.count_along_lines(look, most as i64)
                }
                Sight::Paths if most == 1 => self.limit_lines_to_pairs(look),
                _ => {}
            }
        }
    }

    /// Of three pieces on a line or a ring, one has a piece on either side.
    fn limit_lines_to_pairs(&mut self, look: &Look) {
        for &ride in look.rides.iter().filter(|ride| ride.is_positive()) {
            for line in self.layout.lines(ride).into_iter().filter(|line| line.len() > 2) {
                let pieces = line.iter().map(|&cell| (self.holds(cell, &look.wanted), 1)).collect();
                self.push(Role::Implied, at_most(2, pieces));
            }
        }
    }

    /// Only the last piece of a line sees nothing ahead, and a piece that sees few others is last
    /// in all its other directions. That bounds the pieces by the lines: 4n/3 queens that each see
    /// one.
    fn count_along_lines(&mut self, look: &Look, most: i64) {
        let mut outlooks: FxHashMap<Cell, Vec<Signal>> = FxHashMap::default();
        for &ride in &look.rides {
            for line in self.layout.lines(ride) {
                let mut terms = Vec::new();
                for &cell in &line {
                    let is_piece = self.holds(cell, &look.wanted);
                    let ahead = look.nearest.get(&(cell, ride)).copied().unwrap_or(Signal::False);
                    let is_last = self.and(is_piece, !ahead);
                    outlooks.entry(cell).or_default().push(is_last);
                    terms.push((is_last, 1));
                }
                self.push(Role::Implied, at_most(1, terms));
            }
        }
        for cell in self.puzzle.board.cells() {
            let needed = (self.holds(cell, &look.wanted), look.rides.len() as i64 - most);
            let lasts = outlooks[&cell].iter().map(|&is_last| (is_last, -1));
            self.push(Role::Implied, at_most(0, lasts.chain([needed]).collect()));
        }
    }
}

fn at_most(limit: i64, terms: Vec<(Signal, i64)>) -> Constraint {
    let known: i64 = terms.iter().filter(|term| term.0 == Signal::True).map(|term| term.1).sum();
    let open = terms.iter().filter_map(|&(signal, weight)| Some((signal.literal()?, weight)));
    Constraint::new(open, None, Some(limit - known))
}
