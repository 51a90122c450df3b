//! Exhaustive search over the choices, on bit sets.
//!
//! A node has some items chosen, some ruled out and the rest free. It splits on one free item, in
//! or out, so each solution lies under exactly one leaf. A node is dropped, or loses free items,
//! only by counting: an army cannot reach its number or the score its floor, or the pieces left
//! cannot meet the covers that are still open.

use super::choices::Choices;
use super::clique_cover::{CliqueCover, Purse};
use super::partition::Partition;
use crate::algo::bits::Bits;
use crate::algo::replay::{Event, Events, note};

pub const METHOD: &str = "backtracking";
/// The work of a walk between two looks at the clock.
pub const SLICE: u64 = 1 << 18;
/// Cliques of up to so many items bound a leaper's army loosely, where lines bound a rider's well.
const SMALL_CLIQUE: usize = 4;

#[derive(Clone)]
pub struct Node {
    free: Bits,
    /// The covers not yet met.
    open: Bits,
    /// The pieces of each army so far.
    counts: Vec<i64>,
    pub chosen: Vec<u32>,
}

impl Node {
    /// A guess at the logarithm of the work under the node.
    pub fn freedom(&self) -> u32 {
        self.free.len()
    }
}

/// What a look at a node shows.
pub enum Finding {
    Dead,
    Solution,
    /// The solutions are the node with any one of so many items; the first is given.
    OneMore(u32, u32),
    Split(u32),
}

struct Army {
    members: Bits,
    /// The members of each size.
    kinds: Vec<(i64, Bits)>,
    /// Whether some members exclude each other.
    is_crowded: bool,
    limits: (i64, i64),
    /// The first of the armies that must be as large as this one.
    leader: usize,
    /// For a leader: the score of one more piece in each of those armies.
    weight: i64,
}

pub struct Tree<'a> {
    choices: &'a Choices<'a>,
    conflicts: Vec<Bits>,
    covers: Vec<Bits>,
    /// The covers that each item meets.
    meets: Vec<Bits>,
    armies: Vec<Army>,
    /// A fixed partition into cliques, if it is as good as those found node by node.
    parts: Option<Vec<Vec<u32>>>,
    /// A further bound on the score, for mixed armies and for leapers.
    clique_cover: Option<CliqueCover>,
}

/// Buffers that one thread reuses from node to node.
#[derive(Default)]
pub struct Scratch {
    ranges: Vec<(i64, i64)>,
    /// For each army, an item from its smallest clique.
    picks: Vec<Option<u32>>,
    gains: Vec<(u32, u32)>,
    sets: [Bits; 2],
    purse: Purse,
    /// Roughly the words read so far.
    pub work: u64,
}

impl<'a> Tree<'a> {
    /// `None` if the choices are too many.
    pub fn new(choices: &'a Choices) -> Option<Self> {
        let (items, problem) = (choices.items.len(), choices.problem);
        let conflicts = choices.conflicts().filter(|_| choices.covers.len() <= 4 * items + 1024)?;
        let mut meets = vec![Bits::new(choices.covers.len(), []); items];
        for (id, cover) in (0..).zip(&choices.covers) {
            cover.iter().for_each(|&item| meets[item as usize].insert(id));
        }
        let mut armies: Vec<Army> = Vec::new();
        for (index, army) in problem.armies.iter().enumerate() {
            let is_member = |&item: &u32| choices.army(item) == index;
            let members = Bits::new(items, (0..items as u32).filter(is_member));
            let kind = |size| {
                (
                    i64::from(size),
                    Bits::new(items, members.iter().filter(|&item| choices.size(item) == size)),
                )
            };
            let clamp = |limit: u64| limit.min(u32::MAX.into()) as i64;
            let leader = army.as_many_as.map_or(index, |other| armies[other].leader);
            let is_crowded = members.iter().any(|item| conflicts[item as usize].meets(&members));
            armies.push(Army {
                kinds: [1, 2, 4, 8]
                    .map(kind)
                    .into_iter()
                    .filter(|kind| !kind.1.is_empty())
                    .collect(),
                is_crowded,
                members,
                limits: (
                    clamp(army.limits.at_least),
                    clamp(army.limits.at_most.unwrap_or(u64::MAX)),
                ),
                leader,
                weight: 0,
            });
            armies[leader].weight += army.weight;
        }
        let covers =
            choices.covers.iter().map(|cover| Bits::new(items, cover.iter().copied())).collect();
        let mut tree =
            Self { choices, conflicts, covers, meets, armies, parts: None, clique_cover: None };
        let mut needs_clique_cover =
            problem.armies.iter().filter(|army| army.weight > 0).count() > 1;
        if let [army] = &tree.armies[..] {
            let found = tree.pack(army, &tree.root(), &mut Scratch::default()).0;
            let partition = Partition::new(choices);
            let is_as_good = partition.bound(choices) <= choices.forced.len() as u64 + found as u64;
            needs_clique_cover = army.weight > 0 && items <= SMALL_CLIQUE * partition.parts.len();
            tree.parts = is_as_good.then_some(partition.parts);
        }
        if needs_clique_cover {
            tree.clique_cover = CliqueCover::new(&tree.conflicts, |item| choices.weight(item));
        }
        Some(tree)
    }

