//! One square, and its spellings.

use std::cmp::Ordering;
use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{quoted, symbol};
use crate::kernel::error::{Error, Result};

/// The `level` of a cell of a flat board. That of a cell in a layer is the layer, from 1.
const FLAT: u32 = 0;
/// The `level` of a vertex whose name is the number `col`.
const NUMBERED: u32 = u32::MAX - 1;
/// The `level` of a vertex whose name is the symbol `col`.
const NAMED: u32 = u32::MAX;

/// A square. `a1` is row 0, column 0: it is dark, and drawn at the bottom left.
///
/// On a board with layers a cell has a [layer](Self::layer) too, and on a graph it is a
/// [vertex](Self::vertex).
///
/// ```
/// use boardsat::Cell;
/// assert_eq!("c2".parse::<Cell>()?, Cell::new(1, 2));
/// assert_eq!("1,2".parse::<Cell>()?.to_string(), "c2");
/// assert_eq!("c2L1".parse::<Cell>()?, Cell::new(1, 2).in_layer(0));
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// The rank, from 0.
    pub row: u32,
    /// The file, from 0.
    pub col: u32,
    level: u32,
}

impl Cell {
    /// The cell at a row and a column, both from 0.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col, level: FLAT }
    }

    /// The cell at this row and column of a layer, from 0.
    #[must_use]
    pub const fn in_layer(self, layer: u32) -> Self {
        // No board has so many layers, so the cell is off every board either way.
        let level = if layer < NUMBERED - 1 { layer + 1 } else { NUMBERED - 1 };
        Self { level, ..self }
    }

    /// The vertex of a graph that has this name. It prints as the name, and its `row` and `col`
    /// mean nothing.
    pub fn vertex(name: &str) -> Self {
        Self::known_vertex(name).unwrap_or_else(|| Self {
            row: 0,
            col: symbol::intern(name),
            level: NAMED,
        })
    }

    /// The same, unless the name is a word that no vertex has had. It keeps no new name.
    pub(crate) fn known_vertex(name: &str) -> Option<Self> {
        let is_plain = !name.starts_with(['+', '0']) || name == "0";
        match name.parse() {
            Ok(number) if is_plain => Some(Self::numbered(number)),
            _ => Some(Self { row: 0, col: symbol::find(name)?, level: NAMED }),
        }
    }

    pub(crate) const fn numbered(number: u32) -> Self {
        Self { row: 0, col: number, level: NUMBERED }
    }

    /// The layer, from 0, on a board that has layers.
    pub const fn layer(self) -> Option<u32> {
        if self.is_vertex() { None } else { self.level.checked_sub(1) }
    }

    /// Whether the cell has the colour of a1, or of a1 in the first layer.
    pub const fn is_dark(self) -> bool {
        (self.row ^ self.col ^ self.level.saturating_sub(1)) & 1 == 0
    }

    pub(crate) const fn is_vertex(self) -> bool {
        self.level >= NUMBERED
    }

    pub(crate) const fn is_flat(self) -> bool {
        self.level == FLAT
    }

    /// The name of a vertex, unless that is a number.
    pub(crate) fn word(self) -> Option<&'static str> {
        (self.level == NAMED).then(|| symbol::name(self.col))
    }

    /// The layer, the row and the column. A flat board is one layer.
    pub(crate) fn axes(self) -> [u32; 3] {
        [self.level.saturating_sub(1), self.row, self.col]
    }

    /// The cell of the same board that has these [`Self::axes`].
    pub(crate) fn moved_to(self, [layer, row, col]: [u32; 3]) -> Self {
        Self { row, col, level: if self.is_flat() { FLAT } else { layer + 1 } }
    }
}

/// Layer by layer and rank by rank; vertices by their names, numbers first.
impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.level == NAMED && other.level == NAMED {
            return (self.word(), self.row).cmp(&(other.word(), other.row));
        }
        (self.level, self.row, self.col).cmp(&(other.level, other.row, other.col))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_flat() {
            return f.debug_struct("Cell").field("row", &self.row).field("col", &self.col).finish();
        }
        write!(f, "Cell({self})")
    }
}

