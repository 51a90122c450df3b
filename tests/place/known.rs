//! Published values, and boards too large for any search.

use std::ops::RangeInclusive;

use boardsat::BigUint;
use serde_json::Value;

use crate::support::{Folder, json, run};

/// A term of a sequence in the OEIS.
pub fn term(sequence: &str, index: u32) -> String {
    let row = include_str!("../data/placements.tsv")
        .lines()
        .find(|row| row.starts_with(sequence))
        .unwrap();
    let [_, _, first, terms] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
    terms.split(',').nth((index - first.parse::<u32>().unwrap()) as usize).unwrap().into()
}

pub fn field(answer: &Value, name: &str) -> String {
    answer[name].as_str().map_or(answer[name].to_string(), String::from)
}

/// Holds a field of `place ARGUMENTS`, with each side in place of N, to a sequence.
fn follows(sequence: &str, sides: RangeInclusive<u32>, arguments: &str, name: &str) {
    for side in sides {
        let arguments = arguments.replace('N', &side.to_string());
        assert_eq!(
            field(&json(&format!("place {arguments}")), name),
            term(sequence, side),
            "{arguments}"
        );
    }
}

#[test]
fn queens_and_their_relatives() {
    follows("A000170", 1..=16, "queen N --pieces N --count", "count");
    follows("A002562", 1..=14, "queen N --pieces N --count --distinct", "distinct");
    follows("A032522", 1..=18, "queen N --pieces N --count --symmetry half-turn", "count");
    follows("A033148", 1..=17, "queen N --pieces N --count --symmetry quarter-turn", "count");
    follows("A051906", 1..=13, "queen N --pieces N --count --wrap both", "count");
    follows("A051223", 1..=17, "amazon N --pieces N --count", "count");
    follows("A102388", 1..=19, "queen+nightrider N --pieces N --count", "count");
}

#[test]
fn bishops_kings_and_knights() {
    follows("A002465", 1..=17, "bishop N --pieces N --count", "count");
    follows("A201862", 1..=18, "bishop N --any --count", "count");
    follows("A201513", 1..=12, "king N --pieces N --count", "count");
    follows("A201540", 1..=8, "knight N --pieces N --count", "count");
    for half in 1..=7 {
        assert_eq!(
            json(&format!("place king {} --count", 2 * half))["count"],
            term("A018807", half)
        );
    }
    for side in 1..=14 {
        assert_eq!(
            json(&format!("place king {side} --any --count"))["count"],
            term("A063443", side + 1)
        );
    }
}

#[test]
fn optima() {
    follows("A075458", 1..=11, "queen N --dominate", "size");
    follows("A260113", 1..=9, "queen N --most --attacks-at-most 1", "size");
}

/// Rooks dominate when they hold every rank or every file.
#[test]
fn the_fewest_dominating_rooks_are_proved_and_counted() {
    let answer = json("place rook 8 --dominate --count");
    assert_eq!(answer["count"], (2 * 8u64.pow(8) - (1..=8).product::<u64>()).to_string());
    let folder = Folder::new();
    folder.run("place rook 10 --dominate --proof proof.json").expect_status(0);
    assert!(folder.run("check proof.json").expect_status(0).stdout.contains("fewer than 10"));
}

#[test]
fn few_pieces_or_few_placements_are_counted_on_large_boards() {
    assert_eq!(json("place knight 20 --count")["count"], "2");
    // All pairs of cells, less those on a line.
    let n = 40u64;
    let pairs = n * (n - 1) * (n - 2) * (3 * n - 1) / 6;
    assert_eq!(json("place queen 40 --pieces 2 --count")["count"], pairs.to_string());
}

