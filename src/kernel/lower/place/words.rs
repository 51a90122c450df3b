//! The words for a placement, as bits of a model over its spots.
//!
//! Attacks are found by looking outwards from the attacked cell, against each army's moves.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Layout;
use crate::kernel::board::Vector;
use crate::kernel::expression::{Moves, Outcome, Point, Relation, fault};
use crate::kernel::lower::expression::{Compiler, Guarded, Subject, Value};
use crate::kernel::model::{Bit, Model};
use crate::kernel::question::place::{PLACEMENTS, Puzzle, Rule};

pub struct Spots<'a> {
    pub puzzle: &'a Puzzle,
    layout: &'a Layout,
    symbols: Vec<String>,
    /// Those of the armies, then that of an empty cell, then the dot if that is another.
    texts: Vec<Arc<str>>,
    moves: Vec<Moves>,
    /// The armies that have fixed pieces.
    with_fixed: Vec<usize>,
    /// "The cell has a piece", for each placement and place of the rectangle.
    occupied: Vec<Bit>,
    /// What `number` and `symbol` have given.
    contents: RefCell<FxHashMap<(&'static str, Point), Value>>,
    /// "The first piece from this cell on, by this step, is of one of these armies."
    nearest: RefCell<FxHashMap<Sight, Bit>>,
    /// The sets of armies whose attacks the rules have asked about.
    pub attacking: RefCell<BTreeSet<Vec<usize>>>,
    /// What stands in for some of the model's rules, once the compiler has finished.
    pub recognised: RefCell<Vec<Rule>>,
}

/// A cell, a step from it, and some armies.
type Sight = (Point, Vector, Vec<usize>);

impl<'a> Spots<'a> {
    pub fn new(puzzle: &'a Puzzle, layout: &'a Layout, model: &mut Model) -> Self {
        let (board, symbols) = (&puzzle.board, puzzle.symbols());
        let texts = symbols.iter().chain(&puzzle.blank).map(String::as_str).chain(["."]);
        let mut spots = Self {
            puzzle,
            layout,
            texts: texts.map(Arc::from).collect(),
            symbols,
            moves: puzzle.armies.iter().map(|army| army.moves(board)).collect(),
            with_fixed: (0..puzzle.armies.len())
                .filter(|&at| !puzzle.armies[at].fixed.is_empty())
                .collect(),
            occupied: vec![Bit::FALSE; usize::from(puzzle.placement_count()) * board.area()],
            contents: RefCell::default(),
            nearest: RefCell::default(),
            attacking: RefCell::default(),
            recognised: RefCell::default(),
        };
        for placement in 0..puzzle.placement_count() {
            for cell in board.cells() {
                let bits = puzzle
                    .armies_in(placement)
                    .map(|army| spots.spot(army.0, Point::of(cell, board)));
                let bits: Vec<_> = bits.filter(|&bit| bit != Bit::FALSE).collect();
                if !bits.contains(&Bit::TRUE) {
                    model.exclude(&bits, puzzle.filled);
                }
                let place = usize::from(placement) * board.area() + board.index(cell);
                spots.occupied[place] = if puzzle.filled { Bit::TRUE } else { model.or(bits) };
            }
        }
        spots
    }

    /// "A piece of this real army stands there", in the army's own placement.
    pub fn spot(&self, index: usize, point: Point) -> Bit {
        let (puzzle, army) = (self.puzzle, &self.puzzle.armies[index]);
        let Some(cell) = point.cell(&puzzle.board).filter(|&cell| army.may_stand_on(cell)) else {
            return Bit::FALSE;
        };
        let rivals = self.with_fixed.iter().map(|&other| (other, &puzzle.armies[other]));
        let mut rivals = rivals.filter(|other| other.1.placement == army.placement);
        match rivals.find(|other| other.1.fixed.contains(&cell)) {
            Some((owner, _)) => (owner == index).into(),
            None => self.layout.piece_on(index, cell).into(),
        }
    }

    pub fn is_occupied(&self, point: Point) -> Bit {
        let board = &self.puzzle.board;
        let place = |cell| usize::from(point.placement) * board.area() + board.index(cell);
        point.cell(board).map_or(Bit::FALSE, |cell| self.occupied[place(cell)])
    }

    /// The same as [`Self::spot`], for the armies of empty cells too.
    fn has(&self, army: usize, point: Point) -> Bit {
        match army.checked_sub(self.puzzle.armies.len()) {
            None => self.spot(army, point),
            Some(_) if point.cell(&self.puzzle.board).is_none() => {
                (army >= self.puzzle.nothing()).into()
            }
            Some(_) => {
                !self.is_occupied(Point { placement: self.puzzle.placement_of(army), ..point })
            }
        }
    }

