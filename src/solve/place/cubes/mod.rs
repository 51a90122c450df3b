//! Cube and conquer: one question in units of work, for shards and checkpoints.
//!
//! Each cube is searched by itself, with any proof of its own. Each solution has an image in some
//! cube, so the cubes' results together are the whole's. Their proofs join as `part` steps.

mod tree;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::automorphisms::{FEW, automorphisms};
use super::list;
use super::optimise::{self, Knowledge};
use super::problem::{Problem, variable};
use crate::algo::portfolio::IMPOSSIBLE;
use crate::kernel::check::Basis;
use crate::kernel::check::place::exclusion;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;
use crate::kernel::proof::{Step, Supposed};
use crate::run::{Method, Run};
use tree::Tree;

pub const METHOD: &str = "cube and conquer";
/// The start of the label of the job that lists the solutions.
pub const LISTING: &str = "listing cubes";
const MOST_CUBES: usize = 256;
/// Each cube's proof names every constraint, so a large problem gets fewer cubes.
const MOST_NAMED: usize = 1 << 22;
/// The work of the search that every shard makes first, for a score to beat.
const WARM_UP: u64 = 1 << 31;

/// The solutions, and the steps that refute any other once each is excluded in turn.
type Listing = (Vec<Vec<Var>>, Option<Vec<Step>>);

/// What is known of one cube.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Conquered {
    /// The best, or all.
    solutions: Vec<Vec<Spot>>,
    /// They refute any other solution; or, with a `bound`, any higher score.
    steps: Option<Vec<Step>>,
    bound: Option<i64>,
}

struct Cubes<'a> {
    problem: &'a Problem,
    tree: Tree,
    cubes: Vec<Constraint>,
    run: &'a Run,
}

fn supposed(constraint: &Constraint) -> Option<Supposed> {
    let terms = constraint.terms().iter().map(|&(of, weight)| Some((of, weight.try_into().ok()?)));
    Some(Supposed { terms: terms.collect::<Option<_>>()?, at_least: constraint.lower? })
}

fn variables(solution: &[Spot]) -> Vec<Var> {
    solution.iter().copied().map(variable).collect()
}

impl<'a> Cubes<'a> {
    fn new(problem: &'a Problem, floor: Option<i64>, run: &'a Run) -> Result<Self> {
        let system = problem.system_with(floor);
        let size = system.constraints.len() + system.variables as usize;
        let wanted = (MOST_NAMED / size.max(1)).clamp(2, MOST_CUBES);
        let symmetries = automorphisms(problem, FEW);
        let tree = Tree::new(&system, problem.spot_count(), symmetries, wanted, run)?;
        Ok(Self { problem, cubes: tree.cubes(), tree, run })
    }

    /// What `work` finds in each cube of this shard, in order, or in one that is `enough`.
    fn conquer(
        &self,
        label: &str,
        work: impl Fn(&Constraint, &Run) -> Result<Conquered> + Sync,
        enough: impl Fn(&Conquered) -> bool + Sync,
    ) -> Result<Vec<Conquered>> {
        let (problem, run) = (self.problem, self.run);
        let unit = |cube: u64, unit: &Run| {
            let alone = unit.part(None, run.threads());
            let _budget = alone.enter();
            let found = work(&self.cubes[cube as usize], &alone);
            if alone.basis() == Basis::External {
                run.believe_outside();
            }
            found
        };
        let is_final =
            |each: &Conquered| each.steps.is_some() || !run.options().proof || enough(each);
        // Saved results are numbered by their cubes, so they must never meet other cubes.
        let mut checksum = crc32fast::Hasher::new();
        for cube in &self.cubes {
            let literals = cube.terms().iter().map(|term| i64::from(term.0.number()) * term.1);
            literals.chain([0]).for_each(|literal| checksum.update(&literal.to_le_bytes()));
        }
        let label = format!("{label} ({:08x})", checksum.finalize());
        let all = run.gather(&label, self.cubes.len() as u64, unit, is_final, &enough)?;
        let is_solution = |spots: &Vec<Spot>| {
            spots.is_sorted_by(|a, b| a < b)
                && spots.iter().all(|x| problem.spots().contains(x))
                && {
                    let values = problem.assignment(spots);
                    problem.system.constraints.iter().all(|each| each.holds(&values))
                }
        };
        ensure!(
            all.iter().flat_map(|each| &each.solutions).all(is_solution),
            Input,
            "the saved work is damaged: a cube has a solution that breaks a rule"
        );
        Ok(all)
    }

