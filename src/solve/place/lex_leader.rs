//! Symmetry breaking for the SAT solver, by lex-leader clauses.
//!
//! Read a placement as a word of bits, in one order of the spots. A symmetry takes solutions to
//! solutions of the same score, so the greatest word in any orbit is no less than each of its
//! images. Demanding that keeps a solution of every score. It loses others, so a count must weigh
//! each leader by its orbit. Reference: Crawford, Ginsberg, Luks and Roy,
//! "Symmetry-breaking predicates for search problems", KR 1996.

use rustc_hash::{FxHashMap, FxHashSet};

use super::automorphisms::{FEW, automorphisms};
use super::problem::{Problem, variable};
use crate::algo::bits::Bits;
use crate::kernel::constraint::{ClauseSink, Constraint, Lit, Var};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::Spot;

/// A comparison stops after so many spots. Later ones are seldom reached.
const MOST_PAIRS: usize = 256;

/// Two armies that may change places, the earlier first.
type Swap = (usize, usize);

/// Where the spots go when two armies of one size change places.
fn swapped(problem: &Problem, (first, second): Swap, spot: Spot) -> Spot {
    let (first, second) = (&problem.armies[first].spots, &problem.armies[second].spots);
    match spot {
        _ if first.contains(&spot) => spot - first.start + second.start,
        _ if second.contains(&spot) => spot - second.start + first.start,
        _ => spot,
    }
}

/// Whether the swap, carried on to the gates, keeps the score and takes each constraint to one.
fn is_symmetry(problem: &Problem, all: &FxHashSet<&Constraint>, swap: Swap) -> bool {
    fn sorted(terms: impl Iterator<Item = (Lit, i64)>) -> Vec<(Lit, i64)> {
        let mut terms: Vec<_> = terms.collect();
        terms.sort_unstable();
        terms
    }
    let outputs = (problem.spot_count()..).map(variable).zip(&problem.gates);
    let output_of: FxHashMap<_, Var> =
        outputs.map(|(output, gate)| ((sorted(gate.terms()), gate.threshold), output)).collect();
    let mut images: Vec<Var> =
        problem.spots().map(|spot| variable(swapped(problem, swap, spot))).collect();
    for gate in &problem.gates {
        let image = |(of, weight): (Lit, i64)| {
            Some((images.get(of.var().index() - 1)?.lit(of.is_positive()), weight))
        };
        let key = (sorted(gate.terms().filter_map(image)), gate.threshold);
        let Some(&output) = output_of.get(&key) else { return false };
        images.push(output);
    }
    let weight = |of: Var| problem.coefficient(of);
    let keeps_score = Var::all(u32::MAX).zip(&images).all(|(x, &image)| weight(x) == weight(image));
    let is_permutation = images.iter().collect::<FxHashSet<_>>().len() == images.len();
    let keeps = |constraint: &&Constraint| {
        let terms = |sign: i64| {
            let images = &images;
            constraint.terms().iter().map(move |term| (images[term.0.index() - 1], sign * term.1))
        };
        let [lower, upper] = [constraint.lower, constraint.upper];
        all.contains(&Constraint::new(terms(1), lower, upper))
            || all.contains(&Constraint::new(terms(-1), upper.map(|x| -x), lower.map(|x| -x)))
    };
    images.len() == problem.system.variables as usize
        && is_permutation
        && keeps_score
        && all.iter().all(keeps)
}

/// Each army with the next one that it is interchangeable with.
fn swaps(problem: &Problem) -> Vec<Swap> {
    let armies = &problem.armies;
    let all = std::cell::LazyCell::new(|| problem.system.constraints.iter().collect());
    let next_like = |first: usize| {
        let is_alike = |&second: &usize| {
            armies[first].limits == armies[second].limits
                && armies[first].leaps == armies[second].leaps
                && armies[first].spots.len() == armies[second].spots.len()
                && is_symmetry(problem, &all, (first, second))
        };
        Some((first, (first + 1..armies.len()).find(is_alike)?))
    };
    (0..armies.len()).filter_map(next_like).collect()
}

