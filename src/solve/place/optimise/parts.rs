//! A presolved problem, searched part by part, and once for parts that are alike.
//!
//! The parts share no variable, so their best solutions together are a best solution of the whole,
//! and their bounds add up. A certificate proves each part's bound apart, and then sums them.

use rustc_hash::FxHashMap;

use super::Knowledge;
use super::knowledge::Share;
use crate::algo::portfolio::{Certificate, IMPOSSIBLE};
use crate::algo::pseudo_boolean::{Component, Trail};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::proof::{Step, Supposed};
use crate::solve::place::automorphisms::{FEW, automorphisms};
use crate::solve::place::part;
use crate::solve::place::problem::{Problem, variable};

/// One part, and each component of the whole that is a copy of it, in the part's own order.
pub struct Part {
    pub problem: Problem,
    pub known: Knowledge,
    copies: Vec<Component>,
}

pub struct Parts<'a> {
    whole: &'a Problem,
    trail: Trail<'a>,
    pub parts: Vec<Part>,
    /// What is true outside the parts: fixed, or in no constraint and worth having.
    outside: Vec<Var>,
    pub outside_score: i64,
}

/// Two components are alike if, under some order of their variables, they have these in common.
type Shape = (Vec<Constraint>, Vec<i64>);

/// The component's shape, with its constraints put in the order of that.
fn shape(whole: &Problem, trail: &Trail, component: &mut Component) -> Option<Shape> {
    let system = part::system(trail, &component.constraints, &component.variables)?;
    let mut numbered: Vec<_> =
        system.constraints.into_iter().zip(component.constraints.drain(..)).collect();
    numbered.sort_by(|(a, _), (b, _)| {
        (a.terms(), a.lower, a.upper).cmp(&(b.terms(), b.lower, b.upper))
    });
    let sorted;
    (sorted, component.constraints) = numbered.into_iter().unzip();
    Some((sorted, component.variables.iter().map(|&of| whole.coefficient(of)).collect()))
}

/// Whether presolve has gained enough to be worth a new problem.
pub fn is_reduction(trail: &Trail, components: &[Component]) -> bool {
    let (system, [only]) = (trail.system(), components) else { return true };
    only.variables.len() < system.variables as usize
        || trail.constraint_count() as usize > system.constraints.len()
        || 8 * only.constraints.len() < 7 * system.constraints.len()
}

impl<'a> Parts<'a> {
    pub fn new(whole: &'a Problem, trail: Trail<'a>, components: Vec<Component>) -> Self {
        let mut is_inside = vec![false; whole.system.variables as usize + 1];
        components
            .iter()
            .flat_map(|each| &each.variables)
            .for_each(|of| is_inside[of.index()] = true);
        let is_true = |&of: &Var| {
            !is_inside[of.index()] && trail.value(of).unwrap_or(whole.coefficient(of) > 0)
        };
        let outside: Vec<_> = Var::all(whole.system.variables).filter(is_true).collect();
        let outside_score = outside.iter().map(|&of| whole.coefficient(of)).sum();

        let is_split = components.len() > 1;
        let symmetries = if is_split { automorphisms(whole, FEW) } else { Vec::new() };
        let mut parts: Vec<Part> = Vec::new();
        // For each shape: its part, and the places of that part's constraints in the shape.
        let mut seen: FxHashMap<Shape, (usize, Vec<usize>)> = FxHashMap::default();
        for component in components {
            let reordered = |images: Option<&Vec<Var>>| {
                let mut other = component.clone();
                images.inspect(|images| other.variables.sort_by_key(|of| images[of.index() - 1]));
                Some((shape(whole, &trail, &mut other)?, other))
            };
            let orders = [None].into_iter().chain(symmetries.iter().map(Some)).filter(|_| is_split);
            let copy = orders
                .filter_map(reordered)
                .find_map(|(shape, other)| Some((seen.get(&shape)?, other)));
            if let Some(((part, places), mut copy)) = copy {
                copy.constraints = places.iter().map(|&place| copy.constraints[place]).collect();
                parts[*part].copies.push(copy);
                continue;
            }
            if let Some((shape, sorted)) = is_split.then(|| reordered(None)).flatten() {
                let place_of: FxHashMap<u32, usize> =
                    sorted.constraints.into_iter().zip(0..).collect();
                seen.insert(
                    shape,
                    (
                        parts.len(),
                        component.constraints.iter().map(|number| place_of[number]).collect(),
                    ),
                );
            }
            let problem = part::problem(whole, &trail, &component);
            parts.push(Part { known: Knowledge::new(&problem), problem, copies: vec![component] });
        }
        parts.sort_by_key(|part| part.problem.system.variables);
        Self { whole, trail, parts, outside, outside_score }
    }

