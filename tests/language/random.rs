//! Random expressions. Brute force puts every placement to the checker's evaluator, and the search,
//! which sees only the compiler's constraints, must agree on finding, counting and optimising.

use std::collections::BTreeSet;

use boardsat::{Answer, Error, Fraction, Question, Verdict};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{one_thread, question};

/// The top of a file, its ranks and files, and two things that a cell may hold.
const SETTINGS: [(&str, (u32, u32), [&str; 2]); 7] = [
    ("numbers = '0 1'", (3, 3), ["1", "0"]),
    ("numbers = '1..3'", (2, 2), ["2", "3"]),
    ("numbers = '-1 2 .'", (1, 5), ["2", "empty"]),
    ("army = [{ piece = 'rook' }, { piece = 'king', value = 2 }]", (2, 3), ["rook", "king"]),
    (
        "army = [{ piece = 'queen', range = 1 }, { piece = 'pawn', fixed = 'a1' }]",
        (3, 2),
        ["queen", "pawn"],
    ),
    ("wrap = 'files'\narmy = [{ piece = 'bishop' }]", (2, 4), ["bishop", "empty"]),
    (
        "placements = 2\narmy = [{ piece = 'rook', except = 'b1' }]",
        (2, 2),
        ["rook", "second(rook)"],
    ),
];

const TRUTHS: &[&str] = &[
    "holds(C, W)",
    "attacked(C)",
    "attacked(C, W)",
    "empty(C)",
    "N == N",
    "N < N",
    "N != N",
    "N <= N <= N",
    "not T",
    "T and T",
    "T or T",
    "T implies T",
    "T xor T",
    "T iff T",
    "T if T else T",
    "N in [N, K]",
    "C in L",
    "all(T for V in L)",
    "any(T for V in L if T)",
    "all_different(N for V in L)",
    "all_equal(number(L))",
    "connected(L)",
    "connected(L, king)",
    "acyclic(L)",
    "acyclic(L, [up, right, (-1, -1)])",
    "acyclic(L, onward)",
    "number(L) == number(L)",
    "[N, N] < [N, N]",
    "runs(holds(ranks[0], W)) == [K]",
    "prime(N)",
    "symbol(C) == symbol(C)",
    "L == L",
    "L in [L, L]",
    "all_different([L, L])",
    "all_different(N, N, N)",
    "all_equal(N, N)",
    "even(N // N)",
    "runs(holds(cells, W)) == [K, 1]",
    "(N, N) in [(a, b) for a in 0..4 for b in 0..4 if a != b]",
    "N * 100 + N * 10 + N in primes(0, 400)",
    "same_region(C, C)",
    "loop([e for e in edges if holds(e[0], W) and T])",
    "connected(L, [e for e in edges if holds(e[1], W)])",
];
const NUMBERS: &[&str] = &[
    "number(C)",
    "number(C)",
    "count(W, L)",
    "K",
    "len(L)",
    "N + N",
    "N - N",
    "N * N",
    "K * N",
    "N / 2",
    "N % 2",
    "N % 3",
    "N // 2",
    "N % (number(C) + 2)",
    "N // N",
    "N % N",
    "N / (number(C) - 1)",
    "N ** 2",
    "[5, 0, 7][count(W, L)]",
    "max(runs(holds(cells, W)))",
    "region_size(C)",
    "abs(N)",
    "min(N, N)",
    "max(N for V in L)",
    "sum(N for V in L if T)",
    "N if T else N",
    "distinct(number(L))",
    "components(L)",
    "count(T for V in L)",
    "product(number(L))",
    "[3, 1, 4, 1][count(W, L) % 4]",
    "len(unique(number(L)))",
    "row(C)",
    "sum(1..count(W, L))",
];
const LISTS: &[&str] = &[
    "cells",
    "ranks[0]",
    "files[-1]",
    "pieces",
    "empty",
    "neighbours(C)",
    "attacks(C)",
    "attackers(C)",
    "attackers(C, W)",
    "[V for V in L if T]",
    "L + L",
    "L if T else L",
];

