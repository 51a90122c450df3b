//! Large sets of items from several groups, where rival sets may not both have any: two armies on
//! one line, say. The search decides the rivalries, and never single items.
//!
//! A node has the items that are still free. It splits on one rivalry: either its first side has no
//! chosen item, or it has one and the second has none. Once no rivalry has free items on both sides,
//! the free items can all be had. A node is dropped when a group cannot keep as many as it needs.
//!
//! A solution is read as a word, with a bit for each rivalry that says whether it goes to its first
//! side. Only the least word of all is sought, as in Crawford, Ginsberg, Luks and Roy,
//! "Symmetry-breaking predicates for search problems", KR 1996. No image of it is less, and it gives
//! no rivalry to a first side that has no item.

use std::ops::Range;

use super::bits::Bits;
use super::graph::Lists;
use super::replay::{Event, Events, note};
use super::symmetry::search::{Permutation, automorphisms, members};

/// In about nanoseconds: a look at a node, beside that at each of its rivalries.
const NODE_WORK: u64 = 60;
const RIVALRY_WORK: u64 = 2;
const MANY_IMAGES: usize = 16;
/// The work of the search for symmetries, and the most entries in all of those that are used.
const SYMMETRY_WORK: u64 = 1 << 26;
const MOST_IMAGES: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rivalry {
    /// The items of each side, in order. They are all of one group, and the groups differ.
    pub sides: [Vec<u32>; 2],
    pub groups: [usize; 2],
}

/// A rivalry, and which of its sides is left without items.
pub type Choice = (u32, usize);

#[derive(Clone)]
struct Node {
    free: Bits,
    /// The free items on each side of each rivalry, and in each group.
    sides: Vec<[i32; 2]>,
    groups: Vec<i32>,
    /// The rivalries whose first side is to have an item.
    taken: Vec<bool>,
    /// The comparisons that are still open: an image may yet be less there.
    tied: Vec<u32>,
}

/// One bit of the word beside that of some images, which all start alike. These form a trie, so the
/// thousands of symmetries of a torus take a few hundred.
#[derive(Clone)]
struct Comparison {
    at: u32,
    /// The side that the images have in place of the rivalry's first.
    side: u32,
    /// The comparisons of the next bit.
    next: Range<u32>,
}

/// The trie, and the number of comparisons of the first bit, which come first.
fn comparisons(mut symmetries: Vec<Permutation>) -> (Vec<Comparison>, u32) {
    symmetries.sort_unstable();
    fn runs(alike: &[Permutation], at: usize) -> impl Iterator<Item = (&[Permutation], usize)> {
        let runs = alike.chunk_by(move |a, b| a.get(at) == b.get(at));
        runs.filter(move |run| at < run[0].len()).map(move |run| (run, at))
    }
    let (mut all, mut trie) = (Vec::from_iter(runs(&symmetries, 0)), Vec::new());
    let roots = all.len() as u32;
    while let Some(&(run, at)) = all.get(trie.len()) {
        let first = all.len() as u32;
        all.extend(runs(run, at + 1));
        trie.push(Comparison { at: at as u32, side: run[0][at], next: first..all.len() as u32 });
    }
    (trie, roots)
}

pub enum Pause {
    /// These items can all be had, and they give each group what it needs.
    Solution(Vec<u32>),
    OutOfWork,
    Finished,
}

pub struct Rivals {
    rivalries: Vec<Rivalry>,
    /// Runs of rivalries between the same groups that share no item, such as the ranks.
    families: Vec<Range<usize>>,
    /// For each item: twice the number of each rivalry that has it, plus its side there.
    places: Lists,
    /// The items at each of those places, and a buffer.
    members: Vec<Bits>,
    cleared: Bits,
    comparisons: Vec<Comparison>,
    /// The first `pending` are still to be searched. The others are buffers.
    nodes: Vec<Node>,
    pending: usize,
    work: u64,
    /// While it keeps these, the search uses only what propagation can follow.
    pub events: Events<Choice>,
}

