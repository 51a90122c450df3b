//! Lists of cells of a board with layers, and of vertices of a graph.

use super::require_typed_size;
use crate::format::table::whole_number;
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::limits::MAX_NAME_BYTES;

/// Reads `a1L1 b3L1`, triples of row, column and layer from 0, or the names of vertices. Blanks,
/// commas and dashes part them. They may be off the board. A numbered board is the list of its
/// cells in order.
pub fn read_places(text: &str, board: &Board) -> Result<Vec<Cell>> {
    require_typed_size(text)?;
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    if let Some(path) = numbered(&lines, board) {
        return path;
    }
    let text = lines.join("\n");
    // TSPLIB's closing -1 is not a dash and the vertex 1.
    let text = text.trim_end().trim_end_matches("EOF").trim_end();
    let is_ended =
        |before: &&str| before.ends_with(char::is_whitespace) && !before.contains(is_dash);
    let text = text.strip_suffix("-1").filter(is_ended).unwrap_or(text);
    let (mut places, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let place = place_at(rest, board)?;
        places.extend(place.map(|(cell, _)| cell));
        rest = &rest[place.map_or(first.len_utf8(), |(_, length)| length)..];
    }
    ensure!(!places.is_empty(), Input, "the list is empty: write it like {}", board.corners().0);
    Ok(places)
}

/// The cells in the order of their numbers, if the lines are the layers of the board with a number
/// or a dot on each square, one below another or side by side.
fn numbered(lines: &[&str], board: &Board) -> Option<Result<Vec<Cell>>> {
    let fields = |line: &&str| {
        let fields = line.split([' ', '\t', ',', ';', '|']).filter(|field| !field.is_empty());
        fields
            .map(|field| if field == "." { Ok(None) } else { field.parse::<u32>().map(Some) })
            .collect()
    };
    let mut ranks: Vec<Vec<_>> = lines.iter().map(fields).collect::<Result<_, _>>().ok()?;
    ranks.retain(|rank| !rank.is_empty());
    let (layers, rows, cols) = (board.layers()?, board.rows(), board.cols());
    let width = ranks.first()?.len() as u32;
    let is_drawn = [cols, cols * layers].contains(&width)
        && ranks.iter().all(|rank| rank.len() == width as usize)
        && ranks.len() * width as usize == board.area();
    let mut visits = Vec::new();
    for (line, rank) in (0..).zip(&ranks).filter(|_| is_drawn) {
        let cell =
            |at: u32| board.cell_at([line / rows + at / cols, rows - 1 - line % rows, at % cols]);
        visits.extend((0..).zip(rank).filter_map(|(at, &number)| Some((number?, cell(at)))));
    }
    visits.sort_unstable();
    let first = visits.first()?.0;
    let skipped = (first..).zip(&visits).find(|(expected, visit)| visit.0 != *expected);
    match skipped {
        None => Some(Ok(visits.into_iter().map(|visit| visit.1).collect())),
        // Triples of coordinates may have the shape of a small board, but repeat their numbers.
        Some(_)
            if width == 3 && visits.iter().all(|visit| visit.0 < rows.max(cols).max(layers)) =>
        {
            None
        }
        Some((expected, visit)) => Some(Err(Error::rejected(format!(
            "the numbered board has {} on {}, where {expected} should come next",
            visit.0, visit.1
        )))),
    }
}

fn is_dash(c: char) -> bool {
    "-–—→>".contains(c)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;()[]{}\"'".contains(c)
}

/// The place that the text starts with, and its length in bytes.
fn place_at(text: &str, board: &Board) -> Result<Option<(Cell, usize)>> {
    let is_break = |c| is_gap(c) || is_dash(c);
    let word = &text[..text.find(is_break).unwrap_or(text.len())];
    if board.graph().is_some() {
        // A name may hold blanks or dashes itself, so the longest that the graph has is taken.
        let ends = text.char_indices().take(MAX_NAME_BYTES + 1).filter(|&(_, c)| is_break(c));
        let ends = ends
            .flat_map(|(at, c)| [at, at + c.len_utf8()])
            .chain((text.len() <= MAX_NAME_BYTES).then_some(text.len()));
        let known = |end: usize| {
            Some((Cell::known_vertex(&text[..end]).filter(|&v| board.contains(v))?, end))
        };
        let unknown = || (!word.is_empty()).then(|| (Cell::vertex(word), word.len()));
        let place = ends.filter_map(known).last();
        // Among numbered vertices a word is a title or a slip, and says nothing false.
        let is_numbered = board
            .graph()
            .is_some_and(|graph| graph.vertices().last().and_then(|last| last.word()).is_none());
        if place.is_none() && is_numbered && !word.bytes().all(|byte| byte.is_ascii_digit()) {
            let number = whole_number(word).and_then(|number| number.try_into().ok());
            let not_a_vertex = || {
                Error::input(format!(
                    "{} is not the number of a vertex: keep only the list, or put # before the rest",
                    quoted(word)
                ))
            };
            return number
                .map(|number| Some((Cell::numbered(number), word.len())))
                .ok_or_else(not_a_vertex);
        }
        return Ok(place.or_else(unknown));
    }
    if word.is_empty() {
        return Ok(None);
    }
    let mut length = word.len();
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        for _ in 0..2 {
            let next = text[length..].trim_start_matches([',', ' ', '\t', ';']);
            length = text.len() - next.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        }
    }
    let parts: Vec<_> = text[..length].split(is_gap).filter(|part| !part.is_empty()).collect();
    match parts.join(",").parse::<Cell>() {
        Ok(cell) if cell.layer().is_some() => Ok(Some((cell, length))),
        _ => Err(Error::input(format!(
            "{} is not a cell with a layer: write a file, a rank and a layer, like c2L1, or row,col,layer from 0, like 1,2,0",
            quoted(&text[..length])
        ))),
    }
}