    pub fn root(&self) -> Node {
        let mut counts = vec![0; self.armies.len()];
        self.choices.forced.iter().for_each(|&spot| counts[self.choices.problem.army(spot)] += 1);
        let (free, open) = (Bits::full(self.conflicts.len()), Bits::full(self.covers.len()));
        Node { free, open, counts, chosen: Vec::new() }
    }

    /// Rules the item out in the node, and returns the node that has it.
    pub fn split(&self, node: &mut Node, item: u32) -> Node {
        node.free.remove(item);
        let mut child = node.clone();
        child.free.drop_all(&self.conflicts[item as usize]);
        child.open.drop_all(&self.meets[item as usize]);
        let army = self.choices.army(item);
        child.counts[army] += i64::from(self.choices.size(item));
        child.chosen.push(item);
        child
    }

    pub fn conflicts(&self) -> &[Bits] {
        &self.conflicts
    }

    /// The node that has these items, which do not exclude each other, and only those free.
    pub fn node(&self, chosen: &[u32], free: &Bits) -> Node {
        let mut node =
            chosen.iter().fold(self.root(), |mut node, &item| self.split(&mut node, item));
        node.free.keep(free);
        node
    }

    /// Rules out, in a node with nothing chosen, the images of an item that is already ruled out.
    /// That loses only images of solutions that the other branch has.
    pub fn break_symmetry(node: &mut Node, item: u32, permutations: &[Vec<u32>]) {
        if node.chosen.is_empty() {
            permutations.iter().for_each(|images| node.free.remove(images[item as usize]));
        }
    }

    /// Looks for solutions under the node that score at least `floor`.
    pub fn examine(&self, node: &mut Node, floor: Option<i64>, scratch: &mut Scratch) -> Finding {
        loop {
            scratch.work += 40;
            if self.narrow(node, floor, scratch).is_none() {
                return Finding::Dead;
            }
            let before = node.free.len();
            let mut room = 0;
            for ((army, range), count) in self.armies.iter().zip(&scratch.ranges).zip(&node.counts)
            {
                let too_large = army.kinds.iter().filter(|kind| count + kind.0 > range.1);
                too_large.for_each(|kind| node.free.drop_all(&kind.1));
                let smallest = army.kinds.iter().find(|kind| kind.1.meets(&node.free));
                room += smallest.map_or(0, |kind| (range.1 - count) / kind.0);
            }
            if self.armies.len() > 1 {
                self.spare_other_armies(node, scratch);
            }
            if node.free.len() < before {
                continue;
            }
            let Some(crowded) = self.reach(node, floor, scratch) else { return Finding::Dead };
            if !node.open.is_empty() {
                return self
                    .meet_covers(node, room as usize, scratch)
                    .map_or(Finding::Dead, Finding::Split);
            }
            let Some(first) = node.free.first() else { return Finding::Solution };
            if let ([(least, most)], [count]) = (&scratch.ranges[..], &node.counts[..])
                && *least == count + 1
                && least == most
            {
                return Finding::OneMore(before, first);
            }
            return Finding::Split(crowded.or_else(|| self.pick(node, scratch)).unwrap_or(first));
        }
    }

    /// Fails if the free items cannot bring the score to the floor. It may name one to split on.
    fn reach(&self, node: &Node, floor: Option<i64>, scratch: &mut Scratch) -> Option<Option<u32>> {
        let weights = self.choices.problem.armies.iter().map(|army| army.weight);
        let score: i64 =
            node.counts.iter().zip(weights).map(|(count, weight)| count * weight).sum();
        let needed = floor.map(|floor| floor - score).filter(|&needed| needed > 0);
        let Some((clique_cover, needed)) = self.clique_cover.as_ref().zip(needed) else {
            return Some(None);
        };
        let item = clique_cover.last_unpaid(&node.free, needed, &mut scratch.purse);
        let payments = std::mem::take(&mut scratch.purse.payments);
        scratch.work += payments * self.words() + self.conflicts.len() as u64;
        // An army that must grow, or must fill every clique, has better items to split on.
        let is_short = |(army, count): (&Army, &i64)| *count < army.limits.0;
        let is_pressed = self.armies.iter().zip(&node.counts).any(is_short)
            || matches!(scratch.ranges[..], [(least, most)] if least == most);
        Some(Some(item?).filter(|_| !is_pressed))
    }

