//! Holds the counters to each other and to brute force, on sets of squares that no queens need
//! make.

use num_bigint::BigUint;
use rand::Rng;

use super::bitboard::{ShapeCounter, Squares, diagonals};
use super::sweep::Sweep;
use super::*;
use crate::kernel::proof::ways::Evidence;

/// Entry k is the number of ways to add k kings.
fn brute_force(cells: &[Cell]) -> Vec<BigUint> {
    let Some((&first, rest)) = cells.split_first() else { return vec![1u8.into()] };
    let is_apart =
        |cell: &Cell| cell.row.abs_diff(first.row) > 1 || cell.col.abs_diff(first.col) > 1;
    let mut counts = brute_force(rest);
    let with_king = brute_force(&rest.iter().copied().filter(is_apart).collect::<Vec<_>>());
    polynomial::add_shifted(&mut counts, &with_king, 1, cells.len());
    counts
}

#[test]
fn the_counters_agree_with_brute_force() {
    let run = Run::new(&Options::default());
    let mut random = run.random(1);
    for round in 0..300 {
        let size = [1, 2, 5, 6, 7, 63, 64][round % 7];
        let density = if size > 7 { 0.06 } else { 0.7 };
        let free = [(); 2].map(|()| {
            (0..128).fold(0, |bits, bit| bits | u128::from(random.random_bool(density)) << bit)
        });
        let is_free = |cell: &Cell| {
            let lines = diagonals(size, cell.row as usize, cell.col as usize);
            (0..2).all(|way| free[way] >> lines[way] & 1 == 1)
        };
        let board = PonderQuestion::spectrum(size as u32).board().unwrap();
        let cells: Vec<Cell> = board.cells().filter(is_free).collect();
        if size > 7 && cells.len() > 14 {
            continue;
        }
        let expected = brute_force(&cells);
        assert_eq!(
            Sweep::along(&cells, &run).unwrap().counts::<BigUint>(99, &run).unwrap(),
            expected
        );
        if cells.len() <= 10 {
            assert_eq!(by_sat::counts(&cells, 99, &run).unwrap(), expected);
        }
        let squares = Squares::between(size, free);
        assert!((squares.greedy_kings() as usize) < expected.len());
        for kings in 0..=expected.len() {
            let ways = ShapeCounter::new(kings as u32).ways(squares, &run).unwrap();
            assert_eq!(
                BigUint::from(ways as u64),
                expected.get(kings).cloned().unwrap_or_default()
            );
        }
    }
}

#[test]
fn a_ring_that_blocks_cannot_bound_is_explained_by_its_count() {
    let run = Run::new(&Options::default());
    let ring = [(0, 1), (0, 2), (1, 0), (1, 3), (2, 0), (2, 2), (3, 1)].map(Cell::from).to_vec();
    let counts = Sweep::along(&ring, &run).unwrap().counts(9, &run).unwrap();
    let counted = count::Counted { groups: vec![(ring, counts)], ways: BigUint::ZERO };
    assert!(matches!(certify::no_way(&counted, 4), Evidence::Groups(_)));
    assert!(matches!(certify::no_way(&counted, 5), Evidence::Blocks(_)));
}
