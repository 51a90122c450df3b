//! A list of edges: the two ends of one on each line, perhaps in a table with a heading.
//!
//! Blanks, a separator or dashes part the names. A name may be in quotes, or be a tuple in brackets
//! as NetworkX writes those of a grid. `#`, `%` and `//` start a comment. Unless the user has said
//! that the text is such a list, every line must plainly be a part of the graph.

use std::io::{self, Write};

use super::heading::Heading;
use super::plausible::{self, Entry};
use super::{Listing, directed, is_comment, lines, name, on_line};
use crate::format::table::{Dialect, Separator, Table, is_dash, plain_number, whole_number};
use crate::kernel::board::{Cell, MoveGraph, quoted, require_graph_size};
use crate::kernel::error::{Result, bail, ensure};

/// The comment by which a file says of itself that every line is an edge or a vertex.
const DECLARATION: &str = "# format: edges";
/// Lines that may stand above a heading.
const MAX_TITLES: usize = 8;
/// What spreadsheets and programs write where they have no value.
const MISSING: [&str; 11] =
    ["NaN", "nan", "None", "null", "NULL", "NA", "N/A", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;".contains(c)
}

/// The names on a line, each as it is written.
fn words(line: &str) -> Result<Vec<&str>> {
    let (mut names, mut rest) = (Vec::new(), line.trim_start_matches(is_gap));
    // NetworkX puts an edge's attributes in braces.
    while !(rest.is_empty() || is_comment(rest) || (names.len() == 2 && rest.starts_with('{'))) {
        let pairs = [('"', '"'), ('\'', '\''), ('(', ')'), ('[', ']')];
        let closing = pairs.into_iter().find(|pair| rest.starts_with(pair.0));
        let end = match closing {
            Some((opening, closing)) => match rest[1..].find(closing) {
                Some(inner) => inner + 2,
                None => bail!(Input, "a {opening} is not closed"),
            },
            None => rest.find(is_gap).unwrap_or(rest.len()),
        };
        let word = &rest[..end];
        if closing.is_none()
            && word != "<->"
            && ["->", "<-", "→", "←", "=>"].iter().any(|arrow| word.contains(arrow))
        {
            return directed("an arrow");
        }
        if !word.chars().all(is_dash) && word != "<->" {
            names.push(word);
        }
        rest = rest[end..].trim_start_matches(is_gap);
    }
    Ok(names)
}

/// The names on a line that may have any number of them.
pub fn all_names(line: &str) -> Result<Vec<&str>> {
    ensure!(
        !line.contains('{'),
        Input,
        "attributes in braces have no place among neighbours: write a list of edges"
    );
    Ok(words(line)?.into_iter().map(unquoted).collect())
}

/// The names on a line, where a lone `(1, 2)` or `1-2` is two.
fn names(line: &str) -> Result<Vec<&str>> {
    let names = words(line)?;
    match names[..] {
        [pair] if pair.starts_with(['(', '[']) && pair.matches(['(', '[']).count() == 1 => {
            self::all_names(&pair[1..pair.len() - 1])
        }
        [joined] if !joined.starts_with(['"', '\'', '-']) && joined.contains(['-', '–']) => {
            Ok(joined.split(['-', '–']).filter(|name| !name.is_empty()).collect())
        }
        _ => Ok(names.into_iter().map(unquoted).collect()),
    }
}

fn unquoted(name: &str) -> &str {
    let inside = |quote: char| name.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(name)
}

/// The fields of a line, blank ones too; and whether only blanks part them.
fn fields<'a>(line: &'a str, dialect: &Dialect) -> Result<(Vec<&'a str>, bool)> {
    let is_table = dialect.separator != Separator::Blanks
        && !line.starts_with(['(', '['])
        && !line.contains('{');
    if is_table {
        let bare =
            line.split_once(" #").filter(|parts| parts.1.starts_with(' ') && !line.contains('"'));
        let fields = dialect.split(bare.map_or(line, |parts| parts.0));
        if fields.len() > 1 && fields.iter().all(|field| field.column.is_none()) {
            return Ok((fields.iter().map(|field| field.text).collect(), false));
        }
    }
    Ok((names(line)?, true))
}

