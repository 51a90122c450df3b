//! Adjacency matrices: a square table of zeros and ones, or the entries of a Matrix Market file.

use super::{Listing, lines, name, on_line, whole_number};
use crate::format::table::{Layout, Row, Table, plain_number};
use crate::kernel::board::{Cell, quoted};
use crate::kernel::error::{Result, bail, ensure};

/// Bytes at the start of a text that show whether it is mostly zeros and ones.
const SAMPLE: usize = 1 << 18;
/// Lines that may stand above a matrix.
const MAX_TITLES: usize = 4;

fn bit(text: &str) -> Option<bool> {
    match plain_number(text).as_deref().unwrap_or(text) {
        "0" | "False" | "false" | "FALSE" => Some(false),
        "1" | "True" | "true" | "TRUE" => Some(true),
        _ => None,
    }
}

fn is_bit_string(text: &str) -> bool {
    text.len() > 2 && text.bytes().all(|byte| b"01".contains(&byte))
}

/// The table without comments and blank lines, and with a field for each bit.
fn table(text: &str) -> Table<'_> {
    let mut table = Table::read(text);
    table
        .rows
        .retain(|row| row.filled().next().is_some_and(|first| !first.starts_with(['#', '%'])));
    let is_packed = |row: &Row| row.filled().count() == 1 && row.filled().all(is_bit_string);
    for row in table.rows.iter_mut().filter(|row| is_packed(row)) {
        row.fields.retain(|field| !field.is_blank());
        row.split_marks();
    }
    table
}

/// Whether a row is three bits or more, after its label.
fn is_of_bits(row: &Row) -> bool {
    row.filled().count() > 2 && row.filled().skip(1).all(|text| bit(text).is_some())
}

pub fn is_written_in(text: &str) -> bool {
    let words = text[..text.floor_char_boundary(SAMPLE)]
        .split(|c: char| !c.is_alphanumeric() && !".+".contains(c));
    let words =
        words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()) || bit(word).is_some());
    let lead: isize =
        words.map(|word| if bit(word).is_some() || is_bit_string(word) { 1 } else { -1 }).sum();
    lead > 0 && {
        let table = table(text);
        let is_plain = |row: &&Row| row.filled().all(|text| bit(text).is_some());
        let is_pair = table.has_shape(2, 2)
            && table.rows.iter().filter(is_plain).count() == 2
            && table.layout != Layout::Lines;
        is_pair || 2 * table.rows.iter().filter(|row| is_of_bits(row)).count() > table.rows.len()
    }
}

