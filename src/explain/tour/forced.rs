//! Telling of forced moves, and of the snags, dead ends and short circuits that they lead to.

use super::Story;
use crate::explain::words::{counted, listed};
use crate::kernel::constraint::{Lit, Var};

/// A longer chain of forced moves is told as a whole, not link by link.
const LONGEST_CHAIN: usize = 16;

/// What one constraint fixed.
pub struct Forced {
    constraint: u32,
    literals: Vec<Lit>,
}

impl Story<'_> {
    /// Notes what one constraint fixes. A reader takes a full constraint to rule out all its other
    /// edges, not only those that the proof goes on to need.
    pub(super) fn note_forced(&mut self, constraint: u32, literals: &[Lit]) {
        self.pending.push(Forced { constraint, literals: literals.to_vec() });
        if !literals[0].is_positive() {
            let model = self.model;
            model.system.constraints[constraint as usize]
                .terms()
                .iter()
                .for_each(|term| self.fix(term.0.negative()));
        }
    }

    fn forced_sentence(&self, Forced { constraint, literals }: &Forced) -> String {
        let (cells, consequences) = (self.graph.vertex_count(), self.consequences(literals));
        match (literals[0].is_positive(), *constraint) {
            (is_used, constraint) if self.model.named_constraints.contains(&constraint) => {
                let demand = if is_used { "asks for" } else { "forbids" };
                format!("The question {demand} {}.", self.edge_names(literals))
            }
            (true, constraint) if constraint == cells => {
                format!("Only two cells can be ends, which {consequences}.")
            }
            (false, constraint) if constraint == cells => {
                format!("Both ends are placed, which {consequences}.")
            }
            (true, constraint) => {
                format!("{} has no choice left, which {consequences}.", self.cell_name(constraint))
            }
            (false, constraint) => {
                format!("{} is then full, which {consequences}.", self.cell_name(constraint))
            }
        }
    }

    /// Tells the pending forced moves. Their figure marks the cells of `trouble` too.
    pub(super) fn tell_forced(&mut self, trouble: Option<&[u32]>) -> String {
        let pending = std::mem::take(&mut self.pending);
        let used: Vec<Var> = pending
            .iter()
            .flat_map(|forced| &forced.literals)
            .filter(|literal| literal.is_positive())
            .map(|literal| literal.var())
            .collect();
        if pending.len() > LONGEST_CHAIN {
            self.paragraphs.push(format!(
                "A cell with only two moves left uses both, and a cell that uses two has no others. In turn, this forces {}.",
                self.edge_names(&used)
            ));
        } else if !pending.is_empty() {
            self.paragraphs.push(
                pending
                    .iter()
                    .map(|forced| self.forced_sentence(forced))
                    .collect::<Vec<_>>()
                    .join(" "),
            );
        }
        let Some(trouble) = trouble else { return String::new() };
        let forcing = pending.iter().filter(|forced| {
            forced.literals[0].is_positive() && !trouble.contains(&forced.constraint)
        });
        let labels: Vec<_> = forcing.map(|forced| (forced.constraint, "o".to_string())).collect();
        let caption = if labels.is_empty() {
            "the cells marked X."
        } else {
            "each cell marked o has no choice of moves; the trouble is at X."
        };
        self.add_figure(
            caption,
            labels.into_iter().chain(trouble.iter().map(|&vertex| (vertex, "X".to_string()))),
            (&used, "forced"),
        )
    }

    /// The contradiction of one given constraint: too few edges if `weight` is positive, else too
    /// many.
    pub(super) fn tell_broken_constraint(&mut self, constraint: u32, weight: i64) {
        let terms =
            self.model.system.constraints[constraint as usize].terms().iter().map(|term| term.0);
        let counts = |&edge: &Var| self.values[edge.index()].unwrap_or(weight > 0);
        let edges: Vec<Var> = terms.filter(counts).collect();
        let is_cell = constraint < self.graph.vertex_count();
        let trouble: Vec<u32> = if is_cell {
            vec![constraint]
        } else {
            edges.iter().map(|&edge| self.edges[edge.index()].0).collect()
        };
        let figure = self.tell_forced(Some(&trouble));
        let names = self.edge_names(&edges);
        let (kind, sentence) = match (is_cell, weight > 0) {
            (true, true) => {
                let moves: Vec<Var> =
                    edges.iter().copied().filter(|&edge| !self.is_end(edge)).collect();
                let has = if moves.is_empty() {
                    "no move".to_string()
                } else {
                    format!("only the move {}", self.edge_names(&moves))
                };
                let left = if self.fixed.is_empty() { "" } else { " left" };
                let needs = if moves.len() < edges.len() {
                    "even an end of the tour needs one"
                } else {
                    "it needs two"
                };
                (
                    "too-few-moves",
                    format!("{} has {has}{left}, and {needs}{figure}.", self.cell_name(constraint)),
                )
            }
            (true, false) => (
                "snag",
                format!(
                    "That is a snag at {}: it has room for two of {names}, not all{figure}.",
                    self.cell_name(constraint)
                ),
            ),
            (false, is_needed)
                if self.model.problem.conditions.names_edges()
                    && Some(constraint) != self.model.hub() =>
            {
                let (named, verb) = (
                    self.model.system.constraints[constraint as usize].terms(),
                    if is_needed { "asks for" } else { "forbids" },
                );
                let named: Vec<Var> = named.iter().map(|term| term.0).collect();
                (
                    "conditions",
                    format!("But the question {verb} {}{figure}.", self.edge_names(&named)),
                )
            }
            (false, true) => {
                ("ends", format!("That leaves no way to place the ends that are needed{figure}."))
            }
            (false, false) => {
                ("ends", format!("A tour has two ends, and this one would need {names}{figure}."))
            }
        };
        self.kinds.push(kind);
        self.paragraphs.push(sentence);
    }

    /// The contradiction of one cut: the tour cannot both enter and leave the set.
    pub(super) fn tell_closed_set(&mut self, cut: usize) {
        let (cells, constraint) = self.cuts[cut].clone();
        let left: Vec<Var> = constraint
            .terms()
            .iter()
            .map(|term| term.0)
            .filter(|&edge| self.values[edge.index()] != Some(false))
            .collect();
        let is_forced = !self.pending.is_empty();
        let figure = self.tell_forced(Some(&cells));
        let set = format!("{} marked X", counted(cells.len(), "cell"));
        let set = if figure.is_empty() && cells.len() > LONGEST_CHAIN {
            format!("{} connected to {}", counted(cells.len(), "cell"), self.cell_name(cells[0]))
        } else if figure.is_empty() {
            format!("cells {}", listed(cells.iter().map(|&vertex| self.cell_name(vertex))))
        } else {
            set
        };
        let (kind, sentence) = match (left.is_empty(), self.fixed.is_empty()) {
            (true, true) => (
                "disconnected",
                format!("No move joins the {set} to the rest of the board{figure}."),
            ),
            (true, false) if self.model.hub().is_some() => (
                "disconnected",
                format!(
                    "Now no move joins the {set} to the rest, and no end can be among them, so the tour cannot reach them{figure}."
                ),
            ),
            (true, false) => (
                if is_forced { "short-circuit" } else { "disconnected" },
                format!(
                    "Now no move joins the {set} to the rest, so they could only form a short circuit of their own{figure}."
                ),
            ),
            (false, _) => (
                "bottleneck",
                format!(
                    "The tour must enter and leave the {set}, and only {} is left for that{figure}.",
                    self.edge_names(&left)
                ),
            ),
        };
        self.kinds.push(kind);
        self.paragraphs.push(sentence);
    }
}
