//! A solver's derived clauses, trimmed and renumbered into LRAT.
//!
//! Every hint names an earlier clause, so one backward pass from the empty clause finds all that
//! it rests on. Deletions are left out: keeping a clause never makes a step wrong.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::kernel::constraint::Lit;
use crate::kernel::error::{Result, ensure};
use crate::run::Run;

/// Marks the number of a derived clause. The formula may still grow, so they are numbered apart.
const DERIVED: u32 = 1 << 31;

/// The formula's clauses and the derived ones are each numbered from 0.
#[derive(Default)]
pub struct Derivation {
    /// The number of the formula's clauses.
    pub originals: u32,
    originals_seen: u32,
    /// Our number for each of the solver's.
    numbers: FxHashMap<u64, u32>,
    literals: Vec<Lit>,
    hints: Vec<u32>,
    /// Where each derived clause ends in `literals` and `hints`.
    ends: Vec<(usize, usize)>,
    has_unknown_hint: bool,
    is_complete: bool,
}

impl Derivation {
    pub fn new(originals: usize) -> Self {
        Self { originals: originals as u32, ..Self::default() }
    }

    /// Records the solver's number for the next clause of the formula.
    pub fn add_original(&mut self, id: u64) {
        self.numbers.insert(id, self.originals_seen);
        self.originals_seen += 1;
    }

    pub fn add_derived(
        &mut self,
        id: u64,
        clause: impl IntoIterator<Item = Lit>,
        hints: impl IntoIterator<Item = u64>,
    ) {
        if self.is_complete {
            return;
        }
        let start = self.literals.len();
        self.literals.extend(clause);
        for hint in hints {
            match self.numbers.get(&hint) {
                Some(&number) => self.hints.push(number),
                None => self.has_unknown_hint = true,
            }
        }
        self.numbers.insert(id, DERIVED + self.ends.len() as u32);
        self.ends.push((self.literals.len(), self.hints.len()));
        self.is_complete = self.literals.len() == start;
    }

    /// About the memory that the steps take when written out.
    pub fn bytes(&self) -> usize {
        16 * (self.literals.len() + self.hints.len()) + 64 * self.numbers.len()
    }

    /// Fails once the run must stop, or the steps would outgrow its memory when written out.
    pub fn check(&self, run: &Run) -> Result<()> {
        let bytes = self.bytes();
        // Finding the memory limit costs more than a small proof does.
        if bytes > 1 << 20 {
            run.require_memory(bytes as u64)?;
        }
        run.check()
    }

    fn step(&self, index: usize) -> (&[Lit], &[u32]) {
        let start = index.checked_sub(1).map_or((0, 0), |before| self.ends[before]);
        let end = self.ends[index];
        (&self.literals[start.0..end.0], &self.hints[start.1..end.1])
    }

    /// The steps that the empty clause rests on, as LRAT lines.
    pub fn lines(&self) -> Result<Vec<String>> {
        ensure!(self.is_complete, Failed, "the solver's proof does not reach the empty clause");
        ensure!(!self.has_unknown_hint, Failed, "the solver's proof cites an unknown clause");
        let derived = |number: u32| number.checked_sub(DERIVED).map(|index| index as usize);
        let mut needed = vec![false; self.ends.len()];
        needed[self.ends.len() - 1] = true;
        for index in (0..self.ends.len()).rev() {
            if needed[index] {
                let cited = self.step(index).1.iter().filter_map(|&hint| derived(hint));
                cited.for_each(|earlier| needed[earlier] = true);
            }
        }
        let mut ids = vec![0; self.ends.len()];
        let mut lines = Vec::new();
        for index in (0..self.ends.len()).filter(|&index| needed[index]) {
            ids[index] = i64::from(self.originals) + lines.len() as i64 + 1;
            let (clause, hints) = self.step(index);
            let hints =
                hints.iter().map(|&hint| derived(hint).map_or(i64::from(hint) + 1, |i| ids[i]));
            let mut line = ids[index].to_string();
            for number in
                clause.iter().map(|x| x.to_dimacs().into()).chain([0]).chain(hints).chain([0])
            {
                write!(line, " {number}").expect("writing to a string cannot fail");
            }
            lines.push(line);
        }
        Ok(lines)
    }
}
