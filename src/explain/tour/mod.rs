//! A refutation in words and marked boards.
//!
//! The sentences are made from the proof's own steps, replayed in order, so they tell the argument
//! that the checker accepts and no other.

mod counts;
mod forced;
mod symmetry;
mod weights;
mod words;

use crate::explain::words::counted;
use crate::explain::{Figure, Reason};
use crate::kernel::board::MoveGraph;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::lower::tour::TourModel;
use crate::kernel::proof::{Step, Weights};
use crate::kernel::question::TourQuestion;

/// A proof is told whole or not at all. One with more paragraphs or letters than this, or more cuts
/// in one sum, is summarised.
const MOST_PARAGRAPHS: usize = 12;
const MOST_LETTERS: usize = 20_000;
const MOST_CUTS: usize = 12;
/// Larger boards get no figures.
const MOST_FIGURE_CELLS: usize = 10_000;

/// For a figure without lines.
const NO_MOVES: (&[Var], &str) = (&[], "");

/// The argument so far.
struct Story<'a> {
    question: &'a TourQuestion,
    graph: &'a MoveGraph,
    model: &'a TourModel<'a>,
    /// For each cut: the cells on the side away from the hub, and its constraint.
    cuts: Vec<(Vec<u32>, Constraint)>,
    values: Vec<Option<bool>>,
    fixed: Vec<Lit>,
    /// For each open case, the place in `fixed` of its assumption.
    cases: Vec<usize>,
    /// The vertices of each variable's edge.
    edges: Vec<(u32, u32)>,
    /// Steps that each use one constraint, waiting to be told together.
    pending: Vec<forced::Forced>,
    paragraphs: Vec<String>,
    figures: Vec<Figure>,
    /// The kinds of argument used, in order.
    kinds: Vec<&'static str>,
}

/// The reason that these steps, which refute the model, give.
pub fn explain(
    question: &TourQuestion,
    graph: &MoveGraph,
    model: &TourModel,
    steps: &[Step],
) -> Reason {
    if let Some(reason) = symmetry::obstacle(question, graph, model) {
        return reason;
    }
    let is_tellable = model.problem.is_plain() && !model.problem.longest;
    is_tellable
        .then(|| tell(question, graph, model, steps))
        .flatten()
        .unwrap_or_else(|| summary(steps))
}

/// For a proof that is too long to tell: what it is, and its size.
fn summary(steps: &[Step]) -> Reason {
    let count = |rule| steps.iter().filter(|step| step.rule() == rule).count();
    let (cuts, cases) = (counted(count("cut"), "cut"), count("assume") + 1);
    let size = format!(
        "{}, {} bytes",
        counted(steps.len(), "step"),
        serde_json::to_string(steps).map_or(0, |json| json.len())
    );
    let (kind, text) = match steps.last() {
        Some(Step::Lrat { lines, .. }) => (
            "sat",
            format!(
                "There is only a search proof: the SAT solver's, with {} and {cuts}",
                counted(lines.len(), "LRAT line")
            ),
        ),
        _ if cases > 1 => (
            "search",
            format!(
                "There is only a search proof: {cases} cases, each closed by a count, with {cuts}"
            ),
        ),
        _ => (
            "weights",
            format!(
                "A weighted count of the moves at each cell, and across {cuts}, cannot balance"
            ),
        ),
    };
    Reason::new(kind, format!("{text} ({size}). To keep it, use the setting `proof`."))
}

fn tell(
    question: &TourQuestion,
    graph: &MoveGraph,
    model: &TourModel,
    steps: &[Step],
) -> Option<Reason> {
    let mut story = Story {
        question,
        graph,
        model,
        cuts: Vec::new(),
        values: vec![None; model.system.variables as usize + 1],
        fixed: Vec::new(),
        cases: Vec::new(),
        edges: [(0, 0)].into_iter().chain(model.edges().map(|(u, v, _)| (u, v))).collect(),
        pending: Vec::new(),
        paragraphs: Vec::new(),
        figures: Vec::new(),
        kinds: Vec::new(),
    };
    for step in steps {
        story.tell(step)?;
        let letters: usize = story.paragraphs.iter().map(String::len).sum();
        if story.paragraphs.len() > MOST_PARAGRAPHS || letters > MOST_LETTERS {
            return None;
        }
    }
    let broadest =
        ["cases", "weights", "lettered-board"].into_iter().find(|kind| story.kinds.contains(kind));
    let mut reason =
        Reason::new(broadest.or(story.kinds.last().copied())?, story.paragraphs.join("\n"));
    reason.figures = story.figures;
    Some(reason)
}