/// Adds the clauses for interchangeable armies and, with `of_board`, for the problem's own group.
pub fn add(problem: &Problem, of_board: bool, sink: &mut dyn ClauseSink) {
    // The place of a lone piece says most, so small armies are read first.
    let mut armies: Vec<_> = problem.armies.iter().collect();
    armies.sort_by_key(|army| army.limits.at_most.unwrap_or(u64::MAX));
    let word = || armies.iter().flat_map(|army| army.spots.clone());

    for swap in swaps(problem) {
        add_comparison(word().map(|spot| (spot, swapped(problem, swap, spot))), false, sink);
    }
    if of_board && problem.may_hide_symmetries {
        for images in automorphisms(problem, FEW) {
            add_comparison(
                word().map(|spot| (spot, images[spot as usize].number() - 1)),
                false,
                sink,
            );
        }
        return;
    }
    let (group, demanded) = (problem.permutations.group, problem.demanded);
    for by in problem.symmetries().iter().skip(1).filter(|_| of_board) {
        if group.conjugate(demanded, by) == demanded {
            add_comparison(
                word().map(|spot| (spot, problem.permutations.image(by, spot))),
                false,
                sink,
            );
        }
    }
}

/// The board's symmetries but the identity, for a count of the leaders.
pub struct Leaders {
    /// Each spot with its image. The word starts in the middle of the layout, where most is decided.
    pairs: Vec<Vec<(Spot, Spot)>>,
    spots: usize,
}

impl Leaders {
    /// `None` if there are no such symmetries.
    pub fn new(problem: &Problem) -> Option<Self> {
        (problem.demanded == Subset::TRIVIAL && problem.symmetries().order() > 1).then_some(())?;
        let positions = Vec::from_iter(problem.spots().map(|spot| problem.layout.position(spot)));
        let last = positions.iter().fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let mut word = Vec::from_iter(problem.spots());
        word.sort_by_key(|&spot| {
            let (row, col) = positions[spot as usize];
            (2 * row).abs_diff(last.0) + (2 * col).abs_diff(last.1)
        });
        let pairs = |by| word.iter().map(|&x| (x, problem.permutations.image(by, x))).collect();
        Some(Self {
            pairs: problem.symmetries().iter().skip(1).map(pairs).collect(),
            spots: word.len(),
        })
    }

    /// Clauses that every leader meets, in just one way.
    pub fn add_to(&self, sink: &mut dyn ClauseSink) {
        self.pairs.iter().for_each(|pairs| add_comparison(pairs.iter().copied(), true, sink));
    }

    /// The size of a solution's orbit if it is the leader, and otherwise 0.
    pub fn weight(&self, solution: &[Spot]) -> u64 {
        let (filled, mut fixing) = (Bits::new(self.spots, solution.iter().copied()), 1);
        for pairs in &self.pairs {
            match pairs.iter().find(|&&(a, b)| filled.contains(a) != filled.contains(b)) {
                Some(&(spot, _)) if filled.contains(spot) => {}
                Some(_) => return 0,
                None => fixing += 1,
            }
        }
        (self.pairs.len() as u64 + 1) / fixing
    }
}

/// At the first pair that differs, it is the first spot that is filled. If it `defines` its new
/// variables, the spots fix them.
fn add_comparison(
    pairs: impl Iterator<Item = (Spot, Spot)>,
    defines: bool,
    sink: &mut dyn ClauseSink,
) {
    let mut compared = FxHashSet::default();
    let is_new = |&(a, b): &(Spot, Spot)| a != b && compared.insert((a.min(b), a.max(b)));
    let mut has_differed: Option<Lit> = None;
    for (spot, image) in pairs.filter(is_new).take(MOST_PAIRS) {
        let [ours, theirs] = [spot, image].map(|spot| variable(spot).positive());
        let next = sink.add_variables(1).positive();
        for pair in [[ours, !theirs], [ours, !next], [!theirs, !next]] {
            sink.add_clause(&pair.into_iter().chain(has_differed).collect::<Vec<_>>());
        }
        if defines {
            sink.add_clause(&[!ours, theirs, next]);
            has_differed.into_iter().for_each(|before| sink.add_clause(&[!before, next]));
        }
        has_differed = Some(next);
    }
}
