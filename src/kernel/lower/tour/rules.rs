//! A tour's rules and goal as constraints, after those of the question without them.
//!
//! The words are read off the edges. Steps need a [`Numbering`] too. An area needs a direction for
//! each edge: of a circuit's two directions, one makes the shoelace sum the area and not its
//! negative, so demanding that one loses no solution.

use super::crossing::crossing_pairs;
use super::{Numbering, TourModel, TourProblem};
use crate::kernel::board::MoveGraph;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::encode::{Affine, Flat, Forms};
use crate::kernel::error::Result;
use crate::kernel::expression::{Number, Outcome, fault};
use crate::kernel::lower::expression::{Compiled, Compiler, Subject, Value};
use crate::kernel::model::{Bit, Model};
use crate::kernel::question::TourQuestion;
use crate::kernel::question::place::{Fraction, Objective};
use crate::kernel::question::tour_rules::angle;

/// A model with rules, and its goal.
pub struct RuledModel<'a> {
    pub model: TourModel<'a>,
    /// The forms that the rules' nodes were given.
    pub forms: Forms,
    /// The sum is to be made large. The value is that over the scale, which may be negative.
    goal: Option<(Affine, i64)>,
}

impl<'a> RuledModel<'a> {
    /// The constraints of the tour, and its rules as a typed model whose inputs are their variables.
    /// `problem` is that of the question without its rules.
    pub fn compile(
        question: &TourQuestion,
        graph: &MoveGraph,
        problem: &'a TourProblem<'a>,
    ) -> Result<(TourModel<'a>, Compiled)> {
        let mut model = TourModel::new(problem, 1)?;
        if question.mentions_steps() {
            number_from_the_start(&mut model, question, graph)?;
        }
        let shoelace =
            if question.mentions(&["area"]) { direct(&mut model, graph) } else { Vec::new() };
        let crossings =
            if question.mentions(&["crossings"]) { crossing_pairs(graph)? } else { Vec::new() };

        let mut typed = Model::new(model.system.variables);
        for vertex in 0..graph.vertex_count() {
            let numbers: Vec<_> = numbers(&model, vertex).map(|number| number.1).collect();
            if !numbers.is_empty() {
                typed.exclude(&numbers, !problem.longest);
            }
        }
        let words = Words { question, graph, model: &model, shoelace, crossings };
        let compiled = Compiled::new(&*question.program()?, &question.board, typed, &words, &[])?;
        Ok((model, compiled))
    }

    /// Both together, with the rules in the forms that `choose` gives.
    pub fn new(
        question: &TourQuestion,
        graph: &MoveGraph,
        problem: &'a TourProblem<'a>,
        choose: &dyn Fn(&mut Model) -> Forms,
    ) -> Result<Self> {
        let (mut model, Compiled { model: mut typed, goal, .. }) =
            Self::compile(question, graph, problem)?;
        let sign = if question.conditions.goal == Some(Objective::Fewest) { -1 } else { 1 };
        let sums = Vec::from_iter(goal.iter().map(|goal| goal.0.times(sign)));
        let forms = choose(&mut typed);
        let mut flat = Flat::new(typed, &forms, &sums)?;
        model.system.variables = flat.system.variables;
        model.system.constraints.extend(flat.system.constraints);
        Ok(Self { model, forms, goal: flat.sums.pop().zip(goal.map(|goal| sign * goal.1)) })
    }

    /// From now on, a solution must be better than this value; or, if it `may_equal` it, no worse.
    pub fn demand(&mut self, value: Fraction, may_equal: bool) {
        let Some((Affine { terms, constant }, scale)) = &self.goal else { return };
        let value = Number::from(value);
        let (above, below) =
            (i128::from(*value.numer()) * i128::from(*scale), i128::from(*value.denom()));
        let least = (above - i128::from(may_equal)).div_euclid(below) + 1 - i128::from(*constant);
        // A sum stays far inside this range, so clamping changes nothing.
        let least = least.clamp((i64::MIN / 2).into(), (i64::MAX / 2).into()) as i64;
        self.model.system.constraints.push(Constraint::new(
            terms.iter().copied(),
            Some(least),
            None,
        ));
    }

    /// The value that the goal would have if each of its terms were at its best.
    pub fn plain_bound(&self) -> Option<Fraction> {
        let (Affine { terms, constant }, scale) = self.goal.as_ref()?;
        Some(
            Number::new(constant + terms.iter().map(|term| term.1.max(0)).sum::<i64>(), *scale)
                .into(),
        )
    }
}

fn bit(variable: Var) -> Bit {
    Lit::from(variable).into()
}

/// Each number that a vertex may have, with the bit that says so.
fn numbers<'a>(model: &'a TourModel, vertex: u32) -> impl Iterator<Item = (u32, Bit)> + 'a {
    let numbering = &model.numbering;
    (1..=numbering.greatest()).filter_map(move |at| Some((at, bit(numbering.has(vertex, at)?))))
}

fn number_from_the_start(
    model: &mut TourModel,
    question: &TourQuestion,
    graph: &MoveGraph,
) -> Result<()> {
    if !model.problem.conditions.is_numbered {
        model.numbering = Numbering::add_to(model)?;
    }
    for (cell, times) in [(question.from, 1), (question.to, 0)] {
        if let Some(vertex) = cell.and_then(|cell| graph.vertex(cell)) {
            model
                .system
                .constraints
                .push(Constraint::exactly(times, model.numbering.has(vertex, 1)));
        }
    }
    Ok(())
}