/// The constraint, if the weights name just one.
fn only_constraint(weights: &Weights) -> Option<(u32, i64)> {
    let [(weight, constraints)] = &weights[..] else { return None };
    (constraints.len() == 1).then(|| (constraints[0], *weight))
}

impl Story<'_> {
    /// Adds a step to the story, unless it has no telling.
    fn tell(&mut self, step: &Step) -> Option<()> {
        let given = self.model.system.constraints.len() as u32;
        match step {
            Step::Cut { vertices, inside, outside } => {
                let holds_hub = self.model.hub().is_some_and(|hub| vertices.contains(&hub));
                let side = (0..self.graph.vertex_count())
                    .filter(|vertex| vertices.binary_search(vertex).is_ok() != holds_hub);
                self.cuts.push((side.collect(), self.model.cut(vertices, *inside, *outside).ok()?));
            }
            Step::Force { weights, literals } => {
                match only_constraint(weights).filter(|constraint| constraint.0 < given) {
                    Some((constraint, _)) => self.note_forced(constraint, literals),
                    None => self.tell_count(weights, literals)?,
                }
                literals.iter().for_each(|&literal| self.fix(literal));
            }
            Step::Assume { literal } => {
                self.tell_forced(None);
                self.paragraphs.push(format!("Suppose that {}.", self.statement(*literal)));
                self.kinds.push("cases");
                self.cases.push(self.fixed.len());
                self.fix(*literal);
            }
            Step::Refute { weights } => {
                match only_constraint(weights) {
                    Some((constraint, weight)) if constraint < given => {
                        self.tell_broken_constraint(constraint, weight)
                    }
                    Some((constraint, _)) => self.tell_closed_set((constraint - given) as usize),
                    None => self.tell_count(weights, &[])?,
                }
                if let Some(start) = self.cases.pop() {
                    let assumption = self.fixed[start];
                    self.fixed
                        .drain(start..)
                        .for_each(|literal| self.values[literal.var().index()] = None);
                    self.paragraphs.push(format!("So {}.", self.statement(!assumption)));
                    self.fix(!assumption);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Fixes a literal, unless its variable has a value.
    fn fix(&mut self, literal: Lit) {
        let value = &mut self.values[literal.var().index()];
        if value.is_none() {
            *value = Some(literal.is_positive());
            self.fixed.push(literal);
        }
    }

    /// Adds a figure, if the board is small enough, and returns the words that point to it.
    fn add_figure(
        &mut self,
        caption: &str,
        labels: impl IntoIterator<Item = (u32, String)>,
        (moves, lines): (&[Var], &str),
    ) -> String {
        if self.question.board.area() > MOST_FIGURE_CELLS {
            return String::new();
        }
        let cell = |vertex| self.graph.cells().get(vertex as usize).copied();
        let labels =
            labels.into_iter().filter_map(|(vertex, label)| Some((cell(vertex)?, label))).collect();
        let moves = moves
            .iter()
            .map(|&edge| self.edges[edge.index()])
            .filter_map(|(u, v)| cell(u).zip(cell(v)))
            .collect();
        let number = self.figures.len() + 1;
        let caption = format!("Figure {number}: {caption}");
        self.figures.push(Figure { caption, labels, ..Figure::default() }.with_moves(moves, lines));
        format!(" (figure {number})")
    }

    /// The same, for sentences that cannot do without their figure.
    fn add_needed_figure(
        &mut self,
        caption: &str,
        labels: impl IntoIterator<Item = (u32, String)>,
        moves: (&[Var], &str),
    ) -> String {
        let pointer = self.add_figure(caption, labels, moves);
        if pointer.is_empty() {
            " (the board is too large to draw; the proof lists them)".into()
        } else {
            pointer
        }
    }
}