/// Dan Hoey, rec.puzzles, 11 January 1998.
#[test]
fn bishops_follow_hoeys_formula_and_keep_to_the_edge() {
    let power = |exponent: u32| BigUint::from(2u32).pow(exponent);
    for side in (1..=15).chain([100]) {
        let answer = json(&format!("place bishop {side} --most --count --distinct"));
        let distinct = if side < 3 { power(0) } else { power((side - 3) / 2) + power(side - 3) };
        assert_eq!(answer["distinct"], distinct.to_string());
        assert_eq!(answer["count"], power(if side > 1 { side } else { 0 }).to_string());
        assert_eq!(answer["size"], (2 * side - 2).max(1));
    }
    for side in 2..=10 {
        let all = run(&format!("place bishop {side} --all --json")).expect_status(0).json_lines();
        assert_eq!(all.len(), 1 << side);
        let on_edge =
            |cell: &Value| [&cell[0], &cell[1]].iter().any(|&at| at == 0 || at == side - 1);
        assert!(all.iter().all(|answer| answer["cells"].as_array().unwrap().iter().all(on_edge)));
    }
}

#[test]
fn rooks_fall_into_five_kinds_of_symmetry() {
    follows("A000903", 1..=23, "rook N --count --distinct", "distinct");
    // Of the 8! permutations, 764 are involutions, 384 are fixed by the half turn, 76 are both,
    // and 12 are fixed by the quarter turn.
    let expected = serde_json::json!([
        { "symmetry": "none", "size": 8, "count": ((40320 - 2 * (764 - 76) - 384) / 8).to_string() },
        { "symmetry": "half-turn", "size": 4, "count": ((384 - 76 - 12) / 4).to_string() },
        { "symmetry": "diagonal", "size": 4, "count": ((764 - 76) / 2).to_string() },
        { "symmetry": "quarter-turn", "size": 2, "count": "6" },
        { "symmetry": "both-diagonals", "size": 2, "count": "38" },
    ]);
    assert_eq!(json("place rook 8 --count --distinct")["orbits"], expected);
}

#[test]
fn rooks_off_the_diagonal_are_derangements() {
    let holes: Vec<_> = (0..30).map(|at| format!("({at},{at})")).collect();
    let derangements = (1..=30u32).fold(BigUint::from(1u32), |fewer, n| {
        if n % 2 == 0 { fewer * n + 1u32 } else { fewer * n - 1u32 }
    });
    assert_eq!(
        json(&format!("place rook 30 --count --omit '{}'", holes.join(" ")))["count"],
        derangements.to_string()
    );
}

#[test]
fn large_optima_come_with_a_certificate() {
    let folder = Folder::new();
    for (question, size) in [
        ("queen 300", 300),
        ("queen 101 --wrap both", 101),
        ("amazon 60", 60),
        ("bishop 100", 198),
        ("rook 40x90 --fixed a1,b2", 40),
        ("king 101", 51 * 51),
        ("knight 99", 99 * 99 / 2 + 1),
        ("queen 40 --symmetry half-turn", 40),
        ("king 30 --dominate", 100),
    ] {
        let answer = folder
            .run(&format!("place {question} --json --proof proof.json"))
            .expect_status(0)
            .json();
        assert_eq!([&answer["size"], &answer["bound"]], [size; 2], "{question}");
        assert_eq!([&answer["optimal"], &answer["bound_certified"]], [true; 2], "{question}");
        folder.run("check proof.json").expect_status(0);
    }
}

#[test]
fn answers_do_not_depend_on_the_threads() {
    for question in [
        "queen 12 --count --distinct",
        "queen 7 --dominate --count",
        "queen 50",
        "queen 9 --dominate",
    ] {
        let [one, three] = [1, 3].map(|threads| {
            let mut answer = json(&format!("place {question} --seed 5 --threads {threads}"));
            answer["seconds"].take();
            answer
        });
        assert_eq!(one, three);
    }
}

#[test]
fn shards_add_up() {
    let folder = Folder::new();
    for question in ["queen 12 --count --distinct", "queen 8 --dominate --count --distinct"] {
        for shard in 1..=3 {
            folder.write(
                &format!("{shard}.json"),
                folder.run(&format!("place {question} --shard {shard}/3 --json")).stdout,
            );
        }
        let merged = folder.run("merge 1.json 2.json 3.json --json").expect_status(0).json();
        let whole = json(&format!("place {question}"));
        ["count", "distinct", "orbits", "size"]
            .iter()
            .for_each(|name| assert_eq!(merged[name], whole[name]));
    }
    // A sweep is one unit of work, which falls to one shard.
    let part = |shard| json(&format!("place king 8 --count --shard {shard}/2"))["count"].clone();
    assert_eq!([part(1), part(2)], ["281571", "0"]);
}