/// The heading with the number of its line, if there is one. Any lines above it are titles.
fn find_heading<'a>(
    rows: impl Iterator<Item = (usize, &'a str)>,
    dialect: &Dialect,
) -> Option<(usize, Heading)> {
    let split = |(number, line)| (number, fields(line, dialect).unwrap_or_default());
    let top: Vec<(usize, (Vec<&str>, bool))> = rows.take(MAX_TITLES + 4).map(split).collect();
    let filled = |fields: &[&str]| fields.iter().filter(|field| !field.is_empty()).count();
    let has_numbers =
        |fields: &[&str]| fields.iter().filter(|field| whole_number(field).is_some()).count() >= 2;
    for (place, (number, (titles, is_spaced))) in top.iter().enumerate().take(MAX_TITLES + 1) {
        let below =
            || top[place + 1..].iter().map(|row| &row.1.0[..]).filter(|fields| filled(fields) > 1);
        let is_above_numbers = below().next().is_some() && below().take(3).all(has_numbers);
        let named =
            Heading::named(titles).filter(|heading| is_above_numbers || !heading.is_short());
        let is_indexed = titles[..] == ["", "0", "1"];
        let heading =
            named.or_else(|| Heading::unnamed(titles).filter(|_| is_above_numbers || is_indexed));
        // A line that is written as the edges are is no title.
        let is_title = |(_, (fields, spaced)): &(usize, (Vec<&str>, bool))| {
            filled(fields) < 2
                || (spaced != is_spaced && !has_numbers(fields))
                || (is_above_numbers && !fields.iter().any(|field| whole_number(field).is_some()))
        };
        if let Some(heading) = heading {
            let is_reused = below().any(|fields| {
                fields.iter().any(|field| {
                    !field.is_empty() && (titles.contains(field) || heading.resembles(field))
                }) && fields != &titles[..]
            });
            return (top[..place].iter().all(is_title) && (is_indexed || !is_reused))
                .then_some((*number, heading));
        }
    }
    None
}

/// The names of a line that has no heading above it. NetworkX may write a weight after them.
fn bare_ends<'a>(line: &str, mut fields: Vec<&'a str>, is_declared: bool) -> Result<Vec<&'a str>> {
    fields.retain(|field| !field.is_empty());
    if let [from, to, weight] = fields[..]
        && plain_number(weight).is_some_and(|weight| weight != "0")
        // A whole number could be a neighbour or a third column of a matrix.
        && (is_declared || (weight.contains('.') && !from.contains('.') && !to.contains('.')))
    {
        fields.pop();
    }
    ensure!(
        fields.len() <= 2,
        Input,
        Field("graph_format"),
        "{} has {} fields, so it is not plainly an edge: write its two ends, and quote a name that has a space; or add a heading such as source,target,weight; or name another format with the setting `graph_format`",
        quoted(line),
        fields.len()
    );
    Ok(fields)
}

/// Refuses a field that is more likely a gap, a value or a piece of another format than a name.
fn require_plain(field: &str, line: &str) -> Result<()> {
    if field.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(());
    }
    let is_value = plain_number(field).is_some_and(|number| number.contains(['.', '-']));
    let is_balanced = |(opening, closing)| {
        field.matches::<char>(opening).count() == field.matches::<char>(closing).count()
    };
    let is_syntax = field.ends_with(':')
        || field.starts_with('"')
        || (field.starts_with(['(', '[']) && !field.contains(','))
        || field.contains(['=', '<', '>', '{', '}'])
        || ![('(', ')'), ('[', ']')].into_iter().all(is_balanced)
        || !field.contains(char::is_alphanumeric);
    ensure!(
        !MISSING.contains(&field)
            && !is_value
            && (!is_syntax || line.contains(&format!("\"{field}\""))),
        Input,
        Field("graph_format"),
        "{} is not plainly the name of a vertex: mend it, or say edges with the setting `graph_format`",
        quoted(field)
    );
    Ok(())
}

