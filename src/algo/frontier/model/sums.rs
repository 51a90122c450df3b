//! A model's rows, rules and goal, each as a sum of [tables](super::tables).
//!
//! The state is the class of each table that has begun and not ended, and the gains so far of each
//! such sum. That fixes what the remaining inputs must do. A sum that is sure to keep its limits is
//! *settled*, and its tables are cleared, since they can no longer matter.

use std::ops::Range;

use super::tables::{Moves, Table, Tabulator};
use crate::kernel::model::{Bit, Linear, Node, Row, Term};

const WORDS: usize = 4;
pub type State = [u64; WORDS];

#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    fn get(self, state: &State) -> u64 {
        state[self.word % WORDS] >> self.shift & self.mask
    }

    fn set(self, state: &mut State, value: u64) {
        let word = &mut state[self.word % WORDS];
        *word = *word & !(self.mask << self.shift) | (value & self.mask) << self.shift;
    }
}

#[derive(Clone, Copy)]
enum Purpose {
    /// The least and the most that the gains may come to.
    Limits(i64, i64),
    Score,
    /// A truth that the caller is told of, by this bit of [`Effect::signals`].
    Signal(u32),
}

/// What one input does to one sum.
struct Update {
    purpose: Purpose,
    total: Field,
    /// The value of `total` that says that the sum is settled.
    settled: u64,
    /// Each table that reads the input, with its moves.
    moves: Vec<(Field, Moves)>,
    /// The bits of the sum's tables that go on after this step.
    open: State,
    most_after: i64,
    is_last: bool,
}

/// What a step gives out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    pub score: i64,
    /// The truths that are told in this step, and hold.
    pub signals: u32,
}

pub struct Sums {
    steps: Vec<Vec<Update>>,
    /// The score before any gain.
    pub base: i64,
    /// Whether a rule fails whatever the inputs are.
    pub is_broken: bool,
}

impl Sums {
    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// Roughly the nanoseconds of [`Self::apply`] for both values.
    pub fn work(&self, step: usize) -> u64 {
        self.steps[step].iter().map(|update| 4 + 4 * update.moves.len() as u64).sum()
    }

    /// `None` if the value breaks a rule.
    pub fn apply(&self, step: usize, before: &State, value: bool) -> Option<(State, Effect)> {
        let (mut state, mut effect) = (*before, Effect::default());
        for update in &self.steps[step] {
            let mut total = update.total.get(before);
            if total != update.settled {
                for (field, moves) in &update.moves {
                    let (class, gain) = moves[field.get(before) as usize][usize::from(value)];
                    field.set(&mut state, class);
                    total += gain as u64;
                }
                let most = total as i64 + update.most_after;
                match update.purpose {
                    Purpose::Limits(lower, upper) if most < lower || total as i64 > upper => {
                        return None;
                    }
                    Purpose::Limits(lower, upper) if total as i64 >= lower && most <= upper => {
                        total = update.settled;
                        state.iter_mut().zip(update.open).for_each(|(word, open)| *word &= !open);
                    }
                    Purpose::Limits(..) => {}
                    Purpose::Score => effect.score += total as i64,
                    Purpose::Signal(bit) if update.is_last => {
                        effect.signals |= (total as u32) << bit
                    }
                    Purpose::Signal(_) => {}
                }
            }
            update.total.set(&mut state, if update.is_last { 0 } else { total });
        }
        Some((state, effect))
    }
}

struct Sum {
    purpose: Purpose,
    tables: Vec<Table>,
}

fn span(table: &Table) -> Range<usize> {
    table.layers[0].step..table.layers[table.layers.len() - 1].step
}

impl Sum {
    fn span(&self) -> Range<usize> {
        let spans = self.tables.iter().map(span);
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    /// The greatest value of its field, and the value that says "settled". One table alone needs
    /// no field if it may gain nothing, since it is settled by a class of its own.
    fn extent(&self) -> (u64, u64) {
        let most_gain: i64 = self.tables.iter().map(|table| table.most_gain).sum();
        let settled = match self.purpose {
            Purpose::Score => return (0, u64::MAX),
            Purpose::Signal(_) => return (1, u64::MAX),
            Purpose::Limits(..=0, 0) if self.tables.len() == 1 => return (0, u64::MAX),
            Purpose::Limits(_, upper) if upper < most_gain => upper + 1,
            Purpose::Limits(lower, _) => lower,
        };
        (settled as u64, settled as u64)
    }
}

pub struct Planner<'a> {
    pub tabulator: Tabulator<'a>,
    sums: Vec<Sum>,
    plan: Sums,
}

impl<'a> Planner<'a> {
    pub fn new(tabulator: Tabulator<'a>) -> Self {
        let steps = (0..tabulator.model.input_count()).map(|_| Vec::new()).collect();
        Self { tabulator, sums: Vec::new(), plan: Sums { steps, base: 0, is_broken: false } }
    }

    fn tables(&mut self, terms: &[(Term, i64)]) -> Option<Vec<Table>> {
        terms.iter().map(|&(term, weight)| self.tabulator.table(term, |x| weight * x)).collect()
    }

    fn limit(&mut self, mut tables: Vec<Table>, lower: Option<i64>, upper: Option<i64>) {
        let least: i64 = tables.iter().map(|table| table.least).sum();
        tables.retain(|table| table.most_gain > 0);
        let most: i64 = tables.iter().map(|table| table.most_gain).sum();
        let lower = lower.map_or(0, |lower| lower.saturating_sub(least).max(0));
        // A limit that cannot be passed must not keep the sum from being settled.
        let upper = upper.map(|upper| upper.saturating_sub(least)).filter(|&upper| upper < most);
        let upper = upper.unwrap_or(i64::MAX);
        if lower > upper.min(most) {
            self.plan.is_broken = true;
        } else if lower > 0 || upper < most {
            self.sums.push(Sum { purpose: Purpose::Limits(lower, upper), tables });
        }
    }

