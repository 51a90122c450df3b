//! A driver's outcome, written in the outer form of an [`Answer`].

use super::answer::{Answer, Reason, Verdict};
use super::grid::Grid;
use crate::explain;
use crate::kernel::check;
use crate::kernel::error::Result;
use crate::kernel::proof::Proof;
use crate::kernel::proof::shown::PlacedPiece;
use crate::kernel::question::Question;
use crate::kernel::question::place::Fraction;
use crate::solve::details::SymmetryGroup;
use crate::solve::{Count, Finding, Obstacle, Outcome, Solution};

impl Answer {
    /// The outcome as an answer, not yet verified.
    pub(super) fn of(question: &Question, outcome: Outcome) -> Result<Self> {
        let mut answer = Self::new(question.clone(), Verdict::Yes, &outcome.method);
        answer.proof = outcome.certificate.map(|(claim, steps)| {
            let (narrowed, plan) = (outcome.is_narrowed, outcome.plan);
            Proof { narrowed, plan, ..Proof::new(question.clone(), claim, steps) }
        });
        answer.record(outcome.finding).map(|()| answer)
    }

    fn record(&mut self, finding: Finding) -> Result<()> {
        match finding {
            Finding::Solution(solution) => self.record_solution(solution)?,
            Finding::Optimum { best, bound, stop } => {
                if matches!(best, Solution::Placement(..)) {
                    self.placement.bound_certified = Some(false);
                }
                self.record_solution(best)?;
                self.record_bound(bound);
                (self.optimal, self.reason) = (Some(stop.is_none()), stop.map(Reason::stopped));
            }
            Finding::Impossible(obstacle) => {
                let steps = self.proof.as_ref().map_or(&[][..], |proof| &proof.steps);
                let reason = explain::obstacle(&self.question, &obstacle, steps, &self.method)?;
                (self.verdict, self.reason) = (Verdict::No, Some(reason));
                if let Obstacle::NoRoom(shown, _) = obstacle {
                    self.ponder = shown;
                }
            }
            Finding::Count(count) => self.record_count(*count)?,
            Finding::Stopped { stop, so_far } => {
                so_far.map_or(Ok(()), |finding| self.record(*finding))?;
                (self.verdict, self.reason) = (Verdict::Unknown, Some(Reason::stopped(stop)));
            }
            Finding::Graph(shape) => {
                let components = shape.components.iter().map(|component| &component.cells[0]);
                let mut apart = components.chain(&shape.isolated);
                if let (Question::Graph(graph), Some(from), Some(to)) =
                    (&self.question, apart.next(), apart.next())
                {
                    let text = format!("The {} cannot go from {from} to {to}.", graph.piece);
                    (self.verdict, self.reason) =
                        (Verdict::No, Some(Reason::new("disconnected", text)));
                }
                self.tour.graph = Some(shape);
            }
        }
        Ok(())
    }

    fn record_solution(&mut self, solution: Solution) -> Result<()> {
        match solution {
            Solution::Path(cells) => {
                self.record_length(cells.len() as u64);
                let Question::Tour(tour) = &self.question else { return Ok(()) };
                let cells = self.cells.insert(tour.as_numbered(cells));
                if tour.conditions.goal.is_some() {
                    let value = check::tour_rules::value(tour, &*tour.program()?, cells)?;
                    self.placement.value = value.map(|value| value.to_string());
                }
                self.placement.report = check::tour_rules::report(tour, cells)?;
            }
            Solution::Placement(pieces, values) => {
                self.cells = Some(pieces.iter().map(|piece| piece.0).collect());
                self.size = Some(pieces.len() as u64);
                let Question::Puzzle(puzzle) = &self.question else { return Ok(()) };
                let describe = |&(cell, army): &(_, usize)| {
                    let army = &puzzle.armies[army];
                    PlacedPiece { piece: army.piece_name(), army: army.name.clone(), cell }
                };
                self.placement.pieces = Some(pieces.iter().map(describe).collect());
                self.ponder.ways =
                    puzzle.expressions.stages.as_ref().map(|stages| stages.ways.into());
                self.placement.grid = Grid::of(puzzle, &pieces);
                let witness = check::place::Witness { pieces: &pieces, values: &values };
                self.placement.report = check::place::report(puzzle, witness)?;
                let value =
                    puzzle.goal.map(|_| check::place::value(puzzle, witness)).transpose()?;
                self.placement.value = value.map(|value| value.to_string());
                self.placement.values = (!values.is_empty()).then_some(values);
                if puzzle.armies.is_empty() {
                    (self.cells, self.size, self.placement.pieces, self.placement.grid) =
                        Default::default();
                }
            }
            Solution::Queens(shown) => self.ponder = shown,
        }
        Ok(())
    }

    fn record_length(&mut self, cells: u64) {
        if let Question::Tour(tour) = &self.question
            && tour.may_skip()
        {
            (self.size, self.moves) = (Some(cells), Some(cells - u64::from(!tour.closed)));
        }
    }

    /// States a bound as a size and as a value, where each applies.
    fn record_bound(&mut self, bound: Fraction) {
        if matches!(&self.question, Question::Tour(tour) if tour.conditions.goal.is_some()) {
            self.placement.value_bound = Some(bound.to_string());
            return;
        }
        self.bound = bound.whole();
        if let Question::Puzzle(puzzle) = &self.question {
            self.bound = self.bound.filter(|_| puzzle.is_unweighted());
            self.placement.value_bound = Some(bound.to_string());
        }
    }

    fn record_count(&mut self, count: Count) -> Result<()> {
        count.beside.map_or(Ok(()), |finding| self.record(finding))?;
        self.group = count.turns.filter(|_| count.distinct.is_some()).map(SymmetryGroup::of_turns);
        (self.count, self.distinct) = (Some(count.total), count.distinct);
        (self.tour, self.placement.orbits) = (count.tours, count.orbits);
        self.ponder.spectrum = count.spectrum;
        if let Some(optimum) = count.optimum {
            self.record_bound(optimum);
            (self.size, self.optimal) = (self.bound, Some(true));
            self.placement.value = self.placement.value_bound.clone();
            self.size.into_iter().for_each(|size| self.record_length(size));
        }
        Ok(())
    }
}
