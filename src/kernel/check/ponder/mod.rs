//! Checks queens, safe squares, kings and numbers of ways, from the puzzle's own definitions.

mod count;

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Checked, Claims, refutation};
use crate::kernel::board::Cell;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::lower::ponder::{king_cells, kings_system, require_kings_size};
use crate::kernel::proof::shown::Verdict;
use crate::kernel::proof::ways::{Evidence, Group, WaysCertificate};
use crate::kernel::proof::{Claim, Proof};
use crate::kernel::question::{KingsQuestion, Question};
use count::{coefficient, counts_by_size, neighbours, touching_groups};

/// What a question demands of the queens that are shown for it.
struct Setting<'a> {
    safe: BTreeSet<Cell>,
    kings: usize,
    wanted: Option<&'a BigUint>,
}

impl<'a> Setting<'a> {
    fn new(question: &'a Question, queens: &[Cell]) -> Result<Self> {
        let (kings, wanted) = match question {
            Question::Kings(given) => {
                let is_same = sorted(queens) == sorted(&given.queens);
                ensure!(is_same, Rejected, "the queens are not those of the question");
                (given.kings, None)
            }
            Question::Ponder(ponder) if ponder.ways.is_some() => {
                let (shown, size) = (queens.len(), ponder.size as usize);
                ensure!(shown == size, Rejected, "there are {shown} queens, not {size}");
                let placement = KingsQuestion::new(queens.iter().copied());
                placement.validate().map_err(|fault| Error::rejected(fault.to_string()))?;
                (ponder.kings, ponder.ways.as_ref())
            }
            _ => bail!(Rejected, "the question asks for no single placement of queens"),
        };
        Ok(Self { safe: safe_squares(queens), kings: kings as usize, wanted })
    }

    fn require_wanted(&self, ways: &BigUint) -> Result<()> {
        match self.wanted.filter(|&wanted| wanted != ways) {
            Some(wanted) => {
                bail!(Rejected, "the kings have {ways} ways, and the question asks for {wanted}")
            }
            None => Ok(()),
        }
    }

    fn check_kings(&self, kings: &[Cell]) -> Result<()> {
        ensure!(
            kings.len() == self.kings,
            Rejected,
            "there are {} kings, not {}",
            kings.len(),
            self.kings
        );
        let mut placed = BTreeSet::new();
        for &king in kings {
            ensure!(
                self.safe.contains(&king),
                Rejected,
                "the king on {king} is not on a safe square"
            );
            if let Some(other) = neighbours(king).find(|near| placed.contains(near)) {
                bail!(Rejected, "the kings on {other} and {king} attack each other");
            }
            ensure!(placed.insert(king), Rejected, "two kings stand on {king}");
        }
        Ok(())
    }

    fn ways(&self) -> Result<BigUint> {
        if self.kings > self.safe.len() {
            return Ok(BigUint::ZERO);
        }
        let count = |group: &Vec<Cell>| counts_by_size(group, self.kings);
        let counts: Vec<_> =
            touching_groups(&self.safe).iter().map(count).collect::<Result<_>>()?;
        Ok(coefficient(&counts, self.kings))
    }

    /// A 2x2 block holds one king at most, so fewer blocks than kings leave no way.
    fn ways_by_blocks(&self, blocks: &[Cell]) -> Result<BigUint> {
        let (count, kings) = (blocks.len(), self.kings);
        ensure!(count < kings, Rejected, "{count} blocks have room for {kings} kings");
        let corners: BTreeSet<&Cell> = blocks.iter().collect();
        for &cell in &self.safe {
            let is_corner = |near: Cell| {
                near.row <= cell.row && near.col <= cell.col && corners.contains(&near)
            };
            ensure!(
                neighbours(cell).chain([cell]).any(is_corner),
                Rejected,
                "no block covers the safe square {cell}"
            );
        }
        Ok(BigUint::ZERO)
    }

    /// Groups that do not touch are filled independently, so their counts multiply as polynomials.
    fn ways_by_groups(&self, groups: &[Group]) -> Result<BigUint> {
        let mut group_of = BTreeMap::new();
        for (group, number) in groups.iter().zip(1usize..) {
            for &cell in &group.cells {
                ensure!(
                    self.safe.contains(&cell),
                    Rejected,
                    "group {number}: {cell} is not a safe square"
                );
                let is_new = group_of.insert(cell, number).is_none();
                ensure!(is_new, Rejected, "group {number}: {cell} is listed twice");
                let is_foreign =
                    |near: &Cell| group_of.get(near).is_some_and(|&other| other != number);
                if let Some(near) = neighbours(cell).find(is_foreign) {
                    bail!(
                        Rejected,
                        "group {number}: {cell} touches {near} of group {}",
                        group_of[&near]
                    );
                }
            }
        }
        if let Some(cell) = self.safe.iter().find(|cell| !group_of.contains_key(cell)) {
            bail!(Rejected, "the safe square {cell} is in no group");
        }
        let mut factors = Vec::new();
        for (group, number) in groups.iter().zip(1usize..) {
            let counts = counts_by_size(&group.cells, self.kings)?;
            let is_right = group.counts.iter().map(|count| &count.0).eq(&counts);
            ensure!(
                is_right,
                Rejected,
                "group {number}: its counts are wrong, and should be {counts:?}"
            );
            factors.push(counts);
        }
        Ok(coefficient(&factors, self.kings))
    }
}

