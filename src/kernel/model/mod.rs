//! The typed model: variables with finite domains, and constraints on them. It knows no boards.
//!
//! The *inputs* are Boolean. A variable is one input, a group of them of which one is true, or the
//! binary digits of a number. Every other [`Node`] is a truth or an integer that earlier ones fix.
//! So a solution is a set of true inputs, and any constraint can be a condition of another.
//!
//! Equal nodes are made once. A constructor simplifies what it can, and returns something that
//! agrees with its definition wherever the [exclusive](Model::exclude) inputs are as declared.
//! Nothing is encoded here: `encode` and the search engines each do that for themselves.

mod bit;
mod diagram;
mod graph;
mod integer;
mod linear;
mod logic;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use bit::{Bit, Term};
pub use diagram::Diagram;
pub use graph::{Graph, GraphId, Label, Property};
pub use integer::{MAX_CASES, Operation};
pub use linear::{Linear, MAX_MAGNITUDE, Terms};

use crate::kernel::constraint::Constraint;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Or(Vec<Bit>),
    AtLeast(Terms, i64),
    Equal(Terms, i64),
    AllDifferent(Vec<Term>),
    /// A table or an automaton: the terms' values spell a path through the diagram.
    Accepts(Arc<Diagram>, Vec<Term>),
    Graph(Property, GraphId),

    /// The integer beside the one bit that holds. The values are in order.
    Cases(Vec<(i64, Bit)>),
    /// Element: the term beside the one bit that holds.
    Select(Vec<(Bit, Term)>),
    Sum(Linear),
    Max(Vec<Term>),
    Arithmetic(Operation, [Term; 2]),
    /// The total weight of the vertices in this vertex's component.
    ComponentWeight(GraphId, u32),
}

/// What a linear constraint is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Restricts the solutions.
    Rule,
    /// Holds the number of an army's pieces.
    Count,
    /// Ties an input to its image under a symmetry.
    Symmetry,
    /// Defines a gate.
    Gate,
    /// Follows from the other constraints, and is there to tighten the relaxation.
    Implied,
}

/// What a lowering states in the form that every engine takes as it is.
#[derive(Clone, Debug)]
pub enum Row {
    /// Its variables are numbered as the model's bits are.
    Linear(Role, Constraint),
    /// Gives an OR its variable here, whether or not a constraint uses it.
    Gate(Bit),
}

#[derive(Clone)]
struct Entry {
    node: Arc<Node>,
    /// The least and the greatest value of an integer. A truth has none.
    range: Option<[i64; 2]>,
    /// The group of an OR of exclusive inputs.
    group: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Model {
    inputs: u32,
    entries: Vec<Entry>,
    made: FxHashMap<Arc<Node>, Term>,
    groups: logic::Groups,
    graphs: Vec<Arc<Graph>>,
    graph_ids: FxHashMap<Arc<Graph>, GraphId>,
    /// What [`Self::values`] has worked out.
    domains: FxHashMap<Term, Option<Arc<[i64]>>>,
    /// The operands that constructors have been given, as a measure of work and memory.
    size: u64,

    /// The solutions meet all the rows and all the rules.
    pub rows: Vec<Row>,
    pub rules: Vec<Bit>,
    /// The number to make as large as possible.
    pub goal: Option<Linear>,
}

/// The value of each input and node on one assignment of the inputs.
pub struct Values(Vec<i64>);

impl Values {
    pub fn of(&self, term: Term) -> i64 {
        self.0[term.index()]
    }

    pub fn set(&mut self, term: Term, value: i64) {
        self.0[term.index()] = value;
    }

    pub fn holds(&self, bit: Bit) -> bool {
        bit.known().unwrap_or_else(|| (self.of(bit.term()) == 1) == bit.is_positive())
    }

    pub fn total(&self, terms: &[(Term, i64)]) -> i64 {
        terms.iter().map(|&(term, weight)| weight * self.of(term)).sum()
    }
}

impl Model {
    pub fn new(inputs: u32) -> Self {
        Self { inputs, ..Self::default() }
    }

    pub fn input_count(&self) -> u32 {
        self.inputs
    }

    pub fn node_count(&self) -> usize {
        self.entries.len()
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    fn entry(&self, term: Term) -> Option<&Entry> {
        self.entries.get(term.index().checked_sub(self.inputs as usize + 1)?)
    }

    /// The node of a term, or of a bit or its negation, unless it is an input or a constant.
    pub fn node(&self, term: impl Into<Term>) -> Option<&Arc<Node>> {
        self.entry(term.into()).map(|entry| &entry.node)
    }

    /// Each node, after those that it reads.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (Term, &Node)> {
        let first = self.inputs as usize + 1;
        let numbered = self.entries.iter().enumerate();
        numbered.map(move |(place, entry)| (Term::at(first + place), &*entry.node))
    }

