//! What a search knows about a system, and why.
//!
//! Invariant: each entry of the trail follows from the constraints and the entries before it, or is
//! an assumption. When a contradiction is met, the trail is unwound and only the entries that it
//! needed go into the proof log. An assumption that it did not need is dropped with its whole case.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::combination::{Combination, Multipliers, grouped};
use crate::kernel::constraint::{Constraint, Lit, System, Var};
use crate::kernel::proof::{Step, Weights};
use crate::run::Run;

/// A proof that the current case has no solution.
#[derive(Clone, Debug)]
pub struct Contradiction {
    /// The last step first.
    steps: VecDeque<Step>,
    /// The fixed literals that the steps rely on.
    needs: FxHashSet<Lit>,
}

impl Contradiction {
    /// From one closing step, and the literals that it relies on.
    pub fn new(step: Step, needs: impl IntoIterator<Item = Lit>) -> Self {
        Self { steps: [step].into(), needs: needs.into_iter().collect() }
    }
}

#[derive(Clone, Debug)]
enum Reason {
    Assumed,
    Forced(Multipliers),
    /// The opposite was assumed, and refuted.
    Case(Contradiction),
    /// It is the image of this literal, under the symmetry of this number.
    Mirrored(usize, Lit),
}

#[derive(Clone, Debug)]
struct Entry {
    literals: Vec<Lit>,
    reason: Reason,
}

/// The least and greatest values that a given constraint can still take.
#[derive(Clone, Copy, Debug)]
struct Range {
    least: i64,
    greatest: i64,
    heaviest: i64,
    queued: bool,
}

/// A system, with the constraints and values derived so far.
#[derive(Clone)]
pub struct Trail<'a> {
    system: Arc<Cow<'a, System>>,
    lemmas: Vec<(Step, Constraint)>,
    lemma_numbers: FxHashMap<Step, u32>,
    values: Vec<Option<bool>>,
    /// For a fixed variable, its entry in the trail.
    entry_of: Vec<u32>,
    trail: Vec<Entry>,
    depth: usize,
    /// The given constraints of each variable with its coefficients there, from
    /// `uses[first_use[v]]` on.
    uses: Vec<(u32, i64)>,
    first_use: Vec<usize>,
    ranges: Vec<Range>,
    queue: VecDeque<u32>,
    /// Automorphisms of the system, each as the images of the variables.
    symmetries: Vec<Vec<Var>>,
    /// Roughly the bytes of the proof log, or `None` once none is kept.
    proof_bytes: Option<u64>,
    fixed_count: usize,
    /// Whether the solution that is all fixed has been reported.
    is_passed_over: bool,
}

impl<'a> Trail<'a> {
    pub fn new(system: &'a System) -> Self {
        Self::of(Cow::Borrowed(system))
    }

    pub fn owning(system: System) -> Self {
        Self::of(Cow::Owned(system))
    }

    fn of(system: Cow<'a, System>) -> Self {
        let places = system.variables as usize + 1;
        let mut first_use = vec![0; places + 1];
        system
            .constraints
            .iter()
            .flat_map(Constraint::terms)
            .for_each(|term| first_use[term.0.index()] += 1);
        (1..=places).for_each(|variable| first_use[variable] += first_use[variable - 1]);
        let mut uses = vec![(0, 0); first_use[places]];
        let mut ranges = vec![
            Range { least: 0, greatest: 0, heaviest: 0, queued: true };
            system.constraints.len()
        ];
        for (number, (constraint, range)) in
            system.constraints.iter().zip(&mut ranges).enumerate().rev()
        {
            for &(variable, coefficient) in constraint.terms() {
                first_use[variable.index()] -= 1;
                uses[first_use[variable.index()]] = (number as u32, coefficient);
                range.least += coefficient.min(0);
                range.greatest += coefficient.max(0);
                range.heaviest = range.heaviest.max(coefficient.abs());
            }
        }
        Self {
            lemmas: Vec::new(),
            lemma_numbers: FxHashMap::default(),
            values: vec![None; places],
            entry_of: vec![0; places],
            trail: Vec::new(),
            depth: 0,
            uses,
            first_use,
            ranges,
            queue: (0..system.constraints.len() as u32).collect(),
            system: Arc::new(system),
            symmetries: Vec::new(),
            proof_bytes: Some(0),
            fixed_count: 0,
            is_passed_over: false,
        }
    }

    pub fn system(&self) -> &System {
        &self.system
    }

    /// From now on no steps are kept, and a finished proof is empty.
    pub fn forget_proof(&mut self) {
        self.proof_bytes = None;
    }