    /// The spot of the whole for each spot of a part.
    pub fn spots(&self, place: usize) -> Vec<u32> {
        self.parts[place].copies[0].variables.iter().filter_map(|&of| self.whole.spot(of)).collect()
    }

    /// Gives each part its share of a solution of the whole.
    pub fn start_from(&mut self, solution: &[u32], method: &'static str) {
        for place in 0..self.parts.len() {
            let spots =
                (0..).zip(self.spots(place)).filter(|spot| solution.binary_search(&spot.1).is_ok());
            let (spots, part) = (spots.map(|spot| spot.0).collect(), &mut self.parts[place]);
            part.known.offer(&part.problem, spots, method);
        }
    }

    /// The score outside the parts, plus a figure of each part for each of its copies.
    fn total(&self, figure: impl Fn(&Knowledge) -> Option<i64>) -> Option<i64> {
        let of_part =
            |part: &Part| Some(figure(&part.known)?.saturating_mul(part.copies.len() as i64));
        self.parts
            .iter()
            .try_fold(self.outside_score, |sum, part| Some(sum.saturating_add(of_part(part)?)))
    }

    /// What the other parts add to one, once they all have a solution.
    pub fn share(&self, place: usize) -> Option<Share> {
        let own = &self.parts[place];
        let of_others = |figure: fn(&Knowledge) -> Option<i64>| {
            self.total(
                |known| if std::ptr::eq(known, &own.known) { Some(0) } else { figure(known) },
            )
        };
        let score = of_others(|known| known.incumbent.score())?;
        Some(Share {
            copies: own.copies.len() as i64,
            score,
            bound: of_others(|known| Some(known.incumbent.bound()))?,
        })
    }

    /// Adds what the parts show of the whole.
    pub fn report_to(&self, known: &mut Knowledge) {
        if let Some(part) =
            self.parts.iter().find(|part| part.known.incumbent.bound() == IMPOSSIBLE)
        {
            let incumbent = &part.known.incumbent;
            let steps =
                incumbent.certificate().filter(|_| incumbent.is_certified()).and_then(|proof| {
                    let step = self.step(&part.copies[0], proof)?;
                    Some(self.trail.derivation(0, [step]))
                });
            return known.incumbent.limit(IMPOSSIBLE, steps, incumbent.methods().1);
        }
        let hardest = self.parts.last().map(|part| part.known.incumbent.methods());
        let (finder, prover) = hardest.unwrap_or(("propagation", "propagation"));
        if let Some(placement) = self.placement() {
            known.offer(self.whole, placement, finder);
        }
        if let Some((bound, steps)) = self.certificate().filter(|_| self.whole.goal.is_some()) {
            known.incumbent.limit(bound, Some(steps), prover);
        }
        if let Some(bound) = self.total(|known| Some(known.incumbent.bound())) {
            known.incumbent.limit(bound, None, prover);
        }
    }

    fn placement(&self) -> Option<Vec<u32>> {
        let mut chosen = self.outside.clone();
        for part in &self.parts {
            let values = part.problem.assignment(part.known.incumbent.solution()?);
            for copy in &part.copies {
                let places =
                    (0..).zip(&copy.variables).filter(|(place, _)| values.holds(variable(*place)));
                chosen.extend(places.map(|(_, &of)| of));
            }
        }
        chosen.sort_unstable();
        Some(chosen.into_iter().filter_map(|of| self.whole.spot(of)).collect())
    }

    /// The step that carries a part's certificate over to one of its copies.
    fn step(&self, copy: &Component, proof: &Certificate) -> Option<Step> {
        let term = |&of: &Var| Some((of, self.whole.coefficient(of).try_into().ok()?));
        let supposed = match proof.bound {
            IMPOSSIBLE => None,
            bound => Some(Supposed {
                terms: copy.variables.iter().map(term).collect::<Option<_>>()?,
                at_least: bound + 1,
            }),
        };
        let Component { constraints, variables } = copy.clone();
        Some(Step::Part { constraints, variables, supposed, steps: proof.steps.to_vec() })
    }

    /// The sum of the parts' certified bounds, and its proof.
    fn certificate(&self) -> Option<(i64, Vec<Step>)> {
        let mut steps = Vec::new();
        for part in &self.parts {
            let proof = part.known.incumbent.certificate()?;
            part.copies
                .iter()
                .try_for_each(|copy| self.step(copy, proof).map(|step| steps.push(step)))?;
        }
        let (demand, first) =
            (self.whole.system.constraints.len() as u32, self.trail.constraint_count() + 1);
        let weights = vec![(1, vec![demand]), (-1, (first..first + steps.len() as u32).collect())];
        let mut steps = self.trail.derivation(1, steps);
        steps.push(Step::Refute { weights });
        Some((self.total(|known| Some(known.incumbent.certificate()?.bound))?, steps))
    }
}
