//! Random small questions: counts, breakdowns and lists against brute force and the SAT loop.
//!
//! `BOARDSAT_CASES` sets how many, for a longer run.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use super::brute::{Cell, Question, SYMMETRIES, Tour};
use crate::support::{json, run};

/// The paths that brute force may look at for one question.
const EFFORT: usize = 60_000;

pub fn random_question(random: &mut impl Rng) -> Option<Question> {
    let steps =
        [(0, 1), (0, 1), (1, 1), (1, 2), (1, 2), (0, 2), (1, 3), (2, 3), (2, 2), (0, 3), (1, 4)];
    let rows = random.random_range(1..=7);
    let size = (rows, if random.random_bool(0.5) { rows } else { random.random_range(1..=12) });
    let parts = random.random_range(1..=2);
    let mut question = Question {
        leaps: steps.choose_multiple(random, parts).copied().collect(),
        rides: steps
            .choose(random)
            .copied()
            .filter(|_| random.random_bool(0.08))
            .into_iter()
            .collect(),
        size,
        wraps: (random.random_bool(0.12), random.random_bool(0.12)),
        holes: Vec::new(),
        dark_only: random.random_bool(0.15),
        closed: random.random(),
        named: Vec::new(),
        symmetry: None,
        longest: random.random_bool(0.6),
        uncrossed: false,
        conditions: Default::default(),
    };
    question.uncrossed = question.wraps == (false, false) && random.random_bool(0.2);
    // Holes mostly come in whole orbits, which keeps the board symmetric.
    let mut group = question.board_group();
    group.truncate(if random.random_bool(0.85) { 8 } else { 1 });
    for _ in 0..random.random_range(0..4) {
        let hole = *question.cells().choose(random)?;
        let orbit: Vec<_> = group.iter().map(|&t| question.image(t, hole)).collect();
        question.holes.extend(orbit);
    }
    // Brute force turns the board about its own centre, so no whole side may be holes.
    let standing = Question { dark_only: false, ..question.clone() }.cells();
    let spans = |axis: fn(&Cell) -> i32| {
        [0, axis(&size) - 1].iter().all(|&side| standing.iter().any(|c| axis(c) == side))
    };
    let cells = question.cells();
    if cells.is_empty() || !spans(|cell| cell.0) || !spans(|cell| cell.1) {
        return None;
    }
    let ends = [0, 0, 0, 1, 2][random.random_range(0..5)].min(2 - usize::from(question.closed));
    question.named = cells.choose_multiple(random, ends).copied().collect();
    if random.random() {
        let group = question.board_group();
        let (name, transforms) = *SYMMETRIES.choose(random)?;
        let is_for_closed = name.ends_with("ian");
        if !transforms.iter().all(|t| group.contains(t)) || (is_for_closed && !question.closed) {
            return None;
        }
        question.symmetry = Some(name);
    }
    Some(question)
}

/// The count and the distinct count of each row of a breakdown.
type Rows = BTreeMap<String, (usize, usize)>;

fn expected_rows(orbits: &[Tour], name: impl Fn(usize) -> Option<String>) -> Rows {
    let mut rows = BTreeMap::<String, Vec<&Tour>>::new();
    for (index, orbit) in orbits.iter().enumerate() {
        name(index).into_iter().for_each(|name| rows.entry(name).or_default().push(orbit));
    }
    let sizes = |all: Vec<&Tour>| (all.len(), BTreeSet::from_iter(all).len());
    rows.into_iter().map(|(name, all)| (name, sizes(all))).collect()
}

