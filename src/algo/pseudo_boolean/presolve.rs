//! Presolve: what follows from a system without search, and the independent parts that are left.
//!
//! Every solution of the system has the fixed values and solves each part; and any solutions of the
//! parts, with the fixed values and anything for the loose variables, solve the system. So
//! presolve serves finding, optimising and counting alike. What it derives is on the trail.

use rustc_hash::FxHashSet;

use super::combination::Multipliers;
use super::{Contradiction, Trail};
use crate::algo::graph::components;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::graph::Lists;

/// A shorter sum is not worth turning into equalities.
const SHORTEST_SUM: usize = 8;
/// The long sums that are tried, and the partitions for each.
const MAX_SUMS: usize = 64;
const MAX_PARTITIONS: usize = 64;
/// Each equality sums a whole partition, so the checker's work is the terms times the equalities.
const MAX_EQUALITY_TERMS: usize = 50_000_000;
/// The literals that may be looked at in search of dominated constraints.
const DOMINANCE_WORK: usize = 2_000_000;

/// Some constraints, by their numbers on the trail, and their free variables in order.
#[derive(Clone, Default)]
pub struct Component {
    pub constraints: Vec<u32>,
    pub variables: Vec<Var>,
}

/// One limit of a constraint under the fixed values: at most `room` of the literals are true.
struct Cardinality {
    multiplier: (u32, i64),
    literals: Vec<Lit>,
    room: i64,
}

impl Cardinality {
    /// `None` if there is no such limit, it cannot fail, or the free terms are not all alike.
    fn new(trail: &Trail, number: u32, sign: i64) -> Option<Self> {
        let constraint = trail.constraint(number);
        let mut room = -sign * if sign > 0 { constraint.lower } else { constraint.upper }?;
        let mut literals = Vec::new();
        for &(variable, coefficient) in constraint.terms() {
            match trail.value(variable) {
                Some(value) => room += sign * coefficient * i64::from(value),
                None if coefficient.abs() > 1 => return None,
                None => {
                    literals.push(variable.lit(sign * coefficient < 0));
                    room += i64::from(sign * coefficient > 0);
                }
            }
        }
        (room < literals.len() as i64).then_some(Self {
            multiplier: (number, sign),
            literals,
            room,
        })
    }
}

fn cardinalities(trail: &Trail, is_wanted: impl Fn(u32) -> bool) -> Vec<Cardinality> {
    let limits = (0..trail.constraint_count())
        .filter(|&number| is_wanted(number))
        .flat_map(|number| [(number, 1), (number, -1)]);
    limits.filter_map(|(number, sign)| Cardinality::new(trail, number, sign)).collect()
}

/// What presolve may do with a constraint.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Plain,
    /// It stays for as long as it can fail.
    Needed,
    /// A reader may skip it, so no other constraint is dropped on its account.
    Optional,
}

/// Presolves the trail's system, which must have no open assumption.
pub fn presolve(
    trail: &mut Trail,
    standing: impl Fn(u32) -> Standing,
) -> Result<Vec<Component>, Contradiction> {
    trail.propagate()?;
    let mut implied = FxHashSet::default();
    let limits = cardinalities(trail, |number| standing(number) != Standing::Optional);
    let mut sums: Vec<_> =
        limits.iter().filter(|limit| limit.literals.len() >= SHORTEST_SUM).collect();
    sums.retain(|sum| sum.literals.len() as i64 - sum.room > 1);
    sums.sort_by_key(|sum| !sum.literals.len());
    for sum in sums
        .iter()
        .take_while(|sum| MAX_SUMS * sum.literals.len() >= sums[0].literals.len())
        .take(MAX_SUMS)
    {
        let number = sum.multiplier.0;
        let others = limits
            .iter()
            .filter(|limit| limit.multiplier.0 != number && !implied.contains(&limit.multiplier.0));
        let is_tight = tighten(trail, sum, others.collect())?;
        let Constraint { lower, upper, .. } = trail.constraint(number);
        implied.extend(
            (is_tight && lower.zip(*upper).is_none_or(|(lower, upper)| lower <= upper))
                .then_some(number),
        );
    }
    trail.propagate()?;
    let limits = cardinalities(trail, |number| {
        standing(number) != Standing::Optional && !implied.contains(&number)
    });
    implied.extend(dominated(trail, &limits));
    let kept = (0..trail.constraint_count())
        .filter(|number| standing(*number) == Standing::Needed || !implied.contains(number));
    Ok(split(trail, kept.filter(|&number| can_fail(trail, trail.constraint(number))).collect()))
}

/// Whether some values of the free variables break the constraint.
fn can_fail(trail: &Trail, constraint: &Constraint) -> bool {
    let extreme = |sign: i64| {
        let counts = |term: &&(Var, i64)| trail.value(term.0).unwrap_or(sign * term.1 > 0);
        constraint.terms().iter().filter(counts).map(|term| term.1).sum()
    };
    !(constraint.admits(extreme(1)) && constraint.admits(extreme(-1)))
}

