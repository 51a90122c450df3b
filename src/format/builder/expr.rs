//! Numbers and truths over a builder's variables. Each is one form of the puzzle language around
//! its parts, so it means what the checker takes that form to mean.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};
use std::sync::Arc;

use crate::kernel::board::Cell;
use crate::kernel::error::{Error, Result};

/// A whole number or a truth that may depend on the variables. A truth counts as 1 or 0.
///
/// `+ - *` are arithmetic, and `! & | ^` are logic. A mistake, such as logic on numbers, is kept
/// in the expression and reported by [`Builder::question`](crate::Builder::question).
#[derive(Clone)]
pub struct Expr(pub(super) Arc<Node>);

pub(super) struct Node {
    pub form: Form,
    pub parts: Vec<Expr>,
    pub is_truth: bool,
}

/// The text before the parts, between them and after them.
pub(super) type Spelling = [&'static str; 3];

pub(super) enum Form {
    Constant(i64),
    /// An item of the array that holds its builder's variables of one domain.
    Variable {
        builder: u64,
        array: usize,
        index: usize,
        /// Its key, if the array has an item for each cell.
        cell: Option<Cell>,
    },
    /// A word about a builder's board, already written.
    Word {
        builder: u64,
        text: String,
    },
    /// A list of constants, already written.
    Data(String),
    Around(Spelling),
    /// The same for an associative operator, whose chains are written flat.
    Chain(Spelling),
    /// The first part if the second holds, or else the third.
    Choice,
    Mistake(&'static str),
}

const LIST: Spelling = ["[", ", ", "]"];

// A sum that a loop builds is as deep as it is long, so a recursive drop would overflow the stack.
impl Drop for Node {
    fn drop(&mut self) {
        while let Some(part) = self.parts.pop() {
            if let Some(mut last) = Arc::into_inner(part.0) {
                self.parts.append(&mut last.parts);
            }
        }
    }
}

pub(super) fn each(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

impl Expr {
    pub(super) fn new(form: Form, parts: Vec<Self>, is_truth: bool) -> Self {
        let mistake = parts.iter().find(|part| matches!(part.0.form, Form::Mistake(_))).cloned();
        mistake.unwrap_or_else(|| Self(Arc::new(Node { form, parts, is_truth })))
    }

    pub(super) fn mistake(message: &'static str) -> Self {
        Self::new(Form::Mistake(message), Vec::new(), true)
    }

    pub(super) fn number(spelling: Spelling, parts: Vec<Self>) -> Self {
        Self::new(Form::Around(spelling), parts, false)
    }

    fn truth(spelling: Spelling, parts: Vec<Self>) -> Self {
        Self::new(Form::Around(spelling), parts, true)
    }

    fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::number(LIST, each(items))
    }

    /// `when_empty` stands for a chain of no parts.
    fn chain(spelling: Spelling, parts: Vec<Self>, when_empty: Self) -> Self {
        let is_truth = when_empty.0.is_truth;
        if parts.is_empty() {
            when_empty
        } else {
            Self::new(Form::Chain(spelling), parts, is_truth)
        }
    }

    pub(super) fn as_truth(&self) -> Self {
        match self.0.is_truth {
            true => self.clone(),
            false => Self::mistake("a number stands where a truth is needed: compare it first"),
        }
    }

    fn truths(items: impl IntoIterator<Item = impl Into<Self>>) -> Vec<Self> {
        items.into_iter().map(|item| item.into().as_truth()).collect()
    }

    /// Whether it is a truth, and not a number.
    pub fn is_truth(&self) -> bool {
        self.0.is_truth
    }

    /// Fails if it holds a mistake.
    pub fn validate(&self) -> Result<()> {
        if let Form::Mistake(message) = self.0.form { Err(Error::input(message)) } else { Ok(()) }
    }

    /// The total of the items.
    pub fn sum(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::chain(["sum([", ", ", "])"], each(items), 0.into())
    }

    /// The least item. Of none, it has no value.
    pub fn min(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::new(Form::Chain(["min([", ", ", "])"]), each(items), false)
    }

    /// The greatest item. Of none, it has no value.
    pub fn max(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::new(Form::Chain(["max([", ", ", "])"]), each(items), false)
    }

    /// Every one of the truths holds.
    pub fn all(truths: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::chain(["(", " and ", ")"], Self::truths(truths), true.into())
    }

    /// At least one of the truths holds: a clause.
    pub fn any(truths: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::chain(["(", " or ", ")"], Self::truths(truths), false.into())
    }

    /// No two items are equal.
    pub fn all_different(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::truth(["all_different([", ", ", "])"], each(items))
    }

    /// The item at `index`, from 0. Outside the list it has no value.
    pub fn element(
        items: impl IntoIterator<Item = impl Into<Self>>,
        index: impl Into<Self>,
    ) -> Self {
        let (items, index) = (each(items), index.into());
        // The language would count a negative index from the end.
        let place = index.ge(0).if_else(index, items.len() as i64);
        let is_truth = items.iter().all(|item| item.0.is_truth);
        let item = Self::number(["", "[", "]"], vec![Self::list(items), place]);
        if is_truth { item.eq(1) } else { item }
    }

    /// The items, in order, are one of the rows.
    pub fn table(
        items: impl IntoIterator<Item = impl Into<Self>>,
        rows: &[impl AsRef<[i64]>],
    ) -> Self {
        let (items, rows) = (each(items), Vec::from_iter(rows.iter().map(AsRef::as_ref)));
        if rows.iter().any(|row| row.len() != items.len()) {
            return Self::mistake("each row of a table needs one number for each item");
        }
        Self::list(items).is_listed(format!("{rows:?}"))
    }

    /// It is one of the values.
    pub fn is_in(&self, values: &[i64]) -> Self {
        self.is_listed(format!("{values:?}"))
    }

    fn is_listed(&self, list: String) -> Self {
        let list = Self::new(Form::Data(list), Vec::new(), false);
        Self::truth(["(", " in ", ")"], vec![self.clone(), list])
    }

    /// The vertices whose truths hold are joined through each other, by the edges whose truths
    /// hold. An edge has the places of its two ends, from 0. No vertices at all are connected.
    pub fn connected(
        vertices: impl IntoIterator<Item = impl Into<Self>>,
        edges: impl IntoIterator<Item = (usize, usize, impl Into<Self>)>,
    ) -> Self {
        let vertices = Self::truths(vertices);
        let edge = |(from, to, is_there): (usize, usize, Self)| match from.max(to) < vertices.len()
        {
            true => Self::list([(from as i64).into(), (to as i64).into(), is_there.as_truth()]),
            false => Self::mistake("an edge ends at no vertex: places count from 0"),
        };
        let edges = Self::list(edges.into_iter().map(|(a, b, truth)| edge((a, b, truth.into()))));
        let spelling =
            ["connected([i for i, t in enumerate(", ") if t], [(i, j) for i, j, t in ", " if t])"];
        Self::truth(spelling, vec![Self::list(vertices), edges])
    }

    /// If this truth holds, so does `other`. This makes any constraint conditional.
    pub fn implies(&self, other: impl Into<Self>) -> Self {
        !self | other
    }

    /// `then` where this truth holds, and `otherwise` where it does not.
    pub fn if_else(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        let (then, otherwise) = (then.into(), otherwise.into());
        if then.0.is_truth && otherwise.0.is_truth {
            return (self & then) | (!self & otherwise);
        }
        Self::new(Form::Choice, vec![then, self.as_truth(), otherwise], false)
    }

    /// Its distance from 0.
    pub fn abs(&self) -> Self {
        Self::number(["abs(", "", ")"], vec![self.clone()])
    }

    /// It to the power of `exponent`.
    pub fn pow(&self, exponent: impl Into<Self>) -> Self {
        // A minus sign on either side needs brackets.
        Self::number(["((", ") ** (", "))"], vec![self.clone(), exponent.into()])
    }
}

pub(super) fn array_name(array: usize) -> String {
    format!("v{array}")
}

macro_rules! binary_methods {
    ($($(#[$doc:meta])* $name:ident: $kind:ident $sign:literal;)*) => {
        impl Expr {$(
            $(#[$doc])*
            pub fn $name(&self, other: impl Into<Self>) -> Self {
                Self::$kind(["(", $sign, ")"], vec![self.clone(), other.into()])
            }
        )*}
    };
}

binary_methods! {
    /// It equals `other`.
    eq: truth " == ";
    /// It differs from `other`.
    ne: truth " != ";
    /// It is less than `other`.
    lt: truth " < ";
    /// It is at most `other`.
    le: truth " <= ";
    /// It is greater than `other`.
    gt: truth " > ";
    /// It is at least `other`.
    ge: truth " >= ";
    /// The quotient, rounded down. With a zero divisor it has no value.
    div_floor: number " // ";
    /// The remainder of [`Self::div_floor`], which has the divisor's sign.
    mod_floor: number " % ";
}

macro_rules! operators {
    ($($operator:ident::$method:ident($a:ident $(, $b:ident)?) = $meaning:expr;)*) => {$(
        operators!(@for Expr, $operator::$method($a $(, $b)?) = $meaning);
        operators!(@for &Expr, $operator::$method($a $(, $b)?) = $meaning);
    )*};
    (@for $left:ty, $operator:ident::$method:ident($a:ident) = $meaning:expr) => {
        impl $operator for $left {
            type Output = Expr;

            fn $method(self) -> Expr {
                let $a: Expr = self.into();
                $meaning
            }
        }
    };
    (@for $left:ty, $operator:ident::$method:ident($a:ident, $b:ident) = $meaning:expr) => {
        impl<T: Into<Expr>> $operator<T> for $left {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                let ($a, $b): (Expr, Expr) = (self.into(), other.into());
                $meaning
            }
        }
    };
}

operators! {
    Add::add(a, b) = Expr::sum([a, b]);
    Sub::sub(a, b) = Expr::sum([a, b.neg()]);
    Mul::mul(a, b) = Expr::chain(["(", " * ", ")"], vec![a, b], 1.into());
    Neg::neg(a) = Expr::number(["(-", "", ")"], vec![a]);
    BitAnd::bitand(a, b) = Expr::all([a, b]);
    BitOr::bitor(a, b) = Expr::any([a, b]);
    BitXor::bitxor(a, b) = Expr::chain(["(", " xor ", ")"], Expr::truths([a, b]), false.into());
    Not::not(a) = Expr::truth(["(not ", "", ")"], vec![a.as_truth()]);
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::new(Form::Constant(number), Vec::new(), false)
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Self {
        Self::new(Form::Constant(truth.into()), Vec::new(), true)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.form {
            Form::Variable { array, index, .. } => write!(f, "{}[{index}]", array_name(array)),
            Form::Word { ref text, .. } => f.write_str(text),
            _ => f.write_str(if self.0.is_truth { "<a truth>" } else { "<a number>" }),
        }
    }
}
