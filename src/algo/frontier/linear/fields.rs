//! Each constraint's partial sum as a field of bits, and what each variable does to the fields.
//!
//! States are made equal wherever they have the same completions. Sums that leave the rest of a
//! constraint the same freedom become one sum. And constraints that say "at least one" or "at most
//! one" of the same remaining variables become one constraint, since the strictest of them implies
//! the others.
//!
//! A partial solution's score is kept with a Lagrangian bound on its future added in: the best that
//! each later variable can do at its reduced cost, plus each constraint's multiplier times its
//! partial sum less its limit. That bound depends on the state alone and is 0 at the end. So it
//! changes no comparison within a state and no final score, and a score under the floor stays
//! there.

use rustc_hash::FxHashMap;

use super::masks::Masks;
use crate::kernel::constraint::{Constraint, Var};

/// The 64-bit words of the widest state.
pub const MAX_WORDS: usize = 6;
/// Sums below this are replaced through a table.
const TABLED_SUMS: u64 = 16;
/// The table that leaves each sum as it is.
const UNCHANGED: u64 = 0xFEDC_BA98_7654_3210;

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline(always)]
    fn get(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask
    }

    #[inline(always)]
    fn set(self, state: &mut [u64], sum: u64) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | sum << self.shift;
    }
}

/// What one variable does to one constraint.
struct Update {
    constraint: usize,
    multiplier: i64,
    field: Field,
    /// The gain if the variable is false, and if it is true.
    gains: [u64; 2],
    /// The sums from which the constraint can still hold.
    viable: (u64, u64),
    /// The sums from which it is sure to. They all become the first of them.
    safe: (u64, u64),
    /// Four bits for each small sum: the least one that has the same completions.
    alike: u64,
    /// Whether this is the constraint's last variable, so that its bits are cleared for another
    /// constraint.
    closes: bool,
}

impl Update {
    /// The sum afterwards and the change of score, unless the constraint fails.
    #[inline(always)]
    fn apply(&self, before: u64, value: bool) -> Option<(u64, i64)> {
        let mut sum = before + self.gains[usize::from(value)];
        if sum < self.viable.0 || sum > self.viable.1 {
            return None;
        }
        if self.closes {
            sum = 0;
        } else if self.safe.0 <= sum && sum <= self.safe.1 {
            sum = self.safe.0;
        } else if sum < TABLED_SUMS {
            sum = self.alike >> (4 * sum) & (TABLED_SUMS - 1);
        }
        Some((sum, self.multiplier * (sum as i64 - before as i64)))
    }
}

/// Hands one constraint's bit over to another that has the same variables left.
struct Merge {
    from: Field,
    to: Field,
    /// The constraints of `from` and `to`, and their multipliers until now. The second takes both.
    constraints: [usize; 2],
    multipliers: [i64; 2],
    /// The value of the bit that is the harder to complete.
    strict: u64,
}

pub struct Step {
    pub variable: Var,
    weight: i64,
    /// For each value: the updates of single bits, and the rest of the change of score.
    masks: [Masks; 2],
    updates: Vec<Update>,
    merges: Vec<Merge>,
}

impl Step {
    pub fn new(variable: Var, weight: i64) -> Self {
        Self {
            variable,
            weight,
            masks: Default::default(),
            updates: Vec::new(),
            merges: Vec::new(),
        }
    }

    /// Roughly the nanoseconds of [`Self::apply`] for both values.
    pub fn work(&self) -> u64 {
        (10 + 6 * self.updates.len() + 4 * self.merges.len()) as u64
    }

    /// Moves the updates of single bits into the masks, apart from bits that pass to or from a
    /// wider field in this step. A bit that passes to another constraint has two updates, in order.
    fn mask_single_bits(&mut self) {
        let mut wide = [0; MAX_WORDS];
        for Update { field, .. } in self.updates.iter().filter(|update| update.field.mask > 1) {
            wide[field.word] |= field.mask << field.shift;
        }
        let is_single = |x: &mut Update| x.field.mask == 1 && x.field.get(&wide) == 0;
        let mut singles: Vec<_> = self.updates.extract_if(.., is_single).collect();
        self.updates.shrink_to_fit();
        let bit = |update: &Update| (update.field.word, update.field.shift);
        singles.sort_by_key(bit);
        for updates in singles.chunk_by(|a, b| bit(a) == bit(b)) {
            for (masks, value) in self.masks.iter_mut().zip([false, true]) {
                let fate = |old| {
                    updates.iter().try_fold((old, 0), |(sum, score), update| {
                        update.apply(sum, value).map(|(sum, more)| (sum, score + more))
                    })
                };
                masks.add(updates[0].field.word, updates[0].field.shift, [0, 1].map(fate));
            }
        }
    }

