//! A problem as an exact cover, if each of its constraints limits how many of some spots are filled.
//!
//! An option is an orbit of spots under the demanded symmetry. Presolve goes first, since it turns a
//! count that leaves no room into exactly-one rows: n queens on n ranks is one on each rank. It
//! keeps the solutions as they are, so the covers are the placements, one for one.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::list::Visit;
use super::optimise::substituted;
use super::problem::{Problem, variable};
use crate::algo::exact_cover::{ExactCover, MAX_OPTIONS, Pause, Row};
use crate::algo::pseudo_boolean::{Standing, Trail, presolve};
use crate::algo::replay::{self, Event};
use crate::kernel::constraint::{Constraint, Lit, System, Var};
use crate::kernel::error::Result;
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Role, Spot};
use crate::run::Run;

pub const METHOD: &str = "exact cover";

/// What presolve takes for a term, in about nanoseconds.
const WORK_PER_TERM: u64 = 100;
/// With fewer equations than this, the search has nothing scarce to split on.
const FEWEST_EQUATIONS: usize = 2;
/// A listing gives way if it meets no solution within this much work. It looks at the clock as often.
const TRIAL: u64 = 1 << 24;

/// A search, and what its options stand for.
pub struct Covers<'a> {
    problem: &'a Problem,
    pub search: ExactCover,
    /// The first spot of each option's orbit, and of each orbit that every solution has.
    options: Vec<Spot>,
    forced: Vec<Spot>,
}

/// Roughly the nanoseconds that [`Covers::new`] takes; `None` if it would plainly decline.
pub fn setup_work(problem: &Problem) -> Option<u64> {
    let is_count =
        |constraint: &Constraint| constraint.terms().array_windows().all(|[a, b]| a.1 == b.1);
    let spots = u64::from(problem.spot_count());
    let suits = problem.gates.is_empty()
        && spots <= 2 * MAX_OPTIONS as u64
        && rules(problem).all(is_count)
        && rules(problem).any(|rule| !rule.admits(0));
    let terms = || rules(problem).map(|rule| rule.terms().len() as u64).sum::<u64>();
    suits.then(|| terms() * (WORK_PER_TERM + spots / 128))
}

fn rules(problem: &Problem) -> impl Iterator<Item = &Constraint> {
    let stated = problem.constraints().filter(|each| matches!(each.1, Role::Rule | Role::Count));
    stated.map(|each| each.2)
}

impl<'a> Covers<'a> {
    /// A search that meets each placement which scores at least `floor`.
    pub fn all(problem: &'a Problem, floor: Option<i64>) -> Option<Self> {
        Self::new(problem, floor, Subset::TRIVIAL)
    }

    /// One that skips images of what it has searched, and weighs what it meets to make up for them.
    pub fn up_to_symmetry(problem: &'a Problem, floor: Option<i64>) -> Option<Self> {
        let is_free = problem.demanded == Subset::TRIVIAL;
        Self::new(problem, floor, if is_free { problem.symmetries() } else { Subset::TRIVIAL })
    }

    fn new(problem: &'a Problem, floor: Option<i64>, group: Subset) -> Option<Self> {
        setup_work(problem)?;
        let leader = |spot| problem.leader(problem.demanded, spot);
        let demand = floor.map(|floor| problem.demand(floor));
        let folded = |rule| substituted(rule, |of| variable(leader(of.number() - 1)));
        let constraints = rules(problem).chain(&demand).map(folded).collect();
        let system = System { variables: problem.spot_count(), constraints };
        let mut trail = Trail::new(&system);
        let components = presolve(&mut trail, |_| Standing::Plain).ok()?;

        let leaders_with = |value| -> Vec<Spot> {
            let has_value = |&spot: &Spot| trail.value(variable(spot)) == value;
            problem.spots().filter(|&spot| leader(spot) == spot).filter(has_value).collect()
        };
        let (options, forced) = (leaders_with(None), leaders_with(Some(true)));
        let option = |spot: Spot| options.binary_search(&spot).ok().map(|place| place as u32);
        let kept = components.iter().flat_map(|component| &component.constraints);
        let rows = kept.map(|&number| {
            let open = trail.constraint(number).under(|of| trail.value(of));
            row(&open, |of| option(of.number() - 1))
        });
        let rows = merged(rows.collect::<Option<_>>()?);
        let equations = rows.iter().filter(|row| row.lower == row.upper).count();
        if options.len() > MAX_OPTIONS || equations < FEWEST_EQUATIONS {
            return None;
        }

        // Presolve may have fixed a spot and left its image open. The other symmetries are a group.
        let permuted =
            |by| options.iter().map(|&spot| option(problem.permutations.image(by, spot))).collect();
        let symmetries: Vec<_> = group.iter().filter_map(permuted).collect();
        let search = ExactCover::new(options.len(), &rows, &symmetries);
        Some(Self { problem, search, options, forced })
    }

    /// The search's events since the last call, as literals.
    pub fn take_events(&mut self) -> Vec<Event<Lit>> {
        let literal = |option: u32| variable(self.options[option as usize]).positive();
        replay::take(&mut self.search.events, literal)
    }

    /// The placement that the search has just met.
    pub fn placement(&self) -> Vec<Spot> {
        let chosen = self.search.chosen().iter().map(|&option| self.options[option as usize]);
        let leaders = chosen.chain(self.forced.iter().copied());
        let mut spots: Vec<_> =
            leaders.flat_map(|spot| self.problem.orbit(self.problem.demanded, spot)).collect();
        spots.sort_unstable();
        spots
    }
}

