//! A certificate from the backtracking search that settled the question. It runs again, and its
//! record is replayed as a `tree` step.

use std::collections::VecDeque;

use super::tuning::{LEAST_GUIDE_SHARE, LONG_RACE, MOST_REPLAYED_SYMMETRIES, REPLAYING_SHARE};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Outlook, Record, Strategy};
use crate::algo::pseudo_boolean::{Standing, Trail, presolve};
use crate::algo::replay::{Event, Replay, Setting};
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Role;
use crate::kernel::proof::Tally;
use crate::run::Run;
use crate::solve::place::automorphisms::automorphisms;
use crate::solve::place::backtrack::{self, SLICE, Tree, Walk};
use crate::solve::place::choices::Choices;
use crate::solve::place::exact_cover::{self, Covers};
use crate::solve::place::partition::Partition;
use crate::solve::place::problem::{Problem, variable};
use crate::solve::place::rivals::{self, Lines};

/// What a case takes in the proof, and in its text.
const BYTES_PER_CASE: u64 = 16;

/// Goes on with a search for a moment. Gives its events, and its work so far.
type Guide<'a> = Box<dyn FnMut() -> (Vec<Event<Lit>>, u64) + 'a>;

fn guide<'a>(
    method: &str,
    Given { problem, choices, .. }: Given<'a>,
    floor: Option<i64>,
) -> Option<Guide<'a>> {
    Some(match method {
        exact_cover::METHOD => {
            let mut covers = Covers::all(problem, floor)?;
            covers.search.events = Some(Vec::new());
            Box::new(move || {
                covers.search.advance(covers.search.work() + SLICE);
                (covers.take_events(), covers.search.work())
            })
        }
        rivals::METHOD => {
            let mut lines = Lines::new(choices?, true)?;
            Box::new(move || {
                lines.search.advance(&lines.needs(floor), lines.search.work() + SLICE);
                (lines.take_events(), lines.search.work())
            })
        }
        backtrack::METHOD => {
            let (choices, tree) = (choices?, Tree::new(choices?)?);
            let mut walk = Walk::new(tree.root(), choices.permutations());
            let literal = |item: u32| variable(choices.items[item as usize].spot).positive();
            Box::new(move || {
                walk.events = Some(Vec::new());
                walk.advance(&tree, floor, SLICE, false);
                (walk.events.iter().flatten().map(|x| x.map(literal)).collect(), walk.work())
            })
        }
        _ => return None,
    })
}

/// The limits on the armies' numbers, each as a lower limit: those that the problem states or the
/// floor demands, and what they mean for armies that must be as large as others.
fn budgets(problem: &Problem, trail: &mut Trail) -> Vec<u32> {
    let given = problem.roles.len() as u32;
    let counts = problem.constraints().filter(|each| each.1 == Role::Count).map(|each| each.0);
    let mut limits = Vec::new();
    for number in counts.chain(given..trail.system().constraints.len() as u32) {
        let Constraint { lower, upper, .. } = *trail.constraint(number);
        limits.extend(
            [lower.map(|_| (number, 1)), upper.map(|_| (number, -1))].into_iter().flatten(),
        );
    }
    let is_mixed = |constraint: &Constraint| {
        constraint.terms().array_windows().any(|[a, b]| a.1.signum() != b.1.signum())
    };
    let (ties, mut sums): (Vec<_>, Vec<_>) =
        limits.into_iter().partition(|limit| is_mixed(trail.constraint(limit.0)));
    let mut found = Vec::new();
    while let Some(limit) = sums.pop().filter(|_| found.len() <= 2 * problem.armies.len()) {
        let (step, budget) = trail.rounded(&vec![limit], 1, |_| false);
        let (size, number) = (budget.terms().len(), trail.add_lemma(step, budget));
        for &tie in &ties {
            let (step, moved) = trail.rounded(&vec![(number, 1), tie], 1, |_| false);
            let is_new = |&other: &u32| *trail.constraint(other) != moved;
            if !is_mixed(&moved) && moved.terms().len() <= size && found.iter().all(is_new) {
                sums.push((trail.add_lemma(step, moved), 1));
            }
        }
        found.push(number);
    }
    found
}

/// Each rule that needs one of some pieces, with its gates written out.
fn covers(problem: &Problem, trail: &mut Trail) -> Vec<u32> {
    let mut needs_a_piece = vec![None; problem.system.variables as usize + 1];
    for (number, _, each) in problem.constraints().filter(|each| each.1 == Role::Gate) {
        if let (Some(&(gate, -1)), Some(0)) = (each.terms().last(), each.lower) {
            needs_a_piece[gate.index()] = Some((number, 1));
        }
    }
    let rules =
        problem.constraints().filter(|each| each.1 == Role::Rule && each.2.lower == Some(1));
    let written_out = |(number, _, rule): (u32, Role, &Constraint)| {
        let gates = rule.terms().iter().filter_map(|term| needs_a_piece[term.0.index()]);
        let (step, cover) = trail.saturated(&gates.chain([(number, 1)]).collect(), Vec::new());
        trail.add_lemma(step, cover)
    };
    rules.map(written_out).collect()
}

