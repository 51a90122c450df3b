//! Lists of cells of a board with layers, and of vertices of a graph.

use super::require_typed_size;
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::limits::MAX_NAME_BYTES;

/// Reads `a1L1 b3L1`, triples of row, column and layer from 0, or the names of vertices. Blanks,
/// commas and dashes part them. They may be off the board.
pub fn read_places(text: &str, board: &Board) -> Result<Vec<Cell>> {
    Ok(read_chains(text, board)?.concat())
}

/// Reads moves such as `1-2,5-6`. A chain such as `1-2-3` is each of its moves.
pub fn read_steps(text: &str, board: &Board) -> Result<Vec<(Cell, Cell)>> {
    let chains = read_chains(text, board)?;
    let example = board.corners();
    ensure!(
        chains.iter().all(|chain| chain.len() > 1),
        Input,
        "{} is no list of moves: join the two ends of each by a dash, like {}-{}",
        quoted(text),
        example.0,
        example.1
    );
    Ok(chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| (pair[0], pair[1])).collect())
}

fn is_dash(c: char) -> bool {
    "-–—→>".contains(c)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;()[]{}\"'".contains(c)
}

/// The places, in runs that dashes join.
fn read_chains(text: &str, board: &Board) -> Result<Vec<Vec<Cell>>> {
    require_typed_size(text)?;
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let text = lines.collect::<Vec<_>>().join("\n");
    let (mut chains, mut is_joined) = (Vec::<Vec<Cell>>::new(), false);
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let length = match place_at(rest, board)? {
            Some((cell, length)) => {
                match chains.last_mut().filter(|_| std::mem::take(&mut is_joined)) {
                    Some(chain) => chain.push(cell),
                    None => chains.push(vec![cell]),
                }
                length
            }
            None => {
                is_joined |= is_dash(first);
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    ensure!(!chains.is_empty(), Input, "the list is empty: write it like {}", board.corners().0);
    Ok(chains)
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
        return Ok(ends.filter_map(known).last().or_else(unknown));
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
        _ => Err(Error::Input(format!(
            "{} is not a cell with a layer: write a file, a rank and a layer, like c2L1, or row,col,layer from 0, like 1,2,0",
            quoted(&text[..length])
        ))),
    }
}
