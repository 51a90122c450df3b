//! The heading of a table of edges, and which of its columns hold the two ends.

use super::directed;
use crate::format::table::plain_number;
use crate::kernel::board::quoted;
use crate::kernel::error::{Result, ensure};

/// The names of the two ends, without case, blanks or punctuation.
const ENDS: [[&str; 2]; 12] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["from", "to"],
    ["origin", "destination"],
    ["start", "end"],
    ["tail", "head"],
    ["u", "v"],
    ["i", "j"],
];

/// Words that may run on into a letter for an end, as in `nodeA`.
const NOUNS: [&str; 6] = ["node", "vertex", "id", "name", "city", "v"];

/// Columns that hold something about an edge or a vertex, and never an end.
const ATTRIBUTES: [&str; 10] =
    ["weight", "cost", "distance", "length", "label", "value", "degree", "count", "type", "colour"];

fn normal(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Debug)]
pub struct Heading {
    titles: Vec<String>,
    ends: [usize; 2],
}

impl Heading {
    /// The heading of a line that names both ends.
    pub fn named(fields: &[&str]) -> Option<Self> {
        let titles: Vec<String> = fields.iter().map(|title| normal(title)).collect();
        let ends = ENDS.into_iter().chain([["1", "2"], ["a", "b"]]).find_map(|[from, to]| {
            (0..titles.len()).find_map(|first| {
                // The two titles differ in the words for the ends alone, as in `from_town,to_town`.
                let title = &titles[first];
                let (stem, twin) = match title.strip_suffix(from) {
                    Some(stem) => (stem, format!("{stem}{to}")),
                    None => title.strip_prefix(from).map(|stem| (stem, format!("{to}{stem}")))?,
                };
                let is_whole = match from {
                    "1" => title.starts_with(char::is_alphabetic),
                    _ if from.len() == 1 => {
                        (stem.is_empty() && from != "a")
                            || NOUNS.contains(&stem)
                            || fields[first].contains([' ', '_'])
                    }
                    _ => true,
                };
                Some([first, titles.iter().position(|title| *title == twin).filter(|_| is_whole)?])
            })
        })?;
        Some(Self { titles, ends })
    }

    /// The heading of a line above numbered vertices. Beside an index, it has two columns.
    pub fn unnamed(fields: &[&str]) -> Option<Self> {
        let titles: Vec<String> = fields.iter().map(|title| normal(title)).collect();
        let is_end =
            |&place: &usize| !titles[place].is_empty() && !ATTRIBUTES.contains(&&titles[place][..]);
        let ends: [usize; 2] =
            (0..titles.len()).filter(is_end).collect::<Vec<_>>().try_into().ok()?;
        let is_indexed = fields[0].is_empty() && ends.map(|end| fields[end]) == ["0", "1"];
        (is_indexed || ends.iter().all(|&end| plain_number(fields[end]).is_none()))
            .then_some(Self { titles, ends })
    }

    /// Whether its titles could be the names of two vertices as well.
    pub fn is_short(&self) -> bool {
        self.titles.len() == 2 && self.titles.iter().all(|title| title.len() <= 2)
    }

    /// Whether the field is named as a title of an end is, as `room3` is like `room1`. The titles are
    /// then vertices too.
    pub fn resembles(&self, field: &str) -> bool {
        let (field, [from, to]) = (normal(field), self.ends.map(|end| &self.titles[end]));
        let stem =
            from.strip_suffix(['1', 'a']).filter(|stem| !stem.is_empty() && to.starts_with(stem));
        stem.is_some_and(|stem| field.starts_with(stem) && field.len() <= stem.len() + 3)
    }

    pub fn width(&self) -> usize {
        self.titles.len()
    }

    pub fn has_more_columns(&self) -> bool {
        self.titles.iter().filter(|title| !title.is_empty()).count() > 2 || self.ends.contains(&2)
    }

    pub fn is_repeated_by(&self, fields: &[&str]) -> bool {
        !self.is_short()
            && fields.len() == self.titles.len()
            && fields
                .iter()
                .zip(&self.titles)
                .all(|(field, title)| field.len() >= title.len() && normal(field) == *title)
    }

    /// The names in the two columns of a row. One that is blank leaves a lone vertex.
    pub fn ends<'a>(&self, fields: &[&'a str], is_spaced: bool) -> Result<Vec<&'a str>> {
        let width = self.titles.len();
        ensure!(
            fields.iter().skip(width).all(|field| field.is_empty())
                && (!is_spaced || fields.len() == width || fields.len() == 1),
            Input,
            "the row has {} fields, and the heading has {width}: give each column a title, and quote a name that has a space",
            fields.len()
        );
        for (title, field) in self.titles.iter().zip(fields) {
            match &title[..] {
                "type" | "direction" | "directed"
                    if ["directed", "true", "1", "yes"].contains(&&normal(field)[..])
                        && (title == "directed" || field.len() > 4) =>
                {
                    return directed("a directed edge");
                }
                "weight" => ensure!(
                    plain_number(field).as_deref() != Some("0"),
                    Input,
                    "a weight of {} could mean that there is no edge: remove the row or the weights",
                    quoted(field)
                ),
                _ => {}
            }
        }
        Ok(self
            .ends
            .iter()
            .filter_map(|&end| fields.get(end).copied())
            .filter(|field| !field.is_empty())
            .collect())
    }
}
