//! The row sweep: the variables are decided one at a time, along the board's longer side.
//!
//! All that the decided variables mean for the others is the partial sum of each row that has some
//! of both. So that is the state, and placements that agree on it are counted together. For kings
//! and leapers few rows are open at once, whatever the rules and however long the board.

use rustc_hash::FxHashSet;

use super::layer::{Best, Layer};
use crate::board::Transform;
use crate::cnf::{Lit, Row};
use crate::error::Result;
use crate::model::place::{Layout, Model, Role, Spot};
use crate::question::place::Puzzle;
use crate::run::Run;
use crate::search::place::graph::components;

/// The 64-bit words of the widest state.
const MAX_WORDS: usize = 6;
/// A larger model is not even planned for.
const MAX_VARIABLES: u32 = 1 << 20;

/// What one variable does to one row. The row is read as a sum of positive weights, each gained
/// at one value of its variable.
struct Update {
    word: usize,
    shift: u32,
    mask: u64,
    /// The gain if the variable is false, and if it is true.
    gains: [u64; 2],
    /// The sums from which the row can still hold.
    viable: (u64, u64),
    /// The sums from which it is sure to. They all become the first of them.
    safe: (u64, u64),
    /// Whether this is the row's last variable, so that its bits are cleared for another row.
    closes: bool,
}

struct Turn {
    variable: Lit,
    weight: i64,
    updates: Vec<Update>,
}

pub struct Sweep<'a> {
    layout: &'a Layout,
    group: &'a [Transform],
    turns: Vec<Turn>,
    words: usize,
}

/// How a sweep ended.
pub enum Swept {
    TooWide,
    NoSolution,
    /// With one of the best placements, if it was asked for.
    Solved(Best, Vec<Spot>),
}

/// The rows over the first variable of each orbit, without repeats, and the components that the
/// rules join the variables into.
fn merged_rows(model: &Model, group: &[Transform]) -> (Vec<Row>, Vec<u32>) {
    let leader = |variable: Lit| match model.gate(variable) {
        Some(_) => variable,
        None => Layout::variable(model.layout.leader(group, Layout::spot_of(variable))),
    };
    let (mut rows, mut seen, mut edges) = (Vec::new(), FxHashSet::default(), Vec::new());
    for (_, role, row) in
        model.rows().filter(|row| !matches!(row.1, Role::Symmetry | Role::Implied))
    {
        let terms = row.terms().iter().map(|&(variable, weight)| (leader(variable), weight));
        let row = Row::new(terms, row.lower, row.upper);
        if role != Role::Count {
            edges.extend(row.terms().windows(2).map(|pair| [pair[0].0 as u32, pair[1].0 as u32]));
        }
        if seen.insert(row.clone()) {
            rows.push(row);
        }
    }
    (rows, components(model.system.variables as usize + 1, edges))
}

/// Component by component and cell by cell, each gate right after its last input.
fn order(puzzle: &Puzzle, model: &Model, component: &[u32]) -> Vec<Lit> {
    let (layout, board) = (&model.layout, &puzzle.board);
    // Both ends of a ring are open at once, so it is twice as wide to sweep along.
    let by_files = board.cols() * (1 + u32::from(board.wraps_ranks()))
        > board.rows() * (1 + u32::from(board.wraps_files()));
    let place = |spot| {
        let cell = layout.cell(spot);
        if by_files { (cell.col, cell.row) } else { (cell.row, cell.col) }
    };
    let mut keys = vec![(0, (0, 0))];
    let mut variables = Vec::new();
    for variable in 1..=model.system.variables as Lit {
        let spot = Layout::spot_of(variable);
        let (leader, place) = match model.gate(variable) {
            Some(inputs) => {
                (variable, inputs.iter().map(|input| keys[input.unsigned_abs() as usize].1).max())
            }
            None => {
                let orbit = layout.orbit(puzzle.group(), spot);
                (Layout::variable(orbit[0]), orbit.into_iter().map(place).min())
            }
        };
        keys.push((component[leader as usize], place.unwrap_or_default()));
        variables.extend((leader == variable).then_some(variable));
    }
    variables.sort_by_key(|&variable| keys[variable as usize]);
    variables
}

impl<'a> Sweep<'a> {
    /// `None` if too many rows are open at once.
    pub fn new(puzzle: &'a Puzzle, model: &'a Model) -> Option<Self> {
        let (layout, group) = (&model.layout, puzzle.group());
        let (rows, component) =
            (model.system.variables <= MAX_VARIABLES).then(|| merged_rows(model, group))?;
        let mut turn_of = vec![0; component.len()];
        let mut turns = Vec::new();
        for variable in order(puzzle, model, &component) {
            let spot = Some(Layout::spot_of(variable)).filter(|_| model.gate(variable).is_none());
            turn_of[variable as usize] = turns.len();
            let weight = spot.map_or(0, |spot| model.score(&layout.orbit(group, spot)));
            turns.push(Turn { variable, weight, updates: Vec::new() });
        }
        let in_turn = |row: &Row| {
            let mut terms: Vec<_> =
                row.terms().iter().map(|term| (turn_of[term.0 as usize], term.1)).collect();
            terms.sort_unstable();
            // A row with no terms is looked at in the first turn.
            terms.resize(terms.len().max(1), (0, 0));
            terms
        };
        let mut rows: Vec<_> = rows.iter().map(|row| (in_turn(row), row)).collect();
        rows.sort_by_key(|row| row.0[0].0);
        let mut sweep = Self { layout, group, turns, words: 1 };
        let mut busy_until = [[None; 64]; MAX_WORDS];
        rows.iter().try_for_each(|(terms, row)| sweep.add_row(terms, row, &mut busy_until))?;
        Some(sweep)
    }

