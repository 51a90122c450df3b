//! Pairs of inputs that exclude each other, gathered into large constraints.
//!
//! A *clique* is a set of which every two are such a pair or share a cell, so at most one is true.
//! Each grows from the first pair that is in none yet, along that pair's line before any other way,
//! which finds a rider's lines and a king's blocks. Where two armies may not share a line, though
//! each may stand on it many times, a gate says that the first is there, and excludes the second.
//! Every pair ends up in some constraint, so they say just what the pairs did.

use rustc_hash::FxHashMap;

use super::{Lemma, Origin, Restating};
use crate::kernel::board::{Cell, Vector};
use crate::kernel::budget;
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::lower::place::{Layout, Spot};

#[derive(Clone, Copy)]
struct Pair {
    other: Spot,
    /// Its own constraint. Two pieces on one cell have none.
    number: Option<u32>,
    is_covered: bool,
}

/// For each input, in order: the others that it excludes.
struct Pairs(Vec<Vec<Pair>>);

impl Pairs {
    fn place(&self, spot: Spot, other: Spot) -> Option<usize> {
        self.0[spot as usize].binary_search_by_key(&other, |pair| pair.other).ok()
    }

    fn has(&self, spot: Spot, other: Spot) -> bool {
        self.place(spot, other).is_some()
    }

    fn cover(&mut self, ours: &[Spot], theirs: &[Spot]) {
        for (&spot, &other) in
            ours.iter().flat_map(|spot| theirs.iter().map(move |other| (spot, other)))
        {
            if let Some(place) = self.place(spot, other) {
                self.0[spot as usize][place].is_covered = true;
            }
        }
    }
}

