//! The longest circuits of a network whose links conflict, as moves do that cross.
//!
//! The vertices are passed one at a time, each choosing its links to those ahead. All that the rest
//! can see of the choices so far is which links ahead are ruled out, and which path ends belong
//! together. Choices that agree on that have the same completions, so only the longest are kept.

use std::ops::{BitAnd, BitOr, Not};

use super::quotient::network::Network;
use super::tuning::{MAX_STATES, SETTLED_LAYERS, WIDENING_SHARE};
use crate::algo::frontier::{Best, Maximum, Specification, Sweep, Transition};
use crate::algo::portfolio::{Outlook, Strategy};
use crate::kernel::error::{Error, Stop};
use crate::run::Run;

pub const METHOD: &str = "frontier sweep";

/// A vertex ahead has the slot of its position, modulo `RING`. The other slots are for the hubs and
/// the ends of a forced link, which come last and are open throughout.
const RING: usize = 45;
const SLOTS: usize = RING + 2;
const UNUSED: u8 = u8::MAX;
const FULL: u8 = u8::MAX - 1;

/// A set of links, counted from the first that is undecided.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Window([u128; 2]);

impl Window {
    const BITS: usize = 256;

    /// The links from `first` on, and whether the window holds them all.
    fn of(links: impl IntoIterator<Item = usize>, first: usize) -> (Self, bool) {
        let (mut window, mut is_whole) = (Self::default(), true);
        for bit in links.into_iter().filter_map(|link| link.checked_sub(first)) {
            is_whole &= bit < Self::BITS;
            window.0.get_mut(bit / 128).into_iter().for_each(|word| *word |= 1 << (bit % 128));
        }
        (window, is_whole)
    }

    fn has(self, bit: usize) -> bool {
        self.0[0] >> bit & 1 == 1
    }

    fn has_fewer_than(self, wanted: u32) -> bool {
        let [low, high] = self.0;
        let is_single = |word: u128| word & word.wrapping_sub(1) == 0;
        (low | high) == 0 || (wanted == 2 && (low == 0 || high == 0) && is_single(low | high))
    }

    fn without_first(self, bits: u32) -> Self {
        let [low, high] = self.0;
        Self([low >> bits | high.unbounded_shl(128 - bits), high >> bits])
    }
}

impl BitOr for Window {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl BitAnd for Window {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl Not for Window {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State {
    ruled_out: Window,
    /// For each slot: unused, full, or the slot at the other end of its path.
    mates: [u8; SLOTS],
    odd: bool,
}

/// A link from the vertex of a step to one ahead.
struct Exit {
    link: u32,
    slot: u8,
    odd: bool,
    rivals: Window,
}

/// A vertex ahead that the choices so far can have reached.
struct Waiting {
    slot: usize,
    required: bool,
    links: Window,
    /// Whether `links` are all that it has left.
    is_whole: bool,
}

struct Step {
    slot: u8,
    required: bool,
    exits: Vec<Exit>,
    waiting: Vec<Waiting>,
    required_ahead: usize,
}

pub struct ConflictSweep {
    steps: Vec<Step>,
    start: State,
    forced: Vec<u32>,
    odd: bool,
}

/// The length and number of the longest circuits, and the links of one if that was asked for.
pub type Longest = Option<(Best, Vec<u32>)>;

/// The exits taken from a vertex.
type Exits = [Option<u8>; 2];

impl ConflictSweep {
    /// `None` if the network is too wide. Its `length` only says whether all vertices are required.
    pub fn new(network: &Network) -> Option<Self> {
        let extent = |axis: fn((u32, u32)) -> u32| {
            network.nodes.iter().filter_map(|node| node.position()).map(axis).max()
        };
        let by_files = extent(|place| place.1) > extent(|place| place.0);
        Self::along(network, by_files).or_else(|| Self::along(network, !by_files))
    }

