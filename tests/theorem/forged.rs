//! Certificates that must be refused, and mutated ones that must be right if they are accepted.

use boardsat::{Error, Theorem, TheoremProof, Verdict, check_theorem};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::{searched, theorem};
use crate::support::{Folder, finish, repository};

fn check(proof: &Value) -> Result<Theorem, String> {
    let proof: TheoremProof = serde_json::from_value(proof.clone()).map_err(|e| e.to_string())?;
    check_theorem(&proof).map_err(|error| match error {
        Error::Rejected(why) | Error::Input(why) => why.to_string(),
        other => panic!("{other}"),
    })
}

fn family([m, p]: [u32; 2], [n, q]: [u32; 2]) -> Value {
    json!({"rows": {"from": m, "step": p}, "cols": {"from": n, "step": q}})
}

/// One case, with every other board unknown.
fn alone(question: &Value, case: Value) -> Value {
    let rest = json!({"family": family([1, 1], [1, 1]), "by": {"rule": "unknown"}});
    json!({"format": 1, "theorem": question, "cases": [case, rest]})
}

fn found(piece: &str, closed: bool) -> Value {
    serde_json::to_value(theorem(piece, closed, None).proof()).unwrap()
}

/// Each forgery, with a part of the message that must refuse it.
fn forgeries() -> Vec<(Value, &'static str)> {
    let knight = found("knight", true);
    let first = |rule: &str| {
        let mut cases = knight["cases"].as_array().unwrap().iter();
        cases.find(|case| case["by"]["rule"] == rule).unwrap().clone()
    };
    let changed = |rule, key: &str, by: i64| {
        let mut case = first(rule);
        let number = &mut case["family"]["cols"][key];
        *number = json!(number.as_i64().unwrap() + by);
        alone(&knight["theorem"], case)
    };
    let made = |piece: &str, closed: bool, family: Value, by: Value| {
        alone(&json!({"piece": piece, "closed": closed}), json!({"family": family, "by": by}))
    };
    let count = |middle: [u32; 2], weights: Value, sets: Value| json!({"rule": "count", "middle": middle, "weights": weights, "sets": sets, "end": 0});
    let colours = json!([[1, -1], [-1, 1]]);
    let everything = json!([{"weight": 1, "cells": ["XXX", "XXX"]}]);

    // A wazir's square, in which b1-b2 is beside the block's c1-c2. The dabbaba can also go from
    // that to the next block's e1-e2.
    let square = |file: u32| json!({"from": [0, file], "moves": "463"});
    let side = |file: u32| json!([[0, file], [1, file]]);
    let join = |next: u32| {
        let right = json!({"circuits": [square(2)], "first": [[side(1), side(2)]], "next": [[side(next), side(2)]]});
        let by = json!({"rule": "join", "tour": square(0), "right": right});
        made("wazir+dabbaba", true, family([2, 0], [2, 2]), by)
    };
    assert_eq!(check(&join(3)).unwrap().answer(2, 100), Verdict::Yes);

    // Six strands run along one rank, and each file moves their pairing on by one.
    let strands =
        json!({"rule": "pump", "middle": 6, "tour": {"from": [0, 0], "moves": "chf6ahb6dhd6"}});

    let mut gap = knight.clone();
    gap["cases"].as_array_mut().unwrap().retain(|case| *case != first("pump"));
    vec![
        // A wrong period.
        (changed("pump", "step", 1), "by the same moves"),
        (changed("join", "step", 2), "each cell of a block"),
        (
            made("wazir", true, family([1, 1], [1, 1]), count([1, 1], colours, json!([]))),
            "does not rule out 1x2",
        ),
        (
            made("camel", true, family([1, 0], [1, 1]), count([0, 1], json!([[1, 0]]), json!([]))),
            "is odd",
        ),
        // A family that starts too early.
        (changed("pump", "from", -2), "not one of the cells"),
        (changed("join", "from", -2), "not one of the cells"),
        (
            made(
                "knight",
                false,
                family([1, 0], [1, 1]),
                count([0, 1], json!([[2, 0]]), json!([])),
            ),
            "one cell alone",
        ),
        // A count that holds on the first 50 boards.
        (
            made(
                "knight",
                true,
                family([1, 0], [1, 1]),
                count([0, 1], json!([[50, -1]]), json!([])),
            ),
            "weakens",
        ),
        (
            made(
                "knight",
                true,
                family([1, 1], [1, 1]),
                count([1, 1], json!([[0, 99], [99, -1]]), json!([])),
            ),
            "1x1",
        ),
        (
            made(
                "wazir",
                true,
                family([2, 0], [2, 1]),
                count([0, 1], json!([[0, 0, 0], [0, 0, 0]]), everything),
            ),
            "need not cross",
        ),
        (join(2), "twice"),
        (
            made("0,1+0,2+0,3+0,4+0,5+0,6", true, family([1, 0], [13, 1]), strands),
            "on 1x16, the moves close a short circuit",
        ),
        (changed("refutation", "step", 2), "one board only"),
        (gap, "leave out 3x"),
    ]
}

