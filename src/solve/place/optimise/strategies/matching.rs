//! A largest matching, where each variable that scores lies in at most two at-most-one rows.
//!
//! Take the rows as vertices and those variables as edges. If that graph is bipartite, König's
//! theorem gives as few rows as a largest matching has edges, which together hold every variable.
//! Their sum bounds the score, whatever the other constraints say. If the matching satisfies those
//! too, it is a best solution.

use super::{Given, Knowledge};
use crate::algo::graph::{Lists, Matching};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::constraint::{Constraint, Var};
use crate::run::Run;
use crate::solve::place::optimise::dual_bound::DualBound;

const METHOD: &str = "matching";

pub fn build(Given { problem, .. }: Given<'_>) -> Option<impl Strategy<Knowledge>> {
    let (scoring, weights): (Vec<Var>, Vec<i64>) =
        problem.objective().filter(|term| term.1 > 0).unzip();
    let weight = *weights.first().filter(|&first| weights.iter().all(|each| each == first))?;
    let is_clique =
        |row: &Constraint| row.upper == Some(1) && row.terms().iter().all(|term| term.1 == 1);
    let (mut numbers, mut cliques) = (Vec::new(), Vec::new());
    let mut degrees = vec![0; scoring.len()];
    for (number, _, row) in problem.constraints().filter(|each| is_clique(each.2)) {
        let places = row.terms().iter().filter_map(|term| scoring.binary_search(&term.0).ok());
        let members: Vec<u32> = places.map(|place| place as u32).collect();
        if members.len() > 1 {
            for &member in &members {
                degrees[member as usize] += 1;
                (degrees[member as usize] <= 2).then_some(())?;
            }
            numbers.push(number);
            cliques.push(members);
        }
    }
    let matching = Matching::of_cliques(cliques.len(), &Lists::inverse(scoring.len(), &cliques))?;

    Some(move |known: &mut Knowledge, _: u64, _: &Run| {
        let cover = numbers.iter().zip(&matching.is_in_cover).filter(|row| *row.1);
        let multipliers = cover.map(|(&number, _)| (number, -weight)).collect();
        known.limit_by(problem, DualBound::new(problem, 1, multipliers), METHOD);

        let matched =
            matching.edges.iter().filter_map(|&edge| problem.spot(scoring[edge as usize]));
        let mut placement: Vec<_> = matched.collect();
        placement.sort_unstable();
        let values = problem.assignment(&placement);
        if problem.system.constraints.iter().all(|constraint| constraint.holds(&values)) {
            known.offer(problem, placement, METHOD);
        }
        Ok(Outlook::Retired)
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernel::lower::place::Role;
    use crate::kernel::question::Question;
    use crate::run::Options;
    use crate::solve::place::board;
    use crate::solve::place::problem::variable;

    #[test]
    fn the_matching_and_its_certified_bound_meet_at_the_optimum_of_brute_force() {
        let (mut random, run) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Run::new(&Options::default()));
        let file = "board = '2x5'\ngoal = 'most'\n[[army]]\npiece = 'stone'\nvalue = 3\n";
        let question = Question::from_puzzle(file).unwrap();
        let empty = board::problem(&question.puzzle().unwrap(), &run).unwrap();
        for _ in 0..200 {
            // Each spot joins one row of each of two families, or none.
            let (mut problem, mut masks) = (empty.clone(), [0u32; 10]);
            for (spot, family) in problem.spots().flat_map(|spot| [(spot, 0), (spot, 5)]) {
                masks[family + random.random_range(0..5)] |= 1 << spot;
            }
            (masks[0], masks[5]) = (0, 0);
            for mask in masks {
                let members = problem.spots().filter(|spot| mask >> spot & 1 == 1).map(variable);
                problem.system.constraints.push(Constraint::at_most(1, members));
                problem.roles.push(Role::Rule);
            }
            let fits = |set: &u32| masks.iter().all(|mask| (set & mask).count_ones() <= 1);
            let most = (0..1 << 10).filter(fits).map(u32::count_ones).max().unwrap();
            let best = i64::from(most) * problem.weight(0);

            let mut known = Knowledge::new(&problem);
            let mut strategy =
                build(Given { problem: &problem, choices: None, source: None, run: &run }).unwrap();
            strategy.advance(&mut known, 1, &run).unwrap();
            assert_eq!((known.incumbent.score(), known.dual.bound()), (Some(best), best));
            assert!(known.incumbent.is_certified(), "{masks:?}");
        }
    }
}