/// Visits each placement that scores at least `floor`, and returns true. Or it visits none and
/// returns false: the problem is no exact cover, or the search does not soon come to a solution.
pub fn list(problem: &Problem, floor: Option<i64>, run: &Run, visit: Visit) -> Result<bool> {
    let Some(mut covers) = Covers::all(problem, floor) else { return Ok(false) };
    let mut has_begun = false;
    loop {
        run.check()?;
        match covers.search.advance(covers.search.work() + TRIAL) {
            Pause::Solution(_) => match visit(&covers.placement(), METHOD)? {
                ControlFlow::Continue(()) => has_begun = true,
                ControlFlow::Break(()) => return Ok(true),
            },
            Pause::OutOfWork if has_begun => {}
            Pause::OutOfWork => return Ok(false),
            Pause::Finished => return Ok(true),
        }
    }
}

/// The constraint as limits on the number of its true variables, if that number decides it.
fn row(constraint: &Constraint, option: impl Fn(Var) -> Option<u32>) -> Option<Row> {
    let mut weights: Vec<i64> = constraint.terms().iter().map(|term| term.1).collect();
    weights.sort_unstable();
    let (mut least, mut most, mut admitted) = (0, 0, Vec::new());
    for count in 0..=weights.len() {
        if count > 0 {
            least += weights[count - 1];
            most += weights[weights.len() - count];
        }
        let is_too_low = constraint.lower.is_some_and(|lower| most < lower);
        let is_too_high = constraint.upper.is_some_and(|upper| least > upper);
        if constraint.admits(least) && constraint.admits(most) {
            admitted.push(count as u32);
        } else if !is_too_low && !is_too_high {
            return None;
        }
    }
    let (&lower, &upper) = admitted.first().zip(admitted.last())?;
    let members = constraint.terms().iter().map(|term| option(term.0)).collect::<Option<_>>()?;
    (admitted.len() as u32 == upper - lower + 1).then_some(Row { members, lower, upper })
}

/// Rows that have the same members become one, so that "at least" and "at most" make "exactly".
fn merged(rows: Vec<Row>) -> Vec<Row> {
    let (mut places, mut merged) = (FxHashMap::default(), Vec::<Row>::new());
    for row in rows {
        let place = *places.entry(row.members.clone()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(same) => {
                (same.lower, same.upper) = (same.lower.max(row.lower), same.upper.min(row.upper));
            }
            None => merged.push(row),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernel::board::Cell;
    use crate::kernel::question::Question;
    use crate::run::Options;
    use crate::solve::place::board;
    use crate::solve::place::clauses::{Listing, Next};

    /// A peaceful piece on each rank, by a count or by rules, and perhaps holes, a cover, a symmetry
    /// or a second army.
    fn file(random: &mut impl Rng) -> String {
        let side = random.random_range(4..=6);
        let density = *[0.0, 0.2].choose(random).unwrap();
        let cells = (0..side * side).map(|at| Cell::new(at / side, at % side).to_string());
        let is_hole = |cell: &String| cell != "b2" && cell != "c3" && random.random_bool(density);
        let holes: Vec<_> = cells.filter(is_hole).collect();
        let shape = match holes.is_empty() {
            true => ["", "", "symmetry = 'half-turn'"].choose(random).unwrap().to_string(),
            false => format!("omit = {holes:?}"),
        };
        let piece = ["queen", "queen", "rook+knight", "rook+king"].choose(random).unwrap();
        let count = match random.random_bool(0.5) {
            true => format!("count = {side}"),
            false => "[[rule]]\nholds = 'a'\neach = ['rank', 'file']\nexactly = 1".into(),
        };
        let more = [
            "",
            "[[rule]]\nholds = 'a'\nin = 'b2,c3'\nat-least = 1\n",
            "[[army]]\nname = 'b'\npiece = 'stone'\ncount = 1\n",
        ];
        format!(
            "board = {side}\n{shape}\n[[army]]\nname = 'a'\npiece = '{piece}'\n{count}\n\
             [[rule]]\neach = 'a'\nattacks = 'a'\nexactly = 0\n{}",
            more.choose(random).unwrap()
        )
    }

    fn met(mut covers: Covers) -> Vec<(Vec<Spot>, u64)> {
        let mut found = Vec::new();
        while let Pause::Solution(weight) = covers.search.advance(u64::MAX) {
            found.push((covers.placement(), weight));
        }
        found.sort();
        found
    }

    #[test]
    fn it_meets_each_solution_that_the_solver_lists_and_no_other() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (run, mut verdicts) = (Run::new(&Options::default()), [0, 0]);
        for _ in 0..200 {
            let file = file(&mut random);
            let question = Question::from_puzzle(&file).unwrap();
            let problem = board::problem(&question.puzzle().unwrap(), &run).unwrap();
            let Some(covers) = Covers::all(&problem, None) else { continue };
            let mut listed = Vec::new();
            let mut listing = Listing::new(&problem, None, &[], &run).unwrap();
            while let Next::Placement(placement) = listing.next(None).unwrap() {
                listed.push((placement, 1));
            }
            listed.sort();
            assert_eq!(met(covers), listed, "{file}");
            let weighted = met(Covers::up_to_symmetry(&problem, None).unwrap());
            assert_eq!(weighted.iter().map(|x| x.1).sum::<u64>(), listed.len() as u64, "{file}");
            verdicts[usize::from(listed.is_empty())] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 15), "{verdicts:?}");
    }
}
