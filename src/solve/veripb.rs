//! A certificate of any kind of question, with the premises that its translation to VeriPB needs.
//!
//! The formula states the question and no more. A model also has constraints that only follow from
//! the question. Each of those is derived in the proof, or else is left blank, which keeps the
//! numbers of the others; if the steps needed it, a search finds others that do not.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::tour;
use crate::algo::pseudo_boolean::{Decision, NoLazyConstraints, SatSearch, Trail};
use crate::kernel::check::{self, refutation::CutRule};
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::error::{Error, Result};
use crate::kernel::lower::place::{Encoded, Role};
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
/// Its budget for a proof without such constraints, where there is no time limit.
const AFRESH_CONFLICTS: u64 = 1_000_000;
/// The same for each strategy of a tour's search, in nanoseconds by its own count.
const AFRESH_WORK: u64 = 5_000_000_000;

pub struct Files {
    pub export: Export,
    pub proof: String,
}

pub enum Translated {
    Done(Box<Files>),
    /// The certificate is of something other than a "no" or a bound.
    Absent,
    /// No proof from the question alone was found within the limits.
    GivenUp,
}

/// The files for a certificate. `searching` has the limits of a search for other steps.
pub fn translate(proof: &Proof, run: &Run, searching: &Run) -> Result<Translated> {
    match (&proof.question, &proof.claim) {
        (Question::Kings(kings), Claim::Ways(certificate)) if certificate.ways == 0u8.into() => {
            of_kings(kings, None, run)
        }
        (_, Claim::Witness { .. } | Claim::Ways(_) | Claim::Count(_)) => Ok(Translated::Absent),
        (Question::Tour(tour), _) => of_tour(tour, proof, searching),
        (Question::Kings(kings), _) => of_kings(kings, Some(proof.steps.clone()), run),
        _ => of_placement(proof, run, searching),
    }
}

fn files(export: Export, premises: &Premises, steps: Option<&[Step]>) -> Result<Translated> {
    let Some(steps) = steps else { return Ok(Translated::GivenUp) };
    let veripb::Translation { formula, objective, proof } = veripb::translate(premises, steps)?;
    let export = Export { system: formula, objective, ..export };
    Ok(Translated::Done(Box::new(Files { export, proof })))
}

/// A constraint with no limits, which has no line in the formula.
fn blank() -> Constraint {
    Constraint::new([] as [(Var, i64); 0], None, None)
}

/// The steps if they still refute the system, and otherwise those that `afresh` finds in time.
fn adapted<'a>(
    steps: &'a [Step],
    system: &System,
    cut: Option<CutRule>,
    afresh: impl FnOnce() -> Result<Option<Vec<Step>>>,
) -> Result<Option<Cow<'a, [Step]>>> {
    if steps.is_empty() || check::refutation::check(system, steps, cut).is_ok() {
        return Ok(Some(steps.into()));
    }
    match afresh() {
        Err(Error::Stopped(_)) => Ok(None),
        found => Ok(found?.map(Cow::Owned)),
    }
}

fn of_tour(question: &TourQuestion, proof: &Proof, searching: &Run) -> Result<Translated> {
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let bound = match &proof.claim {
        Claim::Bound { bound } => bound.parse::<u32>().ok(),
        _ => None,
    };
    let target = bound.map_or(1, |most| most + 1);
    let (mut model, mut asked) = (TourModel::new(&problem, target)?, TourModel::new(&problem, 1)?);
    let mut export = encode::tour::named(&asked, &graph, ExportFormat::Opb);
    export.notes.push(encode::tour::FLOW_NOTE.into());

    // The model for the target may say more than its length: what a symmetry does to a cycle so
    // long, and which numbers are then in use. Only the length is kept.
    let demand = model.skip_constraint.filter(|_| bound.is_some());
    let implied = encode::tour::implied_by_symmetry(&asked);
    asked.system.constraints[implied].fill(blank());
    if let Some(number) = demand.map(|number| number as usize) {
        asked.system.constraints[number] = model.system.constraints[number].clone();
    }
    let mut steps = Some(Cow::from(&proof.steps));
    if model.system != asked.system {
        (model.system, model.numbering) = (asked.system, asked.numbering);
        let cut = |vertices: &[u32], inside, outside| model.cut(vertices, inside, outside);
        let budget = searching.options().timeout.map_or(AFRESH_WORK, |_| u64::MAX);
        let afresh = || tour::refutation(&model, target, budget, searching);
        steps = adapted(&proof.steps, &model.system, Some(&cut), afresh)?;
    }
    let premises = Premises { demand, tour: Some(&model), ..Premises::new(&model.system) };
    files(export, &premises, steps.as_deref())
}

