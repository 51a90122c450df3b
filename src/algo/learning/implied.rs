//! What follows from several rules together, and would take clause learning long to find. None loses a
//! solution.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::constraint::Constraint;
use crate::kernel::model::{Bit, Graph, Label, Model, Node, Property, Role, Row, Term};

/// The most sets of different values that are listed for one sum, and the most steps to find them.
const MOST_SETS: usize = 100;
const MOST_STEPS: usize = 20_000;

pub fn add_rules(model: &mut Model) {
    let mut implied = sums_of_different_values(model);
    implied.extend(no_chequers(model));
    implied.extend(tight_tiles(model));
    model.rules.extend(implied);
}

/// Lists the sets of `size` of the values, which are in order, that add up to `total`. Returns false
/// if that takes more than the steps that are left.
fn list_sets(
    values: &[i64],
    size: usize,
    total: i64,
    chosen: &mut Vec<i64>,
    sets: &mut Vec<Vec<i64>>,
    steps: &mut usize,
) -> bool {
    if size == 0 {
        sets.extend((total == 0).then(|| chosen.clone()));
        return sets.len() <= MOST_SETS;
    }
    if values.len() < size || total > values[values.len() - size..].iter().sum() {
        return true;
    }
    for first in (0..=values.len() - size)
        .take_while(|&at| values[at..at + size].iter().sum::<i64>() <= total)
    {
        chosen.push(values[first]);
        *steps = steps.saturating_sub(1);
        if *steps == 0
            || !list_sets(
                &values[first + 1..],
                size - 1,
                total - values[first],
                chosen,
                sets,
                steps,
            )
        {
            return false;
        }
        chosen.pop();
    }
    true
}

/// Terms that all differ and have a given sum hold one of a few sets of values. So each value is in
/// a set that is still possible, and a value that all of those have is used.
fn sums_of_different_values(model: &mut Model) -> Vec<Bit> {
    let required = model.rules.iter().filter(|rule| rule.is_positive());
    let nodes = Vec::from_iter(required.filter_map(|&rule| model.node(rule).cloned()));
    let mut different: FxHashMap<Term, Vec<&[Term]>> = FxHashMap::default();
    for node in &nodes {
        if let Node::AllDifferent(terms) = &**node {
            terms.iter().for_each(|&term| different.entry(term).or_default().push(terms));
        }
    }
    let mut implied = Vec::new();
    for node in &nodes {
        let Node::Equal(terms, total) = &**node else { continue };
        let includes = |all: &&[Term]| terms.iter().all(|term| all.binary_search(&term.0).is_ok());
        let are_different = different.get(&terms[0].0).is_some_and(|all| all.iter().any(includes));
        if terms.len() < 3
            || !are_different
            || terms.iter().any(|term| term.1 != 1 || !model.has_own_cases(term.0))
        {
            continue;
        }
        let mut holders: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
        for (value, bit) in terms.iter().flat_map(|term| model.own_cases(term.0)).flatten() {
            holders.entry(value).or_default().push(bit);
        }
        let (values, mut sets) = (Vec::from_iter(holders.keys().copied()), Vec::new());
        if !list_sets(&values, terms.len(), *total, &mut Vec::new(), &mut sets, &mut { MOST_STEPS })
        {
            continue;
        }
        let used = Vec::from_iter(holders.into_iter().map(|(value, bits)| (value, model.or(bits))));
        let mut is_set =
            |set: &Vec<i64>| model.all(used.iter().map(|x| x.1.signed(set.contains(&x.0))));
        let sets = Vec::from_iter(sets.iter().map(|set| (set, is_set(set))));
        for (&(value, is_used), sign) in used.iter().flat_map(|each| [(each, true), (each, false)])
        {
            let suiting = sets.iter().filter(|set| set.0.contains(&value) == sign).map(|set| set.1);
            implied.push(model.or(suiting.chain([!is_used.signed(sign)])));
        }
    }
    implied
}

