//! The steps of a certificate, one by one.
//!
//! Invariant: each of the checker's constraints has an inequality in the log that is the same but
//! for terms on literals that are false in this scope; and unit propagation from the open
//! assumptions finds every value that the checker has fixed. So a `force` only has to put its sum
//! into the log, and a case is closed by the clause that forbids its assumptions.

use super::cuts::Cuts;
use super::log::{Derivation, Id, Log};
use super::{Sides, lrat};
use crate::kernel::check::refutation::{Check, Checker};
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::proof::part::part;
use crate::kernel::proof::{Step, Supposed, Weights};

/// The whole proof, or a part of it with its own numbering.
pub struct Scope<'a> {
    pub checker: Checker<'a>,
    pub sides: Vec<Sides>,
    /// The log's variable for each of the checker's.
    variables: Vec<Var>,
    /// What is assumed throughout.
    pub outer: Vec<Lit>,
    /// The assumption of each open case, and the inequalities that are of no use after it.
    cases: Vec<(Lit, Vec<Id>)>,
    /// The clause that closed the latest case.
    closing: Option<Id>,
}

impl<'a> Scope<'a> {
    pub fn new(checker: Checker<'a>, sides: Vec<Sides>) -> Self {
        let variables = Var::all(checker.system().variables).collect();
        Self { checker, sides, variables, outer: Vec::new(), cases: Vec::new(), closing: None }
    }

    /// A literal of the checker's as one of the log's.
    pub fn named(&self, literal: Lit) -> Lit {
        self.variables[literal.var().index() - 1].lit(literal.is_positive())
    }

