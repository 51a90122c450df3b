//! Graphs in the files that other programs use: one module to read and write each format.

mod dimacs;
mod edge_list;
mod graph6;
mod tsplib;

use std::io::{self, Write};
use std::path::Path;

use crate::kernel::board::{Board, Cell, MoveGraph, quoted, require_graph_size};
use crate::kernel::error::{Error, Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// TSPLIB's Hamiltonian cycle problem.
    Hcp,
    Dimacs,
    Graph6,
    EdgeList,
}

/// A graph that was read, and sentences for the user about what was assumed or left out.
pub struct GraphReading {
    pub board: Board,
    pub notes: Vec<String>,
}

/// The vertices and edges of a file, as far as it has been read.
#[derive(Default)]
struct Listing {
    vertices: Vec<Cell>,
    edges: Vec<(Cell, Cell)>,
    loops: u64,
    notes: Vec<String>,
}

impl GraphFormat {
    /// The format that a file's name promises.
    fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "hcp" => Some(Self::Hcp),
            "col" | "clq" => Some(Self::Dimacs),
            "g6" | "graph6" => Some(Self::Graph6),
            _ => None,
        }
    }

    /// The format that the text shows. No list of edges has the marks of another format.
    fn of_text(text: &str) -> Self {
        if lines(text).any(|(_, line)| tsplib::is_marked_by(line)) {
            Self::Hcp
        } else if lines(text).any(|(_, line)| dimacs::is_marked_by(line)) {
            Self::Dimacs
        } else if graph6::is_written_in(text) {
            Self::Graph6
        } else {
            Self::EdgeList
        }
    }

    /// Refuses a graph that this format cannot hold, or not in a file that could be read again.
    pub fn require_holds(self, graph: &MoveGraph) -> Result<()> {
        match self {
            Self::Graph6 => graph6::require_holds(graph),
            _ => Ok(()),
        }
    }

    /// A list of edges keeps the names. The others number the vertices in the order of their names.
    pub fn write(self, out: &mut dyn Write, title: &str, graph: &MoveGraph) -> io::Result<()> {
        match self {
            Self::Hcp => tsplib::write(out, title, graph),
            Self::Dimacs => dimacs::write(out, title, graph),
            Self::Graph6 => graph6::write(out, graph),
            Self::EdgeList => edge_list::write(out, title, graph),
        }
    }
}

/// Reads a file in the format that is `declared`, or else that its name or its text shows. An error
/// starts with its line, where it has one.
pub fn read(text: &str, path: &Path, declared: Option<GraphFormat>) -> Result<GraphReading> {
    let mut listing = Listing::default();
    match declared.or(GraphFormat::of_name(path)).unwrap_or_else(|| GraphFormat::of_text(text)) {
        GraphFormat::Hcp => tsplib::read(text, &mut listing),
        GraphFormat::Dimacs => dimacs::read(text, &mut listing),
        GraphFormat::Graph6 => graph6::read(text, &mut listing),
        GraphFormat::EdgeList => edge_list::read(text, &mut listing, declared.is_some()),
    }?;
    let Listing { vertices, edges, loops, mut notes } = listing;
    if loops > 0 {
        notes.push(format!("Left out the edges that join a vertex to itself: {loops}."));
    }
    Ok(GraphReading { board: Board::from_edges(vertices, &edges)?, notes })
}

impl Board {
    /// Reads a graph: TSPLIB's `.hcp`, DIMACS edges, graph6 or a list of edges. Loops are left out.
    ///
    /// ```
    /// use boardsat::{Board, Options, Piece, PlaceQuestion};
    /// let petersen = Board::read_graph("IheA@GUAo")?;
    /// let independent = PlaceQuestion::new(Piece::token(), petersen).into();
    /// assert_eq!(boardsat::solve(&independent, &Options::default())?.size, Some(4));
    /// # Ok::<(), boardsat::Error>(())
    /// ```
    pub fn read_graph(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{FEFF}');
        read(text, Path::new(""), None).map(|reading| reading.board)
    }
}

impl Listing {
    fn join(&mut self, from: Cell, to: Cell) -> Result<()> {
        if from == to {
            self.loops += 1;
        } else {
            self.edges.push((from, to));
        }
        require_graph_size(0, self.edges.len() as u64)
    }

    /// Declares the vertices that are numbered from `first`.
    fn declare(&mut self, first: u32, count: u64) -> Result<()> {
        ensure!(count > 0, Input, "the graph has no vertex");
        require_graph_size(count, 0)?;
        self.vertices = (first..first + count as u32).map(Cell::numbered).collect();
        Ok(())
    }

    /// One of the vertices that were declared from 1.
    fn declared(&self, word: &str) -> Result<Cell> {
        let vertex =
            word.parse::<usize>().ok().and_then(|number| self.vertices.get(number.checked_sub(1)?));
        vertex.copied().ok_or_else(|| {
            let last = self.vertices.len();
            Error::input(format!(
                "{} is not a vertex: they are numbered from 1 to {last}",
                quoted(word)
            ))
        })
    }

    /// The different edges so far, loops apart.
    fn distinct_edges(&self) -> u64 {
        let mut edges: Vec<_> = self.edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.len() as u64
    }
}

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn on_line<T>(number: usize, read: Result<T>) -> Result<T> {
    read.map_err(|error| error.on_line(number))
}

fn whole_number(word: &str, what: &str) -> Result<u64> {
    word.parse().map_err(|_| Error::input(format!("{} is not a number of {what}", quoted(word))))
}