/// `is_declared` if the user has said that every line is an edge or a vertex.
pub fn read(text: &str, listing: &mut Listing, is_declared: bool) -> Result<()> {
    let comments = || lines(text).take_while(|line| is_comment(line.1));
    let is_declared = is_declared || comments().any(|line| line.1 == DECLARATION);
    let says_directed =
        |line: &(usize, &str)| line.1.contains("Directed graph") || line.1.starts_with("% asym");
    if let Some((number, _)) = comments().find(says_directed).filter(|_| !is_declared) {
        return on_line(number, directed("a directed graph"));
    }
    // In LGL, a line such as `# 7` names the vertex whose neighbours follow.
    let is_hub = |line: &(usize, &str)| {
        line.1.strip_prefix("# ").is_some_and(|word| word.parse::<u32>().is_ok())
    };
    ensure!(
        is_declared
            || !(lines(text).take(1).any(|line| is_hub(&line))
                && lines(text).filter(is_hub).count() > 1),
        Input,
        Line(1),
        "line 1: the comments could name vertices, as in LGL: write a list of edges, or remove them"
    );
    let is_row = |line: &&str| {
        !is_comment(line.trim())
            && !line.trim_start_matches('"').starts_with("sep=")
            && !Table::is_ruling(line)
    };
    let dialect = Dialect::of(text, text.lines().filter(is_row));
    let is_filled =
        |line: &str| line.contains(|c: char| !c.is_whitespace() && !",;|\"".contains(c));
    let rows = (1..).zip(text.lines()).filter(|line| is_row(&line.1) && is_filled(line.1));
    let heading = find_heading(rows.clone(), &dialect)
        .filter(|heading| !is_declared || heading.1.has_more_columns());
    let (top, heading) = heading.unzip();
    if let Some(top) = top {
        refuse_hidden_rows(text, top, &dialect)?;
    }

    let (mut entries, mut rows) = (Vec::new(), rows.filter(|row| Some(row.0) > top).peekable());
    // pandas and R print an index that has no title.
    let has_index = heading.as_ref().is_some_and(|heading| {
        let index = |(_, line)| match fields(line, &dialect) {
            Ok((fields, true)) if fields.len() == heading.width() + 1 => fields[0].parse().ok(),
            _ => None,
        };
        (0..=1usize).any(|base| {
            rows.clone().map(index).zip(base..).all(|(index, place)| index == Some(place))
        })
    });
    while let Some((number, line)) = rows.next() {
        // The end of a list that was cut from a TSPLIB file.
        let is_end = |line: &str| ["-1", "EOF"].contains(&line.trim());
        if !is_declared && is_end(line) && rows.peek().is_none_or(|next| is_end(next.1)) {
            continue;
        }
        let read_line = || {
            let (fields, is_spaced) = fields(line, &dialect)?;
            let ends = match &heading {
                Some(heading) if heading.is_repeated_by(&fields) => return Ok(None),
                Some(heading) => heading.ends(&fields[usize::from(has_index)..], is_spaced)?,
                None => bare_ends(line.trim(), fields, is_declared)?,
            };
            ends.iter().filter(|_| !is_declared).try_for_each(|end| require_plain(end, line))?;
            let mut ends = ends.into_iter().map(|end| name(&end.replace("\"\"", "\"")));
            Ok(ends.next().map(|from| Entry { line: number, from, to: ends.next() }))
        };
        entries.extend(on_line(number, read_line())?);
        on_line(number, require_graph_size(0, entries.len() as u64))?;
    }
    if let Some((number, cause)) = (!is_declared)
        .then(|| plausible::doubt(&entries, heading.is_some()))
        .flatten()
        .or_else(|| short_heading(&entries).filter(|_| !is_declared))
    {
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        bail!(
            Input,
            Line(number),
            "line {number}: this could be {cause}: remove {}, or keep it with the setting `graph_format` edges",
            quoted(line)
        );
    }
    for Entry { line, from, to } in entries {
        let from = on_line(line, listing.vertex(from))?;
        on_line(
            line,
            to.map_or(Ok(()), |to| listing.vertex(to).and_then(|to| listing.join(from, to))),
        )?;
    }
    listing.note_reversals();
    Ok(())
}

/// A first line such as `u v`, whose names no other line has.
fn short_heading(entries: &[Entry]) -> Option<(usize, &'static str)> {
    let [first, rest @ ..] = entries else { return None };
    let ends = [first.from, first.to?];
    let is_used = rest
        .iter()
        .any(|entry| ends.contains(&entry.from) || entry.to.is_some_and(|to| ends.contains(&to)));
    let titles = [ends[0].word()?, ends[1].word()?];
    let is_known = Heading::named(&titles).is_some() || [["x", "y"], ["s", "t"]].contains(&titles);
    (is_known && !is_used && !rest.is_empty()).then_some((first.line, "a heading, or an edge"))
}

/// Under a heading, a line such as `#chess,#go` may be a row as well as a comment.
fn refuse_hidden_rows(text: &str, top: usize, dialect: &Dialect) -> Result<()> {
    let is_row = |line: &str| {
        is_comment(line)
            && !line[1..].starts_with([' ', '/'])
            && dialect.separator != Separator::Blanks
            && dialect
                .split(line)
                .iter()
                .filter(|field| field.column.is_none() && !field.is_blank())
                .count()
                > 1
    };
    let Some((number, line)) = lines(text).find(|line| line.0 > top && is_row(line.1)) else {
        return Ok(());
    };
    bail!(
        Input,
        Line(number),
        "line {number}: {} could be a comment or an edge: put a blank after the mark, or the name in quotes",
        quoted(line)
    )
}

fn written(vertex: Cell) -> String {
    let name = vertex.to_string();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let quote = if name.contains('"') { '\'' } else { '"' };
    if is_plain { name } else { format!("{quote}{name}{quote}") }
}

pub fn write(out: &mut dyn Write, title: &str, graph: &MoveGraph) -> io::Result<()> {
    writeln!(out, "# {title}\n{DECLARATION}")?;
    let name = |vertex| written(graph.cell(vertex));
    graph.edges().try_for_each(|(u, v)| writeln!(out, "{} {}", name(u), name(v)))?;
    let mut isolated =
        (0..graph.vertex_count()).filter(|&vertex| graph.neighbours(vertex).is_empty());
    isolated.try_for_each(|vertex| writeln!(out, "{}", name(vertex)))
}
