//! A survey's entry as a checkpoint keeps it: a tour takes one character for each move.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::survey::Entry;
use crate::kernel::board::Cell;
use crate::kernel::error::{Error, Result};

/// The character for the first kind of step.
const FIRST: u32 = '0' as u32;

#[derive(Serialize, Deserialize)]
pub struct Packed {
    /// Without the tours that are packed. Format 1 packed none.
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(default)]
    tour: Option<Tour>,
}

/// The tour of the open answer, which is that of the closed one too if there is one.
#[derive(Serialize, Deserialize)]
struct Tour {
    /// Each kind of step, in rows and columns. The first step is from a1.
    steps: Vec<(i64, i64)>,
    path: String,
    is_closed: bool,
}

fn pack(cells: &[Cell], is_closed: bool) -> Option<Tour> {
    let (mut steps, mut names, mut last) = (Vec::new(), FxHashMap::default(), (0, 0));
    let name = |cell: &Cell| {
        let here = (i64::from(cell.row), i64::from(cell.col));
        let step = (here.0 - last.0, here.1 - last.1);
        last = here;
        *names.entry(step).or_insert_with(|| {
            steps.push(step);
            char::from_u32(FIRST + steps.len() as u32 - 1)
        })
    };
    let path = cells.iter().map(name).collect::<Option<_>>()?;
    Some(Tour { steps, path, is_closed })
}

fn unpack(tour: &Tour) -> Option<Vec<Cell>> {
    let mut last = Cell::new(0, 0);
    let follow = |name: char| {
        let step = tour.steps.get(u32::from(name).checked_sub(FIRST)? as usize)?;
        let along = |start: u32, step: i64| step.checked_add(start.into())?.try_into().ok();
        last = Cell::new(along(last.row, step.0)?, along(last.col, step.1)?);
        Some(last)
    };
    tour.path.chars().map(follow).collect()
}

impl Packed {
    pub fn new(mut entry: Entry) -> Self {
        let is_closed = entry.closed.cells == entry.open.cells;
        let tour = entry.open.cells.as_ref().and_then(|cells| pack(cells, is_closed));
        if tour.is_some() {
            entry.open.cells = None;
            entry.closed.cells.take_if(|_| is_closed);
        }
        Self { entry, tour }
    }

    pub fn into_entry(self) -> Result<Entry> {
        let Self { mut entry, tour: Some(tour) } = self else { return Ok(self.entry) };
        let damaged = || Error::input("the saved work is damaged: a tour leaves the board");
        entry.open.cells = Some(unpack(&tour).ok_or_else(damaged)?);
        if tour.is_closed {
            entry.closed.cells.clone_from(&entry.open.cells);
        }
        Ok(entry)
    }
}