    pub fn proof_bytes(&self) -> Option<u64> {
        self.proof_bytes
    }

    /// Fails if the proof log has outgrown the run's memory.
    pub fn require_memory(&self, run: &Run) -> crate::kernel::error::Result<()> {
        self.proof_bytes
            .filter(|&bytes| bytes > 1 << 24)
            .map_or(Ok(()), |bytes| run.require_memory(bytes))
    }

    /// Lets [`Self::mirror`] use these automorphisms of the system.
    pub fn use_symmetries(&mut self, symmetries: Vec<Vec<Var>>) {
        self.symmetries = symmetries;
    }

    /// Tightens a given constraint that no lemma cites. All that followed from it still does.
    pub fn raise_lower_limit(&mut self, number: u32, lower: i64) {
        if self.constraint(number).lower < Some(lower) {
            Arc::make_mut(&mut self.system).to_mut().constraints[number as usize].lower =
                Some(lower);
            self.ranges[number as usize].queued = true;
            self.queue.push_back(number);
        }
    }

    /// The number of constraints, given and added.
    pub fn constraint_count(&self) -> u32 {
        (self.system.constraints.len() + self.lemmas.len()) as u32
    }

    pub fn constraint(&self, number: u32) -> &Constraint {
        let given = &self.system.constraints;
        given.get(number as usize).unwrap_or_else(|| &self.lemmas[number as usize - given.len()].1)
    }

    /// Adds the constraint that a `cut`, `clique` or `round` step justifies, once, and returns its
    /// number.
    pub fn add_lemma(&mut self, step: Step, constraint: Constraint) -> u32 {
        let next = self.constraint_count();
        let number = *self.lemma_numbers.entry(step.clone()).or_insert(next);
        if number == next {
            self.lemmas.push((step, constraint));
        }
        number
    }

    /// The `round` step for a linear combination, with its constraint. The variables that `flip`
    /// names are rounded as `1 - x`.
    pub fn rounded(
        &self,
        multipliers: &Multipliers,
        divisor: i64,
        flip: impl Fn(Var) -> bool,
    ) -> (Step, Constraint) {
        let Combination { terms, mut lower } = self.combine(multipliers);
        let divide = |number: i128| -(-number).div_euclid(i128::from(divisor)) as i64;
        let (mut flipped, mut rounded) = (Vec::new(), Vec::new());
        for (literal, weight) in terms {
            let is_flipped = weight % i128::from(divisor) != 0 && flip(literal.var());
            flipped.extend(is_flipped.then_some(literal.var()));
            if is_flipped != literal.is_positive() {
                rounded.push((literal, divide(weight)));
            } else {
                lower -= weight;
                rounded.push((!literal, divide(-weight)));
            }
        }
        (
            Step::Round { weights: grouped(multipliers), divisor, flipped },
            Constraint::new(rounded, Some(divide(lower)), None),
        )
    }

    /// The `saturate` step for a linear combination, with its result.
    pub fn saturated(&self, multipliers: &Multipliers, weakened: Vec<Var>) -> (Step, Constraint) {
        let Combination { mut terms, mut lower } = self.combine(multipliers);
        let is_weakened = |term: &mut (Lit, i128)| weakened.binary_search(&term.0.var()).is_ok();
        lower -= terms.extract_if(.., is_weakened).map(|term| term.1).sum::<i128>();
        let terms =
            terms.into_iter().map(|(literal, weight)| (literal, weight.min(lower.max(0)) as i64));
        let constraint = Constraint::new(terms, Some(lower.max(0) as i64), None);
        (Step::Saturate { weights: grouped(multipliers), weakened }, constraint)
    }

    pub fn value(&self, literal: impl Into<Lit>) -> Option<bool> {
        let literal = literal.into();
        self.values[literal.var().index()].map(|value| value == literal.is_positive())
    }