    /// The armies that a value names, as seen from a placement.
    fn armies(&self, what: &Value, placement: u8) -> Outcome<Vec<usize>> {
        let puzzle = self.puzzle;
        let mut armies = match what {
            Value::Army(army) => vec![puzzle.copy_in(placement, *army)],
            Value::Text(text) => {
                vec![puzzle.copy_in(placement, puzzle.army_called(&self.symbols, text)?)]
            }
            Value::Number(number) => {
                let real = puzzle.armies_in(placement).map(|army| army.0);
                let real = real.filter(|&army| puzzle.number_of(Some(army)) == *number);
                let blank = puzzle.armies.len() + usize::from(placement);
                real.chain((puzzle.number_of(None) == *number).then_some(blank)).collect()
            }
            Value::List(_) if what.fixed_items().is_ok() => {
                let each = what.fixed_items()?.iter().map(|item| self.armies(&item.0, placement));
                each.collect::<Outcome<Vec<_>>>()?.concat()
            }
            _ => return Err(what.unlike("an army, a symbol, a number or a list of them")),
        };
        armies.sort_unstable();
        armies.dedup();
        Ok(armies)
    }

    /// Off the board there is nothing, and the number 0.
    pub fn holds(&self, compiler: &mut Compiler, point: Point, what: &Value) -> Outcome<Bit> {
        let mut holds = match what {
            Value::Army(army) => self.has(self.puzzle.copy_in(point.placement, *army), point),
            _ => {
                let armies = self.armies(what, point.placement)?;
                compiler.model.or(armies.into_iter().map(|army| self.has(army, point)))
            }
        };
        if point.cell(&self.puzzle.board).is_none() {
            let is_zero = |what: &Value| *what == Value::whole(0);
            if is_zero(what)
                || what.fixed_items().is_ok_and(|all| all.iter().any(|x| is_zero(&x.0)))
            {
                holds = Bit::TRUE;
            }
            if holds == Bit::TRUE {
                compiler.note_new_meaning("a cell off the board was not empty")?;
            }
        }
        Ok(holds)
    }

    /// The number or the symbol on a cell. Off the board they are 0 and a dot.
    fn content(&self, compiler: &mut Compiler, word: &'static str, point: Point) -> Outcome<Value> {
        if let Some(value) = self.contents.borrow().get(&(word, point)) {
            return Ok(value.clone());
        }
        let (puzzle, is_number) = (self.puzzle, word == "number");
        if point.cell(&puzzle.board).is_none() {
            return Ok(if is_number {
                Value::whole(0)
            } else {
                Value::Text(self.texts[self.texts.len() - 1].clone())
            });
        }
        let value = |army: Option<usize>| match is_number {
            true => Value::Number(puzzle.number_of(army)),
            false => Value::Text(self.texts[army.unwrap_or(self.symbols.len())].clone()),
        };
        let cases = puzzle
            .armies_in(point.placement)
            .map(|army| (value(Some(army.0)), self.spot(army.0, point)));
        let value =
            compiler.merge(cases.chain([(value(None), !self.is_occupied(point))]).collect())?;
        self.contents.borrow_mut().insert((word, point), value.clone());
        Ok(value)
    }

    /// Each cell that moves reach from a point, with the condition that the way there is clear.
    /// With `sign` at -1, each cell from which they reach it.
    fn ways(&self, model: &mut Model, point: Point, army: usize, sign: i32) -> Vec<(Point, Bit)> {
        let (board, moves) = (&self.puzzle.board, &self.moves[army]);
        let mut ways = Vec::from_iter(
            moves.landings(point, sign, board).into_iter().map(|to| (to, Bit::TRUE)),
        );
        for &ride in &moves.rides {
            let mut passed = Vec::new();
            for other in moves.ride(point, ride * sign, board) {
                ways.push((other, model.all(passed.iter().copied())));
                passed.extend(self.puzzle.blocking.then(|| !self.is_occupied(other)));
            }
        }
        ways
    }

