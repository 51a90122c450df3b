//! A puzzle's expressions as constraints, in the shapes that its other keys would have given.
//!
//! A rule on all of an army's spots becomes the army's number, and pairs that exclude each other
//! become lines and blocks. So a puzzle is as fast whichever way it is written.

use super::gates::Builder;
use super::words::Spots;
use super::{Layout, Role, pairs};
use crate::kernel::board::Transform;
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::error::Result;
use crate::kernel::expression::Point;
use crate::kernel::graph::Subset;
use crate::kernel::lower::expression::{Bit, Compiled, Linear, Lowered};
use crate::kernel::question::place::{Limits, Puzzle, Scoring};

/// What the expressions add to a model.
pub struct Stated {
    lowered: Lowered,
    /// How many pieces each army has, by its own key and by the expressions.
    pub counts: Vec<Limits>,
    /// The transforms that map the whole question to itself.
    pub symmetries: Vec<Transform>,
}

impl Stated {
    pub fn new(puzzle: &Puzzle, layout: &Layout) -> Result<Self> {
        let counts = puzzle.armies.iter().map(|army| army.count).collect();
        if puzzle.expressions.is_empty() {
            return Ok(Self {
                lowered: Lowered::default(),
                counts,
                symmetries: puzzle.symmetries(),
            });
        }
        let (spots, circuit) = Spots::new(puzzle, layout);
        let mut compiled = Compiled::new(&puzzle.program()?, &puzzle.board, circuit, &spots)?;
        let symmetries = verified_symmetries(puzzle, layout, &mut compiled);
        let mut stated = Self { lowered: compiled.lower(), counts, symmetries };

        let exclusions = std::mem::take(&mut stated.lowered.exclusions);
        stated.lowered.rules.extend(pairs::as_cliques(&exclusions, puzzle, layout));
        for army in 0..puzzle.armies.len() {
            let bits = layout
                .cells()
                .iter()
                .map(|&cell| (spots.spot(army, cell.into()), layout.piece_on(army, cell)));
            let fixed = bits.clone().filter(|bit| bit.0 == Bit::TRUE).count();
            let open: Vec<_> =
                bits.filter(|bit| bit.0.known().is_none()).map(|bit| (bit.1.var(), 1)).collect();
            stated.lowered.rules.retain(|rule| {
                rule.terms() != open || !tighten(&mut stated.counts[army], rule, fixed as i64)
            });
            if puzzle.armies.len() == 1 && puzzle.rules.is_empty() {
                stated.count_by_lines(&open, fixed as i64);
            }
        }
        Ok(stated)
    }

    /// Let all rules allow one piece, and let those that demand one part the spots into `k` sets in
    /// one way after another. Then "k pieces" says the same as all those demands.
    fn count_by_lines(&mut self, spots: &[(Var, i64)], fixed: i64) {
        let rules = &mut self.lowered.rules;
        let is_line = |rule: &Constraint| {
            rule.upper == Some(1)
                && matches!(rule.lower, None | Some(1))
                && rule.terms().iter().all(|term| term.1 == 1)
        };
        let Some(last) =
            spots.last().filter(|_| self.lowered.gates.is_empty() && rules.iter().all(is_line))
        else {
            return;
        };
        // For each way: which spots it has so far, how many, and in how many sets.
        let mut ways: Vec<(Vec<bool>, usize, i64)> = Vec::new();
        for rule in rules.iter().filter(|rule| rule.lower.is_some()) {
            let is_apart =
                |way: &(Vec<bool>, _, _)| rule.terms().iter().all(|term| !way.0[term.0.index()]);
            let place = ways.iter().position(is_apart).unwrap_or(ways.len());
            if place == ways.len() {
                ways.push((vec![false; last.0.index() + 1], 0, 0));
            }
            rule.terms().iter().for_each(|term| ways[place].0[term.0.index()] = true);
            (ways[place].1, ways[place].2) =
                (ways[place].1 + rule.terms().len(), ways[place].2 + 1);
            if ways.len() > MAX_WAYS {
                return;
            }
        }
        let Some(&(_, _, sets)) = ways.first() else { return };
        let total = Constraint::exactly(sets, spots.iter().map(|term| term.0));
        if ways.iter().all(|way| (way.1, way.2) == (spots.len(), sets))
            && tighten(&mut self.counts[0], &total, fixed)
        {
            rules.iter_mut().for_each(|rule| rule.lower = None);
        }
    }

