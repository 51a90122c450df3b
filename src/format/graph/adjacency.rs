//! Adjacency lists: a vertex and its neighbours on each line, as nauty's `showg`, the House of
//! Graphs and NetworkX write them.

use super::edge_list::all_names;
use super::{Listing, is_comment, lines, name, on_line};
use crate::kernel::board::quoted;
use crate::kernel::error::{Result, bail, ensure};

/// The number of vertices, if the line is the heading of `showg`: `Graph 1, order 8.`
fn order(line: &str) -> Option<u64> {
    line.strip_prefix("Graph ")?.split_once(", order ")?.1.strip_suffix('.')?.parse().ok()
}

/// Whether the text opens as the lists of NetworkX do, which have each edge once.
pub fn is_from_networkx(text: &str) -> bool {
    text.starts_with('#') && text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

/// Whether most lines are one name, a colon, and more.
pub fn is_written_in(text: &str) -> bool {
    let is_list = |line: &str| {
        line.split_once(':').is_some_and(|(vertex, rest)| {
            !vertex.contains(['{', '[', '"', ','])
                && vertex.split_whitespace().count() == 1
                && !rest.contains(':')
                && (rest.is_empty()
                    || rest.starts_with(char::is_whitespace)
                    || !line.contains([' ', '\t']) && !vertex.starts_with(char::is_alphabetic))
        })
    };
    let sample = lines(text).filter(|line| !is_comment(line.1)).take(100);
    sample.map(|line| if is_list(line.1) { 1 } else { -1 }).sum::<i32>() > 0
}

/// A file without colons lists each edge once or twice. One with colons lists it twice, or else is
/// a directed graph, unless the format `is_declared`.
pub fn read(text: &str, listing: &mut Listing, is_declared: bool) -> Result<()> {
    let (has_colons, mut from, mut heading) = (is_written_in(text), None, None);
    let mut read_line = |number: usize, line: &str| {
        if let Some(order) = order(line) {
            ensure!(
                heading.replace((number, order)).is_none() && from.is_none(),
                Input,
                "a second graph starts here: give one at a time"
            );
            return Ok(());
        }
        let mut neighbours = match line.split_once(':').filter(|_| has_colons) {
            Some((vertex, rest)) => {
                ensure!(
                    vertex.split_whitespace().count() == 1,
                    Input,
                    "{} is not one vertex",
                    quoted(vertex)
                );
                from = Some(listing.vertex(name(vertex.trim()))?);
                all_names(rest.trim().trim_start_matches('[').trim_end_matches([']', ';']))?
            }
            // `showg` goes on with a long list on the next line.
            None if !has_colons || heading.is_some() => all_names(line)?,
            None => bail!(Input, "{} is not a vertex, a colon and its neighbours", quoted(line)),
        }
        .into_iter();
        if !has_colons {
            from = neighbours.next().map(|vertex| listing.vertex(name(vertex))).transpose()?;
        }
        let Some(from) = from else {
            bail!(Input, "{} is not a vertex and its neighbours", quoted(line))
        };
        neighbours.try_for_each(|to| listing.vertex(name(to)).and_then(|to| listing.join(from, to)))
    };
    for (number, line) in lines(text).filter(|line| !is_comment(line.1)) {
        on_line(number, read_line(number, line))?;
    }
    if let Some((number, order)) = heading {
        let listed = listing.vertices.len() as u64;
        ensure!(
            listed == order,
            Input,
            Line(number),
            "line {number}: it promises {order} vertices, and the file lists {listed}"
        );
    }
    if is_declared || !has_colons {
        return Ok(());
    }
    let is_joined = |vertex| listing.edges.iter().any(|edge| edge.0 == vertex);
    if let Some((number, line)) = [lines(text).find(|line| !is_comment(line.1)), lines(text).last()]
        .into_iter()
        .flatten()
        .find(|line| {
            line.1.strip_suffix(':').is_some_and(|word| {
                word.len() > 2 && name(word).word().is_some() && !is_joined(name(word))
            })
        })
    {
        bail!(
            Input,
            Line(number),
            "line {number}: {} could be a title or a vertex with no edge: remove it, or say adjacency with the setting `graph_format`",
            quoted(line)
        );
    }
    listing.require_both_ways()
}
