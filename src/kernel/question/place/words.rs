//! What a puzzle's expressions can ask about a placement, and what its armies mean to them.
//!
//! Empty cells count as one more army in each placement, numbered after the real ones. It has the
//! blank symbol. The word `empty` is an army of its own after those, since it holds off the board too.

use std::rc::Rc;

use super::{Army, Direction, Puzzle};
use crate::kernel::board::{Board, Vector, quoted};
use crate::kernel::error::{Result, ensure};
use crate::kernel::evaluate::{self, Unknown};
use crate::kernel::expression::{Moves, Number, Program, Vocabulary};

/// The words for the placements of a puzzle that has several.
pub const PLACEMENTS: [&str; 4] = ["first", "second", "third", "fourth"];

/// What parts an army's name from the number of its placement, where each has a copy of it.
pub const COPY_MARK: char = '/';

const WORDS: [(&str, usize); 14] = [
    ("number", 1),
    ("symbol", 1),
    ("holds", 2),
    ("count", 1),
    ("count", 2),
    ("empty", 0),
    ("empty", 1),
    ("occupied", 1),
    ("attacks", 1),
    ("attacks", 2),
    ("attackers", 1),
    ("attackers", 2),
    ("attacked", 1),
    ("attacked", 2),
];

impl Army {
    /// The name that its copies in the other placements share.
    pub(crate) fn kind(&self) -> &str {
        self.name.split(COPY_MARK).next().unwrap_or_default()
    }

    /// Whether it has fewer moves than its piece.
    pub(crate) fn is_restricted(&self) -> bool {
        self.range.is_some() || !self.directions.is_empty()
    }

    pub(crate) fn moves(&self, board: &Board) -> Moves {
        let mut moves =
            self.piece.as_ref().map_or(Moves::default(), |piece| Moves::of(piece, board));
        let is_allowed = |&step: &Vector| {
            self.directions.is_empty()
                || Direction::of(step).is_some_and(|way| self.directions.contains(&way))
        };
        moves.leaps.retain(is_allowed);
        moves.rides.retain(is_allowed);
        Moves { range: self.range, ..moves }
    }
}

impl Puzzle {
    pub(crate) fn placement_count(&self) -> u8 {
        self.armies.iter().map(|army| army.placement.saturating_add(1)).fold(1, u8::max)
    }

    /// The armies of one placement, each with its place.
    pub(crate) fn armies_in(&self, placement: u8) -> impl Iterator<Item = (usize, &Army)> {
        self.armies.iter().enumerate().filter(move |army| army.1.placement == placement)
    }

    /// A different mark for each kind of army: its own symbol, or else its initial where that is
    /// free, with N for the knight.
    pub(crate) fn symbols(&self) -> Vec<String> {
        let given: Vec<_> =
            self.armies.iter().filter_map(|army| army.symbol.as_ref()).chain(&self.blank).collect();
        let mut marks: Vec<String> = Vec::new();
        for army in &self.armies {
            let name = if army.name.starts_with("knight") { "n" } else { &army.name };
            let initial = name.chars().next().filter(char::is_ascii_alphabetic).unwrap_or('x');
            let letters =
                [initial.to_ascii_uppercase(), initial.to_ascii_lowercase()].map(String::from);
            let mut free = letters.into_iter().chain((1..).map(|number| number.to_string()));
            let fresh = || free.find(|mark| !marks.contains(mark) && !given.contains(&mark));
            marks.extend(army.symbol.clone().or_else(fresh));
        }
        marks
    }

    /// What an empty cell shows.
    pub(crate) fn blank_symbol(&self) -> &str {
        self.blank.as_deref().unwrap_or(".")
    }

    /// The number on a cell with this army, or with none: its symbol if that is a whole number, or
    /// else the army's value, or else 0.
    pub(crate) fn number_of(&self, army: Option<usize>) -> Number {
        let army = army.map(|army| &self.armies[army]);
        let symbol = army.map_or(self.blank.as_ref(), |army| army.symbol.as_ref());
        let number = symbol.and_then(|symbol| symbol.parse::<i32>().ok());
        number.map_or(army.map_or(0.into(), |army| army.value.into()), |number| {
            i64::from(number).into()
        })
    }

