//! Hands the solutions of a list, or of a draw, to the caller: as cells, and each in its direction.

use std::ops::ControlFlow;

use super::{directions, list, sizes};
use crate::kernel::board::MoveGraph;
use crate::kernel::error::Result;
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::sat::encode::tour::written_path;
use crate::solve::tour::quotient::route::Route;
use crate::solve::tour::quotient::subject::Subject;
use crate::solve::{Finding, Outcome, Solution, Visit};

pub struct Listing<'a> {
    pub question: &'a TourQuestion,
    pub graph: &'a MoveGraph,
    /// A solution, and the order of the vertices in which others are compared with it.
    pub guide: Route,
    pub outwards: Vec<u32>,
    pub distinct: bool,
    pub method: &'static str,
    pub visit: Visit<'a>,
}

impl Listing<'_> {
    pub fn is_wanted(&self, subject: &Subject, route: &Route) -> bool {
        !self.distinct || route.leads_its_orbit(subject, &self.guide, &self.outwards)
    }

    pub fn show(
        &mut self,
        subject: &Subject,
        route: &Route,
        is_reversed: bool,
    ) -> Result<ControlFlow<()>> {
        let question = self.question;
        let cells = question.as_numbered(written_path(question, self.graph, route.cycle(subject)));
        let bound = cells.len().into();
        let best = Solution::Path(if is_reversed { question.reversed(cells) } else { cells });
        (self.visit)(match question.longest {
            true => Outcome::new(Finding::Optimum { best, bound, stop: None }, self.method),
            false => Outcome::solution(best, self.method),
        })
    }

    /// Shows each wanted solution, the shortest first.
    pub fn show_all(&mut self, subject: &mut Subject, run: &Run) -> Result<()> {
        let (guide, mut flow) = (self.guide.clone(), ControlFlow::Continue(()));
        for size in sizes(subject, true, run) {
            subject.size = size;
            list::for_each(subject, &guide, run.options().shard, run, &mut |route| {
                if self.is_wanted(subject, route) {
                    flow = self.show(subject, route, false)?;
                    if flow.is_continue() && directions(self.question, subject) == 2 {
                        flow = self.show(subject, route, true)?;
                    }
                }
                Ok(flow)
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}
