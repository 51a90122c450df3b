//! The words and keys of the language, against counts that are known from elsewhere.

use crate::support::{Folder, json};
use crate::{count, solve};

fn with(top: &str, rule: &str) -> u64 {
    count(&format!("{top}\nrequire = '''\n{rule}'''"))
}

#[test]
fn fixed_expressions_have_their_values() {
    for (expression, value) in [
        ("1/2 + 0.25, -7 // 2, -7 % 2, 2 ** 10, -2**2", "3/4 -4 1 1024 -4"),
        ("range(5, 0, -2)", "5 3 1"),
        ("(1..5)[1:-1]", "2 3 4"),
        (
            "[len(x) for x in [ranks, files, diagonals, lines(queen), edge, corners, edges]]",
            "3 4 6 19 10 4 17",
        ),
        (
            "len(windows(3)), len(windows(2, 2)), len(windows(2, rook)), len(blocks(2)), len(lines)",
            "14 6 17 4 35",
        ),
        ("moves(knight, a1) + moves(a1, rook, 1) + ray(a1, (1, 1))", "c2 b3 b1 a2 b2 c3"),
        ("runs([1, 1, 0, 1]), sorted([3, 1, 1]), unique([3, 1, 1])", "2 1\n1 1 3\n1 3"),
        ("len(unique(images(rectangle(a1, b2)))), len(pairs(1..4)), len(triples(1..4))", "8 6 4"),
        ("table[a1], table[b3], int(table[d1], 16), len(regions(table))", "9 2 12 11"),
        ("numeral([1, 0, 7]), numeral([1, 0, 1], 2)", "107 5"),
        ("len(turns([(0, 0), (0, 1)])), len(turns([(0, 0), (1, 0), (2, 0), (2, 1)]))", "2 8"),
        ("if 1 > 2 then 3 else 4, TRUE && !False, 1 <> 2, 2 ≥ 3", "4 true true false"),
    ] {
        let text = format!(
            "board = '3x4'\nnumbers = '0 1'\nreport = '{{({expression})}}'\n[data]\ntable = '''\n1234\n56.8\n9abc'''"
        );
        assert_eq!(solve(&text).placement.report.as_deref(), Some(value), "{expression}");
    }
}

#[test]
fn known_counts_come_out() {
    let lines = "ranks + files + [diagonals[i] for i in range(5) if len(diagonals[i]) == 3] + [[a3, b2, c1]]";
    let magic =
        format!("all_different(number(cells))\nsum(number(line)) == 15 for line in {lines}");
    assert_eq!(with("board = 3\nnumbers = '1..9'", &magic), 8);
    assert_eq!(
        with("board = 4\nnumbers = '1..4'", "all_different(number(x)) for x in ranks + files"),
        576
    );
    assert_eq!(
        with(
            "board = 4\nnumbers = '1..4'",
            "all_different(number(x)) for x in ranks + files + blocks(2)"
        ),
        288
    );
    // OEIS A059525, and the empty set.
    assert_eq!(with("board = 3\nsymbols = 'X .'", "connected(X)"), 218 + 1);
    // Seven sets hold one of the two 2x2 blocks.
    assert_eq!(with("board = '2x3'\nsymbols = 'X .'", "acyclic(X)"), 64 - 7);
    // Lights Out on 4x4 has a null space of dimension 4.
    assert_eq!(
        with("board = 4\nnumbers = '0 1'", "even(sum(number([c] + neighbours(c)))) for c in cells"),
        16
    );
    assert_eq!(
        with(
            "board = 3\nplacements = 2\narmy = [{ piece = 'rook', count = 3 }]",
            "not attacked(c) and not rook(second(c)) for c in rooks\nnot attacked(c) for c in second(rooks)"
        ),
        12
    );
}

#[test]
fn keys_and_their_expressions_agree() {
    // A range that reaches every cell changes nothing, but has the rules written out as expressions.
    for rule in [
        "each = 'piece', attacks = 'piece', exactly = 1",
        "each = 'empty', attacked-by = 'queen', at-least = 1, in = 'dark'",
        "each = 'queen', attacks = 'empty', at-most = 3",
        "each = 'rank', holds = 'piece', exactly = 1",
    ] {
        let file = |range| {
            format!(
                "board = 3\narmy = [{{ piece = 'queen'{range} }}, {{ piece = 'knight' }}]\nrule = [{{ {rule} }}]"
            )
        };
        assert_eq!(count(&file("")), count(&file(", range = 9")), "{rule}");
    }
}

