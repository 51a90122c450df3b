//! The sums of a tour's numbers along the ranks, the files and the two long diagonals.

use serde::Serialize;

use crate::kernel::board::{Board, Cell};
use crate::kernel::check::typed_tour::CheckedPath;

/// For each family of two lines or more whose sums are all equal, that sum.
#[derive(Default, PartialEq, Serialize)]
pub struct LineSums {
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagonals: Option<u64>,
}

impl LineSums {
    /// With the path numbered from `first`, as it was typed. A path that is no tour has none.
    pub fn of(board: &Board, path: &CheckedPath, first: u32) -> Self {
        let (rows, cols) = (board.rows(), board.cols());
        if !path.missed.is_empty() || !board.is_flat() || rows.min(cols) < 2 {
            return Self::default();
        }
        let mut sums = [rows, cols, 2].map(|lines| vec![0; lines as usize]);
        for (number, &Cell { row, col, .. }) in (u64::from(first)..).zip(&path.cells) {
            sums[0][row as usize] += number;
            sums[1][col as usize] += number;
            sums[2][0] += if row == col { number } else { 0 };
            sums[2][1] += if row + col + 1 == cols { number } else { 0 };
        }
        let [ranks, files, diagonals] =
            sums.map(|sums| sums.iter().all(|&sum| sum == sums[0]).then_some(sums[0]));
        Self { ranks, files, diagonals: diagonals.filter(|_| rows == cols) }
    }

    pub fn sentence(&self) -> String {
        let families =
            [("rank", self.ranks), ("file", self.files), ("long diagonal", self.diagonals)];
        let told =
            |(line, sum): (&str, Option<u64>)| Some(format!("every {line} sums to {}", sum?));
        let told: Vec<_> = families.into_iter().filter_map(told).collect();
        let name = if self.ranks.and(self.files).is_some() { "Magic" } else { "Line sums" };
        if told.is_empty() { String::new() } else { format!("{name}: {}.\n", told.join(", and ")) }
    }
}