/// Where a sum needs as many true literals as some disjoint limits allow between them, each of
/// those is met exactly: n queens on n ranks is one on each rank. Says whether the sum's constraint
/// then follows from the others.
fn tighten(
    trail: &mut Trail,
    sum: &Cardinality,
    mut inside: Vec<&Cardinality>,
) -> Result<bool, Contradiction> {
    let wanted: FxHashSet<Lit> = sum.literals.iter().map(|&literal| !literal).collect();
    let needed = wanted.len() as i64 - sum.room;
    inside.retain(|limit| limit.literals.iter().all(|literal| wanted.contains(literal)));

    let (mut is_tight, mut start) = (vec![false; inside.len()], 0);
    for _ in 0..MAX_PARTITIONS {
        // Limits of one family come together, so a greedy pass from the first of them takes them
        // all.
        let mut is_covered = vec![false; trail.system().variables as usize + 1];
        let mut chosen: Vec<usize> = (start..inside.len()).chain(0..start).collect();
        chosen.retain(|&place| {
            let literals = &inside[place].literals;
            let is_apart = literals.iter().all(|literal| !is_covered[literal.var().index()]);
            literals.iter().for_each(|literal| is_covered[literal.var().index()] |= is_apart);
            is_apart
        });
        let saved: i64 =
            chosen.iter().map(|&at| inside[at].literals.len() as i64 - inside[at].room).sum();
        let all: Multipliers =
            chosen.iter().map(|&at| inside[at].multiplier).chain([sum.multiplier]).collect();
        if wanted.len() as i64 - saved <= needed {
            trail.force(all.clone())?;
            if chosen.len() * wanted.len() > MAX_EQUALITY_TERMS {
                return Ok(false);
            }
            for (place, &at) in chosen.iter().enumerate() {
                if !std::mem::replace(&mut is_tight[at], true) {
                    let others = [&all[..place], &all[place + 1..]].concat();
                    let (step, opposite) = trail.rounded(&others, 1, |_| false);
                    trail.add_lemma(step, opposite);
                }
            }
        }
        match (start..inside.len()).find(|place| !chosen.contains(place)) {
            Some(next) => start = next,
            None => break,
        }
    }
    Ok(is_tight.contains(&true))
}

/// The constraints whose one limit follows from another's: a clause that holds a shorter one, or
/// an "at most k" within a longer one. Of two that are the same, the later.
fn dominated(trail: &Trail, limits: &[Cardinality]) -> Vec<u32> {
    let slot = |literal: &Lit| 2 * literal.var().number() + u32::from(literal.is_positive());
    let pairs = (0..)
        .zip(limits)
        .flat_map(|(at, limit)| limit.literals.iter().map(move |literal| (slot(literal), at)));
    let holders = Lists::new(2 * trail.system().variables as usize + 2, pairs);
    let work: usize = limits
        .iter()
        .flat_map(|limit| &limit.literals)
        .map(|literal| holders.of(slot(literal)).len())
        .sum();
    if work > DOMINANCE_WORK {
        return Vec::new();
    }
    // One limit implies another if its room, with the other's further literals, is no larger.
    let implies = |strong: &Cardinality, weak: &Cardinality, shared: usize| {
        strong.room + (weak.literals.len() - shared) as i64 <= weak.room
    };
    let (mut shared, mut found) = (vec![0; limits.len()], Vec::new());
    for (at, weak) in limits.iter().enumerate() {
        let Constraint { lower, upper, .. } = trail.constraint(weak.multiplier.0);
        let others = || {
            weak.literals
                .iter()
                .flat_map(|literal| holders.of(slot(literal)))
                .map(|&other| other as usize)
        };
        others().for_each(|other| shared[other] += 1);
        let gives_way = |other: usize| {
            let strong = &limits[other];
            implies(strong, weak, shared[other])
                && (other < at || !implies(weak, strong, shared[other]))
        };
        if lower.is_some() != upper.is_some() && others().any(gives_way) {
            found.push(weak.multiplier.0);
        }
        others().for_each(|other| shared[other] = 0);
    }
    found
}

/// The constraints in groups that share no free variable.
fn split(trail: &Trail, constraints: Vec<u32>) -> Vec<Component> {
    let free = |number: u32| {
        let variables = trail.constraint(number).terms().iter().map(|term| term.0);
        variables.filter(|&variable| trail.value(variable).is_none()).map(Var::number)
    };
    let edges = constraints
        .iter()
        .flat_map(|&number| free(number).zip(free(number).skip(1)).map(Into::into));
    let least = components(trail.system().variables as usize + 1, edges);
    let mut found = std::collections::BTreeMap::<u32, Component>::new();
    for &number in &constraints {
        let key = free(number).next().map_or(0, |variable| least[variable as usize]);
        found.entry(key).or_default().constraints.push(number);
    }
    for variable in Var::all(trail.system().variables) {
        if let Some(component) = found.get_mut(&least[variable.index()]) {
            component.variables.push(variable);
        }
    }
    found.into_values().collect()
}
