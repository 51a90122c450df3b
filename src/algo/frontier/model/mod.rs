//! A sweep of a typed model whose rules are local, apart from sums and the components of graphs.
//!
//! Everything but the components goes into a [diagram](diagram), whose paths are the solutions of a
//! relaxation. The sweep proper follows those paths with the [components](components) in its state.
//! The diagram knows the best score that can follow each node, so a partial solution is dropped as
//! soon as even the relaxation cannot lift it to the floor. A high floor is cheap to refute, so the
//! floor starts at the relaxation's best and falls until a solution reaches it.

mod components;
mod diagram;
mod sums;
mod tables;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Best, Maximum, Specification, Sweep, Transition};
use crate::kernel::error::Result;
use crate::kernel::model::Model;
use crate::run::Run;
use components::{Components, Labels};
use diagram::{Builder, Diagram};
use sums::Planner;
use tables::Tabulator;

/// Planning does not pause, so a model that needs more is declined.
const MOST_PLANNING_WORK: u64 = 1 << 29;
const MOST_STATES: usize = 1 << 26;

/// Whether the model has a rule that this sweep keeps better than any other.
pub fn suits(model: &Model) -> bool {
    !components::split(model).0.is_empty()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct State {
    node: u32,
    labels: Labels,
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let words = self.labels.slots.as_chunks().0.iter();
        words.for_each(|&word| hasher.write_u64(u64::from_le_bytes(word)));
        hasher.write_u32(self.node ^ u32::from_be_bytes(self.labels.closed));
    }
}

/// The paths of the diagram whose graphs are as demanded.
#[derive(Clone)]
struct Paths {
    diagram: Arc<Diagram>,
    components: Arc<Components>,
    best: i64,
}

impl Specification for Paths {
    type State = State;
    type Choice = bool;

    const WORK_PER_STATE: u64 = 100;

    fn steps(&self) -> usize {
        self.diagram.steps()
    }

    fn start(&self) -> (State, i64) {
        (State::default(), self.best)
    }

    #[inline]
    fn transitions(
        &self,
        step: usize,
        from: &State,
        mut visit: impl FnMut(Transition<State, bool>),
    ) {
        for choice in [false, true] {
            if let Some((node, effect)) = self.diagram.follow(step, from.node, choice)
                && let Some(labels) = self.components.apply(step, from.labels, effect.signals)
            {
                let to = Some(State { node, labels });
                visit(Transition { to, choice, score: effect.score, multiplicity: 1 });
            }
        }
    }

    fn accepts(&self, state: &State) -> bool {
        self.components.accepts(&state.labels)
    }

    /// The scores include their bound.
    fn most_after(&self, _step: usize) -> Option<i64> {
        Some(0)
    }
}

enum Stage {
    Building(Box<Builder>, Arc<Components>),
    Sweeping(Box<Sweep<Paths, Maximum>>),
}

pub enum Progress {
    Paused,
    /// No solution scores more.
    Bound(i64),
    /// The best solutions, if any reach the floor; and the true inputs of one, if it traces.
    Over(Option<(Best, Vec<u32>)>),
    TooWide,
}

pub struct ModelSweep {
    order: Vec<u32>,
    traces: bool,
    stage: Stage,
    /// A score that every solution has.
    lowest: i64,
    /// How far the floor falls next, and the work of the pass before.
    stride: i64,
    last_pass: u64,
    pub work: u64,
}

impl ModelSweep {
    /// `order` has each input once. `None` if a rule reaches too far, or too much is open at once.
    pub fn new(model: &Model, order: Vec<u32>, traces: bool) -> Option<Self> {
        order.first()?;
        let (graphs, rules) = components::split(model);
        let mut planner = Planner::new(Tabulator::new(model, &order));
        let components = Components::new(&graphs, &mut planner)?;
        for rule in rules {
            planner.add_rule(rule).filter(|()| planner.tabulator.work <= MOST_PLANNING_WORK)?;
        }
        model.rows.iter().try_for_each(|row| planner.add_row(row))?;
        model.goal.iter().try_for_each(|goal| planner.add_goal(goal))?;
        let work = planner.tabulator.work;
        let stage = Stage::Building(Builder::new(planner.finish()?).into(), components.into());
        let lowest = model.goal.as_ref().map_or(0, |goal| model.range_of(goal)[0]);
        Some(Self { order, traces, stage, lowest, stride: 1, last_pass: 0, work })
    }

    /// The width of the diagram, until that is whole.
    pub fn building(&self) -> Option<usize> {
        if let Stage::Building(builder, _) = &self.stage { Some(builder.width()) } else { None }
    }

    fn begin_pass(&mut self, paths: Paths, floor: i64) {
        let sweep = Sweep::new(paths, Maximum { floor: Some(floor) }, self.traces);
        self.stage = Stage::Sweeping(sweep.into());
    }

    /// Goes on until its work comes to `end`, or it has news. No score under `floor` is wanted, and
    /// that may never be lowered. If `is_reached`, it is known that no solution scores more.
    pub fn advance(
        &mut self,
        floor: Option<i64>,
        is_reached: bool,
        end: u64,
        run: &Run,
    ) -> Result<Progress> {
        let wanted = floor.map_or(self.lowest, |floor| floor.max(self.lowest));
        while self.work < end {
            match &mut self.stage {
                Stage::Building(builder, components) => {
                    run.check()?;
                    run.require_memory(builder.bytes())?;
                    let Some(work) = builder.advance() else { return Ok(Progress::TooWide) };
                    self.work += work;
                    let Some(diagram) = builder.take() else { continue };
                    let Some(best) = diagram.best() else { return Ok(Progress::Over(None)) };
                    let paths =
                        Paths { diagram: diagram.into(), components: components.clone(), best };
                    self.begin_pass(paths, if is_reached { wanted } else { best });
                    return Ok(Progress::Bound(best));
                }
                Stage::Sweeping(sweep) => {
                    let floor = sweep.semiring.floor.map_or(wanted, |floor| floor.max(wanted));
                    sweep.semiring.floor = Some(floor);
                    let before = sweep.work();
                    let is_over = sweep.advance(end - self.work, MOST_STATES, run)?;
                    self.work += sweep.work() - before;
                    if !is_over {
                        let is_too_wide = sweep.width() > MOST_STATES;
                        return Ok(if is_too_wide { Progress::TooWide } else { Progress::Paused });
                    }
                    let found = sweep.best().map(|(best, values)| {
                        let chosen = self.order.iter().zip(values).filter(|each| each.1);
                        let mut inputs = Vec::from_iter(chosen.map(|each| *each.0));
                        inputs.sort_unstable();
                        (best, inputs)
                    });
                    if found.is_some() || floor == wanted {
                        return Ok(Progress::Over(found));
                    }
                    // The passes should grow geometrically, so that the last is most of the work.
                    if sweep.work() < 2 * std::mem::replace(&mut self.last_pass, sweep.work()) {
                        self.stride = self.stride.saturating_mul(2);
                    }
                    let paths = sweep.specification.clone();
                    self.begin_pass(paths, floor.saturating_sub(self.stride));
                    return Ok(Progress::Bound(floor - 1));
                }
            }
        }
        Ok(Progress::Paused)
    }
}