/// Why a file is refused if a value is undefined whatever the solution.
const UNAVOIDABLE: [&str; 4] = ["divides by zero", "of nothing", "is undefined", "no item"];

struct Writer {
    random: Xoshiro256PlusPlus,
    holdings: [&'static str; 2],
    /// The loops' variables in scope.
    bound: usize,
}

impl Writer {
    /// Fills in a form, whose capital letters stand for parts. The first forms of a kind are simple.
    fn write(&mut self, forms: &[&str], depth: usize) -> String {
        let form =
            *forms[..if depth == 0 { 4 } else { forms.len() }].choose(&mut self.random).unwrap();
        let (outer, depth) = (self.bound, depth.saturating_sub(1));
        let mut text = String::from("(");
        for letter in form.chars() {
            // A loop's variable is bound everywhere but in its list.
            self.bound = outer + usize::from(form.contains('V') && letter != 'L');
            text += &match letter {
                'T' => self.write(TRUTHS, depth),
                'N' => self.write(NUMBERS, depth),
                'L' => self.write(LISTS, depth),
                'V' => format!("c_{outer}"),
                'C' if self.bound > 0 => format!("c_{}", self.random.random_range(0..self.bound)),
                'C' => format!("cells[{}]", self.random.random_range(-2..2)),
                'W' => self.holdings.choose(&mut self.random).unwrap().to_string(),
                'K' => self.random.random_range(0..4).to_string(),
                other => other.to_string(),
            };
        }
        self.bound = outer;
        text + ")"
    }
}

/// Every placement, as the `pieces` of an answer.
fn placements(question: &Value, (rows, cols): (u32, u32)) -> Vec<Vec<Value>> {
    let armies = question["armies"].as_array().unwrap();
    let mut placements = vec![Vec::new()];
    for (cell, which) in (0..rows * cols).flat_map(|cell| [(cell, None), (cell, Some(1))]) {
        let mut longer = placements.clone();
        for army in armies.iter().filter(|army| army["placement"].as_u64() == which) {
            let piece = if army["name"] == "pawn" {
                "pawn"
            } else {
                army["piece"].as_str().unwrap_or("stone")
            };
            let piece =
                json!({"piece": piece, "army": army["name"], "cell": [cell / cols, cell % cols]});
            longer.extend(
                placements
                    .iter()
                    .map(|pieces| [&pieces[..], std::slice::from_ref(&piece)].concat()),
            );
        }
        placements = longer;
    }
    placements
}

/// What the checker makes of a placement that is said to be worth so much.
fn judge(question: &Value, pieces: &[Value], value: Option<&str>) -> Result<(), String> {
    let answer = json!({
        "format": 1, "question": question, "answer": "yes", "pieces": pieces, "value": value,
        "checked": false, "method": "", "seconds": 0,
    });
    match boardsat::check(&serde_json::from_value::<Answer>(answer).unwrap()) {
        Ok(_) => Ok(()),
        Err(Error::Rejected(why)) => Err(why.to_string()),
        Err(error) => panic!("{error}\n{question}"),
    }
}

fn agree_with_brute_force(seed: u64) -> usize {
    let (top, (rows, cols), holdings) = SETTINGS[seed as usize % SETTINGS.len()];
    let mut writer = Writer { random: Xoshiro256PlusPlus::seed_from_u64(seed), holdings, bound: 0 };
    let mut text = format!(
        "board = '{rows}x{cols}'\n{top}\ndefine = 'onward(c) = [d for d in around(c) if number(d) >= number(c)]'\n"
    );
    text += &format!("require = '{}'\n", writer.write(TRUTHS, 3));
    let sense = ["", "maximise", "minimise"][seed as usize % 3];
    if !sense.is_empty() {
        text += &format!("{sense} = '{}'\n", writer.write(NUMBERS, 2));
    }
    let asked: Question = question(&text);
    let mut options = one_thread();
    options.distinct = true;
    let counted = match boardsat::count(&asked, &options) {
        Err(Error::Input(why)) if UNAVOIDABLE.iter().any(|cause| why.contains(cause)) => return 0,
        counted => counted.unwrap_or_else(|error| panic!("{error}\n{text}")),
    };

    // A rejection for an absurd value tells the true one.
    let stored = serde_json::to_value(&asked).unwrap();
    let worth = |pieces: &Vec<Value>| match judge(
        &stored,
        pieces,
        (!sense.is_empty()).then_some("1/99991"),
    ) {
        Ok(()) => Some("0".parse::<Fraction>().unwrap()),
        Err(why) => why.split_once("are worth ").map(|value| value.1.parse().unwrap()),
    };
    let values: Vec<_> = placements(&stored, (rows, cols)).iter().filter_map(worth).collect();
    let best = if sense == "minimise" { values.iter().min() } else { values.iter().max() };
    let ways = values.iter().filter(|&value| Some(value) == best).count();
    assert_eq!(counted.count, Some(ways.into()), "{text}");

    let mut flat = one_thread();
    flat.without = vec!["count-learning".into()];
    assert_eq!(boardsat::count(&asked, &flat).unwrap().count, counted.count, "{text}");

    let mut options = one_thread();
    options.proof = seed.is_multiple_of(2);
    let answer =
        boardsat::solve(&asked, &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(answer.verdict, if ways > 0 { Verdict::Yes } else { Verdict::No }, "{text}");
    assert_eq!(
        answer.placement.value,
        best.filter(|_| !sense.is_empty()).map(Fraction::to_string),
        "{text}"
    );
    assert!(answer.checked || !options.proof, "{text}");

    let mut listed = 0u32;
    (options.proof, options.distinct) = (false, true);
    boardsat::enumerate(&asked, &options, |_| {
        listed += 1;
        std::ops::ControlFlow::Continue(())
    })
    .unwrap();
    assert_eq!(counted.distinct, Some(listed.into()), "{text}");

    // A false symmetry would give images that the checker refuses, or classes of the wrong size.
    let in_classes = counted.placement.orbits.iter().map(|class| &class.count * class.size);
    assert_eq!(Some(in_classes.sum()), counted.count, "{text}");
    ways
}

#[test]
fn random_expressions_agree_with_brute_force() {
    let cases = std::env::var("PROPTEST_CASES").map_or(140, |cases| cases.parse().unwrap());
    let counts: BTreeSet<_> = (0..cases).map(agree_with_brute_force).collect();
    assert!(counts.len() as u64 > cases.min(200) / 8, "the cases were too alike: {counts:?}");
}

/// Sound expressions with some characters changed, and plain noise.
#[test]
fn damaged_expressions_get_an_answer_or_an_error_with_its_place() {
    let scraps: Vec<_> = "( ) [ ] , .. - ** // % == < in for if else not 0 99999999999 1.5 a1 z9 cells \" # é \t : king x".split(' ').collect();
    let random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut writer = Writer { random, holdings: ["king", "empty"], bound: 0 };
    let (mut answered, mut refused) = (0, 0);
    for round in 0..1500 {
        let sound = if round % 5 == 0 { String::new() } else { writer.write(TRUTHS, 2) };
        let mut parts: Vec<_> = sound.split_inclusive([' ', '(', ')']).collect();
        for _ in 0..writer.random.random_range(1..if sound.is_empty() { 12 } else { 3 }) {
            let place = writer.random.random_range(0..=parts.len());
            let end = parts.len().min(place + writer.random.random_range(0..2));
            parts.splice(place..end, [*scraps.choose(&mut writer.random).unwrap(), " "]);
        }
        let text = format!(
            "board = 2\narmy = [{{ piece = 'king' }}]\ndefine = 'onward(c) = around(c)'\nrequire = '{}'",
            parts.concat()
        );
        match Question::from_puzzle(&text)
            .and_then(|question| boardsat::solve(&question, &one_thread()))
        {
            Ok(_) => answered += 1,
            Err(Error::Input(message)) if message.starts_with("line 4, column ") => refused += 1,
            Err(error) => panic!("{error}\n{text}"),
        }
    }
    assert!(answered > 20 && refused > 500, "{answered} answered, and {refused} refused");
}
