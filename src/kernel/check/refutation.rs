//! Checks that steps refute a system of constraints.
//!
//! Invariant: every solution of the question satisfies every constraint, given or added; and every
//! solution that meets the open assumptions has the fixed values. So when the last case closes with
//! no assumption open, there is no solution. All arithmetic is on integers, and overflow refuses.

use std::collections::BTreeSet;

use super::lrat;
use super::recount::{MAX_STATES, Sweep};
use super::tree::Tree;
use crate::kernel::budget;
use crate::kernel::constraint::{
    ClauseSink, Constraint, Encoding, Formula, Lit, System, Var, require_size,
};
use crate::kernel::error::{Error, Location, Result, bail};
use crate::kernel::limits::MAX_LITERALS;
use crate::kernel::proof::part::{is_automorphism, part};
use crate::kernel::proof::{Step, Supposed, Tally, Weights};

/// A refusal, not yet tied to its step.
pub type Check<T = ()> = std::result::Result<T, String>;

/// Gives the constraint of a `cut` step from its vertices, `inside` and `outside`, if it is valid.
pub type CutRule<'a> = &'a dyn Fn(&[u32], Option<u32>, Option<u32>) -> Check<Constraint>;

const OVERFLOW: &str = "a number is too large";

/// `sum of coefficient * variable >= lower`.
pub struct Combination {
    /// Sorted by variable, each once.
    pub coefficients: Vec<(Var, i128)>,
    lower: i128,
}

pub struct Checker<'a> {
    system: &'a System,
    cut_rule: Option<CutRule<'a>>,
    added: Vec<Constraint>,
    values: Vec<Option<bool>>,
    fixed: Vec<Lit>,
    /// For each open case, the place in `fixed` of its assumption.
    cases: Vec<usize>,
    /// The constraints that hold each variable, as far as a clique has needed them, and how many of
    /// the added ones that takes in.
    occurrences: Vec<Vec<u32>>,
    indexed: usize,
    /// The latest permutation that was verified, since steps repeat one.
    automorphism: Vec<Var>,
    finished: bool,
    /// The formula of the latest `lrat` step.
    formula: Option<Formula>,
}

/// Accepts only steps that refute the system. Returns the formula of the last `lrat` step, if any.
pub fn check(
    system: &System,
    steps: &[Step],
    cut_rule: Option<CutRule>,
) -> Result<Option<Formula>> {
    let mut checker = Checker::new(system, cut_rule);
    for (index, step) in steps.iter().enumerate() {
        let refusal = |why| {
            Error::rejected(format!("step {} ({}): {why}", index + 1, step.rule()))
                .at(Location::Step(index + 1))
        };
        let applied = checker.apply(step);
        // A long step gives up when a limit is reached, which is no fault of the proof.
        budget::poll()?;
        applied.map_err(refusal)?;
    }
    if !checker.finished {
        bail!(Rejected, "the proof stops after step {} without a contradiction", steps.len());
    }
    Ok(checker.formula)
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(why()) }
}

/// `total + a * b`.
fn add_product(total: i128, a: i64, b: i64) -> Check<i128> {
    // The margin below 2^127 lets a later sum over all variables go unchecked.
    let sum = total.checked_add(i128::from(a) * i128::from(b));
    sum.filter(|sum| sum.unsigned_abs() < 1 << 90).ok_or_else(|| OVERFLOW.into())
}

impl<'a> Checker<'a> {
    pub fn new(system: &'a System, cut_rule: Option<CutRule<'a>>) -> Self {
        Self {
            system,
            cut_rule,
            added: Vec::new(),
            values: vec![None; system.variables as usize + 1],
            fixed: Vec::new(),
            cases: Vec::new(),
            occurrences: Vec::new(),
            indexed: 0,
            automorphism: Vec::new(),
            finished: false,
            formula: None,
        }
    }

