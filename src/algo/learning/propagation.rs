//! Adding the plain constraints, and propagating everything to a fixed point.

use super::Learner;
use super::clauses::Weighted;
use super::propagators::Propagator;
use super::state::{Conflict, Cost, Inference, Literal, Reason, View, Waker};

/// The costly propagators get at most the work of all else over this, until the assignment is full.
const COSTLY_SHARE: u64 = 2;
/// An at-most-one of this few literals is written as clauses.
const MOST_IN_PAIRS: usize = 3;

#[derive(Clone, Copy)]
pub enum Hook {
    AtMostOne(u32),
    /// A 0/1 sum loses this weight.
    Weighted(u32, i64),
    /// The literal is a step of the view.
    Step(View, i64),
    Wake(Waker),
}

impl Learner {
    /// At the root.
    pub(super) fn add_clause(&mut self, mut literals: Vec<Literal>) {
        if literals.iter().any(|&literal| self.state.is_true(literal)) {
            return;
        }
        literals.retain(|&literal| !self.state.is_false(literal));
        literals.sort_unstable();
        literals.dedup();
        self.state.work += 40 + 10 * literals.len() as u64;
        match literals[..] {
            [] => self.is_exhausted = true,
            [only] => self.state.assign(only, Reason::None),
            _ if literals.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => drop(self.clauses.add(&literals, 0)),
        }
    }

    /// The same sum with positive weights on different variables that have no value, and the
    /// constant that this leaves over.
    fn normalised(&self, terms: Vec<(Literal, i64)>) -> (Vec<(Literal, i64)>, i64) {
        let (mut positive, mut constant) = (Vec::with_capacity(terms.len()), 0);
        for (literal, weight) in terms {
            match self.state.value(literal) {
                0 if literal.is_positive() => positive.push((literal, weight)),
                0 => {
                    positive.push((!literal, -weight));
                    constant += weight;
                }
                value => constant += i64::from(value > 0) * weight,
            }
        }
        positive.sort_unstable();
        let mut terms = Vec::with_capacity(positive.len());
        for same in positive.chunk_by(|a, b| a.0 == b.0) {
            let weight: i64 = same.iter().map(|term| term.1).sum();
            terms.extend(
                (weight != 0)
                    .then(|| (if weight > 0 { same[0].0 } else { !same[0].0 }, weight.abs())),
            );
            constant += weight.min(0);
        }
        (terms, constant)
    }

    /// "If the condition holds, the true literals weigh at least so much." Before any propagation.
    pub(super) fn add_sum(&mut self, terms: Vec<(Literal, i64)>, least: i64, condition: Literal) {
        let (mut terms, constant) = self.normalised(terms);
        let mut least = least - constant;
        if condition != Literal::TRUE && least > 0 {
            terms.push((!condition, least));
            let constant;
            (terms, constant) = self.normalised(terms);
            least -= constant;
        }
        terms.iter_mut().for_each(|term| term.1 = term.1.min(least));
        let room = terms.iter().map(|term| term.1).sum::<i64>() - least;
        let literals = || terms.iter().map(|term| term.0);
        if least <= 0 {
        } else if terms.iter().all(|term| term.1 == least) {
            self.add_clause(literals().collect());
        } else if terms.iter().all(|term| term.1 <= room && room < 2 * term.1) {
            self.add_at_most_one(literals().map(|literal| !literal).collect());
        } else {
            self.add_weighted(terms, least);
        }
    }

    /// For a sum whose limit will rise. Returns its number, and the limit that it has now.
    pub(super) fn add_open_sum(&mut self, terms: Vec<(Literal, i64)>) -> (u32, i64) {
        let (terms, constant) = self.normalised(terms);
        (self.add_weighted(terms, 0), constant)
    }

    fn add_weighted(&mut self, terms: Vec<(Literal, i64)>, least: i64) -> u32 {
        let number = self.weighted.len() as u32;
        self.state.work += 40 * terms.len() as u64;
        for &(literal, weight) in &terms {
            self.hooks[(!literal).index()].push(Hook::Weighted(number, weight));
        }
        self.weighted.push(Weighted::new(terms, least));
        self.is_exhausted |= self.check_weighted(number).is_err();
        number
    }

    pub(super) fn check_weighted(&mut self, number: u32) -> Inference {
        self.weighted[number as usize].propagate(number, &mut self.state)
    }

