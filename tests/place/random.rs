//! Random questions: every method against brute force, and the fast ones against the SAT loop.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use boardsat::{Answer, Method, Options, Question, Verdict};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::brute::{Army, Cell, Placement, Puzzle, Rule, SYMMETRIES};
use crate::support::{Folder, json};

const LEAPS: [&[Cell]; 8] =
    [&[], &[], &[], &[(1, 2)], &[(0, 1), (1, 1)], &[(0, 2)], &[(1, 1)], &[(0, 1), (1, 3)]];
const RIDES: [&[Cell]; 9] = [
    &[],
    &[],
    &[(0, 1)],
    &[(1, 1)],
    &[(0, 1), (1, 1)],
    &[(0, 1), (1, 1)],
    &[(1, 2)],
    &[(0, 2)],
    &[(0, 1), (0, 2)],
];

/// The cases in each test; set `BOARDSAT_CASES` for a longer run.
pub fn cases(default: u64) -> u64 {
    std::env::var("BOARDSAT_CASES").map_or(default, |cases| cases.parse().unwrap())
}

fn board(random: &mut Random, sides: &[Cell]) -> Puzzle {
    let mut puzzle = Puzzle {
        sides: *sides.choose(random).unwrap(),
        blocking: random.random_bool(0.6),
        ..Puzzle::default()
    };
    if random.random_bool(0.25) {
        puzzle.wraps =
            *[(true, true), (true, true), (true, false), (false, true)].choose(random).unwrap();
    }
    if random.random_bool(0.3) {
        let hole = puzzle.cells().into_iter().choose(random).unwrap();
        let images = [0, *[0, 2, 3].choose(random).unwrap()];
        puzzle.holes = images.iter().map(|&by| puzzle.image(by, hole)).collect();
        // A margin of holes would move the centre that the symmetries turn about.
        let cells = puzzle.cells();
        let lines =
            |line: fn(&Cell) -> i32| cells.iter().map(line).collect::<BTreeSet<_>>().len() as i32;
        if (lines(|cell| cell.0), lines(|cell| cell.1)) != puzzle.sides {
            puzzle.holes.clear();
        }
    }
    let possible =
        SYMMETRIES.into_iter().filter(|symmetry| symmetry.1.iter().all(|&by| puzzle.board_has(by)));
    puzzle.symmetry = possible.choose(random).filter(|_| random.random_bool(0.3));
    puzzle.goal = *[1, 1, 0, 0, -1].choose(random).unwrap();
    puzzle
}

fn region(random: &mut Random, puzzle: &Puzzle) -> BTreeSet<Cell> {
    puzzle.cells().into_iter().filter(|_| random.random_bool(0.6)).collect()
}

fn add_army(random: &mut Random, puzzle: &mut Puzzle) {
    let (leaps, rides) =
        (LEAPS.choose(random).unwrap().to_vec(), RIDES.choose(random).unwrap().to_vec());
    let mut army = Army { leaps, rides, value: 6, ..Army::default() };
    if random.random_bool(0.1) {
        army.within = Some(region(random, puzzle));
    }
    let is_free = |cell: &Cell| puzzle.armies.iter().all(|other| !other.fixed.contains(cell));
    let places = army.within.clone().unwrap_or(puzzle.cells()).into_iter().filter(is_free);
    let fixed = *[0, 0, 0, 0, 0, 1, 2].choose(random).unwrap();
    army.fixed = places.choose_multiple(random, fixed).into_iter().collect();
    if random.random_bool(if puzzle.goal == 0 { 0.7 } else { 0.2 }) {
        let least = random.random_range(0..=puzzle.sides.0.max(puzzle.sides.1) as usize);
        army.count = Some((least, (least + [0, 0, 2].choose(random).unwrap()).max(fixed)));
    } else if random.random_bool(0.3) {
        army.as_many_as = (0..puzzle.armies.len()).choose(random);
    }
    puzzle.armies.push(army);
}

