//! Graphs as programs print them: JSON, Python, Sage, Mathematica, and the facts of Prolog.
//!
//! One grammar reads their brackets. The value must then be a list of edges, a dictionary of
//! neighbours, an object with vertices and edges, or a constructor round one of those.

use std::borrow::Cow;

use super::nodes::Nodes;
use super::{
    Listing, MAX_DEPTH, directed, graph6, line_at, name, on_line, syntax_error, uncommented,
};
use crate::kernel::board::{Cell, quoted, require_graph_size};
use crate::kernel::error::{Error, Result, bail, ensure};

struct Value<'a> {
    offset: usize,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Word(Cow<'a, str>),
    /// The name of a constructor or predicate, if there is one, and what is in its brackets.
    List(&'a str, Vec<Value<'a>>),
    /// Two values with a sign between them, as in `1: [2]` or `1 <-> 2`.
    Joined(&'a str, Box<[Value<'a>; 2]>),
}

peg::parser! {
    grammar language() for str {
        rule _ = quiet! { ([c if c.is_whitespace()] / ("#" / "%" / "//") [^ '\n']*)* }
        rule word() -> &'input str = $(['-' | '+']? ([c if c.is_alphanumeric() || c == '_'] / ['.' | '+' | '-'] ['0'..='9'] / "." &[' ' | ',' | ']' | '.'] / "." ['a'..='z' | 'A'..='Z'] &[c if c.is_alphabetic()])+)
        rule text() -> Cow<'input, str>
            = json:$("\"" ("\\" [_] / [^ '"' | '\n'])* "\"") {
                let inside = &json[1..json.len() - 1];
                if inside.contains('\\') { serde_json::from_str(json).map_or(inside.into(), Cow::Owned) } else { inside.into() }
            }
            / "r'" inside:$([^ '\'' | '\n']*) "'" { inside.into() }
            / "'" inside:$(("\\" [_] / [^ '\'' | '\n'])*) "'" { inside.replace("\\'", "'").replace("\\\\", "\\").into() }
        rule sign() -> &'input str
            = quiet! { sign:$(":" / "=" / "<->" / "->" / "--" / "\\[UndirectedEdge]" / "\\[DirectedEdge]" / "↔" / "→") _ { sign } }
        rule deeper(depth: usize) = {? (depth < MAX_DEPTH).then_some(()).ok_or("fewer nested brackets") }
        rule items(depth: usize) -> Vec<Value<'input>> = deeper(depth) _ items:(item:item(depth + 1) ("," _)? { item })* { items }
        rule list(depth: usize) -> Vec<Value<'input>>
            = "[" items:items(depth) "]" { items } / "(" items:items(depth) ")" { items } / "{" items:items(depth) "}" { items }
        rule value(depth: usize) -> Value<'input> = offset:position!() kind:(
            items:list(depth) { Kind::List("", items) }
            / quiet! { text:text() { Kind::Word(text) } }
            / head:(quiet! { word() } / expected!("a name")) items:list(depth)?
                { items.map_or(Kind::Word(head.into()), |items| Kind::List(head, items)) }
        ) _ { Value { offset, kind } }
        rule item(depth: usize) -> Value<'input> = first:value(depth) rest:(sign:sign() second:value(depth) { (sign, second) })? {
            match rest {
                Some((sign, second)) => Value { offset: first.offset, kind: Kind::Joined(sign, Box::new([first, second])) },
                None => first,
            }
        }

        /// A variable, or the prompt of a notebook.
        rule label() = word() ("[" word() "]")? _ (":=" / "=") _ / "Out[" word() "]:" _
        pub rule file() -> Vec<Value<'input>> = _ label()? items:(item:item(0) ("," _)? { item })+ (";" _)? { items }
        pub rule facts() -> Vec<Value<'input>> = _ facts:(fact:value(0) "." _ { fact })+ { facts }
    }
}

const DIRECTED: [&str; 9] = [
    "DiGraph",
    "MultiDiGraph",
    "OutEdgeView",
    "OutEdgeDataView",
    "InEdgeView",
    "OutMultiEdgeView",
    "DirectedEdge",
    "Rule",
    "arc",
];

fn parse(text: &str) -> Result<Vec<Value<'_>>> {
    let is_facts = text.contains(").")
        && language::facts(text).map_or_else(|error| error.location.line > 2, |_| true);
    if is_facts { language::facts(text) } else { language::file(text) }
        .map_err(|error| syntax_error(text, "a graph in brackets", &error))
}

