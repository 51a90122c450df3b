//! Why the boards of a family, and the few that are in none, have no tour.

use std::collections::BTreeMap;

use super::{Plate, Section};
use crate::explain::lettering::{Lettering, table};
use crate::explain::words::{counted, listed};
use crate::explain::{Figure, obstacle};
use crate::kernel::error::Result;
use crate::kernel::theorem::{Argument, Count, Family, TheoremProof, TheoremQuestion};
use crate::solve::Obstacle;

pub fn sections(proof: &TheoremProof) -> Result<Vec<Section>> {
    let question = &proof.theorem;
    let (mut sections, mut singles) = (Vec::new(), BTreeMap::<String, Vec<Family>>::new());
    for case in &proof.cases {
        match &case.by {
            Argument::Count(count) => {
                sections.push(Counted { question, family: case.family, count }.section()?)
            }
            Argument::Refutation { steps } => {
                let board = question.on(case.family.board([0, 0]))?.into();
                let kind = match steps.is_empty() {
                    true => "no cells".into(),
                    false => obstacle(&board, &Obstacle::Refuted, steps, "")?.kind,
                };
                singles.entry(kind).or_default().push(case.family);
            }
            _ => {}
        }
    }
    if !singles.is_empty() {
        let boards = counted(singles.values().map(Vec::len).sum(), "single board");
        let kinds = singles.iter().map(|(kind, boards)| format!("\n{kind}: {}.", listed(boards)));
        let text =
            "Each has a proof of its own, which the command tour tells. By the kind of reason:";
        let (title, text) =
            (format!("{boards}: no"), text.to_string() + &kinds.collect::<String>());
        sections.push(Section { title, kind: "refutation", text, figure: None });
    }
    Ok(sections)
}

struct Counted<'a> {
    question: &'a TheoremQuestion,
    family: Family,
    count: &'a Count,
}

impl Counted<'_> {
    fn lettering(&self, copies: [u32; 2]) -> Result<Lettering> {
        let board = self.question.on(self.family.board(copies))?;
        Ok(Lettering::new(board.cells().map(|cell| {
            let source = self.count.source(cell, self.family, copies);
            let sets = self.count.sets.iter().map(|set| set.holds(source)).collect();
            (cell, self.count.weight(source).into(), sets)
        })))
    }

    /// Whether it only sets the moves that cells A need against those that cells B can take.
    fn is_plain(&self) -> bool {
        let Count { weights, sets, end, .. } = self.count;
        sets.is_empty()
            && weights.iter().flatten().all(|weight| weight.abs() <= 1)
            && (self.question.closed || (-1..=0).contains(end))
    }

    fn rules(&self, lettering: &Lettering, has_exceptions: bool) -> String {
        let (count, closed) = (self.count, self.question.closed);
        if self.is_plain() {
            let ends = match count.end {
                _ if closed => "",
                0 => ", or one if it is an end, which then counts as an exception",
                _ => ", less one for each of the tour's two ends",
            };
            let exceptions =
                if has_exceptions { ", unless it is one of the exceptions" } else { "" };
            return match lettering.weights().count() {
                1 => format!(
                    "Each A needs two moves{ends}. The As have only the moves counted as exceptions."
                ),
                _ => format!(
                    "Each A needs two moves{ends}. Such a move leads to a B, which can take two{exceptions}."
                ),
            };
        }
        let weights = lettering.weights().map(|(letter, weight, _)| format!("{letter} {weight}"));
        let mut text = match listed(weights) {
            none if none.is_empty() => "Score each move 0".to_string(),
            weights => {
                format!("Score each move by the weights of its two cells ({weights}; any other 0)")
            }
        };
        if !closed {
            text += &format!(", and each end by its cell's weight and {:+}", count.end);
        }
        text += ".";
        for (number, set) in count.sets.iter().enumerate() {
            let end = if closed { "" } else { ", or an end," };
            let letters = lettering.set(number);
            text +=
                &format!(" Add {} for a move into or out of{end} the cells {letters}.", set.weight);
        }
        text + " A tour meets each cell twice, and each such set at least twice, which gives its least score. \
            All that scores above 0 gives the most."
    }

    /// The arithmetic on one board.
    fn line(&self, copies: [u32; 2]) -> Result<Vec<String>> {
        let scores = self.count.scores(self.question, self.family, copies)?;
        let short = scores.least - scores.most();
        let mut numbers = vec![scores.least, scores.most(), short];
        if self.is_plain() {
            let lettering = self.lettering(copies)?;
            let cells = |sign| lettering.weights().find(|of| of.1 == sign).map_or(0, |of| of.2);
            let [a, b] = [1, -1].map(|sign| cells(sign) as i128);
            numbers = vec![a, scores.least + 2 * b, b, 2 * b, scores.most(), short];
        }
        let board = Family::new(self.family.board(copies), [0, 0]).to_string();
        Ok([board].into_iter().chain(numbers.iter().map(i128::to_string)).collect())
    }

    fn section(&self) -> Result<Section> {
        let (family, count) = (self.family, self.count);
        let steady = Count::steady(self.question, family);
        let (lettering, scores) =
            (self.lettering(steady)?, count.scores(self.question, family, steady)?);

        let heads: &[&str] = match self.is_plain() {
            true => &["board", "As", "need", "Bs", "take", "exceptions", "short by"],
            false => &["board", "least", "most", "short by"],
        };
        let mut boards = vec![[0, 0], steady];
        for further in [[0, 1], [1, 0], [1, 1]] {
            if (0..2).all(|axis| further[axis] == 0 || family.steps()[axis] > 0) {
                boards.push([steady[0] + further[0], steady[1] + further[1]]);
            }
        }
        boards.dedup();
        let mut lines = vec![heads.iter().map(ToString::to_string).collect()];
        for &copies in &boards {
            lines.push(self.line(copies)?);
        }
        let [rows, cols] = family.board(steady);
        let text = format!(
            "{}\n{}\nThe boards between are short too. From {rows}x{cols} on, each further copy adds to every column what the copy before it did.",
            self.rules(&lettering, scores.most() > 0),
            table(&lines)
        );

        let mut plate = Plate::new(family, steady, count.middle);
        let lines = if self.is_plain() { "the exceptions" } else { "the moves that score above 0" };
        let moves = scores.moves.iter().map(|&([from, to], _)| (from, to)).collect();
        plate.marks = Figure { labels: lettering.labels(), ..plate.marks }.with_moves(moves, lines);
        Ok(Section { title: format!("{family}: no"), kind: "count", text, figure: Some(plate) })
    }
}
