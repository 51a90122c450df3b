//! Presolve, parts, cuts and symmetry, on boards too large for brute force but where they all bite.
//!
//! Each answer is held against plain enumeration by the SAT solver, and its proof
//! against the checker. Forged steps of the rules that carry those proofs are refused.

use std::collections::BTreeSet;

use boardsat::{Method, Options, Question, Verdict};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, json};

use crate::support::{Folder, json, repository, run};

const COVER: &str = "[[rule]]\neach = 'empty'\nattacked-by = 'piece'\nat-least = 1\n";

fn random_file(random: &mut Random) -> String {
    let piece = ["knight", "camel", "zebra", "ferz", "dabbaba", "wazir", "king", "bishop"];
    let (rows, cols) = *[(5, 5), (5, 5), (4, 6), (3, 8), (5, 6)].choose(random).unwrap();
    let mut file = format!("board = '{rows}x{cols}'\n");
    file += ["", "", "", "omit = 'a1,b3'\n", "symmetry = 'half-turn'\n"].choose(random).unwrap();
    let most = random.random_range(0..3);
    let peace = format!("[[rule]]\neach = 'piece'\nattacks = 'piece'\nat-most = {most}\n");
    let (goal, rules) = match random.random_range(0..5) {
        0 => ("fewest", COVER.to_string()),
        1 => ("fewest", COVER.replace("empty", "cell")),
        2 => ("fewest", format!("{COVER}{peace}")),
        3 => ("most", peace.replace("at-most", "exactly")),
        _ => ("most", peace),
    };
    let count =
        random.random_bool(0.3).then(|| format!("count = {}\n", random.random_range(4..11)));
    file += &count.as_ref().map_or(format!("goal = '{goal}'\n"), |_| String::new());
    file += &format!("[[army]]\npiece = '{}'\n", piece.choose(random).unwrap());
    file += ["", "", "fixed = 'c2'\n"].choose(random).unwrap();
    file + &count.unwrap_or_default() + &rules
}

fn rules_in(steps: &Value, found: &mut BTreeSet<String>) {
    for step in steps.as_array().into_iter().flatten() {
        found.insert(step["rule"].as_str().unwrap().into());
        rules_in(&step["steps"], found);
    }
}

#[test]
fn reduced_searches_agree_with_the_plain_solver_and_leave_proofs() {
    let mut rules = BTreeSet::new();
    for seed in 0..super::random::cases(120) {
        let file = random_file(&mut Random::seed_from_u64(seed));
        let question = Question::from_puzzle(&file).unwrap();
        let ask = |method, threads| {
            let mut options = Options::default();
            (options.method, options.threads) = (method, Some(threads));
            options.proof = method == Method::Auto;
            // These two would leave the other provers little to do.
            if seed % 4 > 0 {
                options.without = vec!["replaying".into(), "resweeping".into()];
            }
            boardsat::solve(&question, &options).unwrap_or_else(|error| panic!("{error}\n{file}"))
        };
        let (plain, reduced, parallel) =
            (ask(Method::Sat, 1), ask(Method::Auto, 1), ask(Method::Auto, 3));
        assert_eq!((reduced.verdict, reduced.bound), (plain.verdict, plain.bound), "{file}");
        assert_eq!((&reduced.cells, &reduced.proof), (&parallel.cells, &parallel.proof), "{file}");
        let claims_none_better = reduced.verdict == Verdict::No || reduced.bound.is_some();
        assert_eq!(reduced.proof.is_some(), claims_none_better, "{file}");
        if let Some(best) = reduced.bound {
            let better = best as i64 + if file.contains("'most'") { 1 } else { -1 };
            for (value, verdict) in [(best as i64, Verdict::Yes), (better, Verdict::No)] {
                let question =
                    question.clone().reaching(value.to_string().parse().unwrap()).unwrap();
                let mut options = Options::default();
                options.proof = true;
                let answer = boardsat::solve(&question, &options).unwrap();
                assert_eq!((answer.verdict, answer.checked), (verdict, true), "{value}\n{file}");
            }
        }
        rules_in(&serde_json::to_value(reduced.proof).unwrap()["steps"], &mut rules);
    }
    for rule in ["part", "round", "saturate", "mirror"] {
        assert!(rules.contains(rule), "no proof has a {rule} step: {rules:?}");
    }
}

/// OEIS A006075, A342576 and A261752.
#[test]
fn knights_dominate_as_published() {
    let folder = Folder::new();
    let total = COVER.replace("empty", "cell");
    folder.write(
        "total.toml",
        format!("board = 12\ngoal = 'fewest'\n[[army]]\npiece = 'knight'\n{total}"),
    );
    for (question, fewest) in [
        ("place knight 12 --dominate", 24),
        ("place knight 11 --dominate --attacks-at-most 0", 22),
        ("solve total.toml", 28),
    ] {
        let answer =
            folder.run(&format!("{question} --json --proof p.json")).expect_status(0).json();
        assert_eq!(
            (&answer["size"], &answer["evidence"]["bound"]),
            (&json!(fewest), &json!("certified"))
        );
        folder.run("check p.json").expect_status(0);
    }
}

