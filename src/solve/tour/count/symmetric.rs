//! Sorts the solutions by symmetry and by their ends, without visiting them.
//!
//! The solutions that a group fixes are counted in its quotients, and Burnside's lemma does
//! the rest. Those of the larger groups of a box, which are few, are listed by the SAT solver.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::choose::Counter;
use super::table::{Ends, Table};
use crate::algo::symmetry::burnside::{by_stabiliser, difference};
use crate::kernel::error::Result;
use crate::kernel::graph::{Element, Subset};
use crate::run::Run;
use crate::solve::Request;
use crate::solve::tour::models::for_each_by_sat;
use crate::solve::tour::quotient::cases::{self, Case};
use crate::solve::tour::quotient::fold::fold;
use crate::solve::tour::quotient::route::{Kind, Route};
use crate::solve::tour::quotient::subject::{Move, Subject};

/// The solutions that a group fixes, among some of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Fixed {
    group: Subset,
    /// As in [`Subject::anchors`].
    named: Vec<u32>,
    /// Whether only paths whose ends are a move apart count.
    reentrant: bool,
}

/// Counts by whether the half turn reverses the solution.
type ByDirection = [BigUint; 2];

pub struct OrbitCounter<'a, 'r> {
    subject: &'a Subject<'a>,
    run: &'r Run,
    counter: &'a mut Counter<'r>,
    known: FxHashMap<Fixed, ByDirection>,
    /// For a group with no quotient: the solutions that it fixes, by their ends.
    listed: FxHashMap<Subset, FxHashMap<Move, u64>>,
}

impl<'a, 'r> OrbitCounter<'a, 'r> {
    pub fn new(subject: &'a Subject<'a>, counter: &'a mut Counter<'r>) -> Self {
        Self {
            subject,
            run: counter.run,
            counter,
            known: FxHashMap::default(),
            listed: FxHashMap::default(),
        }
    }

    fn count_cases(&mut self, cases: &[Case]) -> Result<ByDirection> {
        let mut counts = ByDirection::default();
        for case in cases.iter().filter(|case| self.subject.admits_direction(case.reversed)) {
            self.run.check()?;
            for folded in fold(self.subject, case) {
                counts[usize::from(case.reversed)] += self.counter.circuits(&folded.network)?;
            }
        }
        Ok(counts)
    }

    /// The re-entrant paths on an axis, with no further symmetry asked.
    fn reentrant_paths(&mut self, axis: Element, named: &[u32]) -> Result<BigUint> {
        let (subject, action) = (self.subject, (axis, Subset::TRIVIAL));
        if subject.conflicts.is_empty() && !subject.conditions.names_edges() && named.len() < 2 {
            // Each is a circuit less one move: any move, or one of the two at the named end.
            let cases = cases::circuits(subject, action, named.first().copied());
            let [circuits, _] = self.count_cases(&cases)?;
            return Ok(circuits * if named.is_empty() { subject.size } else { 2 });
        }
        // The closing move may cross the path or be avoided, so each pair of ends is counted by
        // itself.
        let group = subject.group().generated_by([axis]);
        let mut count = BigUint::ZERO;
        for (u, v) in subject.graph.edges() {
            let is_on_axis = [u, v].iter().all(|&end| subject.image(axis, end) == end);
            if is_on_axis && named.iter().all(|end| [u, v].contains(end)) {
                count += &self.fixed(Fixed { group, named: vec![u, v], reentrant: false })?[0];
            }
        }
        Ok(count)
    }

    /// Counts one by one, with a clause that ties each edge to each of its images.
    fn fixed_by_listing(&mut self, wanted: &Fixed) -> Result<BigUint> {
        let subject = self.subject;
        if !self.listed.contains_key(&wanted.group) {
            let mut by_ends = FxHashMap::default();
            for_each_by_sat(subject, subject.size, wanted.group, self.run, &mut |cycle| {
                *by_ends.entry(Route::along(subject, cycle).ends()).or_default() += 1;
                Ok(ControlFlow::Continue(()))
            })?;
            self.listed.insert(wanted.group, by_ends);
        }
        let is_wanted = |&(u, v): &Move| {
            let has_ends = wanted.named.iter().all(|end| [u, v].contains(end));
            subject.closed || (has_ends && (!wanted.reentrant || subject.graph.joins(u, v)))
        };
        let counts = self.listed[&wanted.group].iter().filter(|entry| is_wanted(entry.0));
        self.counter.settled(counts.map(|entry| entry.1).sum())
    }

