//! The steps of a sweep, as arithmetic on profiles.
//!
//! A step passes one vertex and chooses its links to the vertices ahead. A vertex has a slot from
//! its first link until it is passed. A *profile* holds two bits for each slot, the links taken at
//! that vertex so far; above them the parity of the odd links; and above that the number of
//! vertices missed, or for circuits of any length whether one has been begun.
//!
//! Each choice adds a constant to the profiles that allow it. So it keeps sorted profiles sorted,
//! and it can be undone.

use super::pairing::Change;
use super::word::Word;
use crate::solve::tour::quotient::network::{Incidence, Network};

/// Which vertex has which slot, for one order.
pub struct Slots {
    order: Vec<u32>,
    position: Vec<u32>,
    slot: Vec<u32>,
    incidence: Incidence,
    /// The most slots in use at once.
    pub width: usize,
    /// The bits in a profile, and one to spare.
    pub bits: usize,
}

impl Slots {
    pub fn new(network: &Network, order: Vec<u32>) -> Self {
        let incidence = network.incidence();
        let mut position = vec![0; order.len()];
        (0..).zip(&order).for_each(|(index, &vertex)| position[vertex as usize] = index);
        let mut slot = vec![u32::MAX; order.len()];
        let (mut spare, mut width) = (std::collections::VecDeque::new(), 0);
        for &vertex in &order {
            for next in [vertex].into_iter().chain(incidence.of(vertex).iter().map(|arc| arc.1)) {
                if slot[next as usize] == u32::MAX {
                    slot[next as usize] = spare.pop_front().unwrap_or_else(|| {
                        width += 1;
                        width as u32 - 1
                    });
                }
            }
            spare.push_back(slot[vertex as usize]);
        }
        let slack_bits = u32::BITS - greatest_tally(network).leading_zeros();
        Self { order, position, slot, incidence, width, bits: 2 * width + 2 + slack_bits as usize }
    }

    fn shift(&self, vertex: u32) -> usize {
        2 * self.slot[vertex as usize] as usize
    }
}

/// The most that the top field of a profile holds, as it does when a circuit is complete.
fn greatest_tally(network: &Network) -> u32 {
    if network.has_any_length() { 1 } else { network.slack().unwrap_or(0) }
}

/// The profiles that may occur between two steps, as far as each vertex can tell by itself.
#[derive(Clone, Copy)]
struct Bounds<K> {
    /// For each number of links, the slots that may not have it.
    barred: [K; 3],
    /// The least and the greatest profile, which bound the vertices missed.
    range: (K, K),
}

impl<K: Word> Bounds<K> {
    fn admit(&self, profile: K, slots: K) -> bool {
        let (ones, twos) = (profile & slots, profile >> 1 & slots);
        let [no_zero, no_one, no_two] = self.barred;
        let wrong = ones & (twos | no_one) | twos & no_two | !(ones | twos) & no_zero;
        (wrong == K::zero()) & (self.range.0 <= profile) & (profile <= self.range.1)
    }

    /// Lets a slot hold from `least` to `most` links.
    fn allow(&mut self, shift: usize, least: u32, most: u32) {
        for (links, barred) in (0..).zip(&mut self.barred) {
            let is_barred = K::of(usize::from(links < least || links > most));
            *barred = *barred & !(K::one() << shift) | is_barred << shift;
        }
    }
}

/// One way to pass a vertex.
#[derive(Clone, Copy)]
pub struct Choice<K> {
    /// It applies to the profiles that have the bits `wanted` under `tested`.
    tested: K,
    wanted: K,
    /// It adds the one and subtracts the other.
    pub plus: K,
    pub minus: K,
    /// The lower bit of each slot that gains a link.
    gaining: K,
    /// The shifts of the two slots that the new stretch of path runs between, if there is one.
    joins: Option<[u8; 2]>,
    /// The links that it takes.
    pub links: [Option<u32>; 2],
}

/// The ways to pass one vertex.
pub struct Step<K> {
    pub choices: Vec<Choice<K>>,
    before: Bounds<K>,
    after: Bounds<K>,
    /// The lower bit of every slot.
    slots: K,
    /// The profile in which every vertex so far was missed, if that can be.
    untouched: K,
}