#[test]
fn a_few_officers_cover_a_board_just_if_the_plain_solver_says_so() {
    let (mut verdicts, mut methods) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..super::random::cases(40) {
        let random = &mut Random::seed_from_u64(seed);
        let mut file = format!("board = '5x{}'\n", random.random_range(4..=6));
        for piece in ["queen", "rook", "bishop", "knight", "king"].choose_multiple(random, 3) {
            file +=
                &format!("[[army]]\npiece = '{piece}'\ncount = {}\n", random.random_range(1..=2));
        }
        file += &COVER.replace("empty", ["empty", "cell"].choose(random).unwrap());
        let question = Question::from_puzzle(&file).unwrap();
        let [fast, plain] = [Method::Auto, Method::Sat].map(|method| {
            let mut options = Options::default();
            options.method = method;
            boardsat::solve(&question, &options).unwrap()
        });
        assert_eq!(fast.verdict, plain.verdict, "{file}");
        verdicts.extend((fast.method == "backtracking").then_some(fast.verdict == Verdict::Yes));
        methods.insert(fast.method);
    }
    assert_eq!(verdicts.len(), 2, "{methods:?}");
}

#[test]
fn a_seed_gives_one_optimum_on_any_number_of_threads() {
    let cells = |threads| {
        json(&format!("place zebra 10 --attacks-at-most 2 --seed 5 --threads {threads}"))["cells"]
            .clone()
    };
    assert_eq!([cells(2), cells(5)], [cells(1), cells(1)]);
}

#[test]
fn a_value_to_reach_is_held_against_the_placement_and_the_bound() {
    let folder = Folder::new();
    let found = folder.run("place king 4 --reach 4 --json").stdout;
    folder.write("raised.json", found.replace(r#""reach":"4""#, r#""reach":"5""#));
    folder.run("check raised.json").expect_error(1, "reaches 4, not 5");

    let refuted = folder.run("place king 4 --reach 5 --json --proof p.json").json();
    assert_eq!(refuted["evidence"], json!({"none": "certified"}));
    assert!(folder.run("check p.json").expect_status(0).stdout.contains("more than 4 pieces"));
    run("place king 4 --pieces 4 --reach 4").expect_error(2, "--reach is for an optimum");
}

/// Has the steps checked as a proof that the question has no solution.
fn check_steps(question: &Value, steps: Value) -> crate::support::Output {
    let proof =
        json!({"format": 2, "question": question, "claim": {"kind": "impossible"}, "steps": steps});
    crate::support::run_with_input("check -", proof.to_string())
}

#[test]
fn forged_parts_symmetries_and_saturations_are_refused() {
    // Two wazirs at peace on 1x3 stand on the ends. Constraint 0 counts them, and 1 and 2 are the
    // pairs.
    let question = json!({"kind": "place", "piece": "wazir", "board": "1x3", "pieces": 2, "dominate": false, "attacks_at_most": 0});
    let assume = |literal: i32| json!({"rule": "assume", "literal": literal});
    let mirror = |images: Value, literal: i32| json!({"rule": "mirror", "images": images, "literal": literal});
    let refute = |weights: Value| json!({"rule": "refute", "weights": weights});
    let part = |constraints: Value, variables: Value, supposed: Value, steps: Value| json!({"rule": "part", "constraints": constraints, "variables": variables, "supposed": supposed, "steps": steps});
    let both = json!({"terms": [[1, 1], [2, 1]], "at_least": 2});
    let pair = json!([refute(json!([[1, [1]], [-1, [0]]]))]);
    for (steps, text) in [
        (json!([assume(1), mirror(json!([2, 1, 3]), 1)]), "no symmetry"),
        (json!([assume(1), mirror(json!([3, 2, 3]), 1)]), "no symmetry"),
        (json!([assume(1), mirror(json!([3, 2]), 1)]), "no symmetry"),
        (json!([assume(1), mirror(json!([3, 2, 1]), 1)]), "image of the assumption"),
        (json!([mirror(json!([3, 2, 1]), 1)]), "has not been shown"),
        (
            json!([assume(3), part(json!([1]), json!([1, 2]), both.clone(), pair.clone())]),
            "still open",
        ),
        (
            json!([part(json!([1]), json!([1]), both.clone(), pair.clone())]),
            "each unfixed variable",
        ),
        (
            json!([part(json!([1]), json!([1, 2, 1]), both.clone(), pair.clone())]),
            "each unfixed variable",
        ),
        (json!([part(json!([1]), json!([1, 9]), both.clone(), pair.clone())]), "no variable 9"),
        (
            json!([part(json!([1]), json!([1, 2]), both.clone(), json!([]))]),
            "without a contradiction",
        ),
        (json!([part(json!([1]), json!([1, 2]), Value::Null, pair.clone())]), "no constraint 1"),
        // A true bound on a part refutes nothing by itself.
        (
            json!([
                part(json!([1]), json!([1, 2]), both.clone(), pair.clone()),
                refute(json!([[1, [0]], [-1, [3]]]))
            ]),
            "can hold",
        ),
        (
            json!([{"rule": "saturate", "weights": [[1, [0]]], "weakened": [3]}, assume(-2), refute(json!([[1, [3]]]))]),
            "can hold",
        ),
    ] {
        let output = check_steps(&question, steps.clone()).expect_status(1);
        assert!(output.stderr.contains(text), "{steps}: {output:?}");
    }
}

#[test]
fn the_frozen_proof_of_format_2_is_accepted() {
    let path = repository("tests/frozen/place/parts.json");
    let mut rules = BTreeSet::new();
    let proof: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    rules_in(&proof["steps"], &mut rules);
    assert!(["part", "saturate", "mirror"].iter().all(|&rule| rules.contains(rule)), "{rules:?}");
    run("check tests/frozen/place/parts.json").expect_status(0);
}
