//! Constraints in the one form that the counter reads: literals with positive weights, which must
//! reach a sum. Variables are numbered from 0 here.

use rustc_hash::FxHashSet;

use crate::algo::program::Program;

/// A variable, and the value at which its literal is true.
pub type Literal = (usize, bool);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Inequality {
    /// No weight is above `need`, since it could do no more than meet it.
    pub terms: Vec<(Literal, i64)>,
    pub need: i64,
    /// Whether it belongs in the relaxation.
    pub is_priced: bool,
}

impl Inequality {
    /// `None` if it always holds.
    fn new(
        terms: impl Iterator<Item = (usize, i64)> + Clone,
        lower: i64,
        is_priced: bool,
    ) -> Option<Self> {
        let need = lower - terms.clone().map(|term| term.1.min(0)).sum::<i64>();
        let terms =
            terms.map(|(variable, weight)| ((variable, weight > 0), weight.abs().min(need)));
        let mut row = (need > 0).then(|| Self { terms: terms.collect(), need, is_priced })?;
        let divisor = row.terms.iter().fold(0, |gcd, term| num_integer::gcd(gcd, term.1)).max(1);
        row.terms.iter_mut().for_each(|term| term.1 /= divisor);
        row.need = (need + divisor - 1) / divisor;
        Some(row)
    }

    /// Whether any one literal meets it.
    pub fn is_clause(&self) -> bool {
        self.need == 1
    }

    /// Whether it says that at most one of two or more literals is false.
    fn is_clique(&self) -> bool {
        self.need + 1 == self.terms.len() as i64 && self.terms.iter().all(|term| term.1 == 1)
    }
}

pub struct Rows {
    /// Those that propagate as pairs, and leave no trace in a component's key.
    pub cliques: Vec<Inequality>,
    pub others: Vec<Inequality>,
}

impl Rows {
    pub fn new(program: &Program) -> Self {
        let (mut seen, mut rows) = (FxHashSet::default(), Vec::new());
        for constraint in &program.system.constraints {
            let is_priced = !program.restates_objective(constraint);
            for (sign, limit) in [(1, constraint.lower), (-1, constraint.upper)] {
                let terms = constraint.terms().iter().map(|x| (x.0.index() - 1, sign * x.1));
                let row = limit.and_then(|limit| Inequality::new(terms, sign * limit, is_priced));
                rows.extend(row.filter(|row| seen.insert(row.clone())));
            }
        }
        let (cliques, others) = rows.into_iter().partition(Inequality::is_clique);
        Self { cliques, others }
    }
}
