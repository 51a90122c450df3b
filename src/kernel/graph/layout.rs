//! Where the vertices lie. This only guides the order of a search: any layout gives the same
//! answer.

/// A row and a column.
pub type Position = (u32, u32);

/// The positions of the vertices. The default, for a graph that has none, puts them in one row.
#[derive(Default)]
pub struct Layout<'a>(Option<Box<dyn Fn(u32) -> Position + Send + Sync + 'a>>);

impl<'a> Layout<'a> {
    pub fn new(position: impl Fn(u32) -> Position + Send + Sync + 'a) -> Self {
        Self(Some(Box::new(position)))
    }

    pub fn position(&self, vertex: u32) -> Position {
        self.0.as_ref().map_or((0, vertex), |position| position(vertex))
    }
}
