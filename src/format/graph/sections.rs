//! Formats that list the vertices on some lines and the edges on others: Pajek and TGF.

use super::nodes::Nodes;
use super::{Listing, directed, lines, on_line, whole_number};
use crate::kernel::board::{quoted, require_graph_size};
use crate::kernel::error::{Result, bail, ensure};

pub fn is_pajek(text: &str) -> bool {
    let first = lines(text)
        .find(|line| !line.1.starts_with('%'))
        .map_or(String::new(), |line| line.1.to_lowercase());
    first.starts_with("*vertices") || first.starts_with("*network")
}

/// The first word of the text, or what it has in quotes; and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let in_quotes = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    in_quotes.or(text.split_once(char::is_whitespace)).unwrap_or((text, ""))
}

/// `*Vertices N` and a label for any of them; then `*Edges` or `*Edgeslist`. What follows a label or
/// an edge is for drawing.
pub fn read_pajek(text: &str, listing: &mut Listing) -> Result<()> {
    let (mut nodes, mut section, mut count) = (Nodes::default(), String::new(), None);
    let close_vertices = |nodes: &mut Nodes, count: u64, listing: &mut Listing| {
        for id in (1..=count).map(|number| number.to_string()) {
            if !nodes.has(&id) {
                nodes.add(&id, None)?;
            }
        }
        nodes.name(listing)
    };
    let mut read_line = |line: &str| {
        let (first, rest) = first_word(line);
        if let Some(name) = first.strip_prefix('*') {
            if section == "vertices" {
                close_vertices(&mut nodes, count.unwrap_or(0), listing)?;
            }
            section = name.to_lowercase();
            if section == "vertices" {
                ensure!(count.is_none(), Input, "a second graph starts here: give one at a time");
                require_graph_size(
                    *count.insert(whole_number(first_word(rest).0, "vertices")?),
                    0,
                )?;
            }
            return Ok(());
        }
        match &section[..] {
            "vertices" => {
                let is_declared =
                    first.parse().is_ok_and(|id| (1..=count.unwrap_or(0)).contains(&id))
                        && !first.starts_with(['0', '+']);
                ensure!(is_declared, Input, "{} is not the number of a vertex", quoted(first));
                nodes.add(first, Some(first_word(rest).0))
            }
            "edges" => nodes.join(first, first_word(rest).0, listing),
            "edgeslist" => {
                rest.split_whitespace().try_for_each(|to| nodes.join(first, to, listing))
            }
            "arcs" | "arcslist" => directed("an arc"),
            _ => bail!(
                Input,
                "only *Vertices, *Edges and *Edgeslist are read, and this line is in none"
            ),
        }
    };
    for (number, line) in lines(text).filter(|line| !line.1.starts_with('%')) {
        on_line(number, read_line(line))?;
    }
    ensure!(section != "vertices", Input, "the file ends without *Edges, so it may be cut off");
    Ok(())
}

/// Whether a lone `#` parts lines that start with rising numbers from lines that join two of those.
pub fn is_tgf(text: &str) -> bool {
    let mut rest = lines(text).map(|line| first_word(line.1));
    let vertices = rest.by_ref().take_while(|&line| line != ("#", ""));
    let Ok(ids) = vertices.map(|(id, _)| id.parse()).collect::<Result<Vec<u32>, _>>() else {
        return false;
    };
    let is_id = |word: &str| word.parse().is_ok_and(|id| ids.binary_search(&id).is_ok());
    ids.is_sorted_by(|a, b| a < b)
        && rest.clone().next().is_some()
        && rest.all(|(from, rest)| is_id(from) && is_id(first_word(rest).0))
}

/// The Trivial Graph Format: a line for each vertex, a `#`, and a line for each edge. Either may
/// end with a label.
pub fn read_tgf(text: &str, listing: &mut Listing) -> Result<()> {
    let (mut nodes, mut rest) = (Nodes::default(), lines(text));
    ensure!(
        rest.clone().any(|line| line.1 == "#"),
        Input,
        "there is no line # between the vertices and the edges"
    );
    for (number, line) in rest.by_ref().take_while(|line| line.1 != "#") {
        let (id, label) = first_word(line);
        on_line(number, nodes.add(id, Some(label.trim().trim_matches('"'))))?;
    }
    nodes.name(listing)?;
    rest.try_for_each(|(number, line)| {
        let (from, rest) = first_word(line);
        on_line(number, nodes.join(from, first_word(rest).0, listing))
    })
}
