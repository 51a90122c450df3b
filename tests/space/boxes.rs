//! Boxes against brute force, which has its own moves and its own symmetries.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use boardsat::{Amount, Board, Cell, PlaceQuestion, Question, Symmetry, TourQuestion};

use super::{number, options};

/// A layer, a row and a column, doubled and measured from the centre.
type Point = [i32; 3];
/// For each axis of the image, the axis that it comes from and a sign.
type Map = [(usize, i32); 3];
/// The moves of a tour, or each piece of a placement twice.
type Shape = BTreeSet<[Point; 2]>;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

fn all_maps() -> Vec<Map> {
    let signed = |order: [usize; 3], signs: i32| {
        [0, 1, 2].map(|axis| (order[axis], 1 - 2 * (signs >> axis & 1)))
    };
    ORDERS.into_iter().flat_map(|order| (0..8).map(move |signs| signed(order, signs))).collect()
}

/// Maps that generate each symmetry.
fn demands() -> Vec<(Option<Symmetry>, Vec<Map>)> {
    let (files, ranks) = ([(0, 1), (1, 1), (2, -1)], [(0, 1), (1, -1), (2, 1)]);
    vec![
        (None, vec![]),
        (Some(Symmetry::ThirdTurn), vec![[(1, 1), (2, 1), (0, 1)]]),
        (Some(Symmetry::Inversion), vec![[(0, -1), (1, -1), (2, -1)]]),
        (Some(Symmetry::FrontBack), vec![[(0, -1), (1, 1), (2, 1)]]),
        (Some(Symmetry::HalfTurn), vec![[(0, 1), (1, -1), (2, -1)]]),
        (Some(Symmetry::Diagonal), vec![[(0, 1), (2, 1), (1, 1)]]),
        (Some(Symmetry::QuarterTurn), vec![[(0, 1), (2, 1), (1, -1)]]),
        (Some(Symmetry::BothMirrors), vec![files, ranks]),
        (Some(Symmetry::Cube), all_maps()),
    ]
}

fn image(map: &Map, shape: &Shape) -> Shape {
    shape.iter().map(|ends| pair(ends.map(|at| map.map(|(axis, sign)| sign * at[axis])))).collect()
}

fn pair([a, b]: [Point; 2]) -> [Point; 2] {
    [a.min(b), a.max(b)]
}

fn points(board: &Board) -> Vec<Point> {
    let sides = [board.layers().unwrap(), board.rows(), board.cols()];
    let point = |cell: Cell| {
        let at = [cell.layer().unwrap(), cell.row, cell.col];
        [0, 1, 2].map(|axis| 2 * at[axis] as i32 + 1 - sides[axis] as i32)
    };
    board.cells().map(point).collect()
}

fn is_move(steps: &[[i32; 3]], rides: bool, a: Point, b: Point) -> bool {
    let mut lengths = [0, 1, 2].map(|axis| (a[axis] - b[axis]).abs() / 2);
    lengths.sort_unstable();
    let times = 1..=if rides { 4 } else { 1 };
    times
        .into_iter()
        .any(|times| steps.iter().any(|step| step.map(|length| times * length) == lengths))
}

/// Holds the count, the distinct count and both lists against all the solutions.
fn compare(question: &Question, board: &Board, solutions: &[&Shape]) {
    let cells: Shape = points(board).into_iter().map(|at| [at; 2]).collect();
    let maps: Vec<_> = all_maps().into_iter().filter(|map| image(map, &cells) == cells).collect();
    let least = |shape: &&Shape| maps.iter().map(|map| image(map, shape)).min();
    let orbits = solutions.iter().map(least).collect::<BTreeSet<_>>().len() as u64;

    let mut distinct = options();
    distinct.distinct = true;
    let answer = boardsat::count(question, &distinct).unwrap();
    let expected = (solutions.len() as u64, orbits);
    assert_eq!((number(answer.count), number(answer.distinct)), expected, "{question:?}");
    let listed = [options(), distinct].map(|options| {
        let mut listed = 0;
        let visit = |_| {
            listed += 1;
            ControlFlow::Continue(())
        };
        boardsat::enumerate(question, &options, visit).unwrap();
        listed
    });
    assert_eq!(listed, <[u64; 2]>::from(expected), "{question:?}");
}

/// Each symmetry that the board has, with the best of the solutions that have it.
fn under_each_symmetry(
    board: &Board,
    solutions: &BTreeSet<Shape>,
    only_largest: bool,
    ask: impl Fn(Option<Symmetry>) -> Question,
) {
    let cells: Shape = points(board).into_iter().map(|at| [at; 2]).collect();
    for (symmetry, maps) in demands() {
        let is_fixed = |shape: &&Shape| maps.iter().all(|map| image(map, shape) == **shape);
        if !is_fixed(&&cells) {
            assert!(boardsat::solve(&ask(symmetry), &options()).is_err());
            continue;
        }
        let mut fixed: Vec<_> = solutions.iter().filter(is_fixed).collect();
        let largest = fixed.iter().map(|shape| shape.len()).max();
        fixed.retain(|shape| !only_largest || Some(shape.len()) == largest);
        compare(&ask(symmetry), board, &fixed);
    }
}

