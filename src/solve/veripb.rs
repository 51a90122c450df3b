//! A certificate of any kind of question, with the premises that its translation to VeriPB needs.

use std::collections::{BTreeMap, BTreeSet};

use crate::algo::pseudo_boolean::{Decision, NoLazyConstraints, SatSearch, Trail};
use crate::kernel::check;
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Model, Role};
use crate::kernel::lower::ponder::{king_cells, kings_system};
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::proof::part::part;
use crate::kernel::proof::{Claim, Proof, Step, Supposed};
use crate::kernel::question::{KingsQuestion, Question, TourQuestion};
use crate::run::Run;
use crate::sat::encode::{self, Export, ExportFormat};
use crate::sat::veripb::{self, Premises};

/// The solver's budget for showing that a constraint is implied.
const IMPLIED_CONFLICTS: u64 = 10_000;

pub struct Files {
    pub export: Export,
    /// False if the formula also asks to beat the bound.
    pub is_whole_question: bool,
    pub proof: String,
}

/// The files for a certificate, unless it is of something other than a "no" or a bound.
pub fn translate(proof: &Proof, run: &Run) -> Result<Option<Files>> {
    match (&proof.question, &proof.claim) {
        (Question::Kings(kings), Claim::Ways(certificate)) if certificate.ways == 0u8.into() => {
            of_kings(kings, None, run)
        }
        (_, Claim::Witness { .. } | Claim::Ways(_)) => Ok(None),
        (Question::Tour(tour), _) => of_tour(tour, proof).map(Some),
        (Question::Kings(kings), _) => of_kings(kings, Some(proof.steps.clone()), run),
        _ => of_placement(proof, run).map(Some),
    }
}

fn files(export: Export, premises: &Premises, steps: &[Step]) -> Result<Files> {
    let veripb::Translation { formula, objective, proof } = veripb::translate(premises, steps)?;
    let export = Export { system: formula, objective, ..export };
    Ok(Files { export, is_whole_question: true, proof })
}

fn of_tour(question: &TourQuestion, proof: &Proof) -> Result<Files> {
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let bound = match &proof.claim {
        Claim::Bound { bound } => bound.parse::<u32>().ok(),
        _ => None,
    };
    let model = TourModel::new(&problem, bound.map_or(1, |most| most + 1))?;
    let mut export = encode::tour::named(&model, &graph, ExportFormat::Opb);
    export.notes.push(encode::tour::FLOW_NOTE.into());

    // How a symmetry can act on the cycle depends on its length.
    let is_symmetric = problem.demanded != Subset::TRIVIAL;
    if is_symmetric {
        export
            .notes
            .push("Some constraints say how many places of a cycle each symmetry can fix.".into());
        export.notes.extend(bound.map(|most| format!("It asks for more than {most} cells.")));
    }
    let demand = model.skip_constraint.filter(|_| bound.is_some() && !is_symmetric);
    let (system, tour) = (&model.system, Some(&model));
    let premises = Premises { system, demand, derived: BTreeMap::new(), tour };
    let is_whole_question = bound.is_none() || demand.is_some();
    Ok(Files { is_whole_question, ..files(export, &premises, &proof.steps)? })
}

fn refutation(system: &System, conflicts: Option<u64>, run: &Run) -> Result<Option<Vec<Step>>> {
    let mut search = SatSearch::new(Trail::new(system), run)?;
    Ok(match search.advance(&mut NoLazyConstraints, conflicts, run)? {
        Decision::Refuted(steps) => Some(steps),
        _ => None,
    })
}

/// A count of ways has no steps, so the solver finds some.
fn of_kings(
    question: &KingsQuestion,
    steps: Option<Vec<Step>>,
    run: &Run,
) -> Result<Option<Files>> {
    let export = encode::ponder::export_kings(question, ExportFormat::Opb, run)?;
    let system = &kings_system(&king_cells(&question.queens), Some(question.kings));
    let steps = if steps.is_some() { steps } else { refutation(system, None, run)? };
    let premises = Premises { system, demand: None, derived: BTreeMap::new(), tour: None };
    steps.map(|steps| files(export, &premises, &steps)).transpose()
}

fn of_placement(proof: &Proof, run: &Run) -> Result<Files> {
    let puzzle = proof.question.puzzle()?;
    let model = check::place::model_of(&puzzle, proof)?;
    let spots: Vec<_> = (0..model.layout.spot_count()).collect();
    let mut export = encode::place::named(&puzzle, &model, &spots, ExportFormat::Opb);

    let (mut derived, uses) = (BTreeMap::new(), model.system.occurrences());
    for (number, _) in (0..).zip(&model.roles).filter(|each| *each.1 == Role::Implied) {
        match derivation(&model, &uses, number, run)? {
            Some(step) => drop(derived.insert(number, step)),
            None => export
                .notes
                .push(format!("Constraint {number} of the model is implied, and is stated.")),
        }
    }
    let mut system = model.system.clone();
    let mut demand = None;
    if let Claim::Bound { bound } = &proof.claim {
        demand = Some(system.constraints.len() as u32);
        system
            .constraints
            .push(model.demand(model.scoring.beating(check::place::fraction(bound)?)));
    }
    files(export, &Premises { system: &system, demand, derived, tour: None }, &proof.steps)
}

/// The step that derives one of the model's implied constraints from the others near it.
fn derivation(model: &Model, uses: &[Vec<u32>], number: u32, run: &Run) -> Result<Option<Step>> {
    let constraint = |number: u32| &model.system.constraints[number as usize];
    let variables = |number: u32| constraint(number).terms().iter().map(|term| term.0);
    let implied = constraint(number);
    let (None, Some(most)) = (implied.lower, implied.upper) else { return Ok(None) };
    let terms = implied.terms().iter().map(|term| (term.0, term.1 as i32)).collect();
    let supposed = Some(Supposed { terms, at_least: most + 1 });
    let negation = Constraint::new(implied.terms().iter().copied(), Some(most + 1), None);

    let stated = |x: &Var| {
        let holders = uses[x.index()].iter().copied();
        holders.filter(|&number| model.roles[number as usize] != Role::Implied)
    };
    let mut pending: Vec<Var> = variables(number).collect();
    let mut near = BTreeSet::new();
    // First its variables and all that their gates read; then their rules' variables too.
    for _ in 0..2 {
        while let Some(variable) = pending.pop() {
            let gate = variable.index().checked_sub(model.layout.spot_count() as usize + 1);
            if near.insert(variable) {
                pending
                    .extend(gate.iter().flat_map(|&at| &model.gates[at].inputs).map(|x| x.var()));
            }
        }
        let touching: BTreeSet<u32> = near.iter().flat_map(stated).collect();
        let (constraints, further): (Vec<u32>, Vec<u32>) =
            touching.into_iter().partition(|&each| variables(each).all(|x| near.contains(&x)));
        let listed: Vec<Var> = near.iter().copied().collect();
        let cited = constraints.iter().map(|&each| constraint(each)).chain([&negation]);
        let system = part(cited, &listed, |_| None).expect("all their variables are listed");
        if let Some(steps) = refutation(&system, Some(IMPLIED_CONFLICTS), run)? {
            return Ok(Some(Step::Part { constraints, variables: listed, supposed, steps }));
        }
        let rules = further.into_iter().filter(|&each| model.roles[each as usize] == Role::Rule);
        pending.extend(rules.flat_map(variables));
    }
    Ok(None)
}
