//! Cliques that must be filled, as each digit must be in a line whose cells differ in pairs.
//!
//! Take k rows that each need an input, with none in common. If k cliques share out just those
//! inputs, then the other cliques hold k - 1 at most, so each clique holds one.

use std::collections::BTreeMap;

use super::{Lemma, Origin, Restating};
use crate::kernel::constraint::{Constraint, Var};
use crate::kernel::lower::place::Role;

fn variables(constraint: &Constraint) -> impl Iterator<Item = Var> {
    constraint.terms().iter().map(|term| term.0)
}

impl Restating<'_> {
    pub(super) fn fill_cliques(&mut self) {
        let given = &self.encoded.flat.system.constraints;
        let mut row_of = vec![None; self.encoded.flat.system.variables as usize + 1];
        for (number, row) in (0..).zip(given).take_while(|_| !self.derived.is_empty()) {
            let is_free = |term: &(Var, i64)| term.1 == 1 && row_of[term.0.index()].is_none();
            if row.lower == Some(1) && row.terms().iter().all(is_free) {
                variables(row).for_each(|of| row_of[of.index()] = Some(number));
            }
        }
        let mut by_rows = BTreeMap::<Vec<u32>, Vec<_>>::new();
        for (_, clique, origin) in &self.derived {
            let rows: Option<Vec<u32>> = variables(clique).map(|of| row_of[of.index()]).collect();
            if let Some(mut rows) = rows {
                rows.sort_unstable();
                by_rows.entry(rows).or_default().push((Vec::from_iter(variables(clique)), *origin));
            }
        }
        by_rows.retain(|rows, cliques| {
            let mut needed =
                Vec::from_iter(rows.iter().flat_map(|&x| variables(&given[x as usize])));
            let mut held =
                Vec::from_iter(cliques.iter().flat_map(|clique| clique.0.iter().copied()));
            needed.sort_unstable();
            held.sort_unstable();
            rows.len() == cliques.len() && needed == held
        });
        for (rows, cliques) in by_rows {
            for (members, own) in &cliques {
                let added = rows.iter().copied().map(Origin::Given).collect();
                let taken = cliques.iter().map(|clique| clique.1).filter(|x| x != own).collect();
                let origin = self.derive(Lemma::Sum { added, taken, is_saturated: false });
                self.derived.push((Role::Rule, Constraint::at_least(1, members.clone()), origin));
            }
        }
    }
}
