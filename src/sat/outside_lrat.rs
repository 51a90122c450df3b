//! An outside solver's LRAT proof, in text or in binary, as the lines that the checker reads.
//!
//! Deletions are dropped, and the clauses are numbered in succession. The checker takes none of this
//! on trust.

use rustc_hash::FxHashMap;

use crate::kernel::error::{Error, Result, bail, ensure};

fn unreadable() -> Error {
    Error::input("the proof is not LRAT, or is cut off: for DRAT, let `drat-trim -L` add the hints")
}

/// The numbers of each added clause: its id, its literals, 0, its hints and 0.
fn text_lines(text: &str) -> Result<Vec<Vec<i64>>> {
    let is_added = |line: &&str| {
        let mut words = line.split_ascii_whitespace();
        words.next().is_some_and(|first| first != "c") && words.next() != Some("d")
    };
    let numbers = |line: &str| line.split_ascii_whitespace().map(str::parse).collect();
    text.lines().filter(is_added).map(numbers).collect::<Result<_, _>>().map_err(|_| unreadable())
}

/// The same from `a` or `d`, and then numbers of seven bits to a byte with their sign lowest.
fn binary_lines(bytes: &[u8]) -> Option<Vec<Vec<i64>>> {
    let (mut bytes, mut lines) = (bytes.split_inclusive(|byte| byte & 0x80 == 0), Vec::new());
    while let Some(kind) = bytes.next() {
        let (mut zeros, mut line) = ([b"d", b"a"].iter().position(|x| kind == *x)? + 1, Vec::new());
        while zeros > 0 {
            let digits = bytes.next().filter(|digits| digits.len() <= 9)?.iter().rev();
            let number = digits.fold(0, |high, byte| high << 7 | i64::from(byte & 0x7f));
            line.push(if number % 2 == 0 { number / 2 } else { -(number / 2) });
            zeros -= usize::from(number == 0);
        }
        lines.extend((kind == b"a").then_some(line));
    }
    Some(lines)
}

/// `given` is the number of clauses in the formula.
pub fn read(bytes: &[u8], given: usize) -> Result<Vec<String>> {
    let lines = match bytes.first() {
        Some(b'a' | b'd') => binary_lines(bytes).ok_or_else(unreadable)?,
        _ => text_lines(&String::from_utf8_lossy(bytes))?,
    };
    let (mut numbers, mut renumbered) = (FxHashMap::default(), Vec::new());
    for (number, line) in (given as i64 + 1..).zip(lines) {
        let parts = Vec::from_iter(line.split(|&each| each == 0));
        let [[id, literals @ ..], hints, []] = parts[..] else { return Err(unreadable()) };
        let mut words = [&[number], literals, &[0]].concat();
        for &hint in hints {
            ensure!(
                hint > 0,
                Input,
                "clause {id} of the proof is a RAT step, and only unit propagation is checked: turn off the solver's new variables, which CaDiCaL calls `factor`"
            );
            match numbers.get(&hint).copied().or((hint <= given as i64).then_some(hint)) {
                Some(cited) => words.push(cited),
                None => bail!(Rejected, "clause {id} of the proof cites {hint}, and there is none"),
            }
        }
        numbers.insert(*id, number);
        renumbered.push(words.iter().map(|word| format!("{word} ")).chain(["0".into()]).collect());
    }
    Ok(renumbered)
}
