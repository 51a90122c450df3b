//! Certificates for a number of ways, and the reason for none.

use std::collections::BTreeMap;

use super::count::Counted;
use crate::answer::Reason;
use crate::answer::reason::Figure;
use crate::kernel::board::Cell;
use crate::kernel::decimal::Decimal;
use crate::kernel::proof::ways::{Evidence, Group};

/// The partial covers of a group that are pursued at once.
const BEAM: usize = 64;

fn covers(corner: Cell, cell: Cell) -> bool {
    (corner.row..=corner.row + 1).contains(&cell.row)
        && (corner.col..=corner.col + 1).contains(&cell.col)
}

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
pub fn no_way(counted: &Counted, kings: u32) -> (Evidence, Reason) {
    let (mut blocks, mut labels) = (Vec::new(), Vec::new());
    for (cells, _) in &counted.groups {
        let own = cover(cells);
        let number = |cell| {
            blocks.len() + 1 + own.iter().take_while(|&&corner| !covers(corner, cell)).count()
        };
        labels.extend(cells.iter().map(|&cell| (cell, number(cell).to_string())));
        blocks.extend(own);
    }
    let reason = |kind, text, caption: &str, labels: Vec<_>| {
        let figure = Figure { caption: caption.into(), labels, moves: Vec::new() };
        let figures = if figure.labels.is_empty() { Vec::new() } else { vec![figure] };
        Reason { figures, ..Reason::new(kind, text) }
    };
    if blocks.len() < kings as usize {
        let text = match blocks.len() {
            0 => "No square is safe.".to_string(),
            count => format!(
                "Squares in one 2x2 block all touch, so a block holds one king at most. The number of blocks that cover the safe squares is {count}, which is less than {kings}."
            ),
        };
        let caption = "Each safe square, with the number of its block:";
        return (Evidence::Blocks(blocks), reason("blocks", text, caption, labels));
    }
    let rooms = counted.groups.iter().map(|(_, counts)| (counts.len() - 1).to_string());
    let text = format!(
        "The safe squares fall into groups that do not touch. Counted one by one, they have room for {} = {} kings, which is less than {kings}.",
        rooms.collect::<Vec<_>>().join(" + "),
        counted.room()
    );
    let numbered = counted.groups.iter().zip(1u32..);
    let labels = numbered
        .flat_map(|((cells, _), number)| cells.iter().map(move |&cell| (cell, number.to_string())));
    let caption = "Each safe square, with the number of its group:";
    (by_groups(counted), reason("groups", text, caption, labels.collect()))
}