/// Whether the text opens brackets that are more than the name of a vertex or the two ends of an
/// edge on its first line.
pub fn is_written_in(text: &str) -> bool {
    let first = uncommented(text).lines().next().unwrap_or_default();
    let first = first
        .strip_prefix("Out[")
        .and_then(|rest| rest.split_once(']'))
        .map_or(first, |parts| parts.1);
    let Some(start) = first.find(['(', '[', '{']) else {
        return first.contains("<->") && first.contains(',');
    };
    let label = first[..start]
        .rsplit_once(['=', ':'])
        .map_or(&first[..start], |parts| parts.1.trim_start());
    let is_call =
        !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    let opens_list = first[start + 1..].split([')', ']', '}']).next().is_some_and(|inside| {
        inside.contains(['(', '[', '{', ':', '>']) || inside.len() + start + 1 == first.len()
    });
    let is_series = (first.matches("),").count() > 1 && !first.contains('{'))
        || first.trim_end().ends_with("),");
    (label.is_empty() && (opens_list || is_series))
        || (is_call && (opens_list || first.contains(").") || label.contains("Graph")))
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    let mut reader = Reader { listing, offset: 0, predicate: None };
    let values = parse(text)?;
    let read = match &values[..] {
        [only] if !only.is_edge() => reader.graph(only),
        _ => reader.edges(&values),
    };
    read.or_else(|error| on_line(line_at(text, reader.offset), Err(error)))
}

impl<'a> Value<'a> {
    fn word(&self) -> Option<&str> {
        if let Kind::Word(word) = &self.kind { Some(word) } else { None }
    }

    fn items(&self) -> &[Self] {
        if let Kind::List(_, items) = &self.kind { items } else { &[] }
    }

    /// The key and the value of an entry of a dictionary, or of a named argument.
    fn entry(&self) -> Option<&[Self; 2]> {
        if let Kind::Joined(":" | "=", pair) = &self.kind { Some(pair) } else { None }
    }

    fn get(&self, keys: &[&str]) -> Option<&Self> {
        let mut entries = self.items().iter().filter_map(Self::entry);
        entries
            .find(|[key, _]| key.word().is_some_and(|key| keys.contains(&key)))
            .map(|entry| &entry[1])
    }

    fn is_edge(&self) -> bool {
        matches!(self.kind, Kind::Joined(..))
            || matches!(self.items(), [from, to] if from.word().and(to.word()).is_some())
    }

    /// A word, or a tuple of them as NetworkX names the vertices of a grid.
    fn name(&self) -> Result<Cow<'_, str>> {
        match &self.kind {
            Kind::Word(word) => Ok(Cow::Borrowed(word)),
            Kind::List("np.int64" | "np.int32" | "np.str_", items) if items.len() == 1 => {
                items[0].name()
            }
            Kind::List("", items) if (1..=4).contains(&items.len()) => {
                let parts = items
                    .iter()
                    .map(|item| item.word().ok_or_else(not_a_name))
                    .collect::<Result<Vec<_>>>()?;
                Ok(format!("({})", parts.join(", ")).into())
            }
            _ => Err(not_a_name()),
        }
    }

    /// The two ends of an edge. Its attributes may follow them.
    fn ends(&self) -> Result<[&Self; 2]> {
        let is_attributes = |value: &Self| match &value.kind {
            Kind::List("", items) => items.iter().all(|item| item.entry().is_some()),
            _ => value.word().is_some_and(|word| ["None", "null"].contains(&word)),
        };
        let named = self.get(&["source", "from"]).zip(self.get(&["target", "to"]));
        match (&self.kind, named) {
            (_, Some((from, to))) => Ok([from, to]),
            (Kind::Joined("->" | "→" | "\\[DirectedEdge]", _), _) => directed("an arrow"),
            (Kind::List(head, _), _) if DIRECTED.contains(head) => directed(&quoted(head)),
            (Kind::Joined(_, pair), _) if self.entry().is_none() => Ok([&pair[0], &pair[1]]),
            (Kind::List(_, items), _)
                if items.len() == 2 || (items.len() == 3 && is_attributes(&items[2])) =>
            {
                Ok([&items[0], &items[1]])
            }
            _ => bail!(
                Input,
                "an entry is not an edge: write its two ends, like (1, 2), with no weight"
            ),
        }
    }
}

fn not_a_name() -> Error {
    Error::input("a list stands where the name of a vertex should")
}

struct Reader<'a, 'b> {
    listing: &'b mut Listing,
    /// Of the value that is being read.
    offset: usize,
    /// What the facts call an edge.
    predicate: Option<&'a str>,
}

