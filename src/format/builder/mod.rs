//! A model built in code. It is written as a puzzle file, so it is solved, checked, stored and
//! exported as any other puzzle is.

mod board;
mod expr;
mod globals;
mod values;
mod writer;

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::error::{Result, ensure};
use crate::kernel::question::Question;
pub use board::Pieces;
use board::Setting;
pub use expr::Expr;
use expr::{Form, array_name};
use writer::Writer;

const TRUTHS: &str = "truths";

fn range_text(range: &RangeInclusive<i64>) -> String {
    format!("{}..{}", range.start(), range.end())
}

/// Variables of one domain, which are one unknown of the puzzle.
#[derive(Debug)]
struct Array {
    domain: String,
    /// `None` for one on each cell of the board.
    length: Option<usize>,
}

/// Variables with finite domains, constraints on them, and perhaps a goal.
///
/// ```
/// use boardsat::{Builder, Expr, Options};
///
/// let mut model = Builder::new();
/// let x = model.integers(3, 1..=9);
/// model.require(Expr::all_different(&x));
/// model.require((&x[0] * &x[1]).eq(&x[2] + 1));
/// model.maximise(Expr::sum(&x));
///
/// let best = boardsat::solve(&model.question()?, &Options::default())?;
/// assert_eq!(best.placement.value.as_deref(), Some("18"));
/// assert_eq!(x[2].value(&best), Some(8));
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    id: u64,
    setting: Option<Setting>,
    arrays: Vec<Array>,
    array_of_domain: FxHashMap<String, usize>,
    rules: Vec<Expr>,
    /// With its key in a puzzle file.
    goal: Option<(&'static str, Expr)>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// A model with nothing in it.
    pub fn new() -> Self {
        let (arrays, array_of_domain, rules) = Default::default();
        // Not a counter, since an answer may come back from another process.
        let id = RandomState::new().hash_one(SystemTime::now());
        Self { id, setting: None, arrays, array_of_domain, rules, goal: None }
    }

    /// Tells its variables from those of any other builder.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A new variable, or a mistake if its domain is empty.
    fn variable(&mut self, domain: Option<String>, is_truth: bool) -> Expr {
        let Some(domain) = domain else {
            let mistake = Expr::mistake("a variable has no value to take: its domain is empty");
            self.rules.push(mistake.clone());
            return mistake;
        };
        let array = *self.array_of_domain.entry(domain).or_insert_with_key(|domain| {
            self.arrays.push(Array { domain: domain.clone(), length: Some(0) });
            self.arrays.len() - 1
        });
        let index = self.arrays[array].length.unwrap_or_default();
        self.arrays[array].length = Some(index + 1);
        let form = Form::Variable { builder: self.id, array, index, cell: None };
        Expr::new(form, Vec::new(), is_truth)
    }

    /// A whole number of the range.
    pub fn integer(&mut self, range: RangeInclusive<i64>) -> Expr {
        self.variable((!range.is_empty()).then(|| range_text(&range)), false)
    }

    /// A whole number that is one of the values.
    pub fn one_of(&mut self, values: &[i64]) -> Expr {
        self.variable((!values.is_empty()).then(|| format!("{values:?}")), false)
    }

    /// A variable that is true or false.
    pub fn truth(&mut self) -> Expr {
        self.variable(Some(TRUTHS.into()), true)
    }

    /// An array of `count` whole numbers of the range.
    pub fn integers(&mut self, count: usize, range: RangeInclusive<i64>) -> Vec<Expr> {
        (0..count).map(|_| self.integer(range.clone())).collect()
    }

    /// An array of `count` truths.
    pub fn truths(&mut self, count: usize) -> Vec<Expr> {
        (0..count).map(|_| self.truth()).collect()
    }

    /// Every solution must make this truth hold.
    pub fn require(&mut self, truth: impl Into<Expr>) {
        self.rules.push(truth.into().as_truth());
    }

    /// Asks for the greatest value of `goal`, in place of any earlier goal.
    pub fn maximise(&mut self, goal: impl Into<Expr>) {
        self.goal = Some(("maximise", goal.into()));
    }

    /// Asks for the least value of `goal`, in place of any earlier goal.
    pub fn minimise(&mut self, goal: impl Into<Expr>) {
        self.goal = Some(("minimise", goal.into()));
    }

    /// The truth that a deterministic automaton accepts the items. A transition is
    /// `[state, value, next state]`, and a word that lacks one is not accepted.
    ///
    /// It adds a variable for the state after each item. The items decide those, so no count
    /// changes.
    pub fn automaton(
        &mut self,
        items: impl IntoIterator<Item = impl Into<Expr>>,
        start: i64,
        transitions: &[[i64; 3]],
        accepting: &[i64],
    ) -> Expr {
        let keys = Vec::from_iter(transitions.iter().map(|&[state, value, _]| [state, value]));
        if FxHashSet::from_iter(&keys).len() < keys.len() {
            return Expr::mistake("an automaton may have one transition for each state and value");
        }
        let mut states = Vec::from_iter(transitions.iter().flat_map(|row| [row[0], row[2]]));
        states.extend(accepting.iter().chain([&start]));
        states.sort_unstable();
        states.dedup();
        // The state of a word that has lacked a transition.
        let stuck = states[0].saturating_sub(1);
        states.insert(0, stuck);

        let mut state = Expr::from(start);
        for item in items {
            let (item, next) = (item.into(), self.one_of(&states));
            let is_stuck = next.eq(stuck) & !Expr::table([&state, &item], &keys);
            self.require(Expr::table([&state, &item, &next], transitions) | is_stuck);
            state = next;
        }
        state.is_in(accepting)
    }

    /// The model as a puzzle file. An error of its question gives a line of this text.
    pub fn puzzle(&self) -> Result<String> {
        let goal = self.goal.as_ref();
        let roots = self.rules.iter().chain(goal.map(|goal| &goal.1));
        let mut writer = Writer::new(Some(self.id), roots);
        let rules = self.rules.iter().map(|rule| writer.line(rule)).collect::<Result<_>>()?;
        let goal = goal.map(|(key, goal)| writer.line(goal).map(|line| (*key, vec![line])));
        ensure!(
            !self.arrays.is_empty() || self.setting.as_ref().is_some_and(Setting::has_occupants),
            Input,
            "a model needs at least one variable"
        );
        let declare = |(place, Array { domain, length }): (usize, &Array)| {
            let keys = length.map_or("cells".into(), |length| format!("range({length})"));
            format!("{}[i] in {domain} for i in {keys}", array_name(place))
        };
        let unknowns = self.arrays.iter().enumerate().map(declare).collect();

        let keys = [("unknowns", unknowns), ("define", writer.definitions), ("require", rules)];
        let keys = keys.into_iter().chain(goal.transpose()?).filter(|key| !key.1.is_empty());
        let keys = keys.map(|(key, lines)| format!("{key} = '''\n{}\n'''\n", lines.join("\n")));
        Ok(self.setting.iter().map(Setting::keys).chain(keys).collect())
    }

    /// The model as a question, for [`solve`](crate::solve), [`count`](crate::count) and the rest.
    pub fn question(&self) -> Result<Question> {
        Question::from_puzzle(&self.puzzle()?)
    }
}
