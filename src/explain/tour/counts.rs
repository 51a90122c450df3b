//! Telling of weighted sums: the colours, or a lettered board.

use std::collections::BTreeMap;

use super::{MOST_CUTS, NO_MOVES, Story};
use crate::explain::words::{counted, listed};
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::proof::Weights;

/// A weighted sum of degree constraints and cuts, as a score for each edge.
#[derive(Default)]
pub(super) struct Count {
    pub cells: Vec<(u32, i64)>,
    pub hub: i64,
    /// Places among the story's cuts.
    pub cuts: Vec<(usize, i64)>,
    pub scores: BTreeMap<Var, i64>,
    /// The least total score of a tour.
    pub needed: i64,
    /// The edges with a positive score that are not ruled out, and their total.
    pub gains: (Vec<Var>, i64),
    /// The open edges with a negative score.
    pub drags: Vec<Var>,
    /// The forced edges with a negative score, and their total as a positive number.
    pub losses: (Vec<Var>, i64),
}

impl Count {
    fn cells_weighing(&self, weight: i64) -> usize {
        self.cells.iter().filter(|cell| cell.1 == weight).count()
    }

    pub fn spare(&self) -> i64 {
        self.gains.1 - self.losses.1 - self.needed
    }
}

fn letter(weight: i64) -> String {
    if weight > 0 { "A" } else { "B" }.to_string()
}

