//! What the SAT solver is given: each encoding, tight counts, narrowing and symmetry breaking.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use boardsat::{Amount, Cell, Encoding, Method, Options, PlaceQuestion, Question, Verdict};

use crate::support::{Folder, json, run};

fn by_sat(encoding: Encoding, proof: bool) -> Options {
    let mut options = Options::default();
    (options.method, options.encoding, options.proof) = (Method::Sat, encoding, proof);
    options
}

#[test]
fn every_encoding_counts_and_refutes() {
    let folder = Folder::new();
    for encoding in Encoding::ALL {
        let flags = format!("--method sat --encoding {encoding}");
        assert_eq!(json(&format!("place queen 6 --pieces 6 --count {flags}"))["count"], "4");
        assert_eq!(json(&format!("tour knight 3x4 --count {flags}"))["count"], "8");
        for question in
            ["place knight 5 --dominate --pieces 4", "place queen 6 --pieces 6 --fixed a1"]
        {
            let answer = folder.run(&format!("{question} {flags} --proof proof --json")).json();
            assert_eq!(answer["evidence"]["none"], "certified");
            assert!(folder.read("proof").contains(&format!("\"encoding\":\"{encoding}\"")));
            folder.run("check proof").expect_status(0);
        }
    }
}

#[test]
fn frozen_proofs_in_each_encoding_still_check() {
    for name in Encoding::ALL.map(Encoding::name).into_iter().chain(["narrowed"]) {
        run(&format!("check tests/frozen/encodings/{name}.json")).expect_status(0);
    }
}

/// The placements of so many more pieces on the cells, of which none attacks another.
fn peaceful(
    attack: fn(i64, i64) -> bool,
    placed: &mut Vec<Cell>,
    cells: &[Cell],
    more: u64,
) -> u64 {
    if more == 0 {
        return 1;
    }
    let mut count = 0;
    for (place, &cell) in cells.iter().enumerate() {
        let gap = |a: u32, b: u32| i64::from(a.abs_diff(b));
        if !placed.iter().any(|at| attack(gap(at.row, cell.row), gap(at.col, cell.col))) {
            placed.push(cell);
            count += peaceful(attack, placed, &cells[place + 1..], more - 1);
            placed.pop();
        }
    }
    count
}

#[test]
fn leaving_out_what_fixed_pieces_attack_loses_no_solution() {
    type Attack = fn(i64, i64) -> bool;
    let pieces: [(&str, Attack); 3] = [
        ("queen", |a, b| a * b == 0 || a == b),
        ("king", |a, b| a.max(b) == 1),
        ("rook+knight", |a, b| a * b == 0 || a * b == 2),
    ];
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(5);
    let mut verdicts = [0; 2];
    for round in 0..150 {
        let ((piece, attack), side) = (pieces[round % 3], random.random_range(4..=6u32));
        let mut cells: Vec<_> =
            (0..side * side).map(|at| Cell::new(at / side, at % side)).collect();
        cells.shuffle(&mut random);
        let holes = cells.split_off(cells.len() - random.random_range(0..6));
        let mut fixed = cells.split_off(cells.len() - random.random_range(1..=2));
        let more = u64::from(side) - fixed.len() as u64;
        let expected = peaceful(attack, &mut Vec::new(), &fixed, fixed.len() as u64)
            * peaceful(attack, &mut fixed, &cells, more);

        let board = boardsat::Board::new(side, side).unwrap().without(holes).unwrap();
        let mut question = PlaceQuestion::new(piece.parse().unwrap(), board);
        (question.pieces, question.fixed) = (Amount::Exactly(side.into()), fixed);
        let question = Question::from(question);
        let count = boardsat::count(&question, &Options::default()).unwrap().count;
        assert_eq!(count, Some(expected.into()), "{question:?}");
        let answer = boardsat::solve(&question, &by_sat(Encoding::ALL[round % 5], true)).unwrap();
        assert!(
            answer.checked && (answer.verdict == Verdict::Yes) == (expected > 0),
            "{question:?}"
        );
        verdicts[usize::from(expected > 0)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
}

#[test]
fn symmetry_breaking_keeps_the_best_value() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(6);
    for round in 0..40 {
        let side = random.random_range(2..=4);
        let mut text = format!("board = '{side}x3'\nblocking = false\ngoal = 'most'\n");
        for army in 0..random.random_range(2..=3) {
            // Most armies are alike, and some differ in one thing only.
            let piece = ["queen", "queen", "queen", "rook"][random.random_range(0..4)];
            let twist = ["", "", "", "value = 2", "in = 'dark'"][random.random_range(0..5)];
            text += &format!("[[army]]\nname = 'a{army}'\npiece = '{piece}'\n{twist}\n");
            text += &format!("[[rule]]\neach = 'a{army}'\nattacks = 'a{army}'\nexactly = 0\n");
        }
        let question = Question::from_puzzle(&text).unwrap();
        let broken = boardsat::solve(&question, &by_sat(Encoding::ALL[round % 5], false)).unwrap();
        let mut proving = Options::default();
        proving.proof = true;
        let proved = boardsat::solve(&question, &proving).unwrap();
        assert_eq!(proved.placement.bound_certified, Some(true));
        assert_eq!(broken.placement.value, proved.placement.value, "{text}");
    }
}
