//! The questions that the SAT path puts to the solver.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::polynomial::add_shifted;
use crate::kernel::board::Cell;
use crate::kernel::constraint::{System, Var};
use crate::kernel::error::{Result, ensure};
use crate::kernel::lower::ponder::{
    kings_system, queens_system, require_kings_size, require_queens_size,
};
use crate::run::Run;
use crate::sat::encode::ponder::chosen;
use crate::sat::solver::{Purpose, Solver, for_each_model, new_solver};

type VisitCells<'a> = &'a mut dyn FnMut(Vec<Cell>) -> Result<ControlFlow<()>>;

fn solver_for(system: &System, run: &Run) -> Result<Box<dyn Solver>> {
    let mut solver = new_solver(run, Purpose::Enumerate)?;
    system.add_to(&mut *solver);
    Ok(solver)
}

/// Visits the occupied cells of each model. All have equally many, so forbidding those cells
/// together blocks that model alone.
fn for_each_choice(solver: &mut dyn Solver, cells: &[Cell], visit: VisitCells) -> Result<()> {
    while let Some(model) = solver.solve()? {
        if visit(chosen(cells, &model))?.is_break() {
            break;
        }
        let occupied = Var::all(cells.len() as u32).filter(|&variable| model.holds(variable));
        solver.add_clause(&occupied.map(Var::negative).collect::<Vec<_>>());
    }
    Ok(())
}

/// The model-counting loop: entry k is the number of ways to place k kings, up to `most`.
pub fn counts(cells: &[Cell], most: usize, run: &Run) -> Result<Vec<BigUint>> {
    let mut solver = solver_for(&kings_system(cells, None), run)?;
    let variables: Vec<Var> = Var::all(cells.len() as u32).collect();
    let mut counts = Vec::new();
    for_each_model(&mut *solver, &variables, &mut |model| {
        let kings = variables.iter().filter(|&&variable| model.holds(variable)).count();
        add_shifted(&mut counts, &[BigUint::from(1u8)], kings, most);
        Ok(ControlFlow::Continue(()))
    })?;
    ensure!(!counts.is_empty(), Failed, "the solver finds no model, but placing no king is one");
    Ok(counts)
}

pub fn for_each_arrangement(
    cells: &[Cell],
    kings: u32,
    run: &Run,
    visit: VisitCells,
) -> Result<()> {
    require_kings_size(cells.len(), kings)?;
    for_each_choice(&mut *solver_for(&kings_system(cells, Some(kings)), run)?, cells, visit)
}

/// The cells that no kept queen attacks, or `None` if some free rank or file has none.
fn open_cells(size: u32, kept: &[Cell], allows: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
    let attacks = |queen: &Cell, cell: Cell| {
        let (rows, cols) = (queen.row.abs_diff(cell.row), queen.col.abs_diff(cell.col));
        rows == 0 || cols == 0 || rows == cols
    };
    let rows = (0..size).filter(|&row| kept.iter().all(|queen| queen.row != row));
    let cells = rows.flat_map(|row| (0..size).map(move |col| Cell::new(row, col)));
    let is_open = |&cell: &Cell| allows(cell) && !kept.iter().any(|queen| attacks(queen, cell));
    let open: Vec<Cell> = cells.filter(is_open).collect();
    let lines =
        |place: fn(&Cell) -> u32| open.iter().chain(kept).map(place).collect::<BTreeSet<_>>().len();
    (lines(|cell| cell.row) == size as usize && lines(|cell| cell.col) == size as usize)
        .then_some(open)
}

fn files_of(kept: &[Cell], added: &[Cell]) -> Vec<u32> {
    let mut queens = [kept, added].concat();
    queens.sort_unstable();
    queens.iter().map(|queen| queen.col).collect()
}

/// Visits the files of each placement that has the kept queens, and the others on allowed cells.
pub fn for_each_completion(
    size: u32,
    kept: &[Cell],
    allows: impl Fn(Cell) -> bool,
    run: &Run,
    visit: &mut dyn FnMut(&[u32]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let Some(cells) = open_cells(size, kept, allows) else { return Ok(()) };
    let mut solver = solver_for(&queens_system(&cells), run)?;
    for_each_choice(&mut *solver, &cells, &mut |added| visit(&files_of(kept, &added)))
}

/// A placement with the kept queens, other than `old`. The variables are shuffled, which varies
/// the model of any solver.
pub fn refill(
    size: u32,
    kept: &[Cell],
    old: Option<&[u32]>,
    random: &mut Xoshiro256PlusPlus,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    require_queens_size(size)?;
    let Some(mut cells) = open_cells(size, kept, |_| true) else { return Ok(None) };
    cells.shuffle(random);
    let mut solver = solver_for(&queens_system(&cells), run)?;
    if let Some(old) = old {
        let stayed = cells
            .iter()
            .zip(Var::all(cells.len() as u32))
            .filter(|(cell, _)| old[cell.row as usize] == cell.col);
        solver.add_clause(&stayed.map(|(_, variable)| variable.negative()).collect::<Vec<_>>());
    }
    Ok(solver.solve()?.map(|model| files_of(kept, &chosen(&cells, &model))))
}