    /// Sets the range of each army's final number. Fails if one is empty.
    fn narrow(&self, node: &Node, floor: Option<i64>, scratch: &mut Scratch) -> Option<()> {
        scratch.ranges.clear();
        scratch.picks.clear();
        for (army, &count) in self.armies.iter().zip(&node.counts) {
            let is_pushed = army.limits.0 > count || self.armies.len() > 1 || army.weight > 0;
            let (more, pick) = if army.is_crowded && is_pushed {
                self.pack(army, node, scratch)
            } else {
                (
                    army.kinds
                        .iter()
                        .map(|kind| kind.0 * i64::from(kind.1.shared(&node.free)))
                        .sum(),
                    None,
                )
            };
            let own = (army.limits.0.max(count), army.limits.1.min(count + more));
            scratch.picks.push(pick);
            scratch.ranges.push(own);
            let joint = &mut scratch.ranges[army.leader];
            *joint = (joint.0.max(own.0), joint.1.min(own.1));
        }
        let best = |(army, range): (&Army, &(i64, i64))| {
            army.weight * if army.weight > 0 { range.1 } else { range.0 }
        };
        let best: i64 = self.armies.iter().zip(&scratch.ranges).map(best).sum();
        let slack =
            Some(floor.map_or(i64::MAX, |floor| best - floor)).filter(|&slack| slack >= 0)?;
        for (index, army) in self.armies.iter().enumerate() {
            let (least, most) =
                Some(scratch.ranges[army.leader]).filter(|range| range.0 <= range.1)?;
            scratch.ranges[index] = match army.weight {
                0 => (least, most),
                1.. => (most - (slack / army.weight).min(most - least), most),
                _ => (least, least + (slack / -army.weight).min(most - least)),
            };
        }
        Some(())
    }

    /// The most pieces that an army's free items can add, by parting them into cliques, and an
    /// item of the smallest clique.
    fn pack(&self, army: &Army, node: &Node, scratch: &mut Scratch) -> (i64, Option<u32>) {
        let (mut total, mut smallest) = (0, (u32::MAX, None));
        let mut add = |clique: &mut dyn Iterator<Item = u32>| {
            let Some(first) = clique.next() else { return };
            let start = (1, self.choices.size(first));
            let (length, size) = clique.fold(start, |(length, size), item| {
                (length + 1, size.max(self.choices.size(item)))
            });
            total += i64::from(size);
            if length < smallest.0 {
                smallest = (length, Some(first));
            }
        };
        if let Some(parts) = &self.parts {
            scratch.work += self.conflicts.len() as u64;
            parts.iter().for_each(|part| {
                add(&mut part.iter().copied().filter(|&item| node.free.contains(item)))
            });
            return (total, smallest.1);
        }
        let [rest, joinable] = &mut scratch.sets;
        rest.assign(&node.free);
        rest.keep(&army.members);
        scratch.work += u64::from(rest.len()) * self.words();
        while !rest.is_empty() {
            joinable.assign(rest);
            add(&mut std::iter::from_fn(|| {
                let item = joinable.first()?;
                rest.remove(item);
                joinable.keep(&self.conflicts[item as usize]);
                Some(item)
            }));
        }
        (total, smallest.1)
    }

    /// The cost of one operation on a set.
    fn words(&self) -> u64 {
        4 + self.conflicts.len() as u64 / 64
    }

    /// Rules out each item that would leave another army too few.
    fn spare_other_armies(&self, node: &mut Node, scratch: &mut Scratch) {
        let [theirs, others] = &mut scratch.sets;
        for ((army, range), count) in self.armies.iter().zip(&scratch.ranges).zip(&node.counts) {
            let Some(largest) = army.kinds.last().filter(|_| range.0 > *count) else { continue };
            theirs.assign(&node.free);
            theirs.keep(&army.members);
            others.assign(&node.free);
            others.drop_all(&army.members);
            scratch.work += u64::from(others.len()) * self.words();
            let spare = i64::from(theirs.len()) - (range.0 - count + largest.0 - 1) / largest.0;
            let starves =
                |&item: &u32| i64::from(self.conflicts[item as usize].shared(theirs)) > spare;
            others.iter().filter(starves).for_each(|item| node.free.remove(item));
        }
    }

