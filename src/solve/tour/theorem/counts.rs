//! Finding counts that repeat.
//!
//! The proof for one large board is folded into a single weighted count. Away from the edges its
//! picture is nearly always periodic, and one period is taken as the middle. Then copies are taken
//! out for as long as the checker agrees, so that the family starts early.

use super::tuning::most_step;
use crate::algo::pseudo_boolean::Trail;
use crate::kernel::board::MoveGraph;
use crate::kernel::constraint::Constraint;
use crate::kernel::error::Result;
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::proof::{Step, Weights};
use crate::kernel::theorem::{Argument, Case, Count, Family, Set, TheoremQuestion};
use crate::run::Run;
use crate::solve::tour::deduce::deduce_locally;
use crate::solve::tour::shortage::plainest_shortage;

/// A count with a greater weight is given up.
const MAX_WEIGHT: i64 = 1 << 20;

/// The family of a large board that counting alone rules out. It grows in files, and if `both` in
/// ranks too.
pub fn sample(
    question: &TheoremQuestion,
    board: [u32; 2],
    both: bool,
    run: &Run,
) -> Result<Option<Case>> {
    let tour = question.on(board)?;
    let graph = tour.graph()?;
    let problem = TourProblem::on_board(&tour, &graph)?;
    let model = TourModel::new(&problem, 1)?;
    let Some(proof) = deduce_locally(&model, &mut Trail::new(&model.system), run)? else {
        return Ok(None);
    };
    let shortage = plainest_shortage(&model, &Trail::new(&model.system), run)?.map(|weights| {
        let weights = weights.into_iter().map(|(vertex, weight)| (weight, vec![vertex])).collect();
        vec![Step::Refute { weights }]
    });
    let patterns = [shortage, Some(proof)].into_iter().flatten().filter_map(|steps| {
        Pattern::repeating(question, board, folded(&model, &graph, board, &steps)?, both)
    });
    // A longer step takes more families, and a later start more single boards.
    let cost = |case: &Case| {
        let Family { rows, cols } = case.family;
        rows.from + cols.from + 8 * (rows.step + cols.step)
    };
    let cases: Result<Vec<_>> = patterns.map(|pattern| pattern.shrunk(question, run)).collect();
    Ok(cases?.into_iter().min_by_key(cost))
}

/// The same from any proof for a long strip.
pub fn from_proof(
    question: &TheoremQuestion,
    board: [u32; 2],
    steps: &[Step],
    run: &Run,
) -> Result<Option<Case>> {
    run.check()?;
    let tour = question.on(board)?;
    let graph = tour.graph()?;
    let problem = TourProblem::on_board(&tour, &graph)?;
    let count = folded(&TourModel::new(&problem, 1)?, &graph, board, steps);
    let pattern = count.and_then(|count| Pattern::repeating(question, board, count, false));
    pattern.map(|pattern| pattern.shrunk(question, run)).transpose()
}

/// A weighted sum of the degree constraints and some cuts, with the score that it gives each edge.
struct Sum<'a> {
    constraints: Vec<&'a Constraint>,
    weights: Vec<i64>,
    scores: Vec<i64>,
}

impl<'a> Sum<'a> {
    fn new(model: &'a TourModel, cuts: &'a [Constraint]) -> Self {
        let constraints: Vec<_> = model.system.constraints.iter().chain(cuts).collect();
        let scores = vec![0; model.system.variables as usize + 1];
        Self { weights: vec![0; constraints.len()], constraints, scores }
    }

    fn add(&mut self, weights: &Weights, times: i64) -> Option<()> {
        for (weight, numbers) in weights {
            let weight = weight.checked_mul(times).filter(|weight| weight.abs() <= MAX_WEIGHT)?;
            for &number in numbers {
                self.weights[number as usize] += weight;
                for &(variable, coefficient) in self.constraints[number as usize].terms() {
                    self.scores[variable.index()] += weight * coefficient;
                }
            }
        }
        Some(())
    }
}

/// A proof without cases as one count. Going backwards, each step that fixed a move is added often
/// enough that the sum no longer relies on that.
fn folded(
    model: &TourModel,
    graph: &MoveGraph,
    [rows, cols]: [u32; 2],
    steps: &[Step],
) -> Option<Count> {
    let (mut sides, mut cuts) = (Vec::new(), Vec::new());
    for step in steps {
        match step {
            Step::Cut { vertices, .. } => {
                sides.push(vertices);
                cuts.push(model.cut(vertices, None, None).ok()?);
            }
            Step::Force { .. } | Step::Refute { .. } => {}
            _ => return None,
        }
    }
    let mut sum = Sum::new(model, &cuts);
    for step in steps.iter().rev() {
        match step {
            Step::Refute { weights } => sum.add(weights, 1)?,
            Step::Force { weights, literals } => {
                let mut own = Sum::new(model, &cuts);
                own.add(weights, 1)?;
                let times = literals.iter().map(|literal| {
                    let (score, own) =
                        [&sum, &own].map(|of| of.scores[literal.var().index()]).into();
                    let relied = if literal.is_positive() { -score } else { score };
                    (relied.max(0) as u64).div_ceil(i64::unsigned_abs(own).max(1)) as i64
                });
                sum.add(weights, times.max()?)?;
            }
            _ => {}
        }
    }

    let mut weights = vec![vec![0; cols as usize]; rows as usize];
    for (cell, &weight) in graph.cells().iter().zip(&sum.weights) {
        weights[cell.row as usize][cell.col as usize] = weight.try_into().ok()?;
    }
    let mut sets = Vec::new();
    for (vertices, &weight) in sides.iter().zip(&sum.weights[model.system.constraints.len()..]) {
        let holds_hub = model.hub().is_some_and(|hub| vertices.contains(&hub));
        let mut marks = vec![vec!['.'; cols as usize]; rows as usize];
        for (vertex, cell) in (0..).zip(graph.cells()) {
            if vertices.binary_search(&vertex).is_ok() != holds_hub {
                marks[cell.row as usize][cell.col as usize] = 'X';
            }
        }
        let cells = marks.into_iter().map(String::from_iter).collect();
        sets.push(Set { weight: weight.try_into().ok()?, cells });
    }
    sets.retain(|set| set.weight > 0);
    let end = model.hub().map_or(0, |hub| sum.weights[hub as usize]).try_into().ok()?;
    Some(Count { middle: [0, 0], weights, sets, end })
}

