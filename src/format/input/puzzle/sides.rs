//! The key `board`, where data or definitions give the sides.
//!
//! How a table is read depends on the board. So the sides are worked out from tables that are read
//! with no board in mind, and then confirmed with the tables as the rules will see them.

use super::data::{self, Data};
use super::expressions::{self, needed};
use super::table::{Table, Value};
use crate::kernel::board::Board;
use crate::kernel::error::Result;
use crate::kernel::expression::words;

/// The board, unless its size is written with numbers and parameters alone.
pub fn derived_board(file: &Table, key: Value, tables: &[Data]) -> Result<Option<Board>> {
    let text = key.text()?.replace('×', " x ");
    if let Some(table) = tables.iter().find(|table| table.name == text.trim()) {
        return table.board().map(Some);
    }
    let definitions = needed(&text, expressions::definitions(file, None)?);
    let texts = || definitions.iter().map(|source| &*source.text).chain([&*text]);
    let is_used = |table: &&Data| texts().flat_map(words).any(|word| word == table.name);
    let tables: Vec<_> = tables.iter().filter(is_used).collect();
    if tables.is_empty() && definitions.is_empty() {
        let is_name = expressions::is_name(&text) && text.parse::<Board>().is_err();
        key.require(!is_name || text.split('x').any(|side| key.parameters.has(side)), || {
            format!("nothing is called {text}: write a size like \"8x8\", or give that table under [data] or with the setting `data` {text}=FILE")
        })?;
        return Ok(None);
    }

    let sides: Vec<_> = text.split(" x ").map(|side| side.trim_matches([' ', '{', '}'])).collect();
    let size = |board: Option<&Board>| {
        let mut define = [&key.parameters.definitions[..], &definitions].concat();
        for table in &tables {
            define.push(table.definition(board)?);
        }
        let report = key.source_of(&format!("{{{}}}", sides.join("}x{")));
        data::filled_in(define, report, board)
    };
    let first = size(None)?;
    key.require(!first.contains("undefined"), || {
        "with this data, a side of the board has no value: check the table, which must have no heading and no line with its size".into()
    })?;
    let board = key.locate(first.parse())?;
    key.require(size(Some(&board))? == first, || {
        "the sides of the board depend on the board itself: work them out from data and parameters alone".into()
    })?;
    Ok(Some(board))
}