impl Story<'_> {
    fn count(&self, weights: &Weights) -> Option<Count> {
        let (mut count, mut scores) = (Count::default(), BTreeMap::<Var, i64>::new());
        let given = &self.model.system.constraints;
        for (number, weight) in weights.iter().flat_map(|(weight, constraints)| {
            constraints.iter().map(move |&constraint| (constraint, *weight))
        }) {
            let cut = (number as usize).checked_sub(given.len());
            match cut {
                Some(cut) => count.cuts.push((cut, weight)),
                None if number < self.graph.vertex_count() => count.cells.push((number, weight)),
                None if Some(number) == self.model.hub() => count.hub = weight,
                None => return None,
            }
            count.needed += 2 * weight;
            let constraint = cut.map_or_else(|| &given[number as usize], |cut| &self.cuts[cut].1);
            constraint
                .terms()
                .iter()
                .for_each(|&(edge, times)| *scores.entry(edge).or_default() += weight * times);
        }
        for (&edge, &score) in &scores {
            if score != 0 && self.values[edge.index()].unwrap_or(score > 0) {
                let side = if score > 0 { &mut count.gains } else { &mut count.losses };
                side.0.push(edge);
                side.1 += score.abs();
            } else if score < 0 && self.values[edge.index()].is_none() {
                count.drags.push(edge);
            }
        }
        (count.cuts.len() <= MOST_CUTS).then_some(Count { scores, ..count })
    }

    /// Tells a sum that forces the literals; or, with none, that cannot hold.
    pub(super) fn tell_count(&mut self, weights: &Weights, literals: &[Lit]) -> Option<()> {
        let count = self.count(weights)?;
        self.tell_forced(None);
        let is_lettered = count.cuts.is_empty()
            && count.cells.iter().all(|cell| cell.1.abs() == 1)
            && (-1..=0).contains(&count.hub);
        let (kind, paragraph) = if count.cells.is_empty()
            && count.hub == -1
            && count.cuts.len() == 2
            && count.gains.0.is_empty()
            && literals.is_empty()
        {
            self.separate_parts(&count)
        } else if let Some(parts) = self.too_many_parts(&count, literals) {
            parts
        } else if is_lettered && self.is_colouring(&count) {
            self.colours(&count, literals)
        } else if is_lettered {
            self.letters(&count, literals)
        } else {
            self.table(&count, literals)
        };
        self.kinds.push(kind);
        self.paragraphs.push(paragraph);
        Some(())
    }

    fn separate_parts(&mut self, count: &Count) -> (&'static str, String) {
        let part = count
            .cuts
            .iter()
            .map(|cut| &self.cuts[cut.0].0)
            .min_by_key(|cells| cells.len())
            .cloned()
            .unwrap_or_default();
        let figure = self.tell_forced(Some(&part));
        let set = if figure.is_empty() {
            format!("{} connected to {}", counted(part.len(), "cell"), self.cell_name(part[0]))
        } else {
            format!("{} marked X", counted(part.len(), "cell"))
        };
        let opening = if self.fixed.is_empty() { "No move" } else { "Now no move" };
        ("disconnected", format!("{opening} joins the {set} to the rest of the board{figure}."))
    }

    /// Where the sum says that taking out the Bs leaves more parts than a tour can join.
    fn too_many_parts(
        &mut self,
        count: &Count,
        literals: &[Lit],
    ) -> Option<(&'static str, String)> {
        let mut labels: BTreeMap<u32, String> =
            count.cells.iter().map(|&(vertex, weight)| (vertex, letter(weight))).collect();
        let mut is_plain = literals.is_empty()
            && count.gains.0.is_empty()
            && count.losses.0.is_empty()
            && !count.cuts.is_empty();
        for (&(cut, weight), name) in count.cuts.iter().zip('C'..) {
            is_plain &= weight == 1
                && self.cuts[cut]
                    .0
                    .iter()
                    .all(|&vertex| labels.insert(vertex, name.to_string()).is_none());
        }
        let ends = usize::from(self.model.hub().is_some());
        if !is_plain
            || count.hub != -(ends as i64)
            || count.cells.iter().any(|cell| cell.1.abs() != 1)
        {
            return None;
        }
        let (alone, removed) = (count.cells_weighing(1), count.cells_weighing(-1));
        let figure = self.add_needed_figure(
            "the cells B, and the parts that they keep apart.",
            labels,
            NO_MOVES,
        );
        let parts = listed(('C'..).take(count.cuts.len()).map(String::from));
        let possible = if self.fixed.is_empty() { "" } else { " by the moves not yet ruled out" };
        let text = format!(
            "Take out the {} marked B{figure}. A tour then falls into at most {} pieces. But the board falls into at least {} parts{possible}: \
             each of the {} marked A on its own, and those marked {parts}.",
            counted(removed, "cell"),
            removed + ends,
            alone + count.cuts.len(),
            counted(alone, "cell"),
        );
        Some(("lettered-board", text))
    }

    /// Whether the letters cover the board and every move changes them.
    fn is_colouring(&self, count: &Count) -> bool {
        let mut weights = vec![0; self.graph.vertex_count() as usize];
        count.cells.iter().for_each(|&(vertex, weight)| weights[vertex as usize] = weight);
        count.cells.len() == weights.len()
            && count.hub == -i64::from(self.model.hub().is_some())
            && self.graph.moves().all(|(u, v)| weights[u as usize] != weights[v as usize])
    }

    fn lettered_figure(&mut self, count: &Count, caption: &str, moves: &[Var]) -> String {
        self.add_needed_figure(
            caption,
            count.cells.iter().map(|&(vertex, weight)| (vertex, letter(weight))),
            (moves, "the exceptions"),
        )
    }

    fn colours(&mut self, count: &Count, literals: &[Lit]) -> (&'static str, String) {
        let (more, fewer) = (count.cells_weighing(1), count.cells_weighing(-1));
        let has_colours = self.question.board.graph().is_none();
        let is_dark =
            |&(vertex, weight): &(u32, i64)| self.graph.cell(vertex).is_dark() == (weight > 0);
        let (first, second, figure) = match count.cells.iter().filter(|cell| is_dark(cell)).count()
        {
            all if has_colours && all == count.cells.len() => ("dark", "light", String::new()),
            0 if has_colours => ("light", "dark", String::new()),
            _ => ("A", "B", self.lettered_figure(count, "every move joins an A to a B.", &[])),
        };
        if count.spare() == 0 {
            count.drags.iter().for_each(|&edge| self.fix(edge.negative()));
        }
        let outcome = match (self.model.hub(), more - more.min(fewer)) {
            (None, _) => "A closed tour needs as many of each.".to_string(),
            (_, 2..) => "In an open tour their numbers differ by at most one.".to_string(),
            (_, surplus) => {
                let ends = if surplus == 1 {
                    format!("both ends are on {first} cells")
                } else {
                    "there is one end on each".to_string()
                };
                let clash = if literals.is_empty() {
                    format!(", which leaves no room for {}", self.edge_names(&count.losses.0))
                } else {
                    String::new()
                };
                format!("So {ends}{clash}.")
            }
        };
        (
            "colours",
            format!(
                "A tour alternates between {first} and {second} cells{figure}, and there are {more} and {fewer} of them. {outcome}"
            ),
        )
    }

    fn letters(&mut self, count: &Count, literals: &[Lit]) -> (&'static str, String) {
        let (a, b) = (count.cells_weighing(1), count.cells_weighing(-1));
        let figure = self.lettered_figure(count, "the cells marked A and B.", &count.gains.0);
        // An end that is known to be elsewhere cannot stand in for one of the As' moves.
        let is_elsewhere = |&edge: &Var| count.hub < 0 && self.is_end(edge);
        let elsewhere: Vec<Var> = count.losses.0.iter().copied().filter(is_elsewhere).collect();
        let is_on_b = |&edge: &Var| count.cells.contains(&(self.edges[edge.index()].0, -1));
        let at_bs: Vec<Var> = count
            .losses
            .0
            .iter()
            .copied()
            .filter(|edge| !is_elsewhere(edge) || is_on_b(edge))
            .collect();
        let free_ends = -2 * count.hub - elsewhere.len() as i64;
        let (need, room) = (2 * a as i64 - free_ends, 2 * b as i64);
        let ends = match (free_ends, self.edge_names(&elsewhere)) {
            (2, _) => ", even if both ends of the tour are among them".to_string(),
            (1, known) => format!(", since the tour has {known} and only one other"),
            (_, known) if !elsewhere.is_empty() => format!(", since the tour has {known}"),
            _ => String::new(),
        };
        let possible = if self.fixed.is_empty() { "move" } else { "move not yet ruled out" };
        let mut text = format!(
            "The {} marked A{figure} need {need} moves in all{ends}. Every {possible} from an A leads to a B",
            counted(a, "cell")
        );
        if !count.gains.0.is_empty() {
            text += &format!(
                ", except {}, good for {} of them",
                self.drawn_edge_names(&count.gains.0),
                count.gains.1
            );
        }
        text += &format!(". The {} marked B can take {room}", counted(b, "cell"));
        if !at_bs.is_empty() {
            let used = count.losses.1 - elsewhere.len() as i64;
            text += &format!(", less {used} for {}", self.edge_names(&at_bs));
        }
        text += &match count.spare() {
            ..0 => format!(". That is {} too few.", -count.spare()),
            0 => {
                let settled = count
                    .drags
                    .iter()
                    .map(|&edge| edge.negative())
                    .chain(count.gains.0.iter().map(|edge| edge.positive()));
                settled.for_each(|literal| self.fix(literal));
                let consequences = [
                    (!count.gains.0.is_empty(), "each exception is used"),
                    (free_ends == 2, "both ends are on As"),
                    (free_ends == 1, "the other end is on an A"),
                    (count.hub == 0 && self.model.hub().is_some(), "no further B is an end"),
                    (true, "the Bs have no further moves but to As"),
                ];
                let told =
                    consequences.into_iter().filter(|part| part.0).map(|part| part.1.to_string());
                format!(". Nothing is to spare, so {}.", listed(told))
            }
            spare => format!(". Only {spare} is to spare, which {}.", self.consequences(literals)),
        };
        (
            if literals.is_empty() && self.fixed.is_empty() { "count" } else { "lettered-board" },
            text,
        )
    }
}
