//! What a puzzle's data and named unknowns show on its board: clues, lines, tiles and steps.
//!
//! The shape of a value decides how it is shown, so no puzzle needs drawing instructions.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::answer::Answer;
use crate::kernel::board::{Board, Cell};
use crate::kernel::evaluate::{Domain, Evaluator, NoSolution, Value};
use crate::kernel::expression::{Expressions, Point, Program, Source, Vocabulary, words};
use crate::kernel::question::place::Puzzle;

/// The entries of a table that stand for no clue.
const BLANKS: [&str; 4] = [".", "-", "_", "?"];

/// What is drawn on one board.
#[derive(Clone, Default, PartialEq)]
pub struct Scene {
    pub labels: BTreeMap<Cell, String>,
    /// Lines from one cell's centre to another's.
    pub links: Vec<(Cell, Cell)>,
    /// Lines between two corners of the grid. A corner is named by the cell above and to its right.
    pub borders: Vec<(Cell, Cell)>,
    /// Sets of cells that do not overlap.
    pub tiles: Vec<Vec<Cell>>,
}

/// A solution's unknowns, as far as they lie on the board.
#[derive(Default)]
pub struct Drawn {
    pub scene: Scene,
    /// The states of a plan, each with its name.
    pub steps: Vec<(String, Scene)>,
    /// The unknowns that the scene's lines or tiles show in full.
    pub outlined: BTreeSet<String>,
}

fn items(value: &Value) -> &[Value] {
    if let Value::List(items) = value { items } else { &[] }
}

fn cell(value: &Value, board: &Board) -> Option<Cell> {
    value.point().ok().filter(|point| point.placement == 0)?.cell(board)
}

fn cells(value: &Value, board: &Board) -> Option<Vec<Cell>> {
    let Value::List(items) = value else { return None };
    items.iter().map(|item| cell(item, board)).collect()
}

fn corner(value: &Value, board: &Board) -> Option<Cell> {
    let Point { placement: Point::CORNER, axes: [_, row, col] } = value.point().ok()? else {
        return None;
    };
    let (row, col) = (u32::try_from(row).ok()?, u32::try_from(col).ok()?);
    (row <= board.rows() && col <= board.cols()).then(|| Cell::new(row, col))
}

fn pairs(list: &Value, end: impl Fn(&Value) -> Option<Cell>) -> Option<Vec<(Cell, Cell)>> {
    let pair = |item| if let [a, b] = items(item) { end(a).zip(end(b)) } else { None };
    items(list).iter().map(pair).collect()
}

/// Whether any expression of the puzzle has one of these words.
pub fn mentions(puzzle: &Puzzle, wanted: &[&str]) -> bool {
    puzzle.expressions.texts().flat_map(words).any(|word| wanted.contains(&word))
}

impl Scene {
    pub fn has_outlines(&self) -> bool {
        !(self.links.is_empty() && self.borders.is_empty() && self.tiles.is_empty())
    }

    fn label(&mut self, cell: Cell, text: &str) {
        let label = self.labels.entry(cell).or_default();
        label.extend([if label.is_empty() { "" } else { "," }, text]);
    }

    /// Adds a list of edges or of tiles. False if the value is neither.
    fn outline(&mut self, value: &Value, puzzle: &Puzzle) -> bool {
        let board = &puzzle.board;
        let tiles: Option<Vec<_>> = items(value).iter().map(|tile| cells(tile, board)).collect();
        let tiles = tiles.filter(|tiles| {
            let mut seen = BTreeSet::new();
            self.tiles.iter().chain(tiles).flatten().all(|cell| seen.insert(cell))
        });
        // Two cells are an edge, unless the puzzle cuts its board into dominoes.
        let links = pairs(value, |end| cell(end, board))
            .filter(|_| tiles.is_none() || !mentions(puzzle, &["tiling"]));
        match (pairs(value, |end| corner(end, board)), links, tiles) {
            _ if items(value).is_empty() => return false,
            (Some(borders), ..) => self.borders.extend(borders),
            (_, Some(links), _) => self.links.extend(links),
            (.., Some(tiles)) => self.tiles.extend(tiles),
            _ => return false,
        }
        true
    }

    /// Marks the cells that an unknown called `name` has, or is keyed by. False if there are none.
    fn mark(&mut self, name: &str, domain: &Domain, value: &Value, board: &Board) -> bool {
        let before = self.labels.len();
        match domain {
            Domain::Array(entries) => {
                for ((key, _), item) in entries.iter().zip(items(value)) {
                    match (cell(key, board), cell(item, board), item) {
                        (Some(_), _, Value::Truth(false) | Value::List(_)) => {}
                        (Some(at), _, Value::Truth(true)) => self.label(at, "X"),
                        (Some(at), ..) => self.label(at, &item.shown(board)),
                        (_, Some(at), _) => self.label(at, &key.shown(board)),
                        _ => {}
                    }
                }
            }
            Domain::Subsets(_) => {
                cells(value, board).into_iter().flatten().for_each(|at| self.label(at, "X"));
            }
            _ => cell(value, board).into_iter().for_each(|at| self.label(at, name)),
        }
        self.labels.len() > before
    }
}