    /// The true literals, in the order in which they were fixed.
    pub fn fixed(&self) -> impl Iterator<Item = Lit> + '_ {
        self.trail.iter().flat_map(|entry| entry.literals.iter().copied())
    }

    pub fn fixed_count(&self) -> usize {
        self.fixed_count
    }

    fn assumptions(&self) -> impl Iterator<Item = Lit> + '_ {
        let assumed = self.trail.iter().filter(|entry| matches!(entry.reason, Reason::Assumed));
        assumed.map(|entry| entry.literals[0])
    }

    /// The number of open assumptions.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn assume(&mut self, literal: Lit) {
        self.depth += 1;
        self.push(Entry { literals: vec![literal], reason: Reason::Assumed });
    }

    /// Withdraws the latest assumption, and all that followed it.
    pub fn retract(&mut self) {
        while self.pop().is_some_and(|entry| !matches!(entry.reason, Reason::Assumed)) {}
    }

    fn push(&mut self, entry: Entry) {
        for &literal in &entry.literals {
            self.values[literal.var().index()] = Some(literal.is_positive());
            self.entry_of[literal.var().index()] = self.trail.len() as u32;
            self.shift_ranges(literal, 1);
        }
        self.fixed_count += entry.literals.len();
        self.trail.push(entry);
    }

    fn pop(&mut self) -> Option<Entry> {
        let entry = self.trail.pop()?;
        self.fixed_count -= entry.literals.len();
        self.is_passed_over = false;
        self.depth -= usize::from(matches!(entry.reason, Reason::Assumed));
        for &literal in &entry.literals {
            self.values[literal.var().index()] = None;
            self.shift_ranges(literal, -1);
        }
        Some(entry)
    }

    /// Narrows the ranges of a literal's constraints as it is fixed (`sign` 1), or widens them
    /// again (-1).
    fn shift_ranges(&mut self, literal: Lit, sign: i64) {
        let variable = literal.var().index();
        for &(number, coefficient) in
            &self.uses[self.first_use[variable]..self.first_use[variable + 1]]
        {
            let range = &mut self.ranges[number as usize];
            if (coefficient > 0) == literal.is_positive() {
                range.least += sign * coefficient.abs();
            } else {
                range.greatest -= sign * coefficient.abs();
            }
            if sign > 0 && !std::mem::replace(&mut range.queued, true) {
                self.queue.push_back(number);
            }
        }
    }

    /// Fixes all that the given constraints force, one constraint at a time.
    pub fn propagate(&mut self) -> Result<(), Contradiction> {
        let system = self.system.clone();
        while let Some(number) = self.queue.pop_front() {
            self.ranges[number as usize].queued = false;
            let (constraint, range) =
                (&system.constraints[number as usize], self.ranges[number as usize]);
            let spares = [
                (1, constraint.lower.map(|lower| range.greatest - lower)),
                (-1, constraint.upper.map(|upper| upper - range.least)),
            ];
            for (weight, spare) in spares {
                let Some(spare) = spare.filter(|&spare| spare < range.heaviest || spare < 0) else {
                    continue;
                };
                if spare < 0 {
                    self.force(vec![(number, weight)])?;
                } else if range.least < range.greatest {
                    let forced = constraint
                        .terms()
                        .iter()
                        .filter(|term| term.1.abs() > spare && self.value(term.0).is_none());
                    let literals: Vec<_> =
                        forced.map(|term| term.0.lit(term.1 * weight > 0)).collect();
                    if !literals.is_empty() {
                        self.push(Entry {
                            literals,
                            reason: Reason::Forced(vec![(number, weight)]),
                        });
                        // The constraint is queued again, and its other limit is then read afresh.
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn combine(&self, multipliers: &Multipliers) -> Combination {
        Combination::new(
            multipliers.iter().map(|&(number, weight)| (self.constraint(number), weight)),
            self.system.variables,
        )
    }

    fn image(&self, symmetry: usize, literal: Lit) -> Lit {
        self.symmetries[symmetry][literal.var().index() - 1].lit(literal.is_positive())
    }

    /// The `mirror` step, and the literals that it relies on.
    fn mirroring(&self, symmetry: usize, literal: Lit) -> (Step, Vec<Lit>) {
        let needs =
            self.assumptions().map(|assumed| self.image(symmetry, assumed)).chain([literal]);
        (Step::Mirror { images: self.symmetries[symmetry].clone(), literal }, needs.collect())
    }

    /// Orbital fixing: under a symmetry that keeps the assumptions true, what follows from them
    /// follows for its image too. Says whether that fixed anything.
    pub fn mirror(&mut self) -> Result<bool, Contradiction> {
        let before = self.fixed_count;
        for symmetry in 0..self.symmetries.len() {
            if !self
                .assumptions()
                .all(|assumed| self.value(self.image(symmetry, assumed)) == Some(true))
            {
                continue;
            }
            for literal in self.fixed().collect::<Vec<_>>() {
                let image = self.image(symmetry, literal);
                match self.value(image) {
                    None => self.push(Entry {
                        literals: vec![image],
                        reason: Reason::Mirrored(symmetry, literal),
                    }),
                    Some(true) => {}
                    Some(false) => {
                        let (step, needs) = self.mirroring(symmetry, literal);
                        return Err(Contradiction::new(step, needs.into_iter().chain([!image])));
                    }
                }
            }
        }
        Ok(self.fixed_count > before)
    }

    /// Marks the solution that is all fixed as reported, and says whether it was already.
    pub fn pass_over(&mut self) -> bool {
        std::mem::replace(&mut self.is_passed_over, true)
    }

    /// Ends a case whose one solution has been reported. That is no proof.
    pub fn exhausted(&self) -> Contradiction {
        Contradiction { steps: VecDeque::new(), needs: self.assumptions().collect() }
    }

    /// The step for some multipliers, if a proof is kept.
    fn logged(
        &self,
        multipliers: &Multipliers,
        step: impl FnOnce(Weights) -> Step,
    ) -> Option<Step> {
        self.proof_bytes.map(|_| step(grouped(multipliers)))
    }

    /// The contradiction that a linear combination of constraints gives, if it gives one.
    pub fn refute(&self, multipliers: &Multipliers) -> Option<Contradiction> {
        let sum = self.combine(multipliers);
        let spare = sum.spare(|literal| self.value(literal) != Some(false));
        (spare < 0).then(|| self.refutation(multipliers, &sum, spare))
    }

    fn refutation(
        &self,
        multipliers: &Multipliers,
        sum: &Combination,
        spare: i128,
    ) -> Contradiction {
        let steps =
            self.logged(multipliers, |weights| Step::Refute { weights }).into_iter().collect();
        Contradiction { steps, needs: self.needs(sum, -spare - 1).into_iter().collect() }
    }

    /// The same, but resting on every fixed value in the sum, which can be easier to read.
    pub fn refute_plainly(&self, multipliers: &Multipliers) -> Option<Contradiction> {
        let needs = self.needs(&self.combine(multipliers), 0).into_iter().collect();
        self.refute(multipliers).map(|contradiction| Contradiction { needs, ..contradiction })
    }

    /// Fixes all that a linear combination of constraints forces, and says whether that was
    /// anything.
    pub fn force(&mut self, multipliers: Multipliers) -> Result<bool, Contradiction> {
        let sum = self.combine(&multipliers);
        let spare = sum.spare(|literal| self.value(literal) != Some(false));
        if spare < 0 {
            return Err(self.refutation(&multipliers, &sum, spare));
        }
        let forced = sum.terms.iter().filter(|term| term.1 > spare && self.value(term.0).is_none());
        let literals: Vec<_> = forced.map(|term| term.0).collect();
        let any = !literals.is_empty();
        if any {
            self.push(Entry { literals, reason: Reason::Forced(multipliers) });
        }
        Ok(any)
    }

    /// The fixed literals that hold a sum down, less the latest ones of total weight up to
    /// `excess`.
    fn needs(&self, sum: &Combination, mut excess: i128) -> Vec<Lit> {
        let mut lost: Vec<_> =
            sum.terms.iter().filter(|term| self.value(term.0) == Some(false)).collect();
        lost.sort_by_key(|term| std::cmp::Reverse(self.entry_of[term.0.var().index()]));
        lost.retain(|term| {
            let dispensable = term.1 <= excess;
            excess -= if dispensable { term.1 } else { 0 };
            !dispensable
        });
        lost.into_iter().map(|term| !term.0).collect()
    }

    /// Closes the innermost case that the contradiction needs, and fixes the opposite of its
    /// assumption. If it needs none, returns the finished proof.
    pub fn close(&mut self, mut contradiction: Contradiction) -> Option<Vec<Step>> {
        self.count_bytes(contradiction.steps.front());
        while let Some(Entry { mut literals, reason }) = self.pop() {
            literals.retain(|literal| contradiction.needs.remove(literal));
            if literals.is_empty() {
                continue;
            }
            match reason {
                Reason::Assumed => {
                    let step = self.proof_bytes.map(|_| Step::Assume { literal: literals[0] });
                    contradiction.steps.extend(step);
                    self.push(Entry {
                        literals: vec![!literals[0]],
                        reason: Reason::Case(contradiction),
                    });
                    return None;
                }
                Reason::Forced(multipliers) => {
                    let sum = self.combine(&multipliers);
                    let spare = sum.spare(|literal| self.value(literal) != Some(false));
                    let place = |literal: &Lit| {
                        sum.terms.partition_point(|term| term.0.var() < literal.var())
                    };
                    let lightest = literals
                        .iter()
                        .map(|literal| sum.terms[place(literal)].1)
                        .min()
                        .unwrap_or(0);
                    contradiction.needs.extend(self.needs(&sum, lightest - spare - 1));
                    let step =
                        self.logged(&multipliers, |weights| Step::Force { weights, literals });
                    self.count_bytes(step.as_ref());
                    contradiction.steps.extend(step);
                }
                Reason::Mirrored(symmetry, source) => {
                    let (step, needs) = self.mirroring(symmetry, source);
                    contradiction.needs.extend(needs);
                    contradiction.steps.extend(self.proof_bytes.map(|_| step));
                }
                Reason::Case(mut case) => {
                    // Moving the shorter list keeps a deep tree from taking quadratic time.
                    if case.steps.len() > contradiction.steps.len() {
                        std::mem::swap(&mut case.steps, &mut contradiction.steps);
                        case.steps
                            .into_iter()
                            .rev()
                            .for_each(|step| contradiction.steps.push_front(step));
                    } else {
                        contradiction.steps.extend(case.steps);
                    }
                    contradiction.needs.extend(case.needs);
                }
            }
        }
        let steps = contradiction.steps.into_iter().rev().filter(|_| self.proof_bytes.is_some());
        Some(self.with_lemmas(steps.collect()))
    }

    fn count_bytes(&mut self, step: Option<&Step>) {
        if let (Some(bytes), Some(Step::Force { weights, .. } | Step::Refute { weights })) =
            (&mut self.proof_bytes, step)
        {
            *bytes += 200 + weights.iter().map(|group| 56 + 4 * group.1.len() as u64).sum::<u64>();
        }
    }

    /// The steps for every lemma and every fixed value, with no assumption open, and then `more`.
    /// They are numbered for a system that has `extra` further constraints at its end.
    pub fn derivation(&self, extra: u32, more: impl IntoIterator<Item = Step>) -> Vec<Step> {
        let forced = self.trail.iter().filter_map(|entry| match &entry.reason {
            Reason::Forced(multipliers) => Some(Step::Force {
                weights: grouped(multipliers),
                literals: entry.literals.clone(),
            }),
            _ => None,
        });
        let lemmas = self.lemmas.iter().map(|lemma| lemma.0.clone());
        let mut steps: Vec<_> = lemmas.chain(forced).chain(more).collect();
        let is_lemma = |number: &&mut u32| **number as usize >= self.system.constraints.len();
        steps
            .iter_mut()
            .flat_map(cited_constraints)
            .filter(is_lemma)
            .for_each(|number| *number += extra);
        steps
    }

    /// Puts the lemmas that the steps cite before them, numbered without gaps.
    fn with_lemmas(&self, mut steps: Vec<Step>) -> Vec<Step> {
        let given = self.system.constraints.len() as u32;
        let lemma = |number: u32| self.lemmas[(number - given) as usize].0.clone();
        let mut pending: Vec<u32> = steps
            .iter_mut()
            .flat_map(cited_constraints)
            .map(|number| *number)
            .filter(|&number| number >= given)
            .collect();
        let mut cited = BTreeSet::new();
        while let Some(number) = pending.pop() {
            if number >= given && cited.insert(number) {
                pending.extend(cited_constraints(&mut lemma(number)).map(|number| *number));
            }
        }
        let cited: Vec<u32> = cited.into_iter().collect();
        let mut proof: Vec<Step> = cited.iter().map(|&number| lemma(number)).chain(steps).collect();
        for number in
            proof.iter_mut().flat_map(cited_constraints).filter(|number| **number >= given)
        {
            *number = given + cited.partition_point(|other| other < number) as u32;
        }
        proof
    }
}

fn cited_constraints(step: &mut Step) -> Box<dyn Iterator<Item = &mut u32> + '_> {
    match step {
        Step::Round { weights, .. }
        | Step::Saturate { weights, .. }
        | Step::Force { weights, .. }
        | Step::Refute { weights } => Box::new(weights.iter_mut().flat_map(|group| &mut group.1)),
        Step::Lrat { constraints, .. } | Step::Part { constraints, .. } => {
            Box::new(constraints.iter_mut())
        }
        Step::Tree { rows, tallies, .. } => {
            let tallied = tallies.iter_mut().flat_map(|x| x.sum.iter_mut().chain([&mut x.budget]));
            Box::new(rows.iter_mut().chain(tallied))
        }
        Step::Cut { .. }
        | Step::Clique { .. }
        | Step::Assume { .. }
        | Step::Mirror { .. }
        | Step::Sweep { .. } => Box::new(std::iter::empty()),
    }
}
