//! Ordinary forms read as the clean one does, and no text makes a reader panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::kernel::board::{Board, Piece, file_name};
use crate::kernel::error::Error;
use crate::sat::dimacs;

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
        drawn(" ", "Q", ".").join("\n"),
        drawn("", "x", "-").join("\n").replace("---", "–––"),
        drawn("", "1", "0").join("\n"),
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
    let mut forms = list_forms(cells);
    forms.extend([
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
        "rider:",
        "{\"format\":1,",
        "\"answer\":",
    ];
    prop::collection::vec(prop::sample::select(fragments.to_vec()), 0..40)
        .prop_map(|parts| parts.concat())
}

fn read_in_every_way(text: &str) {
    if let Ok(reading) = read_queens(text) {
        assert!(!reading.cells.is_empty(), "{text:?}");
    }
    for board in [None, Some(&Board::new(3, 4).unwrap())] {
        if let Ok(tour) = read_tour(text, board) {
            assert!(!tour.reading.cells.is_empty(), "{text:?}");
        }
    }
    let _ =
        (read_fixed(text, &"8".parse().unwrap()), read_drawing(text), read_stored(text).count());
    let _ = (text.parse::<Board>(), text.parse::<Piece>(), text.parse::<Cell>());
    let _ = (dimacs::read(text), dimacs::read_reply(text, 3));
}

proptest! {
    #![proptest_config(seeded(150))]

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
            prop_assert_eq!(read_tour(&form, None).map(|tour| tour.reading.cells), Ok(cells.clone()), "{}", form);
        }
    }
}

proptest! {
    #![proptest_config(seeded(std::env::var("FUZZ_CASES").map_or(4000, |cases| cases.parse().unwrap())))]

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
        let board = Board::new(3, 4).unwrap();
        let forms = [queen_forms(&[1, 3, 0, 2, 4]), tour_forms(&board, &board.cells().collect::<Vec<_>>())].concat();
        let mut letters: Vec<char> = form.get(&forms).chars().collect();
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
        (".Q..\n...Q\n....\n..Q.", "line 3 has no queen"),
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
    let titled = read_tour("A tour that starts on a3\na3 c2 a1 b3", None).unwrap().reading;
    assert_eq!(titled.cells.len(), 4);
    assert!(titled.note.unwrap().contains("line 1"));
}

#[test]
fn a_numbered_board_with_a_slip_is_a_false_claim() {
    let error = read_tour("1 4 7 10\n12 9 2 5\n3 6 11 6", None).unwrap_err();
    let message = "the number 6 stands on both b1 and d1, and no square has the number 8";
    assert_eq!(error, Error::Rejected(message.into()));
}
