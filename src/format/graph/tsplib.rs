//! TSPLIB's files of type HCP (Reinelt, "TSPLIB 95").
//!
//! Lines of `KEYWORD : value` come first, in any order. The edges follow as pairs, or as adjacency
//! lists that each end with -1; a last -1 ends the section. Line breaks mean nothing there.

use std::io::{self, Write};

use super::{Listing, lines, on_line, whole_number};
use crate::kernel::board::{Cell, MoveGraph, quoted};
use crate::kernel::error::{Result, bail, ensure};

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Specification,
    Edges,
    /// Coordinates for drawing, which say nothing about the edges.
    Display,
}

#[derive(Default)]
struct Reader {
    section: Section,
    has_adjacency_lists: bool,
    has_edges: bool,
    /// The first vertex of the pair or the list that is being read.
    from: Option<Cell>,
}

/// The keyword of a line in capitals, and what follows it.
fn entry(line: &str) -> (String, &str) {
    let end = line.find(|c: char| c == ':' || c.is_whitespace()).unwrap_or(line.len());
    (line[..end].to_uppercase(), line[end..].trim_start().trim_start_matches(':').trim_start())
}

pub fn is_marked_by(line: &str) -> bool {
    line.starts_with(['D', 'd', 'E', 'e'])
        && match entry(line).0.as_str() {
            "DIMENSION" => line.contains(':'),
            keyword => keyword == "EDGE_DATA_SECTION",
        }
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    let (mut reader, mut last) = (Reader::default(), 1);
    for (number, line) in lines(text) {
        last = number;
        if line.eq_ignore_ascii_case("EOF") {
            // Many files leave out the last -1 before this.
            reader.section =
                if reader.from.is_none() { Section::Specification } else { reader.section };
            break;
        }
        on_line(number, reader.read_line(line, listing))?;
    }
    ensure!(
        reader.section != Section::Edges,
        Input,
        Line(last),
        "line {last}: the edges stop without their closing -1, so the file may be cut off"
    );
    ensure!(
        reader.has_edges,
        Input,
        Line(last),
        "line {last}: the file ends without an EDGE_DATA_SECTION"
    );
    Ok(())
}

impl Reader {
    fn read_line(&mut self, line: &str, listing: &mut Listing) -> Result<()> {
        let is_data = !line.starts_with(char::is_alphabetic);
        match self.section {
            Section::Edges => self.read_edges(line, listing),
            Section::Display if is_data => Ok(()),
            // Some files end with a second -1.
            _ if self.has_edges && line == "-1" => Ok(()),
            _ if is_data => {
                bail!(Input, "numbers stand outside the EDGE_DATA_SECTION, which a -1 ends")
            }
            _ => self.read_entry(line, listing),
        }
    }

    fn read_entry(&mut self, line: &str, listing: &mut Listing) -> Result<()> {
        let (keyword, value) = entry(line);
        self.section = Section::Specification;
        match (keyword.as_str(), value.to_uppercase().as_str()) {
            ("NAME" | "COMMENT" | "NODE_COORD_TYPE" | "DISPLAY_DATA_TYPE", _) | ("TYPE", "HCP") => {
            }
            ("TYPE", _) => {
                bail!(Input, "the TYPE is {}, and only HCP is a plain graph", quoted(value))
            }
            ("DIMENSION", _) => {
                ensure!(listing.vertices.is_empty(), Input, "the DIMENSION is given twice");
                listing.declare(1, whole_number(value, "vertices")?)?;
            }
            ("EDGE_DATA_FORMAT", _) if self.has_edges => {
                bail!(Input, "the EDGE_DATA_FORMAT must come before the edges")
            }
            ("EDGE_DATA_FORMAT", "EDGE_LIST") => self.has_adjacency_lists = false,
            ("EDGE_DATA_FORMAT", "ADJ_LIST") => self.has_adjacency_lists = true,
            ("EDGE_DATA_FORMAT", _) => {
                bail!(Input, "the EDGE_DATA_FORMAT is EDGE_LIST or ADJ_LIST, not {}", quoted(value))
            }
            ("EDGE_DATA_SECTION", _) => {
                ensure!(
                    !listing.vertices.is_empty(),
                    Input,
                    "the DIMENSION must come before the edges"
                );
                (self.section, self.has_edges) = (Section::Edges, true);
                self.read_edges(value, listing)?;
            }
            ("NODE_COORD_SECTION" | "DISPLAY_DATA_SECTION", _) => self.section = Section::Display,
            ("FIXED_EDGES_SECTION" | "FIXED_EDGES", _) => bail!(
                Input,
                Field("use"),
                "fixed edges are part of a question, not of a graph: remove that section, and name them with the setting `use`"
            ),
            _ => bail!(Input, "{} is not a keyword of an HCP file", quoted(&keyword)),
        }
        Ok(())
    }

    fn read_edges(&mut self, line: &str, listing: &mut Listing) -> Result<()> {
        for word in line.split_whitespace() {
            ensure!(
                self.section == Section::Edges,
                Input,
                "{} follows the closing -1",
                quoted(word)
            );
            match (self.from, word) {
                (None, "-1") => self.section = Section::Specification,
                (None, _) => self.from = Some(listing.declared(word)?),
                (Some(_), "-1") if self.has_adjacency_lists => self.from = None,
                (Some(from), "-1") => bail!(
                    Input,
                    "the edge from {from} has no other end: write pairs, or say EDGE_DATA_FORMAT : ADJ_LIST"
                ),
                (Some(from), _) => {
                    listing.join(from, listing.declared(word)?)?;
                    self.from = self.from.filter(|_| self.has_adjacency_lists);
                }
            }
        }
        Ok(())
    }
}

pub fn write(out: &mut dyn Write, title: &str, graph: &MoveGraph) -> io::Result<()> {
    writeln!(out, "NAME : boardsat\nCOMMENT : {title}\nTYPE : HCP")?;
    writeln!(out, "DIMENSION : {}", graph.vertex_count())?;
    writeln!(out, "EDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION")?;
    graph.edges().try_for_each(|(u, v)| writeln!(out, "{} {}", u + 1, v + 1))?;
    writeln!(out, "-1\nEOF")
}