/// What the flags of `place` can ask.
fn one_army(random: &mut Random, sides: &[Cell]) -> Puzzle {
    let mut puzzle = board(random, sides);
    add_army(random, &mut puzzle);
    let (own, within) = (BTreeSet::from([Some(0)]), puzzle.cells());
    let peace = Rule {
        counts: "attacks",
        each: own.clone(),
        of: own,
        within,
        at_least: 0,
        at_most: Some(0),
    };
    let cover = Rule {
        counts: "attacked-by",
        each: [None].into(),
        at_least: 1,
        at_most: None,
        ..peace.clone()
    };
    puzzle.rules = match random.random_range(0..10) {
        0 => vec![cover],
        1 => vec![cover, peace],
        2 | 3 => vec![Rule { at_most: Some(random.random_range(1..3)), ..peace }],
        _ => vec![peace],
    };
    puzzle
}

fn mixed(random: &mut Random) -> Puzzle {
    let armies = random.random_range(1..=3);
    let sides: [&[Cell]; 3] =
        [&[(3, 3), (3, 4), (2, 5)], &[(3, 3), (2, 4), (1, 7)], &[(2, 3), (1, 6), (2, 2)]];
    let mut puzzle = board(random, sides[armies - 1]);
    for army in 0..armies {
        add_army(random, &mut puzzle);
        puzzle.armies[army].value = *[6, 6, 2, 3, 9, 0, -4].choose(random).unwrap();
    }
    for _ in 0..random.random_range(1..=3) {
        let counts =
            *["attacks", "attacks", "attacked-by", "attacked-by", "holds"].choose(random).unwrap();
        let mut some = |may_be_empty: bool| {
            let words = (0..armies)
                .map(Some)
                .chain((may_be_empty && random.random_bool(0.5)).then_some(None));
            let count = random.random_range(1..=armies + 1);
            words.choose_multiple(random, count).into_iter().collect()
        };
        let each = if counts == "holds" { BTreeSet::new() } else { some(counts == "attacked-by") };
        let of = some(counts == "attacks");
        let within = if random.random_bool(0.3) { region(random, &puzzle) } else { puzzle.cells() };
        let limits = [
            (0, Some(0)),
            (0, Some(0)),
            (0, Some(1)),
            (1, None),
            (1, Some(1)),
            (2, None),
            (1, Some(2)),
        ];
        let (at_least, at_most) = *limits.choose(random).unwrap();
        puzzle.rules.push(Rule { counts, each, of, within, at_least, at_most });
    }
    puzzle
}

fn placement(answer: &Answer) -> Placement {
    let pieces = answer.placement.pieces.iter().flatten();
    pieces
        .map(|piece| {
            ((piece.cell.row as i32, piece.cell.col as i32), piece.army[4..].parse().unwrap())
        })
        .collect()
}

fn options(method: Method, distinct: bool) -> Options {
    let mut options = Options::default();
    (options.method, options.distinct, options.threads) = (method, distinct, Some(1));
    options
}

fn listed(question: &Question, options: &Options) -> Vec<Placement> {
    let mut found = Vec::new();
    let visit = |answer: Answer| {
        found.push(placement(&answer));
        ControlFlow::Continue(())
    };
    boardsat::enumerate(question, options, visit).unwrap();
    found.sort();
    found
}

