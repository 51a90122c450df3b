//! A board against its own graph, and the search on graphs against graphs with a known answer.

use boardsat::{Amount, Board, Cell, Piece, PlaceQuestion, Squares, TourQuestion, Verdict};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{count, solve};
use crate::support;

/// The graph that `graph` writes, with its vertices renamed at random; and each cell's new name.
fn shuffled(arguments: &str, board: &Board, random: &mut impl Rng) -> (Board, Vec<(Cell, Cell)>) {
    let prefix = ["", "v"].choose(random).unwrap();
    let mut names: Vec<_> =
        (0..board.cells().count()).map(|at| Cell::vertex(&format!("{prefix}{at}"))).collect();
    names.shuffle(random);
    let renamed: Vec<_> = board.cells().zip(names.clone()).collect();
    let name = |cell: &str| renamed.iter().find(|pair| pair.0.to_string() == cell).unwrap().1;
    let list =
        support::run(&format!("graph {arguments} --squares all --edges")).expect_status(0).stdout;
    let edges =
        list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let mut edges: Vec<_> = edges.map(|(from, to)| (name(from), name(to))).collect();
    edges.shuffle(random);
    (Board::from_edges(names, &edges).unwrap(), renamed)
}

#[test]
fn a_board_and_its_shuffled_graph_agree() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(18);
    let mut with_tours = 0;
    for _ in 0..40 {
        let name =
            *["knight", "wazir", "king", "ferz+dabbaba", "wazir+knight"].choose(random).unwrap();
        let size = *["3x4", "2x6", "3x3", "4x4", "2x2x3", "2x3x2"].choose(random).unwrap();
        let whole: Board = size.parse().unwrap();
        let hole = *whole.cells().collect::<Vec<_>>().choose(random).unwrap();
        let (board, omit) = match random.random() {
            true => (whole.without([hole]).unwrap(), format!("--omit {hole}")),
            false => (whole, String::new()),
        };
        let (graph, renamed) = shuffled(&format!("{name} {size} {omit}"), &board, random);
        let (cell, vertex) = *renamed.choose(random).unwrap();
        let spaces = [(name.parse().unwrap(), board, cell), (Piece::token(), graph, vertex)];

        let [closed, longest, is_named, dominate]: [bool; 4] = random.random();
        let [on_board, on_graph] = spaces.map(|(piece, space, named)| {
            let mut tour = TourQuestion::new(piece.clone(), space.clone());
            (tour.closed, tour.longest, tour.from) = (closed, longest, is_named.then_some(named));
            tour.squares = (piece != Piece::token()).then_some(Squares::All);
            let mut place = PlaceQuestion::new(piece, space);
            place.fixed = Vec::from_iter(tour.from);
            if dominate {
                (place.dominate, place.pieces) = (true, Amount::Fewest);
            }
            place.attacks_at_most =
                [Some(0), Some(1), None][usize::from(closed) + usize::from(dominate)];
            let found = [solve(tour.clone()), solve(place.clone())]
                .map(|answer| (answer.verdict, answer.size));
            (found, count(tour), count(place))
        });
        assert_eq!(on_board, on_graph, "{name} {size} {omit}");
        with_tours += u32::from(on_board.1 > 0);
    }
    assert!(with_tours >= 20, "{with_tours}");
}

fn closed_tour(vertices: u32, edges: &[(u32, u32)]) -> TourQuestion {
    let vertex = |number: u32| Cell::vertex(&number.to_string());
    let edges: Vec<_> = edges.iter().map(|&(u, v)| (vertex(u), vertex(v))).collect();
    let mut tour = TourQuestion::new(
        Piece::token(),
        Board::from_edges((0..vertices).map(vertex), &edges).unwrap(),
    );
    tour.closed = true;
    tour
}

/// GP(n, 2).
pub fn generalised_petersen(n: u32) -> Vec<(u32, u32)> {
    (0..n).flat_map(|at| [(at, (at + 1) % n), (at, n + at), (n + at, n + (at + 2) % n)]).collect()
}

#[test]
fn elimination_finds_the_few_cycles_of_a_narrow_graph() {
    // For n = 3 modulo 6 there are just three (Thomason, 1982).
    let answer = solve(closed_tour(2 * 303, &generalised_petersen(303)));
    assert_eq!((answer.verdict, answer.method.as_str()), (Verdict::Yes, "bucket elimination"));
}

#[test]
fn elimination_leaves_a_wide_core_to_the_solver() {
    // A planted cycle with random chords, in which one edge gives way to GP(153, 2) less an edge.
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(5);
    let (narrow, wide) = (2 * 153, 160);
    let mut edges = generalised_petersen(153).split_off(1);
    edges.extend((narrow..narrow + wide - 1).map(|at| (at, at + 1)));
    edges.extend([(0, narrow), (1, narrow + wide - 1)]);
    let mut ends: Vec<_> = (narrow..narrow + wide).collect();
    ends.shuffle(random);
    edges.extend(ends.chunks(2).map(|chord| (chord[0], chord[1])));
    let answer = solve(closed_tour(narrow + wide, &edges));
    assert_eq!((answer.verdict, answer.method.as_str()), (Verdict::Yes, "bucket elimination"));
}
