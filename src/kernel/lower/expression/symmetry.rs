//! Verifies that a permutation of the inputs maps a compiled program to itself.
//!
//! The image of a node is the same function of its inputs' images. If each rule's image is a rule,
//! the image of a solution is a solution; and it is worth as much if the goal's image is the goal.
//! The test may miss a symmetry, where equivalent rules are written unalike, but never finds a
//! false one. The permutation must map the circuit's exclusive groups to such groups.

use std::rc::Rc;

use super::circuit::{Node, Terms, merged};
use super::graphs::Graph;
use super::sum::Whole;
use super::{Bit, Circuit, Compiled};
use crate::kernel::constraint::{Lit, Var};
use crate::kernel::expression::Point;

struct Mirror<'a> {
    circuit: &'a mut Circuit,
    input: &'a dyn Fn(Var) -> Var,
    point: &'a dyn Fn(Point) -> Point,
    /// The image of each input and node up to some point.
    images: Vec<Bit>,
    /// The latest graph and its image.
    graph: Option<[Rc<Graph>; 2]>,
}

impl Mirror<'_> {
    /// Works out the images of all bits up to this one, in order, since the circuit may be deep.
    fn reach(&mut self, bit: Bit) -> Bit {
        while bit.known().is_none() && self.images.len() <= bit.index() {
            let next = Var::new(self.images.len() as u32);
            let image = match self.circuit.node(Lit::from(next).into()).cloned() {
                Some(node) => self.node(&node),
                None => Lit::from((self.input)(next)).into(),
            };
            self.images.push(image);
        }
        self.image(bit)
    }

    fn image(&self, bit: Bit) -> Bit {
        if bit.known().is_some() { bit } else { self.images[bit.index()].signed(bit.is_positive()) }
    }

    fn terms(&self, terms: &Terms) -> Terms {
        terms.iter().map(|&(bit, weight)| (self.image(bit), weight)).collect()
    }

    fn node(&mut self, node: &Node) -> Bit {
        match node {
            Node::Or(inputs) => {
                let images: Vec<_> = inputs.iter().map(|&input| self.image(input)).collect();
                self.circuit.or(images)
            }
            Node::AtLeast(terms, least) => self.circuit.threshold(self.terms(terms), *least),
            Node::Remainder { terms, modulus, remainder } => {
                self.circuit.leaves(self.terms(terms), *modulus, *remainder)
            }
            Node::Graph(property, graph) => {
                let image = match self.graph.take() {
                    Some([latest, image]) if Rc::ptr_eq(&latest, graph) => image,
                    _ => self.graph_image(graph).into(),
                };
                self.graph = Some([graph.clone(), image.clone()]);
                self.circuit.has(*property, &image)
            }
        }
    }

    fn graph_image(&self, graph: &Graph) -> Graph {
        let moved: Vec<_> =
            graph.cells.iter().map(|cell| ((self.point)(cell.0), self.image(cell.1))).collect();
        let mut cells = moved.clone();
        cells.sort_unstable();
        let place = |old: usize| cells.partition_point(|cell| *cell < moved[old]);
        let arrow = |&((from, to), bit): &((usize, usize), Bit)| {
            ((place(from), place(to)), self.image(bit))
        };
        let mut arrows: Vec<_> = graph.arrows.iter().map(arrow).collect();
        arrows.sort_unstable();
        Graph { cells, arrows }
    }

    /// The terms of a sum's image, and the constant that they leave over.
    fn sum(&mut self, sum: &Whole) -> (Terms, i64) {
        merged(sum.terms.iter().map(|&(bit, weight)| (self.reach(bit), weight)).collect::<Vec<_>>())
    }
}

impl Compiled {
    /// Whether the permutation keeps the rules and the goal, and takes the numbers of the first
    /// stage to such numbers. `point` is the same permutation, of the cells.
    pub fn is_kept_by(
        &mut self,
        input: &dyn Fn(Var) -> Var,
        point: &dyn Fn(Point) -> Point,
    ) -> bool {
        let (circuit, images) = (&mut self.circuit, vec![Bit::FALSE]);
        let mut mirror = Mirror { circuit, input, point, images, graph: None };
        let mut chosen: Vec<_> = self.chosen.iter().map(|sum| &sum.terms).collect();
        chosen.sort_unstable();
        self.goal.iter().all(|goal| mirror.sum(goal) == (goal.terms.clone(), 0))
            && self.rules.iter().all(|&rule| self.rules.binary_search(&mirror.reach(rule)).is_ok())
            && self.chosen.iter().all(|sum| chosen.binary_search(&&mirror.sum(sum).0).is_ok())
    }
}
