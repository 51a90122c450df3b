//! One independent part of a presolved problem, as a problem of its own.

use std::sync::Arc;

use super::problem::{Army, Problem, variable};
use crate::algo::pseudo_boolean::{Component, Trail};
use crate::kernel::constraint::{Constraint, System, Var};
use crate::kernel::graph::{Layout, Permutations, Subset};
use crate::kernel::lower::place::{Role, Spot};
use crate::kernel::proof::part::part;
use crate::kernel::question::place::Limits;

/// The constraints of a component, over its variables numbered in the order given.
pub fn system(trail: &Trail, constraints: &[u32], variables: &[Var]) -> Option<System> {
    part(constraints.iter().map(|&number| trail.constraint(number)), variables, |of| {
        trail.value(of)
    })
}

/// Variable `v` of the result is `component.variables[v - 1]` of the whole.
pub fn problem(whole: &Problem, trail: &Trail, component: &Component) -> Problem {
    let Component { constraints, variables } = component;
    let system = system(trail, constraints, variables).expect("a component has all its variables");
    let renamed = |of: Var| variables.binary_search(&of).ok().map(|place| variable(place as u32));
    let spots: Arc<[Spot]> = variables.iter().filter_map(|&of| whole.spot(of)).collect();

    let gates = variables.iter().filter_map(|&of| whole.definition(of));
    let gates = gates.map(|gate| gate.under(|input| trail.value(input), renamed)).collect();
    let role = |&number: &u32| match whole.roles.get(number as usize) {
        // A gate's output is the last of its variables. Once that is fixed, the rest is a rule.
        Some(Role::Gate) => match trail.constraint(number).terms().last() {
            Some(output) if trail.value(output.0).is_none() => Role::Gate,
            _ => Role::Rule,
        },
        role => role.copied().unwrap_or(Role::Rule),
    };
    let mut roles: Vec<_> = constraints.iter().map(role).collect();

    let place = |spot: Spot| spots.partition_point(|&other| other < spot) as Spot;
    let shrunk = |army: &Army| Army {
        spots: place(army.spots.start)..place(army.spots.end),
        limits: Limits::default(),
        as_many_as: None,
        ..army.clone()
    };
    let mut armies: Vec<_> =
        whole.armies.iter().map(shrunk).filter(|army| !army.spots.is_empty()).collect();
    for (role, constraint) in roles.iter_mut().zip(&system.constraints) {
        if *role == Role::Count && !state_count(&mut armies, constraint) {
            *role = Role::Rule;
        }
    }

    let mut goal = whole.goal.clone();
    if let Some(scoring) = &mut goal {
        scoring.terms =
            scoring.terms.iter().filter_map(|term| Some((renamed(term.0)?, term.1))).collect();
    }
    let (layout, located) = (whole.layout.clone(), spots.clone());
    Problem {
        system,
        roles,
        gates,
        armies,
        goal,
        permutations: Arc::new(permutations(whole, trail, spots)),
        may_hide_symmetries: whole.may_hide_symmetries,
        demanded: whole.demanded,
        layout: Arc::new(Layout::new(move |spot| layout.position(located[spot as usize]))),
    }
}

/// The symmetries of the whole that map the part, and the fixed pieces, to themselves.
fn permutations(whole: &Problem, trail: &Trail, spots: Arc<[Spot]>) -> Permutations<'static> {
    let outer = whole.permutations.clone();
    let keeps = |by| {
        let value = |spot| trail.value(variable(spot));
        spots.iter().all(|&spot| spots.binary_search(&outer.image(by, spot)).is_ok())
            && whole
                .spots()
                .all(|spot| value(spot).is_none() || value(outer.image(by, spot)) == value(spot))
    };
    let members = if whole.demanded == Subset::TRIVIAL {
        whole.symmetries().filter(keeps)
    } else {
        Subset::TRIVIAL
    };
    Permutations::new(outer.group, members, spots.len() as u32, move |by, spot| {
        let image = outer.image(by, spots[spot as usize]);
        spots.partition_point(|&other| other < image) as Spot
    })
}

/// Tells the armies what a constraint says of their numbers, unless it has no such form any more.
fn state_count(armies: &mut [Army], constraint: &Constraint) -> bool {
    let army_with = |sign: i64| {
        let terms =
            || constraint.terms().iter().filter(move |term| term.1 == sign).map(|term| term.0);
        armies.iter().position(|army| terms().eq(army.spots.clone().map(variable)))
    };
    let size = |army: usize| armies[army].spots.len();
    match (army_with(1), army_with(-1), constraint.terms().len()) {
        (Some(army), None, terms)
            if terms == size(army) && armies[army].limits == Limits::default() =>
        {
            let whole = |limit: i64| limit.max(0) as u64;
            let at_least = constraint.lower.map_or(0, whole);
            armies[army].limits = Limits { at_least, at_most: constraint.upper.map(whole) };
        }
        (Some(later), Some(earlier), terms)
            if earlier < later
                && terms == size(later) + size(earlier)
                && armies[later].as_many_as.is_none()
                && (constraint.lower, constraint.upper) == (Some(0), Some(0)) =>
        {
            armies[later].as_many_as = Some(earlier);
        }
        _ => return false,
    }
    true
}
