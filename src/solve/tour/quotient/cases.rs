//! The ways in which a group can map a path or a circuit to itself.
//!
//! A mirror may fix every vertex, if they all lie on its axis. Apart from that the group acts
//! faithfully, as symmetries of a line or of a polygon:
//!
//! - A path is reversed about its middle vertex or move. Half of it, from an end to the middle,
//!   determines it.
//! - A circuit is rotated along itself by a cyclic group. Its quotient is a circuit.
//! - Or a circuit is reflected by two members that generate the group. It is determined by the path
//!   from a vertex or move that the one fixes to a vertex or move that the other fixes.
//!
//! Each fixed solution falls under exactly one case, so the counts of the cases add up.

use super::subject::Subject;
use crate::kernel::graph::{Element, Subset};

/// One end of the path that determines a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// An end of the solution, anywhere.
    Free,
    /// An end of the solution that is a move from its own image, the other end.
    Reentrant,
    /// An end of the solution, in the orbit of this vertex.
    Named(u32),
    /// A vertex about which the solution is reflected, in the orbit of this vertex.
    Pivot(u32),
    /// A move that one of these transforms reverses.
    Bridge(Subset),
}

/// One way to be fixed by a group.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The mirror whose axis holds every vertex, or the identity.
    pub axis: Element,
    /// What acts faithfully.
    pub group: Subset,
    /// The ends of the quotient, unless it is a circuit.
    pub ends: Option<[End; 2]>,
    /// A vertex that the solution must visit.
    pub through: Option<u32>,
    /// Whether the solution is a circuit that the half turn reverses.
    pub reversed: bool,
}

/// Each mirror axis that could hold a solution fixed by `group`, with what is then left of the
/// group. The first is the identity, with all of it.
pub fn actions(subject: &Subject, group: Subset) -> Vec<(Element, Subset)> {
    let rest = group & subject.group().generated_by(subject.half_turn);
    let mirrors =
        subject.group().involution_classes(group).into_iter().filter(|class| class.order() == 1);
    let axes = mirrors.flat_map(Subset::iter).filter(|&axis| {
        let on_axis = (0..subject.graph.vertex_count()).filter(|&v| subject.image(axis, v) == v);
        on_axis.count() >= subject.size.max(2) as usize
    });
    [(Element::IDENTITY, group)].into_iter().chain(axes.map(|axis| (axis, rest))).collect()
}

/// The places where a member of `class` can reflect a solution.
fn middles(subject: &Subject, (axis, group): (Element, Subset), class: Subset) -> Vec<End> {
    let pivots = (0..subject.graph.vertex_count()).filter(|&v| {
        let fixing = group.filter(|t| subject.image(t, v) == v);
        fixing.order() == 2
            && (fixing & class).order() == 1
            && subject.image(axis, v) == v
            && group.iter().all(|t| subject.image(t, v) >= v)
    });
    [End::Bridge(class)].into_iter().chain(pivots.map(End::Pivot)).collect()
}

/// Whether a full tour, which visits every pivot, would have more than it has room for.
fn is_overfull(subject: &Subject, middles: &[End], room: usize) -> bool {
    subject.size == subject.graph.vertex_count()
        && middles.iter().filter(|middle| matches!(middle, End::Pivot(_))).count() > room
}

/// The cases of the paths that have an end at each vertex of `named`.
///
/// With `reentrant`, a path that is reversed must have its ends a move apart.
pub fn paths(
    subject: &Subject,
    (axis, group): (Element, Subset),
    named: &[u32],
    reentrant: bool,
) -> Vec<Case> {
    let case = |ends| Case { axis, group, ends: Some(ends), through: None, reversed: false };
    let given = |index: usize| named.get(index).copied().map_or(End::Free, End::Named);
    let reversal = match group.iter().collect::<Vec<_>>()[..] {
        [_] => return vec![case([given(0), given(1)])],
        [_, reversal] => reversal,
        _ => return Vec::new(),
    };
    let outer = match named.first().map(|&end| (end, subject.image(reversal, end))) {
        None if reentrant => End::Reentrant,
        None => End::Free,
        Some((end, other)) => {
            let other_is_wrong = named.get(1).is_some_and(|&given| given != other);
            if other_is_wrong || (reentrant && !subject.graph.joins(end, other)) {
                return Vec::new();
            }
            End::Named(end)
        }
    };
    let middles = middles(subject, (axis, group), Subset::from_iter([reversal]));
    if is_overfull(subject, &middles, 1) {
        return Vec::new();
    }
    middles.into_iter().map(|middle| case([outer, middle])).collect()
}

/// The cases of the circuits that visit `through`.
pub fn circuits(
    subject: &Subject,
    (axis, group): (Element, Subset),
    through: Option<u32>,
) -> Vec<Case> {
    let rotated = Case { axis, group, ends: None, through, reversed: false };
    let is_cyclic = group.iter().any(|member| subject.group().period(member) == group.order());
    let mut cases = Vec::from_iter(is_cyclic.then_some(rotated));
    let classes = subject.group().involution_classes(group);
    for (index, &first) in classes.iter().enumerate() {
        for &second in &classes[index..] {
            if subject.group().generated_by(first.iter().take(1).chain(second.iter().take(1)))
                != group
            {
                continue;
            }
            let reversed = subject.has_half_turn(first | second);
            let [starts, stops] = [first, second].map(|c| middles(subject, (axis, group), c));
            if is_overfull(subject, &starts, 2) || is_overfull(subject, &stops, 2) {
                continue;
            }
            for (place, &start) in starts.iter().enumerate() {
                // Two ends of one class have no order. They may both be bridges, but not one pivot.
                let skipped = if first != second || place == 0 { 0 } else { place + 1 };
                let between = |&stop| Case { ends: Some([start, stop]), reversed, ..rotated };
                cases.extend(stops[skipped..].iter().map(between));
            }
        }
    }
    cases
}

/// The cases of the problem's own solutions that `group` fixes.
pub fn solutions(subject: &Subject, group: Subset) -> Vec<Case> {
    let cases = |action| match subject.closed {
        true => circuits(subject, action, subject.anchors.first().copied()),
        false => paths(subject, action, &subject.anchors, false),
    };
    actions(subject, group).into_iter().flat_map(cases).collect()
}

/// The cases of the solutions that have the symmetry asked for.
pub fn wanted(subject: &Subject) -> Vec<Case> {
    let mut cases = solutions(subject, subject.demanded);
    cases.retain(|case| subject.admits_direction(case.reversed));
    cases
}
