//! Lines of a bare list that need not be edges.
//!
//! Any two words can name an edge, so a title, a size or a total reads as one too. Such a line shows
//! itself by standing apart: its names are unlike the others, or occur nowhere else, or count the
//! other lines. It is refused, since dropping a true edge is as wrong as adding a false one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::board::Cell;

/// A line with its number, and its one or two names.
#[derive(Clone, Copy)]
pub struct Entry {
    pub line: usize,
    pub from: Cell,
    pub to: Option<Cell>,
}

impl Entry {
    fn names(self) -> impl Iterator<Item = Cell> + Clone {
        [self.from].into_iter().chain(self.to.filter(|&to| to != self.from))
    }

    fn numbers(self) -> Option<[u64; 2]> {
        Some([number(self.from)?, number(self.to?)?])
    }
}

fn number(vertex: Cell) -> Option<u64> {
    vertex.word().is_none().then_some(vertex.col.into())
}

/// What names of one family share, such as `a1` and `b12`; none for a plain word.
fn pattern(vertex: Cell) -> Option<String> {
    let word = vertex.word()?;
    let runs: Vec<&[u8]> =
        word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let run = |run: &&[u8]| {
        match run {
            [b'0'..=b'9', ..] => "0".into(),
            _ if run.len() <= 1 + usize::from(runs.len() > 1)
                && run.iter().all(u8::is_ascii_alphabetic) =>
            {
                "a".into()
            }
            _ => String::from_utf8_lossy(run),
        }
        .into_owned()
    };
    (runs.len() > 1 || word.len() == 1).then(|| runs.iter().map(run).collect())
}

struct Survey<'a> {
    entries: &'a [Entry],
    /// The lines that each name is on.
    uses: FxHashMap<Cell, u32>,
    /// How many ends of edges have each pattern.
    patterns: FxHashMap<String, usize>,
    edges: u64,
    is_numbered: bool,
    /// Whether the numbers run from 0 or 1 without a gap.
    is_contiguous: bool,
}

/// The first line that could be something else than a part of the graph, and what.
pub fn doubt(entries: &[Entry], has_heading: bool) -> Option<(usize, &'static str)> {
    let mut uses = FxHashMap::default();
    entries
        .iter()
        .flat_map(|entry| entry.names())
        .for_each(|name| *uses.entry(name).or_insert(0) += 1);
    let mut patterns = FxHashMap::default();
    let joined: FxHashSet<Cell> = entries
        .iter()
        .filter(|entry| entry.to.is_some())
        .flat_map(|entry| entry.names())
        .filter(|name| name.word().is_some())
        .collect();
    joined
        .into_iter()
        .filter_map(pattern)
        .for_each(|pattern| *patterns.entry(pattern).or_insert(0) += 1);
    let numbers = || uses.keys().filter_map(|&name| number(name));
    let (least, greatest) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    let is_numeric = |entry: &&Entry| entry.names().all(|name| number(name).is_some());
    let survey = Survey {
        entries,
        edges: entries.iter().filter(|entry| entry.to.is_some()).count() as u64,
        is_numbered: 2 * entries.iter().filter(is_numeric).count() >= entries.len(),
        is_contiguous: least <= 1 && greatest - least + 1 == numbers().count() as u64,
        uses,
        patterns,
    };
    let cause =
        |(place, entry): (usize, &Entry)| Some((entry.line, survey.cause(place, has_heading)?));
    entries
        .iter()
        .enumerate()
        .find_map(cause)
        .or_else(|| survey.twins())
        .or_else(|| survey.pairs())
        .or_else(|| survey.values().filter(|_| !has_heading))
}