#[test]
fn pawns_and_short_rides_attack_as_they_should() {
    let most = |army| {
        solve(&format!(
            "board = 4\narmy = [{{ {army} }}]\nrequire = 'not attacked(c) for c in pieces'\nmaximise = 'count(pieces)'"
        ))
    };
    assert_eq!(most("piece = 'pawn'").size, Some(8));
    assert_eq!(most("piece = 'queen', range = 1").size, Some(4));
    assert_eq!(most("piece = 'rook', directions = 'up'").size, Some(4));
}

#[test]
fn expressions_get_the_methods_and_symmetries_of_place() {
    let (ours, theirs) = (
        json("solve puzzles/queens.toml --set n=9 --count --distinct"),
        json("place queen 9 --count --distinct"),
    );
    for field in ["count", "distinct", "method"] {
        assert_eq!(ours[field], theirs[field], "{field}");
    }
    let folder = Folder::new();
    for (rule, distinct) in [
        ("not attacked(c) for c in queens", "12"),
        ("[not attacked(queens_) for queens_ in queens] + [queen(a1)]", "2"),
    ] {
        folder.write(
            "p.toml",
            format!("board = 8\narmy = [{{ piece = 'queen', count = 8 }}]\nrequire = '{rule}'"),
        );
        assert_eq!(
            folder.run("solve p.toml --count --distinct --json").json()["distinct"],
            distinct
        );
    }
}

/// Costas arrays of order 5 are 40, in 6 classes: OEIS A008404 and A001441.
#[test]
fn a_symmetry_is_found_however_the_rules_are_written() {
    let folder = Folder::new();
    let rules = "count(X, line) == 1 for line in ranks + files\n\
        count(X(c) and X(c + (r, f)) for c in cells) <= 1 for r in 1..4 for f in -4..4";
    folder.write("p.toml", format!("board = 5\nsymbols = 'X .'\nrequire = '''\n{rules}'''"));
    let counted = folder.run("solve p.toml --count --distinct --json").json();
    assert_eq!([&counted["count"], &counted["distinct"]], ["40", "6"]);
    assert_eq!(folder.run("solve p.toml --all --distinct").stdout.lines().count(), 6);
}

#[test]
fn an_army_is_compared_as_the_list_of_its_cells() {
    let text = "board = 2\nsymbols = 'X .'\nrequire = 'X == [a1, b2]'";
    assert_eq!((count(text), solve(text).size), (1, Some(2)));
}

#[test]
fn a_picture_writes_the_numbers_of_each_placement() {
    let file = "board = '1x2'\nnumbers = '70..72'\nplacements = 2\n\
        require = 'number(cells) == [70, 71] and number(second(cells)) == [72, 72]'";
    let picture = crate::support::run_with_input("solve - --svg -", file).expect_status(0).stdout;
    assert_eq!([">70<", ">71<", ">72<"].map(|number| picture.matches(number).count()), [1, 1, 2]);
}

#[test]
fn an_answer_and_its_proof_stand_alone() {
    let folder = Folder::new();
    let solved = folder.run("ponder 2012-12 --set n=2 --json --proof proof.json --svg grid.svg");
    assert_eq!(solved.json()["grid"].as_array().map(Vec::len), Some(2));
    folder.write("answer.json", solved.json().to_string());
    folder.run("check answer.json").expect_status(0);
    folder.run("check proof.json").expect_status(0);
    folder.write("other.json", folder.read("answer.json").replace("> k", "> k - 1"));
    folder.run("check other.json").expect_error(1, "breaks the rule");
}

#[test]
fn two_stages_agree_with_the_built_in_question() {
    let spectrum = json("ponder --size 7 --kings 3 --spectrum");
    let file =
        std::fs::read_to_string(crate::support::repository("puzzles/ponder-2023-02.toml")).unwrap();
    let file =
        file.replace("n = 20", "n = 7").replace("\"king\", count = \"n\"", "\"king\", count = 3");
    let spectrum = spectrum["spectrum"].as_object().unwrap();
    for (ways, placements) in spectrum.iter().filter(|entry| entry.0 != "0").take(3) {
        let asked = file.replace("ways = 48", &format!("ways = {ways}"));
        assert_eq!(count(&asked).to_string(), *placements);
        assert_eq!(solve(&asked).ponder.ways.map(|ways| ways.to_string()).as_ref(), Some(ways));
    }
    assert_eq!(solve(&file.replace("ways = 48", "ways = 99991")).verdict, boardsat::Verdict::No);
}