impl<K: Word> Step<K> {
    /// Whether the choice leads from one profile to the other, which differ by its constant.
    fn leads(&self, choice: &Choice<K>, from: K, to: K) -> bool {
        // With no path end left the circuit is closed, unless it was never begun.
        let may_grow = (from & self.slots != K::zero()) | (from == self.untouched);
        (from & choice.tested == choice.wanted)
            & ((to | to >> 1) & choice.gaining == choice.gaining)
            & (may_grow | choice.joins.is_none())
    }

    /// The profile after a choice, and whether the choice is allowed.
    pub fn forward(&self, choice: &Choice<K>, from: K) -> (K, bool) {
        let to = from.wrapping_add(&choice.plus).wrapping_sub(&choice.minus);
        (to, self.leads(choice, from, to) & self.after.admit(to, self.slots))
    }

    /// The profile before a choice, and whether the choice is allowed there.
    pub fn backward(&self, choice: &Choice<K>, to: K) -> (K, bool) {
        let from = to.wrapping_add(&choice.minus).wrapping_sub(&choice.plus);
        (from, self.leads(choice, from, to) & self.before.admit(from, self.slots))
    }

    /// The number of path ends in a profile.
    pub fn ends(&self, profile: K) -> usize {
        (profile & self.slots).count_ones() as usize
    }

    /// What a choice does to the pairing of the ends.
    pub fn change(&self, choice: &Choice<K>, from: K, to: K) -> Change {
        let Some(shifts) = choice.joins else { return Change::Keep };
        let [(a_is_old, a), (b_is_old, b)] = shifts.map(|shift| {
            let is_old = (from >> usize::from(shift)).low() & 1 == 1;
            let lower = (K::one() << usize::from(shift)) - K::one();
            (is_old, self.ends(if is_old { from } else { to } & lower) as u8)
        });
        match (a_is_old, b_is_old) {
            (false, false) => Change::Start(a, b),
            (true, true) => Change::Join(a, b),
            _ if a == b => Change::Keep,
            (true, false) => Change::Extend(a, b),
            (false, true) => Change::Extend(b, a),
        }
    }
}

/// All the steps of a sweep, and the profile in which its circuits end. They start in profile 0.
pub struct Steps<K> {
    pub steps: Vec<Step<K>>,
    pub last: K,
}

/// The links at one vertex, by whether the sweep has passed them.
#[derive(Clone, Copy, Default)]
struct Links {
    behind: u32,
    forced_behind: u32,
    ahead: u32,
    forced_ahead: u32,
}

