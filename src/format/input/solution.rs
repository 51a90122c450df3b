//! The files in which other solvers give a tour or a set of vertices: TSPLIB's `.tour`, and the
//! `.sol` of PACE and Concorde.

use std::path::Path;

use super::typed::{Form, ReadAs, Reading};
use crate::kernel::board::{Board, Cell, quoted};
use crate::kernel::error::{Result, bail, ensure};

/// The claim of such a file, if the text is one.
pub fn read_solution(
    text: &str,
    path: &Path,
    board: Option<&Board>,
    read_as: &ReadAs,
    is_placement: bool,
) -> Result<Option<Reading>> {
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|line| !line.1.is_empty());
    if lines.clone().take(100).any(|line| line.1.to_uppercase().starts_with("TOUR_SECTION")) {
        let Some(board) = board else {
            bail!(
                Input,
                Field("graph"),
                "a TSPLIB tour only numbers its vertices: give their graph with the setting `graph`, or their board with the setting `board`"
            )
        };
        let cells = vertices(&read_tsplib(lines)?, 1, board)?;
        return Ok(Some(Reading {
            is_path: true,
            is_closed: true,
            ..Reading::new(Form::Cells, cells, None)
        }));
    }
    let Some(board) = board.filter(|board| board.graph().is_some()) else { return Ok(None) };
    let is_named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sol"));
    let is_comment = |line: &str| {
        line.starts_with(['#', '%'])
            || (line.split_whitespace().next() == Some("c") && !board.contains(Cell::vertex("c")))
    };
    let mut lines = lines.filter(|line| !is_comment(line.1));
    let Some((line, Ok(count))) = lines.next().map(|line| (line.0, line.1.parse::<u32>())) else {
        return Ok(None);
    };
    let words = lines.flat_map(|line| line.1.split_whitespace());
    let Ok(numbers) = words.map(str::parse).collect::<Result<Vec<u32>, _>>() else {
        return Ok(None);
    };
    if read_as.heed(Form::Cells) {
        return Ok(None);
    }
    if numbers.len() != count as usize {
        ensure!(
            !is_named,
            Input,
            Line(line),
            "line {line}: it promises {count} vertices, and the file lists {}: correct it, or say cells with the setting `read_as` if it is a vertex",
            numbers.len()
        );
        return Ok(None);
    }

    // A circuit may end on its first vertex again, and that is the only repeat that a list has.
    let repeats = &numbers[..numbers.len().saturating_sub(usize::from(!is_placement))];
    ensure!(
        is_named
            || repeats.contains(&count)
            || !board.contains(Cell::numbered(count))
            || numbers.len() == board.cell_count(),
        Input,
        Line(line),
        "line {line}: {count} could be a vertex, or the number of those that follow: end the file's name with .sol if it is their number, or else say cells with the setting `read_as`"
    );
    ensure!(count > 0, Input, Line(line), "line {line}: the solution has no vertex to check");
    let is_from_zero = numbers.contains(&0) && numbers.len() == board.cell_count();
    let cells = if is_from_zero {
        vertices(&numbers, 0, board)?
    } else {
        numbers.into_iter().map(Cell::numbered).collect()
    };
    Ok(Some(Reading::new(Form::Cells, cells, None)))
}

/// The numbers of the `TOUR_SECTION`, which -1 ends.
fn read_tsplib<'a>(mut lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<u32>> {
    let (mut dimension, mut rest) = (None, None);
    for (number, line) in lines.by_ref() {
        let (keyword, value) = line.split_once([':', ' ', '\t']).unwrap_or((line, ""));
        let value = value.trim_start_matches([':', ' ', '\t']);
        match &keyword.to_uppercase()[..] {
            "DIMENSION" => dimension = Some((number, value)),
            "TOUR_SECTION" => {
                rest = Some((number, value));
                break;
            }
            _ => {}
        }
    }
    let (mut numbers, mut has_ended) = (Vec::new(), false);
    for (number, line) in rest.into_iter().chain(lines) {
        for word in line.split_whitespace() {
            match word.parse() {
                _ if word == "-1" || word.eq_ignore_ascii_case("EOF") => has_ended = true,
                _ if has_ended => {
                    bail!(
                        Input,
                        Line(number),
                        "line {number}: a second tour starts here: give one at a time"
                    )
                }
                Ok(vertex) => numbers.push(vertex),
                Err(_) => {
                    bail!(
                        Input,
                        Line(number),
                        "line {number}: {} is not the number of a vertex",
                        quoted(word)
                    )
                }
            }
        }
    }
    ensure!(
        has_ended && !numbers.is_empty(),
        Input,
        "the tour is empty or stops without its closing -1, so the file may be cut off"
    );
    let returns = numbers.len() > 3 && numbers.first() == numbers.last();
    let listed = numbers.len() - usize::from(returns);
    if let Some((line, promised)) = dimension {
        ensure!(
            [listed, numbers.len()].iter().any(|count| promised == count.to_string()),
            Rejected,
            Line(line),
            "line {line}: the DIMENSION is {}, and the tour lists {listed} vertices",
            quoted(promised)
        );
    }
    Ok(numbers)
}

/// The vertices that have these names; or else those at these places in the order of their names,
/// which is how `graph` numbers them when it writes a file.
fn vertices(numbers: &[u32], base: u32, board: &Board) -> Result<Vec<Cell>> {
    let named: Vec<Cell> = numbers.iter().copied().map(Cell::numbered).collect();
    let all: Vec<Cell> = board.cells().collect();
    let is_from_one = all.iter().copied().eq((1..=all.len() as u32).map(Cell::numbered));
    if named.iter().all(|&vertex| board.contains(vertex))
        || (is_from_one && base == 1 && !numbers.contains(&0))
    {
        return Ok(named);
    }
    let base = if numbers.contains(&0) { 0 } else { base };
    let vertex = |&number: &u32| match all.get((number - base) as usize) {
        Some(&vertex) => Ok(vertex),
        None => {
            bail!(Rejected, "the tour has the vertex {number}, and there are only {}", all.len())
        }
    };
    numbers.iter().map(vertex).collect()
}