    pub fn is_truth(&self, term: Term) -> bool {
        self.entry(term).is_none_or(|entry| entry.range.is_none())
    }

    /// The least and the greatest value. A truth counts as 0 or 1.
    pub fn range(&self, term: Term) -> [i64; 2] {
        self.entry(term).and_then(|entry| entry.range).unwrap_or([0, 1])
    }

    fn add(&mut self, node: Node, range: Option<[i64; 2]>, group: Option<u32>) -> Term {
        if let Some(&term) = self.made.get(&node) {
            return term;
        }
        let (node, term) = (Arc::new(node), Term::at(self.inputs as usize + 1 + self.node_count()));
        self.entries.push(Entry { node: node.clone(), range, group });
        self.made.insert(node, term);
        term
    }

    fn add_truth(&mut self, node: Node) -> Bit {
        self.add(node, None, None).bit()
    }

    /// The bits and terms that a node reads.
    pub fn operands(&self, node: &Node) -> Vec<Term> {
        let of_bits = |bits: &mut dyn Iterator<Item = Bit>| {
            bits.filter(|bit| bit.known().is_none()).map(Bit::term).collect()
        };
        match node {
            Node::Or(bits) => of_bits(&mut bits.iter().copied()),
            Node::AtLeast(terms, _) | Node::Equal(terms, _) | Node::Sum(Linear { terms, .. }) => {
                terms.iter().map(|term| term.0).collect()
            }
            Node::AllDifferent(terms) | Node::Accepts(_, terms) | Node::Max(terms) => terms.clone(),
            Node::Graph(_, graph) | Node::ComponentWeight(graph, _) => {
                of_bits(&mut self.graph(*graph).bits())
            }
            Node::Cases(cases) => of_bits(&mut cases.iter().map(|case| case.1)),
            Node::Select(cases) => cases.iter().flat_map(|case| [case.0.term(), case.1]).collect(),
            Node::Arithmetic(_, pair) => pair.to_vec(),
        }
    }

    /// A place for every value.
    pub fn zeros(&self) -> Values {
        Values(vec![0; self.inputs as usize + 1 + self.node_count()])
    }

    /// Every value when just these inputs, counted from 0, are true. They must keep their domains.
    pub fn evaluate(&self, true_inputs: &[u32]) -> Values {
        let mut values = self.zeros();
        true_inputs.iter().for_each(|&input| values.0[input as usize + 1] = 1);
        self.nodes().for_each(|node| self.evaluate_node(node.0, &mut values));
        values
    }

    /// What each kind of node means: sets its value from those of its operands.
    pub fn evaluate_node(&self, term: Term, values: &mut Values) {
        let Some(node) = self.node(term) else { return };
        let holds = |bit| values.holds(bit);
        let each = |terms: &[Term]| Vec::from_iter(terms.iter().map(|&term| values.of(term)));
        let value = match &**node {
            Node::Or(bits) => bits.iter().copied().any(holds).into(),
            Node::AtLeast(terms, least) => (values.total(terms) >= *least).into(),
            Node::Equal(terms, total) => (values.total(terms) == *total).into(),
            Node::AllDifferent(terms) => {
                let mut sorted = each(terms);
                sorted.sort_unstable();
                sorted.is_sorted_by(|a, b| a < b).into()
            }
            Node::Accepts(diagram, terms) => diagram.accepts(&each(terms)).into(),
            Node::Graph(property, graph) => self.graph(*graph).has(*property, &holds).into(),
            Node::Cases(cases) => cases.iter().find(|x| holds(x.1)).map_or(0, |x| x.0),
            Node::Select(cases) => {
                cases.iter().find(|case| holds(case.0)).map_or(0, |case| values.of(case.1))
            }
            Node::Sum(sum) => sum.constant + values.total(&sum.terms),
            Node::Max(terms) => each(terms).into_iter().max().unwrap_or(0),
            Node::Arithmetic(operation, [a, b]) => operation.of(values.of(*a), values.of(*b)),
            Node::ComponentWeight(graph, vertex) => {
                self.graph(*graph).component_weight(*vertex as usize, &holds)
            }
        };
        values.set(term, value);
    }

    /// Whether the values are those of a solution.
    pub fn is_met_by(&self, values: &Values) -> bool {
        let is_met = |row: &Row| match row {
            Row::Linear(_, row) => {
                row.admits(row.terms().iter().map(|term| term.1 * values.0[term.0.index()]).sum())
            }
            Row::Gate(_) => true,
        };
        self.rows.iter().all(is_met) && self.rules.iter().all(|&rule| values.holds(rule))
    }
}
