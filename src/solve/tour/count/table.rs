//! The solutions by symmetry and by ends, and the counts and distinct counts that follow.
//!
//! The members of an orbit have conjugate symmetries. So a solution's own symmetry tells how many
//! solutions its orbit holds, and each adds the inverse of that to the distinct count.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::algo::symmetry::burnside::solutions_in_orbit;
use crate::kernel::board::{Cell, MoveGraph, Transform};
use crate::kernel::graph::Element;
use crate::solve::details::{ClassCount, EndsCount, SymmetryClass, TourCount, TourDetails};
use crate::solve::tour::quotient::route::{Kind, Route};
use crate::solve::tour::quotient::subject::{Move, Subject};
use crate::solve::{Count, Request};

/// What is recorded of a solution's ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ends {
    Any,
    /// They are a move apart.
    Reentrant,
    /// They are not.
    Apart,
    At(Move),
}

/// How many solutions there are of each sort.
#[derive(Default)]
pub struct Table(BTreeMap<(Kind, Ends), BigUint>);

/// Every orbit's number of solutions divides this.
const SHARES: u32 = 5040;

/// Some solutions, and their orbits in shares.
#[derive(Clone, Default)]
struct Sum {
    count: BigUint,
    shares: BigUint,
}

impl Sum {
    fn add(&mut self, count: &BigUint, shares_each: u32) {
        self.count += count;
        self.shares += count * shares_each;
    }

    fn amount(self, request: Request) -> TourCount {
        TourCount { count: self.count, distinct: request.distinct.then(|| self.shares / SHARES) }
    }
}

fn class_of(kind: Kind, closed: bool) -> SymmetryClass {
    use SymmetryClass as Class;
    let has = |transforms: &[Transform]| transforms.iter().any(|&t| kind.group.has(t.into()));
    let mirror = has(&[Transform::LeftRight, Transform::UpDown]);
    let diagonal = has(&[Transform::Diagonal, Transform::Antidiagonal]);
    match (kind.group.order(), mirror, diagonal) {
        (1, ..) => Class::Asymmetric,
        (2, true, _) => Class::Mirror,
        (2, _, true) => Class::Diagonal,
        (2, ..) if !closed => Class::HalfTurn,
        (2, ..) if kind.reversed => Class::Bergholtian,
        (2, ..) => Class::Eulerian,
        (4, true, _) => Class::BothMirrors,
        (4, _, true) => Class::BothDiagonals,
        (4, ..) => Class::QuarterTurn,
        _ => Class::Full,
    }
}

/// A key that sorts by file first, as people write cells.
fn by_file(cell: Cell) -> (u32, Cell) {
    (if cell.is_vertex() { 0 } else { cell.col }, cell)
}

impl Table {
    pub fn add(&mut self, kind: Kind, ends: Ends, count: BigUint) {
        if count != BigUint::ZERO {
            *self.0.entry((kind, ends)).or_default() += count;
        }
    }

    /// Adds each solution of another table so many times.
    pub fn add_all(&mut self, other: Self, times: u32) {
        other.0.into_iter().for_each(|((kind, ends), count)| self.add(kind, ends, count * times));
    }

    pub fn add_route(&mut self, subject: &Subject, route: &Route) {
        let ends = if subject.closed { Ends::Any } else { Ends::At(route.ends()) };
        self.add(route.kind(subject), ends, 1u8.into());
    }

    /// The count, and the breakdowns that the request asks for.
    pub fn report(&self, subject: &Subject, graph: &MoveGraph, request: Request) -> Count {
        let closed = subject.closed;
        let equivalences = subject.equivalences();
        let mut total = Sum::default();
        let mut by_reentry = [Sum::default(), Sum::default()];
        let mut by_class = BTreeMap::<_, [Sum; 2]>::new();
        let mut by_ends = BTreeMap::<_, (_, Sum)>::new();
        for (&(kind, ends), count) in &self.0 {
            let shares = SHARES
                / solutions_in_orbit(subject.group(), equivalences, subject.demanded, kind.group);
            let reentrant = ends == Ends::Reentrant
                || matches!(ends, Ends::At((u, v)) if subject.graph.joins(u, v));
            total.add(count, shares);
            by_reentry[usize::from(reentrant)].add(count, shares);
            let [all, closable] = by_class.entry(class_of(kind, closed)).or_default();
            all.add(count, shares);
            if reentrant {
                closable.add(count, shares);
            }
            if let Ends::At((u, v)) = ends {
                let written = |transform| {
                    let cells = [u, v].map(|end| graph.cell(subject.image(transform, end)));
                    let [a, b] = cells.map(by_file);
                    [a.min(b), a.max(b)]
                };
                let images = if request.distinct { usize::MAX } else { 1 };
                let row = equivalences.iter().take(images).map(written).min();
                let own = written(Element::IDENTITY);
                let (shown, sum) = by_ends.entry(row).or_insert((own, Sum::default()));
                *shown = own.min(*shown);
                sum.add(count, shares);
            }
        }
        let TourCount { count, distinct } = total.amount(request);
        let mut details = TourDetails::default();
        if !closed && (request.distinct || request.by_ends) {
            [details.not_reentrant, details.reentrant] =
                by_reentry.map(|s| Some(s.amount(request)));
        }
        // The classes are those of a square.
        if request.distinct && subject.half_turn.is_some() {
            let row = |(symmetry, [all, closable]): (_, [Sum; 2])| ClassCount {
                symmetry,
                all: all.amount(request),
                reentrant: (!closed).then(|| closable.amount(request)),
            };
            details.symmetry_classes = by_class.into_iter().map(row).collect();
        }
        if request.by_ends {
            let row = |(shown, sum): ([(u32, Cell); 2], Sum)| EndsCount {
                ends: shown.map(|(_, cell)| cell),
                all: sum.amount(request),
            };
            details.by_ends = by_ends.into_values().map(row).collect();
        }
        let turns = Some(equivalences.order());
        Count { total: count, distinct, turns, tours: details, ..Count::default() }
    }
}
