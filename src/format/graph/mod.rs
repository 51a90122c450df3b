//! Graphs in the files that other programs use: one module for each format.
//!
//! A format is known by its marks, and read by its own grammar. Text with none of them must plainly
//! be a list of edges. A graph whose file gives its edges a direction is refused.

mod adjacency;
mod dimacs;
mod dot;
mod edge_list;
mod gml;
mod graph6;
mod heading;
mod literal;
mod matrix;
mod nodes;
mod plausible;
mod sections;
#[cfg(test)]
mod tests;
mod tsplib;
mod xml;

use std::io::{self, Write};
use std::path::Path;

use peg::error::ParseError;
use peg::str::LineCol;
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::input::plain;
use super::table;
use crate::kernel::board::{Board, Cell, MoveGraph, quoted, require_graph_size};
use crate::kernel::error::{Error, Result, bail, ensure};

/// Brackets or elements inside each other. The parsers recurse on them.
const MAX_DEPTH: usize = 32;

/// A format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// TSPLIB's Hamiltonian cycle problem.
    Hcp,
    Dimacs,
    /// With sparse6.
    Graph6,
    Dot,
    /// GraphML and GEXF.
    Xml,
    Gml,
    Pajek,
    Tgf,
    /// With Matrix Market.
    Matrix,
    Adjacency,
    /// JSON, Python and the like.
    Literal,
    /// A table of edges, with or without a heading.
    Table,
    /// The same, where every line is known to be an edge or a vertex.
    EdgeList,
}

/// A format that is written too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenFormat {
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
    /// Those of the vertices that were added one by one.
    seen: FxHashSet<Cell>,
    edges: Vec<(Cell, Cell)>,
    loops: u64,
    notes: Vec<String>,
}

impl GraphFormat {
    /// The names that a user may give.
    pub const ALL: [(&str, Self); 15] = [
        ("edges", Self::EdgeList),
        ("csv", Self::Table),
        ("hcp", Self::Hcp),
        ("dimacs", Self::Dimacs),
        ("graph6", Self::Graph6),
        ("sparse6", Self::Graph6),
        ("dot", Self::Dot),
        ("graphml", Self::Xml),
        ("gexf", Self::Xml),
        ("gml", Self::Gml),
        ("pajek", Self::Pajek),
        ("tgf", Self::Tgf),
        ("matrix", Self::Matrix),
        ("adjacency", Self::Adjacency),
        ("json", Self::Literal),
    ];

    /// The format that a file's name promises.
    fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "hcp" => Some(Self::Hcp),
            "col" | "clq" => Some(Self::Dimacs),
            "g6" | "graph6" | "s6" | "sparse6" | "d6" => Some(Self::Graph6),
            "dot" | "gv" => Some(Self::Dot),
            "graphml" | "gexf" | "xml" => Some(Self::Xml),
            "gml" => Some(Self::Gml),
            "tgf" => Some(Self::Tgf),
            "adjlist" => Some(Self::Adjacency),
            _ => None,
        }
    }

    /// The format that the text shows. No list of edges has the marks of another format.
    fn of_text(text: &str) -> Self {
        type Test = fn(&str) -> bool;
        let tests: [(Self, Test); 13] = [
            (Self::Xml, xml::is_written_in),
            (Self::Dot, dot::is_written_in),
            (Self::Gml, gml::is_written_in),
            (Self::Pajek, sections::is_pajek),
            (Self::Matrix, matrix::is_market),
            (Self::Hcp, |text| lines(text).any(|(_, line)| tsplib::is_marked_by(line))),
            (Self::Dimacs, |text| lines(text).any(|(_, line)| dimacs::is_marked_by(line))),
            (Self::Adjacency, adjacency::is_from_networkx),
            (Self::Graph6, graph6::is_written_in),
            (Self::Tgf, sections::is_tgf),
            (Self::Matrix, matrix::is_written_in),
            (Self::Literal, literal::is_written_in),
            (Self::Adjacency, adjacency::is_written_in),
        ];
        tests.into_iter().find(|(_, test)| test(text)).map_or(Self::Table, |(format, _)| format)
    }
}

