//! Stored files with a few bytes changed: they may be refused, but never make a reader panic.

use std::fs;

use boardsat::{Answer, Proof};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{repository, run};

const SLIPS: [&str; 14] = [
    "",
    "0",
    "1",
    "2",
    "7",
    "-1",
    "4294967295",
    "9223372036854775807",
    ",",
    "[]",
    "[0,0],",
    "\"",
    " ",
    "\n",
];

/// Copies of the text, each with one slip.
fn damaged(text: &str) -> impl Iterator<Item = String> {
    let cases = std::env::var("FUZZ_CASES").map_or(500, |cases| cases.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let digits: Vec<usize> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|x| x.0).collect();
    (0..cases).map(move |_| {
        // A changed number gets furthest, so most slips fall on one.
        let start = if random.random_bool(0.8) {
            digits[random.random_range(0..digits.len())]
        } else {
            random.random_range(0..text.len())
        };
        format!(
            "{}{}{}",
            &text[..start],
            SLIPS[random.random_range(0..SLIPS.len())],
            &text[start + 1..]
        )
    })
}

#[test]
fn no_damaged_answer_or_proof_makes_a_reader_panic() {
    let mut rejected = 0;
    for question in [
        "tour knight 3x4 --omit a1 --longest",
        "tour knight 4 --method sat",
        "kings 2,5,3,1,7,4,6,0 --kings 4",
        "place queen 4 --dominate",
        "solve puzzles/ponder-2023-02-kings.toml",
    ] {
        for text in damaged(&run(&format!("{question} --json")).expect_status(0).stdout) {
            let answer = serde_json::from_str::<Answer>(&text);
            rejected += usize::from(answer.is_ok_and(|answer| boardsat::check(&answer).is_err()));
        }
        for text in damaged(&run(&format!("{question} --proof -")).expect_status(0).stdout) {
            let proof = serde_json::from_str::<Proof>(&text);
            rejected +=
                usize::from(proof.is_ok_and(|proof| boardsat::check_proof(&proof).is_err()));
        }
    }
    assert!(rejected > 100, "the damage hardly reached the checker");
}

#[test]
fn no_damaged_export_or_model_makes_a_reader_panic() {
    let read = |name| fs::read_to_string(repository("tests/frozen/export-1").join(name)).unwrap();
    let (export, model) = (read("knight-3x4.cnf"), read("picosat.txt"));
    let (header, clauses) = export.split_at(export.find("c variable").unwrap());
    let exports = damaged(header).map(|header| header + clauses).chain(damaged(&export));
    let pairs = exports.map(|export| (export, model.clone()));
    for (export, model) in pairs.chain(damaged(&model).map(|model| (export.clone(), model))) {
        if let Ok(answer) = boardsat::decode(&export, &model) {
            assert!(answer.checked && boardsat::check(&answer).is_ok(), "{answer:?}");
        }
    }
}
