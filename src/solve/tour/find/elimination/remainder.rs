//! What elimination leaves, for the SAT solver: a state for each table, such that all make one
//! cycle.
//!
//! Each path of a state is one step between its ends, and is given a direction. A boundary vertex
//! is entered once and left once, unless a path passes through it. Subtours are cut off as they
//! appear.

use std::collections::{BTreeMap, BTreeSet};

use super::forest::Forest;
use super::table::{Origin, Table};
use crate::kernel::constraint::{Assignment, Constraint, Lit, add_constraint};
use crate::kernel::error::Result;
use crate::run::Run;
use crate::sat::solver::{Outcome, Purpose, Solver, new_solver};
use crate::solve::tour::find::Cycles;

pub struct Remainder {
    solver: Box<dyn Solver>,
    /// The tables in the formula, each with a literal for each of its states.
    choices: Vec<(usize, Vec<Lit>)>,
    sites: Vec<Site>,
}

/// The literals of a vertex. An inner vertex has none.
#[derive(Clone, Default)]
struct Site {
    /// The steps from it and to it, each with its other end.
    outwards: Vec<(u32, Lit)>,
    inwards: Vec<(u32, Lit)>,
    /// The tables whose paths may pass through it.
    passes: Vec<Lit>,
}

/// Roughly the clauses that state a table.
fn cost(table: &Table) -> usize {
    (table.states.len() + 1) * table.boundary.len()
}

/// Tables that hold each edge once, at the least cost: a large table gives way to its parts.
fn cheapest(forest: &Forest) -> Vec<usize> {
    let mut least: Vec<usize> = Vec::new();
    for table in &forest.tables {
        least.push(match &table.origin {
            Origin::Join([a, b], _) => cost(table).min(least[*a] + least[*b]),
            Origin::Edge(..) => cost(table),
        });
    }
    let mut pending: Vec<_> = (0..least.len()).filter(|&table| forest.is_root[table]).collect();
    let mut chosen = Vec::new();
    while let Some(number) = pending.pop() {
        match &forest.tables[number].origin {
            Origin::Join(parts, _) if cost(&forest.tables[number]) > least[number] => {
                pending.extend(parts)
            }
            _ => chosen.push(number),
        }
    }
    chosen.sort_unstable();
    chosen
}

impl Remainder {
    pub fn new(forest: &Forest, run: &Run) -> Result<Self> {
        let solver = new_solver(run, Purpose::Decide)?;
        let sites = vec![Site::default(); forest.vertex_count()];
        let mut remainder = Self { solver, choices: Vec::new(), sites };
        for number in cheapest(forest) {
            let states = remainder.add_table(&forest.tables[number]);
            remainder.choices.push((number, states));
        }
        let on_boundary =
            remainder.choices.iter().flat_map(|choice| &forest.tables[choice.0].boundary);
        let vertices: BTreeSet<u32> = on_boundary.map(|end| end.0).collect();
        for site in vertices.iter().map(|&vertex| &remainder.sites[vertex as usize]) {
            for steps in [&site.outwards, &site.inwards] {
                let ways = steps.iter().map(|step| step.1).chain(site.passes.iter().copied());
                add_constraint(remainder.solver.as_mut(), &Constraint::exactly(1, ways));
            }
        }
        log::debug!(
            "elimination leaves {} vertices in {} tables",
            vertices.len(),
            remainder.choices.len()
        );
        Ok(remainder)
    }

    fn fresh(&mut self) -> Lit {
        self.solver.add_variables(1).positive()
    }

    /// Returns the literals of its states.
    fn add_table(&mut self, table: &Table) -> Vec<Lit> {
        let states: Vec<Lit> = match table.states.len() {
            2 => Some(self.fresh()).into_iter().flat_map(|first| [first, !first]).collect(),
            count => (0..count).map(|_| self.fresh()).collect(),
        };
        if states.len() != 2 {
            add_constraint(self.solver.as_mut(), &Constraint::exactly(1, states.iter().copied()));
        }

        // The states that join two places, or that pass through one.
        let mut having = BTreeMap::<(usize, usize), Vec<Lit>>::new();
        for (state, &literal) in table.states.iter().zip(&states) {
            for place in 0..table.boundary.len() {
                let far = if state.is_full(place) {
                    Some(place)
                } else {
                    state.far_end(place).filter(|&far| place < far)
                };
                far.into_iter()
                    .for_each(|far| having.entry((place, far)).or_default().push(literal));
            }
        }
        for ((first, second), literals) in having {
            let (u, v, is_made) =
                (table.boundary[first].0, table.boundary[second].0, self.any(&literals));
            if u == v {
                self.sites[u as usize].passes.push(is_made);
                continue;
            }
            let (forward, backward) = (self.fresh(), self.fresh());
            for clause in [
                &[!forward, is_made][..],
                &[!backward, is_made],
                &[!forward, !backward],
                &[!is_made, forward, backward],
            ] {
                self.solver.add_clause(clause);
            }
            for (from, to, step) in [(u, v, forward), (v, u, backward)] {
                self.sites[from as usize].outwards.push((to, step));
                self.sites[to as usize].inwards.push((from, step));
            }
        }
        states
    }

    fn any(&mut self, literals: &[Lit]) -> Lit {
        if let [only] = literals {
            return *only;
        }
        let any = self.fresh();
        literals.iter().for_each(|&literal| self.solver.add_clause(&[!literal, any]));
        self.solver.add_clause(&[literals, &[!any]].concat());
        any
    }

    pub fn solve(&mut self, conflicts: u64) -> Result<Outcome> {
        self.solver.solve_within(&[], Some(conflicts))
    }

    /// Each table with the state that a model gives it.
    pub fn states(&self, model: &Assignment) -> Vec<(usize, u32)> {
        let chosen = |(table, states): &(usize, Vec<Lit>)| {
            Some((*table, states.iter().position(|&state| model.holds(state))? as u32))
        };
        self.choices.iter().filter_map(chosen).collect()
    }

    /// Demands a step out of each cycle and a step into it. A tour makes them if it steps on a
    /// vertex of each side, so the clauses excuse one that passes through the two that they name.
    pub fn cut_off(&mut self, cycles: &Cycles, model: &Assignment) {
        let sites = &self.sites;
        let surest = |cycle| {
            let sites = cycles.vertices(cycle).iter().map(|&vertex| &sites[vertex as usize]);
            let stepped_on =
                sites.filter(|site| site.outwards.iter().any(|step| model.holds(step.1)));
            stepped_on.map(|site| &site.passes).min_by_key(|passes| passes.len())
        };
        let mut named: Vec<_> =
            (0..cycles.count()).filter_map(|cycle| Some((cycle, surest(cycle)?))).collect();
        named.sort_by_key(|(_, passes)| passes.len());
        for &(cycle, inside) in &named {
            let Some(&(_, outside)) = named.iter().find(|other| other.0 != cycle) else { continue };
            for steps in [|site: &Site| site.outwards.clone(), |site: &Site| site.inwards.clone()] {
                let all = cycles
                    .vertices(cycle)
                    .iter()
                    .flat_map(|&vertex| steps(&sites[vertex as usize]));
                let crossing =
                    all.filter(|step| cycles.containing(step.0) != Some(cycle)).map(|step| step.1);
                let clause: Vec<_> =
                    crossing.chain(inside.iter().chain(outside).copied()).collect();
                self.solver.add_clause(&clause);
            }
        }
    }
}
