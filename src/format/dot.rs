//! A move graph in Graphviz's DOT language.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::kernel::board::MoveGraph;
use crate::kernel::question::GraphQuestion;
use crate::solve::details::GraphShape;

/// Each cell is pinned to its place, so that `neato` draws the board. Forced moves are bold.
pub fn write(
    out: &mut dyn Write,
    question: &GraphQuestion,
    graph: &MoveGraph,
    shape: &GraphShape,
) -> io::Result<()> {
    // The names are the program's own spellings, and hold no quote.
    writeln!(out, "graph \"{} on {}\" {{", question.piece, question.board.description())?;
    writeln!(out, "  layout=neato;\n  node [shape=circle, width=0.5, fixedsize=true];")?;
    for cell in graph.cells() {
        writeln!(out, "  {cell} [pos=\"{},{}!\"];", cell.col, cell.row)?;
    }
    let forced: FxHashSet<_> = shape.forced_moves.iter().collect();
    for (u, v) in graph.moves() {
        let ends = [graph.cell(u), graph.cell(v)];
        let style = if forced.contains(&ends) { " [style=bold]" } else { "" };
        writeln!(out, "  {} -- {}{style};", ends[0], ends[1])?;
    }
    writeln!(out, "}}")
}
