//! A decision diagram, by a bit for each state: "the values so far lead here".
//!
//! The word is accepted just if the end is reached. The other conditions follow from that, and let
//! propagation run backwards too: a state that is reached goes on by one of its edges, each layer
//! has a state, and each value is on an edge from one.

use std::collections::BTreeMap;

use super::Speller;
use crate::kernel::error::Result;
use crate::kernel::model::{Bit, Diagram, Term};

impl Speller<'_> {
    pub(super) fn accepts(&mut self, diagram: &Diagram, terms: &[Term]) -> Result<Bit> {
        self.make_room(3 * diagram.edge_count())?;
        let (mut reached, mut conditions) = (vec![Bit::TRUE], Vec::new());
        for (layer, (edges, &term)) in diagram.layers.iter().zip(terms).enumerate() {
            let cases = self.cases(term)?;
            let mut ways = vec![Vec::new(); diagram.width(layer + 1)];
            let mut sources: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
            for onward in edges.chunk_by(|a, b| a.from == b.from) {
                let is_here = reached[onward[0].from as usize];
                let mut values: BTreeMap<u32, Vec<Bit>> = BTreeMap::new();
                for edge in onward {
                    let place = cases.binary_search_by_key(&edge.value, |case| case.0);
                    values.entry(edge.to).or_default().extend(place.map(|place| cases[place].1));
                    sources.entry(edge.value).or_default().push(is_here);
                }
                let mut exits = vec![!is_here];
                for (to, bits) in values {
                    let has_value = self.model.or(bits);
                    let is_taken = self.model.and(is_here, has_value);
                    ways[to as usize].push(is_taken);
                    exits.push(is_taken);
                }
                conditions.push(self.model.or(exits));
            }
            for &(value, bit) in cases.iter() {
                let sources = sources.remove(&value).unwrap_or_default();
                conditions.push(self.model.or(sources.into_iter().chain([!bit])));
            }
            reached = ways.into_iter().map(|ways| self.model.or(ways)).collect();
            conditions.push(self.model.or(reached.iter().copied()));
        }
        Ok(self.model.all(conditions))
    }
}
