//! From the typed model to the *flat form*: linear constraints over 0/1 variables.
//!
//! This is a small catalogue of encodings, and it chooses nothing. A [`Plan`] says which [`Form`]
//! each node takes, and any plan is sound. Every encoding *spells out* a node as plainer nodes with
//! the same value, down to ORs and thresholds of truths. Those become gates. So each solution of the
//! model extends to exactly one solution of the flat form, and nothing else does.

mod binary;
mod diagram;
mod different;
mod flat;
mod graph;
mod halves;
mod integer;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use flat::{Affine, Flat};
pub use graph::elimination_cost;
pub use halves::can_halve;

use crate::kernel::budget;
use crate::kernel::constraint::Lit;
use crate::kernel::error::{Error, Result};
use crate::kernel::model::{Bit, GraphId, Model, Node, Term};

/// The nodes that a model may have once it is spelled out.
pub const MAX_GATES: usize = 6_000_000;

/// How an integer or a comparison is put in bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// By bits that say "it is v".
    Direct,
    /// By bits that say "it is at least v". A sum stays a linear constraint.
    #[default]
    Order,
    /// By binary digits and adders.
    Binary,
    /// For a comparison of a sum: by the bounds of its two halves, and so on down to single terms.
    Halves,
}

/// The form of each node that has not the default.
pub type Forms = BTreeMap<Term, Form>;

/// What a proof says of the flat form that its steps are about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub forms: Forms,
    /// Further gates, after all the others: each is the OR of these literals.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<Vec<Lit>>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Spells out the nodes of a model, each once.
pub struct Speller<'a> {
    pub model: Model,
    forms: &'a Forms,
    spelled: FxHashMap<Bit, Bit>,
    halves: FxHashMap<Bit, Bit>,
    expansions: FxHashMap<Term, Rc<binary::Weighted>>,
    direct: FxHashMap<Term, Rc<[(i64, Bit)]>>,
    eliminations: FxHashMap<GraphId, Rc<graph::Elimination>>,
    closures: FxHashMap<GraphId, Rc<Vec<Vec<Bit>>>>,
}

fn too_large() -> Error {
    Error::input(format!(
        "as 0/1 constraints, the rules take more than {MAX_GATES} gates, which is the limit: choose a smaller board, or smaller numbers"
    ))
}

impl<'a> Speller<'a> {
    pub fn new(model: Model, forms: &'a Forms) -> Self {
        let (spelled, halves, expansions, direct, eliminations, closures) = Default::default();
        Self { model, forms, spelled, halves, expansions, direct, eliminations, closures }
    }

    fn form(&self, term: Term) -> Form {
        self.forms.get(&term).copied().unwrap_or_default()
    }

    /// Refuses to go on if this many more nodes would pass the limit.
    fn make_room(&self, nodes: usize) -> Result<()> {
        match self.model.node_count().saturating_add(nodes) {
            total if total > MAX_GATES => Err(too_large()),
            _ if nodes > 1 << 10 => budget::poll(),
            _ => Ok(()),
        }
    }

    /// A bit with the same value, made of plainer nodes; or `None` if the bit is a constant, an
    /// input, an OR or a threshold of truths. The spelling is at its best where the bit holds, so a
    /// negation may get one of its own.
    pub fn spell_out(&mut self, bit: Bit) -> Result<Option<Bit>> {
        let Some(node) = self.model.node(bit).cloned() else { return Ok(None) };
        if let Some(&known) = self.spelled.get(&bit) {
            return Ok(Some(known));
        }
        let (form, sign) = (self.form(bit.term()), bit.is_positive());
        let is_halved = |terms| form == Form::Halves && can_halve(&self.model, terms);
        let spelled = match &*node {
            // An adder is made of small thresholds, so spelling one out as adders would never end.
            Node::AtLeast(terms, _)
                if self.model.are_truths(terms)
                    && (form != Form::Binary
                        || (terms.len() <= 4 && terms.iter().all(|term| term.1.abs() <= 2))) =>
            {
                return Ok(None);
            }
            Node::AtLeast(pair, least) if form == Form::Direct && pair.len() == 2 => {
                self.compare_cases(pair, |total| (total >= *least) == sign)?
            }
            Node::Equal(pair, wanted) if form == Form::Direct && pair.len() == 2 => {
                self.compare_cases(pair, |total| (total == *wanted) == sign)?
            }
            Node::AtLeast(terms, least) if is_halved(terms) => {
                self.reaches_by_halves(terms, *least).signed(sign)
            }
            Node::Equal(terms, wanted) if is_halved(terms) => {
                self.equal_by_halves(terms, *wanted).signed(sign)
            }
            Node::AtLeast(terms, least) => self.at_least(terms, *least, form)?.signed(sign),
            Node::Equal(terms, wanted) => self.equal(terms, *wanted, form)?.signed(sign),
            Node::AllDifferent(terms) => self.all_different(terms, form)?.signed(sign),
            Node::Accepts(diagram, terms) => self.accepts(diagram, terms)?.signed(sign),
            Node::Graph(property, graph) => self.has(*property, *graph)?.signed(sign),
            _ => return Ok(None),
        };
        self.make_room(0)?;
        self.spelled.insert(bit, spelled);
        Ok(Some(spelled))
    }
}
