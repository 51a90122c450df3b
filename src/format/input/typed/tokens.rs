//! Splits a line into numbers, cells and words. All punctuation separates, except where dropping
//! it would change a number.

use crate::format::table::is_dash;
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Number(u32),
    /// Letters and then digits, like `c2`.
    Cell(Cell),
    Word(&'a str),
}

/// The runs of letters and digits in a line. A dot between digits stays inside its run, and so
/// does a dash that can only be a minus sign.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.find(char::is_alphanumeric)?;
        let (gap, word) = rest.split_at(start);
        let is_digit_at = |at: usize| word.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let inside = |at: usize, c: char| {
            let is_exponent = matches!(c, '+' | '-') && word[..at].ends_with(['e', 'E']);
            c.is_alphanumeric()
                || ((c == '.' || is_exponent) && is_digit_at(0) && is_digit_at(at + 1))
        };
        let end = word.char_indices().find(|&(at, c)| !inside(at, c)).map_or(word.len(), |x| x.0);
        // A move may be two cells with nothing between them, like g1f3.
        let is_seam = |&at: &usize| is_digit_at(at - 1) && !is_digit_at(at);
        let is_move = |&at: &usize| algebraic(&word[..at]).and(algebraic(&word[at..end])).is_some();
        let end = (1..end).find(is_seam).filter(is_move).unwrap_or(end);
        // In "3-4" and "3 - 4" the dash separates; in "3, -4" and "(-4" it is a sign.
        let before_sign = gap.strip_suffix(is_dash).filter(|before| {
            let starts_line = before.is_empty() && rest.len() == line.len();
            is_digit_at(0) && (starts_line || before.ends_with(|c: char| !is_dash(c)))
        });
        let found = &rest[before_sign.map_or(start, str::len)..start + end];
        rest = &word[end..];
        Some(found)
    })
}

/// A cell such as `c2`, `AA10` or, with a piece's letter, `Qc2`. `Sheet1` is not one.
fn algebraic(word: &str) -> Option<Cell> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_lower = |letters: &str| letters.bytes().all(|letter| letter.is_ascii_lowercase());
    let is_upper = letters.bytes().all(|letter| letter.is_ascii_uppercase());
    match letters.strip_prefix(['K', 'Q', 'R', 'B', 'N', 'S', 'G', 'Z']) {
        _ if letters.len() == word.len() => None,
        Some(file) if file.len() == 1 && is_lower(file) => word[1..].parse().ok(),
        _ if letters.len() <= 2 || (letters.len() <= 4 && (is_lower(letters) || is_upper)) => {
            word.parse().ok().filter(|cell: &Cell| cell.is_flat())
        }
        _ => None,
    }
}

/// What a run from [`words`] is.
pub fn token(word: &str) -> Result<Token<'_>> {
    if let Ok(number) = word.parse() {
        return Ok(Token::Number(number));
    }
    // A spreadsheet may write 7 as 7.0, and NumPy as 7.0e+00. But 1e4 is a numbered move.
    let is_numeric = word.contains(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || ".+eE".contains(c) || is_dash(c))
        && (word.contains(['.', '+']) || !word.contains(['e', 'E']));
    if !is_numeric {
        return Ok(algebraic(word).map_or(Token::Word(word), Token::Cell));
    }
    match word.parse::<f64>() {
        Ok(number) if f64::from(number as u32) == number => Ok(Token::Number(number as u32)),
        _ => bail!(
            Input,
            "{} cannot be a row, a column or a move's number: those are whole numbers from 0 or 1",
            quoted(word)
        ),
    }
}

pub fn number(word: &str) -> Option<u32> {
    if let Ok(Token::Number(number)) = token(word) { Some(number) } else { None }
}

pub fn is_word(word: &&str) -> bool {
    matches!(token(word), Ok(Token::Word(_)))
}

pub fn is_cell(word: &&str) -> bool {
    matches!(token(word), Ok(Token::Cell(_)))
}

/// Whether a word could stand in a title. What a typist or a spreadsheet leaves in place of a
/// number, such as `1O` or `NaN`, could not.
pub fn is_prose(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_missing =
        ["nan", "inf", "infinity", "null", "none", "div", "name", "num", "ref", "value"]
            .contains(&word.as_str());
    let is_size =
        word.split_once('x').is_some_and(|(a, b)| a.parse::<u32>().and(b.parse::<u32>()).is_ok());
    is_size || (word.chars().filter(|c| c.is_alphabetic()).count() > 2 && !is_missing)
}

/// Whether the numbers are all those from 0 or from 1 up, each once.
pub fn is_permutation(numbers: impl IntoIterator<Item = u32>) -> bool {
    let mut sorted: Vec<u32> = numbers.into_iter().collect();
    sorted.sort_unstable();
    sorted.first().is_some_and(|&least| least <= 1) && sorted.windows(2).all(|w| w[1] - w[0] == 1)
}
