//! What is assigned, and why: the literals, and the bounds of the integers.
//!
//! An integer has *steps*, which are literals that say "it is at least v". If it has one for each of
//! its values, its bounds just follow those. A wider integer's bound may lie between steps. It is
//! then an *event* with causes of its own, which conflict analysis always replaces by those causes.

use std::collections::VecDeque;
use std::ops::{Neg, Not};

/// A bound that has moved this often in one level is then moved only by large strides. Two wide
/// integers could otherwise push each other one unit at a time.
const MOST_SMALL_STRIDES: u32 = 32;
/// A large stride is at least the integer's range over this.
const LARGE_STRIDE: u64 = 16;

/// Twice a variable, plus 1 if it is negated. Variable 0 is true, and the inputs follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(pub u32);

impl Literal {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn new(variable: usize, is_positive: bool) -> Self {
        Self(2 * variable as u32 + u32::from(!is_positive))
    }

    pub fn of_input(input: u32) -> Self {
        Self::new(input as usize + 1, true)
    }

    pub fn variable(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// An integer or its negative. So an upper bound is the lower bound of another view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u32);

impl Neg for View {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A true literal, or an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause(u32);

const EVENT: u32 = 1 << 31;

impl From<Literal> for Cause {
    fn from(literal: Literal) -> Self {
        Self(literal.0)
    }
}

impl Cause {
    /// The literal, or else the number of the event.
    pub fn literal(self) -> Result<Literal, usize> {
        if self.0 < EVENT { Ok(Literal(self.0)) } else { Err((self.0 - EVENT) as usize) }
    }
}

/// A run of stored causes. Several inferences may share one, each without a cause of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Causes {
    start: u32,
    end: u32,
    /// One more than the place that is left out, or 0.
    skipped: u32,
}

impl Causes {
    pub fn without(self, place: usize) -> Self {
        Self { skipped: self.start + place as u32 + 1, ..self }
    }
}

/// What a propagator needs to explain an inference later.
pub type Note = [u32; 3];

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    /// A decision, or the other value of one that is exhausted.
    None,
    Literal(Literal),
    Clause(u32),
    Weighted(u32),
    Causes(Causes),
    /// The propagator of this number will explain it, from the note of that number.
    Asked(u32, u32),
}

/// A literal that is false, and the reason that it must be true.
#[derive(Clone, Copy, Debug)]
pub struct Conflict(pub Literal, pub Reason);

/// Nothing, or a conflict.
pub type Inference = Result<(), Conflict>;

#[derive(Clone, Copy)]
pub struct Assigned {
    pub level: u32,
    pub place: u32,
    pub reason: Reason,
}

/// When a propagator runs: the kinds come in this order.
#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    Cheap,
    Moderate,
    /// Only while such propagators have had less than their share of the work, and at the end.
    Costly,
}

/// A propagator, and a tag that it is told when it is woken.
pub type Waker = (u32, Option<u32>);

struct Bound {
    least: i64,
    cause: Cause,
    /// "The view is at least this", in order.
    steps: Vec<(i64, Literal)>,
    has_all_steps: bool,
    wakers: Vec<Waker>,
    /// The latest level in which it moved, by its stamp, and how often.
    moves: (u64, u32),
}

pub struct Agenda {
    pub cost: Cost,
    is_queued: bool,
    pub tags: Vec<u32>,
}

/// The lengths of the stacks when a level began.
#[derive(Clone, Copy)]
struct Mark {
    trail: usize,
    undo: usize,
    causes: usize,
    events: usize,
    notes: usize,
}

#[derive(Default)]
pub struct State {
    /// For each literal: 1 if it is true, -1 if it is false, and otherwise 0.
    values: Vec<i8>,
    pub assigned: Vec<Assigned>,
    pub trail: Vec<Literal>,
    marks: Vec<Mark>,
    /// Differs each time that a level is begun or returned to.
    stamp: u64,
    bounds: Vec<Bound>,
    undo: Vec<(View, i64, Cause)>,
    causes: Vec<Cause>,
    pub events: Vec<Causes>,
    pub notes: Vec<Note>,
    pub agendas: Vec<Agenda>,
    queues: [VecDeque<u32>; 3],
    /// The propagator that is running.
    pub running: u32,
    pub work: u64,
}

impl State {
    pub fn add_variable(&mut self) -> Literal {
        self.values.extend([0, 0]);
        self.assigned.push(Assigned { level: 0, place: 0, reason: Reason::None });
        Literal::new(self.assigned.len() - 1, true)
    }