fn walks(
    path: &mut Vec<Point>,
    cells: &[Point],
    joins: &dyn Fn(Point, Point) -> bool,
    visit: &mut dyn FnMut(&[Point]),
) {
    visit(path);
    for &next in cells {
        if !path.contains(&next) && path.last().is_none_or(|&last| joins(last, next)) {
            path.push(next);
            walks(path, cells, joins, visit);
            path.pop();
        }
    }
}

fn board(size: &str, holes: &str) -> Board {
    size.parse::<Board>()
        .unwrap()
        .without(holes.split_whitespace().map(|hole| hole.parse().unwrap()))
        .unwrap()
}

#[test]
fn tours_of_boxes_match_brute_force_under_every_symmetry() {
    let middles = "b2L1 b1L2 a2L2 b2L2 c2L2 b3L2 b2L3";
    let corners = format!("{middles} a1L1 c1L1 a3L1 c3L1 a1L3 c1L3 a3L3 c3L3");
    for (piece, steps, size, holes, longest) in [
        ("wazir", [0, 0, 1], "2x2x2", String::new(), false),
        ("wazir", [0, 0, 1], "2x2x3", String::new(), false),
        ("wazir", [0, 0, 1], "3x4x1", String::new(), false),
        ("wazir", [0, 0, 1], "2x2x2", "a1L1 b2L2".into(), false),
        ("ferz", [0, 1, 1], "3x3x3", corners, false),
        ("wazir", [0, 0, 1], "3x3x3", middles.into(), true),
        ("knight", [0, 1, 2], "3x3x2", "b2L1 b2L2".into(), true),
    ] {
        let board = board(size, &holes);
        let (cells, joins) = (points(&board), |a, b| is_move(&[steps], false, a, b));
        // The paths of the larger boards are too many for a quick test.
        for closed in
            [true, false].into_iter().filter(|&closed| closed || (!longest && piece == "wazir"))
        {
            let mut tours = BTreeSet::new();
            walks(&mut Vec::new(), &cells, &joins, &mut |path| {
                let is_closed = path.len() > 2 && joins(path[0], path[path.len() - 1]);
                if (longest || path.len() == cells.len()) && (is_closed || !closed) {
                    let next = path.iter().cycle().skip(1).take(path.len() - usize::from(!closed));
                    tours.insert(path.iter().zip(next).map(|(&a, &b)| pair([a, b])).collect());
                }
            });
            under_each_symmetry(&board, &tours, longest, |symmetry| {
                let mut tour = TourQuestion::new(piece.parse().unwrap(), board.clone());
                (tour.closed, tour.longest, tour.symmetry) = (closed, longest, symmetry);
                tour.squares = Some(boardsat::Squares::All);
                tour.into()
            });
        }
    }
}

#[test]
fn placements_in_boxes_match_brute_force_under_every_symmetry() {
    for (piece, steps, rides, size, dominate) in [
        ("king+1,1,1", &[[0, 0, 1], [0, 1, 1], [1, 1, 1]][..], false, "2x3x3", false),
        ("wazir", &[[0, 0, 1]], false, "2x2x2", true),
        ("knight", &[[0, 1, 2]], false, "2x2x3", true),
        ("queen+unicorn", &[[0, 0, 1], [0, 1, 1], [1, 1, 1]], true, "3x3x3", false),
    ] {
        let board = board(size, "");
        let cells = points(&board);
        let mut peaceful = vec![Vec::new()];
        for &cell in &cells {
            let is_safe =
                |set: &&Vec<Point>| set.iter().all(|&other| !is_move(steps, rides, cell, other));
            let grown: Vec<_> =
                peaceful.iter().filter(is_safe).map(|set| [&set[..], &[cell]].concat()).collect();
            peaceful.extend(grown);
        }
        let is_covered = |set: &[Point], cell| {
            set.iter().any(|&at| at == cell || is_move(steps, rides, at, cell))
        };
        peaceful.retain(|set| !dominate || cells.iter().all(|&cell| is_covered(set, cell)));
        let placements =
            peaceful.iter().map(|set| set.iter().map(|&at| [at; 2]).collect()).collect();
        under_each_symmetry(&board, &placements, false, |symmetry| {
            let mut place = PlaceQuestion::new(piece.parse().unwrap(), board.clone());
            (place.pieces, place.dominate, place.symmetry) = (Amount::Any, dominate, symmetry);
            place.into()
        });
    }
}
