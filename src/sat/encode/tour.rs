//! A tour question as a self-contained formula, and a model as a path. See `encodings/tour.md`.

pub use super::cycle::literal_bound;
use super::{Export, ExportFormat, cycle};
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::constraint::{Assignment, Constraint, System, Var};
use crate::kernel::error::{Result, bail};
use crate::kernel::lower::tour::{TourModel, TourProblem, one_cell_paths};
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::sat::linear::flow::Flow;

pub const FLOW_NOTE: &str = "The last variables and constraints are a flow from one vertex along the used edges, which must reach every visited vertex.";

/// An export with no constraints yet.
pub fn named(model: &TourModel, graph: &MoveGraph, format: ExportFormat) -> Export {
    let cells = graph.vertex_count();
    let objective_meaning = format!("The path has {cells} cells, less the sum to be minimised.");
    Export { objective_meaning, ..Export::new(format, variable_names(model, graph)) }
}

/// The constraints of the model that only follow from the question's symmetry.
pub fn implied_by_symmetry(model: &TourModel) -> std::ops::Range<usize> {
    let symmetry = &model.symmetry_constraints;
    symmetry.start as usize + usize::from(model.problem.reversed.is_some())..symmetry.end as usize
}

/// The constraints that define the question, and then those that only follow from its symmetry.
pub fn defining_and_implied(model: &TourModel) -> (System, Vec<Constraint>) {
    let mut system = model.system.clone();
    let implied = system.constraints.drain(implied_by_symmetry(model)).collect();
    (system, implied)
}

/// States the system, and that its edges form one cycle.
pub fn state(export: &mut Export, mut system: System, model: &TourModel, run: &Run) -> Result<()> {
    if export.format.is_linear() {
        export.flows = Flow::add_to(&mut system, model).inflows.concat();
        export.notes.push(FLOW_NOTE.into());
        return export.state(system, run);
    }
    export.state(system, run)?;
    cycle::add_one_cycle(&mut export.formula, model, run.options().cycle);
    Ok(())
}

/// What the model's variables mean. One that a symmetry shares is listed for each meaning.
fn variable_names(model: &TourModel, graph: &MoveGraph) -> Vec<(Var, String)> {
    let cell = |vertex| graph.cell(vertex);
    let edge_name = |u, v| {
        if Some(v) == model.hub() {
            format!("end {}", cell(u))
        } else {
            format!("move {} {}", cell(u), cell(v))
        }
    };
    let edges = model.edges().map(|(u, v, variable)| (variable, edge_name(u, v)));
    let skips = (0..model.graph.vertex_count())
        .filter_map(|vertex| Some((model.skip(vertex)?, format!("skip {}", cell(vertex)))));
    edges.chain(skips).collect()
}

/// The vertices of the cycle that a solution chooses through the hub, or through its first vertex.
/// `None` if it does not lead back there.
pub fn chosen_cycle(model: &TourModel, solution: &Assignment) -> Option<Vec<u32>> {
    let chosen = |vertex| {
        model.links(vertex).iter().filter(|link| solution.holds(link.1)).map(|link| link.0)
    };
    let start = model
        .hub()
        .or_else(|| (0..model.vertex_count()).find(|&vertex| chosen(vertex).next().is_some()))?;
    let (mut cycle, mut previous) = (vec![start], None);
    while cycle.len() <= model.vertex_count() as usize {
        let last = cycle[cycle.len() - 1];
        let next = chosen(last).find(|&other| Some(other) != previous)?;
        if next == start {
            return Some(cycle);
        }
        cycle.push(next);
        previous = Some(last);
    }
    None
}

/// A cycle of vertices as the cells of a path: without the hub, and written from `from` or to `to`.
pub fn written_path(question: &TourQuestion, graph: &MoveGraph, mut cycle: Vec<u32>) -> Vec<Cell> {
    let start = if question.closed {
        question.from.and_then(|cell| graph.vertex(cell))
    } else {
        Some(graph.vertex_count())
    };
    let place = cycle.iter().position(|&vertex| Some(vertex) == start);
    cycle.rotate_left(place.unwrap_or(0));
    let mut cells: Vec<Cell> = cycle
        .into_iter()
        .filter_map(|vertex| graph.cells().get(vertex as usize).copied())
        .collect();
    if !question.closed
        && (cells.last() == question.from.as_ref() || cells.first() == question.to.as_ref())
    {
        cells.reverse();
    }
    cells
}

/// The path that a model of the export describes.
pub fn decode(question: &TourQuestion, solution: &Assignment) -> Result<Vec<Cell>> {
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let model = TourModel::new(&problem, 0)?;
    Ok(match (chosen_cycle(&model, solution), one_cell_paths(question).next()) {
        (Some(cycle), _) => written_path(question, &graph, cycle),
        (None, Some(cell)) if graph.vertex_count() == 1 => vec![cell],
        (None, _) => bail!(Rejected, "the moves that the model chooses do not form a path"),
    })
}
