//! GraphML and GEXF, which both list `node` elements with an `id`, and `edge` elements with a
//! `source` and a `target`.

use roxmltree::{Document, Node};

use super::nodes::Nodes;
use super::{Listing, MAX_DEPTH, directed, line_at, on_line};
use crate::kernel::error::{Error, Result, bail, ensure};

pub fn is_written_in(text: &str) -> bool {
    ["<?xml", "<graphml", "<gexf", "<!--"].iter().any(|start| text.trim_start().starts_with(start))
}

/// The parser recurses on elements inside each other.
fn require_shallow(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let is_empty = tag.split_once('>').is_some_and(|parts| parts.0.ends_with('/'));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!is_empty)
        };
        ensure!(depth <= MAX_DEPTH, Input, "the XML nests past the limit of {MAX_DEPTH} levels");
    }
    Ok(())
}

pub fn read(whole: &str, listing: &mut Listing) -> Result<()> {
    let text = whole.trim_start();
    let line = |offset: usize| line_at(whole, whole.len() - text.len() + offset);
    require_shallow(text)?;
    let document = Document::parse(text).map_err(|error| {
        let number = match error {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                line(text.trim_end().len())
            }
            _ => line(0) - 1 + error.pos().row as usize,
        };
        Error::input(format!("this is not well-formed XML ({error})")).on_line(number)
    })?;
    let root = document.root_element();
    ensure!(
        root.has_tag_name("graphml") || root.has_tag_name("gexf"),
        Input,
        Line(line(root.range().start)),
        "line {}: this XML is neither GraphML nor GEXF",
        line(root.range().start)
    );
    let at = |element: Node, read: Result<()>| {
        read.or_else(|error| on_line(line(element.range().start), Err(error)))
    };
    let named =
        |name: &'static str| root.descendants().filter(move |element| element.has_tag_name(name));
    if let Some(other) = named("graph").nth(1).or_else(|| named("hyperedge").next()) {
        bail!(
            Input,
            Line(line(other.range().start)),
            "line {}: a second graph or a hyperedge starts here: give one plain graph",
            line(other.range().start)
        );
    }
    let graph = named("graph").next();
    let default = graph
        .and_then(|graph| graph.attribute("edgedefault").or(graph.attribute("defaultedgetype")));

    let mut nodes = Nodes::default();
    for node in named("node") {
        at(node, attribute(node, "id").and_then(|id| nodes.add(id, None)))?;
    }
    nodes.name(listing)?;
    for edge in named("edge") {
        let kind = edge.attribute("directed").or(edge.attribute("type")).or(default);
        let mut join = || match kind {
            Some("directed" | "true" | "1") => directed("a directed edge"),
            _ => nodes.join(attribute(edge, "source")?, attribute(edge, "target")?, listing),
        };
        at(edge, join())?;
    }
    Ok(())
}

fn attribute<'a>(element: Node<'a, '_>, name: &str) -> Result<&'a str> {
    let missing = || Error::input(format!("the {} has no {name}", element.tag_name().name()));
    element.attribute(name).ok_or_else(missing)
}
