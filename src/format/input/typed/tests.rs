//! Ordinary forms read as the clean one does, and no text makes a reader panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::format::input::{read_stored, text};
use crate::kernel::board::{Board, Piece, file_name};
use crate::sat::dimacs;

fn read_queens(text: &str) -> Result<Reading> {
    super::read_queens(text, &ReadAs::default())
}

/// Reads a path that no move could tell from its rivals.
fn read_tour(text: &str, board: Option<&Board>) -> Result<Reading> {
    read_claim(text, board, false, &ReadAs::default(), |reading| {
        ensure!(!reading.is_doubtful || reading.form == Form::Numbered, Rejected, "a guess");
        Ok(())
    })
}

fn read_fixed(text: &str, board: &Board) -> Result<Reading> {
    super::read_fixed(text, board, &ReadAs::default(), |_| Ok(()))
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// A table of the board, the last rank first.
fn table(board: &Board, separator: &str, square: impl Fn(Cell) -> String) -> Vec<String> {
    let rank = |row| joined((0..board.cols()).map(|col| square(Cell::new(row, col))), separator);
    (0..board.rows()).rev().map(rank).collect()
}

fn with_axes(board: &Board, ranks: Vec<String>) -> String {
    let ranks =
        ranks.iter().zip((1..=board.rows()).rev()).map(|(text, rank)| format!("{rank:>3} {text}"));
    joined(ranks, "\n")
        + "\n    "
        + &joined((0..board.cols()).map(|col| format!("{:>3}", file_name(col))), " ")
}

/// The forms that serve for any list of cells that touches row 0 and column 0.
fn list_forms(cells: &[Cell]) -> Vec<String> {
    let each = |separator: &str, form: &dyn Fn(usize, &Cell) -> String| {
        joined(cells.iter().enumerate().map(|(place, cell)| form(place, cell)), separator)
    };
    vec![
        format!("[{}]", each(", ", &|_, c| format!("({}, {})", c.row, c.col))),
        format!("found = [{}]  # n = 14", each(",", &|_, c| format!("[{},{}]", c.row, c.col))),
        format!("{{{}}}", each(",\n", &|_, c| format!("{{{}; {}}}", c.row + 1, c.col + 1))),
        each(" ", &|_, c| format!("{},{}", c.row, c.col)),
        each(" ", &|_, c| c.to_string()),
        each("—", &|_, c| c.to_string().to_uppercase()),
        each(" ", &|place, c| format!("{}. {c}", place + 1)),
        format!(
            "Sheet1\nExported on 2024-01-05\n\nRow\tCol\n{}\n\t\nSource: page 7",
            each("\n\n", &|_, c| format!("{}\t{}", c.row, c.col))
        ),
        format!(
            "\"x\",\"y\"\n{}",
            each("\n", &|_, c| format!("\"{}.0\",\"{}.0\"", c.col + 1, c.row + 1))
        ),
        format!(",row,col\n{}", each("\n", &|place, c| format!("{place},{},{}", c.row, c.col))),
        format!(
            "col;step;row\n{}",
            joined(
                each("\n", &|place, c| format!("{};{place};{}", c.col, c.row))
                    .lines()
                    .rev()
                    .map(String::from),
                "\n"
            )
        ),
        each("\n", &|_, c| format!("{:.2e} {:.2e}", c.row, c.col).replace('e', "e+0")),
        format!("Found {} (first attempt)", each("，", &|_, c| c.to_string().replace('1', "１"))),
        format!("file;rank\n{}", each("\n", &|_, c| format!("{};{}", file_name(c.col), c.row + 1))),
        format!("piece,row,col\n{}", each("\n", &|_, c| format!("white,{},{}", c.row, c.col))),
        each(" ", &|_, c| format!("at({},{}).", c.row, c.col)),
        each("\n", &|place, c| format!("{}: ({}, {})", place + 1, c.row, c.col)),
        format!("[{}]", each(", ", &|_, c| format!("{{\"col\": {}, \"row\": {}}}", c.col, c.row))),
        format!(
            "xs = [{}]\nys = [{}]",
            each(", ", &|_, c| c.col.to_string()),
            each(", ", &|_, c| c.row.to_string())
        ),
        format!("{{\"cells\": [{}]}}", each(",", &|_, c| format!("[{},{}]", c.row, c.col))),
    ]
}

fn queen_forms(cols: &[u32]) -> Vec<String> {
    let cells: Vec<Cell> = (0..).zip(cols).map(|(row, &col)| Cell::new(row, col)).collect();
    let board = Board::new(cols.len() as u32, cols.len() as u32).unwrap();
    let drawn = |separator, queen: &str, empty: &str| {
        table(&board, separator, |cell| if cells.contains(&cell) { queen } else { empty }.into())
    };
    let columns =
        |base: u32, separator| joined(cols.iter().map(|col| (col + base).to_string()), separator);
    let mut forms = list_forms(&cells);
    forms.extend([
        columns(0, ","),
        columns(1, " - "),
        format!("Solution 7\n{}\n", columns(1, "\n")),
        format!("queens: [{}]", columns(0, ", ")),
        format!("{}\n{}", joined((0..cols.len()).map(|row| row.to_string()), ";"), columns(0, ";")),
        format!("Out[12]= {{{}}}", columns(1, ", ")),
        format!("{:?}", drawn("", "Q", ".")),
        format!("[[{}]]", drawn(" ", "1.", "0.").join("]\n [")),
        drawn(" ", "Q", ".").join("\n"),
        drawn("", "x", "-").join("\n").replace("---", "–––"),
        drawn("", "1", "0").join("\n"),
        format!("```\n{}\n```", drawn("", "Q", "X").join("\n")),
        format!("2024-01-05\n{}", columns(0, " ")),
        format!("My board\n{}\n,,", drawn(",", "1", "0").join("\n")),
        format!("[[{}]]", drawn(", ", "1", "0").join("], [")),
        drawn(";", "q", "").join("\n"),
        format!("+--+\n|{}|\n+--+", drawn("|", " ♛ ", "   ").join("|\n+--+\n|")),
        with_axes(&board, drawn(" ", "  Q", "  .")),
        with_axes(&board, drawn(" ", "  1", "  0")),
    ]);
    forms
}

fn tour_forms(board: &Board, cells: &[Cell]) -> Vec<String> {
    let numbered = |separator, empty: &str, form: &dyn Fn(usize) -> String| {
        table(board, separator, |cell| {
            cells.iter().position(|&c| c == cell).map_or(empty.into(), form)
        })
    };
    let moves = |form: &dyn Fn(Cell, Cell) -> String| -> Vec<String> {
        cells.windows(2).map(|pair| form(pair[0], pair[1])).collect()
    };
    let mut facts = moves(&|a, b| format!("move({},{},{},{}).", a.row, a.col, b.row, b.col));
    facts.sort();
    let mut forms = list_forms(cells);
    forms.extend([
        moves(&|a, b| format!("{a} -> {b}")).join("\n"),
        moves(&|a, b| format!("{a}{b}")).join(" "),
        facts.join("\n"),
        format!("grid = [[{}]]", numbered(",", "-1", &|place| place.to_string()).join("],[")),
        numbered(" ", ".", &|place| (place + 1).to_string()).join(" / "),
        numbered(" ", "--", &|place| format!("{:02}", place + 1)).join("\n"),
        format!("A tour, 1886\n\n{}\n", numbered(" ", ".", &|place| place.to_string()).join("\n")),
        numbered(" & ", "", &|place| (place + 1).to_string()).join(" \\\\ \\hline\n"),
        numbered(";", "", &|place| (place + 1).to_string()).join("\n"),
        numbered(" ", "   ", &|place| format!("{:>3}", place + 1)).join("\n"),
        format!(
            "| {} |",
            numbered(" | ", " ", &|place| (place + 1).to_string()).join(" |\n|---|\n| ")
        ),
        format!("[[{}]]", numbered(",", ".", &|place| (place + 1).to_string()).join("],\n [")),
        with_axes(board, numbered(" ", "  .", &|place| format!("{:>3}", place + 1))),
    ]);
    forms
}

/// Text made of the pieces that the readers look for, so that it gets past their first tests.
fn plausible_text() -> impl Strategy<Value = String> {
    let fragments = [
        "0",
        "1",
        "2",
        "3",
        "10",
        "00",
        "4294967295",
        "a1",
        "b3",
        "zzzz9",
        "Q",
        ".",
        "#",
        "x",
        "-",
        "–",
        "é",
        " ",
        " ",
        "  ",
        "\n",
        "\n",
        ",",
        ";",
        "\t",
        "|",
        "(",
        ")",
        "[",
        "]",
        "[[",
        "{",
        "}",
        "\"",
        ":",
        "=",
        "row",
        "col",
        "queens",
        "…",
        "p cnf ",
        "c ",
        "v ",
        "s SATISFIABLE",
        "UNSAT",
        "+",
        "/",
        "-1",
        "->",
        "_",
        "rider:",
        "{\"format\":1,",
        "\"answer\":",
    ];
    prop::collection::vec(prop::sample::select(fragments.to_vec()), 0..40)
        .prop_map(|parts| parts.concat())
}

static SAMPLES: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
    let board = Board::new(3, 4).unwrap();
    [queen_forms(&[1, 3, 0, 2, 4]), tour_forms(&board, &board.cells().collect::<Vec<_>>())].concat()
});

