//! The format of the second DIMACS challenge: `c` comments, one `p edge VERTICES EDGES`, and a line
//! `e U V` for each edge. PACE's variant, which leaves out the `e`, is read too.

use std::io::{self, Write};

use super::{Listing, directed, lines, on_line, whole_number};
use crate::kernel::board::{MoveGraph, quoted, require_graph_size};
use crate::kernel::error::{Result, bail, ensure};

const PROBLEMS: [&str; 8] = ["edge", "edges", "col", "clq", "tw", "td", "ds", "cep"];

pub fn is_marked_by(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    match words.next() {
        Some("p") => words.nth(1).is_some_and(is_number) && words.next().is_some_and(is_number),
        Some("e") => words.take(2).filter(|word| is_number(word)).count() == 2,
        _ => false,
    }
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    let mut problem = None;
    for (number, line) in lines(text).filter(|(_, line)| !line.starts_with(['c', 'C', '%', '#'])) {
        let promised = on_line(number, read_line(line, listing))?;
        problem = problem.or(promised.map(|edges| (number, edges)));
    }
    let Some((number, promised)) = problem else {
        bail!(Input, "there is no line \"p edge VERTICES EDGES\"")
    };

    // Published files that list each edge in both directions count either the lines or the edges.
    let listed = listing.edges.len() as u64 + listing.loops;
    ensure!(
        promised == listed || promised == listing.distinct_edges().len() as u64 + listing.loops,
        Input,
        Line(number),
        "line {number}: it promises {promised} edges, and the file lists {listed}: correct it, unless the file is cut off"
    );
    Ok(())
}

/// Returns the number of edges, if the line promises one.
fn read_line(line: &str, listing: &mut Listing) -> Result<Option<u64>> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["p", kind, vertices, edges] if PROBLEMS.contains(&kind.to_lowercase().as_str()) => {
            ensure!(
                listing.vertices.is_empty(),
                Input,
                "this is a second problem line: give one graph"
            );
            let edges = whole_number(edges, "edges")?;
            require_graph_size(0, edges)?;
            listing.declare(1, whole_number(vertices, "vertices")?)?;
            return Ok(Some(edges));
        }
        ["p", "sp" | "arc" | "max" | "min", ..] | ["a", _, _, ..] => {
            return directed("a list of arcs");
        }
        ["p", ..] => bail!(
            Input,
            "the problem line of a graph is \"p edge VERTICES EDGES\", not {}",
            quoted(line)
        ),
        _ if listing.vertices.is_empty() => {
            bail!(Input, "the line \"p edge VERTICES EDGES\" must come first, after any comments")
        }
        // These say how the graph was made.
        ["d" | "v" | "x", ..] | ["n", _, "1"] => {}
        ["n", _, _] => bail!(
            Input,
            "the vertices have weights, which no question here uses: remove the n lines"
        ),
        ["e", from, to] => listing.join(listing.declared(from)?, listing.declared(to)?)?,
        [from, to] if from != "e" => {
            listing.join(listing.declared(from)?, listing.declared(to)?)?
        }
        _ => bail!(Input, "{} is not an edge: write \"e U V\", with no weight", quoted(line)),
    }
    Ok(None)
}

pub fn write(out: &mut dyn Write, title: &str, graph: &MoveGraph) -> io::Result<()> {
    writeln!(out, "c {title}")?;
    (1..)
        .zip(graph.cells())
        .try_for_each(|(number, cell)| writeln!(out, "c vertex {number} {cell}"))?;
    writeln!(out, "p edge {} {}", graph.vertex_count(), graph.edge_count())?;
    graph.edges().try_for_each(|(u, v)| writeln!(out, "e {} {}", u + 1, v + 1))
}