    /// The placement that an army, or the army of empty cells, is in.
    pub(crate) fn placement_of(&self, army: usize) -> u8 {
        self.armies.get(army).map_or_else(
            || ((army - self.armies.len()) % PLACEMENTS.len()) as u8,
            |army| army.placement,
        )
    }

    /// The army of the word `empty`, in the first placement.
    pub(crate) fn nothing(&self) -> usize {
        self.armies.len() + PLACEMENTS.len()
    }

    /// An army's copy in a placement; or itself, if that is the first or has none.
    pub(crate) fn copy_in(&self, placement: u8, army: usize) -> usize {
        match self.armies.get(army) {
            _ if placement == 0 => army,
            Some(own) => self
                .armies_in(placement)
                .find(|copy| copy.1.kind() == own.kind())
                .map_or(army, |copy| copy.0),
            None => army - usize::from(self.placement_of(army)) + usize::from(placement),
        }
    }

    /// The army that has this symbol, or else this name.
    pub(crate) fn army_called(&self, symbols: &[String], text: &str) -> Result<usize> {
        let blank = if self.blank.is_some() { self.armies.len() } else { self.nothing() };
        let blank = (text == self.blank_symbol()).then_some(blank);
        let named = || self.armies.iter().position(|army| army.kind() == text);
        let found = symbols.iter().position(|symbol| symbol == text).or(blank).or_else(named);
        ensure!(
            found.is_some(),
            Input,
            "no army or symbol is called {}: choose from {} {}",
            quoted(text),
            symbols.join(" "),
            self.blank_symbol()
        );
        Ok(found.unwrap_or_default())
    }

    pub(crate) fn unknowns(&self) -> Result<Rc<[Unknown]>> {
        if self.expressions.unknowns.is_empty() {
            return Ok(Rc::default());
        }
        let moves =
            |army: usize| self.armies.get(army).map_or(Moves::default(), |x| x.moves(&self.board));
        evaluate::declare(&self.program()?, &self.board, &moves)
    }

    pub(crate) fn program(&self) -> Result<Rc<Program>> {
        let placements = PLACEMENTS.iter().take(self.placement_count().into());
        let words = WORDS.into_iter().chain(placements.map(|&word| (word, 1))).collect();
        let names = self.armies.iter().map(|army| army.name.clone());
        let armies = names.chain(self.blank.clone()).collect();
        Program::new(&self.expressions, &Vocabulary { words, armies })
    }

    /// Refuses what only expressions can speak of, where it does not fit the rest.
    pub(super) fn validate_words(&self) -> Result<()> {
        let placements = self.placement_count();
        ensure!(
            usize::from(placements) <= PLACEMENTS.len(),
            Input,
            "a puzzle may have {} placements",
            PLACEMENTS.len()
        );
        ensure!(
            self.rules.is_empty()
                || (placements == 1 && !self.armies.iter().any(Army::is_restricted)),
            Input,
            "with several placements, directions or a range, the rules must be expressions"
        );
        let symbols =
            self.armies.iter().filter_map(|army| Some((army.symbol.as_ref()?, army.kind())));
        let symbols: Vec<_> = symbols.chain(self.blank.iter().map(|blank| (blank, ""))).collect();
        for &(symbol, kind) in &symbols {
            let is_plain = !symbol.contains(|c: char| c.is_whitespace() || c.is_control());
            ensure!(
                is_plain && symbol != "." && (1..=8).contains(&symbol.chars().count()),
                Input,
                "{} cannot be a symbol: use 1 to 8 characters without a space, and keep the dot for an empty cell",
                quoted(symbol)
            );
            ensure!(
                symbols.iter().all(|other| other.0 != symbol || other.1 == kind),
                Input,
                "two armies have the symbol {symbol}: change one"
            );
        }
        if self.expressions.is_empty() {
            return Ok(());
        }
        ensure!(
            self.expressions.goal.is_none() || self.goal.is_some(),
            Input,
            "the goal does not say whether it is to be large or small"
        );
        ensure!(
            self.expressions
                .stages
                .as_ref()
                .is_none_or(|stages| self.goal.is_none() && stages.ways > 0),
            Input,
            "a question in two stages has no goal, and asks for one way or more"
        );
        self.program().map(drop)
    }
}
