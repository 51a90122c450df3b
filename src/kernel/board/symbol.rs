//! Interned names, so that a vertex with a name is as small as any cell, and can be copied.
//!
//! Each different name is kept once, until the program ends. Names that are numbers take no room.

use std::sync::{LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

#[derive(Default)]
struct Table {
    names: Vec<&'static str>,
    symbols: FxHashMap<&'static str, u32>,
}

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(RwLock::default);

/// The number that stands for a name. It depends on what was read before, so nothing may be
/// ordered by it or store it.
pub fn intern(name: &str) -> u32 {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    if let Some(&symbol) = table.symbols.get(name) {
        return symbol;
    }
    let (symbol, kept) = (table.names.len() as u32, &*Box::leak(Box::from(name)));
    table.names.push(kept);
    table.symbols.insert(kept, symbol);
    symbol
}

/// The number that stands for a name, if it has one yet.
pub fn find(name: &str) -> Option<u32> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).symbols.get(name).copied()
}

/// The name of a symbol; empty for a number that is none.
pub fn name(symbol: u32) -> &'static str {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    table.names.get(symbol as usize).copied().unwrap_or_default()
}
