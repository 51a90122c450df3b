//! Deciding whether a model has a solution, by a portfolio of strategies.
//!
//! Joining cycles finds most tours at once. Branch and cut refutes by counting. The SAT solver is
//! best where neither applies. Elimination is for graphs from files, which may hide their few
//! tours behind narrow separators; no board has needed it.

use super::deduce::{deduce, deduce_lightly};
use super::find::elimination::{Elimination, Progress};
use super::find::{Candidates, Joiner, TwoFactor};
use super::lazy::{SubtourCuts, filled, open_edges};
use super::search::Standing;
use super::tuning;
use crate::algo::portfolio::{Outlook, Portfolio, Strategy};
use crate::algo::pseudo_boolean::{BranchAndCut, Decision, SatSearch, Trail};
use crate::algo::slices::in_growing_slices;
use crate::kernel::error::{Result, bail};
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::proof::Step;
use crate::run::{Method, Run};
use crate::sat::encode::tour::chosen_cycle;
use crate::sat::solver::keeps_budget;

pub const JOINING: &str = "cycle joining";
const COUNTING: &str = "counting";
const RELAXATION: &str = "branch and cut";
const ELIMINATION: &str = "bucket elimination";
const SAT: &str = "SAT with cuts";

/// A tour by joining alone, on the bare graph. It needs far less memory than a model. Where the
/// longest is sought, the best cycle that leaves some vertices out.
pub fn first_attempt(problem: &TourProblem, run: &Run) -> Result<Option<Vec<u32>>> {
    let (graph, named, may_skip) = (problem.graph, &problem.named, problem.longest);
    let (inner, hub) = (graph.vertex_count(), problem.hub());
    let conditions = &problem.conditions;
    let is_open = |u, v| !conditions.uses(u, v) && !conditions.avoids(u, v);
    let may_end_at = |vertex: &u32| named.len() < 2 && !named.contains(vertex);
    let free = |vertex: u32| {
        let (moves, ends) =
            if vertex < inner { (graph.neighbours(vertex), 0..0) } else { (&[][..], 0..inner) };
        moves
            .iter()
            .copied()
            .filter(move |&other| is_open(vertex, other))
            .chain(ends.filter(may_end_at))
            .chain(hub.filter(|_| vertex < inner && may_end_at(&vertex)))
    };
    let ends = named.iter().filter_map(|&vertex| Some((vertex, hub?)));
    let pinned: Vec<_> = ends.chain(conditions.used.iter().copied()).collect();
    if !can_pin(&pinned) || conditions.used.iter().any(|&(u, v)| conditions.avoids(u, v)) {
        return Ok(None);
    }
    let edges = Candidates::new(inner + u32::from(hub.is_some()), free, pinned);
    let may_skip_vertex = |vertex| may_skip && vertex < inner && !named.contains(&vertex);
    let Some(mut joiner) = filled(TwoFactor::new(&edges), may_skip_vertex, &[], run, 0)? else {
        return Ok(None);
    };
    let joined = joiner.advance(tuning::joining_budget(inner), run)?;
    let cycle = hub
        .or(named.first().copied())
        .map_or(joiner.cycles.largest(), |vertex| joiner.cycles.containing(vertex));
    Ok(cycle.filter(|_| joined || may_skip).map(|cycle| joiner.cycles.vertices(cycle).to_vec()))
}

/// Whether no vertex has more than two of the edges.
pub fn can_pin(edges: &[(u32, u32)]) -> bool {
    let mut ends: Vec<_> = edges.iter().flat_map(|&(u, v)| [u, v]).collect();
    ends.sort_unstable();
    ends.windows(3).all(|three| three[0] != three[2])
}

/// Whether a model, which asks for at least `target` vertices, has a solution.
struct Probe<'a> {
    model: &'a TourModel<'a>,
    target: u32,
    /// What deduction has fixed.
    trail: Trail<'a>,
    run: &'a Run,
}

/// Searches until the model is decided, or each strategy has done about `budget` work.
pub fn decide(
    model: &TourModel,
    target: u32,
    budget: u64,
    standing: &mut Standing,
    run: &Run,
) -> Result<()> {
    let mut probe = Probe { model, target, trail: Trail::new(&model.system), run };
    // The relaxation of a numbering is large and weak, so it gets no time.
    if run.options().method == Method::Sat || model.problem.conditions.is_numbered {
        let mut cuts = SubtourCuts::new(model, &probe.trail, run);
        let decision = SatSearch::new(probe.trail.clone(), run)?.advance(&mut cuts, None, run)?;
        return probe.record(standing, decision, &cuts, SAT).map(drop);
    }

    let joins = model.problem.is_plain() && model.must_visit(1, false);
    let trail = &mut probe.trail;
    let refuted = if joins { deduce(model, trail, run)? } else { deduce_lightly(model, trail) };
    if refuted.is_some() {
        standing.limit(target - 1, refuted, COUNTING, run);
        return Ok(());
    }

    // Joining has its first slice alone, since branch and cut starts from the 2-factor that is
    // left.
    let edges = open_edges(model, &probe.trail);
    let mut joiner =
        if joins { filled(TwoFactor::new(&edges), |_| false, &[], run, 1)? } else { None };
    if let Some(joiner) = &mut joiner
        && join(joiner, standing, tuning::first_slice(model.vertex_count()), run)?
            == Outlook::Retired
    {
        return Ok(());
    }
    let costs = costs_near(model, joiner.as_ref().map(|joiner| &joiner.factor), run);

    let (probe, strategies) = (&probe, 2 + u64::from(joiner.is_some()));
    let eliminates = joins && !model.problem.layout.has_coordinates;
    let mut portfolio = Portfolio::new();
    if eliminates {
        portfolio = portfolio.with("tour-elimination", || Some(eliminating(&edges)));
    }
    portfolio
        .with("tour-branch-and-cut", || Some(probe.branch_and_cut(&costs)))
        .with("tour-sat", || probe.sat())
        .with("tour-joining", || Some(probe.joining(joiner?)))
        .within(budget.saturating_mul(strategies))
        .run(standing, run)
}