impl<'a> Reader<'a, '_> {
    fn vertex(&mut self, value: &Value) -> Result<Cell> {
        self.listing.vertex(name(&value.name()?))
    }

    fn graph(&mut self, value: &Value<'a>) -> Result<()> {
        self.offset = value.offset;
        let Kind::List(head, items) = &value.kind else {
            return value
                .word()
                .map_or(Err(not_a_name()), |code| graph6::read_line(code, self.listing));
        };
        let head = head.rsplit('.').next().unwrap_or(head);
        if DIRECTED.contains(&head)
            || value
                .get(&["directed"])
                .and_then(Value::word)
                .is_some_and(|word| word.eq_ignore_ascii_case("true"))
        {
            return directed("a directed graph");
        }
        let is_list = |value: &Value| matches!(value.kind, Kind::List(..));
        let is_vertex_list = |value: &Value| {
            is_list(value) && value.items().iter().all(|item| item.word().is_some())
        };
        let is_edge_list = |value: &Value| {
            is_list(value) && value.items().iter().all(|item| item.word().is_none())
        };
        match (value.get(&["edges", "links"]), &items[..]) {
            (Some(edges), _) => self.node_link(value, edges),
            (_, [vertices, edges])
                if is_vertex_list(vertices) && is_edge_list(edges) && !edges.items().is_empty() =>
            {
                vertices.items().iter().try_for_each(|vertex| self.vertex(vertex).map(drop))?;
                self.edges(edges.items())
            }
            // Named arguments, such as NumPy's `dtype`, add no edges.
            (_, [first, rest @ ..])
                if !head.is_empty() && rest.iter().all(|item| item.entry().is_some()) =>
            {
                self.graph(first)
            }
            _ if !head.is_empty() => bail!(
                Input,
                "{} has more than the graph in its brackets: keep only the edges",
                quoted(head)
            ),
            (_, [first, ..]) if first.entry().is_some() => self.neighbours(items),
            _ => self.pairs_or_neighbours(items),
        }
    }

    fn edges(&mut self, items: &[Value<'a>]) -> Result<()> {
        for item in items {
            self.offset = item.offset;
            match (&item.kind, item.items()) {
                (Kind::List("node" | "vertex" | "vtx", _), [vertex]) => self.vertices(vertex)?,
                (kind, _) => {
                    if let Kind::List(head, _) = kind {
                        let first = *self.predicate.get_or_insert(head);
                        ensure!(
                            first == *head,
                            Input,
                            "both {} and {} could be the edges: keep one kind",
                            quoted(first),
                            quoted(head)
                        );
                    }
                    let [from, to] = item.ends()?;
                    let (from, to) = (self.vertex(from)?, self.vertex(to)?);
                    self.listing.join(from, to)?;
                }
            }
        }
        Ok(())
    }

    /// One vertex, or a range such as `1..8`.
    fn vertices(&mut self, value: &Value) -> Result<()> {
        let Some((first, last)) = value.word().and_then(|word| word.split_once("..")) else {
            return self.vertex(value).map(drop);
        };
        let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse::<u32>()) else {
            bail!(Input, "a range of vertices is two whole numbers, like 1..8")
        };
        require_graph_size(last.saturating_sub(first).into(), 0)?;
        (first..=last).try_for_each(|number| self.listing.vertex(Cell::numbered(number)).map(drop))
    }

    /// An object with a list of edges, and perhaps the vertices or their number.
    fn node_link(&mut self, object: &Value<'a>, edges: &Value<'a>) -> Result<()> {
        let Some(vertices) = object.get(&["nodes", "vertices", "n"]) else {
            return self.edges(edges.items());
        };
        let mut nodes = Nodes::default();
        if let Some(count) = vertices.word() {
            let count = super::whole_number(count, "vertices")?;
            require_graph_size(count, 0)?;
            (0..count).try_for_each(|number| nodes.add(&number.to_string(), None))?;
        }
        for vertex in vertices.items() {
            self.offset = vertex.offset;
            nodes.add(&vertex.get(&["id"]).unwrap_or(vertex).name()?, None)?;
        }
        nodes.name(self.listing)?;
        edges.items().iter().try_for_each(|edge| {
            self.offset = edge.offset;
            let [from, to] = edge.ends()?;
            nodes.join(&from.name()?, &to.name()?, self.listing)
        })
    }

    /// A dictionary from each vertex to a list or a dictionary of its neighbours.
    fn neighbours(&mut self, entries: &[Value]) -> Result<()> {
        for entry in entries {
            self.offset = entry.offset;
            let Some([from, others @ Value { kind: Kind::List(..), .. }]) = entry.entry() else {
                bail!(Input, "an entry is not a vertex and the list of its neighbours")
            };
            let from = self.vertex(from)?;
            for other in others.items() {
                let to = self.vertex(other.entry().map_or(other, |entry| &entry[0]))?;
                self.listing.join(from, to)?;
            }
        }
        self.offset = entries[0].offset;
        self.listing.require_both_ways()
    }

    /// A list of edges, or of the neighbours of each vertex in turn. Where every vertex has two
    /// neighbours, a list may be both.
    fn pairs_or_neighbours(&mut self, items: &[Value<'a>]) -> Result<()> {
        let as_neighbours = [0, 1].into_iter().find_map(|base| {
            let mut listing = Listing::default();
            listing.declare(base, items.len() as u64).ok()?;
            for (from, item) in (base..).zip(items) {
                matches!(item.kind, Kind::List("", _)).then_some(())?;
                for other in item.items() {
                    let to = other.word()?.parse().ok().filter(|&to| to != from)?;
                    listing.join(Cell::numbered(from), Cell::numbered(to)).ok()?;
                }
            }
            listing.require_both_ways().ok().map(|()| listing)
        });
        match (self.edges(items), as_neighbours) {
            (Err(_), Some(listing)) => *self.listing = listing,
            (Ok(()), Some(other)) => ensure!(
                other.distinct_edges() == self.listing.distinct_edges(),
                Input,
                "the pairs could be the edges, or the two neighbours of each vertex in turn: write one edge on each line"
            ),
            (read, None) => read?,
        }
        Ok(())
    }
}