    /// An item of the army that still needs pieces and has the fewest places for them: from its
    /// smallest clique, or else the one that excludes most.
    fn pick(&self, node: &Node, scratch: &mut Scratch) -> Option<u32> {
        let places = |index: usize| self.armies[index].members.shared(&node.free);
        let urgency =
            |&index: &usize| (scratch.ranges[index].0 <= node.counts[index], places(index));
        let index =
            (0..self.armies.len()).filter(|&index| places(index) > 0).min_by_key(urgency)?;
        scratch.picks[index].or_else(|| {
            scratch.work += u64::from(places(index)) * self.words();
            let members =
                node.free.iter().filter(|&item| self.armies[index].members.contains(item));
            members.max_by_key(|&item| self.conflicts[item as usize].shared(&node.free))
        })
    }

    /// An item to split on, from the open cover with the fewest; `None` if `room` more items
    /// cannot meet them all.
    fn meet_covers(&self, node: &mut Node, room: usize, scratch: &mut Scratch) -> Option<u32> {
        let open = node.open.len();
        if room <= 1 {
            for cover in node.open.iter() {
                node.free.keep(&self.covers[cover as usize]);
                node.free.first()?;
            }
            return node.free.first();
        }
        scratch.work += u64::from(node.free.len() + 2 * open) * self.words();
        let gains = &mut scratch.gains;
        gains.clear();
        gains.extend(
            node.free.iter().map(|item| (self.meets[item as usize].shared(&node.open), item)),
        );
        if room <= gains.len() {
            let (best, last, _) = gains.select_nth_unstable_by_key(room - 1, |gain| !gain.0);
            let needed = open.saturating_sub(best.iter().map(|gain| gain.0).sum());
            (last.0 >= needed).then_some(())?;
            gains.iter().filter(|gain| gain.0 < needed).for_each(|gain| node.free.remove(gain.1));
        }
        // Covers that share no free item need one each.
        let [unclaimed, _] = &mut scratch.sets;
        unclaimed.assign(&node.free);
        let (mut apart, mut hardest) = (0, (u32::MAX, 0));
        for id in node.open.iter() {
            let cover = &self.covers[id as usize];
            let ways = cover.shared(&node.free);
            hardest = hardest.min((ways, id));
            if cover.shared(unclaimed) == ways {
                unclaimed.drop_all(cover);
                apart += 1;
            }
        }
        let cover = &self.covers[hardest.1 as usize];
        let candidates =
            gains.iter().filter(|gain| cover.contains(gain.1) && node.free.contains(gain.1));
        candidates.max().map(|gain| gain.1).filter(|_| apart <= room)
    }
}

/// A depth-first walk that can be paused.
pub struct Walk {
    pending: Vec<Node>,
    scratch: Scratch,
    /// Symmetries by which solutions may be skipped, so long as an image of each is kept.
    permutations: Vec<Vec<u32>>,
    pub events: Events<u32>,
}

/// Where a walk paused.
pub enum Pause {
    Solution(Vec<u32>),
    /// So many solutions were passed over, as the walk was asked only to count.
    Counted(u64),
    Finished,
}

impl Walk {
    pub fn new(start: Node, permutations: Vec<Vec<u32>>) -> Self {
        Self { pending: vec![start], scratch: Scratch::default(), permutations, events: None }
    }

    pub fn work(&self) -> u64 {
        self.scratch.work
    }

    pub fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Goes on for about so much work, or to the next solution unless it `only_counts`. The floor
    /// may rise from one call to the next.
    pub fn advance(
        &mut self,
        tree: &Tree,
        floor: Option<i64>,
        work: u64,
        only_counts: bool,
    ) -> Pause {
        if self.pending.is_empty() {
            return Pause::Finished;
        }
        let (end, mut count) = (self.scratch.work + work, 0);
        while self.scratch.work < end
            && let Some(mut node) = self.pending.pop()
        {
            match tree.examine(&mut node, floor, &mut self.scratch) {
                Finding::Dead => note(&mut self.events, Event::Close),
                Finding::Solution if only_counts => count += 1,
                Finding::Solution => return Pause::Solution(node.chosen),
                Finding::OneMore(ways, _) if only_counts => count += u64::from(ways),
                Finding::OneMore(_, item) | Finding::Split(item) => {
                    note(&mut self.events, Event::Open(item));
                    let child = tree.split(&mut node, item);
                    Tree::break_symmetry(&mut node, item, &self.permutations);
                    self.pending.extend([node, child]);
                }
            }
        }
        Pause::Counted(count)
    }
}
