//! The short way for one army that only excludes: cliques give the bound, and a matching or a
//! repair search the placement. It takes time in proportion to the constraints, so it suits any
//! board.

use super::{IMPOSSIBLE, Search};
use crate::answer::Reason;
use crate::answer::reason::Figure;
use crate::kernel::board::{Symmetry, file_name};
use crate::kernel::error::Result;
use crate::kernel::model::place::Role;
use crate::solve::place::choices::Choices;
use crate::solve::place::find;
use crate::solve::place::partition::Partition;
use crate::solve::place::relaxation::Sum;

/// A larger board is not lettered.
const MAX_LETTERED_CELLS: usize = 2500;

impl Search<'_> {
    pub(super) fn pack(&mut self, choices: &Choices) -> Result<()> {
        if !choices.is_packing() || !self.model.gates.is_empty() {
            return Ok(());
        }
        let partition = Partition::new(choices);
        if self.puzzle.symmetry.is_none() {
            self.limit_by_cliques(choices, &partition);
        } else if let Some(plain) = Choices::new(self.model, Symmetry::group_of(None)) {
            // Only cliques of cells are constraints that a certificate can cite.
            self.limit_by_cliques(&plain, &Partition::new(&plain));
        }
        let (count, most) = (self.puzzle.armies[0].count, partition.bound(choices));
        let weight = self.model.scoring.weights[0];
        if most < count.at_least {
            self.limit(IMPOSSIBLE, None, "cliques");
            return Ok(());
        }
        let most = count.at_most.map_or(most, |limit| limit.min(most));
        if weight > 0 {
            self.limit(weight * most as i64, None, "cliques");
        }
        let (wanted, kept) = match weight {
            1.. => (most, most),
            0 => (count.at_least.max(1), most),
            _ => (count.at_least, count.at_least),
        };
        let chosen = choices.trimmed(find::pack(choices, &partition, wanted, self.run)?, kept);
        if count.admit(choices.pieces(&chosen)) {
            let method = if partition.solution.is_some() { "matching" } else { "local search" };
            self.offer(choices.placement(&chosen), method);
        }
        Ok(())
    }

    fn limit_by_cliques(&mut self, choices: &Choices, partition: &Partition) {
        let model = self.model;
        let cliques = partition
            .cliques
            .iter()
            .map(|&clique| (choices.clique_constraints[clique as usize], -1));
        let mut constraints: Vec<_> = cliques.chain(choices.settling.iter().copied()).collect();
        let (most, needed) = (partition.bound(choices), self.puzzle.armies[0].count.at_least);
        if most < needed {
            constraints.extend(
                model
                    .constraints()
                    .filter(|constraint| constraint.1 == Role::Count)
                    .map(|constraint| (constraint.0, 1)),
            );
            self.limit(
                IMPOSSIBLE,
                Some(Sum::new(model, 0, constraints).steps(model, false)),
                "cliques",
            );
            self.reason = Some(self.explain(choices, partition, most, needed));
        } else if model.scoring.weights[0] > 0 {
            self.limit_by_sum(Sum::new(model, 1, constraints), "cliques");
        }
    }

    fn explain(&self, choices: &Choices, partition: &Partition, most: u64, needed: u64) -> Reason {
        let (groups, fixed) = (partition.parts.len(), choices.forced.len());
        let cells = if fixed == 0 {
            "cells".into()
        } else {
            format!("cells that the {fixed} fixed leave free")
        };
        let text = format!(
            "The {cells} fall into groups that can each hold one piece at most, and the groups number {groups}. So at most {most} can be placed, not {needed}."
        );
        let mut reason = Reason::new("cliques", text);
        if groups > 0 && self.puzzle.board.area() <= MAX_LETTERED_CELLS {
            let cell = |item: u32| self.model.layout.cell(choices.items[item as usize].spot);
            let letter = |(group, part): (u32, &Vec<u32>)| -> Vec<_> {
                part.iter().map(|&item| (cell(item), file_name(group).to_uppercase())).collect()
            };
            let labels = (0..).zip(&partition.parts).flat_map(letter).collect();
            let caption = "No two pieces can stand on cells with the same letter.".into();
            reason.figures.push(Figure { caption, labels, ..Figure::default() });
        }
        reason
    }
}