/// Sets of pieces that share none, and hold one at most.
fn parts(choices: &Choices, trail: &mut Trail) -> Vec<u32> {
    let Partition { parts, cliques, .. } = Partition::new(choices);
    let cut_down = |(part, clique): (Vec<u32>, u32)| {
        let number = choices.clique_constraints[clique as usize];
        let kept = Vec::from_iter(part.iter().map(|&x| variable(choices.items[x as usize].spot)));
        let others = trail.constraint(number).terms().iter().map(|term| term.0);
        let others = others.filter(|each| kept.binary_search(each).is_err()).collect();
        let (step, part) = trail.saturated(&vec![(number, -1)], others);
        trail.add_lemma(step, part)
    };
    parts.into_iter().zip(cliques).map(cut_down).collect()
}

/// Every constraint propagates. For one army, covers are counted against the most pieces that it may
/// have, and parts against the fewest.
fn setting<'a>(
    Given { problem, choices, .. }: Given,
    method: &str,
    mut trail: Trail<'a>,
) -> Setting<'a> {
    let (budgets, mut tallies) = (budgets(problem, &mut trail), Vec::new());
    let rows = (0..trail.constraint_count()).collect();
    let choices = choices.filter(|_| method == backtrack::METHOD && problem.armies.len() == 1);
    for (choices, budget) in choices.into_iter().flat_map(|x| budgets.iter().map(move |&y| (x, y)))
    {
        let is_most = trail.constraint(budget).terms().first().is_some_and(|term| term.1 < 0);
        let sum = if is_most { covers(problem, &mut trail) } else { parts(choices, &mut trail) };
        tallies.extend((!sum.is_empty()).then_some(Tally { budget, sum }));
    }
    Setting { trail, rows, tallies }
}

pub struct Replaying<'a> {
    given: Given<'a>,
    method: &'static str,
    guide: Guide<'a>,
    guide_work: u64,
    events: VecDeque<Event<Lit>>,
    replay: Option<Replay<'a>>,
}

/// `method` is the one that settled the question, with nothing left at or above `floor`.
pub fn build<'a>(
    given: Given<'a>,
    method: &'static str,
    floor: Option<i64>,
) -> Option<Replaying<'a>> {
    let is_wanted =
        !given.run.options().proof_for_veripb && given.problem.demanded == Subset::TRIVIAL;
    let guide = is_wanted.then(|| guide(method, given, floor))??;
    Some(Replaying { given, method, guide, guide_work: 0, events: VecDeque::new(), replay: None })
}

impl Strategy<Knowledge> for Replaying<'_> {
    fn advance(&mut self, known: &mut Knowledge, work: u64, run: &Run) -> Result<Outlook> {
        let problem = self.given.problem;
        let replay = match &mut self.replay {
            Some(replay) => replay,
            none => {
                let mut trail = Trail::owning(problem.system_with(known.incumbent.floor()));
                if let Err(contradiction) = presolve(&mut trail, |_| Standing::Plain) {
                    known.incumbent.close(trail.close(contradiction), self.method);
                    return Ok(Outlook::Retired);
                }
                let symmetries: Vec<Vec<Var>> = automorphisms(problem, MOST_REPLAYED_SYMMETRIES);
                none.insert(Replay::new(setting(self.given, self.method, trail), symmetries)?)
            }
        };
        let (end, mut next_check) = (replay.work() + self.guide_work + work, 0);
        while replay.work() + self.guide_work < end && !known.is_settled() {
            if replay.work() + self.guide_work >= next_check {
                next_check = replay.work() + self.guide_work + 4 * SLICE;
                run.check()?;
                run.require_memory(BYTES_PER_CASE * replay.case_count() as u64)?;
            }
            if !replay.is_ready() {
                known.note(problem, replay.split()?, self.method)?;
            } else if let Some(event) = self.events.pop_front() {
                replay.follow(event)?;
            } else {
                let (events, guide_work) = (self.guide)();
                // A search that stands still has ended, and what it has left open is split blindly.
                let has_ended = events.is_empty() && guide_work == self.guide_work;
                self.events = if has_ended { [Event::Close].into() } else { events.into() };
                self.guide_work = guide_work;
            }
        }
        // The guide must do its whole search again, which shows early what the replay will cost.
        let (spent, budget) = (replay.work() + self.guide_work, run.certifying_budget());
        let part_done = self.guide_work as f64 / (LEAST_GUIDE_SHARE * run.search_work() as f64);
        if run.options().proof || spent < budget / 8 || spent as f64 <= part_done * budget as f64 {
            return Ok(Outlook::Share(REPLAYING_SHARE));
        }
        // In a long race, the other provers have already lost to the guide.
        if run.search_work() > LONG_RACE {
            known.incumbent.waive_certificate();
        }
        Ok(Outlook::Retired)
    }
}