    pub fn add_row(&mut self, row: &Row) -> Option<()> {
        if let Row::Linear(_, row) = row {
            let terms = row.terms().iter().map(|term| (Term::at(term.0.index()), term.1));
            let tables = self.tables(&Vec::from_iter(terms))?;
            self.limit(tables, row.lower, row.upper);
        }
        Some(())
    }

    /// `None` if the rule is not local, nor a sum or a clause of local terms.
    pub fn add_rule(&mut self, rule: Bit) -> Option<()> {
        if let Some(holds) = rule.known() {
            self.plan.is_broken |= !holds;
            return Some(());
        }
        let is_broken = |value| i64::from((value == 1) != rule.is_positive());
        if let Some(table) = self.tabulator.table(rule.term(), is_broken) {
            self.limit(vec![table], None, Some(0));
            return Some(());
        }
        let (terms, lower, upper) = match (&**self.tabulator.model.node(rule)?, rule.is_positive())
        {
            (Node::Or(bits), true) => {
                let Linear { constant, terms } = Linear::of_bits(bits.iter().map(|&bit| (bit, 1)));
                (terms, Some(1 - constant), None)
            }
            (Node::AtLeast(terms, least), true) => (terms.clone(), Some(*least), None),
            (Node::AtLeast(terms, least), false) => (terms.clone(), None, Some(least - 1)),
            (Node::Equal(terms, total), true) => (terms.clone(), Some(*total), Some(*total)),
            _ => return None,
        };
        let tables = self.tables(&terms)?;
        self.limit(tables, lower, upper);
        Some(())
    }

    pub fn add_goal(&mut self, goal: &Linear) -> Option<()> {
        let mut tables = self.tables(&goal.terms)?;
        self.plan.base = goal.constant + tables.iter().map(|table| table.least).sum::<i64>();
        tables.retain(|table| table.most_gain > 0);
        self.sums.push(Sum { purpose: Purpose::Score, tables });
        Some(())
    }

    /// Has a truth told as this bit of the signals, at its last step. `None` if it is constant.
    pub fn add_signal(&mut self, truth: Bit, bit: u32) -> Option<()> {
        let holds = |value| i64::from((value == 1) == truth.is_positive());
        let table = self.tabulator.table(truth.term(), holds).filter(|x| x.most_gain == 1)?;
        self.sums.push(Sum { purpose: Purpose::Signal(bit), tables: vec![table] });
        Some(())
    }

    /// `None` if too much is open at once.
    pub fn finish(mut self) -> Option<Sums> {
        let mut fields = self.fields()?.into_iter();
        for sum in self.sums {
            let (total, settled, last) = (fields.next()?, sum.extent().1, sum.span().end);
            let own = Vec::from_iter(fields.by_ref().take(sum.tables.len()));
            let mut most_after: i64 = sum.tables.iter().map(|table| table.most_gain).sum();
            let mut layers = Vec::new();
            for (table, field) in sum.tables.into_iter().zip(own) {
                let (mut before, end) = (table.most_gain, span(&table).end);
                for layer in table.layers {
                    let fall = std::mem::replace(&mut before, layer.most_after) - layer.most_after;
                    layers.push((layer.step, field, layer.moves, fall, end));
                }
            }
            layers.sort_by_key(|layer| layer.0);
            let (mut layers, mut open) = (layers.into_iter().peekable(), State::default());
            while let Some(step) = layers.peek().map(|layer| layer.0) {
                let mut moves = Vec::new();
                while let Some((_, field, own, fall, end)) = layers.next_if(|x| x.0 == step) {
                    field.set(&mut open, if step < end { u64::MAX } else { 0 });
                    most_after -= fall;
                    moves.push((field, own));
                }
                let (purpose, is_last) = (sum.purpose, step == last);
                let update = Update { purpose, total, settled, moves, open, most_after, is_last };
                self.plan.steps[step].push(update);
            }
        }
        Some(self.plan)
    }

    /// For each sum, its field and then those of its tables. A field is 0 before its first step and
    /// after its last, so its bits serve another from the next step on.
    fn fields(&self) -> Option<Vec<Field>> {
        let of_table = |table: &Table| {
            let classes = table.layers.iter().map(|layer| layer.moves.len() as u64);
            (span(table), classes.fold(1, u64::max) - 1)
        };
        let sums = self.sums.iter();
        let needs = sums.flat_map(|sum| {
            [(sum.span(), sum.extent().0)].into_iter().chain(sum.tables.iter().map(of_table))
        });
        let mut needs = Vec::from_iter(needs.enumerate());
        let mut fields = vec![Field::default(); needs.len()];
        needs.retain(|(_, (span, most))| !span.is_empty() && *most > 0);
        needs.sort_by_key(|need| need.1.0.start);
        let mut free_from = [[0; 64]; WORDS];
        for (place, (span, most)) in needs {
            let bits = most.ilog2() as usize + 1;
            let mut places = (0..WORDS).flat_map(|word| (0..=64 - bits).map(move |x| (word, x)));
            let (word, shift) = places.find(|&(word, shift)| {
                free_from[word][shift..shift + bits].iter().all(|&from| from <= span.start)
            })?;
            free_from[word][shift..shift + bits].fill(span.end + 1);
            fields[place] = Field { word, shift: shift as u32, mask: u64::MAX >> (64 - bits) };
        }
        Some(fields)
    }
}
