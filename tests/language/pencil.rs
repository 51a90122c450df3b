//! The rules in `puzzles/grids/`, and the pentominoes.

use serde_json::Value;

use crate::support::{Folder, json};

/// `clue` has `/` between its rows.
fn solve(family: &str, clue: &str, flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("clue.txt", clue.replace('/', "\n"));
    folder.run(&format!("solve grids/{family} --data clue=clue.txt --json {flags}")).json()
}

fn drawn(answer: &Value) -> String {
    let rows: Vec<Vec<String>> = serde_json::from_value(answer["grid"].clone()).unwrap();
    rows.iter().map(|row| row.concat()).collect::<Vec<_>>().join("/")
}

#[test]
fn each_example_has_one_solution() {
    for (family, grid) in [
        ("akari", Some(".X..X/X.X../.X.../...X./....X")),
        ("fillomino", Some("33144/32244/55513/25443/25443")),
        ("hitori", Some("X.X./..../.X.X/X...")),
        ("kakuro", Some("..../.12./.312/..41")),
        ("masyu", None),
        ("nonogram", Some(".XX.XX./XXXXXXX/.XXXXX./..XXX../...X...")),
        ("nurikabe", Some("..XXX/XXX../..X.X/XXXXX/X...X")),
        ("shikaku", None),
        ("slitherlink", Some("XX.XX/.XXX./.X.XX/XX..X")),
        ("starbattle", Some("X..../...X./.X.../....X/..X..")),
        ("sudoku", None),
    ] {
        let solve = format!("solve puzzles/grids/{family}.toml");
        assert_eq!(json(&format!("{solve} --count"))["count"], "1", "{family}");
        if let Some(grid) = grid {
            assert_eq!(drawn(&json(&solve)), grid, "{family}");
        }
    }
}

#[test]
fn loose_clues_leave_every_solution() {
    let blank = "- - -/- - -/- - -";
    for (family, clue, count) in [
        // Three rooks that cover the board.
        ("akari", blank, "6"),
        ("fillomino", "- -/- -", "5"),
        ("kakuro", "- 5, 5,/,5 0 0/,5 0 0", "4"),
        // The cycles of a grid of 3x3 points, and of 4x4.
        ("masyu", blank, "13"),
        ("slitherlink", blank, "213"),
        ("masyu", "b - -/- - -/- - -", "2"),
        ("nonogram", "1/1/1/1/1/1", "6"),
        ("nurikabe", "- - -/- 2 -/- - -", "4"),
        ("shikaku", "2 -/- 2", "2"),
        ("starbattle", "1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 4", "2"),
    ] {
        assert_eq!(solve(family, clue, "--count")["count"], count, "{family}: {clue}");
    }
}

#[test]
fn an_empty_line_between_files_and_ranks_goes_as_asked() {
    let clue = "2/1/0/2/1";
    assert_eq!(drawn(&solve("nonogram", clue, "")), "../XX/X.");
    assert_eq!(drawn(&solve("nonogram", clue, "--set across=3")), "XX./X..");
}

#[test]
fn the_pentominoes_tile_3x20_in_two_ways() {
    let answer = json("solve puzzles/pentominoes.toml --board 3x20 --count --distinct");
    assert_eq!([&answer["count"], &answer["distinct"]], ["8", "2"]);
}
