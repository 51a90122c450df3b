//! A puzzle as a choice of items, of which some exclude each other and some sets need one.
//!
//! This is read off the constraints, so it holds for any problem whose
//! constraints have that shape. An item is an orbit of spots under the puzzle's symmetry. Spots
//! that the constraints settle on their own are taken out first. The solutions are then the sets of
//! items that break no clique or feud, meet every cover, and give each army its number; the fast
//! methods all start from here.

use rustc_hash::FxHashSet;

use super::problem::Problem;
use crate::algo::bits::Bits;
use crate::kernel::constraint::{Constraint, Lit, Var};
use crate::kernel::graph::Subset;
use crate::kernel::lower::place::{Role, Spot};

/// More items than this are not given a matrix of conflicts.
const MAX_MATRIX_ITEMS: usize = 16_384;

#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// The first spot of the orbit.
    pub spot: Spot,
    /// The number of spots in it.
    pub size: u32,
}

pub struct Choices<'a> {
    pub problem: &'a Problem,
    group: Subset,
    pub items: Vec<Item>,
    /// The spots that every solution has.
    pub forced: Vec<Spot>,
    /// Sets of two or more items, of which at most one is chosen.
    pub cliques: Vec<Vec<u32>>,
    /// The constraint of each clique.
    pub clique_constraints: Vec<u32>,
    /// Lists of groups of items, of which at most one group may have any chosen. Each group comes
    /// with the variable that says that it has.
    pub feuds: Vec<Vec<(Var, Vec<u32>)>>,
    /// Sets of items of which at least one is chosen. An empty one marks a contradiction.
    pub covers: Vec<Vec<u32>>,
    /// Without symmetry: weighted constraints whose sum leaves the settled spots nothing to gain.
    pub settling: Vec<(u32, i64)>,
    /// Two forced spots that exclude each other.
    pub clash: Option<[Spot; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// Forced, by this constraint.
    In(u32),
    Out,
}

/// Reads constraints as lists of orbits.
struct Reader<'a> {
    problem: &'a Problem,
    leaders: Vec<Spot>,
    /// The latest constraint: each orbit that it has, with the term that it comes from.
    members: Vec<(Spot, Var)>,
}

impl Reader<'_> {
    /// Fails unless each term is a piece, or a gate that stands for any of some pieces.
    fn read(&mut self, constraint: &Constraint) -> Option<&[(Spot, Var)]> {
        self.members.clear();
        for &(variable, weight) in constraint.terms() {
            let leader = |input: Lit| {
                let leader =
                    self.problem.spot(input.var()).map(|spot| &self.leaders[spot as usize]);
                leader.filter(|_| input.is_positive() && weight == 1)
            };
            if let Some(&leader) = leader(variable.positive()) {
                self.members.push((leader, variable));
                continue;
            }
            for &input in self.problem.gate(variable)? {
                self.members.push((*leader(input)?, variable));
            }
        }
        Some(&self.members)
    }
}

impl<'a> Choices<'a> {
    /// The choices among the placements that the group fixes, if the rules have this shape.
    pub fn new(problem: &'a Problem, group: Subset) -> Option<Self> {
        if !problem.scores_by_army() {
            return None;
        }
        let leaders = problem.spots().map(|spot| problem.leader(group, spot)).collect();
        let mut reader = Reader { problem, leaders, members: Vec::new() };
        let mut choices = Self {
            problem,
            group,
            items: Vec::new(),
            forced: Vec::new(),
            cliques: Vec::new(),
            clique_constraints: Vec::new(),
            feuds: Vec::new(),
            covers: Vec::new(),
            settling: Vec::new(),
            clash: None,
        };
        let states = choices.settle(&mut reader)?;
        let mut item_of = vec![u32::MAX; states.len()];
        for (spot, &leader) in (0..).zip(&reader.leaders) {
            match states[leader as usize] {
                State::In(_) => choices.forced.push(spot),
                State::Open if spot == leader => {
                    item_of[spot as usize] = choices.items.len() as u32;
                    choices.items.push(Item { spot, size: 1 });
                }
                State::Open => choices.items[item_of[leader as usize] as usize].size += 1,
                State::Out => {}
            }
        }
        let mut seen = FxHashSet::default();
        for (id, constraint) in rules(problem) {
            let members = reader.read(constraint)?;
            let is_met =
                || members.iter().any(|member| matches!(states[member.0 as usize], State::In(_)));
            let items = |members: &[(Spot, Var)]| -> Vec<u32> {
                let items = members.iter().map(|member| item_of[member.0 as usize]);
                let mut items: Vec<_> = items.collect();
                items.retain(|&item| item != u32::MAX);
                items.sort_unstable();
                items.dedup();
                items
            };
            if constraint.lower == Some(1) && !is_met() {
                choices.covers.push(items(members));
            }
            if constraint.upper == Some(1) && members.len() > constraint.terms().len() {
                let groups = members.chunk_by(|a, b| a.1 == b.1);
                choices.feuds.push(groups.map(|group| (group[0].1, items(group))).collect());
            } else if let Some(clique) = (constraint.upper == Some(1))
                .then(|| items(members))
                .filter(|clique| clique.len() > 1)
            {
                // A line and its images are one clique of orbits.
                if group.order() == 1 || seen.insert(clique.clone()) {
                    choices.cliques.push(clique);
                    choices.clique_constraints.push(id);
                }
            }
        }
        Some(choices)
    }

