//! Why there is no placement, in words.

use super::optimise::Obstacle;
use crate::answer::Reason;
use crate::answer::reason::Figure;
use crate::kernel::board::{Board, file_name};
use crate::kernel::model::place::{Layout, Spot};

/// A larger board is not lettered.
const MAX_LETTERED_CELLS: usize = 2500;

pub fn obstacle(obstacle: &Obstacle, board: &Board, layout: &Layout) -> Reason {
    let (parts, fixed, needed) = match obstacle {
        Obstacle::Cliques { parts, fixed, needed } => (parts, *fixed, needed),
        Obstacle::Clash(spots) => {
            let [first, second] = spots.map(|spot| layout.cell(spot));
            let text =
                format!("The pieces fixed on {first} and {second} break a rule between them.");
            return Reason::new("fixed", text);
        }
    };
    let (groups, most) = (parts.len(), fixed + parts.len() as u64);
    let cells = if fixed == 0 {
        "cells".into()
    } else {
        format!("cells that the {fixed} fixed leave free")
    };
    let text = format!(
        "The {cells} fall into groups that can each hold one piece at most, and the groups number {groups}. So at most {most} can be placed, not {needed}."
    );
    let mut reason = Reason::new("cliques", text);
    if groups > 0 && board.area() <= MAX_LETTERED_CELLS {
        let letter = |(group, part): (u32, &Vec<Spot>)| -> Vec<_> {
            part.iter().map(|&spot| (layout.cell(spot), file_name(group).to_uppercase())).collect()
        };
        let labels = (0..).zip(parts).flat_map(letter).collect();
        let caption = "No two pieces can stand on cells with the same letter.".into();
        reason.figures.push(Figure { caption, labels, ..Figure::default() });
    }
    reason
}