    /// The step that refutes some constraints together with one that is supposed.
    fn part(&self, constraints: Vec<u32>, with: &Constraint, steps: Vec<Step>) -> Option<Step> {
        let variables = Var::all(self.problem.system.variables).collect();
        Some(Step::Part { constraints, variables, supposed: Some(supposed(with)?), steps })
    }

    /// Denies a cube, where the problem's constraints are followed by a demand above its bound.
    fn denial(&self, cube: &Constraint, Conquered { steps, bound, .. }: Conquered) -> Option<Step> {
        let given = self.problem.system.constraints.len() as u32;
        let Some(bound) = bound else { return self.part((0..given).collect(), cube, steps?) };
        let beyond = self.problem.demand(bound.checked_add(1)?);
        let bounded = self.part((0..given).chain([given + 1]).collect(), &beyond, steps?)?;
        let refuted = Step::Refute { weights: vec![(1, vec![given]), (-1, vec![given + 2])] };
        self.part((0..=given).collect(), cube, vec![bounded, refuted])
    }
}

/// Searches to the end, with a certificate if a proof was asked for.
fn search(problem: &Problem, floor: Option<i64>, run: &Run) -> Result<(Knowledge, Conquered)> {
    let mut known = Knowledge::new(problem);
    floor.into_iter().for_each(|floor| known.incumbent.aim_at(floor));
    if !run.options().proof {
        optimise::go_on(problem, None, &mut known, run)?;
        return Ok((known, Conquered::default()));
    }
    optimise::settle_and_certify(problem, None, &mut known, run)?
        .map_or(Ok(()), |stop| Err(Error::Stopped(stop)))?;
    let proof = known.incumbent.certificate().filter(|_| known.incumbent.is_certified());
    let bound = proof.map(|proof| proof.bound).filter(|&bound| bound != IMPOSSIBLE);
    let steps = proof.map(|proof| proof.steps.to_vec());
    Ok((known, Conquered { solutions: Vec::new(), steps, bound }))
}

/// Adds what this shard's cubes show to what is known. All the cubes together settle it.
pub fn settle(problem: &Problem, known: &mut Knowledge, run: &Run) -> Result<()> {
    if run.options().method == Method::Auto {
        optimise::look(problem, known, WARM_UP, run)?;
    }
    let Knowledge { incumbent, .. } = known;
    let is_optimum = problem.goal.is_some() && incumbent.aim().is_none();
    let has_witness = !is_optimum && incumbent.score() >= incumbent.aim().or(Some(0));
    if has_witness || incumbent.is_closed() && (incumbent.is_certified() || !run.options().proof) {
        // Each shard then has the whole answer, and so will `merge`.
        return run.gather("no cubes", 0, |_, _| Ok(()), |_| true, |_| false).map(drop);
    }

    let first_floor = incumbent.floor();
    let best_in = |cube: &Constraint, run: &Run| {
        let (within, mut floor) = (problem.restricted([cube.clone()]), first_floor);
        let mut solutions = Vec::new();
        loop {
            let (Knowledge { incumbent, .. }, refuted) = search(&within, floor, run)?;
            let Some(found) = incumbent.solution().filter(|_| incumbent.score() >= floor) else {
                return Ok(Conquered { solutions, ..refuted });
            };
            (solutions, floor) = (vec![found.clone()], incumbent.score().map(|score| score + 1));
            if !is_optimum {
                return Ok(Conquered { solutions, ..Conquered::default() });
            }
        }
    };
    let cubes = Cubes::new(problem, first_floor, run)?;
    let label = first_floor.map_or("cubes".into(), |floor| format!("cubes from the score {floor}"));
    let all = cubes.conquer(&label, best_in, |each| !is_optimum && !each.solutions.is_empty())?;
    for found in all.iter().flat_map(|each| &each.solutions) {
        known.offer(problem, found.clone(), METHOD);
    }
    if all.len() == cubes.cubes.len() && (is_optimum || all.iter().all(|x| x.solutions.is_empty()))
    {
        let given =
            problem.system.constraints.len() + usize::from(known.incumbent.floor().is_some());
        let denials = cubes.cubes.iter().zip(all).map(|(cube, each)| cubes.denial(cube, each));
        let closing = cubes.tree.closing_steps(given as u32).into_iter().map(Some);
        known.incumbent.close(denials.chain(closing).collect(), METHOD);
    }
    Ok(())
}

