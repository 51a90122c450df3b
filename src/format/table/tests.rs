//! Random tables read back from every form, as data and as clues.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::format::input::puzzle::data::text_literal;
use crate::format::input::read_clues;
use crate::kernel::board::{Board, Cell};

type Numbers = Vec<Vec<Option<u32>>>;

/// Tables of different numbers, of which some are so sparse that whole rows and columns are blank.
fn samples(count: u64) -> impl Iterator<Item = (Board, Numbers)> {
    (0..count).map(|seed| {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (rows, cols) = (random.random_range(3..8), random.random_range(3..8));
        let density = [0.15, 0.5, 1.0][seed as usize % 3];
        let kept = (random.random_range(0..rows), random.random_range(0..cols));
        let mut entry = |row, col| {
            ((row, col) == kept || random.random_bool(density))
                .then_some(10 + (row * cols + col) * 53 % 89)
        };
        let numbers = (0..rows).map(|row| (0..cols).map(|col| entry(row, col)).collect()).collect();
        (Board::new(rows, cols).unwrap(), numbers)
    })
}

/// The rows, with `$` in `field` for a number.
fn written(numbers: &Numbers, field: &str, blank: &str, separator: &str) -> Vec<String> {
    let entry = |number: &Option<u32>| {
        number.map_or(blank.into(), |number| field.replace('$', &number.to_string()))
    };
    numbers.iter().map(|row| row.iter().map(entry).collect::<Vec<_>>().join(separator)).collect()
}

fn forms(numbers: &Numbers) -> Vec<String> {
    let rows = |field, blank, separator| written(numbers, field, blank, separator);
    vec![
        rows("$", ".", " ").join("\n"),
        rows("$", " .", "  ").join("\n\n"),
        rows("$", "", ",").join("\n"),
        rows("$", "", "\t").join("\n"),
        rows("\"$\"", "\"\"", ",").join("\n"),
        format!("sep=;\n{}\n", rows("$", "", ";").join("\n")),
        rows("$.00e+00", ".", " ").join("\n"),
        rows("$", ".", " ").join(";\n"),
        rows("$", ".", " ").join(" / "),
        format!("[{}]", rows("$", ".", " ").join("; ")),
        format!("| {} |", rows("$", "  ", " | ").join(" |\n|---|---|\n| ")),
        format!("┏━━━┳━━━┓\n┃ {} ┃\n┗━━━┻━━━┛", rows("$", " .", " ┃ ").join(" ┃\n┣━━━╋━━━┫\n┃ ")),
        format!("+------+\n| {} |\n+------+", rows("$", " .", " ").join(" |\n| ")),
        format!(
            "\\begin{{tabular}}{{ccc}}\n{} \\\\\n\\end{{tabular}}",
            rows("$", "", " & ").join(" \\\\ \\hline\n")
        ),
        format!("array([[{}]], dtype=object)", rows("$.", "'.'", ", ").join("],\n       [")),
        format!("[[{}]]", rows("$", ".", " ").join("]\n [")),
        format!("{{{{{}}}}}", rows("$", "\".\"", ",").join("},{")),
        format!("    vec![{}],", rows("$", "'.'", ", ").join("],\n    vec![")),
    ]
}

fn as_data(numbers: &Numbers) -> String {
    format!("[[{}]]", written(numbers, "$", "\".\"", ", ").join("], ["))
}

fn as_clues(numbers: &Numbers) -> Vec<(u32, Cell)> {
    let ranks = (0..).zip(numbers.iter().rev());
    let clues = ranks.flat_map(|(row, rank)| {
        (0..).zip(rank).filter_map(move |(col, &number)| Some((number?, Cell::new(row, col))))
    });
    let mut clues: Vec<_> = clues.collect();
    clues.sort_unstable();
    clues
}

#[test]
fn every_form_of_a_table_reads_the_same() {
    for (board, numbers) in samples(120) {
        for form in forms(&numbers) {
            assert_eq!(text_literal(&form, Some(&board)), Ok(as_data(&numbers)), "{form}");
            assert_eq!(read_clues(&form, &board), Ok(as_clues(&numbers)), "{form}");
        }
    }
}

#[test]
fn the_index_of_a_data_frame_is_no_data() {
    for (board, numbers) in samples(30) {
        let heading: String = (0..board.cols()).map(|col| format!(",{col}")).collect();
        let rows = (0..).zip(written(&numbers, "$.0", "", ","));
        let rows: String = rows.map(|(place, row)| format!("\n{place},{row}")).collect();
        assert_eq!(text_literal(&(heading + &rows), Some(&board)), Ok(as_data(&numbers)), "{rows}");
    }
}

