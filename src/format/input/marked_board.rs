//! A square board drawn with a mark for each queen, or as zeros and ones.

use super::fields::{are_labels, fields, table_lines};
use super::tokens::{Token, token};
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};

const QUEENS: &str = "Qq♛♕";
/// Marks that stand for a queen only in a drawing that has no better one.
const CROSSES: &str = "Xx*●•■#@Oo";
/// The kings and safe squares of a printed answer count as empty.
const EMPTY: &str = ".·-_–—□⬜⬛0+KkSs♚♔";

/// A line that could be a rank.
struct Rank {
    line: u64,
    label: Option<u32>,
    /// A blank field is a space.
    marks: Vec<char>,
}

/// A spreadsheet may write 1 as 1.0.
fn without_decimals(field: &str) -> &str {
    let is_decimal = field.starts_with("0.0") || field.starts_with("1.0");
    if is_decimal && matches!(token(field), Ok(Token::Number(0 | 1))) { &field[..1] } else { field }
}

/// The line as a rank, in a drawing whose marks are `known`.
fn rank(text: &str, line: u64, known: &dyn Fn(char) -> bool, is_labelled: bool) -> Option<Rank> {
    let mut fields: Vec<&str> =
        fields(text).iter().map(|field| without_decimals(field.text)).collect();
    let mut label = None;
    if is_labelled {
        label = Some(fields.first()?.parse().ok()?);
        let repeated = fields.len() > 2 && fields.last() == fields.first() && !known('1');
        fields = fields[1..fields.len() - usize::from(repeated)].to_vec();
    }
    let marks = fields.iter().flat_map(|field| if field.is_empty() { " " } else { field }.chars());
    let marks: Vec<char> = marks.collect();
    let is_drawn = marks.iter().all(|&mark| mark == ' ' || known(mark));
    (is_drawn && marks.iter().any(|&mark| mark != ' ')).then_some(Rank { line, label, marks })
}

fn ranks(text: &str, known: &dyn Fn(char) -> bool) -> Vec<Rank> {
    let read = |is_labelled| -> Vec<Rank> {
        table_lines(text).filter_map(|(text, line)| rank(text, line, known, is_labelled)).collect()
    };
    let (labelled, plain) = (read(true), read(false));
    let labels: Vec<u32> = labelled.iter().filter_map(|rank| rank.label).collect();
    if labelled.len() > plain.len() && are_labels(&labels) { labelled } else { plain }
}

/// The queens of a drawing, or `None` if the text is not one. The last rank is at the top, unless
/// the ranks are numbered otherwise.
pub fn read_marked_board(text: &str) -> Result<Option<Vec<Cell>>> {
    let lettered =
        ranks(text, &|mark| [QUEENS, CROSSES, EMPTY].iter().any(|set| set.contains(mark)));
    let uses = |set: &&str| {
        2 * lettered.iter().filter(|rank| rank.marks.iter().any(|&mark| set.contains(mark))).count()
            > lettered.len()
    };
    // One line of crosses is more likely a header or a comment.
    let queen_marks =
        [QUEENS, CROSSES].into_iter().find(uses).filter(|&set| set == QUEENS || lettered.len() > 2);
    let (ranks, queen_marks) = match queen_marks {
        Some(marks) => (lettered, marks),
        None => {
            let binary = ranks(text, &|mark| "01.".contains(mark));
            let is_wide = |rank: &&Rank| rank.marks.iter().filter(|&&mark| mark != ' ').count() > 2;
            // A list of pairs has a few lines of zeros and ones too.
            let numeric = table_lines(text).filter(|(line, _)| !line.contains(char::is_alphabetic));
            let wide = binary.iter().filter(is_wide).count();
            if wide < 3 || 2 * wide <= numeric.count() {
                return Ok(None);
            }
            (binary, "1")
        }
    };
    queens(&ranks, queen_marks).map(Some)
}

fn queens(ranks: &[Rank], queen_marks: &str) -> Result<Vec<Cell>> {
    let side = ranks.len();
    let blanks = |rank: &Rank| rank.marks.iter().take_while(|&&mark| mark == ' ').count();
    let margin = ranks.iter().map(blanks).min().unwrap_or(0);
    // In a spreadsheet the empty squares may be blank, and then a rank may stop at its queen.
    let has_blank_squares = ranks.iter().any(|rank| blanks(rank) > margin);
    let is_upside_down = side > 1 && ranks[0].label < ranks[1].label;
    let mut cells = Vec::new();
    for (place, rank) in ranks.iter().enumerate() {
        let end = rank.marks.iter().rposition(|&mark| mark != ' ').map_or(margin, |last| last + 1);
        let marks = &rank.marks[margin..end];
        ensure!(
            marks.len() == side || (has_blank_squares && marks.len() < side),
            Input,
            "the drawing has {side} ranks, but line {} has {} squares: draw a square board, with Q for a queen and . for every other square",
            rank.line,
            marks.len()
        );
        let row = if is_upside_down { place } else { side - 1 - place } as u32;
        let queens = marks.iter().zip(0..).filter(|(mark, _)| queen_marks.contains(**mark));
        let before = cells.len();
        cells.extend(queens.map(|(_, col)| Cell::new(row, col)));
        ensure!(
            cells.len() > before,
            Input,
            "line {} has no queen: draw one on every rank",
            rank.line
        );
    }
    Ok(cells)
}