fn read_in_every_way(text: &str) {
    if let Ok(reading) = read_queens(text) {
        assert!(!reading.cells.is_empty(), "{text:?}");
    }
    for board in [None, Some(&Board::new(3, 4).unwrap())] {
        if let Ok(tour) = read_tour(text, board) {
            assert!(!tour.cells.is_empty(), "{text:?}");
        }
    }
    let _ =
        (read_fixed(text, &"8".parse().unwrap()), read_drawing(text), read_stored(text).count());
    let (board, read_as) = (Board::new(3, 4).unwrap(), ReadAs::default());
    let _ =
        (read_holes(text, &board, &read_as), read_clues(text, &board), read_fixed(text, &board));
    let _ = read_claim(text, None, true, &read_as, |_| Ok(()));
    let _ = (text.parse::<Board>(), text.parse::<Piece>(), text.parse::<Cell>());
    let _ = (dimacs::read(text), dimacs::read_reply(text, 3));
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn every_form_of_a_placement_reads_the_same(
        cols in (4..30u32).prop_flat_map(|side| Just((0..side).collect::<Vec<_>>()).prop_shuffle())
    ) {
        let cells: Vec<Cell> = (0..).zip(&cols).map(|(row, &col)| Cell::new(row, col)).collect();
        for form in queen_forms(&cols) {
            prop_assert_eq!(read_queens(&form).map(|reading| reading.cells), Ok(cells.clone()), "{}", form);
        }
    }

    #[test]
    fn every_form_of_a_tour_reads_the_same(
        (board, cells) in (3..9u32, 3..12u32, any::<bool>()).prop_flat_map(|(rows, cols, one_colour)| {
            let board = Board::new(rows, cols).unwrap();
            let cells: Vec<Cell> = board.cells().filter(|cell| cell.is_dark() || !one_colour).collect();
            (Just(board), Just(cells).prop_shuffle())
        })
    ) {
        for form in tour_forms(&board, &cells) {
            prop_assert_eq!(read_tour(&form, None).map(|tour| tour.cells), Ok(cells.clone()), "{}", form);
        }
    }
}