/// Returns the method of the count.
fn agrees_with_brute_force(puzzle: &Puzzle) -> String {
    let file = puzzle.file();
    let question = Question::from_puzzle(&file).unwrap_or_else(|error| panic!("{error}\n{file}"));
    let (solutions, symmetries) = (puzzle.solutions(), puzzle.symmetries());
    let orbit = |each: &Placement| {
        symmetries.iter().map(|&by| puzzle.turned(by, each)).collect::<BTreeSet<_>>()
    };
    let orbits: BTreeSet<_> = solutions.iter().map(orbit).collect();
    let mut sizes = BTreeMap::new();
    orbits.iter().for_each(|orbit| *sizes.entry(orbit.len() as u32).or_insert(0) += 1);
    let mut used = String::new();
    for method in [Method::Sat, Method::Auto] {
        let mut proving = options(method, false);
        proving.proof = true;
        let answer =
            boardsat::solve(&question, &proving).unwrap_or_else(|error| panic!("{error}\n{file}"));
        assert!(answer.checked && answer.is_settled(), "{file}");
        assert_eq!(answer.verdict == Verdict::No, solutions.is_empty(), "{file}");
        assert!(solutions.is_empty() || solutions.contains(&placement(&answer)), "{file}");
        assert_eq!(answer.proof.is_some(), solutions.is_empty() || puzzle.goal != 0, "{file}");
        if method == Method::Sat && solutions.len() > 500 {
            continue;
        }
        let counted = boardsat::count(&question, &options(method, true)).unwrap();
        assert_eq!(
            (counted.count, counted.distinct),
            (Some(solutions.len().into()), Some(orbits.len().into())),
            "{file}"
        );
        let mut found = BTreeMap::new();
        for class in &counted.placement.orbits {
            *found.entry(class.size).or_insert(0) += u32::try_from(&class.count).unwrap();
        }
        assert_eq!(found, sizes, "{file}");
        if solutions.len() <= 500 {
            assert!(listed(&question, &options(method, false)).iter().eq(&solutions), "{file}");
            let distinct = listed(&question, &options(method, true));
            assert_eq!(distinct.len(), orbits.len(), "{file}");
            assert_eq!(distinct.iter().map(orbit).collect::<BTreeSet<_>>(), orbits, "{file}");
        }
        used = counted.method;
    }
    used
}

#[test]
fn one_army_agrees_with_brute_force() {
    let sides = [(3, 3), (3, 3), (3, 4), (2, 5), (2, 2), (1, 1), (1, 6), (4, 3)];
    let case = |seed| agrees_with_brute_force(&one_army(&mut Random::seed_from_u64(seed), &sides));
    let methods: BTreeSet<_> = (0..cases(250)).map(case).collect();
    assert!(
        ["rook polynomials", "bitboards", "row sweep"].iter().all(|&name| methods.contains(name)),
        "{methods:?}"
    );
}

#[test]
fn puzzle_files_agree_with_brute_force() {
    for seed in 0..cases(250) {
        agrees_with_brute_force(&mixed(&mut Random::seed_from_u64(seed)));
    }
}

/// A run with a shard goes through the cubes, and the checker must accept their joined proofs.
#[test]
fn cubes_agree_with_brute_force() {
    let folder = Folder::new();
    for seed in 0..cases(120) {
        let random = &mut Random::seed_from_u64(seed);
        let puzzle =
            if seed % 2 == 0 { mixed(random) } else { one_army(random, &[(3, 3), (2, 4)]) };
        let (file, solutions) = (puzzle.file(), puzzle.solutions());
        folder.write("puzzle.toml", &file);
        let ask = |flags| {
            let command = format!("solve puzzle.toml --shard 1/1 --proof p.json --json {flags}");
            folder.run(&command).expect_status(0).json()
        };
        let answer: Answer = serde_json::from_value(ask("--method sat")).unwrap();
        assert!(answer.checked && answer.is_settled(), "{file}");
        assert_eq!(answer.verdict == Verdict::No, solutions.is_empty(), "{file}");
        assert!(solutions.is_empty() || solutions.contains(&placement(&answer)), "{file}");
        if solutions.is_empty() || puzzle.goal != 0 {
            assert!(folder.read("p.json").contains("\"claim\""), "{file}");
        }
        if solutions.len() <= 200 {
            let counted = ask("--count");
            assert_eq!(counted["count"], solutions.len().to_string(), "{file}");
            assert_eq!(counted["evidence"]["count"], "certified", "{file}");
        }
    }
}

