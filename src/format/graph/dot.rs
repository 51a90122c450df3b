//! Graphviz's DOT language, by the grammar of its manual. Attributes only draw the graph, so they
//! are passed over, but for those that give an edge a direction.

use super::{Listing, MAX_DEPTH, directed, line_at, on_line, syntax_error, uncommented};
use crate::kernel::board::Cell;
use crate::kernel::error::Result;

/// Nodes or subgraphs, each joined to the next. A statement about a node is a chain of one.
struct Chain {
    offset: usize,
    links: Vec<Link>,
    is_directed: bool,
}

enum Link {
    Nodes(Vec<String>),
    Subgraph(Vec<Chain>),
}

peg::parser! {
    grammar language() for str {
        rule _ = quiet! { ([c if c.is_whitespace()] / ("//" / "#") [^ '\n']* / "/*" (!"*/" [_])* "*/")* }
        rule word() -> &'input str
            = $([c if c.is_alphabetic() || c == '_' || !c.is_ascii()] [c if c.is_alphanumeric() || c == '_' || !c.is_ascii()]*)
        rule keyword(wanted: &str)
            = quiet! { typed:word() _ {? typed.eq_ignore_ascii_case(wanted).then_some(()).ok_or("") } } / expected!("a keyword")
        rule kind() = keyword("graph") / keyword("node") / keyword("edge")
        rule quoted() -> String
            = "\"" text:$(("\\" [_] / [^ '"'])*) "\"" _
            { text.replace("\\\n", "").replace("\\\"", "\"").replace("\\\\", "\\") }
        rule markup(depth: usize)
            = "<" deeper(depth) (markup(depth + 1) / [^ '<' | '>'])* ">"
        rule deeper(depth: usize) = {? (depth < MAX_DEPTH).then_some(()).ok_or("fewer nested brackets") }
        rule id() -> String = quiet! {
            !(kind() / keyword("subgraph")) name:word() _ { name.into() }
            / number:$("-"? ("." ['0'..='9']+ / ['0'..='9']+ ("." ['0'..='9']*)?)) !word() _ { number.into() }
            / parts:(quoted() ++ ("+" _)) { parts.concat() }
            / text:$(markup(0)) _ { text[1..text.len() - 1].into() }
        } / expected!("a name")

        /// Whether the attributes draw an arrow.
        rule attributes() -> bool = lists:("[" _ arrows:attribute()* "]" _ { arrows })+ { lists.concat().contains(&true) }
        rule attribute() -> bool = key:id() "=" _ value:id() ([',' | ';'] _)?
            { key == "dir" && ["forward", "back"].contains(&&value[..]) }

        rule link(depth: usize) -> Link
            = (keyword("subgraph") id()?)? body:body(depth + 1) { Link::Subgraph(body) }
            / names:((name:id() (":" _ id())*<,2> { name }) ++ ("," _)) { Link::Nodes(names) }
        rule statement(depth: usize) -> Chain
            = offset:position!() kind() is_directed:attributes() { Chain { offset, links: Vec::new(), is_directed } }
            / offset:position!() id() "=" _ id() { Chain { offset, links: Vec::new(), is_directed: false } }
            / offset:position!() first:link(depth) rest:(sign:$("--" / "->") _ link:link(depth) { (sign, link) })* arrow:attributes()? {
                let is_directed = arrow == Some(true) || rest.iter().any(|step| step.0 == "->");
                Chain { offset, links: [first].into_iter().chain(rest.into_iter().map(|step| step.1)).collect(), is_directed }
            }
        rule body(depth: usize) -> Vec<Chain>
            = "{" deeper(depth) _ chains:(chain:statement(depth) (";" _)? { chain })* "}" _ { chains }

        /// Whether it opens a digraph.
        rule head() -> bool = _ keyword("strict")? is_directed:(keyword("graph") { false } / keyword("digraph") { true }) id()? { is_directed }
        pub rule opening() -> bool = is_directed:head() "{" [_]* { is_directed }
        pub rule file() -> Vec<Chain> = head() chains:body(0) { chains }
    }
}

pub fn is_written_in(text: &str) -> bool {
    text.find('{').is_some() && language::opening(text).is_ok()
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    if language::opening(text) == Ok(true) {
        let start = text.len() - uncommented(text).len();
        return on_line(line_at(text, start), directed("a digraph"));
    }
    let chains = language::file(text).map_err(|error| syntax_error(text, "DOT", &error))?;
    add(text, &chains, listing).map(drop)
}

/// Adds the edges of the statements, and returns their vertices.
fn add(text: &str, chains: &[Chain], listing: &mut Listing) -> Result<Vec<Cell>> {
    let mut vertices = Vec::new();
    for chain in chains {
        if chain.is_directed {
            return on_line(line_at(text, chain.offset), directed("an arrow"));
        }
        let mut before = Vec::new();
        for link in &chain.links {
            let mut ends = match link {
                Link::Nodes(names) => names
                    .iter()
                    .map(|name| listing.vertex(Cell::vertex(name)))
                    .collect::<Result<_>>()?,
                Link::Subgraph(chains) => add(text, chains, listing)?,
            };
            ends.sort_unstable();
            ends.dedup();
            for &from in &before {
                ends.iter().try_for_each(|&to| listing.join(from, to))?;
            }
            vertices.extend(&ends);
            before = ends;
        }
    }
    Ok(vertices)
}
