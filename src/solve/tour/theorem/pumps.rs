//! Finding a tour whose middle can repeat, by SAT.
//!
//! The moves across one seam are tied to those across the next. Each solution is then laid out with
//! more and more copies of its middle, and a short circuit on any of those boards gives a subtour
//! cut over the first board's moves.

use super::tuning::{PUMP_CONFLICTS, PUMP_COPIES, PUMP_ROUNDS};
use crate::algo::graph::components;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::constraint::{Assignment, Lit, Var};
use crate::kernel::error::Result;
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::theorem::{Argument, Case, Family, Pump, TheoremQuestion, Walk, shifted};
use crate::run::Run;
use crate::sat::encode::tour::{chosen_cycle, written_path};
use crate::sat::solver::{Outcome, Purpose, new_solver};
use crate::solve::tour::deduce::deduce;

/// A board with more copies of the middle: each edge, with the variable that it copies. Vertex 0 is
/// the hub.
struct Layout {
    vertices: usize,
    edges: Vec<([u32; 2], Var)>,
}

impl Layout {
    fn new(model: &TourModel, graph: &MoveGraph, rows: u32, middle: [u32; 2], more: u32) -> Self {
        let [start, step] = middle;
        let number = |cell: Cell| 1 + cell.col * rows + cell.row;
        let mut edges = Vec::new();
        for (u, v, variable) in model.edges() {
            let is_end = Some(v) == model.hub();
            let [a, b] = [u, if is_end { u } else { v }].map(|vertex| graph.cell(vertex));
            let copies = match a.col.min(b.col).checked_sub(start) {
                None => 0..=0,
                Some(beyond) if beyond < step => 0..=more,
                Some(_) => more..=more,
            };
            for [a, b] in copies.map(|copy| shifted([a, b], [0, copy * step])) {
                edges.push(([number(a), if is_end { 0 } else { number(b) }], variable));
            }
        }
        let vertices = edges.iter().flat_map(|edge| edge.0).max().unwrap_or(0) as usize + 1;
        Self { vertices, edges }
    }

    /// A clause for each circuit that the solution falls into. There is none if it is one tour.
    fn cuts(&self, solution: &Assignment) -> Vec<Vec<Lit>> {
        let used = self.edges.iter().filter(|edge| solution.holds(edge.1));
        let parts = components(self.vertices, used.map(|edge| edge.0));
        let mut cuts = vec![Vec::new(); self.vertices];
        for &(ends, variable) in &self.edges {
            let [here, there] = ends.map(|vertex| parts[vertex as usize] as usize);
            if here != there {
                cuts[here].push(variable.positive());
                cuts[there].push(variable.positive());
            }
        }
        for cut in &mut cuts {
            cut.sort_unstable();
            cut.dedup();
        }
        cuts.retain(|cut| !cut.is_empty());
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }
}

/// The family with this step that starts from the board.
pub fn family(
    question: &TheoremQuestion,
    board: [u32; 2],
    step: u32,
    run: &Run,
) -> Result<Option<Case>> {
    // Each move across a seam then lies on the board, at both seams.
    if board[1] < step + 2 * question.reach() {
        return Ok(None);
    }
    let family = Family::new(board, [0, step]);
    let mut pump = None;
    if !question.closed {
        // A closed tour is far easier to find, and gives an open one by losing a move at a corner.
        let closed = TheoremQuestion { closed: true, ..question.clone() };
        pump = search(&closed, family, run)?.filter(|pump| pump.check(question, family).is_ok());
    }
    if pump.is_none() {
        pump = search(question, family, run)?;
    }
    Ok(pump.map(|pump| Case { family, by: Argument::Pump(pump) }))
}

fn search(question: &TheoremQuestion, family: Family, run: &Run) -> Result<Option<Pump>> {
    let ([rows, cols], step) = (family.board([0, 0]), family.cols.step);
    let middle = (cols - step) / 2;
    let board = question.on([rows, cols])?;
    let graph = board.graph()?;
    let problem = TourProblem::on_board(&board, &graph)?;
    let model = TourModel::new(&problem, 1)?;

    // The solver cannot count, so it is told what counting shows, such as the colours of the ends.
    let mut trail = Trail::new(&model.system);
    if deduce(&model, &mut trail, run)?.is_some() {
        return Ok(None);
    }
    let mut solver = new_solver(run, Purpose::Decide)?;
    model.system.add_to(&mut *solver);
    trail.fixed().for_each(|literal| solver.add_clause(&[literal]));
    for (u, v, variable) in model.edges() {
        if Some(v) == model.hub() {
            if (middle..middle + step).contains(&graph.cell(u).col) {
                solver.add_clause(&[variable.negative()]);
            }
        } else if (graph.cell(u).col < middle) != (graph.cell(v).col < middle) {
            let [a, b] = shifted([graph.cell(u), graph.cell(v)], [0, step]);
            let copy = graph.vertex(a).zip(graph.vertex(b)).and_then(|(a, b)| model.edge(a, b));
            let Some(copy) = copy else { return Ok(None) };
            solver.add_clause(&[variable.negative(), copy.positive()]);
            solver.add_clause(&[variable.positive(), copy.negative()]);
        }
    }

    let mut layouts = Vec::new();
    'rounds: for _ in 0..PUMP_ROUNDS {
        let Outcome::Satisfiable(solution) = solver.solve_within(&[], Some(PUMP_CONFLICTS))? else {
            break;
        };
        for more in 0..=PUMP_COPIES {
            if layouts.len() == more as usize {
                layouts.push(Layout::new(&model, &graph, rows, [middle, step], more));
            }
            let cuts = layouts[more as usize].cuts(&solution);
            cuts.iter().for_each(|cut| solver.add_clause(cut));
            if !cuts.is_empty() {
                continue 'rounds;
            }
        }
        let Some(cycle) = chosen_cycle(&model, &solution) else { break };
        let tour = Walk::through(&written_path(&board, &graph, cycle), question);
        let pump = Pump { tour, middle };
        if pump.check(question, family).is_ok() {
            return Ok(Some(pump));
        }
        let used = model.edges().filter(|edge| solution.holds(edge.2));
        solver.add_clause(&used.map(|edge| edge.2.negative()).collect::<Vec<_>>());
    }
    log::trace!("no pump for {family}");
    Ok(None)
}