proptest! {
    #![proptest_config(seeded(std::env::var("FUZZ_CASES").map_or(1000, |cases| cases.parse().unwrap())))]

    #[test]
    fn no_text_makes_a_reader_panic(text in plausible_text()) {
        read_in_every_way(&text);
    }

    #[test]
    fn no_byte_string_makes_a_reader_panic(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        text::decode(bytes).iter().for_each(|text| read_in_every_way(text));
    }

    #[test]
    fn no_slip_makes_a_reader_panic(
        form in any::<prop::sample::Index>(),
        place in any::<prop::sample::Index>(),
        cut in 0..4usize,
        slip in plausible_text(),
    ) {
        let mut letters: Vec<char> = form.get(&SAMPLES).chars().collect();
        let start = place.index(letters.len());
        letters.splice(start..letters.len().min(start + cut), slip.chars().take(3));
        read_in_every_way(&letters.into_iter().collect::<String>());
    }
}

#[test]
fn an_ambiguous_placement_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("1 3 0 2\n2 0 3 1", "several placements"),
        ("0,1\n1,3\n2,O\n3,2", "line 3"),
        ("0,1\n1,3\n2,0\n3,1O", "line 4"),
        ("0,1\n1,3\n2\n3,2", "where the others hold 2 numbers"),
        ("row;col\nNaN;1\n1;3\n2;0\n3;2", "line 2"),
        ("about 0;1\n1;3\n2;0\n3;2", "line 1"),
        ("1,0,1\n2,1\n3,2,0\n4,3,2\n5,4,4", "where the others hold 3 numbers"),
        ("(0,1) (1,3,2) (0) (3,2)", "not a pair"),
        ("(0,1) (1,3) (3,2)", "off it"),
        ("1 3 0 9", "9 is not from 0 to 3"),
        ("1 3 0 -2", "whole numbers"),
        ("b1 d2 2,0 c4", "mixes cells"),
        ("b1\nd2\na3\nc4\ne5 last one", "line 5"),
        ("Start at b1 d2\na3 c4", "line 1"),
        ("(0,1) (1,3)\n\n(2,0) (3,2) done", "line 3"),
        (".Q..\n...Q\nQ..\n..Q.", "line 3 has 3 squares"),
        (".Q..\n...Q\n....\n..Q.", "a rank has no queen"),
    ] {
        let error = read_queens(text).unwrap_err();
        assert!(
            matches!(&error, Error::Input(message) if message.contains(cause)),
            "{text}: {error}"
        );
    }
}