impl WrittenFormat {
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
        GraphFormat::Dot => dot::read(text, &mut listing),
        GraphFormat::Xml => xml::read(text, &mut listing),
        GraphFormat::Gml => gml::read(text, &mut listing),
        GraphFormat::Pajek => sections::read_pajek(text, &mut listing),
        GraphFormat::Tgf => sections::read_tgf(text, &mut listing),
        GraphFormat::Matrix => matrix::read(text, &mut listing),
        GraphFormat::Adjacency => adjacency::read(text, &mut listing, declared.is_some()),
        GraphFormat::Literal => literal::read(text, &mut listing),
        GraphFormat::Table => edge_list::read(text, &mut listing, false),
        GraphFormat::EdgeList => edge_list::read(text, &mut listing, true),
    }?;
    let Listing { vertices, edges, loops, mut notes, .. } = listing;
    if loops > 0 {
        notes.push(format!("Left out the edges that join a vertex to itself: {loops}."));
    }
    Ok(GraphReading { board: Board::from_edges(vertices, &edges)?, notes })
}

impl Board {
    /// Reads a graph in any format that `--graph` knows by its text, such as DOT, GraphML, graph6
    /// or a list of edges. Loops are left out.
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
    /// Adds the vertex, unless it has been added.
    fn vertex(&mut self, vertex: Cell) -> Result<Cell> {
        if self.seen.insert(vertex) {
            self.vertices.push(vertex);
        }
        require_graph_size(self.vertices.len() as u64, 0).map(|()| vertex)
    }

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
    fn distinct_edges(&self) -> FxHashSet<(Cell, Cell)> {
        self.edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect()
    }

    /// The first edge that is listed both ways, and the first that is not.
    fn directions(&self) -> [Option<(Cell, Cell)>; 2] {
        let arcs: FxHashSet<_> = self.edges.iter().collect();
        [true, false].map(|wanted| {
            self.edges.iter().copied().find(|&(u, v)| arcs.contains(&(v, u)) == wanted)
        })
    }

    /// Refuses neighbours that do not list each other, since that is how a direction is written.
    fn require_both_ways(&self) -> Result<()> {
        let [_, Some((from, to))] = self.directions() else { return Ok(()) };
        bail!(
            Input,
            "{from} has the neighbour {to}, but not the other way round, and these graphs have no direction: list each edge at both its ends, or write a list of edges"
        )
    }

    /// Says so if a list has some of its edges both ways, as one of arcs would.
    fn note_reversals(&mut self) {
        if self.edges.iter().any(|(u, v)| u > v)
            && let [Some((from, to)), Some(_)] = self.directions()
        {
            self.notes.push(format!(
                "Took {from} {to} and {to} {from} as one edge: these graphs have no direction."
            ));
        }
    }
}

/// The vertex of this name. A spreadsheet or NumPy may write 4 as `4.0` or `4E+00`, and one file
/// may encode an accent or a space in two ways.
fn name(text: &str) -> Cell {
    match text.contains(['.', '+']).then(|| table::whole_number(text)).flatten() {
        Some(number) => Cell::vertex(&number.to_string()),
        None if text.is_ascii() => Cell::vertex(text),
        None => Cell::vertex(&plain(&text.nfc().collect::<String>())),
    }
}

fn directed<T>(what: &str) -> Result<T> {
    bail!(
        Input,
        "this is {what}, and these graphs have no direction: save it as an undirected graph, if that is meant"
    )
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("//")
}

/// The text from its first line that is neither blank nor a comment.
fn uncommented(text: &str) -> &str {
    let is_skipped = |line: &&str| line.trim().is_empty() || is_comment(line.trim());
    text[text.split_inclusive('\n').take_while(is_skipped).map(str::len).sum()..].trim_start()
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text[..offset].matches('\n').count()
}

fn syntax_error(text: &str, format: &str, error: &ParseError<LineCol>) -> Error {
    let found = text[error.location.offset..].lines().next();
    let found = found.map_or("the end of the file".into(), quoted);
    Error::input(format!("as {format}, the text needs {}, and has {found}", error.expected))
        .on_line(error.location.line)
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
