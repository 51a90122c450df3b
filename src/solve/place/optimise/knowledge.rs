//! What the strategies know together.

use std::sync::Arc;

use super::dual_bound::DualBound;
use crate::algo::portfolio::{IMPOSSIBLE, Incumbent, Record};
use crate::algo::pseudo_boolean::Decision;
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::place::Spot;
use crate::run::{Progress, Run};
use crate::solve::place::problem::Problem;

/// Why there is no solution, where that is simple enough to tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Two fixed pieces exclude each other.
    Clash([Spot; 2]),
    /// Beside the `fixed` pieces, each part holds one at most, which is fewer than `needed`.
    Cliques { parts: Vec<Vec<Spot>>, fixed: u64, needed: u64 },
}

#[derive(Clone)]
pub struct Knowledge {
    /// A solution is its spots, in order.
    pub incumbent: Incumbent<Vec<Spot>>,
    /// The best bound by a single weighted sum of constraints.
    pub dual: Arc<DualBound>,
    pub obstacle: Option<Obstacle>,
}

impl Knowledge {
    pub fn new(problem: &Problem) -> Self {
        let dual = DualBound::new(problem, 1, Vec::new());
        let mut incumbent = Incumbent::new(dual.bound());
        incumbent.limit(dual.bound(), Some(dual.steps(problem, true)), "counting");
        Self { incumbent, dual: Arc::new(dual), obstacle: None }
    }

    pub fn offer(&mut self, problem: &Problem, placement: Vec<Spot>, method: &'static str) {
        let score = problem.score(&placement);
        self.incumbent.offer(placement, score, method);
    }

    pub fn limit_by(&mut self, problem: &Problem, dual: DualBound, method: &'static str) {
        if problem.goal.is_none() && dual.bound() < 0 {
            self.incumbent.limit(IMPOSSIBLE, Some(dual.steps(problem, false)), method);
        } else if dual.is_tighter_than(&self.dual) {
            self.incumbent.limit(dual.bound(), Some(dual.steps(problem, true)), method);
            self.dual = Arc::new(dual);
        }
    }

    /// Takes in the outcome of a search for something better than the best so far.
    pub fn note(&mut self, problem: &Problem, found: Decision, method: &'static str) -> Result<()> {
        match found {
            Decision::Solution(model) => {
                ensure!(
                    !self.incumbent.is_closed(),
                    Failed,
                    "two methods disagree on the bound: either an outside solver is wrong, or boardsat has a defect"
                );
                self.offer(problem, problem.placement(&model), method);
            }
            Decision::Refuted(steps) => self.incumbent.close(Some(steps), method),
            Decision::Undecided => {}
        }
        Ok(())
    }
}

/// Reports each better solution and tighter bound, once.
pub struct Reporter<'a> {
    whole: &'a Problem,
    run: &'a Run,
    last: Option<[i64; 2]>,
}

impl<'a> Reporter<'a> {
    pub fn new(whole: &'a Problem, run: &'a Run) -> Self {
        Self { whole, run, last: None }
    }

    /// `known` may be of one part, whose `share` says what the whole then has.
    pub fn report(&mut self, Knowledge { incumbent, .. }: &Knowledge, share: Share) {
        let Some((scoring, score)) = self.whole.goal.as_ref().zip(incumbent.score()) else {
            return;
        };
        let now =
            [share.copies * score + share.score, share.copies * incumbent.bound() + share.bound];
        let now = self.last.map_or(now, |last| [now[0].max(last[0]), now[1].min(last[1])]);
        if self.last.replace(now) != Some(now) {
            let [best, bound] = now.map(|score| scoring.value(score).to_string());
            log::debug!("{best} by {}, with the bound {bound}", incumbent.method());
            if [share.copies, share.score, share.bound] == [1, 0, 0] {
                self.run.keep_best(incumbent.solution(), now[1]);
            }
            self.run.report(Progress::Improved { best, bound });
        }
    }
}

/// How often a part occurs in the whole, and the score and the bound of all the rest.
#[derive(Clone, Copy)]
pub struct Share {
    pub copies: i64,
    pub score: i64,
    pub bound: i64,
}

impl Share {
    pub const WHOLE: Self = Self { copies: 1, score: 0, bound: 0 };

    /// Tells a part what it must score for the whole to reach `aim`. While the rest may still gain,
    /// a lower score is of interest too.
    pub fn pass_on(self, aim: i64, Knowledge { incumbent, .. }: &mut Knowledge) {
        let needed = num_integer::Integer::div_ceil(&(aim - self.score), &self.copies);
        if self.score == self.bound {
            incumbent.aim_at(needed)
        } else {
            incumbent.be_content_with(needed)
        }
    }
}

impl Record for Knowledge {
    fn merge(&mut self, copy: Self) {
        if copy.dual.is_tighter_than(&self.dual) {
            self.dual = copy.dual;
        }
        self.incumbent.merge(copy.incumbent);
    }

    fn is_settled(&self) -> bool {
        self.incumbent.is_settled()
    }
}
