//! The clauses, with two watched literals each, and the 0/1 sums, with their slack.

use super::state::{Conflict, Inference, Literal, Reason, State};

/// The conflicts before the learnt clauses are first halved, and how much longer each later wait is.
const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_GROWTH: u64 = 300;
/// A learnt clause that spans this few levels is kept for good.
const MOST_PRECIOUS_GLUE: u32 = 2;
/// One that spans this few is kept while it is used.
const MOST_USEFUL_GLUE: u32 = 6;

/// Stands for the place of a clause of two literals, which lives in its watches alone.
const BINARY: u32 = u32::MAX;
/// A clause is its length, then twice its glue plus 1 if it has been used, then its literals. One
/// that was not learnt has a glue of 0.
const HEADER: usize = 2;

#[derive(Clone, Copy)]
struct Watch {
    /// If this literal is true, the clause need not be read.
    blocker: Literal,
    clause: u32,
}

#[derive(Default)]
pub struct Clauses {
    arena: Vec<Literal>,
    /// For each literal, the clauses to look at when it becomes false.
    watches: Vec<Vec<Watch>>,
    reductions: u64,
    last_reduction: u64,
}

impl Clauses {
    pub fn add_variable(&mut self) {
        self.watches.extend([Vec::new(), Vec::new()]);
    }

    /// Watches the first two literals. Returns the reason that it gives for the first.
    pub fn add(&mut self, literals: &[Literal], glue: u32) -> Reason {
        let clause = if literals.len() == 2 { BINARY } else { self.arena.len() as u32 };
        self.watches[literals[0].index()].push(Watch { blocker: literals[1], clause });
        self.watches[literals[1].index()].push(Watch { blocker: literals[0], clause });
        if clause == BINARY {
            return Reason::Literal(!literals[1]);
        }
        self.arena.extend([Literal(literals.len() as u32), Literal(2 * glue + 1)]);
        self.arena.extend_from_slice(literals);
        Reason::Clause(clause)
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        &self.arena[clause as usize + HEADER..][..self.arena[clause as usize].index()]
    }

    pub fn note_use(&mut self, clause: u32) {
        self.arena[clause as usize + 1].0 |= 1;
    }

    /// Looks at the clauses that watch a literal which has become false.
    pub fn propagate(&mut self, falsified: Literal, state: &mut State) -> Inference {
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let (mut next, mut kept, mut result) = (0, 0, Ok(()));
        state.work += 12 + 2 * watches.len() as u64;
        while let Some(&Watch { blocker, clause }) = watches.get(next) {
            watches[kept] = watches[next];
            (next, kept) = (next + 1, kept + 1);
            if state.is_true(blocker) {
                continue;
            }
            if clause == BINARY {
                result = state.imply(blocker, Reason::Literal(!falsified));
            } else {
                let length = self.arena[clause as usize].index();
                let literals = &mut self.arena[clause as usize + HEADER..][..length];
                let other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
                watches[kept - 1].blocker = other;
                state.work += 16;
                if state.is_true(other) {
                    continue;
                }
                literals[0] = other;
                if let Some(place) = literals[2..].iter().position(|&x| !state.is_false(x)) {
                    literals[1] = std::mem::replace(&mut literals[2 + place], falsified);
                    self.watches[literals[1].index()].push(Watch { blocker: other, clause });
                    kept -= 1;
                    state.work += place as u64;
                    continue;
                }
                literals[1] = falsified;
                state.work += length as u64;
                result = state.imply(other, Reason::Clause(clause));
            }
            if result.is_err() {
                break;
            }
        }
        watches.drain(kept..next);
        self.watches[falsified.index()] = watches;
        result
    }