impl Survey<'_> {
    fn cause(&self, place: usize, has_heading: bool) -> Option<&'static str> {
        let entry = self.entries[place];
        let (is_first, is_last) = (place == 0 && !has_heading, place + 1 == self.entries.len());
        let is_lone = |name: Cell| self.uses[&name] == 1;
        let is_detached = entry.names().all(is_lone);
        let is_usual = |name: Cell| match pattern(name) {
            // The list of a piece that cannot move is cells alone.
            Some(_) if self.edges == 0 => name.to_string().parse::<Cell>().is_ok(),
            Some(pattern) => {
                self.patterns.get(&pattern).is_some_and(|&ends| ends > 2 || entry.to.is_none())
            }
            None => number(name).is_some() && self.is_numbered,
        };
        if self.is_numbered && entry.names().any(|name| name.word().is_some() && is_lone(name)) {
            return Some("a title or a remark among numbered vertices");
        }
        if entry.to.is_none() {
            let others = self.uses.len() as u64 - 1;
            let is_count =
                |count: u64| is_first || (is_last && [0, others, self.edges].contains(&count));
            let is_misfit =
                number(entry.from).is_some_and(|number| is_count(number) || !self.is_contiguous);
            return (is_misfit || !is_detached || !is_usual(entry.from))
                .then_some("a count, a title or half an edge, and not a vertex with no edge");
        }
        if self.entries.len() == 1 {
            return None;
        }
        if (is_first || is_last)
            && is_detached
            && !(entry.names().all(is_usual) && Some(entry.from) != entry.to)
        {
            return Some("a heading or a closing line, since no other line has its names");
        }
        let is_size = (is_first || is_last)
            && entry.numbers().is_some_and(|sizes| self.is_size(entry, sizes, is_first));
        is_size.then_some("the size of the graph, or an edge")
    }

    /// Whether the two numbers could count the vertices and the edges of the other lines.
    fn is_size(&self, entry: Entry, [first, second]: [u64; 2], is_first: bool) -> bool {
        let others = || {
            self.uses
                .iter()
                .filter(|&(&name, &uses)| uses > 1 || !entry.names().any(|own| own == name))
        };
        let (vertices, edges) = (others().count() as u64, self.edges - 1);
        let greatest = others().filter_map(|(&name, _)| number(name)).max().unwrap_or(0);
        // An edge to the next number continues the list.
        let stands_apart = first.max(second) > greatest + 1
            || first == second
            || entry.names().all(|name| self.uses[&name] == 1);
        let holds_all = |count: u64| count >= vertices && (count >= greatest || count == vertices);
        let counts_edges =
            |count: u64| count == edges || (2 * count == edges && self.entries.len() > 2);
        let is_wild = first.min(second) >= vertices
            && first.max(second) > greatest + 1
            && greatest <= vertices
            && edges > 2;
        (holds_all(first) && counts_edges(second) && (stands_apart || (is_first && edges > 1)))
            || (holds_all(second) && counts_edges(first) && stands_apart && edges > 1)
            || is_wild
    }

    /// A name that is written in two ways, like `07` and `7`, or `Oslo` and `OSLO`.
    fn twins(&self) -> Option<(usize, &'static str)> {
        let mut spellings = FxHashMap::default();
        let mut has_twin = |name: Cell| {
            let Some(word) = name.word() else { return false };
            let is_padded =
                word.parse().is_ok_and(|number| self.uses.contains_key(&Cell::numbered(number)));
            // Short names, such as those of a group's elements, may well differ by case alone.
            let key = word.trim_end_matches('.').to_lowercase();
            is_padded
                || (key.len() > 3
                    && *spellings.entry(key).or_insert(name) != name
                    && pattern(name).is_none())
        };
        let entry = self.entries.iter().find(|entry| entry.names().any(&mut has_twin))?;
        Some((entry.line, "a new vertex, or one that has another spelling elsewhere"))
    }

    /// Names that all look like edges themselves, and of which none comes twice.
    fn pairs(&self) -> Option<(usize, &'static str)> {
        let is_pair = |(name, &uses): (&Cell, &u32)| {
            uses == 1 && name.word().is_some_and(|word| word.contains([' ', ',', '-']))
        };
        self.uses
            .iter()
            .all(is_pair)
            .then_some((self.entries.first()?.line, "one edge, or several on one line"))
    }

    /// Different words, each with a number.
    fn values(&self) -> Option<(usize, &'static str)> {
        let mut seen = FxHashSet::default();
        let is_value = |entry: &Entry| {
            entry.from.word().is_some()
                && entry.to.and_then(number).is_some()
                && seen.insert(entry.from)
        };
        (self.entries.len() > 1 && self.entries.iter().all(is_value))
            .then(|| (self.entries[0].line, "an edge, or a name and its value"))
    }
}