/// Let some rules each ask for one of several *tiles*: sets of inputs, which no other of these rules
/// has. If even their smallest tiles need as many inputs as there are exclusive groups among them,
/// then one tile of each rule holds, and those take one input of every group, and that is its true input.
fn tight_tiles(model: &mut Model) -> Vec<Bit> {
    let (mut tiles_of, mut needed) = (BTreeMap::<Bit, Vec<Bit>>::new(), 0);
    let mut demands = Vec::new();
    for &rule in model.rules.iter().filter(|rule| rule.is_positive()) {
        let is_exclusive_input =
            |bit: &Bit| model.node(*bit).is_none() && model.group(!*bit).is_some();
        let inputs = |&tile: &Bit| {
            model
                .disjuncts(tile)
                .filter(|all| !tile.is_positive() && all.iter().all(is_exclusive_input))
        };
        let Some(tiles) = model.disjuncts(rule) else { continue };
        let Some(all) = tiles.iter().map(inputs).collect::<Option<Vec<_>>>() else { continue };
        if all.iter().copied().flatten().all(|&negated| !tiles_of.contains_key(&!negated)) {
            demands.push(tiles.to_vec());
            needed += all.iter().map(|inputs| inputs.len()).min().unwrap_or(0);
            for (&tile, inputs) in tiles.iter().zip(all.iter()) {
                inputs.iter().for_each(|&negated| tiles_of.entry(!negated).or_default().push(tile));
            }
        }
    }
    let mut groups: BTreeMap<_, Vec<Bit>> = BTreeMap::new();
    tiles_of
        .iter()
        .for_each(|(&input, tiles)| groups.entry(model.group(input)).or_default().extend(tiles));
    if groups.len() > needed {
        return Vec::new();
    }
    let one_of = |tiles: Vec<Bit>| {
        Row::Linear(Role::Implied, Constraint::exactly(1, tiles.into_iter().map(Bit::literal)))
    };
    model.rows.extend(groups.into_values().chain(demands).map(one_of));
    let of_inputs = tiles_of.into_iter().map(|(input, tiles)| [tiles, vec![!input]].concat());
    of_inputs.map(|clause| model.or(clause)).collect()
}

/// In the plane, two sets that are each connected cannot cross. So if they are a grid's cells and the
/// rest, and the labels are the cells' places, no 2x2 block is chequered.
fn no_chequers(model: &mut Model) -> Vec<Bit> {
    let is_unit_step =
        |a: Label, b: Label| a[..2] == b[..2] && a[2].abs_diff(b[2]) + a[3].abs_diff(b[3]) == 1;
    let plane_graph = |&rule: &Bit| match **model.node(rule).filter(|_| !rule.is_positive())? {
        Node::Graph(Property::Components(2), id) => Some(model.graph(id).clone()).filter(|graph| {
            graph
                .arrows
                .iter()
                .all(|&((from, to), _)| is_unit_step(graph.labels[from], graph.labels[to]))
        }),
        _ => None,
    };
    let (graphs, mut implied) =
        (Vec::from_iter(model.rules.iter().filter_map(plane_graph)), Vec::new());
    let [ours, theirs] = &graphs[..] else { return implied };
    let bit = |graph: &Graph, label: Label| {
        graph.labels.binary_search(&label).map_or(Bit::FALSE, |at| graph.vertices[at])
    };
    if ours
        .labels
        .iter()
        .any(|&label| ![Bit::FALSE, !bit(ours, label)].contains(&bit(theirs, label)))
    {
        return implied;
    }
    for &[placement, layer, row, col] in &ours.labels {
        for side in [-1, 1] {
            let at = |up, right| [placement, layer, row + up, col + right];
            let corners = [
                bit(ours, at(0, 0)),
                bit(ours, at(1, side)),
                bit(theirs, at(0, side)),
                bit(theirs, at(1, 0)),
            ];
            implied.push(!model.all(corners));
        }
    }
    implied
}

/// For each set that must be connected: the most vertices that a rule on its size allows.
pub fn connected_sizes(model: &Model) -> FxHashMap<Term, usize> {
    let mut sizes = FxHashMap::default();
    // For each truth, the rules that limit a count of it.
    let mut counts: FxHashMap<Term, Vec<_>> = FxHashMap::default();
    let nodes = || model.rules.iter().filter_map(|&rule| Some((rule, &**model.node(rule)?)));
    if !nodes().any(|node| matches!(node.1, Node::Graph(..))) {
        return sizes;
    }
    for (rule, node) in nodes() {
        let (terms, most) = match (node, rule.is_positive()) {
            (Node::Equal(terms, total), true) => (terms, *total),
            (Node::AtLeast(terms, least), false) => (terms, least - 1),
            _ => continue,
        };
        if terms.iter().all(|term| term.1 == 1) && model.are_truths(terms) {
            terms
                .iter()
                .for_each(|term| counts.entry(term.0).or_default().push((&terms[..], most)));
        }
    }
    for (rule, node) in nodes().filter(|node| !node.0.is_positive()) {
        let Node::Graph(Property::Components(2), id) = node else { continue };
        let vertices = &model.graph(*id).vertices;
        let open = Vec::from_iter(vertices.iter().filter(|vertex| vertex.known().is_none()));
        let is_counted = |count: &&(&[(Term, i64)], i64)| {
            let has = |vertex: &&Bit| {
                vertex.is_positive() && count.0.binary_search(&(vertex.term(), 1)).is_ok()
            };
            open.iter().all(has) && FxHashSet::from_iter(&open).len() == open.len()
        };
        let candidates =
            open.first().and_then(|first| counts.get(&first.term())).into_iter().flatten();
        let most = candidates.filter(is_counted).map(|count| count.1.max(0) as usize).min();
        sizes.extend(most.map(|most| (rule.term(), most + vertices.len() - open.len())));
    }
    sizes
}
