//! Deciding whether a model has a solution, by turns of three searches.
//!
//! Joining cycles finds most tours at once. Branch and cut refutes by counting. The SAT solver is
//! best where neither applies. Turns are measured in work, not time, so the outcome is repeatable.

use super::deduce::{deduce, deduce_lightly};
use super::find::{Graph, TwoFactor};
use super::lazy::{SubtourCuts, filled, open_edges};
use crate::algo::pseudo_boolean::{BranchAndCut, Decision, SatSearch, Trail};
use crate::kernel::board::MoveGraph;
use crate::kernel::constraint::Assignment;
use crate::kernel::error::{Error, Result};
use crate::kernel::model::tour::TourModel;
use crate::kernel::proof::Step;
use crate::kernel::question::TourQuestion;
use crate::run::{Method, Run};
use crate::sat::encode::tour::chosen_cycle;
use crate::sat::solver::keeps_budget;

pub const JOINING: &str = "cycle joining";
const COUNTING: &str = "counting";
const RELAXATION: &str = "branch and cut";
const SAT: &str = "SAT with cuts";

/// The work for each vertex that the first attempt at joining may spend.
pub const FIRST_ATTEMPT: u64 = 40;
/// Branch and cut's first turn. Each later one is half as long again.
const FIRST_TURN: u64 = 2_000_000;
/// About how much of branch and cut's work takes as long as one unit of each other search's.
const PER_JOINING_WORK: u64 = 40;
const PER_CONFLICT: u64 = 40_000;
/// The SAT solver waits until turns are this long, since its proofs cannot be read.
const SAT_TURN: u64 = 100_000_000;

pub enum Outcome {
    /// The vertices of a solution, in order.
    Cycle(Vec<u32>),
    Refuted(Vec<Step>),
    /// The caller stopped the search.
    Undecided,
}

/// A tour by joining alone, on the bare move graph. It needs far less memory than a model. With
/// `may_skip`, the best cycle that leaves some cells out.
pub fn first_attempt(
    question: &TourQuestion,
    graph: &MoveGraph,
    may_skip: bool,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let cells = graph.vertex_count();
    let hub = (!question.closed).then_some(cells);
    let named: Vec<u32> = question.named_cells().filter_map(|cell| graph.vertex(cell)).collect();
    let may_end_at = |vertex: &u32| named.len() < 2 && !named.contains(vertex);
    let free = |vertex: u32| {
        let (moves, ends) =
            if vertex < cells { (graph.neighbours(vertex), 0..0) } else { (&[][..], 0..cells) };
        moves
            .iter()
            .copied()
            .chain(ends.filter(may_end_at))
            .chain(hub.filter(|_| vertex < cells && may_end_at(&vertex)))
    };
    let pinned = named.iter().filter_map(|&vertex| Some((vertex, hub?))).collect();
    let edges = Graph::new(cells + u32::from(hub.is_some()), free, pinned);
    let may_skip_vertex = |vertex| may_skip && vertex < cells && !named.contains(&vertex);
    let Some(mut joiner) = filled(TwoFactor::new(&edges), may_skip_vertex, &[], run, 0)? else {
        return Ok(None);
    };
    let joined = joiner.advance(FIRST_ATTEMPT * u64::from(cells) + 2000, run)?;
    let cycle = hub
        .or(named.first().copied())
        .map_or(joiner.cycles.largest(), |vertex| joiner.cycles.containing(vertex));
    Ok(cycle.filter(|_| joined || may_skip).map(|cycle| joiner.cycles.vertices(cycle).to_vec()))
}

/// Whether the degree constraints are all that a tour must meet, beside its cuts and named cells.
pub fn is_plain(question: &TourQuestion) -> bool {
    question.symmetry.is_none() && !question.uncrossed
}