    pub fn add_integer(&mut self, [least, most]: [i64; 2], has_all_steps: bool) -> View {
        for least in [least, -most] {
            let (cause, (steps, wakers, moves)) = (Literal::TRUE.into(), Default::default());
            self.bounds.push(Bound { least, cause, steps, has_all_steps, wakers, moves });
        }
        View(self.bounds.len() as u32 - 2)
    }

    /// Gives a view its steps, which are in order.
    pub fn set_steps(&mut self, view: View, steps: Vec<(i64, Literal)>) {
        self.bounds[view.0 as usize].steps = steps;
    }

    /// The step that says "at least `least`", or else the steps below and above it.
    pub fn steps_around(&self, view: View, least: i64) -> Result<Literal, (Literal, Literal)> {
        let Bound { steps, has_all_steps, .. } = &self.bounds[view.0 as usize];
        let (lower, higher) = steps.split_at(steps.partition_point(|step| step.0 < least));
        let above = higher.first().map_or(Literal::FALSE, |step| step.1);
        match *has_all_steps || higher.first().is_some_and(|step| step.0 == least) {
            true => Ok(above),
            false => Err((lower.last().map_or(Literal::TRUE, |step| step.1), above)),
        }
    }

    pub fn insert_step(&mut self, view: View, least: i64, literal: Literal) {
        let steps = &mut self.bounds[view.0 as usize].steps;
        steps.insert(steps.partition_point(|step| step.0 < least), (least, literal));
    }

    pub fn add_propagator(&mut self, cost: Cost) -> u32 {
        self.agendas.push(Agenda { cost, is_queued: false, tags: Vec::new() });
        let number = self.agendas.len() as u32 - 1;
        self.wake((number, None));
        number
    }

    /// Wakes a propagator whenever the view's lower bound rises.
    pub fn watch(&mut self, view: View, waker: Waker) {
        self.bounds[view.0 as usize].wakers.push(waker);
    }

    #[inline]
    pub fn value(&self, literal: Literal) -> i8 {
        self.values[literal.index()]
    }

