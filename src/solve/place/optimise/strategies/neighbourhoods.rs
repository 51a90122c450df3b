//! Large-neighbourhood search: all pieces stay but those near a random spot, which branch and cut
//! places again. The neighbourhood grows while that ends in time, and shrinks when it does not.

use rand::Rng;

use super::tuning::{FIRST_NEIGHBOURHOOD, NEIGHBOURHOOD_SHARE, NEIGHBOURHOOD_WORK};
use super::{Given, Knowledge};
use crate::algo::portfolio::{Patience, Strategy};
use crate::algo::pseudo_boolean::{Decision, DenseSearch, Trail, can_fail};
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::lower::place::Spot;
use crate::run::Run;
use crate::solve::place::part;
use crate::solve::place::problem::{Problem, variable};

pub fn build(Given { problem, run, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    problem.goal.as_ref().filter(|_| problem.spot_count() > 4 * FIRST_NEIGHBOURHOOD as u32)?;
    let (mut random, mut patience) = (run.random(6), Patience::new(NEIGHBOURHOOD_SHARE));
    let (mut size, mut saved) = (FIRST_NEIGHBOURHOOD, 0);
    let terms: usize = problem.system.constraints.iter().map(|each| each.terms().len()).sum();
    let setup = 100 * terms as u64;

    Some(move |known: &mut Knowledge, work: u64, run: &Run| {
        let before = known.incumbent.score();
        saved += work;
        while saved >= setup + NEIGHBOURHOOD_WORK
            && let Some(best) = known.incumbent.solution()
        {
            let (row, col) = problem.layout.position(random.random_range(problem.spots()));
            let mut spots: Vec<Spot> = problem.spots().collect();
            spots.sort_by_cached_key(|&spot| {
                let (other_row, other_col) = problem.layout.position(spot);
                u64::from(row.abs_diff(other_row)).pow(2)
                    + u64::from(col.abs_diff(other_col)).pow(2)
            });
            let (better, is_over, spent) = improve(problem, best, &spots[size..], run)?;
            size =
                if is_over { size + size / 8 } else { size - size / 8 }.clamp(8, spots.len() / 2);
            saved = saved.saturating_sub(setup + spent);
            better
                .into_iter()
                .for_each(|found| known.offer(problem, found, "large neighbourhoods"));
        }
        Ok(patience.after(work, known.incumbent.score() > before))
    })
}

/// A better placement that agrees with `best` on the `kept` spots, if one is found; whether the
/// search ended in time; and its work.
fn improve(
    problem: &Problem,
    best: &[Spot],
    kept: &[Spot],
    run: &Run,
) -> Result<(Option<Vec<Spot>>, bool, u64)> {
    let (values, mut trail) = (problem.assignment(best), Trail::new(&problem.system));
    kept.iter().for_each(|&spot| trail.assume(variable(spot).lit(values.holds(variable(spot)))));
    let is_consistent = trail.propagate().is_ok();
    let free: Vec<Var> =
        Var::all(problem.system.variables).filter(|&of| trail.value(of).is_none()).collect();
    let open: Vec<u32> =
        problem.constraints().filter(|each| can_fail(&trail, each.2)).map(|each| each.0).collect();
    let system = part::system(&trail, &open, &free)
        .filter(|system| is_consistent && DenseSearch::suits(system));
    let Some(system) = system else { return Ok((None, false, 0)) };

    let objective: Vec<_> =
        (0..).map(variable).zip(free.iter().map(|&of| problem.coefficient(of))).collect();
    let score: i64 =
        free.iter().filter(|&&of| values.holds(of)).map(|&of| problem.coefficient(of)).sum();
    let mut search = DenseSearch::maximising(system, &objective, Some(score + 1));
    search.trail().forget_proof();
    Ok(match search.advance(NEIGHBOURHOOD_WORK, run)? {
        Decision::Solution(found) => {
            let is_filled = |&spot: &Spot| match free.binary_search(&variable(spot)) {
                Ok(place) => found.holds(variable(place as u32)),
                Err(_) => values.holds(variable(spot)),
            };
            (Some(problem.spots().filter(is_filled).collect()), true, search.work())
        }
        decision => (None, matches!(decision, Decision::Refuted(_)), search.work()),
    })
}
