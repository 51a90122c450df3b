//! Boards drawn with `#` for a cell and `.` for a hole, the last rank first.

use std::path::Path;

use super::text::{looks_like_path, plain, read_file};
use crate::kernel::board::{Board, Cell, file_name, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};

/// The BOARD of a command: a size, or the path of a drawing. A size wins over a file of that name.
pub fn board_argument(argument: &str) -> Result<Board> {
    let path = Path::new(argument);
    argument.parse().or_else(|error| {
        if !(argument == "-"
            || path.is_file()
            || looks_like_path(argument)
            || argument.contains('/'))
        {
            return Err(error);
        }
        read_drawing(&read_file(path)?).map_err(|error| Error::Input(format!("{path:?}: {error}")))
    })
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || ",;|\"'".contains(c)
}

fn is_cell(c: char) -> Option<bool> {
    match c {
        '#' => Some(true),
        '.' | '·' => Some(false),
        _ => None,
    }
}

/// Whether the line is blank, or only names the files from a on.
fn names_files(line: &str) -> bool {
    let letters = || line.chars().filter(|&c| !is_padding(c)).map(|c| c.to_ascii_lowercase());
    let names = (0..).flat_map(|col| file_name(col).into_bytes()).map(char::from);
    letters().zip(names).all(|(letter, name)| letter == name)
}

/// Takes the numbers of the ranks off the lines, if they run down to 1.
fn strip_rank_labels(ranks: &mut [(&str, u64)]) {
    let stripped = (1..=ranks.len()).rev().zip(&*ranks).map(|(label, &(line, number))| {
        Some((line.trim_start_matches(is_padding).strip_prefix(&label.to_string())?, number))
    });
    if let Some(stripped) = stripped.collect::<Option<Vec<_>>>() {
        ranks.copy_from_slice(&stripped);
    }
}

/// Reads a drawing. Marks may be spaced or separated as in CSV, under a title, with ranks and files
/// named.
pub fn read_drawing(text: &str) -> Result<Board> {
    let text = plain(text);
    let is_title = |line: &str| {
        line.chars().filter(|c| c.is_alphabetic()).count() > line.matches(['#', '.']).count()
    };
    let lines = text.lines().zip(1u64..).filter(|(line, _)| !names_files(line));
    let mut ranks: Vec<_> = lines.skip_while(|(line, _)| is_title(line)).collect();
    strip_rank_labels(&mut ranks);
    let Some(&(first, first_number)) = ranks.first() else {
        bail!(Input, "there is no drawing: draw the board with # for a cell and . for a hole")
    };
    let marks = |line: &'_ str| line.chars().filter(|&c| !is_padding(c)).count();
    let side = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    let board = Board::new(side(ranks.len()), side(marks(first)))?;
    let mut holes = Vec::new();
    for (&(line, number), row) in ranks.iter().zip((0..board.rows()).rev()) {
        for (mark, col) in line.chars().filter(|&c| !is_padding(c)).zip(0..) {
            match is_cell(mark) {
                Some(true) => {}
                Some(false) => holes.push(Cell::new(row, col)),
                None => bail!(
                    Input,
                    "line {number} has {}: draw the board with # for a cell and . for a hole",
                    quoted(&mark.to_string())
                ),
            }
        }
        ensure!(
            marks(line) == marks(first),
            Input,
            "line {number} has {} marks and line {first_number} has {}: fill each rank out with . for its holes",
            marks(line),
            marks(first)
        );
    }
    require_aligned(&ranks)?;
    board.without(holes)
}

/// Refuses a drawing whose holes are blanks, which could shift a rank without changing its length.
fn require_aligned(ranks: &[(&str, u64)]) -> Result<()> {
    // Only the gaps count: quotes, trailing blanks and the blanks around a separator move no mark.
    let layout = |line: &str| -> Vec<usize> {
        let is_separated = line.contains([',', ';', '|']);
        let visible =
            line.chars().filter(|&c| c != '"' && c != '\'' && !(is_separated && c == ' '));
        visible.enumerate().filter(|&(_, c)| !is_padding(c)).map(|(place, _)| place).collect()
    };
    let expected = layout(ranks[0].0);
    for &(line, number) in ranks {
        ensure!(
            layout(line) == expected,
            Input,
            "the marks of line {number} do not stand under those of line {}: line them up, with . for each hole",
            ranks[0].1
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drawing_has_a1_at_the_bottom_left() {
        let expected = Board::new(2, 3).unwrap().without([Cell::new(0, 0)]);
        for text in [
            "###\n.##",
            "My board\n\n  # # #\n  . # #  \n\n",
            "#;#;#\n\".\";#;#\n;;",
            "# , #,#\n.,#,#",
            "2  # # #\n1  . # #\n   a b c",
        ] {
            assert_eq!(read_drawing(text), expected, "{text}");
        }
    }

    #[test]
    fn a_drawing_that_could_be_read_two_ways_is_refused() {
        for text in ["", "..\n..", "###\n##", "## \n ##", "#,,#\n#,#,", "#x#"] {
            assert!(read_drawing(text).is_err(), "{text}");
        }
    }
}
