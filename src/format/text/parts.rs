//! The parts that every kind of answer is written with: boards, reasons, colours and the footer.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Style;
use crate::api::answer::{Answer, Verdict};
use crate::explain::Figure;
use crate::format::evidence;
use crate::kernel::board::{Board, Cell, file_name};
use crate::kernel::check::{Basis, Evidence};
use crate::kernel::question::Question;
use crate::run::Headway;

/// A terminal shows no board with more ranks than this.
const MAX_TERMINAL_RANKS: u32 = 200;
/// The blanks between two layers, and the columns that layers fill where there is no terminal.
const LAYER_GAP: usize = 3;
const PIPED_LAYERS_WIDTH: usize = 160;

/// What a piece of text is, for a terminal that has colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tint {
    /// Coordinates and empty cells.
    Faint,
    /// The main pieces, or the start of a tour.
    Primary,
    /// Other pieces, or the end of a tour.
    Secondary,
}

/// The text in its colour, if the style has colours. [`grid`] aligns painted labels too.
pub fn paint(style: Style, tint: Tint, text: &str) -> String {
    let code = match tint {
        _ if !style.colour => return text.to_string(),
        Tint::Faint => "2",
        Tint::Primary => "1;36",
        Tint::Secondary => "1;33",
    };
    format!("\x1B[{code}m{text}\x1B[0m")
}

/// The columns that a label takes, without the codes of [`paint`].
fn width(label: &str) -> usize {
    let mut parts = label.split('\x1B');
    let plain = parts.next().into_iter();
    let after_codes = parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text));
    plain.chain(after_codes).map(|text| text.chars().count()).sum()
}

fn push_padded(text: &mut String, label: &str, columns: usize) {
    text.extend(std::iter::repeat_n(' ', columns.saturating_sub(width(label))));
    text.push_str(label);
}

/// The board with ranks and files named and a1 at the bottom left, or `None` if it is too large for
/// the terminal. A cell with no label is a dot, and a hole is blank.
///
/// Layers stand side by side, as many as fit. A graph has no drawing.
pub fn grid(board: &Board, style: Style, label: impl Fn(Cell) -> Option<String>) -> Option<String> {
    let Some(layers) = board.layers() else {
        return board.is_flat().then(|| layer_grid(board, 0, 0, style, &label))?;
    };
    let widest = board.cells().filter_map(&label).map(|label| width(&label)).max().unwrap_or(0);
    let drawn = (0..layers).map(|layer| {
        let heading = paint(style, Tint::Faint, &format!("L{}", layer + 1));
        Some(format!("{heading}\n{}", layer_grid(board, layer, widest, style, &label)?))
    });
    let drawn: Vec<String> = drawn.collect::<Option<_>>()?;
    let columns = drawn.iter().flat_map(|layer| layer.lines()).map(width).max()? + LAYER_GAP;
    let abreast = ((style.width.unwrap_or(PIPED_LAYERS_WIDTH) + LAYER_GAP) / columns).max(1);
    Some(drawn.chunks(abreast).map(|band| beside(band, columns)).collect::<Vec<_>>().join("\n"))
}

/// Blocks of equal height, each in so many columns.
fn beside(blocks: &[String], columns: usize) -> String {
    let mut lines = vec![String::new(); blocks[0].lines().count()];
    for (line, part) in blocks.iter().flat_map(|block| block.lines().enumerate()) {
        lines[line] += &(part.to_string() + &" ".repeat(columns - width(part)));
    }
    lines.iter().map(|line| line.trim_end().to_string() + "\n").collect()
}