/// The permutations of the items that take rivalries to rivalries, and groups to groups of the same
/// kind. Each has the image of every first side, as twice its rivalry's number plus its side.
fn symmetries(groups: &[usize], kinds: &[u64], rivalries: &[Rivalry]) -> Vec<Permutation> {
    // The vertices are the sides, then the items, then the groups.
    let (sides, items) = (2 * rivalries.len() as u32, groups.len() as u32);
    let of_kind = |count: u32, kind| std::iter::repeat_n(kind, count as usize);
    let colours = of_kind(sides, u64::MAX).chain(of_kind(items, u64::MAX - 1));
    let colours = Vec::from_iter(colours.chain(kinds.iter().copied()));
    let to_group = |(item, &group): (u32, &usize)| ([item, sides + items + group as u32], 0);
    let mut edges = Vec::from_iter((sides..).zip(groups).map(to_group));
    for (side, members) in (0..).zip(rivalries.iter().flat_map(|rivalry| &rivalry.sides)) {
        edges.extend(members.iter().map(|item| ([side, sides + item], 0)));
        edges.extend((side % 2 == 1).then(|| ([side - 1, side], 0)));
    }
    let found = automorphisms(&colours, &edges, SYMMETRY_WORK);
    let mut generators = found.map_or(Vec::new(), |found| found.generators);
    generators.iter_mut().for_each(|images| images.truncate(sides as usize));
    let all = members(&generators, MOST_IMAGES / rivalries.len().max(1)).into_iter();
    all.map(|images| images.into_iter().step_by(2).collect()).collect()
}

impl Rivals {
    /// `groups` has the group of each item, of 2^15 at most. Groups of one of the `kinds` must always need as many. A
    /// search that `records` keeps its events.
    pub fn new(groups: &[usize], kinds: &[u64], rivalries: Vec<Rivalry>, records: bool) -> Self {
        let symmetries = if records { Vec::new() } else { symmetries(groups, kinds, &rivalries) };
        let (comparisons, roots) = comparisons(symmetries);
        let events = records.then(Vec::new);
        let (mut families, mut used) = (Vec::<Range<usize>>::new(), Bits::new(groups.len(), []));
        for (number, rivalry) in rivalries.iter().enumerate() {
            let items = Bits::new(groups.len(), rivalry.sides.concat());
            match families.last_mut() {
                Some(run)
                    if rivalries[run.start].groups == rivalry.groups && !used.meets(&items) =>
                {
                    run.end += 1;
                    used.add_all(&items);
                }
                _ => {
                    families.push(number..number + 1);
                    used = items;
                }
            }
        }
        let sides = Vec::from_iter(rivalries.iter().flat_map(|each| each.sides.clone()));
        let mut sizes = vec![0; groups.iter().max().map_or(0, |last| last + 1)];
        groups.iter().for_each(|&group| sizes[group] += 1);
        let root = Node {
            free: Bits::full(groups.len()),
            sides: rivalries
                .iter()
                .map(|x| [0, 1].map(|side| x.sides[side].len() as i32))
                .collect(),
            groups: sizes,
            taken: vec![false; rivalries.len()],
            tied: (0..roots).collect(),
        };
        let (places, nodes) = (Lists::inverse(groups.len(), &sides), vec![root]);
        let members = sides.into_iter().map(|side| Bits::new(groups.len(), side)).collect();
        let cleared = Bits::new(groups.len(), []);
        Self {
            rivalries,
            families,
            places,
            members,
            cleared,
            comparisons,
            nodes,
            pending: 1,
            work: 0,
            events,
        }
    }

    /// About the nanoseconds spent.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Goes on to the next solution, or until [`Self::work`] reaches `end`. `needs` has the fewest
    /// items of each group. They may rise, and after a solution they must exclude it.
    pub fn advance(&mut self, needs: &[i32], end: u64) -> Pause {
        let mut nodes = std::mem::take(&mut self.nodes);
        let pause = loop {
            let Some(top) = self.pending.checked_sub(1) else { break Pause::Finished };
            if self.work >= end {
                break Pause::OutOfWork;
            }
            let node = &mut nodes[top];
            if self.narrow(node, needs).is_none() || !self.may_lead(node) {
                note(&mut self.events, Event::Close);
                self.pending = top;
                continue;
            }
            // Images are told apart in the order of the word, so while they are many that comes first.
            let most = if node.tied.len() > MANY_IMAGES { 1 } else { i32::MAX };
            let stakes = (0..).zip(&node.sides).map(|(number, [a, b])| (most.min(a * b), !number));
            let Some((1.., inverted)) = stakes.max() else {
                break Pause::Solution(node.free.iter().collect());
            };
            let number: u32 = !inverted;
            if nodes.len() == self.pending {
                nodes.push(nodes[top].clone());
            }
            let [parent, child, ..] = &mut nodes[top..] else { unreachable!() };
            child.free.assign(&parent.free);
            child.sides.clone_from(&parent.sides);
            child.groups.clone_from(&parent.groups);
            child.taken.clone_from(&parent.taken);
            child.tied.clone_from(&parent.tied);
            note(&mut self.events, Event::Open((number, 0)));
            self.clear(child, number as usize, 0);
            self.clear(parent, number as usize, 1);
            self.pending += 1;
        };
        self.nodes = nodes;
        pause
    }