/// The solutions in this shard's cubes, of a problem with no goal. With all the cubes, that is every
/// solution, and there are steps.
pub fn list(problem: &Problem, most: usize, run: &Run) -> Result<Listing> {
    let excluded = |spots: &Vec<Spot>| exclusion(&variables(spots), problem.spot_count());
    let require_short = |solutions: usize| {
        ensure!(
            solutions <= most,
            Input,
            Field("proof"),
            "a certificate in parts is a list, of {most} solutions at most: drop the setting `proof`, or do the count whole"
        );
        run.require_memory(48 * solutions as u64 * u64::from(problem.spot_count()))
    };
    let all_in = |cube: &Constraint, run: &Run| {
        let mut solutions = Vec::new();
        list::for_each(&problem.restricted([cube.clone()]), Subset::TRIVIAL, run, &mut |x, _| {
            solutions.push(Vec::from_iter(BTreeSet::from_iter(x.iter().copied())));
            require_short(solutions.len()).map(ControlFlow::Continue)
        })?;
        let others = problem.restricted(solutions.iter().map(excluded).chain([cube.clone()]));
        let (known, refuted) = search(&others, None, run)?;
        ensure!(
            known.incumbent.solution().is_none(),
            Failed,
            "a defect: the list lacks a solution"
        );
        Ok(Conquered { solutions, ..refuted })
    };
    let cubes = Cubes::new(problem, None, run)?;
    let all = cubes.conquer(LISTING, all_in, |_| false)?;
    let mut pending = Vec::from_iter(all.iter().flat_map(|x| &x.solutions).map(|x| variables(x)));
    if all.len() < cubes.cubes.len() {
        return Ok((pending, None));
    }

    let mut solutions = BTreeSet::new();
    while let Some(solution) = pending.pop() {
        if !solutions.contains(&solution) {
            let image =
                |by: &Vec<Var>| BTreeSet::from_iter(solution.iter().map(|x| by[x.index() - 1]));
            pending.extend(cubes.tree.symmetries.iter().map(|by| Vec::from_iter(image(by))));
            solutions.insert(solution);
            require_short(solutions.len())?;
        }
    }
    let (solutions, given) = (Vec::from_iter(solutions), problem.system.constraints.len() as u32);
    let denial = |(cube, each): (&Constraint, Conquered)| {
        let place = |x: &Vec<Spot>| solutions.partition_point(|other| *other < variables(x)) as u32;
        let own = each.solutions.iter().map(|solution| given + place(solution));
        cubes.part((0..given).chain(own).collect(), cube, each.steps?)
    };
    let closing = cubes.tree.closing_steps(given + solutions.len() as u32).into_iter().map(Some);
    let steps = cubes.cubes.iter().zip(all).map(denial).chain(closing).collect();
    Ok((solutions, steps))
}