impl<K: Word> Steps<K> {
    /// The network's circuits must have three vertices or more, and the profiles must fit `K`.
    pub fn new(network: &Network, slots: &Slots) -> Self {
        let (slack, is_any) = (greatest_tally(network) as usize, network.has_any_length());
        let (parity, missed_shift) = (K::one() << (2 * slots.width), 2 * slots.width + 1);
        let all_slots = K::EVEN_BITS & (parity - K::one());
        let mut links = vec![Links::default(); network.nodes.len()];
        for link in &network.links {
            for end in link.ends {
                links[end as usize].ahead += 1;
                links[end as usize].forced_ahead += u32::from(link.forced);
            }
        }
        let optional = network.nodes.iter().filter(|node| !node.required).count();
        let (mut optional_behind, mut odd_behind) = (0, false);
        let mut bounds =
            Bounds { barred: [K::zero(), all_slots, all_slots], range: (K::zero(), K::zero()) };
        let mut steps = Vec::with_capacity(slots.order.len());
        for (index, &vertex) in slots.order.iter().enumerate() {
            let before = bounds;
            let ahead = slots.incidence.of(vertex).iter().copied();
            let ahead: Vec<_> =
                ahead.filter(|arc| slots.position[arc.1 as usize] as usize > index).collect();
            bounds.allow(slots.shift(vertex), 0, 0);
            for &(link, next) in &ahead {
                let link = network.links[link as usize];
                odd_behind |= link.odd;
                let at = &mut links[next as usize];
                (at.behind, at.ahead) = (at.behind + 1, at.ahead - 1);
                at.forced_behind += u32::from(link.forced);
                at.forced_ahead -= u32::from(link.forced);
                let least = at.forced_behind.max(2u32.saturating_sub(at.ahead));
                bounds.allow(slots.shift(next), least, at.behind.min(2 - at.forced_ahead));
                if !network.nodes[next as usize].required {
                    bounds.barred[0] = bounds.barred[0] & !(K::one() << slots.shift(next));
                }
            }
            let required = network.nodes[vertex as usize].required;
            optional_behind += usize::from(!required);
            let (fewest, most) = match is_any {
                true => (0, 1),
                false => {
                    (slack.saturating_sub(optional - optional_behind), slack.min(optional_behind))
                }
            };
            let most = K::of(most) << missed_shift;
            let odd = if odd_behind { parity } else { K::zero() };
            bounds.range = (K::of(fewest) << missed_shift, most | odd | (parity - K::one()));
            let mut choices = choices(network, slots, vertex, &ahead, parity);
            if is_any {
                choices = with_beginnings(choices, K::one() << missed_shift);
            }
            if !required {
                let tested = K::of(3) << slots.shift(vertex);
                let plus = K::of(usize::from(!is_any)) << missed_shift;
                let zero = K::zero();
                let (wanted, minus, gaining) = (zero, zero, zero);
                choices.push(Choice {
                    tested,
                    wanted,
                    plus,
                    minus,
                    gaining,
                    joins: None,
                    links: [None; 2],
                });
            }
            let untouched = match is_any {
                true => K::zero(),
                false if index <= slack => K::of(index) << missed_shift,
                false => K::max_value(),
            };
            steps.push(Step { choices, before, after: bounds, slots: all_slots, untouched });
        }
        let odd = if network.odd { parity } else { K::zero() };
        Self { steps, last: K::of(slack) << missed_shift | odd }
    }
}

/// The choices once the circuit is `begun`, and those that begin it from the empty profile.
fn with_beginnings<K: Word>(choices: Vec<Choice<K>>, begun: K) -> Vec<Choice<K>> {
    let first = |choice: &Choice<K>| Choice {
        tested: K::max_value(),
        plus: choice.plus | begun,
        ..*choice
    };
    let later = |choice: &Choice<K>| Choice {
        tested: choice.tested | begun,
        wanted: choice.wanted | begun,
        ..*choice
    };
    let starts = choices.iter().filter(|choice| choice.wanted == K::zero());
    starts.map(first).chain(choices.iter().map(later)).collect()
}

/// The ways to make up a vertex's two links from those `ahead` of it.
fn choices<K: Word>(
    network: &Network,
    slots: &Slots,
    vertex: u32,
    ahead: &[(u32, u32)],
    parity: K,
) -> Vec<Choice<K>> {
    let link = |arc: &(u32, u32)| network.links[arc.0 as usize];
    let forced = |arcs: &[(u32, u32)]| arcs.iter().filter(|arc| link(arc).forced).count();
    let mut sets = vec![vec![]];
    for (index, &first) in ahead.iter().enumerate() {
        sets.push(vec![first]);
        let seconds = ahead[..index].iter().filter(|second| second.1 != first.1);
        sets.extend(seconds.map(|&second| vec![first, second]));
    }
    let own = slots.shift(vertex);
    let mut choices = Vec::new();
    for set in sets.iter().filter(|set| forced(set) == forced(ahead)) {
        let had = K::of(2 - set.len()) << own;
        let gaining = set.iter().fold(K::zero(), |bits, arc| bits | K::one() << slots.shift(arc.1));
        let joins = set.first().map(|first| {
            let (a, b) = (slots.shift(first.1), set.get(1).map_or(own, |arc| slots.shift(arc.1)));
            [a.min(b) as u8, a.max(b) as u8]
        });
        let tested = K::of(3) << own;
        let links = [0, 1].map(|place| set.get(place).map(|arc| arc.0));
        let even = Choice { tested, wanted: had, plus: gaining, minus: had, gaining, joins, links };
        if set.iter().filter(|arc| link(arc).odd).count() == 1 {
            let odd = Choice { tested: tested | parity, ..even };
            choices.push(Choice { plus: gaining | parity, ..odd });
            choices.push(Choice { wanted: had | parity, minus: had | parity, ..odd });
        } else {
            choices.push(even);
        }
    }
    choices
}