#[test]
fn a_heading_a_trailer_or_a_column_never_moves_an_entry() {
    for (board, numbers) in samples(18) {
        let lines = ["Puzzle 7", "Clues,,", ",,,,,,,", "", "a,b,c", "Total: 99", "2024-01-05"];
        for form in forms(&numbers) {
            let added = lines
                .iter()
                .flat_map(|line| [format!("{line}\n{form}"), format!("{form}\n{line}")]);
            let gap = [";", "\t", ","].into_iter().find(|gap| form.contains(gap)).unwrap_or(" ");
            let widened = ["", "note", "7"]
                .map(|column| form.lines().map(|line| format!("{line}{gap}{column}\n")).collect());
            for text in added.chain(widened) {
                assert!(
                    read_clues(&text, &board).ok().is_none_or(|clues| clues == as_clues(&numbers)),
                    "{text}"
                );
                // Data of another shape is refused where a cell indexes it.
                let data = text_literal(&text, Some(&board)).unwrap_or_default();
                let has_shape = !data.contains("vec")
                    && Table::read(&data).has_shape(numbers.len(), numbers[0].len());
                let numbers_of =
                    |data: &str| data.replace(|c: char| !c.is_ascii_digit() && c != ',', "");
                assert!(
                    !has_shape || numbers_of(&data) == numbers_of(&as_data(&numbers)),
                    "{text}\n{data}"
                );
            }
        }
    }
}

#[test]
fn data_keeps_what_was_typed() {
    for (size, text, expected) in [
        ("2x3", "- 24, 13,\n,14 0 18,26\n", "[[\"-\", \"24,\", \"13,\"], [\",14\", 0, \"18,26\"]]"),
        ("2x3", "x - 3\n- - -\n", "[[\"x\", \"-\", 3], [\"-\", \"-\", \"-\"]]"),
        (
            "3x3",
            "x-x\n---\nxxx",
            "[[\"x\", \"-\", \"x\"], [\"-\", \"-\", \"-\"], [\"x\", \"x\", \"x\"]]",
        ),
        ("2x3", "My weights,,\n,,\n1,2,3\n4,5,6\n", "[[1, 2, 3], [4, 5, 6]]"),
        ("2x2", "0120", "[[0, 1], [2, 0]]"),
        ("2x2", "1,5;2\n3;0,25", "[[1.5, 2], [3, 0.25]]"),
        ("8", ".5 1e3 -2.50E-1 +4. 1/3 007", "[0.5, 1000, -0.25, 4, 1/3, 7]"),
        ("8", "1, 2, 3,", "[1, 2, 3]"),
        ("8", "1,,3", "[1, \".\", 3]"),
        ("8", "[1, 2, 3]", "[1, 2, 3]"),
        ("8", "array([1, 2, 3])", "[1, 2, 3]"),
        ("8", "\"New York\", \"a, b\"", "[\"New York\", \"a, b\"]"),
        ("3", "1 1\n\n3\n", "[[1, 1], [], [3]]"),
        ("3", "\n1 1\n3\n", "[[], [1, 1], [3]]"),
        ("3", "1,1\n,\n3,\n", "[[1, 1], [], [3]]"),
        ("8", "1 1\n[]\n3\n", "[[1, 1], [], [3]]"),
        ("8", "[[1, 1], [], [3]]", "[[1, 1], [], [3]]"),
        ("8", "1 2\n\n3 4\n", "[[1, 2], [3, 4]]"),
        ("1x2x2", "[[[1, 2]], [[3, 4]]]", "[[[1, 2]], [[3, 4]]]"),
    ] {
        assert_eq!(
            text_literal(text, Some(&size.parse().unwrap())).as_deref(),
            Ok(expected),
            "{text}"
        );
    }
}

#[test]
fn data_that_could_mean_two_things_is_refused() {
    for (text, cause) in [
        ("1,5; 2,5; 3", "decimal comma"),
        ("1,5 2,5\n3 4", "decimal comma"),
        ("1,500;2\n3;4", "thousands"),
        ("1,5;2.500\n3;4", "has a point"),
        ("\"1,5\",2\n3,4", "decimal comma"),
        ("1;2\n3;4\n1 200;5", "thousands"),
        ("0011\n0100\n0000", "a row of digits"),
        ("1 1\n\n3", "line 2 of the table is blank"),
        ("[[1, 2], 3]", "in no row"),
        ("[[1, 2], [3", "in no row"),
        ("[[[1, 2]], [[3, 4]]]", "three deep"),
    ] {
        let error = text_literal(text, Some(&Board::new(8, 8).unwrap())).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
