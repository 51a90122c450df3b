//! Rules and a goal over a tour, in the language of puzzle files.
//!
//! A solution is still a set of moves. It keeps the rules if some way to number it does, and is
//! worth the best that such a numbering is.

use std::rc::Rc;

use super::{TourConditions, TourQuestion};
use crate::kernel::board::Cell;
use crate::kernel::error::{Result, ensure};
use crate::kernel::expression::{Expressions, Program, Vocabulary};

/// Each word, with its number of arguments. `number` is `step` by the name that placements use.
const WORDS: [(&str, usize); 7] = [
    ("step", 1),
    ("number", 1),
    ("visited", 1),
    ("used", 2),
    ("angle", 1),
    ("crossings", 0),
    ("area", 0),
];

/// The angle at `corner` between the moves to two cells, to the nearest degree.
pub fn angle(corner: Cell, a: Cell, b: Cell) -> i64 {
    let along = |to: u32, from: u32| f64::from(to) - f64::from(from);
    let [(y1, x1), (y2, x2)] =
        [a, b].map(|to| (along(to.row, corner.row), along(to.col, corner.col)));
    (x1 * y2 - x2 * y1).abs().atan2(x1 * x2 + y1 * y2).to_degrees().round() as i64
}

impl TourQuestion {
    pub(crate) fn has_rules(&self) -> bool {
        self.conditions.expressions.state_anything()
    }

    /// The same question with no rules and no goal, and so with no need to count directions.
    pub(crate) fn without_rules(&self) -> Self {
        let (expressions, goal, directed) = Default::default();
        let conditions = TourConditions { expressions, goal, directed, ..self.conditions.clone() };
        Self { conditions, ..self.clone() }
    }

    pub(crate) fn program(&self) -> Result<Rc<Program>> {
        Self::program_without(&self.conditions.expressions, &[])
    }

    fn program_without(expressions: &Expressions, words: &[&str]) -> Result<Rc<Program>> {
        let words = WORDS.into_iter().filter(|word| !words.contains(&word.0)).collect();
        Program::new(expressions, &Vocabulary { words, ..Vocabulary::default() })
    }

    /// Whether the rules and the goal, which must be valid, cannot do without these words.
    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        let stated = Expressions { report: None, ..self.conditions.expressions.clone() };
        Self::program_without(&stated, words).is_err()
    }

    pub(crate) fn mentions_steps(&self) -> bool {
        self.mentions(&["step", "number"])
    }

    pub(super) fn validate_rules(&self) -> Result<()> {
        let TourConditions { expressions, goal, length, .. } = &self.conditions;
        ensure!(
            goal.is_some() == expressions.goal.is_some()
                && expressions.stages.is_none()
                && expressions.unknowns.is_empty(),
            Input,
            "a tour takes rules, a report and one goal to maximise or minimise, and no other expressions"
        );
        if !self.has_rules() && expressions.report.is_none() {
            return Ok(());
        }
        self.board.require_flat("an expression over a tour")?;
        self.program()?;
        ensure!(
            !(self.longest && self.has_rules()),
            Input,
            "rules cannot go with longest: write length = \"any\" and maximise = \"sum(visited(c) for c in cells)\""
        );
        ensure!(
            length.is_none_or(|length| !length.admits(1) || self.closed)
                && self.cells().nth(1).is_some(),
            Input,
            "rules are about a path's moves, and one cell has none: ask for two cells or more"
        );
        let uses = |words| Self::program_without(expressions, words).is_err();
        ensure!(
            self.board.wrap().is_none() || !uses(&["angle", "crossings", "area"]),
            Input,
            "moves on a wrapped board are not straight lines in the plane, so they have no angle, crossings or area"
        );
        ensure!(
            self.closed || !uses(&["area"]),
            Input,
            "only a circuit encloses an area: add closed = true"
        );
        Ok(())
    }
}
