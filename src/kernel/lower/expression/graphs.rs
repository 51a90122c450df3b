//! The graphs that expressions speak of: cells or whole numbers, joined by moves or listed edges.

use std::collections::BTreeMap;

use super::{Compiler, Value};
use crate::kernel::expression::{Outcome, Point, fault};
use crate::kernel::model::{Bit, Graph, GraphId, Label};

/// Stands for the placement in the label of a number.
const NUMBER: i32 = -1;

pub fn label_of(point: Point) -> Label {
    let [layer, row, col] = point.axes;
    [point.placement.into(), layer, row, col]
}

/// The cell of a label, unless it is that of a number.
pub fn point_of([placement, layer, row, col]: Label) -> Option<Point> {
    Some(Point { placement: placement.try_into().ok()?, axes: [layer, row, col] })
}

fn label(vertex: &Value) -> Outcome<Label> {
    match vertex {
        Value::Cell(point) => Ok(label_of(*point)),
        Value::Number(_) => Ok([NUMBER, 0, 0, vertex.coordinate()?]),
        _ => Err(vertex.unlike("a cell or a whole number")),
    }
}

/// From one vertex to another, with the arrow's own condition.
type Arrow = ([Label; 2], Bit);

fn graph_of(vertices: BTreeMap<Label, Bit>, arrows: Vec<Arrow>) -> Graph {
    let (labels, vertices): (Vec<_>, Vec<_>) = vertices.into_iter().unzip();
    let place = |label| labels.binary_search(&label).ok();
    let placed = |([from, to], bit): Arrow| Some(((place(from)?, place(to)?), bit));
    let mut arrows: Vec<_> = arrows.into_iter().filter_map(placed).collect();
    arrows.sort_unstable();
    arrows.dedup();
    Graph { labels, vertices, arrows, weights: Vec::new() }
}

impl Compiler<'_> {
    /// The graph on a set, and whether its arrows are one-way.
    pub(super) fn graph(&mut self, set: &Value, way: &Value) -> Outcome<(GraphId, bool)> {
        let vertices = self.vertices(set)?;
        let are_cells = vertices.keys().all(|label| label[0] != NUMBER);
        if !are_cells && vertices.keys().any(|label| label[0] != NUMBER) {
            fault!("a graph has cells or numbers, and this has both");
        }
        // Steps lead from cells, so between numbers any pairs are edges.
        let is_edge = |item: &(Value, Bit)| match &item.0 {
            Value::List(ends) => !are_cells || matches!(ends.first(), Some((Value::Cell(_), _))),
            _ => false,
        };
        let has_edges = matches!(way, Value::List(items) if items.first().is_none_or(is_edge));
        let mut arrows = if has_edges { self.edges(way)? } else { Vec::new() };
        for &from in vertices.keys().filter(|_| !has_edges) {
            let vertex = point_of(from).map_or(Value::whole(from[3].into()), Value::Cell);
            let before = arrows.len();
            if let Value::Function(place) = way {
                let is_there = vertices[&from];
                let reached = self.under(is_there, |this| this.defined(*place, vec![vertex]))?;
                arrows.extend(
                    self.vertices(&reached)?.into_iter().map(|(to, bit)| ([from, to], bit)),
                );
            } else {
                let reached = self.moves(way)?.from(vertex.point()?, self.board);
                arrows.extend(reached.into_iter().map(|to| ([from, label_of(to)], Bit::TRUE)));
            }
            self.spend(arrows.len() - before)?;
        }
        let is_directed = !has_edges && matches!(way, Value::Function(_) | Value::List(_));
        Ok((self.model.add_graph(graph_of(vertices, arrows)), is_directed))
    }

    /// Each vertex of a list once, with the condition that it is there.
    fn vertices(&mut self, list: &Value) -> Outcome<BTreeMap<Label, Bit>> {
        let items = self.items(list)?;
        let holders = self.holders_of_values(&items)?.into_iter();
        holders.map(|(vertex, bits)| Ok((label(&vertex)?, self.model.or(bits)))).collect()
    }

    /// Each edge of a list, as an arrow each way.
    fn edges(&mut self, list: &Value) -> Outcome<Vec<Arrow>> {
        let mut edges = Vec::new();
        for (edge, is_there) in self.items(list)?.iter() {
            let Ok([(from, _), (to, _)]) = edge.fixed_items() else {
                return Err(edge.unlike("an edge, which is a pair of cells or numbers"));
            };
            for (from, is_from) in self.cases(from)? {
                for (to, is_to) in self.cases(to)? {
                    let (a, b) = (label(&from)?, label(&to)?);
                    let bit = self.model.all([*is_there, is_from, is_to]);
                    edges.extend([([a, b], bit), ([b, a], bit)].into_iter().filter(|_| a != b));
                }
            }
        }
        Ok(edges)
    }

    /// How many of `some` the links join to the vertex, which is joined to itself.
    pub(super) fn region_count(
        &mut self,
        vertex: &Value,
        some: &Value,
        links: &Value,
    ) -> Outcome<Value> {
        let (Value::List(edges), Value::List(counted)) = (links, some) else {
            fault!("expected a list of the cells to count, and a list of edges");
        };
        let graphs = self
            .regions
            .get(edges)
            .unwrap_or_else(|| self.regions.insert(edges, Default::default()));
        let known = graphs.borrow().get(counted);
        let id = match known {
            Some(id) => *id,
            None if !some.is_known() => {
                fault!("the cells to count must be the same for every solution")
            }
            None => {
                let (arrows, heavy) = (self.edges(links)?, self.vertices(some)?);
                let ends = arrows.iter().flat_map(|arrow| arrow.0).map(|end| (end, Bit::TRUE));
                let mut graph = graph_of(ends.chain(heavy.clone()).collect(), arrows);
                graph.weights = graph.labels.iter().map(|x| heavy.contains_key(x).into()).collect();
                *graphs.borrow_mut().insert(counted, self.model.add_graph(graph))
            }
        };
        let Ok(place) = self.model.graph(id).labels.binary_search(&label(vertex)?) else {
            return Ok(Value::whole(0));
        };
        let weight = self.model.component_weight(id, place);
        self.fraction(&weight, 1)
    }
}
