//! The syntax tree. `N` is what a name is: its text after parsing, and then its [`Meaning`].

use std::sync::Arc;

use num_rational::Ratio;

use super::Point;

/// All arithmetic is exact.
pub type Number = Ratio<i64>;

/// Where a node was written: a byte of one of the program's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// `None` in the prelude.
    pub source: Option<u32>,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct Expr<N = Meaning> {
    pub site: Site,
    pub node: Node<N>,
}

/// Runs of operators are flat, so that only brackets make the tree deep.
#[derive(Clone, Debug)]
pub enum Node<N = Meaning> {
    Truth(bool),
    Number(Number),
    Text(Arc<str>),
    Cell(Point),
    List(Vec<Expr<N>>),
    /// A name, with its arguments if it has any.
    Call(N, Vec<Expr<N>>),
    Apply(Function, Vec<Expr<N>>),
    /// From left to right.
    Arithmetic(Box<Expr<N>>, Vec<(Operator, Expr<N>)>),
    /// Each operand is compared with the one before.
    Compare(Box<Expr<N>>, Vec<(Relation, Expr<N>)>),
    /// Like [`Node::Or`], it goes no further than an operand that settles it.
    And(Vec<Expr<N>>),
    Or(Vec<Expr<N>>),
    /// The value beside the first condition that holds, or else the last.
    Cases(Vec<(Expr<N>, Expr<N>)>, Box<Expr<N>>),
    Comprehension(Box<Expr<N>>, Vec<Clause<N>>),
}

#[derive(Clone, Debug)]
pub enum Clause<N = Meaning> {
    For(Pattern, Expr<N>),
    If(Expr<N>),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(String),
    List(Vec<Pattern>),
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// By the order in which the enclosing definition and loops bind their names. With arguments,
    /// its value is called.
    Local(usize),
    /// A definition of the program. One without parameters is called like a local.
    Defined(usize),
    /// A definition with parameters, as a value.
    Reference(usize),
    /// An army of the vocabulary, which is called like a local.
    Army(usize),
    /// A declared unknown, which is called like a local.
    Unknown(usize),
    /// A word of the vocabulary, which asks about the solution.
    Word(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Rounds down.
    Quotient,
    /// Has the sign of the divisor.
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

/// What both interpreters have built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Not,
    /// By a key if the list is an array of unknowns, and otherwise as `Item`.
    Index,
    /// By a place, or by a cell in a table.
    Item,
    /// A list, a start and an end. Negative ones count from the back.
    Slice,
    /// Both ends included.
    Range,
    Len,
    Sum,
    Product,
    All,
    Any,
    Min,
    Max,
    Distinct,
    AllDifferent,
    AllEqual,
    Sorted,
    Unique,
    Zip,
    Pairs,
    Runs,
    /// A list without its zeros. It is put around whatever `runs` is compared with.
    Lengths,
    Containing,
    Abs,
    Gcd,
    Int,
    Prime,
    IsNumber,
    IsList,
    Cells,
    /// The ranks, the files and the layers.
    Sides,
    Cell,
    Row,
    Col,
    Layer,
    OnBoard,
    /// What a cell or a vertex is called: a number, if it reads as one.
    Name,
    Steps,
    Lines,
    Moves,
    Ray,
    Copies,
    Shape,
    Split,
    Corner,
    Connected,
    Components,
    Acyclic,
    RegionCount,
}

impl Function {
    /// Each that has a name, with its number of arguments.
    pub const NAMED: [(&str, usize, Self); 45] = [
        ("len", 1, Self::Len),
        ("sum", 1, Self::Sum),
        ("product", 1, Self::Product),
        ("all", 1, Self::All),
        ("any", 1, Self::Any),
        ("min", 1, Self::Min),
        ("max", 1, Self::Max),
        ("distinct", 1, Self::Distinct),
        ("all_different", 1, Self::AllDifferent),
        ("all_equal", 1, Self::AllEqual),
        ("zip", 2, Self::Zip),
        ("zip", 3, Self::Zip),
        ("pairs", 1, Self::Pairs),
        ("runs", 1, Self::Runs),
        ("containing", 2, Self::Containing),
        ("copies", 1, Self::Copies),
        ("shape", 1, Self::Shape),
        ("split", 2, Self::Split),
        ("corner", 2, Self::Corner),
        ("region_count", 3, Self::RegionCount),
        ("sorted", 1, Self::Sorted),
        ("unique", 1, Self::Unique),
        ("abs", 1, Self::Abs),
        ("gcd", 2, Self::Gcd),
        ("int", 2, Self::Int),
        ("prime", 1, Self::Prime),
        ("is_number", 1, Self::IsNumber),
        ("is_list", 1, Self::IsList),
        ("cells", 0, Self::Cells),
        ("sides", 0, Self::Sides),
        ("cell", 2, Self::Cell),
        ("cell", 3, Self::Cell),
        ("row", 1, Self::Row),
        ("col", 1, Self::Col),
        ("layer", 1, Self::Layer),
        ("on_board", 1, Self::OnBoard),
        ("name", 1, Self::Name),
        ("steps", 1, Self::Steps),
        ("lines", 1, Self::Lines),
        ("moves", 2, Self::Moves),
        ("moves", 3, Self::Moves),
        ("ray", 2, Self::Ray),
        ("connected", 2, Self::Connected),
        ("components", 2, Self::Components),
        ("acyclic", 2, Self::Acyclic),
    ];

    /// Whether it has no meaning on a graph.
    pub fn needs_plane(self) -> bool {
        use Function::*;
        [Sides, Cell, Row, Col, Layer, Steps, Lines, Ray, Copies, Corner].contains(&self)
    }

    pub fn gives_a_truth(self) -> bool {
        use Function::*;
        let of_lists = [All, Any, AllDifferent, AllEqual, Connected, Acyclic];
        of_lists.contains(&self) || [Not, Prime, IsNumber, IsList, OnBoard].contains(&self)
    }
}