    /// Forgets the less promising half of the learnt clauses. Those that are reasons stay.
    pub fn reduce_if_due(&mut self, conflicts: u64, state: &mut State) {
        if conflicts < self.last_reduction + FIRST_REDUCTION + REDUCTION_GROWTH * self.reductions {
            return;
        }
        (self.reductions, self.last_reduction) = (self.reductions + 1, conflicts);
        state.work += 2 * self.arena.len() as u64 + 4 * self.watches.len() as u64;
        let after = |&clause: &usize| Some(clause + HEADER + self.arena.get(clause)?.index());
        let all = std::iter::successors(Some(0), after).take_while(|&at| at < self.arena.len());
        let all = Vec::from_iter(all.map(|clause| clause as u32));
        let is_reason = |clause: u32| {
            let first = self.literals(clause)[0];
            let reason = state.assigned[first.variable()].reason;
            state.is_true(first) && matches!(reason, Reason::Clause(of) if of == clause)
        };

        let mut candidates = Vec::new();
        for &clause in &all {
            let Literal(word) = self.arena[clause as usize + 1];
            let (glue, is_used) = (word / 2, word % 2 == 1);
            if glue > if is_used { MOST_USEFUL_GLUE } else { MOST_PRECIOUS_GLUE }
                && !is_reason(clause)
            {
                candidates.push((!is_used, glue, self.literals(clause).len(), clause));
            }
        }
        candidates.sort_unstable();
        let mut dropped = Vec::from_iter(candidates[candidates.len() / 2..].iter().map(|x| x.3));
        dropped.sort_unstable();
        let kept = all.into_iter().filter(|clause| dropped.binary_search(clause).is_err());
        let kept = Vec::from_iter(kept.map(|clause| (clause as usize, is_reason(clause))));

        self.watches.iter_mut().for_each(|watches| watches.retain(|watch| watch.clause == BINARY));
        let old = std::mem::take(&mut self.arena);
        for (clause, is_reason) in kept {
            let (literals, moved) =
                (&old[clause + HEADER..][..old[clause].index()], self.arena.len());
            let reason = self.add(literals, old[clause + 1].0 / 2);
            self.arena[moved + 1].0 &= !1;
            if is_reason {
                state.assigned[literals[0].variable()].reason = reason;
            }
        }
    }
}

/// "The true literals weigh at least so much."
pub struct Weighted {
    /// The heaviest first.
    pub terms: Box<[(Literal, i64)]>,
    /// The weight that may be false in all.
    room: i64,
    /// That, less the weight of the false literals that have been propagated.
    pub slack: i64,
}

impl Weighted {
    pub fn new(mut terms: Vec<(Literal, i64)>, least: i64) -> Self {
        terms.sort_by_key(|term| std::cmp::Reverse(term.1));
        let room = terms.iter().map(|term| term.1).sum::<i64>() - least;
        Self { terms: terms.into(), room, slack: room }
    }

    pub fn tighten(&mut self, by: i64) {
        (self.room, self.slack) = (self.room.saturating_sub(by), self.slack.saturating_sub(by));
    }

    /// `number` is its own.
    pub fn propagate(&self, number: u32, state: &mut State) -> Inference {
        if self.slack < 0 {
            return Err(Conflict(Literal::FALSE, Reason::Weighted(number)));
        }
        for &(literal, _) in self.terms.iter().take_while(|term| term.1 > self.slack) {
            state.work += 2;
            if state.value(literal) == 0 {
                state.assign(literal, Reason::Weighted(number));
            }
        }
        Ok(())
    }

    /// Enough of the literals that were false, the heaviest first, to leave no room for `implied`.
    pub fn explain(
        &self,
        implied: Literal,
        before: usize,
        state: &State,
        causes: &mut Vec<Literal>,
    ) {
        let mut lost = self.terms.iter().find(|term| term.0 == implied).map_or(0, |term| term.1);
        for &(literal, weight) in &self.terms {
            if lost > self.room {
                break;
            }
            if state.was_true(!literal, before) {
                causes.push(!literal);
                lost += weight;
            }
        }
    }
}