/// Gives each edge of a circuit a direction. Returns the arcs, weighted to sum to twice the area.
fn direct(model: &mut TourModel, graph: &MoveGraph) -> Vec<(Var, i64)> {
    let (mut shoelace, mut constraints) = (Vec::new(), Vec::new());
    let mut leaving: Vec<Vec<Var>> =
        (0..graph.vertex_count()).map(|vertex| model.skip(vertex).into_iter().collect()).collect();
    let mut entering = leaving.clone();
    // Measuring from the middle rank keeps the weights small.
    let ranks = graph.cells().iter().map(|cell| i64::from(cell.row)).max().unwrap_or(0);
    for (u, v, edge) in model.edges() {
        let first = Var::new(model.system.variables + 1 + shoelace.len() as u32);
        let arcs = [(u, v, first), (v, u, first.offset(1))];
        constraints.push(Constraint::new(
            [(arcs[0].2, 1), (arcs[1].2, 1), (edge, -1)],
            Some(0),
            Some(0),
        ));
        for (from, to, arc) in arcs {
            leaving[from as usize].push(arc);
            entering[to as usize].push(arc);
            let (a, b) = (graph.cell(from), graph.cell(to));
            let height = i64::from(a.row) + i64::from(b.row) - ranks;
            shoelace.push((arc, (i64::from(a.col) - i64::from(b.col)) * height));
        }
    }
    constraints
        .extend(leaving.into_iter().chain(entering).map(|arcs| Constraint::exactly(1, arcs)));
    constraints.push(Constraint::new(shoelace.iter().copied(), Some(0), None));
    model.system.variables += shoelace.len() as u32;
    model.system.constraints.extend(constraints);
    shoelace
}

struct Words<'a> {
    question: &'a TourQuestion,
    graph: &'a MoveGraph,
    model: &'a TourModel<'a>,
    shoelace: Vec<(Var, i64)>,
    crossings: Vec<(usize, usize)>,
}

impl Words<'_> {
    fn vertex(&self, value: &Value) -> Outcome<Option<u32>> {
        Ok(value.point()?.cell(&self.question.board).and_then(|cell| self.graph.vertex(cell)))
    }

    fn is_visited(&self, vertex: Option<u32>) -> Bit {
        vertex.map_or(Bit::FALSE, |v| self.model.skip(v).map_or(Bit::TRUE, |skip| !bit(skip)))
    }

    /// Each pair of moves at a vertex, with its angle and the bit that says that both are made.
    fn corners(&self, compiler: &mut Compiler, vertex: u32) -> Vec<(Value, Bit)> {
        let links = &self.model.links(vertex)[..self.graph.neighbours(vertex).len()];
        let cell = |vertex| self.graph.cell(vertex);
        let mut corners = Vec::new();
        for (place, &(a, first)) in links.iter().enumerate() {
            for &(b, second) in &links[..place] {
                let degrees = Value::whole(angle(cell(vertex), cell(a), cell(b)));
                corners.push((degrees, compiler.model.and(bit(first), bit(second))));
            }
        }
        corners
    }
}

impl Subject for Words<'_> {
    fn word(
        &self,
        compiler: &mut Compiler,
        word: &'static str,
        arguments: &[Value],
    ) -> Outcome<Value> {
        match (word, arguments) {
            ("step" | "number", [cell]) => {
                let vertex = self.vertex(cell)?;
                let numbers = vertex.into_iter().flat_map(|vertex| numbers(self.model, vertex));
                let cases = numbers.map(|(number, bit)| (Value::whole(number.into()), bit));
                compiler.merge(cases.chain([(Value::whole(0), !self.is_visited(vertex))]).collect())
            }
            ("visited", [cell]) => Ok(Value::Truth(self.is_visited(self.vertex(cell)?))),
            ("used", [from, to]) => {
                let edge = self
                    .vertex(from)?
                    .zip(self.vertex(to)?)
                    .and_then(|(u, v)| self.model.edge(u, v));
                Ok(Value::Truth(edge.map_or(Bit::FALSE, bit)))
            }
            ("angle", [cell]) => {
                let mut cases =
                    self.vertex(cell)?.map_or(Vec::new(), |v| self.corners(compiler, v));
                let has_corner = compiler.model.or(cases.iter().map(|case| case.1));
                cases.push((Value::whole(0), !has_corner));
                compiler.merge(cases)
            }
            ("crossings", []) => {
                let edges: Vec<_> = self.model.edges().map(|edge| bit(edge.2)).collect();
                let both = |&(a, b): &(usize, usize)| compiler.model.and(edges[a], edges[b]);
                let pairs: Vec<_> = self.crossings.iter().map(both).collect();
                compiler.count(pairs)
            }
            ("area", []) => {
                let term =
                    |&(arc, twice): &(Var, i64)| (Value::Number(Number::new(twice, 2)), bit(arc));
                compiler.total(&self.shoelace.iter().map(term).collect::<Vec<_>>())
            }
            _ => fault!(
                "a tour has no {word}: ask about step, visited, used, angle, crossings or area"
            ),
        }
    }
}