#[test]
fn a_limit_never_reads_as_no() {
    let answer = run("place queen 24 --count --timeout 0.2 --json").expect_status(3).json();
    assert!(answer["answer"] == "unknown" && answer["count"].is_null());
    let answer = run("place queen 30 --dominate --timeout 1 --json").expect_status(3).json();
    assert!(answer["answer"] != "no" && answer["optimal"] != true);
    run("place queen 900 --memory 10MB").expect_status(3);
    run("place queen 2000 --dominate").expect_error(2, "limit");
}

#[test]
#[ignore = "needs python3 with pyganak"]
fn ganak_counts_an_export_as_we_do() {
    const COUNT: &str = "import sys, pyganak
counter = pyganak.Counter()
lines = [line.split() for line in sys.stdin if line[0] != 'c']
counter.new_vars(int(lines[0][2]))
counter.add_clauses([[int(word) for word in line[:-1]] for line in lines[1:]])
print(counter.count())";
    for question in [
        "place queen 7",
        "place king 5 --any",
        "place knight 4 --dominate",
        "place queen 4 --attacks-at-most 1 --any",
        "place bishop 5 --pieces 4 --symmetry half-turn",
        "solve puzzles/peaceable-queens.toml --board 4",
    ] {
        let formula = run(&format!("{question} --dimacs -")).expect_status(0).stdout;
        let counted = crate::support::finish(
            std::process::Command::new("python3").args(["-c", COUNT]),
            formula.as_bytes(),
        );
        let counted = counted.expect_status(0).stdout;
        assert_eq!(
            json(&format!("{question} --count"))["count"],
            counted.lines().last().unwrap(),
            "{question}"
        );
    }
}

/// The sum has more inputs than one table may, and terms that gain at different cells.
#[test]
fn a_long_sum_of_conditions_is_swept_rightly() {
    let count = |rule: &str, flags: &str| {
        let file = format!("board = '4x5'\nsymbols = 'X .'\nrequire = ['connected(X)', '{rule}']");
        crate::support::run_with_input(&format!("solve - --count --json {flags}"), file).json()
    };
    for rule in [
        "3*(X(a1) or X(b1)) + count(X, ranks[1] + ranks[2] + ranks[3]) >= 2",
        "sum(X(c) or X(c + right) for c in cells) >= 17",
        "sum(X(c) xor X(c + up) for c in cells) == 11",
    ] {
        let swept = count(rule, "");
        assert_eq!(swept["method"], "sweep with components");
        assert_eq!(swept["count"], count(rule, "--without count-model-sweep")["count"], "{rule}");
    }
}

/// OEIS A331968 and A059525, and Slitherlink's loops, A140517 less the empty one.
#[test]
fn the_sweep_with_components_gives_published_values() {
    let snake = "symbols = 'X .'\nmaximise = 'count(X)'\nrequire = ['count(X, neighbours(c)) <= 2 for c in X', \
        'any(count(X, neighbours(c)) <= 1 for c in X)', 'connected(X)']";
    let connected = "symbols = 'X .'\nrequire = ['connected(X)', 'count(X) >= 1']";
    let cycles = "unknowns = 'line subset of edges'\nrequire = 'loop(line)'";
    for (side, rules, flag, field, expected) in [
        (9, snake, "", "value", "53"),
        (7, connected, "--count", "count", "4872949974666"),
        (8, cycles, "--count", "count", "603841648931"),
    ] {
        let file = format!("board = {side}\n{rules}");
        let answer = crate::support::run_with_input(&format!("solve - {flag} --json"), file).json();
        assert_eq!(answer[field], expected, "{rules}");
        assert!(answer["method"].as_str().unwrap().contains("sweep with components"), "{answer}");
    }
}
