//! Rules about attacks that expressions state for every cell, handed to the lowering of `[[rule]]`.
//!
//! That lowering knows the lines of a board, so it gives fewer and stronger constraints. A rule is
//! recognised by its meaning in the model, and not by its wording: it is compiled here with the same
//! words, and taken over only if every clause of it is a clause of the model. Equal nodes are made
//! once, so that is a look-up. The rule then says just what those clauses did, and they are dropped.

use rustc_hash::FxHashSet;

use super::words::Spots;
use crate::kernel::expression::{Outcome, Point, Relation};
use crate::kernel::lower::expression::{Compiler, Value};
use crate::kernel::model::{Bit, Model};
use crate::kernel::question::place::{Armies, Limits, Occupants, Region, Rule};

/// The greatest number of attacks that a rule is tried with.
const MOST_ATTACKS: u64 = 12;
/// With more armies, only the rules about all of them together are tried.
const MOST_ARMIES: usize = 12;

type Clause = Vec<Bit>;

/// Clauses that say what the bit does. ORs are written out, and a lone AND beside one or two other
/// bits is shared out.
fn clauses(bit: Bit, model: &Model) -> Vec<Clause> {
    let (mut clauses, mut pending) = (Vec::new(), vec![vec![bit]]);
    while let Some(mut bits) = pending.pop() {
        let mut clause = Vec::new();
        while let Some(bit) = bits.pop() {
            match model.disjuncts(bit).filter(|_| bit.is_positive()) {
                Some(inner) => bits.extend(inner),
                None => clause.extend((bit != Bit::FALSE).then_some(bit)),
            }
        }
        clause.sort_unstable();
        clause.dedup();
        // "Not a queen, or no piece" is "not a queen", and "not a queen, or no king" always holds.
        let negated =
            Vec::from_iter(clause.iter().map(|&bit| !bit).filter(|&x| model.group(x).is_some()));
        let is_part = |part: &Bit, of: Bit| *part != of && model.summands(&of).contains(part);
        clause.retain(|&bit| bit.is_positive() || !negated.iter().any(|part| is_part(part, !bit)));
        if clause.contains(&Bit::TRUE)
            || negated.iter().any(|&a| negated.iter().any(|&b| model.are_apart(a, b)))
        {
            continue;
        }
        let is_and = |&bit: &Bit| model.disjuncts(bit).is_some();
        let (ands, others): (Vec<_>, Vec<_>) = clause.iter().copied().partition(is_and);
        match ands[..] {
            [only] if others.len() <= 2 => {
                let parts = model.disjuncts(only).into_iter().flatten();
                pending.extend(parts.map(|&part| [&others[..], &[!part]].concat()));
            }
            _ => clauses.push(clause),
        }
    }
    clauses
}

/// What a rule counts at each cell, and by which word.
enum Counted {
    Attackers(Vec<usize>),
    /// As a truth, by the word `attacked`.
    AnyAttacker(Vec<usize>),
    Targets(Occupants),
}

struct Recogniser<'a, 'c> {
    spots: &'a Spots<'a>,
    compiler: &'a mut Compiler<'c>,
    stated: FxHashSet<Clause>,
    replaced: FxHashSet<Clause>,
}

impl Recogniser<'_, '_> {
    fn holds(&mut self, point: Point, occupants: &Occupants) -> Outcome<Bit> {
        let puzzle = self.spots.puzzle;
        let armies =
            occupants.armies.iter().copied().chain(occupants.empty.then(|| puzzle.nothing()));
        match (occupants.armies.len() == puzzle.armies.len(), occupants.empty) {
            (true, true) => Ok(Bit::TRUE),
            (true, false) => Ok(self.spots.is_occupied(point)),
            _ => self.spots.holds(self.compiler, point, &Value::list(armies.map(Value::Army))),
        }
    }

    fn count(&mut self, counted: &Counted, point: Point) -> Outcome<Value> {
        let mut bits = Vec::new();
        match counted {
            Counted::AnyAttacker(by) => {
                bits.push(self.spots.is_attacked(self.compiler, point, by)?)
            }
            Counted::Attackers(by) => {
                bits.extend(self.spots.attacks(self.compiler, point, by, -1)?.iter().map(|x| x.1));
            }
            Counted::Targets(targets) => {
                let all = Vec::from_iter(0..self.spots.puzzle.armies.len());
                for (cell, is_attacked) in self.spots.attacks(self.compiler, point, &all, 1)? {
                    let is_target = self.holds(cell.point()?, targets)?;
                    bits.push(self.compiler.model.and(is_target, is_attacked));
                }
            }
        }
        self.compiler.count(bits)
    }

    /// The clauses of "under the guard, the count compares so", if the model has them all.
    fn stated(
        &mut self,
        guard: Bit,
        count: &Value,
        (relation, times): (Relation, u64),
    ) -> Outcome<Option<Vec<Clause>>> {
        let compares = self.compiler.relate(relation, count, &Value::whole(times as i64))?;
        let rule = self.compiler.model.or([!guard, compares]);
        let clauses = clauses(rule, &self.compiler.model);
        Ok(clauses.iter().all(|clause| self.stated.contains(clause)).then_some(clauses))
    }

