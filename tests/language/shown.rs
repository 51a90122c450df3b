//! What a solution shows: its values, its lines and tiles, and what all solutions share.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::{one_thread, question, solve};
use crate::support::Folder;

fn text(puzzle: &str) -> String {
    boardsat::text(&solve(puzzle), Default::default()).unwrap()
}

#[test]
fn unknowns_are_printed_by_name() {
    let puzzle = "unknowns = ['x in 1..9', 'y[i] in 1..2 for i in 1..2']\nrequire = 'x == 7 and y[1] < y[2]'";
    assert!(text(puzzle).starts_with("A puzzle\nYes.\nx = 7\ny = [1, 2]\n"));
    assert!(
        text(&format!("{puzzle}\nreport = 'Twice: {{2*x}}'")).contains("Yes.\nTwice: 14\nMethod")
    );
    let folder = Folder::new();
    folder.write("p.toml", puzzle);
    assert_eq!(folder.run("solve p.toml --all").stdout, "x = 7; y = [1, 2]\n");
    assert!(folder.run("solve p.toml --count").stdout.contains("Solutions: 1"));
}

#[test]
fn loops_tiles_and_plans_are_drawn() {
    let ring = "board = 2\nunknowns = 'line subset of edges'\nrequire = 'loop(line)'";
    assert!(text(ring).contains("2   +---+\n    |   |\n1   +---+\n"), "{}", text(ring));
    let tiles =
        "board = '1x4'\nunknowns = \"t subset of placements(shape('XX'))\"\nrequire = 'tiling(t)'";
    assert!(text(tiles).contains("1  A A B B\n"), "{}", text(tiles));
    let plan = "board = '1x2'\nunknowns = 'on[t][c] in truths for t in 0..3 for c in cells'\n\
                require = 'on[t][c] == (col(c) == min(t, 1)) for t in 0..3 for c in cells'";
    let picture = boardsat::picture(&solve(plan)).unwrap();
    assert!(picture.contains(">on[1]<") && !picture.contains(">on[2]<"));
    let clued = "board = 'clue'\nsymbols = 'X .'\nrequire = 'X(c) == (clue[c] == 7) for c in cells'\n[data]\nclue = '''7 <b>\n- -'''";
    let picture = boardsat::picture(&solve(clued)).unwrap();
    assert!(picture.contains(">7<") && picture.contains("&lt;b&gt;"));
}

#[test]
fn what_is_forced_is_what_the_listed_solutions_share() {
    let (mut random, mut kinds) = (Xoshiro256PlusPlus::seed_from_u64(1), BTreeSet::new());
    for round in 0..60 {
        let [a, b, total] = [0..6, 0..6, 3..14].map(|range| random.random_range(range));
        let goal = ["", "maximise = 'number(a1) + x'", "minimise = 'len(s)'"][round % 3];
        let asked = question(&format!(
            "board = '2x3'\nnumbers = '1..3'\nunknowns = ['x in 1..3', 's subset of 1..3']\n{goal}\n\
             require = ['number(cells[{a}]) >= number(cells[{b}]) + x - 1', 'all_different(number(ranks[0]))',\n\
             'sum(number(ranks[1])) + sum(s) == {total}', 'x in s']"
        ));
        let mut all = Vec::new();
        let keep = |answer| {
            all.push(serde_json::to_value(answer).unwrap());
            ControlFlow::Continue(())
        };
        boardsat::enumerate(&asked, &one_thread(), keep).unwrap();
        let forced =
            serde_json::to_value(boardsat::forced(&asked, &one_thread()).unwrap()).unwrap();
        let shared = |of: &dyn Fn(&Value) -> Value| {
            all.first()
                .map(of)
                .filter(|first| all.iter().all(|x| of(x) == *first))
                .unwrap_or_default()
        };
        for (row, col) in (0..6).map(|at| (at / 3, at % 3)) {
            assert_eq!(forced["forced"][row][col], shared(&|x| x["grid"][row][col].clone()));
            kinds.insert(forced["forced"][row][col].is_null());
        }
        assert_eq!(forced["forced_values"]["x"], shared(&|x| x["values"]["x"].clone()));
        let has = |list: &Value, item| list.as_array().is_some_and(|x| x.contains(&json!(item)));
        for item in 1..=3 {
            let holders = all.iter().filter(|x| has(&x["values"]["s"], item)).count();
            let subset = &forced["forced_values"]["s"];
            assert_eq!(has(&subset["always"], item), holders > 0 && holders == all.len());
            assert_eq!(has(&subset["sometimes"], item), holders > 0 && holders < all.len());
        }
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn forced_cells_of_a_placement_rest_on_the_search() {
    let folder = Folder::new();
    let answer = folder.run("place king 3x4 --forced --json").expect_status(0).json();
    assert_eq!(
        (&answer["forced"][1], &answer["forced"][0][0]),
        (&json!([".", ".", ".", "."]), &Value::Null)
    );
    assert_eq!(answer["evidence"]["forced"], "search");
    folder.run("tour knight 5 --forced").expect_error(2, "--forced");
}

#[test]
fn a_puzzle_may_be_on_a_graph() {
    let folder = Folder::new();
    folder.write("ring.txt", "oslo rome\nrome bern\nbern kyiv\nkyiv riga\nriga oslo\n");
    let count = |rules: &str| {
        folder.write("p.toml", rules);
        folder.run("solve p.toml --graph ring.txt --count --json")
    };
    for (rules, expected) in [
        ("numbers = '1..3'\nrequire = 'number(a) != number(b) for a, b in edges'", "30"),
        ("board = 8\nsymbols = 'X .'\nrequire = ['connected(X)', \"X(vertex('rome'))\"]", "11"),
        ("army = [{piece = 'token'}]\nrequire = 'attacked(c) for c in cells'", "11"),
        ("symbols = 'X .'\nrequire = 'sum(w[c] for c in X) == 5'\ndata = {w = '1 2 3 4 5'}", "3"),
        ("unknowns = 'line subset of edges'\nrequire = 'loop(line)'", "1"),
    ] {
        assert_eq!(count(rules).expect_status(0).json()["count"], expected, "{rules}");
    }
    for rule in ["X(a1)", "any(X(ranks[0]))", "X(cells[0] + right)", "connected(X, knight)"] {
        count(&format!("symbols = 'X .'\nrequire = '{rule}'"))
            .expect_error(2, "a graph has no ranks");
    }
}

#[test]
fn a_tour_has_its_report() {
    let puzzle = "board = '3x4'\nreport = 'a1 is step {step(a1)} of {len(cells)}'\n[tour]\npiece = 'knight'\nfrom = 'a1'";
    assert!(text(puzzle).contains("\na1 is step 1 of 12\n"));
    assert!(boardsat::check(&solve(puzzle)).unwrap().unchecked.is_empty());
}
