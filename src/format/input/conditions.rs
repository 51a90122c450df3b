//! The conditions on a tour, as typed: lists of moves, and clues.

use super::text::plain;
use super::{require_typed_size, typed};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Result, bail, ensure};

/// The names in a list. A comma inside brackets belongs to its name.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    let separates = move |c: char| {
        is_inside = "([".contains(c) || (is_inside && !")]".contains(c));
        !is_inside && (c.is_whitespace() || c == ',' || c == ';')
    };
    text.split(separates).filter(|name| !name.is_empty())
}

/// Reads moves such as `a1-b3,c2-e3` or `(0,0)-(2,1)`. A chain such as `a1-b3-c5` is each of its
/// moves.
pub fn read_moves(text: &str, board: &Board) -> Result<Vec<(Cell, Cell)>> {
    require_typed_size(text)?;
    let plain = plain(text).replace("->", "-");
    let parts: Vec<Vec<_>> =
        plain.split(['-', '–', '—', '→']).map(|part| names(part).collect()).collect();
    // Between two dashes stands the middle of a chain, or the end of a move and the next start.
    let is_whole = |(place, names): (usize, &Vec<&str>)| {
        (1..=usize::from(place > 0) + usize::from(place + 1 < parts.len())).contains(&names.len())
    };
    ensure!(
        parts.iter().enumerate().all(is_whole),
        Input,
        "{} is no list of moves: write them like a1-b3,c2-e3 or (0,0)-(2,1)",
        quoted(text)
    );
    let step = |pair: &[Vec<&str>]| {
        Ok((board.cell_called(pair[0][pair[0].len() - 1])?, board.cell_called(pair[1][0])?))
    };
    parts.windows(2).map(step).collect()
}

/// Reads a numbered board with gaps; or a list such as `a1=1 c2=5`, which suits a graph too.
pub fn read_clues(text: &str, board: &Board) -> Result<Vec<(u32, Cell)>> {
    require_typed_size(text)?;
    let sides: Vec<_> = text.split('=').map(str::trim).collect();
    let is_list = sides.len() > 1 && sides[1].starts_with(|c: char| c.is_ascii_digit());
    if board.is_flat() && !is_list {
        return typed::read_clues(text, board);
    }
    let clue = |word: &str| match word.split_once('=').map(|(name, number)| (name, number.parse()))
    {
        Some((name, Ok(number))) => Ok((number, board.cell_called(name)?)),
        _ => bail!(Input, "{} is no clue: write a name, = and its number, like c2=5", quoted(word)),
    };
    let mut clues = names(&plain(&sides.join("="))).map(clue).collect::<Result<Vec<_>>>()?;
    clues.sort_unstable();
    Ok(clues)
}