/// `[row, col]`, `[row, col, layer]`, or the name of a vertex.
impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.level {
            FLAT => (self.row, self.col).serialize(serializer),
            NUMBERED => self.col.serialize(serializer),
            NAMED => symbol::name(self.col).serialize(serializer),
            level => (self.row, self.col, level - 1).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A binary format cannot say which form comes next, and so holds flat cells alone.
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(StoredCell)
        } else {
            deserializer.deserialize_tuple(2, StoredCell)
        }
    }
}

struct StoredCell;

impl<'de> de::Visitor<'de> for StoredCell {
    type Value = Cell;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[row, col], [row, col, layer] or the name of a vertex")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Cell, E> {
        Ok(number.try_into().map_or_else(|_| Cell::vertex(&number.to_string()), Cell::numbered))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Cell, E> {
        Ok(Cell::vertex(name))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Cell, A::Error> {
        let mut next =
            |read| list.next_element()?.ok_or_else(|| de::Error::invalid_length(read, &self));
        let cell = Cell::new(next(0)?, next(1)?);
        Ok(list.next_element()?.map_or(cell, |layer| cell.in_layer(layer)))
    }
}

impl From<(u32, u32)> for Cell {
    fn from((row, col): (u32, u32)) -> Self {
        Self::new(row, col)
    }
}

impl From<Cell> for (u32, u32) {
    fn from(cell: Cell) -> Self {
        (cell.row, cell.col)
    }
}

/// The letters of a file: a to z, then aa, ab, and so on.
pub fn file_name(col: u32) -> String {
    let mut letters = Vec::new();
    let mut rest = u64::from(col) + 1;
    while rest > 0 {
        letters.push(char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    letters.iter().rev().collect()
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = u64::from(self.row) + 1;
        match self.level {
            FLAT => write!(f, "{}{rank}", file_name(self.col)),
            NUMBERED => write!(f, "{}", self.col),
            NAMED => f.write_str(symbol::name(self.col)),
            layer => write!(f, "{}{rank}L{layer}", file_name(self.col)),
        }
    }
}

fn parse_algebraic(text: &str) -> Option<Cell> {
    let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let file = letters.bytes().try_fold(0u32, |file, letter| {
        let value = u32::from(letter.to_ascii_lowercase() - b'a') + 1;
        file.checked_mul(26)?.checked_add(value)
    })?;
    let from_one = |digits: &str| {
        digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'))?.checked_sub(1)
    };
    let in_rank = |rank| Some(Cell::new(from_one(rank)?, file.checked_sub(1)?));
    match digits.split_once(['L', 'l']) {
        Some((rank, layer)) => Some(in_rank(rank)?.in_layer(from_one(layer)?)),
        None => in_rank(digits),
    }
}

fn parse_numbers(text: &str) -> Option<Cell> {
    let numbers = text.trim_matches(['(', ')', '[', ']', '{', '}']).split(',');
    match numbers.map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?[..] {
        [row, col] => Some(Cell::new(row, col)),
        [row, col, layer] => Some(Cell::new(row, col).in_layer(layer)),
        _ => None,
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        parse_algebraic(text).or_else(|| parse_numbers(text)).ok_or_else(|| {
            Error::input(format!(
                "{} is not a cell: write a file and a rank from 1, like c2, or row,col from 0, like 1,2",
                quoted(text)
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_agree() {
        for (text, row, col) in [("a1", 0, 0), ("C2", 1, 2), ("aa10", 9, 26), ("(3, 4)", 3, 4)] {
            assert_eq!(text.parse(), Ok(Cell::new(row, col)));
        }
        for col in [0, 25, 26, 701, 702, 99_999] {
            assert_eq!(Cell::new(7, col).to_string().parse(), Ok(Cell::new(7, col)));
        }
    }

    #[test]
    fn malformed_cells_are_refused() {
        for text in
            ["", "a", "1", "a0", "a+1", "-1,2", "é1", "zzzzzzzzzz1", "1,2,3,4", "a1L0", "a1L"]
        {
            assert!(text.parse::<Cell>().is_err(), "{text}");
        }
    }
}