    /// The negation of each assumption.
    pub fn excuses(&self) -> impl Iterator<Item = Lit> + '_ {
        self.outer.iter().chain(self.cases.iter().map(|case| &case.0)).map(|&literal| !literal)
    }

    /// Translates all the steps, and gives the clause that forbids the outer assumptions.
    pub fn refute(&mut self, log: &mut Log, steps: &[Step], cuts: Option<&Cuts>) -> Check<Id> {
        self.closing = None;
        for step in steps {
            let added = self.translate(log, step, cuts)?;
            self.sides.extend(Some(added).filter(|&added| added != [None; 2]));
            self.checker.apply(step)?;
        }
        // With no steps, the demand is impossible by itself.
        Ok(self.closing.unwrap_or_else(|| log.propagate(self.excuses(), &[])))
    }

    /// Gives the constraint that the step adds, if any.
    pub fn translate(&mut self, log: &mut Log, step: &Step, cuts: Option<&Cuts>) -> Check<Sides> {
        let lower = |id| Ok([Some(id), None]);
        match step {
            Step::Cut { vertices, inside, outside } => {
                return lower(
                    cuts.ok_or("a part has a cut")?.derive(log, vertices, *inside, *outside),
                );
            }
            Step::Clique { literals } => return Ok([None, Some(self.clique(log, literals))]),
            Step::Round { weights, divisor, flipped } => {
                return lower(log.derive(self.round(weights, divisor.unsigned_abs(), flipped)?));
            }
            Step::Saturate { weights, weakened } => {
                let weakened = weakened.iter().map(|&x| self.named(x.positive()).var());
                return lower(
                    log.derive(weakened.fold(self.sum(weights)?, Derivation::weakened).saturated()),
                );
            }
            Step::Mirror { .. } | Step::Tree { .. } | Step::Sweep { .. } => {
                return Err(format!("a `{}` step has no VeriPB form", step.rule()));
            }
            Step::Part { constraints, variables, supposed, steps } => {
                let negation = self.part(log, constraints, variables, supposed.as_ref(), steps)?;
                if negation.is_some() {
                    return Ok([None, negation]);
                }
                self.close(log, None);
            }
            Step::Force { weights, .. } => self.offer(log, weights)?,
            Step::Assume { literal } => self.cases.push((self.named(*literal), Vec::new())),
            Step::Refute { weights } => {
                self.offer(log, weights)?;
                self.close(log, None);
            }
            Step::Lrat { encoding, omitted, constraints, units, lines } => {
                let formula = lrat::Source { encoding: *encoding, omitted, constraints, units };
                let clause = lrat::translate(log, self, &formula, lines)?;
                self.close(log, Some(clause));
            }
        }
        Ok([None; 2])
    }

    fn sum(&self, weights: &Weights) -> Check<Derivation> {
        let mut sum = Derivation::default();
        for (weight, numbers) in weights {
            for &number in numbers {
                let side = self.sides[number as usize][usize::from(*weight <= 0)];
                sum = sum.plus(side.ok_or("a constraint lacks its limit")?, weight.unsigned_abs());
            }
        }
        Ok(sum)
    }

    /// Puts a sum where propagation finds it. A single constraint is there already.
    fn offer(&mut self, log: &mut Log, weights: &Weights) -> Check {
        if weights.iter().map(|group| group.1.len()).sum::<usize>() > 1 {
            let id = log.derive(self.sum(weights)?);
            self.cases.last_mut().into_iter().for_each(|case| case.1.push(id));
        }
        Ok(())
    }

    /// Ends the innermost case by the clause that forbids the assumptions, which may be at hand.
    fn close(&mut self, log: &mut Log, clause: Option<Id>) {
        let clause = clause.unwrap_or_else(|| log.propagate(self.excuses(), &[]));
        log.delete(self.cases.pop().into_iter().flat_map(|case| case.1));
        self.cases.last_mut().into_iter().for_each(|case| case.1.push(clause));
        self.closing = Some(clause);
    }

    /// VeriPB rounds over the literals whose coefficients are positive. A term that is to be
    /// rounded the other way is first weakened to a multiple of the divisor.
    fn round(&self, weights: &Weights, divisor: u64, flipped: &[Var]) -> Check<Derivation> {
        let mut sum = self.sum(weights)?;
        for (variable, coefficient) in self.checker.sum(weights)?.coefficients {
            let literal = variable.lit(flipped.binary_search(&variable).is_err());
            let remainder = (coefficient.unsigned_abs() % u128::from(divisor)) as u64;
            if remainder > 0 && (coefficient > 0) != literal.is_positive() {
                sum = sum.plus_axiom(self.named(literal), remainder);
            }
        }
        Ok(sum.divided(divisor))
    }

    /// At most one of k literals, taken k - 1 times with each one's clash with a further literal
    /// and divided by k, is at most one of them all.
    fn clique(&self, log: &mut Log, literals: &[Lit]) -> Id {
        let mut clique = Derivation::default();
        for (count, &further) in literals.iter().enumerate().skip(1) {
            clique = if count > 2 { clique.times(count as u64 - 1) } else { clique };
            for &earlier in &literals[..count] {
                let clash = [earlier, further].map(|literal| !self.named(literal));
                let excuses = self.outer.iter().map(|&literal| !literal);
                clique = clique.plus(log.propagate(clash.into_iter().chain(excuses), &[]), 1);
            }
            clique = clique.divided(count as u64);
        }
        log.derive(clique)
    }

    /// A new literal that is true exactly when the terms sum to at least so much, with what
    /// follows if it is true and if it is false.
    pub fn suppose(
        &self,
        log: &mut Log,
        terms: impl Iterator<Item = (Var, i64)>,
        mut at_least: i64,
    ) -> (Lit, [Id; 2]) {
        let mut positive = Vec::new();
        for (variable, weight) in terms {
            at_least -= weight.min(0);
            positive.push((self.named(variable.lit(weight > 0)), weight.abs()));
        }
        let variable = log.new_variable();
        (variable.positive(), log.define(variable, &positive, at_least))
    }

    /// Refutes a part, and gives the negation of what it supposes.
    fn part(
        &self,
        log: &mut Log,
        numbers: &[u32],
        variables: &[Var],
        supposed: Option<&Supposed>,
        steps: &[Step],
    ) -> Check<Option<Id>> {
        let mut outer: Vec<Lit> = self.excuses().map(|excuse| !excuse).collect();
        let mut cited = Vec::new();
        for &number in numbers {
            cited.push((self.checker.constraint(number)?, self.sides[number as usize]));
        }
        let demand = supposed.map(|sum| {
            let terms = sum.terms.iter().map(|term| (term.0, term.1.into()));
            Constraint::new(terms, Some(sum.at_least), None)
        });
        let mut negation = None;
        if let Some((demand, sum)) = demand.as_ref().zip(supposed) {
            let terms = demand.terms().iter().copied();
            let (supposition, [holds, fails]) = self.suppose(log, terms, sum.at_least);
            outer.push(supposition);
            cited.push((demand, [Some(holds), None]));
            negation = Some(fails);
        }

        let value = |variable: Var| self.checker.value(variable.positive()).ok().flatten();
        let system = part(cited.iter().map(|each| each.0), variables, value).ok_or("a bad part")?;
        let mut without_true = |constraint: &Constraint, id: Id, is_lower: bool| {
            let is_true = |term: &&(Var, i64)| value(term.0) == Some((term.1 > 0) == is_lower);
            let terms = constraint.terms().iter().filter(is_true);
            let mut gone = terms.map(|term| self.named(term.0.positive()).var()).peekable();
            match gone.peek() {
                Some(_) => log.derive(gone.fold(Derivation::of(id), Derivation::weakened)),
                None => id,
            }
        };
        let sides = cited.iter().map(|&(constraint, [lower, upper])| {
            let lower = lower.map(|id| without_true(constraint, id, true));
            [lower, upper.map(|id| without_true(constraint, id, false))]
        });
        let mut inner = Scope {
            variables: variables.iter().map(|x| self.named(x.positive()).var()).collect(),
            outer,
            ..Scope::new(Checker::new(&system, None), sides.collect())
        };
        inner.refute(log, steps, None).map(|_| negation)
    }
}