    fn fixed(&mut self, wanted: Fixed) -> Result<ByDirection> {
        let subject = self.subject;
        if !subject.can_fold(wanted.group) {
            return Ok([self.fixed_by_listing(&wanted)?, BigUint::ZERO]);
        }
        // A symmetry of the graph takes the solutions of one such question to those of another.
        let image = |transform| {
            let mut named: Vec<_> =
                wanted.named.iter().map(|&v| subject.image(transform, v)).collect();
            named.sort_unstable();
            Fixed { group: subject.group().conjugate(wanted.group, transform), named, ..wanted }
        };
        let members = subject.symmetries.members.filter(|by| subject.keeps_conditions(by));
        let wanted = members.iter().map(image).min().expect("there is the identity");
        if let Some(counts) = self.known.get(&wanted) {
            return Ok(counts.clone());
        }
        let mut counts = ByDirection::default();
        for action in cases::actions(subject, wanted.group) {
            let cases = if subject.closed {
                cases::circuits(subject, action, wanted.named.first().copied())
            } else if wanted.reentrant && action.1 == Subset::TRIVIAL {
                counts[0] += self.reentrant_paths(action.0, &wanted.named)?;
                continue;
            } else {
                cases::paths(subject, action, &wanted.named, wanted.reentrant)
            };
            for (count, more) in counts.iter_mut().zip(self.count_cases(&cases)?) {
                *count += more;
            }
        }
        self.known.insert(wanted, counts.clone());
        Ok(counts)
    }

    /// The solutions of each exact symmetry in `groups`, which has the larger first.
    fn by_kind(
        &mut self,
        groups: &[Subset],
        named: &[u32],
        reentrant: bool,
    ) -> Result<BTreeMap<Kind, BigUint>> {
        // The smallest group is the hardest: if a limit is to stop the count, let it do so early.
        let mut fixed = Vec::new();
        for &group in groups.iter().rev() {
            fixed.push((group, self.fixed(Fixed { group, named: named.to_vec(), reentrant })?));
        }
        fixed.reverse();

        // Reversed cycles are counted only under the groups that have the half turn.
        let all =
            by_stabiliser(fixed.iter().map(|(group, [kept, reversed])| (*group, kept + reversed)));
        let reversed = by_stabiliser(fixed.into_iter().map(|(group, [_, count])| (group, count)));
        let mut exact = BTreeMap::new();
        for ((group, all), (_, reversed)) in all.into_iter().zip(reversed) {
            exact.insert(Kind { group, reversed: false }, difference(&all, &reversed));
            exact.insert(Kind { group, reversed: true }, reversed);
        }
        Ok(exact)
    }

    /// As much of the table as the request asks for.
    pub fn table(&mut self, request: Request) -> Result<Table> {
        let subject = self.subject;
        let mut groups = vec![subject.demanded];
        if request.distinct {
            groups =
                subject.group().subgroups_between(subject.demanded, subject.symmetries.members);
        }
        let mut table = Table::default();
        if request.by_ends {
            let vertices = subject.graph.vertex_count();
            for (u, v) in (0..vertices).flat_map(|u| (u + 1..vertices).map(move |v| (u, v))) {
                if subject.anchors.iter().all(|end| [u, v].contains(end)) {
                    for (kind, count) in self.by_kind(&groups, &[u, v], false)? {
                        table.add(kind, Ends::At((u, v)), count);
                    }
                }
            }
            return Ok(table);
        }
        let all = self.by_kind(&groups, &subject.anchors, false)?;
        if subject.closed || !request.distinct {
            all.into_iter().for_each(|(kind, count)| table.add(kind, Ends::Any, count));
            return Ok(table);
        }
        for (kind, count) in self.by_kind(&groups, &subject.anchors, true)? {
            table.add(kind, Ends::Apart, difference(&all[&kind], &count));
            table.add(kind, Ends::Reentrant, count);
        }
        Ok(table)
    }
}