    fn clear(&mut self, node: &mut Node, number: usize, side: usize) {
        let rivalry = &self.rivalries[number];
        node.taken[number] = side == 1;
        node.groups[rivalry.groups[side]] -= node.sides[number][side];
        self.work += 2 * rivalry.sides[side].len() as u64 + 8 * node.sides[number][side] as u64;
        self.cleared.assign_shared(&node.free, &self.members[2 * number + side]);
        node.free.drop_all(&self.cleared);
        let sides = node.sides.as_flattened_mut();
        for item in self.cleared.iter() {
            self.places.of(item).iter().for_each(|&place| sides[place as usize] -= 1);
        }
    }

    /// Clears each side whose rival cannot be spared. Fails if a group is short.
    ///
    /// Within a family, each rivalry takes its own items from one of the two groups. Price an item
    /// of each by what the other can spare: the cheaper sides must fit in what both can spare.
    fn narrow(&mut self, node: &mut Node, needs: &[i32]) -> Option<()> {
        self.work += NODE_WORK;
        let (mut family, mut unchanged) = (0, 0);
        node.groups.iter().zip(needs).all(|(free, needed)| free >= needed).then_some(())?;
        while unchanged < self.families.len() {
            let run = self.families[family].clone();
            self.work += RIVALRY_WORK * run.len() as u64;
            let groups = self.rivalries[run.start].groups;
            let spare = groups.map(|group| node.groups[group] - needs[group].max(0));
            let price = [spare[1] + 1, spare[0] + 1];
            let costs = |free: &[i32; 2]| [price[0] * free[0], price[1] * free[1]];
            let least: i32 = node.sides[run.clone()].iter().map(costs).map(|[a, b]| a.min(b)).sum();
            let margin = match self.events {
                Some(_) => i32::MAX,
                None => Some(costs(&spare).iter().sum::<i32>() - least).filter(|&x| x >= 0)?,
            };
            // Whether each side cannot be spared, and is still at stake.
            let is_needed = |free: &[i32; 2]| {
                let ([a, b], is_open) = (costs(free), free[0].min(free[1]) > 0);
                let is_dear = [
                    (free[0] > spare[0]) | (a - b > margin),
                    (free[1] > spare[1]) | (b - a > margin),
                ];
                [is_open & is_dear[0], is_open & is_dear[1]]
            };
            unchanged += 1;
            // Most looks find nothing, and one without branches shows that soonest.
            let is_due = |due, free| due | is_needed(free)[0] | is_needed(free)[1];
            if node.sides[run.clone()].iter().fold(false, is_due) {
                for number in run {
                    let Some(kept) = is_needed(&node.sides[number]).iter().position(|&x| x) else {
                        continue;
                    };
                    note(&mut self.events, Event::Open((number as u32, kept)));
                    note(&mut self.events, Event::Close);
                    self.clear(node, number, 1 - kept);
                    (node.groups[groups[1 - kept]] >= needs[groups[1 - kept]]).then_some(())?;
                    unchanged = 0;
                }
            }
            family = if family + 1 == self.families.len() { 0 } else { family + 1 };
        }
        let is_wasted =
            |wasted, (free, &taken): (&[i32; 2], &bool)| wasted | (taken & (free[0] == 0));
        (!node.sides.iter().zip(&node.taken).fold(false, is_wasted)).then_some(())
    }

    /// False if some image of every solution under the node has a lesser word.
    fn may_lead(&mut self, node: &mut Node) -> bool {
        let Node { sides, taken, tied, .. } = node;
        let bit = |at: u32| {
            let at = at as usize;
            if sides[at][0] == 0 { Some(false) } else { taken[at].then_some(true) }
        };
        let (mut kept, mut looked) = (0, 0);
        while let Some(&open) = tied.get(looked) {
            looked += 1;
            let Comparison { at, side, ref next } = self.comparisons[open as usize];
            let (image, is_second) = (side / 2, side % 2 == 1);
            match (bit(at), bit(image).map(|bit| bit != is_second)) {
                (ours, theirs) if side == 2 * at || (ours.is_some() && ours == theirs) => {
                    tied.extend(next.clone());
                }
                (Some(true), Some(_)) => return false,
                (Some(false), Some(_)) => {}
                // A rivalry with nothing at stake is never split, so its bit may stay unknown.
                _ if [at, image].iter().all(|&x| bit(x).is_some() || sides[x as usize][1] > 0) => {
                    tied[kept] = open;
                    kept += 1;
                }
                _ => {}
            }
        }
        self.work += 4 * looked as u64;
        tied.truncate(kept);
        true
    }
}
