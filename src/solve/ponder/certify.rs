//! Certificates for a number of ways.

use std::collections::BTreeMap;

use super::count::Counted;
use crate::kernel::board::Cell;
use crate::kernel::decimal::Decimal;
use crate::kernel::proof::ways::{Evidence, Group, covers};

/// The partial covers of a group that are pursued at once.
const BEAM: usize = 64;

/// Few 2x2 blocks that cover a sorted group. The first cell left uncovered has nothing before it
/// to cover, so only the two blocks that rise from it are worth trying.
fn cover(group: &[Cell]) -> Vec<Cell> {
    // The cells ahead that a partial cover reaches, and its blocks.
    let mut partial: Vec<(Vec<Cell>, Vec<Cell>)> = vec![Default::default()];
    for (place, &cell) in group.iter().enumerate() {
        let mut shortest: BTreeMap<Vec<Cell>, Vec<Cell>> = BTreeMap::new();
        let mut offer = |ahead, blocks: Vec<Cell>| {
            if shortest.get(&ahead).is_none_or(|best| blocks.len() < best.len()) {
                shortest.insert(ahead, blocks);
            }
        };
        for (ahead, blocks) in partial {
            if ahead.first() == Some(&cell) {
                offer(ahead[1..].to_vec(), blocks);
                continue;
            }
            for corner in [cell.col, cell.col.saturating_sub(1)].map(|col| Cell::new(cell.row, col))
            {
                let near = group[place + 1..].iter().take_while(|later| later.row <= cell.row + 1);
                let reached = near.filter(|&later| covers(corner, *later) || ahead.contains(later));
                offer(reached.copied().collect(), [&blocks[..], &[corner]].concat());
            }
        }
        partial = shortest.into_iter().collect();
        partial.sort_by_key(|(ahead, blocks)| (blocks.len(), std::cmp::Reverse(ahead.len())));
        partial.truncate(BEAM);
    }
    partial.swap_remove(0).1
}

pub fn by_groups(counted: &Counted) -> Evidence {
    let group = |(cells, counts): &(Vec<Cell>, Vec<_>)| Group {
        cells: cells.clone(),
        counts: counts.iter().cloned().map(Decimal).collect(),
    };
    Evidence::Groups(counted.groups.iter().map(group).collect())
}

/// Why the kings have no way: by blocks, which a pencil can check, or else group by group.
pub fn no_way(counted: &Counted, kings: u32) -> Evidence {
    let blocks: Vec<Cell> = counted.groups.iter().flat_map(|(cells, _)| cover(cells)).collect();
    if blocks.len() < kings as usize { Evidence::Blocks(blocks) } else { by_groups(counted) }
}
