//! Named unknowns of each kind, against published counts and plain loops.

use boardsat::{Answer, Error, Question};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use crate::{count, one_thread, question, solve};

/// The count by clause learning, which must be that of the flat form too.
fn count_twice(text: &str) -> u64 {
    let (mut flat, counted) = (one_thread(), count(text));
    flat.without = vec!["count-learning".into()];
    assert_eq!(
        boardsat::count(&question(text), &flat).unwrap().count,
        Some(counted.into()),
        "{text}"
    );
    counted
}

fn distinct(text: &str) -> u64 {
    let mut options = one_thread();
    options.distinct = true;
    boardsat::count(&question(text), &options).unwrap().distinct.unwrap().try_into().unwrap()
}

#[test]
fn integers_agree_with_plain_loops() {
    type Meaning = fn(i64, i64) -> Option<i64>;
    let floor = |a: i64, b: i64| (b != 0).then(|| (a as f64 / b as f64).floor() as i64);
    let forms: [(&str, Meaning); 6] = [
        ("x * y", |x, y| Some(x * y)),
        ("x // y", floor),
        ("x % y", |x, y| (y != 0).then(|| x - y * (x as f64 / y as f64).floor() as i64)),
        ("abs(x - 40 * y)", |x, y| Some((x - 40 * y).abs())),
        ("max(x, y * y) % 7", |x, y| Some(x.max(y * y) % 7)),
        ("[3, x, -x, 9][y]", |x, y| {
            (-4..4).contains(&y).then(|| [3, x, -x, 9][y.rem_euclid(4) as usize])
        }),
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (round, (form, meaning)) in forms.into_iter().cycle().take(18).enumerate() {
        // Past 256 values, an unknown is in binary digits.
        let (first, width) = (random.random_range(-200..20), [9, 60, 300][round / 6]);
        let pairs = (first..=first + width).flat_map(|x| (-3..=4).map(move |y| (x, y)));
        let values: Vec<_> = pairs.filter_map(|(x, y)| meaning(x, y)).collect();
        let wanted = values[random.random_range(0..values.len())];
        let top = format!("unknowns = ['x in {first}..{}', 'y in -3..4']\n", first + width);

        let expected = values.iter().filter(|&&value| value == wanted).count() as u64;
        assert_eq!(
            count_twice(&format!("{top}require = '{form} == {wanted}'")),
            expected,
            "{top}{form}"
        );
        let best = solve(&format!("{top}minimise = '{form}'")).placement.value;
        assert_eq!(best, values.iter().min().map(i64::to_string), "{top}{form}");
    }
}

#[test]
fn arithmetic_is_exact_or_refused() {
    let answer = solve("unknowns = 'x in 1..15*10**8'\nrequire = 'x * x == 1234567891 ** 2'");
    assert_eq!(answer.placement.values.unwrap()["x"], json!(1_234_567_891));
    let cube = question("unknowns = 'x in 1..10**9'\nrequire = 'x * x * x > 1'");
    assert!(boardsat::solve(&cube, &one_thread()).unwrap_err().to_string().contains("2**62"));
}

#[test]
fn arrays_go_by_their_keys() {
    let queens = "unknowns = 'q[i] in 1..6 for i in 1..6'\nrequire = ['all_different(q)', 'abs(q[i] - q[j]) != j - i for i, j in pairs(1..6)']";
    assert_eq!(count_twice(queens), 4);
    let answer = solve(
        "unknowns = \"t[k][m] in primes(k, 30) for k in [20, 4] for m in ['a', 'b']\"\nrequire = \"t[4, 'b'] == 7\"\nmaximise = 'sum(flatten(t)) - 2 * reversed(t)[0][\"a\"]'",
    );
    assert_eq!(answer.placement.values.unwrap()["t"], json!([[29, 29], [5, 7]]));
    // The permutations of five that are their own inverses: OEIS A000085.
    assert_eq!(
        count_twice(
            "unknowns = 'p[i] in 1..5 for i in 1..5'\nrequire = 'p[p[i]] == i for i in 1..5'"
        ),
        26
    );
}

#[test]
fn tilings_loops_and_regions_have_their_published_counts() {
    // Dominoes on 4x4: OEIS A004003, and A099390's 36 in 9 classes.
    let dominoes = "board = 4\nunknowns = \"tiles subset of placements(shape('XX'))\"\nrequire = 'tiling(tiles)'";
    assert_eq!((count_twice(dominoes), distinct(dominoes)), (36, 9));
    // Cycles in a grid of 3x3 and of 4x4 points: OEIS A140517.
    let through = "board = 3\nunknowns = 'line subset of edges'\nrequire = 'loop(line)'";
    assert_eq!((count_twice(through), distinct(through)), (13, 4));
    assert_eq!(
        count_twice("board = 3\nunknowns = 'line subset of borders'\nrequire = 'loop(line)'"),
        213
    );
    assert_eq!(
        distinct("board = 2\nunknowns = 'line subset of borders'\nrequire = 'loop(line)'"),
        4
    );
    // Paths between opposite corners: OEIS A007764.
    assert_eq!(
        count_twice("board = 3\nunknowns = 'line subset of edges'\nrequire = 'path(line, a1, c3)'"),
        12
    );
    // A 3x3 board cut into three regions of three: OEIS A172477.
    let cut = "board = 3\nunknowns = 'joins subset of edges'\nrequire = 'region_size(c, joins) == 3 for c in cells'";
    assert_eq!(count_twice(cut), 10);
}

#[test]
fn a_plan_takes_the_fewest_steps() {
    let walk = "board = 5\nunknowns = ['at[t] in cells for t in 0..6', 'steps in 0..6']\nminimise = 'steps'\nrequire = ['at[0] == a1', 'at[steps] == b2', 'at[t + 1] in moves(knight, at[t]) for t in 0..5 if t < steps']";
    assert_eq!(solve(walk).placement.value.as_deref(), Some("4"));
}

#[test]
fn the_checker_reads_the_values_by_itself() {
    let answer = solve(
        "board = 2\nunknowns = ['x in 1..999', 'some subset of cells']\nrequire = ['x % 500 == 7', 'x > 9', 'some == [a1, b2]']",
    );
    let stored = serde_json::to_value(&answer).unwrap();
    assert_eq!(stored["values"], json!({"x": 507, "some": ["a1", "b2"]}));
    let judged = |values| {
        let mut forged = stored.clone();
        forged["values"] = values;
        boardsat::check(&serde_json::from_value::<Answer>(forged).unwrap())
    };
    assert!(judged(stored["values"].clone()).is_ok());
    for values in [
        json!({"x": 1007, "some": ["a1", "b2"]}),
        json!({"x": 508, "some": ["a1", "b2"]}),
        json!({"x": 507, "some": ["a1", "b2", "b2"]}),
        json!({"x": 507}),
        json!({"x": 507, "some": ["a1", "b2"], "y": 1}),
    ] {
        assert!(matches!(judged(values), Err(Error::Rejected(_))));
    }
}

#[test]
fn mistakes_in_declarations_are_located() {
    for (unknowns, expected) in [
        ("'x = 1..9'", "line 3, column 15: expected"),
        ("'x in 9..1'", "no value to take"),
        ("'x in 1..3 for i in 1..2'", "as a key"),
        ("['x in 1..3', 'y in 1..x']", "cannot depend on an unknown"),
        ("'x subset of X'", "asks about the solution"),
        ("'X in 1..3'", "something else is called X"),
    ] {
        let asked =
            Question::from_puzzle(&format!("board = 2\nsymbols = 'X .'\nunknowns = {unknowns}"));
        let message =
            asked.and_then(|x| boardsat::solve(&x, &one_thread())).unwrap_err().to_string();
        assert!(message.contains(expected) && message.starts_with("line 3"), "{message}");
    }
}

#[test]
fn texts_split_and_a_report_may_sort_the_solution() {
    let answer = solve(
        r#"unknowns = "x[k] in 0..count(k > 1 for k in 1..4) for k in split('ab', '')"
require = ["x['a'] == split('3,', ',')[0]", "split('3,', ',')[1] == '.'", "[x['b']] == split(1, ',')"]
report = "{sorted((x[k], k) for k in ['a', 'b'])[0][1]}""#,
    );
    assert_eq!(answer.placement.report.as_deref(), Some("b"));
}

#[test]
fn the_goal_gives_a_number_its_direction() {
    for (goal, best) in [("most", "9"), ("fewest", "0")] {
        let text = format!("unknowns = 'x in -2..3'\noptimise = 'x * x'\ngoal = '{goal}'");
        assert_eq!(solve(&text).placement.value.as_deref(), Some(best));
    }
}