/// The steps that refute a model, unless each strategy does about `budget` work without them.
pub fn refutation(
    model: &TourModel,
    target: u32,
    budget: u64,
    run: &Run,
) -> Result<Option<Vec<Step>>> {
    let mut standing = Standing::new(model.problem);
    decide(model, target, budget, &mut standing, run)?;
    let found = standing.finish(SAT, None);
    Ok(found.steps.filter(|_| found.bound < target))
}

fn join(joiner: &mut Joiner, standing: &mut Standing, slice: u64, run: &Run) -> Result<Outlook> {
    if !joiner.advance(slice / tuning::WORK_PER_VISIT, run)? {
        return Ok(Outlook::EVEN);
    }
    standing.offer(joiner.cycles.vertices(0), JOINING, run);
    standing.decided_by = Some(JOINING);
    Ok(Outlook::Retired)
}

fn eliminating<'s>(edges: &Candidates) -> impl Strategy<Standing<'s>> {
    let mut elimination = Elimination::new(edges);
    move |standing: &mut Standing, work: u64, run: &Run| match elimination.advance(work, run)? {
        Progress::Searching => Ok(Outlook::Share(tuning::ELIMINATION_SHARES)),
        Progress::Exhausted => Ok(Outlook::Retired),
        Progress::Found(cycle) => {
            standing.offer(&cycle, ELIMINATION, run);
            standing.decided_by = Some(ELIMINATION);
            Ok(Outlook::Retired)
        }
    }
}

impl Probe<'_> {
    fn paced<R>(
        &self,
        method: impl FnMut(&mut R, u64, &Run) -> Result<Outlook>,
    ) -> impl Strategy<R> {
        let first = tuning::first_slice(self.model.vertex_count());
        in_growing_slices(first, tuning::SLICE_GROWTH, method)
    }

    fn joining<'s>(&self, mut joiner: Joiner) -> impl Strategy<Standing<'s>> {
        self.paced(move |standing, slice, run| join(&mut joiner, standing, slice, run))
    }

    fn branch_and_cut<'s>(&self, costs: &[f64]) -> impl Strategy<Standing<'s>> {
        let mut cuts = SubtourCuts::new(self.model, &self.trail, self.run);
        let mut search = match self.model.skip_constraint {
            Some(constraint) => BranchAndCut::toward(self.trail.clone(), constraint),
            None => BranchAndCut::new(self.trail.clone(), costs),
        };
        let is_crossed = self.model.problem.crossings.is_some();
        let divisor = if is_crossed { tuning::CROSSED_RELAXATION_DIVISOR } else { 1 };
        self.paced(move |standing, slice, run| {
            let decision = search.advance(&mut cuts, slice / divisor, run)?;
            self.record(standing, decision, &cuts, RELAXATION)
        })
    }

    fn sat<'s>(&self) -> Option<impl Strategy<Standing<'s>>> {
        self.model.system.require_translatable().ok()?;
        let is_plain = self.model.problem.is_plain();
        let divisor = if is_plain { tuning::PLAIN_SAT_DIVISOR } else { 1 };
        let wait = match keeps_budget(self.run) {
            true if is_plain => tuning::PLAIN_SAT_WAIT,
            true => 0,
            false => tuning::UNBUDGETED_SAT_WAIT,
        };
        let mut started = None;
        Some(self.paced(move |standing, slice, run| {
            if slice < wait {
                return Ok(Outlook::EVEN);
            }
            let (search, cuts) = match &mut started {
                Some(started) => started,
                None => started.insert((
                    SatSearch::new(self.trail.clone(), run)?,
                    SubtourCuts::new(self.model, &self.trail, self.run),
                )),
            };
            let conflicts = slice / divisor / tuning::WORK_PER_CONFLICT;
            let decision = search.advance(cuts, Some(conflicts), run)?;
            self.record(standing, decision, cuts, SAT)
        }))
    }

    /// Records how a slice ended, and the longest cycle that it met on the way.
    fn record(
        &self,
        standing: &mut Standing,
        decision: Decision,
        cuts: &SubtourCuts,
        method: &'static str,
    ) -> Result<Outlook> {
        standing.offer(&cuts.longest, method, self.run);
        match decision {
            Decision::Undecided => return Ok(Outlook::EVEN),
            Decision::Refuted(steps) => {
                standing.limit(self.target - 1, Some(steps), method, self.run)
            }
            Decision::Solution(solution) => {
                let Some(cycle) = chosen_cycle(self.model, &solution) else {
                    bail!(Failed, "a solution of the constraints is not a cycle")
                };
                standing.offer(&cycle, method, self.run);
                standing.decided_by = Some(method);
            }
        }
        Ok(Outlook::Retired)
    }
}

/// Costs for which the 2-factor is the best solution of the degree constraints, so that the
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
