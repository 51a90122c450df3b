//! Counts the solutions of a system again, by giving its variables their values in a stated order.
//!
//! Invariant: a state holds the partial sum of each constraint that is under way, which is all that
//! the later variables can feel. So assignments that reach one state have the same completions, and
//! it is enough to keep their best score and how many have it. Any order gives the same result.
//!
//! For a tour, a state also pairs the ends of the paths so far. No edge may follow the one that closes
//! a cycle, and the system gives each vertex two edges. So just the single cycles are counted.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::kernel::budget;
use crate::kernel::constraint::{System, Var};
use crate::kernel::error::{Result, bail, ensure};

/// The most states at one step of a sweep that the checker goes through.
pub const MAX_STATES: usize = 1 << 24;

/// In place of a partial sum: the constraint holds whatever follows.
const SURE: i16 = i16::MAX;
/// The slot that says whether the cycle is closed.
const CLOSED: usize = 0;

#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub system: &'a System,
    /// Only the solutions with the highest sum of these terms count.
    pub score: &'a [(Var, i64)],
    /// For a tour: the two vertices of each variable's edge.
    pub edges: Option<&'a [[u32; 2]]>,
}

/// The best score, and the number of solutions that have it.
pub type Tally = (i64, BigUint);

/// One term of a constraint, with the partial sums after it that can still meet the limits, and
/// those that must.
struct Term {
    slot: usize,
    weight: i16,
    possible: [i128; 2],
    sure: [i128; 2],
    is_last: bool,
}

#[derive(Default)]
struct Step {
    terms: Vec<Term>,
    score: i64,
    /// The slots of an edge's vertices. Each holds the slot of its path's other end, or 0.
    ends: Vec<usize>,
}

impl Step {
    /// False if no solution goes on from there.
    fn apply(&self, state: &mut [i16], value: bool) -> bool {
        let is_within = |[least, most]: [i128; 2], sum: i16| (least..=most).contains(&sum.into());
        for term in &self.terms {
            let mut sum = state[term.slot];
            if sum != SURE {
                sum += term.weight * i16::from(value);
                if !is_within(term.possible, sum) {
                    return false;
                }
                sum = if is_within(term.sure, sum) { SURE } else { sum };
            }
            state[term.slot] = if term.is_last { 0 } else { sum };
        }
        let (&[u, v], true) = (&self.ends[..], value) else { return true };
        if state[CLOSED] != 0 {
            return false;
        }
        let [a, b] = [u, v].map(|end| if state[end] == 0 { end } else { state[end] as usize });
        (state[u], state[v]) = (0, 0);
        if a == v {
            state[CLOSED] = 1;
        } else {
            (state[a], state[b]) = (b as i16, a as i16);
        }
        true
    }
}

/// Gives each span of places a slot that no overlapping span has. Also gives the number of slots.
fn slots(spans: &[[usize; 2]]) -> (Vec<usize>, usize) {
    let events =
        |(item, span): (usize, &[usize; 2])| [(span[0], false, item), (span[1], true, item)];
    let mut events = Vec::from_iter(spans.iter().enumerate().flat_map(events));
    events.sort_unstable();
    let (mut slots, mut free, mut width) = (vec![0; spans.len()], Vec::new(), CLOSED + 1);
    for (_, is_end, item) in events {
        if is_end {
            free.push(slots[item]);
        } else {
            slots[item] = free.pop().unwrap_or(width);
            width = width.max(slots[item] + 1);
        }
    }
    (slots, width)
}