/// Searches until it is decided, or until `go_on` says to stop. Between turns, `go_on` gets the
/// work done and the longest cycle met on the way. Returns the name of the deciding method too.
pub fn decide(
    model: &TourModel,
    run: &Run,
    go_on: &mut dyn FnMut(u64, &[u32]) -> Result<bool>,
) -> Result<(Outcome, &'static str)> {
    let question = model.question;
    let outcome = |decision| match decision {
        Decision::Solution(solution) => cycle_of(model, &solution).map(Outcome::Cycle),
        Decision::Refuted(steps) => Ok(Outcome::Refuted(steps)),
        Decision::Undecided => Ok(Outcome::Undecided),
    };
    let mut trail = Trail::new(&model.system);
    if run.options().method == Method::Sat {
        let mut constraints = SubtourCuts::new(model, &trail, run);
        return Ok((
            outcome(SatSearch::new(trail, run)?.advance(&mut constraints, None, run)?)?,
            SAT,
        ));
    }
    let joins = is_plain(question) && model.must_visit(1, false);
    let refuted =
        if joins { deduce(model, &mut trail, run)? } else { deduce_lightly(model, &mut trail) };
    if let Some(steps) = refuted {
        return Ok((Outcome::Refuted(steps), COUNTING));
    }

    let edges = open_edges(model, &trail);
    let mut constraints = SubtourCuts::new(model, &trail, run);
    let mut joiner =
        if joins { filled(TwoFactor::new(&edges), |_| false, &[], run, 1)? } else { None };
    let (mut branching, mut sat_search) = (None, None);
    let sat_turn = match keeps_budget(run) {
        true if is_plain(question) => SAT_TURN,
        true => 0,
        false => 100 * SAT_TURN,
    };
    let (mut turn, mut work) = (FIRST_TURN.max(2000 * u64::from(model.vertex_count())), 0);
    loop {
        if let Some(joiner) = &mut joiner
            && joiner.advance(turn / PER_JOINING_WORK / 2, run)?
        {
            return Ok((Outcome::Cycle(joiner.cycles.vertices(0).to_vec()), JOINING));
        }
        let branching = branching.get_or_insert_with(|| match model.skip_constraint {
            Some(constraint) => BranchAndCut::toward(trail.clone(), constraint),
            None => BranchAndCut::new(
                trail.clone(),
                &costs_near(model, joiner.as_ref().map(|joiner| &joiner.factor), run),
            ),
        });
        // The relaxation sees little of what crossings forbid.
        let share = if question.uncrossed { turn / 16 } else { turn };
        match outcome(branching.advance(&mut constraints, share, run)?)? {
            Outcome::Undecided => {}
            decided => return Ok((decided, RELAXATION)),
        }
        if turn >= sat_turn && model.system.require_translatable().is_ok() {
            let sat_search = match &mut sat_search {
                Some(sat_search) => sat_search,
                None => sat_search.insert(SatSearch::new(trail.clone(), run)?),
            };
            let share = if is_plain(question) { turn / 4 } else { turn };
            match outcome(sat_search.advance(&mut constraints, Some(share / PER_CONFLICT), run)?)? {
                Outcome::Undecided => {}
                decided => return Ok((decided, SAT)),
            }
        }
        work += turn;
        turn += turn / 2;
        if !go_on(work, &constraints.longest)? {
            return Ok((Outcome::Undecided, RELAXATION));
        }
    }
}

fn cycle_of(model: &TourModel, solution: &Assignment) -> Result<Vec<u32>> {
    chosen_cycle(model, solution)
        .ok_or_else(|| Error::Failed("a solution of the constraints is not a cycle".into()))
}

/// Costs for which the factor is the best solution of the degree constraints, so that the
/// relaxation starts from it and has only its few cycles to mend.
fn costs_near(model: &TourModel, factor: Option<&TwoFactor>, run: &Run) -> Vec<f64> {
    use rand::Rng;
    let mut random = run.random(2);
    let mut costs = vec![0.0; model.system.variables as usize + 1];
    for (u, v, edge) in model.edges() {
        let sign = if factor.is_some_and(|factor| factor.uses(u, v)) { -1.0 } else { 1.0 };
        costs[edge.index()] = sign * random.random_range(0.5..1.5);
    }
    costs
}