pub(super) fn sorted(cells: &[Cell]) -> Vec<Cell> {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    cells
}

/// The squares that exactly two queens attack. No queen blocks another, as no two share a line.
fn safe_squares(queens: &[Cell]) -> BTreeSet<Cell> {
    let size = queens.len();
    let mut attackers = vec![vec![0u8; size]; size];
    for queen in queens {
        for (up, right) in [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)] {
            let step = |&(row, col): &(usize, usize)| {
                let next = (row.checked_add_signed(up)?, col.checked_add_signed(right)?);
                (next.0 < size && next.1 < size).then_some(next)
            };
            let ray = std::iter::successors(Some((queen.row as usize, queen.col as usize)), step);
            ray.skip(1).for_each(|(row, col)| attackers[row][col] += 1);
        }
    }
    let cells =
        (0..size as u32).flat_map(|row| (0..size as u32).map(move |col| Cell::new(row, col)));
    cells.filter(|cell| attackers[cell.row as usize][cell.col as usize] == 2).collect()
}

/// Recomputes all that the answer shows. A spectrum, or a count of placements, shows no queens.
pub fn check_witness(claims: &Claims) -> Result<bool> {
    let shown = claims.ponder;
    let is_foreign = claims.cells.is_some() || claims.size.is_some() || !claims.bounds.is_empty();
    ensure!(
        !is_foreign,
        Rejected,
        "an answer about queens and kings has no `cells`, `size` or `bound`"
    );
    let Some(queens) = &shown.queens else {
        let is_bare = shown.safe.is_none() && shown.kings.is_none() && shown.ways.is_none();
        ensure!(is_bare, Rejected, "the answer shows kings, safe squares or ways, but no queens");
        return Ok(false);
    };
    ensure!(shown.spectrum.is_none(), Rejected, "the answer shows both queens and a spectrum");
    let setting = Setting::new(claims.question, queens)?;
    if let Some(safe) = &shown.safe {
        let is_right = sorted(safe).iter().eq(&setting.safe);
        ensure!(
            is_right,
            Rejected,
            "the safe squares are not those that exactly two queens attack"
        );
    }
    shown.kings.as_deref().map_or(Ok(()), |kings| setting.check_kings(kings))?;
    let is_kings = setting.wanted.is_none();
    let counts: Vec<&BigUint> =
        shown.ways.iter().chain(claims.count.filter(|_| is_kings)).collect();
    let is_yes = if is_kings && counts.is_empty() && shown.kings.is_some() {
        true
    } else {
        let ways = setting.ways()?;
        if let Some(wrong) = counts.into_iter().find(|&count| *count != ways) {
            bail!(Rejected, "the kings have {ways} ways, not {wrong}");
        }
        setting.require_wanted(&ways)?;
        !is_kings || !ways.is_zero()
    };
    let (verdict, word) = if is_yes { (Verdict::Yes, "yes") } else { (Verdict::No, "no") };
    ensure!(claims.verdict == verdict, Rejected, "what the answer shows makes it a {word}");
    Ok(true)
}

pub fn check_proof(proof: &Proof) -> Result<Checked> {
    match (&proof.claim, &proof.question) {
        (Claim::Ways(certificate), question) => {
            ensure!(proof.steps.is_empty(), Rejected, "a certificate of ways has no steps");
            check_ways(question, certificate).map(Checked::from)
        }
        (Claim::Impossible, Question::Kings(KingsQuestion { queens, kings })) => {
            let cells = king_cells(queens);
            require_kings_size(cells.len(), *kings)?;
            let formula =
                refutation::check(&kings_system(&cells, Some(*kings)), &proof.steps, None)?;
            Ok(Checked { sentence: sentence(queens, *kings as usize, &BigUint::ZERO), formula })
        }
        _ => bail!(Rejected, "this kind of claim cannot be made for the question"),
    }
}

fn check_ways(question: &Question, certificate: &WaysCertificate) -> Result<String> {
    let WaysCertificate { queens, ways: claimed, evidence } = certificate;
    let setting = Setting::new(question, queens)?;
    let ways = match evidence {
        Evidence::Blocks(blocks) => setting.ways_by_blocks(blocks)?,
        Evidence::Groups(groups) => setting.ways_by_groups(groups)?,
    };
    ensure!(ways == *claimed, Rejected, "the evidence gives {ways} ways, not {claimed}");
    setting.require_wanted(&ways)?;
    Ok(sentence(queens, setting.kings, &ways))
}

fn sentence(queens: &[Cell], kings: usize, ways: &BigUint) -> String {
    let size = queens.len();
    format!(
        "The number of ways to place {kings} kings on the safe squares of these {size} queens is exactly {ways}."
    )
}
