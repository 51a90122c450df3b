//! A question as a self-contained formula, to which a caller may add clauses.

use std::fmt;
use std::ops::{Bound, ControlFlow, Not, RangeBounds};
use std::sync::OnceLock;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::api::answer::Answer;
use crate::kernel::board::{Cell, Piece};
use crate::kernel::check::Basis;
use crate::kernel::constraint::{Assignment, ClauseSink, Constraint, Lit, add_constraint};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::{Options, Run};
use crate::sat::encode::{self, Export, ExportFormat};
use crate::sat::solver::{self, Purpose, Solver};
use crate::solve::{self, Outcome, Solution};

/// A variable of a [`Cnf`], or with `!` its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal(Lit);

impl Literal {
    /// Its number in DIMACS: from 1, and negative for a negation.
    pub fn to_dimacs(self) -> i32 {
        self.0.to_dimacs()
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// A question's formula. It is satisfiable exactly when the answer is yes, and its models, seen
/// through the question's own variables, are the solutions one to one.
///
/// ```
/// use boardsat::{Options, TourQuestion};
/// // The open knight's tours of 3x4 that use the move from a1 to b3.
/// let question = TourQuestion::new("knight".parse()?, "3x4".parse()?).into();
/// let options = Options::default();
/// let mut cnf = boardsat::export(&question, &options)?;
/// assert_eq!(cnf.count(&options)?, 8u32.into());
/// let step = cnf.step("a1".parse()?, "b3".parse()?)?;
/// cnf.add_clause([step])?;
/// let model = cnf.solve(&options)?.expect("some tours use that move");
/// assert!(model.holds(step) && model.answer.checked);
/// # Ok::<(), boardsat::Error>(())
/// ```
pub struct Cnf {
    question: Question,
    export: Export,
    /// The clauses that came from the question.
    own_clauses: usize,
    /// Each literal by its meaning. Only a caller that looks one up pays for this.
    by_meaning: OnceLock<FxHashMap<String, Lit>>,
}

impl fmt::Debug for Cnf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cnf").field("question", &self.question).finish_non_exhaustive()
    }
}

/// A solution of a [`Cnf`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// The solution, checked against the question.
    pub answer: Answer,
    values: Assignment,
}

impl Model {
    /// Whether the literal is true.
    pub fn holds(&self, literal: Literal) -> bool {
        self.values.holds(literal.0)
    }
}

/// States a question as a formula: to write as DIMACS, or to add to and solve.
///
/// For an optimum, the formula's solutions are the best ones, so this has to find the optimum
/// first. For `ponder`, it is the queens stage alone.
pub fn export(question: &Question, options: &Options) -> Result<Cnf> {
    let export = super::exports::state(question, ExportFormat::Dimacs, options)?;
    let own_clauses = export.formula.clause_count();
    Ok(Cnf { question: question.clone(), export, own_clauses, by_meaning: OnceLock::new() })
}

/// The solution that a model stands for, once the checker has accepted it.
pub(super) fn checked_solution(
    question: &Question,
    model: &Assignment,
    method: &str,
) -> Result<Answer> {
    let found = |solution| (question.clone(), Outcome::solution(solution, method));
    let (question, outcome) = match question {
        Question::Tour(tour) => found(Solution::Path(encode::tour::decode(tour, model)?)),
        Question::Ponder(_) | Question::Kings(_) => solve::ponder::decode(question, model)?,
        Question::Place(_) | Question::Puzzle(_) => {
            let (pieces, values) = encode::place::decode(&*question.puzzle()?, model)?;
            found(Solution::Placement(pieces, values))
        }
        Question::Graph(_) => bail!(Input, "a move graph has no formula, and so no model"),
    };
    Answer::of(&question, Outcome { method: method.into(), ..outcome })?.verified(Basis::Search)
}

impl Cnf {
    /// The question that it states.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The question's own variables with their meanings, such as `queen c2` or `move a1 b3`.
    pub fn variables(&self) -> impl Iterator<Item = (Literal, &str)> {
        self.export
            .projection
            .iter()
            .map(|(variable, meaning)| (Literal(variable.positive()), meaning.as_str()))
    }

    /// The false literal, if the meaning is a piece on a cell that it cannot use.
    fn left_out(&self, meaning: &str) -> Option<Lit> {
        let (never, puzzle) = (self.export.never?, self.question.puzzle().ok()?);
        let (name, cell) = meaning.rsplit_once(' ')?;
        let is_army = puzzle.armies.iter().any(|army| army.name == name);
        (is_army && puzzle.board.contains(cell.parse().ok()?)).then_some(never)
    }