    pub fn system(&self) -> &'a System {
        self.system
    }

    /// The constraints added so far, and the literals that hold under no assumption.
    pub fn shown(&self) -> (&[Constraint], &[Lit]) {
        (&self.added, &self.fixed[..self.cases.first().copied().unwrap_or(self.fixed.len())])
    }

    pub fn apply(&mut self, step: &Step) -> Check {
        require(!self.finished, || "the proof had already ended".into())?;
        match step {
            Step::Cut { vertices, inside, outside } => {
                let rule = self.cut_rule.ok_or("only a tour has cuts")?;
                self.added.push(rule(vertices, *inside, *outside)?);
            }
            Step::Clique { literals } => {
                self.check_clique(literals)?;
                self.added.push(Constraint::at_most(1, literals.iter().copied()));
            }
            Step::Round { weights, divisor, flipped } => {
                self.added.push(self.round(weights, *divisor, flipped)?);
            }
            Step::Saturate { weights, weakened } => {
                self.added.push(self.saturate(weights, weakened)?);
            }
            Step::Mirror { images, literal } => self.mirror(images, *literal)?,
            Step::Part { constraints, variables, supposed, steps } => {
                self.part(constraints, variables, supposed.as_ref(), steps)?
            }
            Step::Force { weights, literals } => self.force(weights, literals)?,
            Step::Assume { literal } => {
                self.cases.push(self.fixed.len());
                self.fix(*literal)?;
            }
            Step::Refute { weights } => {
                let spare = self.spare(&self.sum(weights)?);
                require(spare < 0, || format!("the weighted sum can hold, with {spare} to spare"))?;
                self.close_case()?;
            }
            Step::Tree { rows, tallies, symmetries, cases } => {
                self.tree(rows, tallies, symmetries, cases)?;
                self.close_case()?;
            }
            Step::Sweep { order, demand } => {
                self.sweep(order, *demand)?;
                self.close_case()?;
            }
            Step::Lrat { encoding, omitted, constraints, units, lines } => {
                let formula = self.clauses(*encoding, omitted, constraints, units)?;
                lrat::check(&formula, lines)?;
                self.formula = Some(formula);
                self.close_case()?;
            }
        }
        Ok(())
    }

    pub fn constraint(&self, number: u32) -> Check<&Constraint> {
        let (given, number) = (&self.system.constraints, number as usize);
        let constraint = given.get(number).or_else(|| self.added.get(number - given.len()));
        constraint.ok_or_else(|| format!("there is no constraint {number}"))
    }

    pub fn value(&self, literal: Lit) -> Check<Option<bool>> {
        match self.values.get(literal.var().index()) {
            Some(value) if literal.var() >= Var::FIRST => {
                Ok(value.map(|value| value == literal.is_positive()))
            }
            _ => Err(format!("there is no variable {}", literal.var())),
        }
    }

    fn fix(&mut self, literal: Lit) -> Check {
        require(self.value(literal)?.is_none(), || {
            format!("the variable of {literal} is already fixed")
        })?;
        self.values[literal.var().index()] = Some(literal.is_positive());
        self.fixed.push(literal);
        Ok(())
    }

    /// The innermost assumption led to a contradiction, so its negation holds outside it.
    fn close_case(&mut self) -> Check {
        let Some(start) = self.cases.pop() else {
            self.finished = true;
            return Ok(());
        };
        let assumption = self.fixed[start];
        for literal in self.fixed.drain(start..) {
            self.values[literal.var().index()] = None;
        }
        self.fix(!assumption)
    }

    pub fn sum(&self, weights: &Weights) -> Check<Combination> {
        let (mut terms, mut lower) = (Vec::new(), 0);
        for &(weight, ref numbers) in weights {
            for &number in numbers {
                let constraint = self.constraint(number)?;
                let limit = if weight > 0 { constraint.lower } else { constraint.upper };
                let limit = limit.ok_or_else(|| {
                    format!("constraint {number} has no limit for the weight {weight}")
                })?;
                lower = add_product(lower, weight, limit)?;
                require((terms.len() + constraint.terms().len()) as u64 <= MAX_LITERALS, || {
                    "the sum has too many terms".into()
                })?;
                terms.extend(
                    constraint
                        .terms()
                        .iter()
                        .map(|&(variable, coefficient)| (variable, weight, coefficient)),
                );
            }
        }
        // A table of all the variables is quicker than sorting, unless few of them occur.
        if 4 * terms.len() >= self.values.len() {
            let mut coefficients = Vec::from_iter(Var::all(self.system.variables).map(|x| (x, 0)));
            for (variable, weight, coefficient) in terms {
                let total = &mut coefficients[variable.index() - 1].1;
                *total = add_product(*total, weight, coefficient)?;
            }
            coefficients.retain(|term| term.1 != 0);
            return Ok(Combination { coefficients, lower });
        }
        terms.sort_by_key(|term| term.0);
        let total = |same: &[(Var, i64, i64)]| {
            let total =
                same.iter().try_fold(0, |total, term| add_product(total, term.1, term.2))?;
            Ok((same[0].0, total))
        };
        let coefficients = terms.chunk_by(|a, b| a.0 == b.0).map(total).collect::<Check<_>>()?;
        Ok(Combination { coefficients, lower })
    }

    /// How far the greatest value that the sum can take is above its lower limit.
    fn spare(&self, sum: &Combination) -> i128 {
        let greatest = sum.coefficients.iter().map(|&(variable, coefficient)| {
            let counts = self.values[variable.index()].unwrap_or(coefficient > 0);
            if counts { coefficient } else { 0 }
        });
        greatest.sum::<i128>() - sum.lower
    }

    fn force(&mut self, weights: &Weights, literals: &[Lit]) -> Check {
        let sum = self.sum(weights)?;
        let spare = self.spare(&sum);
        for &literal in literals {
            self.fix(literal)?;
            let place = sum.coefficients.binary_search_by_key(&literal.var(), |term| term.0);
            let coefficient = place.map_or(0, |place| sum.coefficients[place].1);
            let loss_if_false = if literal.is_positive() { coefficient } else { -coefficient };
            require(loss_if_false > 0 && loss_if_false > spare, || {
                format!("the weighted sum can hold without {literal}")
            })?;
        }
        Ok(())
    }

    /// Over literals, which are never negative, rounding each coefficient up keeps the sum valid.
    /// The left side is then a whole number, so the right side may be rounded up too.
    fn round(&self, weights: &Weights, divisor: i64, flipped: &[Var]) -> Check<Constraint> {
        require(divisor > 0, || "the divisor is not positive".into())?;
        require(flipped.is_sorted_by(|a, b| a < b), || {
            "the flipped variables are not in order".into()
        })?;
        let divide = |number: i128| {
            let quotient = -(-number).div_euclid(i128::from(divisor));
            i32::try_from(quotient).map(i64::from).map_err(|_| OVERFLOW.to_string())
        };
        let Combination { coefficients, mut lower } = self.sum(weights)?;
        let mut terms = Vec::new();
        for (variable, coefficient) in coefficients {
            if flipped.binary_search(&variable).is_ok() {
                lower -= coefficient;
                terms.push((variable.negative(), divide(-coefficient)?));
            } else {
                terms.push((variable.positive(), divide(coefficient)?));
            }
        }
        Ok(Constraint::new(terms, Some(divide(lower)?), None))
    }

    /// Written over literals with positive coefficients, a sum stays valid if a term is dropped and
    /// taken off the limit. And a term that meets the limit alone still does when cut down to it.
    fn saturate(&self, weights: &Weights, weakened: &[Var]) -> Check<Constraint> {
        require(weakened.is_sorted_by(|a, b| a < b), || {
            "the weakened variables are not in order".into()
        })?;
        let Combination { mut coefficients, mut lower } = self.sum(weights)?;
        coefficients.retain(|&(variable, coefficient)| {
            let is_kept = weakened.binary_search(&variable).is_err();
            lower -= if is_kept { coefficient.min(0) } else { coefficient.max(0) };
            is_kept
        });
        let limit = i64::from(i32::try_from(lower.max(0)).map_err(|_| OVERFLOW)?);
        let term = |(variable, coefficient): (Var, i128)| {
            (variable.lit(coefficient > 0), coefficient.abs().min(limit.into()) as i64)
        };
        Ok(Constraint::new(coefficients.into_iter().map(term), Some(limit), None))
    }

    /// Take a solution that meets the assumptions, and give each variable the value of its image.
    /// That is a solution too, and meets the assumptions since their images are fixed. So it has
    /// the literal, which means that the first solution has the literal's image.
    fn mirror(&mut self, images: &[Var], literal: Lit) -> Check {
        require(self.cut_rule.is_none(), || "a tour's cuts need not share a symmetry".into())?;
        require(self.value(literal)? == Some(true), || format!("{literal} has not been shown"))?;
        if images.is_empty() || self.automorphism != images {
            require(is_automorphism(self.system, images), || {
                "the images are no symmetry of the constraints".into()
            })?;
            self.automorphism = images.to_vec();
        }
        let image = |of: Lit| images[of.var().index() - 1].lit(of.is_positive());
        for assumption in self.cases.iter().map(|&place| self.fixed[place]) {
            require(self.value(image(assumption))? == Some(true), || {
                format!("the image of the assumption {assumption} has not been shown")
            })?;
        }
        match self.value(image(literal))? {
            Some(false) => self.close_case(),
            _ => self.fix(image(literal)),
        }
    }

    /// Every solution in the current case solves the part. A negation holds for good, so it may
    /// only rest on values that do.
    fn part(
        &mut self,
        numbers: &[u32],
        variables: &[Var],
        supposed: Option<&Supposed>,
        steps: &[Step],
    ) -> Check {
        let terms =
            || supposed.iter().flat_map(|sum| &sum.terms).map(|term| (term.0, term.1.into()));
        for variable in variables.iter().copied().chain(terms().map(|term| term.0)) {
            require((1..=self.system.variables).contains(&variable.number()), || {
                format!("there is no variable {variable}")
            })?;
        }
        let least = supposed.map(|sum| sum.at_least);
        require(least.is_none_or(|least| least.unsigned_abs() < 1 << 60), || OVERFLOW.into())?;
        require(least.is_none() || self.cases.is_empty(), || "a case is still open".into())?;
        let different: BTreeSet<_> = numbers.iter().collect();
        require(different.len() == numbers.len(), || "a constraint is listed twice".into())?;

        let demand = least.map(|least| Constraint::new(terms(), Some(least), None));
        let cited: Vec<_> =
            numbers.iter().map(|&number| self.constraint(number)).collect::<Check<_>>()?;
        let system = part(cited.into_iter().chain(&demand), variables, |variable| {
            self.values[variable.index()]
        });
        let system = system.ok_or("it must list each unfixed variable of its constraints, once")?;
        let formula = check(&system, steps, None).map_err(|error| error.to_string())?;
        match least {
            Some(least) => self.added.push(Constraint::new(terms(), None, Some(least - 1))),
            None => {
                self.formula = formula;
                self.close_case()?;
            }
        }
        Ok(())
    }

    fn tree(
        &self,
        rows: &[u32],
        tallies: &[Tally],
        symmetries: &[Vec<Var>],
        cases: &[Lit],
    ) -> Check {
        let may_mirror = self.cut_rule.is_none() && self.cases.is_empty();
        require(symmetries.is_empty() || may_mirror, || {
            "symmetries cannot be used in a tour or inside a case".into()
        })?;
        require(symmetries.iter().all(|images| is_automorphism(self.system, images)), || {
            "some images are no symmetry of the constraints".into()
        })?;
        let mut terms = 0;
        let mut cited = |numbers: &[u32]| {
            let all = numbers.iter().map(|&x| self.constraint(x)).collect::<Check<Vec<_>>>()?;
            terms += all.iter().map(|each| each.terms().len()).sum::<usize>() + self.values.len();
            require(terms as u64 <= MAX_LITERALS, || "the tree has too many terms".into())
                .map(|()| all)
        };
        let rows = cited(rows)?;
        let tally = |tally: &Tally| Ok((self.constraint(tally.budget)?, cited(&tally.sum)?));
        let tallies: Vec<_> = tallies.iter().map(tally).collect::<Check<_>>()?;
        let mut tree = Tree::new(self.system.variables, &rows, &tallies, symmetries, &self.fixed)?;
        for some in cases.chunks(256) {
            budget::poll().map_err(|stop| stop.to_string())?;
            some.iter().try_for_each(|&literal| tree.assume(literal))?;
        }
        require(tree.depth() == 0, || "the cases end before a contradiction".into())
    }

    fn sweep(&self, order: &[Var], demand: Option<u32>) -> Check {
        let mut system = self.system.clone();
        let is_given = demand.is_none_or(|number| (number as usize) < system.constraints.len());
        require(is_given, || "the demand is no given constraint".into())?;
        let demand = demand.map(|number| system.constraints.remove(number as usize));
        let score = demand.as_ref().map_or(&[][..], Constraint::terms);
        let swept = Sweep { system: &system, score, edges: None }.count(order, MAX_STATES);
        let (best, count) = swept.map_err(|error| error.to_string())?.ok_or("it is too wide")?;
        let falls_short = demand.is_some_and(|demand| demand.lower > Some(best));
        require(falls_short || count == 0u8.into(), || "the sweep finds a solution".into())
    }

    /// Each pair of the literals must be ruled out by one constraint, whatever else is true.
    fn check_clique(&mut self, literals: &[Lit]) -> Check {
        if self.occurrences.is_empty() {
            self.occurrences = self.system.occurrences();
        }
        for (place, constraint) in self.added.iter().enumerate().skip(self.indexed) {
            let number = (self.system.constraints.len() + place) as u32;
            constraint
                .terms()
                .iter()
                .for_each(|term| self.occurrences[term.0.index()].push(number));
        }
        self.indexed = self.added.len();
        for (place, &first) in literals.iter().enumerate() {
            self.value(first)?;
            let constraints = &self.occurrences[first.var().index()];
            for &second in &literals[..place] {
                let forbids = |&number: &u32| {
                    self.constraint(number).is_ok_and(|each| forbids_both(each, first, second))
                };
                require(first.var() != second.var() && constraints.iter().any(forbids), || {
                    format!("no constraint forbids {second} with {first}")
                })?;
            }
        }
        Ok(())
    }

    fn clauses(
        &self,
        encoding: Option<Encoding>,
        omitted: &[u32],
        constraints: &[u32],
        units: &[Lit],
    ) -> Check<Formula> {
        for &unit in units {
            require(self.value(unit)? == Some(true), || {
                format!("the unit {unit} has not been shown")
            })?;
        }
        let may_omit = encoding.is_some() || omitted.is_empty();
        require(may_omit && omitted.is_sorted_by(|a, b| a < b), || {
            "the omitted constraints must be in order, and need an encoding".into()
        })?;
        let reduced = encoding.map(|_| self.system.reduced(units, omitted));
        let system = reduced.as_ref().unwrap_or(self.system);
        let mut formula = Formula::new(encoding.unwrap_or(Encoding::Counter));
        require_size(formula.encoding().literal_bounds(&system.constraints))
            .map_err(|error| error.to_string())?;
        system.add_to(&mut formula);
        for &number in constraints {
            let clause = self.constraint(number)?.clause();
            formula.add_clause(
                &clause.ok_or_else(|| format!("constraint {number} implies no clause"))?,
            );
        }
        if encoding.is_none() {
            units.iter().for_each(|&unit| formula.add_clause(&[unit]));
        }
        formula.require_whole().map_err(|error| error.to_string())?;
        Ok(formula)
    }
}

fn forbids_both(constraint: &Constraint, first: Lit, second: Lit) -> bool {
    let (mut least, mut greatest) = (0, 0);
    for &(variable, coefficient) in constraint.terms() {
        if [first, second].contains(&variable.positive()) {
            (least, greatest) = (least + coefficient, greatest + coefficient);
        } else if ![first, second].contains(&variable.negative()) {
            (least, greatest) = (least + coefficient.min(0), greatest + coefficient.max(0));
        }
    }
    constraint.lower.is_some_and(|lower| greatest < lower)
        || constraint.upper.is_some_and(|upper| least > upper)
}