    fn along(network: &Network, by_files: bool) -> Option<Self> {
        let (count, links) = (network.nodes.len(), &network.links);
        let forced: Vec<_> = (0..).zip(links).filter(|link| link.1.forced).collect();
        let is_last =
            |v: u32| network.is_hub(v) || forced.iter().any(|link| link.1.ends.contains(&v));
        let mut order: Vec<_> = (0..count as u32).collect();
        order.sort_by_cached_key(|&v| {
            let place = network.nodes[v as usize].position();
            (is_last(v), place.map(|(row, col)| if by_files { (col, row) } else { (row, col) }))
        });
        let ring = order.iter().filter(|&&v| !is_last(v)).count();
        (count - ring <= SLOTS - RING && forced.len() <= 1).then_some(())?;
        let slot = |at: usize| if at < ring { at % RING } else { RING + at - ring };
        let mut position = vec![0; count];
        order.iter().enumerate().for_each(|(at, &v)| position[v as usize] = at);
        let span = |link: u32| {
            let [a, b] = links[link as usize].ends.map(|end| position[end as usize]);
            (a.min(b), a.max(b))
        };
        let mut sorted: Vec<_> = (0..links.len() as u32).collect();
        sorted.retain(|&link| !links[link as usize].forced);
        sorted.sort_by_key(|&link| span(link));
        let (mut number, mut links_at) = (vec![0; links.len()], vec![Vec::new(); count]);
        for (at, &link) in sorted.iter().enumerate() {
            number[link as usize] = at;
            <[usize; 2]>::from(span(link)).into_iter().for_each(|end| links_at[end].push(at));
        }
        let is_required =
            |at: usize| network.slack() == Some(0) || network.nodes[order[at] as usize].required;
        let mut required_ahead = (0..count).filter(|&at| is_required(at)).count();
        let (mut steps, mut first, mut reach) = (Vec::new(), 0, 0);
        for at in 0..count {
            let mut exits = Vec::new();
            for &link in sorted[first..].iter().take_while(|&&link| span(link).0 == at) {
                let (far, rivals) = (span(link).1, network.conflicts.get(link as usize));
                let rivals = rivals.into_iter().flatten().map(|&rival| number[rival as usize]);
                let (rivals, is_whole) = Window::of(rivals, first);
                reach = reach.max(if far < ring { far } else { at });
                (is_whole && reach.max(at) - at < RING && exits.len() < 64).then_some(())?;
                let (slot, odd) = (slot(far) as u8, links[link as usize].odd);
                exits.push(Exit { link, slot, odd, rivals });
            }
            first += exits.len();
            let mut waiting = Vec::new();
            for ahead in (at + 1..(reach + 1).min(ring)).chain(ring.max(at + 1)..count) {
                // A hub has a link to every vertex, of which only a few can be in the window.
                let own: &[usize] = &links_at[ahead];
                let undecided = own[own.partition_point(|&link| link < first)..].iter().copied();
                let (links, is_whole) = Window::of(undecided.take(Window::BITS + 1), first);
                (is_whole || ahead >= ring).then_some(())?;
                let required = is_required(ahead);
                waiting.push(Waiting { slot: slot(ahead), required, links, is_whole });
            }
            let (slot, required) = (slot(at) as u8, is_required(at));
            required_ahead -= usize::from(required);
            steps.push(Step { slot, required, exits, waiting, required_ahead });
        }
        let mut start = State { ruled_out: Window::default(), mates: [UNUSED; SLOTS], odd: false };
        for (_, link) in &forced {
            let [a, b] = link.ends.map(|end| slot(position[end as usize]));
            (start.mates[a], start.mates[b], start.odd) = (b as u8, a as u8, link.odd);
        }
        let forced = forced.iter().map(|link| link.0).collect();
        Some(Self { steps, start, forced, odd: network.odd })
    }

    /// Runs the sweeps one after another. `finish` gets what they found, or `None` if one of them
    /// ran out of room.
    pub fn strategy<R>(
        sweeps: &[Self],
        traces: bool,
        mut finish: impl FnMut(&mut R, Option<Vec<Longest>>),
    ) -> impl Strategy<R> {
        let mut waiting = sweeps.iter().map(move |sweep| sweep.sweep(traces)).peekable();
        let mut swept = Vec::new();
        move |record: &mut R, mut work: u64, run: &Run| {
            while let Some(sweep) = waiting.peek_mut() {
                let before = sweep.work();
                match sweep.advance(work, MAX_STATES, run) {
                    Ok(true) => work = work.saturating_sub(sweep.work() - before),
                    Ok(false) if sweep.width() <= MAX_STATES => return Ok(Self::outlook(sweep)),
                    Ok(false) | Err(Error::Stopped(Stop::Memory { .. })) => break,
                    Err(error) => return Err(error),
                }
                swept.extend(waiting.next().as_ref().map(Self::longest));
            }
            finish(
                record,
                Some(std::mem::take(&mut swept)).filter(|all| all.len() == sweeps.len()),
            );
            Ok(Outlook::Retired)
        }
    }

    /// A sweep that still widens fast has done little beside its latest layer, and may never end.
    fn outlook(sweep: &Sweep<&Self, Maximum>) -> Outlook {
        let layers = sweep.work() / (<&Self>::WORK_PER_STATE * sweep.width().max(1) as u64);
        let settled = sweep.steps_left().clamp(1, SETTLED_LAYERS);
        Outlook::Share((layers as f64 / settled as f64).clamp(WIDENING_SHARE, 1.0))
    }

