//! The general placement question: armies, rules and an objective.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Direction, Fraction, Limits, Region, Rule, Scoring};
use crate::kernel::board::{Board, Cell, Piece, Symmetry, Transform, Vector, quoted};
use crate::kernel::error::{Result, ensure};
use crate::kernel::expression::Expressions;

/// Armies in one puzzle.
pub const MAX_ARMIES: usize = 64;
/// The same, if each has a symbol: the numbers that a cell may hold.
pub const MAX_SYMBOLS: usize = 250;

/// Which end of the total value is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// As much as possible.
    Most,
    /// As little as possible.
    Fewest,
}

/// Pieces of one kind, which are not told apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Army {
    /// What answers call it.
    pub name: String,
    /// `None` is a stone, which takes up a cell and attacks nothing.
    pub piece: Option<Piece>,
    /// How many pieces, the fixed ones included.
    pub count: Limits,
    /// An earlier army that has as many pieces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_many_as: Option<usize>,
    /// Cells that must hold one of the pieces.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub fixed: BTreeSet<Cell>,
    /// Where the pieces may stand.
    #[serde(default, skip_serializing_if = "Region::is_whole")]
    pub within: Region,
    /// What each piece adds to the objective.
    pub value: Fraction,
    /// What shows its pieces in a grid. The default is made from its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// Which of the puzzle's placements it is in, from 0. Pieces of different ones never meet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) placement: u8,
    /// If there are any, it attacks in these alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) directions: BTreeSet<Direction>,
    /// The most steps in a ride.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) range: Option<u32>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Army {
    /// Any number of pieces, anywhere, each worth 1.
    pub fn new(name: String, piece: Option<Piece>) -> Self {
        Self {
            name,
            piece,
            count: Limits::default(),
            as_many_as: None,
            fixed: BTreeSet::new(),
            within: Region::default(),
            value: Fraction::ONE,
            symbol: None,
            placement: 0,
            directions: BTreeSet::new(),
            range: None,
        }
    }

    pub(crate) fn piece_name(&self) -> String {
        match self.piece.as_ref().map_or("stone".into(), Piece::to_string) {
            name if name == "ferz" && self.directions == Direction::OF_PAWN.into() => "pawn".into(),
            name => name,
        }
    }

    /// A leap that is the first step of a ride adds nothing, and is left out.
    pub(crate) fn leaps(&self, board: &Board) -> Vec<Vector> {
        let mut leaps = self.piece.as_ref().map_or(Vec::new(), |piece| piece.leap_vectors(board));
        let rides = self.rides(board);
        leaps.retain(|leap| !rides.contains(leap));
        leaps
    }

    pub(crate) fn rides(&self, board: &Board) -> Vec<Vector> {
        self.piece.as_ref().map_or(Vec::new(), |piece| piece.ride_vectors(board))
    }

    /// Whether the fixed pieces use up the count.
    pub(crate) fn is_wholly_fixed(&self) -> bool {
        self.count.at_most == Some(self.fixed.len() as u64)
    }

    pub(crate) fn may_stand_on(&self, cell: Cell) -> bool {
        self.within.contains(cell) && (!self.is_wholly_fixed() || self.fixed.contains(&cell))
    }

    /// Refuses fixed pieces that the army's own terms rule out.
    pub(crate) fn validate(&self, board: &Board) -> Result<()> {
        self.piece.iter().try_for_each(|piece| piece.require_suits(board))?;
        self.within.listed().try_for_each(|cell| board.require(cell))?;
        for &cell in &self.fixed {
            board.require(cell)?;
            ensure!(
                self.within.contains(cell),
                Input,
                "a piece is fixed on {cell}, where its army may not stand: widen the region, or move the piece"
            );
        }
        let (fixed, count) = (self.fixed.len() as u64, self.count);
        ensure!(
            count.at_most.is_none_or(|most| fixed <= most),
            Input,
            "the fixed pieces number {fixed}, but there are to be {count} in all: the number includes the fixed ones"
        );
        require_order(count)
    }
}

fn require_order(limits: Limits) -> Result<()> {
    ensure!(
        limits.admit(limits.at_least),
        Input,
        "no number is {limits}: put the lower limit first"
    );
    Ok(())
}

/// A placement of armies under rules, as a puzzle file states it. No two pieces share a cell.
///
/// [`Question::from_puzzle`](crate::Question::from_puzzle) reads one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// A heading for its answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The board.
    #[serde(flatten)]
    pub board: Board,
    /// Whether a ride ends at the first piece that it meets.
    pub blocking: bool,
    /// The armies. Rules name them by their places here.
    pub armies: Vec<Army>,
    /// What a placement must meet.
    pub rules: Vec<Rule>,
    /// Which total value is best, if only the best will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Objective>,
    /// With a goal: any placement of this value or a better one will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reach: Option<Fraction>,
    /// A symmetry that the placement must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
    /// Whether every cell must hold a piece.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) filled: bool,
    /// The symbol of an empty cell, if it is not a dot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) blank: Option<String>,
    /// More rules, and perhaps the value that the goal is about.
    #[serde(default, skip_serializing_if = "Expressions::is_empty")]
    pub(crate) expressions: Expressions,
}

