//! The components of a model's graphs, as far as the inputs so far have shown them.
//!
//! A vertex holds a slot from the step at which it or an edge of it is known, until all are. The
//! slot is 0 if the vertex is not there. Otherwise it has a label: one more than the first slot of
//! its component. So two pasts have the same labels exactly if they join the same open vertices. A
//! component whose last open vertex leaves can never grow, and is counted as closed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::sums::Planner;
use crate::kernel::model::{Bit, GraphId, Model, Node, Property};

const SLOTS: usize = 24;
const MOST_GRAPHS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Labels {
    pub slots: [u8; SLOTS],
    /// For each graph: its closed components, as far as any limit tells them apart.
    pub closed: [u8; MOST_GRAPHS],
}

impl Labels {
    fn enter(&mut self, slot: usize) {
        if self.slots[slot] == 0 {
            self.slots[slot] = slot as u8 + 1;
        }
    }

    fn rename(&mut self, old: u8, new: u8) {
        self.slots = self.slots.map(|label| if label == old { new } else { label });
    }

    /// Says whether that closes a component.
    fn leave(&mut self, slot: usize) -> bool {
        let label = std::mem::take(&mut self.slots[slot]);
        if usize::from(label) != slot + 1 {
            return false;
        }
        let heir = self.slots[slot..].iter().position(|&other| other == label);
        heir.inspect(|heir| self.rename(label, label + *heir as u8)).is_none()
    }
}

/// What the rules ask of one graph.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    least: u8,
    most: Option<u8>,
    is_forest: bool,
}

/// The graphs of the rules that are kept here, and the other rules.
pub fn split(model: &Model) -> (Vec<(GraphId, Demand)>, Vec<Bit>) {
    let (mut graphs, mut others) = (Vec::<(GraphId, Demand)>::new(), model.rules.clone());
    others.retain(|&rule| {
        let Some(&Node::Graph(property, id)) = model.node(rule).map(|node| &**node) else {
            return true;
        };
        let known = graphs.iter().position(|graph| graph.0 == id);
        let mut demand = known.map_or(Demand::default(), |place| graphs[place].1);
        match (property, rule.is_positive()) {
            (Property::Components(least @ ..200), true) => {
                demand.least = demand.least.max(least as u8);
            }
            (Property::Components(beyond @ 1..200), false) => {
                demand.most = Some(demand.most.unwrap_or(u8::MAX).min(beyond as u8 - 1));
            }
            (Property::Cycle, false) => demand.is_forest = true,
            _ => return true,
        }
        match known {
            Some(place) => graphs[place].1 = demand,
            None => graphs.push((id, demand)),
        }
        false
    });
    (graphs, others)
}

/// In the order in which they happen within a step. Each has the signals that it needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Enter {
        slot: usize,
        needs: u32,
    },
    /// An edge that was known before its ends has `waited` in a slot. Its being there may `show`
    /// that an end is.
    Join {
        ends: [usize; 2],
        needs: u32,
        waited: Option<usize>,
        shows: [bool; 2],
        graph: usize,
    },
    Leave {
        slot: usize,
        graph: usize,
    },
}

pub struct Components {
    /// With the slots of each graph's vertices.
    demands: Vec<(Demand, std::ops::Range<usize>)>,
    /// How many slots are in use.
    slots: usize,
    steps: Vec<Vec<Event>>,
}

impl Components {
    /// `None` if too many vertices are open at once, or a vertex or an edge is not local.
    pub fn new(graphs: &[(GraphId, Demand)], planner: &mut Planner) -> Option<Self> {
        (graphs.len() <= MOST_GRAPHS).then_some(())?;
        let steps = vec![Vec::new(); planner.tabulator.model.input_count() as usize];
        let mut signals = Signals { planner, told: FxHashMap::default(), counts: BTreeMap::new() };
        let mut components = Self { demands: Vec::new(), slots: 0, steps };
        graphs.iter().try_for_each(|&(id, demand)| components.add(id, demand, &mut signals))?;
        components.steps.iter_mut().for_each(|events| events.sort_unstable());
        Some(components)
    }

