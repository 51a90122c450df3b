//! A plain list: two names on a line are an edge, and one name alone is a vertex.
//!
//! Blanks, a comma, a semicolon or dashes part the names. A name may be in quotes, or be a tuple in
//! brackets as NetworkX writes those of a grid. `#`, `%` and `//` start a comment.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::{Listing, lines, on_line};
use crate::kernel::board::{Cell, MoveGraph, quoted, require_graph_size};
use crate::kernel::error::{Result, bail, ensure};

/// The first lines of tables that name their columns.
const HEADINGS: [[&str; 2]; 8] = [
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["from", "to"],
    ["node1", "node2"],
    ["node_1", "node_2"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;".contains(c)
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("//")
}

/// The names on a line.
fn names(line: &str) -> Result<Vec<&str>> {
    let (mut names, mut rest) = (Vec::new(), line.trim_start_matches(is_gap));
    // NetworkX puts an edge's attributes in braces.
    while !(rest.is_empty() || is_comment(rest) || (names.len() == 2 && rest.starts_with('{'))) {
        let closing =
            [('"', '"'), ('(', ')'), ('[', ']')].into_iter().find(|pair| rest.starts_with(pair.0));
        let end = match closing {
            Some((opening, closing)) => match rest[1..].find(closing) {
                Some(inner) => inner + 2,
                None => bail!(Input, "a {opening} is not closed"),
            },
            None => rest.find(is_gap).unwrap_or(rest.len()),
        };
        let word = &rest[..end];
        ensure!(
            closing.is_some() || !word.contains("->"),
            Input,
            "an arrow is an edge with a direction, and these graphs have none: write \"U V\""
        );
        if !word.chars().all(|c| "-–—".contains(c)) {
            names.push(word);
        }
        rest = rest[end..].trim_start_matches(is_gap);
    }
    match names[..] {
        [pair] if pair.starts_with(['(', '[']) && pair.matches(['(', '[']).count() == 1 => {
            self::names(&pair[1..pair.len() - 1])
        }
        [joined] if !joined.starts_with(['"', '-']) && joined.contains(['-', '–']) => {
            Ok(joined.split(['-', '–']).filter(|name| !name.is_empty()).collect())
        }
        _ => Ok(names.into_iter().map(|name| name.trim_matches('"')).collect()),
    }
}

/// `is_declared` if the user has said that this is a list, so that its first line is no header.
pub fn read(text: &str, listing: &mut Listing, is_declared: bool) -> Result<()> {
    ensure!(
        !text.starts_with("%%MatrixMarket"),
        Input,
        "line 1: this is a Matrix Market file: keep only its pairs of vertices"
    );
    let (mut seen, mut first, mut entries) = (FxHashSet::default(), None, 0);
    for (number, line) in lines(text) {
        let names = on_line(number, names(line))?;
        let is_heading =
            |heading: &[&str; 2]| names.iter().map(|name| name.to_lowercase()).eq(*heading);
        if names.is_empty() || (!is_declared && first.is_none() && HEADINGS.iter().any(is_heading))
        {
            continue;
        }
        ensure!(
            names.len() <= 2,
            Input,
            Line(number),
            "line {number}: {} has {} fields: write the two ends of one edge, with no weight, and quote a name that has a space",
            quoted(line),
            names.len()
        );
        let ends: Vec<Cell> = names.into_iter().map(Cell::vertex).collect();
        listing.vertices.extend(ends.iter().filter(|&&end| seen.insert(end)));
        on_line(number, require_graph_size(seen.len() as u64, 0))?;
        if let [from, to] = ends[..] {
            on_line(number, listing.join(from, to))?;
        }
        first.get_or_insert((number, ends));
        entries += 1;
    }
    match first {
        Some((number, ends)) if !is_declared => {
            on_line(number, refuse_sizes(&ends, entries - 1, listing))
        }
        _ => Ok(()),
    }
}

/// Many lists start with their numbers of vertices and edges. Read as an edge, that line would
/// change the graph, so it is refused where it fits them and also stands apart from the rest.
fn refuse_sizes(first: &[Cell], later_lines: u64, listing: &mut Listing) -> Result<()> {
    let number = |vertex: &Cell| vertex.word().is_none().then_some(u64::from(vertex.col));
    let is_edge = matches!(first, [from, to] if from != to);
    let later: FxHashSet<Cell> =
        listing.edges[usize::from(is_edge)..].iter().flat_map(|&(u, v)| [u, v]).collect();
    let Some(sizes) = first.iter().map(number).collect::<Option<Vec<_>>>() else { return Ok(()) };
    let fits = later_lines > 1
        && sizes.get(1).is_none_or(|&edges| edges == later_lines)
        && later.len() as u64 == sizes[0];
    let stands_apart =
        first.iter().any(|vertex| !later.contains(vertex)) || (first.len() == 2 && !is_edge);
    ensure!(
        !(fits && stands_apart),
        Input,
        Field("graph_format"),
        "this could be the size of the graph, or a part of it: remove the line, or keep it with the setting `graph_format` edges"
    );
    if fits && is_edge {
        listing.notes.push(
            "Read the first line as an edge. If it is the size of the graph, remove it.".into(),
        );
    }
    Ok(())
}

fn written(vertex: Cell) -> String {
    let name = vertex.to_string();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_plain { name } else { format!("\"{name}\"") }
}

pub fn write(out: &mut dyn Write, title: &str, graph: &MoveGraph) -> io::Result<()> {
    writeln!(out, "# {title}")?;
    let name = |vertex| written(graph.cell(vertex));
    graph.edges().try_for_each(|(u, v)| writeln!(out, "{} {}", name(u), name(v)))?;
    let mut isolated =
        (0..graph.vertex_count()).filter(|&vertex| graph.neighbours(vertex).is_empty());
    isolated.try_for_each(|vertex| writeln!(out, "{}", name(vertex)))
}
