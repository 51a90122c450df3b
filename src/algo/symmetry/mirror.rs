//! Verifies that a permutation of the inputs maps a model to itself.
//!
//! The image of a node is the same function of its operands' images. If each rule's image is a rule,
//! the image of a solution is a solution; and it is worth as much if the goal's image is the goal.
//! The test may miss a symmetry, where equivalent rules are written unalike, but never finds a
//! false one. The permutation must keep the model's rows and exclusive groups.

use rustc_hash::FxHashMap;

use crate::kernel::model::{Bit, Graph, GraphId, Label, Linear, Model, Node, Operation, Term};

pub struct Mirror<'a> {
    /// A copy, since the images are added to it.
    model: &'a mut Model,
    input: &'a dyn Fn(u32) -> u32,
    label: &'a dyn Fn(Label) -> Label,
    /// The image of each input and node up to some point.
    images: Vec<Linear>,
    graphs: FxHashMap<GraphId, GraphId>,
}

impl<'a> Mirror<'a> {
    /// `input` permutes the inputs, counted from 0, and `label` the vertices of the graphs.
    pub fn new(
        model: &'a mut Model,
        input: &'a dyn Fn(u32) -> u32,
        label: &'a dyn Fn(Label) -> Label,
    ) -> Self {
        Self { model, input, label, images: vec![Linear::default()], graphs: FxHashMap::default() }
    }

    /// Whether it keeps the rules and the goal, and takes each of these sums to one of them.
    pub fn keeps(mut self, sums: &[Linear]) -> bool {
        let (mut rules, goal) = (self.model.rules.clone(), self.model.goal.clone());
        let sorted = rules.clone();
        rules.sort_by_key(|rule| rule.term());
        rules.into_iter().all(|rule| {
            self.reach(rule.known().is_none().then(|| rule.term()));
            sorted.binary_search(&self.bit(rule)).is_ok()
        }) && goal.iter().all(|goal| self.reached_sum(goal) == *goal)
            && sums.iter().all(|sum| sums.contains(&self.reached_sum(sum)))
    }

    fn reached_sum(&mut self, sum: &Linear) -> Linear {
        self.reach(sum.terms.last().map(|term| term.0));
        self.sum(&sum.terms).plus(sum.constant)
    }

    /// Works out the images of all terms up to this one, in order, since the model may be deep.
    fn reach(&mut self, last: Option<Term>) {
        for term in (self.images.len()..=last.map_or(0, Term::index)).map(Term::at) {
            let image = match self.model.node(term).cloned() {
                Some(node) => self.node(term, &node),
                None => Bit::input((self.input)(term.index() as u32 - 1)).term().into(),
            };
            self.images.push(image);
        }
    }

    fn bit(&self, bit: Bit) -> Bit {
        let Some(image) = self.images.get(bit.term().index()).filter(|_| bit.known().is_none())
        else {
            return bit;
        };
        let term = image.terms.first().map(|&(term, weight)| term.bit().signed(weight > 0));
        term.unwrap_or((image.constant == 1).into()).signed(bit.is_positive())
    }

    fn sum(&self, terms: &[(Term, i64)]) -> Linear {
        let images = || terms.iter().map(|&(term, weight)| (&self.images[term.index()], weight));
        let parts = images()
            .flat_map(|(image, weight)| image.terms.iter().map(move |x| (x.0, weight * x.1)));
        Linear::new(images().map(|(image, weight)| weight * image.constant).sum(), parts)
    }

    fn node(&mut self, term: Term, node: &Node) -> Linear {
        let truth = |bit| Linear::of_bits([(bit, 1)]);
        let each =
            |terms: &[Term]| Vec::from_iter(terms.iter().map(|x| self.images[x.index()].clone()));
        match node {
            Node::Or(bits) => {
                truth(self.model.or(Vec::from_iter(bits.iter().map(|&bit| self.bit(bit)))))
            }
            Node::AtLeast(terms, least) => truth(self.model.at_least(&self.sum(terms), *least)),
            Node::Equal(terms, total) => truth(self.model.equal(&self.sum(terms), *total)),
            Node::AllDifferent(terms) | Node::Accepts(_, terms) => {
                let terms = each(terms).iter().map(|image| self.model.term(image)).collect();
                truth(match node {
                    Node::Accepts(diagram, _) => self.model.accepts(diagram.clone(), terms),
                    _ => self.model.all_different(terms),
                })
            }
            Node::Graph(property, id) => {
                let image = self.graph(*id);
                truth(self.model.has(*property, image))
            }
            Node::Cases(cases) => {
                self.model.cases(Vec::from_iter(cases.iter().map(|x| (x.0, self.bit(x.1)))))
            }
            Node::Select(cases) => {
                let images = cases
                    .iter()
                    .map(|case| (self.bit(case.0), self.images[case.1.index()].clone()));
                self.model.select(images.collect())
            }
            // A number in binary digits has a range of its own, which its image must share.
            Node::Sum(sum) => {
                let image = self.model.term(&self.sum(&sum.terms).plus(sum.constant));
                let is_alike = self.model.range(image) == self.model.range(term);
                if is_alike { image.into() } else { self.sum(&sum.terms).plus(sum.constant) }
            }
            Node::Max(terms) => self.model.max(&each(terms)),
            Node::Arithmetic(operation, pair) => match (operation, &each(pair)[..]) {
                (Operation::Product, [a, b]) => self.model.product(a, b).unwrap_or_default(),
                (Operation::Quotient, [a, b]) => self.model.quotient(a, b),
                (_, images) => self.model.remainder(&images[0], &images[1]),
            },
            Node::ComponentWeight(id, vertex) => {
                let (image, label) =
                    (self.graph(*id), self.model.graph(*id).labels[*vertex as usize]);
                let labels = &self.model.graph(image).labels;
                self.model
                    .component_weight(image, labels.partition_point(|&x| x < (self.label)(label)))
            }
        }
    }

    fn graph(&mut self, id: GraphId) -> GraphId {
        if let Some(&known) = self.graphs.get(&id) {
            return known;
        }
        let graph = self.model.graph(id).clone();
        let moved = Vec::from_iter(graph.labels.iter().map(|&label| (self.label)(label)));
        let mut sources = Vec::from_iter(0..moved.len());
        sources.sort_by_key(|&source| moved[source]);
        let place = |old: usize| sources.partition_point(|&source| moved[source] < moved[old]);
        let arrow =
            |&((from, to), bit): &((usize, usize), Bit)| ((place(from), place(to)), self.bit(bit));
        let mut arrows = Vec::from_iter(graph.arrows.iter().map(arrow));
        arrows.sort_unstable();
        let image = Graph {
            labels: sources.iter().map(|&source| moved[source]).collect(),
            vertices: sources.iter().map(|&source| self.bit(graph.vertices[source])).collect(),
            weights: sources
                .iter()
                .filter_map(|&source| graph.weights.get(source).copied())
                .collect(),
            arrows,
        };
        *self.graphs.entry(id).insert_entry(self.model.add_graph(image)).get()
    }
}
