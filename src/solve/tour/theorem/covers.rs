//! Random covers of a board by circuits, or by a path and circuits, with some moves required.

use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::error::Result;
use crate::kernel::theorem::Move;
use crate::run::Run;
use crate::solve::tour::find::{Candidates, TwoFactor};
use crate::solve::tour::lazy::filled;
use crate::solve::tour::tuning::joining_budget;

/// As few circuits as joining finds. If not `closed`, one of them is a path instead.
pub fn cover(
    graph: &MoveGraph,
    closed: bool,
    required: &[Move],
    stream: u64,
    run: &Run,
) -> Result<Option<Vec<Vec<Cell>>>> {
    let edge = |&[a, b]: &Move| Some((graph.vertex(a.min(b))?, graph.vertex(a.max(b))?));
    let mut pinned: Vec<(u32, u32)> = required.iter().filter_map(edge).collect();
    pinned.sort_unstable();
    pinned.dedup();
    let pins = |vertex| pinned.iter().filter(|&&(u, v)| u == vertex || v == vertex).count();
    let hub = graph.vertex_count();
    if hub < 3 || pinned.iter().any(|&(u, v)| pins(u) > 2 || pins(v) > 2) {
        return Ok(None);
    }

    let free = |u: u32| {
        let (moves, ends) = if u < hub { (graph.neighbours(u), 0..0) } else { (&[][..], 0..hub) };
        let pinned = &pinned;
        let moves = moves.iter().copied().filter(move |&v| !pinned.contains(&(u.min(v), u.max(v))));
        moves.chain(ends).chain((!closed && u < hub).then_some(hub))
    };
    let edges = Candidates::new(hub + u32::from(!closed), free, pinned.clone());
    let Some(mut joiner) = filled(TwoFactor::new(&edges), |_| false, &[], run, stream)? else {
        return Ok(None);
    };
    joiner.advance(joining_budget(hub), run)?;
    let cells = |cycle| {
        let vertices = joiner.cycles.vertices(cycle);
        let (before, after) =
            vertices.split_at(vertices.iter().position(|&vertex| vertex == hub).unwrap_or(0));
        let in_order = after.iter().chain(before).filter(|&&vertex| vertex != hub);
        in_order.map(|&vertex| graph.cell(vertex)).collect()
    };
    Ok(Some((0..joiner.cycles.count()).map(cells).collect()))
}
