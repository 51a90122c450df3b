//! Finding structure in the flat form, however the rules were worded: cliques, lines of one colour,
//! the numbers of pieces, and goals that count them.
//!
//! The restated constraints have the same solutions as the kernel's. None of this is trusted: each
//! new constraint comes with the proof steps that derive it, so a certificate about the restated
//! constraints becomes one about the kernel's.

mod counts;
mod exclusions;
mod permutations;

pub use counts::Counts;

use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::encode::{Forms, Plan};
use crate::kernel::error::Result;
use crate::kernel::lower::place::{Encoded, Role};
use crate::kernel::proof::Step;
use crate::kernel::question::place::Puzzle;

/// A constraint of the kernel's by its number, or the one that a step adds by that step's place.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Given(u32),
    Derived(u32),
}

/// A step whose constraints are not numbered yet, since a demand may come before the derived ones.
enum Lemma {
    Clique(Vec<Lit>),
    /// The sum of the first's lower limits and the second's upper limits, saturated or as it is.
    Sum {
        added: Vec<Origin>,
        taken: Vec<Origin>,
        is_saturated: bool,
    },
}

/// How the restated constraints follow from the kernel's.
#[derive(Default)]
pub struct Derivation {
    pub plan: Plan,
    /// The number of the kernel's constraints, with those of the plan's gates.
    given: u32,
    variables: u32,
    lemmas: Vec<Lemma>,
    /// Of each restated constraint. It is empty if they are just the kernel's.
    origins: Vec<Origin>,
}

/// The work in hand. All gates are defined before any constraint is dropped or derived.
struct Restating<'a> {
    puzzle: &'a Puzzle,
    encoded: &'a mut Encoded,
    derivation: Derivation,
    /// The kernel's constraints that derived ones stand in for.
    is_replaced: Vec<bool>,
    derived: Vec<(Role, Constraint, Origin)>,
}

impl Restating<'_> {
    fn derive(&mut self, lemma: Lemma) -> Origin {
        self.derivation.lemmas.push(lemma);
        Origin::Derived(self.derivation.lemmas.len() as u32 - 1)
    }

    fn add_clique(&mut self, variables: impl IntoIterator<Item = Var>) {
        let literals = Vec::from_iter(variables.into_iter().map(Var::positive));
        let (clique, origin) =
            (Constraint::at_most(1, literals.clone()), self.derive(Lemma::Clique(literals)));
        self.derived.push((Role::Rule, clique, origin));
    }

    /// Puts the derived constraints in place of those that they replace.
    fn finish(self) -> Derivation {
        let Self { encoded, mut derivation, mut is_replaced, derived, .. } = self;
        let flat = &mut encoded.flat;
        (derivation.given, derivation.variables) = (flat.roles.len() as u32, flat.system.variables);
        if !derived.is_empty() {
            is_replaced.resize(flat.roles.len(), false);
            let all = std::mem::take(&mut flat.roles)
                .into_iter()
                .zip(std::mem::take(&mut flat.system.constraints));
            let given =
                (0..).zip(all).map(|(number, (role, each))| (role, each, Origin::Given(number)));
            for (role, constraint, origin) in
                given.zip(is_replaced).filter(|x| !x.1).map(|x| x.0).chain(derived)
            {
                flat.push(role, constraint);
                derivation.origins.push(origin);
            }
        }
        derivation
    }
}

/// Restates the constraints in place. `forms` are those that they were encoded by.
pub fn restate(
    puzzle: &Puzzle,
    encoded: &mut Encoded,
    forms: Forms,
) -> Result<(Derivation, Counts)> {
    let derivation =
        Derivation { plan: Plan { forms, gates: Vec::new() }, ..Derivation::default() };
    let mut counts = Counts::by_keys(puzzle);
    if puzzle.expressions.is_empty() {
        return Ok((derivation, counts));
    }
    let is_replaced = vec![false; encoded.flat.roles.len()];
    let mut restating = Restating { puzzle, encoded, derivation, is_replaced, derived: Vec::new() };
    restating.gather_exclusions()?;
    restating.fill_cliques();
    restating.find_counts(&mut counts);
    restating.weigh_armies();
    Ok((restating.finish(), counts))
}

impl Derivation {
    /// From steps that refute the restated constraints, with so many `more` after them, to steps
    /// that refute the kernel's likewise.
    pub fn carry_over(&self, steps: Vec<Step>, more: u32) -> Vec<Step> {
        if self.origins.is_empty() {
            return steps;
        }
        let number = |origin: &Origin| match *origin {
            Origin::Given(number) => number,
            Origin::Derived(place) => self.given + more + place,
        };
        let step = |lemma: &Lemma| match lemma {
            Lemma::Clique(literals) => Step::Clique { literals: literals.clone() },
            Lemma::Sum { added, taken, is_saturated } => {
                let groups =
                    [(1, added), (-1, taken)].into_iter().filter(|group| !group.1.is_empty());
                let weights = groups
                    .map(|(weight, all)| (weight, all.iter().map(number).collect()))
                    .collect();
                match is_saturated {
                    true => Step::Saturate { weights, weakened: Vec::new() },
                    false => Step::Round { weights, divisor: 1, flipped: Vec::new() },
                }
            }
        };
        let constraints =
            self.origins.iter().map(number).chain(self.given..self.given + more).collect();
        let part = Step::Part {
            constraints,
            variables: Var::all(self.variables).collect(),
            supposed: None,
            steps,
        };
        self.lemmas.iter().map(step).chain([part]).collect()
    }
}
