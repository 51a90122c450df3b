//! One order and one set of multipliers, as a specification.

use super::fields::{self, MAX_WORDS, Start, Step};
use crate::algo::frontier::{Best, Maximum, Specification, Sweep, Transition, order};
use crate::algo::program::Program;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::Result;
use crate::run::Run;

/// With multipliers, scores are counted in so many parts.
const SCALE: i64 = 1 << 12;
/// Multipliers are dropped if a sum of their products could pass this.
const MAX_MAGNITUDE: f64 = (1u64 << 58) as f64;

/// A [`Sweep`] of a programme, whatever the size of its states.
pub trait Pass: Send {
    /// As [`Sweep::advance`], for about so many states.
    fn advance(
        &mut self,
        floor: Option<i64>,
        states: u64,
        max_states: usize,
        run: &Run,
    ) -> Result<bool>;

    /// The states of the current layer, and the steps left.
    fn extent(&self) -> (usize, usize);

    /// The states that it has taken through a step.
    fn visited(&self) -> u64;

    /// Roughly the nanoseconds of one more, which grow once a layer outgrows the processor's
    /// caches.
    fn work_per_state(&self) -> u64;

    /// As [`Sweep::best`], with the true variables of a solution.
    fn best(&self) -> Option<(Best, Vec<Var>)>;
}

/// A sweep at its first step; `None` if too many constraints are open at once. `order` holds each
/// variable once, and is not empty. Any multipliers give the right result.
pub fn start(
    program: &Program,
    order: &[Var],
    multipliers: Option<&[f64]>,
    traces: bool,
) -> Option<Box<dyn Pass>> {
    let constraints = &program.system.constraints;
    let (scale, multipliers) = match multipliers.filter(|&given| fits(program, given)) {
        Some(given) => (SCALE, given.iter().map(|y| (y * SCALE as f64).round() as i64).collect()),
        None => (1, vec![0; constraints.len()]),
    };
    let step = |&variable: &Var| Step::new(variable, scale * program.weights[variable.index()]);
    let mut steps: Vec<_> = order.iter().map(step).collect();
    let Start { words, score } =
        fields::add_constraints(&mut steps, constraints, &order::places(order), &multipliers)?;
    let plan = Plan { steps, scale, score };
    Some(match words {
        1 => Box::new(Sweep::new(Packed::<1>(plan), Maximum::default(), traces)),
        2 => Box::new(Sweep::new(Packed::<2>(plan), Maximum::default(), traces)),
        3 => Box::new(Sweep::new(Packed::<3>(plan), Maximum::default(), traces)),
        _ => Box::new(Sweep::new(Packed::<MAX_WORDS>(plan), Maximum::default(), traces)),
    })
}

/// Whether no score can overflow with these multipliers.
fn fits(program: &Program, multipliers: &[f64]) -> bool {
    let size = |constraint: &Constraint| {
        let terms = constraint.terms().iter().map(|term| term.1);
        terms.chain(constraint.lower).chain(constraint.upper).map(|x| (x as f64).abs()).sum::<f64>()
    };
    let priced = program.system.constraints.iter().zip(multipliers).map(|(x, y)| size(x) * y.abs());
    let weights = program.weights.iter().map(|&weight| (weight as f64).abs());
    priced.chain(weights).sum::<f64>() * (SCALE as f64) < MAX_MAGNITUDE
}

struct Plan {
    steps: Vec<Step>,
    scale: i64,
    /// The score and its bound before the first step.
    score: i64,
}

/// A plan whose partial sums fit in so many words.
struct Packed<const WORDS: usize>(Plan);

impl<const WORDS: usize> Pass for Sweep<Packed<WORDS>, Maximum> {
    fn advance(
        &mut self,
        floor: Option<i64>,
        states: u64,
        max_states: usize,
        run: &Run,
    ) -> Result<bool> {
        self.semiring.floor = floor.map(|floor| floor.saturating_mul(self.specification.0.scale));
        Sweep::advance(self, states, max_states, run)
    }

    fn extent(&self) -> (usize, usize) {
        (self.width(), self.steps_left())
    }

    fn visited(&self) -> u64 {
        self.work()
    }

    fn work_per_state(&self) -> u64 {
        let steps = &self.specification.0.steps;
        let step = steps.get(steps.len() - self.steps_left()).map_or(0, Step::work);
        let misses = self.width().max(1).ilog2().saturating_sub(13);
        step + 20 + 8 * WORDS as u64 + 25 * u64::from(misses)
    }

    fn best(&self) -> Option<(Best, Vec<Var>)> {
        let (Plan { steps, scale, .. }, (best, values)) =
            (&self.specification.0, Sweep::best(self)?);
        let chosen = steps.iter().zip(values).filter(|&(_, value)| value);
        let best = Best { score: best.score / scale, ..best };
        Some((best, chosen.map(|(step, _)| step.variable).collect()))
    }
}

impl<const WORDS: usize> Specification for Packed<WORDS> {
    type State = [u64; WORDS];
    type Choice = bool;

    /// The sweep counts states, and [`Pass::work_per_state`] says what one costs.
    const WORK_PER_STATE: u64 = 1;

    fn steps(&self) -> usize {
        self.0.steps.len()
    }

    fn start(&self) -> (Self::State, i64) {
        ([0; WORDS], self.0.score)
    }

    #[inline(always)]
    fn transitions(
        &self,
        step: usize,
        state: &Self::State,
        mut visit: impl FnMut(Transition<Self::State, bool>),
    ) {
        let step = &self.0.steps[step];
        for choice in [false, true] {
            if let Some((to, score)) = step.apply(state, choice) {
                visit(Transition { to: Some(to), choice, score, multiplicity: 1 });
            }
        }
    }

    /// The scores include their bound.
    fn most_after(&self, _step: usize) -> Option<i64> {
        Some(0)
    }
}