    /// The cells that the piece on a point attacks or, with `sign` at -1, those whose pieces attack
    /// it. Only pieces of these armies count.
    pub fn attacks(
        &self,
        compiler: &mut Compiler,
        point: Point,
        armies: &[usize],
        sign: i32,
    ) -> Outcome<Vec<Guarded>> {
        // Armies that share a way are joined first, so that the way is one gate for them all.
        let mut movers: BTreeMap<(Point, Bit), Vec<Bit>> = BTreeMap::new();
        for &army in armies.iter().filter(|_| point.cell(&self.puzzle.board).is_some()) {
            let point = Point { placement: self.puzzle.placement_of(army), ..point };
            for (other, is_clear) in self.ways(&mut compiler.model, point, army, sign) {
                let piece = self.spot(army, if sign > 0 { point } else { other });
                movers.entry((other, is_clear)).or_default().push(piece);
            }
            compiler.spend(movers.len())?;
        }
        let (model, mut attacks) = (&mut compiler.model, BTreeMap::new());
        for ((other, is_clear), pieces) in movers {
            let is_piece = model.or(pieces);
            let (known, more) =
                (attacks.entry(other).or_insert(Bit::FALSE), model.and(is_piece, is_clear));
            *known = model.or([*known, more]);
        }
        let attacks = attacks.into_iter().filter(|attack| attack.1 != Bit::FALSE);
        Ok(attacks.map(|(other, bit)| (Value::Cell(other), bit)).collect())
    }

