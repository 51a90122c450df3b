//! Our certificates as VeriPB proofs. `docs/solvers.md` shows the whole chain.
//!
//! Nothing here is trusted: a fault gives a proof that VeriPB rejects.

mod cuts;
mod log;
mod lrat;
mod steps;

use std::collections::BTreeMap;

use super::linear::flow::Flow;
use crate::kernel::check::refutation::{Checker, CutRule};
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::error::{Error, Result};
use crate::kernel::lower::tour::TourModel;
use crate::kernel::proof::Step;
use log::{Derivation, Id, Log};
use steps::Scope;

/// What a certificate's steps start from.
pub struct Premises<'a> {
    pub system: &'a System,
    /// The constraint that asks for something better than the bound. It becomes the objective,
    /// unless there is a `reach`.
    pub demand: Option<u32>,
    /// The question's own lower limit on the score, which is no part of `system`. It is stated
    /// last, and implies any `demand`.
    pub reach: Option<Constraint>,
    /// Constraints that are no part of the question, each with the `part` step that adds it.
    pub derived: BTreeMap<u32, Step>,
    /// For a tour, whose cuts are derived from a flow.
    pub tour: Option<&'a TourModel<'a>>,
}

impl<'a> Premises<'a> {
    /// Every constraint of the system is stated.
    pub fn new(system: &'a System) -> Self {
        Self { system, demand: None, reach: None, derived: BTreeMap::new(), tour: None }
    }
}

/// A formula, and the proof about it.
pub struct Translation {
    pub formula: System,
    /// To be minimised.
    pub objective: Option<Vec<(Var, i64)>>,
    pub proof: String,
}

/// The ids of a constraint's lower and upper limits.
type Sides = [Option<Id>; 2];

pub fn translate(premises: &Premises, steps: &[Step]) -> Result<Translation> {
    let mut formula = premises.system.clone();
    let flow = premises.tour.map(|model| (model, Flow::add_to(&mut formula, model)));
    formula.constraints.extend(premises.reach.clone());
    let is_stated = |at: u32| premises.demand != Some(at) && !premises.derived.contains_key(&at);
    let (mut sides, mut last) = (Vec::new(), 0);
    formula.constraints.retain(|constraint| {
        let is_stated = is_stated(sides.len() as u32);
        sides.push([constraint.lower, constraint.upper].map(|limit| {
            last += Id::from(limit.is_some() && is_stated);
            limit.filter(|_| is_stated).map(|_| last)
        }));
        is_stated
    });
    let mut log = Log::new(formula.variables, last);

    let cut = |vertices: &[u32], inside, outside| match premises.tour {
        Some(model) => model.cut(vertices, inside, outside),
        None => Err("only a tour has cuts".into()),
    };
    let checker = Checker::new(premises.system, Some(&cut as CutRule));
    let given = premises.system.constraints.len();
    let mut scope = Scope::new(checker, sides[..given].to_vec());
    for (&number, step) in &premises.derived {
        log.comment("A constraint that the question implies.");
        sides[number as usize] = scope.translate(&mut log, step, None).map_err(Error::failed)?;
        scope.sides[number as usize] = sides[number as usize];
    }

    let (mut objective, mut bound) = (None, None);
    if let Some(number) = premises.demand.filter(|_| premises.reach.is_some()) {
        let demand = &premises.system.constraints[number as usize];
        log.comment("What reaches the value beats the bound.");
        let implied = log.weaken(last, demand.terms(), demand.lower.unwrap_or(i64::MIN));
        scope.sides[number as usize] = [Some(implied), None];
    } else if let Some(number) = premises.demand {
        // The demand is supposed under a new variable, and what follows from its refutation is the
        // bound.
        let demand = &premises.system.constraints[number as usize];
        let (sign, limit) = demand.upper.map_or((-1, demand.lower.unwrap_or(0)), |most| (1, most));
        let terms = || demand.terms().iter().map(|&(variable, weight)| (variable, sign * weight));
        log.comment("Suppose that the bound is beaten.");
        let negated = terms().map(|(variable, weight)| (variable, -weight));
        let (supposition, [holds, fails]) = scope.suppose(&mut log, negated, -sign * limit);
        sides[number as usize][usize::from(sign > 0)] = Some(holds);
        scope.sides[number as usize] = sides[number as usize];
        scope.outer.push(supposition);
        let least = sign * limit + 1;
        // The coefficient that the supposition has in the inequality that `fails`.
        let slack = least - terms().map(|term| term.1.min(0)).sum::<i64>();
        bound = Some((least, fails, slack.max(1).unsigned_abs()));
        objective = Some(terms().collect());
    }

    let cuts = flow.as_ref().map(|(model, flow)| cuts::Cuts { model, flow, sides: &sides });
    let refuted = scope.refute(&mut log, steps, cuts.as_ref()).map_err(Error::failed)?;
    let conclusion = match bound {
        None => format!("UNSAT : {refuted}"),
        Some((least, fails, slack)) => {
            let id = log.derive(Derivation::of(fails).plus(refuted, slack));
            format!("BOUNDS {least} : {id} INF")
        }
    };
    Ok(Translation { formula, objective, proof: log.conclude(&conclusion) })
}
