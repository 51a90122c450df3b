//! The transfer matrix of a strip: a sweep whose steps repeat, written out once for every length.
//!
//! The sweep cycles through a few phases, each a sparse matrix from its states to the next one's.
//! A count is the number of walks from the first state to an accepting one. So the counts after
//! whole cycles are `u * M^n * v`, for a matrix M with as many rows as a phase has states. By the
//! theorem of Cayley and Hamilton, any linear combination of shifts of that sequence which vanishes
//! so many times in a row vanishes for ever: that is what proves a recurrence.

use std::hash::Hash;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::kernel::error::Result;
use crate::kernel::graph::Lists;
use crate::run::Run;

/// The states between two looks at the limits.
const STATES_PER_CHECK: usize = 1 << 12;
/// What a state takes while the matrix is built, beside its own bytes, with its transitions.
const BYTES_PER_STATE: usize = 64;

/// The states before one step of the cycle.
struct Phase {
    /// For each state, those of the next phase that it leads to, once for each way.
    successors: Lists,
    is_accepting: Vec<bool>,
}

/// The walks start in state 0 of phase 0, unless that phase is empty.
pub struct TransferMatrix(Vec<Phase>);

impl TransferMatrix {
    /// The states that can be reached and can lead to acceptance; or `None` if more than `most` can
    /// be reached.
    pub fn explore<S: Copy + Eq + Hash>(
        (start, phases): (S, usize),
        transitions: impl Fn(usize, &S, &mut dyn FnMut(S)),
        accepts: impl Fn(usize, &S) -> bool,
        most: usize,
        run: &Run,
    ) -> Result<Option<Self>> {
        let empty = || Phase { successors: Lists::with_capacity(0, 0), is_accepting: Vec::new() };
        let mut matrix: Vec<_> = (0..phases).map(|_| empty()).collect();
        let mut numbers: Vec<FxHashMap<S, u32>> = vec![FxHashMap::default(); phases];
        numbers[0].insert(start, 0);

        // The states that are new in one phase give all that are new in the next.
        let (mut fresh, mut found, mut targets) = (vec![start], 0, Vec::new());
        for index in (0..phases).cycle() {
            let (phase, numbers) = (&mut matrix[index], &mut numbers[(index + 1) % phases]);
            for state in std::mem::take(&mut fresh) {
                if found % STATES_PER_CHECK == 0 {
                    run.check()?;
                    run.require_memory((found * (3 * size_of::<S>() + BYTES_PER_STATE)) as u64)?;
                }
                found += 1;
                if found + fresh.len() > most {
                    return Ok(None);
                }
                transitions(index, &state, &mut |next| {
                    let unused = numbers.len() as u32;
                    let number = *numbers.entry(next).or_insert(unused);
                    fresh.extend((number == unused).then_some(next));
                    targets.push(number);
                });
                phase.successors.push(targets.drain(..));
                phase.is_accepting.push(accepts(index, &state));
            }
            if fresh.is_empty() {
                break;
            }
        }
        Self(matrix).without_dead_ends(run).map(Some)
    }

    fn after(&self, phase: usize) -> usize {
        (phase + 1) % self.0.len()
    }

