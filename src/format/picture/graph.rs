//! The picture of a move graph.

use rustc_hash::FxHashSet;

use super::{Canvas, Colour, Picture};
use crate::api::answer::Answer;
use crate::kernel::error::{Result, bail};
use crate::kernel::question::Question;

/// Several components get a colour each. A connected graph shows its forced moves instead.
pub fn answer(answer: &Answer) -> Result<Picture> {
    let (Question::Graph(question), Some(shape)) = (&answer.question, &answer.tour.graph) else {
        bail!(Failed, "the move graph was not built, so there is nothing to draw");
    };
    let (board, graph) = (&question.board, question.graph()?);
    let moves = || graph.moves().map(|(u, v)| (graph.cell(u), graph.cell(v)));
    let mut canvas = Canvas::new(board);
    let mut legend = Vec::new();
    if shape.connected {
        let forced: FxHashSet<_> = shape.forced_moves.iter().map(|&[a, b]| (a, b)).collect();
        canvas.moves(moves().filter(|each| !forced.contains(each)), Colour::SKY);
        canvas.moves(moves().filter(|each| forced.contains(each)), Colour::RED);
        shape.snags.iter().for_each(|snag| canvas.shade(snag.cell, Colour::ORANGE));
        let forced_in =
            if question.open { "forced in an open tour" } else { "forced in a closed tour" };
        legend.extend((!forced.is_empty()).then_some((Colour::RED, forced_in)));
        legend.extend((!shape.snags.is_empty()).then_some((Colour::ORANGE.pale(), "snag")));
    } else {
        for (index, component) in shape.components.iter().enumerate() {
            let vertices = component.cells.iter().filter_map(|&cell| graph.vertex(cell));
            let arcs = vertices.flat_map(|u| graph.neighbours(u).iter().map(move |&v| (u, v)));
            let own = arcs.filter(|(u, v)| u < v).map(|(u, v)| (graph.cell(u), graph.cell(v)));
            canvas.moves(own, Colour::nth(index));
        }
    }
    shape.isolated.iter().for_each(|&cell| canvas.shade(cell, Colour::PURPLE));
    legend.extend((!shape.isolated.is_empty()).then_some((Colour::PURPLE.pale(), "no move")));
    let mut picture =
        Picture::new(format!("Moves of the {} on {}", question.piece, board.description()));
    picture.board(canvas);
    picture.legend(legend);
    super::reason(&mut picture, answer, board);
    Ok(picture)
}
