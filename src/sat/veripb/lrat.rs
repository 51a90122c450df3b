//! An `lrat` step, with each clause that it cites derived from its constraint.
//!
//! Every variable of an encoding says that some literals weigh at least so much, and is defined so
//! in the log. With a clause false, those definitions add up to a contradiction, perhaps together
//! with the constraint itself.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Sides;
use super::log::{Derivation, Id, Log};
use super::steps::Scope;
use crate::kernel::check::refutation::Check;
use crate::kernel::constraint::{ClauseSink, Encoding, Formula, Lit, Var, add_constraint};

/// What the step's formula is made of.
pub struct Source<'a> {
    pub encoding: Option<Encoding>,
    pub omitted: &'a [u32],
    pub constraints: &'a [u32],
    pub units: &'a [Lit],
}

/// The formula, with what is needed to justify it.
struct Recorder {
    formula: Formula,
    /// For each clause that the encoding wrote, its constraint.
    origins: Vec<Sides>,
    thresholds: FxHashMap<Var, (Vec<(Lit, i64)>, i64)>,
}

impl ClauseSink for Recorder {
    fn variable_count(&self) -> u32 {
        self.formula.variable_count()
    }

    fn add_variables(&mut self, count: u32) -> Var {
        self.formula.add_variables(count)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.formula.add_clause(clause);
    }

    fn encoding(&self) -> Encoding {
        self.formula.encoding()
    }

    fn add_threshold(&mut self, terms: &[(Lit, i64)], at_least: i64) -> Lit {
        let variable = self.add_variables(1);
        self.thresholds.insert(variable, (terms.to_vec(), at_least));
        variable.positive()
    }
}

/// The same clauses as the checker makes.
fn record(scope: &Scope, source: &Source) -> Check<Recorder> {
    let given = scope.checker.system();
    let formula = Formula::new(source.encoding.unwrap_or(Encoding::Counter));
    let mut recorder = Recorder { formula, origins: Vec::new(), thresholds: FxHashMap::default() };
    recorder.add_variables(given.variables);

    let (first, last) = source.units.split_at(source.encoding.map_or(0, |_| source.units.len()));
    let kept = (0..).zip(&scope.sides).filter(|(at, _)| source.omitted.binary_search(at).is_err());
    let origins = first.iter().map(|_| [None; 2]).chain(kept.map(|each| *each.1));
    for (constraint, origin) in given.reduced(first, source.omitted).constraints.iter().zip(origins)
    {
        add_constraint(&mut recorder, constraint);
        recorder.origins.resize(recorder.formula.clause_count(), origin);
    }
    for &number in source.constraints {
        recorder.add_clause(&scope.checker.constraint(number)?.clause().unwrap_or_default());
    }
    last.iter().for_each(|&unit| recorder.add_clause(&[unit]));
    Ok(recorder)
}

/// A variable of the encoding, as the log knows it.
struct Defined {
    variable: Var,
    /// What follows if it is true and if it is false, divided by `unit`.
    implied: [Id; 2],
    unit: u64,
}

struct Translator<'a> {
    scope: &'a Scope<'a>,
    recorder: Recorder,
    defined: FxHashMap<Var, Defined>,
}

impl Translator<'_> {
    /// The log's literal, which is defined when first met.
    fn named(&mut self, log: &mut Log, literal: Lit) -> Lit {
        let Some((terms, at_least)) = self.recorder.thresholds.get(&literal.var()) else {
            return self.scope.named(literal);
        };
        let defined = self.defined.entry(literal.var()).or_insert_with(|| {
            let unit = terms.iter().map(|term| term.1).fold(0, num_integer::gcd);
            let terms: Vec<_> =
                terms.iter().map(|term| (self.scope.named(term.0), term.1 / unit)).collect();
            let variable = log.new_variable();
            let implied = log.define(variable, &terms, num_integer::div_ceil(*at_least, unit));
            Defined { variable, implied, unit: unit.unsigned_abs() }
        });
        defined.variable.lit(literal.is_positive())
    }

    /// The clause in the log's literals, or else that an assumption is false.
    fn excused(&mut self, log: &mut Log, clause: &[Lit]) -> Vec<Lit> {
        let excuses = self.scope.excuses();
        clause.iter().map(|&literal| self.named(log, literal)).chain(excuses).collect()
    }

    /// Derives the clause of the formula in this place.
    fn justify(&mut self, log: &mut Log, place: usize) -> Id {
        let clause = self.recorder.formula.clause(place).to_vec();
        let excused = self.excused(log, &clause);
        let defined: Vec<_> = clause
            .iter()
            .filter_map(|x| Some((self.defined.get(&x.var())?, x.is_positive())))
            .collect();
        let sum = defined.iter().fold(Derivation::default(), |sum, &(each, is_false)| {
            sum.plus(each.implied[usize::from(is_false)], each.unit)
        });

        let first = log.last() + 1;
        if !defined.is_empty() {
            // A clause that states a limit is a unit, or forbids two lines of a product.
            let may_limit =
                clause.len() == 1 || (clause.len() == 2 && defined.iter().all(|x| !x.1));
            for &side in self.recorder.origins[place].iter().flatten().filter(|_| may_limit) {
                log.derive(sum.clone().plus(side, 1));
            }
            log.derive(sum);
        }
        let id = log.propagate(excused, &[]);
        log.delete(first..id);
        id
    }
}

/// Gives the clause that forbids the scope's assumptions. The lines have passed the checker.
pub fn translate(log: &mut Log, scope: &Scope, source: &Source, lines: &[String]) -> Check<Id> {
    let recorder = record(scope, source)?;
    let given = recorder.formula.clause_count();
    let mut translator = Translator { scope, recorder, defined: FxHashMap::default() };
    let read = |line: &String| {
        let mut numbers =
            line.split_ascii_whitespace().skip(1).filter_map(|x| x.parse::<i32>().ok());
        let clause: Vec<_> =
            numbers.by_ref().take_while(|&x| x != 0).map(Lit::from_dimacs).collect();
        (clause, numbers.take_while(|&x| x != 0).map(|hint| hint as usize - 1).collect::<Vec<_>>())
    };

    log.comment("The clauses that the SAT solver used, and then its resolution steps.");
    let mut ids = vec![0; given];
    let cited = lines.iter().flat_map(|line| read(line).1).filter(|&hint| hint < given);
    for place in cited.collect::<BTreeSet<_>>() {
        ids[place] = translator.justify(log, place);
    }
    for (clause, hints) in lines.iter().map(read) {
        let hints: Vec<Id> = hints.into_iter().filter_map(|hint| ids.get(hint).copied()).collect();
        let excused = translator.excused(log, &clause);
        let id = log.propagate(excused, &hints);
        if clause.is_empty() {
            log.delete(ids.into_iter().filter(|&id| id > 0));
            return Ok(id);
        }
        ids.push(id);
    }
    Err("the LRAT lines do not reach the empty clause".into())
}