/// One scene for each key of an array over numbers, if its items lie on the board.
fn steps(name: &str, domain: &Domain, value: &Value, puzzle: &Puzzle) -> Vec<(String, Scene)> {
    let Domain::Array(entries) = domain else { return Vec::new() };
    let (mut steps, mut has_any) = (Vec::new(), false);
    for ((key, inner), item) in entries.iter().zip(items(value)) {
        let (Value::Number(time), Domain::Array(_) | Domain::Subsets(_)) = (key, inner) else {
            return Vec::new();
        };
        let mut scene = Scene::default();
        has_any |= scene.outline(item, puzzle) || scene.mark(name, inner, item, &puzzle.board);
        steps.push((format!("{name}[{time}]"), scene));
    }
    // A plan that ends early waits in its last state.
    while matches!(&steps[..], [.., before, last] if before.1 == last.1) {
        steps.pop();
    }
    if has_any { steps } else { Vec::new() }
}

impl Drawn {
    /// Empty unless the answer has values, and its board is flat.
    pub fn of(puzzle: &Puzzle, answer: &Answer) -> Self {
        let values = answer.placement.values.as_ref();
        let read = values.filter(|_| puzzle.board.is_flat()).and_then(|values| {
            let (program, unknowns) = (puzzle.program().ok()?, puzzle.unknowns().ok()?);
            let mut evaluator = Evaluator::new(&program, &puzzle.board, &NoSolution);
            evaluator.assign(&unknowns, values).ok()?;
            Some((evaluator.assigned().to_vec(), unknowns))
        });
        let (mut drawn, (values, unknowns)) = (Self::default(), read.unwrap_or_default());
        for (unknown, value) in unknowns.iter().zip(&values) {
            let (name, domain) = (&unknown.name, &unknown.domain);
            let steps = steps(name, domain, value, puzzle);
            let has_subsets = |entries: &[(Value, Domain)]| {
                entries.iter().all(|entry| matches!(entry.1, Domain::Subsets(_)))
            };
            let is_subset = matches!(domain, Domain::Subsets(_));
            if (is_subset || matches!(domain, Domain::Array(entries) if has_subsets(entries)))
                && drawn.scene.outline(value, puzzle)
            {
                drawn.outlined.extend(is_subset.then(|| name.clone()));
            } else if steps.is_empty() {
                drawn.scene.mark(name, domain, value, &puzzle.board);
            } else if drawn.steps.is_empty() {
                drawn.steps = steps;
            }
        }
        drawn
    }
}

/// The tables that have the board's shape, without their blank entries.
#[derive(Default)]
pub struct Clues {
    /// The marks of the one table that the rules cut into `regions`, if there is just one.
    pub regions: BTreeMap<Cell, String>,
    /// The entries of the one other table, if there is just one.
    pub entries: BTreeMap<Cell, String>,
}

/// The name and the entries of a definition, if it is a table of the board's shape.
fn table(source: &Source, board: &Board) -> Option<(String, BTreeMap<Cell, String>)> {
    let (name, _) = source.text.split_once(" = [[")?;
    let (define, goal) = (vec![source.clone()], Some(name.to_string().into()));
    let expressions = Expressions { define, goal, ..Expressions::default() };
    let program = Program::new(&expressions, &Vocabulary::default()).ok()?;
    let rows = Evaluator::new(&program, board, &NoSolution).value(program.goal.as_ref()?).ok()?;
    let is_even = |row: &Value| items(row).len() == board.cols() as usize;
    (items(&rows).len() == board.rows() as usize && items(&rows).iter().all(is_even))
        .then_some(())?;
    let entry = |cell: Cell| {
        let row = &items(&rows)[(board.rows() - 1 - cell.row) as usize];
        let text = items(row)[cell.col as usize].shown(board);
        (!BLANKS.contains(&&*text)).then_some((cell, text))
    };
    Some((name.into(), board.cells().filter_map(entry).collect()))
}

impl Clues {
    pub fn of(puzzle: &Puzzle) -> Self {
        let definitions = puzzle.expressions.define.iter().filter(|_| puzzle.board.is_flat());
        let tables = definitions.filter_map(|source| table(source, &puzzle.board));
        let (regions, entries): (Vec<_>, Vec<_>) = tables.partition(|(name, _)| {
            puzzle.expressions.texts().any(|text| text.contains(&format!("regions({name})")))
        });
        let only = |tables: Vec<_>| <[_; 1]>::try_from(tables).map(|[(_, table)]| table);
        Self {
            regions: only(regions).unwrap_or_default(),
            entries: only(entries).unwrap_or_default(),
        }
    }
}