/// One layer, with at least `widest` columns for each label.
fn layer_grid(
    board: &Board,
    layer: u32,
    widest: usize,
    style: Style,
    label: &impl Fn(Cell) -> Option<String>,
) -> Option<String> {
    let margin = board.rows().to_string().len();
    let fits = |widest: usize| {
        style.width.is_none_or(|width| {
            margin + 1 + (widest + 1) * board.cols() as usize <= width
                && board.rows() <= MAX_TERMINAL_RANKS
        })
    };
    let mut widest = widest.max(file_name(board.cols() - 1).len());
    let dot = paint(style, Tint::Faint, ".");
    // One string for all labels: a million small ones would outweigh the tour.
    let mut labels = String::new();
    for row in (0..board.rows()).rev() {
        for cell in (0..board.cols()).map(|col| board.cell_at([layer, row, col])) {
            if board.contains(cell) {
                let label = label(cell);
                let label = label.as_deref().unwrap_or(&dot);
                widest = widest.max(width(label));
                labels.push_str(label);
            }
            labels.push('\n');
        }
        if !fits(widest) {
            return None;
        }
    }
    let mut labels = labels.lines();
    let mut text = String::with_capacity((widest + 1) * (board.rows() * board.cols()) as usize);
    for rank in (1..=board.rows()).rev() {
        push_padded(&mut text, &paint(style, Tint::Faint, &rank.to_string()), margin);
        text.push(' ');
        for label in labels.by_ref().take(board.cols() as usize) {
            push_padded(&mut text, label, widest + 1);
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    let mut files = " ".repeat(margin + 1);
    (0..board.cols()).for_each(|col| push_padded(&mut files, &file_name(col), widest + 1));
    Some(text + &paint(style, Tint::Faint, &files) + "\n")
}

/// Breaks the lines of a text between words, to the terminal's width. An indented line is a
/// table's, and stays whole.
pub fn wrapped(text: &str, style: Style) -> String {
    let mut out = String::new();
    for line in text.lines() {
        let mut used = 0;
        for word in line.split_inclusive(' ') {
            let is_full = style.width.is_some_and(|limit| used + width(word) > limit);
            if used > 0 && is_full && !line.starts_with(' ') {
                out.truncate(out.trim_end_matches(' ').len());
                out.push('\n');
                used = 0;
            }
            out.push_str(word);
            used += width(word);
        }
        out.push('\n');
    }
    out
}

fn figure(figure: &Figure, board: &Board, style: Style) -> String {
    let labels: FxHashMap<Cell, &str> =
        figure.labels.iter().map(|(cell, label)| (*cell, label.as_str())).collect();
    let label = |cell| labels.get(&cell).map(|label| paint(style, Tint::Primary, label));
    let mut text = "\n".to_string() + &wrapped(&figure.caption, style);
    if board.graph().is_some() {
        let mut classes = BTreeMap::<&str, String>::new();
        figure.labels.iter().for_each(|(vertex, label)| {
            *classes.entry(label).or_default() += &format!(" {vertex}")
        });
        text.extend(
            classes.iter().map(|(label, names)| wrapped(&format!("{label}:{names}"), style)),
        );
    } else if !labels.is_empty() {
        text += &grid(board, style, label).unwrap_or_else(|| too_large(style));
    }
    text + &moves(figure, style)
}

/// What stands in place of a board that is wider than the style allows.
pub fn too_large(style: Style) -> String {
    style.worded("(The board is too large for this terminal: use the setting `svg`, or a pipe.)\n")
}

/// The moves that a picture of the figure would draw.
pub fn moves(figure: &Figure, style: Style) -> String {
    let list: Vec<_> = figure.moves.iter().map(|(from, to)| format!("{from}-{to}")).collect();
    let what = if figure.lines.is_empty() { String::new() } else { format!(" ({})", figure.lines) };
    if list.is_empty() {
        String::new()
    } else {
        wrapped(&format!("Moves{what}: {}", list.join(" ")), style)
    }
}

/// The sentences and figures of the answer's reason; empty if it has none.
pub fn reason(answer: &Answer, board: &Board, style: Style) -> String {
    let Some(reason) = &answer.reason else { return String::new() };
    let figures = reason.figures.iter().map(|each| figure(each, board, style));
    std::iter::once(wrapped(&style.worded(&reason.text), style)).chain(figures).collect()
}

/// How far a count got.
fn headway(Headway { stage, done, at_least }: &Headway) -> String {
    let part =
        done.map(|done| format!(", with {:.1}% of its steps done", (done * 1e3).floor() / 10.0));
    let found = at_least.as_ref().map(|found| format!(" The count is at least {found}."));
    format!("It got as far as: {stage}{}.{}\n", part.unwrap_or_default(), found.unwrap_or_default())
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

/// The last lines: the method, the time, and what was and was not verified.
pub fn footer(answer: &Answer, style: Style) -> String {
    let time = duration(answer.seconds);
    let claims_nothing =
        answer.verdict == Verdict::Unknown && answer.evidence == Evidence::default();
    if claims_nothing && !answer.is_finished_shard() {
        return answer.progress.iter().map(headway).collect::<String>()
            + &format!("Stopped after {time}.\n");
    }
    let mut said = match (evidence::accepted(answer), evidence::caveat(answer)) {
        (Some(accepted), Some(caveat)) => format!("{accepted}\n{caveat}"),
        (accepted, caveat) => accepted.or(caveat).unwrap_or("Not independently checked.".into()),
    };
    if let Some(reword) = style.reword
        && answer.count.is_none()
        && !matches!(answer.question, Question::Ponder(_))
        && [answer.evidence.bound, answer.evidence.none]
            .iter()
            .flatten()
            .any(|&x| x != Basis::Certified)
    {
        said += &reword(" the setting `proof` FILE makes a certificate.");
    }
    format!("Method: {}, {time}. {said}\n", answer.method)
}

/// The line that says under which symmetries the solutions were compared.
pub fn group(answer: &Answer) -> String {
    let group = answer.group.as_ref();
    group.map_or(String::new(), |x| format!("Group: {}, of order {}\n", x.name, x.order))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(style: Style) -> Option<String> {
        let board = Board::new(2, 3).unwrap().without([Cell::new(1, 2)]).unwrap();
        let label = |cell: Cell| (cell.row == 0).then(|| (cell.col + 9).to_string());
        grid(&board, style, |cell| label(cell).map(|text| paint(style, Tint::Primary, &text)))
    }

    #[test]
    fn colours_do_not_move_the_columns() {
        let plain = "2   .  .\n1   9 10 11\n    a  b  c\n";
        assert_eq!(drawn(Style::default()).unwrap(), plain);
        let coloured = drawn(Style { width: Some(11), colour: true, ..Style::default() }).unwrap();
        assert!(coloured.contains('\x1B'));
        assert!(coloured.lines().map(width).eq(plain.lines().map(str::len)));
    }

    #[test]
    fn a_board_wider_than_the_terminal_is_left_out() {
        assert_eq!(drawn(Style { width: Some(10), colour: false, ..Style::default() }), None);
    }
}