/// A count that the checker accepts for its family.
#[derive(Clone)]
struct Pattern {
    family: Family,
    count: Count,
}

/// All that the pictures show in each rank (axis 0) or file (axis 1).
fn lines(count: &Count, axis: usize) -> Vec<Vec<i32>> {
    let size = [count.weights.len(), count.weights[0].len()];
    let marks = |row: usize, col: usize| {
        let sets = count.sets.iter().map(move |set| i32::from(set.cells[row].as_bytes()[col]));
        sets.chain([count.weights[row][col]])
    };
    let line = |at| {
        let cells = (0..size[1 - axis]).map(move |on| if axis == 0 { (at, on) } else { (on, at) });
        cells.flat_map(|(row, col)| marks(row, col)).collect()
    };
    (0..size[axis]).map(line).collect()
}

/// The start and the length of a shortest period that runs for a while near the centre. The start
/// is as early as it can be.
fn period(question: &TheoremQuestion, lines: &[Vec<i32>]) -> Option<[u32; 2]> {
    let reach = question.reach();
    let steps = (1..=most_step(reach)).filter(|step| step % question.colour_period() == 0);
    let mut tries = steps.flat_map(|step| [3, 2, 4].map(|sixths| (step as usize, sixths)));
    tries.find_map(|(step, sixths)| {
        let run = step.max(4 * reach as usize);
        let start = (lines.len() * sixths / 6).checked_sub((run + step) / 2)?;
        let repeats = |at: usize| lines.get(at + step) == Some(&lines[at]);
        let earliest = (0..start).rev().take_while(|&at| repeats(at)).last().unwrap_or(start);
        (start..start + run).all(repeats).then_some([earliest as u32, step as u32])
    })
}

impl Pattern {
    fn repeating(
        question: &TheoremQuestion,
        [rows, cols]: [u32; 2],
        mut count: Count,
        both: bool,
    ) -> Option<Self> {
        let [row, up] = if both { period(question, &lines(&count, 0))? } else { [0, 0] };
        let [col, along] = period(question, &lines(&count, 1))?;
        count.middle = [row, col];
        let family = Family::new([rows - up, cols - along], [up, along]);
        count.check(question, family).ok().map(|()| Self { family, count })
    }

    /// The same with one copy fewer along an axis, if the middle has a copy beside it.
    fn shorter(&self, axis: usize) -> Option<Self> {
        let (start, step) = (self.count.middle[axis] as usize, self.family.steps()[axis] as usize);
        let (lines, middle) = (lines(&self.count, axis), start..start + step);
        let mut first = self.family.board([0, 0]);
        first[axis] = first[axis].checked_sub(step as u32).filter(|&side| side > 0 && step > 0)?;
        if lines.get(start + step..start + 2 * step)? != &lines[middle.clone()] {
            return None;
        }
        let mut count = self.count.clone();
        let sets = count.sets.iter_mut().map(|set| &mut set.cells);
        if axis == 0 {
            count.weights.drain(middle.clone());
            sets.for_each(|ranks| drop(ranks.drain(middle.clone())));
        } else {
            count.weights.iter_mut().for_each(|rank| drop(rank.drain(middle.clone())));
            sets.flatten().for_each(|rank| rank.replace_range(middle.clone(), ""));
        }
        Some(Self { family: Family::new(first, self.family.steps()), count })
    }

    fn shrunk(mut self, question: &TheoremQuestion, run: &Run) -> Result<Case> {
        let is_sound = |each: &Self| each.count.check(question, each.family).is_ok();
        loop {
            run.check()?;
            // The longer side goes first, so that neither is left long for the other's sake.
            let [rows, cols] = self.family.board([0, 0]);
            let axes = if rows > cols { [0, 1] } else { [1, 0] };
            match axes.into_iter().find_map(|axis| self.shorter(axis).filter(is_sound)) {
                Some(shorter) => self = shorter,
                None => return Ok(Case { family: self.family, by: Argument::Count(self.count) }),
            }
        }
    }
}