fn amount(value: &Value) -> (usize, usize) {
    let number = |field: &str| value[field].as_str().map_or(0, |text| text.parse().unwrap());
    (number("count"), number("distinct"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn cells_of(value: &Value) -> Vec<Cell> {
    serde_json::from_value(value.clone()).unwrap()
}

pub fn check_count(question: &Question, solutions: &[Vec<Cell>], orbits: &[Tour], flags: &str) {
    let command = format!("{} --count --distinct {flags}", question.command());
    let (answer, group) = (json(&command), question.board_group());
    assert_eq!(amount(&answer), (solutions.len(), BTreeSet::from_iter(orbits).len()), "{command}");
    assert_eq!(answer["answer"], if solutions.is_empty() { "no" } else { "yes" }, "{command}");
    if let Some(solution) = solutions.first().filter(|_| question.longest) {
        assert_eq!(answer["size"], solution.len(), "{command}");
    }
    let class = |index: usize| Some(question.class(&group, &solutions[index]).to_string());
    let ends = |index: usize| (solutions[index][0], *solutions[index].last().unwrap());
    let reentrant =
        |index: usize| !question.closed && question.is_move(ends(index).0, ends(index).1);
    let by_class = |part: fn(&Value) -> &Value| -> Rows {
        let row = |row: &Value| (row["symmetry"].as_str().unwrap().into(), amount(part(row)));
        items(&answer["symmetry_classes"]).iter().map(row).filter(|row| row.1.0 > 0).collect()
    };
    assert_eq!(by_class(|row| row), expected_rows(orbits, class), "{command}");
    let expected = expected_rows(orbits, |index| class(index).filter(|_| reentrant(index)));
    assert_eq!(by_class(|row| &row["reentrant"]), expected, "{command}");
    assert_eq!(amount(&answer["reentrant"]).1, expected.values().map(|row| row.1).sum::<usize>());
    if flags.contains("--by-ends") {
        let open = Question { closed: false, ..question.clone() };
        let name = |ends: &[Cell]| format!("{:?}", open.orbit(&group, ends));
        let row = |row: &Value| (name(&cells_of(&row["ends"])), amount(row));
        let expected = expected_rows(orbits, |index| Some(name(&[ends(index).0, ends(index).1])));
        assert_eq!(
            items(&answer["by_ends"]).iter().map(row).collect::<Rows>(),
            expected,
            "{command}"
        );
    }
}

pub fn check_lists(question: &Question, solutions: &[Vec<Cell>], orbits: &[Tour]) {
    let listed = |flags: &str| {
        let lines = run(&format!("{} --all --json {flags}", question.command())).expect_status(0);
        lines.json_lines().iter().map(|line| cells_of(&line["cells"])).collect::<Vec<_>>()
    };
    let sorted = |mut tours: Vec<Tour>| {
        tours.sort();
        tours
    };
    let tours = |paths: &[Vec<Cell>]| sorted(paths.iter().map(|p| question.moves_of(p)).collect());
    assert_eq!(tours(&listed("")), tours(solutions), "{}", question.command());
    let group = question.board_group();
    let leaders = sorted(listed("--distinct").iter().map(|p| question.orbit(&group, p)).collect());
    assert!(leaders.iter().eq(BTreeSet::from_iter(orbits)), "{}", question.command());
}

#[test]
fn counts_and_lists_agree_with_brute_force_and_the_sat_loop() {
    let cases = std::env::var("BOARDSAT_CASES").map_or(100, |cases| cases.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(cases);
    let mut done = 0;
    while done < cases {
        let Some(question) = random_question(&mut random) else { continue };
        let Some(solutions) = question.solutions(EFFORT) else { continue };
        // Most random questions have no solution, or only short ones that need no quotient.
        if solutions.first().is_none_or(|path| path.len() <= 8) && random.random_bool(0.85) {
            continue;
        }
        done += 1;
        let group = question.board_group();
        let orbits: Vec<_> = solutions.iter().map(|path| question.orbit(&group, path)).collect();
        check_count(&question, &solutions, &orbits, "");
        let ends = if question.closed { "" } else { "--by-ends" };
        if !question.closed {
            check_count(&question, &solutions, &orbits, ends);
        }
        if solutions.len() <= 500 {
            check_count(&question, &solutions, &orbits, &format!("{ends} --method sat"));
            check_lists(&question, &solutions, &orbits);
        }
    }
}