impl Restating<'_> {
    fn cell(&self, input: Spot) -> Option<Cell> {
        (input < self.encoded.layout.spot_count()).then(|| self.encoded.layout.cell(input))
    }

    fn offset(&self, from: Spot, to: Spot) -> [i64; 3] {
        let cells = self.cell(from).zip(self.cell(to));
        cells.map_or([0; 3], |(a, b)| {
            [0, 1, 2].map(|at| i64::from(b.axes()[at]) - i64::from(a.axes()[at]))
        })
    }

    fn pairs(&self) -> Pairs {
        let (flat, layout) = (&self.encoded.flat, &self.encoded.layout);
        let mut pairs = Pairs(vec![Vec::new(); self.encoded.input_count() as usize]);
        for (number, pair) in (0..).zip(&flat.system.constraints).skip(flat.first_exclusion) {
            let [a, b] = [0, 1].map(|at| pair.terms()[at].0.number() - 1);
            for (spot, other) in [(a, b), (b, a)] {
                pairs.0[spot as usize].push(Pair {
                    other,
                    number: Some(number),
                    is_covered: false,
                });
            }
        }
        for (spot, others) in (0..layout.spot_count()).zip(&mut pairs.0).filter(|x| !x.1.is_empty())
        {
            let rivals = self.puzzle.armies_in(self.puzzle.armies[layout.army(spot)].placement);
            let rivals =
                rivals.map(|army| layout.spot(army.0, layout.cell(spot))).filter(|&x| x != spot);
            others.extend(rivals.map(|other| Pair { other, number: None, is_covered: true }));
        }
        for others in &mut pairs.0 {
            others.sort_unstable_by_key(|pair| (pair.other, !pair.is_covered));
            others.dedup_by_key(|pair| pair.other);
        }
        pairs
    }

    pub(super) fn gather_exclusions(&mut self) -> Result<()> {
        let first_exclusion = self.encoded.flat.first_exclusion;
        if first_exclusion == self.is_replaced.len() {
            return Ok(());
        }
        self.is_replaced[first_exclusion..].fill(true);
        let (mut pairs, mut gates) = (self.pairs(), FxHashMap::default());
        for first in 0..self.encoded.input_count() {
            budget::poll()?;
            for place in 0..pairs.0[first as usize].len() {
                let Pair { other: second, is_covered: false, .. } = pairs.0[first as usize][place]
                else {
                    continue;
                };
                if let Some([ours, theirs]) = self.rival_lines(&pairs, first, second) {
                    self.exclude_lines(&pairs, [&ours, &theirs], &mut gates)?;
                    pairs.cover(&ours, &theirs);
                    pairs.cover(&theirs, &ours);
                } else {
                    let clique = self.clique(&pairs, first, second);
                    pairs.cover(&clique, &clique);
                    self.add_clique(clique.into_iter().map(Layout::variable));
                }
            }
        }
        Ok(())
    }

    fn clique(&self, pairs: &Pairs, first: Spot, second: Spot) -> Vec<Spot> {
        let [x, y, z] = self.offset(first, second);
        let mut candidates = pairs.0[first as usize].clone();
        candidates.retain(|pair| pairs.has(second, pair.other));
        candidates.sort_by_cached_key(|pair| {
            let [a, b, c] = self.offset(first, pair.other);
            (a * y != b * x || a * z != c * x || b * z != c * y, pair.is_covered)
        });
        let mut clique = vec![first, second];
        for Pair { other, .. } in candidates {
            if clique[2..].iter().all(|&member| pairs.has(member, other)) {
                clique.push(other);
            }
        }
        clique
    }

    /// The spots of the two armies on the line through both, if each of one excludes each of the
    /// other, and they do not all exclude each other.
    fn rival_lines(&self, pairs: &Pairs, first: Spot, second: Spot) -> Option<[Vec<Spot>; 2]> {
        let (layout, board, start) = (&self.encoded.layout, &self.puzzle.board, self.cell(first)?);
        let (offset, armies) =
            (self.offset(first, second), [first, second].map(|spot| layout.army(spot)));
        let unit = offset.iter().fold(0, |unit, &part| num_integer::gcd(unit, part));
        (unit > 0 && armies[0] != armies[1] && board.wrap().is_none()).then_some(())?;
        let step = Vector::from(offset.map(|part| (part / unit) as i32));
        let mut line =
            Vec::from_iter(board.ray(start, step).chain(board.ray(start, -step)).chain([start]));
        line.sort_unstable();
        let [ours, theirs] = armies.map(|army| {
            let spots = line.iter().map(|&cell| layout.spot(army, cell));
            Vec::from_iter(spots.filter(|&spot| !pairs.0[spot as usize].is_empty()))
        });
        let are_rivals =
            ours.iter().all(|&spot| theirs.iter().all(|&other| pairs.has(spot, other)));
        let is_clique = |line: &[Spot]| line.windows(2).all(|two| pairs.has(two[0], two[1]));
        (are_rivals && ours.len() > 1 && !(is_clique(&ours) && is_clique(&theirs)))
            .then_some([ours, theirs])
    }

    /// If the gate of our line holds, so does one of its spots, and each of those excludes the other.
    fn exclude_lines(
        &mut self,
        pairs: &Pairs,
        [ours, theirs]: [&[Spot]; 2],
        gates: &mut FxHashMap<Vec<Spot>, (Var, Origin)>,
    ) -> Result<()> {
        if !gates.contains_key(ours) {
            let inputs = Vec::from_iter(ours.iter().map(|&spot| Layout::variable(spot).positive()));
            let gate = self.encoded.flat.define(&inputs)?;
            self.derivation.plan.gates.push(inputs);
            gates.insert(
                ours.to_vec(),
                (gate, Origin::Given(self.encoded.flat.roles.len() as u32 - 1)),
            );
        }
        let (gate, needs_a_spot) = gates[ours];
        for &other in theirs {
            let mut taken = Vec::new();
            for &spot in ours {
                let number =
                    pairs.place(spot, other).and_then(|at| pairs.0[spot as usize][at].number);
                let both =
                    || Lemma::Clique([spot, other].map(|x| Layout::variable(x).positive()).into());
                taken.push(number.map_or_else(|| self.derive(both()), Origin::Given));
            }
            self.derive(Lemma::Sum { added: vec![needs_a_spot], taken, is_saturated: true });
            self.add_clique([Layout::variable(other), gate]);
        }
        Ok(())
    }
}
