//! The library's builder. A cell is `[row, col]` or `[row, col, layer]`.

use boardsat::{Cell, Question};
use pyo3::prelude::*;

use crate::expr::{Expr, Operand, checked};
use crate::{InputError, raised};

fn cell(axes: Vec<u32>) -> PyResult<Cell> {
    match axes[..] {
        [row, col] => Ok(Cell::new(row, col)),
        [row, col, layer] => Ok(Cell::new(row, col).in_layer(layer)),
        _ => Err(InputError::new_err("a cell is (row, col), or (row, col, layer)")),
    }
}

fn axes(cells: Vec<Cell>) -> Vec<Vec<u32>> {
    let axes = |cell: Cell| [cell.row, cell.col].into_iter().chain(cell.layer()).collect();
    cells.into_iter().map(axes).collect()
}

fn wrapped(all: boardsat::Result<Vec<boardsat::Expr>>) -> PyResult<Vec<Expr>> {
    Ok(all.map_err(raised)?.into_iter().map(Expr).collect())
}

#[pyclass(frozen, module = "boardsat._native")]
pub struct Pieces(boardsat::Pieces);

#[pyclass(module = "boardsat._native")]
pub struct Builder(boardsat::Builder);

#[pymethods]
impl Builder {
    #[new]
    fn new() -> Self {
        Self(boardsat::Builder::new())
    }

    fn integer(&mut self, least: i64, most: i64) -> PyResult<Expr> {
        // The builder would keep the mistake, and a model must outlive an exception.
        checked(boardsat::Builder::new().integer(least..=most))?;
        Ok(Expr(self.0.integer(least..=most)))
    }

    fn one_of(&mut self, values: Vec<i64>) -> PyResult<Expr> {
        checked(boardsat::Builder::new().one_of(&values))?;
        Ok(Expr(self.0.one_of(&values)))
    }

    fn truth(&mut self) -> Expr {
        Expr(self.0.truth())
    }

    fn require(&mut self, truths: Vec<Operand>) -> PyResult<()> {
        checked(boardsat::Expr::all(truths.iter().map(|truth| &truth.0)))?;
        truths.into_iter().for_each(|truth| self.0.require(truth));
        Ok(())
    }

    fn maximise(&mut self, goal: Operand) {
        self.0.maximise(goal);
    }

    fn minimise(&mut self, goal: Operand) {
        self.0.minimise(goal);
    }

    fn automaton(
        &mut self,
        items: Vec<Operand>,
        start: i64,
        transitions: Vec<[i64; 3]>,
        accepting: Vec<i64>,
    ) -> PyResult<Expr> {
        checked(self.0.automaton(items, start, &transitions, &accepting))
    }

    #[getter]
    fn id(&self) -> u64 {
        self.0.id()
    }

    fn puzzle(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.0.puzzle()).map_err(raised)
    }

    /// Takes the board that these keys of a puzzle file state, and gives its cells.
    fn board(&mut self, keys: &str, blocking: bool) -> PyResult<Vec<Vec<u32>>> {
        match Question::from_puzzle(&format!("{keys}\nsymbols = 'X .'")).map_err(raised)? {
            Question::Puzzle(puzzle) => {
                self.0.board(puzzle.board, blocking).map(axes).map_err(raised)
            }
            _ => Err(InputError::new_err("these keys state no board")),
        }
    }

    fn pieces(&mut self, piece: &str, name: Option<&str>, count: Option<u64>) -> PyResult<Pieces> {
        self.0.pieces(piece, name, count).map(Pieces).map_err(raised)
    }

    fn numbers(&mut self, least: i64, most: i64) -> PyResult<Vec<Expr>> {
        wrapped(self.0.numbers(least..=most))
    }

    fn cell_variables(&mut self, ends: Option<(i64, i64)>) -> PyResult<Vec<Expr>> {
        wrapped(self.0.cell_variables(ends.map(|(least, most)| least..=most)))
    }

    fn holds(&self, pieces: &Pieces, at: Vec<u32>) -> PyResult<Expr> {
        checked(self.0.holds(&pieces.0, cell(at)?))
    }

    fn occupied(&self, at: Vec<u32>) -> PyResult<Expr> {
        checked(self.0.occupied(cell(at)?))
    }

    fn attacks(&self, from: Vec<u32>, to: Vec<u32>) -> PyResult<Expr> {
        checked(self.0.attacks(cell(from)?, cell(to)?))
    }

    fn attacked(&self, at: Vec<u32>, by: Option<&Pieces>) -> PyResult<Expr> {
        checked(self.0.attacked(cell(at)?, by.map(|by| &by.0)))
    }

    fn attackers(&self, at: Vec<u32>, by: Option<&Pieces>) -> PyResult<Expr> {
        checked(self.0.attackers(cell(at)?, by.map(|by| &by.0)))
    }

    fn cell_lists(&self, expression: &str) -> PyResult<Vec<Vec<Vec<u32>>>> {
        Ok(self.0.cell_lists(expression).map_err(raised)?.into_iter().map(axes).collect())
    }
}