    #[inline]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.value(literal) > 0
    }

    #[inline]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.value(literal) < 0
    }

    /// Whether it was true before this place of the trail.
    #[inline]
    pub fn was_true(&self, literal: Literal, before: usize) -> bool {
        self.is_true(literal) && (self.assigned[literal.variable()].place as usize) < before
    }

    pub fn is_complete(&self) -> bool {
        self.trail.len() == self.assigned.len()
    }

    pub fn level(&self) -> usize {
        self.marks.len()
    }

    pub fn decision(&self, level: usize) -> Literal {
        self.trail[self.marks[level - 1].trail]
    }

    pub fn decide(&mut self, literal: Literal) {
        self.marks.push(Mark {
            trail: self.trail.len(),
            undo: self.undo.len(),
            causes: self.causes.len(),
            events: self.events.len(),
            notes: self.notes.len(),
        });
        self.stamp += 1;
        self.assign(literal, Reason::None);
    }

    /// For a literal that has no value.
    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        self.values[literal.index()] = 1;
        self.values[(!literal).index()] = -1;
        let (level, place) = (self.marks.len() as u32, self.trail.len() as u32);
        self.assigned[literal.variable()] = Assigned { level, place, reason };
        self.trail.push(literal);
    }

    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Reason) -> Inference {
        match self.value(literal) {
            0 => self.assign(literal, reason),
            ..0 => return Err(Conflict(literal, reason)),
            _ => {}
        }
        Ok(())
    }

    /// The same, where the running propagator will explain it from the note.
    pub fn imply_noting(&mut self, literal: Literal, note: Note) -> Inference {
        self.notes.push(note);
        self.imply(literal, Reason::Asked(self.running, self.notes.len() as u32 - 1))
    }

    /// The length of the trail at the end of a level that has been passed.
    pub fn end_of(&self, level: usize) -> usize {
        self.marks[level].trail
    }

    /// Goes back to the end of an earlier level.
    pub fn backtrack(&mut self, level: usize) {
        let mark = self.marks[level];
        for literal in self.trail.drain(mark.trail..) {
            self.values[literal.index()] = 0;
            self.values[(!literal).index()] = 0;
        }
        for (view, least, cause) in self.undo.drain(mark.undo..).rev() {
            let bound = &mut self.bounds[view.0 as usize];
            (bound.least, bound.cause) = (least, cause);
        }
        self.causes.truncate(mark.causes);
        self.events.truncate(mark.events);
        self.notes.truncate(mark.notes);
        self.marks.truncate(level);
        self.stamp += 1;
    }

    /// Nothing at the root is ever explained, so its causes need not be kept.
    pub fn forget_root_causes(&mut self) {
        if self.marks.is_empty() {
            self.causes.clear();
            self.notes.clear();
        }
    }

    pub fn store(&mut self, causes: impl IntoIterator<Item = Cause>) -> Causes {
        let start = self.causes.len() as u32;
        self.causes.extend(causes);
        Causes { start, end: self.causes.len() as u32, skipped: 0 }
    }

    /// Stores the causes of the views' lower bounds, in order, and then one more.
    pub fn store_bounds(&mut self, views: impl IntoIterator<Item = View>, more: Literal) -> Causes {
        let start = self.causes.len() as u32;
        self.causes.extend(views.into_iter().map(|view| self.bounds[view.0 as usize].cause));
        self.causes.push(more.into());
        Causes { start, end: self.causes.len() as u32, skipped: 0 }
    }

    pub fn causes(&self, Causes { start, end, skipped }: Causes) -> impl Iterator<Item = Cause> {
        (start..end).filter(move |place| place + 1 != skipped).map(|at| self.causes[at as usize])
    }

    #[inline]
    pub fn least(&self, view: View) -> i64 {
        self.bounds[view.0 as usize].least
    }

    #[inline]
    pub fn most(&self, view: View) -> i64 {
        -self.least(-view)
    }

    /// Why the view has its lower bound.
    pub fn cause(&self, view: View) -> Cause {
        self.bounds[view.0 as usize].cause
    }

    /// Infers that the view is at least `least`.
    pub fn raise(&mut self, view: View, least: i64, causes: Causes) -> Inference {
        let (most, bound) = (self.most(view), &mut self.bounds[view.0 as usize]);
        if least <= bound.least {
            return Ok(());
        }
        if bound.has_all_steps {
            let step = bound.steps.get(bound.steps.partition_point(|step| step.0 < least));
            let step = step.map_or(Literal::FALSE, |step| step.1);
            return self.imply(step, Reason::Causes(causes));
        }
        if least > most {
            let all = Vec::from_iter(self.causes(causes).chain([self.cause(-view)]));
            return Err(Conflict(Literal::FALSE, Reason::Causes(self.store(all))));
        }
        // Once the operands of an integer are fixed, one of its bounds takes half its range or more,
        // and the other then all that is left. So no integer stays loose for this.
        bound.moves = (self.stamp, if bound.moves.0 == self.stamp { bound.moves.1 + 1 } else { 0 });
        let is_small = least.abs_diff(bound.least) < most.abs_diff(bound.least) / LARGE_STRIDE;
        if is_small && bound.moves.1 > MOST_SMALL_STRIDES {
            return Ok(());
        }
        let passed = bound.steps[..bound.steps.partition_point(|step| step.0 <= least)].last();
        let passed = passed.map_or(Literal::TRUE, |step| step.1);
        let mut cause = Literal::TRUE.into();
        if !self.marks.is_empty() {
            cause = Cause(EVENT + self.events.len() as u32);
            self.events.push(causes);
        }
        self.follow(view, least, cause)?;
        self.imply(passed, Reason::Causes(causes))
    }

    /// Moves a bound after its cause.
    #[inline]
    pub fn follow(&mut self, view: View, least: i64, cause: Cause) -> Inference {
        if least <= self.least(view) {
            return Ok(());
        }
        if least > self.most(view) {
            let both = self.store([cause, self.cause(-view)]);
            return Err(Conflict(Literal::FALSE, Reason::Causes(both)));
        }
        let bound = &mut self.bounds[view.0 as usize];
        if !self.marks.is_empty() {
            self.undo.push((view, bound.least, bound.cause));
        }
        (bound.least, bound.cause) = (least, cause);
        for place in 0..bound.wakers.len() {
            self.wake(self.bounds[view.0 as usize].wakers[place]);
        }
        Ok(())
    }

    #[inline]
    pub fn wake(&mut self, (propagator, tag): Waker) {
        let agenda = &mut self.agendas[propagator as usize];
        agenda.tags.extend(tag);
        if !std::mem::replace(&mut agenda.is_queued, true) {
            self.queues[agenda.cost as usize].push_back(propagator);
        }
    }

    /// The next propagator that has been woken, of the least cost.
    pub fn next_propagator(&mut self, with_costly: bool) -> Option<u32> {
        let queues = &mut self.queues[..2 + usize::from(with_costly)];
        let next = queues.iter_mut().find_map(VecDeque::pop_front)?;
        self.agendas[next as usize].is_queued = false;
        Some(next)
    }

    /// After a conflict. The costly propagators may have been woken at earlier levels, and stay.
    pub fn clear_queues(&mut self) {
        while let Some(propagator) = self.next_propagator(false) {
            self.agendas[propagator as usize].tags.clear();
        }
    }
}