impl Puzzle {
    /// The armies on the board, with no rule and no goal. Set the fields to ask for more.
    pub fn new(board: Board, armies: Vec<Army>) -> Self {
        Self {
            title: None,
            board,
            blocking: true,
            armies,
            rules: Vec::new(),
            goal: None,
            reach: None,
            symmetry: None,
            filled: false,
            blank: None,
            expressions: Expressions::default(),
        }
    }

    /// Whether its armies and rules say all, in one placement whose cells may be empty.
    pub(crate) fn is_stated_by_keys(&self) -> bool {
        self.expressions.is_empty() && !self.filled && self.placement_count() == 1
    }

    /// The score by the armies' values. A goal that is an expression has its own, in the model.
    pub(crate) fn scoring(&self) -> Result<Scoring> {
        Scoring::new(self)
    }

    /// Whether the objective is the plain number of pieces.
    pub(crate) fn is_unweighted(&self) -> bool {
        self.expressions.goal.is_none()
            && self.armies.iter().all(|army| army.value == Fraction::ONE)
    }

    /// The transforms that every solution must be fixed by.
    pub(crate) fn group(&self) -> &'static [Transform] {
        Symmetry::group_of(self.symmetry)
    }

    /// Whether only the best placements are solutions.
    pub(crate) fn is_optimum(&self) -> bool {
        self.goal.is_some() && self.reach.is_none()
    }

    /// Whether a placement of this value is good enough for `reach`.
    pub(crate) fn is_reached_by(&self, value: Fraction) -> bool {
        let is_fewest = self.goal == Some(Objective::Fewest);
        self.reach.is_none_or(|reach| if is_fewest { value <= reach } else { value >= reach })
    }

    /// Transforms that map the question, apart from its `symmetry`, to itself. Those of a puzzle
    /// with expressions are known only to its model.
    pub(crate) fn symmetries(&self) -> Vec<Transform> {
        if self.expressions.is_empty() {
            self.symmetries_of_keys()
        } else {
            vec![Transform::Identity]
        }
    }

    /// The transforms that keep the board, the armies and the rules that are not expressions.
    pub(crate) fn symmetries_of_keys(&self) -> Vec<Transform> {
        let board = &self.board;
        let rules: BTreeSet<_> = self.rules.iter().collect();
        let keeps_army = |army: &Army, transform| {
            army.fixed.iter().all(|&cell| army.fixed.contains(&board.image(transform, cell)))
                && army.within.image(board, transform) == army.within
        };
        let keeps = |&transform: &Transform| {
            board.is_fixed_by(transform)
                && self.armies.iter().all(|army| keeps_army(army, transform))
                && rules.iter().all(|rule| rules.contains(&rule.image(board, transform)))
        };
        board.transforms().filter(keeps).collect()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let armies = self.armies.len();
        let have_symbols = self.armies.iter().all(|army| army.symbol.is_some());
        let most = if have_symbols && armies > 0 { MAX_SYMBOLS } else { MAX_ARMIES };
        ensure!(
            armies <= most && armies + self.expressions.unknowns.len() > 0,
            Input,
            "a puzzle has from 1 to {most} armies, and this one has {armies}"
        );
        let (mut names, mut taken) = (BTreeSet::new(), BTreeSet::new());
        for (place, army) in self.armies.iter().enumerate() {
            army.validate(&self.board)?;
            let name = quoted(&army.name);
            ensure!(names.insert(&army.name), Input, "two armies are called {name}: rename one");
            ensure!(
                army.as_many_as.is_none_or(|other| other < place),
                Input,
                "the army {name} can only be as large as one that comes before it"
            );
            for cell in &army.fixed {
                ensure!(
                    taken.insert((army.placement, cell)),
                    Input,
                    "two armies have a piece fixed on {cell}: move one"
                );
            }
        }
        for rule in &self.rules {
            ensure!(
                rule.armies().iter().all(|&army| army < armies),
                Input,
                "a rule names an army that the puzzle does not have"
            );
            rule.within().listed().try_for_each(|cell| self.board.require(cell))?;
            require_order(rule.times())?;
        }
        if let Some(symmetry) = self.symmetry {
            self.board.require_cells_for("symmetry")?;
            ensure!(
                self.expressions.unknowns.is_empty(),
                Input,
                "a symmetry does not bind named unknowns: state it as a rule"
            );
            ensure!(
                !symmetry.needs_closed_tour(),
                Input,
                "{symmetry} symmetry is for closed tours: ask for half-turn"
            );
            ensure!(
                symmetry.group().iter().all(|&transform| self.board.is_fixed_by(transform)),
                Input,
                "this {} board does not have {symmetry} symmetry itself: choose another symmetry or board",
                self.board
            );
        }
        ensure!(
            self.reach.is_none() || self.goal.is_some(),
            Input,
            "a value to reach needs a goal"
        );
        self.validate_words()?;
        self.scoring().map(drop)
    }
}
