//! An outside solver's LRAT proof, in text or in binary, read one line at a time. The checker takes
//! none of it on trust.

use std::io::{self, BufRead};

use crate::kernel::check::lrat::Database;
use crate::kernel::constraint::{Formula, Lit};
use crate::kernel::error::{Error, Result, bail, ensure};

/// The numbers of one line, without its last 0.
enum Line {
    /// An id, its literals, 0 and its hints.
    Added(Vec<i64>),
    Deleted(Vec<i64>),
}

fn unreadable() -> Error {
    Error::input("the proof is not LRAT, or is cut off: for DRAT, let `drat-trim -L` add the hints")
}

fn unread(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidData => unreadable(),
        _ => Error::input(format!("cannot read the proof: {error}")),
    }
}

/// `None` for a comment or a blank line.
fn text_line(line: &str) -> Result<Option<Line>> {
    let words = Vec::from_iter(line.split_ascii_whitespace());
    let numbers = |words: &[&str]| {
        words.iter().map(|word| word.parse().map_err(|_| unreadable())).collect::<Result<_>>()
    };
    Ok(match &words[..] {
        [] | ["c", ..] => None,
        [_, "d", ids @ .., "0"] => Some(Line::Deleted(numbers(ids)?)),
        [added @ .., "0"] => Some(Line::Added(numbers(added)?)),
        _ => return Err(unreadable()),
    })
}

/// A line is `a` or `d`, and then numbers of seven bits to a byte with their sign lowest.
fn binary_line(kind: u8, bytes: &mut impl Iterator<Item = io::Result<u8>>) -> Result<Line> {
    let mut zeros = b"da".iter().position(|&each| each == kind).ok_or_else(unreadable)? + 1;
    let (mut numbers, mut code, mut shift) = (Vec::new(), 0, 0);
    while zeros > 0 {
        let byte = bytes.next().filter(|_| shift < 63).ok_or_else(unreadable)?.map_err(unread)?;
        (code, shift) = (code | i64::from(byte & 0x7f) << shift, shift + 7);
        if byte & 0x80 == 0 {
            numbers.push(if code % 2 == 0 { code / 2 } else { -(code / 2) });
            (zeros, code, shift) = (zeros - usize::from(code == 0), 0, 0);
        }
    }
    numbers.pop();
    Ok(if kind == b'a' { Line::Added(numbers) } else { Line::Deleted(numbers) })
}

/// Says whether the line derives the empty clause.
fn apply(line: Line, database: &mut Database) -> Result<bool> {
    let numbers = match line {
        Line::Added(numbers) => numbers,
        Line::Deleted(ids) => {
            ids.into_iter().for_each(|id| database.delete(id));
            return Ok(false);
        }
    };
    let parts = Vec::from_iter(numbers.split(|&number| number == 0));
    let [[id, literals @ ..], hints] = parts[..] else { return Err(unreadable()) };
    ensure!(
        hints.iter().all(|&hint| hint > 0),
        Input,
        "clause {id} of the proof is a RAT step, and only unit propagation is checked: turn off the solver's new variables, which CaDiCaL calls `factor`"
    );
    let literal = |&number: &i64| number.try_into().map(Lit::from_dimacs).map_err(|_| unreadable());
    database.add(*id, literals.iter().map(literal).collect::<Result<_>>()?, hints)?;
    Ok(literals.is_empty())
}

/// Accepts only a proof that refutes the formula. It holds just the clauses that are not deleted.
pub fn check(formula: &Formula, mut proof: impl BufRead) -> Result<()> {
    let mut database = Database::new(formula);
    if matches!(proof.fill_buf().map_err(unread)?, [b'a' | b'd', ..]) {
        let mut bytes = proof.bytes();
        while let Some(kind) = bytes.next() {
            if apply(binary_line(kind.map_err(unread)?, &mut bytes)?, &mut database)? {
                return Ok(());
            }
        }
    } else {
        for line in proof.lines() {
            if let Some(line) = text_line(line.map_err(unread)?.trim_start_matches('\u{feff}'))?
                && apply(line, &mut database)?
            {
                return Ok(());
            }
        }
    }
    bail!(Rejected, "the proof does not reach the empty clause")
}