#[test]
fn a_value_to_reach_agrees_with_brute_force() {
    let mut verdicts = BTreeSet::new();
    for seed in 0..cases(200) {
        let random = &mut Random::seed_from_u64(seed);
        let mut puzzle =
            if seed % 2 == 0 { mixed(random) } else { one_army(random, &[(3, 3), (2, 5)]) };
        puzzle.goal = *[1, -1].choose(random).unwrap();
        let (file, mut solutions) = (puzzle.file(), puzzle.placements());
        let best = solutions.iter().map(|each| puzzle.goal * puzzle.value(each)).max();
        let score = best.unwrap_or(0) + [-12, -6, -1, 0, 0, 1, 6, 30].choose(random).unwrap();
        solutions.retain(|each| puzzle.goal * puzzle.value(each) >= score);

        let value = format!("{}/6", puzzle.goal * score);
        let question =
            Question::from_puzzle(&file).unwrap().reaching(value.parse().unwrap()).unwrap();
        for method in [Method::Sat, Method::Auto] {
            let mut proving = options(method, false);
            proving.proof = true;
            let answer = boardsat::solve(&question, &proving)
                .unwrap_or_else(|error| panic!("{error}\n{value}\n{file}"));
            assert!(answer.checked && answer.optimal.is_none(), "{value}\n{file}");
            assert_eq!(answer.verdict == Verdict::No, solutions.is_empty(), "{value}\n{file}");
            assert!(
                solutions.is_empty() || solutions.contains(&placement(&answer)),
                "{value}\n{file}"
            );
        }
        let plain = options(Method::Auto, false);
        let expected = Some(solutions.len().into());
        assert_eq!(boardsat::count(&question, &plain).unwrap().count, expected, "{value}\n{file}");
        if solutions.len() <= 200 {
            assert!(listed(&question, &plain).iter().eq(&solutions), "{value}\n{file}");
            assert_eq!(boardsat::export(&question, &plain).unwrap().count(&plain).ok(), expected);
        }
        verdicts.insert(solutions.is_empty());
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn every_counter_agrees_with_the_sat_loop_on_larger_boards() {
    let mut methods = BTreeSet::new();
    for seed in 0..cases(150) {
        let file =
            one_army(&mut Random::seed_from_u64(seed), &[(4, 4), (5, 5), (5, 5), (6, 6), (4, 6)])
                .file();
        let question = Question::from_puzzle(&file).unwrap();
        let fast = boardsat::count(&question, &options(Method::Auto, true)).unwrap();
        // The solver cannot count, so it is spared the long lists and the large numbers.
        if fast.count < Some(1500u32.into()) && fast.size.is_none_or(|size| size <= 12) {
            let slow = boardsat::count(&question, &options(Method::Sat, true)).unwrap();
            assert_eq!(
                (&fast.count, fast.size, &fast.placement),
                (&slow.count, slow.size, &slow.placement),
                "{file}"
            );
            methods.insert(fast.method);
        }
    }
    let expected = ["rook polynomials", "bitboards", "row sweep"];
    assert!(expected.iter().all(|&name| methods.contains(name)), "{methods:?}");
}

/// OEIS A297666: the chordless cycles of the knight's graph.
#[test]
fn clause_learning_counts_one_solution_for_each_orbit() {
    let folder = Folder::new();
    let rules =
        "['count(X, moves(knight, c)) == 2 for c in X', 'connected(X, knight)', 'count(X) >= 1']";
    folder.write("cycles.toml", format!("board = 6\nsymbols = 'X .'\nrequire = {rules}"));
    let others = "count-sweep,count-model-sweep,count-components,count-sat";
    let counted =
        folder.run(&format!("solve cycles.toml --count --without {others} --json")).json();
    assert_eq!(
        (&counted["count"], &counted["method"]),
        (&"4680".into(), &"clause learning".into())
    );
}

/// On the boards above, the sweep comes first.
#[test]
fn backtracking_agrees_with_the_sat_loop() {
    for question in [
        "queen 7 --dominate",
        "queen 8 --dominate --attacks-at-most 0",
        "queen 8 --dominate --attacks-at-most 0 --omit a1,c2",
    ] {
        let [fast, slow] = ["auto", "sat"]
            .map(|method| json(&format!("place {question} --count --method {method}")));
        assert_eq!(fast["method"], "backtracking");
        assert_eq!(fast["count"], slow["count"], "{question}");
    }
}