    /// The state after the variable takes a value and the change of score, unless that breaks a
    /// constraint.
    #[inline(always)]
    pub fn apply<const WORDS: usize>(
        &self,
        state: &[u64; WORDS],
        value: bool,
    ) -> Option<([u64; WORDS], i64)> {
        let (mut state, mut score) = self.masks[usize::from(value)].apply(state)?;
        for update in &self.updates {
            let (sum, change) = update.apply(update.field.get(&state), value)?;
            update.field.set(&mut state, sum);
            score += change;
        }
        for merge in &self.merges {
            let (from, to) = (merge.from.get(&state), merge.to.get(&state));
            let joint = if from == merge.strict { from } else { to };
            merge.to.set(&mut state, joint);
            merge.from.set(&mut state, 0);
            score += merge.multipliers[0] * (joint as i64 - from as i64)
                + merge.multipliers[1] * (joint as i64 - to as i64);
        }
        Some((state, score))
    }
}

/// A constraint as a sum of positive weights, each gained at one value of its variable.
struct Normalised {
    /// Its place among the given constraints.
    number: usize,
    /// The step and the weight of each variable, in order. A negative weight is gained at false.
    terms: Vec<(usize, i64)>,
    total: i64,
    lower: i64,
    upper: Option<i64>,
}

impl Normalised {
    /// `None` if the constraint always holds.
    fn new(number: usize, constraint: &Constraint, step_of: &[usize]) -> Option<Self> {
        let mut terms: Vec<_> =
            constraint.terms().iter().map(|term| (step_of[term.0.index()], term.1)).collect();
        terms.sort_unstable();
        // A constraint with no terms is looked at in the first step.
        terms.resize(terms.len().max(1), (0, 0));
        let offset: i64 = terms.iter().map(|term| term.1.min(0)).sum();
        let total: i64 = terms.iter().map(|term| term.1.abs()).sum();
        let lower = constraint.lower.map_or(0, |lower| (lower - offset).max(0));
        let upper = constraint.upper.map(|upper| upper - offset).filter(|&upper| upper < total);
        (lower > 0 || upper.is_some()).then_some(Self { number, terms, total, lower, upper })
    }

    /// For "at least one" and "at most one": the partial sum that is the harder to complete.
    fn strict_bit(&self) -> Option<u64> {
        match (self.lower, self.upper) {
            (1, None) => Some(0),
            (0, Some(1)) => Some(1),
            _ => None,
        }
    }

    /// The table of [`Update::alike`], where bit t of `ahead` is set if the rest can gain t.
    fn alike(&self, ahead: u64) -> u64 {
        let completions: [u64; TABLED_SUMS as usize] = std::array::from_fn(|sum| {
            let from =
                |limit: i64| u64::MAX.unbounded_shl((limit - sum as i64).clamp(0, 64) as u32);
            ahead & from(self.lower) & !self.upper.map_or(0, |upper| from(upper + 1))
        });
        completions.iter().rev().fold(0, |table, own| {
            table << 4 | completions.iter().take_while(|&other| other != own).count() as u64
        })
    }
}

/// The constraint that keeps the bit for some last terms.
struct Keeper {
    number: usize,
    constraint: usize,
    field: Field,
    /// The step of its last term before them.
    ready: usize,
}

struct Planner<'a> {
    steps: &'a mut [Step],
    /// For each bit, the last step in which its latest constraint holds it.
    busy_until: [[Option<usize>; 64]; MAX_WORDS],
    words: usize,
    /// By the strict bit, a term, and the number of the keeper of the terms after it.
    keepers: FxHashMap<(u64, (usize, i64), usize), Keeper>,
}

/// How a sweep of the steps begins.
pub struct Start {
    /// The words of a state.
    pub words: usize,
    /// The bound on the whole score.
    pub score: i64,
}

/// Adds the constraints to the steps, each with its multiplier: positive on a lower limit, and
/// negative on an upper. `None` if a state would have too many words.
pub fn add_constraints(
    steps: &mut [Step],
    constraints: &[Constraint],
    step_of: &[usize],
    multipliers: &[i64],
) -> Option<Start> {
    let normalised = |(number, constraint)| Normalised::new(number, constraint, step_of);
    let mut constraints: Vec<_> = constraints.iter().enumerate().filter_map(normalised).collect();
    constraints.sort_by_key(|constraint| constraint.terms[0].0);
    let busy_until = [[None; 64]; MAX_WORDS];
    let mut planner = Planner { steps, busy_until, words: 1, keepers: FxHashMap::default() };
    constraints.iter().try_for_each(|constraint| planner.add(constraint))?;
    Some(Start { words: planner.words, score: price(steps, &constraints, multipliers) })
}

