//! Telling of a sum with any weights: a weighted board, its sets by letters, and the arithmetic.

use std::collections::BTreeMap;

use super::counts::Count;
use super::{NO_MOVES, Story};
use crate::explain::lettering::{Lettering, table};
use crate::explain::words::counted;
use crate::kernel::constraint::{Lit, Var};

impl Story<'_> {
    /// Draws the sets of a count in one figure. Returns the words that point to it, and their
    /// names.
    fn lettered_sets(&mut self, count: &Count) -> (String, Vec<String>) {
        let sets_of = |vertex| {
            count.cuts.iter().map(|cut| self.cuts[cut.0].0.binary_search(&vertex).is_ok()).collect()
        };
        let cells = (0..).zip(self.graph.cells());
        let lettering = Lettering::new(cells.map(|(vertex, &cell)| (cell, 0, sets_of(vertex))));
        let labels = lettering.labels().into_iter();
        let labels = labels.filter_map(|(cell, letter)| Some((self.graph.vertex(cell)?, letter)));
        let labels: Vec<_> = labels.collect();
        let figure = self.add_needed_figure("the sets, by letters.", labels, NO_MOVES);
        (figure, (0..count.cuts.len()).map(|set| lettering.set(set)).collect())
    }

    /// The least score, part by part.
    fn least_score(&self, count: &Count, sets: &[String]) -> String {
        let cells: i64 = count.cells.iter().map(|cell| cell.1).sum();
        let ends = self.model.hub().map(|_| ("the ends".to_string(), count.hub));
        let sets = sets.iter().zip(&count.cuts).map(|(name, cut)| (format!("set {name}"), cut.1));
        let parts = [("all cells".to_string(), cells)].into_iter().chain(ends).chain(sets);
        let mut rows = vec![["", "weight", "twice"].map(String::from).to_vec()];
        rows.extend(
            parts.map(|(name, weight)| vec![name, weight.to_string(), (2 * weight).to_string()]),
        );
        rows.push(vec!["least score".into(), String::new(), count.needed.to_string()]);
        table(&rows)
    }

    /// A line for each score that these edges have.
    fn by_score(&self, count: &Count, edges: &[Var]) -> String {
        let mut classes = BTreeMap::<i64, Vec<Var>>::new();
        edges.iter().for_each(|&edge| classes.entry(count.scores[&edge]).or_default().push(edge));
        let line = |(score, edges): (&i64, &Vec<Var>)| {
            let (number, names) = (edges.len(), self.edge_names(edges));
            format!("\n{number} x {score} = {}: {names}.", number as i64 * score)
        };
        classes.iter().rev().map(line).collect()
    }

    pub(super) fn table(&mut self, count: &Count, literals: &[Lit]) -> (&'static str, String) {
        let figure = self.add_needed_figure(
            "the weights; an unmarked cell weighs 0.",
            count.cells.iter().map(|&(vertex, weight)| (vertex, weight.to_string())),
            (&count.gains.0, "those that score above 0"),
        );
        let is_open = self.model.hub().is_some();
        let mut text = format!("Score each move by the weights of its two cells{figure}");
        if is_open {
            let sign = if count.hub < 0 { "less" } else { "plus" };
            text += &format!(
                ", and each end of the tour by its cell's weight {sign} {}",
                count.hub.abs()
            );
        }
        let mut sets = Vec::new();
        if count.cuts.is_empty() {
            text += ". A tour meets each cell twice.";
        } else {
            let figure;
            (figure, sets) = self.lettered_sets(count);
            text += &format!(
                ". Each of {}{figure} adds its weight to a move into or out of it{}. A tour meets each cell twice, and each set at least twice.",
                counted(sets.len(), "set"),
                if is_open { ", and to an end in it" } else { "" }
            );
        }
        text += &format!("\n{}\n", self.least_score(count, &sets));
        text += &match count.gains.0.len() {
            0 => "But nothing that is possible scores above 0.".to_string(),
            _ => format!(
                "But all that can score above 0 makes {}:{}",
                count.gains.1,
                self.by_score(count, &count.gains.0)
            ),
        };
        if !count.losses.0.is_empty() {
            let lines = self.by_score(count, &count.losses.0);
            text +=
                &format!("\nWhat the tour is known to have takes off {}:{lines}", count.losses.1);
        }
        if !literals.is_empty() {
            text += &format!(
                "\nWith {} to spare, that {}.",
                count.spare(),
                self.consequences(literals)
            );
        }
        ("weights", text)
    }
}