    pub fn sweep(&self, traces: bool) -> Sweep<&Self, Maximum> {
        Sweep::new(self, Maximum::default(), traces)
    }

    /// What a sweep that is over has found.
    pub fn longest(sweep: &Sweep<&Self, Maximum>) -> Longest {
        let (Self { steps, forced, .. }, (best, choices)) = (sweep.specification, sweep.best()?);
        let taken = steps.iter().zip(choices).rev().flat_map(|(step, exits)| {
            exits.into_iter().flatten().map(|exit| step.exits[usize::from(exit)].link)
        });
        Some((best, forced.iter().copied().chain(taken).collect()))
    }
}

impl Specification for &ConflictSweep {
    type State = State;
    type Choice = Exits;

    const WORK_PER_STATE: u64 = 400;

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn start(&self) -> (State, i64) {
        (self.start, self.forced.len() as i64)
    }

    fn transitions(
        &self,
        step: usize,
        state: &State,
        mut visit: impl FnMut(Transition<State, Exits>),
    ) {
        let step = &self.steps[step];
        step.for_each_choice(state, |state, choice, closes| {
            let to = if closes { None } else { step.leave(state) };
            if to.is_some() || (closes && state.odd == self.odd && step.is_complete(&state)) {
                let score = choice.iter().flatten().count() as i64;
                visit(Transition { to, choice, score, multiplicity: 1 });
            }
        });
    }

    /// A circuit is complete as it closes, or never.
    fn accepts(&self, _: &State) -> bool {
        false
    }
}

impl Step {
    /// Visits each way to give the vertex two links or none, and says if it closes a circuit.
    fn for_each_choice(&self, state: &State, mut visit: impl FnMut(State, Exits, bool)) {
        let mate = state.mates[usize::from(self.slot)];
        if mate == FULL || (mate == UNUSED && !self.required) {
            visit(*state, [None; 2], false);
        }
        for first in (0..self.exits.len() as u8).filter(|_| mate != FULL) {
            let Some((once, closes)) = self.take(state, first) else { continue };
            if mate != UNUSED {
                visit(once, [Some(first), None], closes);
                continue;
            }
            let is_parallel = |exit: u8| {
                self.exits[usize::from(exit)].slot == self.exits[usize::from(first)].slot
            };
            for second in (0..first).filter(|&second| !is_parallel(second)) {
                if let Some((twice, closes)) = self.take(&once, second) {
                    visit(twice, [Some(first), Some(second)], closes);
                }
            }
        }
    }

    fn take(&self, state: &State, exit: u8) -> Option<(State, bool)> {
        let Exit { slot, odd, rivals, .. } = self.exits[usize::from(exit)];
        if state.ruled_out.has(exit.into()) || state.mates[usize::from(slot)] == FULL {
            return None;
        }
        let mut next =
            State { ruled_out: state.ruled_out | rivals, odd: state.odd ^ odd, ..*state };
        let [here, there] = [self.slot, slot].map(|end| match state.mates[usize::from(end)] {
            UNUSED => end,
            mate => {
                next.mates[usize::from(end)] = FULL;
                mate
            }
        });
        let closes = here == slot;
        if !closes {
            (next.mates[usize::from(here)], next.mates[usize::from(there)]) = (there, here);
        }
        Some((next, closes))
    }

    /// Whether a circuit that has just closed leaves no path and no required vertex.
    fn is_complete(&self, state: &State) -> bool {
        let is_met = |ahead: &&Waiting| ahead.required && state.mates[ahead.slot] == FULL;
        state.mates.iter().all(|&mate| mate >= FULL)
            && self.waiting.iter().filter(is_met).count() == self.required_ahead
    }

    /// The state for the next step, without what can no longer matter; `None` if it is a dead end.
    fn leave(&self, mut state: State) -> Option<State> {
        state.mates[usize::from(self.slot)] = UNUSED;
        state.ruled_out = state.ruled_out.without_first(self.exits.len() as u32);
        for ahead in &self.waiting {
            let mate = &mut state.mates[ahead.slot];
            let wanted = if *mate == UNUSED { 2 } else { 1 };
            let is_short =
                ahead.is_whole && (ahead.links & !state.ruled_out).has_fewer_than(wanted);
            if *mate == FULL {
                // An optional vertex with every link ruled out is the same, visited or not.
                *mate = if ahead.required || !ahead.is_whole { FULL } else { UNUSED };
            } else if !is_short {
                continue;
            } else if ahead.required || *mate != UNUSED {
                return None;
            }
            state.ruled_out = state.ruled_out | ahead.links;
        }
        Some(state)
    }
}
