//! The statement in words, read back as a reader would, must give the checker's answers.

use boardsat::{Theorem, TheoremProof, Verdict, check_theorem};
use rand::{Rng, SeedableRng};

use super::theorem;

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

fn names_board(list: &str, [m, n]: [u32; 2]) -> bool {
    numbers(list).chunks(2).any(|board| board == [m, n] || board == [n, m])
}

/// Whether a side is, say, "odd and at least 7", or "3, 5 or 6".
fn is(side: u32, words: &str) -> bool {
    let listed = numbers(words);
    let has_parity = !words.contains(if side % 2 == 1 { "even" } else { "odd" });
    has_parity
        && match listed[..] {
            [] => true,
            [least] if words.contains("at least") => side >= least,
            [most] if words.contains("at most") => side <= most,
            [first, second, _] if words.ends_with("and so on") => {
                side >= first && (side - first).is_multiple_of(second - first)
            }
            _ => listed.contains(&side),
        }
}

fn meets(conditions: &str, [m, n]: [u32; 2]) -> bool {
    conditions.split("; ").any(|condition| {
        let condition = condition.trim_start_matches("or ");
        let (subject, words) =
            condition.split_once(" is ").or(condition.split_once(" are ")).unwrap();
        match subject {
            "n" => is(n, words),
            "both sides" => is(m, words) && is(n, words),
            "a side" => is(m, words) || is(n, words),
            "the shorter side" => is(m.min(n), words),
            "one side" => {
                let (one, other) = words.split_once(", and the other is ").unwrap();
                is(m, one) && is(n, other) || is(n, one) && is(m, other)
            }
            "it" => names_board(words, [m, n]),
            _ => panic!("{condition}"),
        }
    })
}

fn read(text: &str, board: [u32; 2]) -> Verdict {
    let after = |words: &str| text.split_once(words).and_then(|(_, rest)| rest.split('.').next());
    let is_stray =
        after("apart from ").or(after("only ")).is_some_and(|list| names_board(list, board));
    let holds = |words| after(words).is_some_and(|conditions| meets(conditions, board));
    if text.starts_with("It is not settled") || holds("is not settled if ") {
        Verdict::Unknown
    } else if !is_stray && (text.starts_with("No ") || holds(" unless ")) {
        Verdict::No
    } else {
        Verdict::Yes
    }
}

pub fn hold_words_against_answers(theorem: &Theorem) {
    for rows in theorem.question.rows.map_or(1..=45, |rows| rows..=rows) {
        for cols in 1..=100 {
            let (words, answer) = (read(&theorem.text, [rows, cols]), theorem.answer(rows, cols));
            assert_eq!(words, answer, "{rows}x{cols}: {}", theorem.text);
        }
    }
}

/// With cases left out at random, the answers take many shapes that no whole theorem has.
#[test]
fn the_words_are_exact_for_any_part_of_a_theorem() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    for (piece, rows) in [("knight", None), ("camel", None), ("camel", Some(4)), ("alfil", None)] {
        let whole = theorem(piece, false, rows);
        hold_words_against_answers(&whole);
        for _ in 0..12 {
            let mut proof = serde_json::to_value(whole.proof()).unwrap();
            let cases = proof["cases"].as_array_mut().unwrap();
            cases.retain(|_| random.random_bool(0.7));
            let any = serde_json::json!({"from": 1, "step": 1});
            cases.push(serde_json::json!({"family": {"rows": any, "cols": any}, "by": {"rule": "unknown"}}));
            let proof: TheoremProof = serde_json::from_value(proof).unwrap();
            hold_words_against_answers(&check_theorem(&proof).unwrap());
        }
    }
}