/// The vertices count from 0, unless a heading or a first column names them.
pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    if is_market(text) {
        return read_market(text, listing);
    }
    let table = table(text);
    if let Layout::Nested { stray: Some(line) } = table.layout {
        bail!(Input, Line(line), "line {line}: an entry stands in no row of the matrix");
    }
    let rows: Vec<(usize, Vec<&str>)> =
        table.rows.iter().map(|row| (row.line, row.filled().collect())).collect();
    let Some((_, last)) = rows.last() else { bail!(Input, "the graph has no vertex") };
    // A title, a size or a heading may stand above. Only a heading is as wide as the matrix.
    let is_labelled = last.len() == rows.len()
        && rows[1..].iter().map(|row| name(row.1[0])).eq(rows[0]
            .1
            .iter()
            .rev()
            .take(last.len() - 1)
            .rev()
            .map(|label| name(label)))
        && !rows.iter().all(|row| row.1.len() == last.len() && bit(row.1[0]).is_some());
    let is_labelled = is_labelled || bit(last[0]).is_none();
    let size = last.len() - usize::from(is_labelled);
    ensure!(
        size > 1 && (size..=size + MAX_TITLES).contains(&rows.len()),
        Input,
        Line(rows[rows.len() - 1].0),
        "line {}: the matrix has {} rows, and this one has {size} entries: an adjacency matrix is square",
        rows[rows.len() - 1].0,
        rows.len()
    );
    let (above, rows) = rows.split_at(rows.len() - size);
    let heading =
        above.last().filter(|row| row.1.len() >= size).map(|row| &row.1[row.1.len() - size..]);
    for &(line, ref fields) in above {
        ensure!(
            fields.len() <= size || plain_number(fields[0]).is_none(),
            Input,
            Line(line),
            "line {line}: this could be a heading or a row of weights: write 1 for an edge and 0 for none, and leave a heading's corner blank"
        );
        let is_size = fields.len() <= 2 && fields[0] == size.to_string();
        let is_entries =
            fields.iter().skip(usize::from(is_labelled)).all(|text| bit(text).is_some());
        ensure!(
            is_size
                || !is_entries
                || fields.len() <= usize::from(is_labelled)
                || (size == 2 && is_labelled),
            Input,
            Line(line),
            "line {line}: the matrix has more rows than its {size} columns: an adjacency matrix is square"
        );
    }
    let labels: Vec<Cell> = match heading {
        _ if is_labelled => rows.iter().map(|row| name(row.1[0])).collect(),
        Some(heading) if size > 2 => heading.iter().map(|label| name(label)).collect(),
        _ => (0..size as u32).map(Cell::numbered).collect(),
    };
    let mut sorted = labels.clone();
    sorted.sort_unstable();
    ensure!(
        sorted.windows(2).all(|pair| pair[0] != pair[1]),
        Input,
        Line(rows[0].0),
        "line {}: two rows of the matrix have one name",
        rows[0].0
    );
    if let Some(heading) = heading {
        let columns: Vec<Cell> = heading.iter().map(|label| name(label)).collect();
        ensure!(
            columns == labels || !columns.iter().all(|column| sorted.binary_search(column).is_ok()),
            Input,
            Line(above[above.len() - 1].0),
            "line {}: the columns are named in another order than the rows",
            above[above.len() - 1].0
        );
    }

    let mut bits = Vec::with_capacity(size);
    for &(line, ref fields) in rows {
        let entries = &fields[usize::from(is_labelled)..];
        ensure!(
            entries.len() == size,
            Input,
            Line(line),
            "line {line}: this row of the matrix has {} entries, and the last has {size}",
            entries.len()
        );
        if let Some(entry) = entries.iter().find(|entry| bit(entry).is_none()) {
            bail!(
                Input,
                Line(line),
                "line {line}: {} is neither 0 nor 1: write 1 for an edge, with no weight",
                quoted(entry)
            );
        }
        bits.push(entries.iter().map(|entry| bit(entry) == Some(true)).collect::<Vec<_>>());
    }
    for (u, &from) in labels.iter().enumerate() {
        listing.vertex(from)?;
        for (v, &to) in labels.iter().enumerate().take(u + 1) {
            ensure!(
                bits[u][v] == bits[v][u],
                Input,
                Line(rows[u].0),
                "line {}: the matrix joins {from} and {to} one way only, and these graphs have no direction: make it symmetric",
                rows[u].0
            );
            if bits[u][v] {
                listing.join(from, to)?;
            }
        }
    }
    Ok(())
}

pub fn is_market(text: &str) -> bool {
    text.trim_start().trim_start_matches('%').starts_with("MatrixMarket")
}

/// The coordinate form of Matrix Market. An entry that is not 0 is an edge, and vertices count
/// from 1.
fn read_market(text: &str, listing: &mut Listing) -> Result<()> {
    let banner = lines(text).next().map_or(String::new(), |line| line.1.to_lowercase());
    ensure!(
        banner.contains("coordinate"),
        Input,
        Line(1),
        "line 1: only the coordinate form of Matrix Market is read"
    );
    let mut entries = lines(text).filter(|line| !line.1.starts_with('%'));
    let Some((first, size)) = entries.next() else { bail!(Input, "the graph has no vertex") };
    let promised = on_line(
        first,
        match size.split_whitespace().collect::<Vec<_>>()[..] {
            [rows, cols, count] if rows == cols => whole_number(rows, "vertices")
                .and_then(|rows| listing.declare(1, rows))
                .and(whole_number(count, "entries")),
            _ => bail!(
                Input,
                Line(first),
                "line {first}: {} is not the size of a square matrix and its number of entries",
                quoted(size)
            ),
        },
    )?;
    let mut listed = 0;
    for (number, line) in entries {
        let mut join = || match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, _, value] if bit(value) == Some(false) => Ok(()),
            [from, to] | [from, to, _] => {
                listing.join(listing.declared(from)?, listing.declared(to)?)
            }
            _ => bail!(Input, "{} is not a row, a column and a value", quoted(line)),
        };
        on_line(number, join())?;
        listed += 1;
    }
    ensure!(
        listed == promised,
        Input,
        Line(first),
        "line {first}: it promises {promised} entries, and the file lists {listed}"
    );
    if banner.contains("general") { on_line(1, listing.require_both_ways()) } else { Ok(()) }
}
