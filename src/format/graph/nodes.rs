//! The vertices of a format that declares them first, each with an identifier and perhaps a label.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Listing;
use crate::kernel::board::{Cell, quoted, require_graph_size};
use crate::kernel::error::{Error, Result, ensure};

#[derive(Default)]
pub struct Nodes {
    labels: FxHashMap<String, Option<String>>,
    vertices: FxHashMap<String, Cell>,
}

impl Nodes {
    pub fn add(&mut self, id: &str, label: Option<&str>) -> Result<()> {
        let label = label.filter(|label| !label.is_empty() && !label.contains(char::is_control));
        let is_new = self.labels.insert(id.into(), label.map(String::from)).is_none();
        ensure!(is_new, Input, "the vertex {} is declared twice", quoted(id));
        require_graph_size(self.labels.len() as u64, 0)
    }

    pub fn has(&self, id: &str) -> bool {
        self.labels.contains_key(id)
    }

    /// Names the vertices by their labels if each has its own, and otherwise by their identifiers.
    pub fn name(&mut self, listing: &mut Listing) -> Result<()> {
        let different: FxHashSet<_> = self.labels.values().flatten().collect();
        let is_labelled = different.len() == self.labels.len();
        for (id, label) in &self.labels {
            let name = label.as_ref().filter(|_| is_labelled).unwrap_or(id);
            self.vertices.insert(id.clone(), listing.vertex(Cell::vertex(name))?);
        }
        Ok(())
    }

    pub fn join(&self, from: &str, to: &str, listing: &mut Listing) -> Result<()> {
        let vertex = |id: &str| {
            let unknown = || {
                Error::input(format!(
                    "an edge ends at {}, which is not among the vertices",
                    quoted(id)
                ))
            };
            self.vertices.get(id).copied().ok_or_else(unknown)
        };
        listing.join(vertex(from)?, vertex(to)?)
    }
}