#[test]
fn each_forgery_is_refused_for_its_own_fault() {
    for (forged, fault) in forgeries() {
        let refusal = check(&forged).map(|theorem| theorem.text).expect_err(fault);
        assert!(refusal.contains(fault), "{refusal:?} does not say {fault:?}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_second_checker_accepts_theorems_and_refuses_the_forgeries() {
    let folder = Folder::new();
    let second = |proof: &Value| {
        folder.write("proof.json", proof.to_string());
        let mut python = std::process::Command::new("python3");
        python.arg("-B").arg(repository("scripts/check_theorem.py")).arg(folder.path("proof.json"));
        finish(&mut python, &[])
    };
    for (piece, closed) in [("knight", false), ("camel", false), ("zebra", true)] {
        assert!(second(&found(piece, closed)).expect_status(0).stdout.contains("every board"));
    }
    for (forged, _) in forgeries() {
        second(&forged).expect_error(1, "not accepted");
    }
}

/// The paths of all the numbers and strings in a value.
fn leaves(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, item)| leaves(item, format!("{path}/{at}"), all)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| leaves(item, format!("{path}/{key}"), all))
        }
        _ => all.push(path),
    }
}

/// Changes one leaf: of the question, of the family or of the argument.
fn mutate(proof: &mut Value, (part, leaf, place, by): (usize, Index, Index, i64)) {
    let part = ["/theorem/closed", "/cases/0/family", "/cases/0/by", "/cases/0/by"][part];
    let mut paths = Vec::new();
    leaves(proof.pointer(part).unwrap(), part.into(), &mut paths);
    let leaf = proof.pointer_mut(leaf.get::<String>(&paths)).unwrap();
    *leaf = match &*leaf {
        Value::Bool(closed) => json!(!closed),
        Value::String(text) if !text.is_empty() => {
            let mut letters = text.clone().into_bytes();
            let letter = place.get_mut(&mut letters);
            *letter = match *letter {
                b'X' => b'.',
                b'.' => b'X',
                digit => b'0' + (i64::from(digit) + by).rem_euclid(8) as u8,
            };
            json!(String::from_utf8(letters).unwrap())
        }
        number => json!(number.as_i64().unwrap_or(0) + by),
    };
}

#[test]
fn a_mutated_case_that_is_accepted_agrees_with_the_search() {
    let mut cases = Vec::new();
    for (piece, closed) in [("knight", true), ("knight", false), ("camel", false), ("king", true)] {
        let proof = found(piece, closed);
        for rule in ["count", "pump", "join"] {
            let all = proof["cases"].as_array().unwrap().iter();
            let some = all.filter(|case| case["by"]["rule"] == rule).take(4);
            cases.extend(some.map(|case| alone(&proof["theorem"], case.clone())));
        }
    }

    let change = (0..4usize, any::<Index>(), any::<Index>(), prop_oneof![-2..0i64, 1..3i64]);
    let inputs = (any::<Index>(), prop::collection::vec(change, 1..3));
    let config = Config { cases: 3000, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let accepted = std::cell::Cell::new(0);
    let outcome = runner.run(&inputs, |(which, changes)| {
        let mut proof = which.get(&cases).clone();
        changes.into_iter().for_each(|change| mutate(&mut proof, change));
        let Ok(theorem) = check(&proof) else { return Ok(()) };
        accepted.set(accepted.get() + 1);
        let side = |axis: &str, copies: u64| {
            let sides = &proof["cases"][0]["family"][axis];
            (sides["from"].as_u64().unwrap() + copies * sides["step"].as_u64().unwrap()) as u32
        };
        for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 2), (2, 5)] {
            let (rows, cols) = (side("rows", i), side("cols", j));
            let answer = theorem.answer(rows, cols);
            prop_assert_eq!(answer, searched(&theorem.question, rows, cols), "{}", proof);
            prop_assert_eq!(theorem.tour(rows, cols).unwrap().is_some(), answer == Verdict::Yes);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!((100..2000).contains(&accepted.get()), "{} were accepted", accepted.get());
}
