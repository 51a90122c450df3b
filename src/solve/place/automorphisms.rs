//! The symmetries of a problem as permutations of all its variables, verified on its constraints.

use rustc_hash::FxHashMap;

use super::problem::{Problem, variable};
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::lower::place::Spot;
use crate::kernel::proof::part::is_automorphism;

/// Exchanges of armies are tried among no more than these.
const MAX_EXCHANGED_ARMIES: usize = 12;

/// The question's symmetries, and the exchanges of two armies, that keep the constraints and the
/// score. Each is the list of the variables' images.
pub fn automorphisms(problem: &Problem) -> Vec<Vec<Var>> {
    let turned = |by| problem.spots().map(|spot| problem.permutations.image(by, spot)).collect();
    let mut on_spots: Vec<Vec<Spot>> = problem.symmetries().iter().skip(1).map(turned).collect();
    let armies = &problem.armies[..problem.armies.len().min(MAX_EXCHANGED_ARMIES)];
    for (place, later) in armies.iter().enumerate() {
        for earlier in armies[..place].iter().filter(|army| army.spots.len() == later.spots.len()) {
            let mut images: Vec<Spot> = problem.spots().collect();
            earlier
                .spots
                .clone()
                .zip(later.spots.clone())
                .for_each(|(a, b)| images.swap(a as usize, b as usize));
            on_spots.push(images);
        }
    }
    let keeps_score = |images: &Vec<Var>| {
        problem
            .objective()
            .all(|(of, weight)| problem.coefficient(images[of.index() - 1]) == weight)
    };
    let extended = on_spots.into_iter().filter_map(|images| with_gates(problem, images));
    extended
        .filter(|images| keeps_score(images) && is_automorphism(&problem.system, images))
        .collect()
}

/// Takes each gate to the one that reads the images of its inputs, if there is one.
fn with_gates(problem: &Problem, on_spots: Vec<Spot>) -> Option<Vec<Var>> {
    let sorted = |terms: &mut dyn Iterator<Item = (Lit, i64)>| {
        let mut terms: Vec<_> = terms.collect();
        terms.sort_unstable();
        terms
    };
    let outputs = (problem.spot_count()..).map(variable).zip(&problem.gates);
    let gate_of: FxHashMap<_, _> = outputs
        .map(|(output, gate)| ((sorted(&mut gate.terms()), gate.threshold), output))
        .collect();
    let mut images: Vec<Var> = on_spots.into_iter().map(variable).collect();
    for gate in &problem.gates {
        let image = |(input, weight): (Lit, i64)| {
            (images[input.var().index() - 1].lit(input.is_positive()), weight)
        };
        let key = (sorted(&mut gate.terms().map(image)), gate.threshold);
        images.push(*gate_of.get(&key)?);
    }
    Some(images)
}
