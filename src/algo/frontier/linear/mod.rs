//! The solutions of linear constraints over 0/1 variables, decided one variable at a time.
//!
//! All that the decided variables mean for the others is the partial sum of each constraint that
//! has some of both. So that is the state. It suits systems in which few constraints are open at
//! once, however many there are in all.
//!
//! A sweep begins in the order of the variables, with no bound but the plain one. A narrower order
//! and a Lagrangian bound cost time, so it starts again with each once it has spent as much.

mod by_size;
mod fields;
mod masks;
pub(super) mod plan;

use super::{Best, order};
use crate::algo::lagrangian::Dual;
use crate::algo::program::Program;
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::run::Run;
pub use by_size::count_by_size;
use plan::Pass;

/// The multipliers are found without a look at the clock, so they may not take longer than this.
const MAX_PRICING_WORK: u64 = 1 << 29;
/// The work between two looks at how the sweep is going.
const STRETCH: u64 = 1 << 18;
/// A sweep that has stopped widening is promising if it needs at most so many times its work.
const HORIZON: u64 = 256;

pub struct LinearSweep {
    program: Program,
    order: Vec<Var>,
    may_reorder: bool,
    may_price: bool,
    multipliers: Option<Vec<f64>>,
    traces: bool,
    floor: Option<i64>,
    pass: Box<dyn Pass>,
    /// The work apart from this pass, and that of this pass.
    spent: u64,
    pass_work: u64,
    /// The width when it had last doubled, and the steps done by then.
    doubled: (usize, usize),
}

impl LinearSweep {
    /// `None` if too many constraints are open at once, or there is no variable. Only a sweep that
    /// `traces` can give a solution.
    pub fn new(program: Program, mut may_reorder: bool, traces: bool) -> Option<Self> {
        let mut order: Vec<_> = program.variables().collect();
        order.first()?;
        let mut pass = plan::start(&program, &order, None, traces);
        if pass.is_none() && std::mem::take(&mut may_reorder) {
            order = order::narrowed(&program)?;
            pass = plan::start(&program, &order, None, traces);
        }
        Some(Self {
            may_price: program.has_objective() && Dual::work(&program) <= MAX_PRICING_WORK,
            program,
            order,
            may_reorder,
            multipliers: None,
            traces,
            floor: None,
            pass: pass?,
            spent: 0,
            pass_work: 0,
            doubled: (1, 0),
        })
    }

    /// From now on, seeks only solutions that score at least so much.
    pub fn raise_floor(&mut self, floor: Option<i64>) {
        self.floor = self.floor.max(floor);
    }

    /// Goes on for about so much work, or until a layer has more than `max_states`. Says whether
    /// the sweep is over.
    pub fn advance(&mut self, work: u64, max_states: usize, run: &Run) -> Result<bool> {
        let end = self.work().saturating_add(work);
        loop {
            let stretch = STRETCH.min(end.saturating_sub(self.work()));
            let (before, each) = (self.pass.visited(), self.pass.work_per_state());
            let is_over = self.pass.advance(self.floor, stretch.div_ceil(each), max_states, run)?;
            self.pass_work += (self.pass.visited() - before) * each;
            if is_over {
                return Ok(true);
            }
            if self.width() >= 2 * self.doubled.0 {
                self.doubled = (self.width(), self.steps_done());
            }
            self.improve();
            if self.work() >= end || self.width() > max_states {
                return Ok(false);
            }
        }
    }

    /// Starts again with a better order or bound, if the time for one has come.
    fn improve(&mut self) {
        let (work, left) = (self.work(), self.work_left());
        let is_due = |cost: u64| cost <= work && cost + self.pass_work <= left;
        if self.may_reorder && is_due(order::narrowing_work(&self.program)) {
            self.may_reorder = false;
            self.spent += order::narrowing_work(&self.program);
            if let Some(order) = order::narrowed(&self.program) {
                self.restart(order);
            }
        } else if self.may_price && self.floor.is_some() && is_due(Dual::work(&self.program)) {
            self.may_price = false;
            self.spent += Dual::work(&self.program);
            self.multipliers = Some(Dual::new(&self.program).multipliers);
            self.restart(self.order.clone());
        }
    }

    fn restart(&mut self, order: Vec<Var>) {
        let multipliers = self.multipliers.as_deref();
        if let Some(pass) = plan::start(&self.program, &order, multipliers, self.traces) {
            self.spent += std::mem::take(&mut self.pass_work);
            (self.order, self.pass, self.doubled) = (order, pass, (1, 0));
        }
    }

    /// The work so far, in about nanoseconds.
    pub fn work(&self) -> u64 {
        self.spent + self.pass_work
    }

    /// The work to come, if the layers grow no wider.
    fn work_left(&self) -> u64 {
        let (width, steps) = self.pass.extent();
        width as u64 * steps as u64 * self.pass.work_per_state()
    }

    /// The states of the current layer.
    pub fn width(&self) -> usize {
        self.pass.extent().0
    }

    fn steps_done(&self) -> usize {
        self.order.len() - self.pass.extent().1
    }

    /// The part of the steps that is done, from 0 to 1.
    pub fn part_done(&self) -> f64 {
        self.steps_done() as f64 / self.order.len() as f64
    }

    /// Whether its end is in sight: it has gone half as far again since its width last doubled.
    pub fn is_promising(&self) -> bool {
        2 * self.steps_done() > 3 * self.doubled.1 && self.work_left() <= HORIZON * self.work()
    }

    /// A guess at the widest layer to come, and at the work that is left. The states are taken to
    /// grow by one factor for each decided variable that an open constraint still holds.
    pub fn forecast(&self) -> (f64, f64) {
        let open = &order::open_variables(&self.program, &self.order)[self.steps_done()..];
        let now = f64::from(open.first().map_or(1, |&now| now.max(1)));
        let widths = open.iter().map(|&then| (self.width() as f64).powf(f64::from(then) / now));
        let states: f64 = widths.clone().sum();
        (widths.fold(0.0, f64::max), states * self.pass.work_per_state() as f64)
    }

    /// Once it is over: the best solutions if any reach the floor, and the true variables of one.
    pub fn best(&self) -> Option<(Best, Vec<Var>)> {
        self.pass.best()
    }
}