impl Sweep<'_> {
    /// The steps, and the slots in a state. `None` if a sum or a slot's number would not fit in one.
    fn plan(&self, order: &[Var]) -> Result<Option<(Vec<Step>, usize)>> {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        let is_whole = sorted.into_iter().eq(Var::all(self.system.variables));
        ensure!(is_whole, Rejected, "the order does not have each variable once");
        let mut places = vec![0; order.len() + 1];
        order.iter().enumerate().for_each(|(place, variable)| places[variable.index()] = place);

        // The places and weights of each constraint's terms, and then of each vertex's edges.
        let rules =
            Vec::from_iter(self.system.constraints.iter().filter(|x| !x.terms().is_empty()));
        let placed = |term: &(Var, i64)| (places[term.0.index()], term.1);
        let mut items =
            Vec::from_iter(rules.iter().map(|x| Vec::from_iter(x.terms().iter().map(placed))));
        let mut vertices: FxHashMap<u32, Vec<(usize, i64)>> = FxHashMap::default();
        for (ends, &place) in self.edges.into_iter().flatten().zip(&places[1..]) {
            ends.iter().for_each(|&end| vertices.entry(end).or_default().push((place, 0)));
        }
        items.extend(vertices.into_values());
        items.iter_mut().for_each(|terms| terms.sort_unstable());
        let (slots, width) =
            slots(&Vec::from_iter(items.iter().map(|x| [x[0].0, x[x.len() - 1].0])));
        let size =
            |terms: &Vec<(usize, i64)>| terms.iter().map(|x| i128::from(x.1).abs()).sum::<i128>();
        if width >= SURE as usize || items.iter().any(|terms| size(terms) >= SURE.into()) {
            return Ok(None);
        }

        let mut steps = Vec::from_iter(order.iter().map(|_| Step::default()));
        self.score.iter().for_each(|term| steps[places[term.0.index()]].score += term.1);
        for (item, (terms, slot)) in items.into_iter().zip(slots).enumerate() {
            let Some(rule) = rules.get(item) else {
                terms.iter().for_each(|term| steps[term.0].ends.push(slot));
                continue;
            };
            let [lower, upper] =
                [rule.lower.unwrap_or(i64::MIN), rule.upper.unwrap_or(i64::MAX)].map(i128::from);
            // The least and the most that the later terms add.
            let (mut least, mut most) = (0, 0);
            for (later, (place, weight)) in terms.into_iter().rev().enumerate() {
                let (possible, sure) =
                    ([lower - most, upper - least], [lower - least, upper - most]);
                steps[place].terms.push(Term {
                    slot,
                    weight: weight as i16,
                    possible,
                    sure,
                    is_last: later == 0,
                });
                (least, most) =
                    (least + i128::from(weight.min(0)), most + i128::from(weight.max(0)));
            }
        }
        Ok(Some((steps, width)))
    }

    /// The numbers in a state, which says how good an order is.
    pub fn width(&self, order: &[Var]) -> Result<Option<usize>> {
        Ok(self.plan(order)?.map(|plan| plan.1))
    }

    /// `None` if that takes more than `most_states` at once.
    pub fn count(&self, order: &[Var], most_states: usize) -> Result<Option<Tally>> {
        let Some((steps, width)) = self.plan(order)? else { return Ok(None) };
        let mut states: FxHashMap<Box<[i16]>, Tally> = FxHashMap::default();
        if self.system.constraints.iter().all(|x| !x.terms().is_empty() || x.admits(0)) {
            states.insert(vec![0; width].into(), (0, 1u8.into()));
        }
        let mut copy = vec![0; width];
        for step in steps {
            budget::require(states.len() as u64 * (2 * width as u64 + 200))?;
            let mut next: FxHashMap<Box<[i16]>, Tally> =
                FxHashMap::with_capacity_and_hasher(states.len(), Default::default());
            for (done, (mut state, (score, count))) in states.into_iter().enumerate() {
                if done % 4096 == 0 {
                    budget::poll()?;
                }
                copy.copy_from_slice(&state);
                if step.apply(&mut copy, true) {
                    match next.get_mut(&copy[..]) {
                        Some(tally) => merge(tally, score + step.score, &count),
                        None => {
                            drop(next.insert(copy[..].into(), (score + step.score, count.clone())))
                        }
                    }
                }
                if step.apply(&mut state, false) {
                    next.entry(state)
                        .and_modify(|tally| merge(tally, score, &count))
                        .or_insert((score, count));
                }
                if next.len() > most_states {
                    return Ok(None);
                }
            }
            states = next;
        }
        // Every constraint has ended, so at most one state is left.
        Ok(Some(states.into_values().next().unwrap_or_default()))
    }

    /// Gives the best score, if the count is right.
    pub fn confirm(&self, order: &[Var], count: &BigUint) -> Result<i64> {
        let Some((score, found)) = self.count(order, MAX_STATES)? else {
            bail!(
                Rejected,
                "the sweep is too wide for the checker, which takes {MAX_STATES} states"
            )
        };
        ensure!(found == *count, Rejected, "the sweep finds {found} solutions, and not {count}");
        Ok(score)
    }
}

fn merge(tally: &mut Tally, score: i64, count: &BigUint) {
    if score > tally.0 {
        *tally = (score, count.clone());
    } else if score == tally.0 {
        tally.1 += count;
    }
}
