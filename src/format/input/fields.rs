//! The fields of one line of a table: separated as in CSV, ruled with bars, or spaced.

const RULES: [char; 3] = ['|', '│', '║'];

/// A field without its padding and quotes. It may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub text: &'a str,
    /// In a spaced line, the characters before it.
    pub column: Option<u32>,
}

fn is_wrapping(c: char) -> bool {
    c.is_whitespace() || "\"'[](){}".contains(c)
}

pub fn fields(line: &str) -> Vec<Field<'_>> {
    // A LaTeX row ends here, and a ruling may follow.
    let line = line.split_once(r"\\").map_or(line, |(row, _)| row);
    let inner = line.trim_matches(|c: char| c == ' ' || "[](){}".contains(c));
    let separator = [';', ',', '&', '\t']
        .into_iter()
        .chain(RULES)
        .find(|&separator| inner.contains(separator))
        .filter(|&separator| {
            // A spaced line may be indented with a tab, end in a comma, or stand in a frame.
            !inner.split(separator).any(|field| field.trim_matches(is_wrapping).contains(' '))
        });
    let Some(separator) = separator else { return spaced(line) };
    let inner = inner.strip_prefix(RULES).unwrap_or(inner);
    let inner = inner.strip_suffix(RULES).unwrap_or(inner);
    let field = |text| Field { text: str::trim_matches(text, is_wrapping), column: None };
    inner.split(separator).map(field).collect()
}

fn spaced(line: &str) -> Vec<Field<'_>> {
    let is_gap = |c: char| is_wrapping(c) || ",;:&".contains(c) || RULES.contains(&c);
    let mut column = 0;
    let mut fields = Vec::new();
    for text in line.split(is_gap) {
        if !text.is_empty() {
            fields.push(Field { text, column: Some(column) });
        }
        column += text.chars().count() as u32 + 1;
    }
    fields
}

/// Whether the line is blank, or only a ruling such as `+---+---+` or `|---|:--|`.
pub fn is_ruling(line: &str) -> bool {
    let is_frame = |c: char| ('─'..='╿').contains(&c) || "-=_+:".contains(c);
    let is_blank = |c: char| is_wrapping(c) || ",;|".contains(c);
    line.chars().all(is_blank)
        || (line.chars().all(|c| is_blank(c) || is_frame(c))
            && ["---", "===", "___", "+-", "─", "═", "━"].iter().any(|run| line.contains(run)))
}

/// Whether the numbers count up or down in ones, with 0 or 1 at one end: the labels of an axis.
pub fn are_labels(numbers: &[u32]) -> bool {
    let steps = |step: i64| numbers.windows(2).all(|w| i64::from(w[1]) - i64::from(w[0]) == step);
    (steps(1) || steps(-1)) && numbers.iter().min().is_some_and(|&least| least <= 1)
}

/// Whether the numbers are all those from 0 or from 1 up, each once.
pub fn is_permutation(numbers: &[u32]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    are_labels(&sorted)
}

/// The lines of a table, from 1. A nested list on one line gives a line for each inner list.
pub fn table_lines(text: &str) -> impl Iterator<Item = (&str, u64)> {
    let lines = text.lines().zip(1..);
    let split = lines.flat_map(|(line, number)| {
        let is_nested = line.trim_start().starts_with("[[");
        let parts = line.split_inclusive(move |c| is_nested && c == ']');
        parts.map(move |part| {
            (if is_nested { part.trim_start_matches([',', ' ']) } else { part }, number)
        })
    });
    split.filter(|(line, _)| !is_ruling(line))
}