    fn add_at_most_one(&mut self, literals: Vec<Literal>) {
        if literals.len() <= MOST_IN_PAIRS {
            for (place, &first) in literals.iter().enumerate() {
                literals[..place].iter().for_each(|&second| self.add_clause(vec![!first, !second]));
            }
            return;
        }
        let hook = Hook::AtMostOne(self.at_most_ones.len() as u32);
        self.state.work += 30 * literals.len() as u64;
        literals.iter().for_each(|literal| self.hooks[literal.index()].push(hook));
        self.at_most_ones.push(literals.into());
    }

    pub(super) fn add_propagator(&mut self, propagator: impl Propagator + 'static) {
        let number = self.state.add_propagator(propagator.cost());
        let (literals, views) = propagator.watched();
        self.state.work += 30 * (literals.len() + views.len()) as u64;
        for (literal, tag) in literals {
            self.hooks[literal.index()].push(Hook::Wake((number, tag)));
        }
        views.into_iter().for_each(|(view, tag)| self.state.watch(view, (number, tag)));
        self.propagators.push(Box::new(propagator));
    }

    /// Says whether it reached a fixed point before the work came to `end`.
    pub(super) fn propagate(&mut self, end: u64) -> Result<bool, Conflict> {
        while self.state.work < end {
            self.propagate_literals()?;
            let is_due =
                self.state.level() == 0 || COSTLY_SHARE * self.costly_work <= self.state.work;
            match self.state.next_propagator(is_due) {
                Some(next) => self.run_propagator(next)?,
                None => {
                    // What is put off, or is woken only by nearby changes, has the last word.
                    let count = self.propagators.len() * usize::from(self.state.is_complete());
                    let before = self.state.work;
                    for number in 0..count {
                        self.state.running = number as u32;
                        self.propagators[number].confirm(&mut self.state)?;
                    }
                    self.costly_work += self.state.work - before;
                    let Some(next) = self.state.next_propagator(false) else { return Ok(true) };
                    self.run_propagator(next)?;
                }
            }
        }
        Ok(false)
    }

    fn run_propagator(&mut self, number: u32) -> Inference {
        let before = self.state.work;
        self.state.forget_root_causes();
        self.state.running = number;
        self.state.work += 15;
        let result = self.propagators[number as usize].propagate(&mut self.state);
        if self.state.agendas[number as usize].cost == Cost::Costly {
            self.costly_work += self.state.work - before;
        }
        result
    }

    fn propagate_literals(&mut self) -> Inference {
        while let Some(&literal) = self.state.trail.get(self.head) {
            self.head += 1;
            // Every sum must lose its weight, even after a conflict, since backtracking returns it.
            let mut result = Ok(());
            for &hook in &self.hooks[literal.index()] {
                self.state.work += 5;
                match hook {
                    Hook::Weighted(number, weight) => {
                        let sum = &mut self.weighted[number as usize];
                        sum.slack -= weight;
                        result = result.and_then(|()| sum.propagate(number, &mut self.state));
                    }
                    _ if result.is_err() => {}
                    Hook::AtMostOne(number) => {
                        let all = &self.at_most_ones[number as usize];
                        self.state.work += 2 * all.len() as u64;
                        let mut others = all.iter().filter(|&&other| other != literal);
                        result = others
                            .try_for_each(|&x| self.state.imply(!x, Reason::Literal(literal)));
                    }
                    Hook::Step(view, least) => {
                        result = self.state.follow(view, least, literal.into())
                    }
                    Hook::Wake(waker) => self.state.wake(waker),
                }
            }
            result?;
            self.clauses.propagate(!literal, &mut self.state)?;
        }
        Ok(())
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        if level >= self.state.level() {
            return;
        }
        let end = self.state.end_of(level);
        for (place, &literal) in self.state.trail.iter().enumerate().skip(end) {
            self.order.release(literal);
            if place < self.head && !self.weighted.is_empty() {
                for hook in &self.hooks[literal.index()] {
                    if let Hook::Weighted(number, weight) = *hook {
                        self.weighted[number as usize].slack += weight;
                    }
                }
            }
        }
        self.state.work += 12 * (self.state.trail.len() - end) as u64;
        self.head = self.head.min(end);
        self.state.backtrack(level);
    }
}