    /// Whether any of these armies attacks a point. It takes far fewer gates than the attackers do.
    pub fn is_attacked(
        &self,
        compiler: &mut Compiler,
        point: Point,
        armies: &[usize],
    ) -> Outcome<Bit> {
        let (puzzle, board) = (self.puzzle, &self.puzzle.board);
        let is_plain = |&army: &usize| {
            self.moves[army].range.is_none() && puzzle.placement_of(army) == point.placement
        };
        if board.wrap().is_some() || point.cell(board).is_none() || !armies.iter().all(is_plain) {
            let attackers = self.attacks(compiler, point, armies, -1)?;
            return Ok(compiler.model.or(attackers.into_iter().map(|attacker| attacker.1)));
        }
        let (mut threats, mut riders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for &army in armies {
            let leapers = self.moves[army].landings(point, -1, board);
            threats.extend(leapers.into_iter().map(|from| self.spot(army, from)));
            self.moves[army]
                .rides
                .iter()
                .for_each(|&ride| riders.entry(-ride).or_default().push(army));
        }
        for (step, riders) in riders {
            let line: Vec<_> = point.ray(step, board).collect();
            compiler.spend(line.len())?;
            // Where every piece rides this way, a blocker attacks whatever it shields.
            if !puzzle.blocking || riders.len() == puzzle.armies_in(point.placement).count() {
                threats.extend(
                    line.iter()
                        .flat_map(|&other| riders.iter().map(move |&army| self.spot(army, other))),
                );
                continue;
            }
            let (model, mut seen) = (&mut compiler.model, Bit::FALSE);
            for &other in line.iter().rev() {
                let mut nearest = self.nearest.borrow_mut();
                seen = *nearest.entry((other, step, riders.clone())).or_insert_with(|| {
                    let is_rider = model.or(riders.iter().map(|&army| self.spot(army, other)));
                    let from_behind = model.and(seen, !self.is_occupied(other));
                    model.or([is_rider, from_behind])
                });
            }
            threats.push(seen);
        }
        Ok(compiler.model.or(threats))
    }

    /// The real armies that `by` names, or all those of the point's placement.
    fn attacking(&self, point: Point, by: &[Value]) -> Outcome<Vec<usize>> {
        let mut armies = match by {
            [what] => self.armies(what, point.placement)?,
            _ => self.puzzle.armies_in(point.placement).map(|army| army.0).collect(),
        };
        armies.retain(|&army| army < self.puzzle.armies.len());
        self.attacking.borrow_mut().insert(armies.clone());
        Ok(armies)
    }

    /// How many items of a list are cells that hold `what`, or else are equal to it.
    fn count(&self, compiler: &mut Compiler, what: &Value, list: &Value) -> Outcome<Value> {
        let mut bits = Vec::new();
        for (item, is_there) in compiler.items(list)?.iter() {
            let counts = match item {
                Value::Cell(point) if !matches!(what, Value::Cell(_)) => {
                    self.holds(compiler, *point, what)?
                }
                Value::Choice(cases)
                    if cases[0].0.point().is_ok() && what.point().is_err() && !what.varies() =>
                {
                    let holds = compiler.word("holds", &[item.clone(), what.clone()])?;
                    compiler.truth(&holds)?
                }
                _ if item.is_list() && !matches!(what, Value::List(_)) => {
                    fault!(
                        "this counts among cells, and was given lists of them: write count(..., line) for line in ..., or flatten(...)"
                    )
                }
                _ => compiler.relate(Relation::Equal, item, what)?,
            };
            bits.push(compiler.model.and(counts, *is_there));
        }
        compiler.count(bits)
    }

    fn about_cell(
        &self,
        compiler: &mut Compiler,
        word: &'static str,
        point: Point,
        rest: &[Value],
    ) -> Outcome<Value> {
        Ok(match (word, rest) {
            ("number" | "symbol", []) => self.content(compiler, word, point)?,
            ("holds", [what]) => Value::Truth(self.holds(compiler, point, what)?),
            ("empty", []) => {
                Value::Truth(self.holds(compiler, point, &Value::Army(self.puzzle.nothing()))?)
            }
            ("occupied", []) => Value::Truth(self.is_occupied(point)),
            ("attacks", [target]) => {
                let target = target.point()?;
                let attacks = self.attacks(compiler, point, &self.attacking(point, &[])?, 1)?;
                let hits = attacks
                    .into_iter()
                    .filter(|attack| attack.0.point().is_ok_and(|to| to.axes == target.axes));
                Value::Truth(compiler.model.or(hits.map(|hit| hit.1)))
            }
            ("attacks", []) => {
                Value::guarded(self.attacks(compiler, point, &self.attacking(point, rest)?, 1)?)
            }
            ("attackers", by) => {
                Value::guarded(self.attacks(compiler, point, &self.attacking(point, by)?, -1)?)
            }
            ("attacked", by) => {
                Value::Truth(self.is_attacked(compiler, point, &self.attacking(point, by)?)?)
            }
            _ => match PLACEMENTS.iter().position(|&name| name == word) {
                Some(placement) => Value::Cell(Point { placement: placement as u8, ..point }),
                None => fault!("these arguments do not suit {word}"),
            },
        })
    }
}

impl Subject for Spots<'_> {
    fn word(
        &self,
        compiler: &mut Compiler,
        word: &'static str,
        arguments: &[Value],
    ) -> Outcome<Value> {
        let puzzle = self.puzzle;
        let placement = || PLACEMENTS.iter().position(|&name| name == word);
        match (word, arguments) {
            ("empty", []) => Ok(Value::Army(puzzle.nothing())),
            ("count", [list]) if list.is_list() => {
                let items = compiler.items(list)?;
                let truths = compiler.truths(&items)?;
                compiler.count(truths)
            }
            ("count", [what]) => self.count(
                compiler,
                what,
                &Value::list(
                    puzzle.board.cells().map(|cell| Value::Cell(Point::of(cell, &puzzle.board))),
                ),
            ),
            ("count", [list @ Value::List(_), what]) if !matches!(what, Value::List(_)) => {
                self.count(compiler, what, list)
            }
            ("count", [what, list]) => self.count(compiler, what, list),
            (_, [Value::Cell(point), rest @ ..]) => self.about_cell(compiler, word, *point, rest),
            (_, [Value::Army(army)]) if let Some(placement) = placement() => {
                Ok(Value::Army(puzzle.copy_in(placement as u8, *army)))
            }
            // A word for a cell goes through a list of cells.
            (_, [list, rest @ ..]) if list.is_list() => {
                let mut items = Vec::new();
                for (item, is_there) in compiler.items(list)?.iter() {
                    items.push((
                        compiler.word(word, &[std::slice::from_ref(item), rest].concat())?,
                        *is_there,
                    ));
                }
                Ok(Value::guarded(items))
            }
            (_, [other, ..]) => Err(other.unlike("a cell")),
            (_, []) => fault!("{word} needs a cell"),
        }
    }

    fn members(&self, army: usize) -> Vec<Guarded> {
        let placement = self.puzzle.placement_of(army);
        let points = self
            .puzzle
            .board
            .cells()
            .map(|cell| Point { placement, ..Point::of(cell, &self.puzzle.board) });
        let members = points.map(|point| (Value::Cell(point), self.has(army, point)));
        members.filter(|member| member.1 != Bit::FALSE).collect()
    }

    fn moves(&self, army: usize) -> Moves {
        self.moves.get(army).cloned().unwrap_or_default()
    }

    fn symbols(&self) -> &[Arc<str>] {
        &self.texts
    }

    fn finish(&self, compiler: &mut Compiler) -> Outcome<()> {
        self.recognised.replace(super::recognise::attack_rules(self, compiler)?);
        Ok(())
    }
}