    /// Gives the row bits that no other has from its first turn to its last. Rows come in the
    /// order of their first turns, so one may take over bits in the turn that clears them.
    fn add_row(
        &mut self,
        terms: &[(usize, i64)],
        row: &Row,
        busy_until: &mut [[Option<usize>; 64]],
    ) -> Option<()> {
        let offset: i64 = terms.iter().map(|term| term.1.min(0)).sum();
        let total: i64 = terms.iter().map(|term| term.1.abs()).sum();
        let lower = row.lower.map_or(0, |lower| (lower - offset).max(0));
        let upper = row.upper.map(|upper| upper - offset).filter(|&upper| upper < total);
        if lower == 0 && upper.is_none() {
            return Some(());
        }
        let (first, last) = (terms[0].0, terms[terms.len() - 1].0);
        let largest = if first == last { 0 } else { upper.unwrap_or(lower).max(0) };
        let bits = (64 - largest.leading_zeros()) as usize;
        let is_free = |until: &Option<usize>| until.is_none_or(|until| until <= first);
        let mut fields =
            (0..MAX_WORDS).flat_map(|word| (0..=64 - bits).map(move |shift| (word, shift)));
        let (word, shift) = fields
            .find(|&(word, shift)| busy_until[word][shift..shift + bits].iter().all(is_free))?;
        busy_until[word][shift..shift + bits].fill(Some(last));
        self.words = self.words.max(word + 1);
        let range = |from: i64, to: i64| {
            if from.max(0) <= to { (from.max(0) as u64, to as u64) } else { (1, 0) }
        };
        let mut rest = total;
        for &(turn, weight) in terms {
            rest -= weight.abs();
            self.turns[turn].updates.push(Update {
                word,
                shift: shift as u32,
                mask: (1 << bits) - 1,
                gains: [(-weight).max(0) as u64, weight.max(0) as u64],
                viable: range(lower - rest, upper.unwrap_or(total)),
                safe: upper.map_or((lower as u64, u64::MAX), |upper| range(lower, upper - rest)),
                closes: turn == last,
            });
        }
        Some(())
    }

    /// Sweeps the placements that score at least `floor`, unless a layer passes `max_states`.
    pub fn run(
        &self,
        floor: Option<i64>,
        max_states: usize,
        traces: bool,
        run: &Run,
    ) -> Result<Swept> {
        match self.words {
            1 => self.run_with::<1>(floor, max_states, traces, run),
            2 => self.run_with::<2>(floor, max_states, traces, run),
            _ => self.run_with::<MAX_WORDS>(floor, max_states, traces, run),
        }
    }

    fn run_with<const WORDS: usize>(
        &self,
        floor: Option<i64>,
        max_states: usize,
        traces: bool,
        run: &Run,
    ) -> Result<Swept> {
        let (mut layer, mut next) = (Layer::start([0u64; WORDS], 0), Layer::empty());
        let mut obtainable: i64 = self.turns.iter().map(|turn| turn.weight.max(0)).sum();
        // For each turn and state: twice the place of the state before it, plus the value taken.
        let (mut trail, mut trail_bytes) = (Vec::new(), 0);
        for turn in &self.turns {
            if layer.entries.len() > max_states {
                return Ok(Swept::TooWide);
            }
            if layer.entries.len() > 1 << 12 || trail_bytes > 1 << 24 {
                run.require_memory(layer.bytes() + trail_bytes)?;
            }
            obtainable -= turn.weight.max(0);
            let mut origins = Vec::new();
            next.clear();
            for (place, (state, score, ways)) in layer.entries.iter().enumerate() {
                if place % (1 << 14) == 0 {
                    run.check()?;
                }
                for value in 0..2 {
                    let score = score + turn.weight * value as i64;
                    if floor.is_none_or(|floor| score + obtainable >= floor)
                        && let Some(state) = turn.apply(*state, value)
                        && let Some(new) = next.add(state, score, ways).filter(|_| traces)
                    {
                        origins.resize(next.entries.len(), 0);
                        origins[new] = (2 * place + value) as u32;
                    }
                }
            }
            trail_bytes += 4 * origins.capacity() as u64;
            trail.extend(traces.then_some(origins));
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(layer
            .best(|_| true)
            .map_or(Swept::NoSolution, |best| Swept::Solved(best, self.trace(&trail))))
    }

    /// Follows the trail back from the one state that is left when every row is closed.
    fn trace(&self, trail: &[Vec<u32>]) -> Vec<Spot> {
        let (mut spots, mut place) = (Vec::new(), 0);
        for (turn, origins) in self.turns.iter().zip(trail).rev() {
            let spot = Layout::spot_of(turn.variable);
            if origins[place] % 2 == 1 && spot < self.layout.spot_count() {
                spots.extend(self.layout.orbit(self.group, spot));
            }
            place = origins[place] as usize / 2;
        }
        spots.sort_unstable();
        spots
    }
}

impl Turn {
    fn apply<const WORDS: usize>(
        &self,
        mut state: [u64; WORDS],
        value: usize,
    ) -> Option<[u64; WORDS]> {
        for update in &self.updates {
            let word = &mut state[update.word];
            let mut sum = (*word >> update.shift & update.mask) + update.gains[value];
            if sum < update.viable.0 || sum > update.viable.1 {
                return None;
            }
            if update.closes {
                sum = 0;
            } else if update.safe.0 <= sum && sum <= update.safe.1 {
                sum = update.safe.0;
            }
            *word = *word & !(update.mask << update.shift) | sum << update.shift;
        }
        Some(state)
    }
}
