//! A problem's independent parts, with one to stand for all that are alike.
//!
//! A best solution of the whole is best on each part. So one such solution gives every part the
//! floor that it must reach, which is what lets a bound prune.

use num_bigint::BigUint;

use crate::algo::frontier::Best;
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::lagrangian::Dual;
use crate::algo::program::{Program, classes};
use crate::kernel::constraint::{Assignment, Var};
use crate::solve::place::sweep::Reduced;

/// The most work that is spent on seeing whether a number of pieces is hard to meet.
const MAX_PROBING_WORK: u64 = 1 << 26;
/// It is, if the relaxation has no more than one and this part of it to spare.
const TIGHT: f64 = 0.2;

/// One part, and how often it occurs.
pub struct Class {
    pub program: Program,
    pub floor: Option<i64>,
    /// Whether the programme's score is only there to be bounded, and is no part of the problem's.
    pub is_borrowed: bool,
    copies: u32,
    /// What the programme's variables are called in the problem.
    variables: Vec<Var>,
}

pub struct Parts {
    /// The smallest first. There are none if there is no solution.
    pub classes: Vec<Class>,
    /// `None` if presolve shows that there is no solution.
    fixed_score: Option<i64>,
    may_reorder: bool,
}

/// The best solutions of the first few classes together.
#[derive(Clone)]
pub struct Product {
    pub classes: usize,
    /// `None` if one of them has no solution. Then all count as done.
    pub best: Option<Best>,
    /// What counted the last.
    pub method: &'static str,
}

impl Parts {
    pub fn new(reduced: &Reduced) -> Self {
        let split = reduced.program.split();
        let fixed_score = split.as_ref().map(|split| split.fixed_score);
        let parts = split.map_or(Vec::new(), |split| split.parts);
        let mut copies = vec![0; parts.len()];
        for first in classes(&Vec::from_iter(parts.iter().map(|part| &part.program))) {
            copies[first] += 1;
        }
        let firsts = parts.into_iter().zip(copies).filter(|&(_, copies)| copies > 0);
        let mut classes = Vec::from_iter(firsts.map(|(part, copies)| Class {
            program: part.program,
            floor: None,
            is_borrowed: false,
            copies,
            variables: part.variables.iter().map(|&variable| reduced.name(variable)).collect(),
        }));
        classes.sort_by_key(|class| class.variables.len());
        Self { classes, fixed_score, may_reorder: reduced.may_reorder }
    }

    /// The product of no classes.
    pub fn start(&self, method: &'static str) -> Product {
        let best = self.fixed_score.map(|score| Best { score, count: BigUint::from(1u8) });
        Product { classes: 0, best, method }
    }

    /// The class that the product needs next.
    pub fn next(&self, product: &Product) -> Option<&Class> {
        self.classes.get(product.classes)
    }

    /// Takes the best solutions of the next class into the product.
    pub fn multiply(&self, product: &mut Product, found: Option<Best>, method: &'static str) {
        let class = &self.classes[product.classes];
        let best = product.best.take().zip(found).map(|(earlier, own)| Best {
            score: earlier.score
                + if class.is_borrowed { 0 } else { own.score * i64::from(class.copies) },
            count: earlier.count * own.count.pow(class.copies),
        });
        let classes = if best.is_some() { product.classes + 1 } else { self.classes.len() };
        *product = Product { classes, best, method };
    }

    pub fn sweep(&self, class: &Class) -> Option<LinearSweep> {
        LinearSweep::new(class.program.clone(), self.may_reorder, false)
    }

    /// Sets the floors by a best solution.
    pub fn aim_at(&mut self, solution: &Assignment) {
        for class in &mut self.classes {
            let terms = class.variables.iter().zip(&class.program.weights[1..]);
            class.floor = Some(terms.filter(|term| solution.holds(*term.0)).map(|x| x.1).sum());
        }
    }

    /// If only one class is left, sets its floor so that the whole reaches the score. Says whether.
    pub fn aim_last(&mut self, product: &Product, score: i64) -> bool {
        let ([last], Some(earlier)) = (&mut self.classes[product.classes..], &product.best) else {
            return false;
        };
        last.floor = Some(num_integer::div_ceil(score - earlier.score, last.copies.into()));
        true
    }

    /// Lends an objective to each class from the `first` on that has none.
    pub fn borrow_objectives(&mut self, first: usize) {
        for class in &mut self.classes[first..] {
            if !class.program.has_objective() && Dual::work(&class.program) <= MAX_PROBING_WORK {
                class.borrow_objective();
            }
        }
    }
}

impl Class {
    /// Makes a score of an equation over most of the variables, such as a number of pieces, if the
    /// other constraints barely allow it. All solutions have that score, so none is lost.
    fn borrow_objective(&mut self) {
        let equations = self.program.system.constraints.iter().filter(|x| x.lower == x.upper);
        let widest = equations.max_by_key(|equation| equation.terms().len());
        let Some(sum) = widest.filter(|sum| 2 * sum.terms().len() > self.variables.len()) else {
            return;
        };
        let limit = sum.lower.unwrap_or(0);
        let toward = |sign: i64| {
            let mut program = self.program.clone();
            sum.terms().iter().for_each(|term| program.weights[term.0.index()] = sign * term.1);
            (Dual::new(&program).bound - (sign * limit) as f64, sign * limit, program)
        };
        let [most, fewest] = [1, -1].map(toward);
        let (spare, floor, program) = if most.0 <= fewest.0 { most } else { fewest };
        if spare <= 1.0 + TIGHT * limit.abs() as f64 {
            (self.program, self.floor, self.is_borrowed) = (program, Some(floor), true);
        }
    }
}
