//! A move graph in Graphviz's DOT language.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::question::GraphQuestion;
use crate::solve::details::GraphShape;

/// A user's word goes in quotes. The program's own spellings need none.
fn identifier(cell: Cell) -> String {
    match cell.word() {
        Some(word) => format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"")),
        None => cell.to_string(),
    }
}

/// Each cell is pinned to its place, so that `neato` draws the board. Forced moves are bold.
pub fn write(
    out: &mut dyn Write,
    question: &GraphQuestion,
    graph: &MoveGraph,
    shape: &GraphShape,
) -> io::Result<()> {
    writeln!(out, "graph \"{}\" {{", question.title())?;
    writeln!(out, "  layout=neato;\n  node [shape=circle, width=0.5, fixedsize=true];")?;
    for &cell in graph.cells() {
        if cell.is_vertex() {
            writeln!(out, "  {};", identifier(cell))?;
        } else {
            let (x, y) = question.board.side_by_side(cell);
            writeln!(out, "  {cell} [pos=\"{x},{y}!\"];")?;
        }
    }
    let forced: FxHashSet<_> = shape.forced_moves.iter().collect();
    for (u, v) in graph.moves() {
        let ends = [graph.cell(u), graph.cell(v)];
        let style = if forced.contains(&ends) { " [style=bold]" } else { "" };
        writeln!(out, "  {} -- {}{style};", identifier(ends[0]), identifier(ends[1]))?;
    }
    writeln!(out, "}}")
}
