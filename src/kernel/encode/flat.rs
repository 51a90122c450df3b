//! Writing a model out as linear constraints, with as few gates as will do.
//!
//! The rows come first, as they are. A rule at the top needs no gate of its own: an OR is a clause,
//! and a threshold a constraint. A clause with one AND among plain bits is shared out over it, and
//! one with one threshold becomes that threshold with a way out. Each step is an equivalence. What
//! is left is named by gates, which are numbered as they are first needed. Pairs of inputs that
//! exclude each other come last.

use rustc_hash::FxHashMap;

use super::{Forms, Speller};
use crate::kernel::budget;
use crate::kernel::constraint::{Constraint, Gate, Lit, System, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::model::{Bit, Linear, Model, Node, Role, Row};

/// A clause is shared out over an AND only if it has at most this many other bits.
const MAX_SHARED: usize = 3;
/// The ORs inside a clause are written out only up to this length, since they may be shared.
const MAX_WRITTEN_OUT: usize = 1024;

/// The constant, plus the weights of the true variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affine {
    /// In order, each variable once.
    pub terms: Vec<(Var, i64)>,
    pub constant: i64,
}

/// Constraints over a model's inputs and some gates, which are the variables after them.
#[derive(Default)]
pub struct Flat {
    pub system: System,
    /// The role of each constraint.
    pub roles: Vec<Role>,
    /// In the order of their variables.
    pub gates: Vec<Gate>,
    /// The place of the first constraint that forbids a pair of inputs. All later rules do.
    pub first_exclusion: usize,
    /// The sums that were asked for.
    pub sums: Vec<Affine>,
}

impl Flat {
    pub fn new(mut model: Model, forms: &Forms, sums: &[Linear]) -> Result<Self> {
        let (rows, mut rules) = (std::mem::take(&mut model.rows), std::mem::take(&mut model.rules));
        let system = System { variables: model.input_count(), constraints: Vec::new() };
        let (named, places, exclusions) = Default::default();
        let (speller, flat) = (Speller::new(model, forms), Self { system, ..Self::default() });
        let mut writer = Writer { speller, flat, named, places, exclusions };
        rows.into_iter().try_for_each(|row| writer.copy(row))?;

        rules.sort_by_key(|rule| rule.term());
        let mut pending: Vec<_> = rules.into_iter().rev().map(|rule| vec![rule]).collect();
        for turn in 0u64.. {
            let Some(clause) = pending.pop() else { break };
            writer.require(clause, &mut pending)?;
            if turn % 4096 == 0 {
                budget::poll()?;
            }
        }
        let sums = sums.iter().map(|sum| writer.affine(sum)).collect::<Result<_>>()?;

        let Writer { mut flat, mut exclusions, .. } = writer;
        exclusions.sort_unstable();
        exclusions.dedup();
        flat.first_exclusion = flat.roles.len();
        exclusions.into_iter().for_each(|pair| flat.push(Role::Rule, Constraint::at_most(1, pair)));
        Ok(Self { sums, ..flat })
    }

    pub fn push(&mut self, role: Role, constraint: Constraint) {
        self.system.constraints.push(constraint);
        self.roles.push(role);
    }

    fn add_gate(&mut self, gate: Gate) -> Var {
        self.system.variables += 1;
        let output = Var::new(self.system.variables);
        gate.constraints(output).into_iter().for_each(|each| self.push(Role::Gate, each));
        self.gates.push(gate);
        output
    }

    /// A new variable for the OR of some earlier literals. That restricts nothing.
    pub fn define(&mut self, inputs: &[Lit]) -> Result<Var> {
        let is_known = |input: &Lit| (1..=self.system.variables).contains(&input.var().number());
        ensure!(inputs.iter().all(is_known), Rejected, "a gate reads a variable that is not there");
        Ok(self.add_gate(Gate::or(inputs.to_vec())))
    }
}

struct Writer<'a> {
    speller: Speller<'a>,
    flat: Flat,
    /// The literal that stands for each node so far.
    named: FxHashMap<Bit, Lit>,
    /// The place among the constraints of each rule's left-hand side.
    places: FxHashMap<Vec<(Var, i64)>, usize>,
    exclusions: Vec<[Var; 2]>,
}

/// The true bits weigh at least so much. The weights are positive.
type Threshold = (Vec<(Bit, i64)>, i64);