    /// Finds the orbits that are forced, and those that are barred, exclude a forced one or
    /// exclude themselves.
    fn settle(&mut self, reader: &mut Reader) -> Option<Vec<State>> {
        let mut states = vec![State::Open; reader.leaders.len()];
        let mut has_forced = false;
        for (id, constraint) in rules(self.problem) {
            let is_vacuous =
                constraint.upper.is_none_or(|upper| upper >= constraint.terms().len() as i64);
            let has_shape = constraint.lower.is_none_or(|lower| lower <= 1)
                && (is_vacuous || matches!(constraint.upper, Some(0 | 1)));
            has_shape.then_some(())?;
            if constraint.lower == Some(1)
                && let &[(only, _)] = reader.read(constraint)?
            {
                states[only as usize] = State::In(id);
                has_forced = true;
            }
        }
        let can_repeat = self.group.order() > 1 || !self.problem.gates.is_empty();
        for (id, constraint) in
            rules(self.problem).filter(|(_, constraint)| matches!(constraint.upper, Some(0 | 1)))
        {
            let is_ban = constraint.upper == Some(0);
            if !(is_ban || has_forced || can_repeat) {
                continue;
            }
            reader.read(constraint)?;
            reader.members.sort_unstable();
            reader.members.dedup();
            let members = &reader.members;
            let holder = members.iter().find_map(|&(orbit, term)| match states[orbit as usize] {
                State::In(unit) => Some((orbit, term, unit)),
                _ => None,
            });
            self.settling.extend((is_ban || holder.is_some()).then_some((id, -1)));
            self.settling.extend(holder.map(|holder| (holder.2, 1)));
            for same in members.chunk_by(|a, b| a.0 == b.0) {
                let (orbit, term) = same[0];
                if is_ban || same.len() > 1 || holder.is_some_and(|holder| holder.1 != term) {
                    if let State::In(_) = states[orbit as usize] {
                        self.covers.push(Vec::new());
                        let other = holder
                            .map(|holder| holder.0)
                            .filter(|_| !is_ban && self.group.order() == 1);
                        self.clash = self
                            .clash
                            .or(other.filter(|&other| other != orbit).map(|other| [other, orbit]));
                    } else {
                        states[orbit as usize] = State::Out;
                    }
                }
            }
        }
        Some(states)
    }

    /// Whether there is one army, and cliques are its only rules.
    pub fn is_packing(&self) -> bool {
        self.problem.armies.len() == 1 && self.feuds.is_empty() && self.covers.is_empty()
    }

    /// The army of an item.
    pub fn army(&self, item: u32) -> usize {
        self.problem.army(self.items[item as usize].spot)
    }

    /// What an item adds to the score.
    pub fn weight(&self, item: u32) -> i64 {
        self.problem.armies[self.army(item)].weight * i64::from(self.size(item))
    }

    pub fn size(&self, item: u32) -> u32 {
        self.items[item as usize].size
    }

    /// The number of pieces in a solution with these items.
    pub fn pieces(&self, chosen: &[u32]) -> u64 {
        self.forced.len() as u64
            + chosen.iter().map(|&item| u64::from(self.size(item))).sum::<u64>()
    }

    /// The items, less as many of the last as it takes to come down to `pieces`, where sizes allow.
    pub fn trimmed(&self, mut chosen: Vec<u32>, pieces: u64) -> Vec<u32> {
        let mut excess = self.pieces(&chosen).saturating_sub(pieces);
        chosen.reverse();
        chosen.retain(|&item| {
            let rest = excess.checked_sub(self.size(item).into());
            excess = rest.unwrap_or(excess);
            rest.is_none()
        });
        chosen
    }

    /// The spots of a solution with these items, in order.
    pub fn placement(&self, chosen: &[u32]) -> Vec<Spot> {
        let orbit = |&item: &u32| self.problem.orbit(self.group, self.items[item as usize].spot);
        let mut spots: Vec<_> =
            chosen.iter().flat_map(orbit).chain(self.forced.iter().copied()).collect();
        spots.sort_unstable();
        spots
    }

    /// What the question's symmetries do to the items. With a symmetry demanded, only the identity.
    pub fn permutations(&self) -> Vec<Vec<u32>> {
        let permute = |by| {
            let image = |item: &Item| {
                let image = self.problem.permutations.image(by, item.spot);
                self.items.partition_point(|item| item.spot < image) as u32
            };
            self.items.iter().map(image).collect()
        };
        // After a contradiction, which of two spots was put out depends on the order of the
        // constraints.
        let is_symmetric = self.group.order() == 1 && !self.covers.iter().any(Vec::is_empty);
        if is_symmetric { self.problem.symmetries() } else { Subset::TRIVIAL }
            .iter()
            .map(permute)
            .collect()
    }

    pub fn has_few_items(&self) -> bool {
        self.items.len() <= MAX_MATRIX_ITEMS
    }

    /// For each item, the others that it excludes; `None` if there are too many items.
    pub fn conflicts(&self) -> Option<Vec<Bits>> {
        let count = self.items.len();
        let mut conflicts = self.has_few_items().then(|| vec![Bits::new(count, []); count])?;
        for clique in &self.cliques {
            let members = Bits::new(count, clique.iter().copied());
            clique.iter().for_each(|&item| conflicts[item as usize].add_all(&members));
        }
        for feud in &self.feuds {
            let everyone = Bits::new(count, feud.iter().flat_map(|group| &group.1).copied());
            for (_, camp) in feud {
                let mut others = everyone.clone();
                camp.iter().for_each(|&item| others.remove(item));
                camp.iter().for_each(|&item| conflicts[item as usize].add_all(&others));
            }
        }
        (0..).zip(&mut conflicts).for_each(|(item, others)| others.remove(item));
        Some(conflicts)
    }
}

fn rules(problem: &Problem) -> impl Iterator<Item = (u32, &Constraint)> {
    problem
        .constraints()
        .filter(|constraint| constraint.1 == Role::Rule)
        .map(|(id, _, constraint)| (id, constraint))
}
