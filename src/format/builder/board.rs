//! A model's board: what stands on its cells, what that attacks, and the board's lines and moves.

use std::ops::RangeInclusive;

use super::expr::{Expr, Form};
use super::{Array, Builder, TRUTHS, range_text};
use crate::kernel::board::{Board, Cell, Wrap};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::evaluate::{Evaluator, NoSolution, Value};
use crate::kernel::expression::{Expressions, Language, Program, Vocabulary};
use crate::kernel::question::Question;

/// The keys of the puzzle file that are about the board.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    board: Board,
    blocking: bool,
    /// Each is an inline table.
    armies: Vec<String>,
    numbers: Option<RangeInclusive<i64>>,
}

/// The pieces of one kind on a model's board.
#[derive(Clone, Debug)]
pub struct Pieces {
    builder: u64,
    /// Rules call the army by this, since a name could be one of the language's words.
    symbol: String,
}

fn toml_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A name such as `v1` would be taken for the unknown of that name.
pub(super) fn cell_text(cell: Cell) -> String {
    let layer = cell.layer().map_or(String::new(), |layer| format!(", {layer}"));
    format!("cell({}, {}{layer})", cell.row, cell.col)
}

impl Setting {
    pub fn has_occupants(&self) -> bool {
        !self.armies.is_empty() || self.numbers.is_some()
    }

    pub fn keys(&self) -> String {
        let mut keys = format!("board = \"{}\"\n", self.board);
        if !self.board.holes().is_empty() {
            let holes = self.board.holes().iter().map(|hole| format!("\"{hole}\""));
            keys += &format!("omit = [{}]\n", Vec::from_iter(holes).join(", "));
        }
        keys += match self.board.wrap() {
            Some(Wrap::Files) => "wrap = \"files\"\n",
            Some(Wrap::Ranks) => "wrap = \"ranks\"\n",
            Some(Wrap::Both) => "wrap = \"both\"\n",
            None => "",
        };
        if !self.blocking {
            keys += "blocking = false\n";
        }
        if !self.armies.is_empty() {
            keys += &format!("army = [{}]\n", self.armies.join(", "));
        }
        if let Some(numbers) = &self.numbers {
            keys += &format!("numbers = \"{}\"\n", range_text(numbers));
        }
        keys
    }

    /// The symbols of its armies. The puzzle reader finds any mistake in them.
    fn symbols(&self) -> Result<Vec<String>> {
        Ok(Question::from_puzzle(&self.keys())?.puzzle()?.symbols())
    }
}

impl Builder {
    /// Gives the model its one board. Without `blocking`, riders attack through pieces.
    ///
    /// ```
    /// use boardsat::{Builder, Expr, Options};
    ///
    /// let mut model = Builder::new();
    /// let cells = model.board("6".parse()?, true)?;
    /// let queens = model.pieces("queen", None, Some(6))?;
    /// for cell in cells {
    ///     model.require(model.holds(&queens, cell).implies(!model.attacked(cell, None)));
    /// }
    /// let counted = boardsat::count(&model.question()?, &Options::default())?;
    /// assert_eq!(counted.count, Some(4u32.into()));
    /// # Ok::<(), boardsat::Error>(())
    /// ```
    ///
    /// It returns the cells, rank by rank from a1.
    pub fn board(&mut self, board: Board, blocking: bool) -> Result<Vec<Cell>> {
        ensure!(self.setting.is_none(), Input, "this model has its board already");
        board.require_cells("a model")?;
        let cells = board.cells().collect();
        self.setting = Some(Setting { board, blocking, armies: Vec::new(), numbers: None });
        Ok(cells)
    }

    fn setting(&self) -> Result<&Setting> {
        self.setting.as_ref().ok_or_else(|| Error::input("give the model a board first"))
    }

    /// Adds an army of a `piece`, which may be `"pawn"` or `"stone"` too. No two pieces share a
    /// cell. Two armies of one piece need a `name` each. With no `count`, any number may stand.
    pub fn pieces(
        &mut self,
        piece: &str,
        name: Option<&str>,
        count: Option<u64>,
    ) -> Result<Pieces> {
        let mut setting = self.setting()?.clone();
        ensure!(setting.numbers.is_none(), Input, "a board holds pieces or numbers, and not both");
        let name = name.map_or(String::new(), |name| format!(", name = {}", toml_string(name)));
        let count = count.map_or(String::new(), |count| format!(", count = {count}"));
        setting.armies.push(format!("{{ piece = {}{name}{count} }}", toml_string(piece)));
        let symbol = setting.symbols()?.pop().unwrap_or_default();
        self.setting = Some(setting);
        Ok(Pieces { builder: self.id, symbol })
    }