    /// The variable with one of the meanings that [`Self::variables`] lists. A piece on a cell that
    /// it cannot use has a literal too, which is always false.
    pub fn variable(&self, meaning: &str) -> Result<Literal> {
        let index =
            || self.variables().map(|(literal, meaning)| (meaning.into(), literal.0)).collect();
        let found = self.by_meaning.get_or_init(index).get(meaning).copied();
        found.or_else(|| self.left_out(meaning)).map(Literal).ok_or_else(|| {
            let example = self
                .variables()
                .next()
                .map_or(String::new(), |(_, like)| format!(": they are like {like:?}"));
            Error::input(format!("the formula has no variable for {meaning:?}{example}"))
        })
    }

    /// True if a piece stands on the cell. `name` is the piece, or its army in a puzzle.
    pub fn piece(&self, name: &str, cell: Cell) -> Result<Literal> {
        self.variable(&format!("{name} {cell}")).or_else(|missing| {
            let piece: Piece = name.parse().map_err(|_| missing)?;
            self.variable(&format!("{piece} {cell}"))
        })
    }

    /// True if the tour uses the move between two cells, in either direction.
    pub fn step(&self, from: Cell, to: Cell) -> Result<Literal> {
        self.variable(&format!("move {to} {from}"))
            .or_else(|_| self.variable(&format!("move {from} {to}")))
    }

    /// A new variable of the caller's own. It has no part in telling solutions apart.
    pub fn add_variable(&mut self) -> Literal {
        self.export.keeps_count = false;
        Literal(self.export.formula.add_variables(1).positive())
    }

    fn declared(&self, literal: Literal) -> Result<Lit> {
        ensure!(
            literal.0.var().number() <= self.export.formula.variable_count(),
            Input,
            "the literal {} belongs to another formula",
            literal.0
        );
        Ok(literal.0)
    }

    /// Requires at least one of the literals.
    pub fn add_clause(&mut self, literals: impl IntoIterator<Item = Literal>) -> Result<()> {
        let clause: Vec<Lit> =
            literals.into_iter().map(|x| self.declared(x)).collect::<Result<_>>()?;
        self.export.formula.add_clause(&clause);
        self.export.formula.require_whole()
    }

    /// Requires the weights of the true literals to add up to a number in the range, such as
    /// `..=1`.
    pub fn add_sum(
        &mut self,
        terms: impl IntoIterator<Item = (Literal, i32)>,
        range: impl RangeBounds<i32>,
    ) -> Result<()> {
        let term = |(literal, weight): (Literal, i32)| Ok((self.declared(literal)?, weight.into()));
        let terms: Vec<(Lit, i64)> = terms.into_iter().map(term).collect::<Result<_>>()?;
        let limit = |bound: Bound<&i32>, inwards: i64| match bound {
            Bound::Included(&limit) => Some(i64::from(limit)),
            Bound::Excluded(&limit) => Some(i64::from(limit) + inwards),
            Bound::Unbounded => None,
        };
        let constraint =
            Constraint::new(terms, limit(range.start_bound(), 1), limit(range.end_bound(), -1));
        add_constraint(&mut self.export.formula, &constraint);
        self.export.formula.require_whole()
    }

    /// A solution, or `None` if the solver finds that there is none. A limit is [`Error::Stopped`].
    pub fn solve(&self, options: &Options) -> Result<Option<Model>> {
        let run = Run::new(options);
        let found = self.loaded(&run, Purpose::Decide)?.solve()?;
        found.map(|values| self.model(values, &run)).transpose()
    }

    /// Hands each solution to `visit`, until it breaks or none is left.
    pub fn enumerate(
        &self,
        options: &Options,
        mut visit: impl FnMut(Model) -> ControlFlow<()>,
    ) -> Result<()> {
        let run = Run::new(options);
        let mut solver = self.loaded(&run, Purpose::Enumerate)?;
        solver::for_each_model(solver.as_mut(), &self.export.shown(), &mut |values| {
            Ok(visit(self.model(values.clone(), &run)?))
        })
    }

    /// The number of solutions. It visits each, so write DIMACS for a model counter if they are
    /// many.
    pub fn count(&self, options: &Options) -> Result<BigUint> {
        let mut count = BigUint::ZERO;
        self.enumerate(options, |_| {
            count += 1u32;
            ControlFlow::Continue(())
        })?;
        Ok(count)
    }

    fn loaded(&self, run: &Run, purpose: Purpose) -> Result<Box<dyn Solver>> {
        let mut solver = solver::new_solver(run, purpose)?;
        self.export.formula.copy_to(solver.as_mut());
        Ok(solver)
    }

    fn model(&self, values: Assignment, run: &Run) -> Result<Model> {
        let own = encode::renumbered(&self.export.numbers, &values);
        let answer = checked_solution(&self.question, &own, "sat")?;
        Ok(Model { answer: Answer { seconds: run.seconds(), ..answer }, values })
    }

    pub(crate) fn export(&self) -> &Export {
        &self.export
    }

    pub(super) fn own_clauses(&self) -> usize {
        self.own_clauses
    }
}