    fn add(&mut self, id: GraphId, demand: Demand, signals: &mut Signals) -> Option<()> {
        let (model, number) = (signals.planner.tabulator.model, self.demands.len());
        let (vertices, arrows) = (&model.graph(id).vertices, &model.graph(id).arrows);
        let edges = arrows.iter().map(|&((a, b), bit)| ([a.min(b), a.max(b)], bit));
        let edges = BTreeSet::from_iter(edges.filter(|&([a, b], bit)| {
            a != b && ![bit, vertices[a], vertices[b]].contains(&Bit::FALSE)
        }));
        let pairs = BTreeSet::from_iter(edges.iter().map(|edge| edge.0));
        (pairs.len() == edges.len() || !demand.is_forest).then_some(())?;

        // The first and the last step of each vertex, and then of each edge that must wait.
        let known: Vec<_> = vertices.iter().map(|&bit| signals.of(bit)).collect::<Option<_>>()?;
        let mut spans = Vec::from_iter(known.iter().map(|told| told.map(|told| [told.0; 2])));
        let mut joins = Vec::new();
        for (ends, bit) in edges {
            let shows = ends.map(|end| {
                let vertex = vertices[end];
                let disjuncts = model.disjuncts(vertex).filter(|_| vertex.is_positive());
                [Bit::TRUE, bit].contains(&vertex) || disjuncts.is_some_and(|x| x.contains(&bit))
            });
            let (told, unshown) = (signals.of(bit)?, (0..2).filter(|&end| !shows[end]));
            let awaited = unshown.filter_map(|end| known[ends[end]]).chain(told);
            let step = awaited.map(|told| told.0).fold(0, usize::max);
            for end in ends {
                let [first, last] = spans[end].unwrap_or([step; 2]);
                spans[end] = Some([first.min(step), last.max(step)]);
            }
            let waits = told.filter(|told| told.0 < step).map(|told| {
                spans.push(Some([told.0, step]));
                spans.len() - 1
            });
            joins.push((step, ends, told, waits, shows));
        }

        let spans = Vec::from_iter(spans.into_iter().map(Option::unwrap_or_default));
        let (mut slots, middle) = allot(&spans[..vertices.len()], self.slots);
        let (waiting, end) = allot(&spans[vertices.len()..], middle);
        (end <= SLOTS).then_some(())?;
        slots.extend(waiting);
        self.demands.push((demand, std::mem::replace(&mut self.slots, end)..middle));
        for vertex in (0..vertices.len()).filter(|&vertex| vertices[vertex] != Bit::FALSE) {
            let (slot, (step, needs)) =
                (slots[vertex], known[vertex].unwrap_or((spans[vertex][0], 0)));
            self.steps[step].push(Event::Enter { slot, needs });
            self.steps[spans[vertex][1]].push(Event::Leave { slot, graph: number });
        }
        for (step, ends, told, waits, shows) in joins {
            let (ends, waited) = (ends.map(|end| slots[end]), waits.map(|place| slots[place]));
            let (early, mut needs) = told.unwrap_or_default();
            if let Some(slot) = waited {
                self.steps[early].push(Event::Enter { slot, needs: std::mem::take(&mut needs) });
            }
            self.steps[step].push(Event::Join { ends, needs, waited, shows, graph: number });
        }
        Some(())
    }

    /// `None` if a graph can no longer be as is demanded.
    #[inline]
    pub fn apply(&self, step: usize, mut labels: Labels, signals: u32) -> Option<Labels> {
        for event in &self.steps[step] {
            match *event {
                Event::Enter { slot, needs } if needs & !signals == 0 => labels.enter(slot),
                Event::Join { ends, needs, waited, shows, graph } if needs & !signals == 0 => {
                    if waited.is_some_and(|slot| std::mem::take(&mut labels.slots[slot]) == 0) {
                        continue;
                    }
                    (0..2).filter(|&end| shows[end]).for_each(|end| labels.enter(ends[end]));
                    match ends.map(|end| labels.slots[end]) {
                        [0, _] | [_, 0] => {}
                        [a, b] if a != b => labels.rename(a.max(b), a.min(b)),
                        _ => (!self.demands[graph].0.is_forest).then_some(())?,
                    }
                }
                Event::Leave { slot, graph } if labels.leave(slot) => {
                    let Demand { least, most, .. } = self.demands[graph].0;
                    let cap = most.map_or(least, |most| most + 1);
                    labels.closed[graph] = cap.min(labels.closed[graph] + 1);
                }
                _ => {}
            }
        }
        Some(labels).filter(|labels| self.is_viable(labels))
    }

    /// An open vertex will be in one more component.
    #[inline]
    fn is_viable(&self, labels: &Labels) -> bool {
        self.demands.iter().zip(labels.closed).all(|((demand, slots), closed)| match demand.most {
            Some(most) if closed == most => labels.slots[slots.clone()].iter().all(|&x| x == 0),
            most => most.is_none_or(|most| closed < most),
        })
    }

    /// Whether the graphs are as is demanded, after the last step.
    pub fn accepts(&self, labels: &Labels) -> bool {
        self.demands.iter().zip(labels.closed).all(|((demand, _), closed)| closed >= demand.least)
    }
}

/// The fewest slots from `from` on for some spans of steps, so that two in one slot share no step;
/// and the next slot.
fn allot(spans: &[[usize; 2]], from: usize) -> (Vec<usize>, usize) {
    let (mut order, mut slots) = (Vec::from_iter(0..spans.len()), vec![0; spans.len()]);
    order.sort_by_key(|&place| spans[place]);
    let mut busy_until: Vec<usize> = Vec::new();
    for place in order {
        let [first, last] = spans[place];
        slots[place] = busy_until.iter().position(|&end| end < first).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(slots[place] + 1), 0);
        busy_until[slots[place]] = last;
    }
    (slots.into_iter().map(|slot| from + slot).collect(), from + busy_until.len())
}

/// Has each truth told once.
struct Signals<'a, 'b> {
    planner: &'a mut Planner<'b>,
    told: FxHashMap<Bit, (usize, u32)>,
    /// How many are told in each step.
    counts: BTreeMap<usize, u32>,
}

impl Signals<'_, '_> {
    /// The step in which a truth is told and its signal, unless it is a constant.
    fn of(&mut self, truth: Bit) -> Option<Option<(usize, u32)>> {
        if truth.known().is_none() && !self.told.contains_key(&truth) {
            let step = self.planner.tabulator.last_step(truth.term())?;
            let count = self.counts.entry(step).or_default();
            self.told.insert(truth, (step, 1u32.checked_shl(*count)?));
            self.planner.add_signal(truth, *count)?;
            *count += 1;
        }
        Some(self.told.get(&truth).copied())
    }
}