    /// Writes a number of the range in every cell, in place of pieces. The answer's grid and
    /// picture show them. It returns them in the order of the cells.
    pub fn numbers(&mut self, range: RangeInclusive<i64>) -> Result<Vec<Expr>> {
        let mut setting = self.setting()?.clone();
        ensure!(!setting.has_occupants(), Input, "this board holds pieces or numbers already");
        setting.numbers = Some(range);
        setting.symbols()?;
        let cells = Vec::from_iter(setting.board.cells());
        self.setting = Some(setting);
        Ok(cells.into_iter().map(|cell| self.word("number", &[cell], None, false)).collect())
    }

    /// A variable for each cell, in their order: a number of the range, or with none a truth.
    /// Unlike other variables, these turn with the board.
    pub fn cell_variables(&mut self, range: Option<RangeInclusive<i64>>) -> Result<Vec<Expr>> {
        ensure!(
            range.as_ref().is_none_or(|range| !range.is_empty()),
            Input,
            "a variable has no value to take: its domain is empty"
        );
        let (builder, array) = (self.id, self.arrays.len());
        let variable = |(index, cell)| {
            let form = Form::Variable { builder, array, index, cell: Some(cell) };
            Expr::new(form, Vec::new(), range.is_none())
        };
        let variables = self.setting()?.board.cells().enumerate().map(variable).collect();
        let domain = range.as_ref().map_or(TRUTHS.into(), range_text);
        self.arrays.push(Array { domain, length: None });
        Ok(variables)
    }

    /// The language's word `name`, about some cells and perhaps an army.
    fn word(&self, name: &str, cells: &[Cell], army: Option<&Pieces>, is_truth: bool) -> Expr {
        let is_on_board = |cell| self.setting.as_ref().is_some_and(|own| own.board.contains(cell));
        if !cells.iter().copied().all(is_on_board) {
            return Expr::mistake("a cell is not on the model's board");
        }
        if army.is_some_and(|army| army.builder != self.id) {
            return Expr::mistake("the pieces belong to another model");
        }
        let army = army.map(|army| format!("'{}'", army.symbol));
        let arguments = Vec::from_iter(cells.iter().copied().map(cell_text).chain(army));
        let text = format!("{name}({})", arguments.join(", "));
        Expr::new(Form::Word { builder: self.id, text }, Vec::new(), is_truth)
    }

    /// One of these pieces stands on the cell.
    pub fn holds(&self, pieces: &Pieces, cell: Cell) -> Expr {
        self.word("holds", &[cell], Some(pieces), true)
    }

    /// Any piece stands on the cell.
    pub fn occupied(&self, cell: Cell) -> Expr {
        self.word("occupied", &[cell], None, true)
    }

    /// A piece stands on `from`, and attacks `to`.
    pub fn attacks(&self, from: Cell, to: Cell) -> Expr {
        self.word("attacks", &[from, to], None, true)
    }

    /// Some piece attacks the cell; or one of those that `by` names.
    pub fn attacked(&self, cell: Cell, by: Option<&Pieces>) -> Expr {
        self.word("attacked", &[cell], by, true)
    }

    /// The number of pieces that attack the cell; or of those that `by` names.
    pub fn attackers(&self, cell: Cell, by: Option<&Pieces>) -> Expr {
        Expr::number(["len(", "", ")"], vec![self.word("attackers", &[cell], by, false)])
    }

    /// The lists of cells that an expression of the puzzle language names on the board, such as
    /// `ranks`, `edges(knight)` or `[neighbours(c) for c in cells]`.
    pub fn cell_lists(&self, expression: &str) -> Result<Vec<Vec<Cell>>> {
        let (board, goal) = (&self.setting()?.board, Some(expression.to_string().into()));
        let expressions = Expressions { language: Language::LATEST, goal, ..Default::default() };
        let program = Program::new(&expressions, &Vocabulary::default())?;
        let mut evaluator = Evaluator::new(&program, board, &NoSolution);
        let value = program.goal.as_ref().map(|goal| evaluator.value(goal)).transpose()?;
        let cell = |value: &Value| value.point().ok()?.cell(board);
        value
            .and_then(|lists| items(&lists, |list| items(list, cell)))
            .ok_or_else(|| Error::input("the expression must give lists of the board's cells"))
    }
}

fn items<T>(list: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    if let Value::List(items) = list { items.iter().map(read).collect() } else { None }
}
