//! The values of a puzzle file that name sets of cells.

use std::collections::BTreeSet;

use super::table::{Table, Value};
use crate::format::input::region::Regions;
use crate::kernel::board::Cell;
use crate::kernel::error::Result;
use crate::kernel::question::place::Region;

/// A region, or a list of them.
pub fn cells(value: Value, regions: &mut Regions) -> Result<BTreeSet<Cell>> {
    let mut cells = BTreeSet::new();
    for item in if value.is_pair() { vec![value] } else { value.items() } {
        let text = if item.is_pair() { item.cell()?.to_string() } else { item.filled()? };
        if !text.trim().is_empty() {
            cells.extend(item.locate(regions.read(&text))?);
        }
    }
    Ok(cells)
}

/// The region of a table's `in` and `except`.
pub fn of(table: &Table, regions: &mut Regions) -> Result<Region> {
    let within = table.read("in", |value| {
        let is_blank = value.text().is_ok_and(|text| text.trim().is_empty());
        value
            .require(!is_blank, || "in names no cell: name some, or leave it out for all".into())?;
        cells(value, regions)
    })?;
    let cells = match (within, table.read("except", |value| cells(value, regions))?) {
        (None, None) => return Ok(Region::default()),
        (Some(within), except) => &within - &except.unwrap_or_default(),
        (None, Some(except)) => {
            let rest = regions.select(|cell| !except.contains(&cell));
            table.whole.locate(rest)?.into_iter().collect()
        }
    };
    Ok(Region::new(regions.board, cells))
}
