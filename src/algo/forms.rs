//! Choosing the form in which each node of a model is encoded.
//!
//! Tables and all-different suit the direct form, and sums and comparisons the order form. Where an
//! integer has too many values for either, it goes into binary, and so does all that reads it. Any
//! choice is sound, and a proof records the one that was made.

use crate::kernel::encode::{Form, Forms, can_halve, elimination_cost};
use crate::kernel::model::{Model, Node, Operation, Term};

/// The most pairs of values that the direct form of one node goes through.
const MOST_PAIRS: usize = 60_000;
/// The most values of an integer in the order form, and of one in an all-different by values.
const MOST_VALUES: usize = 4096;
/// A sum of integers with a wider range is added in binary.
const WIDEST_SUM: u64 = 1 << 20;
/// So is a sum of truths past this, where the engines' arithmetic ends.
const WIDEST_SUM_OF_TRUTHS: u64 = 1 << 48;

fn count(model: &mut Model, term: Term) -> usize {
    model.values(term).map_or(usize::MAX, |values| values.len())
}

/// The terms whose values the direct form of an arithmetic node goes through, if there are few
/// enough: its two operands or, for the remainder of a sum by a constant, that sum's terms.
pub fn tabulated(model: &mut Model, operation: Operation, [a, b]: [Term; 2]) -> Option<Vec<Term>> {
    let (pairs, terms) = match (operation, model.node(a).cloned().as_deref(), model.range(b)) {
        (Operation::Remainder, Some(Node::Sum(sum)), [modulus, same]) if modulus == same => {
            let terms = Vec::from_iter(sum.terms.iter().map(|term| term.0));
            let values =
                terms.iter().map(|&term| count(model, term)).fold(0, usize::saturating_add);
            (values.saturating_mul(modulus as usize), terms)
        }
        _ if a == b => (count(model, a), vec![a, b]),
        _ => (count(model, a).saturating_mul(count(model, b)), vec![a, b]),
    };
    (pairs <= MOST_PAIRS).then_some(terms)
}

/// Whether an all-different is best said value by value.
pub fn has_few_values(model: &mut Model, terms: &[Term]) -> bool {
    terms.iter().all(|&term| model.has_own_cases(term) || count(model, term) <= MOST_VALUES / 4)
}

pub fn choose(model: &mut Model) -> Forms {
    let mut forms = Forms::new();
    let is_rich = |(_, node): &(Term, &Node)| !matches!(node, Node::Or(_) | Node::Cases(_));
    let rich = Vec::from_iter(model.nodes().filter(is_rich).map(|node| node.0));
    for term in rich {
        let Some(node) = model.node(term).cloned() else { continue };
        let reads_binary = |terms: &[Term]| {
            terms.iter().any(|x| !model.is_truth(*x) && forms.get(x) == Some(&Form::Binary))
        };
        let is_wide = |terms: &[(Term, i64)]| {
            let [least, most] = model.range_of_terms(terms);
            let widest = if model.are_truths(terms) { WIDEST_SUM_OF_TRUTHS } else { WIDEST_SUM };
            most.abs_diff(least) > widest
        };
        let form = match &*node {
            Node::Accepts(..) | Node::Graph(..) | Node::ComponentWeight(..) => continue,
            _ if reads_binary(&model.operands(&node)) => Form::Binary,
            Node::AtLeast(terms, _) | Node::Equal(terms, _) => match terms[..] {
                [_] => continue,
                _ if is_wide(terms) => Form::Binary,
                [(a, _), (b, _)] if model.has_own_cases(a) && model.has_own_cases(b) => {
                    Form::Direct
                }
                _ => continue,
            },
            Node::Sum(sum)
                if model.range(term)[1].abs_diff(model.range(term)[0]) > WIDEST_SUM
                    && !sum.terms.is_empty() =>
            {
                Form::Binary
            }
            Node::Max(_) if count(model, term) > MOST_VALUES => Form::Binary,
            Node::AllDifferent(terms) if has_few_values(model, terms) => Form::Direct,
            Node::Arithmetic(operation, pair) => match tabulated(model, *operation, *pair) {
                Some(_) => Form::Direct,
                None => Form::Binary,
            },
            _ => continue,
        };
        forms.insert(term, form);
    }
    forms
}

/// The same for a SAT solver that must prove what it finds, and so cannot choose its own clauses.
pub fn choose_for_clauses(model: &mut Model) -> Forms {
    let mut forms = choose(model);
    for (term, node) in model.nodes() {
        if let Node::AtLeast(terms, _) | Node::Equal(terms, _) = node
            && can_halve(model, terms)
            && terms.iter().all(|x| !model.is_truth(x.0) && model.has_own_cases(x.0))
        {
            forms.entry(term).or_insert(Form::Halves);
        }
    }
    forms
}

/// A quick guess at the terms of the model's flat form.
pub fn flat_size(model: &Model) -> u64 {
    let mut graphs = rustc_hash::FxHashSet::default();
    let of_node = |(_, node): (Term, &Node)| match node {
        Node::Accepts(diagram, _) => 20 * diagram.edge_count(),
        Node::Graph(_, id) if graphs.insert(*id) => 10 * elimination_cost(model.graph(*id)),
        Node::ComponentWeight(id, _) => {
            let graph = model.graph(*id);
            let closure = graph.vertices.len().pow(2) * usize::from(graphs.insert(*id));
            graph.vertices.len() + 30 * closure
        }
        Node::Arithmetic(..) => MOST_PAIRS / 10,
        _ => 0,
    };
    5 * model.size() + model.nodes().map(of_node).sum::<usize>() as u64
}
