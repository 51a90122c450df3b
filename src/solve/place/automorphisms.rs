//! The symmetries of a problem as permutations of all its variables, verified on its constraints.

use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::{Problem, variable};
use crate::algo::symmetry::search::{self, colour};
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::lower::place::Spot;
use crate::kernel::proof::part::is_automorphism;

/// Exchanges of armies are tried among no more than these.
const MAX_EXCHANGED_ARMIES: usize = 12;
/// The work of a search for symmetries, in about nanoseconds, and what it takes at least for a term.
const SEARCH_WORK: u64 = 1 << 26;
const WORK_PER_TERM: u64 = 400;
/// The images of variables in one list of symmetries.
const MOST_IMAGES: usize = 1 << 21;
/// The most symmetries for a search that goes through them all at each node.
pub const FEW: usize = 64;

/// Symmetries that keep the constraints and the score, each as the list of the variables' images.
/// Where the layout may hide some, they are searched for, and `most` of their products are given.
pub fn automorphisms(problem: &Problem, most: usize) -> Vec<Vec<Var>> {
    let found = problem.may_hide_symmetries.then(|| searched(problem, most)).flatten();
    found.unwrap_or_else(|| evident(problem))
}

/// From the graph that joins each variable to its constraints. `None` if that is too much work.
fn searched(problem: &Problem, most: usize) -> Option<Vec<Vec<Var>>> {
    let (system, mut seen) = (&problem.system, FxHashSet::default());
    let terms: u64 = system.constraints.iter().map(|each| each.terms().len() as u64).sum();
    (terms * WORK_PER_TERM <= SEARCH_WORK).then_some(())?;
    let of_variable = |of: Var| colour((problem.coefficient(of), problem.spot(of).is_some()));
    let (mut colours, mut edges) =
        (Vec::from_iter(Var::all(system.variables).map(of_variable)), vec![]);
    for constraint in system.constraints.iter().filter(|&each| seen.insert(each)) {
        let vertex = colours.len() as u32;
        edges.extend(constraint.terms().iter().map(|term| ([term.0.number() - 1, vertex], term.1)));
        colours.push(colour((constraint.lower, constraint.upper)));
    }
    let mut found = search::automorphisms(&colours, &edges, SEARCH_WORK).ok()?;
    found.order?;
    let variables = system.variables as usize;
    // Two colours could collide, so the generators are held against the problem itself.
    found.generators.retain_mut(|images| {
        images.truncate(variables);
        let spots = problem.spot_count();
        let keeps_kinds = (0..).zip(&*images).all(|(of, &image)| (of < spots) == (image < spots));
        keeps_kinds && is_symmetry(problem, &Vec::from_iter(images.iter().copied().map(variable)))
    });
    let all = search::members(&found.generators, most.min(MOST_IMAGES / variables.max(1)));
    Some(all.into_iter().map(|images| images.into_iter().map(variable).collect()).collect())
}

fn is_symmetry(problem: &Problem, images: &[Var]) -> bool {
    let keeps = |(of, weight): (Var, i64)| problem.coefficient(images[of.index() - 1]) == weight;
    is_automorphism(&problem.system, images) && problem.objective().all(keeps)
}

/// The board's turns and reflections, and the exchanges of two armies.
fn evident(problem: &Problem) -> Vec<Vec<Var>> {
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
    let extended = on_spots.into_iter().filter_map(|images| with_gates(problem, images));
    extended.filter(|images| is_symmetry(problem, images)).collect()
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