impl Writer<'_> {
    fn copy(&mut self, row: Row) -> Result<()> {
        let (role, mut row) = match row {
            Row::Gate(bit) => return self.literal(bit).map(drop),
            Row::Linear(role, row) => (role, row),
        };
        if row.terms().last().is_some_and(|last| last.0.number() > self.speller.model.input_count())
        {
            let bits: Vec<_> = row.terms().iter().map(|term| (term.0.into(), term.1)).collect();
            let (terms, constant) = self.literals(&bits)?;
            let [lower, upper] = [row.lower, row.upper].map(|limit| Some(limit? - constant));
            row = Constraint::new(terms, lower, upper);
        }
        self.flat.push(role, row);
        Ok(())
    }

    /// The same bit, as a constant, an input, an OR or a threshold.
    fn plain(&mut self, mut bit: Bit) -> Result<Bit> {
        while let Some(spelled) = self.speller.spell_out(bit)? {
            bit = spelled;
        }
        Ok(bit)
    }

    /// The same, in such a way that a bit and its negation share a gate.
    fn plain_gate(&mut self, mut bit: Bit) -> Result<Bit> {
        while let Some(spelled) = self.speller.spell_out(bit.positive())? {
            bit = spelled.signed(bit.is_positive());
        }
        Ok(bit)
    }

    /// What a plain bit says, unless it is an input.
    fn threshold(&self, bit: Bit) -> Option<Threshold> {
        let (terms, least): Threshold = match &**self.speller.model.node(bit)? {
            Node::Or(inputs) => (inputs.iter().map(|&input| (input, 1)).collect(), 1),
            Node::AtLeast(terms, least) => (
                terms.iter().map(|&(term, x)| (term.bit().signed(x > 0), x.abs())).collect(),
                least - terms.iter().map(|term| term.1.min(0)).sum::<i64>(),
            ),
            _ => return None,
        };
        if bit.is_positive() {
            return Some((terms, least));
        }
        let total: i64 = terms.iter().map(|term| term.1).sum();
        Some((terms.into_iter().map(|term| (!term.0, term.1)).collect(), total - least + 1))
    }

    /// The clause with its ORs written out, or `None` if it always holds.
    fn flattened(&mut self, mut pending: Vec<Bit>) -> Result<Option<Vec<Bit>>> {
        let (mut clause, mut room) = (Vec::new(), MAX_WRITTEN_OUT);
        let is_alone = pending.len() == 1;
        while let Some(bit) = pending.pop() {
            let bit = self.plain(bit)?;
            match self.speller.model.disjuncts(bit) {
                _ if bit == Bit::TRUE => return Ok(None),
                _ if bit == Bit::FALSE => {}
                Some(inputs)
                    if bit.is_positive()
                        && (inputs.len() <= room || (is_alone && room == MAX_WRITTEN_OUT)) =>
                {
                    room = room.saturating_sub(inputs.len());
                    pending.extend(inputs);
                }
                _ => clause.push(bit),
            }
        }
        clause.sort_unstable();
        clause.dedup();
        let is_trivial =
            clause.iter().any(|&bit| !bit.is_positive() && clause.binary_search(&!bit).is_ok());
        Ok((!is_trivial).then_some(clause))
    }

    /// Writes a clause out, or leaves equivalent ones in `pending`.
    fn require(&mut self, clause: Vec<Bit>, pending: &mut Vec<Vec<Bit>>) -> Result<()> {
        let Some(clause) = self.flattened(clause)? else { return Ok(()) };
        let model = &self.speller.model;
        // An input, or "none of these exclusive inputs".
        let is_simple = |&bit: &Bit| {
            model.node(bit).is_none() || (clause.len() > 1 && model.group(bit.positive()).is_some())
        };
        let (simple, others): (Vec<_>, Vec<_>) = clause.iter().copied().partition(is_simple);
        if let [only] = others[..]
            && simple.len() <= MAX_SHARED
        {
            if model.disjuncts(only).is_none()
                && let Some((mut terms, least)) = self.threshold(only)
            {
                terms.extend(simple.iter().map(|&escape| (escape, least)));
                return self.push(&terms, least);
            }
            if !only.is_positive() {
                let parts = model.conjuncts(vec![only]).into_iter().rev();
                pending.extend(parts.map(|part| [&simple[..], &[part]].concat()));
                return Ok(());
            }
        }
        if let ([a, b], []) = (&simple[..], &others[..])
            && !a.is_positive()
            && !b.is_positive()
        {
            let (a, b) = (!*a, !*b);
            for first in model.summands(&a) {
                for second in model.summands(&b) {
                    match [first.min(second), first.max(second)].map(|bit| bit.literal().var()) {
                        [one, other] if one == other => pending.push(vec![!*first]),
                        pair => self.exclusions.push(pair),
                    }
                }
            }
            return Ok(());
        }
        self.push(&Vec::from_iter(clause.into_iter().map(|bit| (bit, 1))), 1)
    }

    /// Adds a threshold, to a rule with the same terms if there is one.
    fn push(&mut self, terms: &[(Bit, i64)], least: i64) -> Result<()> {
        let (terms, constant) = self.literals(terms)?;
        let mut rule = Constraint::new(terms, Some(least - constant), None);
        if rule.terms().first().is_some_and(|term| term.1 < 0) {
            let negated = rule.terms().iter().map(|&(variable, weight)| (variable, -weight));
            rule = Constraint::new(negated, None, rule.lower.map(|lower| -lower));
        }
        let rules = &mut self.flat.system.constraints;
        let place = *self.places.entry(rule.terms().to_vec()).or_insert(rules.len());
        match rules.get_mut(place) {
            Some(same) => {
                same.lower = same.lower.max(rule.lower);
                same.upper = same.upper.into_iter().chain(rule.upper).min();
            }
            None => self.flat.push(Role::Rule, rule),
        }
        Ok(())
    }

    /// The terms over literals, and the weight of those that turn out always to hold.
    fn literals(&mut self, terms: &[(Bit, i64)]) -> Result<(Vec<(Lit, i64)>, i64)> {
        let (mut literals, mut constant) = (Vec::with_capacity(terms.len()), 0);
        for &(bit, weight) in terms {
            let bit = self.plain_gate(bit)?;
            match bit.known() {
                Some(truth) => constant += i64::from(truth) * weight,
                None => literals.push((self.literal(bit)?, weight)),
            }
        }
        Ok((literals, constant))
    }

    fn affine(&mut self, sum: &Linear) -> Result<Affine> {
        let expanded = self.speller.expanded_sum(&sum.terms)?.linear()?;
        let bits: Vec<_> = expanded.terms.iter().map(|term| (term.0.bit(), term.1)).collect();
        let (terms, constant) = self.literals(&bits)?;
        let moved = Constraint::new(terms, Some(0), None);
        let constant = sum.constant + expanded.constant + constant - moved.lower.unwrap_or(0);
        Ok(Affine { terms: moved.terms().to_vec(), constant })
    }

    fn name_of(&self, bit: Bit) -> Option<Lit> {
        match self.speller.model.node(bit) {
            None => Some(bit.literal()),
            Some(_) => {
                self.named.get(&bit.positive()).map(|&x| if bit.is_positive() { x } else { !x })
            }
        }
    }

    /// The literal of a plain bit that is no constant. Its gates are made first, deepest first.
    fn literal(&mut self, wanted: Bit) -> Result<Lit> {
        let mut pending = Vec::new();
        loop {
            let bit = pending.last().copied().unwrap_or(wanted);
            match self.name_of(bit) {
                Some(name) if pending.is_empty() => return Ok(name),
                Some(_) => drop(pending.pop()),
                None => {
                    let (terms, least) = self.threshold(bit.positive()).unwrap_or_default();
                    let before = pending.len();
                    for &(input, _) in &terms {
                        let input = self.plain_gate(input)?;
                        let is_new = input.known().is_none() && self.name_of(input).is_none();
                        pending.extend(is_new.then_some(input));
                    }
                    if pending.len() == before {
                        self.name(bit.positive(), &terms, least)?;
                    }
                }
            }
        }
    }

    fn name(&mut self, bit: Bit, terms: &[(Bit, i64)], least: i64) -> Result<()> {
        let (terms, constant) = self.literals(terms)?;
        let exclusive = self.speller.model.group(bit).map(|_| terms.clone());
        let output = self.flat.add_gate(Gate::at_least(terms, least - constant));
        if let Some(terms) = exclusive {
            let difference = terms.into_iter().chain([(output.positive(), -1)]);
            self.flat.push(Role::Implied, Constraint::new(difference, None, Some(0)));
        }
        self.named.insert(bit, output.positive());
        if output.number().is_multiple_of(4096) { budget::poll() } else { Ok(()) }
    }
}