    fn without_dead_ends(&self, run: &Run) -> Result<Self> {
        let mut is_live: Vec<_> = self.0.iter().map(|phase| phase.is_accepting.clone()).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            run.check()?;
            for (index, phase) in self.0.iter().enumerate().rev() {
                for state in 0..phase.is_accepting.len() {
                    let leads_on = |&next: &u32| is_live[self.after(index)][next as usize];
                    if !is_live[index][state]
                        && phase.successors.of(state as u32).iter().any(leads_on)
                    {
                        (is_live[index][state], has_grown) = (true, true);
                    }
                }
            }
        }
        let number = |is_live: &Vec<bool>| {
            let mut numbers = 0..;
            is_live.iter().map(|&is_live| if is_live { numbers.next() } else { None }).collect()
        };
        Ok(self.quotient(&is_live.iter().map(number).collect::<Vec<_>>()))
    }

    /// The same counts from fewer states: those whose futures are alike are merged (a
    /// bisimulation).
    pub fn lumped(&self, run: &Run) -> Result<Self> {
        let one_class = |phase: &Phase| vec![Some(0); phase.is_accepting.len()];
        let mut classes: Vec<Vec<Option<u32>>> = self.0.iter().map(one_class).collect();
        let mut has_split = true;
        while std::mem::take(&mut has_split) {
            for (index, phase) in self.0.iter().enumerate().rev() {
                run.check()?;
                let mut numbers = FxHashMap::default();
                let class = |(state, &is_accepting): (u32, &bool)| {
                    let after = &classes[self.after(index)];
                    let next = phase.successors.of(state).iter().map(|&next| after[next as usize]);
                    let mut future: Vec<_> = next.collect();
                    future.sort_unstable();
                    let unused = numbers.len() as u32;
                    Some(*numbers.entry((is_accepting, future)).or_insert(unused))
                };
                let refined: Vec<_> = (0..).zip(&phase.is_accepting).map(class).collect();
                has_split |= refined != classes[index];
                classes[index] = refined;
            }
        }
        Ok(self.quotient(&classes))
    }

    /// Keeps the first state of each class. Classes are numbered in the order of those.
    fn quotient(&self, classes: &[Vec<Option<u32>>]) -> Self {
        let phase = |(index, old): (usize, &Phase)| {
            let mut new =
                Phase { successors: Lists::with_capacity(0, 0), is_accepting: Vec::new() };
            let class_after = |&next: &u32| classes[self.after(index)][next as usize];
            for (state, &class) in classes[index].iter().enumerate() {
                if class == Some(new.successors.key_count()) {
                    new.successors
                        .push(old.successors.of(state as u32).iter().filter_map(class_after));
                    new.is_accepting.push(old.is_accepting[state]);
                }
            }
            new
        };
        Self(self.0.iter().enumerate().map(phase).collect())
    }

    pub fn phases(&self) -> usize {
        self.0.len()
    }

    /// The states before a step.
    pub fn states(&self, step: usize) -> usize {
        self.0[step % self.0.len()].is_accepting.len()
    }

    /// The additions in one step, on average.
    pub fn additions(&self) -> usize {
        self.0.iter().map(|phase| phase.successors.values().len()).sum::<usize>() / self.0.len()
    }

    pub fn walks(&self) -> Walks {
        let sources = |(index, phase): (usize, &Phase)| {
            let states = 0..phase.successors.key_count();
            let arcs =
                states.flat_map(|s| phase.successors.of(s).iter().map(move |&next| (next, s)));
            Lists::new(self.states(index + 1), arcs)
        };
        let accepting = |phase: &Phase| {
            (0..).zip(&phase.is_accepting).filter(|state| *state.1).map(|state| state.0).collect()
        };
        let mut current = Counts::default();
        (0..self.states(0)).for_each(|state| current.push(if state == 0 { &[1] } else { &[] }));
        Walks {
            sources: self.0.iter().enumerate().map(sources).collect(),
            accepting: self.0.iter().map(accepting).collect(),
            current,
            spare: Counts::default(),
            steps: 0,
        }
    }
}

/// A number for each state, as 64-bit limbs from the lowest, with none for zero.
#[derive(Default)]
struct Counts {
    ends: Vec<usize>,
    limbs: Vec<u64>,
}

impl Counts {
    fn of(&self, state: u32) -> &[u64] {
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.limbs[start..self.ends[state as usize]]
    }

    fn push(&mut self, limbs: &[u64]) {
        self.limbs.extend_from_slice(limbs);
        self.ends.push(self.limbs.len());
    }

    /// Appends the sum of the numbers that some states have in `other`.
    fn push_sum(&mut self, other: &Self, states: &[u32]) {
        let start = self.limbs.len();
        for term in states.iter().map(|&state| other.of(state)) {
            let (common, longer) = term.split_at(term.len().min(self.limbs.len() - start));
            let mut carry = false;
            for (sum, &limb) in self.limbs[start..].iter_mut().zip(common) {
                (*sum, carry) = sum.carrying_add(limb, carry);
            }
            self.limbs.extend_from_slice(longer);
            for sum in &mut self.limbs[start + common.len()..] {
                if !carry {
                    break;
                }
                (*sum, carry) = sum.overflowing_add(1);
            }
            if carry {
                self.limbs.push(1);
            }
        }
        self.ends.push(self.limbs.len());
    }
}

/// The number of walks to each state, after some steps.
pub struct Walks {
    /// For each step of the cycle and each state after it, the states that lead there.
    sources: Vec<Lists>,
    accepting: Vec<Vec<u32>>,
    current: Counts,
    spare: Counts,
    steps: usize,
}

impl Walks {
    /// The accepted walks of so many steps, which may not be fewer than at the last call.
    pub fn accepted(&mut self, steps: usize, run: &Run) -> Result<BigUint> {
        assert!(steps >= self.steps, "a sweep cannot go back");
        while self.steps < steps {
            run.check()?;
            run.require_memory(4 * size_of_val(self.current.limbs.as_slice()) as u64)?;
            let sources = &self.sources[self.steps % self.sources.len()];
            self.spare.ends.clear();
            self.spare.limbs.clear();
            for state in 0..sources.key_count() {
                self.spare.push_sum(&self.current, sources.of(state));
            }
            std::mem::swap(&mut self.current, &mut self.spare);
            self.steps += 1;
        }
        let mut total = Counts::default();
        total.push_sum(&self.current, &self.accepting[steps % self.accepting.len()]);
        let bytes: Vec<_> = total.limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect();
        Ok(BigUint::from_bytes_le(&bytes))
    }
}