    /// The numbers that make up the value of the first stage.
    pub fn chosen(&self) -> Vec<Linear> {
        self.lowered.chosen.clone()
    }

    pub fn scoring(&self, puzzle: &Puzzle, layout: &Layout) -> Result<Scoring> {
        let Some(Linear { terms, constant, scale }) = &self.lowered.goal else {
            return puzzle.scoring();
        };
        let mut scoring = Scoring::of_terms(puzzle, terms, *constant, *scale)?;
        // A goal that gives the pieces of each army one weight is stated so.
        let armies: Vec<_> =
            scoring.terms.chunk_by(|a, b| army_of(a.0, layout) == army_of(b.0, layout)).collect();
        let is_even = |terms: &&[(Var, i64)]| {
            army_of(terms[0].0, layout) < puzzle.armies.len()
                && terms.len() == layout.cell_count() as usize
                && terms.iter().all(|term| term.1 == terms[0].1)
        };
        if armies.iter().all(is_even) {
            armies
                .iter()
                .for_each(|terms| scoring.weights[army_of(terms[0].0, layout)] = terms[0].1);
            scoring.terms.clear();
        }
        Ok(scoring)
    }

    /// Its gates come straight after the spots, so this must come before any other gate is made.
    pub fn add_to(self, builder: &mut Builder) {
        for gate in self.lowered.gates {
            let output = Layout::variable(builder.layout.spot_count() + builder.gates.len() as u32);
            gate.constraints(output)
                .into_iter()
                .for_each(|constraint| builder.push(Role::Gate, constraint));
            builder.gates.push(gate);
        }
        self.lowered.rules.into_iter().for_each(|rule| builder.push(Role::Rule, rule));
        self.lowered.implied.into_iter().for_each(|rule| builder.push(Role::Implied, rule));
    }
}

/// Ranks, files and blocks are three.
const MAX_WAYS: usize = 4;

fn army_of(variable: Var, layout: &Layout) -> usize {
    layout.army(variable.number() - 1)
}

/// Takes a rule on an army's pieces that are not fixed into its limits, unless no number would be
/// left.
fn tighten(limits: &mut Limits, rule: &Constraint, fixed: i64) -> bool {
    let at_least = limits.at_least.max((rule.lower.unwrap_or(0).max(0) + fixed) as u64);
    let upper = rule.upper.map(|upper| (upper + fixed).max(0) as u64);
    let tighter = Limits::new(at_least, limits.at_most.into_iter().chain(upper).min());
    let is_possible = !rule.terms().is_empty()
        && rule.upper.is_none_or(|upper| upper >= 0)
        && tighter.admit(at_least);
    if is_possible {
        *limits = tighter;
    }
    is_possible
}

fn verified_symmetries(
    puzzle: &Puzzle,
    layout: &Layout,
    compiled: &mut Compiled,
) -> Vec<Transform> {
    let (board, mut verified) = (&puzzle.board, Subset::TRIVIAL);
    let candidates = puzzle.symmetries_of_keys();
    for &transform in &candidates {
        let spot = |variable: Var| Layout::variable(layout.image(transform, variable.number() - 1));
        let point = |point: Point| point.image(transform, board);
        if !verified.iter().any(|known| known == transform.into())
            && compiled.is_kept_by(&spot, &point)
        {
            verified = board.group().generated_by(verified.iter().chain([transform.into()]));
        }
    }
    verified.iter().map(Transform::from).collect()
}