    /// The limits on the count that the model states at every cell with these occupants. The cell in
    /// the middle tells which to try.
    fn limits(&mut self, each: &Occupants, counted: &Counted) -> Outcome<Limits> {
        let (mut guards, mut limits) = (Vec::new(), Limits::default());
        let board = &self.spots.puzzle.board;
        for point in board.cells().map(|cell| Point::of(cell, board)) {
            guards.extend(Some((point, self.holds(point, each)?)).filter(|x| x.1 != Bit::FALSE));
        }
        let middle = self.spots.puzzle.board.sides().map(|side| side as i32 / 2);
        let distance = |guard: &&(Point, Bit)| {
            (0..3).map(|at| guard.0.axes[at].abs_diff(middle[at])).sum::<u32>()
        };
        let Some(&(point, guard)) = guards.iter().min_by_key(distance) else { return Ok(limits) };
        let count = self.count(counted, point)?;

        let tests = match counted {
            Counted::AnyAttacker(_) => vec![(Relation::AtMost, 0), (Relation::AtLeast, 1)],
            _ => [Relation::AtMost, Relation::AtLeast, Relation::Equal]
                .into_iter()
                .flat_map(|relation| (0..=MOST_ATTACKS).map(move |times| (relation, times)))
                .collect(),
        };
        'tests: for test @ (relation, times) in tests {
            let stated = self.stated(guard, &count, test)?;
            let is_new = |clauses: Vec<Clause>| clauses.iter().any(|x| !self.replaced.contains(x));
            if !stated.is_some_and(is_new) {
                continue;
            }
            let mut all = Vec::new();
            for &(point, guard) in &guards {
                let count = self.count(counted, point)?;
                let Some(clauses) = self.stated(guard, &count, test)? else { continue 'tests };
                all.extend(clauses);
            }
            let mut tighter = limits;
            if relation != Relation::AtMost {
                tighter.at_least = limits.at_least.max(times);
            }
            if relation != Relation::AtLeast {
                tighter.at_most = Some(limits.at_most.map_or(times, |most| most.min(times)));
            }
            if tighter.admit(tighter.at_least) {
                limits = tighter;
                self.replaced.extend(all);
            }
        }
        Ok(limits)
    }
}

/// Takes the clauses of each such rule out of the model, and returns the rules.
pub fn attack_rules(spots: &Spots, compiler: &mut Compiler) -> Outcome<Vec<Rule>> {
    let (puzzle, attacking) = (spots.puzzle, spots.attacking.take());
    let is_plain =
        puzzle.placement_count() == 1 && !puzzle.armies.iter().any(|x| x.is_restricted());
    if attacking.is_empty() || !is_plain {
        return Ok(Vec::new());
    }
    let model = &compiler.model;
    let rules = Vec::from_iter(model.rules.iter().map(|&rule| (rule, clauses(rule, model))));
    let stated = rules.iter().flat_map(|rule| rule.1.iter().cloned()).collect();
    let mut recogniser = Recogniser { spots, compiler, stated, replaced: FxHashSet::default() };

    // The widest sets come first, so that one rule serves where several would.
    let all: Armies = (0..puzzle.armies.len()).collect();
    let singles = all.iter().filter(|_| (2..=MOST_ARMIES).contains(&all.len()));
    let sets = [(all.clone(), true), (all.clone(), false), (Armies::new(), true)];
    let sets = sets.into_iter().chain(singles.map(|&army| ([army].into(), false)));
    let sets = Vec::from_iter(sets.map(|(armies, empty)| Occupants { armies, empty }));
    let mut counts = Vec::new();
    if attacking.iter().any(|by| by.len() == all.len()) {
        counts.extend(sets.iter().cloned().map(Counted::Targets));
    }
    for by in attacking.into_iter().filter(|by| !by.is_empty()) {
        counts.extend([Counted::AnyAttacker(by.clone()), Counted::Attackers(by)]);
    }

    let mut recognised = Vec::new();
    for each in &sets {
        for counted in counts.iter().filter(|x| !(each.empty && matches!(x, Counted::Targets(_)))) {
            let (times, within) = (recogniser.limits(each, counted)?, Region::default());
            recognised.extend((times != Limits::default()).then(|| match counted {
                Counted::Targets(targets) => Rule::Attacks {
                    each: each.armies.clone(),
                    within,
                    targets: targets.clone(),
                    times,
                },
                Counted::Attackers(by) | Counted::AnyAttacker(by) => Rule::Attacked {
                    each: each.clone(),
                    within,
                    by: by.iter().copied().collect(),
                    times,
                },
            }));
        }
    }
    let Recogniser { compiler, replaced, .. } = recogniser;
    let is_left =
        |rule: &(Bit, Vec<Clause>)| !rule.1.iter().all(|clause| replaced.contains(clause));
    compiler.model.rules = rules.into_iter().filter(is_left).map(|rule| rule.0).collect();
    Ok(recognised)
}