fn refutation(system: &System, conflicts: Option<u64>, run: &Run) -> Result<Option<Vec<Step>>> {
    let mut search = SatSearch::new(Trail::new(system), run)?;
    Ok(match search.advance(&mut NoLazyConstraints, conflicts, run)? {
        Decision::Refuted(steps) => Some(steps),
        _ => None,
    })
}

/// A count of ways has no steps, so the solver finds some.
fn of_kings(question: &KingsQuestion, steps: Option<Vec<Step>>, run: &Run) -> Result<Translated> {
    let export = encode::ponder::export_kings(question, ExportFormat::Opb, run)?;
    let system = &kings_system(&king_cells(&question.queens), Some(question.kings));
    let steps = if steps.is_some() { steps } else { refutation(system, None, run)? };
    files(export, &Premises::new(system), steps.as_deref())
}

fn of_placement(proof: &Proof, run: &Run, searching: &Run) -> Result<Translated> {
    let puzzle = proof.question.puzzle()?;
    let model = check::place::model_of(&puzzle, proof)?;
    let spots: Vec<_> = (0..model.input_count()).collect();
    let mut export = encode::place::named(&puzzle, &model, &spots, ExportFormat::Opb);

    let (mut system, mut is_weakened) = (model.flat.system.clone(), false);
    let (mut derived, uses) = (BTreeMap::new(), model.flat.system.occurrences());
    for (number, _) in (0..).zip(&model.flat.roles).filter(|each| *each.1 == Role::Implied) {
        match derivation(&model, &uses, number, run)? {
            Some(step) => drop(derived.insert(number, step)),
            None => (system.constraints[number as usize], is_weakened) = (blank(), true),
        }
    }
    let mut demand = None;
    if let Claim::Bound { bound } = &proof.claim {
        demand = Some(system.constraints.len() as u32);
        system
            .constraints
            .push(model.demand(model.scoring.beating(check::place::fraction(bound)?)));
    }
    let mut steps = Some(Cow::from(&proof.steps));
    if is_weakened {
        let conflicts = searching.options().timeout.is_none().then_some(AFRESH_CONFLICTS);
        steps = adapted(&proof.steps, &system, None, || refutation(&system, conflicts, searching))?;
    }
    let reach = puzzle.reach.map(|value| model.demand(model.scoring.reaching(value)));
    export
        .notes
        .extend(puzzle.reach.map(|value| format!("The last constraint asks to reach {value}.")));
    let premises = Premises { demand, reach, derived, ..Premises::new(&system) };
    files(export, &premises, steps.as_deref())
}

/// The step that derives one of the model's implied constraints from the others near it.
fn derivation(model: &Encoded, uses: &[Vec<u32>], number: u32, run: &Run) -> Result<Option<Step>> {
    let constraint = |number: u32| &model.flat.system.constraints[number as usize];
    let variables = |number: u32| constraint(number).terms().iter().map(|term| term.0);
    let implied = constraint(number);
    let (None, Some(most)) = (implied.lower, implied.upper) else { return Ok(None) };
    let terms = implied.terms().iter().map(|term| (term.0, term.1 as i32)).collect();
    let supposed = Some(Supposed { terms, at_least: most + 1 });
    let negation = Constraint::new(implied.terms().iter().copied(), Some(most + 1), None);

    let stated = |x: &Var| {
        let holders = uses[x.index()].iter().copied();
        holders.filter(|&number| model.flat.roles[number as usize] != Role::Implied)
    };
    let mut pending: Vec<Var> = variables(number).collect();
    let mut near = BTreeSet::new();
    // First its variables and all that their gates read; then their rules' variables too.
    for _ in 0..2 {
        while let Some(variable) = pending.pop() {
            let gate = variable.index().checked_sub(model.input_count() as usize + 1);
            if near.insert(variable) {
                pending.extend(
                    gate.iter().flat_map(|&at| &model.flat.gates[at].inputs).map(|x| x.var()),
                );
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
        let rules =
            further.into_iter().filter(|&each| model.flat.roles[each as usize] == Role::Rule);
        pending.extend(rules.flat_map(variables));
    }
    Ok(None)
}