/// Hands out the multipliers, sets each step's scores, and returns the bound before the first.
fn price(steps: &mut [Step], constraints: &[Normalised], given: &[i64]) -> i64 {
    let (mut multipliers, mut limits) = (vec![0; given.len()], vec![0; given.len()]);
    let mut bound = 0;
    for &Normalised { number, lower, upper, .. } in constraints {
        // A limit that always holds has no multiplier. Constraints that merge have equal limits.
        (multipliers[number], limits[number]) = match (given[number], upper) {
            (1.., _) if lower > 0 => (given[number], lower),
            (..=-1, Some(upper)) => (given[number], upper),
            _ => (0, upper.unwrap_or(lower)),
        };
        bound -= multipliers[number] * limits[number];
    }
    for step in steps {
        let (mut reduced, mut released) = ([0, step.weight], 0);
        for update in &mut step.updates {
            update.multiplier = multipliers[update.constraint];
            (0..2)
                .for_each(|value| reduced[value] += update.multiplier * update.gains[value] as i64);
            released += i64::from(update.closes) * update.multiplier * limits[update.constraint];
        }
        for merge in &mut step.merges {
            merge.multipliers = merge.constraints.map(|constraint| multipliers[constraint]);
            multipliers[merge.constraints[1]] += merge.multipliers[0];
        }
        let best = reduced[0].max(reduced[1]);
        step.masks[0].score = released - best;
        step.masks[1].score = released - best + step.weight;
        step.mask_single_bits();
        bound += best;
    }
    bound
}

impl Planner<'_> {
    /// Constraints come in the order of their first steps, so one may take over bits that are clear
    /// by then.
    fn claim(&mut self, bits: usize, first: usize, clear_from: usize) -> Option<Field> {
        let is_free = |until: &Option<usize>| until.is_none_or(|until| until <= first);
        let mut fields =
            (0..MAX_WORDS).flat_map(|word| (0..=64 - bits).map(move |shift| (word, shift)));
        let (word, shift) = fields.find(|&(word, shift)| {
            self.busy_until[word][shift..shift + bits].iter().all(is_free)
        })?;
        self.busy_until[word][shift..shift + bits].fill(Some(clear_from));
        self.words = self.words.max(word + 1);
        Some(Field { word, shift: shift as u32, mask: (1 << bits) - 1 })
    }

    fn add(&mut self, constraint: &Normalised) -> Option<()> {
        let (terms, strict) = (&constraint.terms[..], constraint.strict_bit());
        // The constraint is on its own up to the longest run of last terms that an earlier
        // constraint has too.
        let (mut own, mut number, mut handover) = (terms.len(), 0, None);
        while let Some(strict) = strict.filter(|_| own > 1)
            && let Some(keeper) = self.keepers.get(&(strict, terms[own - 1], number))
        {
            (own, number) = (own - 1, keeper.number);
            handover =
                Some((keeper.ready.max(terms[own - 1].0), keeper.field, keeper.constraint, strict));
        }
        let (first, last) = (terms[0].0, terms[terms.len() - 1].0);
        let largest =
            if first == last { 0 } else { constraint.upper.unwrap_or(constraint.lower).max(0) };
        let bits = (64 - largest.leading_zeros()) as usize;
        // A merge comes after its step's updates.
        let field = self.claim(bits, first, handover.map_or(last, |handover| handover.0 + 1))?;
        if let Some((step, to, keeper, strict)) = handover {
            let (constraints, multipliers) = ([constraint.number, keeper], [0; 2]);
            self.steps[step].merges.push(Merge {
                from: field,
                to,
                constraints,
                multipliers,
                strict,
            });
        }
        for (strict, pair) in strict
            .into_iter()
            .flat_map(|strict| terms[..own].windows(2).rev().map(move |pair| (strict, pair)))
        {
            let keeper = Keeper {
                number: self.keepers.len() + 1,
                constraint: constraint.number,
                field,
                ready: pair[0].0,
            };
            let key = (strict, pair[1], std::mem::replace(&mut number, keeper.number));
            self.keepers.insert(key, keeper);
        }
        self.add_updates(constraint, own, field);
        Some(())
    }

    /// Adds the updates for a constraint's first `own` terms.
    fn add_updates(&mut self, constraint: &Normalised, own: usize, field: Field) {
        let range = |from: i64, to: i64| {
            if from.max(0) <= to { (from.max(0) as u64, to as u64) } else { (1, 0) }
        };
        let Normalised { total, lower, upper, .. } = *constraint;
        let is_tabled = total < 64 && constraint.strict_bit().is_none();
        let (mut rest, mut ahead) = (0, is_tabled.then_some(1u64));
        for (place, &(step, weight)) in constraint.terms.iter().enumerate().rev() {
            if place < own {
                self.steps[step].updates.push(Update {
                    constraint: constraint.number,
                    multiplier: 0,
                    field,
                    gains: [(-weight).max(0) as u64, weight.max(0) as u64],
                    viable: range(lower - rest, upper.unwrap_or(total)),
                    safe: upper
                        .map_or((lower as u64, u64::MAX), |upper| range(lower, upper - rest)),
                    alike: ahead.map_or(UNCHANGED, |ahead| constraint.alike(ahead)),
                    closes: place + 1 == constraint.terms.len(),
                });
            }
            rest += weight.abs();
            ahead = ahead.map(|gains| gains | gains << weight.abs());
        }
    }
}
