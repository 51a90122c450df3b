//! GML (Himsolt, "GML: A portable Graph File Format"): keys with a number, a string or a list.

use super::nodes::Nodes;
use super::{Listing, MAX_DEPTH, directed, line_at, on_line, syntax_error};
use crate::kernel::error::{Error, Result, bail};

struct Entry<'a> {
    offset: usize,
    key: &'a str,
    text: &'a str,
    list: Vec<Entry<'a>>,
}

peg::parser! {
    grammar language() for str {
        rule _ = quiet! { ([c if c.is_whitespace()] / "#" [^ '\n']*)* }
        rule key() -> &'input str
            = quiet! { key:$([c if c.is_alphabetic() || c == '_'] [c if c.is_alphanumeric() || c == '_']*) _ { key } } / expected!("a key")
        rule text() -> &'input str
            = quiet! { "\"" text:$([^ '"']*) "\"" _ { text } / text:$([c if c.is_alphanumeric() || "+-.".contains(c)]+) _ { text } }
            / expected!("a value")
        rule deeper(depth: usize) = {? (depth < MAX_DEPTH).then_some(()).ok_or("fewer nested brackets") }
        rule entry(depth: usize) -> Entry<'input> = offset:position!() key:key() value:(
            "[" deeper(depth) _ list:entry(depth + 1)* "]" _ { ("", list) } / text:text() { (text, Vec::new()) }
        ) { Entry { offset, key, text: value.0, list: value.1 } }

        pub rule opening() = _ (key() text())*<,4> "graph" _ "[" [_]*
        pub rule file() -> Vec<Entry<'input>> = _ entries:entry(0)* { entries }
    }
}

pub fn is_written_in(text: &str) -> bool {
    language::opening(text).is_ok()
}

impl<'a> Entry<'a> {
    fn all(&self, key: &'static str) -> impl Iterator<Item = &Self> {
        self.list.iter().filter(move |entry| entry.key == key)
    }

    fn get(&self, key: &'static str) -> Result<&'a str> {
        let missing = || Error::input(format!("the {} has no {key}", self.key));
        self.all(key).next().map(|entry| entry.text).ok_or_else(missing)
    }
}

/// The text with its entities, such as `&#233;`, as characters.
fn unescaped(text: &str) -> String {
    let element = format!("<a>{text}</a>");
    let document = roxmltree::Document::parse(&element).ok();
    document.as_ref().and_then(|document| document.root_element().text()).unwrap_or(text).into()
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    let entries = language::file(text).map_err(|error| syntax_error(text, "GML", &error))?;
    let at = |entry: &Entry, read: Result<()>| {
        read.or_else(|error| on_line(line_at(text, entry.offset), Err(error)))
    };
    let mut graphs = entries.iter().filter(|entry| entry.key == "graph");
    let Some(graph) = graphs.next() else { bail!(Input, "the file holds no graph") };
    if let Some(second) = graphs.next() {
        bail!(
            Input,
            Line(line_at(text, second.offset)),
            "line {}: a second graph starts here: give one at a time",
            line_at(text, second.offset)
        );
    }
    if let Some(entry) = graph.all("directed").find(|entry| entry.text != "0") {
        return at(entry, directed("a directed graph"));
    }

    let mut nodes = Nodes::default();
    for node in graph.all("node") {
        let label = node.get("label").or(node.get("name")).ok();
        let label = label.map(|label| {
            if label.contains('&') && !label.contains('<') {
                unescaped(label)
            } else {
                label.into()
            }
        });
        at(node, node.get("id").and_then(|id| nodes.add(id, label.as_deref())))?;
    }
    nodes.name(listing)?;
    graph.all("edge").try_for_each(|edge| {
        at(edge, edge.get("source").and_then(|from| nodes.join(from, edge.get("target")?, listing)))
    })
}
