//! Weights and sets as one lettered board, and arithmetic as a table.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::words::listed;
use crate::kernel::board::{Cell, file_name};

/// The cells of a count, in classes that have the same weight and lie in the same sets.
pub struct Lettering {
    classes: Vec<Class>,
}

struct Class {
    letter: String,
    weight: i64,
    /// For each set, whether the class is in it.
    sets: Vec<bool>,
    cells: Vec<Cell>,
}

impl Lettering {
    /// From each cell's weight and sets. One that has neither gets no letter.
    pub fn new(cells: impl IntoIterator<Item = (Cell, i64, Vec<bool>)>) -> Self {
        let mut classes = BTreeMap::<_, Vec<Cell>>::new();
        for (cell, weight, sets) in cells {
            if weight != 0 || sets.contains(&true) {
                let order = (weight == 0, Reverse(weight), Reverse(sets));
                classes.entry(order).or_default().push(cell);
            }
        }
        let class = |(((_, Reverse(weight), Reverse(sets)), cells), place)| Class {
            letter: file_name(place).to_uppercase(),
            weight,
            sets,
            cells,
        };
        Self { classes: classes.into_iter().zip(0..).map(class).collect() }
    }

    pub fn labels(&self) -> Vec<(Cell, String)> {
        let classes = self.classes.iter();
        classes.flat_map(|of| of.cells.iter().map(|&cell| (cell, of.letter.clone()))).collect()
    }

    /// The letters of a set, such as "A and C".
    pub fn set(&self, set: usize) -> String {
        let members = self.classes.iter().filter(|class| class.sets[set]);
        listed(members.map(|class| class.letter.clone()))
    }

    /// The letter, the weight and the number of cells of each class that has a weight.
    pub fn weights(&self) -> impl Iterator<Item = (&str, i64, usize)> {
        let weighted = self.classes.iter().filter(|class| class.weight != 0);
        weighted.map(|class| (class.letter.as_str(), class.weight, class.cells.len()))
    }
}

/// Lines that start with two spaces, which keeps them from being broken or set as prose. The first
/// column is aligned on the left, and the others on the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let entry = |(column, text): (usize, &String)| match column {
            0 => format!("  {text:<0$}", width(0)),
            _ => format!("  {text:>0$}", width(column)),
        };
        row.iter().enumerate().map(entry).collect::<String>()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
