//! Learning a clause from a conflict, at the first unique implication point.
//!
//! The clause is the conflict resolved with reasons, each of which follows from the model. A literal
//! is then dropped if the others imply it.

use super::Learner;
use super::state::{Cause, Conflict, Literal, Reason};

/// How far a literal's reasons are followed to show that it can be dropped.
const MOST_DEPTH: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Unseen,
    /// In the clause, or resolved away, or implied by what is in the clause.
    Seen,
    Needed,
}

#[derive(Default)]
pub struct Scratch {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// The true literals that explain the inference in hand.
    causes: Vec<Literal>,
    pending: Vec<Cause>,
    /// The latest conflict in which each event was met, and in which each level was.
    events: Vec<u64>,
    levels: Vec<u64>,
}

impl Learner {
    /// Adds to the scratch causes those of an inference that was made at this place of the trail.
    fn explain(&mut self, implied: Literal, reason: Reason, place: usize) {
        let (state, scratch) = (&mut self.state, &mut self.scratch);
        match reason {
            Reason::None => {}
            Reason::Literal(cause) => scratch.causes.push(cause),
            Reason::Clause(clause) => {
                self.clauses.note_use(clause);
                let others = self.clauses.literals(clause).iter().filter(|&&x| x != implied);
                scratch.causes.extend(others.map(|&other| !other));
            }
            Reason::Weighted(number) => {
                let sum = &self.weighted[number as usize];
                sum.explain(implied, place, state, &mut scratch.causes);
                state.work += 2 * sum.terms.len() as u64;
            }
            Reason::Asked(number, note) => {
                let (propagator, note) =
                    (&mut self.propagators[number as usize], state.notes[note as usize]);
                state.work += propagator.explain(note, place, state, &mut scratch.causes);
            }
            Reason::Causes(causes) => {
                scratch.events.resize(scratch.events.len().max(state.events.len()), 0);
                scratch.pending.extend(state.causes(causes));
                while let Some(cause) = scratch.pending.pop() {
                    state.work += 3;
                    match cause.literal() {
                        Ok(literal) => scratch.causes.push(literal),
                        // Its causes are already part of this conflict.
                        Err(event) if scratch.events[event] == self.conflicts => {}
                        Err(event) => {
                            scratch.events[event] = self.conflicts;
                            scratch.pending.extend(state.causes(state.events[event]));
                        }
                    }
                }
            }
        }
        state.work += 20;
    }

    fn level_of(&self, literal: Literal) -> usize {
        self.state.assigned[literal.variable()].level as usize
    }

    /// Leaves the conflict's literals in the scratch causes, and returns their highest level. A
    /// propagator that was put off may find a conflict of an earlier level than the present one.
    pub(super) fn conflict_level(&mut self, Conflict(literal, reason): Conflict) -> usize {
        if self.state.level() == 0 {
            return 0;
        }
        self.scratch.causes.clear();
        self.explain(literal, reason, self.state.trail.len());
        self.scratch.causes.push(!literal);
        self.scratch.causes.iter().map(|&cause| self.level_of(cause)).max().unwrap_or(0)
    }

    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.scratch.marks[literal.variable()] = mark;
        self.scratch.marked.push(literal.variable());
    }

    /// Learns from the conflict in the scratch causes, and goes back to where the clause implies
    /// something.
    pub(super) fn learn(&mut self, level: usize) {
        self.scratch.marks.resize(self.state.assigned.len(), Mark::Unseen);
        let (mut learnt, mut open, mut place) = (vec![Literal::TRUE], 0, self.state.trail.len());
        loop {
            while let Some(cause) = self.scratch.causes.pop() {
                if self.scratch.marks[cause.variable()] == Mark::Unseen && self.level_of(cause) > 0
                {
                    self.mark(cause, Mark::Seen);
                    self.order.bump(cause.variable());
                    self.state.work += 25;
                    if self.level_of(cause) == level { open += 1 } else { learnt.push(!cause) }
                }
            }
            let is_open = |&literal: &Literal| self.scratch.marks[literal.variable()] == Mark::Seen;
            place = self.state.trail[..place].iter().rposition(is_open).unwrap_or(0);
            let latest = self.state.trail[place];
            open -= 1;
            if open == 0 {
                learnt[0] = !latest;
                break;
            }
            self.explain(latest, self.state.assigned[latest.variable()].reason, place);
        }

        self.scratch.levels.resize(self.scratch.levels.len().max(level + 1), 0);
        let mut glue = 0;
        for &literal in &learnt {
            let level = self.state.assigned[literal.variable()].level as usize;
            glue += u32::from(
                std::mem::replace(&mut self.scratch.levels[level], self.conflicts)
                    != self.conflicts,
            );
        }
        let asserted = learnt[0];
        learnt.retain(|&literal| literal == asserted || !self.is_implied(!literal, 0));
        for variable in self.scratch.marked.drain(..) {
            self.scratch.marks[variable] = Mark::Unseen;
        }
        self.order.decay();

        let Some(second) = (1..learnt.len()).max_by_key(|&place| self.level_of(learnt[place]))
        else {
            self.backtrack(self.floor);
            return self.state.assign(asserted, Reason::Literal(Literal::TRUE));
        };
        learnt.swap(1, second);
        self.backtrack(self.level_of(learnt[1]).max(self.floor));
        let reason = self.clauses.add(&learnt, glue);
        self.state.assign(asserted, reason);
    }

    /// Whether a true literal follows from the clause's other literals, by reasons that are at hand.
    fn is_implied(&mut self, literal: Literal, depth: usize) -> bool {
        let (assigned, mark) =
            (self.state.assigned[literal.variable()], self.scratch.marks[literal.variable()]);
        if assigned.level == 0 || (depth > 0 && mark != Mark::Unseen) {
            return mark != Mark::Needed;
        }
        if depth > MOST_DEPTH || self.scratch.levels[assigned.level as usize] != self.conflicts {
            return false;
        }
        let start = self.scratch.causes.len();
        let is_plain = |causes| self.state.causes(causes).all(|cause| cause.literal().is_ok());
        let mut is_implied = match assigned.reason {
            Reason::None | Reason::Asked(..) => false,
            Reason::Causes(causes) => is_plain(causes),
            Reason::Weighted(number) => self.weighted[number as usize].terms.len() <= 32,
            Reason::Literal(_) | Reason::Clause(_) => true,
        };
        match assigned.reason {
            Reason::Clause(clause) => {
                self.scratch.causes.extend(self.clauses.literals(clause)[1..].iter().map(|&x| !x));
            }
            reason if is_implied => self.explain(literal, reason, assigned.place as usize),
            _ => {}
        }
        while is_implied && self.scratch.causes.len() > start {
            let cause = self.scratch.causes.pop().unwrap_or_default();
            self.state.work += 6;
            is_implied = self.is_implied(cause, depth + 1);
        }
        self.scratch.causes.truncate(start);
        if depth > 0 {
            self.mark(literal, if is_implied { Mark::Seen } else { Mark::Needed });
        }
        is_implied
    }
}