#[test]
fn no_part_of_a_tour_is_passed_over_in_silence() {
    for text in ["a3 c2 a1 b3\nthen h8 a1 a1", "1 4 7 10\n12 9 2 5\n3 6 11 8 end"] {
        assert!(matches!(read_tour(text, None), Err(Error::Input(_))), "{text}");
    }
    let titled = read_tour("A tour that starts on a3\na3 c2 a1 b3", None).unwrap();
    assert_eq!(titled.cells.len(), 4);
    assert!(titled.remark.unwrap().contains("line 1"));
}

#[test]
fn a_numbered_board_with_a_slip_is_a_false_claim() {
    let error = read_tour("1 4 7 10\n12 9 2 5\n3 6 11 6", None).unwrap_err();
    let message = "the number 6 stands on both b1 and d1, and no square has the number 8";
    assert_eq!(error, Error::rejected(message));
}

#[test]
fn every_form_fixes_the_same_pieces() {
    let board = Board::new(3, 4).unwrap();
    for text in [
        "b1,c1",
        "b1:c1",
        "0,1 0,2",
        "0,1,0,2",
        "col;row\n1;0\n2;0\n",
        "# two of them\nb1\nc1",
        "queens = b1, c1",
        "Pieces\nb1\nc1",
        "# a rectangle\nb1:c1\n",
        "1. b1\n2. c1",
        "....\n....\n.QQ.",
        "----\n----\n-NN-",
        "_ _ _ _\n_ _ _ _\n_ x x _",
        "0 0 0 0\n0 0 0 0\n0 1 1 0",
        "# . # .\n. # . #\n# Q Q .",
        "4/4/1QQ1 w - - 0 1",
        "given n = 4\ngiven start = [[0, 1], [0, 2]]",
        "{\"cells\": [[0, 1], [0, 2]]}",
    ] {
        let cells = read_fixed(text, &board).map(|reading| reading.cells);
        assert_eq!(cells, Ok(vec![(0, 1).into(), (0, 2).into()]), "{text}");
    }
    for text in ["", "b1-d1", "b1..d1", "Pieces\nb1:d1", "...\n.Q.\n...", "Q...\n....\n..R."] {
        assert!(read_fixed(text, &board).is_err(), "{text}");
    }
}

#[test]
fn a_list_of_columns_may_have_gaps() {
    for text in ["[-1, 3, -1, 0]", ". 3 . 0", "q = [None, 3, None, 0]", "0 4 0 1"] {
        let cells = read_fixed(text, &Board::new(4, 4).unwrap()).map(|reading| reading.cells);
        assert_eq!(cells, Ok(vec![(1, 3).into(), (3, 0).into()]), "{text}");
    }
}

#[test]
fn a_drawing_has_a1_at_the_bottom_left() {
    let expected = Board::new(2, 3).unwrap().without([Cell::new(0, 0)]);
    for text in [
        "###\n.##",
        "My board\n\n  # # #\n  . # #  \n\n",
        "#;#;#\n\".\";#;#\n;;",
        "# , #,#\n.,#,#",
        "2  # # #\n1  . # #\n   a b c",
        "xxx\n.xx",
    ] {
        assert_eq!(read_drawing(text), expected, "{text}");
    }
    for text in [
        "",
        "..\n..",
        "###\n##",
        "## \n ##",
        "#,,#\n#,#,",
        "#x#",
        "#,#,#\n,,\n#,#,#",
        "x..\n...",
        "#####\n#####\n#O0##",
    ] {
        assert!(read_drawing(text).is_err(), "{text}");
    }
}

#[test]
fn clues_keep_their_numbers() {
    let board = Board::new(2, 3).unwrap();
    for text in [
        "5 . .\n. . 2",
        "5,0,0\n0,0,2",
        "5;;\n;;2",
        "2 5 _ _\n1 _ _ 2\n  a b c",
        "[[5,-1,-1],[-1,-1,2]]",
    ] {
        assert_eq!(
            read_clues(text, &board),
            Ok(vec![(2, (0, 2).into()), (5, (1, 0).into())]),
            "{text}"
        );
    }
}
